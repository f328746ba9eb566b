//! Comparing and searching strings, and building one up in a loop.
//!
//! Zeros pad a string's bytes to a whole word, so its first eight bytes compare in one step.

use super::Lowering;
use super::layouts::{Field, Region, STRING_BYTES};
use super::values::Operand;
use crate::ir::{Access, BinaryOp, Predicate, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::symbols::VariableId;
use crate::python::syntax::ast::ExprId;

const WORD_BYTES: usize = 8;
/// `py_string_concat_with_room` leaves room for `size | ROOM_MASK` bytes, below this size.
const LONG_STRING: i64 = 128;
const ROOM_MASK: i64 = 31;

impl Lowering<'_, '_> {
    fn first_word(&mut self, string: Operand) -> Value {
        if let Some(text) = self.literal_text(string) {
            let bytes = text.bytes().take(WORD_BYTES).rev();
            return self.int(Type::I64, bytes.fold(0, |word, byte| word << 8 | i64::from(byte)));
        }
        let string = self.pointer(string);
        let bytes = self.load_field(string, Field::STRING_BYTES);
        let word = self.load_as(Access::Invariant, Type::I64, bytes);
        self.name(word, "first_word")
    }

    /// The length or the size of a string.
    fn measure(&mut self, string: Operand, field: Field) -> Value {
        match self.literal_text(string).filter(|text| text.is_ascii()) {
            Some(text) => self.int(Type::I64, text.len() as i64),
            None => {
                let string = self.pointer(string);
                self.load_field(string, field)
            }
        }
    }

    pub fn are_equal_strings(&mut self, left: Operand, right: Operand) -> Value {
        if !self.optimize {
            return self.runtime("string_equal", &[left, right]).value;
        }
        let (mut merge, no) = (self.start_merge("compared", Kinds::BOOL), self.boolean(false));
        let (first, second) = (self.first_word(left), self.first_word(right));
        let begin_alike = self.compare(Predicate::Eq, first, second);
        self.decide(&mut merge, no, begin_alike, false);
        let is_one_word = |each| self.literal_text(each).is_some_and(|it| it.len() <= WORD_BYTES);
        let is_equal = if is_one_word(left) || is_one_word(right) {
            let [first, second] = [left, right].map(|each| self.measure(each, Field::STRING_SIZE));
            Operand::new(self.compare(Predicate::Eq, first, second), Kinds::BOOL)
        } else {
            let [first, second] = [left, right].map(|each| self.pointer(each));
            let (is_same, yes) = (self.compare(Predicate::Eq, first, second), self.boolean(true));
            self.decide(&mut merge, yes, is_same, true);
            self.runtime("string_equal", &[left, right])
        };
        self.finish_merge(merge, is_equal, "equal").value
    }

    /// `left predicate right`, which the first bytes settle if they differ.
    pub fn order_strings(&mut self, predicate: Predicate, left: Operand, right: Operand) -> Value {
        let [first, second] = [left, right].map(|each| {
            let word = self.first_word(each);
            self.with_constant(BinaryOp::And, word, 0xff)
        });
        let mut merge = self.start_merge("compared", Kinds::BOOL);
        let by_first = Operand::new(self.compare(predicate, first, second), Kinds::BOOL);
        let differ = self.compare(Predicate::Ne, first, second);
        self.decide(&mut merge, by_first, differ, true);
        let order = self.runtime("string_order", &[left, right]).value;
        let by_all = Operand::new(self.compare_with(predicate, order, 0), Kinds::BOOL);
        self.finish_merge(merge, by_all, "is_ordered").value
    }

    /// `part in string`. A literal's ASCII characters are a set of 128 bits.
    pub fn string_contains(&mut self, string: Operand, part: Operand) -> Value {
        let mut paths = self.paths(Kinds::BOOL);
        if let Some(text) = self.literal_text(string) {
            let codes = text.bytes().filter(u8::is_ascii);
            let members = codes.fold(0u128, |members, code| members | 1 << code);
            let [low, high] = [members, members >> 64].map(|half| self.int(Type::I64, half as i64));
            let code = self.require_one_byte(&mut paths, part);
            let is_low = self.compare_with(Predicate::ULt, code, 64);
            let half = self.select(is_low, low, high);
            let place = self.with_constant(BinaryOp::And, code, 63);
            let shifted = self.binary(BinaryOp::LShr, half, place);
            let bit = self.with_constant(BinaryOp::And, shifted, 1);
            let is_member = self.compare_with(Predicate::Ne, bit, 0);
            self.arrive(&mut paths, Operand::new(is_member, Kinds::BOOL));
        }
        let search = |this: &mut Self| {
            let (start, end) = (this.integer(0), this.measure(string, Field::STRING_SIZE));
            let offset = this.runtime("search", &[string, part, start, Operand::raw(end)]).value;
            Operand::new(this.compare_with(Predicate::SGe, offset, 0), Kinds::BOOL)
        };
        self.otherwise(paths, search).value
    }

    /// Notes that something other than `+=` may see a variable's string, which must then stay as it
    /// is.
    pub fn give_up_room(&mut self, variable: VariableId) {
        if let Some(&room) = self.rooms.get(&variable) {
            let none = self.int(Type::I64, -1);
            self.store(none, room);
        }
    }

    /// `name += addition`, if that builds up a string. While only this statement has seen the
    /// string, it adds to it in place; the variable's *room* says up to what size.
    pub fn append_to_string(&mut self, name: ExprId, before: Kinds, addition: ExprId) -> bool {
        let kinds = [before, self.facts.types[addition].kinds];
        let variable = self.symbols.variable(name).filter(|_| kinds == [Kinds::STRING; 2]);
        let Some((variable, &room)) = variable.and_then(|it| Some((it, self.rooms.get(&it)?)))
        else {
            return false;
        };
        let statement = self.origin.span;
        self.at_node(name).check_bound(name);
        let slot = self.slots[&variable];
        let old = Operand::new(self.load(Type::DYNAMIC, slot), Kinds::STRING);
        let piece = self.expression(addition);
        self.at(statement);

        let mut paths = self.paths(Kinds::STRING);
        let (string, added) = (self.pointer(old), self.measure(piece, Field::STRING_SIZE));
        self.require_within(&mut paths, added, 0..WORD_BYTES as i64 + 1, "is_one_word");
        let old_size = self.load_field(string, Field::GROWING_SIZE);
        let (size, limit) =
            (self.binary(BinaryOp::Add, old_size, added), self.load(Type::I64, room));
        let has_room = self.compare(Predicate::SLe, size, limit);
        self.require(&mut paths, has_room);
        let bytes = self.byte_offset(string, STRING_BYTES);
        for (offset, word) in [(old_size, self.first_word(piece)), (size, self.int(Type::I64, 0))] {
            let address = self.item_address(Type::I8, bytes, offset);
            self.store_as(Region::GrowingStrings.into(), word, address);
        }
        let old_length = self.load_field(string, Field::GROWING_LENGTH);
        let added = self.measure(piece, Field::STRING_LENGTH);
        let length = self.binary(BinaryOp::Add, old_length, added);
        self.store_field(string, Field::GROWING_LENGTH, length);
        self.store_field(string, Field::GROWING_SIZE, size);
        self.arrive(&mut paths, old);

        let result = self.otherwise(paths, |this| {
            let copy = this.runtime("string_concat_with_room", &[old, piece]);
            let size = this.load_field(copy.value, Field::GROWING_SIZE);
            let is_short = this.compare_with(Predicate::SLt, size, LONG_STRING);
            let (some, none) =
                (this.with_constant(BinaryOp::Or, size, ROOM_MASK), this.int(Type::I64, -1));
            let limit = this.select(is_short, some, none);
            this.store(limit, room);
            copy
        });
        let result = self.boxed(result);
        self.store(result, slot);
        true
    }
}
