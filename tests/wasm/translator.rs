//! The translator against the interpreter: the same state at every stop, on random and on compiled
//! programs.

#[path = "../suite/machine/random.rs"]
mod random;

use fastrand::Rng;
use landingpad::diagnostics::{FileId, Files};
use landingpad::ir::Scheme;
use landingpad::isa::Isa;
use landingpad::machine::{Machine, Options, Status};
use landingpad::pipeline::{self, Compiler, Language, Project};
use landingpad::toolchain::{Binary, Source, assemble, link};
use landingpad::wasm::engine::BrowserEngine;
use random::{assert_in_step, assert_same_state, run_to};
use std::rc::Rc;
use wasm_bindgen_test::wasm_bindgen_test;

/// An interpreting machine and a translating one.
fn pair(isa: &Rc<Isa>, binary: Rc<Binary>, load_address: u64, recording: bool) -> [Machine; 2] {
    [false, true].map(|translates| {
        let engine = translates.then(|| Box::new(BrowserEngine::default()) as _);
        let options = Options { load_address, recording, engine, ..Options::default() };
        let mut machine = Machine::new(isa.clone(), binary.clone(), options).unwrap();
        machine.give_input(b"some\ninput\n");
        machine.close_input();
        machine
    })
}

fn assembled(isa: &Isa, source: &str) -> Rc<Binary> {
    let mut files = Files::default();
    let file = files.add("test.asm", source);
    Rc::new(link(&[&assemble(isa, &files, Source::File(file)).unwrap()], &[]).unwrap())
}

fn random_isa() -> Rc<Isa> {
    Rc::new(Isa::load(&random::description(), FileId::NONE).unwrap())
}

#[wasm_bindgen_test]
fn random_programs_agree_at_random_stops() {
    let (isa, mut translated) = (random_isa(), 0);
    for seed in 0..30 {
        let load_address = [0x1_0000, 0x1000, 0x1234_5671][seed as usize % 3];
        let [mut plain, mut fast] =
            pair(&isa, assembled(&isa, &random::program(seed)), load_address, false);
        assert_in_step(
            &mut plain,
            &mut fast,
            700_000,
            &mut Rng::with_seed(seed),
            &format!("seed {seed}"),
        );
        translated += fast.translated_steps();
    }
    assert!(translated > 10_000_000, "only {translated} steps were translated");
}

#[wasm_bindgen_test]
fn compiled_programs_agree_at_random_stops() {
    macro_rules! programs {
        ($($language:ident $name:literal),*) => {
            [$((Language::$language, $name, include_str!(concat!("../../benches/programs/", $name)))),*]
        };
    }
    let mut compiler = Compiler::default();
    for part in super::RUNTIME_PARTS.files() {
        compiler.supply(part.path().display().to_string(), part.contents().to_vec());
    }
    let programs = programs![C "interp.c", C "tree.c", C "nbody.c", Python "exceptions.py", Python "strings.py"];
    for (language, name, source) in programs {
        for (scheme, optimize) in [(Scheme::Flags, false), (Scheme::Tables, true)] {
            let mut project = Project::single(
                language,
                source,
                pipeline::Options { scheme: Some(scheme), optimize },
            );
            let program = compiler.build(&mut project, &[]).value.unwrap();
            let [mut plain, mut fast] = pair(&program.isa, program.binary, 0x1_0000, false);
            assert_in_step(&mut plain, &mut fast, 3_000_000, &mut Rng::with_seed(7), name);
            assert!(fast.translated_steps() > 1_000_000, "{name} was hardly translated");
        }
    }
}

#[wasm_bindgen_test]
fn unusual_ways_between_functions_are_translated_too() {
    let isa = Rc::new(Isa::standard());
    for (what, callee) in [
        ("a jump through a register", "MOV R3, g\nJUMP R3\ng: ADD64 R2, R2, R1\nRET"),
        ("a return to a handler", "MOV RA, .Lhandler\nRET"),
        ("a store to a port", "MOV R3, 14\nSTORE64 block, R3\nREQUEST block\nRET"),
    ] {
        let source = format!(
            ".data\nblock: DQ 0, 0, 1, 1\n.text\nagain: ADD64 R1, R1, 1\nCALL f\nJUMP again
            .Lhandler: ADD64 R4, R4, R1\nSTORE64 -8[SP], R4\nBNE64 R1, 0, again\nEXIT 0\nf: {callee}"
        );
        let [mut plain, mut fast] = pair(&isa, assembled(&isa, &source), 0x1_0000, false);
        assert_eq!(run_to(&mut fast, 5_000_000), run_to(&mut plain, 5_000_000), "{what}");
        assert_same_state(&plain, &fast, what);
        assert!(fast.translated_steps() > 4_600_000, "{what}: {}", fast.translated_steps());
    }
}

#[wasm_bindgen_test]
fn hot_code_faults_as_the_interpreter_does() {
    let isa = Rc::new(Isa::standard());
    let warm_up = "MOV R2, 0\nMOV R9, 300000\nagain: SUB32 R9, R9, 1\nADD64 R1, R1, 3";
    for body in [
        "DIV32 R2, R1, R9",
        "SELECT R2, R9, SP, R0\nSTORE64 -8[SP], R1\nLOAD64 R3, [R2]",
        "MOV R3, again\nSELECT R2, R9, SP, R3\nSTORE8 [R2], R1",
        "CALL f\nJUMP again\nf: SELECT RA, R9, RA, R1\nRET",
        "MOV R3, again\nSELECT R2, R9, R3, R1\nJUMP R2",
        "ENTER 0\nCALL again",
        "ADD64 R2, R2, 8\nINDEX2 R3, R2, SP\nSTORE8 [R3], R0",
        "ADD64 R2, R2, 16\nMOV R3, 0x10000\nADD64 R3, R3, R2\nLOAD64 R4, [R3]\nLOAD64 R4, 4000[R3]",
    ] {
        let source = format!("{warm_up}\n{body}\nJUMP again\n.bss\nDR 2000000");
        let [mut plain, mut fast] = pair(&isa, assembled(&isa, &source), 0x1_0000, false);
        let ending = run_to(&mut plain, 50_000_000);
        assert!(matches!(ending.0, Status::Faulted(_)), "{body}");
        assert_eq!(run_to(&mut fast, 50_000_000), ending, "{body}");
        assert_same_state(&plain, &fast, body);
        assert!(fast.translated_steps() > fast.steps() / 2, "{body}");
    }
}

#[wasm_bindgen_test]
fn translated_code_stops_at_breakpoints_and_can_be_rewound() {
    let isa = Rc::new(Isa::standard());
    // It fills an array over and over, and every so often grows the heap, which at last moves memory.
    let source = ".data\nblock: DQ 0, 0x800000\n.bss\narray: DR 50000\n.text
        again: ADD64 R1, R1, 1\nREMU64 R2, R1, 199993\nSTORE64 array[R2], R1\nBNE64 R2, 0, again
        MOV R3, 8\nSTORE64 block, R3\nrare: REQUEST block\nJUMP again";
    let binary = assembled(&isa, source);
    let rare = 0x1_0000 + u64::from(binary.symbol("rare").unwrap());
    let [mut plain, mut fast] = pair(&isa, binary, 0x1_0000, true);
    plain.set_breakpoints([rare]);
    fast.set_breakpoints([rare]);
    for _ in 0..8 {
        assert_eq!(
            [plain.run(1 << 30), fast.run(1 << 30)],
            [Status::Breakpoint, Status::Breakpoint]
        );
        assert_eq!((plain.steps(), plain.registers()), (fast.steps(), fast.registers()));
    }
    for step in [3_500_001, 6_000_000, 1_234_567] {
        plain.go_to(step, u64::MAX);
        fast.go_to(step, u64::MAX);
        assert_same_state(&plain, &fast, "going back");
    }
    assert!(fast.translated_steps() > 5_000_000);
}
