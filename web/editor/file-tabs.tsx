// The project's files as tabs, with the ways to add, rename and remove one.

import { Plus, X } from "lucide-preact";
import { Button } from "../chrome/controls";
import { call } from "../engine/client";
import { addFiles, chooseFiles } from "../files";
import { extensionOf, LANGUAGES } from "../state/languages";
import { reportFailure } from "../state/notice";
import {
  activeFile,
  addFile,
  arrange,
  freeName,
  project,
  removeFile,
  renameActiveFile,
} from "../state/project";

function rename(): void {
  const name = prompt("Name of the file", activeFile.value.name)?.trim();
  if (name && name !== activeFile.value.name) renameActiveFile(freeName(name));
}

function remove(): void {
  const { name, text } = activeFile.value;
  if (!text || confirm(`Remove ${name} and its text?`)) removeFile(project.value.activeFile);
}

function addDescription(): void {
  call("standardIsa").then((text) => addFile("machine.isa", text), reportFailure);
}

export function FileTabs() {
  const { files, activeFile: active, language } = project.value;
  const item = { look: "quiet", popovertarget: "files", popovertargetaction: "hide" } as const;
  const isC = language === "c" || language === "cmm";
  const { label, extension } = LANGUAGES[language];
  return (
    <header class="pane-bar">
      <nav class="tabs" aria-label="Files">
        {files.map(({ name }, index) => (
          <button
            key={name}
            type="button"
            aria-current={index === active}
            onClick={() => arrange({ activeFile: index })}
            onDblClick={rename}
          >
            {name}
          </button>
        ))}
      </nav>
      <Button label="Add a file" icon={Plus} look="icon" popovertarget="files" />
      <div id="files" popover="auto" class="menu left">
        {isC && (
          <Button
            {...item}
            label={`${label} file`}
            onClick={() => addFile(`more.${extension}`, "")}
          />
        )}
        {isC && <Button {...item} label="Header" onClick={() => addFile("more.h", "")} />}
        {language !== "python" && (
          <Button {...item} label="Assembly file" onClick={() => addFile("more.asm", "")} />
        )}
        {language === "asm" && !files.some(({ name }) => extensionOf(name) === "isa") && (
          <Button {...item} label="Instruction set, to edit" onClick={addDescription} />
        )}
        <Button {...item} label="Data file" onClick={() => addFile("data.txt", "")} />
        <Button {...item} label="From this computer…" onClick={() => chooseFiles(addFiles)} />
        <hr />
        <Button {...item} label="Rename this file…" onClick={rename} />
      </div>
      <span class="gap" />
      {active > 0 && <Button label="Remove this file" icon={X} look="icon" onClick={remove} />}
    </header>
  );
}
