//! How LLVM spells names, types and constants.

use crate::ir::*;
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::fmt::Write;

/// The spelling of each symbol and shape of one module.
pub struct Speller<'m> {
    pub module: &'m Module,
    symbols: SecondaryMap<Symbol, String>,
    shapes: SecondaryMap<Shape, String>,
    is_spelt: Vec<Cell<bool>>,
}

impl<'m> Speller<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut symbols = SecondaryMap::new();
        for (symbol, declaration) in module.symbols.iter() {
            symbols[symbol] = identifier('@', &declaration.name);
        }
        let mut shapes: SecondaryMap<Shape, String> = SecondaryMap::new();
        let mut struct_names: FxHashMap<&str, u32> = FxHashMap::default();
        struct_names.insert("dynamic_type_struct", 1);
        for (shape, data) in module.shapes.iter() {
            shapes[shape] = match data {
                ShapeData::Value(ty) => ty.to_string(),
                ShapeData::Array { element, length } => {
                    format!("[{length} x {}]", shapes[*element])
                }
                ShapeData::Struct { name, .. } => {
                    let count = struct_names.entry(name).or_default();
                    *count += 1;
                    match *count - 1 {
                        0 => identifier('%', name),
                        repeat => identifier('%', &format!("{name}.{repeat}")),
                    }
                }
            };
        }
        let is_spelt = module.shapes.iter().map(|_| Cell::new(false)).collect();
        Speller { module, symbols, shapes, is_spelt }
    }

    pub fn symbol(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol]
    }

    pub fn shape(&self, shape: Shape) -> &str {
        self.is_spelt[shape.index()].set(true);
        &self.shapes[shape]
    }

    /// Defines the struct types that have been spelt so far, and those inside them.
    pub fn struct_definitions(&self) -> Vec<String> {
        let mut definitions = Vec::new();
        // A shape's parts come before it, so going backwards reaches each after all its users.
        for (shape, data) in self.module.shapes.iter().rev() {
            match data {
                _ if !self.is_spelt[shape.index()].get() => {}
                ShapeData::Value(_) => {}
                ShapeData::Array { element, .. } => self.is_spelt[element.index()].set(true),
                ShapeData::Struct { fields, .. } => {
                    let fields: Vec<_> = fields.iter().map(|&field| self.shape(field)).collect();
                    definitions.push(format!(
                        "{} = type {{ {} }}",
                        self.shape(shape),
                        fields.join(", ")
                    ));
                }
            }
        }
        definitions.reverse();
        definitions
    }

    /// A parameter's type and attributes.
    pub fn write_param(&self, out: &mut String, param: Param) {
        let ty = param.ty;
        let _ = match param.passing {
            Passing::Plain => out.write_str(&ty.name()),
            Passing::SignExtended => write!(out, "{ty} signext"),
            Passing::ZeroExtended => write!(out, "{ty} zeroext"),
            Passing::ByValue(shape) => write!(out, "{ty} byval({}) align 8", self.shape(shape)),
            Passing::StructReturn(shape) => write!(out, "{ty} sret({})", self.shape(shape)),
        };
    }

    /// A parameter list, with the text that `suffix` gives after each parameter.
    pub fn params(&self, signature: &Signature, suffix: impl Fn(usize) -> String) -> String {
        let mut list = Vec::new();
        for (index, &param) in signature.fixed_params().iter().enumerate() {
            let mut text = String::new();
            self.write_param(&mut text, param);
            list.push(text + &suffix(index));
        }
        list.extend(signature.variadic_after.map(|_| "...".to_owned()));
        list.join(", ")
    }

    pub fn attributes(&self, function: Symbol) -> String {
        let attributes = self.module[function].attributes;
        let words = [
            (attributes.nounwind, " nounwind"),
            (self.module.never_returns(function), " noreturn"),
            (attributes.cold, " cold"),
            (attributes.noinline, " noinline"),
            (attributes.always_inline && !attributes.noinline, " alwaysinline"),
        ];
        words.into_iter().filter_map(|(is_set, word)| is_set.then_some(word)).collect()
    }

    /// A datum's type and value.
    pub fn datum(&self, datum: &Datum) -> (String, String) {
        let byte_array = || format!("[{} x i8]", datum.bytes());
        match *datum {
            Datum::Int(ty, value) => {
                let mut text = String::new();
                write_integer(&mut text, ty, ty.wrap(value));
                (ty.to_string(), text)
            }
            Datum::Float(ty, bits) => (ty.to_string(), float(ty, bits)),
            Datum::Bytes(ref bytes) => (byte_array(), format!("c{}", quoted(bytes))),
            Datum::Zeros(_) => (byte_array(), "zeroinitializer".to_owned()),
            Datum::Address(symbol, 0) => ("ptr".to_owned(), self.symbol(symbol).to_owned()),
            Datum::Address(symbol, offset) => {
                let base = self.symbol(symbol);
                ("ptr".to_owned(), format!("getelementptr (i8, ptr {base}, i64 {offset})"))
            }
        }
    }
}

fn identifier(sigil: char, name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'$');
    if name.bytes().all(is_plain) && name.starts_with(|first: char| !first.is_ascii_digit()) {
        format!("{sigil}{name}")
    } else {
        format!("{sigil}{}", quoted(name.as_bytes()))
    }
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => text += &format!("\\{byte:02X}"),
        }
    }
    text + "\""
}

pub fn write_integer(out: &mut String, ty: Type, value: i64) {
    match (ty, value) {
        (Type::I1, _) => out.push_str(if value != 0 { "true" } else { "false" }),
        (Type::PTR, 0) => out.push_str("null"),
        (Type::PTR, _) => out.push_str(&format!("inttoptr (i64 {value} to ptr)")),
        _ => out.push_str(itoa::Buffer::new().format(value)),
    }
}

/// Decimal where LLVM reads that back exactly, and otherwise the bits.
pub fn float(ty: Type, bits: u64) -> String {
    let value = f64::from_bits(bits);
    let value = if ty == Type::F32 { f64::from(value as f32) } else { value };
    let decimal = format!("{value:?}");
    let is_plain = decimal.contains('.') && !decimal.contains('e');
    if is_plain { decimal } else { format!("0x{:016X}", value.to_bits()) }
}

pub fn linkage(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External => "",
        Linkage::Internal => "internal ",
        Linkage::Mergeable => "weak_odr ",
    }
}

/// Whether LLVM's form of an intrinsic ends in an "is volatile" argument, which ours leaves out.
pub fn takes_volatile(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::MemCopy | Intrinsic::MemSet)
}
