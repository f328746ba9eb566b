//! Where things lie in a function's frame.

use crate::ir::{Symbol, Value};

/// A function's frame, for the debugger and the symbol table.
#[derive(Clone, Debug)]
pub struct FrameLayout {
    pub symbol: Symbol,
    /// The bytes below the frame pointer.
    pub size: u32,
    /// From high addresses to low.
    pub slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub kind: SlotKind,
    /// The IR value's name, or the register's.
    pub name: String,
    /// From the frame pointer.
    pub offset: i32,
    pub bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    /// The memory that an `alloca`, or a `byval` parameter, points to.
    Local(Value),
    /// A temporary that is not always in a register.
    Spill,
    /// The caller's value of the register with this number.
    SavedRegister(u8),
}

impl FrameLayout {
    /// Where an `alloca` or a `byval` parameter points, from the frame pointer.
    pub fn offset_of(&self, value: Value) -> Option<i32> {
        self.slots.iter().find(|slot| slot.kind == SlotKind::Local(value)).map(|slot| slot.offset)
    }
}
