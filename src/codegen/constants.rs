//! Moves constants out of loops, where an instruction needs them in a register.
//!
//! Only loops that make no call on their usual path gain by it: elsewhere the register would have
//! to be saved. A constant is set just before the outermost such loop around its use.

use super::code::{Code, Inst, Label, Op, Operand, TempData};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// Leaves most registers to the loop's own values.
const MOST_FOR_A_LOOP: usize = 10;

/// Whether the virtual CPU would need an extra instruction to give `inst` this input.
fn needs_register(inst: &Inst, index: usize) -> bool {
    let is_large = match inst.inputs[index] {
        Operand::Int(0) => return false,
        Operand::Int(number) => i32::try_from(number).is_err(),
        Operand::Symbol(..) => false,
        _ => return false,
    };
    match inst.op {
        Op::Binary(op, _) => is_large || op.is_float() || index == 0,
        Op::Compare(test) | Op::Branch { test, .. } => {
            is_large || test.predicate.is_float() || index == 0
        }
        Op::Overflows(_) | Op::BranchOnOverflow(_) => is_large || index == 0,
        Op::Store { .. } | Op::Select => true,
        _ => false,
    }
}

pub fn hoist_out_of_loops(code: &mut Code) {
    let mut hoisted: FxHashMap<Label, Vec<(Operand, Operand)>> = FxHashMap::default();
    let preheaders = find_preheaders(code);
    for index in 0..code.flow.len() {
        let label = code.flow[index];
        let Some(preheader) = preheaders[label] else { continue };
        if code[label].heat.frequency <= code[preheader].heat.frequency || code[label].heat.is_cold
        {
            continue;
        }
        let known = hoisted.entry(preheader).or_default();
        let mut insts = std::mem::take(&mut code[label].insts);
        for inst in &mut insts {
            for input in 0..inst.inputs.len() {
                if !needs_register(inst, input) {
                    continue;
                }
                let constant = inst.inputs[input];
                if known.len() < MOST_FOR_A_LOOP && known.iter().all(|known| known.0 != constant) {
                    let temp =
                        Operand::Temp(code.temps.push(TempData { is_float: false, source: None }));
                    let before = &mut code[preheader].insts;
                    before.insert(before.len() - 1, Inst::copy(temp, constant, inst.source));
                    known.push((constant, temp));
                }
                inst.inputs[input] = known
                    .iter()
                    .find(|known| known.0 == constant)
                    .map_or(constant, |known| known.1);
            }
        }
        code[label].insts = insts;
    }
}

/// For each block, the only way into the outermost loop around it that makes no call.
fn find_preheaders(code: &Code) -> SecondaryMap<Label, Option<Label>> {
    let ranks = code.ranks();
    let mut preheaders: SecondaryMap<Label, Option<Label>> = SecondaryMap::new();
    let mut visited_for: SecondaryMap<Label, Option<Label>> = SecondaryMap::new();
    for &header in &code.flow {
        let (mut pending, entrances): (Vec<Label>, Vec<Label>) =
            code[header].predecessors.iter().partition(|&&from| ranks[from] >= ranks[header]);
        if pending.is_empty() || entrances.len() != 1 || preheaders[header].is_some() {
            continue;
        }
        visited_for[header] = Some(header);
        let mut body = vec![header];
        let mut is_suitable = !code[header].has_call();
        while is_suitable && let Some(label) = pending.pop() {
            if visited_for[label].replace(header) != Some(header) {
                // A way back that passes an earlier block means that the loop has a second entrance.
                is_suitable = ranks[label] > ranks[header]
                    && (code[label].heat.is_cold || !code[label].has_call());
                body.push(label);
                pending.extend(&code[label].predecessors);
            }
        }
        if is_suitable {
            body.into_iter().for_each(|label| preheaders[label] = Some(entrances[0]));
        }
    }
    preheaders
}
