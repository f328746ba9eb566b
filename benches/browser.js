// Serves the project to Chromium, and opens tabs that share no cache or compiled code.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { fail, root, which } from "../scripts/shell.js";

const server = await preview({
  configFile: false,
  root,
  appType: "mpa",
  logLevel: "silent",
  build: { outDir: "." },
  // Isolation gives precise timers.
  preview: {
    host: "127.0.0.1",
    headers: {
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    },
  },
});

export const origin = server.resolvedUrls?.local[0] ?? fail("The server did not start.");

export const browser = await chromium.launch({
  executablePath: which("chromium") ?? fail("The benchmark needs chromium."),
});

export async function close() {
  await browser.close();
  await server.close();
}

/**
 * @template T
 * @param {(page: import("@playwright/test").Page) => Promise<T>} action
 */
export async function inNewTab(action) {
  const context = await browser.newContext({ serviceWorkers: "block" });
  try {
    return await action(await context.newPage());
  } finally {
    await context.close();
  }
}

/** @param {import("@playwright/test").Page} page */
async function offerThreadTime(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  await page.exposeFunction("threadTime", async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? Number.NaN);
  });
}

/** The private memory of the largest tab and its workers, as the browser's task manager has it. */
export async function tabMemory() {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const tabs = processInfo.filter(({ type }) => type === "renderer");
  const statuses = tabs.map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  return 1024 * Math.max(...statuses.map((status) => Number(/RssAnon:\s*(\d+)/.exec(status)?.[1])));
}

/** @typedef {typeof import("./runners.js")} Runners */

/**
 * Calls one of the functions of runners.js.
 * @template {keyof Runners} Name
 * @param {Name} name
 * @param {Parameters<Runners[Name]>[0]} job
 * @returns {Promise<Awaited<ReturnType<Runners[Name]>>>}
 */
export function call(name, job) {
  return inNewTab(async (page) => {
    await page.goto(`${origin}benches/blank.html`);
    if (process.argv.includes("--cpu-time")) await offerThreadTime(page);
    return page.evaluate(`import("./runners.js").then((it) => it.${name}(${JSON.stringify(job)}))`);
  });
}
