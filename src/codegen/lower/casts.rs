//! Conversions. One whose result is already in a register emits nothing.

use super::{Extension, Fact, Lowering, integer, operation_bits};
use crate::codegen::code::{Op, Operand, Unary};
use crate::ir::{BinaryOp, Cast, Type};

impl Lowering<'_> {
    pub(super) fn cast(&mut self, cast: Cast, from: Type, to: Type, operand: Operand) -> Operand {
        let is_signed = matches!(cast, Cast::SExt | Cast::SiToFp | Cast::FpToSi);
        match cast {
            Cast::Trunc => self.truncate(operand, to),
            Cast::ZExt => self.extend(operand, from.bits() as u8, false),
            Cast::SExt => {
                let extended = self.extend(operand, from.bits() as u8, true);
                self.truncate(extended, to)
            }
            Cast::FpTrunc => self.compute(Op::Unary(Unary::FloatNarrow), to, &[operand]),
            Cast::FpExt => self.compute(Op::Unary(Unary::FloatWiden), to, &[operand]),
            Cast::FpToSi | Cast::FpToUi => {
                let is_signed = is_signed || to.bits() < 64;
                let convert = Unary::FromFloat { bits: operation_bits(from), is_signed };
                let word = self.compute(Op::Unary(convert), Type::I64, &[operand]);
                self.truncate(word, to)
            }
            Cast::SiToFp | Cast::UiToFp => {
                let word = self.extend(operand, from.bits() as u8, is_signed);
                let is_signed = is_signed || from.bits() < 64;
                self.compute(
                    Op::Unary(Unary::ToFloat { bits: operation_bits(to), is_signed }),
                    to,
                    &[word],
                )
            }
            Cast::Bitcast if self.target.system_v.is_some() => {
                self.compute(Op::Move, to, &[operand])
            }
            Cast::Bitcast | Cast::PtrToInt | Cast::IntToPtr => operand,
        }
    }

    fn truncate(&mut self, operand: Operand, to: Type) -> Operand {
        match operand {
            Operand::Int(number) => integer(to, number),
            _ if to.bits() >= 32 => operand,
            _ => self.extend(operand, to.bits() as u8, false),
        }
    }

    pub(super) fn know(&mut self, operand: Operand, extension: Extension) {
        operand.temp().into_iter().for_each(|temp| self.extensions[temp] = extension);
    }

    /// An operand that agrees with this one in its low bits, and that may be cheaper to have.
    pub(super) fn unmasked(&self, operand: Operand, bits: u8) -> Operand {
        match self.fact(operand) {
            Fact::LowBits(wider, kept) if kept >= bits => wider,
            _ => operand,
        }
    }

    /// Fills all 64 bits from the low `bits`.
    pub(super) fn extend(&mut self, operand: Operand, bits: u8, is_signed: bool) -> Operand {
        let unused = 64 - bits;
        let is_done = |operand: Operand| match operand.temp().map(|temp| self.extensions[temp]) {
            Some(Extension::Zero(known)) => known < bits || (known == bits && !is_signed),
            Some(Extension::Sign(known)) => known <= bits && is_signed,
            _ => false,
        };
        let from = self.unmasked(operand, bits);
        let result = match operand {
            _ if bits == 64 || is_done(operand) => return operand,
            _ if is_done(from) => return from,
            Operand::Undefined => return Operand::Int(0),
            Operand::Int(number) if is_signed => return Operand::Int(number << unused >> unused),
            Operand::Int(number) => {
                return Operand::Int(((number as u64) << unused >> unused) as i64);
            }
            _ if bits == 1 && is_signed => {
                self.compute(Op::Binary(BinaryOp::Sub, 64), Type::I64, &[Operand::Int(0), operand])
            }
            _ if bits == 1 => {
                self.compute(Op::Binary(BinaryOp::And, 32), Type::I1, &[from, Operand::Int(1)])
            }
            _ if is_signed => self.compute(Op::Unary(Unary::SignExtend(bits)), Type::I64, &[from]),
            _ => self.compute(Op::Unary(Unary::ZeroExtend(bits)), Type::I64, &[from]),
        };
        self.know(result, if is_signed { Extension::Sign(bits) } else { Extension::Zero(bits) });
        self.learn(result, Fact::LowBits(from, bits))
    }
}
