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

use codegen::vcpu;
use diagnostics::{Files, Role};
use ir::Scheme;
use isa::Isa;
use library_sources::{Part, expect_built, generated, library_module};
use runtime::Library;
use std::path::PathBuf;
use toolchain::{Object, Source, archive, assemble};

fn main() {
    println!("cargo::rerun-if-changed=src/runtime");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo names a folder"));
    let is_for_the_web = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    for part in Part::all() {
        // A visitor who never runs Python should not have to download its runtime.
        let is_separate = is_for_the_web && part.library() == Library::Python;
        let folder = out.join(if is_separate { "separate" } else { "embedded" });
        std::fs::create_dir_all(&folder).expect("cargo's folder is writable");
        std::fs::write(folder.join(part.name()), contents(part))
            .expect("cargo's folder is writable");
    }
}

fn contents(part: Part) -> Vec<u8> {
    let sources: Vec<_> = part.library().sources().collect();
    match part {
        Part::Objects(library, scheme) => archive::pack(objects(library, &sources, scheme)),
        Part::Sources(_) => postcard::to_stdvec(&sources).expect("texts are plain data"),
    }
}

/// A library's objects for the virtual CPU: one for its C, and one for each assembly file.
fn objects(library: Library, sources: &[(&str, &str)], scheme: Option<Scheme>) -> Vec<Object> {
    let (mut files, isa) = (Files::default(), &Isa::standard());
    // Code for both schemes must leave the flags scheme's registers alone.
    let mut module = library_module(sources, scheme.unwrap_or(Scheme::Flags), &mut files);
    opt::optimize(&mut module, |_, _| {});
    debug_assert_eq!(ir::verify(&module), Ok(()));
    let assembly = vcpu::generate(&module, isa, true);
    let handwritten = files.iter().filter(|(_, file)| file.name.ends_with(".asm"));
    let sources = handwritten.map(|(file, _)| Source::File(file));
    let finish = |source| {
        let mut object = expect_built(assemble(isa, &files, source), &files);
        if matches!(library, Library::Support | Library::Unwind) {
            let lines = object.sections.iter_mut().flat_map(|section| &mut section.lines);
            lines.for_each(|line| line.role = Role::ExceptionHandling);
        }
        object.scheme = scheme.map(|scheme| scheme.name().to_owned());
        object.strip();
        object
    };
    sources.chain([generated(library.name(), &module, &assembly)]).map(finish).collect()
}
