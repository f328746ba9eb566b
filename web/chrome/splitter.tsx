// A handle between two areas. It sets their shares through a CSS variable on their parent.

import { useSignal } from "@preact/signals";

interface Props {
  label: string;
  /** The way in which the handle moves. */
  axis: "x" | "y";
}

const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -3,
  ArrowUp: -3,
  ArrowRight: 3,
  ArrowDown: 3,
};

export function Splitter({ label, axis }: Props) {
  const percent = useSignal(50);

  /** Puts the handle at a distance in pixels from its parent's edge. */
  function place(handle: HTMLElement, distance: (parent: DOMRect, size: number) => number) {
    const parent = handle.parentElement as HTMLElement;
    const box = parent.getBoundingClientRect();
    const size = axis === "x" ? box.width : box.height;
    percent.value = Math.min(85, Math.max(15, (100 * distance(box, size)) / size));
    parent.style.setProperty("--first", `${percent.value}%`);
  }

  return (
    <hr
      class={`splitter ${axis}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={axis === "x" ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(percent.value)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        place(event.currentTarget, (parent) => event[axis] - parent[axis]);
      }}
      onKeyDown={({ key, currentTarget: handle }) => {
        const step = KEY_STEPS[key];
        const now = handle.getBoundingClientRect()[axis];
        if (step) place(handle, (parent, size) => now - parent[axis] + (step * size) / 100);
      }}
    />
  );
}
