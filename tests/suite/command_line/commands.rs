use super::Folder;

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); return 0; }\n";
const THROWS: &str =
    "int f() { throw E(7); }\nint main() { try { f(); } catch (E e) { printf(\"%d\\n\", e); } }\n";

#[test]
fn the_program_owns_its_streams_arguments_and_status() {
    let source = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int n;
    scanf("%d", &n);
    printf("%d %s %s\n", argc, argv[1], argv[2]);
    fputs("to stderr\n", stderr);
    return n;
}"#;
    let ran =
        Folder::with(&[("a.c", source)]).shell("landingpad run a.c -- 'two words' -O0", "42\n");
    assert_eq!((&*ran.stdout, &*ran.stderr, ran.status), ("3 two words -O0\n", "to stderr\n", 42));
}

#[test]
fn each_kind_of_failure_has_its_status_and_keeps_earlier_output() {
    let failures = [
        ("for (;;);", 124, "step limit"),
        ("abort();", 134, "abort"),
        ("throw 1;", 134, "uncaught exception"),
        ("return 1 / (argc - 1);", 136, "by zero"),
        ("*(int *)0 = 1;", 139, "null"),
    ];
    for (statement, status, message) in failures {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{ printf(\"before\"); {statement} }}"
        );
        let ran = Folder::with(&[("a.c", &source)]).landingpad("run --max-steps 100000 a.c");
        ran.fails(status, message);
        assert_eq!(ran.stdout, "before");
    }
}

#[test]
fn mistakes_in_usage_end_with_status_2() {
    let folder =
        Folder::with(&[("a.c", HELLO), ("notes.txt", HELLO), ("a.ll", ""), ("a.asm", "EXIT 0\n")]);
    folder.landingpad("run").fails(2, "FILE");
    folder.landingpad("emit pictures a.c").fails(2, "llvm");
    folder.landingpad("run missing.c").fails(2, "cannot read missing.c");
    folder.landingpad("run notes.txt").fails(2, "--lang");
    folder.landingpad("run a.ll").fails(2, "output format");
    folder.landingpad("emit llvm a.asm").fails(2, "no such view");
    folder.landingpad("run --lang c notes.txt").prints("hello\n");
}

#[test]
fn build_never_overwrites_a_source() {
    let folder = Folder::with(&[("a.c", HELLO)]);
    folder.landingpad("build a.c -o a.c").fails(2, "source file");
    assert_eq!(folder.read("a.c").unwrap(), HELLO.as_bytes());
}

#[test]
fn every_view_is_printed() {
    let folder = Folder::with(&[("a.cmm", THROWS)]);
    let views = [
        ("tokens", "throw"),
        ("ast", "main"),
        ("symbols", "FP-"),
        ("llvm", "@.exception_raised"),
        ("x86", "%r14"),
        ("asm", "CALL"),
        ("listing", "000000"),
    ];
    for (view, expected) in views {
        let ran = folder.landingpad(&format!("emit {view} -O0 a.cmm"));
        assert!(ran.status == 0 && ran.stdout.contains(expected), "{view}: {ran:?}");
    }
}

#[test]
fn the_scheme_follows_the_language_unless_chosen() {
    let folder = Folder::with(&[("a.cmm", THROWS), ("a.c", THROWS)]);
    let has_pads = |arguments: &str| {
        folder.landingpad(&format!("emit llvm {arguments}")).stdout.contains("= landingpad")
    };
    assert!(!has_pads("a.cmm") && has_pads("a.cmm --exceptions tables"));
    assert!(has_pads("a.c") && !has_pads("--exceptions flags a.c") && !has_pads("--lang cmm a.c"));
}

#[test]
fn check_reports_places_as_json() {
    let folder = Folder::with(&[
        ("a.c", "int main(void) {\n  /* é */ return missing;\n}\n"),
        ("b.c", HELLO),
    ]);
    let ran = folder.landingpad("check --json a.c");
    let reports: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let first = &reports[0];
    assert_eq!(
        (ran.status, &first["severity"], &first["file"]),
        (1, &"error".into(), &"a.c".into())
    );
    assert_eq!((&first["line"], &first["column"]), (&2.into(), &18.into()));
    folder.landingpad("check --json b.c").prints("[]\n");
}

#[test]
fn objects_and_binaries_run_and_keep_their_lines() {
    let main = "#include <stdio.h>\n#include \"lib/twice.h\"\nint main(int argc, char **argv) {\n  printf(\"%d\\n\", twice(argc == 1 ? &argc : 0));\n}\n";
    let twice = "#include \"twice.h\"\nint twice(int *n) {\n  return 2 * *n;\n}\n";
    let folder = Folder::with(&[
        ("main.c", main),
        ("lib/twice.c", twice),
        ("lib/twice.h", "int twice(int *);"),
    ]);
    folder.landingpad("run main.c lib/twice.c").prints("2\n");
    folder.landingpad("build -c --exceptions flags lib/twice.c -o twice.o").prints("");
    folder.landingpad("run main.c twice.o").prints("2\n");
    folder.landingpad("run --exceptions tables main.c twice.o").fails(1, "mixed");
    folder.landingpad("build main.c twice.o -o program").prints("");
    folder.landingpad("run --load-address 0x345000 --alu serial program").prints("2\n");
    folder.landingpad("run program -- null").fails(139, "twice.c:3");
    folder.landingpad("run main.c").fails(1, "twice");
    folder
        .shell(
            "landingpad emit x86 main.c lib/twice.c > a.s && gcc a.s -lstdc++ -lm && ./a.out",
            "",
        )
        .prints("2\n");
}

#[test]
fn the_guest_sees_only_the_files_it_is_given() {
    let source = r#"#include <stdio.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "r");
        putchar(file ? fgetc(file) : '-');
    }
    fputs("changed", fopen("data/given.txt", "w"));
    fputs("new", fopen("new.txt", "w"));
    remove("secret.txt");
}"#;
    let folder = Folder::with(&[("a.c", source), ("data/given.txt", "g"), ("secret.txt", "s")]);
    let names = "data/given.txt given.txt secret.txt ./secret.txt data/../secret.txt a.c";
    folder.landingpad(&format!("run --file data/given.txt a.c -- {names}")).prints("gg----");
    let on_host = ["data/given.txt", "new.txt", "secret.txt"].map(|name| folder.read(name));
    assert_eq!(on_host, [Some(b"g".to_vec()), None, Some(b"s".to_vec())]);
}

#[test]
fn an_extended_description_serves_assembly_beside_c() {
    let main =
        "#include <stdio.h>\nlong cube(long);\nint main(void) { printf(\"%ld\\n\", cube(5)); }\n";
    let folder =
        Folder::with(&[("main.c", main), ("cube.asm", ".export cube\ncube: CUBE R1\n RET\n")]);
    let addition = "I:CUBE c1=.Pr;op=0xF0;e=0;c2=0;c3=0\nS:R[c1] = R[c1] * R[c1] * R[c1]\n";
    let standard = folder.landingpad("isa").stdout;
    folder.write("more.isa", (standard.clone() + addition).as_bytes());
    folder.landingpad("run --isa more.isa main.c cube.asm").prints("125\n");
    folder.landingpad("run main.c cube.asm").fails(1, "CUBE");
    folder.write("other.isa", (standard.replace("op=0x11", "op=0xF1") + addition).as_bytes());
    folder
        .landingpad("run --isa other.isa main.c cube.asm")
        .fails(1, "need the standard instructions");
}

#[test]
fn stats_set_exception_handling_apart() {
    let folder = Folder::with(&[("a.cmm", THROWS)]);
    let row = |scheme: &str, name: &str| -> Vec<u64> {
        let ran = folder.landingpad(&format!("run -O0 --stats --exceptions {scheme} a.cmm"));
        ran.prints("7\n");
        let line = ran.stderr.lines().find(|line| line.starts_with(name)).unwrap();
        line.split_whitespace().filter_map(|word| word.parse().ok()).collect()
    };
    let (flags, tables) =
        (row("flags", "instructions executed"), row("tables", "instructions executed"));
    assert!(0 < flags[1] && flags[1] < flags[0] && flags[1] < tables[1], "{flags:?} {tables:?}");
    assert_eq!(row("flags", "table size")[0], 0);
    assert!(row("tables", "table size")[0] > 0);
}

#[test]
fn a_reader_that_leaves_ends_endless_output() {
    let folder = Folder::with(&[("yes.py", "while True:\n    print('y')\n")]);
    let ran = folder.landingpad("run yes.py | head -n 2");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("y\ny\n", ""));
}

#[test]
fn source_text_cannot_steer_the_terminal() {
    let ran = Folder::with(&[("a.c", "int main(void) { /* \x1b[2J */ return missing; }")])
        .landingpad("run a.c");
    ran.fails(1, "missing");
    assert!(!ran.stderr.contains('\x1b'));
}

#[test]
fn the_manuals_example_runs() {
    let manual = include_str!("../../../docs/command-line.md");
    let example = manual.split_once("## Example").unwrap().1;
    let block = |fence: &str| example.split_once(fence).unwrap().1.split_once("```").unwrap().0;
    let folder = Folder::with(&[("hello.cmm", block("```c\n"))]);
    let lines: Vec<_> = block("```sh\n").lines().collect();
    assert_eq!(lines.len(), 4);
    lines.iter().for_each(|line| folder.shell(line, "").prints("hello\n"));
}

#[test]
fn a_backtrace_shows_inlined_calls() {
    let source = "int first(int *p) {\n  return *p;\n}\nint twice(int *p) {\n  return 2 * first(p);\n}\nint main(int argc, char **argv) {\n  int sum = 0;\n  for (int i = 0; i < 9; i++)\n    sum += twice(i < 5 ? &argc : (int *)argv[1]);\n  return sum;\n}\n";
    let folder = Folder::with(&[("a.c", source)]);
    assert!(!folder.landingpad("emit llvm a.c").stdout.contains("call i32"));
    folder
        .landingpad("run a.c")
        .fails(139, "in first at a.c:2\n  in twice at a.c:5\n  in main at a.c:10");
}
