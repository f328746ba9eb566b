//! The toolchain's work, laid out to be looked at. None of it is recorded on the way to a run: each
//! view assembles its file again, or reads the objects and the binary.

mod line;
mod linking;
mod listing;

pub use line::{
    ConstantView, ExpressionView, FieldView, LineView, RuleView, Stage, StepView, explain_line,
};
pub use linking::{LinkView, RelocationRow, SectionRow, SegmentRow, SymbolLinkRow, explain_link};
pub use listing::listing;
