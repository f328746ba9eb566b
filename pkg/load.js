// Loads the wasm, and the parts of the runtime that it keeps in files of their own until a program
// needs them. The package and the page's worker both use this.

import init from "./wasm/landingpad.js";

/** @param {URL} url */
async function get(url) {
  // Node's fetch does not read files.
  if (url.protocol !== "file:") return fetch(url);
  const bytes = process.getBuiltinModule("fs").readFileSync(url);
  return new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
}

export function loadWasm() {
  return init({ module_or_path: get(new URL("./wasm/landingpad_bg.wasm", import.meta.url)) });
}

/** @type {Map<string, Promise<ArrayBuffer>>} */
const arriving = new Map();

/** @param {string} name */
async function inflate(name) {
  const { body } = await get(new URL(`./wasm/${name}.zlib`, import.meta.url));
  return new Response(body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/**
 * @param {import("./wasm/landingpad.js").Playground} playground
 * @param {string[]} names
 */
export async function supplyParts(playground, names) {
  for (const name of names) {
    const part = arriving.get(name) ?? inflate(name).finally(() => arriving.delete(name));
    arriving.set(name, part);
    playground.supply(name, new Uint8Array(await part));
  }
}
