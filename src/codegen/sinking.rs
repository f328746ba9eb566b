//! Delays the instruction that makes a variable's next value until the jump that carries it.
//!
//! In `a[i++]`, and in a `for` loop over a range, the new value exists while the old one is still
//! needed. The two could not share a register, and every turn of the loop would end with a move.

use super::code::{Code, Inst, Label, Op, Operand, Temp};
use crate::ir::BinaryOp;
use cranelift_entity::SecondaryMap;

/// How many instructions before a jump are looked at.
const REACH: usize = 16;

#[derive(Clone, Copy, Default)]
struct Uses {
    by_jumps: u32,
    by_others: u32,
}

pub fn sink_into_jumps(code: &mut Code) {
    let mut uses: SecondaryMap<Temp, Uses> = SecondaryMap::with_capacity(code.temps.len());
    for inst in code.flow.iter().flat_map(|&label| &code[label].insts) {
        for temp in inst.reads() {
            let uses = &mut uses[temp];
            *(if matches!(inst.op, Op::Jump) {
                &mut uses.by_jumps
            } else {
                &mut uses.by_others
            }) += 1;
        }
    }
    // A step by a constant goes to each jump that carries it, wherever that is in its loop.
    let mut steps: SecondaryMap<Temp, Option<(Label, usize)>> = SecondaryMap::new();
    for index in 0..code.flow.len() {
        let label = code.flow[index];
        if matches!(code[label].terminator().op, Op::Jump) {
            sink_within_block(code, label, &uses);
            repeat_steps(code, label, &steps);
        }
        for (at, inst) in code[label].insts.iter().enumerate() {
            if let Some((sum, _)) = as_step(inst)
                && uses[sum].by_others == 0
            {
                steps[sum] = Some((label, at));
            }
        }
    }
}

/// For the addition of a constant, the new value and the old.
fn as_step(inst: &Inst) -> Option<(Temp, Temp)> {
    match (&inst.op, &*inst.outputs, &*inst.inputs) {
        (
            Op::Binary(BinaryOp::Add, _),
            &[Operand::Temp(new)],
            &[Operand::Temp(old), Operand::Int(_)],
        ) => Some((new, old)),
        _ => None,
    }
}

fn sink_within_block(code: &mut Code, label: Label, uses: &SecondaryMap<Temp, Uses>) {
    for (index, param) in code[code[label].successors[0]].params.clone().into_iter().enumerate() {
        let insts = &mut code[label].insts;
        let last = insts.len() - 1;
        let Some(next) = insts[last].inputs[index].temp().filter(|&next| uses[next].by_others == 0)
        else {
            continue;
        };
        let mut recent = (0..last).rev().take(REACH).take_while(|&at| !insts[at].is_call());
        let Some(at) = recent.find(|&at| insts[at].writes().any(|temp| temp == next)) else {
            continue;
        };
        let stepped = as_step(&insts[at]).map(|step| step.1);
        let is_old = |temp| temp == param || Some(temp) == stepped;
        let is_old_needed = insts[at + 1..last].iter().flat_map(Inst::reads).any(is_old);
        if is_old_needed && is_movable(&insts[at]) {
            insts[at..last].rotate_left(1);
        }
    }
}

/// Whether an instruction gives the same result, and no fault, wherever it stands.
fn is_movable(inst: &Inst) -> bool {
    matches!(inst.op, Op::Binary(op, _) if !op.is_division())
        && !inst.inputs.iter().any(|input| matches!(input, Operand::Register(_)))
}

/// The originals are left for the removal of dead code.
fn repeat_steps(code: &mut Code, label: Label, steps: &SecondaryMap<Temp, Option<(Label, usize)>>) {
    let mut jump = code[label].insts.pop().expect("a block has a terminator");
    for arg in &mut jump.inputs {
        let Some((sum, (home, at))) = arg.temp().and_then(|sum| Some((sum, steps[sum]?))) else {
            continue;
        };
        if code[home].heat.loop_depth == code[label].heat.loop_depth
            && code[label].heat.loop_depth > 0
        {
            let mut step = code[home].insts[at].clone();
            *arg = Operand::Temp(code.temps.push(code.temps[sum]));
            step.outputs[0] = *arg;
            code[label].insts.push(step);
        }
    }
    code[label].insts.push(jump);
}
