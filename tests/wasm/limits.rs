//! Each limit, just below and far above. A stack that is enough natively may not be here.

use super::*;
use landingpad::diagnostics::limits::{NESTING, SOURCE_BYTES};
use wasm_bindgen_test::wasm_bindgen_test;

/// Leaves room for the levels that the rest of a program takes.
const DEEP: usize = NESTING - 5;
const FAR: usize = 100_000;
const CHAIN: usize = 5000;

/// Works with every view, at both levels.
fn works(language: &str, source: &str, expected: &str) {
    let mut project = project(language, source);
    project["panes"] = json!(["tokens", "ast", "symbols", "llvm", "x86", "listing"]);
    let compiled = compile(&project);
    assert_eq!(field(&compiled, "ok"), true, "{}", from_js(&field(&compiled, "problems"))[0]);
    for optimize in [false, true] {
        project["optimize"] = json!(optimize);
        assert_eq!(run(&project).0, expected, "{}", &source[..source.len().min(200)]);
    }
}

fn is_refused(project: &Value, naming: &str) {
    let problems = from_js(&field(&compile(project), "problems")).to_string();
    assert!(problems.contains(naming), "{}", &problems[..problems.len().min(600)]);
    assert!(start(project, false).is_err());
}

fn c_main(body: &str) -> String {
    format!("#include <stdio.h>\nint main() {{ int x = 1; {body}; printf(\"%d\\n\", x); }}")
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

fn check_nesting(language: &str, program: impl Fn(usize) -> String, expected: &str) {
    works(language, &program(DEEP), expected);
    is_refused(&project(language, &program(FAR)), "200");
}

#[wasm_bindgen_test]
fn nesting_in_c() {
    for language in ["c", "cmm"] {
        let check = |body: fn(usize) -> String, expected| {
            check_nesting(language, |depth| c_main(&body(depth)), expected)
        };
        check(|depth| format!("x = {}", nest("(", "x + 1", ")", depth)), "2\n");
        check(|depth| nest("{", "x = 3;", "}", depth), "3\n");
        check(|depth| format!("x = {}", nest("- ", "x", "", depth)), "-1\n");
        check(|depth| nest("if (x) ", "x = 4", "", depth), "4\n");
    }
}

#[wasm_bindgen_test]
fn nesting_of_macros_and_includes() {
    let macros = |depth| {
        format!("#define F(a) a\n{}", c_main(&format!("x = {}", nest("F(", "5", ")", depth))))
    };
    check_nesting("c", macros, "5\n");

    let mut endless = project("c", "#include \"again.h\"");
    let header = json!({ "name": "again.h", "text": "#include \"again.h\"", "breakpoints": [] });
    endless["files"].as_array_mut().unwrap().push(header);
    is_refused(&endless, "200");
}

#[wasm_bindgen_test]
fn nesting_in_python_and_assembly() {
    check_nesting("python", |depth| format!("print({})", nest("(", "1", ")", depth)), "1\n");
    check_nesting("python", |depth| format!("print(len({}))", nest("[", "1", "]", depth)), "1\n");
    check_nesting("python", |depth| format!("print({})", nest("-", "1", "", depth)), "-1\n");
    let blocks = |depth: usize| {
        let depth = depth.min(1500);
        let heads: String =
            (0..depth).map(|level| format!("{}if x:\n", " ".repeat(level))).collect();
        format!("x = 1\n{heads}{}print(x)", " ".repeat(depth))
    };
    check_nesting("python", blocks, "1\n");
    check_nesting("asm", |depth| format!("PRINT {}\nEXIT 0", nest("(", "1", ")", depth)), "1\n");
}

#[wasm_bindgen_test]
fn flat_chains() {
    let total = format!("{CHAIN}\n");
    let each = |piece: fn(usize) -> String, between| {
        (1..=CHAIN).map(piece).collect::<Vec<_>>().join(between)
    };
    let sum = each(|_| "x".into(), " + ");
    works("c", &c_main(&format!("x = {sum}")), &total);
    works("python", &format!("x = 1\nprint({sum})"), &total);
    works("asm", &format!("x = 1\nPRINT {sum}\nEXIT 0"), &total);

    let branches = each(|n| format!("if (x == {n}) x = -{n};"), " else ");
    works("c", &c_main(&format!("x = {CHAIN}; {branches}")), &format!("-{total}"));
    let branches = each(|n| format!("if x == {n}: y = {n}\n"), "el");
    works("python", &format!("x = {CHAIN}\n{branches}print(y)"), &total);

    let elements = each(|n| n.to_string(), ", ");
    works("c", &c_main(&format!("int a[] = {{ {elements} }}; x = a[{CHAIN} - 1]")), &total);
    works("python", &format!("print([{elements}][-1])"), &total);
}

#[wasm_bindgen_test]
fn size_of_a_source() {
    let padded = |bytes: usize| format!("print(1)\n#{}", "-".repeat(bytes - 10));
    works("python", &padded(SOURCE_BYTES), "1\n");
    is_refused(&project("python", &padded(5 * SOURCE_BYTES)), "2 MB");
}

#[wasm_bindgen_test]
fn tokens_after_expansion() {
    // Each macro has ten times the tokens of the one before.
    let expanding = |powers: usize, body: &str| {
        let define = |n: usize| format!("#define M{n}{}\n", format!(" M{}", n - 1).repeat(10));
        format!("#define M0 ;\n{}{}", (1..=powers).map(define).collect::<String>(), c_main(body))
    };
    assert_eq!(run(&project("c", &expanding(6, "M6 M5 M5 M5 M5 M5"))).0, "1\n");
    is_refused(&project("c", &expanding(12, "M12")), "million");
}

#[wasm_bindgen_test]
fn size_of_a_link() {
    let encode = |bytes| landingpad::wasm::encode_link(to_js(&project("c", &"a".repeat(bytes))));
    let decoded = landingpad::wasm::decode_link(&encode(SOURCE_BYTES - 1000).unwrap()).unwrap();
    assert_eq!(decoded.to_rust().unwrap().files[0].text.len(), SOURCE_BYTES - 1000);
    assert!(encode(5 * SOURCE_BYTES).unwrap_err().as_string().unwrap().contains("2 MB"));
}

#[wasm_bindgen_test]
fn guest_memory() {
    let allocating =
        "#include <stdlib.h>\nint main() { int n = 0; while (malloc(1 << 20)) n++; return n; }";
    let megabytes = run(&project("c", allocating)).1["exitCode"].as_u64().unwrap();
    assert!((230..256).contains(&megabytes), "{megabytes}");

    let (printed, end) = run(&project("python", "text = 'x'\nwhile True: text += text"));
    assert!(printed.contains("MemoryError") && end["exitCode"] == 1, "{printed}");

    let huge_array = project("c", "char huge[1 << 30]; int main() { return huge[5]; }");
    for project in [huge_array, project("asm", "EXIT 0\n.bss\nDR 1000000000")] {
        let error = start(&project, false).err().unwrap();
        // The assembler names what the stack leaves of the 256 MB.
        assert!(error.contains("256 MB") || error.contains("248 MB"), "{error}");
    }
}

#[wasm_bindgen_test]
fn guest_stack() {
    let recursing = |depth: usize| {
        let function = "int down(int n) { volatile char pad[1000]; pad[0] = 7; return n ? down(n - 1) : pad[0]; }";
        run(&project("c", &format!("{function} int main() {{ return down({depth}); }}"))).1
    };
    assert_eq!(recursing(7000)["exitCode"], 7);
    let overflow = recursing(10_000_000);
    assert_eq!(
        (&overflow["exitCode"], &overflow["fault"]["problem"]["title"]),
        (&json!(139), &json!("stack overflow"))
    );

    let (printed, _) = run(&project("python", "def down(): down()\ndown()"));
    assert!(printed.contains("RecursionError"), "{printed}");
}

#[wasm_bindgen_test]
fn endless_output_comes_in_small_slices() {
    let mut session = start(&project("asm", "again: PRINT 1234567\nJUMP again"), false).unwrap();
    for _ in 0..20 {
        let length = console(&session.advance().unwrap().js_value()).len();
        assert!((1..200_000).contains(&length), "{length}");
    }
}
