//! Each limit, just below and far above, in a process whose memory and processor time are capped.

use super::Folder;
use crate::harness::Ran;

fn capped(name: &str, source: &str) -> Ran {
    let folder = Folder::with(&[(name, source)]);
    folder.shell(&format!("ulimit -v 2000000; ulimit -t 60; landingpad run {name}"), "")
}

fn c_main(body: &str) -> Ran {
    capped(
        "a.c",
        &format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int one, char **argv) {{\n{body}\n}}\n"
        ),
    )
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

#[test]
fn a_source_file_has_at_most_2_mb() {
    let padded = |bytes: usize| "print(1)\n".to_owned() + &"#234567\n".repeat((bytes - 9) / 8);
    capped("a.py", &padded(2 << 20)).prints("1\n");
    capped("a.py", &padded(40 << 20)).fails(1, "2 MB");
    capped("a.c", &" ".repeat((2 << 20) + 1)).fails(1, "2 MB");
    capped("a.asm", &" ".repeat((2 << 20) + 1)).fails(1, "2 MB");
}

#[test]
fn nesting_stops_at_200() {
    let programs = |depth: usize| {
        [
            c_main(&format!("printf(\"%d\\n\", {});", nested("(", "one", ")", depth))),
            c_main(&nested("{", "puts(\"1\");", "}", depth)),
            c_main(&format!("printf(\"%d\\n\", {}one);", "- ".repeat(depth))),
            capped("a.py", &format!("print({})", nested("(", "1", ")", depth))),
            capped("a.py", &format!("print({}1)", "-".repeat(depth))),
            capped("a.asm", &format!("PRINT {}\nEXIT 0", nested("(", "1", ")", depth))),
        ]
    };
    programs(190).iter().for_each(|ran| ran.prints("1\n"));
    programs(100_000).iter().for_each(|ran| ran.fails(1, "200"));
}

#[test]
fn flat_chains_of_5000_work() {
    let each = |make: fn(usize) -> String| (0..5000).map(make).collect::<String>();
    c_main(&format!("printf(\"%d\\n\", {}0);", "one + ".repeat(5000))).prints("5000\n");
    c_main(&format!(
        "{} puts(\"none\");",
        each(|n| format!("if (one * 4999 == {n}) puts(\"{n}\"); else\n"))
    ))
    .prints("4999\n");
    c_main(&format!(
        "int a[] = {{{}}}; printf(\"%d\\n\", a[4998 + one]);",
        each(|n| format!("{n},"))
    ))
    .prints("4999\n");
    capped("a.py", &format!("one = len([0])\nprint({}0)", "one + ".repeat(5000))).prints("5000\n");
    let arms = each(|n| format!("elif n == {n}:\n    print({n})\n"));
    capped("a.py", &format!("n = int('4999')\nif n < 0:\n    pass\n{arms}")).prints("4999\n");
    capped("a.py", &format!("print([{}][-1])", each(|n| format!("{n},")))).prints("4999\n");
}

#[test]
fn macros_and_includes_cannot_run_away() {
    let doubling = |levels: usize| {
        let definitions: String =
            (1..=levels).map(|n| format!("#define M{n} M{} M{}\n", n - 1, n - 1)).collect();
        format!("#define M0 ;\n{definitions}int main(void) {{ M{levels} return 0; }}")
    };
    capped("a.c", &doubling(16)).prints("");
    capped("a.c", &doubling(60)).fails(1, "million");
    capped("a.c", "#include \"a.c\"\n#include \"./a.c\"\n").fails(1, "200");
}

#[test]
fn guest_memory_stops_at_256_mb() {
    capped("a.c", "char big[200 << 20];\nint main(void) { return big[12345678]; }").prints("");
    capped("a.c", "char big[1L << 40];\nint main(void) { return big[1]; }").fails(1, "256 MB");
    capped("a.asm", "EXIT 0\n.bss\nDR 1000000000").fails(1, "248 MB");
    c_main("int n = 0; while (malloc(1 << 20)) n++; printf(\"%d\\n\", n > 240 && n < 256);")
        .prints("1\n");
    capped("a.py", "xs = []\nwhile True:\n    xs.append([0] * 100000)").fails(1, "MemoryError");
}

#[test]
fn the_stack_stops_at_8_mb() {
    c_main("volatile char big[7 << 20]; big[0] = 1;").prints("");
    c_main("volatile char big[100 << 20]; big[0] = 1;").fails(139, "stack overflow");
    c_main("return main(one + 1, argv) + 1;").fails(139, "stack overflow");
    capped("a.py", "def f(n):\n    return f(n + 1)\nf(0)").fails(1, "RecursionError");
}
