// Times Landingpad and its peers in the same Chromium, checks every output, and prints Markdown.
//
//   node benches/main.js [PART...] [--rounds N] [--only TEXT] [--no-build] [--cpu-time]
//
// The parts are listed at the end of this file. docs/performance.md gives the method.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { fail, read, root, run, which } from "../scripts/shell.js";
import { generate } from "./sources.js";

const { values: settings, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "1" },
    only: { type: "string", default: "" },
    "no-build": { type: "boolean" },
    "cpu-time": { type: "boolean" },
  },
});

if (!settings["no-build"]) {
  run("npm", ["install", "--prefix", "benches", "--no-package-lock"]);
  run("npm", ["run", "build"]);
}
// These import packages that the build has only now installed.
const { browser, call, close } = await import("./browser.js");
const { visit } = await import("./visit.js");

/** @typedef {{ name: string, path: string, source: string, expected: string }} Program */

/** @type {string[][]} */
const summary = [];

/** @param {number[]} values */
const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
};
/** @param {number[]} values */
const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
/** @param {number} ratio */
const times = (ratio) => `${ratio.toFixed(1)}×`;
/** @param {number} ms */
const whole = (ms) => Math.round(ms).toLocaleString("en");

/** @type {(title: string, heads: string[], rows: string[][]) => void} */
function table(title, heads, rows) {
  const rule = heads.map((_, column) => (column === 0 || title === "Targets" ? "---" : "--:"));
  const lines = [heads, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`### ${title}\n\n${lines.join("\n")}\n`);
}

/** @type {(measure: string, goal: string, found: string, met: boolean) => void} */
const report = (measure, goal, found, met) =>
  summary.push([measure, goal, found, met ? "yes" : "**no**"]);

/** @type {(extension: string) => Program[]} */
function programs(extension) {
  const inFolder = (/** @type {string} */ folder) =>
    readdirSync(join(root, "benches", folder)).map((file) => {
      const name = folder === "unprofiled" ? `${file} (unprofiled)` : file;
      return { name, path: join(root, "benches", folder, file) };
    });
  return [...inFolder("programs"), ...inFolder("unprofiled")]
    .filter(({ name, path }) => path.endsWith(extension) && name.includes(settings.only))
    .map(({ name, path }) => ({
      name,
      path,
      source: readFileSync(path, "utf8"),
      expected: readFileSync(`${path}.out`, "utf8"),
    }));
}

/** Printing one line measures start-up, not speed, so it stays out of the means. */
const isHello = (/** @type {Program} */ program) => program.name.startsWith("hello");

/**
 * The median time of the rounds. Each must print what is expected.
 * @template {{ ms: number, againMs?: number, output: string }} Result
 * @param {Pick<Program, "name" | "expected">} program
 * @param {() => Promise<Result>} action
 */
async function measure({ name, expected }, action) {
  process.stderr.write(`${name.padEnd(30)}\r`);
  const first = await action();
  const results = [first];
  while (results.length < Number(settings.rounds)) results.push(await action());
  const wrong = results.find(({ output }) => output !== expected);
  if (wrong) fail(`${name} printed:\n${wrong.output}\ninstead of:\n${expected}`);
  const againMs = median(results.map(({ againMs }) => againMs ?? Number.NaN));
  return { ...first, ms: median(results.map(({ ms }) => ms)), againMs };
}

/** @type {(program: Program, language: "c" | "python", optimize: boolean) => ReturnType<typeof call<"landingpad">>} */
const ours = (program, language, optimize) =>
  measure(program, () => call("landingpad", { source: program.source, language, optimize }));

/** @param {number[]} ratios */
const meanAndWorst = (ratios) =>
  `${times(geometricMean(ratios))}, worst ${times(Math.min(...ratios))}`;

/** @type {(measure: string, ratios: number[], mean: number, worst: number) => void} */
function reportRatios(measure, ratios, mean, worst) {
  const met = geometricMean(ratios) >= mean && Math.min(...ratios) >= worst;
  report(measure, `${mean}×, none under ${worst}×`, meanAndWorst(ratios), met);
}

/** @param {number[]} ratios */
const reportSecondRuns = (ratios) =>
  summary.push(["The same, run again in the same tab", "None", meanAndWorst(ratios), ""]);

async function python() {
  const [rows, optimised, plain, again] = [[], [], [], []];
  for (const program of programs(".py")) {
    const peer = await measure(program, () => call("pyodide", program.source));
    const [fast, slow] = [
      await ours(program, "python", true),
      await ours(program, "python", false),
    ];
    const [ratio, plainRatio] = [peer.ms / fast.ms, peer.ms / slow.ms];
    const againRatio = peer.againMs / fast.againMs;
    rows.push([
      program.name,
      ...[whole(peer.ms), whole(fast.ms), times(ratio), times(againRatio)],
      ...[whole(slow.ms), times(plainRatio), whole(fast.steps / 1e6)],
    ]);
    if (isHello(program)) continue;
    optimised.push(ratio);
    plain.push(plainRatio);
    again.push(againRatio);
  }
  table(
    "Python, in ms",
    ["Program", "Pyodide", "-O1", "Ratio", "Run again", "-O0", "Ratio", "Million steps"],
    rows,
  );
  reportRatios("Python against Pyodide", optimised, 5, 2);
  reportSecondRuns(again);
  report("Python at `-O0`", "1×", times(geometricMean(plain)), geometricMean(plain) >= 1);
}

async function c() {
  const [rows, ratios, again] = [[], [], []];
  for (const program of programs(".c")) {
    const peer = (/** @type {string} */ level) =>
      measure(program, () => call("clang", { source: program.source, level }));
    const [quick, thorough, own] = [
      await peer("-O0"),
      await peer("-O2"),
      await ours(program, "c", true),
    ];
    const ratio = Math.min(quick.ms, thorough.ms) / own.ms;
    const againRatio = Math.min(quick.againMs, thorough.againMs) / own.againMs;
    rows.push([
      program.name,
      ...[quick.ms, thorough.ms, own.ms].map(whole),
      ...[times(ratio), times(againRatio), whole(own.steps / 1e6)],
    ]);
    if (isHello(program)) continue;
    ratios.push(ratio);
    again.push(againRatio);
  }
  table(
    "C, in ms",
    ["Program", "clang -O0", "clang -O2", "Landingpad", "Ratio", "Run again", "Million steps"],
    rows,
  );
  reportRatios("C against clang in wasm", ratios, 2, 0.5);
  reportSecondRuns(again);
}

async function simulator() {
  const nasm = which("nasm") ?? fail("Timing v86 needs nasm.");
  const binary = join(mkdtempSync(join(tmpdir(), "landingpad-")), "x86.bin");
  const rows = [];
  for (const name of ["loop", "fib"]) {
    const folder = join(root, "benches/simulator");
    execFileSync(nasm, [`-D${name.toUpperCase()}`, "x86.nasm", "-o", binary], { cwd: folder });
    const image = [...readFileSync(binary)];
    const source = readFileSync(join(folder, `${name}.asm`), "utf8");
    const program = { name, expected: readFileSync(join(folder, `${name}.asm.out`), "utf8") };
    const peer = await measure(program, () => call("v86", image));
    const own = await measure(program, () =>
      call("landingpad", { source, language: "asm", optimize: true }),
    );
    const [peerRate, ownRate] = [peer.steps / peer.ms / 1000, own.steps / own.ms / 1000];
    rows.push([name, whole(peerRate), whole(ownRate), times(ownRate / peerRate)]);
    report(
      `Instructions a second against v86: ${name}`,
      "2×",
      times(ownRate / peerRate),
      ownRate >= 2 * peerRate,
    );
  }
  table("Million instructions a second", ["Program", "v86", "Landingpad", "Ratio"], rows);
}

async function machine() {
  const [program] = programs("sort.c");
  if (!program) return;
  const job = /** @type {const} */ ({ source: program.source, language: "c", optimize: true });
  const { ms, steps } = await measure(program, () => call("interpreter", job));
  const rate = steps / ms / 1000;
  report("The interpreter in wasm, million instructions a second", "300", whole(rate), rate >= 300);
  const back = await call("stepBack", job);
  report("A step back in a run of 100 million", "100 ms", `${whole(back)} ms`, back < 100);
}

const LANGUAGES = /** @type {const} */ (["c", "python"]);

async function edit() {
  for (const language of LANGUAGES) {
    const sources = Array.from({ length: 60 }, (_, n) =>
      generate(language, 300, "many functions", n),
    );
    const ms = median(
      (await call("views", { sources, language, optimize: false })).times.slice(30),
    );
    report(`An edit of 300 lines: ${language}`, "16 ms", `${ms.toFixed(1)} ms`, ms <= 16);
  }
}

async function page() {
  const [hello] = programs("hello.py");
  if (!hello) return;
  const peer = await measure(hello, () => call("pyodidePage", hello.source));
  const { ms, gzippedBytes, memoryBytes } = await measure(hello, async () => ({
    ...(await visit(hello.source, hello.expected)),
    output: hello.expected,
  }));
  const ratio = peer.ms / ms;
  const found = `${times(ratio)}: ${whole(ms)} ms against ${whole(peer.ms)}`;
  report("Cold page to first output, against Pyodide", "5×", found, ratio >= 5);
  report(
    "Download before first output",
    "900 KB",
    `${whole(gzippedBytes / 1000)} KB`,
    gzippedBytes <= 900e3,
  );
  report(
    "A tab's memory on a small program",
    "100 MB",
    `${whole(memoryBytes / 1e6)} MB`,
    memoryBytes <= 100e6,
  );
}

async function scaling() {
  const [rows, growth] = [[], []];
  for (const language of LANGUAGES) {
    for (const shape of /** @type {const} */ (["one function", "many functions"])) {
      const cost = async (/** @type {number} */ lines, /** @type {number} */ repeats) => {
        const sources = Array(repeats).fill(generate(language, lines, shape));
        const { times, bytes } = await call("views", { sources, language, optimize: true });
        return { ms: Math.min(...times), bytes };
      };
      const [small, large] = [await cost(1000, 8), await cost(10_000, 2)];
      const [time, memory] = [large.ms / small.ms, large.bytes / small.bytes];
      rows.push([
        `${language}, ${shape}`,
        whole(small.ms),
        whole(large.ms),
        times(time),
        times(memory),
      ]);
      growth.push(time, memory);
    }
  }
  table(
    "Ten times the lines",
    ["Program", "1,000 lines, ms", "10,000 lines, ms", "Time", "Memory"],
    rows,
  );
  const worst = Math.max(...growth);
  report(
    "10,000 lines against 1,000, time and memory",
    "at most 12×",
    `worst ${times(worst)}`,
    worst <= 12,
  );
}

async function cli() {
  if (!settings["no-build"]) run("cargo", ["build", "--release"]);
  const target = JSON.parse(read("cargo", ["metadata", "--format-version", "1", "--no-deps"]));
  const command = join(target.target_directory, "release/landingpad");
  const rows = [];
  for (const program of [...programs(".c"), ...programs(".py")]) {
    const { ms } = await measure(program, async () => {
      const start = performance.now();
      const output = execFileSync(command, ["run", program.path], { encoding: "utf8" });
      return { ms: performance.now() - start, output };
    });
    rows.push([program.name, whole(ms)]);
  }
  table("The command line, which interprets", ["Program", "ms"], rows);
}

const PARTS = { python, c, simulator, machine, edit, page, scaling, cli };

const unknown = chosen.find((name) => !(name in PARTS));
if (unknown)
  fail(`There is no part "${unknown}". The parts are: ${Object.keys(PARTS).join(", ")}.`);
console.log(`Chromium ${browser.version()}, ${cpus().length} threads of ${cpus()[0]?.model}.\n`);
for (const [name, part] of Object.entries(PARTS)) {
  if (chosen.length === 0 || chosen.includes(name)) await part();
}
table("Targets", ["Measure", "Target", "Measured", "Met"], summary);
await close();
