//! Compiles the translator's modules with the JavaScript host's WebAssembly engine.
//!
//! A module imports this instance's memory and function table, and puts its functions in that table.
//! Rust can then call them as plain function pointers, with no JavaScript in between.

use crate::machine::Engine;
use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use std::ops::Range;
use wasm_bindgen::{JsCast, JsValue};

#[derive(Default)]
pub struct BrowserEngine {
    /// The entries of the function table that hold this engine's functions.
    installed: Vec<Range<u32>>,
}

fn table() -> Table {
    wasm_bindgen::function_table().unchecked_into()
}

/// Instantiates a module, reusing the empty entries at the end of the table.
fn instantiate(module: &[u8], functions: u32) -> Result<u32, JsValue> {
    let table = table();
    let is_empty = |index: &u32| table.get(*index).is_ok_and(|entry| entry.is_null());
    let empty = (0..table.length()).rev().take_while(is_empty).count() as u32;
    let first = table.length() - empty;
    table.grow(functions.saturating_sub(empty))?;

    let (imports, env) = (Object::new(), Object::new());
    Reflect::set(&env, &"memory".into(), &wasm_bindgen::memory())?;
    Reflect::set(&env, &"table".into(), &table)?;
    Reflect::set(&env, &"first".into(), &first.into())?;
    Reflect::set(&imports, &"env".into(), &env)?;
    Instance::new(&Module::new(&Uint8Array::from(module))?, &imports)?;
    Ok(first)
}

// SAFETY: the memory and the table are those of the running instance.
unsafe impl Engine for BrowserEngine {
    fn install(&mut self, module: &[u8], functions: u32) -> Option<u32> {
        let warn = |error: &JsValue| web_sys::console::warn_2(&"Translation failed:".into(), error);
        let first = instantiate(module, functions).inspect_err(warn).ok()?;
        self.installed.push(first..first + functions);
        Some(first)
    }

    fn clear(&mut self) {
        let table = table();
        for index in self.installed.drain(..).flatten() {
            let _ = table.set(index, JsValue::NULL.unchecked_ref());
        }
    }
}

impl Drop for BrowserEngine {
    fn drop(&mut self) {
        self.clear();
    }
}
