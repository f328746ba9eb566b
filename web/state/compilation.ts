// Keeps the visible views up to date. One request is in flight at a time, and edits made meanwhile
// are compiled together by the next.

import { batch, computed, signal } from "@preact/signals";
import type { Compilation, PipelineStage, Problem, Project, TextView, Views } from "#wasm";
import { call } from "../engine/client";
import { describeFailure, notice } from "./notice";
import { openings, project, revision } from "./project";

/** The newest answer, and the project that it is about. */
export const compiled = signal<{ project: Project; revision: number; result: Compilation }>();

/** The views on show. While the program has errors, they include the last good ones. */
export const views = signal<Partial<Views>>({});

export const problems = computed<Problem[]>(() => compiled.value?.result.problems ?? []);

/** Whether the newest answer has a stage's view. */
export function isFresh(stage: PipelineStage): boolean {
  return compiled.value?.result.views[stage as keyof Views] !== undefined;
}

/** The text views whose spans fit the source as it is now. */
export function freshTexts(): TextView[] {
  const { result, revision: seen } = compiled.value ?? {};
  if (!result || seen !== revision.value) return [];
  const { tokens, ast, llvm, x86, asm, listing, graph, passes } = result.views;
  const blocks = graph?.flatMap((each) => each.blocks.map((block) => block.body)) ?? [];
  const texts = [tokens, ast, llvm, x86, asm, listing, passes?.at(-1)?.ir, ...blocks];
  return texts.filter((text) => text !== undefined);
}

const request = computed(() =>
  [revision.value, project.value.activeFile, project.value.panes].join(),
);
let answered = "";
let isBusy = false;
/** The notice about the last compilation that failed, which the next good one takes down. */
let failure: string | undefined;

async function compile(): Promise<void> {
  if (isBusy) return;
  isBusy = true;
  while (answered !== request.value) {
    answered = request.value;
    const asked = { project: project.value, revision: revision.value };
    const opening = openings.value;
    try {
      const result = await call("compile", asked.project);
      if (opening !== openings.value) continue;
      batch(() => {
        compiled.value = { ...asked, result };
        if (notice.value === failure) notice.value = undefined;
        const present = Object.entries(result.views).filter(([, view]) => view !== undefined);
        views.value = { ...(result.ok ? {} : views.value), ...Object.fromEntries(present) };
      });
    } catch (error) {
      compiled.value = undefined;
      notice.value = failure = describeFailure(error);
    }
  }
  isBusy = false;
}

export function followEdits(): void {
  openings.subscribe(() => {
    compiled.value = undefined;
    views.value = {};
  });
  request.subscribe(compile);
}
