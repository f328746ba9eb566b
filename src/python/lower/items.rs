//! Reading and writing the items of sequences and dicts.

use super::Lowering;
use super::arithmetic::integers;
use super::layouts::{Field, Region};
use super::paths::Paths;
use super::values::Operand;
use crate::ir::{Access, BinaryOp, Cast, Predicate, Type, Value};
use crate::python::kinds::Kinds;

impl Lowering<'_, '_> {
    pub fn length_of(&mut self, object: Value, kind: Kinds) -> Value {
        let field = match kind {
            Kinds::LIST => Field::LIST_LENGTH,
            Kinds::STRING => Field::STRING_LENGTH,
            Kinds::TUPLE => Field::TUPLE_LENGTH,
            _ => Field::DICT_LENGTH,
        };
        self.load_field(object, field)
    }

    /// Whether each of a string's characters is one byte, so that it can be indexed directly.
    pub fn is_ascii(&mut self, string: Operand) -> Value {
        let string = self.pointer(string);
        let [length, size] =
            [Field::STRING_LENGTH, Field::STRING_SIZE].map(|field| self.load_field(string, field));
        let is_ascii = self.compare(Predicate::Eq, length, size);
        self.name(is_ascii, "is_ascii")
    }

    pub fn address_in(&mut self, sequence: Value, kind: Kinds, index: Value) -> Value {
        let (ty, array) = match kind {
            Kinds::LIST => (Type::DYNAMIC, self.load_field(sequence, Field::LIST_ARRAY)),
            Kinds::STRING => (Type::I8, self.load_field(sequence, Field::STRING_BYTES)),
            _ => (Type::DYNAMIC, self.field_address(sequence, Field::TUPLE_ITEMS)),
        };
        self.item_address(ty, array, index)
    }

    fn load_code(&mut self, address: Value) -> Value {
        let byte = self.load_as(Access::Invariant, Type::I8, address);
        let code = self.cast(Cast::ZExt, byte, Type::I64);
        self.name(code, "code")
    }

    pub fn first_byte(&mut self, string: Value) -> Value {
        let bytes = self.load_field(string, Field::STRING_BYTES);
        self.load_code(bytes)
    }

    fn load_item(&mut self, kind: Kinds, address: Value) -> Operand {
        if kind == Kinds::STRING {
            let code = self.load_code(address);
            return Operand::new(self.character(code), kind);
        }
        self.load_value(Region::Items, address, "item")
    }

    /// An item of a list, a tuple or an ASCII string, at an index that is within bounds.
    pub fn item_at(&mut self, sequence: Value, kind: Kinds, index: Value) -> Operand {
        let address = self.address_in(sequence, kind, index);
        self.load_item(kind, address)
    }

    /// Starts the path on which `object` is a sequence of one kind and `key` an index within it.
    /// Returns the item's address.
    fn attempt_index(
        &mut self,
        paths: &mut Paths,
        (object, kind): (Operand, Kinds),
        key: Operand,
        raise: &dyn Fn(&mut Self),
    ) -> Option<Value> {
        // Strings and tuples are tried only where they are likely, which Any does not make them.
        let is_narrow = !object.kinds.may_be(Kinds::STREAM);
        let is_field = kind == Kinds::TUPLE && self.constant(key).is_some();
        let is_likely = kind == Kinds::LIST || self.optimize && (is_narrow || is_field);
        if !is_likely || !self.attempt(paths, &[(object, kind), integers(key)]) {
            return None;
        }
        if kind == Kinds::STRING {
            let is_ascii = self.is_ascii(object);
            self.require(paths, is_ascii);
        }
        let (sequence, mut index) = (self.pointer(object), self.payload(key));
        let (length, constant) = (self.length_of(sequence, kind), self.constant(key));
        if constant.is_some_and(|constant| constant < 0) {
            index = self.binary(BinaryOp::Add, index, length);
        }
        let is_inside = self.is_below(index, length);
        if !self.optimize {
            self.require(paths, is_inside);
        } else if constant.is_some() || !key.may_be_negative {
            self.or_fail(is_inside, "out_of_range", raise);
        } else {
            // Counting from the end stays inline too: a call that may return would make the
            // optimiser reload the list's length and array on every turn of a loop.
            let mut either = self.raw_paths(Type::PTR, Kinds::EMPTY);
            self.require(&mut either, is_inside);
            let address = self.address_in(sequence, kind, index);
            self.arrive(&mut either, Operand::raw(address));
            let from_end = |this: &mut Self| {
                let index = this.binary(BinaryOp::Add, index, length);
                let is_inside = this.is_below(index, length);
                this.or_fail(is_inside, "out_of_range", raise);
                Operand::raw(this.address_in(sequence, kind, index))
            };
            return Some(self.otherwise(either, from_end).value);
        }
        Some(self.address_in(sequence, kind, index))
    }

    /// One unsigned comparison also rules out a negative index.
    fn is_below(&mut self, index: Value, length: Value) -> Value {
        let is_inside = self.compare(Predicate::ULt, index, length);
        self.name(is_inside, "in_bounds")
    }

    fn note_subscript(&mut self, object: Operand) {
        self.note_types(&[object]);
        self.note_check(if object.kinds == Kinds::DICT { "the key" } else { "bounds" });
    }

    pub fn get_item(&mut self, object: Operand, key: Operand, result: Kinds) -> Operand {
        self.note_subscript(object);
        let entry = if object.kinds == Kinds::DICT { "dict_get_item" } else { "get_item" };
        let general = |this: &mut Self| this.runtime(entry, &[object, key]);
        let mut paths = self.paths(result);
        for kind in [Kinds::LIST, Kinds::TUPLE, Kinds::STRING] {
            let raise = |this: &mut Self| _ = general(this);
            if let Some(address) = self.attempt_index(&mut paths, (object, kind), key, &raise) {
                let item = self.load_item(kind, address);
                self.arrive(&mut paths, item);
            }
        }
        if self.attempt_dict(&mut paths, object, key) {
            let value = self.dict_item(object, key);
            self.arrive(&mut paths, value);
        }
        self.otherwise(paths, general)
    }

    pub fn set_item(&mut self, object: Operand, key: Operand, value: Operand) {
        self.note_subscript(object);
        let entry = if object.kinds == Kinds::DICT { "dict_set_item" } else { "set_item" };
        let general = |this: &mut Self| this.runtime(entry, &[object, key, value]);
        let (mut paths, raise) =
            (self.raw_paths(Type::Void, Kinds::EMPTY), |this: &mut Self| _ = general(this));
        if let Some(address) = self.attempt_index(&mut paths, (object, Kinds::LIST), key, &raise) {
            self.store_value(Region::Items, value, address);
            self.arrive(&mut paths, value);
        }
        if self.attempt_dict(&mut paths, object, key) {
            self.set_dict_item(object, key, value);
            self.arrive(&mut paths, value);
        }
        self.otherwise(paths, general);
    }

    /// `object[start:stop:step]`, where an omitted bound is absent.
    pub fn get_slice(&mut self, object: Operand, bounds: [Operand; 3], result: Kinds) -> Operand {
        self.note_types(&[object]);
        let mut paths = self.paths(result);
        let is_omitted = bounds.map(|bound| bound.kinds.is_empty());
        if self.optimize && is_omitted[2] {
            let [start, stop] = [(0, 0), (1, i64::MAX)].map(|(index, omitted)| {
                if is_omitted[index] { self.integer(omitted) } else { bounds[index] }
            });
            for (kind, entry) in [(Kinds::LIST, "list_between"), (Kinds::STRING, "string_between")]
            {
                if self.attempt(&mut paths, &[(object, kind), integers(start), integers(stop)]) {
                    let part = self.runtime(entry, &[object, start, stop]);
                    self.arrive(&mut paths, part);
                }
            }
        }
        let is_reversal = is_omitted[..2] == [true; 2] && self.constant(bounds[2]) == Some(-1);
        if self.optimize && is_reversal && self.attempt(&mut paths, &[(object, Kinds::STRING)]) {
            let reversed = self.runtime("string_reversed", &[object]);
            self.arrive(&mut paths, reversed);
        }
        self.otherwise(paths, |this| {
            let bounds = this.array(&bounds);
            this.runtime("get_slice", &[object, bounds])
        })
    }

    pub fn append(&mut self, list: Operand, item: Operand) {
        let list = self.pointer(list);
        let [length, capacity] =
            [Field::LIST_LENGTH, Field::LIST_CAPACITY].map(|field| self.load_field(list, field));
        let has_room = self.compare(Predicate::SLt, length, capacity);
        self.name(has_room, "has_room");
        let (append, grow) = (self.block("append"), self.cold_block("grow"));
        self.branch(has_room, append, grow);
        self.switch_to(grow);
        self.runtime("list_grow", &[Operand::raw(list)]);
        self.enter(append);
        let address = self.address_in(list, Kinds::LIST, length);
        self.store_value(Region::Items, item, address);
        let longer = self.plus(length, 1);
        self.store_field(list, Field::LIST_LENGTH, longer);
    }
}
