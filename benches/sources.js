// Generates programs of a given length, for timing the compiler.

/** Ten lines of each language, which differ with `n`. */
const BODIES = {
  /** @param {number} n */
  c: (n) => `    for (int i = 0; i < ${n % 7}; i++) {
        if (total % 3 == ${n % 3} && i != limit) {
            total += data[i] * ${n};
        } else {
            data[i] = total - i;
        }
    }
    while (total > ${1000 + n}) total /= 2;
    limit = total > limit ? limit + 1 : total;
    printf("%d %d\\n", ${n}, total);
`,
  /** @param {number} n */
  python: (n) => `    for i in range(${n % 7}):
        if total % 3 == ${n % 3} and i != limit:
            total += data[i] * ${n}
        else:
            data[i] = total - i
    while total > ${1000 + n}:
        total //= 2
    limit = limit + 1 if total > limit else total
    data.append(limit)
    print(${n}, total)
`,
};

const FRAMES = {
  /** @type {(name: string, body: string, next: string) => string} */
  c: (name, body, next) =>
    `int ${name}(int *data, int total) {\n    int limit = 5;\n${body}    return ${next};\n}\n`,
  /** @type {(name: string, body: string, next: string) => string} */
  python: (name, body, next) =>
    `def ${name}(data, total):\n    limit = 5\n${body}    return ${next}\n\n`,
};

/**
 * @param {"c" | "python"} language
 * @param {number} lines About how many lines the program has.
 * @param {"one function" | "many functions"} shape
 * @param {number} edit Changes a constant, as typing would.
 */
export function generate(language, lines, shape, edit = 0) {
  const functions = shape === "one function" ? 1 : Math.round(lines / 24);
  const bodies = shape === "one function" ? lines / 10 : 2;
  let text = language === "c" ? "#include <stdio.h>\n" : "";
  for (let index = 0; index < functions; index++) {
    const body = Array.from({ length: bodies }, (_, n) => BODIES[language](index * bodies + n));
    const next = index === 0 ? "total" : `part${index - 1}(data, total)`;
    text += FRAMES[language](`part${index}`, body.join(""), next);
  }
  const last = `part${functions - 1}`;
  return language === "c"
    ? `${text}int main() {\n    int data[8] = {1};\n    return ${last}(data, ${edit}) < 0;\n}\n`
    : `${text}${last}([1] * 8, ${edit})\n`;
}
