// What a student does on the page, in the words that the tests use.

import { test as base, expect } from "@playwright/test";

export { expect };

export class Playground {
  constructor(page) {
    this.page = page;
    this.source = page.getByLabel("Source");
    this.output = page.getByLabel("Output");
    this.printed = this.output.locator("pre").first();
    this.status = this.output.getByRole("status");
    this.language = page.getByLabel("Language");
    this.problems = this.region("Problems");
    this.state = this.region("State");
    this.exception = this.region("Exception state");
    this.editor = page.locator(".cm-editor", { has: this.source });
    this.timeline = page.getByLabel("Timeline");
  }

  async open(address = "") {
    await this.page.goto(address);
    await expect(this.source).toBeVisible();
    return this;
  }

  region(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(...names) {
    for (const name of names) await this.button(name).click();
  }

  async choose(name) {
    await this.page.getByRole("radio", { name, exact: true }).check();
  }

  async write(language, text) {
    await this.language.selectOption(language);
    await this.source.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Shows a stage, and returns its pane. */
  async stage(name) {
    await this.page
      .getByRole("navigation", { name: "Pipeline" })
      .getByRole("button", { name, exact: true })
      .click();
    return this.region(name);
  }

  /** The highlighted text of a pane, or of the source. */
  async lit(area = this.source) {
    return (await area.locator(".pointed").allTextContents()).join(
      area === this.source ? "" : "\n",
    );
  }

  /** Moves the mouse to a character of some text. */
  async pointAt(text, offset = 0, area = this.source) {
    const line = area.locator(".cm-line", { hasText: text }).first();
    await line.scrollIntoViewIfNeeded();
    const { x, y } = await line.evaluate(
      (element, [text, offset]) => {
        let left = element.textContent.indexOf(text) + offset;
        const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (nodes.nextNode() && left >= nodes.currentNode.length)
          left -= nodes.currentNode.length;
        const range = new Range();
        range.setStart(nodes.currentNode, left);
        range.setEnd(nodes.currentNode, left + 1);
        const box = range.getBoundingClientRect();
        return { x: box.x + box.width / 3, y: box.y + box.height / 2 };
      },
      [text, offset],
    );
    await this.page.mouse.move(x, y, { steps: 2 });
  }

  async debug() {
    await this.press("Debug");
    await expect(this.state.locator(".pictures")).toBeVisible();
  }

  /** Gives the debugger commands, and waits for each to get somewhere. */
  async step(...names) {
    for (const name of names) {
      const before = await this.timeline.inputValue();
      await this.press(name);
      await expect(this.timeline).not.toHaveValue(before);
    }
  }

  /** Steps until something shows. */
  async stepUntil(name, locator) {
    for (let steps = 0; steps < 40 && !(await locator.isVisible()); steps++) await this.step(name);
    await expect(locator).toBeVisible();
  }

  async expectLine(text) {
    await expect(this.source.locator(".current-line")).toContainText(text);
  }

  async share() {
    await this.press("Share");
    await expect(this.page.getByText("Link copied")).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async openFile(name, buffer) {
    const choosing = this.page.waitForEvent("filechooser");
    await this.press("Menu", "Open…");
    await (await choosing).setFiles({ name, mimeType: "application/octet-stream", buffer });
  }
}

export const test = base.extend({
  /** The page, on which any uncaught error or request to another site fails the test. */
  app: async ({ page, context, baseURL }, use) => {
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(baseURL))
        faults.push(request.url());
    });
    await use(await new Playground(page).open());
    expect(faults).toEqual([]);
  },
  /** Opens an address in a browser profile that has never seen the site. */
  visitor: async ({ browser }, use) => {
    const context = await browser.newContext();
    await use(async (address) => new Playground(await context.newPage()).open(address));
    await context.close();
  },
});
