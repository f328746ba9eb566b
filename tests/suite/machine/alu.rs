use super::random::EDGES;
use super::{load, output};
use landingpad::isa::semantics::{BinaryOp, Operation, Width};
use landingpad::machine::{Alu, Options, serial};

#[test]
fn the_two_alus_agree_on_edge_and_random_values() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut values: Vec<u64> =
        EDGES.iter().flat_map(|&edge| [edge as u64, (edge as u64).wrapping_add(1)]).collect();
    values.extend((0..20).map(|_| (rng.i64(..) >> rng.u32(..64)) as u64));
    for (name, operation) in Operation::NAMED {
        for op in [operation.at(Width::W32), operation.at(Width::W64)] {
            assert_eq!(op.name(), format!("{name}{}", op.width.bits()));
            for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                assert_eq!(
                    serial::apply(op, a, b),
                    op.apply(a, b),
                    "{}({a:#x}, {b:#x})",
                    op.name()
                );
            }
        }
    }
}

#[test]
fn classic_instructions_leave_a_carry_and_a_second_result() {
    let source = "MOV R2, 0xFFFFFFFF\nMOV R3, 3
        ADD R1, R2, R3\nPRINT R1\nGETCARRY R1\nPRINT R1
        SUB R1, R3, 1\nPRINT R1\nGETCARRY R1\nPRINT R1
        MUL R1, R2, R3\nPRINT64 R1\nGETHIGH R1\nPRINT R1
        DIV R1, R2, 10\nPRINT R1\nGETHIGH R1\nPRINT R1
        SHR R1, R2, 28\nPRINT R1\nSHL R1, R2, 32\nPRINT R1\nEXIT 0";
    for alu in [Alu::Fast, Alu::Serial] {
        let printed = output(load(source, Options { alu, ..Options::default() }));
        assert_eq!(printed.replace('\n', " "), "2 1 2 0 4294967293 2 429496729 5 15 0 ");
    }
}

#[test]
fn the_serial_alu_shows_the_carry_rippling() {
    let mut machine = load("MOV R2, 3\nADD32 R1, R2, 1\nEXIT 0", Options::default());
    machine.run(1);
    let [(op, left, right)] = machine.next_operations()[..] else { panic!("one operation") };
    let trace = serial::trace(op, left, right);
    let carries: Vec<bool> = trace.steps.iter().map(|step| step.carry).take(4).collect();
    assert_eq!(
        (trace.result, trace.steps.len(), carries),
        (Some(4), 32, vec![true, true, false, false])
    );
    assert_eq!(trace.steps[1].action, "1 + 0 + carry 1 = 0, carry 1");

    let division = serial::trace(BinaryOp::named("divu32").unwrap(), 13, 4);
    let last = division.steps.last().unwrap();
    assert!(last.result.ends_with("0011") && last.second.as_ref().unwrap().ends_with("0001"));
}
