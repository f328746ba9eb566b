// Loads the wasm into the worker: its core at once, and each part when it is needed.
//
// The parts that a request is known to need are fetched side by side before it is answered. Any
// other is fetched when the wasm first calls into it, while the wasm waits.

import type { Project } from "#wasm";
import * as wasm from "#wasm";
import { inflate } from "../../pkg/load.js";
import { PARTS } from "./parts.js";

type Part = keyof typeof PARTS;

export class DownloadError extends Error {
  constructor(name: string) {
    super(`its part "${name}" could not be downloaded: check your connection`);
  }
}

function addressOf(name: Part | "core"): URL {
  return new URL(`../wasm/${name}.zlib`, import.meta.url);
}

function download(name: Part | "core"): Promise<WebAssembly.Module> {
  return WebAssembly.compileStreaming(inflate(addressOf(name))).catch((error) => {
    throw error instanceof WebAssembly.CompileError ? error : new DownloadError(name);
  });
}

function downloadAndWait(name: Part): WebAssembly.Module {
  const request = new XMLHttpRequest();
  request.open("GET", addressOf(name), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    throw new DownloadError(name);
  }
  const bytes = wasm.inflate(new Uint8Array(request.response));
  if (!bytes) throw new DownloadError(name);
  return new WebAssembly.Module(bytes as BufferSource);
}

let core: WebAssembly.ModuleImports;
export const coreIsLoaded = download("core").then((module) => {
  core = wasm.initSync({ module }) as unknown as WebAssembly.ModuleImports;
});

const installed = new Set<Part>();
const attempts = new Map<Part, Promise<void>>();

function install(name: Part, module: WebAssembly.Module): void {
  new WebAssembly.Instance(module, { core });
  installed.add(name);
}

/** It never fails: a part that does not arrive is asked for again when it is called. */
export async function loadParts(names: Part[]): Promise<void> {
  for (const name of names.filter((name) => !attempts.has(name) && !installed.has(name))) {
    const arriving = Promise.all([download(name), coreIsLoaded]);
    attempts.set(name, arriving.then(([module]) => install(name, module)).catch(console.warn));
  }
  await Promise.all(names.map((name) => attempts.get(name)));
}

export function partsToCompile({ language, optimize }: Project): Part[] {
  if (language === "asm") return [];
  const frontEnd = language === "python" ? "python" : "c";
  return optimize ? [frontEnd, "optimiser"] : [frontEnd];
}

// The wasm calls this, from `src/wasm/parts.rs`.
Reflect.set(globalThis, "installPart", (number: number) => {
  const name = Object.keys(PARTS)[number] as Part;
  if (!installed.has(name)) install(name, downloadAndWait(name));
});
