// The one message that the page may show above the workspace, until it is dismissed.

import { signal } from "@preact/signals";

export const notice = signal<string>();

export function describeFailure(error: unknown): string {
  const reason = error instanceof Error ? error.message : String(error);
  return `The compiler stopped unexpectedly (${reason}). It restarts by itself, and your text is safe.`;
}

export function reportFailure(error: unknown): void {
  notice.value = describeFailure(error);
}
