//! Where something came from. Every tree node, IR instruction and assembly line carries one.

use super::FileId;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;
use std::ops::Range;

/// A range of UTF-8 bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of what no source text stands for.
    pub const NONE: Span = Span { file: FileId::NONE, start: 0, end: 0 };

    /// A reversed range, which empty matches can produce, becomes an empty span.
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end.max(range.start) as u32 }
    }

    pub fn is_none(self) -> bool {
        self.file == FileId::NONE
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both, or `self` if they are in different files.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return self;
        }
        Span { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    /// The empty span just after this one.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// The end of a construct, such as a function's closing brace.
    pub fn last_byte(self) -> Span {
        Span { start: self.end.saturating_sub(1).max(self.start), ..self }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

impl Default for Span {
    fn default() -> Span {
        Span::NONE
    }
}

/// Why an instruction exists. Statistics set exception handling's share apart by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Role {
    #[default]
    Program,
    ExceptionHandling,
}

/// The source text behind a generated instruction, and its purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Origin {
    pub span: Span,
    pub role: Role,
    /// If the optimiser inlined it, which of its module's [`InlinedCall`]s it came with.
    #[serde(skip)]
    pub inlined: Option<NonZeroU16>,
}

impl Origin {
    pub fn new(span: Span, role: Role) -> Origin {
        Origin { span, role, inlined: None }
    }
}

/// A call that inlining removed, kept for backtraces. They are numbered from 1.
#[derive(Clone, Debug)]
pub struct InlinedCall {
    pub callee: String,
    /// The call, which may itself have been inlined.
    pub site: Origin,
}

impl From<Span> for Origin {
    fn from(span: Span) -> Origin {
        Origin::new(span, Role::Program)
    }
}
