//! Who calls whom among a module's functions, which go by their index in `Module::functions`.

use crate::ir::{Function, Module, Op, Symbol};
use cranelift_entity::SecondaryMap;

pub struct CallGraph {
    index: SecondaryMap<Symbol, Option<usize>>,
    /// For each function, the functions that it calls directly, once for each call.
    pub callees: Vec<Vec<usize>>,
}

impl CallGraph {
    pub fn new(module: &Module) -> CallGraph {
        let mut graph = CallGraph { index: SecondaryMap::new(), callees: Vec::new() };
        for (position, function) in module.functions.iter().enumerate() {
            graph.index[function.symbol] = Some(position);
        }
        for function in &module.functions {
            let callees =
                function.instructions().filter_map(|it| graph.callee(function, &function[it].op));
            graph.callees.push(callees.collect());
        }
        graph
    }

    pub fn index(&self, symbol: Symbol) -> Option<usize> {
        self.index[symbol]
    }

    /// The function of this module that an instruction calls.
    pub fn callee(&self, caller: &Function, op: &Op) -> Option<usize> {
        self.index[caller.as_symbol(op.call()?.callee)?]
    }

    /// Every function, after its callees except around a cycle; and the functions at which a
    /// cycle closes.
    pub fn bottom_up(&self) -> (Vec<usize>, Vec<usize>) {
        let (mut order, mut recursive) = (Vec::new(), Vec::new());
        let mut is_seen = vec![false; self.callees.len()];
        let mut is_done = is_seen.clone();
        for root in 0..self.callees.len() {
            if std::mem::replace(&mut is_seen[root], true) {
                continue;
            }
            let mut path = vec![(root, self.callees[root].iter())];
            while let Some((function, unvisited)) = path.last_mut() {
                match unvisited.next() {
                    Some(&callee) if !std::mem::replace(&mut is_seen[callee], true) => {
                        path.push((callee, self.callees[callee].iter()));
                    }
                    Some(&callee) if !is_done[callee] => recursive.push(callee),
                    Some(_) => {}
                    None => {
                        is_done[*function] = true;
                        order.push(*function);
                        path.pop();
                    }
                }
            }
        }
        (order, recursive)
    }
}

/// Which nodes can be reached from `seeds` along `edges`.
pub fn reached(mut seeds: Vec<usize>, edges: &[Vec<usize>]) -> Vec<bool> {
    let mut is_reached = vec![false; edges.len()];
    while let Some(node) = seeds.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            seeds.extend(&edges[node]);
        }
    }
    is_reached
}
