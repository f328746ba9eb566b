// What the panes share that need the whole program built: they wait for a pause in the typing, and
// say why if it does not build.

import type { Problem } from "#wasm";
import { Scroller, useAnswer } from "../chrome/controls";
import { ProblemCard } from "../editor/problem-list";
import { revision } from "../state/project";

const PAUSE_MILLISECONDS = 250;

export function useWholeProgram<T>(ask: () => Promise<T>, input?: unknown): T | undefined {
  const asked = revision.value;
  return useAnswer(async () => {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    return asked === revision.value ? ask() : undefined;
  }, [asked, input]);
}

export function NotBuilt({ problems }: { problems: Problem[] }) {
  return (
    <Scroller label="Why it does not build">
      <p class="about">This appears once the whole program builds.</p>
      {problems.map((problem, index) => (
        <ProblemCard key={index} problem={problem} />
      ))}
    </Scroller>
  );
}
