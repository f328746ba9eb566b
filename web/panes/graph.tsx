// A function's control-flow graph: blocks laid out by dagre, with unwind edges dashed.

import dagre from "@dagrejs/dagre";
import { useSignal } from "@preact/signals";
import { ZoomIn, ZoomOut } from "lucide-preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { BlockView, FunctionGraph, Span } from "#wasm";
import { Button, Scroller } from "../chrome/controls";
import { currentSpan } from "../state/execution";
import { contains, linesWhere, pointer, pointing, sameSpan, spanOfLine } from "../state/highlight";

/** Sizes in the drawing's own units, in which the font is 12 high. */
const CHARACTER = 7.25;
const LINE = 17;
const PADDING = 8;
const LONGEST_LINE = 46;
/** Past this, the layout takes seconds and the picture says nothing. */
const MOST_BLOCKS = 150;

type Point = { x: number; y: number };

function linesOf({ body }: BlockView): string[] {
  return body.text
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      const code = line.trim().replace(/\s+; .*$/, "");
      return code.length > LONGEST_LINE ? `${code.slice(0, LONGEST_LINE - 1)}…` : code;
    });
}

function layOut({ blocks, edges }: FunctionGraph) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 24, ranksep: 36, marginx: 4, marginy: 4 });
  // dagre writes each position into the object that it is given.
  const boxes = blocks.map((block, index) => {
    const lines = linesOf(block);
    const longest = lines.reduce((most, { length }) => Math.max(most, length), block.label.length);
    const box = {
      block,
      lines,
      x: 0,
      y: 0,
      width: longest * CHARACTER + 2 * PADDING,
      height: (lines.length + 1) * LINE + PADDING,
    };
    graph.setNode(`${index}`, box);
    return box;
  });
  const routes = edges.map((edge, index) => {
    const route = {
      ...edge,
      width: edge.label.length * CHARACTER,
      height: LINE,
      labelpos: "c",
      x: 0,
      y: 0,
      points: [] as Point[],
    };
    graph.setEdge(`${edge.from}`, `${edge.to}`, route, `${index}`);
    return route;
  });
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, routes };
}

/** A line through the points, with its corners rounded off. */
function curve(points: Point[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2] as Point;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0]?.x},${points[0]?.y} ${bends.join(" ")} L${points.at(-1)?.x},${points.at(-1)?.y}`;
}

export default function Graph({ functions }: { functions: FunctionGraph[] }) {
  const chosen = useSignal<string>();
  const zoom = useSignal(1);

  // The graph turns to the function that is pointed at, or that the debugger is in.
  const follow = (span?: Span) => {
    const has = ({ body }: BlockView) =>
      span && linesWhere(body, (each) => contains(span, each)).length > 0;
    chosen.value = functions.find(({ blocks }) => blocks.some(has))?.name ?? chosen.value;
  };
  useEffect(() => follow(currentSpan.value), [currentSpan.value]);
  useEffect(
    () => follow(pointer.value?.from === "graph" ? undefined : pointer.value?.span),
    [pointer.value],
  );

  const shown = functions.find(({ name }) => name === chosen.value) ?? functions[0];
  if (!shown) return <p class="empty">This file defines no function.</p>;
  const scale = (factor: number) => () => {
    zoom.value *= factor;
  };
  return (
    <>
      <div class="tool-row">
        <select
          aria-label="Function"
          value={shown.name}
          onChange={(event) => {
            chosen.value = event.currentTarget.value;
          }}
        >
          {functions.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <Button label="Zoom out" icon={ZoomOut} look="icon" onClick={scale(0.8)} />
        <Button label="Zoom in" icon={ZoomIn} look="icon" onClick={scale(1.25)} />
        <span class="about">Dashed edges are taken by exceptions</span>
      </div>
      {shown.blocks.length > MOST_BLOCKS ? (
        <p class="empty">
          This function has {shown.blocks.length} blocks, and at most {MOST_BLOCKS} are drawn.
        </p>
      ) : (
        <Scroller label="Blocks">
          <Drawing graph={shown} zoom={zoom.value} />
        </Scroller>
      )}
    </>
  );
}

function Drawing({ graph, zoom }: { graph: FunctionGraph; zoom: number }) {
  const { width, height, boxes, routes } = useMemo(() => layOut(graph), [graph]);
  const drawing = useRef<SVGSVGElement>(null);
  const opened = useRef("");
  useEffect(() => {
    if (pointer.value?.from === "graph") return;
    const marked =
      drawing.current?.querySelector(".pointed") ?? drawing.current?.querySelector(".current-line");
    // A graph that is wider than its pane opens at its entry.
    const shown =
      marked ?? (opened.current === graph.name ? null : drawing.current?.querySelector(".block"));
    opened.current = graph.name;
    shown?.scrollIntoView({
      block: "nearest",
      inline: "nearest",
      container: "nearest",
    } as ScrollIntoViewOptions);
  }, [graph.name, pointer.value, currentSpan.value]);
  // The drawing shrinks to fit its pane, but not so far that it cannot be read.
  const fitted = `calc(${zoom} * clamp(${width / 19}rem, 100%, ${width / 14}rem))`;
  return (
    <svg
      ref={drawing}
      class="graph"
      viewBox={`0 0 ${width} ${height}`}
      style={{ width: fitted }}
      role="img"
      aria-label={`Control flow of ${graph.name}`}
    >
      <marker
        id="edge-head"
        viewBox="0 0 8 8"
        refX="7"
        refY="4"
        markerWidth="6"
        markerHeight="6"
        orient="auto"
      >
        <path d="M0,0 L8,4 L0,8 z" />
      </marker>
      {routes.map(({ points, label, unwind, x, y }, index) => (
        <g key={index} class={`edge ${unwind ? "unwind" : ""}`}>
          <path d={curve(points)} marker-end="url(#edge-head)" />
          <text x={x} y={y}>
            {label}
          </text>
        </g>
      ))}
      {boxes.map(({ block, lines, x, y, width, height }) => (
        <g
          key={block.label}
          class="block"
          transform={`translate(${x - width / 2},${y - height / 2})`}
        >
          <rect width={width} height={height} rx="6" />
          <text class="name" x={PADDING} y={LINE - 2}>
            {block.label}
          </text>
          {lines.map((text, line) => (
            <Row
              key={line}
              text={text}
              span={spanOfLine(block.body, line)}
              top={(line + 1) * LINE + 3}
              width={width}
            />
          ))}
        </g>
      ))}
    </svg>
  );
}

function Row({
  text,
  span,
  top,
  width,
}: {
  text: string;
  span?: Span;
  top: number;
  width: number;
}) {
  const isCurrent = span && sameSpan(span, currentSpan.value);
  const isPointed = span && pointer.value && contains(pointer.value.span, span);
  return (
    <g transform={`translate(0,${top})`} {...pointing(span, "graph")}>
      <rect
        class={`row ${isCurrent ? "current-line" : isPointed ? "pointed" : ""}`}
        x="1"
        width={width - 2}
        height={LINE}
      />
      <text x={PADDING} y={LINE - 5}>
        {text}
      </text>
    </g>
  );
}
