import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, run } from "landingpad";

test("every view of a fragment with no main", async () => {
  const views = ["tokens", "ast", "symbols", "llvm", "x86", "asm", "listing"];
  const result = await compile("int twice(int n) { return 2 * n; }", { language: "c", views });
  assert.deepEqual([result.ok, result.diagnostics, Object.keys(result.views)], [true, [], views]);
  for (const view of views) assert.match(result.views[view], /twice/, view);
});

test("a diagnostic's column counts characters", async () => {
  const { ok, diagnostics } = await compile('\nprint("é🚀", missing)', { language: "python" });
  const { file, line, column } = diagnostics[0];
  assert.deepEqual([ok, file, line, column], [false, "main.py", 2, 13]);
});

test("a compile error and a fault are results", async () => {
  const refused = await run("int main(void) { return missing; }", { language: "c" });
  assert.deepEqual([refused.stdout, refused.exitCode, refused.steps], ["", 1, 0]);
  assert.match(refused.stderr, /missing/);

  const source = '#include <stdio.h>\nint main(void) {\n printf("before");\n return *(int *)0;\n}';
  const faulted = await run(source, { language: "c", optimize: false });
  assert.deepEqual([faulted.stdout, faulted.exitCode], ["before", 139]);
  assert.match(faulted.stderr, /main\.c:4/);
});

test("files are linked, included, and read byte for byte", async () => {
  const source = `#include <stdio.h>
    #include "more.h"
    int main(void) {
      FILE *file = fopen("data.bin", "rb");
      for (int byte; (byte = fgetc(file)) != EOF;) printf("%d ", next(byte));
      printf("%d %d", getchar(), fopen("package.json", "r") == NULL);
    }`;
  const files = {
    "more.h": "int next(int);",
    "more.c": "int next(int n) { return n + 1; }",
    "data.bin": new Uint8Array([0, 13, 10, 255]),
  };
  const { stdout } = await run(source, { language: "c", files, stdin: new Uint8Array([200]) });
  assert.equal(stdout, "1 14 11 256 200 1");
});

test("runs at the same time keep apart, and characters survive between slices", async () => {
  const source = "word = input()\nfor i in range(200000): print(word, end='')";
  const words = ["é", "🚀"];
  const results = await Promise.all(
    words.map((stdin) => run(source, { language: "python", stdin })),
  );
  for (const [index, word] of words.entries())
    assert.ok(results[index].stdout === word.repeat(200000));
});

test("output keeps a leading byte-order mark, and marks a character that is cut short", async () => {
  const source = '#include <stdio.h>\nint main(void) { fputs("\\357\\273\\277a\\303", stdout); }';
  assert.equal((await run(source, { language: "c" })).stdout, "\ufeffa\ufffd");
});

test("a bad option is refused by name", async () => {
  const refusal = (name) => ({ name: "TypeError", message: new RegExp(name) });
  await assert.rejects(run("", {}), refusal("language"));
  await assert.rejects(run("", { language: "java" }), refusal("java"));
  await assert.rejects(run("", { language: "c", maxstep: 5 }), refusal("maxstep"));
  await assert.rejects(run("", { language: "c", maxSteps: -1 }), refusal("maxSteps"));
  await assert.rejects(compile("", { language: "c", views: ["wasm"] }), refusal("wasm"));
});
