//! Each limit, just below it and far above; and flat chains, which have none.

use super::{compile, compile_files};
use landingpad::diagnostics::limits::NESTING;

/// `open` and `close` around `core`, some number of times, in place of the `#` in `frame`.
fn nest(frame: &str, open: &str, core: &str, close: &str, depth: usize) -> String {
    frame.replace('#', &[&open.repeat(depth), core, &close.repeat(depth)].concat())
}

#[track_caller]
fn assert_accepted(source: &str) {
    let compiled = compile(source);
    assert!(compiled.module.is_some(), "{}\n{}", &source[..80], compiled.diagnostics[0].title);
}

#[track_caller]
fn assert_refused(source: &str, limit: &str) {
    let messages = compile(source).messages();
    assert!(messages.contains(limit), "{}\n{messages}", &source[..source.len().min(80)]);
}

#[test]
fn nesting() {
    let (value, body) = ("int a[1]; int f(int x) { return #; }", "void f(int x) { # }");
    for (frame, open, core, close) in [
        (value, "(", "x", ")"),
        (value, "- ", "x", ""),
        (value, "!", "x", ""),
        (value, "(int)", "x", ""),
        (value, "sizeof ", "x", ""),
        (value, "f(", "x", ")"),
        (value, "a[", "x", "]"),
        (value, "x ? ", "x", " : x"),
        (value, "x || x && x | x ^ x & x == x < x << x + x * (", "x", ")"),
        (value, "({ ", "x", "; })"),
        (body, "{", "", "}"),
        (body, "if (x) ", ";", ""),
        (body, "while (x) {", "", "}"),
        (body, "try {", "f(x);", "} catch (E e) {}"),
        ("int #;", "(", "x", ")"),
        ("int #;", "*", "x", ""),
        ("int x#;", "[1]", "", ""),
        ("int x = #;", "{", "1", "}"),
        ("#", "struct { ", "int x;", " } x;"),
        ("%:if #\n%:endif", "(", "1", ")"),
        ("%:define F(x) x\nint x = #;", "F(", "1", ")"),
    ] {
        assert_accepted(&nest(frame, open, core, close, NESTING - 1));
        assert_refused(&nest(frame, open, core, close, 20_000), "the limit on nesting is 200");
    }
}

fn numbered(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1)).collect()
}

#[test]
fn chains_of_definitions() {
    let macros = |count| {
        format!(
            "#define M0 1\n{}int x = M{count};",
            numbered(count, |old, new| format!("#define M{new} M{old}\n"))
        )
    };
    let structs = |count| {
        format!(
            "struct S0 {{ int x; }};\n{}",
            numbered(count, |old, new| format!("struct S{new} {{ struct S{old} x; }} v{new};\n"))
        )
    };
    for chain in [&macros as &dyn Fn(usize) -> String, &structs] {
        assert_accepted(&chain(NESTING - 1));
        assert_refused(&chain(5000), "the limit on nesting is 200");
    }
    assert_accepted(&numbered(5000, |this, next| {
        format!("struct S{this} {{ struct S{next} *next; }} v{this};\n")
    }));
}

#[test]
fn includes() {
    let headers: Vec<_> = (0..NESTING)
        .map(|index| (format!("{index}.h"), format!("#include \"{}.h\"", index + 1)))
        .collect();
    let mut files: Vec<_> =
        headers.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    files[NESTING - 1].1 = "int x;";
    assert!(compile_files(&files).llvm().contains("@x"));
    assert_refused("#include \"main.c\"\n#include \"main.c\"", "the limit on nesting is 200");
}

#[test]
fn expanded_tokens() {
    let doubling = |count| numbered(count, |old, new| format!("#define M{new} M{old} M{old}\n"));
    // 2¹⁹ times three tokens.
    assert_accepted(&format!("#define M0 \"\" \"\" \"\"\n{}char *s = M19;", doubling(19)));
    assert_refused(
        &format!("#define M0 1,\n{}int a[] = {{ M60 }};", doubling(60)),
        "2 million tokens",
    );
    assert_refused(&format!("#define M0\n{}M60", doubling(60)), "2 million tokens");
    assert_refused(
        &nest("%:define S(x) %:x\n%:define T(x) S(x)\n#", "T(", "\"\"", ")", 60),
        "2 million tokens",
    );
}

#[test]
fn flat_chains() {
    const TERMS: usize = 6000;
    for link in [
        "x + ",
        "x * x - ",
        "x && ",
        "x || x && ",
        "x = ",
        "x += ",
        "x, ",
        "x ? x : ",
        "p[0] = ",
        "(char)x < ",
    ] {
        let source = nest("int f(int x, int *p) { return #; }", link, "x", "", TERMS);
        assert_accepted(&source);
        assert!(compile_files(&[("main.cmm", &source)]).module.is_some(), "{link}");
    }
    assert_accepted(&nest(
        "struct S { struct S *next, *(*f)(); }; void *f(struct S *p) { return p#; }",
        "->next->f()",
        "",
        "",
        TERMS,
    ));
    assert_accepted(&nest("int a[] = { # };", "1, ", "1", "", TERMS));
    assert_accepted(&nest("void f(int x) { # }", "if (x) x++; else ", ";", "", TERMS));
    assert_accepted(&format!(
        "void f(int x) {{ switch (x) {{ {} ; }} }}",
        numbered(TERMS, |value, _| format!("case {value}: "))
    ));
    assert_accepted(&format!("#if 0\n{}#endif", "#elif 0\n".repeat(TERMS)));
}

#[test]
fn sizes() {
    assert!(
        compile("char large[256 << 20] = { [1 << 27] = 1 }; long n = sizeof(char[1L << 40]);")
            .module
            .is_some()
    );
    assert_refused("int huge[1000000][1000000];", "the limit on memory is 256 MB");
    assert_refused(
        "void f(void) { int huge[] = { [1L << 40] = 1 }; }",
        "the limit on memory is 256 MB",
    );
    assert_refused("long n = sizeof(long[1L << 40][1L << 40]);", "past the limit");
    assert!(compile("int a[] = { [0 ... 199999] = 1 };").module.is_some());
    assert_refused(
        "void f(long x) { switch (x) { case 0 ... 1L << 40:; } }",
        "the limit for a file is 200000",
    );
}

#[test]
fn guards() {
    let arrays = |count| {
        format!("void f(int n) {{ {} }}", numbered(count, |index, _| format!("char a{index}[n];")))
    };
    assert_accepted(&arrays(400));
    assert_refused(&arrays(20_000), "the limit is 400");
}

#[test]
fn a_flood_of_warnings_does_not_hide_an_error() {
    let compiled = compile(&format!("void f(int x) {{ {} y; }}", "if (x = 1) x++;".repeat(5000)));
    assert!(compiled.diagnostics.len() <= landingpad::diagnostics::limits::DIAGNOSTICS);
    assert!(compiled.messages().contains("`y` is not declared"));
}
