//! The types of values and functions.

use super::{Name, Shape};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    I1,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    Ptr,
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 | Self::Ptr => 64,
        }
    }

    /// The size in memory, which is also the alignment.
    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8).into()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::I1 => "i1",
            Self::I8 => "i8",
            Self::I16 => "i16",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::F32 => "float",
            Self::F64 => "double",
            Self::Ptr => "ptr",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// Passed and returned as its two scalars would be, and laid out like a C struct of them.
    Pair(Scalar, Scalar),
}

impl Type {
    pub const I1: Type = Type::Scalar(Scalar::I1);
    pub const I8: Type = Type::Scalar(Scalar::I8);
    pub const I16: Type = Type::Scalar(Scalar::I16);
    pub const I32: Type = Type::Scalar(Scalar::I32);
    pub const I64: Type = Type::Scalar(Scalar::I64);
    pub const F32: Type = Type::Scalar(Scalar::F32);
    pub const F64: Type = Type::Scalar(Scalar::F64);
    pub const PTR: Type = Type::Scalar(Scalar::Ptr);
    /// A Python value: tag and payload. It prints as `%dynamic_type_struct`.
    pub const DYNAMIC: Type = Type::Pair(Scalar::I8, Scalar::I64);
    /// What a landing pad receives: the exception, and which clause matched.
    pub const IN_FLIGHT: Type = Type::Pair(Scalar::Ptr, Scalar::I32);
    /// The result of checked arithmetic, and whether it overflowed.
    pub const CHECKED: Type = Type::Pair(Scalar::I64, Scalar::I1);

    pub fn name(self) -> Name {
        match self {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar.name().into(),
            Type::DYNAMIC => "%dynamic_type_struct".into(),
            Type::CHECKED => "{ i64, i1 }".into(),
            Type::Pair(first, second) => {
                format!("{{ {}, {} }}", first.name(), second.name()).into()
            }
        }
    }

    /// The width of a scalar; 0 for any other type.
    pub fn bits(self) -> u32 {
        match self {
            Type::Scalar(scalar) => scalar.bits(),
            _ => 0,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64)
    }

    pub fn is_pair(self) -> bool {
        matches!(self, Type::Pair(..))
    }

    /// The type of one half of a pair; `Void` for any other type.
    pub fn half(self, index: u8) -> Type {
        match self {
            Type::Pair(first, second) => Type::Scalar(if index == 0 { first } else { second }),
            _ => Type::Void,
        }
    }

    /// Where one half of a pair starts in memory.
    pub fn half_offset(self, index: u8) -> u64 {
        if index == 0 { 0 } else { self.align() }
    }

    pub fn align(self) -> u64 {
        match self {
            Type::Void => 1,
            Type::Scalar(scalar) => scalar.bytes(),
            Type::Pair(first, second) => first.bytes().max(second.bytes()),
        }
    }

    pub fn bytes(self) -> u64 {
        match self {
            Type::Void => 0,
            Type::Scalar(scalar) => scalar.bytes(),
            Type::Pair(..) => 2 * self.align(),
        }
    }

    /// The form in which integer constants are kept: sign-extended, except that `i1` is 0 or 1.
    pub fn wrap(self, value: i64) -> i64 {
        if self == Type::I1 { value & 1 } else { self.signed(value) }
    }

    /// The low bits of `value`, read as a signed number of this width.
    pub fn signed(self, value: i64) -> i64 {
        let unused = 64 - self.bits();
        value.wrapping_shl(unused).wrapping_shr(unused)
    }

    /// The low bits of `value`, read as an unsigned number of this width.
    pub fn unsigned(self, value: i64) -> u64 {
        let unused = 64 - self.bits();
        (value as u64).wrapping_shl(unused).wrapping_shr(unused)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name())
    }
}

/// How an argument travels, where System V needs more than its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    Plain,
    /// A narrow integer that the caller widens to 32 bits.
    SignExtended,
    ZeroExtended,
    /// A pointer to a value that the call copies onto the stack, 8-aligned.
    ByValue(Shape),
    /// A pointer to the place for the result.
    StructReturn(Shape),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub ty: Type,
    pub passing: Passing,
}

impl From<Type> for Param {
    fn from(ty: Type) -> Param {
        Param { ty, passing: Passing::Plain }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// A call's signature lists every argument, the variable ones too.
    pub params: Vec<Param>,
    pub result: Type,
    /// For a variadic function, how many parameters stand before the `...`.
    pub variadic_after: Option<usize>,
}

impl Signature {
    pub fn new(params: &[Type], result: Type) -> Signature {
        let params = params.iter().copied().map(Param::from).collect();
        Signature { params, result, variadic_after: None }
    }

    /// The parameters before any `...`.
    pub fn fixed_params(&self) -> &[Param] {
        &self.params[..self.variadic_after.unwrap_or(self.params.len())]
    }
}
