//! Inlining, callees first. Only calls that may run often are inlined: those in a loop, and those
//! in a function that recursion, a loop or a pointer reaches. Inlining the others would gain
//! nothing. A small recursive function is
//! also inlined into itself, a bounded number of times.
//!
//! Needs: the call graph, loops, and cold blocks.

mod splice;

use super::call_graph::{CallGraph, reached};
use super::edit;
use crate::diagnostics::InlinedCall;
use crate::ir::{Block, Cfg, Dominators, Function, Intrinsic, Loops, Module, Op, Value};
use cranelift_entity::SecondaryMap;

/// The weights, in instructions, up to which a callee is inlined.
const SMALL: usize = 25;
const SMALL_IN_A_LOOP: usize = 70;
const SMALL_AND_RECURSIVE: usize = 40;
const RECURSION_DEPTH: usize = 2;
/// A caller stops growing once it has gained this much plus its own weight.
const GROWTH: usize = 200;
/// Large slots would make every frame of a recursive caller large.
const LARGEST_SLOT: u64 = 128;

pub fn run(module: &mut Module) {
    let graph = CallGraph::new(module);
    let (order, recursive) = graph.bottom_up();
    let in_loop: Vec<_> = module.functions.iter().map(blocks_in_loops).collect();
    let runs_often = runs_often(module, &graph, recursive, &in_loop);
    let mut weights: Vec<_> =
        module.functions.iter().map(|it| inlinable_weight(module, it)).collect();
    let mut history = std::mem::take(&mut module.inlined_calls);
    for index in order {
        let placeholder = Function::new(module.functions[index].symbol, Default::default());
        let mut caller = std::mem::replace(&mut module.functions[index], placeholder);
        let mut budget = GROWTH + edit::weight(&caller, &caller.layout);
        splice::inline_calls(module, &mut history, &mut caller, |caller, block, op| {
            let callee = graph.callee(caller, op).filter(|&callee| callee != index)?;
            let (weight, body) = (weights[callee]?, &module.functions[callee]);
            let limit = match (in_loop[index][block], runs_often[index]) {
                _ if caller[block].is_cold => None,
                (true, _) => Some(SMALL_IN_A_LOOP),
                (_, runs_often) => runs_often.then_some(SMALL),
            };
            if !module[body.symbol].attributes.always_inline {
                budget = budget.checked_sub(weight).filter(|_| Some(weight) <= limit)?;
            }
            Some(body)
        });
        if graph.callees[index].contains(&index) {
            unroll_recursion(module, &mut history, &mut caller);
        }
        weights[index] = inlinable_weight(module, &caller);
        module.functions[index] = caller;
    }
    module.inlined_calls = history;
}

fn unroll_recursion(module: &Module, history: &mut Vec<InlinedCall>, function: &mut Function) {
    let Some(weight) = inlinable_weight(module, function).filter(|&it| it <= SMALL_AND_RECURSIVE)
    else {
        return;
    };
    let original = function.clone();
    let mut budget = GROWTH;
    for _ in 0..RECURSION_DEPTH {
        splice::inline_calls(module, history, function, |caller, block, op| {
            let is_recursive = caller.as_symbol(op.call()?.callee) == Some(original.symbol);
            budget =
                budget.checked_sub(weight).filter(|_| is_recursive && !caller[block].is_cold)?;
            Some(&original)
        });
    }
}

fn blocks_in_loops(function: &Function) -> SecondaryMap<Block, bool> {
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let mut in_loop = SecondaryMap::new();
    function.layout.iter().for_each(|&block| in_loop[block] = loops.depth(block) > 0);
    in_loop
}

fn runs_often(
    module: &Module,
    graph: &CallGraph,
    mut seeds: Vec<usize>,
    in_loop: &[SecondaryMap<Block, bool>],
) -> Vec<bool> {
    // Without a `main`, this is a library, and any of its functions may be called in a loop.
    if module.find("main").is_none_or(|main| !module[main].is_defined) {
        return vec![true; module.functions.len()];
    }
    seeds
        .extend(module.globals.iter().flat_map(|it| it.symbols()).filter_map(|it| graph.index(it)));
    for (function, in_loop) in module.functions.iter().zip(in_loop) {
        for &block in &function.layout {
            for op in function[block].instructions.iter().map(|&value| &function[value].op) {
                let called_once = op.call().map(|call| call.callee).filter(|_| !in_loop[block]);
                op.for_each_operand(|operand| {
                    let symbol =
                        function.as_symbol(operand).filter(|_| Some(operand) != called_once);
                    seeds.extend(symbol.and_then(|symbol| graph.index(symbol)));
                });
            }
        }
    }
    reached(seeds, &graph.callees)
}

/// A function's weight, or `None` if it needs a frame of its own.
fn inlinable_weight(module: &Module, function: &Function) -> Option<usize> {
    let needs_frame = |value: Value| match function[value].op {
        Op::Alloca { shape } => module.shapes.size(shape) > LARGEST_SLOT,
        Op::Intrinsic(Intrinsic::VaStart | Intrinsic::FrameAddress | Intrinsic::UnwindInit, _) => {
            true
        }
        Op::DynamicAlloca { .. } | Op::IndirectJump { .. } => true,
        _ => false,
    };
    let attributes = module[function.symbol].attributes;
    let stays = attributes.noinline || attributes.cold || attributes.noreturn;
    let can_move = function.personality.is_none() && !function.instructions().any(needs_frame);
    (can_move && !stays).then(|| edit::weight(function, &function.layout))
}
