// Builds the crate into pkg/wasm: cargo, then wasm-bindgen, then wasm-opt.
//
// The last shipped build is kept in the cache with a digest of its sources, since it takes minutes.

import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import {
  installNpmPackages,
  installWasmBindgen,
  installWasmTarget,
  WASM_TARGET,
} from "./install.js";
import { cache, read, root, run } from "./shell.js";

const output = join(root, "pkg/wasm");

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
 * @param {"dev" | "wasm"} profile
 * @param {string[]} flags For rustc.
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
  const report = read("cargo", [
    "rustc",
    ...library,
    "--message-format",
    "json-render-diagnostics",
    "--",
    ...flags,
  ]);
  const messages = report.split("\n").map((line) => JSON.parse(line));
  const crate = messages.findLast(({ filenames }) => filenames);
  const script = messages.find(
    ({ package_id, out_dir }) => out_dir && package_id === crate.package_id,
  );

  rmSync(output, { recursive: true, force: true });
  // The reset function lets the package replace an instance that has trapped.
  run(bindgen, [
    "--target",
    "web",
    "--experimental-reset-state-function",
    "--out-dir",
    output,
    crate.filenames[0],
  ]);
  // Hosts do not compress files of kinds that they do not know, so these are stored compressed.
  const parts = join(script.out_dir, "separate");
  for (const name of readdirSync(parts)) {
    writeFileSync(
      join(output, `${name}.zlib`),
      deflateSync(readFileSync(join(parts, name)), { level: 9 }),
    );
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
  ];
  const hash = createHash("sha256").update(read("rustc", ["--version"]));
  for (const name of [...settings, ...sources.sort()]) {
    const path = join(root, name);
    if (statSync(path).isFile()) hash.update(`${name}\0`).update(readFileSync(path));
  }
  return hash.digest("hex");
}

/** A quick build for working on the page: large, slow, and with assertions on. */
export function buildDevelopmentWasm() {
  installWasmTarget();
  compile("dev");
}

export function buildWasm() {
  installWasmTarget();
  const kept = join(cache, "wasm", digestOfSources());
  if (existsSync(kept)) return cpSync(kept, output, { recursive: true });
  installNpmPackages();
  compile("wasm", [`-Cllvm-args=${INLINING.join(" ")}`]);
  const module = join(output, "landingpad_bg.wasm");
  // wasm-opt's own optimisations make the file compress worse. Putting like functions side by side
  // makes it compress better.
  const passes = ["--reorder-functions-by-name", "--strip-debug", "--strip-producers"];
  run("npx", ["wasm-opt", ...passes, module, "-o", module]);
  rmSync(join(cache, "wasm"), { recursive: true, force: true });
  cpSync(output, kept, { recursive: true });
}
