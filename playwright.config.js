import { defineConfig } from "@playwright/test";
import { which } from "./scripts/shell.js";

const port = process.env.LANDINGPAD_PORT ?? "4179";
// The built site must work under any path, so the tests serve it under one.
const path = "/course/landingpad/";
const url = `http://localhost:${port}${path}`;

export default defineConfig({
  testDir: "tests/page",
  reporter: "list",
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: url,
    viewport: { width: 1280, height: 720 },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    launchOptions: { executablePath: which("chromium") },
  },
  webServer: { command: `npx vite preview --base ${path} --port ${port} --strictPort`, url },
});
