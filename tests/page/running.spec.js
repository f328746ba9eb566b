import { expect, test } from "./playground.js";

const ENDLESS = 'int main() { while (1) printf("again and again\\n"); }';

test("type a program, read each pane, answer its prompt, and reopen its link", async ({
  app,
  page,
  visitor,
}) => {
  await expect(page.getByRole("radio", { name: "-O0" })).toBeChecked();
  await app.write("cmm", " ");
  await page.keyboard.type(
    'int main() { try { printf("Key? "); throw Pressed getchar(); } catch (Pressed key) { printf("%ld\\n", key); } }',
  );
  const expected = {
    Tokens: /identifier\s+Pressed/,
    Tree: /Pressed/,
    Symbols: /key/,
    "LLVM IR": /define .*main/,
    Graph: /getchar/,
    "x86-64": /%rbp/,
    Assembly: /ENTER/,
    Listing: /[0-9A-F]{8}.*ENTER/,
    Link: /getchar/,
  };
  for (const [stage, text] of Object.entries(expected))
    await expect(await app.stage(stage)).toContainText(text);

  await app.press("Run");
  await expect(app.status).toContainText("Waiting for input");
  await page.keyboard.type("A\n");
  await expect(app.printed).toHaveText("Key? A\n65\n");
  await expect(app.status).toContainText("exit status 0");

  const other = await visitor(await app.share());
  await expect(other.source).toHaveText(await app.source.textContent());
  await expect(other.language).toHaveValue("cmm");
  await expect(other.region("Link")).toContainText("getchar");
});

test("Stop ends endless output", async ({ app, page }) => {
  await app.write("cmm", ENDLESS);
  await app.press("Run");
  await expect(app.output).toContainText("Not shown");
  // Stop takes effect within the click's own task, whatever the worker is doing.
  const statusAfterClick = await app.button("Stop").evaluate(async (button) => {
    button.click();
    await new Promise(requestAnimationFrame);
    return document.querySelector(".log [role=status]").textContent;
  });
  expect(statusAfterClick).toContain("Stopped");
  const printed = await app.output.textContent();
  await page.waitForTimeout(300);
  expect(await app.output.textContent()).toBe(printed);

  await app.write("cmm", "int main() { return 3; }");
  await app.press("Run");
  await expect(app.status).toHaveText(/exit status 3 .* Nothing was printed/);
});

test("the panes follow edits while a program runs", async ({ app }) => {
  await app.write("cmm", "int main() { while (1) {} }");
  await app.press("Run");
  await app.write("cmm", "int edited() { return 1; }");
  await expect(app.region("LLVM IR")).toContainText("@edited");
  await expect(app.status).toContainText("Running");
});

test("output that is HTML stays text", async ({ app }) => {
  const html = "<img src=x onerror=alert(1)><b>bold</b>&amp;";
  await app.write("python", `print("${html}")\nraise ValueError("${html}")`);
  await app.press("Run");
  await expect(app.printed).toContainText(`ValueError: ${html}`);
  await expect(app.output.locator("img, b")).toHaveCount(0);
});

test("arguments, prepared input, a data file and the end of input", async ({ app, page }) => {
  await app.write(
    "c",
    `#include <stdio.h>
int main(int argc, char **argv) {
  int count = 0;
  while (getchar() != EOF) count++;
  printf("%s %c %d", argv[2], fgetc(fopen(argv[1], "r")), count);
}`,
  );
  await app.press("Add a file", "Data file");
  await app.source.fill("Z");
  await app.press("Arguments and input");
  await page.getByRole("textbox", { name: "Arguments" }).fill('data.txt "two words"');
  await page.getByRole("textbox", { name: "Prepared input" }).fill("abc");
  await app.press("Close", "Run", "End the input");
  await expect(app.printed).toHaveText("two words Z 3");
});

test("a header and a second source", async ({ app }) => {
  await app.write("c", '#include "more.h"\nint main(void) { return seven(); }');
  await app.press("Add a file", "Header");
  await app.source.fill("int seven(void);");
  await app.press("Run");
  await expect(app.output).toContainText(/seven.*Not run/s);
  await app.press("Add a file", "C file");
  await app.source.fill("int seven(void) { return 7; }");
  await app.press("Run");
  await expect(app.status).toContainText("exit status 7");
});

test("a fault is explained at its line, after the output", async ({ app }) => {
  await app.write(
    "c",
    '#include <stdio.h>\nint main(void) {\n  int *p = 0;\n  puts("before");\n  return *p;\n}',
  );
  await app.press("Run");
  await expect(app.output).toContainText(/before.*null pointer.*main\.c:5.*Backtrace.*139/s);
});

test("a worker that dies is replaced, and the text stays", async ({ app, page }) => {
  await app.write("cmm", ENDLESS);
  await app.press("Run");
  await expect(app.printed).toContainText("again");
  await page.workers()[0].evaluate(() => {
    performance.now = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await expect(app.status).toContainText("stopped unexpectedly");
  await expect(app.source).toHaveText(ENDLESS);
  await app.press("Run");
  await expect(app.printed).toContainText("again");
});
