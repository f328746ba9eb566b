//! The views that a front end fills in: tokens, tree, symbols and hover notes.
//!
//! Trees are flat lists in pre-order with a depth, so that nothing which reads them recurses.

use crate::diagnostics::Span;
use serde::Serialize;

/// The caller sets the views it wants to `Some` of an empty list, and the front end fills those.
/// It fills what it can even when the program has errors.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    pub tokens: Option<Vec<TokenRow>>,
    pub tree: Option<Vec<TreeNode>>,
    pub symbols: Option<Vec<SymbolTable>>,
    pub annotations: Option<Vec<Annotation>>,
}

#[derive(Clone, Debug)]
pub struct TokenRow {
    /// "keyword", "identifier", "number", "string", "operator", "indent"…
    pub kind: &'static str,
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct TreeNode {
    pub depth: u32,
    /// The construct and its name or value: "Function fib", "Binary -", "Integer 1".
    pub label: String,
    pub span: Span,
}

/// The names that one scope declares.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SymbolTable {
    pub depth: u32,
    /// "global", "function fib", "if block"…
    pub title: String,
    pub span: Span,
    pub symbols: Vec<SymbolRow>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SymbolRow {
    pub name: String,
    /// "function", "parameter", "variable", "typedef"…
    pub kind: &'static str,
    pub type_name: String,
    /// The name in its declaration. The IR's variable has the same span.
    pub span: Span,
    /// Bytes from the virtual CPU's frame pointer. The pipeline fills it in after the back end.
    pub frame_offset: Option<i64>,
}

/// What pointing at a stretch of source shows.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Annotation {
    pub kind: AnnotationKind,
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum AnnotationKind {
    /// The type of a name or expression.
    Type,
    /// An operation that is checked while the program runs.
    RuntimeCheck,
    /// The exception scopes around a statement.
    Environment,
}
