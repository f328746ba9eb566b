//! Marks as cold the blocks that make a call known to be rare, those that can only lead to such a
//! block, and those that only cold blocks lead to.

use crate::ir::{Cfg, Function, Module, Value};

pub fn run(module: &mut Module, function: &mut Function) {
    let cfg = Cfg::new(function);
    for &block in cfg.order[1..].iter().rev() {
        let is_rare = |&value: &Value| {
            let callee = function[value].op.call().and_then(|call| function.as_symbol(call.callee));
            callee.is_some_and(|it| module[it].attributes.cold || module[it].attributes.noreturn)
        };
        let successors = function.successors(block);
        let leads_to_cold =
            !successors.is_empty() && successors.iter().all(|&it| function[it].is_cold);
        let is_cold = leads_to_cold || function[block].instructions.iter().any(is_rare);
        function[block].is_cold |= is_cold;
    }
    for &block in &cfg.order[1..] {
        let follows_cold = cfg.predecessors(block).iter().all(|&from| function[from].is_cold);
        function[block].is_cold |= follows_cold;
    }
}
