//! The collector keeps all that is reachable, and running out of memory is an ordinary exception.

use crate::harness::{ALL_OPTIONS, Case, Ran, Target, oracle_cpython};
use landingpad::pipeline::{Language, Options};
use landingpad::toolchain::Segment;
use std::rc::Rc;

/// Runs the case on the virtual CPU with the runtime's `py_collect_always` switched on.
pub fn run_collecting_always(case: &Case, options: Options) -> Ran {
    let mut program = case.build(options).unwrap();
    let binary = Rc::get_mut(&mut program.binary).unwrap();
    let switch = binary.symbol("py_collect_always").unwrap();
    // The switch is in `.bss`. Stretching `.data` over it gives it a starting value.
    let offset = (switch - binary.segment(Segment::Data).start) as usize;
    binary.data.resize(offset, 0);
    binary.data.push(1);
    case.simulate(&program)
}

#[test]
fn nothing_is_lost_when_every_allocation_collects() {
    let case = Case::new(Language::Python, include_str!("allocating.py"));
    let cpython = oracle_cpython(&case);
    assert_eq!(cpython.status, 0, "{}", cpython.stderr);
    for options in ALL_OPTIONS {
        assert_eq!(run_collecting_always(&case, options), cpython, "{options:?}");
    }
}

fn run(source: &str) -> Ran {
    Case::new(Language::Python, source).run(Target::Vcpu, Options::default())
}

#[test]
fn endless_allocation_ends_in_memory_error() {
    for step in ["kept.append([0] * 100)", "kept = kept + kept", "kept.append('x' * 100000)"] {
        let ran = run(&format!("print('start')\nkept = [0]\nwhile True:\n    {step}\n"));
        assert_eq!((ran.stdout.as_str(), ran.status), ("start\n", 1), "{step}");
        assert!(ran.stderr.ends_with("line 4, in <module>\nMemoryError\n"), "{}", ran.stderr);
    }
}

#[test]
fn a_program_goes_on_after_memory_error() {
    let ran = run("
def fill():
    kept = []
    try:
        while True:
            kept.append(str(len(kept)) * 200)
    except MemoryError:
        print('full', [len(kept) > 100000])
    kept.clear()
fill()
print(len([0] * 5000000))
for size in [10 ** 9, 10 ** 18]:
    for item in ['ab', [1]]:
        try:
            print(len(item * size))
        except MemoryError:
            print('refused')
");
    assert_eq!(
        ran.stdout,
        format!("full [True]\n5000000\n{}", "refused\n".repeat(4)),
        "{}",
        ran.stderr
    );
}
