// The compiler's messages in full, under the editor, each with its fix if it has one.

import { useSignal, useSignalEffect } from "@preact/signals";
import { CircleX, Info, TriangleAlert, Wrench } from "lucide-preact";
import type { Problem } from "#wasm";
import { Button, Prose } from "../chrome/controls";
import { compiled, problems } from "../state/compilation";
import { pointing } from "../state/highlight";
import { revision } from "../state/project";
import { applyFix, goTo } from "./source-editor";

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };

/** A half-typed line is always wrong, so the list waits for a pause before it grows. */
const PAUSE_MILLISECONDS = 500;

/** Pasted text has the same fault many times over, and one click should mend them all. */
function withTwins(problem: Problem, all: Problem[]): Problem {
  const twins = all.flatMap(({ fix }) => (fix && fix.title === problem.fix?.title ? fix : []));
  if (twins.length < 2) return problem;
  const edits = new Map(
    twins.flatMap((fix) => fix.edits).map((edit) => [JSON.stringify(edit.span), edit]),
  );
  return {
    ...problem,
    fix: { title: `${problem.fix?.title} (${twins.length} places)`, edits: [...edits.values()] },
  };
}

export function ProblemList() {
  const listed = useSignal<Problem[]>([]);
  useSignalEffect(() => {
    const latest = problems.value;
    const list = () => {
      listed.value = latest;
    };
    const timer = setTimeout(list, latest.length > listed.peek().length ? PAUSE_MILLISECONDS : 0);
    return () => clearTimeout(timer);
  });
  if (listed.value.length === 0) return null;
  // A fix's edits fit only the text that was compiled.
  const canFix = listed.value === problems.value && compiled.value?.revision === revision.value;
  return (
    <section class="problems" aria-label="Problems">
      {listed.value.map((problem, index) => (
        <ProblemCard key={index} problem={withTwins(problem, listed.value)} canFix={canFix} />
      ))}
    </section>
  );
}

export function ProblemCard({ problem, canFix }: { problem: Problem; canFix?: boolean }) {
  const { severity, title, labels, hint, fix } = problem;
  const Icon = ICONS[severity];
  return (
    <article class={`problem ${severity}`}>
      <Icon role="img" aria-label={severity} />
      <div>
        <strong>
          <Prose text={title} />
        </strong>
        {labels.map(({ span, place, message }, index) => (
          <p key={index}>
            <button
              type="button"
              class="link"
              {...pointing(span, "problems")}
              onClick={() => goTo(span)}
            >
              {place}
            </button>{" "}
            <Prose text={message} />
          </p>
        ))}
        {hint && (
          <p class="hint">
            Hint: <Prose text={hint} />
          </p>
        )}
        {fix && (
          <Button
            label={fix.title}
            icon={Wrench}
            disabled={!canFix}
            onClick={() => applyFix(fix)}
          />
        )}
      </div>
    </article>
  );
}
