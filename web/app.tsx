// The page's layout: source and output on the left, stages and the machine's state on the right.

import { X } from "lucide-preact";
import { Fragment } from "preact";
import { useEffect } from "preact/hooks";
import { Button, onDemand } from "./chrome/controls";
import { Header } from "./chrome/header";
import { LessonBar } from "./chrome/lesson-bar";
import { handleShortcut } from "./chrome/shortcuts";
import { Splitter } from "./chrome/splitter";
import { Console } from "./console/console";
import { FileTabs } from "./editor/file-tabs";
import { ProblemList } from "./editor/problem-list";
import { SourceEditor } from "./editor/source-editor";
import { openFiles } from "./files";
import { Pane } from "./panes/pane";
import { PipelineBar } from "./panes/pipeline-bar";
import { isDebugging } from "./state/execution";
import { notice, reportFailure } from "./state/notice";
import { project } from "./state/project";

const DebugBar = onDemand(() => import("./debugger/debug-bar"));
const StatePanel = onDemand(() => import("./debugger/state-panel"));

function dropFiles(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") openFiles([...event.dataTransfer.files]).catch(reportFailure);
}

export function App() {
  useEffect(() => {
    addEventListener("keydown", handleShortcut, { capture: true });
    addEventListener("dragover", dropFiles);
    addEventListener("drop", dropFiles);
  }, []);
  return (
    <>
      <Header />
      <main>
        <Notice />
        <LessonBar />
        {isDebugging.value && <DebugBar />}
        <div class="split x workspace">
          <div class="split y program">
            <section class="pane">
              <FileTabs />
              <SourceEditor />
              <ProblemList />
            </section>
            <Splitter label="Height of the editor" axis="y" />
            <Console />
          </div>
          <Splitter label="Width of the editor" axis="x" />
          <div class="split y inside">
            <Stages />
            {isDebugging.value && <Splitter label="Height of the stages" axis="y" />}
            {isDebugging.value && <StatePanel />}
          </div>
        </div>
      </main>
    </>
  );
}

function Stages() {
  return (
    <div class="stage-area">
      <PipelineBar />
      <div class="split x">
        {project.value.panes.map((stage, index) => (
          <Fragment key={stage}>
            {index > 0 && <Splitter label="Width of the first pane" axis="x" />}
            <Pane stage={stage} index={index} />
          </Fragment>
        ))}
      </div>
    </div>
  );
}

function Notice() {
  if (!notice.value) return null;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class="notice" role="alert">
      <p>{notice.value}</p>
      <Button label="Dismiss" icon={X} look="icon" onClick={dismiss} />
    </div>
  );
}
