//! Source in; views and a binary out. The stages, in order:
//!
//! ```text
//! front end and exception lowering -> entry guards -> optimiser      (`Job::translate`)
//!   -> LLVM printer | x86-64 back end | virtual CPU back end         (`Compiler::inspect`)
//!   -> assembler -> linker, with the runtime's objects               (`Compiler::build`)
//! ```

mod build;
mod foreign;
mod graph;
mod libraries;
mod library_sources;
mod project;
mod stats;
mod view;
mod whole_program;

pub use build::{Program, Unit};
pub use graph::{FunctionGraph, GraphBlock, GraphEdge};
pub use project::{Language, Options, Project, Purpose, too_long};
pub use stats::{Share, Stats};
pub use view::{PassView, View, Views};

use crate::codegen::{vcpu, x86};
use crate::diagnostics::{Diagnostic, FileId, has_errors, keep_within_limit};
use crate::ir::{self, Module, Scheme};
use crate::isa::Isa;
use crate::python;
use crate::toolchain::Source;
use crate::toolchain::workshop::listing;
use crate::views::Inspection;
use crate::{c, exceptions, opt};
use libraries::Libraries;
use std::rc::Rc;

/// Holds what every compilation shares: the standard instruction set and the runtime's objects.
pub struct Compiler {
    isa: Rc<Isa>,
    libraries: Libraries,
}

/// A result with its messages. There are warnings beside a success, and errors beside a `None`.
pub struct Outcome<T> {
    pub value: T,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Outcome<T> {
    fn new(value: T, mut diagnostics: Vec<Diagnostic>) -> Self {
        let hidden = keep_within_limit(&mut diagnostics);
        if hidden > 0 {
            diagnostics.push(Diagnostic::note(format!("{hidden} more messages are not shown")));
        }
        Outcome { value, diagnostics }
    }

    pub fn is_ok(&self) -> bool {
        !has_errors(&self.diagnostics)
    }
}

/// How much the LLVM and x86-64 views hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// What the file itself compiles to.
    File,
    /// Every source, with the runtime that they need beyond the host's libc.
    WholeProgram,
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler { isa: Rc::new(Isa::standard()), libraries: Libraries::default() }
    }
}

impl Compiler {
    /// Checks one file of a project, and computes only the views that are wanted.
    pub fn inspect(
        &self,
        project: &mut Project,
        file: FileId,
        wanted: &[View],
        extent: Extent,
    ) -> Outcome<Views> {
        let mut job = Job::new(project, wanted);
        match job.project.purpose(file) {
            _ if has_errors(&job.diagnostics) => {}
            Purpose::Source(Language::Asm) | Purpose::Isa => self.inspect_assembly(&mut job, file),
            Purpose::Source(language) => {
                self.inspect_source(&mut job, file, language, extent);
            }
            Purpose::Header | Purpose::Data => {}
        }
        Outcome::new(job.views, job.diagnostics)
    }

    fn inspect_source(
        &self,
        job: &mut Job,
        file: FileId,
        language: Language,
        extent: Extent,
    ) -> Option<()> {
        let optimize = job.project.options.optimize;
        let mut module = job.translate(file, language)?;
        if job.wants(View::Graph) {
            job.views.graph = Some(graph::graphs(&module));
        }
        if [View::Asm, View::Listing, View::Symbols].into_iter().any(|view| job.wants(view)) {
            let assembly = vcpu::generate(&module, &self.isa, optimize);
            if let Some(tables) = &mut job.views.symbols {
                view::add_frame_offsets(tables, &module, &assembly);
            }
            if job.wants(View::Listing) {
                let listing = listing(
                    &self.isa,
                    &job.project.files,
                    library_sources::generated("", &module, &assembly),
                );
                job.views.listing = job.accept(listing);
            }
            job.views.asm = job.wants(View::Asm).then_some(assembly.text);
        }
        if extent == Extent::WholeProgram && (job.wants(View::Llvm) || job.wants(View::X86)) {
            job.complete_program(&mut module, file, &self.libraries)?;
        }
        job.views.llvm = job.wants(View::Llvm).then(|| ir::print(&module));
        job.views.x86 = job.wants(View::X86).then(|| x86::generate(&module, optimize));
        Some(())
    }

    /// Checks the ISA description and, unless that is the file in question, assembles the file.
    fn inspect_assembly(&self, job: &mut Job, file: FileId) {
        let Some(isa) = self.isa_of(job).filter(|_| job.project.purpose(file) != Purpose::Isa)
        else {
            return;
        };
        let files = &job.project.files;
        if job.wants(View::Asm) {
            job.views.asm = Some(view::verbatim(files, file));
        }
        let result = listing(&isa, files, Source::File(file));
        let first_message = job.diagnostics.len();
        let listing = job.accept(result);
        job.explain_output_format(file, first_message);
        job.views.listing = listing.filter(|_| job.wants(View::Listing));
    }

    /// The instruction set of a project: its own description, or else the standard one.
    pub fn isa(&self, project: &mut Project) -> Outcome<Option<Rc<Isa>>> {
        let mut job = Job::new(project, &[]);
        Outcome::new(self.isa_of(&mut job), job.diagnostics)
    }

    fn isa_of(&self, job: &mut Job) -> Option<Rc<Isa>> {
        let Some(file) = job.project.isa() else { return Some(Rc::clone(&self.isa)) };
        let loaded = Isa::load(&job.project.files[file].text, file);
        job.accept(loaded).map(Rc::new)
    }
}

/// One request's way through the stages.
struct Job<'a> {
    project: &'a mut Project,
    scheme: Scheme,
    wanted: &'a [View],
    views: Views,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Job<'a> {
    fn new(project: &'a mut Project, wanted: &'a [View]) -> Self {
        let (scheme, diagnostics) = (project.scheme(), project.refusals.clone());
        Job { project, scheme, wanted, views: Views::default(), diagnostics }
    }

    fn wants(&self, view: View) -> bool {
        self.wanted.contains(&view)
    }

    fn accept<T>(&mut self, result: Result<T, Vec<Diagnostic>>) -> Option<T> {
        result.map_err(|errors| self.diagnostics.extend(errors)).ok()
    }

    /// From source text to the IR that both back ends read.
    fn translate(&mut self, file: FileId, language: Language) -> Option<Module> {
        let mut module = self.front_end(file, language)?;
        exceptions::guard_entries(&mut module);
        self.after_pass("front end", "What the front end and exception lowering wrote.", &module);
        if self.project.options.optimize {
            opt::optimize(&mut module, |pass, module| {
                self.after_pass(pass.name, pass.summary, module)
            });
        }
        Some(module)
    }

    fn front_end(&mut self, file: FileId, language: Language) -> Option<Module> {
        let mut inspection = Inspection {
            tokens: self.wants(View::Tokens).then(Vec::new),
            tree: self.wants(View::Ast).then(Vec::new),
            symbols: self.wants(View::Symbols).then(Vec::new),
            annotations: self.wants(View::Annotations).then(Vec::new),
        };
        let first_message = self.diagnostics.len();
        let (scheme, optimize) = (self.scheme, self.project.options.optimize);
        let (files, diagnostics) = (&mut self.project.files, &mut self.diagnostics);
        let module = if language == Language::Python {
            python::compile(
                files,
                file,
                &python::Options { scheme, optimize },
                &mut inspection,
                diagnostics,
            )
        } else {
            let dialect = if language == Language::Cmm { c::Dialect::Cmm } else { c::Dialect::C };
            let options = c::Options { dialect, scheme, is_runtime: false };
            c::compile(files, file, &options, &mut inspection, diagnostics)
        };
        self.views.tokens = inspection.tokens.map(|tokens| view::tokens_text(&tokens, files));
        self.views.ast = inspection.tree.as_deref().map(view::tree_text);
        self.views.symbols = inspection.symbols;
        self.views.annotations = inspection.annotations;
        self.explain_output_format(file, first_message);
        module
    }

    /// Puts one message in place of a file's errors, if the file is something that we only write.
    fn explain_output_format(&mut self, file: FileId, first_message: usize) {
        if has_errors(&self.diagnostics[first_message..])
            && let Some(explanation) = foreign::recognise_output_format(&self.project.files, file)
        {
            self.diagnostics.splice(first_message.., [explanation]);
        }
    }

    fn after_pass(&mut self, name: &'static str, summary: &'static str, module: &Module) {
        debug_assert_eq!(ir::verify(module), Ok(()), "after {name}");
        if self.wants(View::Passes) {
            let (passes, text) = (self.views.passes.get_or_insert_default(), ir::print(module));
            if passes.last().is_none_or(|before| before.text.text != text.text) {
                passes.push(PassView { name, summary, text });
            }
        }
    }
}
