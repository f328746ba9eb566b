// What the address and the history say is open: a draft, a lesson, a share link, or a new project.
// Everything that replaces the project goes through here, so that Back always returns to it.

import type { Project } from "#wasm";
import { call } from "../engine/client";
import { hasUnsavedWork, listDrafts, resumeDraft } from "./drafts";
import { debugAt, pausedProject } from "./execution";
import { starter } from "./languages";
import { closeLesson, loadLesson, startLesson } from "./lesson";
import { describeFailure, notice } from "./notice";
import { open, project } from "./project";
import { embedded } from "./settings";

const LESSON = "lesson=";

let visits = 0;

/** Opens what the present history entry stands for. */
async function visit(): Promise<void> {
  const thisVisit = ++visits;
  const fragment = location.hash.slice(1);
  const known: Project | undefined = resumeDraft()?.project ?? history.state?.project;
  closeLesson();
  notice.value = undefined;
  if (known) return open(known);
  if (!fragment) return open((embedded ? undefined : listDrafts()[0]?.project) ?? starter("c"));

  const found = await read(fragment).catch(describeFailure);
  if (thisVisit !== visits) return;
  if (typeof found === "string") {
    notice.value = found;
  } else if ("steps" in found) {
    startLesson(found);
  } else {
    open({ ...found, step: undefined });
    if (found.step !== undefined) debugAt(found.step);
  }
}

/** What a fragment holds, or a sentence that says why it holds nothing. */
async function read(fragment: string) {
  if (fragment.startsWith(LESSON)) {
    return (await loadLesson(fragment.slice(LESSON.length))) ?? "This link names no lesson.";
  }
  const decoded = await call("decodeLink", fragment);
  return "value" in decoded ? decoded.value : decoded.refusal;
}

export function followAddress(): Promise<void> {
  addEventListener("popstate", visit);
  return visit();
}

function go(state: { project: Project } | null, fragment: string): void {
  if (hasUnsavedWork() && !confirm("Your last edits could not be saved. Leave them?")) return;
  // An entry with neither a draft nor a fragment must remember what it showed.
  if (!history.state && !location.hash) history.replaceState({ project: project.value }, "");
  history.pushState(state, "", location.pathname + location.search + fragment);
  visit();
}

export function openProject(opened: Project): void {
  go({ project: opened }, "");
}

export function openLesson(id: string): void {
  go(null, `#${LESSON}${id}`);
}

/** The link that restores the page as it is, down to the debugger's step. */
export async function shareLink(): Promise<URL> {
  const encoded = await call("encodeLink", pausedProject() ?? project.value);
  if ("refusal" in encoded) throw new Error(encoded.refusal);
  return new URL(`${location.pathname}#${encoded.value}`, location.href);
}
