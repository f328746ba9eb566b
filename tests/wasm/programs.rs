//! Programs in each language, and what crosses the boundary while they run.

use super::*;
use js_sys::Uint32Array;
use wasm_bindgen_test::wasm_bindgen_test;

macro_rules! example {
    ($language:literal, $name:literal, $extension:literal) => {
        (
            $language,
            include_str!(concat!("../../examples/", $name, ".", $extension)),
            include_str!(concat!("../../examples/", $name, ".out")),
        )
    };
}

#[wasm_bindgen_test]
fn each_language_runs_under_both_schemes_at_both_levels() {
    let examples = [
        example!("c", "three-frames", "c"),
        example!("cmm", "two-finallys", "cmm"),
        example!("python", "fibonacci", "py"),
        example!("asm", "start-asm", "asm"),
    ];
    for (language, source, expected) in examples {
        for (scheme, optimize) in
            [("flags", false), ("flags", true), ("tables", false), ("tables", true)]
        {
            let mut project = project(language, source);
            (project["exceptions"], project["optimize"]) = (json!(scheme), json!(optimize));
            let (printed, end) = run(&project);
            assert_eq!((&printed[..], &end["exitCode"]), (expected, &json!(0)), "{project}");
        }
    }
}

#[wasm_bindgen_test]
fn a_program_waits_for_its_input() {
    let mut session = start(&project("python", "print(input('Who? ') * 2)"), false).unwrap();
    let (prompt, update) = settle(&mut session);
    assert_eq!((&prompt[..], &update["progress"]), ("Who? ", &json!("waitingForInput")));
    session.input("é\n".into(), false);
    assert_eq!(settle(&mut session).0, "éé\n");
}

#[wasm_bindgen_test]
fn the_debugger_rewinds_output_and_input() {
    let mut session =
        start(&project("python", "name = input('Who? ')\nprint('Hi', name)"), true).unwrap();
    let give = |session: &mut Session, command: Value| {
        session.begin(to_js(&command), Vec::new(), false).unwrap();
        while field(&session.advance().unwrap().js_value(), "progress") == "running" {}
        let update = session.pause().unwrap().js_value();
        (console(&update), from_js(&field(&update, "steps")))
    };
    let onward = json!({ "kind": "continue", "backward": false });
    let (prompt, waiting) = give(&mut session, onward.clone());
    session.input("Ada\n".into(), false);
    assert_eq!(give(&mut session, onward.clone()).0, "Who? Ada\nHi Ada\n");
    assert_eq!(give(&mut session, json!({ "kind": "goTo", "step": waiting })).0, prompt);
    assert_eq!(give(&mut session, json!({ "kind": "goTo", "step": 0 })).0, "");
    assert_eq!(give(&mut session, onward).0, "Who? Ada\nHi Ada\n");
}

#[wasm_bindgen_test]
fn spans_count_utf16_units() {
    let source = "\u{feff}print('é Привет 🚀', missing)";
    let units: Vec<u16> = source.encode_utf16().collect();
    let text =
        |start: u64, end: u64| String::from_utf16(&units[start as usize..end as usize]).unwrap();
    let mut project = project("python", source);
    project["panes"] = json!(["tokens"]);
    let result = compile(&project);

    let span = &from_js(&field(&result, "problems"))[0]["labels"][0]["span"];
    assert_eq!(text(span["start"].as_u64().unwrap(), span["end"].as_u64().unwrap()), "missing");

    let origins = field(&field(&field(&result, "views"), "tokens"), "origins");
    let origins = Uint32Array::from(origins).to_vec();
    let tokens: Vec<String> =
        origins.chunks(4).map(|it| text(it[1].into(), it[2].into())).collect();
    assert_eq!(tokens[..6], ["print", "(", "'é Привет 🚀'", ",", "missing", ")"]);
}

#[wasm_bindgen_test]
fn only_the_views_on_show_are_computed() {
    let views = from_js(&field(&compile(&project("c", "int one(void) { return 1; }")), "views"));
    assert_eq!(views.as_object().unwrap().keys().collect::<Vec<_>>(), ["llvm"]);
}
