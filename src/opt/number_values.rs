//! Value numbering, in one walk of the dominator tree. Three kinds of knowledge flow down it:
//! the expressions already computed, what the branches taken say about their operands, and what
//! recently loaded or stored places hold.
//!
//! Needs: the CFG, dominators, loops and alias analysis.

use super::alias::{Aliases, Mask, Place, written_in};
use super::edit::{self, Replacements};
use super::peephole::simplify;
use crate::ir::{
    Access, BinaryOp, Block, Cfg, Dominators, Function, Loops, Module, Op, Predicate, Type, Value,
};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many places are remembered at once.
const MOST_PLACES: usize = 32;

/// Places and their contents. Blocks that change nothing share their dominator's list.
type Memory = Rc<Vec<(Place, Value)>>;

/// Each entry of `expressions` and `facts` holds below the block that is stored with it.
struct Numbering<'a> {
    aliases: Aliases<'a>,
    dominators: &'a Dominators,
    expressions: FxHashMap<(Type, Op), (Value, Block)>,
    facts: SecondaryMap<Value, Option<(Value, Block)>>,
    memory: Memory,
    replacements: Replacements,
}

pub fn run(module: &mut Module, function: &mut Function) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let aliases = Aliases::new(module, function);
    let written = written_on_the_way(function, &cfg, &dominators, &aliases);
    let mut numbering = Numbering {
        aliases,
        dominators: &dominators,
        expressions: FxHashMap::default(),
        facts: SecondaryMap::new(),
        memory: Memory::default(),
        replacements: Replacements::default(),
    };
    let mut memory_after: SecondaryMap<Block, Memory> = SecondaryMap::new();
    for &block in &dominators.preorder {
        if let Some(parent) = dominators.parent(block) {
            numbering.memory = Rc::clone(&memory_after[parent]);
            numbering.forget(|place| place.reads & written[block] != 0);
        }
        if let [from] = *cfg.predecessors(block) {
            numbering.learn_from_edge(function, from, block);
        }
        for index in 0..function[block].instructions.len() {
            let value = function[block].instructions[index];
            if let Some(same) = numbering.visit(function, block, value) {
                numbering.replacements.replace(value, same);
            }
        }
        memory_after[block] = Rc::clone(&numbering.memory);
    }
    numbering.replacements.apply(function);
}

/// What may be written between the end of each block's immediate dominator and its own start.
fn written_on_the_way(
    function: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    aliases: &Aliases,
) -> SecondaryMap<Block, Mask> {
    let own = aliases.block_writes(function);
    let mut written: SecondaryMap<Block, Mask> = SecondaryMap::new();
    for body in Loops::new(cfg, dominators).all {
        written[body.header] = written_in(&body, &own);
    }
    let mut climbed_for: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    for &join in &cfg.order {
        for &from in cfg.predecessors(join) {
            if cfg.rank(from) >= cfg.rank(join) {
                // A cycle with several entries is no natural loop, so its writes are not counted.
                if !dominators.dominates(join, from) {
                    written[join] = Mask::MAX;
                }
                continue;
            }
            let mut runner = Some(from);
            while let Some(block) = runner.filter(|_| runner != dominators.parent(join)) {
                if climbed_for[block].replace(join) == Some(join) {
                    break;
                }
                written[join] |= own[block] | written[block];
                runner = dominators.parent(block);
            }
        }
    }
    written
}

impl Numbering<'_> {
    /// The best known stand-in for a value in a block.
    fn best(&self, value: Value, block: Block) -> Value {
        let value = self.replacements.resolve(value);
        match self.facts[value] {
            Some((constant, scope)) if self.dominators.dominates(scope, block) => constant,
            _ => value,
        }
    }

    fn learn_from_edge(&mut self, function: &mut Function, from: Block, block: Block) {
        if let Op::Branch { condition, if_true, if_false } = function[function.terminator(from)].op
            && if_true != if_false
        {
            self.learn(function, block, condition, block == if_true);
        }
    }

    fn learn(&mut self, function: &mut Function, block: Block, condition: Value, holds: bool) {
        let mut settled = vec![condition];
        let [same, opposite] = [holds, !holds].map(|truth| function.int(Type::I1, truth.into()));
        while let Some(condition) = settled.pop() {
            if function[condition].op.is_constant() || self.best(condition, block) != condition {
                continue;
            }
            self.facts[condition] = Some((same, block));
            match function[condition].op {
                Op::Binary(BinaryOp::And, left, right) if holds => settled.extend([left, right]),
                Op::Binary(BinaryOp::Or, left, right) if !holds => settled.extend([left, right]),
                Op::Compare(predicate, left, right) => {
                    let Some(negated) = predicate.negated() else { continue };
                    self.expressions
                        .insert((Type::I1, Op::Compare(negated, left, right)), (opposite, block));
                    let are_equal = Predicate::Eq == if holds { predicate } else { negated };
                    if are_equal
                        && function.as_int(right).is_some()
                        && !function[left].op.is_constant()
                    {
                        self.facts[left] = Some((right, block));
                    }
                }
                _ => {}
            }
        }
    }

    /// Returns an earlier value that the instruction is equal to.
    fn visit(&mut self, function: &mut Function, block: Block, value: Value) -> Option<Value> {
        if matches!(function[value].op, Op::Phi(_)) {
            return None;
        }
        function[value].op.map_operands(|operand| self.best(operand, block));
        if let Some(same) = simplify(function, value) {
            return Some(same);
        }
        let (op, ty) = (&function[value].op, function[value].ty);
        match *op {
            Op::Load { address, access }
                if self.aliases.is_untouchable(function, address, access) =>
            {
                None
            }
            Op::Load { access: Access::Invariant, .. } | Op::Binary(..) => {
                self.reuse(op, ty, value, block)
            }
            Op::Load { address, access } => {
                let place = self.aliases.place(function, address, ty.bytes(), access);
                let is_it = |(known, content): &&(Place, Value)| {
                    (known.base, known.offset, function[*content].ty)
                        == (place.base, place.offset, ty)
                };
                let content = self.memory.iter().find(is_it).map(|entry| entry.1);
                if content.is_none() {
                    self.remember(place, value);
                }
                content
            }
            Op::Store { value: content, address, access } => {
                let place =
                    self.aliases.place(function, address, function[content].ty.bytes(), access);
                self.forget(|other| place.may_overwrite(other));
                if !self.aliases.is_untouchable(function, address, access) {
                    self.remember(place, content);
                }
                None
            }
            // A pair is cheaper to build again than to keep.
            Op::Insert { .. } => None,
            _ if edit::is_pure(function, op) => self.reuse(op, ty, value, block),
            _ => {
                let written = self.aliases.writes(function, op);
                self.forget(|place| place.reads & written != 0);
                None
            }
        }
    }

    fn reuse(&mut self, op: &Op, ty: Type, value: Value, block: Block) -> Option<Value> {
        let entry = self.expressions.entry((ty, op.clone())).or_insert((value, block));
        if !self.dominators.dominates(entry.1, block) {
            *entry = (value, block);
        }
        Some(entry.0).filter(|&earlier| earlier != value)
    }

    fn remember(&mut self, place: Place, content: Value) {
        let memory = Rc::make_mut(&mut self.memory);
        if memory.len() == MOST_PLACES {
            memory.remove(0);
        }
        memory.push((place, content));
    }

    fn forget(&mut self, is_stale: impl Fn(&Place) -> bool) {
        if self.memory.iter().any(|entry| is_stale(&entry.0)) {
            Rc::make_mut(&mut self.memory).retain(|entry| !is_stale(&entry.0));
        }
    }
}
