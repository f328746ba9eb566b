//! Generated text in which each line knows the source behind it.

use crate::diagnostics::Origin;
use std::fmt::{Display, Write};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MappedText {
    pub text: String,
    /// One for each line of `text`.
    pub origins: Vec<Origin>,
}

impl MappedText {
    /// Adds one line, which must not hold a newline.
    pub fn line(&mut self, origin: impl Into<Origin>, content: impl Display) {
        write!(self.text, "{content}").expect("a string takes writes");
        self.end_line(origin);
    }

    /// Ends a line that was written straight into `text`.
    pub fn end_line(&mut self, origin: impl Into<Origin>) {
        self.text.push('\n');
        self.origins.push(origin.into());
    }

    /// Adds a line that no source text stands for.
    pub fn plain(&mut self, content: impl Display) {
        self.line(Origin::default(), content);
    }

    pub fn append(&mut self, other: &MappedText) {
        self.text.push_str(&other.text);
        self.origins.extend(&other.origins);
    }
}
