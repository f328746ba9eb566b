//! Each program in `sweeps/` tries a family of operations on thousands of values.

use crate::harness::{Case, Target, oracle_cpython};
use landingpad::pipeline::{Language, Options};

fn assert_matches_cpython(sweep: &str) {
    let case =
        Case::new(Language::Python, &format!("{}{sweep}", include_str!("sweeps/prelude.py")));
    let (ours, cpython) = (case.run(Target::Vcpu, Options::default()), oracle_cpython(&case));
    assert_eq!(cpython.status, 0, "{}", cpython.stderr);
    for (ours, cpython) in ours.stdout.lines().zip(cpython.stdout.lines()) {
        assert_eq!(ours, cpython);
    }
    assert_eq!((ours.status, ours.stdout.len()), (0, cpython.stdout.len()), "{}", ours.stderr);
}

macro_rules! sweeps {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            assert_matches_cpython(include_str!(concat!("sweeps/", stringify!($name), ".py")));
        }
    )*};
}

sweeps!(operators, floats, formatting, slices, strings, collections, modules);
