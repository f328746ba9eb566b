//! Which loads a store or a call can affect.
//!
//! Each access gets two masks, and a write affects a read if its `writes` meets the other's
//! `reads`. The bits stand for three things: "through some pointer, in region r"; "in a named
//! object whose address is out, in region r"; and "in this named object". A plain access is in
//! every region. Regions and objects share bits when there are many, which only loses precision.

use crate::ir::{Access, Block, Function, Intrinsic, Loop, Module, Op, RAISED_FLAG, Symbol, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

pub type Mask = u64;

const REGIONS: u32 = 16;
const ALL_REGIONS: Mask = (1 << REGIONS) - 1;
const FIRST_OBJECT: usize = 2 * REGIONS as usize;
/// Everything but the slots whose addresses never leave the function.
const SHARED: Mask = ALL_REGIONS | ALL_REGIONS << REGIONS;
/// How many steps of address arithmetic are followed.
const LONGEST_CHAIN: usize = 16;

/// An address as a base and a constant offset from it.
pub fn base_and_offset(function: &Function, mut address: Value) -> (Value, i64) {
    let mut total = 0i64;
    for _ in 0..LONGEST_CHAIN {
        let (base, offset) = match function[address].op {
            Op::Field { base, offset, .. } => (base, offset),
            Op::Element { base, index, stride, .. } if let Some(index) = function.as_int(index) => {
                (base, index.wrapping_mul(stride))
            }
            _ => break,
        };
        (address, total) = (base, total.wrapping_add(offset));
    }
    (address, total)
}

/// The slot or global that an address points into, if that is plain to see.
pub fn object_of(function: &Function, mut address: Value) -> Option<Value> {
    for _ in 0..LONGEST_CHAIN {
        match function[address].op {
            Op::Field { base, .. } | Op::Element { base, .. } => address = base,
            Op::Alloca { .. } | Op::Address(_) => return Some(address),
            _ => break,
        }
    }
    None
}

/// What a loop may write, given [`Aliases::block_writes`].
pub fn written_in(body: &Loop, writes: &SecondaryMap<Block, Mask>) -> Mask {
    body.blocks.iter().fold(0, |mask, &block| mask | writes[block])
}

/// The bytes that one load or store touches.
#[derive(Clone, Copy)]
pub struct Place {
    pub base: Value,
    pub offset: i64,
    bytes: i64,
    pub reads: Mask,
    pub writes: Mask,
}

impl Place {
    pub fn may_overwrite(&self, other: &Place) -> bool {
        if self.base != other.base {
            return self.writes & other.reads != 0;
        }
        let distance = other.offset.wrapping_sub(self.offset);
        -other.bytes < distance && distance < self.bytes
    }
}

pub struct Aliases<'m> {
    module: &'m Module,
    raised_flag: Option<Symbol>,
    has_escaped: SecondaryMap<Value, bool>,
}

impl<'m> Aliases<'m> {
    pub fn new(module: &'m Module, function: &Function) -> Self {
        let mut has_escaped = SecondaryMap::new();
        let has_slots = |value: &Value| matches!(function[*value].op, Op::Alloca { .. });
        if function[function.entry()].instructions.iter().any(has_slots) {
            for value in function.instructions() {
                let mut escape = |operand| {
                    object_of(function, operand).into_iter().for_each(|it| has_escaped[it] = true)
                };
                match function[value].op {
                    Op::Store { value, .. } => escape(value),
                    Op::Field { .. } | Op::Element { .. }
                        if object_of(function, value).is_some() => {}
                    Op::Load { .. } | Op::Compare(..) => {}
                    Op::Intrinsic(Intrinsic::MemCopy | Intrinsic::MemSet, _) => {}
                    ref op => op.for_each_operand(escape),
                }
            }
        }
        Aliases { module, raised_flag: module.find(RAISED_FLAG), has_escaped }
    }

    /// Whether an access must happen just as written. Calls change the flags scheme's globals
    /// whatever their attributes say.
    pub fn is_untouchable(&self, function: &Function, address: Value, access: Access) -> bool {
        let is_scheme_state =
            |symbol| self.module[symbol].pinned.is_some() || Some(symbol) == self.raised_flag;
        access == Access::Volatile || function.as_symbol(address).is_some_and(is_scheme_state)
    }

    pub fn place(&self, function: &Function, address: Value, bytes: u64, access: Access) -> Place {
        let regions = match access {
            Access::Region(region) => 1 << (u32::from(region) % REGIONS),
            _ => ALL_REGIONS,
        };
        let (through_pointers, in_exposed_objects) = (regions, regions << REGIONS);
        let (reads, writes) = match object_of(function, address) {
            None => (through_pointers, through_pointers | in_exposed_objects),
            Some(object) => {
                let symbol = function.as_symbol(object);
                let number = symbol.map_or(object.index(), Symbol::index);
                let own = 1 << (FIRST_OBJECT + number % (Mask::BITS as usize - FIRST_OBJECT));
                if symbol.is_some() || self.has_escaped[object] {
                    (own | in_exposed_objects, own | through_pointers)
                } else {
                    (own, own)
                }
            }
        };
        let (base, offset) = base_and_offset(function, address);
        Place { base, offset, bytes: bytes as i64, reads, writes }
    }

    /// What an instruction may write.
    pub fn writes(&self, function: &Function, op: &Op) -> Mask {
        match *op {
            Op::Store { address, access, .. } => self.place(function, address, 0, access).writes,
            Op::Intrinsic(
                Intrinsic::MemCopy | Intrinsic::MemSet | Intrinsic::VaStart,
                ref args,
            ) => self.place(function, args[0], 0, Access::Plain).writes,
            Op::Call(ref call) | Op::Invoke { ref call, .. } => {
                match function.as_symbol(call.callee) {
                    Some(callee) if self.module[callee].attributes.leaves_memory => 0,
                    _ => SHARED,
                }
            }
            _ => 0,
        }
    }

    /// What each block may write.
    pub fn block_writes(&self, function: &Function) -> SecondaryMap<Block, Mask> {
        let mut masks = SecondaryMap::with_capacity(function.blocks.len());
        for &block in &function.layout {
            let ops = function[block].instructions.iter().map(|&value| &function[value].op);
            masks[block] = ops.fold(0, |mask, op| mask | self.writes(function, op));
        }
        masks
    }
}
