// What the console holds: the program's two streams and the user's typing, in order.

import { signal } from "@preact/signals";
import type { ConsoleChunk } from "#wasm";

interface Piece {
  stream: ConsoleChunk["stream"];
  text: string;
}

/** Drawing more than this at every frame would make Stop slow. */
const SHOWN = { lines: 1000, characters: 30_000 };
/** What a download can still offer of an endless output. */
const KEPT = { characters: 16_000_000, pieces: 100_000 };

let pieces: Piece[] = [];
/** A character's bytes may arrive in two chunks, so each stream keeps its decoder. */
let decoders: Partial<Record<Piece["stream"], TextDecoder>> = {};
let kept = 0;
let total = 0;
let frame: number | undefined;

/** The end of the transcript, and how many characters came before it. */
export const shown = signal<{ pieces: Piece[]; hidden: number }>({ pieces: [], hidden: 0 });

export function draw(): void {
  cancelAnimationFrame(frame ?? 0);
  frame = undefined;
  const tail: Piece[] = [];
  let { lines, characters } = SHOWN;
  for (const { stream, text } of pieces.slice(-SHOWN.lines).reverse()) {
    if (lines <= 0 || characters <= 0) break;
    const rows = text
      .slice(-characters)
      .split("\n")
      .slice(-lines - 1);
    const end = rows.join("\n");
    tail.push({ stream, text: end });
    lines -= rows.length - 1;
    characters -= end.length;
  }
  shown.value = { pieces: tail.reverse(), hidden: total - (SHOWN.characters - characters) };
}

function append(stream: Piece["stream"], text: string): void {
  if (!text) return;
  pieces.push({ stream, text });
  kept += text.length;
  total += text.length;
  if (kept > KEPT.characters || pieces.length > KEPT.pieces) {
    for (const dropped of pieces.splice(0, pieces.length >> 3)) kept -= dropped.text.length;
  }
  frame ??= requestAnimationFrame(draw);
}

export function print(chunks: ConsoleChunk[]): void {
  for (const { stream, bytes } of chunks) {
    decoders[stream] ??= new TextDecoder();
    append(stream, decoders[stream].decode(bytes, { stream: true }));
  }
}

export function echo(text: string): void {
  append("stdin", text);
}

export function clear(): void {
  pieces = [];
  decoders = {};
  kept = total = 0;
}

export function hasPrinted(): boolean {
  return pieces.some(({ stream }) => stream !== "stdin");
}

export function wholeText(): string {
  return pieces.map(({ text }) => text).join("");
}
