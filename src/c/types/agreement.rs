//! How two types meet: in arithmetic, and in two declarations of one thing.

use super::{Integer, Kind, Length, Signature, Type, Types};

impl Types {
    /// C's integer promotion: everything narrower than an `int` computes as one.
    pub fn promoted(&self, ty: Type) -> Type {
        self.integer(ty).map_or(ty.unqualified(), |integer| integer.max(Integer::Int).ty())
    }

    /// The type as which an argument travels when no prototype gives it one.
    pub fn promoted_argument(&self, ty: Type) -> Type {
        if ty.is_floating() { Type::DOUBLE } else { self.promoted(ty) }
    }

    /// C's usual arithmetic conversions: the type in which two numbers meet.
    pub fn common(&self, left: Type, right: Type) -> Type {
        let (left, right) = (self.promoted(left), self.promoted(right));
        let (Some(left), Some(right)) = (self.integer(left), self.integer(right)) else {
            return if left == Type::DOUBLE || right == Type::DOUBLE {
                Type::DOUBLE
            } else {
                Type::FLOAT
            };
        };
        let (lower, higher) = (left.min(right), left.max(right));
        let loses_values = !lower.is_signed() && lower.bits() == higher.bits();
        if loses_values { higher.to_unsigned().ty() } else { higher.ty() }
    }

    /// Whether two declarations of one thing could have these types.
    pub fn are_compatible(&self, left: Type, right: Type) -> bool {
        if left == right || left.is_error() || right.is_error() {
            return true;
        }
        if (left.is_const, left.is_volatile) != (right.is_const, right.is_volatile) {
            return false;
        }
        match (self.kind(left), self.kind(right)) {
            (Kind::Enum(_), Kind::Integer(_)) | (Kind::Integer(_), Kind::Enum(_)) => {
                self.integer(left) == self.integer(right)
            }
            (Kind::Pointer(left), Kind::Pointer(right)) => self.are_compatible(left, right),
            (Kind::Array(_, Length::Fixed(left)), Kind::Array(_, Length::Fixed(right)))
                if left != right =>
            {
                false
            }
            (Kind::Array(left, _), Kind::Array(right, _)) => self.are_compatible(left, right),
            (Kind::Function(left), Kind::Function(right)) => {
                self.signatures_agree(&self.signatures[left], &self.signatures[right])
            }
            _ => false,
        }
    }

    fn signatures_agree(&self, left: &Signature, right: &Signature) -> bool {
        let parameters_agree = if left.is_prototype && right.is_prototype {
            let mut pairs = left.parameters.iter().zip(&right.parameters);
            (left.parameters.len(), left.is_variadic) == (right.parameters.len(), right.is_variadic)
                && pairs.all(|(&left, &right)| self.are_compatible(left, right))
        } else {
            let mut known = left.parameters.iter().chain(&right.parameters);
            !left.is_variadic
                && !right.is_variadic
                && known.all(|&ty| self.are_compatible(ty, self.promoted_argument(ty)))
        };
        parameters_agree && self.are_compatible(left.result, right.result)
    }

    /// Of two compatible types, the one that says more.
    pub fn more_complete(&self, old: Type, new: Type) -> Type {
        let is_vague = self.signature(new).is_some_and(|signature| !signature.is_prototype)
            || matches!(self.kind(new), Kind::Array(_, Length::Unknown));
        if is_vague && !old.is_error() { old } else { new }
    }
}
