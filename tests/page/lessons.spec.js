import { readFileSync } from "node:fs";
import { expect, test } from "./playground.js";

async function startLesson(app, title) {
  await app.press("Lessons");
  await app.page.getByRole("button", { name: title }).click();
  await expect(app.region("Lesson")).toContainText(title);
}

test("follow n-1 from source to machine word", async ({ app }) => {
  await startLesson(app, "Follow an expression");
  const expectLit = (stage, text) => expect.poll(() => app.lit(app.region(stage))).toMatch(text);
  await expect.poll(() => app.lit()).toBe("n-1");
  await expectLit("Tokens", /^.* n\n.* -\n.* 1$/);
  await app.press("Next");
  await expectLit("Tree", /^.*-\n.* n\n.* 1$/);
  await app.press("Next");
  await expectLit("LLVM IR", /sub/);
  await app.press("Next");
  await expectLit("x86-64", /sub/);
  await expectLit("Assembly", /SUB/);
  await app.press("Next");
  await app
    .region("Listing")
    .locator(".pointed", { hasText: /[0-9A-F]{8}.* S?SUB/ })
    .first()
    .click();
  await expect(app.region("The chosen line")).toContainText(/I:S?SUB/);
  await app.press("Run");
  await expect(app.printed).toHaveText("55");
});

test("a Weak error, then a run-time one", async ({ app, page }) => {
  await startLesson(app, "Weak types");
  await expect(app.region("Symbols")).toContainText("Weak(String, List)");
  for (const line of [8, 3, 4]) await expect(app.problems).toContainText(`main.py:${line}`);
  await app.press("Next", "Next");
  await app.source.getByText("True").click();
  await page.keyboard.press("ControlOrMeta+Shift+k");
  await expect(app.problems).toBeHidden();
  await expect(
    app.source.locator(".cm-line", { hasText: "mixed[1]" }).locator(".runtime-check").first(),
  ).toBeVisible();
  await app.press("Next", "Run");
  await expect(app.printed).toHaveText(/^11\nTraceback.*line 9.*TypeError/s);
});

test("a return through two finallys", async ({ app }) => {
  await startLesson(app, "A return through two finallys");
  await expect.poll(() => app.lit(app.region("x86-64"))).toMatch(/%r15/);
  await app.press("Next", "Next");
  await app.debug();
  await app.stepUntil("Into", app.source.locator(".current-line", { hasText: "x = 0" }));
  const blocks = app.exception.getByRole("listitem");
  await expect(blocks).toHaveText([/running, then return 42/, /still to run/]);
  await app.stepUntil("Into", app.source.locator(".current-line", { hasText: "outer finally" }));
  await expect(blocks).toHaveText([/running, then return 42/]);
  await app.step("Continue");
  await expect(app.printed).toHaveText("inner finally\nouter finally\n42\n");
});

test("a throw across three frames with a cleanup, under each scheme", async ({ app }) => {
  await startLesson(app, "A throw across three frames");
  await expect.poll(() => app.lit(app.region("LLVM IR"))).toContain("invoke");
  const schemes = [/Phase 2.*middle.*cleanup.*matched/s, /exception_raised\s*1/];
  for (const mechanism of schemes) {
    await app.press("Next");
    await app.debug();
    await app.step("Next throw");
    await app.expectLine("throw 7");
    await expect(app.state.getByRole("figure")).toContainText(["inner", "middle", "main"]);
    await app.stepUntil("Into", app.exception.filter({ hasText: mechanism }));
    await expect(app.exception).toContainText(/In flight: int 7/);
    await app.stepUntil("Into", app.printed.filter({ hasText: "released lock 1" }));
    await app.step("Continue");
    await expect(app.printed).toHaveText("released lock 1\ncaught 7\n");
  }
});

test("inventing an instruction", async ({ app, page, visitor }) => {
  await startLesson(app, "Invent an instruction");
  await app.press("Run");
  await expect(app.printed).toHaveText("42");
  await app.press("Next", "Next");
  await expect.poll(() => app.lit()).toContain("S:R[c1]");
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.type(
    "I:SMALLER c1=.Pr,c2=.Pr,c3=.Pr;op=0xF1;e=0\nS:R[c1] = R[c2] < R[c3] ? R[c2] : R[c3]\n",
  );
  await app.press("main.asm");
  await app.pointAt("LARGER", 2);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.keyboard.type("SMALLER");
  await expect(app.region("Listing")).toContainText(/0C2040F1 +SMALLER/);

  const other = await visitor(await app.share());
  await other.press("Run");
  await expect(other.printed).toHaveText("17");
});

test("every step of every lesson fills its panes", async ({ app, page }) => {
  const lessons = JSON.parse(readFileSync("examples/lessons.json")).flatMap((each) => each.lessons);
  await app.open(`#lesson=${lessons[0].id}`);
  for (const { id, title, steps } of lessons) {
    for (const index of steps.keys()) {
      await expect(app.region("Lesson")).toContainText(`${title}${index + 1} of`);
      // That lesson starts from a program that does not compile.
      if (id !== "weak-types") await expect(page.locator(".stage .empty"), title).toHaveCount(0);
      await expect(page.locator(".stage > :nth-child(2)").first()).toBeVisible();
      if (index + 1 < steps.length) await app.press("Next");
    }
    if (id !== lessons.at(-1).id) await app.press("Next lesson");
  }
});
