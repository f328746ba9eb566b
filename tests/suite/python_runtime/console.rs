//! Where the console differs from CPython's on Linux, on purpose.

use crate::harness::{Case, Target};
use landingpad::pipeline::{Language, Options};

#[test]
fn input_is_read_as_people_save_it() {
    let case = Case::new(Language::Python, "print([input(), input(), input()])");
    let ran = case.stdin("\u{feff}12\r\nné\r\nlast").run(Target::Vcpu, Options::default());
    assert_eq!(ran.stdout, "['12', 'né', 'last']\n");
}
