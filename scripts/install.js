// Installs what a command needs and the machine lacks, or says how to.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { cache, fail, read, root, run, which } from "./shell.js";

export function installNpmPackages() {
  const installed = statSync(join(root, "node_modules/.package-lock.json"), {
    throwIfNoEntry: false,
  });
  if (installed && installed.mtimeMs >= statSync(join(root, "package-lock.json")).mtimeMs) return;
  run("npm", ["ci", "--include=dev", "--ignore-scripts"]);
}

export const WASM_TARGET = "wasm32-unknown-unknown";

export function installWasmTarget() {
  if (!which("cargo")) fail("Rust is missing. Install it from https://rustup.rs and try again.");
  if (existsSync(read("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]))) return;
  if (!which("rustup")) fail(`Install Rust's standard library for ${WASM_TARGET} and try again.`);
  run("rustup", ["target", "add", WASM_TARGET]);
}

/** Returns the folder of wasm-bindgen's programs, whose version must be the library's. */
export function installWasmBindgen() {
  const lockfile = readFileSync(join(root, "Cargo.lock"), "utf8");
  const version = lockfile.match(/name = "wasm-bindgen"\s+version = "(.+)"/)?.[1];
  if (!version) fail("Cargo.lock does not list wasm-bindgen.");
  const folder = join(cache, `wasm-bindgen-${version}`);
  if (!existsSync(join(folder, "bin"))) {
    run("cargo", [
      "install",
      "wasm-bindgen-cli",
      "--locked",
      "--version",
      version,
      "--root",
      folder,
    ]);
  }
  return join(folder, "bin");
}

export function installLinters() {
  if (which("rustup")) run("rustup", ["component", "add", "clippy", "rustfmt"]);
}

/** Each program that the tests call, and the Debian package that has it. */
const TEST_PROGRAMS = {
  chromium: "chromium",
  chromedriver: "chromium-driver",
  "clang-19": "clang-19",
  "opt-19": "llvm-19",
  "g++": "g++",
  python3: "python3",
  git: "git",
};

export function installTestPrograms() {
  const missing = Object.entries(TEST_PROGRAMS).filter(([program]) => !which(program));
  if (missing.length === 0) return;
  const packages = missing.map(([, name]) => name);
  if (process.getuid?.() !== 0 || !which("apt-get")) {
    fail(
      `The tests need these programs on PATH: ${missing.map(([program]) => program).join(", ")}.\n` +
        `On Debian: sudo apt-get install ${packages.join(" ")}`,
    );
  }
  run("apt-get", ["update"]);
  run("apt-get", ["install", "-y", ...packages], { DEBIAN_FRONTEND: "noninteractive" });
}
