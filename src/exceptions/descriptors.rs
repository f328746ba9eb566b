//! Descriptors: the constants whose addresses tell one kind of exception from another.
//!
//! Under flags a descriptor is the exception's name. Under tables it is an Itanium `type_info`,
//! a virtual table and a pointer to that name. After the name's NUL stands the payload's letter.

use crate::diagnostics::Role;
use crate::ir::{Datum, Global, Linkage, Module, Scheme, Symbol};

/// What an exception's word holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Payload {
    /// A signed number, which the message for an uncaught exception shows.
    Integer = b'i',
    /// A C string, which that message shows.
    Text = b's',
    /// The result of `Emitter::make_box`.
    Boxed = b'b',
    Other = b'w',
}

/// The class of `type_info` whose instances match only themselves.
const TYPE_INFO_VTABLE: &str = "_ZTVN10__cxxabiv123__fundamental_type_infoE";
/// A virtual table's functions start after two words.
const VTABLE_HEADER_BYTES: i64 = 16;

/// The descriptor of a type, given as its reader sees it ("struct A") and as the Itanium ABI
/// mangles it ("1A"). Two types must differ in both spellings or in neither.
pub fn descriptor(module: &mut Module, name: &str, mangled: &str, payload: Payload) -> Symbol {
    let text = vec![Datum::Bytes([name.as_bytes(), &[0, payload as u8]].concat())];
    if module.scheme == Scheme::Flags {
        return constant(module, &format!(".exception.{}", name.replace(' ', ".")), text, 1);
    }
    let text = constant(module, &format!("_ZTS{mangled}"), text, 1);
    let vtable = module.symbol(TYPE_INFO_VTABLE);
    let type_info = vec![Datum::Address(vtable, VTABLE_HEADER_BYTES), Datum::Address(text, 0)];
    constant(module, &format!("_ZTI{mangled}"), type_info, 8)
}

/// The descriptor that `throw Name(word);` raises.
pub fn named_descriptor(module: &mut Module, name: &str) -> Symbol {
    descriptor(module, name, &format!("N9exception{}{name}E", name.len()), Payload::Other)
}

fn constant(module: &mut Module, name: &str, data: Vec<Datum>, align: u64) -> Symbol {
    let symbol = module.symbol(name);
    if !module[symbol].is_defined {
        module[symbol].linkage = Linkage::Mergeable;
        module[symbol].role = Role::ExceptionHandling;
        module.define_global(Global { is_constant: true, ..Global::new(symbol, data, align) });
    }
    symbol
}
