//! The mini-Python front end. Whole programs with their output are in `tests/cases/python*`.

mod diagnostics;
mod generated;
mod generator;
mod limits;
mod translation;
mod views;

use crate::harness::{ALL_OPTIONS, Case, Target};
use landingpad::diagnostics::{Diagnostic, Files};
use landingpad::ir::{Module, Scheme};
use landingpad::pipeline::Language;
use landingpad::python::{Options, compile};
use landingpad::views::Inspection;

fn python(source: &str) -> Case {
    Case::new(Language::Python, source)
}

/// All that the front end alone makes of a source.
struct Compiled {
    files: Files,
    module: Option<Module>,
    inspection: Inspection,
    diagnostics: Vec<Diagnostic>,
}

fn front_end(source: &str, optimize: bool) -> Compiled {
    let (mut files, mut diagnostics) = (Files::default(), Vec::new());
    let file = files.add("main.py", source);
    let mut inspection = Inspection {
        tokens: Some(Vec::new()),
        tree: Some(Vec::new()),
        symbols: Some(Vec::new()),
        annotations: Some(Vec::new()),
    };
    let options = Options { scheme: Scheme::Tables, optimize };
    let module = compile(&files, file, &options, &mut inspection, &mut diagnostics);
    Compiled { files, module, inspection, diagnostics }
}

#[test]
fn the_manuals_example_prints_what_its_comment_says() {
    let manual = include_str!("../../../docs/python.md");
    let example = manual.split_once("```python\n").unwrap().1.split_once("```").unwrap().0;
    let ran = python(example).run(Target::Vcpu, ALL_OPTIONS[1]);
    assert_eq!(ran.stdout, example.rsplit_once("# ").unwrap().1);
}
