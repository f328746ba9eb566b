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
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo names a folder"));
    let isa = isa::Isa::standard();
    for scheme in ir::Scheme::ALL {
        for library in runtime::Library::ALL {
            let objects = library_sources::library_objects(library, scheme, &isa);
            let bytes = postcard::to_stdvec(&objects).expect("objects are plain data");
            let path = folder.join(format!("{}-{}", library.name(), scheme.name()));
            std::fs::write(path, bytes).expect("the folder takes files");
        }
    }
}
