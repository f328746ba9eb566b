export type Language = "c" | "cmm" | "python" | "asm";
export type View = "tokens" | "ast" | "symbols" | "llvm" | "x86" | "asm" | "listing";

export interface Options {
  language: Language;
  /** The default is "flags" for C--, and "tables" otherwise. */
  exceptions?: "flags" | "tables";
  /** `true`, the default, is -O1, and `false` is -O0. */
  optimize?: boolean;
  /**
   * More files, by name. Sources, headers and an instruction set are known by their extensions.
   * The running program can open any of them.
   */
  files?: Record<string, string | Uint8Array>;
}

export interface CompileOptions extends Options {
  views?: View[];
}

export interface RunOptions extends Options {
  stdin?: string | Uint8Array;
  args?: string[];
  /** The program stops after this many instructions, with exit code 124. There is no default. */
  maxSteps?: number;
}

export interface Label {
  file: string;
  /** Counted from 1. */
  line: number;
  /** In characters, counted from 1. */
  column: number;
  /** Just past the text. */
  endLine: number;
  endColumn: number;
  message: string;
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  message: string;
  /** The place of the first label, if there is one. */
  file?: string;
  line?: number;
  column?: number;
  /** The first is the place of the problem, and the others explain it. */
  labels: Label[];
  hint?: string;
}

export interface CompileResult {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** Those that were asked for, as far as the compiler got. */
  views: Partial<Record<View, string>>;
}

export interface RunResult {
  stdout: string;
  /** Compile errors and faults are reported here too. */
  stderr: string;
  exitCode: number;
  /** The number of instructions executed. */
  steps: number;
}

export function compile(source: string, options: CompileOptions): Promise<CompileResult>;
export function run(source: string, options: RunOptions): Promise<RunResult>;
