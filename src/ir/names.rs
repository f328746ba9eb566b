//! Unique names for a function's blocks and values, the same in the IR and in both assemblies.

use super::{Block, Function, Op, Type, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::fmt;

/// A name, followed by `.1`, `.2`… from its second use on. It has only the characters that an
/// unquoted LLVM name and an assembler label can both have.
#[derive(Clone, Copy, Debug, Default)]
pub struct LocalName<'f> {
    stem: &'f str,
    repeat: u32,
}

impl LocalName<'_> {
    /// The same as displaying it, and quicker.
    pub fn write(self, out: &mut String) {
        out.push_str(self.stem);
        if self.repeat > 0 {
            out.push('.');
            out.push_str(itoa::Buffer::new().format(self.repeat));
        }
    }
}

impl fmt::Display for LocalName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.stem)?;
        if self.repeat > 0 { write!(out, ".{}", self.repeat) } else { Ok(()) }
    }
}

pub struct LocalNames<'f> {
    blocks: SecondaryMap<Block, LocalName<'f>>,
    values: SecondaryMap<Value, LocalName<'f>>,
}

impl<'f> LocalNames<'f> {
    pub fn new(function: &'f Function) -> Self {
        let mut uses: FxHashMap<&str, u32> = FxHashMap::default();
        let mut unique = |wanted: &'f str, default: &'static str| {
            let stem = plain_prefix(wanted).unwrap_or(default);
            let count = uses.entry(stem).or_default();
            *count += 1;
            LocalName { stem, repeat: *count - 1 }
        };
        let mut blocks = SecondaryMap::with_capacity(function.blocks.len());
        for &block in &function.layout {
            blocks[block] = unique(&function[block].name, "block");
        }
        let mut values = SecondaryMap::with_capacity(function.values.len());
        for value in function.params.iter().copied().chain(function.instructions()) {
            let instruction = &function[value];
            if instruction.ty != Type::Void {
                values[value] = unique(&instruction.name, default_name(&instruction.op));
            }
        }
        LocalNames { blocks, values }
    }

    pub fn block(&self, block: Block) -> LocalName<'f> {
        self.blocks[block]
    }

    pub fn value(&self, value: Value) -> LocalName<'f> {
        self.values[value]
    }
}

/// The start of a name, up to a character that would need quotes or a dot that could pass for a
/// repeat's. LLVM also cuts long names.
fn plain_prefix(name: &str) -> Option<&str> {
    const LONGEST: usize = 64;
    let bytes = name.as_bytes();
    let is_plain = |at: usize| match bytes[at] {
        b'0'..=b'9' => at > 0,
        b'.' => at > 0 && bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic),
        byte => byte == b'_' || byte.is_ascii_alphabetic(),
    };
    let length = (0..bytes.len().min(LONGEST)).take_while(|&at| is_plain(at)).count();
    (length > 0).then(|| &name[..length])
}

fn default_name(op: &Op) -> &'static str {
    match op {
        Op::Param(_) => "arg",
        Op::Alloca { .. } | Op::DynamicAlloca { .. } => "slot",
        Op::Load { .. } => "load",
        Op::Field { .. } => "field",
        Op::Element { .. } => "element",
        Op::Binary(operator, ..) => operator.name(),
        Op::Compare(predicate, ..) => predicate.name(),
        Op::Cast(cast, _) => cast.name(),
        Op::Extract { .. } => "half",
        Op::Insert { .. } => "pair",
        Op::Phi(_) => "phi",
        Op::Call(_) | Op::Invoke { .. } => "call",
        _ => "value",
    }
}
