// The package's entry. `index.d.ts` documents it.

import { loadWasm, supplyParts } from "./load.js";
import { __wbg_reset_state, Playground } from "./wasm/landingpad.js";

const STEP_LIMIT_STATUS = 124;
const YIELD_MILLISECONDS = 50;

/** @type {Promise<unknown> | undefined} */
let loading;
/** @type {Playground | undefined} */
let playground;

/**
 * @template T
 * @param {import("./wasm/landingpad.js").Request} request
 * @param {(playground: Playground) => T | Promise<T>} action
 */
async function withPlayground(request, action) {
  loading ??= loadWasm();
  await loading;
  playground ??= new Playground();
  try {
    await supplyParts(playground, playground.partsForRequest(request));
    return await action(playground);
  } catch (error) {
    // An instance that has trapped cannot be trusted again.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
      playground = undefined;
      __wbg_reset_state();
    }
    throw error;
  }
}

/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @param {unknown} value */
const isData = (value) => isText(value) || value instanceof Uint8Array;
/** @param {unknown[]} choices */
const oneOf =
  (...choices) =>
  (/** @type {unknown} */ value) =>
    choices.includes(value);
const isView = oneOf("tokens", "ast", "symbols", "llvm", "x86", "asm", "listing");

/** @type {Record<string, (value: unknown) => boolean>} */
const CHECKS = {
  source: isText,
  language: oneOf("c", "cmm", "python", "asm"),
  exceptions: oneOf("flags", "tables"),
  optimize: oneOf(true, false),
  files: (files) => Object.values(files ?? {}).every(isData),
  views: (views) => Array.isArray(views) && views.every(isView),
  stdin: isData,
  args: (args) => Array.isArray(args) && args.every(isText),
  maxSteps: (steps) => Number.isSafeInteger(steps) && Number(steps) >= 0,
};

/** @param {string | Uint8Array} data */
const bytes = (data) => (typeof data === "string" ? new TextEncoder().encode(data) : data);

/**
 * @param {string} source
 * @param {import("./index.js").CompileOptions & import("./index.js").RunOptions} options
 * @returns {import("./wasm/landingpad.js").Request}
 */
function request(source, options) {
  for (const [name, value] of Object.entries({ ...options, source, language: options?.language })) {
    const check = CHECKS[name];
    if (!check) throw new TypeError(`there is no option "${name}"`);
    const isLeftOut = value === undefined && name !== "source" && name !== "language";
    if (!isLeftOut && !check(value))
      throw new TypeError(`${name} cannot be ${JSON.stringify(value)}`);
  }
  const { optimize = true, files = {}, views = [], stdin = "", args = [] } = options;
  return {
    ...options,
    source,
    optimize,
    views,
    args,
    stdin: bytes(stdin),
    files: Object.entries(files).map(([name, data]) => [name, bytes(data)]),
  };
}

/** @type {typeof import("./index.js").compile} */
export async function compile(source, options) {
  const checked = request(source, options);
  const emitted = await withPlayground(checked, (playground) => playground.emit(checked));
  return { ...emitted, views: Object.fromEntries(emitted.views) };
}

/** One stream of output as text. A character's bytes may be split between chunks. */
class Transcript {
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #text = "";

  /** @param {Uint8Array} bytes */
  add(bytes) {
    this.#text += this.#decoder.decode(bytes, { stream: true });
  }

  end() {
    return this.#text + this.#decoder.decode();
  }
}

/** A message arrives at once, where browsers delay a chain of timers by 4 ms each. */
async function nextTask() {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  port1.close();
}

/** @param {import("./wasm/landingpad.js").Session} session */
async function finish(session) {
  const [stdout, stderr] = [new Transcript(), new Transcript()];
  let lastYield = performance.now();
  for (;;) {
    const { progress, console, steps, exitCode = STEP_LIMIT_STATUS, fault } = session.advance();
    for (const { stream, bytes } of console) (stream === "stdout" ? stdout : stderr).add(bytes);
    if (progress !== "running") {
      session.free();
      const ending = progress === "paused" ? `stopped at the limit of ${steps} steps\n` : "";
      const report = fault?.report ?? ending;
      return { stdout: stdout.end(), stderr: stderr.end() + report, exitCode, steps };
    }
    if (performance.now() - lastYield > YIELD_MILLISECONDS) {
      await nextTask();
      lastYield = performance.now();
    }
  }
}

/** @type {typeof import("./index.js").run} */
export async function run(source, options) {
  const checked = { ...request(source, options), views: [] };
  return withPlayground(checked, (playground) => {
    try {
      return finish(playground.launch(checked));
    } catch (errors) {
      if (typeof errors !== "string") throw errors;
      return { stdout: "", stderr: errors, exitCode: 1, steps: 0 };
    }
  });
}
