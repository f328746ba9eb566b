//! Source files, positions in them, and the one kind of message that every stage reports.

mod diagnostic;
mod files;
pub mod limits;
mod render;
mod report;
mod span;
mod suggestions;

pub use diagnostic::{
    Diagnostic, Edit, Fix, Label, Severity, has_errors, keep_within_limit, sort_by_place,
};
pub use files::{FileId, Files, Position, SourceFile};
pub use render::{printable, render};
pub use report::{Report, ReportLabel};
pub use span::{InlinedCall, Origin, Role, Span};
pub use suggestions::{closest_name, stray_character, undecodable};
