//! The text to assemble, and the source behind each of its lines.

use crate::diagnostics::{Diagnostic, FileId, Files, InlinedCall, Origin, Span};
use crate::isa::Piece;
use crate::views::MappedText;

/// Stands for generated text in spans, until [`Source::blame`] replaces them.
const GENERATED: FileId = FileId(u32::MAX - 1);

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// Hand-written assembly, which is its own source.
    File(FileId),
    /// A back end's output.
    Generated {
        name: &'a str,
        text: &'a MappedText,
        /// The lines, counted from 0 and sorted, whose instructions run while the frame pointer is
        /// not their function's own.
        frameless: &'a [u32],
        /// The calls that the lines' origins say they were inlined through.
        inlined: &'a [InlinedCall],
    },
}

impl<'a> Source<'a> {
    pub(super) fn name(self, files: &'a Files) -> &'a str {
        match self {
            Source::File(file) => &files[file].name,
            Source::Generated { name, .. } => name,
        }
    }

    pub(in crate::toolchain) fn whole(self, files: &'a Files) -> Piece<'a> {
        match self {
            Source::File(file) => Piece { text: &files[file].text, file, start: 0 },
            Source::Generated { text, .. } => Piece { text: &text.text, file: GENERATED, start: 0 },
        }
    }

    /// Each line, trimmed.
    pub(in crate::toolchain) fn lines(self, files: &'a Files) -> impl Iterator<Item = Piece<'a>> {
        let whole = self.whole(files);
        let mut start = 0;
        whole.text.split_terminator('\n').map(move |text| {
            let line = Piece { text, start, ..whole };
            start += text.len() + 1;
            line.trim()
        })
    }

    /// The source behind `span`, which is on `line` of the assembly.
    pub(in crate::toolchain) fn origin(self, line: u32, span: Span) -> Origin {
        match self {
            Source::File(_) => span.into(),
            Source::Generated { text, .. } => {
                text.origins.get(line as usize).copied().unwrap_or_default()
            }
        }
    }

    pub(super) fn is_framed(self, line: u32) -> bool {
        matches!(self, Source::Generated { frameless, .. } if frameless.binary_search(&line).is_err())
    }

    /// Moves an error in generated text to the source that it was generated from.
    pub(super) fn blame(self, mut error: Diagnostic) -> Diagnostic {
        let Source::Generated { text, .. } = self else { return error };
        let Some(label) = std::mem::take(&mut error.labels).into_iter().next() else {
            return error;
        };
        let line = text.text[..label.span.start as usize].matches('\n').count();
        let written = text.text.lines().nth(line).unwrap_or("").trim();
        error.fix = None;
        error
            .label(self.origin(line as u32, label.span).span, label.message)
            .hint(format!("line {} of the generated assembly is `{written}`", line + 1))
    }
}
