//! Jump threading. Where a small block's phis settle its branch for one predecessor, that
//! predecessor gets its own copy of the block, which ends in a plain jump. This is what turns
//! `a && b` into two branches, and lets one fast path of Python lead straight into the next.
//!
//! Needs: the CFG. Loop headers are left alone, since a copy would give the loop a second entry.

use super::copy::{self, Copies};
use super::evaluate::{destination, evaluate};
use super::{edit, promote, tidy};
use crate::ir::{Block, Cfg, Function, Module, Op, Value};
use cranelift_entity::SecondaryMap;

const LONGEST_BLOCK: usize = 12;
/// Finding a phi's entry takes a search, so very wide joins are left alone.
const MOST_PREDECESSORS: usize = 64;

/// Each round reaches one join further into a nest of conditions.
const MOST_ROUNDS: usize = 4;

pub fn run(module: &mut Module, function: &mut Function) {
    for _ in 0..MOST_ROUNDS {
        if !thread_once(module, function) {
            return;
        }
        tidy::run(module, function);
    }
}

/// Returns whether it found anything to do.
fn thread_once(module: &mut Module, function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let is_header = |block: Block| {
        cfg.predecessors(block).iter().any(|&from| cfg.rank(from) >= cfg.rank(block))
    };
    let mut regions: SecondaryMap<Block, Option<usize>> = SecondaryMap::new();
    let mut candidates = Vec::new();
    for &block in &cfg.order {
        if is_header(block) || !is_small_join(function, &cfg, block) {
            continue;
        }
        // A block that only merges values is worth skipping if they go on into another join.
        let is_worthwhile = match function[function.terminator(block)].op {
            Op::Jump(next) => !is_header(next) && is_small_join(function, &cfg, next),
            _ => true,
        };
        // An earlier copy may bring the constant that this block is waiting for.
        let may_settle =
            |&from: &Block| regions[from].is_some() || settle(function, from, block).is_some();
        if is_worthwhile && cfg.predecessors(block).iter().any(may_settle) {
            regions[block] = Some(candidates.len());
            candidates.push(block);
        }
    }
    if candidates.is_empty() {
        return false;
    }
    copy::demote_shared_values(module, function, &regions);
    let mut added: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    for block in candidates {
        let Op::Phi(entries) = function[function.phis(block)[0]].op.clone() else { continue };
        for (from, _) in entries.into_iter().take(MOST_PREDECESSORS) {
            if let Some(target) = settle(function, from, block) {
                added[block].push(shortcut(function, from, block, target));
            }
        }
    }
    copy::lay_out_before(function, added);
    function.remove_unreachable_blocks();
    promote::run(module, function);
    true
}

fn is_small_join(function: &Function, cfg: &Cfg, block: Block) -> bool {
    let phis = function.phis(block).len();
    let rest = &function[block].instructions[phis..];
    let can_copy = |&value: &Value| match &function[value].op {
        Op::Load { .. } | Op::Store { .. } | Op::Jump(_) | Op::Branch { .. } => true,
        Op::Switch { cases, .. } => cases.len() <= MOST_PREDECESSORS,
        op => edit::is_pure(function, op),
    };
    phis > 0
        && (2..=MOST_PREDECESSORS).contains(&cfg.predecessors(block).len())
        && rest.len() <= LONGEST_BLOCK
        && rest.iter().all(can_copy)
}

/// What a block's phis are when control comes from one predecessor.
fn phis_from(function: &Function, from: Block, block: Block) -> Copies {
    let mut copies = Copies::default();
    for &phi in function.phis(block) {
        let Op::Phi(entries) = &function[phi].op else { continue };
        copies
            .values
            .extend(entries.iter().find(|entry| entry.0 == from).map(|entry| (phi, entry.1)));
    }
    copies
}

/// Where the block must go next, if constants that come from `from` settle that.
fn settle(function: &mut Function, from: Block, block: Block) -> Option<Block> {
    let mut known = phis_from(function, from, block);
    known.values.values().find(|&&value| function.as_int(value).is_some())?;
    for index in 0..function[block].instructions.len() {
        let value = function[block].instructions[index];
        if let Some(constant) = evaluate(function, value, |operand| known.value(operand)) {
            known.values.insert(value, constant);
        }
    }
    destination(function, &function[function.terminator(block)].op, |operand| known.value(operand))
}

/// Sends `from` through a copy of `block` that jumps to `target`, and returns the copy.
fn shortcut(function: &mut Function, from: Block, block: Block, target: Block) -> Block {
    let mut copies = phis_from(function, from, block);
    let copy = copies.copy(copy::excerpts(function, &[block]), function)[0];
    function[copy].is_cold |= function[from].is_cold;
    let (leaving, entering) = (function.terminator(copy), function.terminator(from));
    function[leaving].op = Op::Jump(target);
    function[entering].op.map_successors(|next| copies.block(next));
    function.edit_phis(block, |entries| entries.retain(|entry| entry.0 != from));
    copy::add_copied_edge(function, &copies, block, target);
    copy
}
