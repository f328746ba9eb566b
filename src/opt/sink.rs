//! Undoes sharing that costs more than it saves. A comparison is free next to its branch, a
//! constant offset is free inside a load or store, and what only a cold block needs should be
//! computed there. Each gets a copy next to its use; the original usually dies.

use super::alias::base_and_offset;
use super::edit::{self, Rewriter};
use crate::ir::{Block, Cast, Function, Module, Op, Value};
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

type Homes = SecondaryMap<Value, PackedOption<Block>>;

pub fn run(_: &mut Module, function: &mut Function) {
    let homes = edit::homes(function);
    let layout = function.layout.clone();
    edit::rewrite(function, &layout, |out, user| {
        let mut op = std::mem::replace(&mut out.function[user].op, Op::Unreachable);
        match &mut op {
            Op::Phi(_) => {}
            Op::Branch { condition, .. }
                if matches!(out.function[*condition].op, Op::Compare(..)) =>
            {
                *condition = copy_here(out, *condition);
            }
            Op::Load { address, .. } | Op::Store { address, .. }
                if has_offset(out.function, *address) =>
            {
                *address = copy_here(out, *address);
            }
            other => other.map_operands(|operand| bring_if_cold(out, &homes, operand)),
        }
        out.function[user].op = op;
        out.keep(user);
    });
}

fn has_offset(function: &Function, address: Value) -> bool {
    base_and_offset(function, address).0 != address
}

fn copy_here(out: &mut Rewriter, original: Value) -> Value {
    let copy = out.function.values.push(out.function[original].clone());
    out.keep(copy);
    copy
}

fn bring_if_cold(out: &mut Rewriter, homes: &Homes, operand: Value) -> Value {
    let is_cheap = matches!(
        out.function[operand].op,
        Op::Cast(Cast::PtrToInt | Cast::IntToPtr | Cast::Bitcast | Cast::ZExt | Cast::SExt, _)
            | Op::Field { .. }
    );
    let is_warm = homes[operand].expand().is_some_and(|home| !out.function[home].is_cold);
    if is_cheap && is_warm && out.function[out.block].is_cold {
        copy_here(out, operand)
    } else {
        operand
    }
}
