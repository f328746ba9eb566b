// Cuts the wasm into a core and the parts that `web/engine/parts.js` lists.
//
// A part is a module with code and no state: it imports the core's memory, tables and globals, and
// the functions that it calls. In the core, each of a part's entries is replaced by a stub:
//
//     if (!hasPart) { loadPart(part); hasPart = true; }
//     return entries[slot](...arguments);
//
// Instantiating a part fills its slots in that table. So Rust code cannot tell that it was split.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import binaryen from "binaryen";
import { PARTS } from "../web/engine/parts.js";
import { partition } from "./partition.js";
import { fail, read, root } from "./shell.js";

/** @typedef {import("./partition.js").Part & { firstSlot: number }} Part */

const ENTRIES = "entries";
/** The export through which the wasm asks the page for a part. */
const LOAD_PART = "loadPart";

/** @type {<T>(length: number, at: (index: number) => T) => T[]} */
const listOf = (length, at) => Array.from({ length }, (_, index) => at(index));

/** @param {binaryen.Module} module */
const exportsOf = (module) =>
  listOf(module.getNumExports(), (at) => binaryen.getExportInfo(module.getExportByIndex(at)));

/** @param {binaryen.Module} module */
const functionsOf = (module) =>
  listOf(module.getNumFunctions(), (at) => binaryen.getFunctionInfo(module.getFunctionByIndex(at)));

/**
 * @param {string} wasm
 * @param {binaryen.Module} module What that file holds.
 * @returns {import("./partition.js").CallGraph}
 */
function callGraph(wasm, module) {
  const defined = functionsOf(module).filter(({ body }) => body);
  const callees = new Map(defined.map(({ name }) => [name, /** @type {string[]} */ ([])]));
  const wasmOpt = join(root, "node_modules/binaryen/bin/wasm-opt");
  const drawing = read(process.execPath, [wasmOpt, "--quiet", "--print-call-graph", wasm]);
  for (const [, caller = "", callee = ""] of drawing.matchAll(/"(.*)" -> "(.*)";/g)) {
    callees.get(caller)?.push(callee);
  }
  const segments = listOf(module.getNumElementSegments(), (at) =>
    binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(at)),
  );
  // wasm-bindgen's shims use its table of JavaScript values, which parts do not import.
  const shims = [...callees.keys()].filter((name) => name.endsWith(" shim"));
  return {
    callees,
    exported: [...exportsOf(module).map(({ value }) => value), ...shims],
    pointedTo: segments.flatMap(({ data }) => data),
  };
}

/**
 * Makes a part's module, and has the core export what that imports.
 * @param {binaryen.Module} core
 * @param {Part} part
 * @param {Map<string, string[]>} callees
 */
function extract(core, { functions, entries, firstSlot }, callees) {
  const module = new binaryen.Module();
  module.setFeatures(core.getFeatures());
  const exported = exportsOf(core);
  /**
   * The name under which the core exports something. A number is the shortest to download.
   * @type {(kind: binaryen.ExternalKinds, name: string, add: typeof core.addTableExport) => string}
   */
  function share(kind, name, add) {
    const known = exported.find((it) => it.kind === kind && it.value === name);
    if (known) return known.name;
    const number = String(core.getNumExports());
    add(name, number);
    return number;
  }

  // Without this, the import would insist on a maximum size, which the core's memory does not have.
  module.setMemory(0, -1);
  module.addMemoryImport("0", "core", share(binaryen.ExternalMemory, "0", core.addMemoryExport));
  for (const table of listOf(core.getNumTables(), core.getTableByIndex)) {
    const { name } = binaryen.getTableInfo(table);
    module.addTableImport(name, "core", share(binaryen.ExternalTable, name, core.addTableExport));
  }
  for (const global of listOf(core.getNumGlobals(), core.getGlobalByIndex)) {
    const { name, type, mutable } = binaryen.getGlobalInfo(global);
    const external = share(binaryen.ExternalGlobal, name, core.addGlobalExport);
    module.addGlobalImport(name, "core", external, type, mutable);
  }
  const called = new Set([...functions].flatMap((name) => callees.get(name) ?? []));
  for (const { name, params, results, vars, body } of functionsOf(core)) {
    if (functions.has(name)) {
      module.addFunction(name, params, results, vars, module.copyExpression(body));
    } else if (called.has(name)) {
      const external = share(binaryen.ExternalFunction, name, core.addFunctionExport);
      module.addFunctionImport(name, "core", external, params, results);
    }
  }
  module.addActiveElementSegment(ENTRIES, ENTRIES, entries, module.i32.const(firstSlot));
  return module;
}

/**
 * @param {binaryen.Module} core
 * @param {Part} part
 * @param {number} number The part's place in the list.
 */
function replaceWithStubs(core, { name: part, entries, firstSlot }, number) {
  const { i32, global, local } = core;
  const [has, need] = [`has ${part}`, `need ${part}`];
  const loadPart = binaryen.getExportInfo(core.getExport(LOAD_PART)).value;
  const load = core.block(null, [
    core.call(loadPart, [i32.const(number)], binaryen.none),
    global.set(has, i32.const(1)),
  ]);
  core.addGlobal(has, binaryen.i32, true, i32.const(0));
  const loadOnce = core.if(i32.eqz(global.get(has, binaryen.i32)), load);
  core.addFunction(need, binaryen.none, binaryen.none, [], loadOnce);

  for (const [index, name] of entries.entries()) {
    const { params, results } = binaryen.getFunctionInfo(core.getFunction(name));
    const given = binaryen.expandType(params).map((type, at) => local.get(at, type));
    const forward = core.call_indirect(
      ENTRIES,
      i32.const(firstSlot + index),
      given,
      params,
      results,
    );
    const stub = core.block(null, [core.call(need, [], binaryen.none), forward], results);
    core.removeFunction(name);
    core.addFunction(name, params, results, [], stub);
  }
}

/** @param {binaryen.Module} module */
function finish(module) {
  // Most of binaryen's optimisations make a module compress worse. Putting like functions side by
  // side makes it compress better.
  module.runPasses([
    "remove-unused-module-elements",
    "reorder-locals",
    "reorder-functions-by-name",
    "strip-producers",
  ]);
  const bytes = module.emitBinary();
  if (!WebAssembly.validate(/** @type {BufferSource} */ (bytes))) fail("The split went wrong.");
  return bytes;
}

/**
 * @param {string} wasm The path of a module that still has its functions' names.
 * @returns {Map<string, Uint8Array>} The module of each part, and of "core".
 */
export function split(wasm) {
  const core = binaryen.readBinary(readFileSync(wasm));
  const graph = callGraph(wasm, core);
  const chosen = partition(graph, PARTS);
  let slots = 0;
  const parts = chosen.parts.map((part) => {
    slots += part.entries.length;
    return { ...part, firstSlot: slots - part.entries.length };
  });
  core.addTable(ENTRIES, slots, slots);

  const files = new Map(parts.map((it) => [it.name, finish(extract(core, it, graph.callees))]));
  for (const [number, part] of parts.entries()) replaceWithStubs(core, part, number);
  return files.set("core", finish(core));
}
