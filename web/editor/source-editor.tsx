// The editor. Each file keeps its own state, so that its undo history survives a change of tab.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fix, ProjectFile, Span } from "#wasm";
import { extensionOf } from "../state/languages";
import { activeFile, arrange, editActiveFile, openings, project } from "../state/project";
import { breakpointLines, breakpoints } from "./breakpoints";
import { basics } from "./layers";
import { MODES } from "./modes";
import { decorateSource, sourceMarks } from "./source-marks";

const editor = signal<EditorView>();

function report({ state, docChanged }: ViewUpdate): void {
  const lines = breakpointLines(state);
  if (docChanged) {
    editActiveFile({ text: state.doc.toString(), breakpoints: lines });
  } else if (String(lines) !== String(activeFile.value.breakpoints)) {
    const { files, activeFile: index } = project.value;
    arrange({ files: files.with(index, { ...activeFile.value, breakpoints: lines }) });
  }
}

function stateFor(file: ProjectFile): EditorState {
  return EditorState.create({
    doc: file.text,
    extensions: [
      breakpoints(file.breakpoints),
      basics("Source"),
      MODES[extensionOf(file.name)] ?? [],
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      sourceMarks,
      EditorView.updateListener.of(report),
      // A dropped file is opened by the page, and must not be pasted into the text as well.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ],
  });
}

/** Keeps the editor on the project's active file. Returns the way to stop. */
function showActiveFile(view: EditorView): () => void {
  const states = new Map<string, EditorState>();
  let shownKey = "";
  return effect(() => {
    const file = activeFile.value;
    const key = `${openings.value} ${file.name}`;
    if (key === shownKey) return;
    states.set(shownKey, view.state);
    shownKey = key;
    const kept = states.get(key);
    view.setState(kept?.doc.toString() === file.text ? kept : stateFor(file));
  });
}

export function SourceEditor() {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = new EditorView({ parent: parent.current as HTMLElement });
    const stops = [showActiveFile(view), ...decorateSource(view), () => view.destroy()];
    editor.value = view;
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  return <div class="editor" ref={parent} />;
}

/** Puts the caret on a span, in whichever file it is. */
export function goTo({ file, start, end }: Span): void {
  if (file >= project.value.files.length) return;
  arrange({ activeFile: file });
  const length = editor.value?.state.doc.length ?? 0;
  const selection = { anchor: Math.min(start, length), head: Math.min(end, length) };
  editor.value?.dispatch({ selection, scrollIntoView: true });
  editor.value?.focus();
}

/** Applies a fix as one edit, which can be undone. */
export function applyFix({ edits }: Fix): void {
  const [first] = edits;
  if (!first) return;
  goTo({ ...first.span, end: first.span.start });
  const inFile = edits.filter(({ span }) => span.file === first.span.file);
  const changes = inFile.map(({ span, text }) => ({
    from: span.start,
    to: span.end,
    insert: text,
  }));
  editor.value?.dispatch({ changes });
}
