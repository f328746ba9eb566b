//! Two passes that clear up after lowering.

use super::code::{Code, Inst, Label, Op, Operand, Temp};
use super::target::Register;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

/// Under the flags scheme, reading a pinned global copies its register. For as long as the register
/// still holds that value, uses read the register itself, and the copy is then mostly dead.
pub fn read_pinned_registers_in_place(code: &mut Code) {
    type Copies = SmallVec<[(Temp, Register); 4]>;
    /// Enough for the four registers, each read twice.
    const MOST_COPIES: usize = 8;

    if code.pinned.is_empty() {
        return;
    }
    let mut at_end: SecondaryMap<Label, Copies> = SecondaryMap::new();
    for &label in &code.flow {
        let block = &mut code.blocks[label];
        let mut copies = match *block.predecessors {
            [only] => at_end[only].clone(),
            _ => Copies::new(),
        };
        for inst in &mut block.insts {
            for input in &mut inst.inputs {
                if let Some(copy) = copies.iter().find(|copy| input.temp() == Some(copy.0)) {
                    *input = Operand::Register(copy.1);
                }
            }
            match (&inst.op, &*inst.outputs, &*inst.inputs) {
                (Op::Call { .. }, ..) => copies.clear(),
                (_, &[Operand::Register(written)], _) => copies.retain(|copy| copy.1 != written),
                (Op::Move, &[Operand::Temp(copy)], &[Operand::Register(read)])
                    if code.pinned.contains(read) =>
                {
                    copies.truncate(MOST_COPIES - 1);
                    copies.insert(0, (copy, read));
                }
                _ => {}
            }
        }
        at_end[label] = copies;
    }
}

#[derive(Clone, Copy, Default)]
enum Definition {
    #[default]
    Nowhere,
    Inst(Label, usize),
    Param(Label, usize),
}

/// Whether an instruction matters for more than the temporary that it writes.
fn has_effect(inst: &Inst) -> bool {
    match inst.op {
        Op::Load { is_volatile, .. } => is_volatile,
        Op::Binary(op, _) if op.is_division() => true,
        Op::Receive(_) | Op::BranchOnOverflow(_) => true,
        _ => inst.writes().next().is_none(),
    }
}

/// Marks the temporaries that effects depend on, and sweeps away the definitions of the others.
pub fn remove_dead_code(code: &mut Code) {
    let is_needed = find_needed(code);
    for index in 0..code.flow.len() {
        let label = code.flow[index];
        let mut insts = std::mem::take(&mut code[label].insts);
        insts.retain(|inst| has_effect(inst) || inst.writes().any(|temp| is_needed[temp]));
        for inst in &mut insts {
            match &mut inst.op {
                Op::Receive(registers) => {
                    let mut outputs = inst.outputs.iter().filter_map(|output| output.temp());
                    registers.retain(|_| outputs.next().is_some_and(|temp| is_needed[temp]));
                    inst.outputs.retain(|output| output.temp().is_some_and(|temp| is_needed[temp]));
                }
                Op::Jump => {
                    let mut params = code[code[label].successors[0]].params.iter();
                    inst.inputs.retain(|_| params.next().is_some_and(|&param| is_needed[param]));
                }
                _ => {}
            }
        }
        code[label].insts = insts;
    }
    for block in code.blocks.values_mut() {
        block.params.retain(|&param| is_needed[param]);
    }
}

fn find_needed(code: &Code) -> SecondaryMap<Temp, bool> {
    let mut definitions = SecondaryMap::with_capacity(code.temps.len());
    let mut pending = Vec::new();
    for &label in &code.flow {
        for (index, &param) in code[label].params.iter().enumerate() {
            definitions[param] = Definition::Param(label, index);
        }
        for (index, inst) in code[label].insts.iter().enumerate() {
            inst.writes().for_each(|temp| definitions[temp] = Definition::Inst(label, index));
            if has_effect(inst) && !matches!(inst.op, Op::Jump) {
                pending.extend(inst.reads());
            }
        }
    }
    let mut is_needed = SecondaryMap::with_capacity(code.temps.len());
    while let Some(temp) = pending.pop() {
        if std::mem::replace(&mut is_needed[temp], true) {
            continue;
        }
        match definitions[temp] {
            Definition::Inst(label, index) => pending.extend(code[label].insts[index].reads()),
            Definition::Param(label, index) => {
                let jumps = code[label].predecessors.iter().map(|&from| code[from].terminator());
                pending.extend(jumps.filter_map(|jump| jump.inputs[index].temp()));
            }
            Definition::Nowhere => {}
        }
    }
    is_needed
}
