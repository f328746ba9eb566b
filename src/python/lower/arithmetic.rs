//! Arithmetic: inline for integers and floats, through the runtime for everything else.

use super::Lowering;
use super::paths::Paths;
use super::values::Operand;
use crate::ir::{BinaryOp, Intrinsic, Op, Predicate, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::syntax::ast::{BinaryOperator, BinaryOperator::*, UnaryOperator};

/// For each operator, the runtime's entry point, and that for `op=`.
const ENTRY_POINTS: [[&str; 2]; 12] = [
    ["add", "add_in_place"],
    ["subtract", "subtract_in_place"],
    ["multiply", "multiply_in_place"],
    ["divide", "divide_in_place"],
    ["floor_divide", "floor_divide_in_place"],
    ["modulo", "modulo_in_place"],
    ["power", "power_in_place"],
    ["shift_left", "shift_left_in_place"],
    ["shift_right", "shift_right_in_place"],
    ["bit_and", "bit_and_in_place"],
    ["bit_or", "bit_or_in_place"],
    ["bit_xor", "bit_xor_in_place"],
];

/// Every integer up to this size is exactly a float.
const EXACT_IN_A_FLOAT: i64 = 1 << 53;

/// The types that an integer path takes of this operand: Bool only if that costs no further test.
pub fn integers(operand: Operand) -> (Operand, Kinds) {
    (operand, if operand.kinds.is(Kinds::INTEGER) { Kinds::INTEGER } else { Kinds::INT })
}

impl Lowering<'_, '_> {
    pub fn arithmetic(
        &mut self,
        operator: BinaryOperator,
        is_in_place: bool,
        left: Operand,
        right: Operand,
        result: Kinds,
    ) -> Operand {
        let entry = ENTRY_POINTS[operator as usize][is_in_place as usize];
        self.note_types(&[left, right]);
        if operator == Add && left.kinds == Kinds::STRING && right.kinds == Kinds::STRING {
            return self.runtime("string_concat", &[left, right]);
        }
        let mut paths = self.paths(result);
        self.attempt_operator_method(&mut paths, operator.method(), [left, right]);
        // `&` of two Bools is a Bool, which the integer path would not give.
        let tests = match operator {
            And | Or | Xor => [(left, Kinds::INT), (right, Kinds::INT)],
            _ => [integers(left), integers(right)],
        };
        let has_integer_path = operator != Power || self.constant(right) == Some(2);
        if has_integer_path && self.attempt(&mut paths, &tests) {
            let value = self.integer_arithmetic(&mut paths, operator, [left, right]);
            self.arrive(&mut paths, value);
        }
        let has_float_path = !matches!(operator, ShiftLeft | ShiftRight | And | Or | Xor);
        for tests in self.float_tests(left, right).into_iter().filter(|_| has_float_path) {
            if self.attempt(&mut paths, &tests) {
                let value = self.float_arithmetic(
                    &mut paths,
                    operator,
                    tests.map(|(each, kinds)| each.only(kinds)),
                );
                self.arrive(&mut paths, Operand::new(value, Kinds::FLOAT));
            }
        }
        if operator == Add && self.optimize {
            self.attempt_joining(&mut paths, is_in_place, [left, right]);
        }
        self.otherwise(paths, |this| this.runtime(entry, &[left, right]))
    }

    /// Adds a path for `+` of two strings or two lists, if one operand is sure to be such.
    fn attempt_joining(&mut self, paths: &mut Paths, is_in_place: bool, operands: [Operand; 2]) {
        for kind in [Kinds::STRING, Kinds::LIST] {
            let is_likely = operands.iter().any(|operand| operand.kinds == kind);
            if is_likely && self.attempt(paths, &operands.map(|operand| (operand, kind))) {
                let joined = match kind {
                    Kinds::STRING => self.runtime("string_concat", &operands),
                    _ if !is_in_place => self.runtime("list_concat", &operands),
                    _ => {
                        self.runtime("list_extend", &operands);
                        operands[0].only(kind)
                    }
                };
                self.arrive(paths, joined);
            }
        }
    }

    /// The pairs of numbers, one at least a float, that deserve an inline path.
    pub fn float_tests(&self, left: Operand, right: Operand) -> Vec<[(Operand, Kinds); 2]> {
        let (float, number) = (Kinds::FLOAT, Kinds::NUMBER);
        // Where the type is wide open, only floats are tried, which keeps the code short.
        let partner = |operand: Operand| if operand.kinds.is(number) { number } else { float };
        if left.kinds == float {
            vec![[(left, float), (right, number)]]
        } else if right.kinds == float {
            vec![[(left, number), (right, float)]]
        } else if !self.optimize {
            Vec::new()
        } else {
            let mut all = vec![[(left, float), (right, partner(right))]];
            all.extend(left.kinds.is(number).then_some([(left, Kinds::INTEGER), (right, float)]));
            all
        }
    }

    fn integer_arithmetic(
        &mut self,
        paths: &mut Paths,
        operator: BinaryOperator,
        operands: [Operand; 2],
    ) -> Operand {
        let [left, right] = operands.map(|operand| self.payload(operand));
        let value = match operator {
            Add => self.checked(paths, Intrinsic::AddWithOverflow, [left, right], "add"),
            Subtract => self.checked(paths, Intrinsic::SubWithOverflow, [left, right], "sub"),
            Multiply => self.checked(paths, Intrinsic::MulWithOverflow, [left, right], "mul"),
            Power => self.checked(paths, Intrinsic::MulWithOverflow, [left, left], "square"),
            Divide => {
                operands.into_iter().for_each(|operand| self.require_exact(paths, operand));
                let floats = operands.map(|operand| operand.only(Kinds::INTEGER));
                return Operand::new(self.float_arithmetic(paths, Divide, floats), Kinds::FLOAT);
            }
            FloorDivide | Modulo => {
                self.floored(paths, operator == Modulo, [left, right], operands[0].may_be_negative)
            }
            ShiftLeft | ShiftRight => self.shift(paths, operator == ShiftLeft, left, right),
            And => self.binary(BinaryOp::And, left, right),
            Or => self.binary(BinaryOp::Or, left, right),
            Xor => self.binary(BinaryOp::Xor, left, right),
        };
        Operand::new(value, Kinds::INT)
    }

    /// Stays on the path only if the value is in the range, which a constant settles at once.
    pub fn require_within(
        &mut self,
        paths: &mut Paths,
        value: Value,
        range: std::ops::Range<i64>,
        name: &'static str,
    ) {
        if self.function.as_int(value).is_some_and(|constant| range.contains(&constant)) {
            return;
        }
        let holds = match (range.start, range.end) {
            (start, i64::MAX) => self.compare_with(Predicate::SGe, value, start),
            (0, end) => self.compare_with(Predicate::ULt, value, end),
            (start, end) => {
                let shifted = self.plus(value, -start);
                self.compare_with(Predicate::ULt, shifted, end - start)
            }
        };
        self.name(holds, name);
        self.require(paths, holds);
    }

    /// Stays on the path only if an integer converts to a float without rounding.
    pub fn require_exact(&mut self, paths: &mut Paths, integer: Operand) {
        let value = self.payload(integer);
        self.require_within(paths, value, -EXACT_IN_A_FLOAT..EXACT_IN_A_FLOAT, "is_exact");
    }

    /// Arithmetic that raises OverflowError rather than wrap.
    fn checked(
        &mut self,
        paths: &mut Paths,
        intrinsic: Intrinsic,
        operands: [Value; 2],
        name: &'static str,
    ) -> Value {
        self.note_check("overflow");
        let pair = self.intrinsic(intrinsic, &operands);
        let (value, overflows) = (self.extract(pair, 0), self.extract(pair, 1));
        self.name(pair, "checked");
        self.name(overflows, "overflows");
        let (line, fits) = (self.line(), self.block("fits"));
        let shared = self.overflow.filter(|&(shared, _)| shared == line).map(|(_, block)| block);
        // A slow path raises the error just as well, and plain code is shorter for it.
        let shared = paths.next.filter(|_| !self.optimize).or(shared);
        let failure = shared.unwrap_or_else(|| self.cold_block("overflow"));
        self.branch(overflows, failure, fits);
        if shared.is_none() {
            self.switch_to(failure);
            self.runtime("raise_overflow", &[]);
            self.overflow = Some((line, failure));
        }
        self.switch_to(fits);
        self.name(value, name)
    }

    /// Python rounds a quotient down, where the machine rounds it towards zero. With a positive
    /// divisor they differ only if the machine's remainder is negative.
    fn floored(
        &mut self,
        paths: &mut Paths,
        wants_remainder: bool,
        [left, right]: [Value; 2],
        may_be_negative: bool,
    ) -> Value {
        match self.function.as_int(right) {
            Some(divisor @ 1..) if divisor.count_ones() == 1 && wants_remainder => {
                return self.with_constant(BinaryOp::And, left, divisor - 1);
            }
            Some(divisor @ 1..) if divisor.count_ones() == 1 => {
                return self.with_constant(BinaryOp::AShr, left, divisor.trailing_zeros().into());
            }
            Some(1..) => {}
            _ => self.note_check("division by zero"),
        }
        self.require_within(paths, right, 1..i64::MAX, "is_positive");
        if !may_be_negative {
            return self.binary(
                if wants_remainder { BinaryOp::SRem } else { BinaryOp::SDiv },
                left,
                right,
            );
        }
        if wants_remainder {
            let remainder = self.binary(BinaryOp::SRem, left, right);
            let sign = self.with_constant(BinaryOp::AShr, remainder, 63);
            let correction = self.binary(BinaryOp::And, sign, right);
            let modulo = self.binary(BinaryOp::Add, remainder, correction);
            return self.name(modulo, "modulo");
        }
        // For a negative `a`, `a // b` is `~(~a / b)`, and `a ^ sign` is `~a` in just that case.
        let sign = self.with_constant(BinaryOp::AShr, left, 63);
        let magnitude = self.binary(BinaryOp::Xor, left, sign);
        let quotient = self.binary(BinaryOp::SDiv, magnitude, right);
        let floor = self.binary(BinaryOp::Xor, quotient, sign);
        self.name(floor, "quotient")
    }

    fn shift(&mut self, paths: &mut Paths, is_left: bool, value: Value, count: Value) -> Value {
        self.require_within(paths, count, 0..64, "is_in_range");
        if !is_left {
            return self.binary(BinaryOp::AShr, value, count);
        }
        self.note_check("overflow");
        let shifted = self.binary(BinaryOp::Shl, value, count);
        let restored = self.binary(BinaryOp::AShr, shifted, count);
        self.require_equal(paths, restored, value, "fits");
        shifted
    }

    fn float_constant(&self, value: Value) -> Option<f64> {
        let Op::Float(bits) = self.function[value].op else { return None };
        Some(f64::from_bits(bits))
    }

    /// Stays on the path only if `value predicate bound`.
    pub fn require_float(
        &mut self,
        paths: &mut Paths,
        predicate: Predicate,
        value: Value,
        bound: f64,
    ) {
        let bound = self.float(Type::F64, bound);
        let holds = self.compare(predicate, value, bound);
        self.require(paths, holds);
    }

    fn float_arithmetic(
        &mut self,
        paths: &mut Paths,
        operator: BinaryOperator,
        operands: [Operand; 2],
    ) -> Value {
        let [left, right] = operands.map(|operand| self.as_float(operand));
        let entry = match (operator, self.float_constant(right)) {
            (Add, _) => return self.binary(BinaryOp::FAdd, left, right),
            (Subtract, _) => return self.binary(BinaryOp::FSub, left, right),
            (Multiply, _) => return self.binary(BinaryOp::FMul, left, right),
            (Divide, divisor) => {
                if divisor.is_none_or(|divisor| divisor == 0.0) {
                    self.note_check("division by zero");
                    self.require_float(paths, Predicate::FNe, right, 0.0);
                }
                return self.binary(BinaryOp::FDiv, left, right);
            }
            (Power, Some(2.0)) => {
                let square = self.binary(BinaryOp::FMul, left, left);
                self.require_float(paths, Predicate::FLt, square, f64::INFINITY);
                return square;
            }
            (Power, Some(0.5)) => {
                self.require_float(paths, Predicate::FGt, left, 0.0);
                return self.intrinsic(Intrinsic::Sqrt, &[left]);
            }
            (Power, _) => "float_power",
            (FloorDivide, _) => "float_floor_divide",
            _ => "float_modulo",
        };
        self.runtime(entry, &[Operand::raw(left), Operand::raw(right)]).value
    }

    pub fn unary(&mut self, operator: UnaryOperator, operand: Operand, result: Kinds) -> Operand {
        self.note_types(&[operand]);
        let mut paths = self.paths(result);
        if self.attempt(&mut paths, &[integers(operand)]) {
            let (value, zero) = (self.payload(operand), self.int(Type::I64, 0));
            let value = match operator {
                UnaryOperator::Minus => {
                    self.checked(&mut paths, Intrinsic::SubWithOverflow, [zero, value], "negated")
                }
                UnaryOperator::Plus => value,
                UnaryOperator::Invert => self.with_constant(BinaryOp::Xor, value, -1),
            };
            self.arrive(&mut paths, Operand::new(value, Kinds::INT));
        }
        if operator == UnaryOperator::Minus && self.attempt(&mut paths, &[(operand, Kinds::FLOAT)])
        {
            let value = self.convert(operand, Type::F64);
            let negated = self.emit(Op::FloatNegate(value), Type::F64);
            self.arrive(&mut paths, Operand::new(negated, Kinds::FLOAT));
        }
        self.otherwise(paths, |this| {
            this.runtime(["negate", "positive", "invert"][operator as usize], &[operand])
        })
    }
}
