//! Misusing the library stops the program with a reason, and loses none of its output.

use crate::harness::{Case, Ran, Target};
use landingpad::pipeline::{Language, Options};

/// The statements stand on line 6.
fn run(statements: &str) -> Ran {
    let headers = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n";
    let source = format!("{headers}int main(void) {{\nprintf(\"before\");\n{statements}\n}}\n");
    Case::new(Language::C, &source).run(Target::Vcpu, Options::default())
}

#[test]
fn misuse_is_a_fault_at_its_line() {
    let misuses = [
        ("char *p = malloc(8); free(p); free(p);", 134, "double free"),
        ("char *p = malloc(5000); free(p); free(p);", 134, "double free"),
        (
            "char *p = malloc(5000), *q = malloc(5000); free(p); free(q); free(q);",
            134,
            "double free",
        ),
        ("char *p = malloc(8); free(p); p = realloc(p, 99);", 134, "double free"),
        ("int local; free(&local);", 134, "did not come from malloc"),
        ("char *p = calloc(64, 1); free(p + 16);", 134, "not the start of a block"),
        (
            "char *p = malloc(8), *q = malloc(8); for (int i = 0; i < 32; i++) p[i] = 0; free(q);",
            134,
            "wrote past the end",
        ),
        ("FILE *file = fopen(\"absent\", \"r\"); fgetc(file);", 139, "did fopen fail?"),
        ("FILE *file = tmpfile(); fclose(file); fclose(file);", 134, "already closed"),
        ("int *p = 0; scanf(\"%d\", p);", 139, "null pointer"),
        ("assert(1 + 1 == 3);", 134, "Assertion `1 + 1 == 3' failed."),
        ("abort();", 134, "abort"),
    ];
    for (statements, status, reason) in misuses {
        let ran = run(statements);
        assert_eq!((ran.stdout.as_str(), ran.status), ("before", status), "{statements}");
        assert!(ran.stderr.contains(reason), "{statements}\n{}", ran.stderr);
        assert!(ran.stderr.contains("main.c:6"), "{statements}\n{}", ran.stderr);
    }
}

#[test]
fn malloc_gives_null_when_memory_ends_and_recovers() {
    let ran = run("static void *blocks[300]; int count = 0;
        while ((blocks[count] = malloc(1 << 20))) count++;
        printf(\" %d\", count > 240 && count < 256);
        while (count > 0) free(blocks[--count]);
        printf(\" %d %d %d\", !!malloc(200 << 20), !malloc(-1), !calloc(1L << 40, 1L << 40));");
    assert_eq!((ran.stdout.as_str(), ran.status), ("before 1 1 1 1", 0));
}

#[test]
fn files_are_written_appended_renamed_and_removed() {
    let ran = run("FILE *file = fopen(\"a\", \"w\"); fputs(\"one \", file); fclose(file);
        file = fopen(\"a\", \"a\"); fputs(\"two\", file); fclose(file);
        rename(\"a\", \"b\"); freopen(\"b\", \"r\", stdin);
        char line[20]; printf(\" %s\", fgets(line, 20, stdin));
        remove(\"b\"); if (!fopen(\"b\", \"r\")) perror(\"b\");");
    assert_eq!(ran.stdout, "before one two");
    assert_eq!(ran.stderr, "b: No such file or directory\n");
}
