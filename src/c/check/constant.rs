//! Constants. An expression is folded as it is made, from the constants of its operands.
//!
//! A constant is a number, or an address that the linker can finish: a global plus some bytes.

use super::Checker;
use crate::c::ast;
use crate::c::operator::{Operator, UnaryOperator};
use crate::c::typed::{Constant, Expr, ExprId, ExprKind, Storage, Store};
use crate::c::types::Type;
use crate::diagnostics::{Diagnostic, Span};
use Constant::{Address, Float, Int};

/// How many cases and elements all of a file's `first ... last` ranges may stand for.
pub const RANGE_BUDGET: u64 = 200_000;

impl Constant {
    fn is_true(self) -> bool {
        match self {
            Int(value) => value != 0,
            Float(value) => value != 0.0,
            Address(..) => true,
        }
    }

    fn offset(self, bytes: i64) -> Option<Constant> {
        match self {
            Int(address) => Some(Int(address.wrapping_add(bytes))),
            Address(base, offset) => Some(Address(base, offset.wrapping_add(bytes))),
            Float(_) => None,
        }
    }
}

impl Checker<'_> {
    pub(super) fn make(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let constant = self.fold(&kind, ty);
        self.program.exprs.push(Expr { kind, ty, span, constant })
    }

    pub(super) fn constant(&mut self, constant: Constant, ty: Type, span: Span) -> ExprId {
        let constant = Some(self.fitted(constant, ty));
        self.program.exprs.push(Expr { kind: ExprKind::Constant, ty, span, constant })
    }

    /// Stands for an expression whose fault has been reported.
    pub(super) fn invalid(&mut self, span: Span) -> ExprId {
        self.make(ExprKind::Constant, Type::ERROR, span)
    }

    pub(super) fn reject(&mut self, error: Diagnostic) -> ExprId {
        let span = error.span();
        self.report(error);
        self.invalid(span)
    }

    pub(super) fn truth(&self, expr: ExprId) -> Option<bool> {
        self.program.exprs[expr].constant.map(Constant::is_true)
    }

    fn fitted(&self, constant: Constant, ty: Type) -> Constant {
        match (constant, self.types().integer(ty)) {
            (Int(value), Some(integer)) => Int(integer.wrap(value)),
            (Float(value), _) if ty.unqualified() == Type::FLOAT => Float(f64::from(value as f32)),
            _ => constant,
        }
    }

    fn fold(&self, kind: &ExprKind, ty: Type) -> Option<Constant> {
        let of = |expr: ExprId| self.program.exprs[expr].constant;
        let itself = Address(self.program.exprs.next_key(), 0);
        let folded = match *kind {
            ExprKind::Variable(id) => {
                return (self.program.variables[id].storage != Storage::Automatic)
                    .then_some(itself);
            }
            ExprKind::Function(_) | ExprKind::String(_) => return Some(itself),
            ExprKind::Dereference(operand) | ExprKind::AddressOf(operand) => return of(operand),
            ExprKind::Member(record, _, field) => return of(record)?.offset(field.offset as i64),
            ExprKind::Load(place)
                if self.is_in_static_initializer && self.types().is_scalar(ty) =>
            {
                of(self.contents_of(place)?.last()?.value?)?
            }
            ExprKind::Convert(operand) => {
                self.fold_conversion(of(operand)?, self.ty(operand), ty)?
            }
            ExprKind::Unary(operator, operand) => match (operator, of(operand)?) {
                (UnaryOperator::Not, value) => Int((!value.is_true()).into()),
                (UnaryOperator::Negate, Float(value)) => Float(-value),
                (UnaryOperator::Negate, Int(value)) => Int(value.wrapping_neg()),
                (UnaryOperator::Complement, Int(value)) => Int(!value),
                _ => return None,
            },
            ExprKind::Binary(operator, left, right) => {
                self.fold_binary(operator, of(left)?, of(right)?, self.ty(left))?
            }
            ExprKind::Offset { pointer, index, .. } => {
                let stride = self.types().size(self.types().pointee(ty)?).unwrap_or(1);
                let is_fixed = !self.types().is_variable_length(self.types().pointee(ty)?);
                let index = self.program.exprs[index].as_int().filter(|_| is_fixed)?;
                of(pointer)?.offset(index.wrapping_mul(stride as i64))?
            }
            _ => return None,
        };
        Some(self.fitted(folded, ty))
    }

    fn fold_conversion(&self, value: Constant, from: Type, to: Type) -> Option<Constant> {
        let types = self.types();
        Some(match value {
            _ if !types.is_scalar(to) => return None,
            _ if to == Type::BOOL => Int(value.is_true().into()),
            Int(value) if to.is_floating() => {
                let exact = if types.is_signed(from) {
                    i128::from(value)
                } else {
                    i128::from(value as u64)
                };
                Float(if to == Type::FLOAT { f64::from(exact as f32) } else { exact as f64 })
            }
            Float(value) if !to.is_floating() => {
                // Out of range, C promises nothing; gcc's constants stop at the type's ends.
                let bits = types.integer(to)?.bits();
                let (least, past) = if types.is_signed(to) {
                    (-1i128 << (bits - 1), 1 << (bits - 1))
                } else {
                    (0, 1i128 << bits)
                };
                Int((value as i128).clamp(least, past - 1) as i64)
            }
            Address(..) if to.is_floating() || types.size(to) != Some(8) => return None,
            _ => value,
        })
    }

    fn fold_binary(
        &self,
        operator: Operator,
        left: Constant,
        right: Constant,
        ty: Type,
    ) -> Option<Constant> {
        Some(match (operator, left, right) {
            (_, Int(left), Int(right)) => {
                Int(operator.on_integers(left, right, self.types().is_signed(ty))?)
            }
            (Operator::Add, Float(left), Float(right)) => Float(left + right),
            (Operator::Subtract, Float(left), Float(right)) => Float(left - right),
            (Operator::Multiply, Float(left), Float(right)) => Float(left * right),
            // This NaN's sign would depend on the host. gcc's is positive, and x86-64's negative.
            (Operator::Divide, Float(left), Float(right)) if left == 0.0 && right == 0.0 => {
                Float(if self.is_in_static_initializer { f64::NAN } else { -f64::NAN })
            }
            (Operator::Divide, Float(left), Float(right)) => Float(left / right),
            (_, Float(left), Float(right)) => Int(operator.compare(left, right).into()),
            (Operator::Add, address, Int(bytes)) | (Operator::Add, Int(bytes), address) => {
                address.offset(bytes)?
            }
            (Operator::Subtract, address, Int(bytes)) => address.offset(bytes.wrapping_neg())?,
            (Operator::Subtract, Address(left, to), Address(right, from)) => {
                let kinds = (&self.program.exprs[left].kind, &self.program.exprs[right].kind);
                match kinds {
                    (ExprKind::Variable(left), ExprKind::Variable(right)) if left == right => {
                        Int(to.wrapping_sub(from))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// Like gcc, lets a static initialiser read a `const` variable or a compound literal.
    fn contents_of(&self, place: ExprId) -> Option<&[Store]> {
        let ExprKind::Variable(id) = self.program.exprs[place].kind else { return None };
        let variable = &self.program.variables[id];
        variable.initializer.as_deref().filter(|_| variable.ty.is_const || variable.name.is_none())
    }

    pub(super) fn unchanging_contents(&self, value: ExprId) -> Option<&[Store]> {
        let ExprKind::Load(place) = self.program.exprs[value].kind else { return None };
        self.contents_of(place)
    }

    /// The value of an expression that must be an integer constant. `what` names its purpose.
    pub(super) fn integer_constant(&mut self, expr: ast::ExprId, what: &str) -> Option<i64> {
        let value = self.value_of(expr);
        let value = self.require_integer(value, what)?;
        let constant = self.program.exprs[value].as_int();
        if constant.is_none() {
            self.not_constant(what, value);
        }
        constant
    }

    /// The ends of `first ... last`, or twice the one value.
    pub(super) fn constant_range(
        &mut self,
        first: ast::ExprId,
        last: Option<ast::ExprId>,
        what: &str,
    ) -> Option<(i64, i64)> {
        let span = self.ast.exprs[first].span;
        let first = self.integer_constant(first, what)?;
        let last = last.map_or(Some(first), |last| self.integer_constant(last, what))?;
        if last < first {
            self.error("this range is empty", span, format!("it runs from {first} down to {last}"));
            return None;
        }
        self.spend_on_range(last.abs_diff(first), span).then_some((first, last))
    }

    pub(super) fn spend_on_range(&mut self, count: u64, span: Span) -> bool {
        let left = self.range_budget.checked_sub(count);
        match left {
            Some(left) => self.range_budget = left,
            None => self.error(
                "this range is too long",
                span,
                format!("the limit for a file is {RANGE_BUDGET} values"),
            ),
        }
        left.is_some()
    }

    pub(super) fn not_constant(&mut self, what: &str, expr: ExprId) {
        let error = Diagnostic::error(format!("{what} must be a constant"))
            .label(self.span(expr), "this is known only when the program runs");
        let kind = &self.program.exprs[expr].kind;
        let is_const_variable = matches!(*kind, ExprKind::Load(place) if self.ty(place).is_const);
        let hint = "even a `const` variable is not a constant in C: use `#define` or `enum`";
        self.report(if is_const_variable { error.hint(hint) } else { error });
    }
}
