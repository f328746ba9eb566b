//! Tests of the description language, the assembler, the linker and their views.

mod assembler;
mod description;
mod disassembler;
mod formats;
mod linker;
pub mod running;
mod workshop;

use landingpad::diagnostics::{Diagnostic, Files};
use landingpad::isa::Isa;
use landingpad::toolchain::{Object, Source, assemble};

/// The lines that the description language was designed around, with nothing added but an `S` line.
const CLASSIC: &str = "\
FI:c3,6;c2,6;c1,6;e,6;op,8
Pr:R0;R1;R2;...
Pm::regop=.Pr;.I=.O;[regop=.Pr;.I=.O[regop=.Pr
I:ADD c1=.Pr,c2=.Pr,c3=.Pr;op=0x0;e=0x0
";

fn load(description: &str) -> Isa {
    let mut files = Files::default();
    let file = files.add("test.isa", description);
    Isa::load(description, file).unwrap_or_else(|errors| panic!("{}", summary(&files, &errors)))
}

/// Each error on one line: its title, each label's text and message, and its hint.
fn summary(files: &Files, errors: &[Diagnostic]) -> String {
    let lines = errors.iter().map(|error| {
        let labels = error.labels.iter().map(|label| {
            format!(" [{}: `{}` {}]", files.line(label.span), files.text(label.span), label.message)
        });
        let hint = error.hint.iter().map(|hint| format!(" ({hint})"));
        error.title.clone() + &labels.chain(hint).collect::<String>()
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn assemble_in(files: &mut Files, isa: &Isa, name: &str, text: &str) -> Result<Object, String> {
    let file = files.add(name, text);
    assemble(isa, files, Source::File(file)).map_err(|errors| summary(files, &errors))
}

fn try_assemble(isa: &Isa, text: &str) -> Result<Object, String> {
    assemble_in(&mut Files::default(), isa, "test.asm", text)
}

/// The bytes of the last section that `text` opens.
fn bytes(isa: &Isa, text: &str) -> Vec<u8> {
    try_assemble(isa, text).unwrap().sections.pop().unwrap().bytes
}

fn words(isa: &Isa, text: &str) -> Vec<u32> {
    bytes(isa, text).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected `{part}` in:\n{text}");
}

/// Changes a few characters of a text, keeping to ones that mean something in it.
fn mutate(random: &mut fastrand::Rng, text: &str) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..characters.len());
        let new = random
            .choice("019;:,=.[]()|$@\"'\\-*/<xPFIRé\u{a0} \n".chars().collect::<Vec<_>>())
            .unwrap();
        match random.u8(..3) {
            0 => characters[at] = new,
            1 => characters.insert(at, new),
            _ => drop(characters.remove(at)),
        }
    }
    characters.into_iter().collect()
}
