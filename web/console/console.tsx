// The console: what the program printed, a line to type its input on, and how the run ended.

import { useSignal } from "@preact/signals";
import { SlidersHorizontal } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Prose } from "../chrome/controls";
import { ProblemCard } from "../editor/problem-list";
import { download } from "../files";
import { count } from "../format";
import { explanation, phase, sendInput, statusLine } from "../state/execution";
import { project } from "../state/project";
import { shown, wholeText } from "../state/transcript";
import { RunOptions } from "./run-options";

export function Console() {
  const showsOptions = useSignal(false);
  const toggleOptions = () => {
    showsOptions.value = !showsOptions.value;
  };
  const { args, input } = project.value;
  return (
    <section class="pane console">
      <header class="pane-bar">
        <h2>Output</h2>
        <span class="gap" />
        <span class="about">{[args, input && "prepared input"].filter(Boolean).join(" · ")}</span>
        <Button
          label="Arguments and input"
          icon={SlidersHorizontal}
          look="quiet"
          onClick={toggleOptions}
        />
      </header>
      {showsOptions.value && <RunOptions onClose={toggleOptions} />}
      <Log />
    </section>
  );
}

function Log() {
  const log = useRef<HTMLDivElement>(null);
  const { pieces, hidden } = shown.value;
  useLayoutEffect(() => {
    log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [pieces, phase.value, explanation.value]);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the keyboard reaches the input by itself
    <div
      ref={log}
      class="log"
      role="log"
      aria-label="Output"
      aria-busy={phase.value === "running"}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll what has the focus
      tabIndex={0}
      onClick={() => getSelection()?.isCollapsed && log.current?.querySelector("input")?.focus()}
    >
      {hidden > 0 && (
        <p class="status">
          Not shown: {count(hidden, "earlier character")}.{" "}
          <button type="button" class="link" onClick={() => download("output.txt", wholeText())}>
            Download
          </button>
        </p>
      )}
      <pre>
        {pieces.map(({ stream, text }, index) => (
          <span key={index} class={stream}>
            {text}
          </span>
        ))}
        {phase.value === "waiting" && <InputLine key="input" />}
      </pre>
      {explanation.value?.problems.map((problem, index) => (
        <ProblemCard key={index} problem={problem} />
      ))}
      {explanation.value?.backtrace && <pre class="code-meta">{explanation.value.backtrace}</pre>}
      <p class="status" role="status">
        <Prose text={statusLine.value} />{" "}
        {phase.value === "waiting" && (
          <button type="button" class="link" title="Ctrl+D" onClick={() => sendInput("", true)}>
            End the input
          </button>
        )}
      </p>
    </div>
  );
}

function InputLine() {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);

  /** Sends what was typed, and `more` after it. */
  function send(event: Event, more: string, ends = false) {
    event.preventDefault();
    const field = input.current as HTMLInputElement;
    sendInput(field.value + more, ends);
    field.value = "";
  }

  return (
    <input
      ref={input}
      aria-label="Program input"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onKeyDown={(event) => {
        if (event.key === "Enter" && !event.isComposing) send(event, "\n");
        if (event.key === "d" && event.ctrlKey) send(event, "", true);
      }}
      // A one-line field would turn pasted line ends into spaces.
      onPaste={(event) => {
        const pasted = event.clipboardData?.getData("text").replaceAll("\r\n", "\n") ?? "";
        if (pasted.includes("\n")) send(event, pasted.replace(/\n?$/, "\n"));
      }}
    />
  );
}
