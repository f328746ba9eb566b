//! Looking keys up in dicts. The runtime finds a key's entry, and generated code reads or writes
//! the value there. A dict remembers its last entry, so `if k in d: d[k] += 1` searches only once.

use super::Lowering;
use super::layouts::{Field, Region};
use super::paths::Paths;
use super::values::Operand;
use crate::ir::{Predicate, Type, Value};
use crate::python::kinds::Kinds;

impl Lowering<'_, '_> {
    /// Starts the path on which `object` is a dict, where that is likely and worth its code.
    pub fn attempt_dict(&mut self, paths: &mut Paths, object: Operand, key: Operand) -> bool {
        let may_index_list = object.kinds.may_be(Kinds::LIST) && key.kinds.may_be(Kinds::INTEGER);
        self.may_run_often() && !may_index_list && self.attempt(paths, &[(object, Kinds::DICT)])
    }

    /// The key's entry. If it has none, the result is NULL, unless one is to be added.
    fn search(&mut self, dict: Operand, key: Operand, is_adding: bool) -> Value {
        let name = match key.kinds {
            Kinds::INT => "dict_entry_of_int",
            Kinds::STRING => "dict_entry_of_string",
            _ => "dict_entry",
        };
        let arguments = [dict, key, self.integer(is_adding.into())];
        let cannot_raise = !is_adding && name != "dict_entry" && !self.symbols.defines("eq");
        match cannot_raise {
            true => self.runtime_that_cannot_raise(name, &arguments).value,
            false => self.runtime(name, &arguments).value,
        }
    }

    /// Like [`Self::search`], but tries the dict's last entry first.
    fn search_again(&mut self, dict: Operand, key: Operand, is_adding: bool) -> Value {
        let object = self.pointer(dict);
        let address = self.field_address(object, Field::DICT_LAST_KEY);
        let last_key = self.load_value(Region::Runtime, address, "last_key");
        let mut paths = self.raw_paths(Type::PTR, Kinds::EMPTY);
        for half in [Self::payload, Self::tag] {
            let (last, wanted) = (half(self, last_key), half(self, key));
            self.require_equal(&mut paths, last, wanted, "is_last_key");
        }
        let remembered = self.load_field(object, Field::DICT_LAST_ENTRY);
        self.arrive(&mut paths, Operand::raw(remembered));
        let found = self.search(dict, key, is_adding);
        self.arrive(&mut paths, Operand::raw(found));
        self.join(paths).value
    }

    fn is_found(&mut self, entry: Value) -> Value {
        let is_found = self.compare_with(Predicate::Ne, entry, 0);
        self.name(is_found, "is_found")
    }

    fn value_in(&mut self, entry: Value) -> Operand {
        let address = self.nth_address(Type::DYNAMIC, entry, 1);
        self.load_value(Region::Runtime, address, "value")
    }

    fn set_value_in(&mut self, entry: Value, value: Operand) {
        let address = self.nth_address(Type::DYNAMIC, entry, 1);
        self.store_value(Region::Runtime, value, address);
    }

    /// `key in dict`
    pub fn dict_contains(&mut self, dict: Operand, key: Operand) -> Value {
        let entry = self.search(dict, key, false);
        self.is_found(entry)
    }

    /// `dict[key]`. A literal key reads a field of a record, which is seldom tested for first.
    pub fn dict_item(&mut self, dict: Operand, key: Operand) -> Operand {
        let entry = match self.literal_text(key) {
            Some(_) => self.search(dict, key, false),
            None => self.search_again(dict, key, false),
        };
        let is_found = self.is_found(entry);
        self.or_fail(is_found, "missing_key", |this| _ = this.runtime("raise_missing_key", &[key]));
        self.value_in(entry)
    }

    /// `dict.get(key, default)`
    pub fn dict_get(&mut self, paths: &mut Paths, [dict, key, default]: [Operand; 3]) {
        let entry = self.search(dict, key, false);
        let is_found = self.is_found(entry);
        self.require(paths, is_found);
        let value = self.value_in(entry);
        self.arrive(paths, value);
        self.arrive(paths, default);
    }

    /// `dict[key] = value`
    pub fn set_dict_item(&mut self, dict: Operand, key: Operand, value: Operand) {
        let entry = self.search_again(dict, key, true);
        self.set_value_in(entry, value);
    }

    /// The same, in a display or a comprehension.
    pub fn add_to_dict(&mut self, dict: Operand, key: Operand, value: Operand) {
        if !self.may_run_often() {
            self.runtime("dict_set_item", &[dict, key, value]);
            return;
        }
        let entry = self.search(dict, key, true);
        self.set_value_in(entry, value);
    }
}
