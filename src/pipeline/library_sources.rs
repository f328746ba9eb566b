//! Compiles the runtime's libraries from their sources. The build script includes this file, so
//! that runs can use ready-made objects.

#![allow(dead_code, reason = "the build script and the library each use a part")]

use crate::codegen::vcpu::{self, Assembly};
use crate::diagnostics::{Diagnostic, Files, Role, render};
use crate::ir::{self, Module, Scheme};
use crate::isa::Isa;
use crate::runtime::Library;
use crate::toolchain::{Object, Source, assemble};
use crate::views::Inspection;
use crate::{c, opt};

pub fn generated<'a>(name: &'a str, module: &'a Module, assembly: &'a Assembly) -> Source<'a> {
    let Assembly { text, frameless, .. } = assembly;
    Source::Generated { name, text, frameless, inlined: &module.inlined_calls }
}

/// One file that the build makes of the runtime.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// A library's objects for the virtual CPU, under one scheme or for both.
    Objects(Library, Option<Scheme>),
    /// Its source files, from which a whole program for a native target takes what it needs.
    Sources(Library),
}

impl Part {
    /// No exception passes through libc, so one build of it serves both schemes.
    pub fn objects(library: Library, scheme: Scheme) -> Part {
        Part::Objects(library, Some(scheme).filter(|_| library != Library::Libc))
    }

    pub fn all() -> Vec<Part> {
        let mut parts = vec![Part::Sources(Library::Python), Part::Sources(Library::Support)];
        for library in Library::ALL {
            parts.extend(Scheme::ALL.map(|scheme| Part::objects(library, scheme)));
        }
        parts.dedup();
        parts
    }

    pub fn library(self) -> Library {
        let (Part::Objects(library, _) | Part::Sources(library)) = self;
        library
    }

    pub fn name(self) -> String {
        let variant = match self {
            Part::Objects(_, scheme) => scheme.map_or("objects", Scheme::name),
            Part::Sources(_) => "sources",
        };
        format!("{}-{variant}.bin", self.library().name())
    }

    pub fn build(self) -> Vec<u8> {
        let sources: Vec<_> = self.library().sources().collect();
        let bytes = match self {
            Part::Objects(library, scheme) => {
                postcard::to_stdvec(&objects(library, &sources, scheme))
            }
            Part::Sources(_) => postcard::to_stdvec(&sources),
        };
        bytes.expect("objects and texts are plain data")
    }
}

/// A library's C files as one module, not yet optimised.
pub fn library_module(sources: &[(&str, &str)], scheme: Scheme, files: &mut Files) -> Module {
    let mut unit =
        String::from(if scheme == Scheme::Tables { "#define TABLES_SCHEME\n" } else { "" });
    for &(name, text) in sources {
        files.add(name, text);
        if name.ends_with(".c") {
            unit += &format!("#include \"{name}\"\n");
        }
    }
    let root = files.add("library", &unit);
    let options = c::Options { dialect: c::Dialect::C, scheme, is_runtime: true };
    let mut diagnostics = Vec::new();
    let module = c::compile(files, root, &options, &mut Inspection::default(), &mut diagnostics);
    let module = expect_built(module.ok_or(diagnostics), files);
    debug_assert_eq!(ir::verify(&module), Ok(()));
    module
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

fn expect_built<T>(result: Result<T, Vec<Diagnostic>>, files: &Files) -> T {
    result.unwrap_or_else(|errors| {
        panic!("the runtime does not build:\n{}", render(&errors, files, false))
    })
}
