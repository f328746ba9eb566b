//! Computes an instruction whose operands are constants, exactly as the machine would. What would
//! fault, or differs between machines, is left for run time.

use crate::ir::{BinaryOp, Block, Cast, Function, Intrinsic, Op, Predicate, Type, Value};

/// The constant that `instruction` gives when `known` says what its operands are.
pub fn evaluate(
    function: &mut Function,
    instruction: Value,
    known: impl Fn(Value) -> Value,
) -> Option<Value> {
    let ty = function[instruction].ty;
    let op_of = |operand: Value| &function[known(operand)].op;
    let result = match function[instruction].op {
        Op::Binary(operator, left, right) => match (op_of(left), op_of(right)) {
            (&Op::Int(left), &Op::Int(right)) => Op::Int(integer(operator, ty, left, right)?),
            (&Op::Float(left), &Op::Float(right)) => float(operator, left, right)?,
            _ => return None,
        },
        Op::Compare(predicate, left, right) => {
            Op::Int(compare(predicate, function[left].ty, op_of(left), op_of(right))?.into())
        }
        Op::FloatNegate(operand) => match *op_of(operand) {
            Op::Float(bits) => Op::Float((-f64::from_bits(bits)).to_bits()),
            _ => return None,
        },
        Op::Cast(cast, operand) => convert(cast, function[operand].ty, ty, op_of(operand))?,
        Op::Select { condition, if_true, if_false } => {
            let chosen =
                known(if function.as_int(known(condition))? != 0 { if_true } else { if_false });
            return function[chosen].op.is_constant().then_some(chosen);
        }
        Op::Extract { pair, half } => match *op_of(pair) {
            Op::ConstantPair(first, second) => return Some(if half == 0 { first } else { second }),
            _ => return None,
        },
        Op::Intrinsic(intrinsic, ref args) if ty == Type::CHECKED => {
            let (left, right) =
                (function.as_int(known(args[0]))?, function.as_int(known(args[1]))?);
            let (result, overflowed) = match intrinsic {
                Intrinsic::AddWithOverflow => left.overflowing_add(right),
                Intrinsic::SubWithOverflow => left.overflowing_sub(right),
                _ => left.overflowing_mul(right),
            };
            Op::ConstantPair(
                function.int(Type::I64, result),
                function.int(Type::I1, overflowed.into()),
            )
        }
        _ => return None,
    };
    Some(match result {
        Op::Int(number) => function.int(ty, number),
        Op::Float(bits) => function.float(ty, f64::from_bits(bits)),
        other => function.constant(other, ty),
    })
}

/// Where a terminator must go when `known` says what its operand is.
pub fn destination(
    function: &Function,
    terminator: &Op,
    known: impl Fn(Value) -> Value,
) -> Option<Block> {
    match *terminator {
        Op::Jump(target) => Some(target),
        Op::Branch { if_true, if_false, .. } if if_true == if_false => Some(if_true),
        Op::Branch { condition, if_true, if_false } => {
            Some(if function.as_int(known(condition))? != 0 { if_true } else { if_false })
        }
        Op::Switch { default, ref cases, .. } if cases.is_empty() => Some(default),
        Op::Switch { value, default, ref cases } => {
            let value = function.as_int(known(value))?;
            Some(cases.iter().find(|case| case.0 == value).map_or(default, |case| case.1))
        }
        Op::IndirectJump { ref targets, .. } if targets.len() == 1 => Some(targets[0]),
        _ => None,
    }
}

fn integer(operator: BinaryOp, ty: Type, left: i64, right: i64) -> Option<i64> {
    let (unsigned_left, unsigned_right) = (ty.unsigned(left), ty.unsigned(right));
    let count = u32::try_from(unsigned_right).ok().filter(|&count| count < ty.bits());
    Some(match operator {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::SDiv => left.checked_div(right)?,
        BinaryOp::SRem => left.checked_rem(right)?,
        BinaryOp::UDiv => unsigned_left.checked_div(unsigned_right)? as i64,
        BinaryOp::URem => unsigned_left.checked_rem(unsigned_right)? as i64,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::Shl => left << count?,
        BinaryOp::LShr => (unsigned_left >> count?) as i64,
        BinaryOp::AShr => left >> count?,
        _ => return None,
    })
}

/// Rounding an `f64` result to `f32` afterwards is exact for these four operators.
fn float(operator: BinaryOp, left: u64, right: u64) -> Option<Op> {
    let (left, right) = (f64::from_bits(left), f64::from_bits(right));
    let result = match operator {
        BinaryOp::FAdd => left + right,
        BinaryOp::FSub => left - right,
        BinaryOp::FMul => left * right,
        _ => left / right,
    };
    // The sign of a new NaN is the processor's choice.
    (!result.is_nan()).then(|| Op::Float(result.to_bits()))
}

fn compare(predicate: Predicate, ty: Type, left: &Op, right: &Op) -> Option<bool> {
    use Predicate::*;
    use std::cmp::Ordering::{Equal, Greater, Less};
    let ordering = match (left, right) {
        (&Op::Int(left), &Op::Int(right)) if predicate.is_signed() => {
            Some(ty.signed(left).cmp(&ty.signed(right)))
        }
        (&Op::Int(left), &Op::Int(right)) => Some(ty.unsigned(left).cmp(&ty.unsigned(right))),
        (&Op::Float(left), &Op::Float(right)) => {
            f64::from_bits(left).partial_cmp(&f64::from_bits(right))
        }
        (Op::Address(_), Op::Address(_) | Op::Int(0)) if matches!(predicate, Eq | Ne) => {
            (left == right).then_some(Equal)
        }
        _ => return None,
    };
    Some(match predicate {
        Eq | FEq => ordering == Some(Equal),
        Ne | FNe => ordering != Some(Equal),
        SLt | ULt | FLt => ordering == Some(Less),
        SGt | UGt | FGt => ordering == Some(Greater),
        SLe | ULe | FLe => matches!(ordering, Some(Less | Equal)),
        SGe | UGe | FGe => matches!(ordering, Some(Greater | Equal)),
    })
}

fn convert(cast: Cast, from: Type, to: Type, operand: &Op) -> Option<Op> {
    // Going through `f64` on the way to `f32` would round twice.
    let to_float = |number: i128| {
        let rounded = if to == Type::F32 { f64::from(number as f32) } else { number as f64 };
        Op::Float(rounded.to_bits())
    };
    Some(match (cast, operand) {
        (Cast::ZExt, &Op::Int(number)) => Op::Int(from.unsigned(number) as i64),
        (Cast::SExt, &Op::Int(number)) => Op::Int(from.signed(number)),
        (Cast::Trunc | Cast::PtrToInt | Cast::IntToPtr, &Op::Int(number)) => Op::Int(number),
        (Cast::SiToFp, &Op::Int(number)) => to_float(from.signed(number).into()),
        (Cast::UiToFp, &Op::Int(number)) => to_float(from.unsigned(number).into()),
        (Cast::FpExt | Cast::FpTrunc, &Op::Float(bits)) => Op::Float(bits),
        (Cast::FpToSi | Cast::FpToUi, &Op::Float(bits)) => {
            let number = f64::from_bits(bits);
            let fits =
                to.signed(number as i64) as f64 == number.trunc() && number < i64::MAX as f64;
            (fits && (cast == Cast::FpToSi || number >= 0.0)).then_some(Op::Int(number as i64))?
        }
        (Cast::Bitcast, &Op::Int(bits)) if to == Type::F64 => Op::Float(bits as u64),
        (Cast::Bitcast, &Op::Float(bits)) if from == Type::F64 => Op::Int(bits as i64),
        _ => return None,
    })
}
