//! Registers, frames and the host's C library survive an exception.

use crate::harness::{ALL_OPTIONS, Case, Ran, TARGETS, Target, options, oracle_gxx};
use landingpad::ir::Scheme;
use landingpad::pipeline::{Extent, Language, View};

fn assert_everywhere(case: &Case, expected: &Ran) {
    for target in TARGETS {
        // clang makes its own choice of registers, so one level of ours is enough there.
        for options in ALL_OPTIONS.into_iter().filter(|it| it.optimize || target != Target::Clang) {
            let ran = case.run(target, options);
            assert_eq!(
                (&ran.stdout, ran.status),
                (&expected.stdout, expected.status),
                "{target:?} {options:?}"
            );
            assert!(
                ran.stderr.contains(&expected.stderr),
                "{target:?} {options:?}: {}",
                ran.stderr
            );
        }
    }
}

/// Each function keeps more values across its calls than either target has callee-saved registers.
fn crowded_frames() -> Case {
    let each = |line: &dyn Fn(usize) -> String| (0..24).map(line).collect::<String>();
    let declare = each(&|i| format!("long v{i} = mix(seed + {i});"));
    let update = each(&|i| format!("v{i} += mix(v{});", (i + 1) % 24));
    let sum = each(&|i| format!(" + v{i} * {}", i + 1));
    let source = format!(
        r#"#include <stdio.h>
        #include <stdarg.h>
        #define APART __attribute__((noinline))
        long calls;
        struct Wide {{ long x[5]; }};
        APART long mix(long n) {{ calls++; return n * 31 % 1009; }}
        long busy(long seed, int depth);
        APART long by_value(struct Wide wide, int depth) {{ return busy(wide.x[4], depth) + wide.x[0]; }}
        APART long variadic(int depth, ...) {{
            va_list list;
            va_start(list, depth);
            struct Wide wide = {{{{1, 2, 3, 4, va_arg(list, long)}}}};
            return by_value(wide, depth) + 1;
        }}
        APART long busy(long seed, int depth) {{
            {declare}
            for (int i = 0; i < 3; i++) {{
                {update}
                if (i == 1 && depth == 0) throw (int)(v3 % 100);
                if (i == 1) v0 += variadic(depth - 1, v5);
            }}
            return 0 {sum};
        }}
        int main(int argc, char **argv) {{
            long seed = argc;
            double half = mix(seed) / 2.0;
            {declare}
            for (int depth = 0; depth < 4; depth++) {{
                {update}
                try {{ v1 = variadic(depth, v2); }} catch (int code) {{ printf("%d %ld %.1f\n", code, 0 {sum}, half); }}
                printf("%ld\n", variadic == 0 ? 0 : mix(v7));
            }}
        }}"#
    );
    Case::new(Language::C, &source)
}

#[test]
fn locals_are_intact_after_frames_that_used_every_callee_saved_register() {
    let case = crowded_frames();
    let body_of_busy = |view| {
        let text = case.emit(view, options(Scheme::Tables, true), Extent::File).unwrap();
        text.split("\nbusy:").nth(1).unwrap().split(".text").next().unwrap().to_owned()
    };
    let (x86, vcpu) = (body_of_busy(View::X86), body_of_busy(View::Asm));
    assert!(
        ["rbx", "r12", "r13", "r14", "r15"]
            .iter()
            .all(|name| x86.contains(&format!(".cfi_offset %{name}")))
    );
    assert!((41..=60).all(|number| vcpu.contains(&format!("[FP], R{number}\n"))));
    let expected = oracle_gxx(&case);
    assert_eq!(expected.stdout.lines().count(), 8);
    assert_everywhere(&case, &expected);
}

#[test]
fn a_frame_opened_only_to_throw_leaves_its_callers_registers_alone() {
    let case = Case::new(
        Language::C,
        r#"#include <stdio.h>
        long calls;
        __attribute__((noinline)) long next(long n) { calls++; return n + 1; }
        __attribute__((noinline)) long walk(long n) {
            if (n < 0) throw n;
            if (n == 0) return 0;
            long sum = 0;
            for (long i = 0; i < n; i = next(i)) sum += next(i);
            return sum;
        }
        int main(int argc, char **argv) {
            long total = argc, length = argc + 2;
            for (long i = -3; i < length; i++) {
                try { total += walk(i); } catch (long n) { total = total * 3 - n; }
            }
            printf("%ld\n", total);
        }"#,
    );
    assert_everywhere(&case, &oracle_gxx(&case));
}

#[test]
fn a_handler_frees_the_variable_length_arrays_that_it_leaves() {
    let case = Case::new(
        Language::C,
        r#"#include <stdio.h>
        void fail(char *room, int size) { room[size - 1] = 1; throw size; }
        int main(int argc, char **argv) {
            long total = 0;
            for (int i = 0; i < 300; i++) {
                try { char room[argc * 100000]; fail(room, sizeof room); } catch (int size) { total += size; }
            }
            printf("%ld\n", total);
        }"#,
    );
    assert_everywhere(&case, &Ran { stdout: "30000000\n".into(), ..Ran::default() });
}

const SORTING: &str = r#"#include <stdio.h>
    #include <stdlib.h>
    int finished, numbers[200];
    int sign(int a, int b) { if (a < b) throw Less(a); if (a > b) throw 1; return 0; }
    int compare(const void *a, const void *b) {
        try { return sign(*(const int *)a, *(const int *)b); }
        catch (Less n) { return -1; }
        catch (int n) { return n; }
        finally { finished++; }
    }
    int careless(const void *a, const void *b) { return sign(*(const int *)a, *(const int *)b); }
    int sort(int (*order)(const void *, const void *)) {
        for (int i = 0; i < 200; i++) numbers[i] = i * 77 % 200;
        try { return 7; } finally { qsort(numbers, 200, sizeof(int), order); }
    }
    int main(int argc, char **argv) {
        int result = sort(compare), key = 123, misplaced = 0;
        for (int i = 0; i < 200; i++) misplaced += numbers[i] != i;
        int *found = bsearch(&key, numbers, 200, sizeof(int), compare);
        printf("%d %d %d %d\n", result, misplaced, (int)(found - numbers), finished >= 200);
        if (argc > 1) try { sort(careless); } catch (...) { puts("not reached"); }
    }"#;

#[test]
fn a_callback_with_its_own_try_and_finally_leaves_libc_unharmed() {
    let expected = Ran { stdout: "7 0 123 1\n".into(), ..Ran::default() };
    assert_everywhere(&Case::new(Language::C, SORTING), &expected);
}

#[test]
fn an_exception_that_leaves_a_callback_aborts() {
    let case = Case { args: vec!["carelessly".into()], ..Case::new(Language::C, SORTING) };
    let expected =
        Ran { stdout: "7 0 123 1\n".into(), stderr: "left a callback".into(), status: 134 };
    assert_everywhere(&case, &expected);
}
