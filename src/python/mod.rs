//! The mini-Python front end: parse, build the symbol tables, infer types, lower to IR.

mod infer;
mod kinds;
mod library;
mod lower;
mod symbols;
mod syntax;
mod views;

pub use lower::runtime_signatures;

use crate::diagnostics::{Diagnostic, FileId, Files, Span, has_errors, sort_by_place};
use crate::exceptions::Scheme;
use crate::ir;
use crate::views::Inspection;
use infer::View;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub scheme: Scheme,
    /// Whether to unbox values and drop checks by what the whole program shows of their types.
    pub optimize: bool,
}

/// Returns a module that defines `main`, unless the program has errors.
pub fn compile(
    files: &Files,
    root: FileId,
    options: &Options,
    inspection: &mut Inspection,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ir::Module> {
    let mut found = Vec::new();
    let module = stages(files, root, options, inspection, &mut found);
    sort_by_place(&mut found);
    diagnostics.append(&mut found);
    module
}

fn stages(
    files: &Files,
    root: FileId,
    options: &Options,
    inspection: &mut Inspection,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ir::Module> {
    let file = &files[root];
    let span = Span::new(root, 0..file.text.len());
    let mut ast = syntax::parse(&file.text, root, inspection, diagnostics);
    if has_errors(diagnostics) {
        return None;
    }
    let symbols = symbols::build(&mut ast, span, diagnostics);
    if has_errors(diagnostics) {
        return None;
    }
    let (coarse, type_errors) = infer::infer(&ast, &symbols, View::Coarse);
    diagnostics.extend(type_errors);
    views::Describer { ast: &ast, symbols: &symbols, facts: &coarse }.fill(inspection);
    if has_errors(diagnostics) {
        return None;
    }
    let facts =
        if options.optimize { infer::infer(&ast, &symbols, View::Precise).0 } else { coarse };
    let program =
        lower::Program { ast: &ast, symbols: &symbols, facts: &facts, file, span, options };
    Some(lower::lower(program, inspection.annotations.as_mut()))
}
