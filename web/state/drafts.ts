// Edits are saved in the browser as they happen, and no draft is ever overwritten by other work.
//
// A draft belongs to the history entry that created it. Whatever else is opened (a link, an
// example, a draft in a second tab) becomes a new draft at its first edit. A duplicated tab shares
// its original's history entry, so a write also checks that nobody else has written since.

import type { Project } from "#wasm";
import { notice } from "./notice";
import { forget, keysStartingWith, load, store } from "./storage";

const VERSION = 1;

export interface Draft {
  version: number;
  key: string;
  savedAt: number;
  project: Project;
}

/** The draft that the present history entry may write to, as this tab last saw it. */
let owned: Draft | undefined;

export function readDraft(key: string): Draft | undefined {
  const draft = load<Draft>(key);
  return draft?.version === VERSION && draft.project?.files?.length > 0 ? draft : undefined;
}

/** Newest first. */
export function listDrafts(): Draft[] {
  const drafts = keysStartingWith("draft.").flatMap((key) => readDraft(key) ?? []);
  return drafts.sort((a, b) => b.savedAt - a.savedAt);
}

export function deleteDraft(draft: Draft): void {
  forget(draft.key);
}

/** Takes up the draft of the present history entry, if it has one. */
export function resumeDraft(): Draft | undefined {
  owned = readDraft(history.state?.draft);
  return owned;
}

export function hasDraft(): boolean {
  return owned !== undefined;
}

export function saveDraft(project: Project): void {
  const stillOurs = owned && readDraft(owned.key)?.savedAt === owned.savedAt ? owned : undefined;
  const key = stillOurs?.key ?? `draft.${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  const draft = { version: VERSION, key, savedAt: Date.now(), project };
  const saved = store(key, draft);
  window.onbeforeunload = saved ? null : (event) => event.preventDefault();
  if (!saved) {
    notice.value = "This browser would not save your draft. Use Save or Share to keep your work.";
    return;
  }
  owned = draft;
  // The address loses its fragment, which no longer says what is on the page.
  if (!stillOurs) history.replaceState({ draft: key }, "", location.pathname + location.search);
}

/** Whether the last edit exists nowhere but on the page. */
export function hasUnsavedWork(): boolean {
  return window.onbeforeunload !== null;
}

// Should a duplicate of this tab write to our draft, what this tab shows becomes a new one.
addEventListener("storage", (event) => {
  if (owned && event.newValue && event.key?.endsWith(owned.key)) saveDraft(owned.project);
});
