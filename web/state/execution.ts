// The run or debugging session that is under way.
//
// The page asks the worker for one short slice of the run after another. So Stop needs only to stop
// asking, and output can never arrive faster than the page takes it.

import { batch, computed, signal } from "@preact/signals";
import type { Calls, Command, Problem, Project, StepSize, Update } from "#wasm";
import { call, restart } from "../engine/client";
import { count } from "../format";
import { problems } from "./compilation";
import { pin } from "./highlight";
import { describeFailure } from "./notice";
import { openings, project, revision } from "./project";
import * as transcript from "./transcript";

const IDLE = "Press Run, and what the program prints appears here.";
/** After Stop, a worker that stays busy for this long is replaced. */
const PATIENCE_MILLISECONDS = 3000;

export const phase = signal<"idle" | "running" | "waiting" | "paused">("idle");
export const isLive = computed(() => phase.value !== "idle");
export const isDebugging = signal(false);
export const statusLine = signal(IDLE);
/** Why the program did not start, or why it faulted. */
export const explanation = signal<{ problems: Problem[]; backtrace?: string }>();

/** Where the debugger last stopped. */
export const stopped = signal<Update>();
export const debugState = computed(() => stopped.value?.state);
export const currentSpan = computed(() => debugState.value?.position.source?.span);
export const stepSize = signal<StepSize>("line");
export const entersRuntime = signal(false);
/** What the user has typed into the latest run. */
export const typed = signal({ text: "", ends: false });

interface Request {
  ask(): Promise<Update | undefined>;
  /** Whether it takes the place of a command that is still running. */
  interrupts?: boolean;
}

/** The present session's requests. The first is with the worker. A new session has a new queue. */
let queue: Request[] = [];
let steps = 0;

async function enqueue(request: Request): Promise<void> {
  const mine = queue;
  if (request.interrupts) mine.splice(1);
  if (mine.push(request) > 1) return;
  while (mine[0] && mine === queue) {
    const update = await mine[0].ask().catch((error) => {
      if (mine === queue) finish(describeFailure(error));
    });
    if (!update || mine !== queue) return;
    mine.shift();
    if (update.progress === "running" && !(mine[0] as Request | undefined)?.interrupts) {
      mine.unshift({ ask: () => call("advance") });
    }
    batch(() => show(update));
  }
}

function show(update: Update): void {
  const { progress, fault, state } = update;
  steps = update.steps;
  if (isDebugging.value) transcript.clear();
  transcript.print(update.console);
  if (progress !== "running") transcript.draw();
  explanation.value = fault && { problems: [fault.problem], backtrace: fault.backtrace };
  if (state) {
    stopped.value = update;
    // An old highlight would compete with the debugger's.
    pin();
  }
  if (update.exitCode !== undefined && !isDebugging.value) {
    finish(describe(update));
  } else {
    phase.value =
      progress === "running" ? progress : progress === "waitingForInput" ? "waiting" : "paused";
    statusLine.value = describe(update);
  }
}

function describeEnd(how: string): string {
  const silence = transcript.hasPrinted() ? "" : " Nothing was printed.";
  return `${how} after ${count(steps, "instruction")}.${silence}`;
}

function describe({ progress, exitCode }: Update): string {
  return {
    running: "Running…",
    waitingForInput: "Waiting for input.",
    paused: "Paused.",
    breakpoint: "Paused at a breakpoint.",
    throw: "Paused at a throw.",
    start: "Paused at the start.",
    exited: describeEnd(`Finished with exit status ${exitCode}`),
    faulted: describeEnd(`Failed with exit status ${exitCode}`),
  }[progress];
}

function finish(status: string): void {
  queue = [];
  if (isLive.peek()) {
    const watchdog = setTimeout(restart, PATIENCE_MILLISECONDS, "it did not answer Stop");
    const callOff = () => clearTimeout(watchdog);
    call("end").then(callOff, callOff);
  }
  batch(() => {
    transcript.draw();
    phase.value = "idle";
    isDebugging.value = false;
    stopped.value = undefined;
    statusLine.value = status;
  });
}

function refuse(reasons: Problem[]): void {
  const errors = reasons.filter(({ severity }) => severity === "error");
  const isListed = ({ title }: Problem) => problems.value.some((listed) => listed.title === title);
  explanation.value = { problems: errors.filter((error) => !isListed(error)) };
  const more = errors.length > 1 ? `, and ${count(errors.length - 1, "more error")}` : "";
  finish(`Not run: ${errors[0]?.title}${more}.`);
}

function reset(): void {
  queue = [];
  steps = 0;
  transcript.clear();
  transcript.draw();
  explanation.value = stopped.value = undefined;
  typed.value = { text: "", ends: false };
}

function start(debugs: boolean): void {
  batch(() => {
    reset();
    phase.value = "running";
    statusLine.value = "Running…";
    isDebugging.value = debugs;
  });
  const mine = queue;
  enqueue({
    async ask() {
      const started = await call("start", project.value, debugs);
      if ("value" in started) return started.value;
      if (mine === queue) refuse(started.refusal);
    },
  });
}

export function run(): void {
  start(false);
}

/** Starts the debugger, at the program's first line or at a step. */
export function debugAt(step?: number): void {
  if (project.value.language === "asm") stepSize.value = "instruction";
  start(true);
  if (step !== undefined) command({ kind: "goTo", step });
}

export function stop(): void {
  if (isLive.value) finish(describeEnd("Stopped"));
}

export function sendInput(text: string, ends: boolean): void {
  typed.value = { text: typed.value.text + text, ends };
  transcript.echo(text);
  enqueue({ ask: () => call("input", text, ends) });
}

export function command(given: Command): void {
  const interrupts = given.kind === "goTo";
  if (!isDebugging.value || (phase.value === "running" && !interrupts)) return;
  const breakpoints = project.value.files.flatMap((each, file) =>
    each.breakpoints.map((line) => ({ file, line })),
  );
  const enters = entersRuntime.value;
  enqueue({ ask: () => call("command", given, breakpoints, enters), interrupts });
}

export function step(calls: Calls, backward = false): void {
  command({ kind: "step", by: stepSize.value, calls, backward });
}

export function pause(): void {
  enqueue({ ask: () => call("pause"), interrupts: true });
}

/** The project, with what was typed into its latest run as prepared input. */
export function withTypedInput(): Project {
  const { input, inputEnds } = project.value;
  return {
    ...project.value,
    input: input + typed.value.text,
    inputEnds: inputEnds || typed.value.ends,
  };
}

/** While debugging, the project that replays to the present step. */
export function pausedProject(): Project | undefined {
  return debugState.value && { ...withTypedInput(), step: debugState.value.step };
}

revision.subscribe(() => {
  if (isDebugging.value) finish("Debugging ended, because the program changed.");
});

openings.subscribe(() => {
  reset();
  finish(IDLE);
});
