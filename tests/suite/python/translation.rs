//! The examples that teach the translation: their IR, their symbol tables and their errors.

use super::{front_end, python};
use crate::harness::{Target, options};
use insta::assert_snapshot;
use landingpad::ir::Scheme;
use landingpad::pipeline::{Extent, Options, View};

const FIBONACCI: &str = "\
def fibonacci(n):
    if n <= 0:
        return 0
    if n == 1:
        return 1
    return fibonacci(n-1) + fibonacci(n-2)

fibonacci(5)
";

fn llvm(source: &str, optimize: bool) -> String {
    python(source).emit(View::Llvm, options(Scheme::Tables, optimize), Extent::File).unwrap()
}

#[test]
fn fibonacci_is_boxed_without_optimisation() {
    let text = llvm(FIBONACCI, false);
    for expected in [
        "alloca %dynamic_type_struct",
        "extractvalue",
        "icmp sle",
        "insertvalue",
        "{ i8 4, i64 5 }",
    ] {
        assert!(text.contains(expected), "{expected}");
    }
    assert_snapshot!(text);
}

#[test]
fn fibonacci_is_unboxed_and_unchecked_with_optimisation() {
    let text = llvm(FIBONACCI, true);
    assert!(
        text.contains("i64 @def.fibonacci(i64") && !text.contains("dynamic_type_struct %"),
        "{text}"
    );
    assert!(!text.contains("icmp eq i8"), "{text}");
}

#[test]
fn or_is_a_bool_cast_and_a_phi() {
    let text = llvm("println(1 or [1,3])", false);
    assert!(
        text.contains("%bool_cast") && text.contains("phi %dynamic_type_struct [ { i8 4, i64 1 }")
    );
    assert_snapshot!(text);
    let source = "println(1 or [1,3])\nprintln(1 and [1,3])\nprintln(1 or True and [1] or \"A\")";
    assert_eq!(python(source).run(Target::Vcpu, Options::default()).stdout, "1\n[1, 3]\n1\n");
}

#[test]
fn symbols_form_a_tree_of_tables() {
    let tables = front_end(FIBONACCI, false).inspection.symbols.unwrap();
    let mut rows = Vec::new();
    for table in &tables {
        rows.push(format!("{} {}", table.depth, table.title));
        rows.extend(
            table.symbols.iter().map(|it| format!("{} {}: {}", it.kind, it.name, it.type_name)),
        );
    }
    let expected = [
        "0 global",
        "function fibonacci: Int",
        "1 function fibonacci",
        "parameter n: Weak(Bool, Int, Float)",
        "2 if block",
        "2 if block",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn static_errors_show_where_each_type_came_from() {
    let weak = "def f():\n    if 0:\n        return [1, 2, 3]\n    else:\n        return \"toto\"\n\n0 + f()\n";
    let doubtful = "def f(n):\n    if n:\n        return True\n    return \"a\"\n\nf(1) - 1\n";
    let forgotten =
        "def area(r):\n    print(r * r)\n\nsize = input()\nprint(area(2) + 1, size / 2)\n";
    let sources = ["0 + [1, 2, 3]\n", weak, doubtful, forgotten];
    assert_snapshot!(sources.map(|source| python(source).diagnostics()).join("\n"));
}

#[test]
fn an_item_is_checked_when_the_program_runs() {
    let case = python("a = [\"test\"]\na[0] + 1\n");
    assert_eq!(case.diagnostics(), "");
    let ran = case.run(Target::Vcpu, Options::default());
    assert_eq!(ran.status, 1);
    assert!(
        ran.stderr.contains("line 2") && ran.stderr.contains("TypeError: can only concatenate str")
    );
}
