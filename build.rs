//! Compiles the runtime with the crate's own compiler, once for each exception scheme, so that a
//! run has only to link it. The stages that this takes are included below by their paths.

#![allow(dead_code, unused_imports, reason = "the library uses what the build does not")]

#[path = "src/c/mod.rs"]
mod c;
#[path = "src/codegen/mod.rs"]
mod codegen;
#[path = "src/diagnostics/mod.rs"]
mod diagnostics;
#[path = "src/exceptions/mod.rs"]
mod exceptions;
#[path = "src/ir/mod.rs"]
mod ir;
#[path = "src/isa/mod.rs"]
mod isa;
#[path = "src/pipeline/library_sources.rs"]
mod library_sources;
#[path = "src/opt/mod.rs"]
mod opt;
#[path = "src/runtime/mod.rs"]
mod runtime;
#[path = "src/toolchain/mod.rs"]
mod toolchain;
#[path = "src/views/mod.rs"]
mod views;

use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=src/runtime");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo names a folder"));
    let is_for_the_web = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    for part in library_sources::Part::all() {
        // A visitor who never runs Python should not have to download its runtime.
        let is_separate = is_for_the_web && part.library() == runtime::Library::Python;
        let folder = out.join(if is_separate { "separate" } else { "embedded" });
        std::fs::create_dir_all(&folder).expect("cargo's folder is writable");
        std::fs::write(folder.join(part.name()), part.build()).expect("cargo's folder is writable");
    }
}
