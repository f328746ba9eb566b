// The calls in progress, in two pictures: variables with arrows to the heap, and raw stack slots.

import type { ComponentChildren } from "preact";
import type { Cell, DebugState, FrameView, HeapObject } from "#wasm";
import { Scroller } from "../chrome/controls";
import { count, frameOffset, hex } from "../format";
import { pointing } from "../state/highlight";
import { Arrows } from "./arrows";

function targetsOf(cells: Cell[]): number[] {
  return cells.flatMap(({ target, parts }) => [
    ...(target === undefined ? [] : [target]),
    ...targetsOf(parts),
  ]);
}

/** Each object stands one column to the right of the first thing that points at it. */
function columnsOf(heap: HeapObject[], roots: Cell[]): HeapObject[][] {
  const depths = new Map(targetsOf(roots).map((address) => [address, 0]));
  const columns: HeapObject[][] = [];
  for (const object of heap) {
    const depth = depths.get(object.address) ?? 0;
    columns[depth] = [...(columns[depth] ?? []), object];
    for (const target of targetsOf(object.cells)) {
      if (!depths.has(target)) depths.set(target, depth + 1);
    }
  }
  return columns;
}

function Cells({ cells }: { cells: Cell[] }) {
  // Plain elements stand in a row, as arrays are drawn on a blackboard.
  const isRow = cells.every(
    ({ name, target, parts }) => /^[[\d…]/.test(name) && target === undefined && parts.length === 0,
  );
  return (
    <dl class={`cells ${isRow ? "row" : ""}`}>
      {cells.map(({ name, typeName, address, text, encoding, target, parts }, index) => (
        <div
          key={index}
          data-cell={address}
          title={[text, typeName, encoding, `at ${hex(address)}`].filter(Boolean).join("\n")}
        >
          <dt>{name}</dt>
          <dd>
            {parts.length > 0 && <Cells cells={parts} />}
            {/* A Python object is drawn at the arrow's end, and not here as well. */}
            {parts.length === 0 && !(encoding && target) && <span class="value">{text}</span>}
            {encoding && !isRow && <small>{encoding}</small>}
            {target !== undefined && <i data-target={target} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Calls({ state, draw }: { state: DebugState; draw(frame: FrameView): ComponentChildren }) {
  const { frames, hiddenFrames } = state;
  return frames.map((frame, index) => [
    hiddenFrames > 0 && index === frames.length - 1 && (
      <small key="hidden">{count(hiddenFrames, "more call")}</small>
    ),
    <figure
      key={frames.length - index}
      class={`box ${index === 0 ? "innermost" : ""}`}
      aria-label={`Frame of ${frame.function}`}
    >
      <figcaption>
        <button type="button" {...pointing(frame.source?.span, "debugger")}>
          {frame.function}{" "}
          <small>{frame.inRuntime ? "runtime" : frame.source && `line ${frame.source.line}`}</small>
        </button>
      </figcaption>
      {draw(frame)}
    </figure>,
  ]);
}

export function Frames({ state }: { state: DebugState }) {
  const { frames, globals, heap } = state;
  const roots = [...globals, ...frames.flatMap(({ variables }) => variables)];
  return (
    <Scroller label="Frames and heap">
      <Arrows>
        <div class="column">
          <Calls
            state={state}
            draw={({ variables }) => variables.length > 0 && <Cells cells={variables} />}
          />
          {globals.length > 0 && (
            <figure class="box" aria-label="Globals">
              <figcaption>Globals</figcaption>
              <Cells cells={globals} />
            </figure>
          )}
        </div>
        {columnsOf(heap, roots).map((objects, depth) => (
          <div key={depth} class="column">
            {objects.map(({ address, title, text, cells }) => (
              <figure key={address} class="box object" data-object={address} aria-label={title}>
                <figcaption>{title}</figcaption>
                {cells.length > 0 ? <Cells cells={cells} /> : <code>{text}</code>}
              </figure>
            ))}
          </div>
        ))}
      </Arrows>
    </Scroller>
  );
}

function Slots({ slots }: FrameView) {
  return (
    <table>
      <tbody>
        {slots.map(({ name, offset, address, text }) => (
          <tr key={`${name} ${offset}`}>
            <td class="code-meta">{hex(address)}</td>
            <td>{frameOffset(offset)}</td>
            <th scope="row">{name}</th>
            <td>{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Stack({ state }: { state: DebugState }) {
  return (
    <Scroller label="Stack slots">
      <div class="column">
        <Calls state={state} draw={Slots} />
      </div>
    </Scroller>
  );
}
