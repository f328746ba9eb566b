//! Puts a value in its place: in a field, after an instruction word, or in data. A value that does
//! not fit is refused, and an address leaves a relocation.

use super::{Assembler, Value};
use crate::diagnostics::{Diagnostic, Span};
use crate::isa::{ConstantKind, Item};
use crate::toolchain::{Relocation, Target};
use std::ops::{Range, RangeInclusive};

/// What kind of place a value goes in.
#[derive(Clone, Copy)]
pub(super) enum Room<'a> {
    /// Data of 1 or 2 bytes.
    Narrow(u32),
    /// A constant after a word, or data of 4 or 8 bytes.
    Wide(ConstantKind),
    /// Inside the instruction word.
    Field(&'a Item),
}

#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub section: usize,
    pub offset: u32,
    pub room: Room<'a>,
}

/// A slot whose value waits for the end of the file.
pub(super) struct Deferred<'a> {
    pub slot: Slot<'a>,
    pub steps: Range<usize>,
}

impl Room<'_> {
    fn range(self) -> RangeInclusive<i128> {
        match self {
            Room::Narrow(bytes) => -(1 << (8 * bytes - 1))..=(1 << (8 * bytes)) - 1,
            Room::Wide(kind) => kind.range(),
            Room::Field(item) => 0..=(1 << item.width()) - 1,
        }
    }

    /// The bits that stand for `value` here, if it fits. For an address, they are its offset.
    pub fn bits(self, value: Value) -> Option<u64> {
        match (value, self) {
            (Value::Number(number), _) if !self.range().contains(&number) => None,
            (Value::Number(number), Room::Field(item)) => Some(item.encode(number as u64)),
            (Value::Number(number), _) => Some(number as u64),
            (Value::Float(number), Room::Wide(ConstantKind::Quad)) => Some(number.to_bits()),
            (Value::Float(number), Room::Wide(ConstantKind::Word)) => Some(number as f32)
                .filter(|narrow| narrow.is_finite())
                .map(|narrow| narrow.to_bits().into()),
            (Value::Address { offset, .. }, Room::Wide(_)) => {
                i32::try_from(offset).ok().map(|offset| offset as u64)
            }
            _ => None,
        }
    }

    pub fn misfit(self, value: Value, span: Span) -> Diagnostic {
        let place = match self {
            Room::Narrow(1) => "1 byte".to_owned(),
            Room::Narrow(bytes) => format!("{bytes} bytes"),
            Room::Wide(ConstantKind::Signed | ConstantKind::Address) => "4 signed bytes".to_owned(),
            Room::Wide(kind) => format!("{} bytes", kind.bytes()),
            Room::Field(item) => format!("a field of {} bits", item.width()),
        };
        let (subject, label) = match (value, self) {
            (Value::Number(number), _) => (
                number.to_string(),
                format!("this must be from {} to {}", self.range().start(), self.range().end()),
            ),
            (Value::Float(_), _) => {
                ("this floating-point number".to_owned(), "a double needs 8 bytes".to_owned())
            }
            (Value::Address { offset, .. }, Room::Wide(_)) => {
                (format!("an offset of {offset}"), "this is too far from its symbol".to_owned())
            }
            _ => ("an address".to_owned(), "an address needs 4 or 8 bytes of its own".to_owned()),
        };
        Diagnostic::error(format!("{subject} does not fit in {place}")).label(span, label)
    }
}

impl<'a> Assembler<'a> {
    /// Stores an expression's value now if it is known, and otherwise at the end of the file.
    pub(super) fn store_or_defer(
        &mut self,
        slot: Slot<'a>,
        steps: Range<usize>,
        value: Option<Value>,
    ) -> Result<(), Diagnostic> {
        match value {
            Some(value) => self.store(slot, &steps, value),
            None => {
                self.deferred.push(Deferred { slot, steps });
                Ok(())
            }
        }
    }

    pub(super) fn store(
        &mut self,
        slot: Slot,
        steps: &Range<usize>,
        value: Value,
    ) -> Result<(), Diagnostic> {
        let bits =
            slot.room.bits(value).ok_or_else(|| slot.room.misfit(value, self.span_of(steps)))?;
        let size = match slot.room {
            Room::Narrow(bytes) => bytes,
            Room::Wide(kind) => kind.bytes(),
            Room::Field(_) => self.isa.word_bytes(),
        };
        self.set_bits(slot.section, slot.offset, size, bits);
        if let Value::Address { symbol, .. } = value {
            // Until the end of the file, this is an index into the assembler's own symbols.
            let relocation = Relocation {
                offset: slot.offset,
                size: size as u8,
                target: Target::Symbol(symbol.0),
            };
            self.object.sections[slot.section].relocations.push(relocation);
        }
        Ok(())
    }

    pub(super) fn set_bits(&mut self, section: usize, offset: u32, size: u32, bits: u64) {
        let bytes = &mut self.object.sections[section].bytes[offset as usize..][..size as usize];
        bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, new)| *byte |= new);
    }
}
