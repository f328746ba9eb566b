//! Follows the flags scheme's flag in a register. It is clear when a function starts and after a
//! test that fails, and only a store or a call that may throw changes it. Every other load of it
//! is redundant, and the test behind that load is then a constant.

use super::edit::{self, Rewriter};
use super::effects::may_throw;
use super::promote;
use crate::diagnostics::Role;
use crate::ir::{Access, Block, Cfg, Function, Module, Op, Predicate, RAISED_FLAG, Type, Value};

pub fn run(module: &mut Module, function: &mut Function) {
    let Some(flag) = module.find(RAISED_FLAG) else { return };
    let flag = function.constant(Op::Address(flag), Type::PTR);
    if !function.instructions().any(|value| loads(function, value, flag)) {
        return;
    }
    let known_clear = blocks_after_failed_test(function, flag);
    let copy = edit::new_slot(module, function, Type::I64, "raised".into());
    let layout = function.layout.clone();
    edit::rewrite(function, &layout, |out: &mut Rewriter, value| {
        out.keep(value);
        match out.function[value].op {
            Op::Load { address, access } if address == flag => {
                out.function[value].op = Op::Load { address: copy, access };
            }
            Op::Store { value, address, .. } if address == flag => out.store(value, copy),
            ref op if may_throw(module, out.function, op) => {
                let fresh = out.load(Type::I64, flag);
                out.function[fresh].origin.role = Role::ExceptionHandling;
                out.store(fresh, copy);
            }
            _ => {}
        }
    });
    let clear =
        Op::Store { value: function.int(Type::I64, 0), address: copy, access: Access::Plain };
    for block in known_clear {
        let store = function.new_value(clear.clone(), Type::Void, function.span.into());
        edit::insert_at_start(function, block, [store]);
    }
    // Promotion reads a slot that was never stored as zero, which is right at the entry.
    edit::add_to_entry(function, vec![copy]);
    promote::run(module, function);
}

fn loads(function: &Function, value: Value, flag: Value) -> bool {
    matches!(function[value].op, Op::Load { address, .. } if address == flag)
}

fn blocks_after_failed_test(function: &Function, flag: Value) -> Vec<Block> {
    let cfg = Cfg::new(function);
    let after_test = |&block: &Block| {
        let [.., load, test, branch] = function[block].instructions[..] else { return None };
        let Op::Branch { condition, if_true, if_false } = function[branch].op else { return None };
        let Op::Compare(Predicate::Ne, tested, zero) = function[test].op else { return None };
        let is_test = (condition, tested) == (test, load) && function.as_int(zero) == Some(0);
        let is_only_way_in = if_true != if_false && cfg.predecessors(if_false).len() == 1;
        (is_test && loads(function, load, flag) && is_only_way_in).then_some(if_false)
    };
    function.layout.iter().filter_map(after_test).collect()
}
