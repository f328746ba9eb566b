//! Moves variables from slots into SSA values.
//!
//! A slot qualifies if it is only ever loaded and stored whole. Phis go on the iterated dominance
//! frontier of its stores, where it is live. A walk of the dominator tree then replaces each load
//! by the latest store or phi above it. A variable that was never stored reads as zero.
//!
//! Needs: the CFG and dominators.

use super::edit::{self, Replacements};
use crate::ir::{Access, Block, Cfg, Dominators, Function, Module, Op, ShapeData, Type, Value};
use cranelift_entity::SecondaryMap;

struct Variable {
    slot: Value,
    ty: Type,
    stored_in: Vec<Block>,
    /// The blocks that load it before any store of their own.
    read_first_in: Vec<Block>,
}

/// Each promoted slot's index among the variables.
type Numbering = SecondaryMap<Value, Option<u32>>;

pub fn run(module: &mut Module, function: &mut Function) {
    let (mut variables, numbering) = find_variables(module, function);
    if variables.is_empty() {
        return;
    }
    note_accesses(function, &numbering, &mut variables);
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let phis = place_phis(function, &cfg, &dominators, &variables);
    rename(function, &dominators, &variables, &numbering, &phis);
    function.variables.retain(|&(slot, _)| numbering[slot].is_none());
}

fn find_variables(module: &Module, function: &Function) -> (Vec<Variable>, Numbering) {
    let mut types: SecondaryMap<Value, Option<Type>> = SecondaryMap::new();
    let mut slots = Vec::new();
    for &slot in &function[function.entry()].instructions {
        let Op::Alloca { shape } = function[slot].op else { continue };
        if let ShapeData::Value(ty) = *module.shapes.data(shape) {
            types[slot] = Some(ty);
            slots.push(slot);
        }
    }
    for value in function.instructions().take_while(|_| !slots.is_empty()) {
        let mut disqualify = |slot: Value, unless: Option<Type>| {
            if types[slot].is_some() && types[slot] != unless {
                types[slot] = None;
            }
        };
        match function[value].op {
            Op::Load { address, access } if access != Access::Volatile => {
                disqualify(address, Some(function[value].ty));
            }
            Op::Store { value, address, access } if access != Access::Volatile => {
                disqualify(address, Some(function[value].ty));
                disqualify(value, None);
            }
            ref op => op.for_each_operand(|operand| disqualify(operand, None)),
        }
    }
    let (mut variables, mut numbering) = (Vec::new(), Numbering::new());
    for (slot, ty) in slots.into_iter().filter_map(|slot| Some((slot, types[slot]?))) {
        numbering[slot] = Some(variables.len() as u32);
        variables.push(Variable { slot, ty, stored_in: Vec::new(), read_first_in: Vec::new() });
    }
    (variables, numbering)
}

fn note_accesses(function: &Function, numbering: &Numbering, variables: &mut [Variable]) {
    for &block in &function.layout {
        for &value in &function[block].instructions {
            let op = &function[value].op;
            let (Op::Load { address, .. } | Op::Store { address, .. }) = *op else { continue };
            let Some(index) = numbering[address] else { continue };
            let variable = &mut variables[index as usize];
            match op {
                _ if variable.stored_in.last() == Some(&block) => {}
                Op::Store { .. } => variable.stored_in.push(block),
                _ => variable.read_first_in.push(block),
            }
        }
    }
}

/// For each block, the joins just beyond the part of the graph that it dominates.
fn dominance_frontiers(cfg: &Cfg, dominators: &Dominators) -> SecondaryMap<Block, Vec<Block>> {
    let mut frontiers: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    for &join in &cfg.order {
        for &from in cfg.predecessors(join) {
            let mut runner = Some(from);
            while let Some(block) = runner.filter(|_| runner != dominators.parent(join)) {
                if frontiers[block].last() == Some(&join) {
                    break;
                }
                frontiers[block].push(join);
                runner = dominators.parent(block);
            }
        }
    }
    frontiers
}

/// The new phis of each block, with their variables.
type Phis = SecondaryMap<Block, Vec<(usize, Value)>>;

fn place_phis(
    function: &mut Function,
    cfg: &Cfg,
    dominators: &Dominators,
    variables: &[Variable],
) -> Phis {
    let frontiers = dominance_frontiers(cfg, dominators);
    let mut phis = Phis::new();
    // Each holds the last variable of which it was true, so none needs clearing.
    let mut stores: SecondaryMap<Block, Option<usize>> = SecondaryMap::new();
    let (mut is_join, mut is_live) = (stores.clone(), stores.clone());
    for (index, variable) in variables.iter().enumerate() {
        let (mut joins, mut defining) = (Vec::new(), variable.stored_in.clone());
        while let Some(block) = defining.pop() {
            for &join in &frontiers[block] {
                if is_join[join].replace(index) != Some(index) {
                    joins.push(join);
                    defining.push(join);
                }
            }
        }
        // No path from a join to a load goes through a block that is earlier than every join.
        let Some(earliest) = joins.iter().map(|&join| cfg.rank(join)).min() else { continue };
        variable.stored_in.iter().for_each(|&block| stores[block] = Some(index));
        let mut live = variable.read_first_in.clone();
        while let Some(block) = live.pop() {
            if cfg.rank(block) >= earliest && is_live[block].replace(index) != Some(index) {
                live.extend(
                    cfg.predecessors(block).iter().filter(|&&from| stores[from] != Some(index)),
                );
            }
        }
        for join in joins.into_iter().filter(|&join| is_live[join] == Some(index)) {
            let origin = function[function[join].instructions[0]].origin;
            let phi = function.new_value(Op::Phi(Vec::new()), variable.ty, origin);
            function[phi].name = function[variable.slot].name.clone();
            phis[join].push((index, phi));
        }
    }
    phis
}

fn rename(
    function: &mut Function,
    dominators: &Dominators,
    variables: &[Variable],
    numbering: &Numbering,
    phis: &Phis,
) {
    // For each variable, the definitions on the way down the tree, each with its block.
    let mut definitions: Vec<Vec<(Block, Value)>> = vec![Vec::new(); variables.len()];
    let latest = |function: &mut Function, stack: &mut Vec<(Block, Value)>, block, ty| {
        while stack.pop_if(|top| !dominators.dominates(top.0, block)).is_some() {}
        stack.last().map_or_else(|| edit::zero(function, ty), |top| top.1)
    };
    let mut replacements = Replacements::default();
    for &block in &dominators.preorder {
        phis[block].iter().for_each(|&(index, phi)| definitions[index].push((block, phi)));
        let mut kept: Vec<Value> = phis[block].iter().map(|entry| entry.1).collect();
        for value in std::mem::take(&mut function[block].instructions) {
            let variable_at = |slot: Value| numbering[slot].map(|index| index as usize);
            match function[value].op {
                Op::Load { address, .. } if let Some(index) = variable_at(address) => {
                    let ty = variables[index].ty;
                    replacements
                        .replace(value, latest(function, &mut definitions[index], block, ty));
                }
                Op::Store { value, address, .. } if let Some(index) = variable_at(address) => {
                    definitions[index].push((block, value));
                }
                _ if numbering[value].is_some() => {}
                _ => kept.push(value),
            }
        }
        function[block].instructions = kept;
        for next in function.successors(block) {
            for &(index, phi) in &phis[next] {
                let value = latest(function, &mut definitions[index], block, variables[index].ty);
                if let Op::Phi(entries) = &mut function[phi].op
                    && entries.last().is_none_or(|last| last.0 != block)
                {
                    entries.push((block, value));
                }
            }
        }
    }
    replacements.apply(function);
}
