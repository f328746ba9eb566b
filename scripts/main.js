// The commands behind `npm start`, `npm test` and the rest. Each installs what it needs first.

import { join } from "node:path";
import {
  installLinters,
  installNpmPackages,
  installTestPrograms,
  installWasmBindgen,
  installWasmTarget,
  WASM_TARGET,
} from "./install.js";
import { fail, root, run, runTogether } from "./shell.js";
import { buildDevelopmentWasm, buildWasm } from "./wasm.js";

const [name = "", ...rest] = process.argv.slice(2);

async function build() {
  installNpmPackages();
  await buildWasm();
  run("npx", ["vite", "build"]);
}

const WASM_TESTS = ["test", "--target", WASM_TARGET, "--test", "wasm"];

function testWasm() {
  const env = {
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: join(
      installWasmBindgen(),
      "wasm-bindgen-test-runner",
    ),
    WASM_BINDGEN_TEST_TIMEOUT: "300",
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: join(root, "tests/wasm/webdriver.json"),
  };
  run("cargo", WASM_TESTS, env);
  run("cargo", WASM_TESTS, {
    ...env,
    WASM_BINDGEN_USE_DEDICATED_WORKER: "1",
    CHROMEDRIVER: "chromedriver",
  });
}

/** @type {Record<string, () => Promise<void>>} */
const commands = {
  build,
  wasm: rest.includes("--dev") ? buildDevelopmentWasm : buildWasm,
  async start() {
    await build();
    run("npx", ["vite", "preview", ...rest]);
  },
  async dev() {
    installNpmPackages();
    await buildDevelopmentWasm();
    run("npx", ["vite", ...rest]);
  },
  async test() {
    installTestPrograms();
    installWasmTarget();
    // Building the site and testing the page each take minutes, and leave a core idle.
    await runTogether(["npm", ["run", "build"]], ["cargo", ["test"]]);
    await runTogether(["npx", ["playwright", "test"]], ["cargo", [...WASM_TESTS, "--no-run"]]);
    testWasm();
    run("node", ["--test", "tests/package/"]);
  },
  async lint() {
    installNpmPackages();
    installLinters();
    // The page's types come from the wasm build.
    await buildWasm();
    run("cargo", ["fmt", "--check"]);
    run("cargo", ["clippy", "--all-targets", "--", "-D", "warnings"]);
    run("cargo", [
      "clippy",
      "--target",
      WASM_TARGET,
      "--lib",
      "--test",
      "wasm",
      "--",
      "-D",
      "warnings",
    ]);
    run("npx", ["biome", "ci", "--error-on-warnings"]);
    run("npx", ["tsc"]);
  },
};

await (commands[name] ?? fail(`The commands are: ${Object.keys(commands).join(", ")}.`))();
