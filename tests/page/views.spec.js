import { readFile } from "node:fs/promises";
import { expect, test } from "./playground.js";

test("highlights are right after text that is not ASCII", async ({ app }) => {
  await app.write("c", '// é Привет 🚀\nint f(int a, int b) { return "é🚀"[0] + a * b; }');
  const ir = app.region("LLVM IR");
  await expect(ir).toContainText("@f(");
  await app.pointAt("a * b", 2);
  await expect.poll(() => app.lit()).toBe("a * b");
  expect(await app.lit(ir)).toContain("mul");
  expect(await app.lit(ir)).not.toContain("= add");

  await app.pointAt("= add", 0, ir);
  await expect.poll(() => app.lit()).toBe('"é🚀"[0] + a * b');
});

test("hover explains types, exception scopes, instructions and registers", async ({
  app,
  page,
}) => {
  const explanation = page.locator(".explanation");
  await app.write("python", "words = ['a']\nprint(words)");
  await app.pointAt("(words)", 2);
  await expect(explanation).toContainText("List");

  await app.write("cmm", "int main() {\n  try { throw Up 1; } finally { putchar(65); }\n}");
  await app.pointAt("throw", 1);
  await expect(explanation).toContainText(/depth/i);

  const hovers = [
    ["LLVM IR", "define", "Starts a function"],
    ["x86-64", "%rbp", "frame pointer"],
    ["Assembly", "ENTER", "FP"],
  ];
  for (const [stage, word, meaning] of hovers) {
    await app.pointAt(word, 1, await app.stage(stage));
    await expect(explanation).toContainText(meaning);
  }
});

test("pasted characters are named, and fixed with a click", async ({ app, page }) => {
  const pastes = [
    ["python", "print(“é”)", /curly double quote/, "é"],
    ["python", "print(1\u00a0+ 1)", /no-break space/, "2"],
    ["python", "print(5 – 2)", /long dash/, "3"],
    ["python", ">>> print(4)", />>>/, "4"],
    ["c", 'printf("%d\\n", 5);', /main/, "5"],
  ];
  for (const [language, text, message, printed] of pastes) {
    await app.write(language, text);
    await expect(app.problems).toContainText(message);
    await expect(
      app.editor.locator(".cm-lintRange-error, .cm-lintPoint-error").first(),
    ).toBeAttached();
    await app.problems.locator(".button").first().click();
    await expect(page.locator(".problem.error")).toHaveCount(0);
    await app.press("Run");
    await expect(app.printed).toHaveText(printed);
  }
});

test("code in the wrong language, and output formats, get a hint", async ({ app }) => {
  await app.write("c", "def f(n):\n    return n\nprint(f(1))");
  await expect(app.problems).toContainText("Python");
  await app.write("c", "define i32 @main() {\n  %1 = add i32 1, 2\n  ret i32 %1\n}");
  await expect(app.problems).toContainText("LLVM IR, which is an output format");
  await expect(app.region("LLVM IR")).toContainText("Out of date");
});

test("the graph dashes unwind edges, and the passes are diffs", async ({ app }) => {
  const graph = await app.stage("Graph");
  await graph.getByLabel("Function").selectOption({ index: 1 });
  await expect(graph.locator(".unwind path").first()).toHaveCSS("stroke-dasharray", "5px, 4px");

  const passes = await app.stage("Passes");
  await app.press("Switch to -O1");
  await expect(passes.locator(".removed").first()).toHaveText(/^- /);
});

test("the cost of both schemes, side by side", async ({ app }) => {
  await app.open("#lesson=what-it-costs");
  const counts = async (name) => {
    const chart = app.region("Cost").getByRole("figure", { name });
    await expect(chart).toBeVisible();
    return (await chart.locator("strong").allTextContents()).map((text) =>
      Number(text.replaceAll(",", "")),
    );
  };
  expect((await counts("Bytes of tables")).map(Math.sign)).toEqual([0, 1]);
  const [flags, tables] = await counts("Instructions executed");
  expect(tables).toBeLessThan(flags);
});

test("a text is copied as shown, and downloaded with its runtime", async ({ app, page }) => {
  await app.write("python", "print([1])");
  await expect(app.region("LLVM IR")).toContainText("%dynamic_type_struct");
  await app.press("Copy");
  await expect(app.button("Copy").locator(".lucide-check")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const downloading = page.waitForEvent("download");
  await app.press("Download");
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("main.ll");
  const definitions = (text) => text.match(/^define /gm).length;
  expect(definitions(await readFile(await download.path(), "utf8"))).toBeGreaterThan(
    definitions(copied),
  );
});

test("compiled assembly opens as a project that runs the same", async ({ app, page }) => {
  await app.stage("Assembly");
  await app.press("Edit as an assembly project");
  await expect(app.language).toHaveValue("asm");
  await app.press("Run");
  await expect(app.printed).toHaveText("42\ncannot divide 7 by zero\n");
  await page.goBack();
  await expect(app.language).toHaveValue("c");
});

test("the workshop: fields, reverse Polish steps, relocations and the ALU", async ({
  app,
  page,
}) => {
  await app.open("#lesson=instruction-words");
  const [listing, detail] = [app.region("Listing"), app.region("The chosen line")];
  await listing.locator(".cm-line", { hasText: "ADD R1" }).click();
  await expect(detail).toContainText("0C204000");
  await expect(detail.locator(".fields code")).toHaveText([
    "000011",
    "000010",
    "000001",
    "000000",
    "00000000",
  ]);
  await listing.locator(".cm-line", { hasText: "1 + 2" }).click();
  await expect(detail.locator("td:first-child")).toHaveText([
    "push 1",
    "push 2",
    "push 3",
    "act *",
    "act +",
    "push 4",
    "act +",
  ]);
  await listing.locator(".cm-line", { hasText: "LATER * 2" }).click();
  await expect(detail).toContainText("at the end of the file");

  await app.stage("ALU");
  await page.getByLabel("Left operand").fill("0xFFFFFFFF");
  await page.getByLabel("Right operand").fill("3");
  await expect(page.getByLabel("Result")).toHaveText("= 2");
  await expect(app.region("ALU")).toContainText(`Carry out${"1".repeat(32)}`);

  await app.open("#lesson=relocation");
  await app.press("Arguments and input");
  await page.getByLabel("Load address").fill("0x40000");
  await app.press("Close", "Run");
  await expect(app.printed).toHaveText("loaded at 262144");
  await expect(page.getByRole("table", { name: "Relocations" })).toContainText("00040000");
});
