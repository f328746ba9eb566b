//! An operation as a series of attempts: fast paths for likely types, then the runtime's general one.
//!
//! ```text
//! let mut paths = self.paths(result_kinds);
//! if self.attempt(&mut paths, &[(left, INT), (right, INT)]) { …; self.arrive(&mut paths, sum) }
//! self.otherwise(paths, |this| this.runtime("add", &[left, right]))
//! ```
//!
//! An attempt that inference rules out emits nothing. One that is certain emits no test, and then
//! the paths after it emit nothing either.

use super::Lowering;
use super::values::{Operand, or_any, representation};
use crate::ir::{Block, Predicate, Type, Value};
use crate::python::kinds::Kinds;

pub struct Paths {
    kinds: Kinds,
    ty: Type,
    /// Where control goes when a test of the current path fails.
    pub next: Option<Block>,
    end: Option<Block>,
    arrivals: Vec<(Block, Value)>,
    /// Set once a path is taken that nothing can fail to take.
    last: Option<Operand>,
}

impl Lowering<'_, '_> {
    pub fn paths(&mut self, result: Kinds) -> Paths {
        self.raw_paths(representation(result), or_any(result))
    }

    /// Paths whose result is held as `ty`, which is `Void` if there is none.
    pub fn raw_paths(&mut self, ty: Type, kinds: Kinds) -> Paths {
        Paths { kinds, ty, next: None, end: None, arrivals: Vec::new(), last: None }
    }

    /// Starts the path on which each operand has one of the given types, if it can be taken.
    pub fn attempt(&mut self, paths: &mut Paths, tests: &[(Operand, Kinds)]) -> bool {
        if paths.last.is_some()
            || tests.iter().any(|(operand, kinds)| !operand.kinds.may_be(*kinds))
        {
            return false;
        }
        for &(operand, wanted) in tests.iter().filter(|(operand, kinds)| !operand.kinds.is(*kinds))
        {
            self.note_check("types");
            let (wanted, others) = (wanted & operand.kinds, operand.kinds - wanted);
            if others.tags() & !wanted.tags() != 0 {
                let has_tag = self.has_tag(operand, wanted);
                self.require(paths, has_tag);
            }
            if wanted.may_be(Kinds::OBJECT) && others.may_be(Kinds::OBJECT) {
                let (class, expected) = (self.class_of(operand), self.builtin_class(wanted));
                let expected = self.address(expected);
                self.require_equal(paths, class, expected, "has_class");
            }
        }
        true
    }

    /// Stays on the current path only if the condition holds.
    pub fn require(&mut self, paths: &mut Paths, condition: Value) {
        let next = *paths.next.get_or_insert_with(|| self.block("other_types"));
        let fast = self.block("fast_path");
        self.branch(condition, fast, next);
        self.switch_to(fast);
    }

    pub fn require_equal(
        &mut self,
        paths: &mut Paths,
        left: Value,
        right: Value,
        name: &'static str,
    ) {
        let is_equal = self.compare(Predicate::Eq, left, right);
        self.name(is_equal, name);
        self.require(paths, is_equal);
    }

    /// Makes the current path the last. Where its tests fail, `fail` runs, which must raise.
    pub fn fail_otherwise(&mut self, paths: &mut Paths, fail: impl FnOnce(&mut Self) -> Operand) {
        let Some(failure) = paths.next.take() else { return };
        let current = self.current_block();
        self.function[failure].is_cold = true;
        self.switch_to(failure);
        fail(self);
        self.unreachable();
        self.switch_to(current);
    }

    /// Ends the current path with its result, and goes on to where its tests fail.
    pub fn arrive(&mut self, paths: &mut Paths, result: Operand) {
        let next = paths.next.take();
        if next.is_none() {
            paths.last = Some(result);
        }
        if next.is_some() || paths.end.is_some() {
            let value =
                if paths.ty == Type::Void { result.value } else { self.convert(result, paths.ty) };
            let (from, end) =
                (self.current_block(), *paths.end.get_or_insert_with(|| self.block("merge")));
            paths.arrivals.push((from, value));
            self.jump(end);
        }
        next.into_iter().for_each(|next| self.switch_to(next));
    }

    /// Adds the path that takes whatever is left, and joins them all.
    pub fn otherwise(
        &mut self,
        mut paths: Paths,
        general: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        if paths.last.is_none() {
            if paths.end.is_some() {
                let block = self.current_block();
                self.function[block].is_cold = true;
                self.function[block].name = "slow_path".into();
            }
            let result = general(self);
            self.arrive(&mut paths, result);
        }
        self.join(paths)
    }

    /// Joins the paths, of which the last could not fail.
    pub fn join(&mut self, paths: Paths) -> Operand {
        let last = paths.last.expect("the last path takes every value");
        let Some(end) = paths.end else { return last.only(paths.kinds) };
        self.switch_to(end);
        if paths.ty == Type::Void {
            return last;
        }
        let result = self.phi(paths.ty, paths.arrivals);
        Operand::new(self.name(result, "result"), paths.kinds)
    }

    /// Goes on if the condition holds. Otherwise runs `fail`, which must raise.
    pub fn or_fail(&mut self, condition: Value, name: &'static str, fail: impl FnOnce(&mut Self)) {
        let (failure, success) = (self.cold_block(name), self.block("checked"));
        self.branch(condition, success, failure);
        self.switch_to(failure);
        fail(self);
        if !self.is_terminated() {
            self.unreachable();
        }
        self.switch_to(success);
    }

    /// The same, where failing raises one of the runtime's classes with a fixed message.
    pub fn or_raise(&mut self, condition: Value, name: &'static str, class: &str, message: &str) {
        self.or_fail(condition, name, |this| {
            let (class, message) = (Operand::raw(this.runtime_data(class)), this.text(message));
            this.runtime("raise_message", &[class, message]);
        });
    }

    /// Marks the operation if the types of its operands are settled only at run time.
    pub fn note_types(&mut self, operands: &[Operand]) {
        if operands.iter().any(|operand| !operand.kinds.is_single()) {
            self.note_check("types");
        }
    }
}
