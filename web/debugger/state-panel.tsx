// The machine's state at the present step, as pictures.

import { useSignal } from "@preact/signals";
import { debugState } from "../state/execution";
import { project } from "../state/project";
import { ExceptionState } from "./exception";
import { Frames, Stack } from "./frames";
import { Memory, Registers } from "./machine";

const TABS = { Variables: Frames, Stack, Registers, Memory };
type Tab = keyof typeof TABS;

export default function StatePanel() {
  const tab = useSignal<Tab>(project.value.language === "asm" ? "Registers" : "Variables");
  const state = debugState.value;
  const Picture = TABS[tab.value];
  return (
    <section class="pane" aria-label="State">
      <header class="pane-bar">
        <nav class="tabs" aria-label="Pictures">
          {(Object.keys(TABS) as Tab[]).map((name) => (
            <button
              key={name}
              type="button"
              aria-current={name === tab.value}
              onClick={() => {
                tab.value = name;
              }}
            >
              {name}
            </button>
          ))}
        </nav>
        <span class="gap" />
        {state && (
          <span class="about next-instruction">
            Next, in {state.position.function}: <code>{state.position.instruction}</code>
          </span>
        )}
      </header>
      {state && (
        <div class="pictures">
          <Picture state={state} />
          {state.exception && <ExceptionState exception={state.exception} />}
        </div>
      )}
    </section>
  );
}
