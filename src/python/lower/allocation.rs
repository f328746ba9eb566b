//! Making tuples, lists and instances. Code that may run often takes their memory itself, from the
//! run of free cells that the allocator keeps for each size (`heap.h`):
//!
//! ```text
//! cell = pool->next;
//! if (cell < pool->end) pool->next = cell + size; else cell = py_allocate_slowly(contents, size);
//! ```

use super::Lowering;
use super::layouts::{Field, Region};
use super::values::Operand;
use crate::ir::{Access, Predicate, Type, Value};
use crate::python::kinds::Kinds;

/// What the collector looks for in a cell.
#[derive(Clone, Copy)]
enum Contents {
    Words = 1,
    Values = 2,
}

/// How many pools there are for each kind of contents, and the size of each.
const POOLS: usize = 25;
const POOL_BYTES: usize = 32;
/// A cell's size is counted in units of one value. Up to here, every size has a pool.
const LARGEST_SMALL_CELL: usize = 16;
const UNIT_BYTES: usize = 16;

impl Lowering<'_, '_> {
    fn allocates_inline(&self, values: usize) -> bool {
        self.may_run_often() && values < LARGEST_SMALL_CELL
    }

    fn allocate(&mut self, contents: Contents, units: usize) -> Value {
        let (heap, bytes) = (self.runtime_data("py_heap"), (units * UNIT_BYTES) as i64);
        let pool = (contents as usize * POOLS + units) * POOL_BYTES;
        let [next, end] = [pool, pool + 8].map(|offset| self.byte_offset(heap, offset as i64));
        // Even calls that leave the program's memory alone change these two.
        let [cell, limit] = [next, end].map(|at| self.load_as(Access::Volatile, Type::PTR, at));
        self.name(cell, "cell");
        let has_cell = self.compare(Predicate::ULt, cell, limit);
        self.name(has_cell, "has_cell");
        let mut paths = self.raw_paths(Type::PTR, Kinds::EMPTY);
        self.require(&mut paths, has_cell);
        let following = self.byte_offset(cell, bytes);
        self.store_as(Region::Allocator.into(), following, next);
        self.arrive(&mut paths, Operand::raw(cell));
        let arguments = [contents as i64, bytes].map(|number| self.integer(number));
        self.otherwise(paths, |this| this.runtime("allocate_slowly", &arguments)).value
    }

    pub fn new_list(&mut self, items: &[Operand]) -> Operand {
        let length = self.integer(items.len() as i64);
        if !self.allocates_inline(items.len()) {
            let list = self.runtime("list_new", &[length]);
            if !items.is_empty() {
                let array = self.load_field(list.value, Field::LIST_ARRAY);
                self.fill(array, items);
            }
            return list;
        }
        let array = match items.len() {
            0 => self.null().value,
            count => self.allocate(Contents::Values, count),
        };
        self.fill(array, items);
        let list = self.allocate(Contents::Words, 2);
        self.store_field(list, Field::LIST_LENGTH, length.value);
        self.store_field(list, Field::LIST_CAPACITY, length.value);
        self.store_field(list, Field::LIST_ARRAY, array);
        Operand::new(list, Kinds::LIST)
    }

    pub fn new_tuple(&mut self, items: &[Operand]) -> Operand {
        if !self.allocates_inline(items.len()) {
            return self.new_tuple_by_call(items);
        }
        let tuple = self.allocate(Contents::Values, 1 + items.len());
        let class = self.builtin_class(Kinds::TUPLE);
        let (class, length) = (self.address(class), self.integer(items.len() as i64));
        self.store_field(tuple, Field::CLASS, class);
        self.store_field(tuple, Field::TUPLE_LENGTH, length.value);
        self.fill_tuple(tuple, items)
    }

    /// The same in less code, where what follows is slow anyway.
    pub fn new_tuple_by_call(&mut self, items: &[Operand]) -> Operand {
        let length = self.integer(items.len() as i64);
        let tuple = self.runtime("tuple_new", &[length]).value;
        self.fill_tuple(tuple, items)
    }

    fn fill_tuple(&mut self, tuple: Value, items: &[Operand]) -> Operand {
        let array = self.field_address(tuple, Field::TUPLE_ITEMS);
        self.fill(array, items);
        Operand::new(tuple, Kinds::TUPLE)
    }

    /// An instance of `class`, whose slots have no values yet.
    pub fn new_instance(&mut self, class: Operand, slot_count: usize) -> Operand {
        if !self.allocates_inline(slot_count) {
            return Operand::new(self.runtime("instance_new", &[class]).value, Kinds::INSTANCE);
        }
        let instance = self.allocate(Contents::Values, 1 + slot_count);
        let (class, null, absent) = (self.pointer(class), self.null(), self.int(Type::I8, 0));
        self.store_field(instance, Field::CLASS, class);
        self.store_field(instance, Field::INSTANCE_ATTRIBUTES, null.value);
        let slots = self.field_address(instance, Field::INSTANCE_SLOTS);
        for slot in 0..slot_count {
            let tag = self.nth_address(Type::DYNAMIC, slots, slot);
            self.store_as(Region::Attributes.into(), absent, tag);
        }
        Operand::new(instance, Kinds::INSTANCE)
    }
}
