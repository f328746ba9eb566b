//! What the parser remembers as it goes, and the questions it asks about the tokens ahead.

use super::Grammar;
use super::recovery::Failure;
use crate::c::Dialect;
use crate::c::ast::{Ast, Expr, ExprId, ExprKind, Stmt, StmtId, StmtKind};
use crate::c::names::{Name, Names, Scoped};
use crate::c::token::{Token, TokenKind};
use crate::diagnostics::{Diagnostic, Span};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Meaning {
    Type,
    #[default]
    Value,
}

/// The kinds of nesting, which count towards the limit separately.
#[derive(Clone, Copy)]
pub enum Nesting {
    Brackets,
    Blocks,
}

pub struct State<'a> {
    pub(super) grammar: Rc<Grammar<'a>>,
    pub tokens: &'a [Token],
    pub names: &'a Names,
    pub dialect: Dialect,
    pub ast: Ast,
    pub declared: Scoped<Meaning>,
    /// What the declarators being read declare.
    pub declaring: Meaning,
    /// The parameters of the last declarator, if it was a function's.
    pub parameters: Option<Vec<Name>>,
    pub depths: [usize; 2],
    /// The syntax error that has not been recovered from yet. While there is one, nothing matches.
    pub failure: Option<Failure>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> State<'a> {
    pub(super) fn new(
        grammar: Rc<Grammar<'a>>,
        tokens: &'a [Token],
        dialect: Dialect,
        names: &'a Names,
    ) -> Self {
        State {
            grammar,
            tokens,
            names,
            dialect,
            ast: Ast::default(),
            declared: Scoped::default(),
            declaring: Meaning::Value,
            parameters: None,
            depths: [0; 2],
            failure: None,
            diagnostics: Vec::new(),
        }
    }

    pub fn kind(&self, at: usize) -> TokenKind {
        self.tokens.get(at).map_or(TokenKind::End, |token| token.kind)
    }

    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.names[token.text])
    }

    /// The source under a range of tokens. An empty range lies just after the token before it.
    pub fn span(&self, range: Range<usize>) -> Span {
        match self.tokens.get(range.clone()) {
            Some([first, .., last]) => first.span.to(last.span),
            Some([only]) => only.span,
            _ => {
                let before = self.tokens.get(range.start.min(self.tokens.len()).saturating_sub(1));
                before.map_or(Span::NONE, |token| token.span.after())
            }
        }
    }

    pub fn expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.ast.exprs.push(Expr { kind, span, is_parenthesised: false })
    }

    pub fn stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.ast.stmts.push(Stmt { kind, span })
    }

    fn meaning(&self, at: usize) -> Option<Meaning> {
        self.declared.get(self.tokens.get(at)?.text)
    }

    pub fn is_undeclared(&self, at: usize) -> bool {
        self.kind(at) == TokenKind::Identifier && self.meaning(at).is_none()
    }

    /// `throw`, `class` and their like are keywords only where the program has not declared them.
    pub fn is_soft_keyword(&self, at: usize, word: &str) -> bool {
        self.text(at) == word && self.is_undeclared(at)
    }

    pub fn is_typedef(&self, at: usize) -> bool {
        self.kind(at) == TokenKind::Identifier && self.meaning(at) == Some(Meaning::Type)
    }

    pub fn is_class(&self, at: usize) -> bool {
        self.is_soft_keyword(at, "class") && self.kind(at + 1) == TokenKind::Identifier
    }

    pub fn starts_type(&self, at: usize) -> bool {
        self.kind(at).is_specifier() || self.is_typedef(at) || self.is_class(at)
    }

    /// Whether an undeclared word is used as only a type can be: `bool done` or `FILE *f =`.
    pub fn is_unknown_type(&self, at: usize) -> bool {
        use TokenKind::*;
        if !self.is_undeclared(at) || self.text(at) == "throw" {
            return false;
        }
        let stars = (at + 1..).take_while(|&next| self.kind(next) == Star).count();
        let after_name = self.kind(at + stars + 2);
        match (stars, self.kind(at + stars + 1)) {
            (0, Identifier) => !self.tokens[at + 1].starts_line || self.declared.depth() == 0,
            (1.., Identifier) => {
                matches!(after_name, Semicolon | Equal | Comma | OpenBracket | OpenParen)
            }
            _ => false,
        }
    }

    /// Whether the `(` at this place opens a cast or another type name.
    pub fn opens_type(&self, at: usize) -> bool {
        let is_unknown_pointer = || {
            self.is_undeclared(at + 1)
                && self.kind(at + 2) == TokenKind::Star
                && self.kind(at + 3) == TokenKind::CloseParen
        };
        self.kind(at) == TokenKind::OpenParen && (self.starts_type(at + 1) || is_unknown_pointer())
    }

    pub fn starts_label(&self, at: usize) -> bool {
        match self.kind(at) {
            TokenKind::Case | TokenKind::Default => true,
            kind => kind == TokenKind::Identifier && self.kind(at + 1) == TokenKind::Colon,
        }
    }

    pub fn starts_declaration(&self, at: usize) -> bool {
        let starts = self.kind(at) == TokenKind::StaticAssert
            || self.starts_type(at)
            || self.is_unknown_type(at);
        starts && !self.starts_label(at)
    }

    /// Whether a top-level item is a declaration that leaves out its `int`, as `main() {` does.
    pub fn starts_implicit_int(&self, at: usize) -> bool {
        use TokenKind::*;
        if self.kind(at) != Identifier {
            return false;
        }
        match self.kind(at + 1) {
            OpenParen => {
                self.starts_type(at + 2)
                    || self.kind(at + 2) == CloseParen && self.kind(at + 3) == OpenBrace
            }
            _ => false,
        }
    }
}
