// Numbers as the page writes them.

export function count(value: number, noun?: string): string {
  const digits = value.toLocaleString("en");
  return noun ? `${digits} ${noun}${value === 1 ? "" : "s"}` : digits;
}

export function hex(value: number, digits = 8): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

export function frameOffset(offset?: number): string {
  return offset === undefined ? "" : `FP${offset < 0 ? "−" : "+"}${Math.abs(offset)}`;
}
