//! What stays the same from one turn of a loop to the next. Loops go by their index in [`Loops`].

use super::alias::{Aliases, Mask, written_in};
use super::edit;
use crate::ir::{Access, Block, Cfg, Dominators, Function, Loops, Module, Value};
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

pub struct Invariance<'a> {
    loops: &'a Loops,
    aliases: Aliases<'a>,
    /// What each loop may write.
    written: Vec<Mask>,
    homes: SecondaryMap<Value, PackedOption<Block>>,
}

/// A function's loops and the dominators that they were found with, unless it has none.
pub fn loops_of(cfg: &Cfg) -> Option<(Loops, Dominators)> {
    let dominators = Dominators::new(cfg);
    let loops = Loops::new(cfg, &dominators);
    (!loops.all.is_empty()).then_some((loops, dominators))
}

impl<'a> Invariance<'a> {
    pub fn new(module: &'a Module, function: &Function, loops: &'a Loops) -> Self {
        let aliases = Aliases::new(module, function);
        let writes = aliases.block_writes(function);
        let written = loops.all.iter().map(|body| written_in(body, &writes)).collect();
        Invariance { loops, aliases, written, homes: edit::homes(function) }
    }

    pub fn is_defined_outside(&self, index: usize, value: Value) -> bool {
        self.homes[value].expand().is_none_or(|home| !self.loops.contains(index, home))
    }

    /// Whether a load from an unchanging address can be done once for the whole loop.
    pub fn is_left_alone(
        &self,
        index: usize,
        function: &Function,
        address: Value,
        access: Access,
    ) -> bool {
        let reads = self.aliases.place(function, address, 0, access).reads;
        (access == Access::Invariant || reads & self.written[index] == 0)
            && !self.aliases.is_untouchable(function, address, access)
    }

    pub fn note_move(&mut self, value: Value, to: Block) {
        self.homes[value] = to.into();
    }
}
