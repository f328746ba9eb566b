//! Removes moves that the allocator leaves because it gives a value one home for its whole life.
//!
//! A slot that was just stored or loaded is read from the register instead. A result that is worked
//! out in one register, only to be moved to another, is worked out in that one.

use super::code::{Code, Inst, Label, Op, Operand};
use super::target::{Register, RegisterSet, Target};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

/// How many instructions back a move looks for what made its source.
const REACH: usize = 12;

pub fn remove_needless_moves(code: &mut Code, target: &Target) {
    read_slots_from_registers(code, target);
    let live_in = live_registers(code, target);
    for &label in &code.flow {
        let block = &mut code.blocks[label];
        if !block.insts.iter().any(|inst| register_move(inst).is_some()) {
            continue;
        }
        let mut live = live_after(&block.successors, &live_in);
        let mut is_removed = vec![false; block.insts.len()];
        for index in (0..block.insts.len()).rev() {
            is_removed[index] = match register_move(&block.insts[index]) {
                Some((to, from)) if to == from => true,
                Some((to, from)) if !(live | target.always_live()).contains(from) => {
                    compute_in_place(&mut block.insts[..index], to, from, target)
                }
                _ => false,
            };
            if !is_removed[index] {
                live = Effect::of(&block.insts[index], target).live_before(live);
            }
        }
        let mut is_removed = is_removed.into_iter();
        block.insts.retain(|_| is_removed.next() == Some(false));
    }
}

fn register_move(inst: &Inst) -> Option<(Register, Register)> {
    match (&inst.op, &*inst.outputs, &*inst.inputs) {
        (Op::Move, &[Operand::Register(to)], &[Operand::Register(from)]) => Some((to, from)),
        _ => None,
    }
}

fn read_slots_from_registers(code: &mut Code, target: &Target) {
    /// Pairs of a slot and a register that hold the same value.
    type Twins = SmallVec<[[Operand; 2]; 2]>;

    let mut at_end: SecondaryMap<Label, Twins> = SecondaryMap::with_capacity(code.blocks.len());
    for &label in &code.flow {
        let block = &mut code.blocks[label];
        let mut twins = match *block.predecessors {
            [only] if !block.is_addressed => at_end[only].clone(),
            _ => Twins::new(),
        };
        for inst in &mut block.insts {
            for input in &mut inst.inputs {
                *input = twins.iter().find(|pair| pair[0] == *input).map_or(*input, |pair| pair[1]);
            }
            twins
                .retain(|pair| !inst.is_call() && !inst.outputs.iter().any(|it| pair.contains(it)));
            if let (Op::Move, &[to], &[from]) = (&inst.op, &*inst.outputs, &*inst.inputs)
                && let (slot @ Operand::Spill(_), Operand::Register(register))
                | (Operand::Register(register), slot @ Operand::Spill(_)) = (to, from)
                && target.words.allocatable.contains(register)
                && !code.frame.saved_registers().any(|saved| slot == Operand::Spill(saved.1))
            {
                twins.truncate(REACH);
                twins.push([slot, Operand::Register(register)]);
            }
        }
        at_end[label] = twins;
    }
}

fn registers(operands: &[Operand]) -> RegisterSet {
    let register = |operand: &Operand| match *operand {
        Operand::Register(register) => Some(register),
        _ => None,
    };
    operands.iter().filter_map(register).collect()
}

/// What some code does to the set of registers whose values matter, going backward through it.
#[derive(Clone, Copy, Default)]
struct Effect {
    overwritten: RegisterSet,
    read: RegisterSet,
}

impl Effect {
    fn of(inst: &Inst, target: &Target) -> Effect {
        let set = |registers: &[Register]| registers.iter().copied().collect::<RegisterSet>();
        let everything = RegisterSet(u64::MAX);
        let (overwritten, unlisted) = match &inst.op {
            // The first register is for the callee's address, which is an input.
            Op::Call { registers, .. } => (everything - target.callee_saved, set(&registers[1..])),
            Op::Return(registers) => (everything, set(registers) | target.callee_saved),
            _ => (registers(&inst.outputs), RegisterSet::EMPTY),
        };
        Effect { overwritten, read: registers(&inst.inputs) | unlisted }
    }

    fn live_before(self, after: RegisterSet) -> RegisterSet {
        (after - self.overwritten) | self.read
    }
}

fn live_after(successors: &[Label], live_in: &SecondaryMap<Label, RegisterSet>) -> RegisterSet {
    successors.iter().fold(RegisterSet::EMPTY, |live, &next| live | live_in[next])
}

fn live_registers(code: &Code, target: &Target) -> SecondaryMap<Label, RegisterSet> {
    let mut live_in = SecondaryMap::with_capacity(code.blocks.len());
    let mut effects: SecondaryMap<Label, Effect> = SecondaryMap::with_capacity(code.blocks.len());
    for &label in &code.flow {
        let whole = &mut effects[label];
        for inst in code[label].insts.iter().rev() {
            let effect = Effect::of(inst, target);
            whole.overwritten |= effect.overwritten;
            whole.read = effect.live_before(whole.read);
        }
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &label in code.flow.iter().rev() {
            let live = effects[label].live_before(live_after(&code[label].successors, &live_in));
            let is_new = std::mem::replace(&mut live_in[label], live) != live;
            // Blocks that lead forward to this one are still to come in this round.
            changed |= is_new && code[label].predecessors.len() > 1;
        }
    }
    live_in
}

/// Renames `from` to `to`, from where it was last written to the end, if `to` is free there.
fn compute_in_place(insts: &mut [Inst], to: Register, from: Register, target: &Target) -> bool {
    let floats = target.system_v.as_ref().map_or(RegisterSet::EMPTY, |it| it.floats.allocatable);
    let is_free = (target.words.allocatable | floats).contains(to);
    let (new, old) = (Operand::Register(to), Operand::Register(from));
    // Printing an instruction may use registers that are not allocated, so those cannot wait.
    let reach = if is_free { REACH } else { 1 };
    let Some(start) = insts.iter().rev().take(reach).position(|inst| inst.outputs.contains(&old))
    else {
        return false;
    };
    let (maker, rest) = insts.split_at_mut(insts.len() - start);
    let maker = maker.last_mut().expect("the instruction was found");
    let can_write = is_free
        || matches!(maker.op, Op::Move | Op::Load { .. })
        || to == target.words.results[0]
        || target.pinned.contains(&to);
    let saves = rest.iter().take_while(|inst| is_save_before(inst, maker)).count();
    let is_clear = |inst: &Inst| {
        !inst.is_call() && !inst.inputs.contains(&new) && !inst.outputs.contains(&new)
    };
    if floats.contains(to) != floats.contains(from)
        || !can_write
        || !rest[saves..].iter().all(is_clear)
    {
        return false;
    }
    maker.outputs[0] = new;
    let inputs = rest.iter_mut().flat_map(|inst| &mut inst.inputs);
    inputs.filter(|input| **input == old).for_each(|input| *input = new);
    let first = insts.len() - start - 1;
    insts[first..=first + saves].rotate_left(1);
    true
}

/// Whether `inst` stores a register in a slot, and could as well do so before `earlier`.
fn is_save_before(inst: &Inst, earlier: &Inst) -> bool {
    matches!(
        (&inst.op, &*inst.outputs, &*inst.inputs),
        (Op::Move, &[slot @ Operand::Spill(_)], &[saved @ Operand::Register(_)])
            if !earlier.inputs.contains(&slot) && !earlier.outputs.contains(&saved)
    )
}
