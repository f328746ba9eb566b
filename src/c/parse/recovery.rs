//! Syntax errors: explaining one, and finding a place from which to go on.
//!
//! A `;` that is missing at the end of a line is reported and imagined. After any other error the
//! statement is skipped, up to its `;` or the `}` of its block.

use super::combinators::{Reader, Rule, Syntax, position, when};
use super::state::{Nesting, State};
use crate::c::ast::{StmtId, StmtKind};
use crate::c::messages::{did_you_mean, report, too_deep};
use crate::c::token::TokenKind::{self, *};
use crate::diagnostics::{Diagnostic, closest_name};
use chumsky::prelude::*;

#[derive(Clone, Copy)]
pub enum Problem {
    Missing(TokenKind),
    Expected(&'static str),
    /// A title and a hint.
    Invalid(&'static str, &'static str),
    /// A feature's name, with its verb.
    Unsupported(&'static str),
    TooDeep(Nesting),
}

#[derive(Clone, Copy)]
pub struct Failure {
    at: usize,
    problem: Problem,
}

pub fn semicolon<'a>() -> impl Syntax<'a, ()> {
    custom(|input: &mut Reader<'a, '_>| {
        let (at, state) = (position(input), input.state());
        if state.failure.is_some() {
            return Err(EmptyErr::default());
        }
        if state.kind(at) == Semicolon {
            input.skip();
            return Ok(());
        }
        let ends_line =
            state.tokens.get(at).is_none_or(|next| next.starts_line || next.kind == CloseBrace);
        if !ends_line || state.kind(at) == OpenBrace {
            state.fail(at, Problem::Missing(Semicolon));
            return Err(EmptyErr::default());
        }
        let error = state.missing(Semicolon, at);
        report(&mut state.diagnostics, error);
        Ok(())
    })
}

/// Matches nothing, and warns about the token before: gcc accepts it, and standard C does not.
pub fn warn<'a>(title: &'static str, label: &'static str) -> impl Syntax<'a, ()> {
    custom(move |input: &mut Reader<'a, '_>| {
        let (at, state) = (position(input), input.state());
        let warning = Diagnostic::warning(title).label(state.span(at - 1..at), label);
        report(&mut state.diagnostics, warning);
        Ok(())
    })
}

pub fn recovering<'a>(statement: Rule<'a, StmtId>) -> impl Syntax<'a, StmtId> {
    let skip = custom(|input: &mut Reader<'a, '_>| {
        let start = position(input);
        let state = input.state();
        let unexplained = Failure { at: start, problem: Problem::Expected("a statement") };
        let failure = state.failure.take().unwrap_or(unexplained);
        let error = state.explain(failure, start);
        report(&mut state.diagnostics, error);
        let end = state.end_of_statement(start, failure.at);
        let words = state.tokens[start..end].iter().filter(|token| token.kind == Identifier);
        state.ast.skipped_names.extend(words.map(|token| token.text));
        let span = state.span(start..end);
        let skipped = state.stmt(StmtKind::Error, span);
        (start..end).for_each(|_| input.skip());
        Ok(skipped)
    });
    // A statement may seem complete although an optional part at its end has failed.
    statement.then_ignore(when(|_, _| true)).recover_with(via_parser(skip))
}

fn spelling(kind: TokenKind) -> &'static str {
    match kind {
        OpenParen => "(",
        CloseParen => ")",
        CloseBracket => "]",
        OpenBrace => "{",
        CloseBrace => "}",
        Comma => ",",
        Colon => ":",
        Equal => "=",
        Ellipsis => "...",
        While => "while",
        _ => ";",
    }
}

impl State<'_> {
    /// Records a syntax error, unless it only follows from one that is pending.
    pub fn fail(&mut self, at: usize, problem: Problem) {
        self.failure.get_or_insert(Failure { at, problem });
    }

    /// The position after the statement that begins at `start` and went wrong at `failed`.
    fn end_of_statement(&self, start: usize, failed: usize) -> usize {
        let (mut braces, mut parentheses) = (0, 0);
        let mut is_for_header = false;
        for at in start..self.tokens.len() {
            let is_last = match self.kind(at) {
                For => {
                    is_for_header = true;
                    false
                }
                OpenParen | CloseParen => {
                    parentheses += if self.kind(at) == OpenParen { 1 } else { -1 };
                    is_for_header &= parentheses > 0;
                    false
                }
                OpenBrace => {
                    (braces, is_for_header) = (braces + 1, false);
                    false
                }
                CloseBrace if braces == 0 => return at.max(start + 1),
                CloseBrace => {
                    braces -= 1;
                    let is_continued = self.tokens.get(at + 1).is_some_and(|next| {
                        matches!(next.kind, Semicolon | Comma | CloseParen)
                            || !next.starts_line && next.kind != CloseBrace
                    });
                    !is_continued
                }
                Semicolon => !(is_for_header || at == failed && self.is_macro_slip(at)),
                _ => false,
            };
            let goes_on = matches!(self.text(at + 1), "else" | "catch" | "finally");
            if is_last && braces == 0 && at >= failed && !goes_on {
                return at + 1;
            }
        }
        self.tokens.len()
    }

    /// Whether a token is the `;` that ends, or the `=` that starts, the body of a macro.
    fn is_macro_slip(&self, at: usize) -> bool {
        let span = |at: usize| self.tokens.get(at).map(|token| token.span);
        match self.kind(at) {
            Semicolon => span(at) == span(at.wrapping_sub(1)),
            kind => kind == Equal && span(at) == span(at + 1),
        }
    }

    fn found(&self, at: usize) -> std::string::String {
        match self.kind(at) {
            End => "the end of the file".to_owned(),
            String => "a string".to_owned(),
            _ => format!("`{}`", self.text(at)),
        }
    }

    fn explain(&self, Failure { at, problem }: Failure, start: usize) -> Diagnostic {
        const KEYWORDS: [&str; 13] = [
            "return", "while", "for", "if", "else", "switch", "case", "struct", "typedef", "throw",
            "catch", "finally", "unsigned",
        ];
        let here = self.span(at..at + 1);
        let error = match problem {
            Problem::Missing(_) | Problem::Expected(_) if self.is_macro_slip(at) => {
                return Diagnostic::error(format!("this macro puts a `{}` here", self.text(at)))
                    .label(here, "its definition is copied as it stands")
                    .hint("a definition has no `=` and no `;`, as in `#define SIZE 10`");
            }
            Problem::Missing(kind) => self.missing(kind, at),
            Problem::Expected(what) => {
                let error = Diagnostic::error(format!("expected {what}, found {}", self.found(at)))
                    .label(here, format!("{what} should stand here"));
                match (what, self.kind(at)) {
                    ("a name", kind) if kind.is_keyword() => {
                        error.hint("a keyword cannot be used as a name")
                    }
                    ("a name", OpenBracket) => {
                        error.hint("the brackets go after the name, as in `int a[10]`")
                    }
                    (_, Less | Greater) if self.kind(at.wrapping_sub(1)) == Equal => {
                        error.hint("the comparisons are written `<=` and `>=`")
                    }
                    (_, kind) if kind.is_type_word() => {
                        error.hint("a call gives only values, without their types")
                    }
                    _ => error,
                }
            }
            Problem::Invalid(title, hint) => {
                return Diagnostic::error(title).label(here, "here").hint(hint);
            }
            Problem::Unsupported(feature) => {
                return Diagnostic::error(format!("{feature} not supported"))
                    .label(here, "used here");
            }
            Problem::TooDeep(Nesting::Blocks) => return too_deep("blocks", here),
            Problem::TooDeep(Nesting::Brackets) => return too_deep("brackets and operators", here),
        };
        // A misspelt keyword reads as a name or a call, which goes wrong at once or at its block.
        let is_after_head =
            at == start + 1 || self.kind(at) == OpenBrace || self.text(start) == "catch";
        if !self.is_undeclared(start) || !is_after_head {
            return error;
        }
        let first = self.span(start..start + 1);
        match self.text(start) {
            word @ ("catch" | "finally") => {
                Diagnostic::error(format!("this `{word}` has no `try`"))
                    .label(first, "it must follow a `try` block or a `catch`")
            }
            "try" if at == start + 1 => {
                Diagnostic::error("`try` needs a block").label(first, "expected `{` after this")
            }
            word => match if word == "elif" || word == "elseif" {
                Some("else if")
            } else {
                closest_name(word, KEYWORDS)
            } {
                Some(keyword) => {
                    let error = Diagnostic::error(format!("`{word}` is not a keyword"));
                    did_you_mean(error.label(first, "a statement starts here"), first, keyword)
                }
                None => error,
            },
        }
    }

    fn missing(&self, kind: TokenKind, at: usize) -> Diagnostic {
        let (wanted, found) = (spelling(kind), self.found(at));
        let gap = self.span(at..at);
        let ends_line = self.tokens.get(at).is_none_or(|next| next.starts_line);
        let is_forgotten = ends_line
            || matches!(self.kind(at), Semicolon | OpenBrace | CloseBrace) && kind != CloseBrace;
        let error = if is_forgotten && !(kind == Semicolon && self.kind(at) == OpenBrace) {
            let previous = self.span(at.saturating_sub(1)..at);
            let error = Diagnostic::error(format!("missing `{wanted}`"))
                .label(previous, format!("add `{wanted}` after this"));
            if matches!(kind, Semicolon | CloseParen | CloseBracket) {
                error.fix(format!("Add {wanted}"), gap, wanted)
            } else {
                error
            }
        } else {
            Diagnostic::error(format!("expected `{wanted}`, found {found}"))
                .label(self.span(at..at + 1), format!("`{wanted}` should come before this"))
        };
        match (kind, self.text(at)) {
            (_, "and" | "or" | "not") => {
                error.hint("C writes `and`, `or` and `not` as `&&`, `||` and `!`")
            }
            (OpenParen, _) => error.hint("a condition goes in parentheses"),
            (CloseParen | CloseBracket | CloseBrace, _) => match self.opening(kind, at) {
                Some(open) => error.label(self.span(open..open + 1), "opened here"),
                None => error,
            },
            _ => error,
        }
    }

    /// The bracket that a `closing` one at this place would match.
    fn opening(&self, closing: TokenKind, at: usize) -> Option<usize> {
        let opening = match closing {
            CloseParen => OpenParen,
            CloseBracket => OpenBracket,
            _ => OpenBrace,
        };
        let mut depth = 1;
        (0..at).rev().find(|&before| {
            depth +=
                i32::from(self.kind(before) == closing) - i32::from(self.kind(before) == opening);
            depth == 0
        })
    }
}
