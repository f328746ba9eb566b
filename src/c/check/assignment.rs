//! `=`, and the operators that change a place from its own value: `+=`, `++` and their like.

use super::Checker;
use super::conversion::Purpose;
use crate::c::operator::Operator;
use crate::c::typed::{ExprId, ExprKind};
use crate::c::types::Kind;
use crate::diagnostics::{Diagnostic, Span};

impl Checker<'_> {
    pub(super) fn assign(&mut self, target: ExprId, value: ExprId, span: Span) -> ExprId {
        let value = self.value(value);
        if !self.is_modifiable(target) {
            return self.invalid(span);
        }
        let ty = self.ty(target).unqualified();
        let value = self.coerce(value, ty, Purpose::Assignment);
        if let ExprKind::Variable(variable) = self.program.exprs[target].kind {
            self.uses.write(variable, span);
        }
        self.check_last_index(target);
        let assignment = self.make(ExprKind::Assign(target, value), ty, span);
        self.as_operand(assignment, self.program.exprs[target].bits().map(|bits| bits.width))
    }

    /// `a += b` is `a = a + b`, with `a` found only once.
    pub(super) fn update(
        &mut self,
        operator: Operator,
        target: ExprId,
        operand: ExprId,
        yields_previous: bool,
        span: Span,
    ) -> ExprId {
        let operand = self.value(operand);
        if !self.is_modifiable(target) {
            return self.invalid(span);
        }
        // Nothing uses this load, but it is checked like any other read.
        self.value(target);
        let (ty, width) = (
            self.ty(target).unqualified(),
            self.program.exprs[target].bits().map(|bits| bits.width),
        );
        let previous = self.make(ExprKind::PreviousValue, ty, self.span(target));
        let previous = self.as_operand(previous, width);
        let right = match self.program.exprs[operand].constant {
            Some(_) => operand,
            None => self.make(ExprKind::UpdateOperand, self.ty(operand), self.span(operand)),
        };
        let result = self.binary(operator, previous, right, span);
        let result = self.coerce(result, ty, Purpose::Assignment);
        let update =
            self.make(ExprKind::Update { target, operand, result, yields_previous }, ty, span);
        self.as_operand(update, width)
    }

    /// Whether a place can be assigned to. Says why if it cannot.
    fn is_modifiable(&mut self, target: ExprId) -> bool {
        let (ty, span) = (self.ty(target), self.span(target));
        let error = |label: &str| Diagnostic::error("this cannot be changed").label(span, label);
        let problem = match self.types().kind(ty) {
            Kind::Error => return false,
            Kind::Array(element, _) if self.types().is_character(element) => {
                error("it is an array").hint("copy a string with `strcpy` from <string.h>")
            }
            Kind::Array(..) => {
                error("it is an array").hint("assign its elements one by one, or use `memcpy`")
            }
            Kind::Function(_) => error("it is a function"),
            _ if !self.is_lvalue(target) => {
                let error = error("it is a value, not a variable");
                let is_operation = matches!(
                    self.program.exprs[target].kind,
                    ExprKind::Binary(..) | ExprKind::Logical(..)
                );
                if is_operation { error.hint("to compare, write `==`") } else { error }
            }
            _ if ty.is_const => match self.program.exprs[self.whole_object(target)].kind {
                ExprKind::Variable(id) => {
                    error("it is `const`").label(self.program.variables[id].span, "declared here")
                }
                _ => error("it is `const`"),
            },
            _ if self.types().layout(ty).is_some_and(|layout| layout.has_const_member) => {
                error("it has a `const` member")
            }
            _ => return !self.require_complete(ty, span).is_error(),
        };
        self.report(problem);
        false
    }
}
