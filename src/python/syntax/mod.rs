//! From text to a syntax tree: tokens with indentation, then a grammar that recovers line by line.

pub mod ast;
mod builder;
mod errors;
mod expressions;
mod indentation;
mod lexer;
mod literals;
mod precedence;
mod statements;
mod token;
mod tree_view;

use crate::diagnostics::{Diagnostic, FileId, Span, has_errors, sort_by_place};
use crate::views::{Inspection, TokenRow};
use ast::Ast;

/// Returns as much of the tree as could be read, whatever errors there are.
pub fn parse(
    text: &str,
    file: FileId,
    inspection: &mut Inspection,
    diagnostics: &mut Vec<Diagnostic>,
) -> Ast {
    let mut lexed = lexer::lex(text, file);
    if let Some(rows) = &mut inspection.tokens {
        rows.extend(lexed.tokens.iter().map(|token| TokenRow {
            kind: token.kind.category(),
            text: text[token.span.range()].trim_matches('\n').to_owned(),
            span: token.span,
        }));
    }
    let (ast, syntax_errors) = statements::parse(text, &lexed.tokens, lexed.names);
    // After a bad token, what the grammar finds is mostly an echo of it.
    if !has_errors(&lexed.diagnostics) {
        lexed.diagnostics.extend(syntax_errors);
    }
    sort_by_place(&mut lexed.diagnostics);
    errors::hint_at_other_language(text, &mut lexed.diagnostics);
    diagnostics.append(&mut lexed.diagnostics);
    if let Some(nodes) = &mut inspection.tree {
        tree_view::draw(&ast, nodes);
    }
    ast
}

/// The text that a string literal stands for.
pub fn string_value(literal: &str) -> String {
    let lexed = lexer::lex(literal, FileId::NONE);
    let token::Payload::Text(text) = lexed.tokens[0].value else { return String::new() };
    lexed.names[text].to_owned()
}

/// The error for Python that mini-Python does not have.
pub fn unsupported(feature: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!("mini-Python does not support {feature}")).label(span, "used here")
}
