// Builds the crate for the package and for the page.
//
//     cargo ─ wasm-bindgen ─┬─ wasm-opt ─ pkg/wasm    one module, its JavaScript, Python's runtime
//                           └─ split ──── web/wasm    the same module as a core and its parts
//
// The last shipped build is kept in the cache with a digest of its sources, since it takes minutes.

import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { PARTS } from "../web/engine/parts.js";
import {
  installNpmPackages,
  installWasmBindgen,
  installWasmTarget,
  WASM_TARGET,
} from "./install.js";
import { cache, read, root, run } from "./shell.js";

const PACKAGE = "pkg/wasm";
const PAGE = "web/wasm";
const wholeModule = join(root, PACKAGE, "landingpad_bg.wasm");

/** @typedef {Map<string, Uint8Array>} Files Contents, by name. */

/**
 * LLVM inlines a function with one caller almost whatever its size, and browsers take far longer
 * over one huge function than over its pieces. That bonus has no flag, so every other cost and
 * threshold is ten times its usual value, which leaves the bonus a tenth of its weight. Hinted and
 * cold calls get a little less than that, for a smaller download.
 */
const INLINING = [
  "-inline-instr-cost=50",
  "-inline-call-penalty=250",
  "-inline-threshold=500",
  "-inlinehint-threshold=1500",
  "-inlinecold-threshold=150",
  "-inline-cold-callsite-threshold=150",
];

/**
 * Every bounds check carries its file, line and column, for a panic to print. That is 3% of the
 * download. The flag that leaves them out is unstable, so it is used only if rustc still has it.
 */
function withoutPanicPlaces() {
  const known = read("rustc", ["-Zhelp"], { RUSTC_BOOTSTRAP: "1" });
  return known.includes("location-detail") ? ["-Zlocation-detail=none"] : [];
}

/**
 * @param {"dev" | "wasm"} profile
 * @param {string[]} flags For rustc.
 * @returns {Files} The parts of the runtime that the wasm does not hold.
 */
function compile(profile, flags = []) {
  const bindgen = join(installWasmBindgen(), "wasm-bindgen");
  const library = [
    "--lib",
    "--crate-type",
    "cdylib",
    "--target",
    WASM_TARGET,
    "--profile",
    profile,
  ];
  const report = read(
    "cargo",
    ["rustc", ...library, "--message-format", "json-render-diagnostics", "--", ...flags],
    profile === "wasm" ? { RUSTC_BOOTSTRAP: "landingpad" } : {},
  );
  const messages = report.split("\n").map((line) => JSON.parse(line));
  const crate = messages.findLast(({ filenames }) => filenames);
  const script = messages.find(
    ({ package_id, out_dir }) => out_dir && package_id === crate.package_id,
  );

  for (const folder of [PACKAGE, PAGE]) {
    rmSync(join(root, folder), { recursive: true, force: true });
    mkdirSync(join(root, folder));
  }
  // The reset function lets the package replace an instance that has trapped.
  run(bindgen, [
    "--target",
    "web",
    "--experimental-reset-state-function",
    "--out-dir",
    PACKAGE,
    crate.filenames[0],
  ]);
  const runtime = join(script.out_dir, "separate");
  return new Map(readdirSync(runtime).map((name) => [name, readFileSync(join(runtime, name))]));
}

/**
 * Hosts compress only the kinds of file that they know, and in a hurry, so we do it for them.
 * @param {string} folder
 * @param {Files} files
 * @param {(bytes: Uint8Array) => Uint8Array | Promise<Uint8Array>} compress
 */
async function writeCompressed(folder, files, compress) {
  for (const [name, bytes] of files) {
    writeFileSync(join(root, folder, `${name}.zlib`), await compress(bytes));
  }
}

function digestOfSources() {
  const sources = readdirSync(join(root, "src"), { recursive: true }).map((name) => `src/${name}`);
  const settings = [
    "Cargo.toml",
    "Cargo.lock",
    "build.rs",
    ".cargo/config.toml",
    "scripts/wasm.js",
    "scripts/split.js",
    "scripts/partition.js",
    "web/engine/parts.js",
  ];
  const hash = createHash("sha256").update(read("rustc", ["--version"]));
  for (const name of [...settings, ...sources.sort()]) {
    const path = join(root, name);
    if (statSync(path).isFile()) hash.update(`${name}\0`).update(readFileSync(path));
  }
  return hash.digest("hex");
}

/** A quick build for working on the page: large, slow, all in the core, and with assertions on. */
export async function buildDevelopmentWasm() {
  installWasmTarget();
  const runtime = compile("dev");
  const emptyModule = Buffer.from("\0asm\x01\0\0\0");
  /** @type {Files} */
  const modules = new Map(Object.keys(PARTS).map((name) => [name, emptyModule]));
  modules.set("core", readFileSync(wholeModule));
  const quickly = (/** @type {Uint8Array} */ bytes) => deflateSync(bytes, { level: 1 });
  await writeCompressed(PACKAGE, runtime, quickly);
  await writeCompressed(PAGE, modules, quickly);
}

async function buildShippedWasm() {
  installNpmPackages();
  // These need the packages that were only now installed.
  const { split } = await import("./split.js");
  const { zlibAsync } = await import("@gfx/zopfli");
  const runtime = compile("wasm", [
    `-Cllvm-args=${INLINING.join(" ")}`,
    // Only this mangling names a generic function's types, by which the split places it.
    "-Csymbol-mangling-version=v0",
    ...withoutPanicPlaces(),
  ]);
  // Zopfli writes zlib's format, about 5% smaller.
  const tightly = (/** @type {Uint8Array} */ bytes) => zlibAsync(bytes, { numiterations: 1 });
  await writeCompressed(PACKAGE, runtime, tightly);
  await writeCompressed(PAGE, split(wholeModule), tightly);
  const passes = ["--reorder-functions-by-name", "--strip-debug", "--strip-producers"];
  run("npx", ["wasm-opt", ...passes, wholeModule, "-o", wholeModule]);
}

export async function buildWasm() {
  installWasmTarget();
  const kept = join(cache, "wasm", digestOfSources());
  if (existsSync(kept)) return cpSync(kept, root, { recursive: true });
  await buildShippedWasm();
  rmSync(join(cache, "wasm"), { recursive: true, force: true });
  for (const folder of [PACKAGE, PAGE]) {
    cpSync(join(root, folder), join(kept, folder), { recursive: true });
  }
}
