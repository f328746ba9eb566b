//! Operators and comparisons. A constant goes last, where both targets can take one.

use super::{Extension, Fact, Halves, Lowering, operation_bits, scalars};
use crate::codegen::code::{Op, Operand, Test, Unary};
use crate::ir::{BinaryOp, Predicate, Type};

fn constant_last(op: BinaryOp, left: Operand, right: Operand) -> [Operand; 2] {
    if op.is_commutative() && left.is_constant() { [right, left] } else { [left, right] }
}

impl Lowering<'_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let [mut left, mut right] = constant_last(op, left, right);
        let bits = ty.bits() as u8;
        match (op, right, self.fact(left)) {
            (BinaryOp::Add, Operand::Int(number), _) if bits == 64 => {
                return self.add_constant(left, number);
            }
            (BinaryOp::Xor, Operand::Int(1), Fact::Answer { .. }) if bits == 1 => {
                return self.negate(left);
            }
            _ if bits == 64 || op.is_float() => {
                return self.compute(Op::Binary(op, bits), ty, &[left, right]);
            }
            _ => {}
        }
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::AShr);
        if is_signed && bits < 32 {
            left = self.extend(left, bits, true);
            right = self.extend(right, bits, true);
        }
        let may_spill_over = is_signed
            || matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl);
        let result = self.compute(Op::Binary(op, 32), Type::I32, &[left, right]);
        self.know(result, Extension::Zero(if may_spill_over { 32 } else { bits }));
        self.extend(result, bits, false)
    }

    /// A signed operation's result, and whether it overflows.
    pub(super) fn checked(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Halves {
        let operands = constant_last(op, left, right);
        let overflows = self.compute(Op::Overflows(op), Type::I1, &operands);
        let result = self.compute(Op::Binary(op, 64), Type::I64, &operands);
        [result, self.learn(overflows, Fact::Overflow { op, operands, result })]
    }

    pub(super) fn compare(
        &mut self,
        mut predicate: Predicate,
        ty: Type,
        mut left: Operand,
        mut right: Operand,
    ) -> Operand {
        let is_greater = matches!(predicate, Predicate::FGt | Predicate::FGe);
        if is_greater || (left.is_constant() && !predicate.is_float()) {
            (predicate, left, right) = (predicate.swapped(), right, left);
        }
        match (predicate, self.fact(left), right) {
            (Predicate::Ne, Fact::Answer { .. }, Operand::Int(0)) => return left,
            (Predicate::Eq, Fact::Answer { .. }, Operand::Int(0)) => return self.negate(left),
            _ => {}
        }
        if predicate.is_signed() && ty.bits() < 32 {
            left = self.extend(left, ty.bits() as u8, true);
            right = self.extend(right, ty.bits() as u8, true);
        }
        self.answer(Test { predicate, bits: operation_bits(ty) }, [left, right])
    }

    fn answer(&mut self, test: Test, operands: [Operand; 2]) -> Operand {
        let result = self.compute(Op::Compare(test), Type::I1, &operands);
        self.learn(result, Fact::Answer { test, when: true, operands })
    }

    /// The opposite of a comparison's answer.
    fn negate(&mut self, answer: Operand) -> Operand {
        let Fact::Answer { test, when, operands } = self.fact(answer) else {
            unreachable!("the caller has matched the fact")
        };
        match (when, test.predicate.negated()) {
            (false, _) => self.answer(test, operands),
            (true, Some(predicate)) => self.answer(Test { predicate, ..test }, operands),
            (true, None) => {
                let result = self.compute(
                    Op::Binary(BinaryOp::Xor, 32),
                    Type::I1,
                    &[answer, Operand::Int(1)],
                );
                self.learn(result, Fact::Answer { test, when: false, operands })
            }
        }
    }

    pub(super) fn select(
        &mut self,
        ty: Type,
        condition: Operand,
        if_true: Halves,
        if_false: Halves,
    ) -> Halves {
        let mut result = if_true;
        for (half, ty) in
            scalars(ty).enumerate().filter(|&(half, _)| if_true[half] != if_false[half])
        {
            result[half] =
                self.compute(Op::Select, ty, &[condition, if_true[half], if_false[half]]);
        }
        result
    }

    pub(super) fn negate_float(&mut self, ty: Type, from: Operand) -> Operand {
        self.compute(Op::Unary(Unary::FloatNegate(operation_bits(ty))), ty, &[from])
    }

    pub(super) fn square_root(&mut self, from: Operand) -> Operand {
        self.compute(Op::Unary(Unary::SquareRoot), Type::F64, &[from])
    }
}
