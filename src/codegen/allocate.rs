//! The register allocator. It gives each group of temporaries one home for its whole life.
//!
//! Groups choose in order of how much they are used. A table says which registers are taken at each
//! position, so those free for a group are found by looking along its live ranges. It then takes
//! the cheapest of three homes, by how many loads, stores and moves each would add:
//!
//! - a caller-saved register, which is stored and reloaded around each call that it is live across;
//! - a callee-saved register, which the function saves once;
//! - a slot in the frame, which each use must load.

use super::coalesce::{Group, Partners, coalesce, find_partners};
use super::code::{Code, Framing, Operand, Temp};
use super::frame::{Frame, SlotKind};
use super::liveness::{Liveness, heaviest_first};
use super::target::{Register, RegisterSet, Target};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

/// A register, a slot, or both for a caller-saved register that calls interrupt.
#[derive(Clone, Copy, Debug, Default)]
pub struct Home {
    pub register: Option<Register>,
    pub slot: Option<i32>,
}

pub struct Homes {
    pub of: SecondaryMap<Temp, Home>,
    pub liveness: Liveness,
}

pub fn allocate(code: &mut Code, target: &Target) -> Homes {
    let (liveness, partners) = (Liveness::new(code), find_partners(code));
    let openers = code
        .flow
        .iter()
        .filter(|&&label| code[label].framing == Framing::Full && code.opens_frame(label));
    let mut allocator = Allocator {
        code,
        target,
        liveness: &liveness,
        partners: &partners,
        frame: code.frame.clone(),
        taken: vec![RegisterSet::EMPTY; liveness.positions],
        homes: SecondaryMap::with_capacity(code.temps.len()),
        save_frequency: openers.map(|&label| code[label].heat.frequency).sum(),
    };
    let is_wrapped = code.flow.iter().any(|&label| code[label].framing != Framing::Full);
    let groups = coalesce(code, &liveness, &partners);
    for index in heaviest_first(groups.iter().map(|group| group.weight).zip(0..)) {
        let register = allocator.choose(&groups[index]);
        if register.is_none() && groups[index].is_outside_frame && is_wrapped {
            // Registers have run out where there is no frame to spill to.
            code.blocks.values_mut().for_each(|block| block.framing = Framing::Full);
            return allocate(code, target);
        }
        allocator.settle(&groups[index], register);
    }
    let Allocator { frame, homes, .. } = allocator;
    code.frame = frame;
    code.frame.place_saved_registers();
    Homes { of: homes, liveness }
}

struct Allocator<'a> {
    code: &'a Code,
    target: &'a Target,
    liveness: &'a Liveness,
    partners: &'a Partners,
    frame: Frame,
    taken: Vec<RegisterSet>,
    homes: SecondaryMap<Temp, Home>,
    /// How often callee-saved registers are saved.
    save_frequency: f32,
}

impl Allocator<'_> {
    fn free_registers(&self, group: &Group) -> RegisterSet {
        let mut free = self.target.bank(self.code.temps[group.members[0]].is_float).allocatable;
        if group.is_before_saves {
            free = free - self.target.callee_saved;
        }
        if group.crossings > group.weight && !group.is_outside_frame {
            // A slot would be cheaper than saving a register around all those calls.
            free = free & self.target.callee_saved;
        }
        for life in group.members.iter().map(|&temp| &self.liveness.lives[temp]) {
            if life.ranges.is_empty() {
                return RegisterSet::EMPTY;
            }
            for &taken in life.positions().flat_map(|range| &self.taken[range]) {
                free = free - taken;
                if free.is_empty() {
                    return free;
                }
            }
        }
        free
    }

    /// The registers that the group is moved to or from, and how often.
    fn wishes(&self, group: &Group) -> SmallVec<[(Register, f32); 4]> {
        let mut wishes: SmallVec<[(Register, f32); 4]> = SmallVec::new();
        for &(partner, frequency) in group.members.iter().flat_map(|&temp| &self.partners[temp]) {
            let wished = match partner {
                Operand::Register(register) => Some(register),
                _ => partner.temp().and_then(|temp| self.homes[temp].register),
            };
            match wishes.iter_mut().find(|wish| Some(wish.0) == wished) {
                Some(wish) => wish.1 += frequency,
                None => wishes.extend(wished.map(|register| (register, frequency))),
            }
        }
        wishes
    }

    /// The best register, or none if a slot is better.
    fn choose(&self, group: &Group) -> Option<Register> {
        let (free, wishes) = (self.free_registers(group), self.wishes(group));
        let callee_saved = self.target.callee_saved;
        let moves: f32 = wishes.iter().map(|wish| wish.1).sum();
        let cost = |register: Register| {
            let saves = match callee_saved.contains(register) {
                true if self.frame.saved.contains(register) => 0.0,
                true => self.save_frequency,
                false => group.crossings,
            };
            let spared = wishes.iter().find(|wish| wish.0 == register).map_or(0.0, |wish| wish.1);
            2.0 * saves + moves - spared
        };
        // Argument registers come late, since a less used group may yet wish for them.
        let arguments = self
            .target
            .bank(self.code.temps[group.members[0]].is_float)
            .arguments
            .iter()
            .copied()
            .collect();
        let kinds =
            [free - callee_saved - arguments, free - callee_saved, free & self.frame.saved, free];
        let fresh = (free & callee_saved).lowest();
        let wished = wishes.iter().map(|wish| wish.0).filter(|&register| free.contains(register));
        let mut best = None;
        for register in wished.chain(kinds.iter().filter_map(|kind| kind.lowest())).chain(fresh) {
            if best.is_none_or(|(_, lowest)| cost(register) < lowest) {
                best = Some((register, cost(register)));
            }
        }
        let may_spill = group.crossings > 0.0 && !group.is_outside_frame;
        best.filter(|&(_, cost)| !may_spill || cost < group.weight).map(|best| best.0)
    }

    fn settle(&mut self, group: &Group, register: Option<Register>) {
        let is_preserved =
            register.is_some_and(|register| self.target.callee_saved.contains(register));
        let crosses_calls =
            |&temp: &Temp| self.liveness.crossed_calls(temp).any(|calls| !calls.is_empty());
        let needs_slot =
            register.is_none() || (!is_preserved && group.members.iter().any(crosses_calls));
        let source = self.code.temps[group.members[0]].source;
        let slot = needs_slot.then(|| self.frame.add(SlotKind::Spill(source), 8, 8));
        for &temp in &group.members {
            self.homes[temp] = Home { register, slot };
            let Some(register) = register else { continue };
            for range in self.liveness.lives[temp].positions() {
                self.taken[range].iter_mut().for_each(|taken| taken.insert(register));
            }
        }
        if let Some(register) = register.filter(|_| is_preserved) {
            self.frame.saved.insert(register);
        }
    }
}
