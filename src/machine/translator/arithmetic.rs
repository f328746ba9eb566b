//! Translates the micro-operations that do not change the course of the program.

use super::registers::{SCRATCH_WORD, Type, Writer};
use crate::isa::semantics::Operation::*;
use crate::isa::semantics::Width::{W32, W64};
use crate::isa::semantics::{BinaryOp, MicroOp, UnaryOp, Value};
use wasm_encoder::{BlockType, ValType};

/// Writes the first instruction at 32 bits, and the second at 64.
macro_rules! by_width {
    ($writer:expr, $width:expr, $narrow:ident, $wide:ident) => {
        if $width == W32 { _ = $writer.wasm().$narrow() } else { _ = $writer.wasm().$wide() }
    };
}

impl Writer<'_> {
    pub fn operation(&mut self, op: MicroOp) {
        match op {
            MicroOp::Move { to, from } => {
                let (kind, windows) = (self.cheapest_type(from), self.windows_of_sum(to, from, 0));
                self.get(from, kind);
                self.set(to, kind);
                self.state.windows.extend(windows);
            }
            MicroOp::Unary { op, to, from } => {
                let kind = self.unary(op, from);
                self.set(to, kind);
            }
            MicroOp::Binary { op, to, left, right } => {
                let windows = match right {
                    Value::Constant(amount) if op == Add.at(W64) => {
                        self.windows_of_sum(to, left, amount)
                    }
                    _ => Vec::new(),
                };
                let kind = self.binary(op, left, right);
                self.set(to, kind);
                self.state.windows.extend(windows);
            }
            MicroOp::Select { to, condition, yes, no } => {
                self.word(no);
                self.word(yes);
                self.word(condition).i64_eqz().select();
                self.set(to, Type::Integer(W64));
            }
            MicroOp::Load { to, from, signed } => self.load(to, from, signed),
            MicroOp::Probe { at } => _ = self.check(at, true),
            MicroOp::Store { to, from } => self.store(to, from),
            MicroOp::Trap { condition } => {
                self.word(condition).i64_const(0).i64_ne();
                self.give_up_if();
            }
            MicroOp::Branch { .. } | MicroOp::Jump { .. } => {}
        }
    }

    /// Pushes the result, and returns its type. A test gives a 32-bit 1 or 0.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Type {
        let (operation, width) = (op.operation, op.width);
        let kind = if operation.is_float() { Type::Float(width) } else { Type::Integer(width) };
        let result = if operation.is_test() { Type::Integer(W32) } else { kind };
        match operation {
            MulHigh => return self.high_product(op, left, right),
            AddOverflows | SubOverflows | MulOverflows => {
                self.overflows(op, left, right);
                return result;
            }
            _ if operation.divides() => self.check_divisor(op, right),
            _ => {}
        }
        self.get(left, kind);
        self.get(right, kind);
        match operation {
            Add | AddCarries => by_width!(self, width, i32_add, i64_add),
            Sub => by_width!(self, width, i32_sub, i64_sub),
            Mul => by_width!(self, width, i32_mul, i64_mul),
            Div => by_width!(self, width, i32_div_s, i64_div_s),
            DivU => by_width!(self, width, i32_div_u, i64_div_u),
            Rem => by_width!(self, width, i32_rem_s, i64_rem_s),
            RemU => by_width!(self, width, i32_rem_u, i64_rem_u),
            And => by_width!(self, width, i32_and, i64_and),
            Or => by_width!(self, width, i32_or, i64_or),
            Xor => by_width!(self, width, i32_xor, i64_xor),
            Shl => by_width!(self, width, i32_shl, i64_shl),
            Shr => by_width!(self, width, i32_shr_u, i64_shr_u),
            Sar => by_width!(self, width, i32_shr_s, i64_shr_s),
            Eq => by_width!(self, width, i32_eq, i64_eq),
            Ne => by_width!(self, width, i32_ne, i64_ne),
            Lt => by_width!(self, width, i32_lt_s, i64_lt_s),
            Le => by_width!(self, width, i32_le_s, i64_le_s),
            Gt => by_width!(self, width, i32_gt_s, i64_gt_s),
            Ge => by_width!(self, width, i32_ge_s, i64_ge_s),
            LtU => by_width!(self, width, i32_lt_u, i64_lt_u),
            LeU => by_width!(self, width, i32_le_u, i64_le_u),
            GtU => by_width!(self, width, i32_gt_u, i64_gt_u),
            GeU => by_width!(self, width, i32_ge_u, i64_ge_u),
            FAdd => by_width!(self, width, f32_add, f64_add),
            FSub => by_width!(self, width, f32_sub, f64_sub),
            FMul => by_width!(self, width, f32_mul, f64_mul),
            FDiv => by_width!(self, width, f32_div, f64_div),
            FEq => by_width!(self, width, f32_eq, f64_eq),
            FNe => by_width!(self, width, f32_ne, f64_ne),
            FLt | FNotLt => by_width!(self, width, f32_lt, f64_lt),
            FLe | FNotLe => by_width!(self, width, f32_le, f64_le),
            MulHigh | AddOverflows | SubOverflows | MulOverflows => {}
        }
        match operation {
            FNotLt | FNotLe => _ = self.wasm().i32_eqz(),
            AddCarries => {
                self.get(left, kind);
                by_width!(self, width, i32_lt_u, i64_lt_u);
            }
            _ => {}
        }
        result
    }

    /// Wasm traps on dividing by zero, and on the lowest integer divided by -1.
    fn check_divisor(&mut self, op: BinaryOp, divisor: Value) {
        let (width, may_overflow) = (op.width, op.operation == Div);
        if matches!(divisor, Value::Constant(word) if !(-1..=0).contains(&width.signed(word))) {
            return;
        }
        let (kind, bias) = (Type::Integer(width), Value::Constant(may_overflow.into()));
        self.binary(Add.at(width), divisor, bias);
        self.get(bias, kind);
        by_width!(self, width, i32_le_u, i64_le_u);
        self.give_up_if();
    }

    fn overflows(&mut self, op: BinaryOp, left: Value, right: Value) {
        let plain = match op.operation {
            AddOverflows => Add,
            SubOverflows => Sub,
            _ => Mul,
        };
        match (op.width, plain, right) {
            (W32, ..) => {
                self.word(left).i64_extend32_s();
                let mut wasm = self.word(right);
                wasm.i64_extend32_s();
                match plain {
                    Add => wasm.i64_add(),
                    Sub => wasm.i64_sub(),
                    _ => wasm.i64_mul(),
                };
                wasm.local_tee(SCRATCH_WORD).local_get(SCRATCH_WORD).i64_extend32_s().i64_ne();
            }
            // A constant moves the result one way, unless it wraps around.
            (_, Add | Sub, Value::Constant(amount)) => {
                self.binary(plain.at(W64), left, right);
                let mut wasm = self.word(left);
                if (plain == Add) == (amount as i64 >= 0) {
                    wasm.i64_lt_s()
                } else {
                    wasm.i64_gt_s()
                };
            }
            (_, Add | Sub, _) => {
                self.binary(plain.at(W64), left, right);
                let mut wasm = self.word(left);
                if plain == Add {
                    wasm.i64_lt_s()
                } else {
                    wasm.i64_gt_s()
                };
                self.word(right).i64_const(0).i64_lt_s().i32_ne();
            }
            (.., Value::Constant(factor)) if factor as i64 > 0 => {
                let (least, most) = (i64::MIN / factor as i64, i64::MAX / factor as i64);
                self.word(left)
                    .i64_const(least)
                    .i64_sub()
                    .i64_const(most.wrapping_sub(least))
                    .i64_gt_u();
            }
            _ => self.product_overflows(left, right),
        }
    }

    /// Factors that fit in 32 bits cannot overflow. For others, the product is divided back.
    fn product_overflows(&mut self, left: Value, right: Value) {
        let test = BlockType::Result(ValType::I32);
        self.word(left).i64_const(1 << 31).i64_add();
        self.word(right).i64_const(1 << 31).i64_add().i64_or().i64_const(32).i64_shr_u().i64_eqz();
        self.wasm().if_(test).i32_const(0).else_();
        self.word(left).i64_const(1).i64_add().i64_const(1).i64_le_u().if_(test);
        self.word(left).i32_wrap_i64();
        self.word(right).i64_const(i64::MIN).i64_eq().i32_and().else_();
        self.binary(Mul.at(W64), left, right);
        self.word(left).i64_div_s();
        self.word(right).i64_ne().end().end();
    }

    /// Long multiplication on 32-bit halves.
    fn high_product(&mut self, op: BinaryOp, left: Value, right: Value) -> Type {
        let product = |writer: &mut Self, left_shift: i64, right_shift: i64| {
            writer.word(left).i64_const(left_shift).i64_shr_u().i64_const(0xFFFF_FFFF).i64_and();
            writer
                .word(right)
                .i64_const(right_shift)
                .i64_shr_u()
                .i64_const(0xFFFF_FFFF)
                .i64_and()
                .i64_mul();
        };
        product(self, 0, 0);
        self.wasm().i64_const(32).i64_shr_u();
        if op.width == W64 {
            product(self, 32, 0);
            self.wasm().i64_add().local_tee(SCRATCH_WORD).i64_const(0xFFFF_FFFF).i64_and();
            product(self, 0, 32);
            self.wasm().i64_add().i64_const(32).i64_shr_u();
            product(self, 32, 32);
            self.wasm().i64_add().local_get(SCRATCH_WORD).i64_const(32).i64_shr_u().i64_add();
        }
        Type::Integer(W64)
    }

    fn unary(&mut self, op: UnaryOp, from: Value) -> Type {
        use UnaryOp::*;
        let word = Type::Integer(W64);
        let (operand, result) = match op {
            SignExtend { .. } | ZeroExtend { .. } => (word, word),
            Negate(width) | Absolute(width) | SquareRoot(width) | Floor(width) => {
                (Type::Float(width), Type::Float(width))
            }
            FromSigned(width) | FromUnsigned(width) => (word, Type::Float(width)),
            ToSigned(width) | ToUnsigned(width) => (Type::Float(width), word),
            Widen => (Type::Float(W32), Type::Float(W64)),
            Narrow => (Type::Float(W64), Type::Float(W32)),
        };
        self.get(from, operand);
        match op {
            SignExtend { bytes: 1 } => _ = self.wasm().i64_extend8_s(),
            SignExtend { bytes: 2 } => _ = self.wasm().i64_extend16_s(),
            SignExtend { .. } => _ = self.wasm().i64_extend32_s(),
            ZeroExtend { .. } => _ = self.wasm().i64_const(op.apply(u64::MAX) as i64).i64_and(),
            Negate(width) => by_width!(self, width, f32_neg, f64_neg),
            Absolute(width) => by_width!(self, width, f32_abs, f64_abs),
            SquareRoot(width) => by_width!(self, width, f32_sqrt, f64_sqrt),
            Floor(width) => by_width!(self, width, f32_floor, f64_floor),
            FromSigned(width) => by_width!(self, width, f32_convert_i64_s, f64_convert_i64_s),
            FromUnsigned(width) => by_width!(self, width, f32_convert_i64_u, f64_convert_i64_u),
            ToSigned(width) => by_width!(self, width, i64_trunc_sat_f32_s, i64_trunc_sat_f64_s),
            ToUnsigned(width) => by_width!(self, width, i64_trunc_sat_f32_u, i64_trunc_sat_f64_u),
            Widen => _ = self.wasm().f64_promote_f32(),
            Narrow => _ = self.wasm().f32_demote_f64(),
        }
        result
    }
}
