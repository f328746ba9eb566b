// Builds the crate into pkg/wasm: cargo, then wasm-bindgen, then wasm-opt.
//
// The last shipped build is kept in the cache with a digest of its sources, since it takes minutes.

import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  installNpmPackages,
  installWasmBindgen,
  installWasmTarget,
  WASM_TARGET,
} from "./install.js";
import { cache, read, root, run } from "./shell.js";

const output = join(root, "pkg/wasm");

/** @param {"dev" | "wasm"} profile */
function compile(profile) {
  const bindgen = join(installWasmBindgen(), "wasm-bindgen");
  run("cargo", [
    "rustc",
    "--lib",
    "--crate-type",
    "cdylib",
    "--target",
    WASM_TARGET,
    "--profile",
    profile,
  ]);
  const metadata = JSON.parse(read("cargo", ["metadata", "--format-version", "1", "--no-deps"]));
  const built = join(metadata.target_directory, WASM_TARGET, profile === "dev" ? "debug" : profile);
  run(bindgen, ["--target", "web", "--out-dir", output, join(built, "landingpad.wasm")]);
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
  compile("wasm");
  const module = join(output, "landingpad_bg.wasm");
  const features = [
    "bulk-memory",
    "nontrapping-float-to-int",
    "sign-ext",
    "reference-types",
    "multivalue",
  ];
  run("npx", [
    "wasm-opt",
    "-O2",
    ...features.map((name) => `--enable-${name}`),
    module,
    "-o",
    module,
  ]);
  rmSync(join(cache, "wasm"), { recursive: true, force: true });
  cpSync(output, kept, { recursive: true });
}
