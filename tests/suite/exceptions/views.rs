//! What a student sees of each construct at `-O0`. The fragments have no `main`, and call functions
//! that nothing defines.

use crate::harness::{ALL_OPTIONS, Case, capture, options};
use landingpad::ir::Scheme;
use landingpad::pipeline::{Extent, Language, View};
use std::process::Command;

const CATCH: &str = "\
int f(int x) {
  try {
    g(x);
    throw A 5;
  } catch (A a) {
    return a;
  }
}";

const RETURN_THROUGH_FINALLY: &str = "\
int f(int x) {
  try {
    return g(x);
  } finally {
    x = 0;
  }
}";

const NESTED_TRY: &str = "\
class A { int code; };
class B { int code; };
void MayThrowSomething(void), DoSomethingWithInt(int), DoSomethingElse(void);
void f(void) {
  try {
    try { MayThrowSomething(); }
    catch (int i) { DoSomethingWithInt(i); }
    catch (class A a) {}
  }
  catch (class B b) {}
  catch (...) { DoSomethingElse(); }
}";

const SPECIFICATION: &str = "\
void bar(void);
int foo() throw () { bar(); return 0; }";

const CLEANUP: &str = "\
void oof(void *) noexcept, foo(void);
void bar(void) {
  int x __attribute__((cleanup(oof)));
  foo();
}";

const FRAGMENTS: [(Language, &str); 5] = [
    (Language::Cmm, CATCH),
    (Language::Cmm, RETURN_THROUGH_FINALLY),
    (Language::C, NESTED_TRY),
    (Language::C, SPECIFICATION),
    (Language::C, CLEANUP),
];

/// Snapshots the source with its IR and both assemblies, which must hold the `landmarks`.
fn show(name: &str, language: Language, source: &str, scheme: Scheme, landmarks: &[&str]) {
    let view = |view| {
        Case::new(language, source).emit(view, options(scheme, false), Extent::File).unwrap()
    };
    let shown = [source.to_owned(), view(View::Llvm), view(View::X86), view(View::Asm)]
        .join("\n\n-----\n\n");
    let squeezed = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    for landmark in landmarks {
        assert!(squeezed.contains(landmark), "no `{landmark}` in:\n{shown}");
    }
    insta::assert_snapshot!(name, shown);
}

#[test]
fn flags_throw_and_catch() {
    let landmarks = [
        "movq $1, .exception_raised(%rip)",
        "leaq .exception.A(%rip), %r14",
        "movq $5, %r12",
        "cmpq %rcx, %r14",
        "did g throw?",
    ];
    show("flags_throw_and_catch", Language::Cmm, CATCH, Scheme::Flags, &landmarks);
}

#[test]
fn flags_return_through_finally() {
    let landmarks = [
        "movq $1, .return_label_set(%rip)",
        "return_label(%rip), %r13",
        "jmp *%r13",
        "movq %r15, %rax",
        "blockaddress",
        "indirectbr",
    ];
    show(
        "flags_return_through_finally",
        Language::Cmm,
        RETURN_THROUGH_FINALLY,
        Scheme::Flags,
        &landmarks,
    );
}

#[test]
fn tables_return_through_finally() {
    let landmarks = ["pending return: resume after finally", "resume { ptr, i32 }"];
    show(
        "tables_return_through_finally",
        Language::Cmm,
        RETURN_THROUGH_FINALLY,
        Scheme::Tables,
        &landmarks,
    );
}

#[test]
fn tables_nested_try() {
    let landmarks = [
        "catch ptr @_ZTIi catch ptr @_ZTI1A catch ptr @_ZTI1B catch ptr null",
        "personality ptr @__gxx_personality_v0",
        ".cfi_lsda",
    ];
    show("tables_nested_try", Language::C, NESTED_TRY, Scheme::Tables, &landmarks);
}

#[test]
fn tables_specification() {
    let landmarks =
        ["invoke void @bar()", "filter [0 x ptr] zeroinitializer", "@__cxa_call_unexpected"];
    show("tables_specification", Language::C, SPECIFICATION, Scheme::Tables, &landmarks);
}

#[test]
fn tables_cleanup() {
    let landmarks = [
        "personality ptr @__gcc_personality_v0",
        "landingpad { ptr, i32 } cleanup",
        "resume { ptr, i32 } %info",
    ];
    show("tables_cleanup", Language::C, CLEANUP, Scheme::Tables, &landmarks);
}

#[test]
fn fragments_get_every_view_and_the_hosts_tools_accept_them() {
    for ((language, source), options) in
        FRAGMENTS.into_iter().flat_map(|it| ALL_OPTIONS.map(|options| (it, options)))
    {
        let view = |view| Case::new(language, source).emit(view, options, Extent::File).unwrap();
        for shown in [View::Tokens, View::Ast, View::Symbols, View::Asm, View::Listing] {
            assert!(view(shown).lines().count() > 1, "{shown:?} of {source}");
        }
        let verified = capture(
            Command::new("opt-19").args(["-passes=verify", "-disable-output"]),
            &view(View::Llvm),
        );
        assert_eq!(verified.status, 0, "{}", verified.stderr);
        let folder = tempfile::tempdir().unwrap();
        let assembled = capture(
            Command::new("as").arg("--fatal-warnings").current_dir(&folder),
            &view(View::X86),
        );
        assert_eq!(assembled.status, 0, "{}", assembled.stderr);
    }
}

#[test]
fn the_page_on_exceptions_quotes_real_output() {
    let page = include_str!("../../../docs/exceptions.md");
    let blocks =
        |language: &'static str| page.split("```").filter_map(move |it| it.strip_prefix(language));
    let case = Case::new(Language::C, blocks("c\n").next().unwrap());
    let views = [
        ("gas\n", View::X86, Scheme::Flags),
        ("llvm\n", View::Llvm, Scheme::Tables),
        ("asm\n", View::Asm, Scheme::Tables),
    ];
    for (language, view, scheme) in views {
        let shown = case.emit(view, options(scheme, false), Extent::WholeProgram).unwrap();
        assert!(blocks(language).count() > 0);
        for quoted in blocks(language).flat_map(str::lines) {
            assert!(shown.lines().any(|line| line == quoted), "no `{quoted}` in:\n{shown}");
        }
    }
}
