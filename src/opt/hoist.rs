//! Loop-invariant code motion. An instruction whose operands all come from outside a loop moves to
//! the block that dominates the loop, if running it early can do no harm. A load moves only if the
//! loop leaves its place alone and its address is certainly valid; peeling deals with the others.
//!
//! Needs: the CFG, dominators, loops and alias analysis.

use super::alias::{Aliases, Mask, base_and_offset, object_of};
use super::edit;
use crate::ir::{Block, Cfg, Dominators, Function, Loops, Module, Op, Value};

pub fn run(module: &mut Module, function: &mut Function) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    if loops.all.is_empty() {
        return;
    }
    let aliases = Aliases::new(module, function);
    let writes = aliases.block_writes(function);
    let mut homes = edit::homes(function);
    for (index, body) in loops.all.iter().enumerate() {
        let before = dominators.parent(body.header).expect("the entry heads no loop");
        if matches!(function[function.terminator(before)].op, Op::Invoke { .. })
            || loops.depth(before) >= body.depth
        {
            continue;
        }
        let written = match is_only_entry(&cfg, &loops, index, before) {
            true => body.blocks.iter().fold(0, |mask, &block| mask | writes[block]),
            false => Mask::MAX,
        };
        let mut hoisted = Vec::new();
        let warm: Vec<_> =
            body.blocks.iter().copied().filter(|&it| !function[it].is_cold).collect();
        edit::rewrite(function, &warm, |out, value| {
            let mut is_invariant = true;
            out.function[value].op.for_each_operand(|operand| {
                is_invariant &=
                    homes[operand].expand().is_none_or(|home| !loops.contains(index, home));
            });
            if is_invariant && can_run_early(out.function, &aliases, written, value) {
                homes[value] = before.into();
                hoisted.push(value);
            } else {
                out.keep(value);
            }
        });
        hoisted
            .into_iter()
            .for_each(|value| edit::insert_before_terminator(function, before, value));
    }
}

fn is_only_entry(cfg: &Cfg, loops: &Loops, index: usize, block: Block) -> bool {
    let predecessors = cfg.predecessors(loops.all[index].header);
    predecessors.iter().all(|&from| from == block || loops.contains(index, from))
}

fn can_run_early(function: &Function, aliases: &Aliases, written: Mask, value: Value) -> bool {
    /// Offsets up to this are taken to be a field, and not a guarded access out of bounds.
    const NEAR: i64 = 16;
    match function[value].op {
        Op::Load { address, access } => {
            let (base, offset) = base_and_offset(function, address);
            let is_unchanging = aliases.place(function, address, 0, access).reads & written == 0;
            is_unchanging
                && object_of(function, address) == Some(base)
                && (0..NEAR).contains(&offset)
                && !aliases.is_untouchable(function, address, access)
        }
        // The back ends fuse these with the branch or the call that follows them.
        Op::Insert { .. } | Op::Intrinsic(..) if function[value].ty.is_pair() => false,
        ref op => edit::is_pure(function, op),
    }
}
