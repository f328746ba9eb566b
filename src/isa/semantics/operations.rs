//! The operations that `S` lines can name, and their results in the host's arithmetic.
//!
//! This is the fast ALU. Every value is a 64-bit word; a 32-bit operation reads the low halves of
//! its operands and gives a result whose high half is zero.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    W32,
    W64,
}

impl Width {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Width::W32 => 32,
            Width::W64 => 64,
        }
    }

    /// The low bits of a word, as an unsigned number.
    #[inline(always)]
    pub fn unsigned(self, word: u64) -> u64 {
        word & (u64::MAX >> (64 - self.bits()))
    }

    /// The low bits of a word, as a signed number.
    #[inline(always)]
    pub fn signed(self, word: u64) -> i64 {
        (word as i64) << (64 - self.bits()) >> (64 - self.bits())
    }

    /// A `float` widens exactly, and rounding twice is harmless in `+ - * /` and square root, so
    /// both widths compute in doubles.
    #[inline(always)]
    fn float(self, word: u64) -> f64 {
        match self {
            Width::W32 => f32::from_bits(word as u32).into(),
            Width::W64 => f64::from_bits(word),
        }
    }

    #[inline(always)]
    fn word(self, float: f64) -> u64 {
        match self {
            Width::W32 => (float as f32).to_bits().into(),
            Width::W64 => float.to_bits(),
        }
    }

    /// Splits `add32` into `add` and its width.
    fn split(name: &str) -> Option<(&str, Width)> {
        let narrow = name.strip_suffix("32").map(|stem| (stem, Width::W32));
        narrow.or_else(|| Some((name.strip_suffix("64")?, Width::W64)))
    }
}

/// What an operation on two words does, whatever its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Operation {
    Add, Sub, Mul, MulHigh, Div, DivU, Rem, RemU, And, Or, Xor, Shl, Shr, Sar,
    Eq, Ne, Lt, Le, Gt, Ge, LtU, LeU, GtU, GeU,
    AddOverflows, SubOverflows, MulOverflows, AddCarries,
    FAdd, FSub, FMul, FDiv,
    FEq, FNe, FLt, FLe, FNotLt, FNotLe,
}

impl Operation {
    /// Every operation, with its name in `S` lines.
    #[rustfmt::skip]
    pub const NAMED: [(&str, Operation); 38] = {
        use Operation::*;
        [
            ("add", Add), ("sub", Sub), ("mul", Mul), ("mulh", MulHigh),
            ("div", Div), ("divu", DivU), ("rem", Rem), ("remu", RemU),
            ("and", And), ("or", Or), ("xor", Xor), ("shl", Shl), ("shr", Shr), ("sar", Sar),
            ("eq", Eq), ("ne", Ne), ("lt", Lt), ("le", Le), ("gt", Gt), ("ge", Ge),
            ("ltu", LtU), ("leu", LeU), ("gtu", GtU), ("geu", GeU),
            ("addv", AddOverflows), ("subv", SubOverflows), ("mulv", MulOverflows),
            ("addc", AddCarries),
            ("fadd", FAdd), ("fsub", FSub), ("fmul", FMul), ("fdiv", FDiv),
            ("feq", FEq), ("fne", FNe), ("flt", FLt), ("fle", FLe),
            ("fnlt", FNotLt), ("fnle", FNotLe),
        ]
    };

    pub const fn at(self, width: Width) -> BinaryOp {
        BinaryOp { operation: self, width }
    }

    /// Whether it faults when its right operand is zero.
    pub fn divides(self) -> bool {
        matches!(self, Self::Div | Self::DivU | Self::Rem | Self::RemU)
    }

    /// Whether its operands are floating-point numbers.
    pub fn is_float(self) -> bool {
        self as u8 >= Self::FAdd as u8
    }

    /// Whether its result is 1 or 0.
    pub fn is_test(self) -> bool {
        (Self::Eq as u8..Self::FAdd as u8).contains(&(self as u8)) || self as u8 >= Self::FEq as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BinaryOp {
    pub operation: Operation,
    pub width: Width,
}

impl BinaryOp {
    /// The operation that `S` lines call by this name, such as `add32`.
    pub fn named(name: &str) -> Option<BinaryOp> {
        let (stem, width) = Width::split(name)?;
        Operation::NAMED.iter().find(|named| named.0 == stem).map(|named| named.1.at(width))
    }

    pub fn name(self) -> String {
        format!("{}{}", Operation::NAMED[self.operation as usize].0, self.width.bits())
    }

    /// The result, or `None` for a division by zero. Inlined with a known `self`, it folds to the one
    /// host instruction.
    #[inline(always)]
    pub fn apply(self, left: u64, right: u64) -> Option<u64> {
        use Operation::*;
        let width = self.width;
        let (a, b) = (width.unsigned(left), width.unsigned(right));
        let (signed_a, signed_b) = (width.signed(left), width.signed(right));
        let count = right as u32 % width.bits();
        let overflows = |(result, wrapped): (i64, bool)| {
            u64::from(wrapped || result != width.signed(result as u64))
        };
        Some(width.unsigned(match self.operation {
            Add => a.wrapping_add(b),
            Sub => a.wrapping_sub(b),
            Mul => a.wrapping_mul(b),
            MulHigh => ((u128::from(a) * u128::from(b)) >> width.bits()) as u64,
            Div | DivU | Rem | RemU if b == 0 => return None,
            Div => signed_a.wrapping_div(signed_b) as u64,
            DivU => a / b,
            Rem => signed_a.wrapping_rem(signed_b) as u64,
            RemU => a % b,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Shl => a << count,
            Shr => a >> count,
            Sar => (signed_a >> count) as u64,
            Eq => (a == b).into(),
            Ne => (a != b).into(),
            Lt => (signed_a < signed_b).into(),
            Le => (signed_a <= signed_b).into(),
            Gt => (signed_a > signed_b).into(),
            Ge => (signed_a >= signed_b).into(),
            LtU => (a < b).into(),
            LeU => (a <= b).into(),
            GtU => (a > b).into(),
            GeU => (a >= b).into(),
            AddOverflows => overflows(signed_a.overflowing_add(signed_b)),
            SubOverflows => overflows(signed_a.overflowing_sub(signed_b)),
            MulOverflows => overflows(signed_a.overflowing_mul(signed_b)),
            AddCarries => (width.unsigned(a.wrapping_add(b)) < a).into(),
            FAdd => width.word(width.float(a) + width.float(b)),
            FSub => width.word(width.float(a) - width.float(b)),
            FMul => width.word(width.float(a) * width.float(b)),
            FDiv => width.word(width.float(a) / width.float(b)),
            FEq => (width.float(a) == width.float(b)).into(),
            FNe => (width.float(a) != width.float(b)).into(),
            FLt => (width.float(a) < width.float(b)).into(),
            FLe => (width.float(a) <= width.float(b)).into(),
            FNotLt => 1 - u64::from(width.float(a) < width.float(b)),
            FNotLe => 1 - u64::from(width.float(a) <= width.float(b)),
        }))
    }
}

/// An operation on one word. A width is that of the floating-point side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    SignExtend { bytes: u8 },
    ZeroExtend { bytes: u8 },
    Negate(Width),
    Absolute(Width),
    SquareRoot(Width),
    Floor(Width),
    FromSigned(Width),
    FromUnsigned(Width),
    ToSigned(Width),
    ToUnsigned(Width),
    Widen,
    Narrow,
}

impl UnaryOp {
    /// The operation that `S` lines call by this name, such as `fsqrt64`.
    pub fn named(name: &str) -> Option<UnaryOp> {
        let bytes = |prefix| match name.strip_prefix(prefix)? {
            "8" => Some(1),
            "16" => Some(2),
            "32" => Some(4),
            _ => None,
        };
        Some(match (name, Width::split(name)) {
            ("fwiden", _) => Self::Widen,
            ("fnarrow", _) => Self::Narrow,
            (_, Some(("fneg", width))) => Self::Negate(width),
            (_, Some(("fabs", width))) => Self::Absolute(width),
            (_, Some(("fsqrt", width))) => Self::SquareRoot(width),
            (_, Some(("ffloor", width))) => Self::Floor(width),
            (_, Some(("itof", width))) => Self::FromSigned(width),
            (_, Some(("utof", width))) => Self::FromUnsigned(width),
            (_, Some(("ftoi", width))) => Self::ToSigned(width),
            (_, Some(("ftou", width))) => Self::ToUnsigned(width),
            _ if name.starts_with('s') => Self::SignExtend { bytes: bytes("sext")? },
            _ => Self::ZeroExtend { bytes: bytes("zext")? },
        })
    }

    #[inline(always)]
    pub fn apply(self, word: u64) -> u64 {
        let sign = |width: Width| 1 << (width.bits() - 1);
        match self {
            Self::SignExtend { bytes } => {
                ((word as i64) << (64 - 8 * bytes) >> (64 - 8 * bytes)) as u64
            }
            Self::ZeroExtend { bytes } => word & (u64::MAX >> (64 - 8 * bytes)),
            Self::Negate(width) => width.unsigned(word ^ sign(width)),
            Self::Absolute(width) => width.unsigned(word & !sign(width)),
            Self::SquareRoot(width) => width.word(width.float(word).sqrt()),
            Self::Floor(width) => width.word(width.float(word).floor()),
            // Going through a double would round a long integer twice.
            Self::FromSigned(Width::W32) => (word as i64 as f32).to_bits().into(),
            Self::FromUnsigned(Width::W32) => (word as f32).to_bits().into(),
            Self::FromSigned(Width::W64) => (word as i64 as f64).to_bits(),
            Self::FromUnsigned(Width::W64) => (word as f64).to_bits(),
            Self::ToSigned(width) => width.float(word) as i64 as u64,
            Self::ToUnsigned(width) => width.float(word) as u64,
            Self::Widen => Width::W32.float(word).to_bits(),
            Self::Narrow => Width::W32.word(f64::from_bits(word)),
        }
    }
}
