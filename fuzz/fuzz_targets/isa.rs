//! The input is a description, then a line `---`, then a program for it.
#![no_main]

use landingpad::pipeline::{Language, Options, Project, Purpose};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (description, program) = text.split_once("\n---\n").unwrap_or((text, "DD 0, 1, 2"));
    let mut project = Project::single(Language::Asm, program, Options::default());
    project.add("custom.isa", description, Purpose::Isa);
    landingpad_fuzz::exercise(project);
});
