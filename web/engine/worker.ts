// The worker that holds the wasm, so that neither compiling nor running can freeze the page.

import type { Breakpoint, Command, Problem, Project, Session, View } from "#wasm";
import * as wasm from "#wasm";
import { supplyParts } from "../../pkg/load.js";
import type { Reply, Request } from "./client";
import { coreIsLoaded, DownloadError, loadParts, partsToCompile } from "./loading";

const loading = coreIsLoaded.then(() => {
  playground = new wasm.Playground();
});
let playground: wasm.Playground;
let session: Session | undefined;

/** The wasm throws an `Error` when it fails, and a plain value when it refuses what the user gave. */
function refusable<T, Refusal = string>(action: () => T): { value: T } | { refusal: Refusal } {
  try {
    return { value: action() };
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    return { refusal: thrown as Refusal };
  }
}

/** The program's name, then its arguments. Quotes keep words together, as in a shell. */
function commandLine({ files, args }: Project): string[] {
  const words = args.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return [
    files[0]?.name ?? "",
    ...words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2")),
  ];
}

/** Fetches what building a project needs. If that fails, building it says what is missing. */
async function prepared(project: Project, whole = false): Promise<Project> {
  const runtime = supplyParts(playground, playground.partsFor(project, whole)).catch(console.warn);
  await Promise.all([runtime, loadParts(partsToCompile(project))]);
  return project;
}

function end(): void {
  session?.free();
  session = undefined;
}

function live(): Session {
  if (!session) throw new Error("the run was lost");
  return session;
}

const api = {
  async compile(project: Project) {
    // Python's runtime arrives while the user types, so that Run need not wait for it.
    if (project.language === "python") prepared(project);
    await loadParts(partsToCompile(project));
    return playground.compile(project);
  },
  wholeProgram: async (project: Project, view: View) =>
    playground.wholeProgram(await prepared(project, true), view),
  annotationsAt: (project: Project, position: number) =>
    playground.annotationsAt(project, position),
  explainLine: (project: Project, line: number) => playground.explainLine(project, line),
  explainLink: async (project: Project) => playground.explainLink(await prepared(project)),
  explainWord: (project: Project, word: string) =>
    playground
      .help(project, word)
      .flatMap(({ usages, summary, meaning }) => [usages.join("\n"), summary, ...meaning])
      .filter(Boolean),
  cost: async (project: Project) => playground.cost(await prepared(project), commandLine(project)),
  traceAlu: wasm.traceAlu,
  standardIsa: wasm.standardIsa,
  fileLimit: wasm.fileLimit,
  encodeLink: (project: Project) => refusable(() => wasm.encodeLink(project)),
  decodeLink: (fragment: string) => refusable(() => wasm.decodeLink(fragment)),

  async start(project: Project, debugs: boolean) {
    end();
    await Promise.all([prepared(project), loadParts(debugs ? ["debugger"] : [])]);
    return refusable<wasm.Update, Problem[]>(() => {
      session = playground.start(project, commandLine(project), debugs);
      return session.advance();
    });
  },
  advance: () => live().advance(),
  pause: () => live().pause(),
  input(text: string, ends: boolean) {
    live().input(text, ends);
    return live().advance();
  },
  command(command: Command, breakpoints: Breakpoint[], entersRuntime: boolean) {
    live().begin(command, breakpoints, entersRuntime);
    return live().advance();
  },
  memory: (address: number, length: number) => session?.memory(address, length),
  end,
};

export type Api = typeof api;

async function answer({ id, name, args }: Request): Promise<void> {
  try {
    await loading;
    const result = await (api[name] as (...args: unknown[]) => unknown)(...args);
    postMessage({ id, result } satisfies Reply);
  } catch (error) {
    postMessage({
      id,
      failure: error instanceof DownloadError ? error.message : String(error),
    } satisfies Reply);
  }
}

// Requests are answered in order, so that Stop cannot overtake the start that it is meant to end.
let answered = Promise.resolve();
self.onmessage = ({ data }: MessageEvent<Request>) => {
  // A front end need not wait for the core before it is downloaded.
  if (data.name === "compile") loadParts(partsToCompile(data.args[0] as Project));
  answered = answered.then(() => answer(data));
};
