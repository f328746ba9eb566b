//! Algebra on one instruction and those that feed it. Value numbering applies it as it goes.

use super::alias::base_and_offset;
use super::evaluate::evaluate;
use crate::ir::{BinaryOp, Cast, Function, Op, Predicate, Type, Value};

enum Simpler {
    /// An existing value is the same.
    Same(Value),
    /// The instruction can be this instead.
    Form(Op),
}

use Simpler::{Form, Same};

/// Simplifies an instruction in place, or returns a value that can replace it.
pub fn simplify(function: &mut Function, value: Value) -> Option<Value> {
    loop {
        if let Some(constant) = evaluate(function, value, |operand| operand) {
            return Some(constant);
        }
        match step(function, value)? {
            Same(other) => return Some(other),
            Form(op) => function[value].op = op,
        }
    }
}

fn step(function: &mut Function, value: Value) -> Option<Simpler> {
    let ty = function[value].ty;
    match function[value].op {
        Op::Binary(operator, left, right) if !operator.is_float() => {
            binary(function, ty, operator, left, right)
        }
        Op::Compare(predicate, left, right) => compare(function, predicate, left, right),
        Op::Cast(outer, operand) => cast(function, outer, operand, ty),
        Op::Select { if_true, if_false, .. } if if_true == if_false => Some(Same(if_true)),
        Op::Select { condition, if_true, if_false } => {
            Some(Same(if function.as_int(condition)? != 0 { if_true } else { if_false }))
        }
        Op::Field { .. } | Op::Element { .. } => match base_and_offset(function, value) {
            (base, 0) if base != value => Some(Same(base)),
            _ => None,
        },
        Op::Extract { pair, half } => match function[pair].op {
            Op::Insert { half: written, value, .. } if written == half => Some(Same(value)),
            Op::Insert { pair, .. } => Some(Form(Op::Extract { pair, half })),
            _ => None,
        },
        Op::Branch { condition, if_true, if_false } => match function[condition].op {
            Op::Binary(BinaryOp::Xor, condition, one) if function.as_int(one) == Some(1) => {
                Some(Form(Op::Branch { condition, if_true: if_false, if_false: if_true }))
            }
            _ => None,
        },
        _ => None,
    }
}

fn binary(
    function: &mut Function,
    ty: Type,
    operator: BinaryOp,
    left: Value,
    right: Value,
) -> Option<Simpler> {
    use BinaryOp::*;
    let Some(constant) = function.as_int(right) else {
        return match operator {
            _ if operator.is_commutative() && function.as_int(left).is_some() => {
                Some(Form(Op::Binary(operator, right, left)))
            }
            Sub | Xor if left == right => Some(Same(function.int(ty, 0))),
            And | Or if left == right => Some(Same(left)),
            _ => None,
        };
    };
    let (all_ones, unsigned) = (ty.wrap(-1), ty.unsigned(constant));
    let (operator, left, constant) = match (operator, constant, &function[left].op) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, 0, _) | (Mul | SDiv | UDiv, 1, _) => {
            return Some(Same(left));
        }
        (Mul | And, 0, _) => return Some(Same(right)),
        (And, _, _) if constant == all_ones => return Some(Same(left)),
        (Or, _, _) if constant == all_ones => return Some(Same(right)),
        (Xor, 1, &Op::Compare(predicate, first, second)) => {
            return Some(Form(Op::Compare(predicate.negated()?, first, second)));
        }
        (Sub, _, _) => (Add, left, constant.wrapping_neg()),
        (Add, _, &Op::Binary(Add, inner, first)) => {
            (Add, inner, function.as_int(first)?.wrapping_add(constant))
        }
        (Xor, _, &Op::Binary(Xor, inner, first)) => {
            (Xor, inner, function.as_int(first)? ^ constant)
        }
        (Mul, _, _) if unsigned.is_power_of_two() => (Shl, left, unsigned.ilog2().into()),
        (UDiv, _, _) if unsigned.is_power_of_two() => (LShr, left, unsigned.ilog2().into()),
        (URem, _, _) if unsigned.is_power_of_two() => (And, left, constant.wrapping_sub(1)),
        _ => return None,
    };
    Some(Form(Op::Binary(operator, left, function.int(ty, constant))))
}

fn compare(
    function: &mut Function,
    predicate: Predicate,
    left: Value,
    right: Value,
) -> Option<Simpler> {
    use Predicate::*;
    if function[left].op.is_constant() && !function[right].op.is_constant() {
        return Some(Form(Op::Compare(predicate.swapped(), right, left)));
    }
    if left == right && !predicate.is_float() {
        let holds = matches!(predicate, Eq | SLe | SGe | ULe | UGe);
        return Some(Same(function.int(Type::I1, holds.into())));
    }
    let constant = function.as_int(right).filter(|_| matches!(predicate, Eq | Ne))?;
    // C tests a truth value by widening it and comparing the result with zero.
    let truth = match function[left].op {
        Op::Cast(Cast::ZExt, inner) if function[inner].ty == Type::I1 => inner,
        Op::Cast(Cast::ZExt | Cast::SExt, inner)
            if constant == 0 && function[inner].ty.bits() == 32 =>
        {
            return Some(Form(Op::Compare(predicate, inner, function.int(Type::I32, 0))));
        }
        _ if function[left].ty == Type::I1 => left,
        _ => return None,
    };
    Some(match (predicate, constant) {
        (Ne, 0) | (Eq, 1) => Same(truth),
        (Eq, 0) | (Ne, 1) => Form(Op::Binary(BinaryOp::Xor, truth, function.int(Type::I1, 1))),
        _ => Same(function.int(Type::I1, (predicate == Ne).into())),
    })
}

fn cast(function: &Function, outer: Cast, operand: Value, ty: Type) -> Option<Simpler> {
    use Cast::*;
    let Op::Cast(inner, source) = function[operand].op else { return None };
    let from = function[source].ty;
    let combined = match (inner, outer) {
        (PtrToInt, IntToPtr) | (IntToPtr, PtrToInt) | (Bitcast, Bitcast) | (FpExt, FpTrunc) => {
            return Some(Same(source));
        }
        (ZExt | SExt, Trunc) if from == ty => return Some(Same(source)),
        (ZExt | SExt, Trunc) if from.bits() < ty.bits() => inner,
        (ZExt | SExt | Trunc, Trunc) => Trunc,
        (ZExt, ZExt | SExt) | (SExt, SExt) => inner,
        _ => return None,
    };
    Some(Form(Op::Cast(combined, source)))
}
