//! What the stages show of their work, in shapes that are the same for every language.

mod front_end;
mod mapped_text;

pub use front_end::{
    Annotation, AnnotationKind, Inspection, SymbolRow, SymbolTable, TokenRow, TreeNode,
};
pub use mapped_text::MappedText;
