//! Runs an expression's reverse Polish steps on a stack.
//!
//! Numbers are wider than any field, so nothing wraps on the way. An address stays a symbol and an
//! offset, because only the linker knows where the symbol will be.

use super::Assembler;
use super::expression::{Operator, Step, StepKind};
use super::symbols::{State, SymbolId, Symbols};
use crate::diagnostics::Diagnostic;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(i128),
    Float(f64),
    Address { symbol: SymbolId, offset: i128 },
}

impl Assembler<'_> {
    /// An expression's value, or nothing if it uses a name that is not known yet.
    pub(super) fn evaluate(&mut self, steps: &Range<usize>) -> Result<Option<Value>, Diagnostic> {
        self.stack.clear();
        for step in &self.steps[steps.clone()] {
            if !run(step, &mut self.stack, &self.symbols)? {
                return Ok(None);
            }
        }
        Ok(self.stack.pop())
    }
}

/// Runs one step, unless it pushes a name that is not known.
pub fn run(step: &Step, stack: &mut Vec<Value>, symbols: &Symbols) -> Result<bool, Diagnostic> {
    let value = match step.kind {
        StepKind::Number(number) => Some(Value::Number(number.into())),
        StepKind::Float(number) => Some(Value::Float(number)),
        StepKind::Symbol(symbol) => symbols.value(symbol),
        StepKind::Act(operator) => {
            let mut pop = || stack.pop().expect("the parser gives each operator its operands");
            let right = pop();
            let left = if operator.is_unary() { Value::Number(0) } else { pop() };
            let result = act(operator, left, right, symbols);
            Some(result.map_err(|problem| {
                Diagnostic::error(problem).label(step.span, "in this operation")
            })?)
        }
    };
    stack.extend(value);
    Ok(value.is_some())
}

const TOO_LARGE: &str = "the result is too large";

fn act(
    operator: Operator,
    left: Value,
    right: Value,
    symbols: &Symbols,
) -> Result<Value, &'static str> {
    use Value::{Address, Float, Number};
    match (operator, left, right) {
        (_, Number(left), Number(right)) => arithmetic(operator, left, right).map(Number),
        (Operator::Negate, _, Float(number)) => Ok(Float(-number)),
        (_, Float(_), _) | (_, _, Float(_)) => {
            Err("the assembler does no floating-point arithmetic")
        }
        (Operator::Add | Operator::Subtract, Address { symbol, offset }, Number(number))
        | (Operator::Add, Number(number), Address { symbol, offset }) => {
            Ok(Address { symbol, offset: arithmetic(operator, offset, number)? })
        }
        (
            Operator::Subtract,
            Address { symbol: to, offset: plus },
            Address { symbol: from, offset: minus },
        ) => {
            let distance = match (&symbols[to].state, &symbols[from].state) {
                (
                    State::Label { section, offset: to },
                    State::Label { section: other, offset: from },
                ) if section == other => i128::from(*to) - i128::from(*from),
                _ => return Err("only addresses in one section of this file can be subtracted"),
            };
            arithmetic(Operator::Add, distance, arithmetic(operator, plus, minus)?).map(Number)
        }
        _ => Err("an address can only have a number added to it or subtracted from it"),
    }
}

fn arithmetic(operator: Operator, left: i128, right: i128) -> Result<i128, &'static str> {
    match operator {
        Operator::Divide | Operator::Remainder if right == 0 => return Err("division by zero"),
        Operator::ShiftLeft | Operator::ShiftRight if !(0..=64).contains(&right) => {
            return Err("a shift count must be from 0 to 64");
        }
        Operator::Negate | Operator::Subtract => left.checked_sub(right),
        Operator::Not => Some(!right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => left.checked_rem(right),
        Operator::Add => left.checked_add(right),
        Operator::ShiftLeft => left.checked_mul(1 << right),
        Operator::ShiftRight => Some(left >> right),
        Operator::And => Some(left & right),
        Operator::Xor => Some(left ^ right),
        Operator::Or => Some(left | right),
    }
    .ok_or(TOO_LARGE)
}
