//! Gets operands to where an x86-64 instruction can take them.

use super::registers::{self, R11, RAX, RBP, is_float, suffix};
use crate::codegen::code::{Displacement, Label, Operand};
use crate::codegen::target::Register;
use crate::codegen::writer::{Body, Writer, number, signed_offset};
use crate::ir::{Module, Symbol};
use cranelift_entity::SecondaryMap;
use std::fmt::Display;

pub struct Printer<'p, 'a> {
    pub(super) writer: &'p mut Writer<'a>,
    pub(super) module: &'p Module,
    pub(super) body: &'p Body<'a>,
    pub(super) names: &'p SecondaryMap<Symbol, String>,
    pub(super) jump_tables: Vec<&'p [Label]>,
}

pub fn register(register: Register, bits: u8) -> String {
    registers::name(register, bits).to_string()
}

pub fn in_frame(offset: i32) -> String {
    format!("{offset}(%rbp)")
}

impl<'p, 'a> Printer<'p, 'a> {
    pub fn new(
        writer: &'p mut Writer<'a>,
        module: &'p Module,
        body: &'p Body<'a>,
        names: &'p SecondaryMap<Symbol, String>,
    ) -> Self {
        Printer { writer, module, body, names, jump_tables: Vec::new() }
    }

    pub(super) fn emit(&mut self, mnemonic: &str, operands: &[&dyn Display]) {
        self.writer.line(mnemonic, operands);
    }

    /// Prints an integer instruction, with the letter for its width.
    pub(super) fn sized(&mut self, mnemonic: &str, bits: u8, operands: &[&dyn Display]) {
        self.writer.line(format_args!("{mnemonic}{}", suffix(bits)), operands);
    }

    /// Copies a word between any two places. It changes no flag, and no register but `%rax`
    /// on the way to memory, or `%r11` on a constant's way to a float register.
    pub(super) fn copy(&mut self, to: Operand, from: Operand) {
        match (to, from) {
            _ if to == from => {}
            (Operand::Register(to), _) => self.load_register(to, from),
            (Operand::Spill(offset), _) => self.store(&in_frame(offset), 64, from),
            _ => unreachable!("{to:?} cannot be written"),
        }
    }

    pub(super) fn load_register(&mut self, to: Register, from: Operand) {
        let name = registers::name(to, 64);
        match from {
            Operand::Undefined => {}
            Operand::Register(from) if from == to => {}
            Operand::Register(from) => {
                let mnemonic = if is_float(from) && is_float(to) { "movaps" } else { "movq" };
                self.emit(mnemonic, &[&registers::name(from, 64), &name]);
            }
            Operand::Spill(offset) => self.emit("movq", &[&in_frame(offset), &name]),
            _ if is_float(to) => {
                self.load_register(R11, from);
                self.emit("movq", &[&"%r11", &name]);
            }
            Operand::Int(value) => {
                let mnemonic = if i32::try_from(value).is_ok() { "movq" } else { "movabsq" };
                self.emit(mnemonic, &[&format_args!("${}", number(value)), &name]);
            }
            Operand::Frame(offset) => self.emit("leaq", &[&in_frame(offset), &name]),
            Operand::Label(label) => {
                self.emit("leaq", &[&format_args!("{}(%rip)", self.body.label(label)), &name])
            }
            Operand::Symbol(symbol, offset) if self.module[symbol].is_defined => {
                self.emit("leaq", &[&self.near(symbol, offset), &name]);
            }
            Operand::Symbol(symbol, offset) => {
                self.emit("movq", &[&format_args!("{}@GOTPCREL(%rip)", self.names[symbol]), &name]);
                if offset != 0 {
                    self.emit("leaq", &[&format_args!("{offset}({name})"), &name]);
                }
            }
            Operand::Temp(_) | Operand::Routine(_) => unreachable!("{from:?} is not a value here"),
        }
    }

    fn near(&self, symbol: Symbol, offset: i32) -> String {
        format!("{}{}(%rip)", self.names[symbol], signed_offset(offset.into()))
    }

    pub(super) fn store(&mut self, place: &str, bits: u8, value: Operand) {
        match value {
            Operand::Register(from) if is_float(from) => {
                self.emit(
                    if bits == 32 { "movss" } else { "movsd" },
                    &[&register(from, bits), &place],
                );
            }
            Operand::Spill(_) => {
                self.load_register(RAX, value);
                self.store(place, bits, Operand::Register(RAX));
            }
            _ => {
                let value = self.source(value, bits, RAX);
                self.sized("mov", bits, &[&value, &place]);
            }
        }
    }

    /// An integer register that holds the operand.
    pub(super) fn in_register(&mut self, operand: Operand, scratch: Register) -> Register {
        match operand {
            Operand::Register(register) if is_float(register) == is_float(scratch) => register,
            _ => {
                self.load_register(scratch, operand);
                scratch
            }
        }
    }

    /// The operand as a register or a place in memory.
    pub(super) fn readable(&mut self, operand: Operand, bits: u8, scratch: Register) -> String {
        match operand {
            Operand::Spill(offset) => in_frame(offset),
            _ => register(self.in_register(operand, scratch), bits),
        }
    }

    /// The operand as a register, a place in memory or a constant.
    pub(super) fn source(&mut self, operand: Operand, bits: u8, scratch: Register) -> String {
        match operand {
            Operand::Int(value) if bits < 64 => format!("${}", value << (64 - bits) >> (64 - bits)),
            Operand::Int(value) if i32::try_from(value).is_ok() => format!("${value}"),
            _ => self.readable(operand, bits, scratch),
        }
    }

    /// The place in memory that a load or a store names. It may use `%r11` and `%rcx`.
    pub(super) fn place(
        &mut self,
        base: Operand,
        Displacement { symbol, offset }: Displacement,
    ) -> String {
        let has_base = base != Operand::Int(0);
        let mut parts = Vec::new();
        match symbol {
            Some(symbol) if self.module[symbol].is_defined && !has_base => {
                return self.near(symbol, offset);
            }
            Some(symbol) => {
                parts.push(self.in_register(Operand::Symbol(symbol, 0), registers::RCX))
            }
            None => {}
        }
        match base {
            Operand::Frame(0) => parts.push(RBP),
            _ if has_base || parts.is_empty() => parts.push(self.in_register(base, R11)),
            _ => {}
        }
        let parts: Vec<String> = parts.into_iter().map(|part| register(part, 64)).collect();
        let offset = if offset == 0 { String::new() } else { offset.to_string() };
        format!("{offset}({})", parts.join(","))
    }

    /// The register to compute a result in: the output's own, unless a later input is there.
    pub(super) fn workplace(
        output: Operand,
        later_inputs: &[Operand],
        scratch: Register,
    ) -> Register {
        match output {
            Operand::Register(own)
                if is_float(own) == is_float(scratch) && !later_inputs.contains(&output) =>
            {
                own
            }
            _ => scratch,
        }
    }
}
