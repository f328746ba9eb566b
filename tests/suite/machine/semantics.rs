//! Instructions invented with `S` lines.

use super::{load_with, output};
use landingpad::diagnostics::{FileId, Files};
use landingpad::isa::{Isa, STANDARD_DESCRIPTION};
use landingpad::machine::{Alu, FaultKind, Machine, Options, Status};
use std::rc::Rc;

fn description(meaning: &str) -> String {
    format!("{STANDARD_DESCRIPTION}\nI:NEW c1=.Pr,c2=.Pr;op=0xF0;e=0;c3=0\n{meaning}\n")
}

/// Runs `NEW R1, R2` with 7 in R1 and 3 in R2, then prints both.
fn try_out(meaning: &str, alu: Alu) -> Machine {
    let isa = Isa::load(&description(meaning), FileId::NONE).unwrap();
    let source = "MOV R1, 7\nMOV R2, 3\nNEW R1, R2\nPRINT64 R1\nPRINT64 R2\nEXIT 0";
    load_with(Rc::new(isa), source, Options { alu, ..Options::default() }).0
}

#[test]
fn statements_read_the_state_from_before_the_instruction() {
    for (meaning, expected) in [
        ("S:R[c1] = R[c2]; R[c2] = R[c1]", "3 7 "),
        ("S:R[c1] = 1 + R[c1] * R[c2] - -2 << 1 | 1\nS:R[c2] = !R[c1] + ~R[c2] % 3", "49 -1 "),
        ("S:R[c1] = R[c1] > R[c2] ? 100 - R[c1] : 0", "93 3 "),
        ("S:R[c1] = 1; if R[c1] == 7: R[c1] = 2; if R[c1] == 1: R[c2] = 9", "2 3 "),
        ("S:R[c1] = 5; if R[c2] == 0: R[c1] = 6", "5 3 "),
        ("S:M64[SP - 8] = R[c1]; R[c2] = M64[SP - 8]; R[0] = 4; R[c1] = R[0]", "0 0 "),
        ("S:R[c1] = 0; if R[c1]: PC = NEXT + 4", "3 "),
        ("S:if R[c1]: PC = NEXT + 4; if R[c1] < R[c2]: PC = 0", "3 "),
        ("S:if R[c2] == 3: PC = PC + R[c2] + 5", "3 "),
        (
            "S:if R[c2] == 0: trap; R[c1 + 1] = ftoi64(fsqrt64(itof64(81))) # the next register",
            "7 9 ",
        ),
    ] {
        for alu in [Alu::Fast, Alu::Serial] {
            assert_eq!(output(try_out(meaning, alu)).replace('\n', " "), expected, "{meaning}");
        }
    }
}

#[test]
fn an_instruction_faults_before_it_writes() {
    for (meaning, kind) in [
        ("S:R[c1] = 0; M64[SP - 8] = 1; R[c2] = 1 / (R[c2] - 3)", FaultKind::DivisionByZero),
        ("S:R[c1] = 0; M64[SP - 8] = 1; if R[c2]: trap", FaultKind::Trap),
        ("", FaultKind::NoMeaning { mnemonic: "NEW".into() }),
    ] {
        let mut machine = try_out(meaning, Alu::Fast);
        let Status::Faulted(fault) = machine.run(100) else { panic!("{meaning}") };
        assert_eq!((&fault.kind, machine.registers()[1], machine.steps()), (&kind, 7, 2));
        assert_eq!(machine.read(machine.registers()[63] - 8, 1), Some(&[0][..]));
    }
}

#[test]
fn mistakes_are_located() {
    let (deep, long) = (
        format!("S:R[c1] = {}1", "(".repeat(100_000)),
        format!("S:R[c1] = 1{}", "+1".repeat(100_000)),
    );
    for (meaning, title, place) in [
        ("S:R[c1] = R[c4]", "`c4` means nothing", "c4"),
        ("S:c1 = 3", "cannot be assigned", "c1"),
        ("S:R[c1] = add(1, 2)", "no operation `add`", "add"),
        ("S:R[R[c1]] = 0", "may depend only on fields", "R"),
        ("S:if R[c1]: M8[SP] = 0", "a store cannot depend", "M8"),
        ("S:R[c1] = 1 2", "expected `;`", "2"),
        ("S:R[c1] = 0x1FFFFFFFFFFFFFFFF", "not a 64-bit number", "0x1FFFFFFFFFFFFFFFF"),
        (&deep, "nested too deeply", "("),
        (&long, "does too much", "+"),
    ] {
        let mut files = Files::default();
        let file = files.add("test.isa", &description(meaning));
        let error = &Isa::load(&files[file].text, file).unwrap_err()[0];
        assert!(error.title.contains(title), "{}", error.title);
        assert_eq!(files.text(error.span()), place);
    }
}

#[test]
fn the_largest_instructions_have_enough_temporaries() {
    let jumps = "S:if R[c1]: PC = NEXT\n".repeat(20);
    let swaps = "S:if R[c2]: R[c1] = R[c2]; if R[c1]: R[c2] = R[c1]\n".repeat(10);
    assert_eq!(output(try_out(&jumps, Alu::Fast)), "7\n3\n");
    assert_eq!(output(try_out(&swaps, Alu::Fast)), "3\n7\n");
}
