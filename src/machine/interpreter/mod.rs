//! The interpreter runs blocks of fused micro-operations.
//!
//! A block is decoded when control first reaches it, and goes up to the next jump, branch or
//! breakpoint. Fuel is charged once a block. An operation that would fault or touch a port ends the
//! block early, before its instruction has changed anything, and the rest of the charge is refunded.

mod execute;
mod fuse;

use super::code::Code;
use super::memory::Memory;
use super::{Cpu, Machine};
use execute::Exit;
use fuse::Op;
use rustc_hash::FxHashMap;

const MAX_BLOCK_STEPS: u32 = 200;

/// The engine that should go next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Stepper,
    Interpreter,
    Translated,
}

/// A way into translated code: an index in the function table, and where in that function to start.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub function: u32,
    pub label: u32,
}

#[derive(Default)]
pub(super) struct Block {
    pub address: u64,
    /// How many instructions it has.
    pub steps: u32,
    /// How many times it was entered, and how many of those were straight from translated code.
    pub runs: u64,
    pub arrivals: u64,
    pub entry: Option<Entry>,
    first_op: u32,
    /// The address of its last instruction.
    pub last: u64,
    /// With less fuel than this, the inner loop looks closer: `steps`, or the most there can be if
    /// translated code can be entered here.
    toll: u32,
}

pub(super) struct Interpreter {
    pub blocks: Vec<Block>,
    /// For each byte of the text, one more than the index of the block that starts there, or 0.
    index: Vec<u32>,
    ops: Vec<Op>,
    /// When counting, what each address's count lacks or has too much of after summing the blocks.
    corrections: Option<FxHashMap<u64, i64>>,
}

impl Interpreter {
    pub fn new(code: &Code, counting: bool) -> Interpreter {
        let corrections = counting.then(FxHashMap::default);
        Interpreter {
            blocks: Vec::new(),
            index: vec![0; code.size()],
            ops: Vec::new(),
            corrections,
        }
    }

    /// Runs until step `end` at the latest. With `yielding`, it stops at the next block that has
    /// been translated.
    fn run(
        &mut self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        code: &mut Code,
        end: u64,
        yielding: bool,
    ) -> Stop {
        loop {
            match self.execute(cpu, memory, end, yielding) {
                Exit::Translated => return Stop::Translated,
                Exit::LowFuel => return Stop::Stepper,
                Exit::NoBlock if self.build(code, cpu.pc).is_none() => return Stop::Stepper,
                Exit::NoBlock => {}
                Exit::Refused { block, address } => {
                    let (mut undone, last) = (address, self.blocks[block].last);
                    while let Some(instruction) = code.decoded(undone).filter(|_| undone <= last) {
                        cpu.steps -= 1;
                        self.count(undone, -1);
                        undone = instruction.next;
                    }
                    cpu.pc = address;
                    return Stop::Stepper;
                }
            }
        }
    }

    /// Decodes the block at an address, unless its first instruction is one for the stepper.
    fn build(&mut self, code: &mut Code, address: u64) -> Option<&mut Block> {
        let first_op = self.ops.len() as u32;
        let mut block = Block { address, first_op, last: address, ..Block::default() };
        let mut next = Some(address);
        while let Some(address) = next
            && block.steps < MAX_BLOCK_STEPS
            && !code.breakpoints.contains(&address)
            && let Ok(instruction) = code.fetch(address)
        {
            fuse::instruction(&instruction, &mut self.ops);
            (block.steps, block.last) = (block.steps + 1, address);
            next = (!instruction.ends_block()).then_some(instruction.next);
        }
        if block.steps == 0 {
            return None;
        }
        self.ops.extend(next.map(Op::jump));
        self.blocks.push(Block { toll: block.steps, ..block });
        self.index[code.offset(address)?] = self.blocks.len() as u32;
        self.blocks.last_mut()
    }

    /// The block that starts at an address, decoded now if need be.
    pub fn block_at(&mut self, code: &mut Code, address: u64) -> Option<&mut Block> {
        match self.index[code.offset(address)?] {
            0 => self.build(code, address),
            number => self.blocks.get_mut(number as usize - 1),
        }
    }

    pub fn entry_at(&self, code: &Code, address: u64) -> Option<Entry> {
        self.blocks[self.index[code.offset(address)?].checked_sub(1)? as usize].entry
    }

    /// Makes the interpreter yield when it reaches an address. An earlier entry there is kept.
    pub fn add_entry(&mut self, code: &mut Code, address: u64, entry: Entry) {
        if let Some(block) = self.block_at(code, address) {
            (block.entry, block.toll) = (block.entry.or(Some(entry)), u32::MAX);
        }
    }

    pub fn remove_entries(&mut self) {
        self.blocks.iter_mut().for_each(|block| (block.entry, block.toll) = (None, block.steps));
    }

    /// Drops every block, but not what it counted.
    pub fn forget(&mut self, code: &Code) {
        self.corrections = self.totals(code);
        for block in self.blocks.drain(..) {
            self.index[(block.address - code.start) as usize] = 0;
        }
        self.ops.clear();
    }

    /// Notes runs of an instruction that no block accounts for.
    pub fn count(&mut self, address: u64, times: i64) {
        if let Some(corrections) = &mut self.corrections {
            *corrections.entry(address).or_default() += times;
        }
    }

    fn totals(&self, code: &Code) -> Option<FxHashMap<u64, i64>> {
        let mut totals = self.corrections.clone()?;
        for block in &self.blocks {
            let following = |&address: &u64| Some(code.decoded(address)?.next);
            for address in
                std::iter::successors(Some(block.address), following).take(block.steps as usize)
            {
                *totals.entry(address).or_default() += block.runs as i64;
            }
        }
        Some(totals)
    }

    pub fn executions(&self, code: &Code) -> Vec<(u32, u64)> {
        let totals = self.totals(code).unwrap_or_default();
        let times = |offset| Some((offset, *totals.get(&(code.start + u64::from(offset)))? as u64));
        (0..code.size() as u32).filter_map(times).filter(|count| count.1 > 0).collect()
    }
}

impl Machine {
    /// Interprets toward step `end`, pausing now and then to have hot code translated.
    pub(super) fn interpret(&mut self, end: u64) -> Stop {
        let Machine { cpu, memory, code, interpreter, translator, .. } = self;
        let Some(translator) = translator else {
            return interpreter.run(cpu, memory, code, end, false);
        };
        let (start, yielding) = (cpu.steps, translator.is_worth_entering(end - cpu.steps));
        let pause = end.min(start + translator.patience() + u64::from(MAX_BLOCK_STEPS));
        let stop = interpreter.run(cpu, memory, code, pause, yielding);
        if translator.note_interpreted(cpu.steps - start) {
            self.translate_hot_code();
        }
        stop
    }
}
