//! The tables scheme, as the Itanium C++ ABI has it. A call that some scope guards becomes an
//! `invoke`, which costs nothing unless it throws. The unwinder then looks the call up in a table
//! and enters its landing pad, with a selector that says which of the pad's clauses matched.

use super::Emitter;
use super::scopes::{Exception, ScopeKind};
use super::support::{
    ALLOCATE, BEGIN_CATCH, CATCH_PERSONALITY, CLEANUP_PERSONALITY, END_CATCH, THROW, UNEXPECTED,
};
use crate::ir::{Call, Clause, Intrinsic, Op, Predicate, Symbol, Type, Value};

/// The thrown object is the word, then the descriptor, which a catch-all needs to throw it again.
const DESCRIPTOR_OFFSET: i64 = 8;
const THROWN_BYTES: i64 = 16;

impl Emitter<'_> {
    pub(super) fn call_or_invoke(&mut self, call: Call) -> Value {
        let Some(scope) = self.interceptor() else { return self.unguarded_call(call) };
        let unwind = self.scopes[scope].pad.unwrap_or_else(|| {
            let label = format!("lpad_{}", self.scopes[scope].label);
            self.cold_block(label)
        });
        self.scopes[scope].pad = Some(unwind);
        let (normal, result) = (self.block("returned"), call.signature.result);
        let value = self.emit(Op::Invoke { call: Box::new(call), normal, unwind }, result);
        self.switch_to(normal);
        value
    }

    /// Joins a closed scope's landing pad with the exceptions that inner scopes pass on to it.
    pub(super) fn land_at(&mut self, scope: usize) -> Option<Value> {
        let mut arrivals = std::mem::take(&mut self.scopes[scope].arrivals);
        let dispatch = self.scopes[scope].dispatch;
        if let Some(pad) = self.scopes[scope].pad {
            self.switch_to(pad);
            self.explain("the unwinder lands here");
            let unlisted = Op::LandingPad { cleanup: false, clauses: Vec::new() };
            let pair = self.emit(unlisted, Type::IN_FLIGHT);
            self.name(pair, "info");
            let Some(dispatch) = dispatch else { return Some(pair) };
            arrivals.push((pad, pair));
            self.jump(dispatch);
        }
        self.switch_to(dispatch?);
        let pair = self.phi(Type::IN_FLIGHT, arrivals);
        Some(self.name(pair, "info"))
    }

    /// Gives each landing pad the clauses of all the scopes around it, innermost first. This waits
    /// for the end of the function, when it is known which `finally` blocks must catch.
    pub(super) fn list_clauses(&mut self) {
        let mut has_clauses = false;
        let pads: Vec<_> =
            (0..).zip(&self.scopes).filter_map(|(at, it)| Some((at, it.pad?))).collect();
        for &(scope, pad) in &pads {
            let (cleanup, clauses) = self.clauses_from(scope);
            has_clauses |= !clauses.is_empty();
            let landing = self.function[pad].instructions[0];
            self.function[landing].op = Op::LandingPad { cleanup, clauses };
        }
        // A `resume` needs one too, even where it turns out that nothing lands.
        if !pads.is_empty() || self.scopes.iter().any(|scope| scope.dispatch.is_some()) {
            let personality = if has_clauses { CATCH_PERSONALITY } else { CLEANUP_PERSONALITY };
            self.function.personality = Some(personality.declare(self.module));
        }
    }

    fn clauses_from(&self, innermost: usize) -> (bool, Vec<Clause>) {
        let (mut cleanup, mut clauses) = (false, Vec::new());
        for scope in self.chain(Some(innermost)) {
            let own = match &scope.kind {
                ScopeKind::Try(catches) => catches.iter().copied().map(Clause::Catch).collect(),
                ScopeKind::Filter(allowed) => vec![Clause::Filter(allowed.clone())],
                &ScopeKind::Guarded(index) if self.finallys[index].may_end_early => {
                    vec![Clause::Catch(None)]
                }
                _ => {
                    cleanup |= scope.intercepts;
                    Vec::new()
                }
            };
            for clause in own {
                let is_last = clause == Clause::Catch(None);
                if !clauses.contains(&clause) {
                    clauses.push(clause);
                }
                if is_last {
                    return (false, clauses);
                }
            }
        }
        (cleanup, clauses)
    }

    pub(super) fn unwinder_object(&mut self, pair: Value) -> Value {
        let object = self.extract(pair, 0);
        self.name(object, "exception")
    }

    pub(super) fn selector(&mut self, pair: Value) -> Value {
        let selector = self.explain("which clause matched?").extract(pair, 1);
        self.name(selector, "selector")
    }

    pub(super) fn selector_for(&mut self, descriptor: Symbol) -> Value {
        let descriptor = self.address(descriptor);
        let selector = self.intrinsic(Intrinsic::TypeId, &[descriptor]);
        self.name(selector, "type_id")
    }

    pub(super) fn hand_to_unwinder(&mut self, exception: Exception) {
        let (bytes, no_destructor) = (self.int(Type::I64, THROWN_BYTES), self.int(Type::PTR, 0));
        self.explain("throw: room for the value and its descriptor");
        let thrown = self.call_routine(&ALLOCATE, &[bytes]);
        self.name(thrown, "thrown");
        self.store(exception.word, thrown);
        let second = self.byte_offset(thrown, DESCRIPTOR_OFFSET);
        self.store(exception.descriptor, second);
        self.explain("throw: search for a handler, then unwind to it");
        self.call_routine(&THROW, &[thrown, exception.descriptor, no_destructor]);
        self.unreachable();
    }

    pub(super) fn take_from_unwinder(&mut self, pair: Value) -> Exception {
        let object = self.unwinder_object(pair);
        self.explain("take the exception from the unwinder");
        let thrown = self.call_routine(&BEGIN_CATCH, &[object]);
        self.name(thrown, "thrown");
        let word = self.load(Type::I64, thrown);
        let second = self.byte_offset(thrown, DESCRIPTOR_OFFSET);
        let descriptor = self.load(Type::PTR, second);
        self.explain("the frame has its own copy: free the unwinder's");
        self.call_routine(&END_CATCH, &[]);
        Exception {
            descriptor: self.name(descriptor, "descriptor"),
            word: self.name(word, "exception_value"),
        }
    }

    pub(super) fn enforce_filter_by_selector(&mut self, allowed: &[Symbol], pair: Value) {
        let passes = self.cold_block("allowed");
        if !allowed.is_empty() {
            let (selector, forbidden) = (self.selector(pair), self.cold_block("forbidden"));
            self.explain("a negative selector means that the filter caught it");
            let is_forbidden = self.compare_with(Predicate::SLt, selector, 0);
            self.branch(is_forbidden, forbidden, passes);
            self.switch_to(forbidden);
        }
        let object = self.unwinder_object(pair);
        self.explain("the specification forbids it: abort");
        self.call_routine(&UNEXPECTED, &[object]);
        self.unreachable();
        self.switch_to(passes);
    }
}
