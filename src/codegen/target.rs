//! What the shared passes need to know about a processor and its calling convention.

use crate::ir::{Module, Pinned, Scheme};
use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet(pub u64);

impl RegisterSet {
    pub const EMPTY: RegisterSet = RegisterSet(0);

    pub fn range(numbers: Range<u8>) -> RegisterSet {
        numbers.map(Register).collect()
    }

    pub fn contains(self, register: Register) -> bool {
        self.0 >> register.0 & 1 == 1
    }

    pub fn insert(&mut self, register: Register) {
        self.0 |= 1 << register.0;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn lowest(self) -> Option<Register> {
        (!self.is_empty()).then(|| Register(self.0.trailing_zeros() as u8))
    }

    pub fn iter(mut self) -> impl Iterator<Item = Register> {
        std::iter::from_fn(move || {
            let lowest = self.lowest()?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

impl FromIterator<Register> for RegisterSet {
    fn from_iter<I: IntoIterator<Item = Register>>(registers: I) -> RegisterSet {
        RegisterSet(registers.into_iter().fold(0, |bits, register| bits | 1 << register.0))
    }
}

impl BitOr for RegisterSet {
    type Output = RegisterSet;

    fn bitor(self, other: RegisterSet) -> RegisterSet {
        RegisterSet(self.0 | other.0)
    }
}

impl BitOrAssign for RegisterSet {
    fn bitor_assign(&mut self, other: RegisterSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegisterSet {
    type Output = RegisterSet;

    fn bitand(self, other: RegisterSet) -> RegisterSet {
        RegisterSet(self.0 & other.0)
    }
}

impl Sub for RegisterSet {
    type Output = RegisterSet;

    fn sub(self, other: RegisterSet) -> RegisterSet {
        RegisterSet(self.0 & !other.0)
    }
}

/// The registers for one kind of value.
#[derive(Clone, Debug)]
pub struct Bank {
    pub allocatable: RegisterSet,
    pub arguments: Vec<Register>,
    pub results: [Register; 2],
}

/// What System V asks for beyond registers in order, then the stack.
#[derive(Clone, Debug)]
pub struct SystemV {
    pub floats: Bank,
    /// Tells a variadic callee how many float registers hold arguments.
    pub float_count: Register,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub words: Bank,
    /// Without it, floats share the registers of words, and arguments are one sequence of words.
    pub system_v: Option<SystemV>,
    pub callee_saved: RegisterSet,
    pub stack_pointer: Register,
    /// Holds the address in an indirect call. It carries no argument.
    pub call_address: Register,
    /// Never allocated, and untouched by a move, so that it can break a cycle of moves.
    pub spare: Register,
    /// In the order of [`Pinned`].
    pub pinned: [Register; 4],
    pub name_of: fn(Register) -> String,
    /// Whether speed is worth frames that open late and constants that wait in registers.
    pub is_tuned: bool,
}

impl Target {
    /// Keeps the flags scheme's four registers from the allocator, if the module uses that scheme.
    pub fn for_module(mut self, module: &Module) -> Target {
        if module.scheme == Scheme::Flags {
            self.words.allocatable = self.words.allocatable - self.pinned.into_iter().collect();
        }
        self
    }

    pub fn bank(&self, is_float: bool) -> &Bank {
        match &self.system_v {
            Some(system_v) if is_float => &system_v.floats,
            _ => &self.words,
        }
    }

    /// The registers that hold state of the whole program, and so matter everywhere.
    pub fn always_live(&self) -> RegisterSet {
        let reserved = self.callee_saved - self.words.allocatable;
        reserved | RegisterSet(1 << self.stack_pointer.0)
    }

    pub fn pinned_register(&self, global: Pinned) -> Register {
        self.pinned[global as usize]
    }
}
