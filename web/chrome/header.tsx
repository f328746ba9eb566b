// The top bar: what to compile and how on the left, what to do with it on the right.

import { useSignal } from "@preact/signals";
import { BookOpen, Bug, Play, Square } from "lucide-preact";
import type { Language } from "#wasm";
import { debugAt, isLive, run, stop } from "../state/execution";
import { LANGUAGES } from "../state/languages";
import { arrange, changeLanguage, configure, project, scheme } from "../state/project";
import { embedded } from "../state/settings";
import { Button, Choice, onDemand } from "./controls";
import { Menu } from "./menu";
import { FullPageButton, ShareButton } from "./share";

const LessonList = onDemand(() => import("./lesson-list"));

export function Header() {
  const showsLessons = useSignal(false);
  const toggleLessons = () => {
    showsLessons.value = !showsLessons.value;
  };
  return (
    <header class="top-bar">
      <h1>
        <img src="./icon.svg" alt="" />
        <span>Landingpad</span>
      </h1>
      {!embedded && (
        <Button label="Lessons" icon={BookOpen} look="compact" onClick={toggleLessons} />
      )}
      {showsLessons.value && <LessonList onClose={toggleLessons} />}
      <BuildOptions />
      <div class="actions">
        <Button label="Run" icon={Play} look="primary" title="Ctrl+Enter" onClick={run} />
        <Button label="Stop" icon={Square} look="compact" disabled={!isLive.value} onClick={stop} />
        <Button
          label="Debug"
          icon={Bug}
          look="compact"
          title="Step forwards and backwards"
          onClick={() => debugAt()}
        />
        {embedded ? <FullPageButton /> : <ShareButton />}
        {!embedded && <Menu />}
      </div>
    </header>
  );
}

function chooseLanguage(language: Language): void {
  const crossesAssembly = (language === "asm") !== (project.value.language === "asm");
  changeLanguage(language);
  if (crossesAssembly) arrange({ panes: [language === "asm" ? "listing" : "llvm"] });
}

function BuildOptions() {
  const { language, optimize } = project.value;
  return (
    <div class="build-options">
      <select
        aria-label="Language"
        value={language}
        onChange={(event) => chooseLanguage(event.currentTarget.value as Language)}
      >
        {Object.entries(LANGUAGES).map(([value, { label }]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      {language !== "asm" && (
        <>
          <Choice
            label="Optimisation"
            value={optimize}
            options={[
              [false, "-O0", "Translate each construct as it stands"],
              [true, "-O1", "Optimise"],
            ]}
            onChange={(optimize) => configure({ optimize })}
          />
          <span class="caption" aria-hidden="true">
            Exceptions
          </span>
          <Choice
            label="Exceptions"
            value={scheme.value}
            options={[
              ["flags", "Flags", "A throw sets a flag, which is tested after each call"],
              [
                "tables",
                "Tables",
                "A throw looks its handler up in tables, and calls cost nothing",
              ],
            ]}
            onChange={(exceptions) => configure({ exceptions })}
          />
        </>
      )}
    </div>
  );
}
