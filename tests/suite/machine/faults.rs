use super::{load, load_with};
use landingpad::isa::Isa;
use landingpad::machine::{Access, FaultKind, Options, Status};
use std::rc::Rc;

/// The fault that a program ends in, its exit status and its source line.
fn fault(source: &str) -> (FaultKind, u8, u32) {
    match load(source, Options::default()).run_to_end(b"", None).status {
        Status::Faulted(fault) => {
            (fault.kind.clone(), fault.exit_status(), fault.backtrace[0].line)
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_fault_has_its_kind_status_and_line() {
    use FaultKind::*;
    let null = NullPointer { access: Access::Read, address: 8 };
    assert_eq!(fault("NOP\nLOAD64 R1, 8[R5]\nEXIT 0"), (null, 139, 2));
    let wild = Unmapped { access: Access::Write, address: 1 << 40 };
    assert_eq!(fault("MOV R1, 0x10000000000\nSTORE8 [R1], R1"), (wild, 139, 2));
    assert_eq!(fault("here: STORE8 here, R1"), (WriteToCode { address: 0x10000 }, 139, 1));
    assert_eq!(fault("NOP\nNOP\nREM32 R1, R1, R0"), (DivisionByZero, 136, 3));
    assert_eq!(fault("NOP\nDIV64 R0, R1, 0"), (DivisionByZero, 136, 2));
    assert_eq!(fault("NOP\nNOP"), (RanOffTheEnd, 139, 2));
    assert_eq!(fault("NOP\nRET\nNOP"), (BadJump { target: 0, is_return: true }, 139, 2));
    assert_eq!(fault("NOP\nCALL R9\nNOP"), (BadJump { target: 0, is_return: false }, 139, 2));
    assert_eq!(fault("NOP\nNOP\nDD 0xFF"), (UnknownInstruction { word: 0xff }, 132, 2));
    assert_eq!(fault("NOP\nTRAP"), (Trap, 132, 2));
    assert_eq!(fault("again: PUSH R1\nJUMP again"), (StackOverflow, 139, 1));
    assert_eq!(fault("ENTER 9000000\nSTORE8 [SP], R1"), (StackOverflow, 139, 2));
    let literal = fault(".rodata\nword: DS \"hi\"\n.text\nSTORE8 word, R1");
    assert!(matches!(literal, (WriteToConstant { .. }, 139, 4)), "{literal:?}");
}

#[test]
fn a_faulting_instruction_changes_nothing() {
    // The first of ENTER's two stores would succeed.
    let source = ".rodata\nDQ 1, 2\nbottom:\n.text\nMOV SP, bottom + 8\nMOV RA, 7\nENTER 0";
    let mut machine = load(source, Options::default());
    machine.run(2);
    let registers = machine.registers().to_vec();
    assert!(matches!(machine.run(9), Status::Faulted(_)));
    assert_eq!((machine.registers(), machine.steps()), (&registers[..], 2));
    assert_eq!(machine.read(machine.layout().stack.start, 8), Some(&[0; 8][..]));
}

#[test]
fn endless_recursion_gets_a_short_backtrace() {
    let source = "main: ENTER 0\n  PRINT 1\n  CALL down\ndown: ENTER 0\n  CALL down\n";
    let (mut machine, files) = load_with(Rc::new(Isa::standard()), source, Options::default());
    let outcome = machine.run_to_end(b"", None);
    let Status::Faulted(fault) = outcome.status else { panic!("{outcome:?}") };
    let report = fault.report(&files, false);
    assert_eq!(outcome.stdout, b"1\n");
    assert!(report.contains("stack overflow") && report.contains("down: ENTER 0"), "{report}");
    assert!(report.contains("test.asm:5 (52") && report.ends_with("test.asm:3\n"), "{report}");
}
