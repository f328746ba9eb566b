import { expect, test } from "./playground.js";

const FACTORIAL = `#include <stdio.h>
int factorial(int n) {
    if (n == 0) return 1;
    int rest = factorial(n - 1);
    return n * rest;
}
int main(void) {
    printf("%d\\n", factorial(3));
    return 0;
}`;

test("into, over under recursion, out and back, with every level in step", async ({ app }) => {
  await app.write("c", FACTORIAL);
  await app.press("Add a pane");
  await app.debug();
  const frames = app.state.getByRole("figure", { name: "Frame of factorial" });
  await app.stepUntil("Into", app.source.locator(".current-line", { hasText: "int rest" }));
  await app.step("Over");
  await app.expectLine("return n * rest");
  await expect(frames).toHaveText([/n3rest2/]);
  await expect(app.region("LLVM IR").locator(".current-line").first()).toContainText("load");
  await expect(app.region("Assembly").locator(".current-line")).toContainText("LOAD");
  await app.step("Back", "Back");
  expect(await frames.count()).toBeGreaterThan(0);
  await app.stepUntil("Out", app.source.locator(".current-line", { hasText: "printf" }));
  await expect(frames).toHaveCount(0);
});

test("a breakpoint follows its line through edits", async ({ app, page }) => {
  await app.write("c", FACTORIAL);
  await app.source.getByText("return n * rest").click();
  await page.keyboard.press("F9");
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type("// one\n// two\n");
  await app.debug();
  await app.step("Continue");
  await app.expectLine("return n * rest");
  await expect(app.status).toContainText("breakpoint");

  await app.source.press("x");
  await expect(app.status).toContainText("the program changed");
  await expect(app.state).toBeHidden();
});

test("the timeline rewinds input and output, and a link restores the step", async ({
  app,
  page,
  visitor,
}) => {
  await app.write("python", "name = input('Who? ')\nprint('Hi', name)\nprint('Bye')");
  await app.debug();
  await app.press("Over");
  await page.getByLabel("Program input").fill("Ada");
  await page.keyboard.press("Enter");
  await app.expectLine("Hi");
  await app.step("Over");
  await expect(app.printed).toHaveText("Who? Ada\nHi Ada\n");
  const step = await app.timeline.inputValue();

  const other = await visitor(await app.share());
  await expect(other.timeline).toHaveValue(step);
  await other.expectLine("Bye");
  await expect(other.printed).toContainText("Hi Ada");

  await app.timeline.fill("0");
  await expect(app.printed).toBeEmpty();
  await app.timeline.fill(step);
  await expect(app.printed).toHaveText("Who? Ada\nHi Ada\n");
});

test("tagged values, and arrows to one shared list", async ({ app }) => {
  await app.open("#lesson=aliasing");
  await app.debug();
  await app.step("Over", "Over", "Over");
  await expect(app.state.locator("[data-object]")).toHaveCount(2);
  await expect(app.state.locator(".arrows g path")).toHaveCount(4);
  await expect(app.state).toContainText("tag 16");
  await expect(app.state.locator(".cells.row dd")).toHaveText(["0", "7"]);
});

test("registers mark their changes, and the stack and memory show a frame", async ({
  app,
  page,
}) => {
  await app.open("#lesson=carry");
  await app.debug();
  await app.step("Into", "Into");
  await expect(page.getByLabel("Result")).toHaveText("= 2");
  await app.step("Into");
  await expect(app.state.locator(".changed dt")).toHaveText(["R1", "CARRY"]);

  await app.write("c", "int main(void) {\n  long word = 0x4f4c4c4548;\n  return 0;\n}");
  await app.debug();
  await app.choose("Line");
  await app.stepUntil("Over", app.source.locator(".current-line", { hasText: "return" }));
  await app.press("Stack");
  await expect(app.state).toContainText(/return address.*word/s);
  await app.press("Memory");
  await expect(app.region("Bytes")).toContainText(/48 45 4C 4C 4F.*HELLO/);
});

test("an endless loop can be paused, and stepped back through", async ({ app }) => {
  await app.write("python", "n = 0\nwhile True:\n    n += 1");
  await app.debug();
  await app.press("Continue", "Pause");
  await expect(app.status).toHaveText("Paused.");
  const paused = Number(await app.timeline.inputValue());
  await app.step("Back");
  expect(Number(await app.timeline.inputValue())).toBeLessThan(paused);
});
