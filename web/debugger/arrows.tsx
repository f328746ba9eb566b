// Draws an arrow from each element with a `data-target` to the object, or else the cell, at that
// address. The browser lays the boxes out, and the arrows are measured afterwards.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

function measure(area: HTMLElement): string[] {
  const origin = area.getBoundingClientRect();
  return [...area.querySelectorAll<HTMLElement>("[data-target]")].flatMap((tail) => {
    const { target } = tail.dataset;
    const head =
      area.querySelector(`[data-object="${target}"]`) ??
      area.querySelector(`[data-cell="${target}"]`);
    if (!head) return [];
    const [from, to] = [tail.getBoundingClientRect(), head.getBoundingClientRect()];
    const [x1, y1] = [from.x + from.width / 2 - origin.x, from.y + from.height / 2 - origin.y];
    // An arrow that does not lead to the right curls round, and comes in from that side.
    const isForward = to.left > from.right;
    const [x2, y2] = [
      (isForward ? to.left : to.right) - origin.x,
      to.y + Math.min(to.height / 2, 14) - origin.y,
    ];
    const bend = isForward ? (x1 + x2) / 2 : Math.max(x1, x2) + 45;
    return `M${x1},${y1} C${bend},${y1} ${bend},${y2} ${x2},${y2}`;
  });
}

export function Arrows({ children }: { children: ComponentChildren }) {
  const area = useRef<HTMLDivElement>(null);
  const group = useRef<SVGGElement>(null);
  useLayoutEffect(() => {
    const draw = () => {
      const paths = measure(area.current as HTMLElement).map((shape) => {
        const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
        path.setAttribute("d", shape);
        return path;
      });
      group.current?.replaceChildren(...paths);
    };
    // An observer reports once at the start, and again if the text size changes.
    const observer = new ResizeObserver(draw);
    observer.observe(area.current as HTMLElement);
    return () => observer.disconnect();
  });
  return (
    <div class="diagram" ref={area}>
      {children}
      <svg class="arrows" aria-hidden="true">
        <marker
          id="arrow-head"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="5"
          markerHeight="5"
          orient="auto"
        >
          <path d="M0,0 L8,4 L0,8 z" />
        </marker>
        <g ref={group} marker-end="url(#arrow-head)" />
      </svg>
    </div>
  );
}
