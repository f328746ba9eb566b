//! Values on their way through an expression, boxed only when something needs their tag.

use super::Lowering;
use super::layouts::{Field, Region};
use crate::ir::{BinaryOp, Cast, Op, Predicate, Type, Value};
use crate::python::infer;
use crate::python::kinds::Kinds;
use crate::python::syntax::ast::ClassId;

/// The IR type of `value` says how it is held: as a tag and a payload, or as a bare `i64`, `double`,
/// `i1` or pointer, in which case `kinds` is a single type and gives the tag.
#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    pub kinds: Kinds,
    pub class: Option<ClassId>,
    pub may_be_negative: bool,
}

impl Operand {
    pub fn new(value: Value, kinds: Kinds) -> Operand {
        Operand { value, kinds, class: None, may_be_negative: true }
    }

    /// A word or pointer for the runtime, which is no Python value.
    pub fn raw(value: Value) -> Operand {
        Operand::new(value, Kinds::EMPTY)
    }

    /// Adds what is known of the value. Nothing is learnt in code that cannot run.
    pub fn only(self, kinds: Kinds) -> Operand {
        if self.kinds.may_be(kinds) { Operand { kinds: self.kinds & kinds, ..self } } else { self }
    }

    pub fn typed(self, ty: infer::Type) -> Operand {
        Operand { class: ty.class, may_be_negative: ty.may_be_negative, ..self.only(ty.kinds) }
    }
}

/// The cheapest way to hold values of a type.
pub fn representation(kinds: Kinds) -> Type {
    match kinds {
        Kinds::INT => Type::I64,
        Kinds::FLOAT => Type::F64,
        Kinds::BOOL => Type::I1,
        _ if kinds.is_single() && kinds != Kinds::NONE => Type::PTR,
        _ => Type::DYNAMIC,
    }
}

/// Inference gives an empty type to what never has a value; such code is lowered as if for Any.
pub fn or_any(kinds: Kinds) -> Kinds {
    if kinds.is_empty() { Kinds::ANY } else { kinds }
}

impl Lowering<'_, '_> {
    pub fn integer(&mut self, value: i64) -> Operand {
        Operand::new(self.int(Type::I64, value), Kinds::INT)
    }

    pub fn boolean(&mut self, value: bool) -> Operand {
        Operand::new(self.int(Type::I1, value.into()), Kinds::BOOL)
    }

    fn without_payload(&mut self, kinds: Kinds) -> Operand {
        let (tag, payload) = (self.int(Type::I8, kinds.tags().into()), self.int(Type::I64, 0));
        Operand::new(self.pair(tag, payload), kinds)
    }

    pub fn none(&mut self) -> Operand {
        self.without_payload(Kinds::NONE)
    }

    /// Tag 0: an omitted argument, or a variable without a value.
    pub fn absent(&mut self) -> Operand {
        self.without_payload(Kinds::EMPTY)
    }

    pub fn null(&mut self) -> Operand {
        Operand::raw(self.int(Type::PTR, 0))
    }

    pub fn constant(&self, operand: Operand) -> Option<i64> {
        self.function.as_int(operand.value).filter(|_| operand.kinds == Kinds::INT)
    }

    pub fn name_if_computed(&mut self, value: Value, name: &'static str) -> Value {
        if self.function[value].op.is_constant() { value } else { self.name(value, name) }
    }

    /// `value op constant`
    pub fn with_constant(&mut self, op: BinaryOp, value: Value, constant: i64) -> Value {
        let ty = self.type_of(value);
        let constant = self.int(ty, constant);
        self.binary(op, value, constant)
    }

    pub fn plus(&mut self, value: Value, amount: i64) -> Value {
        self.with_constant(BinaryOp::Add, value, amount)
    }

    pub fn boxed(&mut self, operand: Operand) -> Value {
        if self.type_of(operand.value) == Type::DYNAMIC {
            return operand.value;
        }
        let (tag, payload) = (self.tag(operand), self.payload(operand));
        let pair = self.pair(tag, payload);
        self.name_if_computed(pair, "with_value")
    }

    fn half(&mut self, pair: Value, half: u8, name: &'static str) -> Value {
        if let Op::ConstantPair(tag, payload) = self.function[pair].op {
            return [tag, payload][half as usize];
        }
        let value = self.extract(pair, half);
        self.name(value, name)
    }

    pub fn tag(&mut self, operand: Operand) -> Value {
        match self.type_of(operand.value) {
            Type::DYNAMIC => self.half(operand.value, 0, "tag"),
            _ => self.int(Type::I8, operand.kinds.tags().into()),
        }
    }

    pub fn payload(&mut self, operand: Operand) -> Value {
        let value = operand.value;
        let cast = match (self.type_of(value), &self.function[value].op) {
            (Type::DYNAMIC, _) => return self.half(value, 1, "value_field"),
            (Type::I64, _) => return value,
            (_, &Op::Int(bits)) => return self.int(Type::I64, bits),
            (_, &Op::Float(bits)) => return self.int(Type::I64, bits as i64),
            (Type::I1, _) => Cast::ZExt,
            (Type::F64, _) => Cast::Bitcast,
            _ => Cast::PtrToInt,
        };
        let bits = self.cast(cast, value, Type::I64);
        self.name(bits, "bits")
    }

    pub fn pointer(&mut self, operand: Operand) -> Value {
        self.convert(operand, Type::PTR)
    }

    /// The same value, held in another way. Its type must allow that.
    pub fn convert(&mut self, operand: Operand, to: Type) -> Value {
        match to {
            _ if self.type_of(operand.value) == to => return operand.value,
            Type::DYNAMIC => return self.boxed(operand),
            _ => {}
        }
        let payload = self.payload(operand);
        let (value, name) = match to {
            Type::I1 => (self.compare_with(Predicate::Ne, payload, 0), "bool"),
            Type::F64 => (self.cast(Cast::Bitcast, payload, to), "float"),
            Type::PTR => (self.cast(Cast::IntToPtr, payload, to), "object"),
            _ => return payload,
        };
        self.name(value, name)
    }

    /// A number as a `double`.
    pub fn as_float(&mut self, number: Operand) -> Value {
        if number.kinds == Kinds::FLOAT {
            return self.convert(number, Type::F64);
        }
        if let Some(constant) = self.constant(number) {
            return self.float(Type::F64, constant as f64);
        }
        let payload = self.payload(number);
        let converted = self.cast(Cast::SiToFp, payload, Type::F64);
        self.name(converted, "as_float");
        if !number.kinds.may_be(Kinds::FLOAT) {
            return converted;
        }
        let (is_float, float) =
            (self.has_tag(number, Kinds::FLOAT), self.convert(number, Type::F64));
        self.select(is_float, float, converted)
    }

    /// Whether the value has the tag of one of these types.
    pub fn has_tag(&mut self, operand: Operand, kinds: Kinds) -> Value {
        let (tags, tag) = (kinds.tags(), self.tag(operand));
        let test = match tags.count_ones() {
            0 | 1 => self.compare_with(Predicate::Eq, tag, tags.into()),
            _ => {
                let masked = self.with_constant(BinaryOp::And, tag, tags.into());
                self.compare_with(Predicate::Ne, masked, 0)
            }
        };
        self.name(test, test_name(kinds))
    }

    /// Whether there is a value at all.
    pub fn is_present(&mut self, operand: Operand, name: &'static str) -> Value {
        let tag = self.tag(operand);
        let test = self.compare_with(Predicate::Ne, tag, 0);
        self.name(test, name)
    }

    pub fn class_of(&mut self, object: Operand) -> Value {
        let pointer = self.pointer(object);
        self.load_field(pointer, Field::CLASS)
    }

    pub fn negated(&mut self, condition: Value) -> Value {
        let opposite = self.with_constant(BinaryOp::Xor, condition, 1);
        self.name(opposite, "not")
    }

    pub fn load_value(&mut self, region: Region, address: Value, name: &'static str) -> Operand {
        let value = self.load_as(region.into(), Type::DYNAMIC, address);
        Operand::new(self.name(value, name), Kinds::ANY)
    }

    pub fn store_value(&mut self, region: Region, value: Operand, address: Value) {
        let value = self.boxed(value);
        self.store_as(region.into(), value, address);
    }

    pub fn fill(&mut self, array: Value, values: &[Operand]) {
        for (index, &value) in values.iter().enumerate() {
            let address = self.nth_address(Type::DYNAMIC, array, index);
            self.store_value(Region::Items, value, address);
        }
    }

    /// Puts values side by side in the frame.
    pub fn array(&mut self, values: &[Operand]) -> Operand {
        let item = self.module.shapes.value(Type::DYNAMIC);
        let shape = self.module.shapes.array(item, values.len().max(1) as u64);
        let array = self.alloca(shape, "values");
        self.fill(array, values);
        Operand::raw(array)
    }
}

fn test_name(kinds: Kinds) -> &'static str {
    match kinds {
        Kinds::NONE => "is_none",
        Kinds::BOOL => "is_bool",
        Kinds::INT | Kinds::INTEGER => "is_int",
        Kinds::FLOAT => "is_float",
        Kinds::STRING => "is_string",
        Kinds::LIST => "is_list",
        _ if kinds.is(Kinds::NUMBER) => "is_number",
        _ if kinds.is(Kinds::OBJECT) => "is_object",
        _ => "has_tag",
    }
}
