//! Copies blocks, for inlining, peeling and jump threading.
//!
//! Once a block has a copy, a value that it defines has two definitions. Rather than repair SSA
//! form by hand, [`demote_shared_values`] first sends such values through slots; after copying,
//! the promotion pass builds whatever phis are needed.

use super::edit;
use crate::ir::{Access, Block, BlockData, Function, Instruction, Module, Op, Type, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// What the copies are called. Anything else stands for itself.
#[derive(Default)]
pub struct Copies {
    pub values: FxHashMap<Value, Value>,
    pub blocks: FxHashMap<Block, Block>,
}

impl Copies {
    pub fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }

    pub fn block(&self, original: Block) -> Block {
        self.blocks.get(&original).copied().unwrap_or(original)
    }

    /// Adds copies of some blocks to `target`, outside its layout, and returns them in order.
    /// Instructions that already have a stand-in are left out.
    pub fn copy(&mut self, originals: Vec<Excerpt>, target: &mut Function) -> Vec<Block> {
        let mut blocks = Vec::new();
        for excerpt in originals {
            let block = target.blocks.push(excerpt.data);
            self.blocks.insert(excerpt.block, block);
            blocks.push(block);
            for (original, instruction) in excerpt.instructions {
                self.values.entry(original).or_insert_with(|| {
                    let value = target.values.push(instruction);
                    target[block].instructions.push(value);
                    value
                });
            }
        }
        for &block in &blocks {
            for &value in &target.blocks[block].instructions {
                let op = &mut target.values[value].op;
                op.map_operands(|operand| self.value(operand));
                op.map_successors(|next| self.block(next));
            }
            target.edit_phis(block, |entries| {
                entries.iter_mut().for_each(|it| it.0 = self.block(it.0))
            });
        }
        blocks
    }
}

/// A block's contents, held apart from its function so that they can be copied into that function.
pub struct Excerpt {
    block: Block,
    data: BlockData,
    instructions: Vec<(Value, Instruction)>,
}

pub fn excerpts(function: &Function, blocks: &[Block]) -> Vec<Excerpt> {
    let excerpt = |&block: &Block| {
        let mut data = function[block].clone();
        let instructions =
            data.instructions.drain(..).map(|it| (it, function[it].clone())).collect();
        Excerpt { block, data, instructions }
    };
    blocks.iter().map(excerpt).collect()
}

/// Makes every use of a value from outside its region go through a slot. A region is a set of
/// blocks that will be copied together; a phi uses a value in the block that the edge comes from.
pub fn demote_shared_values(
    module: &mut Module,
    function: &mut Function,
    regions: &SecondaryMap<Block, Option<usize>>,
) {
    let homes = edit::homes(function);
    let mut slots: Vec<(Value, Value)> = Vec::new();
    let mut slot_of: FxHashMap<Value, Value> = FxHashMap::default();
    let mut reload = |function: &mut Function, value: Value, user: Block| {
        let region = regions[homes[value].expand()?]?;
        if regions[user] == Some(region) {
            return None;
        }
        let Instruction { ty, origin, .. } = function[value];
        let address = *slot_of.entry(value).or_insert_with(|| {
            let name = function[value].name.clone();
            let slot = edit::new_slot(module, function, ty, name);
            slots.push((value, slot));
            slot
        });
        Some(function.new_value(Op::Load { address, access: Access::Plain }, ty, origin))
    };

    let layout = function.layout.clone();
    let mut edge_loads = Vec::new();
    edit::rewrite(function, &layout, |out, user| {
        let mut op = std::mem::replace(&mut out.function[user].op, Op::Unreachable);
        if let Op::Phi(entries) = &mut op {
            for (from, value) in entries {
                if let Some(load) = reload(out.function, *value, *from) {
                    edge_loads.push((*from, load));
                    *value = load;
                }
            }
        } else {
            op.map_operands(|value| {
                reload(out.function, value, out.block)
                    .inspect(|&load| out.keep(load))
                    .unwrap_or(value)
            });
        }
        out.function[user].op = op;
        out.keep(user);
    });
    for (block, load) in edge_loads {
        edit::insert_before_terminator(function, block, load);
    }

    for &(value, address) in &slots {
        let op = Op::Store { value, address, access: Access::Plain };
        let store = function.new_value(op, Type::Void, function[value].origin);
        match function[value].op {
            Op::Invoke { normal, .. } => edit::insert_at_start(function, normal, [store]),
            _ => edit::insert_before_terminator(
                function,
                homes[value].expect("it has a region"),
                store,
            ),
        }
    }
    edit::add_to_entry(function, slots.into_iter().map(|entry| entry.1).collect());
}

/// Gives the phis of `to` an entry for a new edge from the copy of `from`.
pub fn add_copied_edge(function: &mut Function, copies: &Copies, from: Block, to: Block) {
    function.edit_phis(to, |entries| {
        let copy = copies.block(from);
        let original = entries.iter().find(|entry| entry.0 == from).map(|entry| entry.1);
        if entries.last().is_none_or(|last| last.0 != copy) {
            entries.extend(original.map(|value| (copy, copies.value(value))));
        }
    });
}

/// Lays out each list of new blocks just before an old one.
pub fn lay_out_before(function: &mut Function, mut added: SecondaryMap<Block, Vec<Block>>) {
    let with_added = |block: Block| std::mem::take(&mut added[block]).into_iter().chain([block]);
    function.layout = function.layout.iter().copied().flat_map(with_added).collect();
}
