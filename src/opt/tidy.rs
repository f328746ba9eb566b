//! Tidies the control-flow graph: settles branches whose way is known, skips blocks that only
//! jump, drops unreachable blocks and needless phis, and joins a block to its only predecessor.

use super::edit::{self, Replacements};
use super::evaluate::destination;
use crate::ir::{Block, Cfg, Function, Module, Op};
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

pub fn run(_: &mut Module, function: &mut Function) {
    skip_empty_blocks(function);
    for index in 0..function.layout.len() {
        let terminator = function.terminator(function.layout[index]);
        if let Some(target) = destination(function, &function[terminator].op, |operand| operand) {
            function[terminator].op = Op::Jump(target);
        }
    }
    function.remove_unreachable_blocks();
    remove_needless_phis(function);
    join_blocks(function);
}

fn skip_empty_blocks(function: &mut Function) {
    let mut leads_to: SecondaryMap<Block, PackedOption<Block>> = SecondaryMap::new();
    // Backwards, so that a run of such blocks is skipped in one go.
    for &block in function.layout.iter().rev() {
        if let [only] = function[block].instructions[..]
            && let Op::Jump(target) = function[only].op
            && function.phis(target).is_empty()
            && (function[target].is_cold || !function[block].is_cold)
        {
            leads_to[block] = leads_to[target].expand().unwrap_or(target).into();
        }
    }
    for index in 0..function.layout.len() {
        let terminator = function.terminator(function.layout[index]);
        let op = &mut function[terminator].op;
        // An invoke's or an indirect jump's targets must stay its own.
        if matches!(op, Op::Jump(_) | Op::Branch { .. } | Op::Switch { .. }) {
            op.map_successors(|target| leads_to[target].expand().unwrap_or(target));
        }
    }
}

/// A phi whose entries are all one value, or itself, is that value.
fn remove_needless_phis(function: &mut Function) {
    const ROUNDS: usize = 3;
    let mut replacements = Replacements::default();
    let mut phis: Vec<_> =
        function.layout.iter().flat_map(|&it| function.phis(it)).copied().collect();
    for _ in 0..ROUNDS {
        phis.retain(|&phi| {
            let Op::Phi(entries) = &function[phi].op else { return false };
            let mut others =
                entries.iter().map(|it| replacements.resolve(it.1)).filter(|&it| it != phi);
            let only = others.next().filter(|&first| others.all(|other| other == first));
            only.inspect(|&value| replacements.replace(phi, value)).is_none()
        });
    }
    replacements.apply(function);
}

fn join_blocks(function: &mut Function) {
    let cfg = Cfg::new(function);
    let mut joined_to: SecondaryMap<Block, PackedOption<Block>> = SecondaryMap::new();
    for &block in &cfg.order {
        while joined_to[block].is_none()
            && let Op::Jump(next) = function[function.terminator(block)].op
            && cfg.predecessors(next).len() == 1
        {
            let mut rest = std::mem::take(&mut function[next].instructions);
            function[block].instructions.pop();
            function[block].instructions.append(&mut rest);
            function[block].is_cold |= function[next].is_cold && block != function.entry();
            joined_to[next] = block.into();
        }
    }
    let before = function.layout.len();
    function.layout.retain(|&block| joined_to[block].is_none());
    if function.layout.len() < before {
        edit::rename_predecessors(function, &joined_to);
        function.forget_addresses_of(|block| joined_to[block].is_some());
    }
}
