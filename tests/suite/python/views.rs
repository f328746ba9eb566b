//! Tokens, tree, hover, marks and debug variables; and the front end's picture of the runtime.

use super::front_end;
use landingpad::c;
use landingpad::diagnostics::Files;
use landingpad::ir::Scheme;
use landingpad::runtime::Library;
use landingpad::views::AnnotationKind;
use landingpad::views::Inspection;

/// The notes of one kind on each stretch of source that reads `text`, in order.
fn notes(source: &str, optimize: bool, kind: AnnotationKind, text: &str) -> Vec<String> {
    let compiled = front_end(source, optimize);
    let mut all = compiled.inspection.annotations.unwrap();
    all.retain(|it| it.kind == kind && compiled.files.text(it.span) == text);
    all.sort_by_key(|it| it.span);
    all.into_iter().map(|it| it.text).collect()
}

#[test]
fn tokens_show_indentation_and_the_inside_of_f_strings() {
    let tokens = front_end("if x:\n  f'a{x}'\n", false).inspection.tokens.unwrap();
    let shown: Vec<String> = tokens.iter().map(|it| format!("{}:{}", it.kind, it.text)).collect();
    assert_eq!(
        shown.join(" "),
        "keyword:if identifier:x operator:: newline: indent:   f-string:f' string:a f-string:{ \
         identifier:x f-string:} f-string:' newline: dedent:"
    );
}

#[test]
fn the_tree_follows_precedence() {
    let tree = front_end("y = -a ** 2 + b.c(k=1)", false).inspection.tree.unwrap();
    let shown: Vec<String> = tree.iter().map(|it| format!("{} {}", it.depth, it.label)).collect();
    assert_eq!(
        shown.join(", "),
        "0 Module, 1 Assign, 2 Name y, 2 Binary +, 3 Unary -, 4 Binary **, 5 Name a, 5 Integer 2, \
         3 Method call c, 4 Name b, 4 Keyword k, 5 Integer 1"
    );
}

#[test]
fn hover_follows_a_variable_through_its_types() {
    let source = "x = 1\nif input():\n    x = {}\nprint(x)\nclass P: pass\nx = P()\nx = [x][0]\n";
    let expected = ["x: Int", "x: Dict", "x: Weak(Int, Dict)", "x: P", "x: Any", "x: P"];
    assert_eq!(notes(source, false, AnnotationKind::Type, "x"), expected);
}

#[test]
fn checks_are_marked_until_they_are_proved_needless() {
    let source = "def f(a, b):\n    return a // b\nprint(f(4, 2), 1.5 + 2.5)\n";
    let marks = |optimize, text| notes(source, optimize, AnnotationKind::RuntimeCheck, text);
    assert_eq!(marks(false, "a // b"), ["checked at run time: division by zero, types"]);
    assert_eq!(marks(true, "a // b"), ["checked at run time: division by zero"]);
    assert!(marks(false, "1.5 + 2.5").is_empty());
}

#[test]
fn the_debugger_can_find_every_variable() {
    let module =
        front_end("g = 1\ndef f(p):\n    v = p\n    return lambda: v\n", false).module.unwrap();
    let locals = module.functions.iter().flat_map(|it| &it.variables).map(|it| &it.1);
    let all = module.globals.iter().flat_map(|it| &it.variable).chain(locals);
    assert_eq!(all.map(|it| it.name.as_str()).collect::<Vec<_>>(), ["g", "p", "v", "v"]);
}

#[test]
fn the_runtime_has_every_entry_point_with_its_signature() {
    let (mut files, mut unit) = (Files::default(), String::new());
    for (name, text) in Library::Python.sources() {
        files.add(name, text);
        unit.extend(name.ends_with(".c").then(|| format!("#include \"{name}\"\n")));
    }
    let root = files.add("unit", &unit);
    let options = c::Options { dialect: c::Dialect::C, scheme: Scheme::Flags, is_runtime: true };
    let runtime =
        c::compile(&mut files, root, &options, &mut Inspection::default(), &mut Vec::new())
            .unwrap();
    for (name, signature) in landingpad::python::runtime_signatures() {
        let declared = &runtime[runtime.find(&name).unwrap_or_else(|| panic!("{name} is missing"))];
        assert!(declared.is_defined, "{name}");
        assert_eq!(declared.signature.as_deref(), signature.as_ref(), "{name}");
    }
}
