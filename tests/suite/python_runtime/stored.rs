//! Stored objects call the runtime by name and read its layouts, so neither may change under them.

use crate::harness::{Case, oracle_cpython, with_compiler};
use landingpad::pipeline::{Language, Options, Project};
use landingpad::toolchain::Object;

#[test]
fn a_stored_object_runs_with_todays_runtime() {
    let case = Case::new(Language::Python, include_str!("samples/version1.py"));
    let object = Object::from_bytes(include_bytes!("samples/version1.o")).unwrap();
    let mut project = Project::new(Options::default());
    let program = with_compiler(|compiler| compiler.build(&mut project, &[object]));
    assert_eq!(case.simulate(&program.value.unwrap()), oracle_cpython(&case));
}
