// Reads the lessons in `examples/`. A lesson's files are those named after it.

import type { Language, PipelineStage, Project, Scheme } from "#wasm";
import catalogue from "../examples/lessons.json";
import { call } from "./engine/client";
import { extensionOf, languageOf, newProject } from "./state/languages";

export interface LessonStep {
  text: string;
  /** Source text to highlight. */
  point?: string;
  /** The index of the file to show. */
  file?: number;
  panes?: PipelineStage[];
  exceptions?: Scheme;
  optimize?: boolean;
}

interface Entry {
  id: string;
  title: string;
  summary: string;
  /** The tabs' names. Each has the text of the example file with the same extension. */
  files: string[];
  steps: LessonStep[];
}

export interface Lesson extends Entry {
  project: Project;
  /** The id of the lesson that follows. */
  next?: string;
}

export const SUBJECTS = catalogue as { subject: string; lessons: Entry[] }[];

const TEXTS = import.meta.glob<string>("../examples/*.{c,cmm,py,asm,isa}", {
  query: "?raw",
  import: "default",
  eager: true,
});

export async function findLesson(id: string): Promise<Lesson | undefined> {
  const entries = SUBJECTS.flatMap(({ lessons }) => lessons);
  const index = entries.findIndex((entry) => entry.id === id);
  const entry = entries[index];
  if (!entry) return undefined;
  const files = entry.files.map(async (name) => {
    const text = TEXTS[`../examples/${id}.${extensionOf(name)}`] ?? "";
    // An example's description holds only what it adds to the standard one.
    return {
      name,
      text: extensionOf(name) === "isa" ? `${await call("standardIsa")}\n${text}` : text,
    };
  });
  const project = newProject(
    languageOf(entry.files[0] ?? "") as Language,
    await Promise.all(files),
  );
  return { ...entry, project, next: entries[index + 1]?.id };
}
