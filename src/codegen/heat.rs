//! Guesses how often each block runs, for one run of its function.
//!
//! A block is cold if the front end says so, if it leads only to a dead end, or if only cold blocks
//! lead to it. Frequencies then flow forward: a branch shares its own among its targets, giving
//! little to a cold one or to a way out of a loop, and a loop multiplies what enters it.

use crate::ir::{Block, Cfg, Dominators, Function, Loops, Module, Op, Value};
use cranelift_entity::SecondaryMap;

const TURNS_OF_A_LOOP: f32 = 8.0;
const COLD_SHARE: f32 = 1.0 / 64.0;
/// Keeps a long run of early exits, or a deep nest of loops, within what sums can tell apart.
const LEAST: f32 = 1.0 / 4096.0;
const MOST: f32 = 1e9;

#[derive(Clone, Copy, Debug, Default)]
pub struct Heat {
    pub frequency: f32,
    pub loop_depth: u32,
    pub is_cold: bool,
}

pub struct Heats {
    blocks: SecondaryMap<Block, Heat>,
    /// The sum of the shares of a block's edges.
    shares: SecondaryMap<Block, f32>,
}

impl Heats {
    pub fn new(module: &Module, function: &Function, cfg: &Cfg) -> Heats {
        let loops = Loops::new(cfg, &Dominators::new(cfg));
        let mut heats = Heats { blocks: SecondaryMap::new(), shares: SecondaryMap::new() };
        cfg.order.iter().for_each(|&block| heats.blocks[block].loop_depth = loops.depth(block));
        heats.find_cold_blocks(module, function, cfg);

        heats.blocks[function.entry()].frequency = 1.0;
        for &block in &cfg.order {
            let is_header = loops.innermost(block).is_some_and(|at| loops.all[at].header == block);
            let turns = if is_header { TURNS_OF_A_LOOP } else { 1.0 };
            let frequency = &mut heats.blocks[block].frequency;
            *frequency = (*frequency * turns).clamp(LEAST, MOST);
            let successors = function.successors(block);
            heats.shares[block] = successors.iter().map(|&to| heats.share(block, to)).sum();
            for &to in successors.iter().filter(|&&to| cfg.rank(to) > cfg.rank(block)) {
                heats.blocks[to].frequency += heats.of_edge(block, to).frequency;
            }
        }
        heats
    }

    fn find_cold_blocks(&mut self, module: &Module, function: &Function, cfg: &Cfg) {
        let is_rare = |&value: &Value| match &function[value].op {
            Op::LandingPad { .. } => true,
            op => op
                .call()
                .and_then(|call| function.as_symbol(call.callee))
                .is_some_and(|callee| module[callee].attributes.cold),
        };
        for &block in &cfg.order[1..] {
            let mut earlier =
                cfg.predecessors(block).iter().filter(|&&from| cfg.rank(from) < cfg.rank(block));
            self.blocks[block].is_cold = function[block].is_cold
                || earlier.all(|&from| self.blocks[from].is_cold)
                || function[block].instructions.iter().any(is_rare);
        }
        for &block in cfg.order[1..].iter().rev() {
            let returns = matches!(function[function.terminator(block)].op, Op::Return(_));
            let leads_to_cold =
                function.successors(block).iter().all(|&to| self.blocks[to].is_cold);
            self.blocks[block].is_cold |= leads_to_cold && !returns;
        }
    }

    fn share(&self, from: Block, to: Block) -> f32 {
        let (from, to) = (self.blocks[from], self.blocks[to]);
        if to.is_cold && !from.is_cold {
            COLD_SHARE
        } else if to.loop_depth < from.loop_depth {
            1.0 / (TURNS_OF_A_LOOP - 1.0)
        } else {
            1.0
        }
    }

    pub fn of_block(&self, block: Block) -> Heat {
        self.blocks[block]
    }

    pub fn of_edge(&self, from: Block, to: Block) -> Heat {
        let share = self.share(from, to) / self.shares[from];
        let (from, to) = (self.blocks[from], self.blocks[to]);
        Heat {
            frequency: from.frequency * share,
            loop_depth: from.loop_depth.min(to.loop_depth),
            is_cold: from.is_cold || to.is_cold,
        }
    }
}
