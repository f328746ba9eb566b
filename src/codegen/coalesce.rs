//! Gathers temporaries into groups that share one home, so that the moves between them vanish.
//!
//! A group starts from the most used temporary that has none, and grows along moves, the most
//! frequent first. It takes in each neighbour whose live ranges overlap none of its own.

use super::code::{Code, Op, Operand, Temp};
use super::liveness::Liveness;
use super::target::Register;
use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::{SmallVec, smallvec};
use std::collections::BinaryHeap;

/// The other end of each move that a temporary takes part in, and how often that move runs.
pub type Partners = SecondaryMap<Temp, SmallVec<[(Operand, f32); 2]>>;

pub struct Group {
    pub members: SmallVec<[Temp; 4]>,
    pub weight: f32,
    /// How often a call is made while a member is live.
    pub crossings: f32,
    pub is_outside_frame: bool,
    pub is_before_saves: bool,
}

pub fn find_partners(code: &Code) -> Partners {
    let mut partners = Partners::with_capacity(code.temps.len());
    for block in code.flow.iter().map(|&label| &code[label]) {
        let mut pair = |first: Operand, second: Operand| {
            for (one, other) in [(first, second), (second, first)] {
                if let (Operand::Temp(temp), Operand::Temp(_) | Operand::Register(_)) = (one, other)
                {
                    partners[temp].push((other, block.heat.frequency));
                }
            }
        };
        let mut pair_all = |operands: &[Operand], registers: &[Register]| {
            operands
                .iter()
                .zip(registers)
                .for_each(|(&operand, &register)| pair(operand, Operand::Register(register)));
        };
        for inst in &block.insts {
            match &inst.op {
                Op::Call { registers, .. } | Op::Return(registers) => {
                    pair_all(&inst.inputs, registers)
                }
                Op::Receive(registers) => pair_all(&inst.outputs, registers),
                _ => {}
            }
        }
        for inst in &block.insts {
            match inst.op {
                Op::Move => pair(inst.outputs[0], inst.inputs[0]),
                Op::Jump => {
                    let params = code[block.successors[0]].params.iter();
                    params
                        .zip(&inst.inputs)
                        .for_each(|(&param, &arg)| pair(Operand::Temp(param), arg));
                }
                _ => {}
            }
        }
    }
    partners
}

pub fn coalesce(code: &Code, liveness: &Liveness, partners: &Partners) -> Vec<Group> {
    let mut groups = Vec::with_capacity(liveness.by_weight.len());
    let mut is_grouped: SecondaryMap<Temp, bool> = SecondaryMap::with_capacity(code.temps.len());
    // For each position, one more than the number of the last group to cover it.
    let mut covered_by = vec![0; liveness.positions];
    // Each entry is a move's frequency in the high half, and the neighbour in the low.
    let mut neighbours: BinaryHeap<u64> = BinaryHeap::new();
    for &seed in &liveness.by_weight {
        if std::mem::replace(&mut is_grouped[seed], true) {
            continue;
        }
        let (mut group, number) = (Group::of(seed, liveness), groups.len() as u32 + 1);
        let mut newest = Some(seed).filter(|&seed| !liveness.lives[seed].ranges.is_empty());
        while let Some(member) = newest.take() {
            for &(partner, frequency) in &partners[member] {
                let neighbour = partner.temp().filter(|&temp| !is_grouped[temp]);
                neighbours.extend(
                    neighbour
                        .map(|temp| u64::from(frequency.to_bits()) << 32 | temp.index() as u64),
                );
            }
            if !neighbours.is_empty() {
                liveness.lives[member].positions().for_each(|range| covered_by[range].fill(number));
            }
            while newest.is_none()
                && let Some(entry) = neighbours.pop()
            {
                let (frequency, temp) =
                    (f32::from_bits((entry >> 32) as u32), Temp::new(entry as u32 as usize));
                let life = &liveness.lives[temp];
                let fits = !is_grouped[temp]
                    && !life.ranges.is_empty()
                    && code.temps[temp].is_float == code.temps[seed].is_float
                    && !life.positions().any(|range| covered_by[range].contains(&number));
                if fits && group.absorb(Group::of(temp, liveness), frequency) {
                    is_grouped[temp] = true;
                    newest = Some(temp);
                }
            }
        }
        groups.push(group);
    }
    groups
}

impl Group {
    fn of(temp: Temp, liveness: &Liveness) -> Group {
        let life = &liveness.lives[temp];
        Group {
            members: smallvec![temp],
            weight: life.weight,
            crossings: liveness.crossings(temp),
            is_outside_frame: life.is_outside_frame,
            is_before_saves: life.is_before_saves,
        }
    }

    /// Refuses where joining would bar a callee-saved register that is worth more than the move.
    fn absorb(&mut self, other: Group, move_frequency: f32) -> bool {
        let barred = match (self.is_before_saves, other.is_before_saves) {
            (true, false) => other.crossings,
            (false, true) => self.crossings,
            _ => 0.0,
        };
        if 2.0 * barred > move_frequency {
            return false;
        }
        self.members.extend(other.members);
        self.weight += other.weight;
        self.crossings += other.crossings;
        self.is_outside_frame |= other.is_outside_frame;
        self.is_before_saves |= other.is_before_saves;
        true
    }
}
