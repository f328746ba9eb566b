//! Random conversions for `printf` and `scanf`, compared with the host's C library.

use crate::harness::{Case, Target, oracle_gcc, program_count};
use fastrand::Rng;
use landingpad::pipeline::{Language, Options};

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Each statement prints one line.
fn assert_matches_host(statement: fn(&mut Rng) -> String) {
    let mut rng = Rng::with_seed(7);
    let statements: Vec<String> = (0..program_count(1500)).map(|_| statement(&mut rng)).collect();
    let headers = "#include <limits.h>\n#include <math.h>\n#include <stdio.h>\n";
    let source = format!("{headers}int main(void) {{\n{}\n}}\n", statements.join("\n"));
    let case = Case::new(Language::C, &source);
    let (ours, host) = (case.run(Target::Vcpu, Options::default()), oracle_gcc(&case));
    assert_eq!(ours.stdout.lines().count(), statements.len(), "{}", ours.stderr);
    assert_eq!(host.stdout.lines().count(), statements.len());
    for ((ours, host), statement) in ours.stdout.lines().zip(host.stdout.lines()).zip(&statements) {
        assert_eq!(ours, host, "{statement}");
    }
}

fn printf_statement(rng: &mut Rng) -> String {
    let flags: String = "-+ #0".chars().filter(|_| rng.u8(..4) == 0).collect();
    let width = pick(rng, &["", "", "1", "5", "12", "*"]);
    let precision = pick(rng, &["", "", ".", ".0", ".3", ".10", ".40"]);
    let random_double = format!("{:e}", (rng.f64() - 0.5) * 10f64.powi(rng.i32(-20..20)));
    let (conversions, values): (&[&str], &[&str]) = match rng.u8(..6) {
        0 => (
            &["d", "i", "u", "o", "x", "X", "hd", "hhd", "hx", "hhu"],
            &["0", "-1", "300", "70000", "INT_MIN"],
        ),
        1 => (&["ld", "lu", "lx", "lld", "zu"], &["0L", "-7L", "LONG_MIN", "LONG_MAX"]),
        2 => (&["s"], &["\"hello\"", "\"\"", "(char *)0"]),
        3 => (&["p"], &["(void *)0", "(void *)255"]),
        _ => (
            &["f", "F", "e", "E", "g", "G", "a", "A", "lf"],
            &[
                "0.0",
                "-0.0",
                "2.5",
                "0.125",
                "1e100",
                "5e-324",
                "-INFINITY",
                "NAN",
                &random_double,
                &random_double,
            ],
        ),
    };
    let (conversion, value) = (pick(rng, conversions), pick(rng, values));
    let star = if width == "*" { pick(rng, &["9, ", "-9, "]) } else { "" };
    let arguments =
        format!("\"[%{flags}{width}{precision}{conversion}]%3c%%\", {star}{value}, 'c'");
    if rng.u8(..4) > 0 {
        return format!("printf(\" %d\\n\", printf({arguments}));");
    }
    let capacity = rng.usize(..12);
    format!(
        "{{ char text[12] = \"\"; printf(\"%s %d\\n\", text, snprintf(text, {capacity}, {arguments})); }}"
    )
}

fn scanf_statement(rng: &mut Rng) -> String {
    const CONVERSIONS: [&str; 15] = [
        "d", "i", "x", "o", "u", "ld", "hd", "hhd", "f", "lf", "s", "c", "[a-f0-9]", "[^ ]",
        "[]x-]",
    ];
    const PIECES: [&str; 16] = [
        "0",
        "x",
        "1",
        "9",
        "12",
        "99999999999",
        "-",
        "+",
        ".",
        "e",
        " ",
        ",",
        "a",
        "inf",
        "nan",
        "]",
    ];
    let mut field = || {
        let before = pick(rng, &["", "", "", " ", ","]);
        format!("{before}%{}{}", pick(rng, &["", "", "1", "3"]), pick(rng, &CONVERSIONS))
    };
    let format = field() + &field();
    let input: String = (0..rng.usize(..7)).map(|_| pick(rng, &PIECES)).collect();
    let call = format!("sscanf(\"{input}\", \"{format}%n\", a, b, &used)");
    format!(
        "{{ long a[9] = {{0}}, b[9] = {{0}}; int used = -1, count = {call}; \
         printf(\"%d %d %lx %lx\\n\", count, used, a[0], b[0]); }}"
    )
}

#[test]
fn printf_matches_the_host() {
    assert_matches_host(printf_statement);
}

#[test]
fn scanf_matches_the_host() {
    assert_matches_host(scanf_statement);
}
