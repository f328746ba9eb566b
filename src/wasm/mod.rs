//! The WebAssembly shell: what the page's worker and the npm package call.
//!
//! It converts and nothing more. Requests become pipeline projects, and spans become UTF-16 ranges.
//! tsify writes the TypeScript type of everything that crosses.

mod boundary;
pub mod engine;
mod package;
mod page;
mod parts;
mod session;
mod views;

pub use page::{decode_link, encode_link};
pub use session::Session;

use crate::pipeline::Compiler;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// What a function returns to JavaScript. An error is thrown there.
type Answer<T> = Result<Ts<T>, JsError>;

fn answer<T: Tsify + Serialize>(value: T) -> Answer<T> {
    Ok(Ts::from_rust(&value)?)
}

/// The compiler, as JavaScript holds it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Playground {
    compiler: Compiler,
}

#[wasm_bindgen]
impl Playground {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Playground {
        Playground::default()
    }

    /// Takes a part of the runtime that is not in the wasm.
    pub fn supply(&mut self, name: String, bytes: Vec<u8>) {
        self.compiler.supply(name, bytes);
    }
}

/// A panic traps with no message, so the message goes to the console first.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}
