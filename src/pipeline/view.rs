//! The views of one source file, and how each reads as text.

use super::graph::FunctionGraph;
use crate::codegen::SlotKind;
use crate::codegen::vcpu::Assembly;
use crate::diagnostics::{FileId, Files, Span, printable};
use crate::ir::{Module, Value};
use crate::views::{Annotation, MappedText, SymbolTable, TokenRow, TreeNode};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum View {
    Tokens,
    Ast,
    Symbols,
    Llvm,
    X86,
    Asm,
    Listing,
    /// Types, run-time checks and exception environments, for hovering.
    Annotations,
    /// The IR after each pass of the optimiser.
    Passes,
    /// The control-flow graph of each function.
    Graph,
}

impl View {
    /// The views that [`Views::text`] gives, by name.
    pub const TEXTS: [(&str, View); 7] = [
        ("tokens", View::Tokens),
        ("ast", View::Ast),
        ("symbols", View::Symbols),
        ("llvm", View::Llvm),
        ("x86", View::X86),
        ("asm", View::Asm),
        ("listing", View::Listing),
    ];
}

/// A view is `None` if it was not asked for, or if errors stopped the pipeline before it.
#[derive(Clone, Debug, Default)]
pub struct Views {
    pub tokens: Option<MappedText>,
    pub ast: Option<MappedText>,
    pub symbols: Option<Vec<SymbolTable>>,
    pub llvm: Option<MappedText>,
    pub x86: Option<MappedText>,
    pub asm: Option<MappedText>,
    pub listing: Option<MappedText>,
    pub annotations: Option<Vec<Annotation>>,
    /// First the front end's IR, then the IR after each pass that changed it.
    pub passes: Option<Vec<PassView>>,
    pub graph: Option<Vec<FunctionGraph>>,
}

#[derive(Clone, Debug)]
pub struct PassView {
    pub name: &'static str,
    /// One sentence on what the pass does.
    pub summary: &'static str,
    pub text: MappedText,
}

impl Views {
    /// Takes a view out, as text.
    pub fn text(&mut self, view: View) -> Option<MappedText> {
        match view {
            View::Tokens => self.tokens.take(),
            View::Ast => self.ast.take(),
            View::Symbols => self.symbols.as_deref().map(symbols_text),
            View::Llvm => self.llvm.take(),
            View::X86 => self.x86.take(),
            View::Asm => self.asm.take(),
            View::Listing => self.listing.take(),
            View::Annotations | View::Passes | View::Graph => None,
        }
    }
}

/// A piece of the user's text, kept to its line.
fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

pub(super) fn tokens_text(tokens: &[TokenRow], files: &Files) -> MappedText {
    let mut out = MappedText::default();
    for token in tokens {
        let (line, kind, text) = (files.line(token.span), token.kind, one_line(&token.text));
        out.line(token.span, format!("{line:>4}  {kind:<11} {text}").trim_end());
    }
    out
}

pub(super) fn tree_text(nodes: &[TreeNode]) -> MappedText {
    // Indenting a chain of thousands of terms in full would take quadratic space.
    const DEEPEST_INDENT: u32 = 40;
    let mut out = MappedText::default();
    for node in nodes {
        let indent = "  ".repeat(node.depth.min(DEEPEST_INDENT) as usize);
        let label = one_line(&node.label);
        match node.depth {
            0..=DEEPEST_INDENT => out.line(node.span, format_args!("{indent}{label}")),
            depth => out.line(node.span, format_args!("{indent}(depth {depth}) {label}")),
        }
    }
    out
}

fn symbols_text(tables: &[SymbolTable]) -> MappedText {
    let mut out = MappedText::default();
    for table in tables {
        let indent = "  ".repeat(table.depth as usize);
        out.line(table.span, format_args!("{indent}{}:", one_line(&table.title)));
        for symbol in &table.symbols {
            let (name, type_name) = (one_line(&symbol.name), one_line(&symbol.type_name));
            let place = symbol.frame_offset.map_or(String::new(), |offset| format!("FP{offset:+}"));
            let row = format!("{indent}  {name:<16} {:<10} {type_name:<20} {place}", symbol.kind);
            out.line(symbol.span, row.trim_end());
        }
    }
    out
}

/// Tells each variable of the symbol tables where the back end put it.
pub(super) fn add_frame_offsets(tables: &mut [SymbolTable], module: &Module, assembly: &Assembly) {
    let mut offsets: FxHashMap<Span, i64> = FxHashMap::default();
    for (function, frame) in module.functions.iter().zip(&assembly.frames) {
        let spans: FxHashMap<Value, Span> =
            function.variables.iter().map(|it| (it.0, it.1.span)).collect();
        for slot in &frame.slots {
            if let SlotKind::Local(value) = slot.kind {
                offsets.extend(spans.get(&value).map(|&span| (span, i64::from(slot.offset))));
            }
        }
    }
    for symbol in tables.iter_mut().flat_map(|table| &mut table.symbols) {
        symbol.frame_offset = offsets.get(&symbol.span).copied();
    }
}

/// A file as its own view.
pub(super) fn verbatim(files: &Files, file: FileId) -> MappedText {
    let (mut out, mut start) = (MappedText::default(), 0);
    for line in files[file].text.split_terminator('\n') {
        out.line(Span::new(file, start..start + line.len()), line);
        start += line.len() + 1;
    }
    out
}
