// Links, drafts and files: nothing that a student wrote is lost or changed.

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";
import { expect, Playground, test } from "./playground.js";

const GREETING = "é, Привет, 🚀";

async function draftTexts(app) {
  await app.press("Menu", "Drafts");
  await expect(app.page.getByRole("dialog")).toBeVisible();
  const texts = await app.page.getByRole("dialog").locator("code").allTextContents();
  await app.press("Close");
  return texts.sort();
}

test("a link keeps accents, Cyrillic, emoji, options and panes", async ({ app, visitor }) => {
  await app.write("python", `print("${GREETING}")`);
  await app.choose("-O1");
  await app.choose("Flags");
  await app.stage("x86-64");
  const link = await app.share();
  expect(new URL(link).hash).toMatch(/^#v1=[A-Za-z0-9]+$/);

  const other = await visitor(link);
  await expect(other.page.getByRole("radio", { checked: true })).toHaveCount(2);
  for (const name of ["-O1", "Flags"])
    await expect(other.page.getByRole("radio", { name })).toBeChecked();
  await expect(other.region("x86-64")).toBeVisible();
  await other.press("Run");
  await expect(other.printed).toHaveText(GREETING);
});

test("a link that is cut off or inflates hugely is explained, and the work stays", async ({
  app,
  page,
}) => {
  await app.write("python", "print('mine')");
  const link = await app.share();
  const bomb = deflateSync(Buffer.alloc(50_000_000, " "))
    .toString("base64url")
    .replaceAll("Z", "Z0");
  for (const [address, message] of [
    [link.slice(0, -9), "cut off"],
    [`#v1=${bomb}`, "2 MB"],
  ]) {
    await app.open(address);
    await expect(page.getByRole("alert")).toContainText(message);
    expect(await draftTexts(app)).toEqual(["print('mine')"]);
  }
});

test("the stored link opens", async ({ app }) => {
  await app.open(`#${readFileSync("tests/suite/share/samples/version-1.link", "utf8").trim()}`);
  await expect(app.timeline).toHaveValue("12");
  await app.press("Run");
  await expect(app.printed).toHaveText(`${GREETING} Zoë`);
});

test("the stored draft opens", async ({ app, page }) => {
  const draft = readFileSync("tests/page/samples/version-1.draft.json", "utf8");
  await page.evaluate(
    (draft) => localStorage.setItem(`landingpad.${JSON.parse(draft).key}`, draft),
    draft,
  );
  await page.reload();
  await app.press("Run");
  await expect(app.printed).toHaveText("saved in version 1");
});

test("a reload, a link, a lesson and going back all leave a draft alone", async ({ app, page }) => {
  await app.write("python", "print('shared')");
  const link = await app.share();
  await app.write("python", "print('mine')");
  await page.reload();
  await expect(app.source).toHaveText("print('mine')");

  await app.open(link);
  await expect(app.source).toHaveText("print('shared')");
  await app.write("python", "print('from the link')");
  await app.press("Lessons");
  await page.getByRole("button", { name: "Lazy or" }).click();
  await expect(app.source).toContainText("greet");
  await app.write("python", "print('from the lesson')");

  await page.goBack();
  await expect(app.source).toHaveText("print('from the link')");
  await page.goBack();
  await expect(app.source).toHaveText("print('mine')");
  expect(await draftTexts(app)).toEqual([
    "print('from the lesson')",
    "print('from the link')",
    "print('mine')",
  ]);
});

test("a second tab never overwrites the first one's draft", async ({ app, page, context }) => {
  await app.write("python", "print('first')");
  const second = await new Playground(await context.newPage()).open();
  await expect(second.source).toHaveText("print('first')");
  await second.write("python", "print('second')");

  // A duplicated tab has the same history entry as its original.
  const duplicate = await new Playground(await context.newPage()).open();
  await duplicate.page.evaluate(
    (state) => history.replaceState(state, ""),
    await page.evaluate(() => history.state),
  );
  await duplicate.page.reload();
  await duplicate.write("python", "print('duplicate')");

  await expect
    .poll(() => draftTexts(app))
    .toEqual(["print('duplicate')", "print('first')", "print('second')"]);
  await page.reload();
  await expect(app.source).toHaveText("print('first')");
});

test("when storage is full, the page says so", async ({ app, page }) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await app.write("python", "print(1)");
  await expect(page.getByRole("alert")).toContainText("would not save your draft");
});

test("files open as people really save them", async ({ app }) => {
  const python = 'if True:\n\tcafé = "é"\n\tprint(café)';
  const utf16 = Buffer.from(`\ufeff${python}`, "utf16le");
  const c = '#include <stdio.h>\n// café\nint main(void) { puts("e"); }';
  const files = [
    ["plain.py", Buffer.from(python), "é"],
    ["marked.py", Buffer.from(`\ufeff${python}\n`), "é"],
    ["windows.py", Buffer.from(python.replaceAll("\n", "\r\n")), "é"],
    ["little.py", utf16, "é"],
    ["big.py", Buffer.from(utf16).swap16(), "é"],
    ["LATIN.C", Buffer.from(c, "latin1"), "e"],
    ["names.cmm", Buffer.from("\ufeffint main() {\r\n\tputchar(65);\r\n}"), "A"],
    ["words.asm", Buffer.from("\ufeff\tPRINT 7 ; é\r\n\tEXIT 0", "utf16le"), "7"],
    ["empty.py", Buffer.from(""), ""],
  ];
  for (const [name, bytes, printed] of files) {
    await app.openFile(name, bytes);
    await expect(app.button(name)).toBeVisible();
    await app.press("Run");
    await expect(app.status, name).toContainText("exit status 0");
    await expect(app.printed, name).toHaveText(printed);
  }
});

test("bytes that cannot be decoded, and huge files, are refused by name", async ({ app, page }) => {
  await app.openFile("latin.py", Buffer.from('print("café")', "latin1"));
  await expect(app.problems).toContainText("not valid UTF-8");
  await app.openFile("latin.txt", Buffer.from("café", "latin1"));
  await expect(page.getByRole("alert")).toContainText("latin.txt is not UTF-8");
  await app.openFile("huge.py", Buffer.alloc(5_000_000, "#"));
  await expect(page.getByRole("alert")).toContainText("limit of 2 MB");
});

test("Save downloads the file", async ({ app, page }) => {
  await app.write("python", `print("${GREETING}")`);
  const downloading = page.waitForEvent("download");
  await page.keyboard.press("ControlOrMeta+s");
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("main.py");
  expect(await readFile(await download.path(), "utf8")).toBe(`print("${GREETING}")`);
});
