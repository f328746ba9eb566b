//! The compiler and the machine as WebAssembly, called across the JavaScript boundary. `npm test`
//! runs these in Node and in a Chromium worker.

#![cfg(target_arch = "wasm32")]

mod limits;
mod programs;
mod translator;

use js_sys::{JSON, Reflect, Uint8Array};
use landingpad::wasm::{Playground, Session};
use serde_json::{Value, json};
use tsify::{Ts, Tsify};
use wasm_bindgen::JsValue;

static RUNTIME_PARTS: include_dir::Dir = include_dir::include_dir!("$OUT_DIR/separate");

thread_local! {
    static PLAYGROUND: Playground = {
        let mut playground = Playground::new();
        for part in RUNTIME_PARTS.files() {
            playground.supply(part.path().display().to_string(), part.contents().to_vec());
        }
        playground
    };
}

fn to_js<T: Tsify>(value: &Value) -> Ts<T> {
    Ts::new_unchecked(JSON::parse(&value.to_string()).unwrap())
}

fn from_js(value: &JsValue) -> Value {
    serde_json::from_str(&String::from(JSON::stringify(value).unwrap())).unwrap()
}

fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap()
}

/// A project as the page sends it.
fn project(language: &str, text: &str) -> Value {
    json!({
        "files": [{ "name": "main", "text": text, "breakpoints": [] }],
        "activeFile": 0, "language": language, "optimize": false, "args": "", "input": "",
        "inputEnds": false, "serialAlu": false, "panes": ["llvm"],
    })
}

fn compile(project: &Value) -> JsValue {
    PLAYGROUND.with(|playground| playground.compile(to_js(project))).unwrap().js_value()
}

/// The first error, as JSON, if the project does not build.
fn start(project: &Value, debugs: bool) -> Result<Session, String> {
    let started = PLAYGROUND.with(|it| it.start(to_js(project), vec!["main".into()], debugs));
    started.map_err(|problems| {
        let problems = from_js(&problems);
        let error = problems.as_array().unwrap().iter().find(|it| it["severity"] == "error");
        error.unwrap().to_string()
    })
}

/// The text that one update adds to the console.
fn console(update: &JsValue) -> String {
    let chunks = js_sys::Array::from(&field(update, "console"));
    let bytes = chunks.iter().flat_map(|chunk| Uint8Array::from(field(&chunk, "bytes")).to_vec());
    String::from_utf8(bytes.collect()).unwrap()
}

/// Advances until the session stops. Returns what it printed, and its last update.
fn settle(session: &mut Session) -> (String, Value) {
    let mut printed = String::new();
    loop {
        let update = session.advance().unwrap().js_value();
        printed += &console(&update);
        if field(&update, "progress") != "running" {
            return (printed, from_js(&update));
        }
    }
}

fn run(project: &Value) -> (String, Value) {
    settle(&mut start(project, false).unwrap_or_else(|error| panic!("{error}")))
}
