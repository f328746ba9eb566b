//! The virtual CPU, driven by assembly programs.

mod alu;
mod engines;
mod faults;
mod float_text;
mod history;
mod ports;
mod random;
mod semantics;

use landingpad::diagnostics::{FileId, Files};
use landingpad::isa::Isa;
use landingpad::machine::{Machine, Options, Status};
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

/// What a program prints, given no input. It must finish with status 0.
fn output(mut machine: Machine) -> String {
    let outcome = machine.run_to_end(b"", Some(10_000_000));
    assert_eq!(outcome.status, Status::Finished(0));
    String::from_utf8(outcome.stdout).unwrap()
}

/// Loads the random program of a seed, with a little input.
fn load_random(seed: u64, options: Options) -> Machine {
    thread_local!(static ISA: Rc<Isa> = Rc::new(Isa::load(&random::description(), FileId::NONE).unwrap()));
    let mut machine = load_with(ISA.with(Rc::clone), &random::program(seed), options).0;
    machine.give_input(b"some\ninput\n");
    machine.close_input();
    machine
}
