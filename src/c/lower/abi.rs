//! How arguments and results travel, by the System V rules for x86-64, which every target shares.
//!
//! A struct of up to 16 bytes is cut into eightbytes. One that holds only floats takes a float
//! register, and any other an integer register. A larger struct, or one for which too few
//! registers are left, is copied onto the stack; as a result, it is written through a pointer.

use super::Unit;
use super::shapes::{integer_of, scalar_of, value_type};
use crate::c::types::{Kind, Length, Signature, Type, Types};
use crate::ir::{self, Module, Param, Passing, Scalar};
use rustc_hash::FxHashSet;

pub const INTEGER_REGISTERS: usize = 6;
pub const FLOAT_REGISTERS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// A number or a pointer, as itself.
    Scalar(ir::Type),
    /// A struct, as one scalar or a pair of them.
    Registers(ir::Type),
    Memory,
    /// `void`, or a struct with nothing in it.
    Nothing,
}

impl Class {
    pub fn of(types: &Types, ty: Type) -> Class {
        match types.size(ty) {
            _ if types.is_scalar(ty) => Class::Scalar(value_type(types, ty)),
            None | Some(0) => Class::Nothing,
            Some(size @ ..=16) => {
                eightbytes(types, ty, size).map_or(Class::Memory, Class::Registers)
            }
            Some(_) => Class::Memory,
        }
    }

    /// The type of each register that it takes.
    pub fn parts(self) -> Vec<ir::Type> {
        match self {
            Class::Registers(pair) if pair.is_pair() => vec![pair.half(0), pair.half(1)],
            Class::Scalar(only) | Class::Registers(only) => vec![only],
            Class::Memory | Class::Nothing => Vec::new(),
        }
    }

    /// How many integer registers and float registers it takes.
    pub fn registers(self) -> (usize, usize) {
        let parts = self.parts();
        let floats = parts.iter().filter(|part| part.is_float()).count();
        (parts.len() - floats, floats)
    }
}

/// `None` if packing has left some member unaligned.
fn eightbytes(types: &Types, ty: Type, size: u64) -> Option<ir::Type> {
    let mut scalars: Vec<(u64, Scalar)> = Vec::new();
    let (mut pending, mut seen) = (vec![(0, ty)], FxHashSet::default());
    while let Some((offset, ty)) = pending.pop() {
        match (types.kind(ty), types.layout(ty)) {
            _ if types.size(ty).is_none_or(|size| size == 0) || !seen.insert((offset, ty)) => {}
            (Kind::Array(element, Length::Fixed(length)), _) => {
                let stride = types.size(element)?;
                pending.extend((0..length).map(|index| (offset + index * stride, element)));
            }
            (_, Some(layout)) => {
                pending.extend(layout.fields.iter().map(|field| (offset + field.offset, field.ty)))
            }
            _ if offset % types.align(ty) != 0 => return None,
            _ => scalars.push((offset, scalar_of(types, ty))),
        }
    }
    let eightbyte = |start: u64| {
        let inside: Vec<_> = scalars.iter().filter(|(offset, _)| offset / 8 == start / 8).collect();
        let bytes = (size - start).min(8);
        match inside[..] {
            [&(offset, only)] if offset == start => only,
            [_, ..]
                if inside.iter().all(|(_, scalar)| matches!(scalar, Scalar::F32 | Scalar::F64)) =>
            {
                if bytes > 4 {
                    Scalar::F64
                } else {
                    Scalar::F32
                }
            }
            _ => integer_of(bytes),
        }
    };
    Some(if size > 8 {
        ir::Type::Pair(eightbyte(0), eightbyte(8))
    } else {
        ir::Type::Scalar(eightbyte(0))
    })
}

/// One call's or one function's way of passing its values.
pub struct Convention {
    pub signature: ir::Signature,
    pub result: Class,
    pub arguments: Vec<Class>,
}

impl Unit<'_> {
    /// `arguments` has a type for every argument, those after a `...` too.
    pub(super) fn convention(
        &mut self,
        module: &mut Module,
        declared: &Signature,
        arguments: &[Type],
    ) -> Convention {
        let types = &self.program.types;
        let result = Class::of(types, declared.result);
        let (mut integers, mut floats, mut params) = (0, 0, Vec::new());
        if result == Class::Memory {
            let passing = Passing::StructReturn(self.shape(module, declared.result));
            params.push(Param { ty: ir::Type::PTR, passing });
            integers += 1;
        }
        let (mut classes, mut fixed) = (Vec::new(), params.len());
        for (index, &ty) in arguments.iter().enumerate() {
            let mut class = Class::of(types, ty);
            let needs = class.registers();
            if integers + needs.0 <= INTEGER_REGISTERS && floats + needs.1 <= FLOAT_REGISTERS {
                (integers, floats) = (integers + needs.0, floats + needs.1);
            } else if let Class::Registers(_) = class {
                class = Class::Memory;
            }
            params.extend(match class {
                Class::Scalar(narrow @ (ir::Type::I8 | ir::Type::I16)) => {
                    let passing = if types.is_signed(ty) {
                        Passing::SignExtended
                    } else {
                        Passing::ZeroExtended
                    };
                    Some(Param { ty: narrow, passing })
                }
                Class::Scalar(ty) | Class::Registers(ty) => Some(ty.into()),
                Class::Memory => Some(Param {
                    ty: ir::Type::PTR,
                    passing: Passing::ByValue(self.shape(module, ty)),
                }),
                Class::Nothing => None,
            });
            classes.push(class);
            if index < declared.parameters.len() {
                fixed = params.len();
            }
        }
        let result_type =
            if let Class::Scalar(ty) | Class::Registers(ty) = result { ty } else { ir::Type::Void };
        let signature = ir::Signature {
            params,
            result: result_type,
            variadic_after: declared.is_variadic.then_some(fixed),
        };
        Convention { signature, result, arguments: classes }
    }
}
