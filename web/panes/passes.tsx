// The IR after each optimisation pass, as a difference from the IR before it.

import { useSignal } from "@preact/signals";
import { diffArrays } from "diff";
import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { PassView, TextView } from "#wasm";
import { Button } from "../chrome/controls";
import { originsOfLines } from "../state/highlight";
import { configure, project } from "../state/project";
import { TextPane } from "./text-pane";

const DIFF_MILLISECONDS = 300;
const CLASSES = { "+": "added", "-": "removed", " ": "" };

interface Row {
  sign: keyof typeof CLASSES;
  text: string;
  from: [view: TextView, line: number];
}

function difference(before: TextView, after: TextView): Row[] {
  const [old, fresh] = [before, after].map(({ text }) => text.trimEnd().split("\n")) as [
    string[],
    string[],
  ];
  const changes = diffArrays(old, fresh, { timeout: DIFF_MILLISECONDS }) ?? [
    { value: old, removed: true, added: false },
    { value: fresh, removed: false, added: true },
  ];
  let [oldLine, newLine] = [0, 0];
  return changes.flatMap(({ value, added, removed }) =>
    value.map((text): Row => {
      if (removed) return { sign: "-", text, from: [before, oldLine++] };
      if (!added) oldLine++;
      return { sign: added ? "+" : " ", text, from: [after, newLine++] };
    }),
  );
}

export default function Passes({ passes }: { passes: PassView[] }) {
  const chosen = useSignal(1);
  // The first entry is the IR before any pass.
  const index = Math.min(chosen.value, passes.length - 1);
  const [before, after] = [passes[index - 1], passes[index]];
  const rows = useMemo(
    () => (before && after ? difference(before.ir, after.ir) : []),
    [before, after],
  );
  const view = useMemo(
    () => ({
      text: rows.map(({ sign, text }) => `${sign} ${text}`).join("\n"),
      origins: originsOfLines(rows.map(({ from }) => from)),
    }),
    [rows],
  );
  if (!project.value.optimize) {
    return (
      <div class="empty">
        <p>No pass runs at -O0.</p>
        <Button label="Switch to -O1" onClick={() => configure({ optimize: true })} />
      </div>
    );
  }
  if (!before || !after) return <p class="empty">No pass changed this program.</p>;
  const choose = (next: number) => {
    chosen.value = next;
  };
  const count = (wanted: string) => rows.filter(({ sign }) => sign === wanted).length;
  return (
    <>
      <div class="tool-row">
        <Button
          label="Previous pass"
          icon={ChevronLeft}
          look="icon"
          disabled={index <= 1}
          onClick={() => choose(index - 1)}
        />
        <select
          aria-label="Pass"
          value={index}
          onChange={(event) => choose(Number(event.currentTarget.value))}
        >
          {passes.slice(1).map(({ name }, at) => (
            <option key={at} value={at + 1}>
              {at + 1}. {name}
            </option>
          ))}
        </select>
        <Button
          label="Next pass"
          icon={ChevronRight}
          look="icon"
          disabled={index >= passes.length - 1}
          onClick={() => choose(index + 1)}
        />
        <span class="about">
          −{count("-")} +{count("+")} lines
        </span>
      </div>
      <TextPane
        key={index}
        stage="passes"
        view={view}
        firstLine={rows.findIndex(({ sign }) => sign !== " ")}
        classOf={(line) => CLASSES[rows[line]?.sign ?? " "]}
      />
      <p class="footnote">{after.summary}</p>
    </>
  );
}
