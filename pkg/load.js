// Loads the wasm, and the parts of the runtime that it keeps in files of their own until a program
// needs them. The package and the page's worker both use this.

import init from "./wasm/landingpad.js";

/** Engines compile a response as it arrives only if it has this type. */
const AS_WASM = { headers: { "Content-Type": "application/wasm" } };

/** @param {URL} url */
async function get(url) {
  // Node's fetch does not read files.
  if (url.protocol !== "file:") return fetch(url);
  const bytes = process.getBuiltinModule("fs").readFileSync(url);
  return new Response(bytes, AS_WASM);
}

export function loadWasm() {
  return init({ module_or_path: get(new URL("./wasm/landingpad_bg.wasm", import.meta.url)) });
}

/** @type {Map<string, Promise<ArrayBuffer>>} */
const arriving = new Map();

/**
 * A compressed file, decompressed as it arrives.
 * @param {URL} url
 */
export async function inflate(url) {
  const { body } = await get(url);
  return new Response(body?.pipeThrough(new DecompressionStream("deflate")), AS_WASM);
}

/** @param {string} name */
async function fetchPart(name) {
  return (await inflate(new URL(`./wasm/${name}.zlib`, import.meta.url))).arrayBuffer();
}

/**
 * @param {import("./wasm/landingpad.js").Playground} playground
 * @param {string[]} names
 */
export async function supplyParts(playground, names) {
  for (const name of names) {
    const part = arriving.get(name) ?? fetchPart(name).finally(() => arriving.delete(name));
    arriving.set(name, part);
    playground.supply(name, new Uint8Array(await part));
  }
}
