// Times a first visit to the built site: open a link to a Python program, press Run, see its output.

import { gzipSync } from "node:zlib";
import { Playground } from "../tests/page/playground.js";
import { inNewTab, origin, tabMemory } from "./browser.js";

/** @param {string} source */
function linkTo(source) {
  return inNewTab(async (page) => {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const playground = await new Playground(page).open(`${origin}dist/`);
    await playground.write("python", source);
    return playground.share();
  });
}

/**
 * Runs in the page, so that the time has none of the test driver's in it.
 * @param {string} expected
 */
function pressRunAtOnce(expected) {
  const shows = (/** @type {string} */ label) =>
    document.querySelector(`[aria-label="${label}"]`)?.textContent?.includes(expected.trim());
  let isPressed = false;
  new MutationObserver(() => {
    const run = [...document.querySelectorAll("button")].find(
      (it) => it.textContent?.trim() === "Run",
    );
    if (!isPressed && run && !run.disabled && shows("Source")) {
      isPressed = true;
      run.click();
    }
    if (shows("Output")) performance.mark("output");
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

/**
 * @param {string} source
 * @param {string} expected What it prints, which must also stand in the source.
 */
export async function visit(source, expected) {
  const link = await linkTo(source);
  return inNewTab(async (page) => {
    /** @type {string[]} */
    const fetched = [];
    page.context().on("response", (response) => fetched.push(response.url()));
    await page.addInitScript(pressRunAtOnce, expected);
    await page.goto(link);
    const shown = await page.waitForFunction(
      () => performance.getEntriesByName("output")[0]?.startTime,
    );
    // Weighing the files takes processor time, so it waits until the clock has stopped.
    const downloads = fetched.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()));
    const gzippedBytes = Buffer.concat(await Promise.all(downloads)).length;
    return { ms: Number(await shown.jsonValue()), gzippedBytes, memoryBytes: await tabMemory() };
  });
}
