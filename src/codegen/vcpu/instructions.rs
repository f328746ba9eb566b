//! Prints a function's instructions for the virtual CPU, nearly all as one line each.
//!
//! An operand that must be in a register and is not goes through a scratch register.

use super::{FP, SCRATCH, SP, ZERO, routine_name, unwind};
use crate::codegen::code::{Displacement, Framing, Inst, Label, Op, Operand, Test, Unary};
use crate::codegen::target::Register;
use crate::codegen::writer::{Body, Writer, number, signed_offset};
use crate::ir::{BinaryOp, Predicate, Symbol};
use cranelift_entity::SecondaryMap;
use std::fmt::{self, Display};

pub fn name(register: Register) -> impl Display {
    fmt::from_fn(move |out| match register {
        FP => out.write_str("FP"),
        SP => out.write_str("SP"),
        Register(index) => out.write_str("R").and_then(|()| number(index.into()).fmt(out)),
    })
}

fn binary_name(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "ADD",
        BinaryOp::Sub => "SUB",
        BinaryOp::Mul => "MUL",
        BinaryOp::SDiv => "DIV",
        BinaryOp::UDiv => "DIVU",
        BinaryOp::SRem => "REM",
        BinaryOp::URem => "REMU",
        BinaryOp::And => "AND",
        BinaryOp::Or => "OR",
        BinaryOp::Xor => "XOR",
        BinaryOp::Shl => "SHL",
        BinaryOp::LShr => "SHR",
        BinaryOp::AShr => "SAR",
        BinaryOp::FAdd => "FADD",
        BinaryOp::FSub => "FSUB",
        BinaryOp::FMul => "FMUL",
        BinaryOp::FDiv => "FDIV",
    }
}

/// The mnemonic of a comparison (`kind` S) or a branch (B) that acts when the answer is `when`.
fn test_name(kind: char, test: Test, when: bool) -> impl Display {
    let (not, predicate) = match test.predicate.negated() {
        _ if when => ("", test.predicate),
        Some(opposite) => ("", opposite),
        None => ("N", test.predicate),
    };
    let relation = match predicate {
        Predicate::Eq | Predicate::FEq => "EQ",
        Predicate::Ne | Predicate::FNe => "NE",
        Predicate::SLt | Predicate::FLt => "LT",
        Predicate::SLe | Predicate::FLe => "LE",
        Predicate::SGt | Predicate::FGt => "GT",
        Predicate::SGe | Predicate::FGe => "GE",
        Predicate::ULt => "LTU",
        Predicate::ULe => "LEU",
        Predicate::UGt => "GTU",
        Predicate::UGe => "GEU",
    };
    let float = if predicate.is_float() { "F" } else { "" };
    fmt::from_fn(move |out| write!(out, "{float}{kind}{not}{relation}{}", test.bits))
}

fn unary_name(op: Unary) -> impl Display {
    fmt::from_fn(move |out| match op {
        Unary::SignExtend(bits) => write!(out, "SEXT{bits}"),
        Unary::ZeroExtend(bits) => write!(out, "ZEXT{bits}"),
        Unary::FloatNegate(bits) => write!(out, "FNEG{bits}"),
        Unary::SquareRoot => out.write_str("FSQRT64"),
        Unary::FloatWiden => out.write_str("FWIDEN"),
        Unary::FloatNarrow => out.write_str("FNARROW"),
        Unary::ToFloat { bits, is_signed } => {
            write!(out, "{}TOF{bits}", if is_signed { 'I' } else { 'U' })
        }
        Unary::FromFloat { bits, is_signed } => {
            write!(out, "FTO{}{bits}", if is_signed { 'I' } else { 'U' })
        }
    })
}

/// An operand as the assembler reads it.
#[derive(Clone, Copy)]
struct Spelled<'p> {
    operand: Operand,
    /// Makes the operand the base of a place in memory.
    at: Option<Displacement>,
    body: &'p Body<'p>,
    names: &'p SecondaryMap<Symbol, String>,
}

impl Display for Spelled<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Displacement { symbol, offset }) = self.at {
            let is_absolute = self.operand == Operand::Register(ZERO);
            match symbol {
                Some(symbol) => {
                    write!(out, "{}{}", self.names[symbol], signed_offset(offset.into()))?
                }
                None if offset != 0 || is_absolute => number(offset.into()).fmt(out)?,
                None => {}
            }
            return if is_absolute {
                Ok(())
            } else {
                out.write_str("[")?;
                Spelled { at: None, ..*self }.fmt(out)?;
                out.write_str("]")
            };
        }
        match self.operand {
            Operand::Register(register) => name(register).fmt(out),
            Operand::Int(value) => number(value).fmt(out),
            Operand::Spill(offset) => write!(out, "{offset}[FP]"),
            Operand::Symbol(symbol, offset) => {
                write!(out, "{}{}", self.names[symbol], signed_offset(offset.into()))
            }
            Operand::Label(label) => self.body.label(label).fmt(out),
            Operand::Routine(routine) => out.write_str(routine_name(routine)),
            Operand::Undefined | Operand::Temp(_) | Operand::Frame(_) => {
                unreachable!("{:?} is put in a register first", self.operand)
            }
        }
    }
}

pub struct Printer<'p, 'a> {
    writer: &'p mut Writer<'a>,
    body: &'p Body<'a>,
    names: &'p SecondaryMap<Symbol, String>,
    frameless: &'p mut Vec<u32>,
    is_framed: bool,
    jump_tables: Vec<&'p [Label]>,
}

impl<'p, 'a> Printer<'p, 'a> {
    pub fn new(
        writer: &'p mut Writer<'a>,
        body: &'p Body<'a>,
        names: &'p SecondaryMap<Symbol, String>,
        frameless: &'p mut Vec<u32>,
    ) -> Self {
        Printer { writer, body, names, frameless, is_framed: false, jump_tables: Vec::new() }
    }

    /// `has_record` asks for the labels that the function's unwind record refers to.
    pub fn print(mut self, has_record: bool) {
        let (body, code) = (self.body, &self.body.compiled.code);
        let mut saves_end = has_record.then(|| body.own_label(unwind::SAVES_END));
        for (index, inst) in body.compiled.list.iter().enumerate() {
            self.writer.begin(body, inst);
            let Op::Label(label) = inst.op else {
                self.instruction(inst);
                continue;
            };
            if code[label].framing == Framing::Light
                && let Some(name) = saves_end.take()
            {
                self.writer.label(&name);
            }
            if body.is_used(label) {
                self.writer.label(&body.label(label));
            }
            // Only a block's label changes whether there is a frame; the entry has no predecessor.
            if !code[label].predecessors.is_empty() {
                let opens = matches!(
                    body.compiled.list.get(index + 1),
                    Some(Inst { op: Op::OpenFrame, .. })
                );
                self.is_framed = code[label].framing != Framing::None && !opens;
            }
        }
        self.writer.flush_comment();
        self.writer.origin = Default::default();
        for name in saves_end.into_iter().chain(has_record.then(|| body.own_label(unwind::END))) {
            self.writer.label(&name);
        }
        for (index, targets) in self.jump_tables.iter().enumerate() {
            let name = body.own_label(format_args!("cases{index}"));
            self.writer.line(".rodata", &[&name]);
            self.writer.line(".align", &[&4]);
            self.writer.label(&name);
            targets.iter().for_each(|&target| self.writer.line("DD", &[&body.label(target)]));
        }
    }

    fn spell(&self, operand: Operand) -> Spelled<'p> {
        Spelled { operand, at: None, body: self.body, names: self.names }
    }

    fn emit(&mut self, mnemonic: &dyn Display, operands: &[&dyn Display]) {
        if !self.is_framed {
            self.frameless.push(self.writer.out.origins.len() as u32);
        }
        self.writer.line(mnemonic, operands);
    }

    fn copy(&mut self, to: Operand, from: Operand) {
        let (to_text, from_text) = (self.spell(to), self.spell(from));
        match (to, from) {
            (Operand::Spill(_), _) => {
                let value = self.in_register(from, 0);
                self.emit(&"STORE64", &[&to_text, &value]);
            }
            (_, Operand::Spill(_)) => self.emit(&"LOAD64", &[&to_text, &from_text]),
            (_, Operand::Frame(offset)) => self.emit(&"ADD64", &[&to_text, &"FP", &offset]),
            _ => self.emit(&"MOV", &[&to_text, &from_text]),
        }
    }

    fn in_register(&mut self, operand: Operand, scratch: usize) -> Spelled<'p> {
        let register = match operand {
            Operand::Register(register) => register,
            Operand::Int(0) | Operand::Undefined => ZERO,
            Operand::Frame(0) => FP,
            _ => {
                self.copy(Operand::Register(SCRATCH[scratch]), operand);
                SCRATCH[scratch]
            }
        };
        self.spell(Operand::Register(register))
    }

    /// The two inputs of an operation. The second may be a constant, unless it is a float.
    fn two_inputs(&mut self, inst: &Inst, bits: u8, is_float: bool) -> [Spelled<'p>; 2] {
        let first = self.in_register(inst.inputs[0], 0);
        let second = match inst.inputs[1] {
            _ if is_float => self.in_register(inst.inputs[1], 1),
            Operand::Int(value) if bits == 32 => self.spell(Operand::Int((value as i32).into())),
            Operand::Int(value) if i32::try_from(value).is_ok() => self.spell(inst.inputs[1]),
            Operand::Symbol(..) => self.spell(inst.inputs[1]),
            other => self.in_register(other, 1),
        };
        [first, second]
    }

    fn place(&mut self, base: Operand, at: Displacement) -> Spelled<'p> {
        Spelled { at: Some(at), ..self.in_register(base, 1) }
    }

    /// Prints an instruction whose first operand is its output.
    fn compute(&mut self, inst: &Inst, mnemonic: &dyn Display, inputs: &[Spelled]) {
        let output = inst.outputs[0];
        let is_spilled = matches!(output, Operand::Spill(_));
        let written = self.spell(if is_spilled { Operand::Register(SCRATCH[0]) } else { output });
        let mut operands: [&dyn Display; 4] = [&written; 4];
        operands[1..].iter_mut().zip(inputs).for_each(|(operand, input)| *operand = input);
        self.emit(mnemonic, &operands[..=inputs.len()]);
        if is_spilled {
            self.copy(output, written.operand);
        }
    }

    fn instruction(&mut self, inst: &'p Inst) {
        let input = |index: usize| inst.inputs[index];
        match inst.op {
            Op::Move => self.copy(inst.outputs[0], input(0)),
            Op::Load { at, bytes, is_signed, .. } => {
                let (place, unsigned) =
                    (self.place(input(0), at), if is_signed || bytes == 8 { "" } else { "U" });
                self.compute(inst, &format_args!("LOAD{unsigned}{}", 8 * bytes), &[place]);
            }
            Op::Store { at, bytes } => {
                let (value, place) = (self.in_register(input(1), 0), self.place(input(0), at));
                self.emit(&format_args!("STORE{}", 8 * bytes), &[&place, &value]);
            }
            Op::Binary(op, bits) => {
                let inputs = self.two_inputs(inst, bits, op.is_float());
                self.compute(inst, &format_args!("{}{bits}", binary_name(op)), &inputs);
            }
            Op::Index(shift) => {
                let inputs = self.two_inputs(inst, 64, false);
                self.compute(inst, &format_args!("INDEX{}", 1 << shift), &inputs);
            }
            Op::Unary(op) => {
                let only = self.in_register(input(0), 0);
                self.compute(inst, &unary_name(op), &[only]);
            }
            Op::Compare(test) => {
                let inputs = self.two_inputs(inst, test.bits, test.predicate.is_float());
                self.compute(inst, &test_name('S', test, true), &inputs);
            }
            Op::Overflows(op) => {
                let inputs = self.two_inputs(inst, 64, false);
                self.compute(inst, &format_args!("S{}V64", binary_name(op)), &inputs);
            }
            Op::Select => {
                let inputs = [0, 1, 2].map(|index| self.in_register(input(index), index));
                self.compute(inst, &"SELECT", &inputs);
            }
            Op::Comment => {}
            _ => self.control(inst),
        }
    }

    fn control(&mut self, inst: &'p Inst) {
        let frame = &self.body.compiled.code.frame;
        match inst.op {
            Op::Call { .. } | Op::Jump | Op::IndirectJump => {
                let target = match inst.inputs[0] {
                    named @ (Operand::Symbol(..) | Operand::Label(_) | Operand::Routine(_)) => {
                        self.spell(named)
                    }
                    computed => self.in_register(computed, 0),
                };
                self.emit(&if inst.is_call() { "CALL" } else { "JUMP" }, &[&target]);
            }
            Op::Branch { test, when } => {
                let [left, right] = self.two_inputs(inst, test.bits, test.predicate.is_float());
                self.emit(
                    &test_name('B', test, when),
                    &[&left, &right, &self.spell(inst.inputs[2])],
                );
            }
            Op::BranchOnOverflow(op) => {
                let [left, right] = self.two_inputs(inst, 64, false);
                if let Operand::Spill(_) = inst.outputs[0] {
                    // The sum must reach its slot on both paths.
                    let spare = Operand::Register(SCRATCH[2]);
                    let mnemonic = format_args!("{}64", binary_name(op));
                    self.emit(&mnemonic, &[&self.spell(spare), &left, &right]);
                    self.copy(inst.outputs[0], spare);
                }
                let written = match inst.outputs[0] {
                    Operand::Spill(_) => self.spell(Operand::Register(ZERO)),
                    register => self.spell(register),
                };
                let mnemonic = format_args!("{}V64", binary_name(op));
                self.emit(&mnemonic, &[&written, &left, &right, &self.spell(inst.inputs[2])]);
            }
            Op::JumpTable { bits, low, ref targets } => {
                self.jump_through_table(inst, bits, low, targets)
            }
            Op::OpenFrame => {
                if frame.argument_home > 0 {
                    self.writer.explain("room to store the argument registers");
                    self.emit(&"SUB64", &[&"SP", &"SP", &frame.argument_home]);
                }
                self.emit(&"ENTER", &[&frame.size()]);
                self.is_framed = true;
            }
            Op::CloseFrame => {
                self.emit(&"LEAVE", &[]);
                self.is_framed = false;
                if frame.argument_home > 0 {
                    self.emit(&"ADD64", &[&"SP", &"SP", &frame.argument_home]);
                }
            }
            Op::Return(_) => self.emit(&"RET", &[]),
            Op::Trap => self.emit(&"TRAP", &[]),
            _ => unreachable!("{:?} does not outlive the shared passes", inst.op),
        }
    }

    fn jump_through_table(&mut self, inst: &Inst, bits: u8, low: i64, targets: &'p [Label]) {
        let table = self.body.own_label(format_args!("cases{}", self.jump_tables.len()));
        self.jump_tables.push(targets);
        let (mut index, scratch) =
            (self.in_register(inst.inputs[0], 0), self.spell(Operand::Register(SCRATCH[0])));
        if low != 0 {
            self.emit(&format_args!("SUB{bits}"), &[&scratch, &index, &low]);
            index = scratch;
        }
        self.emit(&"BGEU64", &[&index, &targets.len(), &self.spell(inst.inputs[1])]);
        self.emit(&"INDEX4", &[&scratch, &index, &table]);
        self.emit(&"LOADU32", &[&scratch, &format_args!("[{scratch}]")]);
        self.emit(&"JUMP", &[&scratch]);
    }
}
