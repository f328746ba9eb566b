//! Unary, binary and conditional operators: which operands each takes, and what it gives.

use super::Checker;
use crate::c::operator::{Operator, UnaryOperator};
use crate::c::typed::{Constant, ExprId, ExprKind};
use crate::c::types::Type;
use crate::diagnostics::{Diagnostic, Span};

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: ExprId, span: Span) -> ExprId {
        let needs = match operator {
            UnaryOperator::AddressOf => return self.address_of(operand, span),
            UnaryOperator::Dereference => return self.dereference(operand, span),
            UnaryOperator::Not => {
                let operand = self.testable(operand);
                return self.make(ExprKind::Unary(operator, operand), self.int(), span);
            }
            UnaryOperator::Plus | UnaryOperator::Negate => "a number",
            UnaryOperator::Complement => "an integer",
        };
        let value = self.value(operand);
        let ty = self.ty(value);
        if !(self.types().is_integer(ty)
            || ty.is_error()
            || ty.is_floating() && operator != UnaryOperator::Complement)
        {
            return self.reject(
                Diagnostic::error(format!("`{}` needs {needs}", operator.spelling()))
                    .label(self.span(value), self.this_is(value)),
            );
        }
        let value = self.promote(value);
        if operator == UnaryOperator::Plus {
            value
        } else {
            self.make(ExprKind::Unary(operator, value), self.ty(value), span)
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        if let Operator::And | Operator::Or = operator {
            return self.logical(operator, left, right, span);
        }
        let (left, right) = (self.value(left), self.value(right));
        let (left_type, right_type, types) = (self.ty(left), self.ty(right), self.types());
        if left_type.is_error() || right_type.is_error() {
            return self.invalid(span);
        }
        let is_number =
            |ty: Type| types.is_integer(ty) || ty.is_floating() && operator.takes_floats();
        if is_number(left_type) && is_number(right_type) {
            return self.arithmetic(operator, left, right, span);
        }
        let is_usable = |ty| types.is_pointer(ty) || types.is_integer(ty);
        match (operator, types.is_pointer(left_type), types.is_pointer(right_type)) {
            _ if !is_usable(left_type) || !is_usable(right_type) => {
                self.invalid_operands(operator, left, right, span)
            }
            (Operator::Add, true, false) => self.offset(left, right, false, span),
            (Operator::Add, false, true) => self.offset(right, left, true, span),
            (Operator::Subtract, true, false) => {
                let count = self.convert(right, Type::LONG);
                let back =
                    self.make(ExprKind::Unary(UnaryOperator::Negate, count), Type::LONG, span);
                self.offset(left, back, false, span)
            }
            (Operator::Subtract, true, true) => self.difference(left, right, span),
            _ if operator.is_comparison() => self.compare_pointers(operator, left, right, span),
            _ => self.invalid_operands(operator, left, right, span),
        }
    }

    fn invalid_operands(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        let (left_type, right_type, types) = (self.ty(left), self.ty(right), self.types());
        let title = format!(
            "`{}` does not work on `{}` and `{}`",
            operator.spelling(),
            self.spell(left_type),
            self.spell(right_type)
        );
        let error = Diagnostic::error(title).label(span, "invalid operands");
        let is_text = |ty| types.pointee(ty).is_some_and(|target| types.is_character(target));
        let has_float = left_type.is_floating() || right_type.is_floating();
        let hint = match operator {
            Operator::Add if is_text(left_type) && is_text(right_type) => {
                "join strings with `strcat` or `snprintf`"
            }
            Operator::Remainder if has_float => {
                "for floating-point numbers, use `fmod` from <math.h>"
            }
            Operator::BitXor if has_float => {
                "`^` is exclusive or; for a power, use `pow` from <math.h>"
            }
            Operator::Equal | Operator::NotEqual if types.is_record(left_type) => {
                "compare structs member by member"
            }
            _ => return self.reject(error),
        };
        self.reject(error.hint(hint))
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        left: ExprId,
        mut right: ExprId,
        span: Span,
    ) -> ExprId {
        let (left_type, right_type) = (self.ty(left), self.ty(right));
        let ty = if operator.is_shift() {
            self.types().promoted(left_type)
        } else {
            self.types().common(left_type, right_type)
        };
        let (constant, right_span) = (self.program.exprs[right].as_int(), self.span(right));
        if let Some(integer) = self.types().integer(ty) {
            let last_bit = i64::from(integer.bits() - 1);
            if matches!(operator, Operator::Divide | Operator::Remainder) && constant == Some(0) {
                self.warn("division by zero", right_span, "this is always 0");
            }
            let is_too_far = constant.is_some_and(|count| !(0..=last_bit).contains(&count));
            if operator.is_shift() && is_too_far && !self.has_words {
                self.warn(
                    "this shift is out of range",
                    right_span,
                    format!("`{}` can be shifted by 0 to {last_bit}", self.spell(ty)),
                );
            }
            // C leaves such a shift undefined. C-- takes the count modulo 64, as x86-64 does.
            if operator.is_shift() && (is_too_far || self.has_words) {
                let mask = self.constant(
                    Constant::Int(last_bit),
                    self.types().promoted(right_type),
                    right_span,
                );
                right = self.arithmetic(Operator::BitAnd, right, mask, right_span);
            }
        }
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        self.make(
            ExprKind::Binary(operator, left, right),
            if operator.is_comparison() { self.int() } else { ty },
            span,
        )
    }

    /// What pointer arithmetic steps over. As in gcc, `void` counts as a byte.
    fn stepped_type(&mut self, pointer: ExprId) -> Type {
        match self.types().pointee(self.ty(pointer)) {
            Some(target) if target.is_void() => Type::CHAR,
            Some(target) if self.types().is_function(target) => {
                let warning = Diagnostic::warning("arithmetic on a function's address")
                    .label(self.span(pointer), "this is a function");
                self.report(warning.hint("to call it, add `()`"));
                Type::CHAR
            }
            target => self.require_complete(target.unwrap_or(Type::ERROR), self.span(pointer)),
        }
    }

    pub(super) fn offset(
        &mut self,
        pointer: ExprId,
        index: ExprId,
        is_index_first: bool,
        span: Span,
    ) -> ExprId {
        let target = self.stepped_type(pointer);
        if target.is_error() {
            return self.invalid(span);
        }
        let mut index = self.convert(index, Type::LONG);
        if self.types().is_variable_length(target) {
            let (count, _) = self.element_count(target, span);
            let count = self.convert(count, Type::LONG);
            index = self.arithmetic(Operator::Multiply, index, count, span);
        }
        self.make(ExprKind::Offset { pointer, index, is_index_first }, self.ty(pointer), span)
    }

    /// `p - q` is `((long)p - (long)q) / sizeof *p`.
    fn difference(&mut self, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let targets = self.types().pointee(self.ty(left)).zip(self.types().pointee(self.ty(right)));
        if !targets.is_some_and(|(left, right)| self.point_alike(left, right)) {
            return self.invalid_operands(Operator::Subtract, left, right, span);
        }
        let target = self.stepped_type(left);
        let (left, right) = (self.convert(left, Type::LONG), self.convert(right, Type::LONG));
        let bytes = self.arithmetic(Operator::Subtract, left, right, span);
        match self.types().size(target) {
            Some(1) => return bytes,
            // The division is exact, so a shift does it.
            Some(size) if size.is_power_of_two() => {
                let count = self.constant(Constant::Int(size.ilog2().into()), Type::LONG, span);
                return self.arithmetic(Operator::ShiftRight, bytes, count, span);
            }
            _ => {}
        }
        let size = self.size_of(target, span);
        let size = self.convert(size, Type::LONG);
        self.arithmetic(Operator::Divide, bytes, size, span)
    }

    fn compare_pointers(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
        let has_literal = self.is_string_literal(left) || self.is_string_literal(right);
        let is_null_for = |null: ExprId, other: ExprId| {
            self.is_null_constant(null) && self.types().is_pointer(self.ty(other))
        };
        let has_null = is_null_for(left, right) || is_null_for(right, left);
        let targets = self.types().pointee(self.ty(left)).zip(self.types().pointee(self.ty(right)));
        let problem = match targets {
            Some(_) if has_literal && !has_null => {
                let warning = Diagnostic::warning("this compares addresses, not text")
                    .label(span, "a string's value is where it is stored");
                Some(warning.hint("use `strcmp(a, b) == 0` from <string.h>"))
            }
            _ if has_null && is_equality => None,
            Some((left, right))
                if self.point_alike(left, right)
                    || is_equality && (left.is_void() || right.is_void()) =>
            {
                None
            }
            _ => {
                let title = format!(
                    "this compares `{}` with `{}`",
                    self.spell(self.ty(left)),
                    self.spell(self.ty(right))
                );
                let warning = Diagnostic::warning(title).label(span, "the types do not match");
                let hint = "one character goes in single quotes, as in `'a'`";
                Some(if has_literal { warning.hint(hint) } else { warning })
            }
        };
        problem.into_iter().for_each(|problem| self.report(problem));
        let ty = self.ty(if self.types().is_pointer(self.ty(left)) { left } else { right });
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        self.make(ExprKind::Binary(operator, left, right), Type::INT, span)
    }

    fn logical(&mut self, operator: Operator, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (left, right) = (self.testable(left), self.testable(right));
        if self.ty(left).is_error() || self.ty(right).is_error() {
            return self.invalid(span);
        }
        let deciding = operator == Operator::Or;
        let constant = match self.truth(left) {
            Some(truth) if truth == deciding => Some(Constant::Int(truth.into())),
            Some(_) if self.has_words => self.program.exprs[right].constant,
            Some(_) => self.truth(right).map(|truth| Constant::Int(truth.into())),
            None => None,
        };
        if let Some(constant) = constant {
            return self.constant(constant, self.int(), span);
        }
        let chain = &mut self.program.exprs[left];
        match &mut chain.kind {
            ExprKind::Logical(same, operands) if *same == operator => {
                operands.push(right);
                chain.span = span;
                left
            }
            _ => self.make(ExprKind::Logical(operator, vec![left, right]), self.int(), span),
        }
    }

    pub(super) fn conditional(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        span: Span,
    ) -> ExprId {
        let (condition, then, otherwise) =
            (self.testable(condition), self.value(then), self.value(otherwise));
        let ty = self.type_of_either(then, otherwise, span);
        if ty.is_error() || self.ty(condition).is_error() {
            return self.invalid(span);
        }
        let then = self.convert(then, ty);
        // A chain stays flat: pointers need no conversion, and numbers widen only a few times.
        let is_chain = matches!(self.program.exprs[otherwise].kind, ExprKind::Conditional(..));
        let needs_no_code =
            self.types().is_pointer(ty) && self.types().is_pointer(self.ty(otherwise));
        let otherwise =
            if is_chain && needs_no_code { otherwise } else { self.convert(otherwise, ty) };
        if let Some(truth) = self.truth(condition)
            && let Some(constant) =
                self.program.exprs[if truth { then } else { otherwise }].constant
        {
            return self.constant(constant, ty, span);
        }
        let chain = &mut self.program.exprs[otherwise];
        match &mut chain.kind {
            ExprKind::Conditional(arms, _) => {
                arms.push((condition, then));
                (chain.ty, chain.span) = (ty, span);
                otherwise
            }
            _ => self.make(ExprKind::Conditional(vec![(condition, then)], otherwise), ty, span),
        }
    }

    fn type_of_either(&mut self, left: ExprId, right: ExprId, span: Span) -> Type {
        let (left_type, right_type, types) = (self.ty(left), self.ty(right), self.types());
        let title = || {
            format!(
                "the two choices have types `{}` and `{}`",
                self.spell(left_type),
                self.spell(right_type)
            )
        };
        let (ty, is_suspect) = match (types.pointee(left_type), types.pointee(right_type)) {
            _ if left_type.is_error() || right_type.is_error() => return Type::ERROR,
            _ if types.is_arithmetic(left_type) && types.is_arithmetic(right_type) => {
                return types.common(left_type, right_type);
            }
            _ if left_type == right_type => return left_type,
            _ if left_type.is_void() || right_type.is_void() => (Type::VOID, true),
            (Some(_), _) if self.is_null_constant(right) => return left_type,
            (_, Some(_)) if self.is_null_constant(left) => return right_type,
            (Some(left), Some(right)) => {
                let are_alike = self.point_alike(left, right);
                let is_suspect = !are_alike && !left.is_void() && !right.is_void();
                let warning = is_suspect
                    .then(|| Diagnostic::warning(title()).label(span, "the result is a `void *`"));
                warning.into_iter().for_each(|warning| self.report(warning));
                let types = &mut self.program.types;
                let target = types.qualified(if are_alike { left } else { Type::VOID }, left);
                let target = types.qualified(target, right);
                return types.pointer(target);
            }
            (Some(_), None) if types.is_integer(right_type) => (left_type, true),
            (None, Some(_)) if types.is_integer(left_type) => (right_type, true),
            _ => (Type::ERROR, false),
        };
        let problem =
            if is_suspect { Diagnostic::warning(title()) } else { Diagnostic::error(title()) };
        self.report(problem.label(span, "they should have one type"));
        ty
    }
}
