//! Terminators, and the blocks that stand on edges to hold their moves.

use super::{Fact, Halves, Lowering, operation_bits, scalars};
use crate::codegen::code::{Block, Label, Op, Operand, Routine, Test};
use crate::ir::{self, BinaryOp, Predicate, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// A block that returns after at most this many instructions is cheaper to copy than to jump to.
const SHORT_RETURN: usize = 8;
/// How far back a branch on overflow looks for the operation that it is about.
const OVERFLOW_REACH: usize = 8;

impl Lowering<'_> {
    pub(super) fn lower_terminator(&mut self, block: ir::Block, value: Value) {
        match self.function[value].op {
            ir::Op::Jump(target) => self.jump(block, target, None),
            ir::Op::Branch { condition, if_true, if_false } => {
                self.branch(block, self.operand(condition), if_true, if_false);
            }
            ir::Op::Switch { value, default, ref cases } => {
                self.switch(block, value, default, cases)
            }
            ir::Op::IndirectJump { address, ref targets } => {
                self.emit(Op::IndirectJump, &[], &[self.operand(address)]);
                let mut successors: SmallVec<[Label; 2]> = SmallVec::new();
                for &target in targets {
                    self.name_phi_entries(block, target);
                    let label = self.label(target);
                    if !successors.contains(&label) {
                        successors.push(label);
                    }
                }
                self.code[self.current].successors = successors;
            }
            ir::Op::Invoke { ref call, normal, unwind } => {
                let pad = self.unwind_edge(block, unwind);
                self.values[value] = self.call(value, call, Some(pad));
                self.jump(block, normal, None);
                self.code[self.current].successors.push(pad);
            }
            ir::Op::Return(result) => self.give_back(result),
            ir::Op::Resume(exception) => {
                self.call_routine(Routine::Resume, &[self.operand(exception)]);
                self.emit(Op::Trap, &[], &[]);
            }
            _ => self.emit(Op::Trap, &[], &[]),
        }
    }

    /// A block's address may be taken before the block is reached.
    pub(super) fn label_indirect_targets(&mut self) {
        let function = self.function;
        for &block in &function.layout {
            if let ir::Op::IndirectJump { targets, .. } = &function[function.terminator(block)].op {
                for &target in targets {
                    let label = self.label(target);
                    self.code[label].is_addressed = true;
                    self.code[label].params.clear();
                }
            }
        }
    }

    /// With a return of its own, a path that needs no frame does not meet one that has it.
    pub(super) fn is_copied_into_predecessors(&self, block: ir::Block) -> bool {
        let function = self.function;
        let instructions = &function[block].instructions;
        let is_light = |&value: &Value| {
            !matches!(function[value].op, ir::Op::Call(_) | ir::Op::LandingPad { .. })
        };
        self.optimize
            && matches!(function[function.terminator(block)].op, ir::Op::Return(_))
            && self.cfg.predecessors(block).len() > 1
            && !self.heats.of_block(block).is_cold
            && instructions.len() <= SHORT_RETURN
            && instructions.iter().all(is_light)
    }

    /// Where phis make the edges into a landing pad differ, each edge receives the exception.
    pub(super) fn landing_pad_after_phis(&self, block: ir::Block) -> Option<Value> {
        let phis = self.function.phis(block).len();
        let first = self.function[block].instructions[phis];
        (phis > 0 && matches!(self.function[first].op, ir::Op::LandingPad { .. })).then_some(first)
    }

    fn phi_entry(&mut self, phi: Value, from: ir::Block) -> Halves {
        let ir::Op::Phi(entries) = &self.function[phi].op else { unreachable!("it is a phi") };
        let value = match entries.as_slice() {
            few if few.len() <= 8 => few.iter().find(|entry| entry.0 == from).map(|entry| entry.1),
            many => {
                let index =
                    self.phi_entries.entry(phi).or_insert_with(|| many.iter().copied().collect());
                index.get(&from).copied()
            }
        };
        self.halves(value.expect("a phi has an entry for each predecessor"))
    }

    /// Makes a block's phis other names for what they receive along one edge.
    fn name_phi_entries(&mut self, from: ir::Block, to: ir::Block) {
        for &phi in self.function.phis(to) {
            self.values[phi] = self.phi_entry(phi, from);
        }
    }

    fn jump(&mut self, from: ir::Block, to: ir::Block, exception: Option<Halves>) {
        if self.is_copied_into_predecessors(to) {
            self.name_phi_entries(from, to);
            return self.lower_body(to);
        }
        let label = self.label(to);
        let mut args = Vec::new();
        for &phi in self.function.phis(to) {
            args.extend(&self.phi_entry(phi, from)[..scalars(self.function[phi].ty).count()]);
        }
        args.extend(exception.iter().flatten());
        self.emit(Op::Jump, &[], &args);
        self.code[self.current].successors = smallvec![label];
    }

    /// Where a branch must go to reach `to`.
    fn edge(&mut self, from: ir::Block, to: ir::Block) -> Label {
        if self.cfg.predecessors(to).len() == 1 && self.function.phis(to).is_empty() {
            return self.label(to);
        }
        self.edge_block(from, to, None)
    }

    fn unwind_edge(&mut self, from: ir::Block, to: ir::Block) -> Label {
        let label = match self.landing_pad_after_phis(to) {
            Some(pad) => self.edge_block(from, to, Some(pad)),
            None => self.label(to),
        };
        self.code[label].is_addressed = true;
        label
    }

    fn edge_block(&mut self, from: ir::Block, to: ir::Block, pad: Option<Value>) -> Label {
        let heat = self.heats.of_edge(from, to);
        let insts = Vec::with_capacity(1);
        let label = self.code.blocks.push(Block { insts, heat, ..Block::default() });
        self.edges[from].push(label);
        let resumed = (self.current, self.source);
        self.current = label;
        let exception = pad.map(|pad| {
            self.source = Some(pad);
            self.receive_exception(pad)
        });
        self.jump(from, to, exception);
        (self.current, self.source) = resumed;
        label
    }

    fn branch(
        &mut self,
        block: ir::Block,
        condition: Operand,
        if_true: ir::Block,
        if_false: ir::Block,
    ) {
        if if_true == if_false {
            return self.jump(block, if_true, None);
        }
        match self.fact(condition) {
            Fact::Answer { test, when, operands } => {
                self.emit(Op::Branch { test, when }, &[], &operands)
            }
            Fact::Overflow { op, operands, result } if self.take_back(op, result) => {
                self.emit(Op::BranchOnOverflow(op), &[result], &operands);
            }
            _ => {
                let test = Test { predicate: Predicate::Ne, bits: 32 };
                self.emit(Op::Branch { test, when: true }, &[], &[condition, Operand::Int(0)]);
            }
        }
        let successors = smallvec![self.edge(block, if_true), self.edge(block, if_false)];
        self.code[self.current].successors = successors;
    }

    /// Removes the recent instruction that computes `result`, unless something has read that since.
    fn take_back(&mut self, op: BinaryOp, result: Operand) -> bool {
        let insts = &mut self.code[self.current].insts;
        for index in (0..insts.len()).rev().take(OVERFLOW_REACH) {
            if insts[index].inputs.contains(&result) {
                break;
            }
            if matches!(insts[index].op, Op::Binary(found, _) if found == op)
                && insts[index].outputs[0] == result
            {
                insts.remove(index);
                return true;
            }
        }
        false
    }

    fn switch(
        &mut self,
        block: ir::Block,
        value: Value,
        default: ir::Block,
        cases: &[(i64, ir::Block)],
    ) {
        let ty = self.function[value].ty;
        let mut targets = vec![default];
        let mut indices: FxHashMap<ir::Block, u32> = FxHashMap::default();
        let mut numbered = Vec::with_capacity(cases.len());
        for &(case, target) in cases.iter().filter(|case| case.1 != default) {
            let index = *indices.entry(target).or_insert_with(|| {
                targets.push(target);
                targets.len() as u32 - 1
            });
            numbered.push((if ty.bits() < 32 { ty.unsigned(case) as i64 } else { case }, index));
        }
        if numbered.is_empty() {
            return self.jump(block, default, None);
        }
        numbered.sort_unstable();
        // A jump table's index must have nothing in its high half.
        let key = self.extend(self.operand(value), if ty == Type::I32 { 32 } else { 64 }, false);
        self.emit(Op::Switch { bits: operation_bits(ty), cases: numbered }, &[], &[key]);
        let successors = targets.into_iter().map(|target| self.edge(block, target)).collect();
        self.code[self.current].successors = successors;
    }
}
