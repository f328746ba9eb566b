// The menu: files, drafts, the page's look, and the keys.

import { useSignal } from "@preact/signals";
import { Download, Ellipsis, FilePlus, FolderOpen, History, Keyboard } from "lucide-preact";
import { chooseFiles, download, openFiles } from "../files";
import { starter } from "../state/languages";
import { openProject } from "../state/navigation";
import { activeFile, project } from "../state/project";
import { changeSettings, settings } from "../state/settings";
import { Button, Choice } from "./controls";
import { DraftList } from "./draft-list";
import { ShortcutList } from "./shortcuts";

export function Menu() {
  const dialog = useSignal<"drafts" | "keys">();
  const show = (name?: "drafts" | "keys") => () => {
    dialog.value = name;
  };
  const item = { look: "quiet", popovertarget: "menu", popovertargetaction: "hide" } as const;
  const { name, text } = activeFile.value;
  return (
    <>
      <Button label="Menu" icon={Ellipsis} look="icon" popovertarget="menu" />
      <div id="menu" popover="auto" class="menu">
        <Button
          {...item}
          label="New program"
          icon={FilePlus}
          onClick={() => openProject(starter(project.value.language))}
        />
        <Button {...item} label="Open…" icon={FolderOpen} onClick={() => chooseFiles(openFiles)} />
        <Button
          {...item}
          label={`Save ${name}`}
          icon={Download}
          onClick={() => download(name, text)}
        />
        <Button {...item} label="Drafts" icon={History} onClick={show("drafts")} />
        <Button {...item} label="Keyboard shortcuts" icon={Keyboard} onClick={show("keys")} />
        <hr />
        <Choice
          label="Theme"
          value={settings.value.theme}
          options={[
            ["system", "System"],
            ["light", "Light"],
            ["dark", "Dark"],
          ]}
          onChange={(theme) => changeSettings({ theme })}
        />
        <Choice
          label="Text size"
          value={settings.value.textSize}
          options={[
            ["normal", "Normal text"],
            ["projector", "Projector"],
          ]}
          onChange={(textSize) => changeSettings({ textSize })}
        />
      </div>
      {dialog.value === "drafts" && <DraftList onClose={show()} />}
      {dialog.value === "keys" && <ShortcutList onClose={show()} />}
    </>
  );
}
