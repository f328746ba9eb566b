//! The flags scheme. A throw puts the exception in globals, sets `.exception_raised`, and jumps to
//! the nearest handler in its function or else returns. Each call is followed by
//!
//! ```c
//! if (exception_raised) goto nearest_handler_or_return;
//! ```

use super::Emitter;
use super::scopes::{Exception, ScopeKind};
use super::support::FORBIDDEN;
use crate::diagnostics::Role;
use crate::ir::{
    Block, Call, Datum, Global, Linkage, Op, Pinned, Predicate, RAISED_FLAG, Symbol, Type, Value,
};

/// The scheme's six globals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Raised,
    ExceptionName,
    ExceptionValue,
    /// Whether a `return` or jump is waiting for a `finally` to end.
    ReturnLabelSet,
    ReturnLabel,
    ReturnValue,
}

impl State {
    pub const IN_REGISTERS: [State; 4] =
        [Self::ExceptionValue, Self::ReturnLabel, Self::ExceptionName, Self::ReturnValue];

    fn describe(self) -> (&'static str, Type, Option<Pinned>) {
        match self {
            Self::Raised => (RAISED_FLAG, Type::I64, None),
            Self::ExceptionName => (".exception_name", Type::PTR, Some(Pinned::ExceptionName)),
            Self::ExceptionValue => (".exception_value", Type::I64, Some(Pinned::ExceptionValue)),
            Self::ReturnLabelSet => (".return_label_set", Type::I64, None),
            Self::ReturnLabel => (".return_label", Type::PTR, Some(Pinned::ReturnLabel)),
            Self::ReturnValue => (".return_value", Type::I64, Some(Pinned::ReturnValue)),
        }
    }

    pub fn ty(self) -> Type {
        self.describe().1
    }
}

impl Emitter<'_> {
    fn state_address(&mut self, state: State) -> Value {
        let (name, ty, pinned) = state.describe();
        let symbol = self.module.symbol(name);
        let declaration = &mut self.module[symbol];
        if !declaration.is_defined {
            declaration.linkage = Linkage::Mergeable;
            declaration.role = Role::ExceptionHandling;
            declaration.pinned = pinned;
            self.module.define_global(Global::new(symbol, vec![Datum::Int(ty, 0)], 8));
        }
        self.address(symbol)
    }

    pub(super) fn read_state(&mut self, state: State) -> Value {
        let (address, (name, ty, _)) = (self.state_address(state), state.describe());
        let value = self.load(ty, address);
        self.name(value, name.trim_start_matches('.'))
    }

    pub(super) fn write_state(&mut self, state: State, value: Value) {
        let address = self.state_address(state);
        self.store(value, address);
    }

    pub(super) fn set_flag(&mut self, flag: State, is_set: bool) {
        let value = self.int(Type::I64, is_set.into());
        self.write_state(flag, value);
    }

    pub(super) fn branch_on_flag(&mut self, flag: State, if_set: Block, if_clear: Block) {
        let value = self.read_state(flag);
        let is_set = self.compare_with(Predicate::Ne, value, 0);
        self.name(is_set, "is_set");
        self.branch(is_set, if_set, if_clear);
    }

    /// Where control goes from here with an exception raised.
    pub(super) fn flags_target(&mut self) -> Block {
        let Some(scope) = self.interceptor() else {
            let exit = self.exit_with_exception.unwrap_or_else(|| self.cold_block("propagate"));
            return *self.exit_with_exception.insert(exit);
        };
        if let ScopeKind::Guarded(index) = self.scopes[scope].kind {
            self.scopes[scope].dispatch = Some(self.finally_entry(index));
        }
        self.dispatch_block(scope)
    }

    pub(super) fn emit_exit_with_exception(&mut self) {
        let Some(exit) = self.exit_with_exception else { return };
        let result = self.module.signature(self.function.symbol).result;
        let ignored = (result != Type::Void).then(|| self.undef(result));
        let closing_brace = self.function.span.last_byte();
        self.at(closing_brace).switch_to(exit);
        self.as_mechanism(|this| {
            this.explain("not handled here: return with the flag still set");
            this.emit(Op::Return(ignored), Type::Void);
        });
    }

    pub(super) fn call_then_test_flag(&mut self, call: Call, always_throws: bool) -> Value {
        let callee = self.function.as_symbol(call.callee);
        let question = format!("did {} throw?", callee.map_or("it", |at| &self.module[at].name));
        let result = self.unguarded_call(call);
        self.as_mechanism(|this| {
            let target = this.flags_target();
            if always_throws {
                return this.explain("it returns only by throwing").jump(target);
            }
            let next = this.block("no_exception");
            this.explain(question);
            this.branch_on_flag(State::Raised, target, next);
            this.switch_to(next);
        });
        result
    }

    pub(super) fn raised_name(&mut self) -> Value {
        self.explain("which exception was raised?");
        self.read_state(State::ExceptionName)
    }

    pub(super) fn put_in_globals(&mut self, exception: Exception) {
        self.explain("throw: the address of the exception's name");
        self.write_state(State::ExceptionName, exception.descriptor);
        self.explain("throw: the value that it carries");
        self.write_state(State::ExceptionValue, exception.word);
        self.explain("throw: raise the flag");
        self.set_flag(State::Raised, true);
    }

    pub(super) fn take_from_globals(&mut self) -> Exception {
        self.explain("take the exception: lower the flag");
        self.set_flag(State::Raised, false);
        let descriptor = self.read_state(State::ExceptionName);
        Exception { descriptor, word: self.read_state(State::ExceptionValue) }
    }

    pub(super) fn enforce_filter_by_name(&mut self, allowed: &[Symbol]) {
        let name = self.raised_name();
        let passes = self.cold_block("allowed");
        for &descriptor in allowed {
            let (wanted, next) = (self.address(descriptor), self.cold_block("no_match"));
            let matches = self.explain("does the specification allow it?").compare(
                Predicate::Eq,
                name,
                wanted,
            );
            self.branch(matches, passes, next);
            self.switch_to(next);
        }
        self.explain("the specification forbids it: abort");
        self.call_routine(&FORBIDDEN, &[name]);
        self.unreachable();
        self.switch_to(passes);
    }
}
