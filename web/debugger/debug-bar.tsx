// The debugger's controls, and the timeline of everything that has run so far.

import { useSignal } from "@preact/signals";
import {
  ArrowDownToDot,
  ArrowUpFromDot,
  FastForward,
  Pause,
  RedoDot,
  Rewind,
  UndoDot,
  Zap,
} from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Button, Choice } from "../chrome/controls";
import { count } from "../format";
import {
  command,
  debugState,
  entersRuntime,
  pause,
  phase,
  step,
  stepSize,
} from "../state/execution";
import { arrange, project } from "../state/project";

export default function DebugBar() {
  const isRunning = phase.value === "running";
  const move = { look: "compact", disabled: isRunning } as const;

  const file = debugState.value?.position.source?.span.file;
  useEffect(() => {
    if (file !== undefined && file < project.value.files.length) arrange({ activeFile: file });
  }, [file]);

  return (
    <section class="debug-bar" aria-label="Debugger">
      <div class="actions">
        <Button
          {...move}
          label="Rewind"
          look="icon"
          icon={Rewind}
          title="Back to the last breakpoint"
          onClick={() => command({ kind: "continue", backward: true })}
        />
        <Button
          {...move}
          label="Back"
          icon={UndoDot}
          title="One step back (Shift+F7)"
          onClick={() => step("into", true)}
        />
        <Button
          {...move}
          label="Into"
          icon={ArrowDownToDot}
          title="One step, into calls (F7)"
          onClick={() => step("into")}
        />
        <Button
          {...move}
          label="Over"
          icon={RedoDot}
          title="One step, over calls (F8)"
          onClick={() => step("over")}
        />
        <Button
          {...move}
          label="Out"
          icon={ArrowUpFromDot}
          title="Until this call returns (Shift+F8)"
          onClick={() => step("out")}
        />
        <Button
          look="compact"
          label={isRunning ? "Pause" : "Continue"}
          icon={isRunning ? Pause : FastForward}
          onClick={isRunning ? pause : () => command({ kind: "continue", backward: false })}
        />
        <Button
          {...move}
          label="Next throw"
          icon={Zap}
          onClick={() => command({ kind: "nextThrow", backward: false })}
        />
      </div>
      <Choice
        label="Step by"
        value={stepSize.value}
        options={[
          ["line", "Line"],
          ["instruction", "Instruction"],
        ]}
        onChange={(size) => {
          stepSize.value = size;
        }}
      />
      <label
        class="check"
        title="Also step through the C library, the unwinder and Python's runtime"
      >
        <input
          type="checkbox"
          checked={entersRuntime.value}
          onChange={(event) => {
            entersRuntime.value = event.currentTarget.checked;
          }}
        />
        Runtime
      </label>
      <Timeline />
    </section>
  );
}

function Timeline() {
  const { step: now = 0, furthestStep = 0 } = debugState.value ?? {};
  // The thumb follows the hand, even while the machine is still on its way there.
  const dragged = useSignal<number>();
  return (
    <div class="timeline">
      <input
        type="range"
        aria-label="Timeline"
        max={furthestStep}
        value={dragged.value ?? now}
        onInput={(event) => {
          dragged.value = event.currentTarget.valueAsNumber;
          command({ kind: "goTo", step: dragged.value });
        }}
        onChange={() => {
          dragged.value = undefined;
        }}
      />
      <span style={{ minWidth: `${2 * count(furthestStep).length + 6}ch` }}>
        Step {count(now)} of {count(furthestStep)}
      </span>
    </div>
  );
}
