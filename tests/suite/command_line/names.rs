//! Names that mean something else to an assembler, to LLVM, to the runtime or to libc.

use crate::harness::{ALL_OPTIONS, Case, TARGETS};
use landingpad::pipeline::Language;

const AWKWARD: &str = "R1 rax ADD SP eax mov xmm0 DB label ptr i32 entry text été σ";

fn prints_everywhere(case: &Case, expected: &str) {
    for target in TARGETS {
        for options in &ALL_OPTIONS[..2] {
            let ran = case.run(target, *options);
            assert_eq!(
                (ran.stdout.as_str(), ran.status),
                (expected, 0),
                "{target:?} {options:?}: {}",
                ran.stderr
            );
        }
    }
}

#[test]
fn in_c_as_functions_globals_labels_and_exceptions() {
    let names: Vec<_> =
        AWKWARD.split(' ').chain(["py_main", "read", "write", "index", "y1"]).collect();
    let each =
        |make: &dyn Fn(&str) -> String| names.iter().map(|name| make(name)).collect::<String>();
    let expected = format!("{}\n", names.len());
    let program = |top: String, body: String| {
        let source = format!(
            "#include <stdio.h>\n{top}int main(void) {{ int sum = 0;\n{body}printf(\"%d\\n\", sum); }}"
        );
        prints_everywhere(&Case::new(Language::C, &source), &expected);
    };
    program(
        each(&|it| format!("int {it}(void) {{ return 1; }}\n")),
        each(&|it| format!("sum += {it}();\n")),
    );
    program(
        each(&|it| format!("int {it} = 1;\n")),
        each(&|it| format!("goto {it}; {it}: sum += {it};\n")),
    );
    program(
        String::new(),
        each(&|it| format!("try {{ throw {it}(1); }} catch ({it} n) {{ sum += n; }}\n")),
    );
}

#[test]
fn a_program_may_define_its_own_libc_functions() {
    let source = r#"#include <stdio.h>
int strlen(int n) { return n + 1; }
int memcpy(int n) { return n + 2; }
int free(int n) { return n + 3; }
int exit = 4;
struct Big { long a[40]; };
int main(void) {
    struct Big first = {{5}}, second = first;
    try { throw second; } catch (struct Big big) { printf("%s %d %ld\n", "text", strlen(0) + memcpy(0) + free(0) + exit, big.a[0]); }
}"#;
    prints_everywhere(&Case::new(Language::C, source), "text 10 5\n");
}

#[test]
fn in_python_as_functions_and_variables() {
    let names: Vec<_> = AWKWARD
        .split(' ')
        .chain(["main", "printf", "malloc", "py_main", "_start", "stdout"])
        .collect();
    let each =
        |make: &dyn Fn(&str) -> String| names.iter().map(|name| make(name)).collect::<String>();
    let expected = format!("{}\n", names.len());
    let functions = each(&|it| format!("def {it}():\n    return 1\ntotal += {it}()\n"));
    prints_everywhere(
        &Case::new(Language::Python, &format!("total = 0\n{functions}print(total)")),
        &expected,
    );
    let (variables, sum) = (each(&|it| format!("{it} = 1\n")), names.join(" + "));
    prints_everywhere(
        &Case::new(Language::Python, &format!("{variables}def f():\n    return {sum}\nprint(f())")),
        &expected,
    );
}
