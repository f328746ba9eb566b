//! From a project to objects, and from objects to a binary that the machine can load.

use super::libraries::needed_libraries;
use super::library_sources::generated;
use super::{Compiler, Job, Language, Outcome, Project};
use crate::codegen::vcpu::{self, Assembly};
use crate::diagnostics::{Diagnostic, FileId, Files, has_errors};
use crate::ir::{Module, Scheme};
use crate::isa::Isa;
use crate::toolchain::{Binary, Object, Source, assemble, link};
use std::rc::Rc;

/// One source file, assembled.
pub struct Unit {
    pub file: FileId,
    pub object: Object,
    /// The IR and the assembly between the source and the object; `None` for an assembly file.
    pub compiled: Option<(Module, Assembly)>,
}

/// A linked program, with all that is needed to explain it while it runs.
pub struct Program {
    pub files: Files,
    pub isa: Rc<Isa>,
    pub binary: Rc<Binary>,
    /// The binary's first objects, in the same order.
    pub units: Vec<Unit>,
}

impl Compiler {
    /// Compiles and assembles each source, and stops before linking.
    pub fn compile(&self, project: &mut Project) -> Outcome<Option<Vec<Unit>>> {
        let mut job = Job::new(project, &[]);
        let units = self.isa_of(&mut job).and_then(|isa| self.units(&mut job, &isa));
        Outcome::new(units, job.diagnostics)
    }

    /// Compiles each source, and links them with `objects` and the runtime.
    pub fn build(&self, project: &mut Project, objects: &[Object]) -> Outcome<Option<Program>> {
        let mut job = Job::new(project, &[]);
        if job.project.options.scheme.is_none() {
            job.scheme = recorded_scheme(objects).unwrap_or(job.scheme);
        }
        let program = self.program(&mut job, objects);
        Outcome::new(program, job.diagnostics)
    }

    fn program(&self, job: &mut Job, ready_made: &[Object]) -> Option<Program> {
        let isa = self.isa_of(job)?;
        let units = self.units(job, &isa)?;
        let objects: Vec<&Object> =
            units.iter().map(|unit| &unit.object).chain(ready_made).collect();
        let scheme = recorded_scheme(objects.iter().copied()).unwrap_or(job.scheme);
        let mut libraries: Vec<&Object> = Vec::new();
        for library in needed_libraries(job.project, ready_made) {
            libraries.extend(
                job.accept(self.libraries.objects(library, scheme).map_err(|it| vec![it]))?,
            );
        }
        let binary = job.accept(link(&objects, &libraries))?;

        let has_compiled_code = units.iter().any(|unit| unit.compiled.is_some())
            || binary.functions.iter().any(|function| function.library);
        if has_compiled_code && !job.project.keeps_standard_instructions() {
            let error = Diagnostic::error(
                "compiled code and the runtime need the standard instructions",
            )
            .hint("keep the standard description's lines and add yours, or write only assembly");
            job.diagnostics.push(error);
            return None;
        }
        Some(Program { files: job.project.files.clone(), isa, binary: Rc::new(binary), units })
    }

    /// Goes on after a file fails, so that all the errors are reported together.
    fn units(&self, job: &mut Job, isa: &Isa) -> Option<Vec<Unit>> {
        let sources = job.project.sources();
        if sources.iter().filter(|source| source.1 == Language::Python).count() > 1 {
            let error = Diagnostic::error(
                "a Python program is one file: importing your own modules is not supported",
            );
            job.diagnostics.push(error);
        }
        if has_errors(&job.diagnostics) {
            return None;
        }
        let units: Vec<_> = sources
            .into_iter()
            .map(|(file, language)| self.unit(job, isa, file, language))
            .collect();
        units.into_iter().collect()
    }

    fn unit(&self, job: &mut Job, isa: &Isa, file: FileId, language: Language) -> Option<Unit> {
        if language == Language::Asm {
            let first_message = job.diagnostics.len();
            let object = job.accept(assemble(isa, &job.project.files, Source::File(file)));
            job.explain_output_format(file, first_message);
            return Some(Unit { file, object: object?, compiled: None });
        }
        let module = job.translate(file, language)?;
        let assembly = vcpu::generate(&module, &self.isa, job.project.options.optimize);
        let files = &job.project.files;
        let object = job.accept(assemble(
            &self.isa,
            files,
            generated(&files[file].name, &module, &assembly),
        ))?;
        Some(Unit { file, object, compiled: Some((module, assembly)) })
    }
}

fn recorded_scheme<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Option<Scheme> {
    let name = objects.into_iter().find_map(|object| object.scheme.as_deref())?;
    Scheme::ALL.into_iter().find(|scheme| scheme.name() == name)
}
