//! Where things lie in a function's frame. Both targets have the same picture:
//!
//! ```text
//!  16 and up   arguments that arrived on the stack
//!          8   the return address
//!    FP -> 0   the caller's frame pointer
//!              local variables
//!              spilled temporaries
//!              the caller's callee-saved registers
//!              variable-length arrays
//!    SP ->     arguments for the next call
//! ```

use super::target::{Register, RegisterSet, Target};
use crate::ir::{Function, LocalNames, Symbol, Value};

/// Where the arguments on the stack start, from the frame pointer.
pub const INCOMING_OFFSET: i32 = 16;
pub const STACK_ALIGNMENT: u32 = 16;
/// No stack is this large, so a frame that is overflows it whatever its exact size.
const MOST_BYTES: u64 = 1 << 29;

/// A function's frame, for the debugger and the symbol table.
#[derive(Clone, Debug)]
pub struct FrameLayout {
    pub symbol: Symbol,
    /// The bytes below the frame pointer.
    pub size: u32,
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
    /// A temporary that is not always in a register, and the IR value that it comes from.
    Spill(Option<Value>),
    /// The caller's value of the register with this number.
    SavedRegister(u8),
}

impl FrameLayout {
    /// Where an `alloca` or a `byval` parameter points, from the frame pointer.
    pub fn offset_of(&self, value: Value) -> Option<i32> {
        self.slots.iter().find(|slot| slot.kind == SlotKind::Local(value)).map(|slot| slot.offset)
    }
}

/// A frame under construction. It grows downward as slots are asked for.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    used: u32,
    slots: Vec<(SlotKind, i32, u32)>,
    /// The most bytes of arguments that any call puts on the stack.
    pub outgoing: u32,
    /// The bytes that the function adds below its stack arguments, to store the others there.
    pub argument_home: u32,
    /// Whether the program may hold an address in the frame.
    pub is_addressed: bool,
    pub saved: RegisterSet,
    /// Where the lowest-numbered saved register lies. The others follow it upward.
    pub saved_offset: i32,
}

/// Caps the size of something on the stack, so that offsets fit in 32 bits.
pub fn capped(bytes: u64) -> u32 {
    bytes.min(MOST_BYTES) as u32
}

impl Frame {
    /// Room that no slot describes. Returns its offset.
    pub fn reserve(&mut self, bytes: u64, align: u64) -> i32 {
        let end = u64::from(self.used + capped(bytes));
        self.used = capped(end.next_multiple_of(align.min(STACK_ALIGNMENT.into())));
        -(self.used as i32)
    }

    pub fn add(&mut self, kind: SlotKind, bytes: u64, align: u64) -> i32 {
        let offset = self.reserve(bytes, align);
        self.describe(kind, offset, bytes);
        offset
    }

    pub fn describe(&mut self, kind: SlotKind, offset: i32, bytes: u64) {
        self.slots.push((kind, offset, capped(bytes)));
    }

    /// Makes room for the registers in `saved`.
    pub fn place_saved_registers(&mut self) {
        if !self.saved.is_empty() {
            self.saved_offset = self.reserve(8 * u64::from(self.saved.0.count_ones()), 8);
        }
        for (register, offset) in self.saved_registers() {
            self.describe(SlotKind::SavedRegister(register.0), offset, 8);
        }
    }

    pub fn saved_registers(&self) -> impl Iterator<Item = (Register, i32)> + use<> {
        self.saved.iter().zip((self.saved_offset..).step_by(8))
    }

    pub fn size(&self) -> u32 {
        (self.used + self.outgoing).next_multiple_of(STACK_ALIGNMENT)
    }

    pub fn layout(&self, function: &Function, names: &LocalNames, target: &Target) -> FrameLayout {
        let describe = |&(kind, offset, bytes): &(SlotKind, i32, u32)| {
            let name = match kind {
                SlotKind::Local(value) | SlotKind::Spill(Some(value)) => {
                    names.value(value).to_string()
                }
                SlotKind::Spill(None) => String::new(),
                SlotKind::SavedRegister(number) => (target.name_of)(Register(number)),
            };
            Slot { kind, name, offset, bytes }
        };
        let mut slots: Vec<Slot> = self.slots.iter().map(describe).collect();
        let first_saved = slots.len() - self.saved.iter().count();
        slots[first_saved..].reverse();
        FrameLayout { symbol: function.symbol, size: self.size(), slots }
    }
}
