// The page offline, embedded, on a phone, by keyboard, and for assistive technology.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect, Playground, test } from "./playground.js";

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("the page reloads and works offline", async ({ app, page, context }) => {
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.reload();
    await app.press("Run");
    await expect(app.printed).toContainText("42");
    await expect(await app.stage("Graph")).toContainText("entry");
    await app.write("python", "print(6 * 9)");
    await app.press("Run");
    await expect(app.printed).toContainText("54");
  });
});

for (const language of ["c", "cmm", "python", "asm"]) {
  test(`a first visit in ${language} downloads at most 900 KB to run`, async ({ app, browser }) => {
    await app.language.selectOption(language);
    const link = await app.share();
    const context = await browser.newContext();
    const fetched = [];
    context.on("request", (request) => fetched.push(new URL(request.url()).pathname));
    const visit = await new Playground(await context.newPage()).open(link);
    await visit.press("Run");
    await expect(visit.status).toContainText("Finished");
    await context.close();

    expect(fetched.join()).toContain("core-");
    expect(fetched.join()).not.toMatch(/optimiser-|debugger-|reports-/);
    // Only assembly opens on the listing pane.
    expect(fetched.join().includes("extras-")).toBe(language === "asm");
    const files = fetched.map((path) => readFileSync(`.${path.replace(/\/$/, "/index.html")}`));
    const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
    expect(bytes, fetched.join("\n")).toBeLessThan(900_000);
  });
}

test("a part that does not arrive is named, and is asked for again", async ({ app, context }) => {
  await context.route(/\/python-[^/.]*\.zlib/, (route) => route.abort());
  await app.write("python", "print(6 * 7)");
  await app.press("Run");
  await expect(app.status).toContainText('"python" could not be downloaded');
  await expect(app.source).toHaveText("print(6 * 7)");
  await context.unrouteAll();
  await app.press("Run");
  await expect(app.printed).toContainText("42");
});

test("the docs' frame embeds a lesson in a course page", async ({ page, baseURL }) => {
  const html = readFileSync("docs/teaching.md", "utf8").match(/<iframe.*/)[0];
  await page.goto("");
  await page.setContent(html.replace("https://example.edu/landingpad/", baseURL));
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Run" }).click();
  await expect(frame.getByLabel("Output")).toContainText("55");
  await expect(frame.getByRole("button", { name: "Menu" })).toHaveCount(0);
});

test("a phone needs no sideways scrolling", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.open("#lesson=three-frames");
  await app.debug();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("theme and text size are kept", async ({ app, page }) => {
  await app.press("Menu");
  await app.choose("Dark");
  await app.choose("Projector");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(15, 17, 23)");
  await expect(page.locator("html")).toHaveCSS("font-size", "20px");
});

test("the keyboard alone highlights, explains, runs, steps and leaves the editor", async ({
  app,
  page,
}) => {
  const focused = () => app.source.evaluate((source) => source === document.activeElement);
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  for (let tabs = 0; tabs < 20 && !(await focused()); tabs++) await keys("Tab");
  await keys("ControlOrMeta+a");
  await page.keyboard.type("int main(void) { int n = 6;\nreturn n * 7; }");
  await expect(app.region("LLVM IR")).toContainText("mul");
  await keys(...Array(6).fill("ArrowLeft"), "F1");
  await expect.poll(() => app.lit(app.region("LLVM IR"))).toContain("mul");
  await expect(page.locator(".explanation")).toContainText("int");
  await keys("ControlOrMeta+Enter");
  await expect(app.status).toContainText("exit status 42");
  await keys("ControlOrMeta+Shift+Enter");
  await app.expectLine("int n");
  await keys("F8");
  await app.expectLine("return");
  await keys("ControlOrMeta+.", "Escape", "Escape", "Tab");
  await expect(app.status).toContainText("Stopped");
  expect(await focused()).toBe(false);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ app, page }) => {
    async function check() {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual(
        [],
      );
    }
    test.slow();
    await page.emulateMedia({ colorScheme });
    await app.open("#lesson=weak-types");
    await expect(app.problems).toBeVisible();
    await check();
    await app.press("Lessons");
    await expect(page.getByRole("dialog")).toBeVisible();
    await check();
    await app.press("Close");

    await app.open("#lesson=three-frames");
    await app.press("Add a pane");
    await app.debug();
    await app.step("Next throw", "Into");
    for (const [stage, picture] of [
      ["Graph", "Variables"],
      ["Link", "Stack"],
      ["Cost", "Registers"],
      ["ALU", "Memory"],
    ]) {
      await expect((await app.stage(stage)).locator(".scroller")).toBeVisible();
      await app.press(picture);
      await check();
    }
  });
}
