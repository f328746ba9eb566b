//! The types of things in memory, laid out as on x86-64.
//!
//! Structs have their natural layout. Anything else (a union, bit-fields) is an array, reached by
//! byte offset.

use super::Type;
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape(u32);
entity_impl!(Shape, "shape");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ShapeData {
    Value(Type),
    Array {
        element: Shape,
        length: u64,
    },
    /// The name ("struct.Point") is only for reading; two structs may share one.
    Struct {
        name: String,
        fields: Vec<Shape>,
    },
}

#[derive(Clone, Debug)]
struct Entry {
    data: ShapeData,
    size: u64,
    align: u64,
    offsets: Vec<u64>,
}

/// Interns shapes. A shape's parts always come before it.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    entries: PrimaryMap<Shape, Entry>,
    known: FxHashMap<ShapeData, Shape>,
}

impl Shapes {
    pub fn value(&mut self, ty: Type) -> Shape {
        self.intern(ShapeData::Value(ty))
    }

    pub fn array(&mut self, element: Shape, length: u64) -> Shape {
        self.intern(ShapeData::Array { element, length })
    }

    pub fn structure(&mut self, name: impl Into<String>, fields: Vec<Shape>) -> Shape {
        self.intern(ShapeData::Struct { name: name.into(), fields })
    }

    pub fn intern(&mut self, data: ShapeData) -> Shape {
        if let Some(&shape) = self.known.get(&data) {
            return shape;
        }
        let mut offsets = Vec::new();
        let (size, align) = match &data {
            ShapeData::Value(ty) => (ty.bytes(), ty.align()),
            &ShapeData::Array { element, length } => {
                (self.size(element).saturating_mul(length), self.align(element))
            }
            ShapeData::Struct { fields, .. } => {
                let (mut end, mut align) = (0u64, 1);
                for &field in fields {
                    let offset = end.next_multiple_of(self.align(field));
                    offsets.push(offset);
                    end = offset + self.size(field);
                    align = align.max(self.align(field));
                }
                (end.next_multiple_of(align), align)
            }
        };
        let shape = self.entries.push(Entry { data: data.clone(), size, align, offsets });
        self.known.insert(data, shape);
        shape
    }

    pub fn data(&self, shape: Shape) -> &ShapeData {
        &self.entries[shape].data
    }

    pub fn size(&self, shape: Shape) -> u64 {
        self.entries[shape].size
    }

    pub fn align(&self, shape: Shape) -> u64 {
        self.entries[shape].align
    }

    /// The alignment of a variable on the stack, which System V raises for larger arrays.
    pub fn slot_align(&self, shape: Shape) -> u64 {
        let is_array = matches!(self.data(shape), ShapeData::Array { .. });
        if is_array && self.size(shape) >= 16 { 16 } else { self.align(shape) }
    }

    /// Where a field of a struct, or a half of a pair, starts.
    pub fn offset(&self, shape: Shape, field: u32) -> u64 {
        match self.data(shape) {
            ShapeData::Value(pair) => pair.half_offset(field as u8),
            _ => self.entries[shape].offsets[field as usize],
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Shape, &ShapeData)> {
        self.entries.iter().map(|(shape, entry)| (shape, &entry.data))
    }
}
