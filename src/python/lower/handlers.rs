//! `try` and `raise`. The runtime throws one named exception, whose word is the Python exception.
//!
//! ```text
//! try: A                        try {
//! except K as e: B                  try { A; goto otherwise; }
//! else: C                           catch (PyError e) { if (matches(e, K)) B; else throw e; goto end; }
//! finally: D                        otherwise: C; end:;
//!                               } finally { D; }
//! ```

use super::Lowering;
use super::calls::Arguments;
use super::values::Operand;
use crate::diagnostics::Span;
use crate::exceptions::{FinallyOutline, Payload, TryOutline, named_descriptor};
use crate::ir::{Cast, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::symbols::Known;
use crate::python::syntax::ast::{ExprId, ExprKind, Handler, Statement, Try};

impl Lowering<'_, '_> {
    /// Whether an expression is the name of an exception class.
    pub fn names_exception(&self, name: ExprId) -> bool {
        match self.symbols.known(name).filter(|_| matches!(self.ast[name], ExprKind::Name(_))) {
            Some(Known::Builtin(class)) => class.derives_from("BaseException"),
            Some(Known::Class(class)) => {
                self.symbols.classes[class].is_static
                    && self.symbols.classes[class].may_be_exception
            }
            _ => false,
        }
    }

    /// An exception of `class` whose `args` are the arguments, before any `__init__` has run.
    pub fn new_exception(&mut self, class: Operand, arguments: &Arguments) -> Operand {
        let written: Vec<_> = arguments.written.iter().map(|each| Some(each.value)).collect();
        let tuple = if written.iter().flatten().all(|&each| self.ast.is_literal(each)) {
            let symbol = self.static_tuple(&written);
            Operand::raw(self.address(symbol))
        } else {
            self.new_tuple_by_call(&arguments.values)
        };
        Operand::new(self.runtime("exception_new", &[class, tuple]).value, Kinds::INSTANCE)
    }

    pub fn raise(
        &mut self,
        statement: &Statement,
        exception: Option<ExprId>,
        cause: Option<ExprId>,
    ) {
        let operands: Vec<ExprId> = exception.into_iter().chain(cause).collect();
        let operands = self.expressions(&operands);
        self.at(statement.span);
        match operands.len() {
            0 => self.runtime("reraise", &[Operand::raw(self.caught[self.caught.len() - 1])]),
            1 => self.runtime("raise", &operands),
            _ => self.runtime("raise_from", &operands),
        };
    }

    pub fn try_statement(&mut self, statement: &Statement, parts: &Try) {
        let (Some(first), Some(last)) = (parts.finally.first(), parts.finally.last()) else {
            return self.try_and_handlers(parts);
        };
        let (guarded, body) =
            (Span { end: first.span.start, ..statement.span }, first.span.to(last.span));
        let finally = Some(FinallyOutline { guarded, body, guards_catches: true });
        let mut lowered = self.begin_try(TryOutline { catches: Vec::new(), finally });
        self.try_and_handlers(parts);
        self.at(parts.finally_keyword);
        self.begin_finally(&mut lowered);
        self.regain_depth();
        let root = self.runtime_data("py_raised");
        let pending =
            self.explain("keep a pending exception safe from the collector").load(Type::PTR, root);
        self.name(pending, "pending");
        self.statements(&parts.finally);
        if !self.is_terminated() {
            self.at(parts.finally_keyword).store(pending, root);
        }
        self.end_try(lowered);
    }

    fn try_and_handlers(&mut self, parts: &Try) {
        let Some(first) = parts.handlers.first() else { return self.statements(&parts.body) };
        let (descriptor, outside) = (named_descriptor(self.module, "PyError"), self.depth());
        let catches = vec![Some((descriptor, Payload::Other))];
        let mut lowered = self.begin_try(TryOutline { catches, finally: None });
        self.statements(&parts.body);
        let otherwise = (!parts.otherwise.is_empty()).then(|| self.block("try_else"));
        otherwise.into_iter().for_each(|otherwise| self.leave(outside, otherwise));

        self.at(first.span);
        let word = self.begin_catch(&mut lowered, 0);
        let exception = self.cast(Cast::IntToPtr, word, Type::PTR);
        self.name(exception, "exception");
        self.regain_depth();
        self.choose_handler(&parts.handlers, exception);
        self.end_try(lowered);

        if let Some(otherwise) = otherwise {
            let end = self.block("try_done");
            self.jump(end);
            self.switch_to(otherwise);
            self.statements(&parts.otherwise);
            self.enter(end);
        }
    }

    fn choose_handler(&mut self, handlers: &[Handler], exception: Value) {
        let handled = self.block("handled");
        self.caught.push(exception);
        for handler in handlers {
            let (body, next) = (self.block("except"), self.cold_block("next_except"));
            if let Some(class) = handler.class {
                let (is_exception, class) = (self.names_exception(class), self.expression(class));
                self.at(handler.span);
                let matches = match is_exception {
                    true => self.derives_from(Operand::raw(exception), class),
                    false => self.runtime("exception_matches", &[Operand::raw(exception), class]),
                };
                self.branch(matches.value, body, next);
            }
            self.enter(body);
            if let Some(target) = handler.target {
                self.assign_name(target, Operand::new(exception, Kinds::INSTANCE));
            }
            self.statements(&handler.body);
            if let Some(target) = handler.target.filter(|_| !self.is_terminated()) {
                let absent = self.absent();
                self.assign_name(target, absent);
            }
            self.jump(handled);
            self.switch_to(next);
            self.at(handler.span);
        }
        self.caught.pop();
        self.runtime("reraise", &[Operand::raw(exception)]);
        self.switch_to(handled);
    }
}
