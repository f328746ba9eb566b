//! Compiled code links with code that we did not compile, and under any names.

use crate::harness::{ALL_OPTIONS, Case, Target, capture, options, oracle_gcc, with_compiler};
use landingpad::ir::Scheme;
use landingpad::pipeline::{Extent, Language, Purpose, View};
use std::process::Command;

/// The text of each block of `language` in the page that documents the convention.
fn documented(language: &str) -> Vec<&'static str> {
    let page = include_str!("../../../docs/calling-convention.md");
    page.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_documented_assembly_and_c_call_each_other() {
    let case = Case::new(Language::C, documented("c")[0]);
    for options in ALL_OPTIONS {
        let mut project = case.project(options);
        project.add("twice.asm", documented("asm")[0], Purpose::Source(Language::Asm));
        let program = with_compiler(|it| it.build(&mut project, &[])).value.unwrap();
        assert_eq!(case.simulate(&program).stdout, documented("text")[0], "{options:?}");
    }
}

#[test]
fn the_documented_record_lets_an_exception_through() {
    let case = Case::new(
        Language::C,
        "long twice(long (*)(long), long);
         long fail(long n) { throw n; }
         int main(void) {
             long sum = 0;
             for (long i = 0; i < 5; i++) try { twice(fail, i); } catch (long n) { sum = sum * 2 + n + i; }
             return sum;
         }",
    );
    let mut project = case.project(options(Scheme::Tables, true));
    project.add("twice.asm", &documented("asm").concat(), Purpose::Source(Language::Asm));
    let program = with_compiler(|it| it.build(&mut project, &[])).value.unwrap();
    assert_eq!(case.simulate(&program).status, 52);
}

#[test]
fn our_x86_and_gccs_call_each_other() {
    let types = "struct Mixed { double real; char tag; }; struct Floats { float x, y, z; }; struct Large { long x[5]; };";
    let functions = |own: &str, other: &str| {
        format!(
            "{types}
            struct Mixed {other}_mixed(int, struct Floats, signed char);
            struct Large {other}_large(int, long, long, long, long, struct Mixed, struct Large, short, long);
            struct Mixed {own}_mixed(int depth, struct Floats f, signed char c) {{
                struct Mixed mixed = {{f.x + f.y * f.z, c}};
                if (depth == 0) return mixed;
                struct Large large = {other}_large(depth - 1, 1, 2, 3, 4, mixed, (struct Large){{{{5, 6, 7, 8, 9}}}}, -10, 11);
                return (struct Mixed){{large.x[0] + large.x[4], -3}};
            }}
            struct Large {own}_large(int depth, long a, long b, long c, long d, struct Mixed m, struct Large l, short e, long f) {{
                if (depth > 0) m = {other}_mixed(depth - 1, (struct Floats){{m.real, 0.5, e}}, m.tag);
                l.x[0] += a + 2 * b + 3 * c + 4 * d + m.real + m.tag + 5 * e + 6 * f;
                return l;
            }}"
        )
    };
    let main = r#"int printf(const char *, ...);
        int main(void) {
            struct Floats f = {1, 2, 3};
            printf("%g %g\n", ours_mixed(5, f, -7).real, theirs_mixed(5, f, -7).real);
        }"#;
    let (ours, theirs) = (functions("ours", "theirs"), functions("theirs", "ours") + main);
    let expected =
        oracle_gcc(&Case::new(Language::C, &(ours.clone() + &theirs.replacen(types, "", 1))));
    for optimize in [false, true] {
        let assembly = Case::new(Language::C, &ours).emit(
            View::X86,
            options(Scheme::Tables, optimize),
            Extent::File,
        );
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("ours.s"), assembly.unwrap()).unwrap();
        let built = capture(
            Command::new("gcc").current_dir(&folder).args(["-O2", "ours.s", "-xc", "-"]),
            &theirs,
        );
        assert_eq!((built.status, &*built.stderr), (0, ""));
        assert_eq!(capture(&mut Command::new(folder.path().join("a.out")), ""), expected);
    }
}

#[test]
fn any_name_works_as_a_symbol() {
    let names = [
        "R1", "sp", "FP", "ADD64", "DD", "EQU", "rax", "rip", "text", "x$y", "$x", "élan", "名前",
        "L0", "_",
    ];
    let define = |(index, name)| match index % 2 {
        0 => format!("int {name}[2] = {{{index}}}, *to_{index} = {name};\n"),
        _ => format!("int {name}(void) {{ return {index}; }}\n"),
    };
    let mention = |(index, name)| {
        if index % 2 == 0 { format!("+ {name}[0] + *to_{index}") } else { format!("+ {name}()") }
    };
    let definitions: String = names.iter().enumerate().map(define).collect();
    let sum: String = names.iter().enumerate().map(mention).collect();
    let case =
        Case::new(Language::C, &format!("{definitions}int main(void) {{ return 0 {sum}; }}"));
    for target in [Target::Vcpu, Target::Gcc] {
        let ran = case.run(target, options(Scheme::Tables, false));
        assert_eq!(
            ran.status,
            2 * (0..15).step_by(2).sum::<i32>() + (1..15).step_by(2).sum::<i32>(),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_programs_own_memcpy_and_loose_declarations_change_nothing() {
    let case = Case::new(
        Language::C,
        r#"int printf();
        struct Large { long x[40]; };
        int memcpy(void) { return 1; }
        int memset = 2;
        int main(void) {
            struct Large first = {{[39] = 7}}, second = first;
            printf("%ld %ld %.1f %s\n", second.x[0], second.x[39] + memcpy() + memset, 2.5, "end");
        }"#,
    );
    for target in [Target::Vcpu, Target::Gcc] {
        assert_eq!(
            case.run(target, options(Scheme::Tables, false)).stdout,
            "0 10 2.5 end\n",
            "{target:?}"
        );
    }
}

#[test]
fn a_frame_larger_than_the_stack_overflows_it() {
    for length in ["9000000", "200000000"] {
        let source = format!(
            "int main(int argc, char **argv) {{ volatile char big[{length}]; big[argc] = 1; return big[1]; }}"
        );
        assert_eq!(
            Case::new(Language::C, &source).run(Target::Vcpu, options(Scheme::Tables, true)).status,
            139
        );
    }
}
