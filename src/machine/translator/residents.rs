//! Chooses a loop's *residents*: the registers that stay in locals all the way round it.
//!
//! The host has only a dozen registers, and any other guest register is just a load away. So the few
//! that are read most are chosen, with a preference for those that the loop also changes. A loop that
//! regularly makes a call has none, since a call may change any register.

use super::graph::Node;
use super::module::Target;
use super::registers::{REGISTERS, members};
use crate::isa::semantics::{MicroOp, slot};

const MAX_WORDS: usize = 7;
const MAX_FLOATS: usize = 12;

/// The residents as words and as floats, given the loop's nodes without those of its inner loops.
pub(super) fn choose<'a>(nodes: impl Iterator<Item = &'a Node>, target: &Target) -> (u128, u128) {
    let mut reads = [0u32; slot::COUNT];
    let (mut words, mut floats, mut changed) = (0, 0, 0);
    for node in nodes {
        let mut written = !REGISTERS | 1 << slot::ZERO;
        for instruction in &node.instructions {
            if instruction.callee().is_some() && target.executed.contains(&instruction.address) {
                return (0, 0);
            }
            for &op in &instruction.ops {
                let from_before = op.read() & !written;
                members(from_before).for_each(|slot| reads[usize::from(slot)] += 1);
                match op {
                    _ if op.reads_doubles() => floats |= from_before,
                    MicroOp::Move { .. } | MicroOp::Store { .. } => {}
                    _ => words |= from_before,
                }
                written |= op.written().map_or(0, |slot| 1 << slot);
            }
        }
        changed |= written;
    }

    let best = |mut candidates: u128, count: usize| {
        let weight =
            |&slot: &u8| reads[usize::from(slot)] * if changed >> slot & 1 == 1 { 3 } else { 1 };
        let mut chosen = 0;
        for _ in 0..count {
            chosen |= members(candidates)
                .filter(|slot| weight(slot) > 0)
                .max_by_key(weight)
                .map_or(0, |slot| 1 << slot);
            candidates &= !chosen;
        }
        chosen
    };
    (best(REGISTERS & (words | !floats), MAX_WORDS), best(floats & !words, MAX_FLOATS))
}
