//! Peels the first turn off small inner loops that repeat a load or a check which cannot change.
//! The copy dominates the loop, so value numbering then removes the repeat from every later turn.
//! Unlike hoisting, this never runs anything that the program would not have run.
//!
//! Needs: the CFG, dominators, loops and alias analysis.

use super::copy::{self, Copies};
use super::invariance::{Invariance, loops_of};
use super::{edit, promote};
use crate::ir::{Block, Cfg, Function, Loop, Module, Op, Type, Value};
use cranelift_entity::SecondaryMap;

const HEAVIEST_LOOP: usize = 150;

pub fn run(module: &mut Module, function: &mut Function) {
    let cfg = Cfg::new(function);
    let chosen = choose(module, function, &cfg);
    if chosen.is_empty() {
        return;
    }
    let mut regions = SecondaryMap::new();
    for (index, body) in chosen.iter().enumerate() {
        body.blocks.iter().for_each(|&block| regions[block] = Some(index));
    }
    copy::demote_shared_values(module, function, &regions);
    let mut added: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    // Later loops first: peeling one gives the blocks after it new predecessors.
    for body in &chosen {
        added[body.header] = peel(function, &cfg, body);
    }
    copy::lay_out_before(function, added);
    function.remove_unreachable_blocks();
    promote::run(module, function);
}

fn choose(module: &Module, function: &Function, cfg: &Cfg) -> Vec<Loop> {
    let Some((loops, dominators)) = loops_of(cfg) else { return Vec::new() };
    let invariance = Invariance::new(module, function, &loops);
    let is_worthwhile = |&(index, body): &(usize, &Loop)| {
        let is_outside = |value| invariance.is_defined_outside(index, value);
        let is_repeated = |&value: &Value| match function[value].op {
            Op::Branch { condition, .. } => is_outside(condition),
            Op::Load { address, access } => {
                is_outside(address) && invariance.is_left_alone(index, function, address, access)
            }
            Op::Intrinsic(_, ref args) if function[value].ty == Type::CHECKED => {
                args.iter().copied().all(is_outside)
            }
            _ => false,
        };
        let latch = *cfg.predecessors(body.header).last().expect("a loop has a latch");
        let mut on_every_turn =
            body.blocks.iter().filter(|&&block| dominators.dominates(block, latch));
        body.blocks.iter().all(|&block| loops.innermost(block) == Some(index))
            && body
                .blocks
                .iter()
                .all(|&block| can_copy(function, block, |at| loops.contains(index, at)))
            && !function[body.header].is_cold
            && edit::weight(function, &body.blocks) <= HEAVIEST_LOOP
            && on_every_turn.any(|&block| function[block].instructions.iter().any(is_repeated))
    };
    loops.all.iter().enumerate().filter(is_worthwhile).map(|entry| entry.1.clone()).collect()
}

/// A copy must not share a target that has to have one predecessor.
fn can_copy(function: &Function, block: Block, is_inside: impl Fn(Block) -> bool) -> bool {
    match function[function.terminator(block)].op {
        Op::Invoke { normal, .. } => is_inside(normal),
        Op::IndirectJump { .. } => false,
        _ => true,
    }
}

/// Puts a copy of the body in front of the loop, and returns its blocks.
fn peel(function: &mut Function, cfg: &Cfg, body: &Loop) -> Vec<Block> {
    let mut copies = Copies::default();
    let blocks = copies.copy(copy::excerpts(function, &body.blocks), function);
    let (header, first) = (body.header, copies.block(body.header));
    for (&original, &copy) in body.blocks.iter().zip(&blocks) {
        let terminator = function.terminator(copy);
        function[terminator].op.map_successors(|next| if next == first { header } else { next });
        for next in function.successors(original) {
            if next == header || !copies.blocks.contains_key(&next) {
                copy::add_copied_edge(function, &copies, original, next);
            }
        }
    }
    for &from in cfg.predecessors(header).iter().filter(|from| !copies.blocks.contains_key(from)) {
        let terminator = function.terminator(from);
        function[terminator].op.map_successors(|next| copies.block(next));
    }
    blocks
}
