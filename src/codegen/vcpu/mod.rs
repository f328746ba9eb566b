//! Prints a module as assembly for the virtual CPU, with a section for each function and global.
//!
//! `docs/calling-convention.md` describes the registers and frames.

mod instructions;
mod unwind;

use super::code::{Op, Operand, Routine};
use super::data::{self, Directives};
use super::target::{Bank, Register, RegisterSet, Target};
use super::writer::{Body, Writer};
use super::{FrameLayout, compile};
use crate::diagnostics::Origin;
use crate::ir::{Global, Linkage, Module, Pinned, Scheme, Symbol};
use crate::isa::Isa;
use crate::toolchain::spell;
use crate::views::MappedText;
use cranelift_entity::SecondaryMap;
use instructions::Printer;

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub text: MappedText,
    /// The lines, counted from 0, whose instructions run while `FP` is still or again the caller's.
    pub frameless: Vec<u32>,
    /// One for each of the module's functions, in order.
    pub frames: Vec<FrameLayout>,
}

const ZERO: Register = Register(0);
/// Never allocated: they hold an instruction's operands that are not in registers.
const SCRATCH: [Register; 3] = [Register(38), Register(39), Register(40)];
const FIRST_CALLEE_SAVED: u8 = 41;
const FP: Register = Register(62);
const SP: Register = Register(63);

/// In the order of [`Pinned`]: the same order as `%r14`, `%r12`, `%r15` and `%r13`.
const PINNED_REGISTERS: [u8; 4] = [59, 57, 60, 58];

/// The number of the register that holds one of the flags scheme's globals.
pub fn pinned_register(global: Pinned) -> u8 {
    PINNED_REGISTERS[global as usize]
}

const DIRECTIVES: Directives = Directives {
    numbers: ["DB", "DW", "DD", "DQ"],
    text: "DB",
    string: "DS",
    zeros: ".space",
    escape: |byte| format!("\\x{byte:02x}"),
};

fn target() -> Target {
    let callee_saved = RegisterSet::range(FIRST_CALLEE_SAVED..61);
    Target {
        words: Bank {
            allocatable: RegisterSet::range(1..SCRATCH[0].0) | callee_saved,
            arguments: (1..=12).map(Register).collect(),
            results: [Register(1), Register(2)],
        },
        system_v: None,
        callee_saved,
        stack_pointer: SP,
        call_address: Register(13),
        spare: SCRATCH[2],
        pinned: PINNED_REGISTERS.map(Register),
        name_of: |register| instructions::name(register).to_string(),
        is_tuned: true,
    }
}

fn routine_name(routine: Routine) -> &'static str {
    match routine {
        Routine::Copy => "__copy_bytes",
        Routine::Fill => "__fill_bytes",
        Routine::Resume => "_Unwind_Resume",
    }
}

pub fn generate(module: &Module, isa: &Isa, optimize: bool) -> Assembly {
    let target = target().for_module(module);
    let used = module.used_symbols();
    let mut names: SecondaryMap<Symbol, String> = SecondaryMap::new();
    let mut writer = Writer::new("; ");
    writer.line(".exceptions", &[&module.scheme.name()]);
    for (symbol, declaration) in
        module.symbols.iter().filter(|&(symbol, it)| used[symbol] || it.is_defined)
    {
        names[symbol] = spell(isa, &declaration.name).into_owned();
        if !declaration.is_defined {
            writer.line(".import", &[&names[symbol]]);
        }
    }

    let (mut frameless, mut frames, mut imported) = (Vec::new(), Vec::new(), Vec::new());
    for (number, function) in module.functions.iter().enumerate() {
        let body =
            Body::new(module, function, number, compile(module, function, &target, optimize));
        writer.blank();
        for inst in &body.compiled.list {
            if let (Op::Call { .. }, &[Operand::Routine(routine)]) = (&inst.op, &*inst.inputs)
                && !imported.contains(&routine)
            {
                imported.push(routine);
                writer.origin = Origin::default();
                writer.line(".import", &[&routine_name(routine)]);
            }
        }
        writer.origin = body.origin;
        open_section(
            &mut writer,
            ".text",
            &names[function.symbol],
            module[function.symbol].linkage,
        );
        writer.label(&names[function.symbol]);
        let has_record = module.scheme == Scheme::Tables && unwind::needs_record(module, &body);
        Printer::new(&mut writer, &body, &names, &mut frameless).print(has_record);
        if has_record {
            unwind::print_tables(&mut writer, module, &body, &names);
        }
        frames.push(body.compiled.code.frame.layout(function, &body.names, &target));
    }
    for global in module.globals.iter().filter(|global| module[global.symbol].pinned.is_none()) {
        print_global(&mut writer, module, global, &names);
    }
    Assembly { text: writer.out, frameless, frames }
}

fn open_section(writer: &mut Writer, segment: &str, name: &str, linkage: Linkage) {
    writer.line(segment, &[&name]);
    match linkage {
        Linkage::External => writer.line(".export", &[&name]),
        Linkage::Mergeable => writer.line(".weak", &[&name]),
        Linkage::Internal => {}
    }
}

fn print_global(
    writer: &mut Writer,
    module: &Module,
    global: &Global,
    names: &SecondaryMap<Symbol, String>,
) {
    let (declaration, name) = (&module[global.symbol], &names[global.symbol]);
    let segment = match global.is_constant {
        true => ".rodata",
        false if global.is_all_zeros() => ".bss",
        false => ".data",
    };
    writer.blank();
    writer.origin = Origin::new(global.span, declaration.role);
    open_section(writer, segment, name, declaration.linkage);
    if global.align > 1 {
        writer.line(".align", &[&global.align]);
    }
    writer.label(name);
    data::print(writer, global, &DIRECTIVES, names);
}
