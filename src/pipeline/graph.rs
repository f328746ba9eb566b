//! The control-flow graphs of a module, ready to draw.

use crate::diagnostics::{Role, Span};
use crate::ir::{self, Block, Function, LocalNames, Module, Op};
use crate::views::MappedText;
use cranelift_entity::SecondaryMap;
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct FunctionGraph {
    pub name: String,
    pub span: Span,
    /// The entry is first.
    pub blocks: Vec<GraphBlock>,
    pub edges: Vec<GraphEdge>,
}

#[derive(Clone, Debug)]
pub struct GraphBlock {
    pub label: String,
    pub instructions: MappedText,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GraphEdge {
    /// Indices into the function's blocks.
    pub from: usize,
    pub to: usize,
    /// "true", "false", "unwind", a case's value, or nothing.
    pub label: String,
    /// Whether only an exception takes it.
    pub unwind: bool,
}

pub fn graphs(module: &Module) -> Vec<FunctionGraph> {
    let graph = |(function, texts): (&Function, Vec<MappedText>)| {
        let names = LocalNames::new(function);
        let block = |(&block, instructions)| GraphBlock {
            label: names.block(block).to_string(),
            instructions,
        };
        FunctionGraph {
            name: module[function.symbol].name.clone(),
            span: function.span,
            blocks: function.layout.iter().zip(texts).map(block).collect(),
            edges: edges(module, function),
        }
    };
    module.functions.iter().zip(ir::print_blocks(module)).map(graph).collect()
}

fn edges(module: &Module, function: &Function) -> Vec<GraphEdge> {
    let mut positions: SecondaryMap<Block, usize> = SecondaryMap::new();
    function.layout.iter().enumerate().for_each(|(at, &block)| positions[block] = at);
    let mut edges = Vec::new();
    for (from, &block) in function.layout.iter().enumerate() {
        let terminator = &function[function.terminator(block)];
        for (index, target) in terminator.op.successors().into_iter().enumerate() {
            let (label, unwind) = match (&terminator.op, index) {
                (Op::Invoke { .. }, 1) => ("unwind".to_owned(), true),
                (Op::Branch { .. }, 0) => {
                    let is_mechanism = terminator.origin.role == Role::ExceptionHandling;
                    ("true".to_owned(), is_mechanism && tests_raised_flag(module, function, block))
                }
                (Op::Branch { .. }, _) => ("false".to_owned(), false),
                (Op::Switch { cases, .. }, _) => (
                    cases.get(index).map_or("default".to_owned(), |case| case.0.to_string()),
                    false,
                ),
                _ => (String::new(), false),
            };
            edges.push(GraphEdge { from, to: positions[target], label, unwind });
        }
    }
    edges
}

/// Whether a block ends by loading the flags scheme's flag, comparing it and branching.
fn tests_raised_flag(module: &Module, function: &Function, block: Block) -> bool {
    let [.., load, _, _] = function[block].instructions[..] else { return false };
    let Op::Load { address, .. } = function[load].op else { return false };
    function.as_symbol(address).is_some_and(|symbol| module[symbol].name == ir::RAISED_FLAG)
}
