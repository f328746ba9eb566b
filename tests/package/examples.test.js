// Every example gives its expected output, under both schemes and at both levels.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, extname, join, parse } from "node:path";
import { test } from "node:test";
import { run } from "landingpad";
import { codeBlocks, execute, root, scratch } from "./helpers.js";

const LANGUAGES = { ".c": "c", ".cmm": "cmm", ".py": "python", ".asm": "asm" };
const folder = join(root, "examples");
const programs = readdirSync(folder).filter((name) => LANGUAGES[extname(name)]);
const lessons = JSON.parse(read("lessons.json")).flatMap((subject) => subject.lessons);

function read(name) {
  return existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "";
}

for (const program of programs) {
  const { name, ext } = parse(program);
  test(program, async () => {
    const added = read(`${name}.isa`);
    const standard = readFileSync(join(root, "src/isa/standard.isa"), "utf8");
    const files = added ? { "machine.isa": `${standard}\n${added}` } : {};
    for (const exceptions of ["flags", "tables"]) {
      for (const optimize of [false, true]) {
        const options = { language: LANGUAGES[ext], stdin: read(`${name}.in`), files };
        const { stdout, stderr, exitCode } = await run(read(program), {
          ...options,
          exceptions,
          optimize,
        });
        assert.deepEqual(
          [stdout, exitCode],
          [read(`${name}.out`), Number(read(`${name}.exit`))],
          stderr,
        );
        for (const line of read(`${name}.err`).split("\n"))
          assert.ok(stderr.includes(line), stderr);
      }
    }
    if (ext === ".py" && !read(`${name}.exit`)) {
      assert.equal(execute(folder, "python3", [program]), read(`${name}.out`));
    }
  });
}

test("each lesson has its files, and its steps point at text in them", () => {
  assert.ok(lessons.length >= 15);
  for (const { id, files, steps } of lessons) {
    let shown = 0;
    for (const { file = shown, point = "" } of steps) {
      shown = file;
      const text = read(id + extname(files[file]));
      assert.ok(text !== "" && text.includes(point), `${id}: ${point}`);
    }
  }
});

test("the marking script in the docs", () => {
  const report = execute(root, "cargo", ["test", "--no-run", "--message-format", "json"]);
  const built = report
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const command = built.find(({ executable, profile }) => executable && !profile.test).executable;
  const env = { ...process.env, PATH: parse(command).dir + delimiter + process.env.PATH };
  const [script] = codeBlocks("docs/teaching.md", "sh");
  assert.equal(
    execute(scratch(), "sh", ["-c", script], { env }),
    codeBlocks("docs/teaching.md", "text")[0],
  );
});
