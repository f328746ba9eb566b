//! Runs one instruction, one micro-operation after another. It is the slow and complete engine:
//! only here are ports served, faults raised and the serial ALU used.

use super::fault::{Fault, FaultKind};
use super::minios::{Interruption, PORTS};
use super::{Alu, Machine, Status, serial};
use crate::isa::semantics::{Address, BinaryOp, MicroOp, UnaryOp, Value, slot};
use std::rc::Rc;

/// The registers and temporaries.
struct Slots<'a>(&'a mut [u64; 256]);

impl Slots<'_> {
    fn get(&self, value: Value) -> u64 {
        match value {
            Value::Slot(slot) => self.0[usize::from(slot)],
            Value::Constant(constant) => constant,
        }
    }

    fn address(&self, at: Address) -> u64 {
        self.0[usize::from(at.base)].wrapping_add(at.offset)
    }

    /// Carries out an operation that writes a slot. Loads go through `load`.
    fn compute(
        &mut self,
        op: MicroOp,
        alu: Alu,
        mut load: impl FnMut(u64, u8) -> Result<u64, Interruption>,
    ) -> Result<(), Interruption> {
        let (to, result) = match op {
            MicroOp::Move { to, from } => (to, self.get(from)),
            MicroOp::Unary { op, to, from } => (to, op.apply(self.get(from))),
            MicroOp::Binary { op, to, left, right } => (to, self.binary(alu, op, left, right)?),
            MicroOp::Select { to, condition, yes, no } => {
                (to, self.get(if self.get(condition) != 0 { yes } else { no }))
            }
            MicroOp::Load { to, from, signed } => {
                let (word, bytes) = (load(self.address(from), from.bytes)?, from.bytes);
                let extend = if signed {
                    UnaryOp::SignExtend { bytes }
                } else {
                    UnaryOp::ZeroExtend { bytes }
                };
                (to, extend.apply(word))
            }
            _ => return Ok(()),
        };
        self.0[usize::from(to)] = result;
        Ok(())
    }

    fn binary(&self, alu: Alu, op: BinaryOp, left: Value, right: Value) -> Result<u64, FaultKind> {
        let (left, right) = (self.get(left), self.get(right));
        let result = match alu {
            Alu::Fast => op.apply(left, right),
            Alu::Serial => serial::apply(op, left, right),
        };
        result.ok_or(FaultKind::DivisionByZero)
    }
}

impl Machine {
    /// Runs the next instruction. If it cannot be completed, nothing has changed.
    pub(super) fn step(&mut self) -> Result<(), Status> {
        self.attempt(Some(self.cpu.steps)).map_err(|interruption| match interruption {
            Interruption::NotNow => Status::WaitingForInput,
            Interruption::Fault(kind) => Status::Faulted(Rc::new(self.explain(kind))),
        })
    }

    /// Runs the next instruction on behalf of translated code, if the controller need not know.
    pub(super) fn step_in_passing(&mut self) -> bool {
        !self.must_drain() && self.attempt(None).is_ok()
    }

    fn attempt(&mut self, steps: Option<u64>) -> Result<(), Interruption> {
        let input_position = self.os.input_position;
        self.execute(steps).inspect_err(|_| self.os.input_position = input_position)
    }

    fn execute(&mut self, steps: Option<u64>) -> Result<(), Interruption> {
        let Machine { cpu, memory, os, world, code, alu, .. } = self;
        let instruction = code.fetch(cpu.pc)?;
        let (mut slots, mut next) = (Slots(&mut cpu.slots), instruction.next);
        for &op in &instruction.ops {
            match op {
                MicroOp::Probe { at } if PORTS.contains(&slots.address(at)) => {}
                MicroOp::Probe { at } => _ = memory.write(slots.address(at), at.bytes.into())?,
                MicroOp::Store { to, from } => match (slots.address(to), slots.get(from)) {
                    (port, value) if PORTS.contains(&port) => {
                        os.store(port, to.bytes, value, memory, world, steps)?;
                    }
                    (address, value) => memory.store(address, to.bytes, value)?,
                },
                MicroOp::Trap { condition } if slots.get(condition) != 0 => Err(FaultKind::Trap)?,
                MicroOp::Branch { op, left, right, target } => {
                    if slots.binary(*alu, op, left, right)? != 0 {
                        next = slots.get(target);
                    }
                }
                MicroOp::Jump { target } => next = slots.get(target),
                _ => slots.compute(op, *alu, |address, bytes| match PORTS.contains(&address) {
                    true => os.load(address, world, steps),
                    false => Ok(memory.load(address, bytes)?),
                })?,
            }
        }
        self.interpreter.count(cpu.pc, 1);
        (cpu.previous_pc, cpu.pc) = (cpu.pc, next);
        cpu.steps += 1;
        Ok(())
    }

    fn explain(&self, kind: FaultKind) -> Fault {
        let (pc, layout) = (self.cpu.pc, self.layout());
        let kind = match (kind, self.code.decoded(self.cpu.previous_pc)) {
            (FaultKind::RanOffTheEnd, Some(previous)) if pc != layout.text.end => {
                FaultKind::BadJump { target: pc, is_return: previous.is_return() }
            }
            (kind, _) => kind.refine(layout, self.cpu.slots[usize::from(slot::SP)]),
        };
        Fault { kind, backtrace: self.backtrace() }
    }

    /// What the next instruction will ask of the ALU: each operation, with its two operands.
    pub fn next_operations(&self) -> Vec<(BinaryOp, u64, u64)> {
        let (mut scratch, mut operations) = (self.cpu.slots, Vec::new());
        let mut slots = Slots(&mut scratch);
        for op in self.code.decode(self.cpu.pc).into_iter().flat_map(|instruction| instruction.ops)
        {
            if let MicroOp::Binary { op, left, right, .. }
            | MicroOp::Branch { op, left, right, .. } = op
            {
                operations.push((op, slots.get(left), slots.get(right)));
            }
            let load = |address, bytes| Ok(self.memory.load(address, bytes)?);
            if slots.compute(op, Alu::Fast, load).is_err() {
                break;
            }
        }
        operations
    }
}
