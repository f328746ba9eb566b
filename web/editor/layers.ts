// What the source editor and the text panes share: their base set-up, and layers of decoration
// that are replaced from outside.

import { search, searchKeymap } from "@codemirror/search";
import {
  type ChangeSpec,
  EditorState,
  type Extension,
  type Range,
  StateEffect,
  StateField,
  type Transaction,
} from "@codemirror/state";
import {
  activateHover,
  Decoration,
  type DecorationSet,
  EditorView,
  hoverTooltip,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import { colours } from "./modes";

export function basics(label: string): Extension {
  return [
    lineNumbers(),
    colours,
    tooltips({ parent: document.body }),
    search({ top: true }),
    keymap.of(searchKeymap),
    EditorState.tabSize.of(4),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

export interface Layer {
  extension: Extension;
  show(view: EditorView, ranges: Range<Decoration>[]): void;
}

export function layer(): Layer {
  const replace = StateEffect.define<DecorationSet>();
  const extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? old.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  return {
    extension,
    show(view, ranges) {
      if (ranges.length === 0 && view.state.field(extension).size === 0) return;
      view.dispatch({ effects: replace.of(Decoration.set(ranges, true)) });
    },
  };
}

/** Scrolls a range into sight, or its start if it is too tall. The page itself stays put. */
export function reveal(view: EditorView, from: number, to = from): void {
  const MARGIN = 16;
  const blockAt = (position: number) => view.lineBlockAt(Math.min(position, view.state.doc.length));
  const scroll = () =>
    view.requestMeasure({
      read: () => ({ top: blockAt(from).top, bottom: blockAt(to).bottom + MARGIN }),
      write({ top, bottom }, { scrollDOM: scroller }) {
        const { scrollTop, clientHeight } = scroller;
        const height = Math.min(bottom - top, clientHeight * 0.8);
        if (top >= scrollTop && top + height <= scrollTop + clientHeight) return;
        scroller.scrollTop = top - (clientHeight - height) / 3;
      },
    });
  scroll();
  // The heights of wrapped lines are guesses until they have been drawn.
  requestAnimationFrame(scroll);
}

/** The position under the mouse, or nothing below the last line. */
export function positionAt(view: EditorView, event: MouseEvent): number | undefined {
  if (event.clientY - view.documentTop > view.lineBlockAt(view.state.doc.length).bottom) return;
  return view.posAtCoords(event) ?? undefined;
}

/** The name, mnemonic or register at a position. */
export function wordAt(state: EditorState, position: number): string {
  const { text, from } = state.doc.lineAt(position);
  const nearby = (start: number, end: number) => text.slice(Math.max(0, start), end);
  const at = position - from;
  const before = nearby(at - 80, at).match(/[\w.%@]*$/)?.[0] ?? "";
  return before + nearby(at, at + 80).match(/^[\w.%@]*/)?.[0];
}

/** A tooltip for the mouse, and at the caret for F1. */
export function explanations(
  explain: (state: EditorState, position: number) => Promise<string[]>,
): Extension {
  const tooltip = hoverTooltip(
    async ({ state }, position, side) => {
      const paragraphs = await explain(state, side < 0 ? position - 1 : position).catch(() => []);
      if (paragraphs.length === 0) return null;
      const dom = Object.assign(document.createElement("div"), { className: "explanation" });
      for (const textContent of paragraphs) {
        dom.append(Object.assign(document.createElement("p"), { textContent }));
      }
      return { pos: position, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true, hoverTime: 600 },
  );
  const explainCaret = (view: EditorView) => {
    const until = (transaction: Transaction) => transaction.selection !== undefined;
    activateHover(view, view.state.selection.main.head, 1, { tooltip, until });
    return true;
  };
  return [tooltip, keymap.of([{ key: "F1", run: explainCaret }])];
}

/** The change that turns one text into another and leaves their common start and end alone. */
export function minimalChange(old: string, text: string): ChangeSpec {
  const shorter = Math.min(old.length, text.length);
  let start = 0;
  while (start < shorter && old.charCodeAt(start) === text.charCodeAt(start)) start++;
  let end = 0;
  const fromEnd = (each: string) => each.charCodeAt(each.length - 1 - end);
  while (end < shorter - start && fromEnd(old) === fromEnd(text)) end++;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}
