import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { root } from "../../scripts/shell.js";

export { root };

/** An empty folder outside the checkout, removed when the tests end. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "landingpad-"));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function execute(cwd, command, args, options = {}) {
  return execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe", ...options });
}

export function codeBlocks(page, language) {
  const text = readFileSync(join(root, page), "utf8");
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(
    (match) => match[1],
  );
}
