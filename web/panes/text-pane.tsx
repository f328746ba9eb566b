// A generated text in a read-only editor, whose lines point at the source and light up with it.

import { standardKeymap } from "@codemirror/commands";
import { EditorState, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PipelineStage, TextView } from "#wasm";
import {
  basics,
  explanations,
  type Layer,
  layer,
  minimalChange,
  positionAt,
  reveal,
  wordAt,
} from "../editor/layers";
import { MODES } from "../editor/modes";
import { call } from "../engine/client";
import { compiled, isFresh } from "../state/compilation";
import { currentSpan, debugState } from "../state/execution";
import {
  counterparts,
  handlesExceptions,
  hover,
  linesWhere,
  pin,
  pointer,
  sameSpan,
  spanOfLine,
} from "../state/highlight";
import { project } from "../state/project";
import { STAGES } from "./stages";

interface Props {
  stage: PipelineStage;
  view: TextView;
  /** The line, from 0, to show at first. */
  firstLine?: number;
  /** A class for a line, from 0. */
  classOf?(line: number): string | undefined;
  /** Called with the line, from 0, that the caret moves to. */
  onChoose?(line: number): void;
}

const pointed = layer();
const current = layer();

/** The line, from 0, of the instruction about to run, in the stages that show instructions. */
function lineAboutToRun(stage: PipelineStage): number | undefined {
  const source = debugState.value?.position.source;
  const isShown =
    (stage === "asm" || stage === "listing") && source?.unit === compiled.value?.result.file;
  return source && isShown ? source.assemblyLine - 1 : undefined;
}

async function explainWord(stage: PipelineStage, word: string): Promise<string[]> {
  if (stage === "asm" || stage === "listing") return call("explainWord", project.value, word);
  if (stage === "tokens" || stage === "ast") return [];
  const { explainLlvm, explainX86 } = await import("./glossary");
  return stage === "x86" ? explainX86(word) : explainLlvm(word);
}

/** Classes are worked out for the lines in sight alone, since a text can be very long. */
function lineClasses(props: { current: Props }): Extension {
  return EditorView.decorations.of(({ state, viewport }) => {
    const { view, classOf } = props.current;
    const decorations = new RangeSetBuilder<Decoration>();
    const last = state.doc.lineAt(viewport.to).number;
    for (let line = state.doc.lineAt(viewport.from).number - 1; line < last; line++) {
      const name = classOf?.(line) ?? (handlesExceptions(view, line) ? "handles-exceptions" : "");
      const { from } = state.doc.line(line + 1);
      if (name) decorations.add(from, from, Decoration.line({ class: name }));
    }
    return decorations.finish();
  });
}

function extensions(props: { current: Props }): Extension {
  const { stage } = props.current;
  const pointerAt = (state: EditorState, position?: number) => {
    if (position === undefined || !isFresh(stage)) return undefined;
    const span = spanOfLine(props.current.view, state.doc.lineAt(position).number - 1);
    return span && { span, from: stage };
  };
  return [
    basics(`${STAGES[stage].title} text`),
    MODES[stage === "passes" ? "llvm" : stage] ?? [],
    EditorState.readOnly.of(true),
    EditorView.lineWrapping,
    // A tap should point at a line, and not bring up a phone's keyboard.
    EditorView.contentAttributes.of({ inputmode: "none" }),
    keymap.of(standardKeymap),
    lineClasses(props),
    pointed.extension,
    current.extension,
    explanations((state, position) => explainWord(stage, wordAt(state, position))),
    EditorView.domEventObservers({
      mousemove: (event, editor) => hover(pointerAt(editor.state, positionAt(editor, event))),
      mouseleave: () => hover(),
    }),
    EditorView.updateListener.of(({ state, selectionSet }) => {
      if (!selectionSet) return;
      pin(pointerAt(state, state.selection.main.head));
      props.current.onChoose?.(state.doc.lineAt(state.selection.main.head).number - 1);
    }),
  ];
}

export function TextPane(props: Props) {
  const { stage, view } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;
  const shownText = useRef("");

  useLayoutEffect(() => {
    editor.current = new EditorView({
      parent: parent.current as HTMLElement,
      extensions: extensions(latest),
    });
    return () => editor.current?.destroy();
  }, []);

  // Changing only what differs keeps the reader's place.
  useLayoutEffect(() => {
    const text = view.text.replace(/\n$/, "");
    editor.current?.dispatch({ changes: minimalChange(shownText.current, text) });
    shownText.current = text;
  }, [view]);

  function mark(lines: number[], on: Layer, className: string, follows: boolean) {
    const shown = editor.current as EditorView;
    const { doc } = shown.state;
    const starts = lines.filter((line) => line < doc.lines).map((line) => doc.line(line + 1).from);
    const decoration = Decoration.line({ class: className });
    on.show(
      shown,
      starts.map((start) => decoration.range(start)),
    );
    if (follows && starts[0] !== undefined) reveal(shown, starts[0], starts.at(-1));
  }

  useLayoutEffect(() => {
    const shown = editor.current as EditorView;
    const { doc } = shown.state;
    if (props.firstLine) reveal(shown, doc.line(Math.max(0, props.firstLine) + 1).from, doc.length);
  }, []);

  const at = isFresh(stage) ? pointer.value : undefined;
  useLayoutEffect(() => {
    mark(at ? counterparts(view, at.span) : [], pointed, "pointed", at?.from !== stage);
  }, [view, at]);

  const currentLine = lineAboutToRun(stage);
  const running = isFresh(stage) ? currentSpan.value : undefined;
  useLayoutEffect(() => {
    const bySpan = () => (running ? linesWhere(view, (span) => sameSpan(span, running)) : []);
    mark(currentLine === undefined ? bySpan() : [currentLine], current, "current-line", true);
  }, [view, running, currentLine]);

  return <div class="editor" ref={parent} />;
}
