// What runs inside the browser. Each function is called once, in a tab of its own.

const PEERS = "./node_modules";
const SETTLING_MILLISECONDS = 500;

/** With `--cpu-time`, the tab is given a clock that counts only its own thread's work. */
const now = Reflect.get(globalThis, "threadTime") ?? (() => performance.now());

/**
 * @template T
 * @param {() => T | Promise<T>} action
 */
async function timed(action) {
  const start = await now();
  const value = await action();
  return { value, ms: (await now()) - start };
}

/**
 * Times a program's first run in this tab, and then its second.
 * @template {{ output: string }} Result
 * @param {() => Promise<Result>} action
 */
async function timedTwice(action) {
  // The browser is still busy with the new tab, and with compiling what was loaded.
  await new Promise((resolve) => setTimeout(resolve, SETTLING_MILLISECONDS));
  const [first, second] = [await timed(action), await timed(action)];
  if (first.value.output !== second.value.output) throw new Error("two runs printed differently");
  return { ...first.value, ms: first.ms, againMs: second.ms };
}

/** @typedef {{ source: string, language: "c" | "python" | "asm", optimize: boolean }} Job */

/** @param {Job} job */
export async function landingpad({ source, ...options }) {
  const { run } = await import("../pkg/index.js");
  // Loading is not timed, for us or the peers. Like Pyodide's, ours includes Python's runtime.
  await (options.language === "python" ? run("", options) : run("EXIT 0", { language: "asm" }));
  return timedTwice(async () => {
    const { stdout, stderr, steps } = await run(source, options);
    return { output: stdout + stderr, steps };
  });
}

/**
 * Runs with an engine that refuses every translation.
 * @param {Job} job
 */
export function interpreter(job) {
  Reflect.set(WebAssembly, "Module", undefined);
  return landingpad(job);
}

/** @param {Job} job */
function pageProject({ source, ...options }) {
  const files = [{ name: "main", text: source, breakpoints: [] }];
  const rest = { activeFile: 0, args: "", input: "", inputEnds: false, serialAlu: false };
  return { ...rest, ...options, files, panes: ["llvm", "asm"] };
}

/**
 * Debugs a program up to step 100 million, and then times going back a step at several places.
 * @param {Job} job
 */
export async function stepBack(job) {
  const { default: load, Playground } = await import("../pkg/wasm/landingpad.js");
  await load();
  const session = new Playground().start(pageProject(job), ["main"], true);
  const obey = (/** @type {import("../pkg/wasm/landingpad.js").Command} */ command) => {
    session.begin(command, [], true);
    for (;;) {
      const { progress, steps } = session.advance();
      if (progress !== "running") return steps;
    }
  };
  const times = [];
  for (const step of [100e6, 99.6e6, 50.3e6, 7.3e6]) {
    obey({ kind: "goTo", step });
    const { value, ms } = await timed(() =>
      obey({ kind: "step", by: "instruction", calls: "into", backward: true }),
    );
    if (value !== step - 1) throw new Error(`went back from step ${step} to ${value}`);
    times.push(ms);
  }
  return Math.max(...times);
}

/**
 * Compiles each source in turn as the page's worker does, to the two panes that the page opens with.
 * @param {{ sources: string[] } & Omit<Job, "source">} job
 */
export async function views({ sources, ...options }) {
  const { default: load, Playground } = await import("../pkg/wasm/landingpad.js");
  const { memory } = await load();
  const playground = new Playground();
  const bytesBefore = memory.buffer.byteLength;
  const times = [];
  for (const source of sources) {
    const { value, ms } = await timed(() =>
      playground.compile(pageProject({ ...options, source })),
    );
    if (!value.ok) throw new Error(JSON.stringify(value.problems[0]));
    times.push(ms);
  }
  return { times, bytes: memory.buffer.byteLength - bytesBefore };
}

async function loadPython() {
  let output = "";
  const { loadPyodide } = await import(`${PEERS}/pyodide/pyodide.mjs`);
  const python = await loadPyodide({
    stdout: (/** @type {string} */ line) => (output += `${line}\n`),
  });
  return async (/** @type {string} */ source) => {
    output = "";
    python.runPython(source);
    return { output };
  };
}

/** @param {string} source */
export async function pyodide(source) {
  const run = await loadPython();
  return timedTwice(() => run(source));
}

/**
 * The time from opening the tab until a program has run.
 * @param {string} source
 */
export async function pyodidePage(source) {
  const { output } = await (await loadPython())(source);
  return { output, ms: performance.now() };
}

/** @param {{ source: string, level: string }} job */
export async function clang({ source, level }) {
  const { runClang } = await import(`${PEERS}/@yowasp/clang/gen/bundle.js`);
  const { WASI, ConsoleStdout } = await import(`${PEERS}/@bjorn3/browser_wasi_shim/dist/index.js`);
  const quiet = { stdout() {}, fetchProgress() {} };
  await runClang(["clang", "--version"], {}, quiet);

  return timedTwice(async () => {
    let output = "";
    const console = ConsoleStdout.lineBuffered(
      (/** @type {string} */ line) => (output += `${line}\n`),
    );
    const wasi = new WASI([], [], [console, console, console], { debug: false });
    const command = ["clang", "-std=c99", level, "main.c", "-o", "main.wasm"];
    const files = await runClang(command, { "main.c": source }, quiet);
    const imports = { wasi_snapshot_preview1: wasi.wasiImport };
    wasi.start((await WebAssembly.instantiate(files["main.wasm"], imports)).instance);
    return { output };
  });
}

/**
 * Boots an image, and times the stretch between the two bytes that it sends to the serial port.
 * @param {number[]} image
 */
export async function v86(image) {
  const { V86 } = await import(`${PEERS}/v86/build/libv86.mjs`);
  const emulator = new V86({
    wasm_path: new URL(`${PEERS}/v86/build/v86.wasm`, import.meta.url).href,
    multiboot: { buffer: new Uint8Array(image).buffer },
    memory_size: 32 << 20,
    autostart: true,
    disable_speaker: true,
  });
  /** @type {number[]} */
  const marks = [];
  await new Promise((resolve) => {
    emulator.add_listener("serial0-output-byte", () => {
      if (marks.push(performance.now()) === 2) setTimeout(resolve);
    });
  });
  const [start = 0, end = 0] = marks;
  const [answer] = new Int32Array(emulator.read_memory(0x200000, 4).slice().buffer);
  return {
    ms: end - start,
    output: `${answer}\n`,
    steps: emulator.get_instruction_counter() >>> 0,
  };
}
