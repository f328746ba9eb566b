//! Recognises text that Landingpad writes but does not read, so that pasting it gets one clear
//! message in place of a screen of syntax errors.

use crate::diagnostics::{Diagnostic, FileId, Files, Span};

/// How many lines must look like a format. One could be a coincidence.
const CONVINCING_LINES: usize = 2;

type LineTest = fn(&str) -> bool;

/// Explains a file that failed to compile, if it is LLVM IR or x86-64 assembly.
pub fn recognise_output_format(files: &Files, file: FileId) -> Option<Diagnostic> {
    let text = &files[file].text;
    let formats: [(&str, LineTest); 2] = [("LLVM IR", is_llvm), ("x86-64 assembly", is_x86)];
    formats.into_iter().find_map(|(format, is_typical)| {
        let mut typical = text.lines().map(str::trim).filter(|line| is_typical(line));
        let first = typical.next()?;
        typical.nth(CONVINCING_LINES - 2)?;
        let start = text.find(first)?;
        let diagnostic = Diagnostic::error(format!("this is {format}, which is an output format"))
            .label(Span::new(file, start..start + first.len()), format!("this line is {format}"))
            .hint("Landingpad reads C, C--, Python and the virtual CPU's assembly");
        Some(diagnostic)
    })
}

fn is_llvm(line: &str) -> bool {
    let opens_with = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    (opens_with(&["define ", "declare "]) && line.contains('@'))
        || (line.starts_with('%') && line.contains(" = "))
        || opens_with(&["target triple", "ret i", "ret void", "br label %", "br i1 "])
}

fn is_x86(line: &str) -> bool {
    const REGISTERS: [&str; 10] =
        ["rax", "eax", "rbx", "rcx", "rdx", "rbp", "rsp", "rdi", "edi", "rsi"];
    const MNEMONICS: [&str; 8] = ["mov", "push", "pop", "lea", "add", "sub", "xor", "cmp"];
    let (mnemonic, operands) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let mut words = operands.split(|character: char| !character.is_ascii_alphanumeric());
    let is_instruction = MNEMONICS.iter().any(|known| mnemonic.starts_with(known))
        && !operands.contains('=')
        && words.any(|word| REGISTERS.contains(&word));
    is_instruction || mnemonic == ".globl" || mnemonic.starts_with(".cfi_")
}
