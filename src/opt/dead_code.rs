//! Keeps what has an effect and whatever that uses, and removes the rest.

use super::alias::base_and_offset;
use super::edit;
use crate::ir::{Access, Function, Linkage, Module, Op, Value};
use cranelift_entity::SecondaryMap;

pub fn run(_: &mut Module, function: &mut Function) {
    let mut is_live: SecondaryMap<Value, bool> = SecondaryMap::with_capacity(function.values.len());
    let mut pending: Vec<Value> =
        function.instructions().filter(|&it| has_effect(function, it)).collect();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_live[value], true) {
            function[value].op.for_each_operand(|operand| pending.push(operand));
        }
    }
    for &block in &function.layout {
        function.blocks[block].instructions.retain(|&value| is_live[value]);
    }
    function.variables.retain(|&(slot, _)| is_live[slot]);
}

fn has_effect(function: &Function, value: Value) -> bool {
    match function[value].op {
        // A load from a fixed address is a port, or a null pointer whose fault is the lesson.
        Op::Load { address, access } => {
            access == Access::Volatile
                || function.as_int(base_and_offset(function, address).0).is_some()
        }
        Op::Phi(_) | Op::Alloca { .. } => false,
        ref op => !edit::is_pure(function, op),
    }
}

pub fn drop_unused(module: &mut Module) {
    module.retain_reached(|_, declaration| declaration.linkage == Linkage::External);
}
