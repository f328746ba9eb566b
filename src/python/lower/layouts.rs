//! The fields of the runtime's objects that generated code reads and writes. They mirror `objects.h`.

use super::Lowering;
use crate::ir::{Access, Shape, Type, Value};

/// Parts of memory that never overlap, so a store to one leaves loads from the others valid.
#[derive(Clone, Copy)]
pub enum Region {
    ListHeaders,
    Items,
    Globals,
    Cells,
    Attributes,
    Frames,
    /// Dicts, and fields that only the runtime changes.
    Runtime,
    Allocator,
    /// Fields that never change, as they are first set.
    NewObjects,
    GrowingStrings,
}

impl From<Region> for Access {
    fn from(region: Region) -> Access {
        Access::Region(region as u8)
    }
}

/// A structure's name, and the names and types of its first fields.
pub struct Layout(&'static str, &'static [(&'static str, Type)]);

const WORD: Type = Type::I64;
const PTR: Type = Type::PTR;
const VALUE: Type = Type::DYNAMIC;

const LIST: Layout = Layout("list_struct", &[("length", WORD), ("capacity", WORD), ("array", PTR)]);
const STRING: Layout =
    Layout("string_struct", &[("length", WORD), ("size", WORD), ("hash", WORD), ("bytes", PTR)]);
const RANGE: Layout =
    Layout("range_struct", &[("start", WORD), ("stop", WORD), ("step", WORD), ("length", WORD)]);
const TUPLE: Layout = Layout("tuple_struct", &[("class", PTR), ("length", WORD), ("items", VALUE)]);
const DICT: Layout = Layout(
    "dict_struct",
    &[
        ("class", PTR),
        ("length", WORD),
        ("used", WORD),
        ("entries", PTR),
        ("capacity", WORD),
        ("buckets", PTR),
        ("bucket_bits", WORD),
        ("last_key", VALUE),
        ("last_entry", PTR),
    ],
);
const INSTANCE: Layout =
    Layout("instance_struct", &[("class", PTR), ("attributes", PTR), ("slots", VALUE)]);
const SITE: Layout =
    Layout("site_struct", &[("name", PTR), ("cached_class", PTR), ("cached_offset", WORD)]);
const FUNCTION: Layout = Layout(
    "function_struct",
    &[
        ("class", PTR),
        ("code", PTR),
        ("count", WORD),
        ("signature", PTR),
        ("defaults", PTR),
        ("cells", PTR),
    ],
);

const SIGNATURE: Layout = Layout(
    "signature_struct",
    &[
        ("name", PTR),
        ("names", PTR),
        ("positional", WORD),
        ("required", WORD),
        ("has_rest", WORD),
        ("is_builtin", WORD),
        ("owner", PTR),
    ],
);

#[derive(Clone, Copy)]
pub struct Field(&'static Layout, u32, Access);

const HEADER: Access = Access::Region(Region::ListHeaders as u8);
const RUNTIME: Access = Access::Region(Region::Runtime as u8);
const GROWING: Access = Access::Region(Region::GrowingStrings as u8);

impl Field {
    pub const LIST_LENGTH: Field = Field(&LIST, 0, HEADER);
    pub const LIST_CAPACITY: Field = Field(&LIST, 1, HEADER);
    pub const LIST_ARRAY: Field = Field(&LIST, 2, HEADER);
    pub const STRING_LENGTH: Field = Field(&STRING, 0, Access::Invariant);
    pub const STRING_SIZE: Field = Field(&STRING, 1, Access::Invariant);
    pub const STRING_BYTES: Field = Field(&STRING, 3, Access::Invariant);
    /// The length and size of a string that `+=` may still change.
    pub const GROWING_LENGTH: Field = Field(&STRING, 0, GROWING);
    pub const GROWING_SIZE: Field = Field(&STRING, 1, GROWING);
    pub const RANGE_START: Field = Field(&RANGE, 0, Access::Invariant);
    pub const RANGE_STEP: Field = Field(&RANGE, 2, Access::Invariant);
    pub const RANGE_LENGTH: Field = Field(&RANGE, 3, Access::Invariant);
    pub const TUPLE_LENGTH: Field = Field(&TUPLE, 1, Access::Invariant);
    pub const TUPLE_ITEMS: Field = Field(&TUPLE, 2, Access::Plain);
    /// A set keeps its length in the same place.
    pub const DICT_LENGTH: Field = Field(&DICT, 1, RUNTIME);
    pub const DICT_USED: Field = Field(&DICT, 2, RUNTIME);
    pub const DICT_ENTRIES: Field = Field(&DICT, 3, RUNTIME);
    pub const DICT_LAST_KEY: Field = Field(&DICT, 7, RUNTIME);
    pub const DICT_LAST_ENTRY: Field = Field(&DICT, 8, RUNTIME);
    /// Every object starts with its class.
    pub const CLASS: Field = Field(&INSTANCE, 0, Access::Invariant);
    pub const INSTANCE_ATTRIBUTES: Field = Field(&INSTANCE, 1, RUNTIME);
    pub const INSTANCE_SLOTS: Field = Field(&INSTANCE, 2, Access::Plain);
    pub const SITE_CLASS: Field = Field(&SITE, 1, RUNTIME);
    pub const SITE_OFFSET: Field = Field(&SITE, 2, RUNTIME);
    pub const FUNCTION_CODE: Field = Field(&FUNCTION, 1, Access::Invariant);
    pub const FUNCTION_PARAMETERS: Field = Field(&FUNCTION, 2, Access::Invariant);
    pub const FUNCTION_SIGNATURE: Field = Field(&FUNCTION, 3, Access::Invariant);
    pub const FUNCTION_DEFAULTS: Field = Field(&FUNCTION, 4, RUNTIME);
    pub const FUNCTION_CELLS: Field = Field(&FUNCTION, 5, Access::Plain);
    pub const SIGNATURE_POSITIONAL: Field = Field(&SIGNATURE, 2, Access::Invariant);
    pub const SIGNATURE_OWNER: Field = Field(&SIGNATURE, 6, Access::Invariant);
}

/// The size of a string's structure.
pub const STRING_BYTES: i64 = 32;

impl Lowering<'_, '_> {
    fn shape(&mut self, layout: &Layout) -> Shape {
        if let Some(&shape) = self.statics.shapes.get(layout.0) {
            return shape;
        }
        let shapes = &mut self.module.shapes;
        let fields = layout.1.iter().map(|&(_, ty)| shapes.value(ty)).collect();
        let shape = shapes.structure(layout.0, fields);
        self.statics.shapes.insert(layout.0, shape);
        shape
    }

    pub fn field_address(&mut self, object: Value, Field(layout, index, _): Field) -> Value {
        let shape = self.shape(layout);
        let address = self.field(object, shape, index);
        self.name(address, [layout.1[index as usize].0, "_ptr"].concat())
    }

    pub fn load_field(&mut self, object: Value, field: Field) -> Value {
        let (address, (name, ty)) =
            (self.field_address(object, field), field.0.1[field.1 as usize]);
        let value = self.load_as(field.2, ty, address);
        self.name(value, name)
    }

    pub fn store_field(&mut self, object: Value, field: Field, value: Value) {
        let address = self.field_address(object, field);
        let access = if field.2 == Access::Invariant { Region::NewObjects.into() } else { field.2 };
        self.store_as(access, value, address);
    }

    /// The address of item `index` in an array of values of type `ty`.
    pub fn item_address(&mut self, ty: Type, array: Value, index: Value) -> Value {
        let shape = self.module.shapes.value(ty);
        let address = self.element(array, shape, index);
        self.name(address, "item_ptr")
    }

    pub fn nth_address(&mut self, ty: Type, array: Value, index: usize) -> Value {
        let index = self.int(Type::I64, index as i64);
        self.item_address(ty, array, index)
    }

    /// The address of the shared string of an ASCII character.
    pub fn character(&mut self, code: Value) -> Value {
        let (characters, shape) = (self.runtime_data("py_characters"), self.shape(&STRING));
        let address = self.element(characters, shape, code);
        self.name(address, "character")
    }
}
