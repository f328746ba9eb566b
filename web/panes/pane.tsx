// One pane: its title and tools, and the view of its stage.

import { useSignal } from "@preact/signals";
import { Check, Copy, Download, Pencil, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { PipelineStage } from "#wasm";
import { Button, onDemand } from "../chrome/controls";
import { copy } from "../chrome/share";
import { call } from "../engine/client";
import { download } from "../files";
import { compiled, isFresh, views } from "../state/compilation";
import { newProject } from "../state/languages";
import { openProject } from "../state/navigation";
import { reportFailure } from "../state/notice";
import { freeName, project } from "../state/project";
import { activePane, closePane, focusPane, STAGES } from "./stages";
import { TextPane } from "./text-pane";

const Symbols = onDemand(() => import("./symbols"));
const Passes = onDemand(() => import("./passes"));
const Graph = onDemand(() => import("./graph"));
const Listing = onDemand(() => import("./listing"));
const Linking = onDemand(() => import("./linking"));
const Alu = onDemand(() => import("./alu"));
const Cost = onDemand(() => import("./cost"));

/** The extension of each text's download. */
const TEXTS = {
  tokens: "tokens.txt",
  ast: "tree.txt",
  llvm: "ll",
  x86: "s",
  asm: "asm",
  listing: "lst",
};
type TextStage = keyof typeof TEXTS;

function isText(stage: PipelineStage): stage is TextStage {
  return stage in TEXTS;
}

function viewOf(stage: PipelineStage): ComponentChildren {
  const { symbols, passes, graph, listing } = views.value;
  switch (stage) {
    case "symbols":
      return symbols && <Symbols tables={symbols} />;
    case "passes":
      return passes && <Passes passes={passes} />;
    case "graph":
      return graph && <Graph functions={graph} />;
    case "listing":
      return listing && <Listing view={listing} />;
    case "link":
      return <Linking />;
    case "alu":
      return <Alu />;
    case "cost":
      return <Cost />;
    default: {
      const view = views.value[stage];
      return view && <TextPane stage={stage} view={view} />;
    }
  }
}

function whyEmpty(stage: PipelineStage): string {
  const { result, project: asked } = compiled.value ?? {};
  if (!result || !asked?.panes.includes(stage)) return "Compiling…";
  return result.ok
    ? "An assembly file does not have this stage."
    : "This appears once the program compiles.";
}

export function Pane({ stage, index }: { stage: PipelineStage; index: number }) {
  const { title, about } = STAGES[stage];
  const isStale = stage in views.value && !isFresh(stage);
  const isOneOfTwo = project.value.panes.length > 1;
  return (
    <section
      class={`pane stage ${isOneOfTwo && index === activePane.value ? "active" : ""}`}
      aria-label={title}
      onPointerDown={() => focusPane(index)}
      onFocusIn={() => focusPane(index)}
    >
      <header class="pane-bar">
        <h2>{title}</h2>
        {isStale ? (
          <span class="badge">Out of date: the program has errors</span>
        ) : (
          <span class="about">{about}</span>
        )}
        <span class="gap" />
        {isText(stage) && isFresh(stage) && <TextTools stage={stage} />}
        {isOneOfTwo && (
          <Button label="Close this pane" icon={X} look="icon" onClick={() => closePane(index)} />
        )}
      </header>
      {viewOf(stage) ?? <p class="empty">{whyEmpty(stage)}</p>}
    </section>
  );
}

function TextTools({ stage }: { stage: TextStage }) {
  const copied = useSignal<string>();
  const text = views.value[stage]?.text ?? "";
  const { files, args, input, inputEnds } = project.value;
  const source = files[compiled.value?.result.file ?? 0];
  const name = `${source?.name.replace(/\.[^.]*$/, "")}.${TEXTS[stage]}`;

  async function copyText() {
    if (await copy(Promise.resolve(text))) copied.value = text;
  }

  // These two are built by other compilers, so their downloads bring the runtime along.
  async function save() {
    const isForHost = stage === "llvm" || stage === "x86";
    download(name, (isForHost && (await call("wholeProgram", project.value, stage))) || text);
  }

  function editAssembly() {
    const others = files.filter((file) => file !== source);
    const opened = newProject("asm", [{ name: freeName(name, others), text }, ...others]);
    openProject({ ...opened, args, input, inputEnds, exceptions: project.value.exceptions });
  }

  return (
    <>
      {stage === "asm" && (
        <Button
          label="Edit as an assembly project"
          icon={Pencil}
          look="icon"
          onClick={editAssembly}
        />
      )}
      <Button
        label="Copy"
        icon={copied.value === text ? Check : Copy}
        look="icon"
        onClick={copyText}
      />
      <Button
        label="Download"
        icon={Download}
        look="icon"
        onClick={() => save().catch(reportFailure)}
      />
    </>
  );
}
