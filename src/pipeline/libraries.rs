//! The parts of the runtime that the build script made. Each is read when it is first needed.
//!
//! They are embedded, except that a build for the web keeps Python's in files of their own. The
//! shell there asks [`Compiler::missing_parts`] what to fetch, and hands it to [`Compiler::supply`].

use super::library_sources::{Part, library_module};
use super::{Compiler, Extent, Language, Project};
use crate::diagnostics::{Diagnostic, Files};
use crate::ir::{Module, Scheme};
use crate::runtime::Library;
use crate::toolchain::{Object, archive};
use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

static EMBEDDED: Dir = include_dir!("$OUT_DIR/embedded");

/// What the names of the Python runtime's entry points start with.
const PYTHON_PREFIX: &str = "py_";

#[derive(Default)]
pub struct Libraries {
    supplied: FxHashMap<String, Vec<u8>>,
    objects: [[OnceCell<Vec<Object>>; Library::ALL.len()]; Scheme::ALL.len()],
}

impl Compiler {
    /// The files to supply before a project can be built or, with [`Extent::WholeProgram`], shown
    /// as a whole.
    pub fn missing_parts(&self, project: &Project, extent: Extent) -> Vec<String> {
        let has_assembly = project.sources().iter().any(|source| source.1 == Language::Asm);
        let is_wanted = |part: &Part| match (*part, extent) {
            (Part::Sources(_), Extent::WholeProgram) => true,
            // Assembly may declare a scheme of its own.
            (Part::Objects(_, scheme), Extent::File) => {
                has_assembly || scheme == Some(project.scheme())
            }
            _ => false,
        };
        let needed: Vec<_> = needed_libraries(project, &[]).collect();
        let parts = Part::all().into_iter().filter(|part| needed.contains(&part.library()));
        parts
            .filter(is_wanted)
            .filter(|&part| self.libraries.bytes(part).is_none())
            .map(Part::name)
            .collect()
    }

    pub fn supply(&mut self, name: String, bytes: Vec<u8>) {
        self.libraries.supplied.insert(name, bytes);
    }
}

/// The libraries that a program may refer to, each before those it depends on.
pub fn needed_libraries(
    project: &Project,
    objects: &[Object],
) -> impl Iterator<Item = Library> + use<> {
    let source_uses_python = |(file, language)| match language {
        Language::Asm => project.files[file].text.contains(PYTHON_PREFIX),
        _ => language == Language::Python,
    };
    let uses_python = project.sources().into_iter().any(source_uses_python)
        || objects.iter().flat_map(|it| &it.symbols).any(|it| it.name.starts_with(PYTHON_PREFIX));
    Library::ALL.into_iter().filter(move |&library| uses_python || library != Library::Python)
}

impl Libraries {
    pub fn objects(&self, library: Library, scheme: Scheme) -> Result<&[Object], Diagnostic> {
        let cell = &self.objects[scheme as usize][library as usize];
        let objects = if cell.get().is_none() {
            self.read(Part::objects(library, scheme), archive::unpack)?
        } else {
            Vec::new()
        };
        Ok(cell.get_or_init(|| objects))
    }

    /// A library's IR, compiled now. Only printing a whole program needs it.
    pub fn module(&self, library: Library, scheme: Scheme) -> Result<Module, Diagnostic> {
        let sources: Vec<(&str, &str)> =
            self.read(Part::Sources(library), |bytes| postcard::from_bytes(bytes).ok())?;
        Ok(library_module(&sources, scheme, &mut Files::default()))
    }

    fn read<'a, T>(
        &'a self,
        part: Part,
        decode: fn(&'a [u8]) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        self.bytes(part).and_then(decode).ok_or_else(|| {
            Diagnostic::error(format!("the runtime's file {} could not be loaded", part.name()))
        })
    }

    fn bytes(&self, part: Part) -> Option<&[u8]> {
        let embedded = EMBEDDED.get_file(part.name()).map(|file| file.contents());
        embedded.or_else(|| self.supplied.get(&part.name()).map(Vec::as_slice))
    }
}
