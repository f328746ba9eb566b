//! Micro-operations: the few things that any instruction is made of.
//!
//! An instruction's list has three parts, any of which may be empty: operations that can fault,
//! which write only temporaries; then its writes to memory and registers; then one change of course.
//! The last operation that can fault may also be the first write. So an engine that meets trouble can
//! give up in the middle of a list and leave the instruction undone.

use super::{BinaryOp, UnaryOp, Width};
use smallvec::SmallVec;

/// A place for one word: a register or a temporary. See [`slot`].
pub type Slot = u8;

/// The slots with a fixed meaning. Those below [`slot::CARRY`] are the numbered registers.
pub mod slot {
    use super::Slot;

    pub const ZERO: Slot = 0;
    pub const RA: Slot = 61;
    pub const FP: Slot = 62;
    pub const SP: Slot = 63;
    pub const CARRY: Slot = 64;
    pub const HIGH: Slot = 65;
    /// From here up, slots hold nothing between instructions.
    pub const FIRST_TEMPORARY: Slot = 66;
    /// One more than the last slot that micro-operations use.
    pub const COUNT: usize = 128;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Slot(Slot),
    Constant(u64),
}

/// `bytes` bytes of memory at `base + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Slot,
    pub offset: u64,
    pub bytes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MicroOp {
    Move {
        to: Slot,
        from: Value,
    },
    Unary {
        op: UnaryOp,
        to: Slot,
        from: Value,
    },
    /// Faults on a division by zero.
    Binary {
        op: BinaryOp,
        to: Slot,
        left: Value,
        right: Value,
    },
    Select {
        to: Slot,
        condition: Value,
        yes: Value,
        no: Value,
    },
    Load {
        to: Slot,
        from: Address,
        signed: bool,
    },
    /// Faults unless the address is writable memory. It guards an instruction's later stores.
    Probe {
        at: Address,
    },
    Store {
        to: Address,
        from: Value,
    },
    /// Faults unless the value is zero.
    Trap {
        condition: Value,
    },
    /// Jumps if the comparison holds.
    Branch {
        op: BinaryOp,
        left: Value,
        right: Value,
        target: Value,
    },
    Jump {
        target: Value,
    },
}

pub type MicroOps = SmallVec<[MicroOp; 2]>;

impl MicroOp {
    /// The slot that it writes.
    pub fn written(self) -> Option<Slot> {
        match self {
            Self::Move { to, .. }
            | Self::Unary { to, .. }
            | Self::Binary { to, .. }
            | Self::Select { to, .. }
            | Self::Load { to, .. } => Some(to),
            _ => None,
        }
    }

    /// The slots that it reads, one bit each.
    pub fn read(self) -> u128 {
        let bit = |value| match value {
            Value::Slot(slot) => 1 << slot,
            Value::Constant(_) => 0,
        };
        match self {
            Self::Move { from, .. } | Self::Unary { from, .. } => bit(from),
            Self::Binary { left, right, .. } => bit(left) | bit(right),
            Self::Select { condition, yes, no, .. } => bit(condition) | bit(yes) | bit(no),
            Self::Load { from: at, .. } | Self::Probe { at } => 1 << at.base,
            Self::Store { to, from } => 1 << to.base | bit(from),
            Self::Trap { condition } => bit(condition),
            Self::Branch { left, right, target, .. } => bit(left) | bit(right) | bit(target),
            Self::Jump { target } => bit(target),
        }
    }

    /// Whether it reads its operands as 64-bit floating-point numbers.
    pub fn reads_doubles(self) -> bool {
        use UnaryOp::*;
        match self {
            Self::Binary { op, .. } | Self::Branch { op, .. } => {
                op.operation.is_float() && op.width == Width::W64
            }
            Self::Unary { op, .. } => match op {
                Negate(width) | Absolute(width) | SquareRoot(width) | Floor(width)
                | ToSigned(width) | ToUnsigned(width) => width == Width::W64,
                _ => op == Narrow,
            },
            _ => false,
        }
    }

    /// The memory that it touches.
    pub fn address(self) -> Option<Address> {
        match self {
            Self::Load { from: at, .. } | Self::Probe { at } | Self::Store { to: at, .. } => {
                Some(at)
            }
            _ => None,
        }
    }
}
