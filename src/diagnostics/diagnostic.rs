//! A message for the user: a title, labelled places, a hint, and perhaps an edit that mends it.

use super::{Span, limits};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// Replaces the text under a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// Edits that the page offers as one button.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub title: String,
    /// The first label is the place of the problem; the others explain it.
    pub labels: Vec<Label>,
    pub hint: Option<String>,
    pub fix: Option<Box<Fix>>,
}

impl Diagnostic {
    pub fn new(severity: Severity, title: impl Into<String>) -> Self {
        Self { severity, title: title.into(), labels: Vec::new(), hint: None, fix: None }
    }

    pub fn error(title: impl Into<String>) -> Self {
        Self::new(Severity::Error, title)
    }

    pub fn warning(title: impl Into<String>) -> Self {
        Self::new(Severity::Warning, title)
    }

    pub fn note(title: impl Into<String>) -> Self {
        Self::new(Severity::Note, title)
    }

    /// Adds a label, unless the span is [`Span::NONE`].
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        if !span.is_none() {
            self.labels.push(Label { span, message: message.into() });
        }
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Adds an edit to the diagnostic's fix. The first title given names the fix.
    pub fn fix(mut self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        let empty = || Box::new(Fix { title: title.into(), edits: Vec::new() });
        self.fix.get_or_insert_with(empty).edits.push(Edit { span, text: text.into() });
        self
    }

    /// The place of the problem.
    pub fn span(&self) -> Span {
        self.labels.first().map_or(Span::NONE, |label| label.span)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Puts messages in the order of their places. Each call of a sort is 2 KB of the page's
/// download, so the stages share this one.
pub fn sort_by_place(diagnostics: &mut [Diagnostic]) {
    diagnostics.sort_by_key(|it| (it.span().file, it.span().start));
}

/// Removes the messages past the limit, and counts them. Errors are the last to go, so that
/// warnings cannot crowd out the reason for a failure.
pub fn keep_within_limit(diagnostics: &mut Vec<Diagnostic>) -> usize {
    if diagnostics.len() <= limits::DIAGNOSTICS {
        return 0;
    }
    let others: Vec<_> = diagnostics.extract_if(.., |it| !it.is_error()).collect();
    diagnostics.extend(others);
    diagnostics.split_off(limits::DIAGNOSTICS).len()
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
