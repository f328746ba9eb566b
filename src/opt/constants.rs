//! Sparse conditional constant propagation.
//!
//! It starts from the hope that no block runs and no value varies, and gives ground only as it
//! must. A phi looks only at edges that can be taken, so a Python variable that starts as an
//! integer and stays one if it was one is found to have a constant tag.

use super::edit::{self, Replacements};
use super::evaluate::{destination, evaluate};
use crate::ir::{Block, Function, Module, Op, Value};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityList, ListPool, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, Default, PartialEq)]
enum Knowledge {
    #[default]
    Unreached,
    Constant(Value),
    Varies,
}

/// One phi entry.
#[derive(Clone, Copy)]
struct Flow {
    phi: Value,
    value: Value,
}

#[derive(Default)]
struct Solver {
    knowledge: SecondaryMap<Value, Knowledge>,
    homes: SecondaryMap<Value, PackedOption<Block>>,
    /// The instructions to look at again when a value changes. A phi joins once its edge is taken.
    users: SecondaryMap<Value, EntityList<Value>>,
    lists: ListPool<Value>,
    /// The phi entries of each edge that has not been taken yet.
    closed_edges: FxHashMap<(Block, Block), SmallVec<[Flow; 2]>>,
    is_reached: SecondaryMap<Block, bool>,
    changed: Vec<Value>,
    new_blocks: Vec<Block>,
}

pub fn run(_: &mut Module, function: &mut Function) {
    let mut solver = Solver { homes: edit::homes(function), ..Solver::default() };
    for &block in &function.layout {
        for &phi in function.phis(block) {
            let Op::Phi(entries) = &function[phi].op else { continue };
            for &(from, value) in entries {
                solver.closed_edges.entry((from, block)).or_default().push(Flow { phi, value });
            }
        }
    }
    solver.solve(function);

    let mut replacements = Replacements::default();
    for value in function.instructions() {
        if let Knowledge::Constant(constant) = solver.knowledge[value] {
            replacements.replace(value, constant);
        }
    }
    replacements.apply(function);
}

impl Solver {
    fn solve(&mut self, function: &mut Function) {
        self.new_blocks.push(function.entry());
        loop {
            if let Some(value) = self.changed.pop() {
                for index in 0..self.users[value].len(&self.lists) {
                    let user = self.users[value].as_slice(&self.lists)[index];
                    match function[user].op {
                        Op::Phi(_) => self.meet(user, self.of(function, value)),
                        _ => self.visit(function, user),
                    }
                }
            } else if let Some(block) = self.new_blocks.pop() {
                for index in function.phis(block).len()..function[block].instructions.len() {
                    let value = function[block].instructions[index];
                    function[value].op.for_each_operand(|operand| self.watch(operand, value));
                    self.visit(function, value);
                }
            } else {
                return;
            }
        }
    }

    fn watch(&mut self, operand: Value, user: Value) {
        if self.homes[operand].is_some() && self.knowledge[operand] != Knowledge::Varies {
            self.users[operand].push(user, &mut self.lists);
        }
    }

    fn of(&self, function: &Function, value: Value) -> Knowledge {
        match function[value].op {
            Op::Param(_) | Op::Undef => Knowledge::Varies,
            ref op if op.is_constant() => Knowledge::Constant(value),
            _ => self.knowledge[value],
        }
    }

    /// The constant that a value is so far, or the value itself.
    fn known(&self, value: Value) -> Value {
        match self.knowledge[value] {
            Knowledge::Constant(constant) => constant,
            _ => value,
        }
    }

    fn meet(&mut self, value: Value, seen: Knowledge) {
        let before = self.knowledge[value];
        if seen != before && seen != Knowledge::Unreached && before != Knowledge::Varies {
            self.knowledge[value] =
                if before == Knowledge::Unreached { seen } else { Knowledge::Varies };
            self.changed.push(value);
        }
    }

    fn visit(&mut self, function: &mut Function, value: Value) {
        let op = &function[value].op;
        if op.is_terminator() {
            self.meet(value, Knowledge::Varies);
            let from = self.homes[value].expect("a terminator stands in a block");
            match destination(function, op, |operand| self.known(operand)) {
                Some(target) => self.take_edge(function, from, target),
                None => {
                    op.successors().into_iter().for_each(|to| self.take_edge(function, from, to))
                }
            }
        } else if self.knowledge[value] != Knowledge::Varies {
            let constant = evaluate(function, value, |operand| self.known(operand));
            self.meet(value, constant.map_or(Knowledge::Varies, Knowledge::Constant));
        }
    }

    fn take_edge(&mut self, function: &Function, from: Block, to: Block) {
        for Flow { phi, value } in self.closed_edges.remove(&(from, to)).unwrap_or_default() {
            self.watch(value, phi);
            self.meet(phi, self.of(function, value));
        }
        if !std::mem::replace(&mut self.is_reached[to], true) {
            self.new_blocks.push(to);
        }
    }
}
