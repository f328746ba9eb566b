// Breakpoints in the gutter. They are marks in the text, so they follow their line through edits.

import {
  type EditorState,
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { type EditorView, GutterMarker, gutter, keymap } from "@codemirror/view";

class Dot extends GutterMarker {
  override elementClass = "breakpoint";
}

const dot = new Dot();
const toggleLine = StateEffect.define<number>();

function dots(doc: Text, lines: number[]): RangeSet<GutterMarker> {
  const existing = lines.filter((line) => line >= 1 && line <= doc.lines);
  // A dot holds on to the line's first word, so that it moves down with a newline typed before it.
  const firstWord = (line: number) => doc.line(line).from + doc.line(line).text.search(/\S|$/);
  return RangeSet.of(
    existing.map((line) => dot.range(firstWord(line))),
    true,
  );
}

function linesOf(marks: RangeSet<GutterMarker>, place: (position: number) => number): number[] {
  const lines = new Set<number>();
  for (const cursor = marks.iter(); cursor.value; cursor.next()) lines.add(place(cursor.from));
  return [...lines];
}

const field = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(marks, { changes, newDoc, effects }) {
    const toggled = effects.find((effect) => effect.is(toggleLine))?.value;
    if (changes.empty && !toggled) return marks;
    const lines = linesOf(marks, (position) => newDoc.lineAt(changes.mapPos(position, 1)).number);
    const others = lines.filter((line) => line !== toggled);
    return dots(newDoc, toggled && !lines.includes(toggled) ? [...lines, toggled] : others);
  },
});

export function breakpointLines(state: EditorState): number[] {
  return linesOf(state.field(field), (position) => state.doc.lineAt(position).number);
}

function toggle(view: EditorView, position: number): boolean {
  view.dispatch({ effects: toggleLine.of(view.state.doc.lineAt(position).number) });
  return true;
}

export function breakpoints(lines: number[]): Extension {
  return [
    field.init(({ doc }) => dots(doc, lines)),
    gutter({
      class: "breakpoint-gutter",
      renderEmptyElements: true,
      markers: ({ state }) =>
        RangeSet.of(breakpointLines(state).map((line) => dot.range(state.doc.line(line).from))),
      domEventHandlers: { mousedown: (view, line) => toggle(view, line.from) },
    }),
    keymap.of([{ key: "F9", run: (view) => toggle(view, view.state.selection.main.head) }]),
  ];
}
