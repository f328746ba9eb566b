//! The bit-serial ALU: arithmetic as it is done on paper, with nothing but single bits.
//!
//! Addition ripples a carry from the lowest bit to the highest. Subtraction and comparison ripple a
//! borrow. Multiplication adds a shifted copy for each set bit, division subtracts wherever the divisor
//! fits, and a shift moves one place at a time. Floating point is left to the fast ALU.

use crate::isa::semantics::{BinaryOp, Operation, Width};
use serde::Serialize;

/// One step of an operation, as a row of a table. Words are written in binary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(type_prefix = "Alu"))]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// The bit that the step is about, 0 being the lowest.
    pub bit: u32,
    /// What was done, in words.
    pub action: String,
    /// The carry or borrow that it leaves, or the bit that it shifts out.
    pub carry: bool,
    /// The result so far: the sum, the low half of a product, or a quotient.
    pub result: String,
    /// The high half of a product, or a remainder.
    pub second: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// `None` for a division by zero.
    pub result: Option<u64>,
    pub steps: Vec<Step>,
}

/// The same result as [`BinaryOp::apply`].
pub fn apply(op: BinaryOp, left: u64, right: u64) -> Option<u64> {
    Serial { width: op.width, steps: None }.apply(op.operation, left, right)
}

/// The result, with each step on the way to it.
pub fn trace(op: BinaryOp, left: u64, right: u64) -> Trace {
    let mut alu = Serial { width: op.width, steps: Some(Vec::new()) };
    Trace { result: alu.apply(op.operation, left, right), steps: alu.steps.unwrap_or_default() }
}

fn bit(word: u64, position: u32) -> bool {
    word >> position & 1 == 1
}

struct Serial {
    width: Width,
    steps: Option<Vec<Step>>,
}

impl Serial {
    fn apply(&mut self, operation: Operation, left: u64, right: u64) -> Option<u64> {
        use Operation::*;
        let (a, b) = (self.width.unsigned(left), self.width.unsigned(right));
        let (a_negative, b_negative) = (self.sign(a), self.sign(b));
        let count = right as u32 & (self.width.bits() - 1);
        Some(match operation {
            Add => self.add(a, b).0,
            Sub => self.subtract(a, b).0,
            AddCarries => self.add(a, b).1.into(),
            AddOverflows => {
                let sum = self.add(a, b).0;
                (a_negative == b_negative && self.sign(sum) != a_negative).into()
            }
            SubOverflows => {
                let difference = self.subtract(a, b).0;
                (a_negative != b_negative && self.sign(difference) != a_negative).into()
            }
            Mul => self.multiply(a, b).0,
            MulHigh => self.multiply(a, b).1,
            MulOverflows => {
                let negative = a_negative != b_negative;
                let (low, high) =
                    self.multiply(self.negated_if(a_negative, a), self.negated_if(b_negative, b));
                (high != 0 || low != 0 && self.sign(self.negated_if(negative, low)) != negative)
                    .into()
            }
            DivU => self.divide(a, b)?.0,
            RemU => self.divide(a, b)?.1,
            Div | Rem => {
                let (quotient, remainder) =
                    self.divide(self.negated_if(a_negative, a), self.negated_if(b_negative, b))?;
                match operation {
                    Div => self.negated_if(a_negative != b_negative, quotient),
                    _ => self.negated_if(a_negative, remainder),
                }
            }
            And => self.bitwise(a, b, "and", |x, y| x & y),
            Or => self.bitwise(a, b, "or", |x, y| x | y),
            Xor => self.bitwise(a, b, "xor", |x, y| x ^ y),
            Shl => self.shift_left(a, count),
            Shr => self.shift_right(a, count, false),
            Sar => self.shift_right(a, count, a_negative),
            Eq | Ne | Lt | Le | Gt | Ge | LtU | LeU | GtU | GeU => {
                let (difference, below) = self.subtract(a, b);
                let (equal, less) = (difference == 0, below != (a_negative != b_negative));
                let smaller = if matches!(operation, Lt | Le | Gt | Ge) { less } else { below };
                u64::from(match operation {
                    Eq => equal,
                    Ne => !equal,
                    Lt | LtU => smaller,
                    Le | LeU => smaller || equal,
                    Gt | GtU => !smaller && !equal,
                    _ => !smaller,
                })
            }
            _ => operation.at(self.width).apply(left, right)?,
        })
    }

    /// The sum and the carry out.
    fn add(&mut self, a: u64, b: u64) -> (u64, bool) {
        let (mut sum, mut carry) = (0, false);
        for position in 0..self.width.bits() {
            let (x, y, carry_in) = (bit(a, position), bit(b, position), carry);
            sum |= u64::from(x ^ y ^ carry_in) << position;
            carry = x & y | carry_in & (x ^ y);
            self.note(position, carry, sum, None, || {
                let [x, y, carry_in, digit, carry] =
                    [x, y, carry_in, bit(sum, position), carry].map(u8::from);
                format!("{x} + {y} + carry {carry_in} = {digit}, carry {carry}")
            });
        }
        (sum, carry)
    }

    /// The difference and the borrow out.
    fn subtract(&mut self, a: u64, b: u64) -> (u64, bool) {
        let (mut difference, mut borrow) = (0, false);
        for position in 0..self.width.bits() {
            let (x, y, borrow_in) = (bit(a, position), bit(b, position), borrow);
            difference |= u64::from(x ^ y ^ borrow_in) << position;
            borrow = !x & y | borrow_in & !(x ^ y);
            self.note(position, borrow, difference, None, || {
                let [x, y, borrow_in, digit, borrow] =
                    [x, y, borrow_in, bit(difference, position), borrow].map(u8::from);
                format!("{x} - {y} - borrow {borrow_in} = {digit}, borrow {borrow}")
            });
        }
        (difference, borrow)
    }

    /// The low and high halves of the product.
    fn multiply(&mut self, a: u64, b: u64) -> (u64, u64) {
        let (mut low, mut high) = (0, 0);
        let (mut shifted_low, mut shifted_high) = (a, 0);
        for position in 0..self.width.bits() {
            let mut carry = false;
            if bit(b, position) {
                (low, carry) = self.quiet().add(low, shifted_low);
                high = self.quiet().add(high, shifted_high).0;
                high = self.quiet().add(high, carry.into()).0;
            }
            self.note(position, carry, low, Some(high), || match bit(b, position) {
                true => format!(
                    "the multiplier's bit is 1: add the multiplicand shifted left by {position}"
                ),
                false => "the multiplier's bit is 0: add nothing".into(),
            });
            shifted_high = self.shifted_in(shifted_high, self.sign(shifted_low));
            shifted_low = self.shifted_in(shifted_low, false);
        }
        (low, high)
    }

    /// The quotient and the remainder.
    fn divide(&mut self, a: u64, b: u64) -> Option<(u64, u64)> {
        if b == 0 {
            return None;
        }
        let (mut quotient, mut remainder) = (0, 0);
        for position in (0..self.width.bits()).rev() {
            let spilled = self.sign(remainder);
            remainder = self.shifted_in(remainder, bit(a, position));
            let (difference, borrow) = self.quiet().subtract(remainder, b);
            let fits = spilled || !borrow;
            if fits {
                remainder = difference;
                quotient |= 1 << position;
            }
            self.note(position, !fits, quotient, Some(remainder), || {
                let verdict =
                    if fits { "fits: subtract it and write 1" } else { "does not fit: write 0" };
                format!("bring down {}; the divisor {verdict}", u8::from(bit(a, position)))
            });
        }
        Some((quotient, remainder))
    }

    fn bitwise(&mut self, a: u64, b: u64, name: &str, gate: fn(bool, bool) -> bool) -> u64 {
        let mut result = 0;
        for position in 0..self.width.bits() {
            let (x, y) = (bit(a, position), bit(b, position));
            result |= u64::from(gate(x, y)) << position;
            self.note(position, false, result, None, || {
                let [x, y, digit] = [x, y, gate(x, y)].map(u8::from);
                format!("{x} {name} {y} = {digit}")
            });
        }
        result
    }

    fn shift_left(&mut self, mut word: u64, count: u32) -> u64 {
        for step in 0..count {
            let lost = self.sign(word);
            word = self.shifted_in(word, false);
            self.note(step, lost, word, None, || "move every bit left, and fill with 0".into());
        }
        word
    }

    fn shift_right(&mut self, mut word: u64, count: u32, fill: bool) -> u64 {
        for step in 0..count {
            let lost = bit(word, 0);
            word = word >> 1 | u64::from(fill) << (self.width.bits() - 1);
            self.note(step, lost, word, None, || {
                format!("move every bit right, and fill with {}", u8::from(fill))
            });
        }
        word
    }

    fn sign(&self, word: u64) -> bool {
        bit(word, self.width.bits() - 1)
    }

    fn shifted_in(&self, word: u64, lowest: bool) -> u64 {
        self.width.unsigned(word << 1 | u64::from(lowest))
    }

    fn negated_if(&self, negate: bool, word: u64) -> u64 {
        if negate { self.quiet().subtract(0, word).0 } else { word }
    }

    /// The same ALU, for work that is only part of a step.
    fn quiet(&self) -> Serial {
        Serial { width: self.width, steps: None }
    }

    fn note(
        &mut self,
        bit: u32,
        carry: bool,
        result: u64,
        second: Option<u64>,
        action: impl Fn() -> String,
    ) {
        if let Some(steps) = &mut self.steps {
            let binary = |word: u64| format!("{word:00$b}", self.width.bits() as usize);
            steps.push(Step {
                bit,
                action: action(),
                carry,
                result: binary(result),
                second: second.map(binary),
            });
        }
    }
}
