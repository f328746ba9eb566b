//! C's types as the IR's: scalars as value types, and everything in memory as shapes.

use super::Unit;
use crate::c::types::{Kind, Length, Type, Types};
use crate::ir::{self, Module, Scalar, Shape};

/// The IR's integer of at least this many bytes, up to 8.
pub fn integer_of(bytes: u64) -> Scalar {
    match bytes {
        ..=1 => Scalar::I8,
        2 => Scalar::I16,
        3 | 4 => Scalar::I32,
        _ => Scalar::I64,
    }
}

/// What holds a value of a type. For a struct, that is its address.
pub fn scalar_of(types: &Types, ty: Type) -> Scalar {
    match types.kind(ty) {
        Kind::Float => Scalar::F32,
        Kind::Double => Scalar::F64,
        Kind::Integer(_) | Kind::Enum(_) => integer_of(types.size(ty).unwrap_or(4)),
        _ => Scalar::Ptr,
    }
}

pub fn value_type(types: &Types, ty: Type) -> ir::Type {
    if ty.is_void() { ir::Type::Void } else { ir::Type::Scalar(scalar_of(types, ty)) }
}

impl Unit<'_> {
    /// A variable-length array has the shape of its fixed-size elements, and `void` that of a byte.
    pub(super) fn shape(&mut self, module: &mut Module, ty: Type) -> Shape {
        let (ty, types) = (ty.unqualified(), &self.program.types);
        if let Some(&shape) = self.shapes.get(&ty) {
            return shape;
        }
        let shape = match (types.kind(ty), types.layout(ty)) {
            (Kind::Array(element, _), _) if types.is_variable_length(ty) => {
                self.shape(module, element)
            }
            (Kind::Array(element, length), _) => {
                let element = self.shape(module, element);
                module
                    .shapes
                    .array(element, if let Length::Fixed(length) = length { length } else { 0 })
            }
            (Kind::Record(id), Some(layout)) => {
                let fields = if layout.is_natural {
                    layout.fields.iter().map(|field| self.shape(module, field.ty)).collect()
                } else {
                    let unit = integer_of(layout.align);
                    let element = module.shapes.value(ir::Type::Scalar(unit));
                    vec![module.shapes.array(element, layout.size / unit.bytes())]
                };
                let tag = &types.tags[id];
                let name = tag.name.as_deref().or(tag.alias.as_deref()).unwrap_or("anonymous");
                module.shapes.structure(format!("{}.{name}", types.keyword(id)), fields)
            }
            _ if types.is_scalar(ty) => module.shapes.value(value_type(types, ty)),
            _ => module.shapes.value(ir::Type::I8),
        };
        self.shapes.insert(ty, shape);
        shape
    }
}
