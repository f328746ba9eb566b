import { defineConfig } from "@playwright/test";
import { which } from "./scripts/shell.js";

const port = process.env.LANDINGPAD_PORT ?? "4179";
// The built site must work on any static host and under any path, so it gets the plainest of both.
const url = `http://127.0.0.1:${port}/dist/`;

export default defineConfig({
  testDir: "tests/page",
  reporter: "list",
  workers: 1,
  // A test that passes only when retried is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: url,
    viewport: { width: 1280, height: 720 },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    launchOptions: { executablePath: which("chromium") },
  },
  webServer: { command: `python3 -m http.server --bind 127.0.0.1 ${port}`, url, stderr: "ignore" },
});
