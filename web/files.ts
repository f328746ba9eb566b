// Files on the user's disk: reading what they open, and handing them a download.

import type { Language } from "#wasm";
import { call } from "./engine/client";
import { saveDraft } from "./state/drafts";
import { extensionOf, languageOf, newProject } from "./state/languages";
import { openProject } from "./state/navigation";
import { notice, reportFailure } from "./state/notice";
import { addFile, project } from "./state/project";

export function download(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Reads UTF-8, or UTF-16 with a byte order mark. `Blob.text` would read only the first. */
function decode(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

async function readFiles(chosen: File[]): Promise<{ name: string; text: string }[]> {
  const limit = await call("fileLimit");
  const files = [];
  for (const file of chosen) {
    const { name, size } = file;
    const text = size > limit ? undefined : await decode(file);
    // The compiler points out undecodable bytes in a source. Nothing would in a data file.
    const isData = !languageOf(name) && !["h", "isa"].includes(extensionOf(name));
    if (text === undefined) {
      notice.value = `${name} is larger than the limit of ${limit / 2 ** 20} MB for a file.`;
    } else if (isData && text.includes("\ufffd")) {
      notice.value = `${name} is not UTF-8 or UTF-16 text. Save it as UTF-8, and open it again.`;
    } else {
      files.push({ name, text });
    }
  }
  return files;
}

/** Programs open as a new project. Anything else joins the project that is open. */
export async function openFiles(chosen: File[]): Promise<void> {
  const main = chosen.find(({ name }) => languageOf(name));
  if (!main) return addFiles(chosen);
  const files = await readFiles([main, ...chosen.filter((file) => file !== main)]);
  if (files.length < chosen.length) return;
  const isCourseFile = languageOf(main.name) === "c" && project.value.language === "cmm";
  openProject(newProject(isCourseFile ? "cmm" : (languageOf(main.name) as Language), files));
  saveDraft(project.value);
}

export async function addFiles(chosen: File[]): Promise<void> {
  for (const { name, text } of await readFiles(chosen)) addFile(name, text);
}

export function chooseFiles(then: (chosen: File[]) => Promise<void>): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => then([...(input.files ?? [])]).catch(reportFailure);
  input.click();
}
