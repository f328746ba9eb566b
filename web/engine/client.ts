// Calls the worker's functions as if they were local and asynchronous.
//
// A wasm instance that has trapped cannot be trusted, so any failure replaces the worker. Nothing
// is lost with it: the project lives on the page, and goes along with each request.

import type { Api } from "./worker";

export interface Request {
  id: number;
  name: keyof Api;
  args: unknown[];
}

export type Reply = { id: number; result: unknown } | { id: number; failure: string };

const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let lastId = 0;
// The wasm takes longest to load, so the worker starts before the rest of the page does.
let worker: Worker | undefined = startWorker();

function startWorker(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onerror = (event) => restart(event.message || "it could not be loaded");
  started.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
    if ("failure" in reply) return restart(reply.failure);
    waiting.get(reply.id)?.resolve(reply.result);
    waiting.delete(reply.id);
  };
  return started;
}

/** Ends the worker and fails the calls that wait on it. The next call starts another. */
export function restart(reason: string): void {
  worker?.terminate();
  worker = undefined;
  for (const { reject } of waiting.values()) reject(new Error(reason));
  waiting.clear();
}

export function call<Name extends keyof Api>(
  name: Name,
  ...args: Parameters<Api[Name]>
): Promise<Awaited<ReturnType<Api[Name]>>> {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    waiting.set(id, { resolve: resolve as (result: unknown) => void, reject });
    worker ??= startWorker();
    worker.postMessage({ id, name, args } satisfies Request);
  });
}
