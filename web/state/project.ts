// The open project: its files, its options and its panes.

import { batch, computed, signal } from "@preact/signals";
import type { Language, Project, ProjectFile, Scheme } from "#wasm";
import { hasDraft, saveDraft } from "./drafts";
import { extensionOf, languageOf, starter } from "./languages";

export const project = signal<Project>(starter("c"));

/** Counts the projects opened, so that the editor and the console know when to start afresh. */
export const openings = signal(0);

export const activeFile = computed(
  () => project.value.files[project.value.activeFile] as ProjectFile,
);

export const scheme = computed<Scheme>(
  () => project.value.exceptions ?? (project.value.language === "cmm" ? "flags" : "tables"),
);

/** Counts the changes that alter what the program does. */
export const revision = signal(0);

export function open(opened: Project): void {
  batch(() => {
    project.value = opened;
    openings.value++;
    revision.value++;
  });
}

/** Changes how the project is shown. That alone is not worth a new draft. */
export function arrange(change: Partial<Project>): void {
  project.value = { ...project.value, ...change };
  if (hasDraft()) saveDraft(project.value);
}

/** Changes how the project is built or run. */
export function configure(change: Partial<Project>): void {
  batch(() => {
    arrange(change);
    revision.value++;
  });
}

/** Changes something that the user wrote, and would not want to lose. */
export function edit(change: Partial<Project>): void {
  const isFirstEdit = !hasDraft();
  configure(change);
  if (isFirstEdit) saveDraft(project.value);
}

export function editActiveFile(change: Partial<ProjectFile>): void {
  const { files, activeFile: index } = project.value;
  edit({ files: files.with(index, { ...activeFile.value, ...change }) });
}

/** `name`, or `name` with a number in it if a file has that name already. */
export function freeName(name: string, files = project.value.files): string {
  let free = name;
  for (let count = 2; files.some((file) => file.name === free); count++) {
    free = name.replace(/(\.[^.]*)?$/, `${count}$1`);
  }
  return free;
}

export function addFile(name: string, text: string): void {
  const { files } = project.value;
  edit({
    files: [...files, { name: freeName(name), text, breakpoints: [] }],
    activeFile: files.length,
  });
}

export function removeFile(index: number): void {
  const { files, activeFile: active } = project.value;
  edit({
    files: files.toSpliced(index, 1),
    activeFile: Math.max(0, active >= index ? active - 1 : active),
  });
}

/** The main file is the first. Its extension and the project's language always agree. */
export function renameActiveFile(name: string): void {
  const language = languageOf(name);
  batch(() => {
    editActiveFile({ name });
    if (language && project.value.activeFile === 0) configure({ language });
  });
}

export function changeLanguage(language: Language): void {
  const [main, ...others] = project.value.files as [ProjectFile, ...ProjectFile[]];
  const fresh = starter(language).files[0] as ProjectFile;
  const isUntouched = main.text === starter(project.value.language).files[0]?.text;
  const name = freeName(main.name.replace(/(\.[^.]*)?$/, `.${extensionOf(fresh.name)}`), others);
  configure({ language, files: [{ ...(isUntouched ? fresh : main), name }, ...others] });
}
