//! MiniOS's conversions between doubles and text, against glibc and CPython.

use crate::harness::{Case, Target, oracle_cpython, oracle_gcc};
use landingpad::pipeline::{Language, Options};

#[test]
fn printf_and_strtod_match_glibc() {
    let source = r#"
        #include <errno.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        const char *formats[] = {"%f", "%.0f", "%#.0f", "%e", "%.0e", "%#.0E", "%g", "%#g", "%.0g", "%.17G",
            "%a", "%.0a", "%.3A", "%#.0a", "%.20a", "%.1200f", "%.1200e", "%.1200g"};
        const char *texts[] = {"0", "-0", " +1.5x", ".5", "5.", ".", "1e", "1e+", "2.5", "0.00001", "0.0001",
            "99999.95", "1e15", "123456789", "1e308", "1e309", "1e-320", "1e-400", "3.4e39", "1e-46", "inf",
            "-Infinity", "infinit", "nan", "nan(ab_1)", "nan(", "0x", "0x1", "0x.8p1", "0X1.FFFFFFFFFFFFF8p1023",
            "0x1p-1074", "0x1p-1075", "0x1.8p-1074", "0x1.00000000000008p0", "0x1.000001p0", "0x1.f8p0",
            "0x1.0000000000000800000000000000000001p0", "0x0p99999999999", "1e99999999999999999999", "0.1", ""};
        int main() {
            for (int i = 0; i < sizeof texts / sizeof *texts; i++) {
                char *end;
                errno = 0;
                double value = strtod(texts[i], &end);
                printf("%s: %d %d ", texts[i], (int)(end - texts[i]), errno);
                printf("%a", strtof(texts[i], NULL));
                for (int j = 0; j < sizeof formats / sizeof *formats; j++) putchar(' '), printf(formats[j], value);
                putchar('\n');
            }
        }"#;
    let ours = Case::new(Language::C, source).run(Target::Vcpu, Options::default()).stdout;
    let theirs = oracle_gcc(&Case::new(Language::C, source)).stdout;
    assert_eq!(ours.lines().count(), 41);
    for (ours, theirs) in ours.split([' ', '\n']).zip(theirs.split([' ', '\n'])) {
        assert_eq!(ours, theirs);
    }
}

#[test]
fn the_shortest_form_matches_cpython() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut values = vec![
        0.0,
        -0.0,
        0.1,
        1e15,
        1e16,
        1e-4,
        1e-5,
        5e-324,
        f64::MAX,
        f64::NEG_INFINITY,
        -f64::NAN,
    ];
    values.extend((0..100).map(|_| rng.f64() * 10f64.powi(rng.i32(-8..20))));
    let (mut program, mut script) =
        (".bss\ntext: DR 10\n".to_string(), "import struct\n".to_string());
    for (index, value) in values.iter().enumerate() {
        let bits = value.to_bits() as i64;
        program += &format!(
            ".data\nb{index}: DQ 12, {bits}, 'r', -1, 0, text, 39\n.text\nREQUEST b{index}\n"
        );
        program += &format!("LOAD64 R1, b{index}\nSTORE8 text[R1], R0\nPUTS text\nPUTC 10\n");
        script += &format!("print(*struct.unpack('d', struct.pack('q', {bits})))\n");
    }
    let ours = super::output(super::load(&(program + "EXIT 0"), Default::default()));
    assert_eq!(ours, oracle_cpython(&Case::new(Language::Python, &script)).stdout);
}
