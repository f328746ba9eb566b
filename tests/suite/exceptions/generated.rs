//! Generated programs print what CPython prints for their translations, on all six combinations of
//! scheme and target.

use super::generator::generate;
use super::translations::{to_c, to_python};
use crate::harness::{ALL_OPTIONS, Case, TARGETS, Target, oracle_cpython, program_count};
use landingpad::pipeline::Language;

const PROGRAMS_IN_A_FILE: u64 = 10;
/// Half are in C and half in C--.
const QUICK_SAMPLE: u64 = 40;

fn check(language: Language) {
    let is_c = language == Language::C;
    let count = program_count(QUICK_SAMPLE) / 2;
    for file in 0..count.div_ceil(PROGRAMS_IN_A_FILE) {
        let seeds = file * PROGRAMS_IN_A_FILE..(file + 1) * PROGRAMS_IN_A_FILE;
        let programs: Vec<_> = seeds
            .clone()
            .map(|seed| generate(2 * seed + u64::from(is_c), is_c, seed + 1 == seeds.end))
            .collect();
        let expected = oracle_cpython(&Case::new(Language::Python, &to_python(&programs, is_c)));
        assert!(matches!(expected.status, 0 | 134), "{}", expected.stderr);
        let case = Case::new(language, &to_c(&programs, is_c));
        for (target, options) in
            TARGETS.into_iter().flat_map(|target| ALL_OPTIONS.map(|options| (target, options)))
        {
            // Native builds are slow, so there the files take turns at the two levels.
            if target != Target::Vcpu && options.optimize != (file % 2 == 0) {
                continue;
            }
            let ran = case.run(target, options);
            let agreeing = ran
                .stdout
                .lines()
                .zip(expected.stdout.lines())
                .take_while(|(got, wanted)| got == wanted);
            let program = agreeing.filter(|(line, _)| line.starts_with("program")).last();
            assert!(
                (ran.status, &ran.stdout) == (expected.status, &expected.stdout),
                "{}\nfile {file} differs in {program:?} on {target:?} with {options:?}: status {}\n{}",
                case.source,
                ran.status,
                ran.stderr
            );
        }
    }
}

#[test]
fn c_programs_agree_with_cpython() {
    check(Language::C);
}

#[test]
fn cmm_programs_agree_with_cpython() {
    check(Language::Cmm);
}
