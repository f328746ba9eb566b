//! What the page shows of a program: tokens, tree, symbols, hover types and IR.

use super::{Compiled, compile, compile_files};
use landingpad::views::AnnotationKind;

const PROGRAM: &str = "#include <stdio.h>
#define LIMIT 3
typedef struct { int x, y; } Point;
static int total(const Point *points, int count) {
    int sum = 0;
    for (int i = 0; i < count && i < LIMIT; i++) {
        if (points[i].x > 0) sum += points[i].y;
    }
    return sum;
}
";

fn outline(compiled: &Compiled) -> String {
    let mut text = String::new();
    for node in compiled.inspection.tree.iter().flatten() {
        text += &format!("{}{}\n", "  ".repeat(node.depth as usize), node.label);
    }
    for table in compiled.inspection.symbols.iter().flatten() {
        let rows: Vec<_> = table
            .symbols
            .iter()
            .map(|row| format!("{} {}: {}", row.kind, row.name, row.type_name))
            .collect();
        text += &format!(
            "{}[{}] {}\n",
            "  ".repeat(table.depth as usize),
            table.title,
            rows.join("; ")
        );
    }
    text
}

#[test]
fn tree_symbols_and_ir() {
    let compiled = compile(PROGRAM);
    insta::assert_snapshot!(format!("{PROGRAM}\n{}\n{}", outline(&compiled), compiled.llvm()));
}

#[test]
fn tokens_are_the_programs_own_after_expansion() {
    let compiled = compile("#include <stdio.h>\n#define N 2\nint a = N;");
    let rows = compiled.inspection.tokens.iter().flatten();
    let rows: Vec<_> =
        rows.map(|row| (row.kind, row.text.as_str(), compiled.files.text(row.span))).collect();
    let expected = [
        ("keyword", "int", "int"),
        ("identifier", "a", "a"),
        ("operator", "=", "="),
        ("number", "2", "N"),
        ("punctuation", ";", ";"),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn hovering_gives_types() {
    let type_of = |compiled: &Compiled, text: &str| {
        let mut notes = compiled.inspection.annotations.iter().flatten();
        notes
            .find(|note| {
                note.kind == AnnotationKind::Type && compiled.files.text(note.span) == text
            })
            .unwrap()
            .text
            .clone()
    };
    let compiled = compile(PROGRAM);
    assert_eq!(type_of(&compiled, "points[i]"), "const Point");
    assert_eq!(type_of(&compiled, "total"), "int (const Point *, int)");
    assert_eq!(
        type_of(&compile("int *(*table[2])(char (*)[3]);"), "table"),
        "int *(*[2])(char (*)[3])"
    );
    assert_eq!(
        type_of(&compile_files(&[("main.cmm", "char *s; int f() { return s[1]; }")]), "s[1]"),
        "word"
    );
}

#[test]
fn each_instruction_has_the_span_of_its_expression() {
    let compiled = compile("int f(int n) { return f(n - 1) * (n + 2); }");
    let function = &compiled.module.as_ref().unwrap().functions[0];
    let texts: Vec<_> = function
        .instructions()
        .map(|value| compiled.files.text(function[value].origin.span))
        .collect();
    let product = "f(n - 1) * (n + 2)";
    assert_eq!(
        texts,
        ["n", "n", "n", "n - 1", "f(n - 1)", "n", "n + 2", product, &format!("return {product};")]
    );
}

#[test]
fn views_outlive_a_syntax_error() {
    let compiled = compile("int f(int a) { int b = ; return a; }\nint g;");
    let text = outline(&compiled);
    assert!(
        ["Syntax error", "Return", "parameter a", "variable g"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn a_word_is_a_keyword_only_where_it_acts_as_one() {
    let compiled = compile(
        "class Oops {};
         void quiet(void) noexcept {}
         void loud(void) throw (Oops) { try { throw 1; } catch (...) {} finally {} }
         int plain(int try, int throw, int class) { return try + throw + class; }",
    );
    let words = ["class", "noexcept", "throw", "try", "catch", "finally"];
    let called = |kind: &str| {
        let rows = compiled.inspection.tokens.iter().flatten().filter(|row| row.kind == kind);
        let texts = rows.map(|row| row.text.as_str()).filter(|text| words.contains(text));
        texts.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(called("keyword"), "class noexcept throw try throw catch finally");
    assert_eq!(called("identifier"), "try throw class try throw class");
}
