// The languages on offer, and the program that each starts with.

import type { Language, Project, ProjectFile } from "#wasm";
import asm from "../../examples/start-asm.asm?raw";
import c from "../../examples/start-c.c?raw";
import cmm from "../../examples/start-cmm.cmm?raw";
import python from "../../examples/start-python.py?raw";

export const LANGUAGES = {
  c: { label: "C", extension: "c", starter: c },
  cmm: { label: "C--", extension: "cmm", starter: cmm },
  python: { label: "Python", extension: "py", starter: python },
  asm: { label: "Assembly", extension: "asm", starter: asm },
} satisfies Record<Language, unknown>;

export function extensionOf(name: string): string {
  return name.match(/\.([^.]*)$/)?.[1]?.toLowerCase() ?? "";
}

export function languageOf(name: string): Language | undefined {
  const languages = Object.keys(LANGUAGES) as Language[];
  return languages.find((language) => LANGUAGES[language].extension === extensionOf(name));
}

export function newProject(language: Language, files: Omit<ProjectFile, "breakpoints">[]): Project {
  const hasRoomForTwo = matchMedia("(min-width: 1500px)").matches;
  return {
    files: files.map((file) => ({ ...file, breakpoints: [] })),
    activeFile: 0,
    language,
    optimize: false,
    args: "",
    input: "",
    inputEnds: false,
    serialAlu: false,
    panes: language === "asm" ? ["listing"] : hasRoomForTwo ? ["llvm", "asm"] : ["llvm"],
  };
}

export function starter(language: Language): Project {
  const { extension, starter: text } = LANGUAGES[language];
  return newProject(language, [{ name: `main.${extension}`, text }]);
}
