//! Expressions that ask about a type: `sizeof`, `_Alignof`, `typeof`, `offsetof` and `_Generic`.

use super::Checker;
use crate::c::ast::{self, Designator, TypeName, TypeOrExpr};
use crate::c::operator::Operator;
use crate::c::typed::{Constant, ExprId, ExprKind};
use crate::c::types::{Kind, Length, Type};
use crate::diagnostics::{Diagnostic, Span};

impl Checker<'_> {
    /// Checks an expression that will not run.
    fn unevaluated(&mut self, check: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let outer = self.uses.set_ignoring(true);
        let in_static = std::mem::take(&mut self.is_in_static_initializer);
        let expr = check(self);
        self.is_in_static_initializer = in_static;
        self.uses.restore_ignoring(outer);
        expr
    }

    /// The operand's type, and the operand if it is an expression.
    pub(super) fn type_of(&mut self, operand: &TypeOrExpr) -> (Type, Option<ExprId>) {
        match *operand {
            TypeOrExpr::Type(ref name) => (self.type_name(name), None),
            TypeOrExpr::Expr(expr) => {
                let expr = self.unevaluated(|this| this.expression(expr));
                (self.ty(expr), Some(expr))
            }
        }
    }

    /// `sizeof` or `_Alignof`.
    pub(super) fn measure(
        &mut self,
        operand: &TypeOrExpr,
        is_alignment: bool,
        span: Span,
    ) -> ExprId {
        let (mut ty, expr) = self.type_of(operand);
        if expr.is_some_and(|expr| self.program.exprs[expr].bits().is_some()) {
            return self.reject(
                Diagnostic::error("a bit-field has no size in bytes")
                    .label(span, "its size is asked for here"),
            );
        }
        if ty.is_void() || self.types().is_function(ty) {
            self.warn(format!("`{}` has no size", self.spell(ty)), span, "this gives 1, as in gcc");
            ty = Type::CHAR;
        }
        let ty = self.require_complete(ty, span);
        let result = match is_alignment {
            true => self.constant(Constant::Int(self.types().align(ty) as i64), Type::SIZE, span),
            false => self.size_of(ty, span),
        };
        self.as_operand(result, None)
    }

    pub(super) fn size_of(&mut self, ty: Type, span: Span) -> ExprId {
        let (count, element) = self.element_count(ty, span);
        let size = self.constant(
            Constant::Int(self.types().size(element).unwrap_or(0) as i64),
            Type::SIZE,
            span,
        );
        self.arithmetic(Operator::Multiply, count, size, span)
    }

    /// A type as a count of fixed-size elements: `int[n][m][3]` is `n * m` of `int[3]`.
    pub(super) fn element_count(&mut self, mut ty: Type, span: Span) -> (ExprId, Type) {
        let mut count = None;
        while let Kind::Array(element, length) = self.types().kind(ty)
            && self.types().is_variable_length(ty)
        {
            let length = match length {
                Length::Variable(holder) => {
                    let place = self.make(ExprKind::Variable(holder), Type::SIZE, span);
                    self.make(ExprKind::Load(place), Type::SIZE, span)
                }
                Length::Fixed(length) => {
                    self.constant(Constant::Int(length as i64), Type::SIZE, span)
                }
                Length::Unknown => self.invalid(span),
            };
            count =
                Some(count.map_or(length, |outer| {
                    self.arithmetic(Operator::Multiply, outer, length, span)
                }));
            ty = element;
        }
        (count.unwrap_or_else(|| self.constant(Constant::Int(1), Type::SIZE, span)), ty)
    }

    /// `offsetof(T, a.b[2])` is `(size_t)&((T *)0)->a.b[2]`.
    pub(super) fn offsetof(&mut self, ty: &TypeName, path: &[Designator], span: Span) -> ExprId {
        let record = self.type_name(ty);
        let pointer = self.program.types.pointer(record);
        let null = self.constant(Constant::Int(0), pointer, span);
        let mut place = self.dereference(null, span);
        for designator in path {
            place = match *designator {
                Designator::Member(name) => self.member(place, name, false, name.span, span),
                Designator::Index(index, _) => {
                    let index = self.expression(index);
                    self.index(place, index, span)
                }
            };
        }
        let address = self.address_of(place, span);
        self.convert(address, Type::SIZE)
    }

    pub(super) fn generic(
        &mut self,
        subject: ast::ExprId,
        choices: &[(Option<Box<TypeName>>, ast::ExprId)],
        span: Span,
    ) -> ExprId {
        let subject = self.unevaluated(|this| this.value_of(subject));
        let (mut chosen, mut default) = (None, None);
        for (ty, value) in choices {
            let slot = match ty.as_ref().map(|ty| self.type_name(ty)) {
                Some(ty) if self.types().are_compatible(ty, self.ty(subject)) => &mut chosen,
                Some(_) => continue,
                None => &mut default,
            };
            if slot.replace(*value).is_some() && !self.ty(subject).is_error() {
                self.error(
                    "two choices of this `_Generic` match",
                    self.ast.exprs[*value].span,
                    "this is the second",
                );
            }
        }
        match chosen.or(default) {
            Some(value) => self.expression(value),
            None => self.reject(
                Diagnostic::error("no choice of this `_Generic` matches")
                    .label(span, format!("the type is `{}`", self.spell(self.ty(subject)))),
            ),
        }
    }
}
