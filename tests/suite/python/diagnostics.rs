//! What is refused, in which words, and what the offered fixes make of the source.

use super::{front_end, python};
use crate::harness::{Target, oracle_cpython};
use landingpad::diagnostics::Severity;
use landingpad::pipeline::Options;

/// Each source must be refused with a first error that has these words, and points at that text.
fn assert_refused(cases: &[(&str, &str, &str)]) {
    let wrong = |&(source, words, place): &(&str, &str, &str)| {
        let compiled = front_end(source, false);
        let first = compiled.diagnostics.iter().find(|it| it.is_error());
        let found = first.map(|it| (it.title.clone(), compiled.files.text(it.span()).to_owned()));
        let is_right =
            found.as_ref().is_some_and(|(title, text)| title.contains(words) && text == place);
        (!is_right || compiled.module.is_some()).then(|| format!("{source:?} gave {found:?}"))
    };
    let failures: Vec<String> = cases.iter().filter_map(wrong).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn unsupported_python_is_refused_by_name() {
    assert_refused(&[
        ("def f():\n    yield 1", "support `yield`", "yield"),
        ("def f():\n    x = yield", "support `yield`", "yield"),
        ("@staticmethod\ndef f(): pass", "support decorators", "@"),
        ("class A:\n    @property\n    def f(self): pass", "support decorators", "@"),
        ("with a as b:\n    pass", "support `with`", "with"),
        ("async def f(): pass", "support `async`", "async"),
        ("match x:\n    case 1:\n        pass", "support `match`", "match"),
        ("import os.path", "the module `os`", "os"),
        ("from collections import deque", "the module `collections`", "collections"),
        ("from . import x", "relative imports", "."),
        ("import math\nmath.frexp(1)", "`math.frexp`", "math.frexp(1)"),
        ("from sys import path", "`sys.path`", "path"),
        ("import math\nprint(math)", "modules as values", "math"),
        ("import math\nmath.pi = 3", "module's member", "math.pi"),
        ("open('data.txt')", "support `open`", "open"),
        ("eval('1')", "support `eval`", "eval"),
        ("def f(s): return s.encode()", "support `.encode`", "s.encode()"),
        ("def f(x): return x.__dict__", "support `.__dict__`", "x.__dict__"),
        ("class A:\n    def __getattr__(self, n): pass", "`__getattr__`", "__getattr__"),
        ("class A: pass\nclass B: pass\nclass C(A, B): pass", "multiple inheritance", "B"),
        ("class Stack(list): pass", "derive from `list`", "Stack"),
        ("def f(**options): pass", "`**kwargs`", "**"),
        ("print(**{})", "`**kwargs`", "**"),
        ("def f(*, key): pass", "keyword-only", ","),
        ("def f(*rest, key): pass", "keyword-only", "key"),
        ("def f(): pass\nf.calls = 0", "attributes on functions", "f.calls"),
        ("x = b'ab'", "bytes", "b'ab'"),
        ("x = 2j", "complex numbers", "2j"),
        ("x = 9223372036854775808", "beyond 64 bits", "9223372036854775808"),
        ("x = 1 - 9223372036854775808", "beyond 64 bits", "9223372036854775808"),
        ("def f(x, n): return getattr(x, n)", "literal attribute name", "getattr"),
        ("def f(): raise", "bare `raise`", "raise"),
    ]);
}

#[test]
fn syntax_errors_name_the_mistake() {
    assert_refused(&[
        ("if 1:\nprint(1)", "expected an indented block after `if`", "if 1:"),
        ("def f():\n", "expected an indented block after `def`", "def f():"),
        ("x = 1\n  y = 2", "unexpected indent", "  "),
        ("if 1:\n    x = 1\n  y = 2", "matches no enclosing block", "  "),
        ("if 1:\n    x = 1\ny = 2\nelse:\n    pass", "belongs to no `if`", "else"),
        ("if 1:\n    pass\nelse x > 1:\n    pass", "expected `:` after `else`", "x"),
        ("print((1 + 2)\nx = 3", "`(` was never closed", "("),
        ("x = [1, 2)", "does not match `[`", ")"),
        ("x = 1)", "unmatched `)`", ")"),
        ("x = 'abc", "never closed", "'"),
        ("x = f'{1'", "never closed", "{"),
        ("x = 'C:\\Users'", "invalid `\\U` escape", "\\U"),
        ("x = 2y", "invalid number", "2y"),
        ("print('a' 1)", "expected `,` or `)`", "1"),
        ("x = 1 +", "expected an expression", ""),
        ("class = 1", "expected a name", "="),
        ("1 + x = 2", "cannot assign to an expression", "1 + x"),
        ("print(a=1, 2)", "positional argument follows", "2"),
        ("def f(a=1, b): pass", "without a default", "b"),
        ("def f(a, a): pass", "two parameters", "a"),
        ("try:\n    pass\nx = 1", "`except` or `finally`", "try"),
        ("return 1", "outside a function", "return 1"),
        ("for x in []:\n    def f(): break", "outside a loop", "break"),
        ("def f():\n    nonlocal x", "no enclosing function", "x"),
        ("x = *[1]", "starred", "*[1]"),
        ("x := 1", "assignment is written", "x := 1"),
        ("x = '\u{fffd}'", "not valid UTF-8", "\u{fffd}"),
    ]);
}

#[test]
fn operations_that_always_fail_are_errors() {
    assert_refused(&[
        ("x = input()\nprint(x + 1)", "cannot apply `+` to String and Int", "x + 1"),
        ("x = 1\nx = 'a'\nx - 1", "cannot apply `-` to String and Int", "x - 1"),
        ("x = 1\nx += 'a'", "cannot apply `+=` to Int and String", "x"),
        ("print(input() < 5)", "cannot apply `<`", "input() < 5"),
        ("-'a'", "cannot apply `-` to String", "-'a'"),
        ("for x in 42: pass", "cannot loop over Int", "42"),
        ("len(5)", "cannot pass Int to `len`", "len(5)"),
        ("range(7 / 2)", "cannot pass Float to `range`", "range(7 / 2)"),
        ("[1][0.5]", "cannot index List with Float", "[1][0.5]"),
        ("s = 'a'\ns[0] = 'b'", "cannot assign to an item of String", "s[0]"),
        ("x = 5\nx()", "cannot call Int", "x()"),
        ("a, b = 1", "cannot unpack Int", "a, b"),
        ("[].push(1)", "cannot find `.push` on List", "[].push(1)"),
        ("x = [2, 1].sort()\nx[0]", "cannot index None", "x[0]"),
        ("raise 'oops'", "no exception", "'oops'"),
        ("def f(n): return n - 1\nf('a')", "`f` is certain to fail on String", "'a'"),
        ("def f(x):\n    len(x)\n    return x / 2", "cannot apply `/`", "x / 2"),
        ("def f(a): pass\nf()", "missing its argument `a`", "f()"),
        ("def f(a): pass\nf(b=1)", "has no parameter `b`", "f(b=1)"),
        ("class A:\n    def f(): pass\nA().f()", "too many arguments for `f`", "A().f()"),
        ("try:\n    1 + 'a'\nexcept KeyError:\n    pass", "cannot apply", "1 + 'a'"),
        ("try:\n    pass\nexcept TypeError:\n    1 + 'a'", "cannot apply", "1 + 'a'"),
        ("def f(): return y", "name `y` is not defined", "y"),
    ]);
}

#[test]
fn failures_that_may_be_harmless_are_warnings_and_fail_when_run() {
    for source in [
        "try:\n    1 + 'a'\nexcept (KeyError, TypeError) as e:\n    print(e)",
        "try:\n    nothing\nexcept NameError as e:\n    print(e)",
        "def f(a): pass\ntry:\n    f()\nexcept Exception as e:\n    print(e)",
        "def f(a): return a - 1\ntry:\n    f('a')\nexcept:\n    print('caught')",
        "print(0 and len(1))\nprint(1 and len(1))",
        "print(1 if 1 else -'a')\nprint(1 if 0 else -'a')",
        "def f(n): return 'a' if n else True\nprint(f(0) - 1)\nprint(f(1) - 1)",
    ] {
        let severities: Vec<_> =
            front_end(source, false).diagnostics.iter().map(|it| it.severity).collect();
        assert!(
            !severities.is_empty() && severities.iter().all(|&it| it == Severity::Warning),
            "{source}"
        );
        let (ran, expected) =
            (python(source).run(Target::Vcpu, Options::default()), oracle_cpython(&python(source)));
        assert_eq!((ran.stdout, ran.status), (expected.stdout, expected.status), "{source}");
        assert_eq!(ran.stderr.lines().last(), expected.stderr.lines().last(), "{source}");
    }
}

#[test]
fn fixes_mend_the_source() {
    for (broken, mended) in [
        (">>> x = 1\n>>> if x:\n...     print(x)\n1\n", "x = 1\nif x:\n    print(x)\n# 1\n"),
        ("x = 1\n>>> print(x)\n", "x = 1\nprint(x)\n"),
        ("if 1\n    pass\n", "if 1:\n    pass\n"),
        ("x = 1\nif x = 1:\n    pass\n", "x = 1\nif x == 1:\n    pass\n"),
        ("if 1:\n    pass\nelse if 2:\n    pass\n", "if 1:\n    pass\nelif 2:\n    pass\n"),
        ("print 'a', 1\n", "print('a', 1)\n"),
        ("x = 1 && 2\n", "x = 1 and 2\n"),
        ("x = 1\nx++\n", "x = 1\nx += 1\n"),
        ("x = 007\n", "x = 7\n"),
        ("x = true\n", "x = True\n"),
        ("total = 1\nprint(totl)\n", "total = 1\nprint(total)\n"),
        ("print(math.pi)\n", "import math\nprint(math.pi)\n"),
        ("print(“hi”)\n", "print(\"hi\")\n"),
        ("print(\"hi”)\n", "print(\"hi\")\n"),
        ("x = 3 – 1\n", "x = 3 - 1\n"),
        ("if 1:\n\u{a0}pass\n", "if 1:\n pass\n"),
        ("if 1:\n    x = 1\n\ty = 2\n", "if 1:\n    x = 1\n    y = 2\n"),
    ] {
        let fixes = front_end(broken, false).diagnostics.into_iter().filter_map(|it| it.fix);
        let mut edits: Vec<_> = fixes.flat_map(|fix| fix.edits).collect();
        edits.sort_by_key(|edit| edit.span.start);
        let mut text = broken.to_owned();
        edits.iter().rev().for_each(|edit| text.replace_range(edit.span.range(), &edit.text));
        assert_eq!(text, mended);
        assert_eq!(front_end(mended, false).diagnostics, []);
    }
}

#[test]
fn each_broken_line_is_reported_once() {
    let source = "if x\n    y = = 1\nelse:\n    pass\ndef f(:)\n    pass\nprint(1 2)\nz = 3\n";
    let compiled = front_end(source, false);
    let lines: Vec<u32> =
        compiled.diagnostics.iter().map(|it| compiled.files.line(it.span())).collect();
    assert_eq!(lines, [1, 2, 5, 7]);
}

#[test]
fn c_gets_one_message_with_a_hint() {
    let source =
        "#include <stdio.h>\nint main(void) {\n    printf(\"%d\\n\", !1);\n    return 0;\n}\n";
    let diagnostics = front_end(source, false).diagnostics;
    assert_eq!(diagnostics.len(), 1);
    assert!(diagnostics[0].hint.as_ref().unwrap().contains("looks like C"));
}

#[test]
fn files_as_people_save_them() {
    for (source, output) in [
        ("", ""),
        ("# only a comment", ""),
        (
            "\u{feff}if 1:\r\n\tprint('''a\r\nb''')  # caf\u{fffd}\r\n  \r\n\x0c\n\tprint(1 + \\\r\n 2)",
            "a\nb\n3\n",
        ),
    ] {
        let ran = python(source).run(Target::Vcpu, Options::default());
        assert_eq!((ran.stdout.as_str(), ran.status), (output, 0), "{}", ran.stderr);
    }
}

/// Cutting a program off anywhere, as typing does, must never panic or give invalid IR.
#[test]
fn every_prefix_of_a_program_is_handled() {
    let source = include_str!("../../cases/python-course/bank_menu.py");
    let mut accepted = 0;
    for (end, _) in source.char_indices().step_by(2) {
        let compiled = front_end(&source[..end], end % 4 == 0);
        assert_eq!(compiled.module.is_none(), compiled.diagnostics.iter().any(|it| it.is_error()));
        if let Some(module) = compiled.module {
            assert_eq!(landingpad::ir::verify(&module), Ok(()));
            accepted += 1;
        }
    }
    assert!(accepted > 20);
}
