//! What the library shares with the build script, which includes this file: the parts that the
//! runtime is built into, and the way from a library's sources to its IR.

use crate::c;
use crate::codegen::vcpu::Assembly;
use crate::diagnostics::{Diagnostic, Files, render};
use crate::ir::{self, Module, Scheme};
use crate::runtime::Library;
use crate::toolchain::Source;
use crate::views::Inspection;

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

pub fn expect_built<T>(result: Result<T, Vec<Diagnostic>>, files: &Files) -> T {
    result.unwrap_or_else(|errors| {
        panic!("the runtime does not build:\n{}", render(&errors, files, false))
    })
}
