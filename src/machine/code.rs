//! The program's instructions as micro-operations, each decoded the first time it is needed.
//!
//! Code is read-only, so what has been decoded never goes stale.

use super::fault::FaultKind;
use super::memory::Memory;
use crate::isa::Isa;
use crate::isa::semantics::{Instance, MicroOp, MicroOps, Value, slot};
use crate::toolchain::Binary;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub(super) struct Instruction {
    pub address: u64,
    /// The address after it.
    pub next: u64,
    pub ops: MicroOps,
}

impl Instruction {
    /// Where it goes if it is a call: a jump that leaves its own successor in `RA`.
    pub fn callee(&self) -> Option<Value> {
        let Some(&MicroOp::Jump { target }) = self.ops.last() else { return None };
        let links = |op: &MicroOp| matches!(*op, MicroOp::Move { to: slot::RA, from: Value::Constant(to) } if to == self.next);
        self.ops.iter().any(links).then_some(target)
    }

    pub fn is_return(&self) -> bool {
        self.ops.last() == Some(&MicroOp::Jump { target: Value::Slot(slot::RA) })
    }

    pub fn loads(&self) -> bool {
        self.ops.iter().any(|op| matches!(op, MicroOp::Load { .. }))
    }

    pub fn stores(&self) -> bool {
        self.ops.iter().any(|op| matches!(op, MicroOp::Store { .. }))
    }

    /// Whether the next instruction of the same function is always the one after it.
    pub fn falls_through(&self) -> bool {
        !self.ends_block() || self.callee().is_some()
    }

    /// Whether control may go anywhere but to the next instruction.
    pub fn ends_block(&self) -> bool {
        matches!(self.ops.last(), Some(MicroOp::Jump { .. } | MicroOp::Branch { .. }))
    }
}

pub(super) struct Code {
    pub isa: Rc<Isa>,
    pub binary: Rc<Binary>,
    pub start: u64,
    pub breakpoints: FxHashSet<u64>,
    text: Vec<u8>,
    /// For each byte of the text, one more than the index of the instruction that starts there, or 0.
    index: Vec<u32>,
    instructions: Vec<Rc<Instruction>>,
}

impl Code {
    pub fn new(isa: Rc<Isa>, binary: Rc<Binary>, memory: &Memory) -> Code {
        let size = (memory.layout.text.end - memory.start()) as usize;
        Code {
            isa,
            binary,
            start: memory.start(),
            breakpoints: FxHashSet::default(),
            text: memory.bytes[..size].to_vec(),
            index: vec![0; size],
            instructions: Vec::new(),
        }
    }

    /// The size of the text in bytes.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// An address's offset in the text, if it is in the text.
    pub fn offset(&self, address: u64) -> Option<usize> {
        let offset = address.wrapping_sub(self.start);
        (offset < self.text.len() as u64).then_some(offset as usize)
    }

    /// The instruction at an address, if it has been fetched before.
    pub fn decoded(&self, address: u64) -> Option<&Rc<Instruction>> {
        let index = self.index[self.offset(address)?].checked_sub(1)?;
        Some(&self.instructions[index as usize])
    }

    pub fn fetch(&mut self, address: u64) -> Result<Rc<Instruction>, FaultKind> {
        if let Some(instruction) = self.decoded(address) {
            return Ok(instruction.clone());
        }
        let offset = self.offset(address).ok_or(FaultKind::RanOffTheEnd)?;
        let instruction = Rc::new(self.decode(address)?);
        self.instructions.push(instruction.clone());
        self.index[offset] = self.instructions.len() as u32;
        Ok(instruction)
    }

    pub fn decode(&self, address: u64) -> Result<Instruction, FaultKind> {
        let bytes = &self.text[self.offset(address).ok_or(FaultKind::RanOffTheEnd)?..];
        let decoded = self.isa.decode(bytes).map_err(|_| {
            let word = bytes.iter().take(self.isa.word_bytes() as usize).rev();
            FaultKind::UnknownInstruction {
                word: word.fold(0, |word, &byte| word << 8 | u64::from(byte)),
            }
        })?;
        let rule = &self.isa[decoded.rule];
        let no_meaning = || FaultKind::NoMeaning { mnemonic: rule.mnemonic.clone() };
        let (constants, length) = (decoded.constants, decoded.length);
        let instance = Instance { fields: &decoded.values, constants, address, length };
        let ops = rule.semantics.as_ref().ok_or_else(no_meaning)?.lower(&instance);
        Ok(Instruction { address, next: address + u64::from(length), ops })
    }
}
