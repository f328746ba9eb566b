//! Conversions: from a place to its value, by a cast, and as if by assignment.
//!
//! What gcc 12 only warns about is a warning here too, so that the same programs compile.

use super::Checker;
use crate::c::ast;
use crate::c::typed::{ExprId, ExprKind};
use crate::c::types::{Kind, Type};
use crate::diagnostics::{Diagnostic, Span};

/// Why a value must take a type, for the message when it cannot.
#[derive(Clone, Copy)]
pub enum Purpose {
    Initializer,
    Assignment,
    Argument,
    Return,
}

impl Checker<'_> {
    /// Reads a place. An array or a function gives its address instead.
    pub(super) fn value(&mut self, id: ExprId) -> ExprId {
        let expr = &self.program.exprs[id];
        let (ty, span, bits) = (expr.ty, expr.span, expr.bits());
        if !expr.is_place() || ty.is_error() {
            return id;
        }
        if let ExprKind::Variable(variable) = expr.kind {
            self.uses.read(variable, span);
        }
        let ty = match self.types().kind(ty) {
            Kind::Array(element, _) => return self.pointer_to(id, element, span),
            Kind::Function(_) => return self.pointer_to(id, ty, span),
            Kind::Void => Type::VOID,
            _ => self.require_complete(ty.unqualified(), span),
        };
        self.check_last_index(id);
        let loaded = self.make(ExprKind::Load(id), ty, span);
        self.as_operand(loaded, bits.map(|bits| bits.width))
    }

    /// A narrow bit-field computes as an `int`, and in C-- whatever libc gives becomes a word.
    pub(super) fn as_operand(&mut self, value: ExprId, bit_width: Option<u32>) -> ExprId {
        match bit_width {
            Some(..32) => self.convert(value, Type::INT),
            _ if self.has_words && self.types().is_scalar(self.ty(value)) => {
                self.convert(value, Type::WORD)
            }
            _ => value,
        }
    }

    /// Converts a value that is known to be convertible.
    pub(super) fn convert(&mut self, value: ExprId, ty: Type) -> ExprId {
        let (from, to) = (self.ty(value), ty.unqualified());
        if from == to || from.is_error() {
            return value;
        }
        // A pointer that C-- made a word is wanted as a pointer again.
        if let ExprKind::Convert(pointer) = self.program.exprs[value].kind
            && from == Type::WORD
            && self.types().is_pointer(to)
            && self.types().is_pointer(self.ty(pointer))
        {
            return self.convert(pointer, to);
        }
        self.make(ExprKind::Convert(value), to, self.span(value))
    }

    pub(super) fn promote(&mut self, value: ExprId) -> ExprId {
        self.convert(value, self.types().promoted(self.ty(value)))
    }

    pub(super) fn is_null_constant(&self, value: ExprId) -> bool {
        let expr = &self.program.exprs[value];
        let is_plain =
            self.types().is_integer(expr.ty) || self.types().pointee(expr.ty) == Some(Type::VOID);
        is_plain && expr.as_int() == Some(0)
    }

    pub(super) fn is_string_literal(&self, value: ExprId) -> bool {
        let ExprKind::AddressOf(place) = self.program.exprs[value].kind else { return false };
        matches!(self.program.exprs[place].kind, ExprKind::String(_))
    }

    pub(super) fn require_integer(&mut self, value: ExprId, what: &str) -> Option<ExprId> {
        let ty = self.ty(value);
        if !self.types().is_integer(ty) && !ty.is_error() {
            self.error(format!("{what} must be an integer"), self.span(value), self.this_is(value));
        }
        self.types().is_integer(ty).then_some(value)
    }

    /// A value that can be true or false.
    pub(super) fn testable(&mut self, expr: ExprId) -> ExprId {
        let value = self.value(expr);
        if self.types().is_scalar(self.ty(value)) || self.ty(value).is_error() {
            return value;
        }
        self.reject(
            Diagnostic::error("only a number or a pointer can be true or false")
                .label(self.span(value), self.this_is(value)),
        )
    }

    /// The condition of an `if` or of a loop.
    pub(super) fn condition(&mut self, condition: ast::ExprId) -> ExprId {
        if let ast::Expr {
            kind: ast::ExprKind::Assign { operator: None, sign, .. },
            is_parenthesised: false,
            ..
        } = self.ast.exprs[condition]
        {
            let warning = Diagnostic::warning("this condition assigns")
                .label(sign, "`=` stores a value, and `==` compares")
                .hint("if the assignment is meant, put a second pair of parentheses around it");
            self.report(warning.fix("Change to ==", sign, "=="));
        }
        let condition = self.expression(condition);
        self.testable(condition)
    }

    pub(super) fn cast(&mut self, operand: ExprId, to: Type, span: Span) -> ExprId {
        // `(void)x` is how a program says that it does not use `x`.
        let outer = self.uses.set_ignoring(to.is_void());
        let value = self.value(operand);
        self.uses.restore_ignoring(outer);
        let (from, to, types) = (self.ty(value), to.unqualified(), self.types());
        if from.is_error() || to.is_error() {
            return self.invalid(span);
        }
        let mixes_pointer_and_float = types.is_pointer(from) && to.is_floating()
            || from.is_floating() && types.is_pointer(to);
        if types.is_record(to) && from == to {
            self.warn(
                "a cast to a struct or union is not standard C",
                span,
                "the value already has this type",
            );
        } else if !to.is_void()
            && (!types.is_scalar(from) || !types.is_scalar(to) || mixes_pointer_and_float)
        {
            let title = format!("cannot cast `{}` to `{}`", self.spell(from), self.spell(to));
            return self.reject(Diagnostic::error(title).label(span, "C has no such conversion"));
        }
        self.make(ExprKind::Convert(value), to, span)
    }

    /// Converts an expression as assignment does.
    pub(super) fn coerce(&mut self, expr: ExprId, to: Type, purpose: Purpose) -> ExprId {
        let value = self.value(expr);
        let (from, to, span) = (self.ty(value), to.unqualified(), self.span(value));
        let types = self.types();
        if from.is_error() || to.is_error() {
            return self.invalid(span);
        }
        let is_fine = types.is_arithmetic(from) && types.is_arithmetic(to)
            || from == to && !from.is_void()
            || types.is_pointer(from) && to == Type::BOOL
            || types.is_pointer(to) && self.is_null_constant(value)
            || self.has_words && types.is_scalar(from) && types.is_scalar(to);
        if is_fine {
            self.warn_if_changed(value, to);
        } else if let Some(problem) = self.mismatch(value, to, purpose) {
            if problem.is_error() {
                return self.reject(problem);
            }
            self.report(problem);
        }
        self.convert(value, to)
    }

    fn mismatch(&self, value: ExprId, to: Type, purpose: Purpose) -> Option<Diagnostic> {
        let (from, span, types) = (self.ty(value), self.span(value), self.types());
        let verb = match purpose {
            Purpose::Initializer => "initialising with",
            Purpose::Assignment => "assigning",
            Purpose::Argument => "passing",
            Purpose::Return => "returning",
        };
        let title =
            || format!("{verb} `{}` where `{}` is expected", self.spell(from), self.spell(to));
        let warning = |label: &str| Diagnostic::warning(title()).label(span, label);
        let problem = match (types.pointee(from), types.pointee(to)) {
            (Some(source), Some(target)) => {
                let (source_element, target_element) =
                    (types.innermost(source), types.innermost(target));
                if !source.is_void() && !target.is_void() && !self.point_alike(source, target) {
                    warning("this points to a different type")
                } else if source_element.is_const && !target_element.is_const {
                    warning("what this points to is `const`")
                } else {
                    return None;
                }
            }
            (Some(_), None) if types.is_integer(to) => {
                let is_string = self.is_string_literal(value);
                let warning = warning("this is an address, not a number");
                if is_string && types.is_character(to) {
                    warning.hint("one character goes in single quotes, as in `'a'`")
                } else {
                    warning
                }
            }
            (None, Some(_)) if types.is_integer(from) => {
                warning("this is a number, not an address")
            }
            _ if from.is_void() => Diagnostic::error("this expression has no value")
                .label(span, format!("its type is `void`, and `{}` is expected", self.spell(to))),
            _ => Diagnostic::error(title()).label(span, "C cannot convert this"),
        };
        let is_variable = matches!(self.program.exprs[value].kind, ExprKind::Load(_));
        Some(
            if is_variable && types.pointee(to).is_some_and(|target| target.unqualified() == from) {
                problem.hint("take its address with `&`").fix(
                    "Add &",
                    Span { end: span.start, ..span },
                    "&",
                )
            } else if types.pointee(from).is_some_and(|source| source.unqualified() == to)
                && problem.hint.is_none()
            {
                problem.hint("follow the pointer with `*`")
            } else {
                problem
            },
        )
    }

    /// Whether pointers to these types can be mixed, qualifiers aside.
    pub(super) fn point_alike(&self, left: Type, right: Type) -> bool {
        match (self.types().kind(left), self.types().kind(right)) {
            (Kind::Array(left, left_length), Kind::Array(right, right_length)) => {
                use crate::c::types::Length::Fixed;
                !matches!((left_length, right_length), (Fixed(left), Fixed(right)) if left != right)
                    && self.point_alike(left, right)
            }
            _ => self.types().are_compatible(left.unqualified(), right.unqualified()),
        }
    }

    /// Warns of a constant that fits its new type neither as signed nor as unsigned.
    fn warn_if_changed(&mut self, value: ExprId, to: Type) {
        if let (Some(constant), Some(integer)) =
            (self.program.exprs[value].as_int(), self.types().integer(to))
            && to != Type::BOOL
            && integer.bits() < 64
            && !self.has_words
            && !(-1 << integer.bits()..1 << integer.bits()).contains(&constant)
        {
            let title = format!("{constant} does not fit in `{}`", self.spell(to));
            self.warn(title, self.span(value), format!("it becomes {}", integer.wrap(constant)));
        }
    }
}
