// The stretch of source that the user points at, and the lines of each view that stand for it.
//
// Every line of every view knows its source span, so matching is a comparison of ranges.

import { computed, signal } from "@preact/signals";
import type { PipelineStage, Span, TextView } from "#wasm";

export interface Pointer {
  span: Span;
  /** The one place that does not scroll to follow. */
  from: PipelineStage | "source" | "lesson" | "problems" | "debugger";
}

const hovered = signal<Pointer>();
const pinned = signal<Pointer>();

/** The mouse wins while it is over something; then the caret, or the last click, shows again. */
export const pointer = computed(() => hovered.value ?? pinned.value);

export function sameSpan(a?: Span, b?: Span): boolean {
  return a?.file === b?.file && a?.start === b?.start && a?.end === b?.end;
}

export function hover(next?: Pointer): void {
  const last = hovered.value;
  if (!sameSpan(last?.span, next?.span) || last?.from !== next?.from) hovered.value = next;
}

export function pin(next?: Pointer): void {
  hovered.value = undefined;
  pinned.value = next;
}

/** Event handlers that make an element point at a span. */
export function pointing(span: Span | undefined, from: Pointer["from"]) {
  const at = span && { span, from };
  return {
    onMouseEnter: () => hover(at),
    onMouseLeave: () => hover(),
    onClick: () => pin(at),
    onFocus: () => pin(at),
  };
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

/** A view's `origins` hold, for each line: file, start, end, and 1 if it handles exceptions. */
const ORIGIN_WIDTH = 4;
const NO_FILE = 0xffffffff;

export function lineCount(view: TextView): number {
  return view.origins.length / ORIGIN_WIDTH;
}

/** Lines count from 0. */
export function spanOfLine({ origins }: TextView, line: number): Span | undefined {
  const at = line * ORIGIN_WIDTH;
  const file = origins[at] ?? NO_FILE;
  if (file === NO_FILE) return undefined;
  return { file, start: origins[at + 1] as number, end: origins[at + 2] as number };
}

export function handlesExceptions({ origins }: TextView, line: number): boolean {
  return origins[line * ORIGIN_WIDTH + 3] === 1;
}

/** The origins for a text that is put together from lines of other views. */
export function originsOfLines(lines: [view: TextView, line: number][]): Uint32Array {
  const origins = new Uint32Array(lines.length * ORIGIN_WIDTH);
  lines.forEach(([view, line], index) => {
    const at = line * ORIGIN_WIDTH;
    origins.set(view.origins.subarray(at, at + ORIGIN_WIDTH), index * ORIGIN_WIDTH);
  });
  return origins;
}

export function linesWhere(view: TextView, test: (span: Span) => boolean): number[] {
  const lines = [];
  for (let line = 0; line < lineCount(view); line++) {
    const span = spanOfLine(view, line);
    if (span && test(span)) lines.push(line);
  }
  return lines;
}

/** The shortest span around `inner` that some line of the views has. */
export function smallestAround(views: TextView[], inner: Span): Span | undefined {
  let smallest: Span | undefined;
  for (const view of views) {
    for (let line = 0; line < lineCount(view); line++) {
      const span = spanOfLine(view, line);
      if (!span || !contains(span, inner)) continue;
      if (!smallest || span.end - span.start < smallest.end - smallest.start) smallest = span;
    }
  }
  return smallest;
}

/** The lines made from `span` or its parts; failing that, from the expression around it. */
export function counterparts(view: TextView, span: Span): number[] {
  const inside = linesWhere(view, (each) => contains(span, each));
  if (inside.length > 0) return inside;
  const around = smallestAround([view], span);
  return linesWhere(view, (each) => sameSpan(each, around));
}
