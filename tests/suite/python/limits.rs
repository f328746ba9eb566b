//! Nesting just below its limit and far above, and flat chains of thousands of terms.

use super::{front_end, python};
use crate::harness::{Target, options};
use landingpad::diagnostics::limits::NESTING;
use landingpad::ir::Scheme;

/// WebAssembly's stack, which the front end must fit in.
fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

fn nested(depth: usize) -> [String; 9] {
    let around = |open: &str, inner: &str, close: &str| {
        format!("x = {}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let blocks = |header: &str| {
        let lines = (0..depth.min(1000)).map(|level| format!("{}{header}\n", " ".repeat(level)));
        format!("{}{}pass", lines.collect::<String>(), " ".repeat(depth.min(1000)))
    };
    [
        around("(1 + ", "1", ")"),
        around("[", "", "]"),
        around("abs(", "1", ")"),
        around("-", "1", ""),
        around("not ", "1", ""),
        around("lambda: ", "1", ""),
        around("lambda a=", "1", ": 1"),
        blocks("for i in [1]:"),
        blocks("def f():"),
    ]
}

#[test]
fn nesting_below_the_limit_compiles() {
    on_small_stack(|| {
        for source in nested(NESTING - 1) {
            for optimize in [false, true] {
                let compiled = front_end(&source, optimize);
                assert!(compiled.module.is_some(), "{:.40}: {:?}", source, compiled.diagnostics);
            }
        }
    });
}

#[test]
fn nesting_far_above_the_limit_is_refused() {
    on_small_stack(|| {
        let others = [
            format!("x = 1{}", " ** 1".repeat(5000)),
            format!("[1{}]", " for i in []".repeat(5000)),
        ];
        for source in nested(20_000).into_iter().chain(others) {
            let diagnostics = front_end(&source, false).diagnostics;
            assert!(
                diagnostics[0].title.contains("nested more than 200"),
                "{:.40}: {diagnostics:?}",
                source
            );
        }
    });
}

const TERMS: usize = 5000;

fn chains() -> [(String, &'static str); 7] {
    let arms: String = (1..TERMS).map(|arm| format!("elif x == {arm}: y = {arm}\n")).collect();
    [
        (format!("x = 1\nprint(0{})", " + x".repeat(TERMS)), "5000\n"),
        (format!("x = 4999\nif x == 0: y = 0\n{arms}print(y)"), "4999\n"),
        (format!("x = 1\nprint(len([{}]))", "x, ".repeat(TERMS)), "5000\n"),
        (format!("x = 0\nprint({}7)", "x or ".repeat(TERMS)), "7\n"),
        (format!("x = 0\nprint({}7)", "1 if x else ".repeat(TERMS)), "7\n"),
        (format!("x = 0\nprint({}x)", "x <= ".repeat(TERMS)), "True\n"),
        (format!("print('a'{})", ".upper()".repeat(TERMS)), "A\n"),
    ]
}

#[test]
fn long_chains_need_no_stack() {
    on_small_stack(|| {
        chains().iter().for_each(|(source, _)| assert!(front_end(source, true).module.is_some()))
    });
}

#[test]
fn long_chains_run() {
    for (index, (source, output)) in chains().into_iter().take(3).enumerate() {
        let ran = python(&source).run(Target::Vcpu, options(Scheme::Tables, index == 0));
        assert_eq!(ran.stdout, output, "{}", ran.stderr);
    }
}

#[test]
fn a_method_that_very_many_classes_define_is_still_called_rightly() {
    let class = |n: usize| {
        format!(
            "class C{n}:\n    def __init__(s, x): s.x = x\n    def m(s, y): return s.x * y + y * {n}\n"
        )
    };
    let source = (0..40).map(class).collect::<String>()
        + "print([c.m(y) for c, y in [(C1(2), 3), (C39(1), 0.5), (C0(2), 'a')]])";
    assert_eq!(
        python(&source).run(Target::Vcpu, options(Scheme::Tables, true)).stdout,
        "[9, 20.0, 'aa']\n"
    );
}

/// Each function's result depends on the next, in an order that no sweep can follow. Inference must
/// give up in bounded time, and the program must still be right.
#[test]
fn inference_that_does_not_settle_falls_back_on_any() {
    let function = |n: usize| format!("def f{n}(x): return f{}(x)\n", n + 1);
    let shuffled: String = (0..300).map(|n| function(n * 77 % 300)).collect();
    let copies: String = (0..150).map(|n| format!("    v{n} = v{}\n", n + 1)).collect();
    let starts: String = (0..=150).map(|n| format!("v{n} = 1\n")).collect();
    let source = format!(
        "{shuffled}def f300(x): return x * 2\n{starts}for i in range(200):\n{copies}    v150 = 'a'\nprint(f0(2), f0(v0))"
    );
    for optimize in [false, true] {
        assert_eq!(
            python(&source).run(Target::Vcpu, options(Scheme::Tables, optimize)).stdout,
            "4 aa\n"
        );
    }
}
