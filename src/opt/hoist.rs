//! Loop-invariant code motion. An instruction whose operands all come from outside a loop moves to
//! the block that dominates the loop, if running it early can do no harm. A load moves only if the
//! loop leaves its place alone and its address is certainly valid; peeling deals with the others.
//!
//! Needs: the CFG, dominators, loops and alias analysis.

use super::alias::base_and_offset;
use super::edit;
use super::invariance::{Invariance, loops_of};
use crate::ir::{Block, Cfg, Function, Loops, Module, Op, Symbol, Value};
use cranelift_entity::SecondaryMap;

/// The size of each global that the module defines, and 0 for any other.
type Sizes = SecondaryMap<Symbol, u64>;

pub fn run(module: &mut Module) {
    let mut sizes = Sizes::new();
    module.globals.iter().for_each(|global| sizes[global.symbol] = global.bytes());
    let mut functions = std::mem::take(&mut module.functions);
    functions.iter_mut().for_each(|function| hoist(module, &sizes, function));
    module.functions = functions;
}

fn hoist(module: &Module, sizes: &Sizes, function: &mut Function) {
    let cfg = Cfg::new(function);
    let Some((loops, dominators)) = loops_of(&cfg) else { return };
    let mut invariance = Invariance::new(module, function, &loops);
    for (index, body) in loops.all.iter().enumerate() {
        let before = dominators.parent(body.header).expect("the entry heads no loop");
        if matches!(function[function.terminator(before)].op, Op::Invoke { .. })
            || loops.depth(before) >= body.depth
        {
            continue;
        }
        // Another way in might write something after `before`.
        let may_move_loads = is_only_entry(&cfg, &loops, index, before);
        let mut hoisted = Vec::new();
        let warm: Vec<_> =
            body.blocks.iter().copied().filter(|&it| !function[it].is_cold).collect();
        edit::rewrite(function, &warm, |out, value| {
            let (function, mut can_move) = (&*out.function, true);
            let op = &function[value].op;
            op.for_each_operand(|it| can_move &= invariance.is_defined_outside(index, it));
            can_move = can_move
                && match *op {
                    Op::Load { address, access } => {
                        may_move_loads
                            && invariance.is_left_alone(index, function, address, access)
                            && is_in_bounds(module, sizes, function, address, value)
                    }
                    // The back ends fuse these with the branch or the call that follows them.
                    Op::Insert { .. } | Op::Intrinsic(..) if function[value].ty.is_pair() => false,
                    _ => edit::is_pure(function, op),
                };
            if can_move {
                invariance.note_move(value, before);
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

/// Whether all of what `load` reads lies inside one slot or global.
fn is_in_bounds(
    module: &Module,
    sizes: &Sizes,
    function: &Function,
    address: Value,
    load: Value,
) -> bool {
    let (base, offset) = base_and_offset(function, address);
    let size = match function[base].op {
        Op::Alloca { shape } => module.shapes.size(shape),
        Op::Address(symbol) => sizes[symbol],
        _ => return false,
    };
    u64::try_from(offset).is_ok_and(|offset| offset + function[load].ty.bytes() <= size)
}
