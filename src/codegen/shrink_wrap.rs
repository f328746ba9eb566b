//! Opens the frame only on the paths that need it, so that a leaf function, or the base case of a
//! recursive one, has none.
//!
//! A block that calls needs the frame, and so does everything after it, except that a rare path
//! closes the frame again as it rejoins the usual one. Outside the frame, values can only be in
//! caller-saved registers. They are therefore copied as the frame opens, and the copies are free
//! to live anywhere.

use super::code::{Code, Framing, Inst, Label, Op, Operand, Temp};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// A rare path of at most this many blocks does without callee-saved registers.
const LONGEST_LIGHT_PATH: usize = 8;

pub fn shrink_wrap(code: &mut Code) {
    if !code.frame.is_addressed {
        choose_framed_blocks(code);
        lighten_rare_paths(code);
    }
    copy_values_into_frame(code);
}

fn choose_framed_blocks(code: &mut Code) {
    let mut pending = Vec::new();
    for &label in &code.flow {
        let block = &mut code.blocks[label];
        block.framing = Framing::None;
        if block.has_call() {
            pending.push(label);
        }
    }
    let mut framed_successors: SecondaryMap<Label, usize> = SecondaryMap::new();
    while let Some(label) = pending.pop() {
        if std::mem::replace(&mut code[label].framing, Framing::Full) == Framing::Full {
            continue;
        }
        let block = &code[label];
        let rejoins = |to: Label| {
            let is_rare = block.heat.is_cold && block.heat.loop_depth == 0;
            is_rare && !code[to].heat.is_cold && block.successors.len() == 1
        };
        pending.extend(block.successors.iter().copied().filter(|&to| !rejoins(to)));
        // Since the frame is certain to open, it may as well open once, and not at a join.
        for &from in &block.predecessors {
            framed_successors[from] += 1;
            if framed_successors[from] == code[from].successors.len() {
                pending.push(from);
            }
        }
    }
}

/// Light blocks go last, so that one address tells the unwinder whether registers are saved.
fn lighten_rare_paths(code: &mut Code) {
    let mut is_seen: SecondaryMap<Label, bool> = SecondaryMap::new();
    for index in 0..code.flow.len() {
        let mut region = Vec::new();
        let mut pending = vec![code.flow[index]];
        while let Some(label) = pending.pop() {
            if code.is_framed(label) && !std::mem::replace(&mut is_seen[label], true) {
                region.push(label);
                pending.extend(code[label].predecessors.iter().chain(&code[label].successors));
            }
        }
        let is_rare = |&label: &Label| code[label].heat.is_cold && code[label].heat.loop_depth == 0;
        if region.len() <= LONGEST_LIGHT_PATH && region.iter().all(is_rare) {
            region.into_iter().for_each(|label| code[label].framing = Framing::Light);
        }
    }
    let (light, others): (Vec<Label>, Vec<Label>) =
        code.layout.iter().partition(|&&label| code[label].framing == Framing::Light);
    code.layout = [others, light].concat();
}

/// For each block, the one that opened its frame, if that is the same on every path.
fn find_openers(code: &Code) -> SecondaryMap<Label, Option<Label>> {
    let mut openers: SecondaryMap<Label, Option<Label>> = SecondaryMap::new();
    for &label in code.flow.iter().filter(|&&label| code[label].framing == Framing::Full) {
        openers[label] = match code.opens_frame(label) {
            true => Some(label),
            false => openers[code[label].predecessors[0]],
        };
    }
    let mut pending = code.flow.clone();
    while let Some(label) = pending.pop() {
        for &to in &code[label].successors {
            if openers[to].is_some_and(|opener| opener != to && openers[label] != Some(opener)) {
                openers[to] = None;
                pending.push(to);
            }
        }
    }
    openers
}

fn copy_values_into_frame(code: &mut Code) {
    let openers = find_openers(code);
    let mut is_outside: SecondaryMap<Temp, bool> = SecondaryMap::with_capacity(code.temps.len());
    code[code.entry()].insts[0].writes().for_each(|param| is_outside[param] = true);
    for block in
        code.flow.iter().map(|&label| &code[label]).filter(|block| block.framing == Framing::None)
    {
        let written = block.insts.iter().flat_map(Inst::writes);
        written.chain(block.params.iter().copied()).for_each(|temp| is_outside[temp] = true);
    }

    let mut copies: FxHashMap<(Label, Temp), Temp> = FxHashMap::default();
    let mut moves: SecondaryMap<Label, Vec<Inst>> = SecondaryMap::new();
    for &label in &code.flow {
        let Some(opener) = openers[label] else { continue };
        let insts = &mut code.blocks[label].insts;
        // Up to the opener's first call, the originals are still at hand.
        let first_call = insts.iter().position(Inst::is_call).filter(|_| opener == label);
        let source = insts[0].source;
        for input in
            insts[first_call.map_or(0, |at| at + 1)..].iter_mut().flat_map(|inst| &mut inst.inputs)
        {
            let Some(original) = input.temp().filter(|&temp| is_outside[temp]) else { continue };
            let copy = *copies.entry((opener, original)).or_insert_with(|| {
                let copy = code.temps.push(code.temps[original]);
                let source = code.temps[original].source.or(source);
                moves[opener].push(Inst::copy(Operand::Temp(copy), *input, source));
                copy
            });
            *input = Operand::Temp(copy);
        }
    }
    for (opener, moves) in moves.iter_mut() {
        let insts = &mut code[opener].insts;
        let start = usize::from(matches!(insts.first(), Some(Inst { op: Op::Receive(_), .. })));
        insts.splice(start..start, moves.drain(..));
    }
}
