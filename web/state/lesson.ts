// Guided lessons. Each step sets the page up, says one thing, and may point at the source.

import { batch, signal } from "@preact/signals";
import type { Lesson } from "../lessons";
import { pin } from "./highlight";
import { arrange, configure, open, project } from "./project";

export const lesson = signal<Lesson>();
export const lessonStep = signal(0);

export async function loadLesson(id: string): Promise<Lesson | undefined> {
  return (await import("../lessons")).findLesson(id);
}

export function startLesson(started: Lesson): void {
  batch(() => {
    open(started.project);
    lesson.value = started;
    showLessonStep(0);
  });
}

export function closeLesson(): void {
  lesson.value = undefined;
}

export function showLessonStep(index: number): void {
  const steps = lesson.value?.steps.slice(0, index + 1) ?? [];
  // What a step does not set stays as the steps before it left it, when going back too.
  const { panes = project.value.panes, file = 0 } = Object.assign({}, ...steps);
  const { exceptions, optimize = false } = Object.assign({}, ...steps);
  const activeFile = Math.min(file, project.value.files.length - 1);
  batch(() => {
    lessonStep.value = index;
    arrange({ panes, activeFile });
    if (exceptions !== project.value.exceptions || optimize !== project.value.optimize) {
      configure({ exceptions, optimize });
    }
    const point = steps.at(-1)?.point ?? "";
    const start = project.value.files[activeFile]?.text.indexOf(point) ?? -1;
    const span = { file: activeFile, start, end: start + point.length };
    pin(point && start >= 0 ? { span, from: "lesson" } : undefined);
  });
}
