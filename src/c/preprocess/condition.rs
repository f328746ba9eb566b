//! The expression after `#if`.
//!
//! `defined` is replaced first, then macros; any name that is left counts as 0. What remains is
//! evaluated in 64 bits as it is read, by precedence climbing.

use super::{Fatal, Preprocessor};
use crate::c::literal::{self, Number};
use crate::c::messages::too_deep;
use crate::c::names::Names;
use crate::c::operator::{CONDITIONAL_PRECEDENCE, Operator};
use crate::c::token::{Token, TokenKind};
use crate::diagnostics::{Diagnostic, Span, limits};

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, word: &Token, operands: &[Token]) -> Fatal<bool> {
        // A macro may itself expand to `defined X`, so that is replaced a second time.
        let tokens = self.replace_defined(operands);
        let tokens = self.expand(&tokens)?;
        let tokens = self.replace_defined(&tokens);
        let end = operands.last().unwrap_or(word).span;
        let mut evaluator = Evaluator { tokens: &tokens, names: self.names, end, depth: 0 };
        let result = evaluator.expression(CONDITIONAL_PRECEDENCE, true).and_then(|value| {
            match evaluator.tokens.is_empty() {
                true => Ok(value.bits != 0),
                false => Err(evaluator.expected("an operator")),
            }
        });
        Ok(result.unwrap_or_else(|error| {
            self.report(error);
            false
        }))
    }

    fn replace_defined(&mut self, mut tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::new();
        while let Some((&first, rest)) = tokens.split_first() {
            let kinds: Vec<TokenKind> = rest.iter().take(3).map(|token| token.kind).collect();
            let (name_at, length) = match (&self.names[first.text], &kinds[..]) {
                ("defined", [TokenKind::Identifier, ..]) => (0, 1),
                (
                    "defined",
                    [TokenKind::OpenParen, TokenKind::Identifier, TokenKind::CloseParen],
                ) => (1, 3),
                _ => {
                    output.push(first);
                    tokens = rest;
                    continue;
                }
            };
            let value = if self.macros.contains_key(&rest[name_at].text) { "1" } else { "0" };
            output.push(Token { kind: TokenKind::Number, text: self.names.intern(value), ..first });
            tokens = &rest[length..];
        }
        output
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    is_signed: bool,
}

fn signed(bits: impl Into<i64>) -> Value {
    Value { bits: bits.into(), is_signed: true }
}

struct Evaluator<'a> {
    tokens: &'a [Token],
    names: &'a Names,
    end: Span,
    depth: usize,
}

impl Evaluator<'_> {
    fn span(&self) -> Span {
        self.tokens.first().map_or(self.end, |token| token.span)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        Diagnostic::error("invalid condition after `#if`")
            .label(self.span(), format!("expected {what}"))
    }

    fn take(&mut self, kind: TokenKind) -> bool {
        let is_next = self.tokens.first().is_some_and(|token| token.kind == kind);
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    /// `is_live` is false in a branch that is not taken, where dividing by zero does no harm.
    fn expression(&mut self, weakest: u8, is_live: bool) -> Result<Value, Diagnostic> {
        let mut left = self.operand(is_live)?;
        while let Some(token) = self.tokens.first()
            && let Some(operator) = Operator::from_token(token.kind)
            && operator.precedence() >= weakest
        {
            self.take(token.kind);
            let is_skipped = operator == if left.bits == 0 { Operator::And } else { Operator::Or };
            let right = self.expression(operator.precedence() + 1, is_live && !is_skipped)?;
            let is_signed = left.is_signed && (right.is_signed || operator.is_shift());
            let bits =
                operator.on_integers(left.bits, right.bits, is_signed).or((!is_live).then_some(0));
            let bits = bits.ok_or_else(|| {
                Diagnostic::error("division by zero").label(token.span, "in this `#if`")
            })?;
            let is_truth =
                operator.is_comparison() || matches!(operator, Operator::And | Operator::Or);
            left = Value { bits, is_signed: is_signed || is_truth };
        }
        if weakest > CONDITIONAL_PRECEDENCE || !self.take(TokenKind::Question) {
            return Ok(left);
        }
        let then = self.nested(|this| this.expression(weakest, is_live && left.bits != 0))?;
        if !self.take(TokenKind::Colon) {
            return Err(self.expected("`:`"));
        }
        let otherwise = self.nested(|this| this.expression(weakest, is_live && left.bits == 0))?;
        let bits = if left.bits != 0 { then.bits } else { otherwise.bits };
        Ok(Value { bits, is_signed: then.is_signed && otherwise.is_signed })
    }

    fn nested(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Value, Diagnostic>,
    ) -> Result<Value, Diagnostic> {
        if self.depth >= limits::NESTING {
            return Err(too_deep("brackets and operators", self.span()));
        }
        self.depth += 1;
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    fn operand(&mut self, is_live: bool) -> Result<Value, Diagnostic> {
        let missing = self.expected("an integer");
        let Some(&token) = self.tokens.first() else { return Err(missing) };
        self.take(token.kind);
        let text = &self.names[token.text];
        match token.kind {
            TokenKind::Identifier => Ok(signed(0)),
            TokenKind::Character => {
                Ok(signed(literal::character(text, token.span, &mut Vec::new())))
            }
            TokenKind::Number => match literal::number(text, token.span)? {
                Number::Integer(bits, _) => {
                    Ok(Value { bits, is_signed: bits >= 0 && !text.contains(['u', 'U']) })
                }
                _ => Err(missing),
            },
            TokenKind::OpenParen => {
                let value = self.nested(|this| this.expression(CONDITIONAL_PRECEDENCE, is_live))?;
                if self.take(TokenKind::CloseParen) { Ok(value) } else { Err(self.expected("`)`")) }
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.nested(|this| this.operand(is_live))?;
                Ok(match token.kind {
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    TokenKind::Bang => signed(value.bits == 0),
                    _ => value,
                })
            }
            _ => Err(missing),
        }
    }
}
