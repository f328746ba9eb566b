//! Compiles the runtime's libraries from their sources. The build script includes this file, so
//! that runs can use ready-made objects.

use crate::codegen::vcpu::{self, Assembly};
use crate::diagnostics::{Diagnostic, Files, Role, render};
use crate::ir::{self, Module, Scheme};
use crate::isa::Isa;
use crate::runtime::Library;
use crate::toolchain::{Object, Source, assemble};
use crate::views::Inspection;
use crate::{c, opt};

pub fn generated<'a>(name: &'a str, assembly: &'a Assembly) -> Source<'a> {
    Source::Generated { name, text: &assembly.text, frameless: &assembly.frameless }
}

/// A library's C files as one module, not yet optimised.
pub fn library_module(library: Library, scheme: Scheme, files: &mut Files) -> Module {
    let mut unit =
        String::from(if scheme == Scheme::Tables { "#define TABLES_SCHEME\n" } else { "" });
    for (name, text) in library.sources() {
        files.add(name, text);
        if name.ends_with(".c") {
            unit += &format!("#include \"{name}\"\n");
        }
    }
    let root = files.add(library.name(), &unit);
    let options = c::Options { dialect: c::Dialect::C, scheme, is_runtime: true };
    let mut diagnostics = Vec::new();
    let module = c::compile(files, root, &options, &mut Inspection::default(), &mut diagnostics);
    let module = expect_built(module.ok_or(diagnostics), files);
    debug_assert_eq!(ir::verify(&module), Ok(()));
    module
}

/// A library's objects for the virtual CPU: one for its C, and one for each assembly file.
pub fn library_objects(library: Library, scheme: Scheme, isa: &Isa) -> Vec<Object> {
    let mut files = Files::default();
    let mut module = library_module(library, scheme, &mut files);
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
        object.strip();
        object
    };
    sources.chain([generated(library.name(), &assembly)]).map(finish).collect()
}

fn expect_built<T>(result: Result<T, Vec<Diagnostic>>, files: &Files) -> T {
    result.unwrap_or_else(|errors| {
        panic!("the runtime does not build:\n{}", render(&errors, files, false))
    })
}
