//! The chain of scopes around the code being lowered, and what each does on a way out.
//!
//! A scope's code for a passing exception is written when the scope closes. By then every edge
//! into it is known, and whatever it calls is guarded by the outer scopes alone.

use super::Emitter;
use super::support::{DISCARD, RELEASE};
use crate::ir::{Block, Call, Intrinsic, Name, Op, Scheme, Symbol, Type, Value};

/// How many scopes are open. A jump names its target's depth to say which scopes it leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(usize);

/// An exception that has been taken out of flight.
#[derive(Clone, Copy)]
pub struct Exception {
    pub descriptor: Value,
    pub word: Value,
}

/// An exception on its way to a handler.
#[derive(Clone, Copy)]
pub enum Flight {
    /// Flags: it is in the scheme's globals.
    InGlobals,
    /// Tables: the pair that a landing pad received.
    Landed(Value),
}

#[derive(Clone)]
pub enum ScopeKind {
    /// The body of a `try`. `None` catches everything.
    Try(Vec<Option<Symbol>>),
    /// A catch block. `may_be_boxed` says that leaving it gives up a share in a box.
    Handler {
        caught: Exception,
        may_be_boxed: bool,
    },
    /// What a `finally` guards, by the finally's index.
    Guarded(usize),
    /// A `finally` block itself.
    InFinally(usize),
    Cleanup(Call),
    /// A cleanup that runs while an exception waits in a landing pad's pair.
    Interrupted(Value),
    /// The life of a variable-length array, with the stack pointer from before it.
    Stack(Value),
    /// An exception specification.
    Filter(Vec<Symbol>),
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<usize>,
    depth: Depth,
    /// Whether it has work to do when an exception passes.
    pub intercepts: bool,
    /// The nearest such scope, from this one outwards.
    interceptor: Option<usize>,
    /// What its dispatch block and its landing pad are called.
    pub label: Name,
    /// Where an exception goes from inside this function.
    pub dispatch: Option<Block>,
    /// Tables: the edges into `dispatch`, each with its pair.
    pub arrivals: Vec<(Block, Value)>,
    /// Tables: where the unwinder lands.
    pub pad: Option<Block>,
}

impl Emitter<'_> {
    pub fn depth(&self) -> Depth {
        self.innermost.map_or(Depth(0), |scope| self.scopes[scope].depth)
    }

    /// A scope and those around it, innermost first.
    pub(super) fn chain(&self, from: Option<usize>) -> impl Iterator<Item = &Scope> {
        let scope = |index: usize| &self.scopes[index];
        std::iter::successors(from.map(scope), move |inner| inner.parent.map(scope))
    }

    /// The scope that an exception raised here reaches first.
    pub(super) fn interceptor(&self) -> Option<usize> {
        self.scopes[self.innermost?].interceptor
    }

    pub(super) fn open(&mut self, kind: ScopeKind, label: impl Into<Name>) -> usize {
        let intercepts = match &kind {
            ScopeKind::Try(catches) => !catches.is_empty(),
            ScopeKind::Handler { may_be_boxed, .. } => *may_be_boxed,
            ScopeKind::InFinally(index) => self.finally_may_hold_box(*index),
            // Leaving the function frees the array anyway.
            ScopeKind::Stack(_) => self.interceptor().is_some(),
            _ => true,
        };
        let index = self.scopes.len();
        self.scopes.push(Scope {
            kind,
            parent: self.innermost,
            depth: Depth(self.depth().0 + 1),
            intercepts,
            interceptor: if intercepts { Some(index) } else { self.interceptor() },
            label: label.into(),
            dispatch: None,
            arrivals: Vec::new(),
            pad: None,
        });
        self.innermost = Some(index);
        index
    }

    /// Steps out of the innermost scope without emitting anything.
    pub(super) fn pop(&mut self) -> usize {
        let scope = self.innermost.expect("a scope is open");
        self.innermost = self.scopes[scope].parent;
        scope
    }

    /// Makes `call` on every way out, until the scope is closed by [`Self::close_to`].
    pub fn open_cleanup(&mut self, call: Call) {
        self.open(ScopeKind::Cleanup(call), "cleanup");
    }

    /// Frees, on every way out, the dynamic stack space that is taken from now on.
    pub fn open_stack_scope(&mut self) {
        let saved = self.intrinsic(Intrinsic::StackSave, &[]);
        self.name(saved, "saved_stack");
        self.open(ScopeKind::Stack(saved), "free_stack");
    }

    /// Aborts if an exception leaves with a descriptor other than these.
    pub fn open_filter(&mut self, allowed: Vec<Symbol>) {
        self.open(ScopeKind::Filter(allowed), "specification");
    }

    /// Falls out of the cleanups, stack scopes and filters opened since `depth`.
    pub fn close_to(&mut self, depth: Depth) {
        while self.depth() > depth {
            let scope = self.pop();
            if !self.is_terminated() {
                self.run_exit_action(scope);
            }
            self.emit_passage(scope);
        }
    }

    /// What a scope does when control leaves it, the outer scopes being the open ones.
    pub(super) fn run_exit_action(&mut self, scope: usize) {
        match self.scopes[scope].kind.clone() {
            ScopeKind::Cleanup(call) => {
                self.explain("cleanup: the variable goes out of scope");
                self.call(call);
            }
            ScopeKind::Stack(saved) => {
                self.intrinsic(Intrinsic::StackRestore, &[saved]);
            }
            ScopeKind::Handler { caught, may_be_boxed: true } => self.release(caught),
            ScopeKind::InFinally(index) => self.abandon_pending(index),
            _ => {}
        }
    }

    /// Gives up a share in an exception's box, if it has one.
    pub(super) fn release(&mut self, exception: Exception) {
        self.as_mechanism(|this| {
            this.explain("done with the exception: free its value if it is boxed");
            this.call_routine(&RELEASE, &[exception.descriptor, exception.word]);
        });
    }

    /// Writes, to one side, what a closed scope does while an exception passes through it.
    pub(super) fn emit_passage(&mut self, scope: usize) {
        let resumed = self.position();
        self.as_mechanism(|this| {
            let Some(flight) = this.arrive_at(scope) else { return };
            match this.scopes[scope].kind.clone() {
                ScopeKind::Cleanup(call) => this.clean_up_in_flight(call, flight),
                ScopeKind::Filter(allowed) => this.enforce_filter(&allowed, flight),
                ScopeKind::Interrupted(first) => {
                    let first = this.unwinder_object(first);
                    this.explain("the cleanup threw: its exception replaces the first");
                    this.call_routine(&DISCARD, &[first]);
                }
                _ => this.run_exit_action(scope),
            }
            this.propagate(flight);
        });
        self.switch_to(resumed);
    }

    /// Continues where exceptions reach a closed scope, or returns `None` if none can.
    pub(super) fn arrive_at(&mut self, scope: usize) -> Option<Flight> {
        match self.module.scheme {
            Scheme::Flags => {
                let dispatch = self.scopes[scope].dispatch?;
                self.switch_to(dispatch);
                Some(Flight::InGlobals)
            }
            Scheme::Tables => self.land_at(scope).map(Flight::Landed),
        }
    }

    pub(super) fn dispatch_block(&mut self, scope: usize) -> Block {
        let block = self.scopes[scope].dispatch.unwrap_or_else(|| {
            let label = self.scopes[scope].label.clone();
            self.cold_block(label)
        });
        *self.scopes[scope].dispatch.insert(block)
    }

    /// Sends an exception on to the next scope that wants it, or out of the function.
    pub(super) fn propagate(&mut self, flight: Flight) {
        match (flight, self.interceptor()) {
            (Flight::InGlobals, _) => {
                let target = self.flags_target();
                self.jump(target);
            }
            (Flight::Landed(pair), Some(scope)) => {
                let from = self.current_block();
                self.scopes[scope].arrivals.push((from, pair));
                let target = self.dispatch_block(scope);
                self.jump(target);
            }
            (Flight::Landed(pair), None) => {
                self.explain("not handled here: unwind into the caller");
                self.emit(Op::Resume(pair), Type::Void);
            }
        }
    }

    /// Ends an exception's flight.
    pub(super) fn take(&mut self, flight: Flight) -> Exception {
        match flight {
            Flight::InGlobals => self.take_from_globals(),
            Flight::Landed(pair) => self.take_from_unwinder(pair),
        }
    }

    /// Starts an exception's flight.
    pub(super) fn raise(&mut self, exception: Exception) {
        self.note_early_exit(Depth(0));
        match self.module.scheme {
            Scheme::Flags => {
                self.put_in_globals(exception);
                self.propagate(Flight::InGlobals);
            }
            Scheme::Tables => self.hand_to_unwinder(exception),
        }
    }

    /// Tells each `finally` block inside `depth` that control may leave it before its end.
    pub(super) fn note_early_exit(&mut self, depth: Depth) {
        let mut next = self.innermost.filter(|_| !self.finallys.is_empty());
        while let Some(scope) = next.map(|at| &self.scopes[at]).filter(|at| at.depth > depth) {
            if let ScopeKind::InFinally(index) = scope.kind {
                self.finallys[index].may_end_early = true;
            }
            next = scope.parent;
        }
    }

    /// The cleanup is ordinary code, so the exception waits out of its way.
    fn clean_up_in_flight(&mut self, call: Call, flight: Flight) {
        let waiting = match flight {
            Flight::InGlobals => {
                ScopeKind::Handler { caught: self.take_from_globals(), may_be_boxed: true }
            }
            Flight::Landed(pair) => ScopeKind::Interrupted(pair),
        };
        let scope = self.open(waiting.clone(), "cleanup_threw");
        self.explain("cleanup: an exception is passing");
        self.call(call);
        self.pop();
        self.emit_passage(scope);
        if let ScopeKind::Handler { caught, .. } = waiting {
            self.put_in_globals(caught);
        }
    }

    /// Continues only with an exception that the specification allows.
    fn enforce_filter(&mut self, allowed: &[Symbol], flight: Flight) {
        match flight {
            Flight::InGlobals => self.enforce_filter_by_name(allowed),
            Flight::Landed(pair) => self.enforce_filter_by_selector(allowed, pair),
        }
    }
}
