//! Addresses, loads, stores and copies. Constant offsets are gathered into the access itself.

use super::{Extension, Fact, Halves, Lowering, scalars};
use crate::codegen::code::{Displacement, Op, Operand, Routine};
use crate::codegen::frame::{STACK_ALIGNMENT, SlotKind};
use crate::ir::{Access, BinaryOp, Shape, Type, Value};

/// A longer copy or fill is left to a routine.
const LONGEST_INLINE: i64 = 96;
/// A symbol's address plus an offset below this still fits in an instruction.
const FARTHEST: i64 = 1 << 29;

/// The sum of a base, which may be 0, and a displacement.
#[derive(Clone, Copy)]
pub struct Address {
    base: Operand,
    at: Displacement,
}

impl Address {
    pub fn new(base: Operand, offset: i32) -> Address {
        Address { base, at: Displacement { symbol: None, offset } }
    }

    /// For a small offset, which cannot take the sum out of range.
    pub fn plus(mut self, offset: i32) -> Address {
        self.at.offset += offset;
        self
    }

    fn checked_plus(self, offset: i64) -> Option<Address> {
        let sum = offset.checked_add(self.at.offset.into())?;
        (-FARTHEST..FARTHEST).contains(&sum).then(|| self.plus(offset as i32))
    }

    /// The address as one operand, if that takes no instruction.
    fn as_operand(self) -> Option<Operand> {
        match (self.base, self.at.symbol) {
            (Operand::Int(0), Some(symbol)) => Some(Operand::Symbol(symbol, self.at.offset)),
            (Operand::Frame(0), None) => Some(Operand::Frame(self.at.offset)),
            (base, None) if self.at.offset == 0 => Some(base),
            _ => None,
        }
    }
}

/// The offset and size of each of the widest pieces that make up `length` bytes.
fn pieces(length: i64) -> impl Iterator<Item = (i32, u8)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let bytes = [8, 4, 2, 1].into_iter().find(|&bytes| offset + bytes <= length)?;
        offset += bytes;
        Some(((offset - bytes) as i32, bytes as u8))
    })
}

impl Lowering<'_> {
    pub(super) fn local(&mut self, value: Value, shape: Shape) -> Operand {
        let (bytes, align) = (self.module.shapes.size(shape), self.module.shapes.slot_align(shape));
        self.code.frame.is_addressed = true;
        Operand::Frame(self.code.frame.add(SlotKind::Local(value), bytes, align))
    }

    /// The new space lies above the room for outgoing arguments, which moves down.
    pub(super) fn grow_stack(&mut self, bytes: Operand) -> Operand {
        let alignment = i64::from(STACK_ALIGNMENT);
        let stack_pointer = Operand::Register(self.target.stack_pointer);
        let padded = self.add_constant(bytes, alignment - 1);
        let rounded = self.binary(BinaryOp::And, Type::I64, padded, Operand::Int(-alignment));
        self.emit(Op::Binary(BinaryOp::Sub, 64), &[stack_pointer], &[stack_pointer, rounded]);
        self.code.frame.is_addressed = true;
        let outgoing = Operand::Int(self.code.frame.outgoing.into());
        self.compute(Op::Binary(BinaryOp::Add, 64), Type::PTR, &[stack_pointer, outgoing])
    }

    pub(super) fn address(&self, pointer: Operand) -> Address {
        match (pointer, self.fact(pointer)) {
            (Operand::Symbol(symbol, offset), _) => {
                Address { base: Operand::Int(0), at: Displacement { symbol: Some(symbol), offset } }
            }
            (Operand::Frame(offset), _) => Address::new(Operand::Frame(0), offset),
            (_, Fact::Sum(address)) => address,
            _ => Address::new(pointer, 0),
        }
    }

    /// Reaching past a value that feeds a phi would keep its old and new forms alive together.
    fn learn_sum(&mut self, result: Operand, sum: Option<Address>) -> Operand {
        let feeds_phi = self.source.is_some_and(|value| self.uses[value].feeds_phi);
        self.learn(result, sum.filter(|_| !feeds_phi).map_or(Fact::None, Fact::Sum))
    }

    pub(super) fn add_constant(&mut self, base: Operand, offset: i64) -> Operand {
        let sum = self.address(base).checked_plus(offset);
        match (base, sum.and_then(Address::as_operand)) {
            _ if offset == 0 => base,
            (Operand::Symbol(..) | Operand::Frame(_), Some(whole)) => whole,
            _ => {
                let result = self.compute(
                    Op::Binary(BinaryOp::Add, 64),
                    Type::PTR,
                    &[base, Operand::Int(offset)],
                );
                self.learn_sum(result, sum)
            }
        }
    }

    /// Gives the address whole, and also as a variable part plus a displacement, for accesses.
    pub(super) fn element(&mut self, base: Operand, index: Operand, stride: i64) -> Operand {
        if let Operand::Int(index) = index {
            return self.add_constant(base, index.wrapping_mul(stride));
        }
        let whole = self.scale_and_add(index, stride, base);
        let mut parts = self.address(base);
        let mut variable = index;
        if let Fact::Sum(Address { base, at: Displacement { symbol: None, offset } }) =
            self.fact(index)
            && let Some(moved) =
                i64::from(offset).checked_mul(stride).and_then(|bytes| parts.checked_plus(bytes))
        {
            (parts, variable) = (moved, base);
        }
        if (variable, parts.base) == (index, base) {
            return whole;
        }
        parts.base = self.scale_and_add(variable, stride, parts.base);
        self.learn_sum(whole, Some(parts))
    }

    fn scale_and_add(&mut self, index: Operand, stride: i64, base: Operand) -> Operand {
        let scaled = match stride {
            1 => index,
            2 | 4 | 8 | 16 => {
                return self.compute(Op::Index(stride.ilog2() as u8), Type::PTR, &[index, base]);
            }
            _ => self.compute(
                Op::Binary(BinaryOp::Mul, 64),
                Type::I64,
                &[index, Operand::Int(stride)],
            ),
        };
        match base {
            Operand::Int(0) => scaled,
            _ => self.compute(Op::Binary(BinaryOp::Add, 64), Type::PTR, &[scaled, base]),
        }
    }

    fn pinned_register(&self, address: Value) -> Option<Operand> {
        let pinned = self.module[self.function.as_symbol(address)?].pinned?;
        Some(Operand::Register(self.target.pinned_register(pinned)))
    }

    pub(super) fn load_value(&mut self, value: Value, address: Value, access: Access) -> Halves {
        let ty = self.function[value].ty;
        let mut halves = Halves::default();
        if let Some(register) = self.pinned_register(address) {
            self.code.pinned = self.target.pinned.into_iter().collect();
            halves[0] = self.compute(Op::Move, ty, &[register]);
            return halves;
        }
        // A load can extend the sign for nothing, where no use minds the high bits.
        let uses = self.uses[value];
        let is_signed = uses.sign_extensions > 0
            && (ty == Type::I32 || (uses.others == 0 && matches!(ty, Type::I8 | Type::I16)));
        let address = self.address(self.operand(address));
        for (half, scalar) in (0..).zip(scalars(ty)) {
            let Address { base, at } = address.plus(ty.half_offset(half) as i32);
            let (bytes, bits) = (scalar.bytes() as u8, scalar.bits() as u8);
            let is_volatile = access == Access::Volatile;
            let loaded =
                self.compute(Op::Load { at, bytes, is_signed, is_volatile }, scalar, &[base]);
            self.know(
                loaded,
                if is_signed { Extension::Sign(bits) } else { Extension::Zero(bits) },
            );
            halves[usize::from(half)] = loaded;
        }
        halves
    }

    pub(super) fn store_value(&mut self, value: Value, address: Value) {
        let (ty, halves) = (self.function[value].ty, self.halves(value));
        if let Some(register) = self.pinned_register(address) {
            return self.emit(Op::Move, &[register], &[halves[0]]);
        }
        let address = self.address(self.operand(address));
        for (half, scalar) in (0..).zip(scalars(ty)) {
            let place = address.plus(ty.half_offset(half) as i32);
            self.store(place, scalar.bytes() as u8, halves[usize::from(half)]);
        }
    }

    pub(super) fn load(&mut self, ty: Type, Address { base, at }: Address, bytes: u8) -> Operand {
        self.compute(Op::Load { at, bytes, is_signed: false, is_volatile: false }, ty, &[base])
    }

    pub(super) fn store(&mut self, Address { base, at }: Address, bytes: u8, value: Operand) {
        let value = self.unmasked(value, 8 * bytes);
        self.emit(Op::Store { at, bytes }, &[], &[base, value]);
    }

    fn whole(&mut self, address: Address) -> Operand {
        address.as_operand().unwrap_or_else(|| {
            let Displacement { symbol, offset } = address.at;
            let added = symbol
                .map_or(Operand::Int(offset.into()), |symbol| Operand::Symbol(symbol, offset));
            self.compute(Op::Binary(BinaryOp::Add, 64), Type::PTR, &[address.base, added])
        })
    }

    pub(super) fn copy_bytes(&mut self, to: Address, from: Address, length: Operand) {
        let Operand::Int(length @ ..=LONGEST_INLINE) = length else {
            let args = [self.whole(to), self.whole(from), length];
            return self.call_routine(Routine::Copy, &args);
        };
        for (offset, bytes) in pieces(length) {
            let piece = self.load(Type::I64, from.plus(offset), bytes);
            self.store(to.plus(offset), bytes, piece);
        }
    }

    pub(super) fn fill_bytes(&mut self, to: Operand, byte: Operand, length: Operand) {
        let (Operand::Int(byte), Operand::Int(length @ ..=LONGEST_INLINE)) = (byte, length) else {
            return self.call_routine(Routine::Fill, &[to, byte, length]);
        };
        let (to, word) = (self.address(to), i64::from_le_bytes([byte as u8; 8]));
        for (offset, bytes) in pieces(length) {
            let unused = 64 - 8 * bytes;
            self.store(to.plus(offset), bytes, Operand::Int(word << unused >> unused));
        }
    }
}
