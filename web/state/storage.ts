// JSON in local storage. A browser may refuse it, in a frame or when it is full.

const PREFIX = "landingpad.";

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function load<T>(key: string): T | undefined {
  return attempt(() => JSON.parse(localStorage.getItem(PREFIX + key) ?? ""));
}

/** Returns whether the browser took the value. */
export function store(key: string, value: unknown): boolean {
  const write = () => {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  };
  return attempt(write) ?? false;
}

export function forget(key: string): void {
  attempt(() => localStorage.removeItem(PREFIX + key));
}

export function keysStartingWith(start: string): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(PREFIX + start))
    .map((key) => key.slice(PREFIX.length));
}
