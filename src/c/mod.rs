//! The front end for C, and for C--, its dialect in which every type is a word.
//!
//! ```text
//! text ─ token ─ preprocess ─ parse ─ ast ─ check ─ typed ─ lower ─ IR
//! ```
//!
//! Each stage goes on after an error, so that several are reported at once and the views stay
//! filled. Only a program with no errors is lowered.

mod ast;
mod check;
mod literal;
mod lower;
mod messages;
mod names;
mod operator;
mod other_languages;
mod parse;
mod preprocess;
mod token;
mod typed;
mod types;
mod views;

pub use preprocess::{include_path, quoted_includes};

use crate::diagnostics::{Diagnostic, FileId, Files, has_errors, keep_within_limit, sort_by_place};
use crate::exceptions::Scheme;
use crate::ir;
use crate::views::Inspection;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cmm,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub dialect: Dialect,
    pub scheme: Scheme,
    /// Set for our own libraries, whose attributes are trusted.
    pub is_runtime: bool,
}

/// Compiles one translation unit. The files that it includes in quotes must already be in `files`;
/// standard headers are added to them.
pub fn compile(
    files: &mut Files,
    root: FileId,
    options: &Options,
    inspection: &mut Inspection,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ir::Module> {
    let names = &mut names::Names::default();
    let mut found = Vec::new();
    let tokens = preprocess::preprocess(files, root, options.dialect, names, &mut found).tokens;
    if !has_errors(&found) {
        found.extend(parse::unbalanced_brace(&tokens, files));
    }
    // With a token or a brace astray, what the later stages say would only mislead.
    let mut misleading = Vec::new();
    let later = if has_errors(&found) { &mut misleading } else { &mut found };
    let ast = parse::parse(&tokens, options.dialect, names, later);
    views::fill(inspection, &tokens, &ast, files, names);
    // Each stage's input is freed once it is used, so that the next stage can have its memory.
    drop(tokens);
    let program = check::check(&ast, *options, files, names, inspection, later);
    drop(ast);

    keep_within_limit(&mut found);
    sort_by_place(&mut found);
    if has_errors(&found) {
        match other_languages::recognise(files, root, names) {
            Some(other_language) => diagnostics.push(other_language),
            None => diagnostics.extend(found),
        }
        return None;
    }
    diagnostics.extend(found);
    Some(lower::lower(&program, names, *options, inspection.annotations.as_mut()))
}
