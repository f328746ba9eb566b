// The stages that a pane can show, in pipeline order, and which of them are open.

import { computed, signal } from "@preact/signals";
import type { PipelineStage } from "#wasm";
import { arrange, project } from "../state/project";

interface StageInfo {
  title: string;
  /** What the stage is, in a few words. */
  about: string;
  /** Whether the pipeline bar draws an arrow before it. */
  startsGroup?: true;
  /** Whether assembly programs have it too. */
  assembly?: true;
}

export const STAGES: Record<PipelineStage, StageInfo> = {
  tokens: { title: "Tokens", about: "The text, cut into words" },
  ast: { title: "Tree", about: "The syntax tree: words, grouped by the grammar" },
  symbols: { title: "Symbols", about: "Each name, with its type and place" },
  llvm: { title: "LLVM IR", about: "One language for every machine", startsGroup: true },
  passes: { title: "Passes", about: "What each optimisation changed" },
  graph: { title: "Graph", about: "The IR's blocks, and the jumps between them" },
  x86: { title: "x86-64", about: "Assembly for a real processor", startsGroup: true },
  asm: { title: "Assembly", about: "For the virtual CPU: this is what runs" },
  listing: {
    title: "Listing",
    about: "Addresses and machine words",
    startsGroup: true,
    assembly: true,
  },
  link: { title: "Link", about: "Segments, symbols and relocations", assembly: true },
  alu: { title: "ALU", about: "One operation, bit by bit", startsGroup: true, assembly: true },
  cost: { title: "Cost", about: "Flags against tables, on this program" },
};

export const availableStages = computed(() => {
  const all = Object.keys(STAGES) as PipelineStage[];
  return all.filter((stage) => project.value.language !== "asm" || STAGES[stage].assembly);
});

export const MOST_PANES = 2;

/** The pane that the pipeline bar changes: the one last used. */
const lastUsed = signal(0);
export const activePane = computed(() => Math.min(lastUsed.value, project.value.panes.length - 1));

export function focusPane(index: number): void {
  lastUsed.value = index;
}

export function showStage(stage: PipelineStage): void {
  const { panes } = project.value;
  if (panes.includes(stage)) focusPane(panes.indexOf(stage));
  else arrange({ panes: panes.toSpliced(Math.max(0, activePane.value), 1, stage) });
}

export function addPane(): void {
  const { panes } = project.value;
  const free = availableStages.value.filter((stage) => !panes.includes(stage));
  const usual = (["asm", "llvm"] as const).find((stage) => free.includes(stage));
  arrange({ panes: [...panes, usual ?? (free[0] as PipelineStage)] });
  focusPane(panes.length);
}

export function closePane(index: number): void {
  arrange({ panes: project.value.panes.toSpliced(index, 1) });
}
