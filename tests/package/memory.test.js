// A file of its own, because it needs an instance whose memory nothing else has grown.

import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "landingpad";
import { initSync } from "../../pkg/wasm/landingpad.js";

const megabytes = () => initSync().memory.buffer.byteLength >> 20;

test("a small program takes little memory, and a large one grows it without a copy", async () => {
  for (const _ of ["first", "second", "third"]) await run("print(1)", { language: "python" });
  assert.ok(megabytes() < 100, `${megabytes()} MB`);

  // A copy would need the guest's whole 256 MB beside all that there was.
  const limit = megabytes() + 240;
  const source = "rows = [[n] * 1000 for n in range(5000)]\nprint(sum(row[-1] for row in rows))";
  for (const _ of ["first", "again"]) {
    assert.equal((await run(source, { language: "python" })).stdout, "12497500\n");
    assert.ok(megabytes() < limit, `${megabytes()} MB`);
  }
});
