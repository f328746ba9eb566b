// Decides which functions of the wasm go into the core, and which into each part.
//
// A part has the functions under its Rust paths. The core has all that the exports reach without
// entering a part. What remains is mostly instances of generic code, and each goes into every part
// that calls it: a function has no state, so a copy is as good as the original.

/**
 * @typedef {object} CallGraph
 * @property {Map<string, string[]>} callees Has every function that is not an import.
 * @property {string[]} exported And any others that must stay in the core.
 * @property {string[]} pointedTo The functions that are called through pointers.
 */

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {Set<string>} functions
 * @property {string[]} entries Those of its functions that are called from outside it.
 */

/** A function's name as Rust source has it, without crate hashes or the brackets around a type. */
const rustPath = (/** @type {string} */ name) => name.replace(/[<>]|\[[0-9a-f]+\]/g, "");

/**
 * @param {CallGraph} graph
 * @param {Record<string, string[]>} paths For each part, by its name.
 * @returns {{ core: Set<string>, parts: Part[] }}
 */
export function partition({ callees, exported, pointedTo }, paths) {
  /** @type {(names: string[], test: (name: string, path: string) => boolean) => Map<string, string>} */
  const assign = (names, test) =>
    new Map(
      names.flatMap((name) => {
        const found = Object.entries(paths).find(([, own]) =>
          own.some((path) => test(rustPath(name), path)),
        );
        return found ? [[name, found[0]]] : [];
      }),
    );
  const owners = assign([...callees.keys()], (name, path) => name.startsWith(path));
  // Calls through pointers cannot be followed, but a generic's name has the types that it is for.
  const likelyOwners = assign(pointedTo, (name, path) => name.includes(path));

  /** @type {(starts: string[], mayHave: (name: string) => boolean) => Set<string>} */
  function reach(starts, mayHave) {
    const isWanted = (/** @type {string} */ name) => callees.has(name) && mayHave(name);
    const reached = new Set(starts.filter(isWanted));
    for (const name of reached) {
      for (const callee of callees.get(name) ?? []) if (isWanted(callee)) reached.add(callee);
    }
    return reached;
  }

  const roots = [...exported, ...pointedTo.filter((name) => !likelyOwners.has(name))];
  const core = reach(roots, (name) => !owners.has(name));
  const homes = new Map([...likelyOwners, ...owners].filter(([name]) => !core.has(name)));
  const parts = Object.keys(paths).map((name) => {
    const own = [...homes.keys()].filter((each) => homes.get(each) === name);
    const mayHave = (/** @type {string} */ each) =>
      !core.has(each) && (owners.get(each) ?? name) === name;
    return { name, own, functions: reach(own, mayHave) };
  });

  const calledFromOutside = new Set([...exported, ...pointedTo]);
  for (const functions of [core, ...parts.map((part) => part.functions)]) {
    for (const callee of [...functions].flatMap((name) => callees.get(name) ?? [])) {
      if (!functions.has(callee)) calledFromOutside.add(callee);
    }
  }
  return {
    core,
    parts: parts.map(({ own, ...part }) => ({
      ...part,
      entries: own.filter((name) => calledFromOutside.has(name)),
    })),
  };
}
