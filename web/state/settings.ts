// How this browser shows the page. Settings belong to no project, and links do not carry them.

import { effect, signal } from "@preact/signals";
import { load, store } from "./storage";

export interface Settings {
  theme: "system" | "light" | "dark";
  textSize: "normal" | "projector";
}

export const settings = signal<Settings>({
  theme: "system",
  textSize: "normal",
  ...load<Settings>("settings"),
});

/** Inside a course page, only what serves the one program shows. */
export const embedded = new URLSearchParams(location.search).has("embed");

export function changeSettings(change: Partial<Settings>): void {
  settings.value = { ...settings.value, ...change };
  store("settings", settings.value);
}

export function applySettings(): void {
  effect(() => {
    Object.assign(document.documentElement.dataset, settings.value);
  });
}
