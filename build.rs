//! Compiles the runtime with the crate's own compiler, once for each exception scheme, so that a
//! run has only to link it. The stages that this takes are included below by their paths.

#![allow(dead_code, unused_imports, reason = "the library uses what the build does not")]

macro_rules! stages {
    ($($name:ident = $path:literal,)*) => {
        $(#[cfg(feature = "embedded-runtime")] #[path = $path] mod $name;)*
    };
}

stages! {
    diagnostics = "src/diagnostics/mod.rs",
    views = "src/views/mod.rs",
    ir = "src/ir/mod.rs",
    exceptions = "src/exceptions/mod.rs",
    runtime = "src/runtime/mod.rs",
    c = "src/c/mod.rs",
    opt = "src/opt/mod.rs",
    isa = "src/isa/mod.rs",
    toolchain = "src/toolchain/mod.rs",
    codegen = "src/codegen/mod.rs",
    library_sources = "src/pipeline/library_sources.rs",
}

use std::path::PathBuf;

#[cfg(not(feature = "embedded-runtime"))]
fn main() {
    println!("cargo::rerun-if-changed=src/runtime");
}

#[cfg(feature = "embedded-runtime")]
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
