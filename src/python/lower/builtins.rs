//! Calls of built-ins. The commonest have an inline path before the call of the runtime's version.

use super::Lowering;
use super::arithmetic::integers;
use super::layouts::Field;
use super::paths::Paths;
use super::values::Operand;
use crate::ir::{BinaryOp, Cast, Intrinsic, Predicate, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::library::{BUILTINS, Builtin, Overload, Source, Sources};
use crate::python::symbols::Known;
use crate::python::syntax::ast::{ExprId, ExprKind};

/// Floats below this size convert to an integer without overflow.
const LARGEST_CONVERTED: f64 = 9.0e18;

impl Lowering<'_, '_> {
    /// There is no `call` in the source if another built-in makes it.
    pub fn call_builtin(
        &mut self,
        call: Option<ExprId>,
        builtin: &Builtin,
        (overload, sources): (&Overload, Sources),
        values: &[Operand],
    ) -> Operand {
        if let (BUILTINS, "min" | "max", [first, others @ ..]) =
            (builtin.owner, builtin.name, values)
            && self.optimize
            && others.len() > 1
            && sources[0] == Source::Rest(0, values.len())
        {
            return self.extreme_of_several(builtin.name == "min", *first, others);
        }
        let arguments = self.in_parameter_order(&sources, values, &|this, _| this.absent());
        let is_unproven =
            |(argument, &accepts): (&Operand, _)| !(argument.kinds - accepts).is_empty();
        if arguments.iter().zip(&overload.accepts).any(is_unproven) {
            self.note_check("types");
        }
        let inferred =
            call.map_or(Kinds::ANY, |call| self.facts.types[call].kinds) & overload.result;
        let mut paths = self.paths(if inferred.is_empty() { overload.result } else { inferred });
        let given =
            &arguments[..arguments.iter().take_while(|each| !each.kinds.is_empty()).count()];
        if given.len() == values.len() && !overload.signature.has_rest {
            self.inline_builtin(&mut paths, call, builtin, given);
        }
        self.otherwise(paths, |this| {
            let symbol = this.library_function(overload);
            this.call_library(symbol, &arguments)
        })
    }

    fn inline_builtin(
        &mut self,
        paths: &mut Paths,
        call: Option<ExprId>,
        builtin: &Builtin,
        arguments: &[Operand],
    ) {
        match (builtin.owner, builtin.name, arguments) {
            (BUILTINS, "len", &[value]) => self.inline_length(paths, value),
            ("List", "append", &[list, item]) => {
                self.append(list, item);
                let none = self.none();
                self.arrive(paths, none);
            }
            _ if !self.optimize => {}
            ("List", "pop", &[list]) => self.inline_pop(paths, list),
            ("Dict", "get", &[dict, key, ref default @ ..]) if self.may_run_often() => {
                let default = default.first().copied().unwrap_or_else(|| self.none());
                self.dict_get(paths, [dict, key, default]);
            }
            ("Set", "add", &[set, item]) => {
                self.find_in_set(set, item, true);
                let none = self.none();
                self.arrive(paths, none);
            }
            (BUILTINS, "str", &[value]) if value.kinds == Kinds::STRING => {
                self.arrive(paths, value)
            }
            (BUILTINS, "str", &[value]) if value.kinds == Kinds::INT => {
                let digits = self.runtime("int_to_string", &[value]);
                self.arrive(paths, digits);
            }
            ("String", name, &[text]) => self.inline_character_test(paths, name, text),
            (BUILTINS, "abs", &[value]) => self.inline_abs(paths, value),
            (BUILTINS, "min" | "max", &[left, right]) => {
                self.inline_extreme(paths, builtin.name == "min", left, right)
            }
            (BUILTINS, "int", &[value]) => self.inline_int(paths, value),
            (BUILTINS, "isinstance", &[value, class]) if let Some(call) = call => {
                self.inline_isinstance(paths, call, value, class)
            }
            (BUILTINS, "bool", &[value]) => {
                let truth = self.truth(value);
                self.arrive(paths, Operand::new(truth, Kinds::BOOL));
            }
            (BUILTINS, "float", &[value]) if self.attempt(paths, &[(value, Kinds::NUMBER)]) => {
                let float = self.as_float(value.only(Kinds::NUMBER));
                self.arrive(paths, Operand::new(float, Kinds::FLOAT));
            }
            (BUILTINS, "ord", &[value]) if self.attempt(paths, &[(value, Kinds::STRING)]) => {
                let code = self.require_one_byte(paths, value);
                self.arrive(paths, Operand::new(code, Kinds::INT));
            }
            (BUILTINS, "chr", &[value]) if self.attempt(paths, &[integers(value)]) => {
                let code = self.payload(value);
                self.require_within(paths, code, 0..128, "is_ascii");
                let character = self.character(code);
                self.arrive(paths, Operand::new(character, Kinds::STRING));
            }
            ("math", "sqrt", &[value]) if self.attempt(paths, &[(value, Kinds::NUMBER)]) => {
                let float = self.as_float(value.only(Kinds::NUMBER));
                self.require_float(paths, Predicate::FGe, float, 0.0);
                let root = self.intrinsic(Intrinsic::Sqrt, &[float]);
                self.arrive(paths, Operand::new(root, Kinds::FLOAT));
            }
            _ => {}
        }
    }

    fn inline_length(&mut self, paths: &mut Paths, value: Operand) {
        for kind in [Kinds::LIST, Kinds::STRING, Kinds::TUPLE, Kinds::DICT, Kinds::SET] {
            let is_likely = kind == Kinds::LIST
                || value.kinds == kind
                || self.optimize && kind == Kinds::STRING;
            if is_likely && self.attempt(paths, &[(value, kind)]) {
                let object = self.pointer(value);
                let length = self.length_of(object, kind);
                self.arrive(paths, Operand::new(length, Kinds::INT));
            }
        }
    }

    /// Stays on the path only if a string is one ASCII character, and returns its code.
    pub fn require_one_byte(&mut self, paths: &mut Paths, string: Operand) -> Value {
        if let Some(&[code]) = self.literal_text(string).as_deref().map(str::as_bytes) {
            return self.int(Type::I64, code.into());
        }
        let (string, one) = (self.pointer(string), self.int(Type::I64, 1));
        let size = self.load_field(string, Field::STRING_SIZE);
        self.require_equal(paths, size, one, "is_one_byte");
        self.first_byte(string)
    }

    /// `letter.isalpha()` and the like, which for one ASCII character test a range of codes.
    fn inline_character_test(&mut self, paths: &mut Paths, method: &str, text: Operand) {
        const LOWER_CASE_BIT: i64 = 0x20;
        let (ignored_bit, first, count) = match method {
            "isalpha" => (LOWER_CASE_BIT, b'a', 26),
            "islower" => (0, b'a', 26),
            "isupper" => (0, b'A', 26),
            "isdigit" => (0, b'0', 10),
            _ => return,
        };
        let code = self.require_one_byte(paths, text);
        let code = self.with_constant(BinaryOp::Or, code, ignored_bit);
        let place = self.plus(code, -i64::from(first));
        let holds = self.compare_with(Predicate::ULt, place, count);
        self.arrive(paths, Operand::new(holds, Kinds::BOOL));
    }

    fn inline_pop(&mut self, paths: &mut Paths, list: Operand) {
        let list = self.pointer(list);
        let length = self.length_of(list, Kinds::LIST);
        self.require_within(paths, length, 1..i64::MAX, "has_items");
        let last = self.plus(length, -1);
        self.store_field(list, Field::LIST_LENGTH, last);
        let item = self.item_at(list, Kinds::LIST, last);
        self.arrive(paths, item);
    }

    fn inline_abs(&mut self, paths: &mut Paths, value: Operand) {
        if self.attempt(paths, &[integers(value)]) {
            let (number, zero) = (self.payload(value), self.int(Type::I64, 0));
            let (negated, is_negative) = (
                self.binary(BinaryOp::Sub, zero, number),
                self.compare(Predicate::SLt, number, zero),
            );
            let magnitude = self.select(is_negative, negated, number);
            self.require_within(paths, magnitude, 0..i64::MAX, "fits");
            self.arrive(paths, Operand::new(magnitude, Kinds::INT));
        }
        if self.attempt(paths, &[(value, Kinds::FLOAT)]) {
            let bits = self.payload(value);
            let without_sign = self.with_constant(BinaryOp::And, bits, i64::MAX);
            let magnitude = self.cast(Cast::Bitcast, without_sign, Type::F64);
            self.arrive(paths, Operand::new(magnitude, Kinds::FLOAT));
        }
    }

    /// The second argument wins only if it is strictly better.
    fn inline_extreme(
        &mut self,
        paths: &mut Paths,
        is_minimum: bool,
        left: Operand,
        right: Operand,
    ) {
        for (kind, ty, less) in
            [(Kinds::INT, Type::I64, Predicate::SLt), (Kinds::FLOAT, Type::F64, Predicate::FLt)]
        {
            if self.attempt(paths, &[(left, kind), (right, kind)]) {
                let (first, second) = (self.convert(left, ty), self.convert(right, ty));
                let is_better =
                    self.compare(if is_minimum { less } else { less.swapped() }, second, first);
                let best = self.select(is_better, second, first);
                self.arrive(paths, Operand::new(best, kind));
            }
        }
    }

    /// `min(a, b, c)` is `min(min(a, b), c)`.
    fn extreme_of_several(
        &mut self,
        is_minimum: bool,
        first: Operand,
        others: &[Operand],
    ) -> Operand {
        let entry = if is_minimum { "min_of_two" } else { "max_of_two" };
        others.iter().fold(first, |best, &next| {
            let mut paths = self.paths(best.kinds | next.kinds);
            self.inline_extreme(&mut paths, is_minimum, best, next);
            self.otherwise(paths, |this| this.runtime(entry, &[best, next]))
        })
    }

    fn inline_int(&mut self, paths: &mut Paths, value: Operand) {
        if self.attempt(paths, &[integers(value)]) {
            let number = self.payload(value);
            self.arrive(paths, Operand::new(number, Kinds::INT));
        }
        if self.attempt(paths, &[(value, Kinds::FLOAT)]) {
            let float = self.convert(value, Type::F64);
            self.require_float(paths, Predicate::FLt, float, LARGEST_CONVERTED);
            self.require_float(paths, Predicate::FGt, float, -LARGEST_CONVERTED);
            let number = self.cast(Cast::FpToSi, float, Type::I64);
            self.arrive(paths, Operand::new(number, Kinds::INT));
        }
        if value.kinds == Kinds::STRING && self.may_run_often() {
            let code = self.require_one_byte(paths, value);
            let digit = self.plus(code, -i64::from(b'0'));
            self.require_within(paths, digit, 0..10, "is_digit");
            self.arrive(paths, Operand::new(digit, Kinds::INT));
        }
    }

    /// For a built-in class that has a tag of its own, `isinstance` tests the tag.
    fn inline_isinstance(
        &mut self,
        paths: &mut Paths,
        call: ExprId,
        value: Operand,
        class: Operand,
    ) {
        let ExprKind::Call(_, arguments) = &self.ast[call] else { return };
        let (None, ExprKind::Name(_)) = (arguments[1].keyword, &self.ast[arguments[1].value])
        else {
            return;
        };
        match self.symbols.known(arguments[1].value) {
            Some(Known::Builtin(class))
                if let Some(kind) =
                    class.instance_kinds().filter(|it| !it.may_be(Kinds::OBJECT)) =>
            {
                let has_tag = self.has_tag(value, kind | Kinds::BOOL.when(kind == Kinds::INT));
                self.arrive(paths, Operand::new(has_tag, Kinds::BOOL));
            }
            Some(Known::Class(_)) if self.attempt(paths, &[(value, Kinds::OBJECT)]) => {
                let derives = self.derives_from(value, class);
                self.arrive(paths, derives);
            }
            _ => {}
        }
    }
}
