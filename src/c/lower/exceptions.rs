//! `throw` and `try`: turning values into an exception's word and back. The emitter does the rest.

use super::function::Lowerer;
use super::shapes::value_type;
use crate::c::messages::last_character;
use crate::c::typed::{Exception, ExprId, Try};
use crate::c::types::Type;
use crate::diagnostics::Span;
use crate::exceptions::{FinallyOutline, Payload, TryOutline, descriptor, named_descriptor};
use crate::ir::{self, Symbol};

impl Lowerer<'_, '_> {
    pub fn descriptor(&mut self, exception: Exception) -> (Symbol, Payload) {
        let ty = match exception {
            Exception::Named(name) => {
                return (named_descriptor(self.out.module, &self.unit.names[name]), Payload::Other);
            }
            Exception::Typed(ty) => ty,
        };
        let payload = match self.types.pointee(ty) {
            Some(target) if target.unqualified() == Type::CHAR => Payload::Text,
            _ if self.types.is_integer(ty) && (self.types.is_signed(ty) || self.size(ty) < 8) => {
                Payload::Integer
            }
            _ if self.size(ty) > 8 => Payload::Boxed,
            _ => Payload::Other,
        };
        let (name, mangled) = self.types.exception_names(ty);
        (descriptor(self.out.module, &name, &mangled, payload), payload)
    }

    pub fn throw(&mut self, exception: Exception, value: ExprId, span: Span) {
        let (ty, value) = (self.program.exprs[value].ty, self.evaluate(value));
        self.out.at(span);
        let (descriptor, payload) = self.descriptor(exception);
        let word = if payload == Payload::Boxed {
            self.out.make_box(value, self.size(ty))
        } else if self.types.is_integer(ty) || self.types.is_pointer(ty) {
            self.convert(value, ty, Type::LONG)
        } else {
            let (bits, zero) = (self.out.slot(ir::Type::I64, "thrown"), self.word(0));
            self.out.store(zero, bits);
            self.write(value, bits, ty, None);
            self.out.load(ir::Type::I64, bits)
        };
        self.out.throw(descriptor, word);
    }

    pub fn try_statement(&mut self, attempt: &Try) {
        let guards_catches = !self.has_words();
        let last_guarded = attempt.catches.last().filter(|_| guards_catches);
        let guarded =
            last_guarded.map_or(attempt.body_span, |catch| attempt.body_span.to(catch.body_span));
        let catches: Vec<_> = attempt
            .catches
            .iter()
            .map(|catch| catch.exception.map(|exception| self.descriptor(exception)))
            .collect();
        let finally = attempt.finally.as_ref().map(|&(_, body)| FinallyOutline {
            guarded,
            body,
            guards_catches,
        });

        self.open_guard();
        let mut statement = self.out.begin_try(TryOutline { catches: catches.clone(), finally });
        self.scope(&attempt.body, last_character(attempt.body_span));
        self.out.at(last_character(attempt.body_span));
        for (index, catch) in attempt.catches.iter().enumerate() {
            let word = self.out.begin_catch(&mut statement, index);
            self.out.at(catch.head);
            if let Some(variable) = catch.variable {
                let ty = self.program.variables[variable].ty;
                let is_boxed = catches[index].is_some_and(|(_, payload)| payload == Payload::Boxed);
                let (value, slot) = (self.caught_value(word, ty, is_boxed), self.local(variable));
                self.write(value, slot, ty, None);
            }
            self.scope(&catch.body, last_character(catch.body_span));
            self.out.at(last_character(catch.body_span));
        }
        if let Some((body, span)) = &attempt.finally {
            self.out.begin_finally(&mut statement);
            self.scope(body, last_character(*span));
            self.out.at(last_character(*span));
        }
        self.out.end_try(statement);
        self.guards.pop();
    }

    fn caught_value(&mut self, word: ir::Value, ty: Type, is_boxed: bool) -> ir::Value {
        if is_boxed {
            return self.out.cast(ir::Cast::IntToPtr, word, ir::Type::PTR);
        }
        if self.types.is_integer(ty) || self.types.is_pointer(ty) {
            return self.convert(word, Type::LONG, ty);
        }
        let bits = self.out.slot(ir::Type::I64, "caught");
        self.out.store(word, bits);
        if ty.is_floating() { self.out.load(value_type(self.types, ty), bits) } else { bits }
    }
}
