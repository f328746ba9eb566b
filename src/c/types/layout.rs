//! Where the members of a struct or union go, by the System V rules.
//!
//! A member takes the next offset that suits its alignment. A bit-field takes the next free bits,
//! unless it would then straddle two aligned units of its declared type.

use super::{Type, Types};
use crate::c::names::Name;
use rustc_hash::FxHashMap;

/// A bit-field's place inside the unit of its declared type that holds it.
#[derive(Clone, Copy)]
pub struct Bits {
    pub start: u32,
    pub width: u32,
}

#[derive(Clone, Copy)]
pub struct Field {
    /// `None` for an anonymous struct or union.
    pub name: Option<Name>,
    pub ty: Type,
    pub offset: u64,
    pub bits: Option<Bits>,
}

#[derive(Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// The field that has each name, or the anonymous one that has it inside.
    pub by_name: FxHashMap<Name, usize>,
    pub size: u64,
    pub align: u64,
    pub is_union: bool,
    /// Whether types alone decide the offsets, as they do in an IR struct.
    pub is_natural: bool,
    pub has_const_member: bool,
    pub depth: usize,
}

pub struct LayoutBuilder {
    layout: Layout,
    is_packed: bool,
    /// Wide, so that no sum of sizes overflows.
    end_bit: u128,
}

impl LayoutBuilder {
    pub fn new(is_union: bool, is_packed: bool) -> Self {
        let layout =
            Layout { align: 1, is_union, is_natural: !is_union && !is_packed, ..Layout::default() };
        LayoutBuilder { layout, is_packed, end_bit: 0 }
    }

    /// Places a member. Returns a name of its that the record already has, if there is one.
    pub fn add(
        &mut self,
        types: &Types,
        name: Option<Name>,
        ty: Type,
        width: Option<u32>,
        least_align: u64,
    ) -> Option<Name> {
        let layout = &mut self.layout;
        let size_bits = 8 * u128::from(types.size(ty).unwrap_or(0));
        let align = least_align.max(if self.is_packed { 1 } else { types.align(ty) });
        let free = if layout.is_union { 0 } else { self.end_bit };
        let fits = |width| width > 0 && free % size_bits + width <= size_bits;
        let start = match width {
            Some(width) if fits(u128::from(width)) => free,
            _ => free.next_multiple_of(8 * u128::from(align)),
        };
        self.end_bit = self.end_bit.max(start + width.map_or(size_bits, u128::from));
        layout.is_natural &= width.is_none() && align == types.align(ty) && align <= 8;
        if width.is_some() && name.is_none() {
            return None;
        }

        let bits = width.map(|width| Bits { start: (start % size_bits) as u32, width });
        let offset = (start - bits.map_or(0, |bits| u128::from(bits.start))) / 8;
        let inner = types.layout(types.innermost(ty));
        layout.align = layout.align.max(align);
        layout.depth = layout.depth.max(1 + types.depth(ty));
        layout.has_const_member |=
            types.innermost(ty).is_const || inner.is_some_and(|inner| inner.has_const_member);
        layout.fields.push(Field { name, ty, offset: offset as u64, bits });
        let lent = inner
            .filter(|_| name.is_none())
            .into_iter()
            .flat_map(|inner| inner.by_name.keys().copied());
        let index = layout.fields.len() - 1;
        name.into_iter()
            .chain(lent)
            .filter(|&name| layout.by_name.insert(name, index).is_some())
            .min()
    }

    pub fn finish(self, least_align: u64) -> Layout {
        let align = self.layout.align.max(least_align);
        let size = self.end_bit.div_ceil(8).next_multiple_of(align.into());
        let is_natural = self.layout.is_natural && align == self.layout.align;
        Layout { size: size.try_into().unwrap_or(u64::MAX), align, is_natural, ..self.layout }
    }
}

impl Types {
    /// The fields that lead to a member, through any anonymous ones, each with its index.
    pub fn path_to_member(&self, mut record: Type, name: Name) -> Option<Vec<(usize, Field)>> {
        let mut path = Vec::new();
        loop {
            let layout = self.layout(record)?;
            let index = *layout.by_name.get(&name)?;
            let field = layout.fields[index];
            path.push((index, field));
            if field.name.is_some() {
                return Some(path);
            }
            record = field.ty;
        }
    }
}
