//! Prints a module as x86-64 assembly for the GNU assembler: AT&T syntax, the System V calling
//! convention, and code that works at any address.

mod floats;
mod instructions;
mod operands;
mod registers;
mod unwind;

use super::compile;
use super::data::{self, Directives};
use super::writer::{Body, Writer};
use crate::diagnostics::Origin;
use crate::ir::{Global, Linkage, Module, Symbol};
use crate::views::MappedText;
use cranelift_entity::SecondaryMap;
use operands::Printer;

const DIRECTIVES: Directives = Directives {
    numbers: [".byte", ".short", ".long", ".quad"],
    text: ".ascii",
    string: ".string",
    zeros: ".zero",
    escape: |byte| format!("\\{byte:03o}"),
};

pub fn generate(module: &Module, optimize: bool) -> MappedText {
    let target = registers::target().for_module(module);
    let mut names: SecondaryMap<Symbol, String> = SecondaryMap::new();
    module
        .symbols
        .iter()
        .for_each(|(symbol, declaration)| names[symbol] = spell(&declaration.name));
    let mut writer = Writer::new("# ");
    let mut personalities = Vec::new();
    for (number, function) in module.functions.iter().enumerate() {
        let body =
            Body::new(module, function, number, compile(module, function, &target, optimize));
        let name = &names[function.symbol];
        writer.origin = body.origin;
        writer.line(".text", &[]);
        introduce(&mut writer, name, module[function.symbol].linkage, "@function");
        let personality =
            function.personality.filter(|_| !body.compiled.call_sites.rows.is_empty());
        unwind::start_procedure(&mut writer, &body, personality.map(|symbol| &*names[symbol]));
        Printer::new(&mut writer, module, &body, &names).print();
        if let Some(personality) = personality {
            unwind::print_lsda(&mut writer, &body, &names);
            if !personalities.contains(&personality) {
                personalities.push(personality);
            }
        }
        writer.blank();
    }
    for global in module.globals.iter().filter(|global| module[global.symbol].pinned.is_none()) {
        print_global(&mut writer, module, global, &names);
    }
    for personality in personalities {
        unwind::print_personality_pointer(&mut writer, &names[personality]);
    }
    writer.origin = Origin::default();
    writer
        .explain("the stack holds no code")
        .line(".section", &[&".note.GNU-stack,\"\",@progbits"]);
    writer.out
}

/// A symbol as the assembler reads it.
fn spell(name: &str) -> String {
    let is_plain = |letter: char| {
        letter.is_ascii_alphanumeric() || "_.".contains(letter) || !letter.is_ascii()
    };
    // The assembler takes `$` for a constant and chokes on some characters, even in quotes.
    let mut spelled = String::new();
    for (index, letter) in name.char_indices() {
        match letter {
            '$' if index > 0 => spelled.push(letter),
            _ if is_plain(letter) && !(index == 0 && letter.is_ascii_digit()) => {
                spelled.push(letter)
            }
            _ => spelled.push_str(&format!("_${:x}$", u32::from(letter))),
        }
    }
    spelled
}

fn introduce(writer: &mut Writer, name: &str, linkage: Linkage, kind: &str) {
    match linkage {
        Linkage::External => writer.line(".globl", &[&name]),
        Linkage::Mergeable => writer.line(".weak", &[&name]),
        Linkage::Internal => {}
    }
    if linkage != Linkage::Internal {
        writer.line(".type", &[&name, &kind]);
    }
    writer.label(&name);
}

fn print_global(
    writer: &mut Writer,
    module: &Module,
    global: &Global,
    names: &SecondaryMap<Symbol, String>,
) {
    let declaration = &module[global.symbol];
    writer.origin = Origin::new(global.span, declaration.role);
    match (global.is_constant, global.symbols().next()) {
        // The loader must write the addresses before the section becomes read-only.
        (true, Some(_)) => writer.line(".section", &[&".data.rel.ro"]),
        (true, None) => writer.line(".section", &[&".rodata"]),
        (false, _) => writer.line(if global.is_all_zeros() { ".bss" } else { ".data" }, &[]),
    }
    // System V aligns an array of 16 bytes or more to 16, and other compilers rely on it.
    let is_wide = declaration.linkage == Linkage::External && global.bytes() >= 16;
    let align = global.align.max(if is_wide { 16 } else { 1 });
    if align > 1 {
        writer.line(".balign", &[&align]);
    }
    introduce(writer, &names[global.symbol], declaration.linkage, "@object");
    data::print(writer, global, &DIRECTIVES, names);
    writer.blank();
}
