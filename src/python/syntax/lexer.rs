//! Cuts the text into tokens.
//!
//! A line break ends a statement unless a bracket is open or a backslash comes before it, so the
//! lexer keeps a stack of open brackets. That stack also bounds how deep the parser can recurse.

use super::ast::Names;
use super::token::{Kind, Payload, Token};
use crate::diagnostics::limits::{DIAGNOSTICS, NESTING};
use crate::diagnostics::{Diagnostic, FileId, Span, stray_character};
use unicode_ident::{is_xid_continue, is_xid_start};

pub struct Lexed {
    pub tokens: Vec<Token>,
    pub names: Names,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) struct Lexer<'a> {
    pub text: &'a str,
    file: FileId,
    pub at: usize,
    pub output: Lexed,
    /// Open brackets, and `lambda`s that have not reached their colon.
    pub open: Vec<(Kind, Span)>,
    /// The leading whitespace of each open block.
    pub blocks: Vec<&'a str>,
    /// Set past a limit, or after an error that leaves the rest of the file unreadable.
    pub has_given_up: bool,
}

pub fn lex(text: &str, file: FileId) -> Lexed {
    let output = Lexed { tokens: Vec::new(), names: Names::default(), diagnostics: Vec::new() };
    let (open, blocks) = (Vec::new(), Vec::new());
    let mut lexer = Lexer { text, file, at: 0, output, open, blocks, has_given_up: false };
    if !lexer.report_prompts() {
        while lexer.start_line() {
            lexer.logical_line();
        }
    }
    lexer.close_blocks();
    if lexer.has_given_up {
        lexer.output.tokens.clear();
    }
    lexer.output
}

/// The error for going past [`NESTING`].
pub fn too_deep(what: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!("{what} are nested more than {NESTING} deep"))
        .label(span, "the nesting limit is reached here")
}

impl<'a> Lexer<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start..end)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !wanted(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Adds a token that runs from `start` to the cursor.
    pub fn push(&mut self, kind: Kind, start: usize, value: Payload) {
        self.output.tokens.push(Token { kind, span: self.span(start, self.at), value });
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.has_given_up {
            self.output.diagnostics.push(diagnostic);
        }
        self.has_given_up |= self.output.diagnostics.len() >= DIAGNOSTICS;
    }

    pub fn give_up(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.has_given_up = true;
    }

    fn logical_line(&mut self) {
        let first = self.output.tokens.len();
        while let Some(character) = self.peek().filter(|_| !self.has_given_up) {
            if character == '\n' && self.open.iter().all(|&(kind, _)| kind == Kind::Lambda) {
                break;
            }
            self.token(character);
        }
        self.report_unclosed(0);
        if let Some(last) = self.output.tokens[first..].last() {
            let span = last.span.after();
            self.output.tokens.push(Token { kind: Kind::Newline, span, value: Payload::Nothing });
        }
    }

    /// Reports the innermost bracket that is open above the first `depth`, and forgets them all.
    pub fn report_unclosed(&mut self, depth: usize) {
        let unclosed = self.open.split_off(depth.min(self.open.len()));
        if let Some(&(kind, span)) = unclosed.iter().rfind(|(kind, _)| *kind != Kind::Lambda) {
            let closer = kind.closer().map_or("", Kind::spelling);
            self.report(
                Diagnostic::error(format!("`{}` was never closed", kind.spelling()))
                    .label(span, format!("this needs a matching `{closer}`")),
            );
        }
    }

    /// Reads the token, space or comment that starts with `character`.
    pub fn token(&mut self, character: char) {
        let start = self.at;
        let second = self.rest().as_bytes().get(1);
        match character {
            ' ' | '\t' | '\n' | '\x0c' => self.at += 1,
            '#' => _ = self.take_while(|character| character != '\n'),
            '\\' if second == Some(&b'\n') => self.at += 2,
            '"' | '\'' => self.string(start, ""),
            '0'..='9' => self.number(),
            '.' if second.is_some_and(u8::is_ascii_digit) => self.number(),
            _ if character == '_' || is_xid_start(character) => self.word(),
            _ => self.operator(character),
        }
    }

    fn word(&mut self) {
        let start = self.at;
        let word = self.take_while(is_xid_continue);
        if word.len() <= 2 && matches!(self.peek(), Some('"' | '\'')) {
            let prefix = word.to_ascii_lowercase();
            if ["r", "u", "f", "b", "fr", "rf", "br", "rb"].contains(&prefix.as_str()) {
                return self.string(start, &prefix);
            }
        }
        match Kind::keyword(word) {
            Some(keyword) => self.punctuation(keyword, start),
            None => {
                let name = self.output.names.intern(word);
                self.push(Kind::Identifier, start, Payload::Text(name));
            }
        }
    }

    fn operator(&mut self, character: char) {
        let (start, rest) = (self.at, self.rest());
        let of_length = |length| Some((Kind::operator(rest.get(..length)?)?, length));
        if let Some((kind, length)) = (1..=3).rev().find_map(of_length) {
            self.at += length;
            return self.punctuation(kind, start);
        }
        self.at += character.len_utf8();
        let span = self.span(start, self.at);
        let stray = stray_character(character, span);
        self.report(match character {
            '!' => stray.hint("Python writes `not`").fix("Replace it with `not`", span, "not "),
            '?' => stray.hint("Python writes `a if condition else b`"),
            '\\' => stray.hint("a backslash continues a line only if nothing follows it"),
            _ => stray,
        });
    }

    fn punctuation(&mut self, kind: Kind, start: usize) {
        self.push(kind, start, Payload::Nothing);
        let span = self.span(start, self.at);
        match kind {
            Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace | Kind::Lambda => {
                self.open_bracket(kind, span);
            }
            Kind::Colon => _ = self.open.pop_if(|(open, _)| *open == Kind::Lambda),
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => self.close(kind, span),
            _ => {}
        }
    }

    pub fn open_bracket(&mut self, kind: Kind, span: Span) {
        self.open.push((kind, span));
        if self.open.len() > NESTING {
            self.give_up(too_deep("brackets", span));
        }
    }

    fn close(&mut self, closer: Kind, span: Span) {
        while self.open.pop_if(|(open, _)| *open == Kind::Lambda).is_some() {}
        let found = closer.spelling();
        match self.open.pop() {
            Some((opener, _)) if opener.closer() == Some(closer) => {}
            Some((opener, opened)) => self.report(
                Diagnostic::error(format!("`{found}` does not match `{}`", opener.spelling()))
                    .label(span, "closed here")
                    .label(opened, "opened here"),
            ),
            None => self.report(
                Diagnostic::error(format!("unmatched `{found}`"))
                    .label(span, "no bracket is open here"),
            ),
        }
    }
}
