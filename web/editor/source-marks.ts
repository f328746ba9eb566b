// What is drawn over the source, and what pointing at it does.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorState, Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import type { Problem, Span } from "#wasm";
import { call } from "../engine/client";
import { compiled, freshTexts } from "../state/compilation";
import { currentSpan } from "../state/execution";
import { hover, type Pointer, pin, pointer, smallestAround } from "../state/highlight";
import { extensionOf } from "../state/languages";
import { activeFile, openings, project, revision } from "../state/project";
import { explanations, layer, positionAt, reveal, wordAt } from "./layers";

const pointed = layer();
const checks = layer();
const current = layer();

/** The expression at a position; in the indentation or past the end, the whole line. */
function pointerAt(state: EditorState, position: number): Pointer | undefined {
  const line = state.doc.lineAt(position);
  const file = project.value.activeFile;
  const wholeLine = { file, start: line.from + line.text.search(/\S|$/), end: line.to };
  const texts = freshTexts();
  if (wholeLine.start === wholeLine.end || texts.length === 0) return undefined;
  const found = smallestAround(texts, { file, start: position, end: position + 1 });
  const isOnLine = found && found.start >= wholeLine.start && found.end <= wholeLine.end;
  return { span: isOnLine ? found : wholeLine, from: "source" };
}

async function explain(state: EditorState, position: number): Promise<string[]> {
  if (extensionOf(activeFile.value.name) !== "asm")
    return call("annotationsAt", project.value, position);
  return call("explainWord", project.value, wordAt(state, position));
}

export const sourceMarks: Extension = [
  pointed.extension,
  checks.extension,
  current.extension,
  explanations(explain),
  EditorView.domEventObservers({
    mousemove(event, view) {
      const position = positionAt(view, event);
      if (!event.buttons)
        hover(position === undefined ? undefined : pointerAt(view.state, position));
    },
    mouseleave: () => hover(),
  }),
  EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
    if (!docChanged && !selectionSet) return;
    const { from: start, to: end, empty } = state.selection.main;
    const selected: Pointer = {
      span: { file: project.value.activeFile, start, end },
      from: "source",
    };
    pin(docChanged ? undefined : empty ? pointerAt(state, start) : selected);
  }),
];

/** Where a span is in the editor, if it is in the file on show. */
function rangeOf(view: EditorView, span?: Span): { from: number; to: number } | undefined {
  if (span?.file !== project.peek().activeFile || span.end > view.state.doc.length) return;
  return { from: span.start, to: span.end };
}

function marks(view: EditorView, span: Span | undefined, className: string) {
  const range = rangeOf(view, span);
  if (!range || range.from === range.to) return [];
  return [Decoration.mark({ class: className }).range(range.from, range.to)];
}

function underlines(view: EditorView, problem: Problem): Diagnostic[] {
  return problem.labels.flatMap(({ span, message }, index) => {
    const range = rangeOf(view, span);
    if (!range) return [];
    if (index > 0) return { ...range, severity: "hint", message };
    const severity = problem.severity === "note" ? "info" : problem.severity;
    return {
      ...range,
      severity,
      message: [problem.title, message, problem.hint].filter(Boolean).join("\n"),
    };
  });
}

/** Changes when the editor is given another file, whose marks must then be drawn. */
const shownFile = computed(() => `${openings.value} ${activeFile.value.name}`);

/** Keeps the marks up to date. Returns the ways to stop. */
export function decorateSource(view: EditorView): (() => void)[] {
  const drawings = [
    () => {
      if (compiled.value?.revision !== revision.peek()) return;
      const { problems, runtimeChecks } = compiled.value.result;
      view.dispatch(
        setDiagnostics(
          view.state,
          problems.flatMap((each) => underlines(view, each)),
        ),
      );
      checks.show(
        view,
        runtimeChecks.flatMap((span) => marks(view, span, "runtime-check")),
      );
    },
    () => {
      const shown = marks(view, pointer.value?.span, "pointed");
      pointed.show(view, shown);
      if (shown[0] && pointer.value?.from !== "source") reveal(view, shown[0].from);
    },
    () => {
      const range = rangeOf(view, currentSpan.value);
      if (!range) return current.show(view, []);
      const line = view.state.doc.lineAt(range.from);
      const onLine = currentSpan.value && {
        ...currentSpan.value,
        end: Math.min(range.to, line.to),
      };
      current.show(view, [
        Decoration.line({ class: "current-line" }).range(line.from),
        ...marks(view, onLine, "current-span"),
      ]);
      reveal(view, range.from);
    },
  ];
  return drawings.map((draw) =>
    effect(() => {
      if (shownFile.value) draw();
    }),
  );
}
