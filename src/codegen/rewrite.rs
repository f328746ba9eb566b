//! Replaces temporaries with their homes, and writes out the moves that this implies: for block
//! parameters, for the calling convention, and around calls.
//!
//! A caller-saved register is stored before a call unless its slot is up to date, and reloaded only
//! when it is next read or paths join. Between two calls that do not use it, nothing happens.

use super::allocate::Homes;
use super::code::{Code, Framing, Inst, Label, Op, Operand, Temp};
use super::moves::{self, Moves};
use super::target::{Register, Target};
use crate::ir::Value;
use cranelift_entity::SecondaryMap;

/// The state of the temporaries that were live across the last call.
#[derive(Clone, Default)]
struct Saved {
    /// Those whose slots are up to date.
    stored: Vec<Temp>,
    /// Those of them whose registers are not.
    absent: Vec<Temp>,
}

pub fn rewrite(code: &mut Code, homes: &Homes, target: &Target) {
    let mut interrupted = vec![Vec::new(); homes.liveness.calls.len()];
    for (temp, _) in
        homes.of.iter().filter(|(_, home)| home.register.is_some() && home.slot.is_some())
    {
        homes.liveness.crossed_calls(temp).flatten().for_each(|call| interrupted[call].push(temp));
    }
    let mut at_start: SecondaryMap<Label, Saved> = SecondaryMap::new();
    for index in 0..code.flow.len() {
        let label = code.flow[index];
        let insts = std::mem::take(&mut code[label].insts);
        let mut rewriter = Rewriter {
            code,
            homes,
            target,
            label,
            out: Vec::with_capacity(insts.len() + insts.len() / 2),
            saved: std::mem::take(&mut at_start[label]),
            source: None,
        };
        if code.opens_frame(label) {
            rewriter.source = insts[0].source.filter(|_| index > 0);
            rewriter.open_frame();
        }
        let start = homes.liveness.blocks[label].start;
        let mut call = homes.liveness.calls.partition_point(|&position| position < start);
        for inst in insts {
            rewriter.source = inst.source;
            if let Op::Call { pad, .. } = inst.op {
                rewriter.call(inst, std::mem::take(&mut interrupted[call]));
                pad.into_iter().for_each(|pad| at_start[pad] = rewriter.saved.clone());
                call += 1;
            } else {
                rewriter.instruction(inst);
            }
        }
        let Rewriter { out, saved, .. } = rewriter;
        let is_invoke = matches!(out.last(), Some(Inst { op: Op::Jump, .. }));
        let successors = &code[label].successors;
        for &next in if is_invoke { &successors[..1] } else { successors } {
            if code[next].predecessors.len() == 1 {
                at_start[next] = saved.clone();
            }
        }
        code[label].insts = out;
    }
}

struct Rewriter<'a> {
    code: &'a Code,
    homes: &'a Homes,
    target: &'a Target,
    label: Label,
    out: Vec<Inst>,
    saved: Saved,
    source: Option<Value>,
}

impl Rewriter<'_> {
    fn emit(&mut self, op: Op) {
        self.out.push(Inst::new(op, &[], &[], self.source));
    }

    fn copy(&mut self, to: Operand, from: Operand) {
        self.out.push(Inst::copy(to, from, self.source));
    }

    fn copy_all(&mut self, moves: Moves) {
        moves::sequence(moves, self.target.spare, &mut |to, from| self.copy(to, from));
    }

    fn slot(&self, temp: Temp) -> Operand {
        Operand::Spill(self.homes.of[temp].slot.expect("the temporary has a slot"))
    }

    fn home(&self, operand: Operand) -> Operand {
        let Operand::Temp(temp) = operand else { return operand };
        self.homes.of[temp].register.map_or_else(|| self.slot(temp), Operand::Register)
    }

    /// Where an operand's value is at this point.
    fn whereabouts(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Temp(temp) if self.saved.absent.contains(&temp) => self.slot(temp),
            _ => self.home(operand),
        }
    }

    fn moves_into(&self, registers: &[Register], inputs: &[Operand]) -> Moves {
        let into = |(&register, &input)| (Operand::Register(register), self.whereabouts(input));
        registers.iter().zip(inputs).map(into).collect()
    }

    fn instruction(&mut self, mut inst: Inst) {
        match &inst.op {
            Op::Move => {
                let (to, from) = (self.home(inst.outputs[0]), self.whereabouts(inst.inputs[0]));
                if moves::is_needed(&(to, from)) {
                    self.copy(to, from);
                }
                return;
            }
            Op::Receive(registers) => {
                let from = |(&output, &register)| (self.home(output), Operand::Register(register));
                return self.copy_all(inst.outputs.iter().zip(registers).map(from).collect());
            }
            Op::Return(registers) => {
                self.copy_all(self.moves_into(registers, &std::mem::take(&mut inst.inputs)));
                self.close_frame();
            }
            Op::Jump => self.jump(&std::mem::take(&mut inst.inputs)),
            _ => {}
        }
        for input in &mut inst.inputs {
            if let Some(index) =
                self.saved.absent.iter().position(|&temp| input.temp() == Some(temp))
            {
                let temp = self.saved.absent.remove(index);
                self.copy(self.home(*input), self.slot(temp));
            }
            *input = self.home(*input);
        }
        inst.outputs.iter_mut().for_each(|output| *output = self.home(*output));
        self.out.push(inst);
    }

    fn call(&mut self, mut inst: Inst, interrupted: Vec<Temp>) {
        let comment =
            self.out.pop_if(|last| matches!(last.op, Op::Comment) && last.source == inst.source);
        for &temp in &interrupted {
            if !self.saved.stored.contains(&temp) {
                self.copy(self.slot(temp), self.home(Operand::Temp(temp)));
            }
        }
        let Op::Call { registers, .. } = &inst.op else { unreachable!("it is a call") };
        let mut moves = self.moves_into(registers, &inst.inputs);
        let (address, callee) = moves[0];
        let is_safe = !matches!(callee, Operand::Spill(_)) && moves.iter().all(|it| it.0 != callee);
        inst.inputs.truncate(1);
        inst.inputs[0] = if is_safe { moves.remove(0).1 } else { address };
        self.copy_all(moves);
        self.out.extend(comment);
        self.out.push(inst);
        self.saved = Saved { stored: interrupted.clone(), absent: interrupted };
    }

    fn jump(&mut self, args: &[Operand]) {
        let next = self.code[self.label].successors[0];
        let into = |(&param, &arg)| (self.home(Operand::Temp(param)), self.whereabouts(arg));
        let mut moves: Moves = self.code[next].params.iter().zip(args).map(into).collect();
        if self.code[next].predecessors.len() > 1 {
            let liveness = &self.homes.liveness;
            let is_live = |&&temp: &&Temp| {
                liveness.lives[temp].covers(liveness.blocks[next].start)
                    && !self.code[next].params.contains(&temp)
            };
            let reload = |&temp: &Temp| (self.home(Operand::Temp(temp)), self.slot(temp));
            moves.extend(self.saved.absent.iter().filter(is_live).map(reload));
        }
        self.copy_all(moves);
        if self.code[next].framing == Framing::None {
            self.close_frame();
        }
    }

    fn open_frame(&mut self) {
        self.emit(Op::OpenFrame);
        if self.code[self.label].framing == Framing::Full {
            for (register, offset) in self.code.frame.saved_registers() {
                self.copy(Operand::Spill(offset), Operand::Register(register));
            }
        }
    }

    fn close_frame(&mut self) {
        let framing = self.code[self.label].framing;
        if framing == Framing::Full {
            for (register, offset) in self.code.frame.saved_registers() {
                self.copy(Operand::Register(register), Operand::Spill(offset));
            }
        }
        if framing != Framing::None {
            self.emit(Op::CloseFrame);
        }
    }
}
