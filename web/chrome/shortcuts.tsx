// The keys that work anywhere on the page, and the list that explains them.

import { chooseFiles, download, openFiles } from "../files";
import { debugAt, run, step, stop } from "../state/execution";
import { activeFile } from "../state/project";
import { Dialog, Table } from "./controls";

/** A shortcut with no action is the editor's own. */
const SHORTCUTS: [keys: string, meaning: string, action?: () => void][] = [
  ["Ctrl+Enter", "Run", run],
  ["Ctrl+Shift+Enter", "Debug", () => debugAt()],
  ["Ctrl+.", "Stop", stop],
  ["F7", "Step into", () => step("into")],
  ["F8", "Step over", () => step("over")],
  ["Shift+F8", "Step out", () => step("out")],
  ["Shift+F7", "Step back", () => step("into", true)],
  ["F9", "Set or clear a breakpoint on this line"],
  ["F1", "Explain what is at the caret"],
  ["Ctrl+O", "Open files", () => chooseFiles(openFiles)],
  ["Ctrl+S", "Save this file", () => download(activeFile.value.name, activeFile.value.text)],
  ["Ctrl+F", "Search the editor or a pane"],
  ["Escape, then Tab", "Leave the editor"],
];

export function handleShortcut(event: KeyboardEvent): void {
  const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
  const pressed = `${event.altKey ? "Alt+" : ""}${control}${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const action = SHORTCUTS.find(([keys]) => keys.toLowerCase() === pressed.toLowerCase())?.[2];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

export function ShortcutList({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <p>On a Mac, ⌘ does for Ctrl. Moving the caret in any pane highlights as the mouse does.</p>
      <Table label="Shortcuts" columns={["Keys", "Action"]}>
        {SHORTCUTS.map(([keys, meaning]) => (
          <tr key={keys}>
            <td>
              <kbd>{keys}</kbd>
            </td>
            <td class="prose">{meaning}</td>
          </tr>
        ))}
      </Table>
    </Dialog>
  );
}
