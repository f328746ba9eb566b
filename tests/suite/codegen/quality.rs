//! The shapes of code that the virtual CPU's speed depends on.

use crate::harness::{Case, Target, options, oracle_gcc};
use landingpad::ir::Scheme;
use landingpad::pipeline::{Extent, Language, View};

/// The mnemonics of the source's first function, at `-O1`.
fn mnemonics(source: &str) -> Vec<String> {
    let text = Case::new(Language::C, source)
        .emit(View::Asm, options(Scheme::Tables, true), Extent::File)
        .unwrap();
    let body = text
        .split(".text")
        .nth(1)
        .unwrap()
        .split(".rodata")
        .next()
        .unwrap()
        .split(".table")
        .next()
        .unwrap();
    let first_words = body
        .lines()
        .skip(1)
        .filter(|line| line.starts_with(' '))
        .filter_map(|line| line.split_whitespace().next());
    first_words.filter(|word| word.starts_with(char::is_uppercase)).map(str::to_owned).collect()
}

#[test]
fn a_leaf_has_no_frame_and_folds_its_addresses() {
    let source = "struct P { long x, y; }; long f(struct P *p, long i) { return p[i + 1].y; }";
    assert_eq!(mnemonics(source), ["INDEX16", "LOAD64", "RET"]);
}

#[test]
fn a_loop_ends_in_its_test() {
    let code = mnemonics(
        "long f(long *p, long n) { long sum = 0; for (long i = 0; i < n; i++) sum += p[i]; return sum; }",
    );
    assert!(
        code.windows(5).any(|it| it == ["INDEX8", "LOAD64", "ADD64", "ADD64", "BLT64"]),
        "{code:?}"
    );
    assert!(!code.contains(&"JUMP".to_owned()), "{code:?}");
}

#[test]
fn an_early_return_comes_before_the_frame() {
    let code =
        mnemonics("int g(int); int f(int n) { if (n < 2) return n; return g(n - 1) + g(n - 2); }");
    let recursion = [
        "ENTER", "STORE64", "ADD32", "CALL", "STORE64", "LOAD64", "ADD32", "CALL", "LOAD64",
        "ADD32", "LEAVE", "RET",
    ];
    assert!(code.windows(recursion.len()).any(|it| it == recursion), "{code:?}");
    assert_eq!(code.len(), recursion.len() + 2, "{code:?}");
}

#[test]
fn a_rare_call_costs_the_usual_path_nothing() {
    let code = mnemonics(
        "__attribute__((cold)) void grow(void); long f(long *p, long n) { if (*p == 0) grow(); return *p + n; }",
    );
    let usual = code.split(|word| word == "RET").next().unwrap();
    assert_eq!(usual, ["LOAD64", "BEQ64", "LOAD64", "ADD64"], "{code:?}");
}

#[test]
fn a_dense_switch_is_one_table() {
    let cases: String = (0..12).map(|case| format!("case {case}: g{case}(); break;")).collect();
    let code = mnemonics(&format!("void f(unsigned char n) {{ switch (n) {{ {cases} }} }}"));
    assert!(code.windows(4).any(|it| it == ["BGEU64", "INDEX4", "LOADU32", "JUMP"]), "{code:?}");
}

/// More values are live than liveness analysis follows, so most of them stay in the frame.
#[test]
fn a_thousand_live_variables_keep_their_values() {
    let declare: String = (0..1000)
        .map(|i| format!("long v{i} = next(); if (v{i} % 3 == 0) v{i} += next();\n"))
        .collect();
    let sum: String = (0..1000).map(|i| format!("sum = (sum * 3 + v{i}) % 1000003;\n")).collect();
    let source = format!(
        "#include <stdio.h>\nlong n; __attribute__((noinline)) long next(void) {{ return n += 7; }}
         int main(void) {{ long sum = 0; {declare}{sum} printf(\"%ld\", sum); }}"
    );
    let case = Case::new(Language::C, &source);
    let expected = oracle_gcc(&case);
    for target in [Target::Vcpu, Target::Gcc] {
        assert_eq!(case.run(target, options(Scheme::Tables, true)), expected, "{target:?}");
    }
}
