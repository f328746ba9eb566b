//! Runs a program on any target, and on the independent tools that say what it should do.

mod native;

pub use native::{capture, oracle_cpython, oracle_gcc, oracle_gxx};

use landingpad::diagnostics::{FileId, render};
use landingpad::ir::Scheme;
use landingpad::machine::{self, Machine, Status};
use landingpad::pipeline::{Compiler, Extent, Language, Options, Program, Project, Purpose, View};

/// Ends a test whose program has been miscompiled into an endless loop.
const MOST_STEPS: u64 = 10_000_000_000;

thread_local! {
    static COMPILER: Compiler = Compiler::default();
}

pub fn with_compiler<T>(action: impl FnOnce(&Compiler) -> T) -> T {
    COMPILER.with(action)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Vcpu,
    /// `emit x86`, built by gcc.
    Gcc,
    /// `emit llvm`, built by clang 19, which also runs LLVM's verifier.
    Clang,
}

pub const TARGETS: [Target; 3] = [Target::Vcpu, Target::Gcc, Target::Clang];

pub const fn options(scheme: Scheme, optimize: bool) -> Options {
    Options { scheme: Some(scheme), optimize }
}

/// Both schemes at both levels.
pub const ALL_OPTIONS: [Options; 4] = [
    options(Scheme::Flags, false),
    options(Scheme::Tables, true),
    options(Scheme::Tables, false),
    options(Scheme::Flags, true),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ran {
    pub stdout: String,
    pub stderr: String,
    /// 128 plus the signal's number, if one ended a native program.
    pub status: i32,
}

/// A source with its input.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub language: Language,
    pub source: String,
    pub stdin: String,
    pub args: Vec<String>,
}

impl Case {
    pub fn new(language: Language, source: &str) -> Case {
        let name = format!("main.{}", language.extension());
        Case { name, language, source: source.to_owned(), stdin: String::new(), args: Vec::new() }
    }

    pub fn stdin(self, stdin: &str) -> Case {
        Case { stdin: stdin.to_owned(), ..self }
    }

    pub fn project(&self, options: Options) -> Project {
        let mut project = Project::new(options);
        project.add(&self.name, &self.source, Purpose::Source(self.language));
        project
    }

    /// The rendered diagnostics, warnings included.
    pub fn diagnostics(&self) -> String {
        let mut project = self.project(Options::default());
        let outcome = with_compiler(|it| it.inspect(&mut project, FileId(0), &[], Extent::File));
        render(&outcome.diagnostics, &project.files, false)
    }

    /// A view's text, or the rendered errors.
    pub fn emit(&self, view: View, options: Options, extent: Extent) -> Result<String, String> {
        let mut project = self.project(options);
        let mut outcome = with_compiler(|it| it.inspect(&mut project, FileId(0), &[view], extent));
        let text = outcome.value.text(view).filter(|_| outcome.is_ok());
        text.map(|it| it.text).ok_or_else(|| render(&outcome.diagnostics, &project.files, false))
    }

    /// The linked program, or the rendered errors.
    pub fn build(&self, options: Options) -> Result<Program, String> {
        let mut project = self.project(options);
        let outcome = with_compiler(|it| it.build(&mut project, &[]));
        outcome.value.ok_or_else(|| render(&outcome.diagnostics, &project.files, false))
    }

    /// A program that does not compile ends with status 1 and its errors, as on the command line.
    pub fn run(&self, target: Target, options: Options) -> Ran {
        let whole = |view| self.emit(view, options, Extent::WholeProgram);
        let ran = match target {
            Target::Vcpu => self.build(options).map(|program| self.simulate(&program)),
            Target::Gcc => whole(View::X86).map(|text| native::run_x86(&text, self)),
            Target::Clang => whole(View::Llvm).map(|text| native::run_llvm(&text, self)),
        };
        ran.unwrap_or_else(|stderr| Ran { stdout: String::new(), stderr, status: 1 })
    }

    pub fn simulate(&self, program: &Program) -> Ran {
        let arguments = [self.name.clone()].into_iter().chain(self.args.clone()).collect();
        let options = machine::Options { arguments, ..Default::default() };
        let mut machine =
            Machine::new(program.isa.clone(), program.binary.clone(), options).unwrap();
        let outcome = machine.run_to_end(self.stdin.as_bytes(), Some(MOST_STEPS));
        let mut stderr = String::from_utf8_lossy(&outcome.stderr).into_owned();
        let status = match outcome.status {
            Status::Finished(status) => status,
            Status::Faulted(fault) => {
                stderr += &fault.report(&program.files, false);
                fault.exit_status()
            }
            _ => 124,
        };
        Ran {
            stdout: String::from_utf8_lossy(&outcome.stdout).into_owned(),
            stderr,
            status: status.into(),
        }
    }
}

/// How many programs a generator makes: `LANDINGPAD_PROGRAMS`, or a quick sample.
pub fn program_count(quick: u64) -> u64 {
    std::env::var("LANDINGPAD_PROGRAMS").map_or(quick, |count| count.parse().expect("a number"))
}
