//! Renumbers a function's values in layout order and drops those that no block lists. Nothing that
//! is printed changes; later passes get smaller tables and read memory in order.

use crate::ir::{Function, Instruction, Module, Name, Op, Type, Value};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};

pub fn run(_: &mut Module, function: &mut Function) {
    // Constants stay in their order, so that a pair's halves still come before it.
    let constants =
        function.values.iter().filter(|entry| entry.1.op.is_constant()).map(|entry| entry.0);
    let kept: Vec<Value> =
        constants.chain(function.params.iter().copied()).chain(function.instructions()).collect();
    let mut renumbered: SecondaryMap<Value, PackedOption<Value>> =
        SecondaryMap::with_capacity(function.values.len());
    let mut values: PrimaryMap<Value, Instruction> = PrimaryMap::with_capacity(kept.len());
    for old in kept {
        let hole = Instruction {
            op: Op::Undef,
            ty: Type::Void,
            name: Name::default(),
            comment: None,
            ..function[old]
        };
        renumbered[old] = values.push(std::mem::replace(&mut function[old], hole)).into();
    }
    let new = |old: Value| renumbered[old].expect("what is used is in a block");
    values.values_mut().for_each(|instruction| instruction.op.map_operands(new));
    function.values = values;
    for &block in &function.layout {
        function.blocks[block].instructions.iter_mut().for_each(|value| *value = new(*value));
    }
    let slots = function.variables.iter_mut().map(|variable| &mut variable.0);
    function.params.iter_mut().chain(slots).for_each(|value| *value = new(*value));
    function.rewrite_constants(|_| {});
}
