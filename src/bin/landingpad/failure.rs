//! How the command ends when it cannot do its work, and how it prints diagnostics.

use landingpad::diagnostics::{Diagnostic, Files, render};
use landingpad::pipeline::Outcome;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

/// The reason has been printed; this is the exit status.
pub struct Failure(pub u8);

impl Failure {
    pub const COMPILING: Failure = Failure(1);

    pub fn usage(message: impl Into<String>, hint: &str) -> Failure {
        let error = Diagnostic::error(message);
        print_diagnostics(
            &[if hint.is_empty() { error } else { error.hint(hint) }],
            &Files::default(),
        );
        Failure(2)
    }

    pub fn file(action: &str, path: &Path, error: io::Error) -> Failure {
        Failure::usage(format!("cannot {action} {}: {error}", path.display()), "")
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        print_diagnostics(&[error], &Files::default());
        Failure::COMPILING
    }
}

pub fn wants_colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

pub fn print_diagnostics(diagnostics: &[Diagnostic], files: &Files) {
    // If standard error is closed, there is nobody left to tell.
    let _ = io::stderr().write_all(render(diagnostics, files, wants_colour()).as_bytes());
}

/// Prints an outcome's diagnostics, and gives its value if none is an error.
pub fn reported<T>(outcome: Outcome<Option<T>>, files: &Files) -> Result<T, Failure> {
    print_diagnostics(&outcome.diagnostics, files);
    let is_ok = outcome.is_ok();
    outcome.value.filter(|_| is_ok).ok_or(Failure::COMPILING)
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::file("write to", Path::new("standard output"), error))
        }
        _ => Ok(()),
    }
}
