//! The first contents of variables that live outside any frame.
//!
//! An initialiser's stores are played onto an image of the object, which keeps only the pieces
//! that were written. A later store may cover part of an earlier one, which then breaks into bytes.

use super::Unit;
use super::shapes::value_type;
use crate::c::typed::{Constant, ExprId, ExprKind, Store, VariableId};
use crate::c::types::{Bits, Type};
use crate::ir::{self, Datum, Global, Module, Symbol};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
struct Image {
    pieces: BTreeMap<u64, Datum>,
}

impl Image {
    /// Takes out the pieces that overlap a range.
    fn take(&mut self, range: Range<u64>) -> Vec<(u64, Datum)> {
        let before_end = self.pieces.range(..range.end).rev();
        let overlapping =
            before_end.take_while(|&(start, datum)| start + datum.bytes() > range.start);
        let starts: Vec<u64> = overlapping.map(|(&start, _)| start).collect();
        starts.into_iter().filter_map(|start| self.pieces.remove_entry(&start)).collect()
    }

    /// Zeroes a range, and returns what its first byte was.
    fn clear(&mut self, range: Range<u64>) -> u8 {
        let mut first = 0;
        for (start, datum) in self.take(range.clone()) {
            let bytes = match datum {
                Datum::Bytes(bytes) => bytes,
                Datum::Int(ty, value) => value.to_le_bytes()[..ty.bytes() as usize].to_vec(),
                _ => Vec::new(),
            };
            for (at, byte) in (start..).zip(bytes) {
                if at == range.start {
                    first = byte;
                } else if !range.contains(&at) {
                    self.pieces.insert(at, Datum::Int(ir::Type::I8, (byte as i8).into()));
                }
            }
        }
        first
    }

    fn set_bits(&mut self, offset: u64, bits: Bits, value: i64) {
        let mask = (u64::MAX >> (64 - bits.width)) << bits.start;
        let value = (value as u64) << bits.start & mask;
        let bytes = (offset..).zip(mask.to_le_bytes().into_iter().zip(value.to_le_bytes()));
        for (at, (mask, value)) in bytes.filter(|(_, (mask, _))| *mask != 0) {
            let byte = self.clear(at..at + 1) & !mask | value;
            self.pieces.insert(at, Datum::Int(ir::Type::I8, (byte as i8).into()));
        }
    }

    fn into_data(self, size: u64) -> Vec<Datum> {
        let (mut data, mut end) = (Vec::new(), 0);
        for (start, datum) in self.pieces {
            data.extend((start > end).then_some(Datum::Zeros(start - end)));
            end = start + datum.bytes();
            data.push(datum);
        }
        data.extend((size > end || data.is_empty()).then_some(Datum::Zeros(size - end)));
        data
    }
}

impl Unit<'_> {
    pub(super) fn define_global(&mut self, module: &mut Module, id: VariableId) {
        let (variable, types) = (&self.program.variables[id], &self.program.types);
        let symbol = self.variable_symbol(module, id);
        let data = self.constant_data(
            module,
            variable.ty,
            variable.initializer.as_deref().unwrap_or_default(),
        );
        // Code from other compilers counts on this alignment for large arrays.
        let is_large_array =
            types.element(variable.ty).is_some() && types.size(variable.ty) >= Some(16);
        let align = types.align(variable.ty).max(variable.least_align).max(if is_large_array {
            16
        } else {
            1
        });
        let (is_constant, span) = (types.innermost(variable.ty).is_const, variable.span);
        let variable = self.debug_variable(module, id);
        module.define_global(Global { symbol, data, align, is_constant, span, variable });
    }

    /// The contents of an object whose initialiser holds only constants.
    pub(super) fn constant_data(
        &mut self,
        module: &mut Module,
        ty: Type,
        stores: &[Store],
    ) -> Vec<Datum> {
        let (exprs, types) = (&self.program.exprs, &self.program.types);
        let mut image = Image::default();
        for &Store { offset, ty, bits, value } in stores {
            let size = types.size(ty).unwrap_or(0);
            let scalar = value_type(types, ty);
            let datum = match value.map(|value| (&exprs[value].kind, exprs[value].constant)) {
                _ if size == 0 => continue,
                Some((ExprKind::String(bytes), _)) => Some(Datum::Bytes(
                    bytes.iter().copied().chain([0]).take(size as usize).collect(),
                )),
                Some((_, Some(Constant::Int(value)))) => match bits {
                    Some(bits) => {
                        image.set_bits(offset, bits, value);
                        continue;
                    }
                    None => Some(Datum::Int(scalar, scalar.wrap(value))),
                },
                Some((_, Some(Constant::Float(value)))) => {
                    Some(Datum::Float(scalar, value.to_bits()))
                }
                Some((_, Some(Constant::Address(base, bytes)))) => {
                    Some(Datum::Address(self.symbol_of(module, base), bytes))
                }
                _ => None,
            };
            image.clear(offset..offset + size);
            image.pieces.extend(datum.map(|datum| (offset, datum)));
        }
        image.into_data(types.size(ty).unwrap_or(0))
    }

    /// The symbol of a global, a function or a string.
    pub(super) fn symbol_of(&mut self, module: &mut Module, place: ExprId) -> Symbol {
        let place = &self.program.exprs[place];
        match place.kind {
            ExprKind::Variable(id) => self.variable_symbol(module, id),
            ExprKind::Function(id) => self.function_symbol(module, id, None),
            ExprKind::String(ref bytes) => module.c_string(bytes, place.span),
            _ => unreachable!("only these have an address before the program runs"),
        }
    }
}
