//! Turns bytes back into assembly, by printing the form that each instruction decodes to.
//!
//! The text always assembles to the same bytes. Bytes that are no instruction come out as data, and
//! so does an instruction whose text the assembler would encode by an earlier rule.

use super::{Source, assemble};
use crate::diagnostics::Files;
use crate::isa::{ConstantKind, Decoded, Isa, Item};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembled {
    pub text: String,
    /// How many bytes it stands for.
    pub length: usize,
}

/// Disassembles what `bytes` start with. Addresses are named by `symbol`, where it knows them.
pub fn disassemble(
    isa: &Isa,
    bytes: &[u8],
    symbol: &dyn Fn(i64) -> Option<String>,
) -> Disassembled {
    let Ok(decoded) = isa.decode(bytes) else {
        let length = bytes.len().min(isa.instruction_alignment() as usize);
        return Disassembled { text: data(&bytes[..length]), length };
    };
    let bytes = &bytes[..decoded.length as usize];
    let mut text = print(isa, &decoded, symbol);
    if !assembles_to(isa, &print(isa, &decoded, &|_| None), bytes) {
        text = format!("{} ; {text}", data(bytes));
    }
    Disassembled { text, length: bytes.len() }
}

fn print(isa: &Isa, decoded: &Decoded, symbol: &dyn Fn(i64) -> Option<String>) -> String {
    isa.forms()[decoded.form].print(|item| match *item {
        Item::Name { pattern, .. } => {
            isa.names(pattern).spelling(item.decode(decoded.word)).unwrap_or_default().to_owned()
        }
        Item::Constant { kind, slot } => {
            let value = decoded.constants[slot];
            let name = symbol(value).filter(|_| kind != ConstantKind::Word);
            name.unwrap_or_else(|| {
                if value < 0x1000 { value.to_string() } else { format!("{value:#x}") }
            })
        }
        _ => item.decode(decoded.word).to_string(),
    })
}

fn assembles_to(isa: &Isa, text: &str, bytes: &[u8]) -> bool {
    let mut files = Files::default();
    let file = files.add("", text);
    assemble(isa, &files, Source::File(file)).is_ok_and(|object| object.sections[0].bytes == bytes)
}

fn data(bytes: &[u8]) -> String {
    let (directive, size) = if bytes.len().is_multiple_of(4) { ("DD", 4) } else { ("DB", 1) };
    let values: Vec<_> =
        bytes.chunks(size).map(|value| format!("0x{}", hexadecimal(value))).collect();
    format!("{directive} {}", values.join(", "))
}

/// A little-endian value's digits, most significant first.
pub(super) fn hexadecimal(bytes: &[u8]) -> String {
    let digits = bytes.iter().rev().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)])).collect()
}
