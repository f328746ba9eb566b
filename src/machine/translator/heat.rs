//! Chooses what to translate, from how often the interpreter has run each block.

use super::Translations;
use super::graph::Graph;
use crate::isa::semantics::Value;
use crate::machine::code::Code;
use crate::machine::interpreter::{Block, Interpreter};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// A function is hot once it has run this many steps, plus some for each byte of its code.
const HOT_STEPS: u64 = 500;
const HOT_STEPS_PER_BYTE: u64 = 1;
/// A *stray* is a block that is still interpreted after its function has been translated, such as an
/// exception handler. It is translated on its own once it has run this many times.
const HOT_STRAY_RUNS: u64 = 2_500;
/// What leaving translated code to call a function is worth, in steps of that function.
const STEPS_PER_EXIT: u64 = 100;

/// The graphs of the functions and strays that have grown hot.
pub(super) fn hot_graphs(
    interpreter: &mut Interpreter,
    code: &mut Code,
    done: &mut Translations,
    executed: &FxHashSet<u64>,
) -> Vec<Graph> {
    let starts = function_starts(&interpreter.blocks, code);
    let function_of = |address| starts.partition_point(|&start| start <= address) - 1;
    let (mut steps, mut strays) = (vec![0; starts.len()], Vec::new());
    for block in &interpreter.blocks {
        let function = function_of(block.address);
        steps[function] += block.runs * u64::from(block.steps);
        if let Some(callee) = callee_of(block, code) {
            steps[function_of(callee)] += STEPS_PER_EXIT * block.arrivals;
        }
        if block.runs >= HOT_STRAY_RUNS
            && block.entry.is_none()
            && done.roots.contains(&starts[function])
        {
            strays.push((Reverse(block.runs), block.address, block.arrivals));
        }
    }

    let (mut graphs, mut covered) = (Vec::new(), FxHashSet::default());
    // Among blocks that run equally often, the others are likely to follow the first.
    strays.sort_unstable();
    for (_, address, arrivals) in strays {
        let needs_own_entry = arrivals >= HOT_STRAY_RUNS || !covered.contains(&address);
        if needs_own_entry && done.roots.insert(address) {
            let hands_over = |code: &Code, address| interpreter.entry_at(code, address).is_some();
            let graph = Graph::discover(code, address, executed, &hands_over);
            covered.extend(graph.iter().flat_map(Graph::addresses));
            graphs.extend(graph);
        }
    }
    for (range, steps) in starts.windows(2).zip(steps) {
        let is_hot = steps >= HOT_STEPS + HOT_STEPS_PER_BYTE * (range[1] - range[0]);
        if is_hot && done.roots.insert(range[0]) {
            let graph = Graph::discover(code, range[0], executed, &|_, _| false);
            covered.extend(graph.iter().flat_map(Graph::addresses));
            graphs.extend(graph);
        }
    }

    // What is about to be translated starts counting afresh.
    for block in interpreter.blocks.iter_mut().filter(|block| covered.contains(&block.address)) {
        (block.runs, block.arrivals) = (block.runs.min(1), 0);
    }
    graphs
}

/// Every address that is named as a function or has been called, in order, and then the end of the text.
fn function_starts(blocks: &[Block], code: &Code) -> Vec<u64> {
    let callees = blocks.iter().filter_map(|block| callee_of(block, code));
    let named = code.binary.functions.iter().map(|function| function.range.start);
    let bounds = named.chain([0, code.binary.entry, code.size() as u32]);
    let mut starts: Vec<u64> =
        bounds.map(|offset| code.start + u64::from(offset)).chain(callees).collect();
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// The function that a block ends by calling, if it is always the same.
fn callee_of(block: &Block, code: &Code) -> Option<u64> {
    match code.decoded(block.last)?.callee()? {
        Value::Constant(address) => code.offset(address).map(|_| address),
        Value::Slot(_) => None,
    }
}
