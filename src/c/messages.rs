//! Messages that several stages of the front end give.

use crate::diagnostics::{Diagnostic, Span, limits};

/// Adds a diagnostic, unless there are already more than will be shown. Errors have room of their
/// own, so that a flood of warnings cannot hide one.
pub fn report(diagnostics: &mut Vec<Diagnostic>, diagnostic: Diagnostic) {
    let room = if diagnostic.is_error() { 2 * limits::DIAGNOSTICS } else { limits::DIAGNOSTICS };
    if diagnostics.len() < room {
        diagnostics.push(diagnostic);
    }
}

pub fn too_deep(what: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!("{what} are nested too deeply"))
        .label(span, format!("the limit on nesting is {}", limits::NESTING))
}

pub fn did_you_mean(diagnostic: Diagnostic, span: Span, name: &str) -> Diagnostic {
    diagnostic.hint(format!("did you mean `{name}`?")).fix(format!("Change to {name}"), span, name)
}

/// Counts things in words: "1 argument", "2 arguments".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The `}` or the `;` with which a construct ends.
pub fn last_character(span: Span) -> Span {
    Span { start: span.end.saturating_sub(1), ..span }
}
