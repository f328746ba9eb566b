//! Random programs must print what CPython prints, the types of their exceptions included.

use super::generator::program;
use super::python;
use crate::harness::{ALL_OPTIONS, Ran, Target, oracle_cpython, program_count};
use crate::python_runtime::memory::run_collecting_always;

fn difference(ran: &Ran, expected: &Ran) -> Option<String> {
    let lines = ran.stdout.lines().zip(expected.stdout.lines());
    let first = lines.clone().find(|(got, wanted)| got != wanted);
    let error = ran.stderr.lines().find(|line| line.contains("Error"));
    (ran.stdout != expected.stdout || ran.status != expected.status)
        .then(|| format!("status {}, {error:?}, first (got, wanted): {first:?}", ran.status))
}

#[test]
fn random_programs_agree_with_cpython() {
    let mut failures = Vec::new();
    for seed in 0..program_count(9) {
        let case = python(&program(seed));
        let expected = oracle_cpython(&case);
        assert_eq!(expected.status, 0, "seed {seed} is no valid program:\n{}", expected.stderr);
        // The two levels, under one scheme each; the other way round for every second program.
        let options = &ALL_OPTIONS[seed as usize % 2 * 2..][..2];
        let runs = [
            case.run(Target::Vcpu, options[0]),
            case.run(Target::Vcpu, options[1]),
            run_collecting_always(&case, options[seed as usize / 2 % 2]),
        ];
        for (index, ran) in runs.iter().enumerate() {
            failures.extend(
                difference(ran, &expected).map(|why| format!("seed {seed}, run {index}: {why}")),
            );
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
