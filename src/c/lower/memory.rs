//! Reading and writing objects: scalars, bit-fields, whole structs, and initialisers.

use super::function::Lowerer;
use super::shapes::{integer_of, scalar_of, value_type};
use crate::c::typed::{ExprId, ExprKind, Store, VariableId};
use crate::c::types::{Bits, Field, Type};
use crate::diagnostics::Span;
use crate::ir::{self, Access, BinaryOp, Global, Intrinsic, Value};

/// A struct of at most this many scalars is copied through registers, which the optimiser prefers.
const SCALARS_COPIED: usize = 4;
/// An initialiser of at least this many constants is copied from a read-only image.
const CONSTANTS_IN_IMAGE: usize = 8;

fn access(ty: Type) -> Access {
    if ty.is_volatile { Access::Volatile } else { Access::Plain }
}

impl Lowerer<'_, '_> {
    pub fn at_offset(&mut self, base: Value, bytes: u64) -> Value {
        if bytes == 0 { base } else { self.out.byte_offset(base, bytes as i64) }
    }

    /// An address plus an `i64` number of bytes.
    pub fn advance(&mut self, base: Value, bytes: Value) -> Value {
        let byte = self.shape(Type::CHAR);
        self.out.element(base, byte, bytes)
    }

    pub fn member(&mut self, base: Value, record: Type, index: usize, field: Field) -> Value {
        let address = if self.types.layout(record).is_some_and(|layout| layout.is_natural) {
            let shape = self.shape(record);
            self.out.field(base, shape, index as u32)
        } else {
            self.at_offset(base, field.offset)
        };
        match field.name.filter(|_| address != base) {
            Some(name) => self.out.name(address, format!("{}.addr", &self.unit.names[name])),
            None => address,
        }
    }

    /// The value in a place, named after it.
    pub fn read_place(&mut self, address: Value, place: ExprId) -> Value {
        let place = &self.program.exprs[place];
        if !self.types.is_scalar(place.ty) {
            return address;
        }
        let mut value =
            self.out.load_as(access(place.ty), value_type(self.types, place.ty), address);
        if let Some(bits) = place.bits() {
            value = self.extract_bits(value, place.ty, bits);
        }
        let name = match place.kind {
            ExprKind::Variable(id) => self.name_of(id),
            ExprKind::Member(_, _, Field { name: Some(name), .. }) => &self.unit.names[name],
            _ => return value,
        };
        let name = format!("{name}.value");
        self.out.name(value, name)
    }

    /// Shifts a bit-field to the top of its unit and back to the bottom, which extends it.
    fn extract_bits(&mut self, unit: Value, ty: Type, Bits { start, width }: Bits) -> Value {
        let unused = self.out.type_of(unit).bits() - width;
        let raised = self.with_constant(BinaryOp::Shl, unit, (unused - start).into());
        let lower = if self.types.is_signed(ty) { BinaryOp::AShr } else { BinaryOp::LShr };
        self.with_constant(lower, raised, unused.into())
    }

    /// Returns the value that the place then has.
    pub fn write(&mut self, value: Value, address: Value, ty: Type, bits: Option<Bits>) -> Value {
        if !self.types.is_scalar(ty) {
            self.copy(address, value, ty);
            return address;
        }
        let Some(bits) = bits else {
            self.out.store_as(access(ty), value, address);
            return value;
        };
        let mask = ((u64::MAX >> (64 - bits.width)) << bits.start) as i64;
        let old = self.out.load_as(access(ty), value_type(self.types, ty), address);
        let others = self.with_constant(BinaryOp::And, old, !mask);
        let shifted = self.with_constant(BinaryOp::Shl, value, bits.start.into());
        let inserted = self.with_constant(BinaryOp::And, shifted, mask);
        let unit = self.out.binary(BinaryOp::Or, others, inserted);
        self.out.store_as(access(ty), unit, address);
        self.extract_bits(unit, ty, bits)
    }

    /// Adds the scalars that make up a small object. Returns false for any other.
    fn list_scalars(&self, ty: Type, offset: u64, scalars: &mut Vec<(u64, ir::Type)>) -> bool {
        let size = self.size(ty);
        match self.types.layout(ty) {
            _ if scalars.len() == SCALARS_COPIED || size == 0 => return false,
            Some(layout) if layout.is_natural => {
                return layout
                    .fields
                    .iter()
                    .all(|field| self.list_scalars(field.ty, offset + field.offset, scalars));
            }
            _ if self.types.is_scalar(ty) => {
                scalars.push((offset, ir::Type::Scalar(scalar_of(self.types, ty))))
            }
            _ if size == self.types.align(ty) && size <= 8 => {
                scalars.push((offset, ir::Type::Scalar(integer_of(size))))
            }
            _ => return false,
        }
        true
    }

    pub fn copy(&mut self, to: Value, from: Value, ty: Type) {
        let mut scalars = Vec::new();
        if !self.list_scalars(ty, 0, &mut scalars) {
            return self.copy_bytes(to, from, self.size(ty));
        }
        for (offset, scalar) in scalars {
            let (source, target) = (self.at_offset(from, offset), self.at_offset(to, offset));
            let value = self.out.load(scalar, source);
            self.out.store(value, target);
        }
    }

    pub fn copy_bytes(&mut self, to: Value, from: Value, bytes: u64) {
        let bytes = self.word(bytes as i64);
        self.out.intrinsic(Intrinsic::MemCopy, &[to, from, bytes]);
    }

    fn clear(&mut self, address: Value, bytes: u64) {
        let (zero, bytes) = (self.zero(ir::Type::I8), self.word(bytes as i64));
        self.out.intrinsic(Intrinsic::MemSet, &[address, zero, bytes]);
    }

    /// Whether some stores, one after another, leave nothing of an object to be zeroed.
    fn is_covered(&self, ty: Type, stores: &[Store]) -> bool {
        let is_whole = |store: &Store| {
            store.bits.is_none() && store.value.is_some() && self.types.element(store.ty).is_none()
        };
        let mut extents =
            stores.iter().map(|store| is_whole(store).then(|| (store.offset, self.size(store.ty))));
        let mut scalars = Vec::new();
        if self.list_scalars(ty, 0, &mut scalars)
            && extents.clone().eq(scalars.iter().map(|&(offset, ty)| Some((offset, ty.bytes()))))
        {
            return true;
        }
        let end = extents.try_fold(0, |end, extent| {
            extent.filter(|&(offset, _)| offset == end).map(|(_, size)| end + size)
        });
        end == Some(self.size(ty))
    }

    pub fn initialize(&mut self, variable: VariableId, stores: &[Store], span: Span) {
        let exprs = &self.program.exprs;
        let (ty, base) = (self.program.variables[variable].ty, self.local(variable));
        let size = self.size(ty);
        let is_constant = stores.iter().all(|store| {
            store.value.is_none_or(|value| match store.bits {
                Some(_) => exprs[value].as_int().is_some(),
                None => exprs[value].constant.is_some(),
            })
        });
        let is_dense = size <= 16 * stores.len() as u64;
        if is_constant && is_dense && stores.len() >= CONSTANTS_IN_IMAGE {
            let data = self.unit.constant_data(self.out.module, ty, stores);
            let stem = format!(".initial.{}", self.name_of(variable));
            let symbol = self.out.module.fresh_symbol(&stem);
            self.out.module.define_global(Global {
                is_constant: true,
                span,
                ..Global::new(symbol, data, self.types.align(ty))
            });
            let image = self.out.address(symbol);
            return self.copy_bytes(base, image, size);
        }
        // A compound literal in a loop may be made from its own last value, so all is read first.
        let is_literal = self.program.variables[variable].name.is_none();
        let early: Vec<_> = stores
            .iter()
            .map(|store| store.value.filter(|_| is_literal).map(|value| self.evaluate(value)))
            .collect();
        if !self.is_covered(ty, stores) {
            self.out.at(span);
            self.clear(base, size);
        }
        for (store, early) in stores.iter().zip(early) {
            let value = early.or_else(|| Some(self.evaluate(store.value?)));
            let is_part = !self.types.is_scalar(ty);
            self.out.at(store.value.filter(|_| is_part).map_or(span, |value| exprs[value].span));
            let (address, size) = (self.at_offset(base, store.offset), self.size(store.ty));
            match (value, store.value.map(|value| &exprs[value].kind)) {
                (Some(text), Some(ExprKind::String(bytes))) => {
                    self.copy_bytes(address, text, size.min(bytes.len() as u64))
                }
                (Some(value), _) => drop(self.write(value, address, store.ty, store.bits)),
                (None, _) => self.clear(address, size),
            }
        }
    }
}
