//! The command line's grammar.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use landingpad::ir::Scheme;
use landingpad::pipeline::{Language, Options, View};
use std::path::PathBuf;

/// Compiles C, C-- and mini-Python, shows each stage, and runs the result on a simulated CPU.
#[derive(Parser)]
#[command(version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub compiling: Compiling,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile, link and simulate. The program owns the standard streams and the exit status
    Run {
        /// Sources and objects, or one binary
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The program's own arguments
        #[arg(last = true)]
        args: Vec<String>,
    },
    /// Print one stage of a file. `llvm` and `x86` are whole programs, for clang and gcc
    Emit {
        #[arg(value_parser = one_of(View::TEXTS))]
        view: View,
        /// The file to show, then any other sources of its program
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print diagnostics only
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Print them to standard output as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a binary, or an object, that `run` takes
    Build {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[arg(short, value_name = "OUT")]
        output: PathBuf,
        /// Write one source's object, without linking
        #[arg(short = 'c')]
        object_only: bool,
    },
    /// Print the standard ISA description
    Isa,
}

#[derive(Args)]
#[command(next_help_heading = "Compiling")]
pub struct Compiling {
    /// The language of the sources [default: by extension: .c, .cmm, .py, .asm]
    #[arg(long, global = true, value_parser = one_of(Language::ALL.map(|it| (it.name(), it))))]
    pub lang: Option<Language>,
    /// How exceptions travel [default: flags for C--, tables otherwise]
    #[arg(long, global = true, value_parser = one_of(Scheme::ALL.map(|it| (it.name(), it))))]
    pub exceptions: Option<Scheme>,
    /// The optimisation level
    #[arg(
        short = 'O',
        global = true,
        default_value = "1",
        value_name = "LEVEL",
        overrides_with = "optimize"
    )]
    #[arg(action = clap::ArgAction::Set, value_parser = one_of([("0", false), ("1", true)]))]
    pub optimize: bool,
    /// An ISA description, in place of the standard one
    #[arg(long, global = true, value_name = "FILE")]
    pub isa: Option<PathBuf>,
}

impl Compiling {
    pub fn options(&self) -> Options {
        Options { scheme: self.exceptions, optimize: self.optimize }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Copy a data file into the guest, which sees no others
    #[arg(long = "file", global = true, value_name = "PATH")]
    pub data_files: Vec<PathBuf>,
    /// The host's arithmetic, or one bit at a time
    #[arg(long, global = true, default_value = "fast")]
    pub alu: AluChoice,
    /// Where the loader puts the binary, in decimal or as 0x…
    #[arg(long, global = true, value_name = "N", value_parser = number)]
    pub load_address: Option<u64>,
    /// Stop with status 124 after this many instructions
    #[arg(long, global = true, value_name = "N", value_parser = number)]
    pub max_steps: Option<u64>,
    /// Print sizes and instruction counts to standard error
    #[arg(long, global = true)]
    pub stats: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum AluChoice {
    Fast,
    Serial,
}

/// Accepts one of a list of names, and gives the value beside it.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|choice| choice.0))
        .try_map(move |name| choices.iter().find(|it| it.0 == name).map(|it| it.1).ok_or("unknown"))
}

fn number(text: &str) -> Result<u64, std::num::ParseIntError> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => text.parse(),
    }
}
