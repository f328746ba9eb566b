//! The interpreter's inner loop: one dispatch for each fused operation.

use super::Interpreter;
use super::fuse::Kind;
use crate::isa::semantics::Operation::*;
use crate::isa::semantics::Width::{W32, W64};
use crate::isa::semantics::{BinaryOp, UnaryOp, slot};
use crate::machine::Cpu;
use crate::machine::memory::{Memory, PAGE_BITS};

/// The loop is entered anew this often, so that a wasm engine can switch to its optimised code.
const SLICE: u64 = 1 << 20;

pub(super) enum Exit {
    /// The block at `pc` has not been decoded.
    NoBlock,
    /// It has more instructions than there is fuel.
    LowFuel,
    Translated,
    /// The instruction at `address`, part way through a block, needs the stepper.
    Refused {
        block: usize,
        address: u64,
    },
}

/// Memory, with its bounds at hand.
struct Bus<'a> {
    bytes: &'a mut [u8],
    dirty: &'a mut [u8],
    start: u64,
    first_writable: usize,
}

impl Bus<'_> {
    #[inline(always)]
    fn load<const BYTES: usize>(&self, address: u64) -> Option<u64> {
        let offset = usize::try_from(address.wrapping_sub(self.start)).ok()?;
        let mut word = [0; 8];
        *word.first_chunk_mut::<BYTES>()? = *self.bytes.get(offset..)?.first_chunk()?;
        Some(u64::from_le_bytes(word))
    }

    #[inline(always)]
    fn load_signed<const BYTES: usize>(&self, address: u64) -> Option<u64> {
        Some(UnaryOp::SignExtend { bytes: BYTES as u8 }.apply(self.load::<BYTES>(address)?))
    }

    /// The writable bytes from an address on.
    #[inline(always)]
    fn writable(&mut self, address: u64) -> Option<&mut [u8]> {
        let offset = usize::try_from(address.wrapping_sub(self.start)).ok()?;
        if let Some(mark) = self.dirty.get_mut(offset >> PAGE_BITS) {
            *mark = 1;
        }
        if offset < self.first_writable { None } else { self.bytes.get_mut(offset..) }
    }

    #[inline(always)]
    fn store<const BYTES: usize>(&mut self, address: u64, value: u64) -> Option<()> {
        *self.writable(address)?.first_chunk_mut::<BYTES>()? =
            *value.to_le_bytes().first_chunk()?;
        Some(())
    }
}

/// The general kinds stay out of line, so that the loop keeps its variables in registers.
#[inline(never)]
fn binary(op: BinaryOp, left: u64, right: u64) -> Option<u64> {
    op.apply(left, right)
}

#[inline(never)]
fn unary(op: UnaryOp, word: u64) -> u64 {
    op.apply(word)
}

impl Interpreter {
    pub(super) fn execute(
        &mut self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        end: u64,
        yielding: bool,
    ) -> Exit {
        let start = memory.start();
        let first_writable = (memory.layout.stack.start - start) as usize;
        let mut bus =
            Bus { bytes: &mut memory.bytes, dirty: &mut memory.dirty, start, first_writable };
        let (blocks, index, all_ops) = (&mut self.blocks[..], &self.index[..], &self.ops[..]);
        let (slots, mut pc) = (&mut cpu.slots, cpu.pc);
        let given = (end - cpu.steps).min(SLICE) as u32;
        let (mut fuel, mut current) = (given, usize::MAX);
        let exit = 'blocks: loop {
            let number =
                usize::try_from(pc.wrapping_sub(start)).ok().and_then(|offset| index.get(offset));
            let next = number.map_or(usize::MAX, |&number| (number as usize).wrapping_sub(1));
            let Some(block) = blocks.get_mut(next) else { break Exit::NoBlock };
            if block.toll > fuel {
                std::hint::cold_path();
                if block.toll == u32::MAX && yielding && current != usize::MAX {
                    break Exit::Translated;
                } else if block.steps > fuel {
                    break Exit::LowFuel;
                }
            }
            (fuel, current) = (fuel - block.steps, next);
            block.runs += 1;
            for op in &all_ops[block.first_op as usize..] {
                macro_rules! slot {
                    ($field:ident) => {
                        slots[usize::from(op.$field)]
                    };
                }
                macro_rules! right {
                    () => {
                        slot!(right).wrapping_add(op.constant)
                    };
                }
                macro_rules! address {
                    () => {
                        slot!(left).wrapping_add(op.constant)
                    };
                }
                macro_rules! or_refuse {
                    ($attempt:expr) => {
                        match $attempt {
                            Some(result) => result,
                            None => {
                                break 'blocks Exit::Refused {
                                    block: current,
                                    address: op.extra.into(),
                                }
                            }
                        }
                    };
                }
                macro_rules! compute {
                    ($op:expr) => {
                        slot!(to) = or_refuse!($op.apply(slot!(left), right!()))
                    };
                }
                macro_rules! jump {
                    ($target:expr) => {{
                        pc = $target;
                        continue 'blocks;
                    }};
                }
                macro_rules! branch {
                    (if $test:expr) => {
                        if $test == Some(1) { jump!(op.extra.into()) } else { jump!(op.otherwise.into()) }
                    };
                    ($op:expr) => {
                        branch!(if $op.apply(slot!(left), right!()))
                    };
                }
                macro_rules! checked {
                    ($op:expr, $overflows:expr) => {{
                        let overflows = $overflows.at(W64).apply(slot!(left), right!());
                        compute!($op.at(W64));
                        branch!(if overflows)
                    }};
                }
                match op.kind {
                    Kind::Add32 => compute!(Add.at(W32)),
                    Kind::Add64 => compute!(Add.at(W64)),
                    Kind::Sub32 => compute!(Sub.at(W32)),
                    Kind::Sub64 => compute!(Sub.at(W64)),
                    Kind::Mul32 => compute!(Mul.at(W32)),
                    Kind::Mul64 => compute!(Mul.at(W64)),
                    Kind::Div32 => compute!(Div.at(W32)),
                    Kind::Div64 => compute!(Div.at(W64)),
                    Kind::Rem32 => compute!(Rem.at(W32)),
                    Kind::Rem64 => compute!(Rem.at(W64)),
                    Kind::And32 => compute!(And.at(W32)),
                    Kind::And64 => compute!(And.at(W64)),
                    Kind::Or32 => compute!(Or.at(W32)),
                    Kind::Or64 => compute!(Or.at(W64)),
                    Kind::Xor32 => compute!(Xor.at(W32)),
                    Kind::Xor64 => compute!(Xor.at(W64)),
                    Kind::Shl32 => compute!(Shl.at(W32)),
                    Kind::Shl64 => compute!(Shl.at(W64)),
                    Kind::Shr32 => compute!(Shr.at(W32)),
                    Kind::Shr64 => compute!(Shr.at(W64)),
                    Kind::Sar32 => compute!(Sar.at(W32)),
                    Kind::Sar64 => compute!(Sar.at(W64)),
                    Kind::FAdd64 => compute!(FAdd.at(W64)),
                    Kind::FSub64 => compute!(FSub.at(W64)),
                    Kind::FMul64 => compute!(FMul.at(W64)),
                    Kind::FDiv64 => compute!(FDiv.at(W64)),
                    Kind::IfEq32 => branch!(Eq.at(W32)),
                    Kind::IfEq64 => branch!(Eq.at(W64)),
                    Kind::IfNe32 => branch!(Ne.at(W32)),
                    Kind::IfNe64 => branch!(Ne.at(W64)),
                    Kind::IfLt32 => branch!(Lt.at(W32)),
                    Kind::IfLt64 => branch!(Lt.at(W64)),
                    Kind::IfLe32 => branch!(Le.at(W32)),
                    Kind::IfLe64 => branch!(Le.at(W64)),
                    Kind::IfGt32 => branch!(Gt.at(W32)),
                    Kind::IfGt64 => branch!(Gt.at(W64)),
                    Kind::IfGe32 => branch!(Ge.at(W32)),
                    Kind::IfGe64 => branch!(Ge.at(W64)),
                    Kind::IfLtU64 => branch!(LtU.at(W64)),
                    Kind::IfLeU64 => branch!(LeU.at(W64)),
                    Kind::IfGtU64 => branch!(GtU.at(W64)),
                    Kind::IfGeU64 => branch!(GeU.at(W64)),
                    Kind::IfFLt64 => branch!(FLt.at(W64)),
                    Kind::IfFLe64 => branch!(FLe.at(W64)),
                    Kind::IfFNotLt64 => branch!(FNotLt.at(W64)),
                    Kind::IfFNotLe64 => branch!(FNotLe.at(W64)),
                    Kind::CheckedAdd64 => checked!(Add, AddOverflows),
                    Kind::CheckedSub64 => checked!(Sub, SubOverflows),
                    Kind::CheckedMul64 => checked!(Mul, MulOverflows),
                    Kind::Load8 => slot!(to) = or_refuse!(bus.load::<1>(address!())),
                    Kind::Load16 => slot!(to) = or_refuse!(bus.load::<2>(address!())),
                    Kind::Load32 => slot!(to) = or_refuse!(bus.load::<4>(address!())),
                    Kind::Load64 => slot!(to) = or_refuse!(bus.load::<8>(address!())),
                    Kind::LoadSigned8 => slot!(to) = or_refuse!(bus.load_signed::<1>(address!())),
                    Kind::LoadSigned16 => slot!(to) = or_refuse!(bus.load_signed::<2>(address!())),
                    Kind::LoadSigned32 => slot!(to) = or_refuse!(bus.load_signed::<4>(address!())),
                    Kind::Store8 => or_refuse!(bus.store::<1>(address!(), slot!(to))),
                    Kind::Store16 => or_refuse!(bus.store::<2>(address!(), slot!(to))),
                    Kind::Store32 => or_refuse!(bus.store::<4>(address!(), slot!(to))),
                    Kind::Store64 => or_refuse!(bus.store::<8>(address!(), slot!(to))),
                    Kind::LoadPair => {
                        let (low, high) =
                            (bus.load::<8>(address!()), bus.load::<8>(address!().wrapping_add(8)));
                        (slot!(right), slot!(to)) = or_refuse!(low.zip(high));
                    }
                    Kind::StorePair => {
                        let pair = or_refuse!(
                            bus.writable(address!()).and_then(|to| to.first_chunk_mut::<16>())
                        );
                        *pair =
                            (u128::from(slot!(to)) << 64 | u128::from(slot!(right))).to_le_bytes();
                    }
                    Kind::Probe => {
                        _ = or_refuse!(
                            bus.writable(address!()).and_then(|to| to.get(..op.to.into()))
                        )
                    }
                    Kind::SignExtend32 => slot!(to) = W32.signed(right!()) as u64,
                    Kind::Index => {
                        slot!(to) = slot!(left).wrapping_shl(op.extra).wrapping_add(right!())
                    }
                    Kind::Binary => {
                        slot!(to) = or_refuse!(binary(op.binary, slot!(left), right!()))
                    }
                    Kind::Unary => slot!(to) = unary(op.unary, right!()),
                    Kind::Select => {
                        slot!(to) = if slots[usize::from(op.extra as u8)] != 0 {
                            slot!(left)
                        } else {
                            right!()
                        };
                    }
                    Kind::Trap => or_refuse!((right!() == 0).then_some(())),
                    Kind::If => branch!(if binary(op.binary, slot!(left), right!())),
                    Kind::Jump => jump!(right!()),
                    Kind::Call => {
                        slots[usize::from(slot::RA)] = op.extra.into();
                        jump!(right!())
                    }
                }
            }
        };
        (cpu.pc, cpu.steps) = (pc, cpu.steps + u64::from(given - fuel));
        if let Some(block) = blocks.get(current) {
            cpu.previous_pc = block.last;
        }
        exit
    }
}
