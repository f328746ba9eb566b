//! What the fuzz targets do with an input: every view, the rendered messages, and a short run.
//! Any panic is a finding, and so is IR that fails the verifier, which debug assertions turn on.

use landingpad::diagnostics::{FileId, Files, render};
use landingpad::ir::Scheme;
use landingpad::isa::Isa;
use landingpad::machine::{self, Machine, Status};
use landingpad::pipeline::{Compiler, Extent, Options, Project, View};
use landingpad::toolchain::Binary;
use std::rc::Rc;

const STEPS: u64 = 20_000;

thread_local! {
    pub static COMPILER: Compiler = Compiler::default();
}

/// The input's length picks the options, so that any text file can seed the corpus.
pub fn options_for(text: &str) -> Options {
    Options { scheme: Some(Scheme::ALL[text.len() % 2]), optimize: text.len() % 4 >= 2 }
}

pub fn exercise(mut project: Project) {
    let views = [View::TEXTS.map(|entry| entry.1).as_slice(), &[View::Annotations]].concat();
    COMPILER.with(|compiler| {
        let inspected = compiler.inspect(&mut project, FileId(0), &views, Extent::File);
        render(&inspected.diagnostics, &project.files, false);
        if inspected.is_ok() {
            let built = compiler.build(&mut project, &[]);
            render(&built.diagnostics, &project.files, false);
            if let Some(program) = built.value {
                run_briefly(program.isa, program.binary, &program.files);
            }
        }
    });
}

pub fn run_briefly(isa: Rc<Isa>, binary: Rc<Binary>, files: &Files) {
    if let Ok(mut machine) = Machine::new(isa, binary, machine::Options::default())
        && let Status::Faulted(fault) = machine.run_to_end(b"1\n", Some(STEPS)).status
    {
        fault.report(files, false);
    }
}
