//! Finds the functions that cannot throw and those that write no memory. Each is assumed innocent,
//! and blame spreads from the instructions that do either to their callers. An `invoke` of a
//! function that cannot throw becomes a plain call.

use super::alias::object_of;
use super::call_graph::{CallGraph, reached};
use crate::ir::{
    Attributes, Block, Call, Clause, Function, Intrinsic, Module, Op, RAISED_FLAG, Type, Value,
};

pub fn run(module: &mut Module) {
    let graph = CallGraph::new(module);
    let flag = module.find(RAISED_FLAG);
    let may_throw = blame(
        module,
        &graph,
        |it| it.nounwind,
        |function, op| match *op {
            Op::Resume(_) => Verdict::Guilty,
            Op::Store { value, address, .. }
                if flag.is_some() && function.as_symbol(address) == flag =>
            {
                if function.as_int(value) == Some(0) { Verdict::Innocent } else { Verdict::Guilty }
            }
            Op::Invoke { unwind, .. } if catches_everything(function, unwind) => Verdict::Innocent,
            _ => Verdict::AsCallee,
        },
    );
    let may_write = blame(
        module,
        &graph,
        |it| it.leaves_memory,
        |function, op| {
            let address = match op {
                Op::Store { address, .. } => *address,
                Op::Intrinsic(
                    Intrinsic::MemCopy | Intrinsic::MemSet | Intrinsic::VaStart,
                    args,
                ) => args[0],
                _ => return Verdict::AsCallee,
            };
            let is_own_slot = |object: Value| matches!(function[object].op, Op::Alloca { .. });
            if object_of(function, address).is_some_and(is_own_slot) {
                Verdict::Innocent
            } else {
                Verdict::Guilty
            }
        },
    );
    for index in 0..module.functions.len() {
        let symbol = module.functions[index].symbol;
        module[symbol].attributes.nounwind |= !may_throw[index];
        module[symbol].attributes.leaves_memory |= !may_write[index];
    }
    let mut functions = std::mem::take(&mut module.functions);
    functions.iter_mut().for_each(|function| remove_needless_invokes(module, function));
    module.functions = functions;
}

enum Verdict {
    Innocent,
    Guilty,
    /// Innocent, unless it is a call of a guilty function.
    AsCallee,
}

fn blame(
    module: &Module,
    graph: &CallGraph,
    is_declared_innocent: fn(Attributes) -> bool,
    judge: impl Fn(&Function, &Op) -> Verdict,
) -> Vec<bool> {
    let mut guilty = Vec::new();
    let mut callers = vec![Vec::new(); module.functions.len()];
    for (index, function) in module.functions.iter().enumerate() {
        for op in function.instructions().map(|value| &function[value].op) {
            match (judge(function, op), op.call()) {
                (Verdict::Guilty, _) => guilty.push(index),
                (Verdict::AsCallee, Some(call)) => match function.as_symbol(call.callee) {
                    Some(callee) if is_declared_innocent(module[callee].attributes) => {}
                    Some(callee) if let Some(callee) = graph.index(callee) => {
                        callers[callee].push(index)
                    }
                    _ => guilty.push(index),
                },
                _ => {}
            }
        }
    }
    reached(guilty, &callers)
}

fn catches_everything(function: &Function, pad: Block) -> bool {
    let landing = function[pad].instructions[function.phis(pad).len()];
    matches!(&function[landing].op, Op::LandingPad { clauses, .. } if clauses.contains(&Clause::Catch(None)))
}

/// Whether an instruction is a call that an exception may come out of.
pub fn may_throw(module: &Module, function: &Function, op: &Op) -> bool {
    let callee = |call: &Call| function.as_symbol(call.callee);
    op.call().is_some_and(|call| callee(call).is_none_or(|it| !module[it].attributes.nounwind))
}

fn remove_needless_invokes(module: &Module, function: &mut Function) {
    if function.personality.is_none() {
        return;
    }
    for block in function.layout.clone() {
        let terminator = function.terminator(block);
        let op = &function[terminator].op;
        if let Op::Invoke { call, normal, .. } = op
            && !may_throw(module, function, op)
        {
            let (call, jump) = (Op::Call(call.clone()), Op::Jump(*normal));
            function[terminator].op = call;
            let jump = function.new_value(jump, Type::Void, function[terminator].origin);
            function[block].instructions.push(jump);
        }
    }
    function.remove_unreachable_blocks();
}
