//! Parses an expression into reverse Polish steps, by the shunting-yard algorithm: a value is pushed
//! at once, and an operator waits until one that binds less tightly arrives.

use super::symbols::{State, SymbolId};
use super::{Assembler, scan};
use crate::diagnostics::{Diagnostic, Span, limits};
use crate::isa::{Piece, leading_name, leading_word};
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Negate,
    Not,
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    And,
    Xor,
    Or,
}

/// Each binary operator's sign and precedence.
const BINARY_OPERATORS: [(&str, Operator, u8); 10] = [
    ("*", Operator::Multiply, 6),
    ("/", Operator::Divide, 6),
    ("%", Operator::Remainder, 6),
    ("+", Operator::Add, 5),
    ("-", Operator::Subtract, 5),
    ("<<", Operator::ShiftLeft, 4),
    (">>", Operator::ShiftRight, 4),
    ("&", Operator::And, 3),
    ("^", Operator::Xor, 2),
    ("|", Operator::Or, 1),
];
const UNARY_PRECEDENCE: u8 = 7;

impl Operator {
    pub fn is_unary(self) -> bool {
        matches!(self, Self::Negate | Self::Not)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum StepKind {
    Number(u64),
    Float(f64),
    Symbol(SymbolId),
    Act(Operator),
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

/// An operator that waits for its right operand, or with no step an open bracket.
struct Waiting {
    step: Option<Step>,
    precedence: u8,
}

type WaitingStack = SmallVec<[Waiting; 4]>;

impl<'a> Assembler<'a> {
    pub(super) fn required_expression(
        &mut self,
        rest: &mut Piece<'a>,
    ) -> Result<Range<usize>, Diagnostic> {
        let steps = self.expression(rest)?.ok_or_else(|| self.expected_value(*rest))?;
        self.record().into_iter().for_each(|record| record.expressions.push(steps.clone()));
        Ok(steps)
    }

    /// expression = operand { operator operand }, where operand = { "-" | "+" | "~" | "(" } value { ")" }
    ///
    /// Gives the range of its steps, or nothing if no expression starts here.
    pub(super) fn expression(
        &mut self,
        rest: &mut Piece<'a>,
    ) -> Result<Option<Range<usize>>, Diagnostic> {
        let (first_step, start) = (self.steps.len(), rest.start);
        let mut waiting = WaitingStack::new();
        let mut open_brackets = 0;
        loop {
            open_brackets += prefixes(rest, &mut waiting, open_brackets)?;
            match self.value(rest)? {
                Some(step) => self.steps.push(step),
                None if rest.start == start => return Ok(None),
                None => return Err(self.expected_value(*rest)),
            }
            while open_brackets > 0 && scan::eat(rest, ")") {
                self.release(&mut waiting, 1);
                waiting.pop();
                open_brackets -= 1;
            }
            let Some((sign, operator, precedence)) = self.binary_operator(*rest) else { break };
            self.release(&mut waiting, precedence);
            let span = scan::advance(rest, sign.len()).span();
            waiting.push(Waiting {
                step: Some(Step { kind: StepKind::Act(operator), span }),
                precedence,
            });
        }
        if open_brackets > 0 {
            return Err(scan::expected("`)`", *rest));
        }
        self.release(&mut waiting, 1);
        Ok(Some(first_step..self.steps.len()))
    }

    /// Lets the waiting operators act that bind at least as tightly as `precedence`.
    fn release(&mut self, waiting: &mut WaitingStack, precedence: u8) {
        while waiting.last().is_some_and(|last| last.precedence >= precedence) {
            self.steps.extend(waiting.pop().and_then(|last| last.step));
        }
    }

    /// A sign before a register belongs to the instruction's syntax, as in `8 + R1`.
    fn binary_operator(&self, rest: Piece) -> Option<(&'static str, Operator, u8)> {
        let first = *rest.text.as_bytes().first()?;
        let mut operators = BINARY_OPERATORS.into_iter();
        let found = operators
            .find(|(sign, ..)| sign.as_bytes()[0] == first && rest.text.starts_with(sign))?;
        let next = rest.skip(found.0.len()).trim_start();
        (!rest.text.starts_with("//") && !self.isa.is_reserved(leading_name(next.text)))
            .then_some(found)
    }

    /// value = number | character | "$" | name
    fn value(&mut self, rest: &mut Piece<'a>) -> Result<Option<Step>, Diagnostic> {
        let word = leading_word(rest.text);
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            return number(rest, word).map(Some);
        }
        if rest.text.starts_with('\'') {
            return character(rest).map(Some);
        }
        if word == "$" {
            let span = scan::advance(rest, 1).span();
            let here = State::Label { section: self.section, offset: self.line_start };
            let symbol = self.symbols.add(word.into(), span, self.line, here);
            self.symbols[symbol].is_here = true;
            return Ok(Some(Step { kind: StepKind::Symbol(symbol), span }));
        }
        if self.isa.is_reserved(word) {
            return Ok(None);
        }
        Ok(scan::name(rest)?.map(|(name, span)| Step {
            kind: StepKind::Symbol(self.symbols.refer(name, span, self.line)),
            span,
        }))
    }

    fn expected_value(&self, rest: Piece) -> Diagnostic {
        let (error, word) = (scan::expected("a number or a name", rest), leading_word(rest.text));
        if self.isa.is_reserved(word) {
            return error
                .hint(format!("`{word}` is a register; a symbol of that name is `@{word}`"));
        }
        error
    }

    /// The text of a whole expression, less any brackets around it.
    pub fn span_of(&self, steps: &Range<usize>) -> Span {
        self.steps[steps.clone()].iter().map(|step| step.span).reduce(Span::to).unwrap_or_default()
    }
}

/// Takes the unary operators and open brackets before a value, and counts the brackets.
fn prefixes(
    rest: &mut Piece,
    waiting: &mut WaitingStack,
    open_brackets: usize,
) -> Result<usize, Diagnostic> {
    let (mut brackets, mut depth) = (0, open_brackets);
    while let Some(&sign @ (b'-' | b'+' | b'~' | b'(')) = rest.text.as_bytes().first() {
        let token = scan::advance(rest, 1);
        depth += 1;
        if depth > limits::NESTING {
            let label = format!("the limit is {} levels", limits::NESTING);
            return Err(token.error("this expression nests too deeply", label));
        }
        let act = |operator| Some(Step { kind: StepKind::Act(operator), span: token.span() });
        match sign {
            b'-' => {
                waiting.push(Waiting { step: act(Operator::Negate), precedence: UNARY_PRECEDENCE })
            }
            b'~' => {
                waiting.push(Waiting { step: act(Operator::Not), precedence: UNARY_PRECEDENCE })
            }
            b'(' => {
                waiting.push(Waiting { step: None, precedence: 0 });
                brackets += 1;
            }
            _ => {}
        }
    }
    Ok(brackets)
}

fn number(rest: &mut Piece, word: &str) -> Result<Step, Diagnostic> {
    let is_decimal = !word.contains(['x', 'X']);
    if !is_decimal || !word.contains(['.', 'e', 'E']) {
        let token = scan::advance(rest, word.len());
        return Ok(Step { kind: StepKind::Number(token.number()?), span: token.span() });
    }
    let exponent =
        rest.text[word.len()..].strip_prefix(['+', '-']).filter(|_| word.ends_with(['e', 'E']));
    let token =
        scan::advance(rest, word.len() + exponent.map_or(0, |text| 1 + leading_word(text).len()));
    let value = token.text.parse().ok().filter(|value: &f64| value.is_finite());
    let value = value
        .ok_or_else(|| token.error("expected a number", "such as 1.5 or 2e-3, below 1.8e308"))?;
    Ok(Step { kind: StepKind::Float(value), span: token.span() })
}

fn character(rest: &mut Piece) -> Result<Step, Diagnostic> {
    let (bytes, span) = scan::quoted(rest)?;
    let mut characters = std::str::from_utf8(&bytes).unwrap_or("").chars();
    let code = match (&bytes[..], characters.next(), characters.next()) {
        (&[byte], ..) => byte.into(),
        (_, Some(only), None) => only.into(),
        _ => {
            let error = Diagnostic::error("single quotes hold one character");
            return Err(error.label(span, "a string goes in double quotes, in `DS` or `DB`"));
        }
    };
    Ok(Step { kind: StepKind::Number(code), span })
}
