//! Prints floating-point instructions for x86-64, with SSE2.

use super::operands::{Printer, register};
use super::registers::{RAX, XMM14, XMM15};
use crate::codegen::code::{Operand, Test, Unary};
use crate::ir::{BinaryOp, Predicate};

/// What ends an instruction's name: scalar single or scalar double.
fn precision(bits: u8) -> &'static str {
    if bits == 32 { "ss" } else { "sd" }
}

impl Printer<'_, '_> {
    pub(super) fn float_binary(
        &mut self,
        op: BinaryOp,
        bits: u8,
        output: Operand,
        left: Operand,
        right: Operand,
    ) {
        let (work, right) =
            (Self::workplace(output, &[right], XMM15), self.readable(right, bits, XMM14));
        self.load_register(work, left);
        let name = op.name().trim_start_matches('f');
        self.emit(&format!("{name}{}", precision(bits)), &[&right, &register(work, bits)]);
        self.copy(output, Operand::Register(work));
    }

    pub(super) fn float_unary(&mut self, op: Unary, output: Operand, input: Operand) {
        let (mnemonic, from, to) = match op {
            Unary::SquareRoot => ("sqrtsd".to_owned(), XMM14, XMM15),
            Unary::FloatWiden => ("cvtss2sd".to_owned(), XMM14, XMM15),
            Unary::FloatNarrow => ("cvtsd2ss".to_owned(), XMM14, XMM15),
            Unary::ToFloat { bits, is_signed: true } => {
                (format!("cvtsi2{}q", precision(bits)), RAX, XMM15)
            }
            Unary::FromFloat { bits, is_signed: true } => {
                (format!("cvtt{}2siq", precision(bits)), XMM14, RAX)
            }
            Unary::ToFloat { bits, .. } => return self.unsigned_to_float(bits, output, input),
            Unary::FromFloat { bits, .. } => return self.float_to_unsigned(bits, output, input),
            Unary::FloatNegate(bits) => {
                self.load_register(RAX, input);
                self.writer.hint("flip the sign bit");
                self.emit("btcq", &[&format_args!("${}", bits - 1), &"%rax"]);
                return self.copy(output, Operand::Register(RAX));
            }
            Unary::SignExtend(_) | Unary::ZeroExtend(_) => unreachable!("these are for integers"),
        };
        let (input, work) = (self.readable(input, 64, from), Self::workplace(output, &[], to));
        self.emit(&mnemonic, &[&input, &register(work, 64)]);
        self.copy(output, Operand::Register(work));
    }

    /// A number too large to be signed is halved, keeping its low bit for rounding, then doubled.
    fn unsigned_to_float(&mut self, bits: u8, output: Operand, input: Operand) {
        let convert = format!("cvtsi2{}q", precision(bits));
        self.load_register(RAX, input);
        self.emit(&convert, &[&"%rax", &"%xmm15"]);
        self.emit("testq", &[&"%rax", &"%rax"]);
        self.emit("jns", &[&"1f"]);
        self.emit("movl", &[&"%eax", &"%ecx"]);
        self.emit("andl", &[&"$1", &"%ecx"]);
        self.emit("shrq", &[&"$1", &"%rax"]);
        self.emit("orq", &[&"%rcx", &"%rax"]);
        self.emit(&convert, &[&"%rax", &"%xmm15"]);
        self.emit(&format!("add{}", precision(bits)), &[&"%xmm15", &"%xmm15"]);
        self.writer.label(&1);
        self.copy(output, Operand::Register(XMM15));
    }

    /// A number too large to be signed converts to 2^63, so what lies beyond that is added.
    fn float_to_unsigned(&mut self, bits: u8, output: Operand, input: Operand) {
        let limit = 2f64.powi(63);
        let limit =
            if bits == 32 { (limit as f32).to_bits().into() } else { limit.to_bits() as i64 };
        let convert = format!("cvtt{}2siq", precision(bits));
        self.load_register(XMM15, input);
        self.load_register(XMM14, Operand::Int(limit));
        self.emit(&convert, &[&"%xmm15", &"%rax"]);
        self.emit(&format!("sub{}", precision(bits)), &[&"%xmm14", &"%xmm15"]);
        self.emit(&convert, &[&"%xmm15", &"%rcx"]);
        self.emit("cqto", &[]);
        self.emit("andq", &[&"%rdx", &"%rcx"]);
        self.emit("orq", &[&"%rcx", &"%rax"]);
        self.copy(output, Operand::Register(RAX));
    }

    /// NaN sets the flags as "below and equal", so `a < b` is asked as "is `b` above `a`?".
    pub(super) fn compare_floats(
        &mut self,
        test: Test,
        when: bool,
        left: Operand,
        right: Operand,
    ) -> &'static str {
        let left = self.readable(left, test.bits, XMM14);
        let right = register(self.in_register(right, XMM15), test.bits);
        self.emit(&format!("ucomi{}", precision(test.bits)), &[&left, &right]);
        match (test.predicate, when) {
            (Predicate::FLt, true) => "a",
            (Predicate::FLt, false) => "be",
            (Predicate::FLe, true) => "ae",
            (Predicate::FLe, false) => "b",
            (predicate, _) => {
                self.emit("sete", &[&"%al"]);
                self.writer.hint("the parity flag means NaN");
                self.emit("setnp", &[&"%cl"]);
                self.emit("testb", &[&"%cl", &"%al"]);
                if (predicate == Predicate::FEq) == when { "ne" } else { "e" }
            }
        }
    }
}
