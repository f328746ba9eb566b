//! Splits a small struct or array on the stack into one slot for each scalar, where every access
//! names one scalar at a constant offset. Small copies and fills become such accesses first.

use super::alias::base_and_offset;
use super::edit::{self, Rewriter};
use crate::ir::{Access, Cast, Function, Intrinsic, Module, Op, Shape, ShapeData, Type, Value};
use rustc_hash::FxHashMap;

const MOST_LEAVES: usize = 16;

/// A scalar inside a slot.
#[derive(Clone, Copy)]
struct Leaf {
    offset: i64,
    ty: Type,
}

type Candidates = FxHashMap<Value, Vec<Leaf>>;

pub fn run(module: &mut Module, function: &mut Function) {
    let mut candidates = Candidates::default();
    for &value in &function[function.entry()].instructions {
        let mut leaves = Vec::new();
        if matches!(function[value].op, Op::Alloca { shape } if flatten(module, shape, 0, &mut leaves))
        {
            candidates.insert(value, leaves);
        }
    }
    if candidates.is_empty() {
        return;
    }
    let layout = function.layout.clone();
    edit::rewrite(function, &layout, |out, value| {
        if expand_block_operation(module, &candidates, out, value).is_none() {
            out.keep(value);
        }
    });
    drop_irregular(function, &mut candidates);

    let mut parts: FxHashMap<(Value, i64), (Value, Type)> = FxHashMap::default();
    edit::rewrite(function, &layout[..1], |out, slot| {
        match candidates.get(&slot).map(Vec::as_slice) {
            None => out.keep(slot),
            Some(leaves) => {
                for leaf in leaves {
                    let name = out.function[slot].name.clone();
                    let part = edit::new_slot(module, out.function, leaf.ty, name);
                    out.keep(part);
                    parts.insert((slot, leaf.offset), (part, leaf.ty));
                }
            }
        }
    });
    edit::rewrite(function, &layout, |out, value| match out.function[value].op {
        Op::Load { address, .. } | Op::Store { address, .. } => {
            match parts.get(&base_and_offset(out.function, address)) {
                Some(&(part, ty)) => redirect(out, value, part, ty),
                None => out.keep(value),
            }
        }
        _ if candidates.contains_key(&base_and_offset(out.function, value).0) => {}
        _ => out.keep(value),
    });
    function.variables.retain(|(slot, _)| !candidates.contains_key(slot));
}

/// Lists a shape's scalars, or returns false if there are too many.
fn flatten(module: &Module, shape: Shape, offset: i64, leaves: &mut Vec<Leaf>) -> bool {
    let size = module.shapes.size(shape);
    if size == 0 || size > 8 * MOST_LEAVES as u64 {
        return false;
    }
    let parts: Vec<(Shape, u64)> = match *module.shapes.data(shape) {
        ShapeData::Value(ty @ Type::Pair(..)) => {
            let leaf =
                |half| Leaf { offset: offset + ty.half_offset(half) as i64, ty: ty.half(half) };
            leaves.extend([0, 1].map(leaf));
            Vec::new()
        }
        ShapeData::Value(ty) => {
            leaves.push(Leaf { offset, ty });
            Vec::new()
        }
        ShapeData::Array { element, length } => {
            (0..length).map(|index| (element, index * module.shapes.size(element))).collect()
        }
        ShapeData::Struct { ref fields, .. } => (0..)
            .zip(fields)
            .map(|(index, &field)| (field, module.shapes.offset(shape, index)))
            .collect(),
    };
    parts.into_iter().all(|(part, at)| flatten(module, part, offset + at as i64, leaves))
        && leaves.len() <= MOST_LEAVES
}

/// The leaves that tile `length` bytes at an address in a candidate, with offsets from there.
fn leaves_at(
    function: &Function,
    candidates: &Candidates,
    address: Value,
    length: i64,
) -> Option<Vec<Leaf>> {
    let (slot, start) = base_and_offset(function, address);
    let leaves = candidates.get(&slot)?;
    let end = start.checked_add(length)?;
    let end_of = |leaf: &Leaf| leaf.offset + leaf.ty.bytes() as i64;
    let inside = leaves.iter().filter(|leaf| start < end_of(leaf) && leaf.offset < end);
    let relative = |leaf: &Leaf| {
        (start <= leaf.offset && end_of(leaf) <= end)
            .then(|| Leaf { offset: leaf.offset - start, ..*leaf })
    };
    let last_end = end_of(leaves.last()?);
    (start >= 0 && end <= (last_end + 7) / 8 * 8).then(|| inside.map(relative).collect())?
}

/// Turns a `memcpy`, or a `memset` with zeros, into loads and stores of a candidate's scalars.
fn expand_block_operation(
    module: &mut Module,
    candidates: &Candidates,
    out: &mut Rewriter,
    value: Value,
) -> Option<()> {
    let Op::Intrinsic(kind @ (Intrinsic::MemCopy | Intrinsic::MemSet), args) =
        &out.function[value].op
    else {
        return None;
    };
    let (is_copy, target, source) = (*kind == Intrinsic::MemCopy, args[0], args[1]);
    let length = out.function.as_int(args[2])?;
    if !is_copy && out.function.as_int(source) != Some(0) {
        return None;
    }
    // The source's scalars are all that it holds, but the target's padding may be read as bytes.
    let leaves = leaves_at(out.function, candidates, source, length)
        .or_else(|| leaves_at(out.function, candidates, target, length))?;
    let is_whole = leaves.iter().map(|leaf| leaf.ty.bytes() as i64).sum::<i64>() == length;
    if !is_copy && !is_whole {
        return None;
    }
    for leaf in leaves {
        let content = if is_copy {
            let address = out.offset(module, source, leaf.offset);
            out.load(leaf.ty, address)
        } else {
            edit::zero(out.function, leaf.ty)
        };
        let address = out.offset(module, target, leaf.offset);
        out.store(content, address);
    }
    Some(())
}

/// Drops the candidates that are used in any way but to load or store exactly one of their scalars.
fn drop_irregular(function: &Function, candidates: &mut Candidates) {
    for value in function.instructions() {
        let op = &function[value].op;
        let (address, accessed) = match *op {
            Op::Load { address, access } if access != Access::Volatile => (address, value),
            Op::Store { value, address, access } if access != Access::Volatile => {
                candidates.remove(&base_and_offset(function, value).0);
                (address, value)
            }
            _ => {
                let derived_from = base_and_offset(function, value).0;
                op.for_each_operand(|operand| {
                    let slot = base_and_offset(function, operand).0;
                    if slot != derived_from {
                        candidates.remove(&slot);
                    }
                });
                continue;
            }
        };
        let (slot, offset) = base_and_offset(function, address);
        let is_it =
            |leaf: &Leaf| leaf.offset == offset && leaf.ty.bits() == function[accessed].ty.bits();
        if candidates.get(&slot).is_some_and(|leaves| !leaves.iter().any(is_it)) {
            candidates.remove(&slot);
        }
    }
}

/// Points a load or store at a part, converting if it uses another type of the same width.
fn redirect(out: &mut Rewriter, access: Value, part: Value, ty: Type) {
    let wanted = out.function[access].ty;
    match out.function[access].op {
        Op::Store { value, .. } => {
            let value = match conversion(out, value, ty) {
                Some(op) => out.add(op, ty),
                None => value,
            };
            return out.store(value, part);
        }
        _ if wanted == ty => {
            out.function[access].op = Op::Load { address: part, access: Access::Plain }
        }
        _ => {
            let loaded = out.load(ty, part);
            out.function[access].op = conversion(out, loaded, wanted).expect("the types differ");
        }
    }
    out.keep(access);
}

/// The last step of reading a value's bits as another type.
fn conversion(out: &mut Rewriter, value: Value, to: Type) -> Option<Op> {
    let cast = match (out.function[value].ty, to) {
        (from, _) if from == to => return None,
        (Type::PTR, Type::I64) => Cast::PtrToInt,
        (Type::I64, Type::PTR) => Cast::IntToPtr,
        (Type::PTR, _) | (_, Type::PTR) => {
            let to_word = conversion(out, value, Type::I64)?;
            let word = out.add(to_word, Type::I64);
            return conversion(out, word, to);
        }
        _ => Cast::Bitcast,
    };
    Some(Op::Cast(cast, value))
}
