//! Finding the brace that is missing.
//!
//! A parser notices only at the end of the file, far from the mistake. Indentation tells more: the
//! culprit is the first `{` whose `}` is indented differently from the line that opened it.

use crate::c::token::{Token, TokenKind};
use crate::diagnostics::{Diagnostic, Files, Span};

pub fn unbalanced_brace(tokens: &[Token], files: &Files) -> Option<Diagnostic> {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    let (opened, closed) = (count(TokenKind::OpenBrace), count(TokenKind::CloseBrace));
    // Each open brace, with the indentation of its line.
    let mut open: Vec<(Span, usize)> = Vec::new();
    let mut indentation = 0;
    let mut suspect = None;
    for (at, token) in tokens.iter().enumerate() {
        if token.starts_line {
            indentation = indentation_at(token.span, files);
        }
        if token.kind == TokenKind::OpenBrace {
            open.push((token.span, indentation));
        } else if token.kind == TokenKind::CloseBrace {
            let Some((opening, expected)) = open.pop() else {
                return Some(extra(suspect.unwrap_or(token.span)));
            };
            if token.starts_line && opened > closed && indentation < expected {
                return Some(unclosed(opening, &tokens[..=at], expected, files));
            }
            if token.starts_line && opened < closed && indentation > expected {
                suspect.get_or_insert(token.span);
            }
        }
    }
    open.last().map(|&(opening, expected)| unclosed(opening, tokens, expected, files))
}

fn indentation_at(span: Span, files: &Files) -> usize {
    let before = files.get(span.file).map_or("", |file| &file.text[..span.start as usize]);
    let blanks = before.bytes().rev().take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.map(|blank| if blank == b'\t' { 4 } else { 1 }).sum()
}

fn extra(span: Span) -> Diagnostic {
    Diagnostic::error("this `}` closes nothing")
        .label(span, "no `{` matches it")
        .hint("remove it, or add the `{` that is missing above")
}

/// The block should have ended before the first line that is indented no further than its start.
fn unclosed(opening: Span, tokens: &[Token], indentation: usize, files: &Files) -> Diagnostic {
    let first = tokens.iter().rposition(|token| token.span == opening).unwrap_or(0);
    let is_outside = |token: &Token| {
        let is_label = matches!(token.kind, TokenKind::Case | TokenKind::Default);
        token.starts_line && !is_label && indentation_at(token.span, files) <= indentation
    };
    let inside = tokens[first + 1..].iter().take_while(|token| !is_outside(token)).count();
    // Without any indentation to go by, the end is the best guess.
    let last = tokens[if inside == 0 { tokens.len() - 1 } else { first + inside }].span;
    Diagnostic::error("missing `}`")
        .label(opening, "this `{` is never closed")
        .label(last, "its block seems to end after this")
        .fix("Add }", last.after(), format!("\n{}}}", " ".repeat(indentation)))
}
