//! A diagnostic for other tools: file names, lines and columns in place of spans.

use super::{Diagnostic, Files, Severity, Span};
use serde::Serialize;

/// Lines and columns count from 1, columns in characters. The end is just past the text.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReportLabel {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Report {
    pub severity: Severity,
    pub message: String,
    /// The place of the first label, if there is one.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub labels: Vec<ReportLabel>,
    pub hint: Option<String>,
}

impl Report {
    pub fn new(diagnostic: &Diagnostic, files: &Files) -> Report {
        let locate = |span: Span, message: &str| {
            let file = files.get(span.file)?;
            let (start, end) = (file.position(span.start), file.position(span.end));
            Some(ReportLabel {
                file: file.name.clone(),
                line: start.line,
                column: start.column,
                end_line: end.line,
                end_column: end.column,
                message: message.to_owned(),
            })
        };
        let labels: Vec<_> =
            diagnostic.labels.iter().filter_map(|it| locate(it.span, &it.message)).collect();
        Report {
            severity: diagnostic.severity,
            message: diagnostic.title.clone(),
            file: labels.first().map(|label| label.file.clone()),
            line: labels.first().map(|label| label.line),
            column: labels.first().map(|label| label.column),
            hint: diagnostic.hint.clone(),
            labels,
        }
    }
}
