//! Programs that run: generated ones against gcc, and what only several files or C-- can show.

use super::{compile, compile_files, generator};
use crate::harness::{Case, Target, options, oracle_gcc, program_count};
use landingpad::ir::Scheme;
use landingpad::pipeline::Language;

#[test]
fn generated_programs_agree_with_gcc() {
    const BATCH: u64 = 20;
    for first in (0..program_count(40)).step_by(BATCH as usize) {
        let case = Case::new(Language::C, &generator::batch(first..first + BATCH));
        let expected = oracle_gcc(&case);
        assert_eq!(expected.stdout.lines().count() as u64, BATCH, "{}", expected.stderr);
        // The native targets take turns, since building for them is slow.
        let turn = first / BATCH;
        let native = if turn.is_multiple_of(2) { Target::Gcc } else { Target::Clang };
        for (target, optimize) in
            [(Target::Vcpu, false), (Target::Vcpu, true), (native, turn % 4 < 2)]
        {
            let ran = case.run(target, options(Scheme::Tables, optimize));
            assert_eq!(
                ran.stdout, expected.stdout,
                "{target:?}, optimised: {optimize}\n{}",
                ran.stderr
            );
        }
    }
}

/// Whatever is half typed in the editor gets an answer, and any module that results is sound.
#[test]
fn damaged_programs_never_panic() {
    let sources = [
        ("main.c", include_str!("../../cases/c/initialisers.c")),
        ("main.c", include_str!("../../cases/c/structs_by_value.c")),
        ("main.c", include_str!("../../cases/c/variable_length_arrays.c")),
        ("main.c", include_str!("../../cases/c/preprocessor.c")),
        ("main.c", include_str!("../../cases/c/declarations.c")),
        ("main.c", include_str!("../../cases/c/control_flow.c")),
        ("main.c", include_str!("../../cases/c/thrown_values.c")),
        ("main.cmm", include_str!("../../cases/c/words.cmm")),
    ];
    let mut refused = 0;
    let count = program_count(800);
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let (name, source) = sources[random.usize(..sources.len())];
        let mut words: Vec<&str> = Vec::new();
        for piece in
            source.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_')
        {
            let (word, mark) = piece.split_at(piece.floor_char_boundary(piece.len() - 1));
            words.extend([word, mark].into_iter().filter(|part| !part.is_empty()));
        }
        for _ in 0..random.usize(1..3) {
            let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
            match random.u8(..8) {
                0 => words.truncate(at + 1),
                1 | 2 => words[at] = "",
                3 | 4 => words.insert(at, other),
                _ => words[at] = other,
            }
        }
        let damaged = words.concat();
        let outcome =
            std::panic::catch_unwind(|| compile_files(&[(name, &damaged)]).module.is_none());
        refused += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{damaged}")));
    }
    assert!(0 < refused && refused < count);
}

#[test]
fn includes_are_found_beside_the_including_file() {
    let compiled = compile_files(&[
        (
            "src/main.c",
            "#include \"lib/a.h\"\n#include \"./lib/a.h\"\n#include \"limits.h\"\nint n = A + CHAR_BIT;",
        ),
        ("src/lib/a.h", "#pragma once\n#include \"../b.h\"\nenum { A = B * 2 };"),
        ("b.h", "#define B 1"),
        ("src/b.h", "#define B 100"),
    ]);
    assert!(compiled.llvm().contains("@n = global i32 208"), "{}", compiled.llvm());
    let text = "// #include \"no.h\"\n # include \"a.h\"\n#include <stdio.h>\n#include \"b/c.h\"";
    assert_eq!(landingpad::c::quoted_includes(text), ["a.h", "b/c.h"]);
}

#[test]
fn libc_never_throws_and_keeps_its_prototypes() {
    let llvm = compile("int puts(const char *); void other(void); int main() { puts(\"\"); other(); return sqrt(4); }").llvm();
    assert!(llvm.contains("declare i32 @puts(ptr) nounwind"), "{llvm}");
    assert!(llvm.contains("declare double @sqrt(double) nounwind"), "{llvm}");
    assert!(llvm.contains("declare void @other()\n"), "{llvm}");
}

#[test]
fn a_fragment_may_catch_and_pass_on_undefined_classes() {
    let llvm = compile(
        "class B; void with_b(class B b);
        void f() { try { g(); } catch (class A a) { with_a(a); } catch (class B b) { with_b(b); } }
        class B { long x, y, z; };",
    )
    .llvm();
    assert!(llvm.contains("catch ptr @_ZTI1A") && llvm.contains("catch ptr @_ZTI1B"), "{llvm}");
}

#[test]
fn main_of_any_arithmetic_type_gives_an_exit_status() {
    for (source, status) in [
        ("double main() { const int n = 3; static int s = n; return s + 0.5; }", 3),
        ("void main() { }", 0),
    ] {
        assert_eq!(
            Case::new(Language::C, source).run(Target::Vcpu, options(Scheme::Tables, false)).status,
            status
        );
    }
}

#[test]
fn files_as_people_save_them_compile_alike() {
    let clean = "#define TWO \\\n  2\n// caf\u{e9}\nint \u{e9}t\u{e9} = TWO;\nchar *s = \"d\u{e9}j\\\n\u{e0}\";\n";
    let saved = format!(
        "\u{feff}{}",
        clean
            .trim_end()
            .replace("caf\u{e9}", "caf\u{fffd}")
            .replace("  ", "\t")
            .replace('\n', "\r\n")
    );
    assert_eq!(compile(&saved).llvm(), compile(clean).llvm());
    assert_eq!(compile("").messages(), "");
}
