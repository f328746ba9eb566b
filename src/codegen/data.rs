//! Prints a global's initial value. The two assemblers differ only in their directives' names.

use super::writer::{Writer, number, signed_offset};
use crate::ir::{Datum, Global, Symbol, Type};
use cranelift_entity::SecondaryMap;
use std::fmt::{Display, Write};

const NUMBERS_ON_A_LINE: usize = 8;
const BYTES_ON_A_LINE: usize = 64;

pub struct Directives {
    /// For numbers of 1, 2, 4 and 8 bytes.
    pub numbers: [&'static str; 4],
    pub text: &'static str,
    /// Text with a zero byte after it.
    pub string: &'static str,
    pub zeros: &'static str,
    /// Writes a byte that cannot stand for itself in a string.
    pub escape: fn(u8) -> String,
}

pub fn print(
    writer: &mut Writer,
    global: &Global,
    directives: &Directives,
    names: &SecondaryMap<Symbol, String>,
) {
    if global.is_all_zeros() {
        // Even an empty object has an address of its own.
        return writer.line(directives.zeros, &[&global.bytes().max(1)]);
    }
    let are_alike = |first: &Datum, second: &Datum| matches!((first, second), (Datum::Int(one, _), Datum::Int(other, _)) if one == other);
    for run in global.data.chunk_by(are_alike).flat_map(|run| run.chunks(NUMBERS_ON_A_LINE)) {
        let for_size = |bytes: u64| directives.numbers[bytes.ilog2() as usize];
        match run[0] {
            Datum::Int(ty, _) => {
                let value = |datum: &Datum| {
                    if let &Datum::Int(_, value) = datum {
                        Some(number(ty.wrap(value)))
                    } else {
                        None
                    }
                };
                let values: Vec<_> = run.iter().filter_map(value).collect();
                let operands: Vec<&dyn Display> = values.iter().map(|value| value as _).collect();
                writer.line(for_size(ty.bytes()), &operands);
            }
            Datum::Float(ty, bits) => {
                let value = f64::from_bits(bits);
                let bits = if ty == Type::F32 { (value as f32).to_bits().into() } else { bits };
                writer
                    .explain(format!("{value:?}"))
                    .line(for_size(ty.bytes()), &[&format_args!("{bits:#x}")]);
            }
            Datum::Bytes(ref bytes) => print_bytes(writer, bytes, directives),
            Datum::Zeros(count) => writer.line(directives.zeros, &[&count]),
            Datum::Address(symbol, offset) => {
                writer.line(
                    for_size(8),
                    &[&format_args!("{}{}", names[symbol], signed_offset(offset))],
                );
            }
        }
    }
}

fn print_bytes(writer: &mut Writer, bytes: &[u8], directives: &Directives) {
    for line in bytes.chunks(BYTES_ON_A_LINE) {
        let (directive, line) = line
            .strip_suffix(&[0])
            .map_or((directives.text, line), |line| (directives.string, line));
        let mut quoted = String::new();
        for &byte in line {
            let _ = match byte {
                b'\n' => quoted.write_str("\\n"),
                b'\t' => quoted.write_str("\\t"),
                b'"' | b'\\' => write!(quoted, "\\{}", char::from(byte)),
                b' '..=b'~' => quoted.write_char(byte.into()),
                _ => quoted.write_str(&(directives.escape)(byte)),
            };
        }
        writer.line(directive, &[&format_args!("\"{quoted}\"")]);
    }
}
