//! Packs micro-operations into the flat form that the interpreter dispatches on.
//!
//! Common operations get a kind of their own, and so do a few common sequences, which are recognised
//! by their shape. A right operand is always a slot plus a constant: with `R0` as the slot it is a
//! constant, and with 0 as the constant a register, so one kind serves both.

use crate::isa::semantics::Operation::*;
use crate::isa::semantics::Width::{W32, W64};
use crate::isa::semantics::{Address, BinaryOp, MicroOp, Operation, Slot, UnaryOp, Value, slot};
use crate::machine::code::Instruction;

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(super) enum Kind {
    Add32, Add64, Sub32, Sub64, Mul32, Mul64, Div32, Div64, Rem32, Rem64,
    And32, And64, Or32, Or64, Xor32, Xor64, Shl32, Shl64, Shr32, Shr64, Sar32, Sar64,
    FAdd64, FSub64, FMul64, FDiv64, SignExtend32,
    IfEq32, IfEq64, IfNe32, IfNe64, IfLt32, IfLt64, IfLe32, IfLe64, IfGt32, IfGt64, IfGe32, IfGe64,
    IfLtU64, IfLeU64, IfGtU64, IfGeU64, IfFLt64, IfFLe64, IfFNotLt64, IfFNotLe64,
    Load8, Load16, Load32, Load64, LoadSigned8, LoadSigned16, LoadSigned32,
    Store8, Store16, Store32, Store64,
    Binary, Unary, If, Select, Probe, Trap, Jump,
    /// `to = (left << extra) + right`
    Index,
    /// These compute, and then branch if the result overflowed.
    CheckedAdd64, CheckedSub64, CheckedMul64,
    /// Sets `RA` to `extra` and jumps.
    Call,
    /// Stores `right` at the address, and `to` in the word above it.
    StorePair,
    /// Loads those two.
    LoadPair,
}

/// Each operation with a kind for its 32-bit and its 64-bit form.
#[rustfmt::skip]
const COMPUTATIONS: [(Operation, [Kind; 2]); 15] = {
    use Kind::*;
    [
        (Add, [Add32, Add64]), (Sub, [Sub32, Sub64]), (Mul, [Mul32, Mul64]),
        (Div, [Div32, Div64]), (Rem, [Rem32, Rem64]),
        (And, [And32, And64]), (Or, [Or32, Or64]), (Xor, [Xor32, Xor64]),
        (Shl, [Shl32, Shl64]), (Shr, [Shr32, Shr64]), (Sar, [Sar32, Sar64]),
        (FAdd, [Binary, FAdd64]), (FSub, [Binary, FSub64]),
        (FMul, [Binary, FMul64]), (FDiv, [Binary, FDiv64]),
    ]
};

#[rustfmt::skip]
const BRANCHES: [(Operation, [Kind; 2]); 14] = {
    use Kind::*;
    [
        (Eq, [IfEq32, IfEq64]), (Ne, [IfNe32, IfNe64]), (Lt, [IfLt32, IfLt64]), (Le, [IfLe32, IfLe64]),
        (Gt, [IfGt32, IfGt64]), (Ge, [IfGe32, IfGe64]), 
        (LtU, [If, IfLtU64]), (LeU, [If, IfLeU64]), (GtU, [If, IfGtU64]), (GeU, [If, IfGeU64]),
        (FLt, [If, IfFLt64]), (FLe, [If, IfFLe64]), (FNotLt, [If, IfFNotLt64]), (FNotLe, [If, IfFNotLe64]),
    ]
};

/// An operation, its test for overflow, and the kind that does both at 64 bits.
const CHECKED: [(Operation, Operation, Kind); 3] = [
    (Add, AddOverflows, Kind::CheckedAdd64),
    (Sub, SubOverflows, Kind::CheckedSub64),
    (Mul, MulOverflows, Kind::CheckedMul64),
];

/// Slots that micro-operations never use, for constants that do not fit elsewhere.
const SPARE: [Slot; 2] = [slot::COUNT as Slot, slot::COUNT as Slot + 1];

#[derive(Clone, Copy, Debug)]
pub(super) struct Op {
    pub kind: Kind,
    /// The slot that is written, or stored.
    pub to: Slot,
    pub left: Slot,
    pub right: Slot,
    /// Added to the right operand, or to the address.
    pub constant: u64,
    /// A branch's target; in an operation that can be refused, its instruction's address.
    pub extra: u32,
    /// Where a branch goes when it is not taken.
    pub otherwise: u32,
    /// What the general kinds apply.
    pub binary: BinaryOp,
    pub unary: UnaryOp,
}

impl Op {
    fn new(kind: Kind, to: Slot, left: Slot, right: Value, extra: u64) -> Op {
        let (right, constant) = match right {
            Value::Slot(slot) => (slot, 0),
            Value::Constant(constant) => (slot::ZERO, constant),
        };
        Op {
            kind,
            to,
            left,
            right,
            constant,
            extra: extra as u32,
            otherwise: 0,
            binary: Add.at(W64),
            unary: UnaryOp::Widen,
        }
    }

    pub fn jump(target: u64) -> Op {
        Op::new(Kind::Jump, 0, 0, Value::Constant(target), 0)
    }
}

fn kind(table: &[(Operation, [Kind; 2])], op: BinaryOp) -> Option<Kind> {
    table.iter().find(|row| row.0 == op.operation).map(|row| row.1[usize::from(op.width != W32)])
}

fn is_pair(low: Address, high: Address) -> bool {
    low.bytes == 8 && high == Address { offset: low.offset.wrapping_add(8), ..low }
}

/// Appends the operations of one instruction.
pub(super) fn instruction(instruction: &Instruction, ops: &mut Vec<Op>) {
    let mut fuser = Fuser { instruction, ops };
    let mut rest = &instruction.ops[..];
    while !rest.is_empty() {
        rest = &rest[fuser.sequence(rest)..];
    }
}

struct Fuser<'a> {
    instruction: &'a Instruction,
    ops: &'a mut Vec<Op>,
}

impl Fuser<'_> {
    /// Packs the first few of `rest`, and returns how many.
    fn sequence(&mut self, rest: &[MicroOp]) -> usize {
        use {MicroOp as M, Value::Constant, Value::Slot};
        let (op, count) = match *rest {
            [
                M::Move { to: slot::RA, from: Constant(link @ ..0x8000_0000) },
                M::Jump { target },
            ] if target != Slot(slot::RA) => (Op::new(Kind::Call, 0, 0, target, link), 2),
            [
                M::Binary {
                    op: first,
                    to: scaled @ slot::FIRST_TEMPORARY..,
                    left: Slot(index),
                    right: Constant(shift),
                },
                M::Binary { op: second, to, left, right },
            ] if (first, second, left) == (Shl.at(W64), Add.at(W64), Slot(scaled))
                && right != left =>
            {
                (Op::new(Kind::Index, to, index, right, shift % 64), 2)
            }
            [
                M::Probe { at },
                M::Store { to: high, from: Slot(first) },
                M::Store { to: low, from: Slot(second) },
                ..,
            ] if at == low && is_pair(low, high) => {
                (Op { right: second, ..self.access(Kind::StorePair, first, low) }, 3)
            }
            [
                M::Load { to: kept @ slot::FIRST_TEMPORARY.., from: high, .. },
                M::Load { to: second @ slot::FIRST_TEMPORARY.., from: low, .. },
                M::Move { to: first, from },
                ..,
            ] if from == Slot(kept) && is_pair(low, high) => {
                (Op { right: second, ..self.access(Kind::LoadPair, first, low) }, 3)
            }
            _ if let Some(op) = self.checked(rest) => (op, rest.len()),
            _ => (self.single(rest[0]), 1),
        };
        self.ops.push(op);
        count
    }

    /// Checked arithmetic has two shapes: the test comes first if the result replaces an operand.
    fn checked(&self, ops: &[MicroOp]) -> Option<Op> {
        use {MicroOp as M, Value::Constant, Value::Slot};
        let (test, result, target) = match *ops {
            [result, M::Branch { op, left, right, target }] => ((op, left, right), result, target),
            [
                M::Binary { op, to: flag @ slot::FIRST_TEMPORARY.., left, right },
                result,
                M::Branch { op: nonzero, left: tested, right: Constant(0), target },
            ] if (nonzero, tested) == (Ne.at(W64), Slot(flag)) => {
                ((op, left, right), result, target)
            }
            _ => return None,
        };
        let (
            M::Binary { op, to, left: left @ Slot(first), right },
            Constant(target @ ..0x8000_0000),
        ) = (result, target)
        else {
            return None;
        };
        let reads_result = ops.len() == 2 && [left, right].contains(&Slot(to));
        let row =
            CHECKED.iter().find(|row| (op, test) == (row.0.at(W64), (row.1.at(W64), left, right)));
        let otherwise = self.instruction.next as u32;
        row.filter(|_| !reads_result)
            .map(|row| Op { otherwise, ..Op::new(row.2, to, first, right, target) })
    }

    fn single(&mut self, op: MicroOp) -> Op {
        use Kind::*;
        let address = self.instruction.address;
        let by_size = |kinds: [Kind; 4], at: Address| kinds[at.bytes.ilog2() as usize];
        match op {
            MicroOp::Move { to, from } => Op::new(Add64, to, slot::ZERO, from, 0),
            MicroOp::Unary { op, to, from } => {
                let kind =
                    if op == (UnaryOp::SignExtend { bytes: 4 }) { SignExtend32 } else { Unary };
                Op { unary: op, ..Op::new(kind, to, 0, from, 0) }
            }
            MicroOp::Binary { op, to, left, right } => {
                let kind = kind(&COMPUTATIONS, op).unwrap_or(Binary);
                Op { binary: op, ..Op::new(kind, to, self.slot(left, 0), right, address) }
            }
            MicroOp::Select { to, condition, yes, no } => {
                Op::new(Select, to, self.slot(yes, 0), no, self.slot(condition, 1).into())
            }
            MicroOp::Load { to, from, signed } => {
                let unsigned_kinds = [Load8, Load16, Load32, Load64];
                let signed_kinds = [LoadSigned8, LoadSigned16, LoadSigned32, Load64];
                self.access(
                    by_size(if signed { signed_kinds } else { unsigned_kinds }, from),
                    to,
                    from,
                )
            }
            MicroOp::Probe { at } => self.access(Probe, at.bytes, at),
            MicroOp::Store { to, from } => {
                let value = self.slot(from, 0);
                self.access(by_size([Store8, Store16, Store32, Store64], to), value, to)
            }
            MicroOp::Trap { condition } => Op::new(Trap, 0, 0, condition, address),
            MicroOp::Branch {
                op,
                left,
                right,
                target: Value::Constant(target @ ..0x8000_0000),
            } => {
                let kind = kind(&BRANCHES, op).unwrap_or(If);
                let otherwise = self.instruction.next as u32;
                Op { binary: op, otherwise, ..Op::new(kind, 0, self.slot(left, 0), right, target) }
            }
            MicroOp::Branch { op, left, right, target } => {
                let (to, no) = (SPARE[1], Value::Constant(self.instruction.next));
                let test = self.single(MicroOp::Binary { op, to, left, right });
                self.ops.push(test);
                let choice = self.single(MicroOp::Select {
                    to,
                    condition: Value::Slot(to),
                    yes: target,
                    no,
                });
                self.ops.push(choice);
                Op::new(Jump, 0, 0, Value::Slot(to), 0)
            }
            MicroOp::Jump { target } => Op::new(Jump, 0, 0, target, 0),
        }
    }

    fn access(&self, kind: Kind, slot: Slot, at: Address) -> Op {
        Op::new(kind, slot, at.base, Value::Constant(at.offset), self.instruction.address)
    }

    /// A slot that holds the value, which may be one of the spare ones.
    fn slot(&mut self, value: Value, spare: usize) -> Slot {
        match value {
            Value::Slot(slot) => slot,
            Value::Constant(0) => slot::ZERO,
            Value::Constant(_) => {
                self.ops.push(Op::new(Kind::Add64, SPARE[spare], slot::ZERO, value, 0));
                SPARE[spare]
            }
        }
    }
}
