//! Messages, each snapshot showing the source together with what is said about it.

use super::{compile, compile_files};

/// Each source is compiled alone, and must get some message.
fn snapshot(topic: &str, name: &str, sources: &[&str]) {
    let show = |source: &&str| {
        let messages = compile_files(&[(name, source)]).messages();
        assert_ne!(messages, "", "{source}");
        let lines: Vec<_> = messages.lines().map(str::trim_end).collect();
        format!("{source}\n\n{}\n", lines.join("\n"))
    };
    let messages = sources.iter().map(show).collect::<Vec<_>>().join("\n────────\n");
    insta::assert_snapshot!(topic, messages);
}

#[test]
fn syntax() {
    snapshot(
        "syntax",
        "main.c",
        &[
            "int main(void) {\n    int a = 1\n    a = (a + 2;\n    if a > 1 { a++; }\n    retrun a;\n    return b\n}",
            "int f(int n) {\n    if (n) {\n        n++;\n    return n;\n}\nint main(void) {\n    return 0;\n}",
            "int main(void) {\n    if (1)\n        return 1;\n    }\n    return 0;\n}",
            "struct Point { int x, y; }\nint main(void) { return 0; }",
            "int main(void) {\n    int a = 0;\n    if (a) a++; a++;\n    else a--;\n    for (a = 0, a < 3, a++) {}\n    int[] b;\n}",
            "int add(int a, b) { return a + b; }\nint main(void) { return add(int 1, 2); }",
            "char *s = \"open;\n/* never closed",
            "int a = 08, b = 1.2.3, c = 2nd; char d = 'ab', *e = \"C:\\docs\";",
        ],
    );
}

#[test]
fn preprocessor() {
    snapshot(
        "preprocessor",
        "main.c",
        &[
            "#include <studio.h>",
            "#include <conio.h>",
            "#include \"missing.h\"",
            "#inlcude <stdio.h>\n#define MAX(a, b) a\nint n = MAX(1);\n#if 1 +\n#else\n#error not ready\n",
            "#define SIZE 10;\nint a[SIZE];",
        ],
    );
}

#[test]
fn names_and_types() {
    snapshot(
        "names_and_types",
        "main.c",
        &[
            "int main(void) {\n    int count = 0;\n    bool done = cuont;\n    FILE *file = NULL;\n    int count = 1;\n}",
            "struct Node { int value; };\nint f(struct Node *p, struct Node n) {\n    Node copy;\n    return p.value + n->value + p->valeu;\n}",
            "int main(void) { return area(2); }\ndouble area(double r) { return r * r; }",
            "int f(int a);\nint main(void) {\n    const int n = 3;\n    int a[n] = {1};\n    char s[4];\n    s = \"abc\";\n    n++;\n    return f(1, 2) + 2.5 % 2;\n}",
            "void f(int x) {\n    switch (x) { case 1: case 1: case x: break; }\n    continue;\n    goto nowhere;\n}",
            "_Static_assert(sizeof(int) == 8, \"needs 64 bits\");\nint a = 1, b = a;",
        ],
    );
}

#[test]
fn warnings() {
    snapshot(
        "warnings",
        "main.c",
        &[
            "int sign(int n) {\n    if (n = 0) return 0;\n    if (0 < n < 9) return 1;\n    if (n < 0);\n}",
            "#include <stdio.h>\nint main(void) {\n    int n; double x = 0; char word[9];\n    scanf(\"%d %f %s\", n, &x, &word);\n    printf(\"%d %s\\n\", x);\n    printf(\"%d\\n\", sizeof n, n);\n}",
            "int total(int *a, int n) {\n    int sum;\n    for (int i = 0; i < n; i++) if (a[i]) sum += a[i];\n    return sum;\n}",
            "void swap(int *a);\nchar *f(char *s, int n) {\n    char copy[3], c = \"a\";\n    swap(n);\n    copy[3] = s == \"yes\";\n    return copy;\n}",
            "main() { printf(\"%f\", sqrt(2)); }",
        ],
    );
}

#[test]
fn correct_programs_get_no_warning() {
    for source in [
        "int f(int n) { int last; for (int i = 0; i < n; i++) { if (i) n += last; last = i; } return n; }",
        "#include <stdio.h>\nint f(void) { int n; long m; (void)n; return scanf(\"%d%*[^\\n]%ld\", &n, &m) ? n : sizeof m; }",
        "#include <stdio.h>\nvoid f(char c, float x) { printf(\"100%% %-*.*f %c %zu %p\", 1, 2, x, c, sizeof x, &c); }",
        "int f(int n) { switch (n) { case 0: return 1; default: return 2; } }",
        "int f(int n) { while (1) { if ((n = n / 2)) return n; } }",
        "#include <stdlib.h>\n#include <assert.h>\nint f(int n) { if (n) exit(1); else assert(0); }",
        "int f(int n) { try { return n; } catch (int e) { throw; } finally { n++; } }",
        "int a[3], *end = &a[3]; unsigned char all = -1; void f(char *s) { while (*s++); }",
    ] {
        assert_eq!(compile(source).messages(), "");
    }
}

#[test]
fn exceptions() {
    snapshot(
        "exceptions",
        "main.c",
        &[
            "int f(void) {\n    try { throw A(1); } catch (A a) { return a; } finally { f(); }\n    return 0;\n}",
            "void f(void) {\n    goto inside;\n    try { inside: throw; } catch (...) {} catch (class A a) {}\n    try {}\n}",
        ],
    );
}

#[test]
fn cmm() {
    snapshot(
        "cmm",
        "main.cmm",
        &[
            "int f(int x) {\n    try { throw x; } catch (A a) { throw B(a); } finally { x = 1; }\n}",
            "struct S { int x; } s;\nint f() {\n    double d;\n    try { throw 5; } catch (int i) {}\n    return f(1);\n}",
        ],
    );
}

#[test]
fn pastes() {
    snapshot(
        "pastes",
        "main.c",
        &[
            "#include <iostream>\nusing namespace std;\nint main() { cout << 1; }",
            "void swap(int &a, int &b) {}",
            "def f(n):\n    return n\nprint(f(1))",
            "# Adds; then prints.\nx = 1\nprint(x + 1)",
            "public class Main { }",
            "#include <stdio.h>\nint x = 2;\nprintf(\"%d\\n\", x);",
            "char *s = \u{201c}hi\u{201d};\nint\u{a0}n = 2 \u{2013} 1;",
            "char *s = \"caf\u{fffd}\";",
        ],
    );
}

#[test]
fn fixes_mend_the_program() {
    for source in [
        "int main(void) {\n    return 0\n}",
        "int main(void) {\n    if (1) {\n        return 1;\n    return 0;\n}",
        "int main(void) {\n    return 0;\n",
        "struct S { int x; }\nint f(struct S s);",
        "int f(void) { return 1; }\nint n = f();\nfor (int i = 0; i < 3; i++) n++;\nf(); // done",
        "#include <stdio.h>\nprintf(\"hi\\n\");",
        "int main(void) { puts(\"hi\"); }",
        "bool done;",
        "int main(void);\n{\n    return 0;\n}",
        "#include <stdio.h>\nvoid f(int n) { scanf(\"%d\", n); if (n = 1) puts(\"one\"); }",
        "struct S { int value; } *p; int f(void) { return p.value + p->vaule; }",
        "#include <studio.h>",
        "char *s = \u{201c}hi\u{201d};",
    ] {
        let diagnostics = compile(source).diagnostics;
        let mut edits: Vec<_> =
            diagnostics.iter().flat_map(|each| &each.fix.as_ref().expect(source).edits).collect();
        assert!(!edits.is_empty(), "{source}");
        edits.sort_by_key(|edit| edit.span.start);
        let mut mended = source.to_owned();
        edits.iter().rev().for_each(|edit| mended.replace_range(edit.span.range(), &edit.text));
        assert_eq!(compile(&mended).messages(), "", "{mended}");
    }
}
