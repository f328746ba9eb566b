//! Gathers all that a native build needs into one module: the other sources, and as much of the
//! runtime as they reach. The host supplies libc and the unwinder.

use super::libraries::{Libraries, needed_libraries};
use super::{Job, Language};
use crate::diagnostics::{Diagnostic, FileId, Span};
use crate::ir::{Declaration, Linkage, Module};
use crate::opt;
use crate::runtime::Library;
use crate::toolchain::{Object, Visibility};

impl Job<'_> {
    /// Adds the rest of the program to `module`, which came from `file`.
    pub(super) fn complete_program(
        &mut self,
        module: &mut Module,
        file: FileId,
        libraries: &Libraries,
    ) -> Option<()> {
        let sources = self.project.sources();
        for &(other, language) in sources.iter().filter(|it| it.0 != file && it.1 != Language::Asm)
        {
            let addition = Job::new(self.project, &[]).translate_alone(other, language);
            let addition = self.accept(addition)?;
            let clash =
                addition.symbols.values().find(|it| is_exported(it) && defines(module, &it.name));
            if let Some(declaration) = clash {
                let (name, file) = (&declaration.name, &self.project.files[other].name);
                self.diagnostics
                    .push(Diagnostic::error(format!("{file} defines `{name}` a second time")));
                return None;
            }
            module.absorb(addition);
        }
        if defines(module, "main") {
            let libc = libraries.objects(Library::Libc, module.scheme);
            hide_own_libc(module, self.accept(libc.map_err(|error| vec![error]))?);
        }
        let is_portable = |library: &Library| matches!(library, Library::Python | Library::Support);
        for library in needed_libraries(self.project, &[]).filter(is_portable) {
            let library = libraries.module(library, module.scheme);
            add_library(module, self.accept(library.map_err(|error| vec![error]))?);
        }
        Some(())
    }

    fn translate_alone(
        mut self,
        file: FileId,
        language: Language,
    ) -> Result<Module, Vec<Diagnostic>> {
        self.translate(file, language).ok_or(self.diagnostics)
    }
}

fn is_exported(declaration: &Declaration) -> bool {
    declaration.is_defined && declaration.linkage == Linkage::External
}

fn defines(module: &Module, name: &str) -> bool {
    module.find(name).is_some_and(|symbol| is_exported(&module[symbol]))
}

/// A program's own `free` or `strlen` is for the program alone. Under its real name, the host's
/// linker would also hand it to libc, the unwinder and our runtime.
fn hide_own_libc(program: &mut Module, libc: &[Object]) {
    let symbols = libc.iter().flat_map(|object| &object.symbols);
    for name in
        symbols.filter(|it| it.visibility == Visibility::Exported).map(|it| it.name.as_str())
    {
        if let Some(own) =
            program.find(name).filter(|&own| name != "main" && program[own].is_defined)
        {
            program.rename(own, &format!("{name}.own"));
        }
    }
}

fn add_library(program: &mut Module, mut module: Module) {
    let used = program.used_symbols();
    let is_needed =
        |name: &str| program.find(name).is_some_and(|it| used[it] && !program[it].is_defined);
    module.retain_reached(|_, declaration| is_needed(&declaration.name));
    opt::optimize(&mut module, |_, _| {});
    // Its spans are in files of its own, which the project does not have.
    for function in &mut module.functions {
        function.span = Span::NONE;
        function.values.values_mut().for_each(|instruction| instruction.origin.span = Span::NONE);
    }
    module.globals.iter_mut().for_each(|global| global.span = Span::NONE);
    program.absorb(module);
}
