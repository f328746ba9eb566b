//! The C and C-- front end.

mod diagnostics;
mod generator;
mod limits;
mod manual;
mod programs;
mod views;

use landingpad::c::{self, Dialect};
use landingpad::diagnostics::{Diagnostic, Files, render};
use landingpad::ir::{self, Module, Scheme};
use landingpad::views::Inspection;

/// All that the front end makes of a program, with every view asked for.
struct Compiled {
    files: Files,
    inspection: Inspection,
    diagnostics: Vec<Diagnostic>,
    module: Option<Module>,
}

/// Compiles the first file, which may include the others.
fn compile_files(sources: &[(&str, &str)]) -> Compiled {
    let mut files = Files::default();
    let ids: Vec<_> = sources.iter().map(|(name, text)| files.add(*name, text)).collect();
    let dialect = if sources[0].0.ends_with(".cmm") { Dialect::Cmm } else { Dialect::C };
    let options = c::Options { dialect, scheme: Scheme::Tables, is_runtime: false };
    let mut inspection = Inspection {
        tokens: Some(Vec::new()),
        tree: Some(Vec::new()),
        symbols: Some(Vec::new()),
        annotations: Some(Vec::new()),
    };
    let mut diagnostics = Vec::new();
    let module = c::compile(&mut files, ids[0], &options, &mut inspection, &mut diagnostics);
    assert_eq!(module.is_none(), diagnostics.iter().any(Diagnostic::is_error), "{}", sources[0].1);
    if let Some(Err(fault)) = module.as_ref().map(ir::verify) {
        panic!("{fault}\n{}", sources[0].1);
    }
    Compiled { files, inspection, diagnostics, module }
}

fn compile(source: &str) -> Compiled {
    compile_files(&[("main.c", source)])
}

impl Compiled {
    fn messages(&self) -> String {
        render(&self.diagnostics, &self.files, false)
    }

    fn llvm(&self) -> String {
        ir::print(self.module.as_ref().unwrap_or_else(|| panic!("{}", self.messages()))).text
    }
}
