//! Programs that are assembled, linked and run.

use super::*;
use crate::harness::{ALL_OPTIONS, Case, with_compiler};
use landingpad::machine::{self, Alu, Machine, Status};
use landingpad::pipeline::{Extent, Language, Options, Program, Project, Purpose, View};
use landingpad::toolchain::{Binary, disassemble, link};
use std::rc::Rc;

fn run_binary(isa: &Rc<Isa>, binary: &Rc<Binary>, options: machine::Options) -> (String, Status) {
    let mut machine = Machine::new(isa.clone(), binary.clone(), options).unwrap();
    let outcome = machine.run_to_end(b"3\n4\n0\n", Some(200_000_000));
    (String::from_utf8(outcome.stdout).unwrap(), outcome.status)
}

fn run(isa: Isa, text: &str) -> (String, Status) {
    let binary = link(&[&try_assemble(&isa, text).unwrap()], &[]).unwrap();
    run_binary(&Rc::new(isa), &Rc::new(binary), Default::default())
}

fn build(files: &[(&str, &str)], options: Options) -> Program {
    let mut project = Project::new(options);
    for (name, text) in files {
        project.add(name, text, Purpose::of(name));
    }
    let outcome = with_compiler(|compiler| compiler.build(&mut project, &[]));
    outcome.value.unwrap_or_else(|| panic!("{}", summary(&project.files, &outcome.diagnostics)))
}

fn run_program(program: &Program) -> (String, Status) {
    run_binary(&program.isa, &program.binary, Default::default())
}

/// The text of the first block of a kind in a page of the manual.
fn example<'a>(page: &'a str, kind: &str) -> &'a str {
    page.split(&format!("```{kind}\n")).nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn all_four_modes_encode_and_run_through_a_nested_field() {
    let description = format!(
        "{CLASSIC}Fe:m,2;regop,4
         I:GET c1=.Pr,m=.Pm;op=1;e=.Fe;c2=0;c3=0
         S:if m == 0: R[c1] = R[regop]
         S:if m == 1: R[c1] = M32[I]
         S:if m >= 2: R[c1] = M32[R[regop] + I]
         I:SET c1=.Pr,.I=.C;op=2;e=0;c2=0;c3=0
         S:R[c1] = I
         I:SHOW c1=.Pr;op=3;e=0;c2=0;c3=0
         S:M32[0x7FFF0008] = R[c1]
         I:STOP;op=4;e=0;c1=0;c2=0;c3=0
         S:M32[0x7FFF0018] = 0"
    );
    let isa = load(&description);
    let word = |mode: u32, register: u32| 1 << 14 | (mode << 4 | register) << 8 | 1;
    let expected = [word(0, 5), word(1, 0), 64, word(2, 5), word(3, 5), 8];
    assert_eq!(words(&isa, "GET R1,R5\nGET R1,64\nGET R1,[R5]\nGET R1,8[R5]"), expected);
    assert_has(&try_assemble(&isa, "GET R1,[R16]").unwrap_err(), "one of R0, R1, … R15");

    let modes =
        ["R2", "table + 4", "[R3]", "8[R3]"].map(|mode| format!("GET R1,{mode}\nSHOW R1\n"));
    let text =
        format!("SET R2,7\nSET R3,table\n{}STOP\n.data\ntable: DD 10, 20, 30", modes.concat());
    assert_eq!(run(isa, &text), ("7\n20\n10\n30\n".into(), Status::Finished(0)));
}

#[test]
fn an_invented_instruction_assembles_runs_and_disassembles() {
    let invented = "I:MULADD c1=.Pr,c2=.Pr,c3=.Pr;op=0xF0;e=0\nS:R[c1] = R[c1] + R[c2] * R[c3]";
    let isa = load(&format!("{}\n{invented}", landingpad::isa::STANDARD_DESCRIPTION));
    assert_eq!(
        disassemble(&isa, &bytes(&isa, "muladd r1,r2,r3"), &|_| None).text,
        "MULADD R1, R2, R3"
    );
    let text = "MOV R1, 100\nMOV R2, 6\nMOV R3, 7\nMULADD R1, R2, R3\nPRINT R1\nEXIT 0";
    assert_eq!(run(isa, text), ("142\n".into(), Status::Finished(0)));
}

#[test]
fn a_different_instruction_word_runs_a_program() {
    for spare_bits in [1, 9, 17, 41] {
        let isa = load(&format!(
            "FI:code,3;to,2;from,2;spare,{spare_bits}
             Pr:zero;a;b;c
             I:charge to=.Pr <- .I=.C;code=1;from=0;spare=0
             S:R[to] = I
             I:to=.Pr *= from=.Pr;code=2;spare=0
             S:R[to] = R[to] * R[from]
             I:boucle to=.Pr,.I=.O;code=3;from=0;spare=0
             S:R[to] = R[to] - 1; if R[to] != 1: PC = I
             I:écris from=.Pr;code=4;to=0;spare=0
             S:M64[0x7FFF0008] = R[from]
             I:fin;code=5;to=0;from=0;spare=0
             S:M32[0x7FFF0018] = 0"
        ));
        assert_eq!(8 * isa.word_bytes(), 7 + spare_bits);
        let text = "charge a <- 1\ncharge b <- 10\nencore: a *= b\nboucle b, encore\nécris a\nfin";
        assert_eq!(run(isa, text), ("3628800\n".into(), Status::Finished(0)));
    }
}

#[test]
fn an_instruction_with_no_meaning_faults_by_name() {
    let (_, Status::Faulted(fault)) = run(load(CLASSIC), "ADD R1,R2,R3") else { panic!() };
    assert_has(&fault.diagnostic().title, "ADD");
}

#[test]
fn the_stored_binary_runs() {
    let binary = Rc::new(Binary::from_bytes(super::formats::BINARY).unwrap());
    let ran = run_binary(&Rc::new(Isa::standard()), &binary, Default::default());
    assert_eq!(ran, ("stored sample\n".into(), Status::Finished(0)));
}

#[test]
fn the_manuals_examples_run() {
    let isa = load(example(include_str!("../../../docs/isa.md"), "isa"));
    assert_eq!(run(isa, "BUMP R5, 40\nBUMP R5, 2\nQUIT R5").1, Status::Finished(42));
    let hello = example(include_str!("../../../docs/assembly.md"), "asm");
    let ran = run_program(&build(&[("hello.asm", hello)], Options::default()));
    assert_eq!(ran, ("Hello, world\n".into(), Status::Finished(0)));
}

#[test]
fn assembly_and_c_call_each_other() {
    let c =
        "#include <stdio.h>\nlong twice(long (*)(long), long); extern long calls;\nlong bias = 1;
             long R1(long n) { return n * 10; }
             int main(void) { long n = twice(R1, 4); printf(\"%ld %ld\\n\", n, calls); return 3; }";
    let assembly = ".export twice, calls\n.import bias, @R1
        twice: ENTER 16\nSTORE64 -8[FP], R1\nMOV R1, R2\nCALL @R1\nLOAD64 R2, -8[FP]\nCALL R2
        LOAD64 R2, bias\nADD64 R1, R1, R2\nMOV R2, 2\nSTORE64 calls, R2\nLEAVE\nRET\n.bss\ncalls: DR 2";
    for options in ALL_OPTIONS {
        let ran = run_program(&build(&[("main.c", c), ("twice.asm", assembly)], options));
        assert_eq!(ran, ("401 2\n".into(), Status::Finished(3)));
    }
}

/// The examples that compile and that use the standard description.
pub fn examples() -> Vec<Case> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap();
    let cases = folder.map(|entry| entry.unwrap().path()).filter_map(|path| {
        let Purpose::Source(language) = Purpose::of(path.to_str()?) else { return None };
        let is_standard = !path.with_extension("isa").exists();
        is_standard.then(|| Case::new(language, &std::fs::read_to_string(&path).unwrap()))
    });
    let cases: Vec<_> = cases.filter(|case| !case.diagnostics().contains("Error")).collect();
    assert!(cases.len() >= 15);
    cases
}

#[test]
fn each_example_runs_alike_at_any_load_address_and_on_either_alu() {
    let mut random = fastrand::Rng::with_seed(6);
    for case in examples() {
        let prints_its_address = case.source.contains("loaded at");
        let program = case.build(Options::default()).unwrap();
        let status = |status| {
            if let Status::Faulted(fault) = status {
                Status::Finished(fault.exit_status())
            } else {
                status
            }
        };
        let (expected, expected_status) = run_program(&program);
        for alu in [Alu::Fast, Alu::Fast, Alu::Serial] {
            let load_address = random.u64(0x100..0x600_0000) * 16;
            let options = machine::Options { load_address, alu, ..Default::default() };
            let (output, ended) = run_binary(&program.isa, &program.binary, options);
            let moved = expected
                .replace(&machine::DEFAULT_LOAD_ADDRESS.to_string(), &load_address.to_string());
            assert_eq!(
                (&output, status(ended)),
                (
                    if prints_its_address { &moved } else { &expected },
                    status(expected_status.clone())
                ),
                "{load_address:#x}\n{}",
                case.source
            );
        }
    }
}

#[test]
fn the_shown_assembly_of_each_example_assembles_to_the_binary_that_runs() {
    for case in examples().iter().filter(|case| case.language != Language::Asm) {
        for options in &ALL_OPTIONS[..2] {
            let shown = case.emit(View::Asm, *options, Extent::File).unwrap();
            let (ran, rebuilt) =
                (case.build(*options).unwrap(), build(&[("shown.asm", &shown)], *options));
            let image = |it: &Binary| {
                (
                    it.text.clone(),
                    it.rodata.clone(),
                    it.data.clone(),
                    it.entry,
                    it.relocations.clone(),
                )
            };
            assert!(image(&ran.binary) == image(&rebuilt.binary), "{}", case.source);
        }
    }
}
