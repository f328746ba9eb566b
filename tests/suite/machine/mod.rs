//! The virtual CPU, driven by assembly programs.

mod faults;

use landingpad::diagnostics::Files;
use landingpad::isa::Isa;
use landingpad::machine::{Machine, Options};
use landingpad::toolchain::{Source, assemble, link};
use std::rc::Rc;

fn load_with(isa: Rc<Isa>, source: &str, options: Options) -> (Machine, Files) {
    let mut files = Files::default();
    let file = files.add("test.asm", source);
    let object = assemble(&isa, &files, Source::File(file)).unwrap_or_else(|errors| {
        panic!("{}", landingpad::diagnostics::render(&errors, &files, false))
    });
    let binary = link(&[&object], &[]).unwrap();
    (Machine::new(isa, Rc::new(binary), options).unwrap(), files)
}

fn load(source: &str, options: Options) -> Machine {
    thread_local!(static STANDARD: Rc<Isa> = Rc::new(Isa::standard()));
    load_with(STANDARD.with(Rc::clone), source, options).0
}
