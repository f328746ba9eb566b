// Syntax colours. These modes only paint: the compiler's own tokens are in the Tokens pane.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { python } from "@codemirror/legacy-modes/mode/python";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

type Rule = [pattern: RegExp, token: string | null, atLineStart?: true];

/** A mode in which the first rule that matches paints the text. */
function mode(comment: string, ...rules: Rule[]): Extension {
  const start = rules.map(([regex, token, sol]) => ({ regex, token, sol }));
  const parser = simpleMode({ start: [...start, { regex: /[\w.$]+/, token: null }] });
  return StreamLanguage.define({ ...parser, languageData: { commentTokens: { line: comment } } });
}

const STRING: Rule = [/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'/, "string"];
const NUMBER: Rule = [/[$-]*\d[\w.]*/, "number"];
const LABEL: Rule = [/\s*[\w.$]+:/, "labelName", true];
const REGISTER: Rule = [/\b(?:R\d+|SP|FP|LR|RA)\b/i, "typeName"];

const c = StreamLanguage.define({
  ...cpp,
  // C++ has every keyword of ours but this one.
  token(stream, state) {
    const token = cpp.token(stream, state);
    return stream.current() === "finally" && token === "variable" ? "keyword" : token;
  },
});

const asm = mode(
  ";",
  [/;.*/, "comment"],
  STRING,
  LABEL,
  [/\s*\.\w+/, "meta", true],
  [/\s*[A-Za-z][\w.]*/, "keyword", true],
  REGISTER,
  NUMBER,
);

const llvm = mode(
  ";",
  [/;.*/, "comment"],
  STRING,
  LABEL,
  [/@[\w.$]+/, "labelName"],
  [/%[\w.$]+/, null],
  [/(?:i\d+|ptr|void|float|double|label)\b/, "typeName"],
  NUMBER,
  [/[a-z_]+\b/, "keyword"],
);

export const MODES: Record<string, Extension> = {
  c,
  h: c,
  cmm: c,
  py: StreamLanguage.define(python),
  asm,
  isa: mode(
    "#",
    [/#.*/, "comment"],
    [/[FPISA]\w*:/, "keyword", true],
    [/\.[A-Z]\w*/, "typeName"],
    NUMBER,
  ),
  llvm,
  x86: mode(
    "#",
    [/#.*/, "comment"],
    STRING,
    LABEL,
    [/\s*\.\w+/, "meta", true],
    [/\s+[a-z]\w*/, "keyword", true],
    [/%\w+/, "typeName"],
    NUMBER,
  ),
  listing: mode(
    ";",
    [/;.*/, "comment"],
    STRING,
    [/[0-9A-F]{4,}\b/, "meta", true],
    [/[0-9A-F]{8,}\b/, "number"],
    [/[\w.$]+:/, "labelName"],
    REGISTER,
    [/[A-Z][A-Z0-9.]*\b/, "keyword"],
    NUMBER,
  ),
  tokens: mode("", [/\s*\d+ +\S+/, "meta", true], STRING, NUMBER),
  ast: mode("", [/[A-Z]\w*/, "keyword"], STRING, NUMBER),
};

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.atom, tags.bool], class: "code-keyword" },
    { tag: [tags.typeName, tags.standard(tags.variableName)], class: "code-type" },
    { tag: tags.string, class: "code-string" },
    { tag: tags.number, class: "code-number" },
    { tag: tags.comment, class: "code-comment" },
    { tag: tags.meta, class: "code-meta" },
    { tag: [tags.labelName, tags.definition(tags.variableName)], class: "code-label" },
  ]),
);
