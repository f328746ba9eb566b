//! What each pass achieves on a small function. That results do not change is checked by running
//! every case and every generated program at both levels.

use crate::harness::{Case, options, with_compiler};
use landingpad::diagnostics::FileId;
use landingpad::ir::Scheme;
use landingpad::pipeline::{Extent, Language, View};

/// The optimised definition of `f`.
fn optimised(scheme: Scheme, source: &str) -> String {
    let text = Case::new(Language::C, source)
        .emit(View::Llvm, options(scheme, true), Extent::File)
        .unwrap();
    let is_f = |definition: &&str| definition.lines().next().unwrap().contains("@f(");
    text.split("define ").skip(1).find(is_f).unwrap().split("\n}").next().unwrap().to_owned()
}

#[track_caller]
fn assert_counts(source: &str, counts: &[(&str, usize)]) {
    let text = optimised(Scheme::Tables, source);
    for &(word, count) in counts {
        assert_eq!(text.matches(word).count(), count, "`{word}` in\n{text}");
    }
}

#[test]
fn variables_and_small_structs_leave_memory() {
    let source = "struct P { int x; double y; };
        double f(int n) { struct P a = {1, 2.0}, b; while (n--) { b = a; a.x += b.x; } return a.x + a.y; }";
    assert_counts(source, &[("alloca", 0), ("load ", 0), ("store ", 0), ("memcpy", 0)]);
}

#[test]
fn constants_pass_through_loops_and_settle_branches() {
    let source =
        "int g(void); int f(int n) { int k = 4; while (n--) if (k != 4) k = g(); return k * 3; }";
    assert_counts(source, &[("ret i32 12", 1), ("call ", 0)]);
}

#[test]
fn a_load_is_reused_unless_something_may_have_changed_it() {
    let with = |between: &str| {
        format!(
            "struct P {{ int x, y; }}; void g(void); int f(struct P *p, int *q) {{ int a = p->x; {between}; return a + p->x; }}"
        )
    };
    assert_counts(&with("p->y = 1"), &[("= load", 1)]);
    assert_counts(&with("*q = 1"), &[("= load", 2)]);
    assert_counts(&with("if (a) g()"), &[("= load", 2)]);
    assert_counts("int f(volatile int *p) { return *p + *p; }", &[("= load", 2)]);
}

#[test]
fn what_may_fault_stays() {
    assert_counts("int f(int a, int b) { a / b; a / 2; return 0; }", &[("= sdiv", 1)]);
    assert_counts("int f(void) { int *p = 0; int x = *p; return 0; }", &[("= load", 1)]);
}

#[test]
fn invariant_work_leaves_the_loop() {
    let source = "int scale; int f(int n, int a) { int s = 0; for (int i = 0; i < n; i++) s += a * scale ^ i; return s; }";
    let text = optimised(Scheme::Tables, source);
    let (before, inside) = text.split_once("= phi").unwrap();
    assert!(
        before.contains("= mul") && !inside.contains("= mul") && !inside.contains("= load"),
        "{text}"
    );
}

#[test]
fn a_load_is_hoisted_only_from_inside_its_object() {
    for (length, index, is_hoisted) in
        [(1, 1, false), (2, 1, true), (50, 49, true), (50, -1, false)]
    {
        let source = format!(
            "long table[{length}]; long f(int n, int k) {{ long s = 0; while (n--) if (n == k) s += table[{index}]; return s; }}"
        );
        let text = optimised(Scheme::Tables, &source);
        assert_eq!(text.find("= load") < text.find("= phi"), is_hoisted, "{text}");
    }
}

#[test]
fn a_guarded_invariant_load_runs_on_the_first_turn_only() {
    let source =
        "int f(int n, int *p) { int s = 0; for (int i = 0; i < n; i++) s += *p ^ i; return s; }";
    let text = optimised(Scheme::Tables, source);
    let (first_turn, later_turns) = text.split_once("= phi").unwrap();
    assert!(first_turn.find("br i1").unwrap() < first_turn.find("= load").unwrap(), "{text}");
    assert!(!later_turns.contains("= load"), "{text}");
}

#[test]
fn recursion_is_inlined_to_a_bounded_depth() {
    assert_counts(
        "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }",
        &[("call i32 @f", 8)],
    );
}

#[test]
fn a_call_that_cannot_throw_needs_no_handler() {
    let with = |body: &str| {
        format!(
            "__attribute__((noinline)) int g(int n) {{ {body}; return n ? g(n - 1) : 0; }}
            int f(int n) {{ try {{ return g(n); }} catch (int e) {{ return e; }} }}"
        )
    };
    for (scheme, mechanism) in [(Scheme::Flags, "@.exception_raised"), (Scheme::Tables, "invoke")] {
        assert!(!optimised(scheme, &with("")).contains(mechanism));
        assert!(optimised(scheme, &with("if (n == 3) throw 1")).contains(mechanism));
    }
}

#[test]
fn the_passes_view_goes_from_the_front_ends_ir_to_the_final_one() {
    let case = Case::new(Language::C, "int f(int n) { int k = 2 + n; return k * 8; }");
    let mut project = case.project(options(Scheme::Tables, true));
    let views = with_compiler(|it| {
        it.inspect(&mut project, FileId(0), &[View::Passes, View::Llvm], Extent::File)
    })
    .value;
    let passes = views.passes.unwrap();
    assert!(
        passes[0].text.text.contains("alloca") && passes.iter().any(|pass| pass.name == "promote")
    );
    assert_eq!(passes.last().unwrap().text, views.llvm.unwrap());
}
