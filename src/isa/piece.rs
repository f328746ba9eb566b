//! Text that knows where it stands, so that any part cut from it can be the subject of an error.

use super::leading_word;
use crate::diagnostics::{Diagnostic, FileId, Span};

/// A stretch of a file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub text: &'a str,
    pub file: FileId,
    pub start: usize,
}

impl<'a> Piece<'a> {
    pub fn span(self) -> Span {
        Span::new(self.file, self.start..self.start + self.text.len())
    }

    pub fn error(self, title: impl Into<String>, label: impl Into<String>) -> Diagnostic {
        Diagnostic::error(title).label(self.span(), label)
    }

    pub fn take(self, length: usize) -> Self {
        Piece { text: &self.text[..length], ..self }
    }

    pub fn skip(self, length: usize) -> Self {
        Piece { text: &self.text[length..], start: self.start + length, ..self }
    }

    pub fn trim_start(self) -> Self {
        self.skip(self.text.len() - self.text.trim_ascii_start().len())
    }

    pub fn trim(self) -> Self {
        let rest = self.trim_start();
        rest.take(rest.text.trim_ascii_end().len())
    }

    pub fn strip_prefix(self, prefix: &str) -> Option<Self> {
        self.text.starts_with(prefix).then(|| self.skip(prefix.len()))
    }

    pub fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let at = self.text.find(separator)?;
        Some((self.take(at).trim(), self.skip(at + 1).trim()))
    }

    /// The trimmed parts between ASCII separators.
    pub fn split(self, separators: &'static [char]) -> impl Iterator<Item = Self> {
        let mut start = self.start;
        self.text.split(separators).map(move |text| {
            let part = Piece { text, start, ..self };
            start += text.len() + 1;
            part.trim()
        })
    }

    /// Checks that this is the name of a variable, field or pattern.
    pub(super) fn name(self) -> Result<Self, Diagnostic> {
        let starts_well =
            self.text.starts_with(|first: char| first.is_alphabetic() || first == '_');
        if starts_well && leading_word(self.text) == self.text {
            return Ok(self);
        }
        Err(self.error("expected a name", "a name is a letter followed by letters and digits"))
    }

    pub fn number(self) -> Result<u64, Diagnostic> {
        let text = if self.text.contains('_') { &self.text.replace('_', "") } else { self.text };
        let (digits, radix) = match text.get(..2) {
            Some("0x" | "0X") => (&text[2..], 16),
            Some("0b" | "0B") => (&text[2..], 2),
            _ => (text, 10),
        };
        u64::from_str_radix(digits, radix)
            .map_err(|_| self.error("expected a number", "such as 6 or 0x1F, of at most 64 bits"))
    }
}
