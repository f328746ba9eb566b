//! The parts of a `try` statement, in source order: body, catch blocks, `finally`.

use super::Emitter;
use super::descriptors::Payload;
use super::scopes::{Flight, ScopeKind};
use crate::diagnostics::Span;
use crate::ir::{Block, Predicate, Symbol, Value};

/// What a `try` statement has, known before its body is lowered.
pub struct TryOutline {
    /// The descriptor that each catch block takes, and its payload. `None` takes everything.
    pub catches: Vec<Option<(Symbol, Payload)>>,
    pub finally: Option<FinallyOutline>,
}

#[derive(Clone, Copy)]
pub struct FinallyOutline {
    /// The source text that it guards.
    pub guarded: Span,
    pub body: Span,
    /// False in C--, where leaving a catch block early skips the `finally`.
    pub guards_catches: bool,
}

/// A `try` statement being lowered.
pub struct Try {
    outline: TryOutline,
    number: u32,
    finally: Option<usize>,
    /// Each catch block's entry, and the exception that arrives there.
    handlers: Vec<(Block, Flight)>,
    is_in_body: bool,
    end: Block,
}

impl Emitter<'_> {
    pub fn begin_try(&mut self, outline: TryOutline) -> Try {
        self.tries += 1;
        let number = self.tries;
        let finally = outline.finally.map(|finally| self.guard_with_finally(finally, number));
        let catches = outline.catches.iter().map(|catch| catch.map(|it| it.0)).collect();
        self.open(ScopeKind::Try(catches), format!("dispatch{number}"));
        let end = self.block(format!("try_end{number}"));
        Try { outline, number, finally, handlers: Vec::new(), is_in_body: true, end }
    }

    /// Ends the part before and starts a catch block. Returns the exception's word.
    pub fn begin_catch(&mut self, statement: &mut Try, index: usize) -> Value {
        self.end_part(statement);
        let (entry, flight) = statement.handlers[index];
        self.switch_to(entry);
        let caught = self.as_mechanism(|this| this.take(flight));
        let may_be_boxed = match statement.outline.catches[index] {
            Some((_, payload)) => payload == Payload::Boxed,
            None => self.options.has_boxes,
        };
        self.open(ScopeKind::Handler { caught, may_be_boxed }, "catch_threw");
        caught.word
    }

    /// Ends the part before and starts the `finally` block.
    pub fn begin_finally(&mut self, statement: &mut Try) {
        self.end_part(statement);
        let (Some(index), Some(outline)) = (statement.finally, statement.outline.finally) else {
            unreachable!("the outline announced a finally")
        };
        if outline.guards_catches || statement.handlers.is_empty() {
            self.pop();
        }
        self.as_mechanism(|this| this.enter_finally(index));
    }

    /// Ends the last part, and continues after the statement.
    pub fn end_try(&mut self, mut statement: Try) {
        match statement.finally {
            Some(index) => self.as_mechanism(|this| this.end_finally(index, statement.end)),
            None => self.end_part(&mut statement),
        }
        self.switch_to(statement.end);
    }

    /// Falls out of the body or of a catch block.
    fn end_part(&mut self, statement: &mut Try) {
        let scope = self.pop();
        if !self.is_terminated() {
            self.run_exit_action(scope);
        }
        self.as_mechanism(|this| match statement.finally {
            Some(index) => this.fall_into_finally(index),
            None => this.jump(statement.end),
        });
        if !std::mem::take(&mut statement.is_in_body) {
            return self.emit_passage(scope);
        }
        if statement.outline.catches.is_empty() {
            return;
        }
        statement.handlers = self.as_mechanism(|this| this.choose_handler(statement, scope));
        if statement.outline.finally.is_some_and(|finally| !finally.guards_catches) {
            self.pop();
        }
    }

    /// Tries each catch in turn on the exceptions that leave the body.
    fn choose_handler(&mut self, statement: &Try, scope: usize) -> Vec<(Block, Flight)> {
        // If nothing in the body throws, the catch blocks are lowered all the same, unreached.
        self.dispatch_block_if_unused(scope);
        let flight = self.arrive_at(scope).expect("the scope has a dispatch block");
        let mut key = None;
        let mut handlers = Vec::new();
        for catch in &statement.outline.catches {
            let entry = self.cold_block(format!("catch{}", statement.number));
            handlers.push((entry, flight));
            let Some((descriptor, _)) = *catch else {
                self.explain("catch everything").jump(entry);
                continue;
            };
            let key = *key.get_or_insert_with(|| match flight {
                Flight::InGlobals => self.raised_name(),
                Flight::Landed(pair) => self.selector(pair),
            });
            let wanted = match flight {
                Flight::InGlobals => self.address(descriptor),
                Flight::Landed(_) => self.selector_for(descriptor),
            };
            self.explain("is it the exception that this catch names?");
            let matches = self.compare(Predicate::Eq, key, wanted);
            self.name(matches, "matches");
            let next = self.cold_block("no_match");
            self.branch(matches, entry, next);
            self.switch_to(next);
        }
        if !self.is_terminated() {
            self.propagate(flight);
        }
        handlers
    }

    fn dispatch_block_if_unused(&mut self, scope: usize) {
        if self.scopes[scope].pad.is_none() {
            self.dispatch_block(scope);
        }
    }
}
