//! Spans, texts and messages in the form that the page reads. The core counts UTF-8 bytes and
//! JavaScript counts UTF-16 units: this is the one place that converts.

use crate::diagnostics::{Diagnostic, Files, Role, Severity, Span};
use crate::share::Project;
use crate::views::MappedText;
use js_sys::Uint32Array;
use serde::Serialize;
use tsify::Tsify;

/// Generated text with the source behind each line. However long, it crosses as two values.
#[derive(Serialize, Tsify)]
pub struct TextView {
    text: String,
    /// For each line: file, start, end, and 1 if it is there for exceptions.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    origins: Uint32Array,
}

#[derive(Serialize, Tsify)]
pub struct Problem {
    severity: Severity,
    title: String,
    labels: Vec<ProblemLabel>,
    hint: Option<String>,
    fix: Option<Fix>,
}

#[derive(Serialize, Tsify)]
struct ProblemLabel {
    span: Span,
    /// Such as `main.c:4`.
    place: String,
    message: String,
}

#[derive(Serialize, Tsify)]
struct Fix {
    title: String,
    edits: Vec<Edit>,
}

#[derive(Serialize, Tsify)]
struct Edit {
    span: Span,
    text: String,
}

#[derive(Default)]
pub struct Boundary {
    /// For each file, the byte offset and the UTF-16 offset of its start, and of the end of each
    /// character that is not ASCII. Between two such marks, both counts rise together.
    marks: Vec<Vec<(u32, u32)>>,
}

impl Boundary {
    pub fn new(project: &Project, files: &Files) -> Boundary {
        let marks = project.files.iter().zip(files.iter()).map(|(original, (_, file))| {
            // The editor keeps a byte order mark that was pasted in, and the core does not.
            let mut units = original.text.chars().take_while(|&it| it == '\u{feff}').count();
            let mut marks = vec![(0, units as u32)];
            for (offset, character) in file.text.char_indices() {
                units += character.len_utf16();
                if !character.is_ascii() {
                    marks.push(((offset + character.len_utf8()) as u32, units as u32));
                }
            }
            marks
        });
        Boundary { marks: marks.collect() }
    }

    /// A span in a file that has no tab stays as it is.
    pub fn span(&self, span: Span) -> Span {
        let Some(marks) = self.marks.get(span.file.0 as usize) else { return span };
        let convert = |offset: u32| {
            let (bytes, units) = marks[marks.partition_point(|mark| mark.0 <= offset) - 1];
            units + (offset - bytes)
        };
        Span { start: convert(span.start), end: convert(span.end), ..span }
    }

    pub fn convert(&self, span: &mut Span) {
        *span = self.span(*span);
    }

    pub fn text(&self, mapped: MappedText) -> TextView {
        let numbers = mapped.origins.iter().flat_map(|origin| {
            let Span { file, start, end } = self.span(origin.span);
            [file.0, start, end, (origin.role == Role::ExceptionHandling).into()]
        });
        TextView { origins: numbers.collect::<Vec<u32>>().as_slice().into(), text: mapped.text }
    }

    pub fn problem(&self, diagnostic: Diagnostic, files: &Files) -> Problem {
        let Diagnostic { severity, title, labels, hint, fix } = diagnostic;
        let labels = labels.into_iter().filter_map(|label| {
            let place = format!("{}:{}", files.get(label.span.file)?.name, files.line(label.span));
            Some(ProblemLabel { span: self.span(label.span), place, message: label.message })
        });
        let fix = fix.map(|fix| {
            let edits = fix.edits.into_iter();
            let edits = edits.map(|edit| Edit { span: self.span(edit.span), text: edit.text });
            Fix { title: fix.title, edits: edits.collect() }
        });
        Problem { severity, title, labels: labels.collect(), hint, fix }
    }

    pub fn problems(&self, diagnostics: Vec<Diagnostic>, files: &Files) -> Vec<Problem> {
        diagnostics.into_iter().map(|diagnostic| self.problem(diagnostic, files)).collect()
    }
}
