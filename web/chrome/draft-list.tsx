// The drafts that this browser holds.

import { useSignal } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import { type Draft, deleteDraft, listDrafts } from "../state/drafts";
import { openProject } from "../state/navigation";
import { Button, Dialog } from "./controls";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function DraftList({ onClose }: { onClose(): void }) {
  const drafts = useSignal(listDrafts());

  function open({ project }: Draft) {
    openProject(project);
    onClose();
  }

  function remove(draft: Draft) {
    if (confirm("Delete this draft for good?")) deleteDraft(draft);
    drafts.value = listDrafts();
  }

  return (
    <Dialog title="Drafts" onClose={onClose}>
      <p>Everything you edit is saved in this browser, and nowhere else.</p>
      <ul class="cards">
        {drafts.value.map((draft) => (
          <li key={draft.key}>
            <button type="button" class="card" onClick={() => open(draft)}>
              <strong>{draft.project.files.map(({ name }) => name).join(", ")}</strong>
              <span>{DATE.format(draft.savedAt)}</span>
              <code>{draft.project.files[0]?.text.slice(0, 200)}</code>
            </button>
            <Button label="Delete" icon={Trash2} look="icon" onClick={() => remove(draft)} />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
