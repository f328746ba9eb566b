//! `finally`: one copy of the block, entered with an action pending and left by resuming it.
//!
//! The action is to go on, to finish a `return` or jump, or to carry on with an exception. It waits
//! in the frame, so nothing that the block does or calls can disturb it. Under flags the action
//! arrives in the scheme's globals; under tables it is a number that a `switch` reads.

use super::flags::State;
use super::scopes::{Exception, Flight, ScopeKind};
use super::{Emitter, FinallyOutline};
use crate::diagnostics::Span;
use crate::ir::{Block, FinallyRegion, Op, Predicate, Scheme, Type, Value};

/// Values of the `pending_action` slot. Under flags the slot is a copy of the raised flag.
const GO_ON: i64 = 0;
const RAISE: i64 = 1;
const FIRST_EXIT: i64 = 2;

pub struct Finally {
    number: u32,
    guard: usize,
    entry: Block,
    /// The source just before the block, to which the ways into it belong.
    threshold: Span,
    /// Where each `return` or jump continues once the block has run.
    exits: Vec<Block>,
    slots: Vec<(&'static str, Value)>,
    /// Whether the block has a jump out, or anything that may throw.
    pub may_end_early: bool,
}

/// What the flags scheme keeps in the frame for a pending exception and for a pending exit.
const EXCEPTION_STATE: [(State, &str); 3] = [
    (State::Raised, "pending_action"),
    (State::ExceptionName, "pending_descriptor"),
    (State::ExceptionValue, "pending_word"),
];
const EXIT_STATE: [(State, &str); 3] = [
    (State::ReturnLabelSet, "pending_label_set"),
    (State::ReturnLabel, "pending_label"),
    (State::ReturnValue, "pending_return_value"),
];

impl Emitter<'_> {
    pub(super) fn guard_with_finally(&mut self, outline: FinallyOutline, number: u32) -> usize {
        let FinallyOutline { guarded, body, .. } = outline;
        self.function.finally_regions.push(FinallyRegion { guarded, body, number });
        let index = self.finallys.len();
        let guard = self.open(ScopeKind::Guarded(index), format!("finally{number}"));
        let entry = self.block(format!("finally{number}"));
        let (exits, slots, threshold) = (Vec::new(), Vec::new(), Span::NONE);
        self.finallys.push(Finally {
            number,
            guard,
            entry,
            threshold,
            exits,
            slots,
            may_end_early: false,
        });
        index
    }

    /// Flags: the block that an exception jumps to is the `finally` itself.
    pub(super) fn finally_entry(&self, index: usize) -> Block {
        self.finallys[index].entry
    }

    fn receives_exceptions(&self, index: usize) -> bool {
        let guard = &self.scopes[self.finallys[index].guard];
        guard.dispatch.is_some() || guard.pad.is_some()
    }

    pub(super) fn finally_may_hold_box(&self, index: usize) -> bool {
        self.options.has_boxes && self.receives_exceptions(index)
    }

    fn pending_slot(&mut self, index: usize, name: &'static str, ty: Type) -> Value {
        let finally = &self.finallys[index];
        if let Some(&(_, slot)) = finally.slots.iter().find(|slot| slot.0 == name) {
            return slot;
        }
        let numbered = format!("{name}{}", finally.number);
        let slot = self.slot(ty, numbered);
        self.finallys[index].slots.push((name, slot));
        slot
    }

    fn keep(&mut self, index: usize, name: &'static str, value: Value) {
        let slot = self.pending_slot(index, name, self.type_of(value));
        self.store(value, slot);
    }

    fn recall(&mut self, index: usize, name: &'static str, ty: Type) -> Value {
        let slot = self.pending_slot(index, name, ty);
        let value = self.load(ty, slot);
        self.name(value, name)
    }

    fn recall_exception(&mut self, index: usize) -> Exception {
        let descriptor = self.recall(index, "pending_descriptor", Type::PTR);
        Exception { descriptor, word: self.recall(index, "pending_word", Type::I64) }
    }

    fn jump_with_action(&mut self, index: usize, action: i64) {
        let action = self.int(Type::I64, action);
        self.keep(index, "pending_action", action);
        let entry = self.finallys[index].entry;
        self.jump(entry);
    }

    /// Enters the block with nothing pending.
    pub(super) fn fall_into_finally(&mut self, index: usize) {
        let entry = self.finallys[index].entry;
        if self.module.scheme == Scheme::Tables && !self.is_terminated() {
            self.explain("nothing pending: go on after finally");
            self.jump_with_action(index, GO_ON);
        }
        self.jump(entry);
    }

    /// Runs the block in the middle of a `return` or jump, and continues after it.
    pub(super) fn detour_through(&mut self, index: usize, carried: Option<Value>) -> Option<Value> {
        const WHY: &str = "pending return: resume after finally";
        let is_flags = self.module.scheme == Scheme::Flags;
        let resume = self.block("return_label");
        self.finallys[index].exits.push(resume);
        let word = carried.filter(|_| is_flags).and_then(|value| self.widen_to_word(value));
        if let Some(value) = carried {
            self.explain("the return value is fixed before finally runs");
            match word {
                Some(word) => self.write_state(State::ReturnValue, word),
                None => self.keep(index, "pending_value", value),
            }
        }
        if is_flags {
            let label = self.function.constant(Op::BlockAddress(resume), Type::PTR);
            self.explain(WHY);
            self.write_state(State::ReturnLabel, label);
            self.set_flag(State::ReturnLabelSet, true);
            let entry = self.finallys[index].entry;
            self.jump(entry);
            self.switch_to(resume);
            self.set_flag(State::ReturnLabelSet, false);
        } else {
            let action = FIRST_EXIT + self.finallys[index].exits.len() as i64 - 1;
            self.explain(WHY);
            self.jump_with_action(index, action);
            self.switch_to(resume);
        }
        let ty = self.type_of(carried?);
        Some(match word {
            Some(_) => {
                let word = self.read_state(State::ReturnValue);
                self.narrow_from_word(word, ty)
            }
            None => self.recall(index, "pending_value", ty),
        })
    }

    /// The globals that can hold something when the block is entered under flags.
    fn live_state(&self, index: usize) -> impl Iterator<Item = (State, &'static str)> + use<> {
        let exception = self.receives_exceptions(index).then_some(EXCEPTION_STATE);
        let exit = (!self.finallys[index].exits.is_empty()).then_some(EXIT_STATE);
        exception.into_iter().chain(exit).flatten()
    }

    pub(super) fn enter_finally(&mut self, index: usize) {
        self.finallys[index].threshold = self.origin.span;
        let entry = self.finallys[index].entry;
        self.switch_to(entry);
        if self.module.scheme == Scheme::Flags {
            for (position, (state, slot)) in self.live_state(index).enumerate() {
                if position == 0 {
                    self.explain("finally: keep what is pending in the frame");
                }
                let value = self.read_state(state);
                self.keep(index, slot, value);
                if matches!(state, State::Raised | State::ReturnLabelSet) {
                    self.set_flag(state, false);
                }
            }
        }
        self.open(ScopeKind::InFinally(index), "finally_threw");
    }

    /// The block is left early, which replaces the pending action.
    pub(super) fn abandon_pending(&mut self, index: usize) {
        if !self.finally_may_hold_box(index) {
            return;
        }
        self.as_mechanism(|this| {
            let action = this.recall(index, "pending_action", Type::I64);
            let is_raising = this.compare_with(Predicate::Eq, action, RAISE);
            let (pending, null) = (this.recall_exception(index), this.int(Type::PTR, 0));
            this.explain("leaving finally early drops a pending exception");
            let descriptor = this.select(is_raising, pending.descriptor, null);
            this.release(Exception { descriptor, ..pending });
        });
    }

    /// Resumes the pending action; `after` is where the statement goes on.
    pub(super) fn end_finally(&mut self, index: usize, after: Block) {
        let inside = self.pop();
        match self.module.scheme {
            Scheme::Flags => self.resume_from_globals(index, after),
            Scheme::Tables => self.resume_by_number(index, after),
        }
        self.emit_passage(inside);
    }

    fn resume_from_globals(&mut self, index: usize, after: Block) {
        for (position, (state, slot)) in self.live_state(index).enumerate() {
            if position == 0 {
                self.explain("end of finally: bring back what was pending");
            }
            let value = self.recall(index, slot, state.ty());
            self.write_state(state, value);
        }
        let targets = self.finallys[index].exits.clone();
        if !targets.is_empty() {
            let (resume, next) = (self.block("resume_return"), self.block("no_return_pending"));
            self.explain("is a return or jump pending?");
            self.branch_on_flag(State::ReturnLabelSet, resume, next);
            self.switch_to(resume);
            let address = self.read_state(State::ReturnLabel);
            self.explain("go back to it").emit(Op::IndirectJump { address, targets }, Type::Void);
            self.switch_to(next);
        }
        if self.receives_exceptions(index) {
            let onwards = self.flags_target();
            self.explain("is an exception pending?");
            self.branch_on_flag(State::Raised, onwards, after);
        }
        self.jump(after);
    }

    /// A block that always reaches its end is a `cleanup`: the exception stays with the unwinder.
    /// Any other may have to drop the exception, so it catches everything and throws it again.
    fn resume_by_number(&mut self, index: usize, after: Block) {
        let Finally { guard, threshold, may_end_early, .. } = self.finallys[index];
        let mut cases: Vec<_> = (FIRST_EXIT..).zip(self.finallys[index].exits.clone()).collect();
        let raise = self.receives_exceptions(index).then(|| self.cold_block("resume_exception"));
        cases.extend(raise.map(|block| (RAISE, block)));
        self.explain("end of finally: what was pending?");
        let action = self.recall(index, "pending_action", Type::I64);
        self.switch(action, after, cases);

        let end = std::mem::replace(&mut self.origin.span, threshold);
        let (Some(raise), Some(pair)) = (raise, self.land_at(guard)) else { return };
        if may_end_early {
            let Exception { descriptor, word } = self.take_from_unwinder(pair);
            self.keep(index, "pending_descriptor", descriptor);
            self.keep(index, "pending_word", word);
        } else {
            self.keep(index, "pending_unwind", pair);
        }
        self.explain("pending exception: carry on with it after finally");
        self.jump_with_action(index, RAISE);
        self.at(end).switch_to(raise);
        if may_end_early {
            let pending = self.recall_exception(index);
            self.raise(pending);
        } else {
            let pair = self.recall(index, "pending_unwind", Type::IN_FLIGHT);
            self.propagate(Flight::Landed(pair));
        }
    }
}
