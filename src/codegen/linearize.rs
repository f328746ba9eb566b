//! Strings the blocks into one list, with as few jumps as their order allows.
//!
//! A block that holds nothing but a jump is skipped. A jump to the next block is left out, and a
//! branch is turned round if that lets it fall through. When optimising, a jump to a short block
//! becomes a copy of that block, which moves a loop's test to its bottom.

use super::code::{Code, Framing, Inst, Label, Op, Operand};
use super::switches::Switch;
use super::target::Target;
use cranelift_entity::SecondaryMap;

/// The most instructions that are copied to save a jump.
const SHORT_BLOCK: usize = 6;

pub fn linearize(code: &mut Code, target: &Target, optimize: bool) -> Vec<Inst> {
    let kept = skip_empty_blocks(code, optimize);
    let mut is_copyable: SecondaryMap<Label, bool> = SecondaryMap::new();
    for &label in kept.iter().filter(|_| optimize && target.is_tuned) {
        let block = &code[label];
        let is_plain =
            |inst: &Inst| !matches!(inst.op, Op::Call { .. } | Op::OpenFrame | Op::CloseFrame);
        is_copyable[label] = block.insts.len() <= SHORT_BLOCK
            && block.insts.iter().all(is_plain)
            && matches!(block.terminator().op, Op::Branch { .. } | Op::Jump);
    }
    let out = Vec::with_capacity(kept.iter().map(|&label| code[label].insts.len() + 2).sum());
    let mut linearizer = Linearizer { code, is_copyable, out, next: None };
    for (index, &label) in kept.iter().enumerate() {
        linearizer.next = kept.get(index + 1).copied();
        linearizer.out.push(Inst::new(Op::Label(label), &[], &[], None));
        let copies = if linearizer.code[label].heat.is_cold { 0 } else { 2 };
        let insts = match linearizer.is_copyable[label] {
            true => linearizer.code[label].insts.clone(),
            false => std::mem::take(&mut linearizer.code[label].insts),
        };
        linearizer.block(label, insts, copies);
    }
    linearizer.out
}

/// Sends each edge past the blocks that only jump. Returns the others, in layout order.
fn skip_empty_blocks(code: &mut Code, optimize: bool) -> Vec<Label> {
    let mut destinations: SecondaryMap<Label, Option<Label>> = SecondaryMap::new();
    let resolve = |destinations: &SecondaryMap<Label, Option<Label>>, mut label: Label| {
        while let Some(next) = destinations[label] {
            label = next;
        }
        label
    };
    for &label in code.flow[1..].iter().rev() {
        let block = &code[label];
        // At -O0 a statement keeps its jump, so that the debugger can stop at it.
        let may_go = !block.is_addressed && (optimize || block.source.is_none());
        if may_go && block.insts.iter().all(|inst| matches!(inst.op, Op::Comment | Op::Jump)) {
            destinations[label] =
                Some(resolve(&destinations, block.successors[0])).filter(|&to| to != label);
        }
    }
    for successor in code.blocks.values_mut().flat_map(|block| &mut block.successors) {
        *successor = resolve(&destinations, *successor);
    }
    code.layout.iter().copied().filter(|&label| destinations[label].is_none()).collect()
}

struct Linearizer<'a> {
    code: &'a mut Code,
    is_copyable: SecondaryMap<Label, bool>,
    out: Vec<Inst>,
    /// The block that follows the one being written.
    next: Option<Label>,
}

impl Linearizer<'_> {
    /// `copies` is how many more blocks may be copied in a row.
    fn block(&mut self, label: Label, mut insts: Vec<Inst>, copies: u32) {
        let mut last = insts.pop().expect("a block has a terminator");
        self.out.append(&mut insts);
        let (successors, source) = (self.code[label].successors.clone(), last.source);
        let otherwise = match &mut last.op {
            Op::Jump => successors[0],
            Op::Branch { when, .. } => {
                let [mut taken, mut other] = [successors[0], successors[1]];
                let frequency = |label: Label| self.code[label].heat.frequency;
                if Some(taken) == self.next
                    || (Some(other) != self.next && frequency(other) > frequency(taken))
                {
                    (taken, other, *when) = (other, taken, !*when);
                }
                last.inputs.push(Operand::Label(taken));
                self.out.push(last);
                other
            }
            Op::BranchOnOverflow(_) => {
                last.inputs.push(Operand::Label(successors[0]));
                self.out.push(last);
                successors[1]
            }
            Op::Switch { bits, cases } => {
                let cases: Vec<_> =
                    cases.iter().map(|&(case, index)| (case, successors[index as usize])).collect();
                let (key, bits, default) = (last.inputs[0], *bits, successors[0]);
                Switch { key, bits, default, source, code: self.code, out: &mut self.out }
                    .choose(&cases);
                if matches!(self.out.last(), Some(Inst { op: Op::JumpTable { .. }, .. })) {
                    return;
                }
                default
            }
            _ => return self.out.push(last),
        };
        if Some(otherwise) == self.next {
            return;
        }
        let is_alike = |framing: Framing| framing == self.code[otherwise].framing;
        if copies > 0
            && self.is_copyable[otherwise]
            && otherwise != label
            && is_alike(self.code[label].framing)
        {
            return self.block(otherwise, self.code[otherwise].insts.clone(), copies - 1);
        }
        self.out.push(Inst::new(Op::Jump, &[], &[Operand::Label(otherwise)], source));
    }
}
