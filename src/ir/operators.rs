//! The operators, each with its LLVM spelling, in one table for each kind.

use super::Type;

/// Declares an enum, and a `name` method that gives each variant's spelling.
macro_rules! operators {
    ($(#[$doc:meta])* $kind:ident { $($(#[$note:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind { $($(#[$note])* $variant,)* }

        impl $kind {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

operators! {
    /// Integer arithmetic wraps. A shift count is less than the width. Division by zero faults.
    BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul",
        SDiv = "sdiv", UDiv = "udiv", SRem = "srem", URem = "urem",
        And = "and", Or = "or", Xor = "xor",
        Shl = "shl", LShr = "lshr", AShr = "ashr",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv)
    }

    pub fn is_division(self) -> bool {
        matches!(self, Self::SDiv | Self::UDiv | Self::SRem | Self::URem)
    }

    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }
}

operators! {
    /// A float comparison is false if an operand is NaN, except `FNe`, which is true.
    Predicate {
        Eq = "eq", Ne = "ne",
        SLt = "slt", SLe = "sle", SGt = "sgt", SGe = "sge",
        ULt = "ult", ULe = "ule", UGt = "ugt", UGe = "uge",
        FEq = "oeq", FNe = "une", FLt = "olt", FLe = "ole", FGt = "ogt", FGe = "oge",
    }
}

impl Predicate {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FEq | Self::FNe | Self::FLt | Self::FLe | Self::FGt | Self::FGe)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::SLt | Self::SLe | Self::SGt | Self::SGe)
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Predicate {
        use Predicate::*;
        let mirrors = [(SLt, SGt), (SLe, SGe), (ULt, UGt), (ULe, UGe), (FLt, FGt), (FLe, FGe)];
        self.partner(&mirrors).unwrap_or(self)
    }

    /// The predicate that gives the opposite answer. NaN leaves float orderings without one.
    pub fn negated(self) -> Option<Predicate> {
        use Predicate::*;
        self.partner(&[(Eq, Ne), (SLt, SGe), (SLe, SGt), (ULt, UGe), (ULe, UGt), (FEq, FNe)])
    }

    fn partner(self, pairs: &[(Predicate, Predicate)]) -> Option<Predicate> {
        let &(first, second) = pairs.iter().find(|pair| pair.0 == self || pair.1 == self)?;
        Some(if first == self { second } else { first })
    }
}

operators! {
    /// Pointers convert only to and from `i64`. `Bitcast` is between an integer and a float.
    Cast {
        Trunc = "trunc", ZExt = "zext", SExt = "sext",
        FpTrunc = "fptrunc", FpExt = "fpext",
        FpToSi = "fptosi", FpToUi = "fptoui", SiToFp = "sitofp", UiToFp = "uitofp",
        PtrToInt = "ptrtoint", IntToPtr = "inttoptr", Bitcast = "bitcast",
    }
}

operators! {
    /// Operations that LLVM spells as calls. None of them throws.
    Intrinsic {
        /// Destination, source, length. The two are the same place or do not overlap.
        MemCopy = "llvm.memcpy.p0.p0.i64",
        /// Destination, byte, length.
        MemSet = "llvm.memset.p0.i64",
        AddWithOverflow = "llvm.sadd.with.overflow.i64",
        SubWithOverflow = "llvm.ssub.with.overflow.i64",
        MulWithOverflow = "llvm.smul.with.overflow.i64",
        Sqrt = "llvm.sqrt.f64",
        /// Fills in an x86-64 `va_list`. Reading and copying one is ordinary IR.
        VaStart = "llvm.va_start.p0",
        StackSave = "llvm.stacksave.p0",
        StackRestore = "llvm.stackrestore.p0",
        /// The frame pointer. The argument is 0.
        FrameAddress = "llvm.frameaddress.p0",
        /// Makes the function save every callee-saved register, where a collector can see them.
        UnwindInit = "llvm.eh.unwind.init",
        /// The selector that this function's landing pads receive for a descriptor's address.
        TypeId = "llvm.eh.typeid.for.p0",
    }
}

impl Intrinsic {
    /// The parameter types and the result type.
    pub fn signature(self) -> (&'static [Type], Type) {
        match self {
            Self::MemCopy => (&[Type::PTR, Type::PTR, Type::I64], Type::Void),
            Self::MemSet => (&[Type::PTR, Type::I8, Type::I64], Type::Void),
            Self::AddWithOverflow | Self::SubWithOverflow | Self::MulWithOverflow => {
                (&[Type::I64, Type::I64], Type::CHECKED)
            }
            Self::Sqrt => (&[Type::F64], Type::F64),
            Self::VaStart | Self::StackRestore => (&[Type::PTR], Type::Void),
            Self::StackSave => (&[], Type::PTR),
            Self::FrameAddress => (&[Type::I32], Type::PTR),
            Self::UnwindInit => (&[], Type::Void),
            Self::TypeId => (&[Type::PTR], Type::I32),
        }
    }

    /// Whether the result depends on the arguments alone, and nothing else happens.
    pub fn is_pure(self) -> bool {
        use Intrinsic::*;
        matches!(self, AddWithOverflow | SubWithOverflow | MulWithOverflow | Sqrt | TypeId)
    }
}
