// The package as its users get it, in a project outside the checkout, running the docs' examples.

import assert from "node:assert/strict";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { codeBlocks, execute, root, scratch } from "./helpers.js";

function installAndRunExamples(source) {
  const project = scratch();
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  execute(project, "npm", ["install", "--prefer-offline", source]);

  const examples = [...codeBlocks("docs/api.md", "js"), ...codeBlocks("pkg/README.md", "js")];
  assert.ok(examples.length >= 4);
  for (const example of examples) {
    // Each `console.log` has what it prints in a comment.
    const expected = [...example.matchAll(/console\.log.*; \/\/ (.*\n)/g)].map((match) => match[1]);
    writeFileSync(join(project, "example.js"), example);
    assert.equal(execute(project, "node", ["example.js"]), expected.join(""));
  }
}

test("from npm pack", () => {
  const folder = scratch();
  const packed = execute(root, "npm", ["pack", "./pkg", "--pack-destination", folder]);
  installAndRunExamples(join(folder, packed.trim().split("\n").at(-1)));
});

test("from a git URL", () => {
  // A repository of the files as they are now, whether or not they are committed.
  const repository = scratch();
  const listed = execute(root, "git", [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  for (const name of listed.split("\0").filter((name) => name && existsSync(join(root, name)))) {
    cpSync(join(root, name), join(repository, name));
  }
  execute(repository, "git", ["init"]);
  execute(repository, "git", ["add", "."]);
  execute(repository, "git", [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "-m",
    "Test",
  ]);
  installAndRunExamples(`git+${pathToFileURL(repository)}`);
});
