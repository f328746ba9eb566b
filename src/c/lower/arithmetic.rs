//! The instruction for each operator and conversion. IR types have no sign, so it is chosen here.

use super::function::Lowerer;
use super::shapes::value_type;
use crate::c::operator::{Operator, UnaryOperator};
use crate::c::types::Type;
use crate::ir::{self, BinaryOp, Cast, Op, Predicate, Value};

impl Lowerer<'_, '_> {
    /// Picks from a row that lists the signed, the unsigned and the floating form.
    fn for_type<T: Copy>(&self, ty: Type, row: [T; 3]) -> T {
        row[if ty.is_floating() { 2 } else { usize::from(!self.types.is_signed(ty)) }]
    }

    pub fn arithmetic(&mut self, operator: Operator, ty: Type, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        let row = match operator {
            Operator::Add => [Add, Add, FAdd],
            Operator::Subtract => [Sub, Sub, FSub],
            Operator::Multiply => [Mul, Mul, FMul],
            Operator::Divide => [SDiv, UDiv, FDiv],
            Operator::Remainder => [SRem, URem, URem],
            Operator::ShiftLeft => [Shl; 3],
            Operator::ShiftRight => [AShr, LShr, LShr],
            Operator::BitAnd => [And; 3],
            Operator::BitXor => [Xor; 3],
            _ => [Or; 3],
        };
        let op = self.for_type(ty, row);
        self.out.binary(op, left, right)
    }

    pub fn compare(&mut self, operator: Operator, ty: Type, left: Value, right: Value) -> Value {
        use Predicate::*;
        let row = match operator {
            Operator::Less => [SLt, ULt, FLt],
            Operator::LessEqual => [SLe, ULe, FLe],
            Operator::Greater => [SGt, UGt, FGt],
            Operator::GreaterEqual => [SGe, UGe, FGe],
            Operator::Equal => [Eq, Eq, FEq],
            _ => [Ne, Ne, FNe],
        };
        let predicate = self.for_type(ty, row);
        self.out.compare(predicate, left, right)
    }

    /// `-x` is `0 - x`, and `~x` is `x ^ -1`.
    pub fn unary(&mut self, operator: UnaryOperator, value: Value) -> Value {
        let ty = self.out.type_of(value);
        let (result, name) = if ty.is_float() {
            (self.out.emit(Op::FloatNegate(value), ty), "negated")
        } else if operator == UnaryOperator::Negate {
            let zero = self.zero(ty);
            (self.out.binary(BinaryOp::Sub, zero, value), "negated")
        } else {
            (self.with_constant(BinaryOp::Xor, value, -1), "complement")
        };
        self.out.name(result, name)
    }

    pub fn with_constant(&mut self, op: BinaryOp, value: Value, constant: i64) -> Value {
        let ty = self.out.type_of(value);
        let constant = self.out.int(ty, constant);
        self.out.binary(op, value, constant)
    }

    pub fn convert(&mut self, value: Value, from: Type, to: Type) -> Value {
        let (from, to) = (from.unqualified(), to.unqualified());
        let (source, target) = (value_type(self.types, from), value_type(self.types, to));
        if to.is_void() {
            return self.nothing();
        }
        if to == Type::BOOL && from != Type::BOOL {
            let zero = self.zero(source);
            let truth = self.compare(Operator::NotEqual, from, value, zero);
            return self.out.cast(Cast::ZExt, truth, target);
        }
        if source == target {
            return value;
        }
        let (is_signed, to_signed) = (self.types.is_signed(from), self.types.is_signed(to));
        // Floats convert directly only to and from `int` and the 64-bit types; others go by `long`.
        let is_direct =
            |ty: ir::Type, is_signed| ty == ir::Type::I64 || ty == ir::Type::I32 && is_signed;
        let cast = match (source, target) {
            (ir::Type::F32, ir::Type::F64) => Cast::FpExt,
            (ir::Type::F64, ir::Type::F32) => Cast::FpTrunc,
            (ir::Type::PTR, ir::Type::I64) => Cast::PtrToInt,
            (ir::Type::I64, ir::Type::PTR) => Cast::IntToPtr,
            _ if source.is_float() && is_direct(target, to_signed) => {
                if to_signed {
                    Cast::FpToSi
                } else {
                    Cast::FpToUi
                }
            }
            _ if target.is_float() && is_direct(source, is_signed) => {
                if is_signed {
                    Cast::SiToFp
                } else {
                    Cast::UiToFp
                }
            }
            _ if !source.is_integer() || !target.is_integer() => {
                let word = self.convert(value, from, Type::LONG);
                return self.convert(word, Type::LONG, to);
            }
            _ if target.bits() < source.bits() => Cast::Trunc,
            _ if is_signed => Cast::SExt,
            _ => Cast::ZExt,
        };
        self.out.cast(cast, value, target)
    }
}
