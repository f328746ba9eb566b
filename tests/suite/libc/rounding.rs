//! The common functions of `math.h` agree with the host's to the last digit, nearly always.

use crate::harness::{Case, Target, oracle_gcc};
use landingpad::pipeline::{Language, Options};

const SAMPLES: usize = 1000;
const EXPRESSIONS: [&str; 14] = [
    "pow(1 + x / 100, i % 40)",
    "pow(x, 1.0 / 3)",
    "pow(-10, i % 41 - 20)",
    "exp(x * (i % 60 - 30))",
    "log(x)",
    "log10(x)",
    "sin(x)",
    "cos(x * 100)",
    "tan(x)",
    "asin(x / 20)",
    "acos(x / 10 - 1)",
    "atan(x)",
    "atan2(x - 10, 7 - i % 15)",
    "fma(x, x, -x * x)",
];

/// glibc itself rounds about one result in a thousand the wrong way.
#[test]
fn last_digits_match_the_host() {
    let prints: String = EXPRESSIONS.map(|it| format!("printf(\"%a\\n\", {it});")).concat();
    let source = format!(
        "#include <math.h>\n#include <stdio.h>
        int main(void) {{ for (int i = 0; i < {SAMPLES}; i++) {{ double x = (i + 1) / 50.0; {prints} }} }}"
    );
    let case = Case::new(Language::C, &source);
    let (ours, host) = (case.run(Target::Vcpu, Options::default()), oracle_gcc(&case));
    assert_eq!(ours.stdout.lines().count(), SAMPLES * EXPRESSIONS.len(), "{}", ours.stderr);
    let mut differences = EXPRESSIONS.map(|it| (it, 0));
    for (index, (ours, host)) in ours.stdout.lines().zip(host.stdout.lines()).enumerate() {
        differences[index % EXPRESSIONS.len()].1 += usize::from(ours != host);
    }
    assert!(differences.iter().all(|it| it.1 <= SAMPLES / 200), "{differences:?}");
}
