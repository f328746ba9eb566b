//! What each variable may hold at one point of a function, and how reading and assigning change it.
//!
//! A state is copied at every branch, so its slots are kept in shared chunks that are copied only
//! when written. Joining two states skips the chunks that they still share.

use super::{Inference, Type, View};
use crate::python::kinds::Kinds;
use crate::python::symbols::{Binding, Known, VariableId};
use crate::python::syntax::ast::{ExprId, ExprKind};
use std::rc::Rc;

const CHUNK: usize = 32;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Slot {
    pub ty: Type,
    pub may_be_unbound: bool,
    /// For a parameter, the types of argument that can have got this far.
    pub argument: Kinds,
    /// Whether it still holds that argument.
    pub holds_argument: bool,
}

/// The default state is that of code which nothing reaches.
#[derive(Clone, Default)]
pub struct State {
    chunks: Option<Vec<Rc<Vec<Slot>>>>,
}

impl State {
    pub fn new(slots: impl Iterator<Item = Slot>) -> State {
        let slots: Vec<Slot> = slots.collect();
        State { chunks: Some(slots.chunks(CHUNK).map(|chunk| Rc::new(chunk.to_vec())).collect()) }
    }

    pub fn is_reachable(&self) -> bool {
        self.chunks.is_some()
    }

    pub fn get(&self, slot: u32) -> Slot {
        let slot = slot as usize;
        self.chunks.as_ref().map_or(Slot::default(), |all| all[slot / CHUNK][slot % CHUNK])
    }

    pub fn set(&mut self, slot: u32, value: Slot) {
        if self.get(slot) != value
            && let Some(chunks) = &mut self.chunks
        {
            Rc::make_mut(&mut chunks[slot as usize / CHUNK])[slot as usize % CHUNK] = value;
        }
    }

    /// The slots in which `other` differs, with their values there.
    fn differences(&self, other: &State) -> Vec<(u32, Slot)> {
        let mut found = Vec::new();
        let pairs = self.chunks.iter().flatten().zip(other.chunks.iter().flatten());
        for (start, (mine, theirs)) in (0..).step_by(CHUNK).zip(pairs) {
            if !Rc::ptr_eq(mine, theirs) {
                let slots = (start..).zip(theirs.iter().copied()).zip(mine.iter());
                found.extend(slots.filter(|((_, new), old)| new != *old).map(|(slot, _)| slot));
            }
        }
        found
    }
}

impl Inference<'_> {
    fn join_slots(&mut self, first: Slot, second: Slot) -> Slot {
        Slot {
            ty: self.join(first.ty, second.ty),
            may_be_unbound: first.may_be_unbound | second.may_be_unbound,
            argument: first.argument | second.argument,
            holds_argument: first.holds_argument & second.holds_argument,
        }
    }

    /// The state where two paths meet.
    pub fn join_states(&mut self, mut first: State, second: &State) -> State {
        if !first.is_reachable() {
            return second.clone();
        }
        for (slot, value) in first.differences(second) {
            let joined = self.join_slots(first.get(slot), value);
            first.set(slot, joined);
        }
        first
    }

    /// Ends the current path, and returns its state.
    pub fn take_state(&mut self) -> State {
        std::mem::take(&mut self.state)
    }

    /// Lets another path flow into the current one.
    pub fn merge_state(&mut self, other: &State) {
        let current = self.take_state();
        self.state = self.join_states(current, other);
    }

    /// Adds what earlier walks brought back from the loop's body. Returns the state at its head.
    pub fn enter_loop(&mut self, key: ExprId) -> State {
        let back_edge = self.back_edges.remove(&key).unwrap_or_default();
        for (&slot, &value) in &back_edge {
            let joined = self.join_slots(self.state.get(slot), value);
            self.write_slot(slot, joined);
        }
        self.back_edges.insert(key, back_edge);
        self.state.clone()
    }

    /// Ends the current path by going back to the loop's head.
    pub fn repeat_loop(&mut self, key: ExprId, head: &State) {
        for (slot, value) in head.differences(&self.take_state()) {
            let joined = self.join_slots(head.get(slot), value);
            if joined != head.get(slot) {
                self.back_edges.entry(key).or_default().insert(slot, joined);
                self.has_loop_changed = true;
            }
        }
    }

    /// An exception may arise after any assignment, so the innermost `try` sees them all.
    fn write_slot(&mut self, slot: u32, value: Slot) {
        self.state.set(slot, value);
        if let Some(mut raised) = self.frame.raised.pop() {
            // In `try: n = int(n)`, nothing can fail after the assignment: the new type is no more
            // than a possibility.
            let possible = Slot { ty: value.ty.opened(true), ..value };
            let joined = self.join_slots(raised.get(slot), possible);
            raised.set(slot, joined);
            self.frame.raised.push(raised);
        }
    }

    fn slot_of(&self, name: ExprId) -> Option<(VariableId, u32)> {
        match (&self.ast[name], self.symbols.bindings[name]) {
            (ExprKind::Name(_), Binding::Variable { variable, slot }) => Some((variable, slot)),
            _ => None,
        }
    }

    pub fn assign_name(&mut self, name: ExprId, value: Type) {
        let Some((variable, slot)) = self.slot_of(name) else { return };
        let (all, details) = (self.facts.variables[variable], &self.symbols[variable]);
        let mut ty = if self.has_given_up { Type::ANY } else { value };
        self.facts.types[name] = ty;
        if details.is_shared {
            self.facts.variables[variable] = self.grow(all, ty.opened(true));
            if self.view == View::Coarse || details.is_volatile {
                ty = self.facts.variables[variable];
            }
        } else if self.view == View::Coarse {
            self.facts.variables[variable] = self.join(all, ty);
        }
        let argument = self.state.get(slot).argument;
        self.write_slot(slot, Slot { ty, argument, ..Slot::default() });
    }

    pub fn assign_parameter(&mut self, name: ExprId, value: Type) {
        self.assign_name(name, value);
        let Some((variable, slot)) = self.slot_of(name) else { return };
        let holds_argument = !self.symbols[variable].is_volatile;
        self.state.set(slot, Slot { argument: Kinds::ANY, holds_argument, ..self.state.get(slot) });
    }

    pub fn unbind(&mut self, name: ExprId) {
        let Some((_, slot)) = self.slot_of(name) else { return };
        let argument = self.state.get(slot).argument;
        self.write_slot(slot, Slot { may_be_unbound: true, argument, ..Slot::default() });
    }

    /// The type of a name. A function that is only called does not escape by being read here.
    pub fn read_name(&mut self, name: ExprId) -> Type {
        let Some((variable, index)) = self.slot_of(name) else {
            return match self.symbols.bindings[name] {
                Binding::Builtin(builtin) => Type::of(builtin.kinds()),
                Binding::Unknown(scope) => self.report_unknown_name(name, scope),
                _ => Type::ANY,
            };
        };
        let (slot, details) = (self.state.get(index), &self.symbols[variable]);
        let mut ty = slot.ty;
        if details.is_volatile && (slot.may_be_unbound || !ty.kinds.is_empty()) {
            ty = self.facts.variables[variable];
        }
        if slot.may_be_unbound || details.is_volatile && details.is_deleted {
            self.facts.may_be_unbound[name] = true;
            self.facts.is_checked[variable] = true;
            match details.shadows {
                Some(builtin) => {
                    let builtin = self.known_value(Known::Builtin(builtin));
                    ty = self.join(ty, builtin.opened(true));
                }
                None if !details.is_volatile => {
                    self.warn_if_never_bound(name, variable, slot);
                    self.state.set(index, Slot { may_be_unbound: false, ..slot });
                }
                None => {}
            }
        }
        ty
    }

    /// Records that a variable, if `name` is one, has passed a test or survived an operation.
    pub fn narrow(&mut self, name: ExprId, kinds: Kinds) {
        self.refine(name, |ty| ty.only(kinds));
        if let Some((_, index)) = self.slot_of(name) {
            let slot = self.state.get(index);
            let argument = if slot.holds_argument { slot.argument & kinds } else { slot.argument };
            self.state.set(index, Slot { argument, ..slot });
        }
    }

    /// Any call may change a volatile variable, so its slot only tells whether the last test can
    /// have passed at all.
    pub fn refine(&mut self, name: ExprId, refine: impl FnOnce(Type) -> Type) {
        let Some((variable, index)) = self.slot_of(name) else { return };
        let (slot, details) = (self.state.get(index), &self.symbols[variable]);
        if !details.has_walrus {
            let before = if details.is_volatile { self.facts.variables[variable] } else { slot.ty };
            self.state.set(index, Slot { ty: refine(before), ..slot });
        }
    }

    /// Notes that the function may end here without a type error.
    pub fn note_exit(&mut self) {
        let Some(function) = self.frame.function.filter(|_| self.view == View::Coarse) else {
            return;
        };
        for (index, parameter) in self.ast.functions[function].parameters.iter().enumerate() {
            if let Some((_, slot)) = self.slot_of(parameter.name) {
                self.frame.accepts[index] |= self.state.get(slot).argument;
            }
        }
    }
}
