// Runs other programs from the project's root, and stops at the first that fails.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Slow things are kept outside the checkout, so that a fresh clone reuses them. */
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "landingpad");

const windows = process.platform === "win32";

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/**
 * Announces a command, and gives the options to spawn it with.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {import("node:child_process").SpawnOptions}
 */
function prepare(command, args, env = {}) {
  console.error(`\n> ${command} ${args.join(" ")}`);
  return {
    cwd: root,
    // Progress goes to stderr, since `npm pack` prints its result on stdout.
    stdio: ["inherit", 2, 2],
    env: { ...process.env, ...env },
    // On Windows, npm and npx are batch files.
    shell: windows && ["npm", "npx"].includes(command),
  };
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(command, args, env) {
  const { status, error } = spawnSync(command, args, prepare(command, args, env));
  if (status !== 0) fail(`${command} failed${error ? `: ${error.message}` : ""}`);
}

/**
 * Runs commands side by side. All of them finish, even if one fails.
 * @param {[command: string, args: string[]][]} commands
 */
export async function runTogether(...commands) {
  const endings = await Promise.all(
    commands.map(([command, args]) => once(spawn(command, args, prepare(command, args)), "exit")),
  );
  const failed = commands.find((_, index) => endings[index]?.[0] !== 0);
  if (failed) fail(`${failed.flat().join(" ")} failed`);
}

/**
 * What a command prints.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function read(command, args, env = {}) {
  const { status, stdout } = spawnSync(command, args, {
    cwd: root,
    encoding: "utf8",
    env: { ...process.env, ...env },
    stdio: ["inherit", "pipe", "inherit"],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0) fail(`${command} failed`);
  return stdout.trim();
}

/**
 * The full path of a program on PATH, if it is there.
 * @param {string} program
 */
export function which(program) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders
    .map((folder) => join(folder, windows ? `${program}.exe` : program))
    .find(existsSync);
}
