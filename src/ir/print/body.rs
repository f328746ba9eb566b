//! Prints a function definition, one instruction to a line.

use super::spelling::{self, Speller};
use crate::diagnostics::Origin;
use crate::ir::*;
use crate::views::MappedText;
use std::fmt::{self, Display, Write};

pub struct BodyPrinter<'a> {
    speller: &'a Speller<'a>,
    function: &'a Function,
    names: LocalNames<'a>,
}

impl<'a> BodyPrinter<'a> {
    pub fn new(speller: &'a Speller<'a>, function: &'a Function) -> Self {
        BodyPrinter { speller, function, names: LocalNames::new(function) }
    }

    pub fn print(&self, out: &mut MappedText) {
        let (speller, function) = (self.speller, self.function);
        let declaration = &speller.module[function.symbol];
        let signature = speller.module.signature(function.symbol);
        let params =
            speller.params(signature, |at| format!(" {}", self.value(function.params[at])));
        let _ = write!(
            out.text,
            "define {}{} {}({params}){}",
            spelling::linkage(declaration.linkage),
            signature.result,
            speller.symbol(function.symbol),
            speller.attributes(function.symbol),
        );
        if let Some(personality) = function.personality {
            let _ = write!(out.text, " personality ptr {}", speller.symbol(personality));
        }
        out.line(Origin::new(function.span, declaration.role), " {");
        for &block in &function.layout {
            out.plain(format_args!("{}:", self.names.block(block)));
            self.print_instructions(block, out);
        }
        out.plain("}");
    }

    pub fn print_instructions(&self, block: Block, out: &mut MappedText) {
        for &value in &self.function[block].instructions {
            let instruction = &self.function[value];
            out.text.push_str("  ");
            if instruction.ty != Type::Void {
                let _ = write!(out.text, "{} = ", self.value(value));
            }
            let _ = self.write_op(&mut out.text, block, instruction);
            if let Some(comment) = &instruction.comment {
                let _ = write!(out.text, "  ; {comment}");
            }
            out.end_line(instruction.origin);
        }
    }

    fn write_op(&self, out: &mut String, block: Block, instruction: &Instruction) -> fmt::Result {
        let ty = instruction.ty;
        let (typed, label) = (|value| self.typed(value), |block| self.label(block));
        let shape = |shape| self.speller.shape(shape);
        let volatile = |access| if access == Access::Volatile { "volatile " } else { "" };
        match instruction.op {
            Op::Alloca { shape: slot } => {
                let align = self.speller.module.shapes.slot_align(slot);
                write!(out, "alloca {}, align {align}", shape(slot))
            }
            Op::DynamicAlloca { bytes } => write!(out, "alloca i8, {}, align 16", typed(bytes)),
            Op::Load { address, access } => {
                write!(out, "load {}{ty}, {}", volatile(access), typed(address))
            }
            Op::Store { value, address, access } => {
                write!(out, "store {}{}, {}", volatile(access), typed(value), typed(address))
            }
            Op::Field { base, shape: record, field, .. } => {
                write!(out, "getelementptr {}, {}, i32 0, i32 {field}", shape(record), typed(base))
            }
            Op::Element { base, shape: element, index, .. } => {
                write!(out, "getelementptr {}, {}, {}", shape(element), typed(base), typed(index))
            }
            Op::Binary(op, left, right) => {
                write!(out, "{} {}, {}", op.name(), typed(left), self.value(right))
            }
            Op::Compare(predicate, left, right) => {
                let kind = if predicate.is_float() { "fcmp" } else { "icmp" };
                write!(out, "{kind} {} {}, {}", predicate.name(), typed(left), self.value(right))
            }
            Op::FloatNegate(value) => write!(out, "fneg {}", typed(value)),
            Op::Cast(cast, value) => write!(out, "{} {} to {ty}", cast.name(), typed(value)),
            Op::Select { condition, if_true, if_false } => {
                write!(out, "select {}, {}, {}", typed(condition), typed(if_true), typed(if_false))
            }
            Op::Extract { pair, half } => write!(out, "extractvalue {}, {half}", typed(pair)),
            Op::Insert { pair, half, value } => {
                write!(out, "insertvalue {}, {}, {half}", typed(pair), typed(value))
            }
            Op::Phi(ref entries) => self.write_phi(out, block, ty, entries),
            Op::Call(ref call) => self.write_call(out, "call", call),
            Op::Intrinsic(intrinsic, ref args) => {
                write!(out, "call {ty} @{}(", intrinsic.name())?;
                write_list(out, args.iter().map(|&arg| typed(arg)))?;
                out.write_str(if spelling::takes_volatile(intrinsic) { ", i1 false)" } else { ")" })
            }
            Op::LandingPad { cleanup, ref clauses } => {
                write!(out, "landingpad {ty}{}", if cleanup { " cleanup" } else { "" })?;
                clauses.iter().try_for_each(|clause| self.write_clause(out, clause))
            }
            Op::Jump(target) => write!(out, "br {}", label(target)),
            Op::Branch { condition, if_true, if_false } => {
                write!(out, "br {}, {}, {}", typed(condition), label(if_true), label(if_false))
            }
            Op::Switch { value, default, ref cases } => {
                write!(out, "switch {}, {} [", typed(value), label(default))?;
                let ty = self.function[value].ty;
                for &(case, target) in cases {
                    write!(out, " {ty} {}, {}", spelling::integer(ty, case), label(target))?;
                }
                out.write_str(" ]")
            }
            Op::IndirectJump { address, ref targets } => {
                write!(out, "indirectbr {}, [", typed(address))?;
                write_list(out, targets.iter().map(|&target| label(target)))?;
                out.write_str("]")
            }
            Op::Invoke { ref call, normal, unwind } => {
                self.write_call(out, "invoke", call)?;
                write!(out, " to {} unwind {}", label(normal), label(unwind))
            }
            Op::Return(Some(value)) => write!(out, "ret {}", typed(value)),
            Op::Return(None) => out.write_str("ret void"),
            Op::Resume(value) => write!(out, "resume {}", typed(value)),
            Op::Unreachable => out.write_str("unreachable"),
            _ => unreachable!("constants and parameters stand in no block"),
        }
    }

    /// LLVM wants an entry for each edge, where we keep one for each predecessor.
    fn write_phi(
        &self,
        out: &mut String,
        block: Block,
        ty: Type,
        entries: &[(Block, Value)],
    ) -> fmt::Result {
        write!(out, "phi {ty} ")?;
        let edges = entries.iter().flat_map(|&(from, value)| {
            let targets = self.function.successors(from).into_iter();
            let (value, from) = (self.value(value), self.names.block(from));
            let entry = format!("[ {value}, %{from} ]");
            std::iter::repeat_n(entry, targets.filter(|&target| target == block).count())
        });
        write_list(out, edges)
    }

    fn write_call(&self, out: &mut String, keyword: &str, call: &Call) -> fmt::Result {
        let signature = &call.signature;
        write!(out, "{keyword} {} ", signature.result)?;
        if signature.variadic_after.is_some() {
            let fixed = signature.fixed_params().iter().map(|param| param.ty.to_string());
            out.write_str("(")?;
            write_list(out, fixed.chain(["...".to_owned()]))?;
            out.write_str(") ")?;
        }
        write!(out, "{}(", self.value(call.callee))?;
        for (index, (&arg, &param)) in call.args.iter().zip(&signature.params).enumerate() {
            out.write_str(if index == 0 { "" } else { ", " })?;
            self.speller.write_param(out, param);
            write!(out, " {}", self.value(arg))?;
        }
        out.write_str(")")
    }

    fn write_clause(&self, out: &mut String, clause: &Clause) -> fmt::Result {
        let descriptor = |&symbol: &Symbol| format!("ptr {}", self.speller.symbol(symbol));
        match clause {
            Clause::Catch(None) => out.write_str(" catch ptr null"),
            Clause::Catch(Some(symbol)) => write!(out, " catch {}", descriptor(symbol)),
            Clause::Filter(allowed) if allowed.is_empty() => {
                out.write_str(" filter [0 x ptr] zeroinitializer")
            }
            Clause::Filter(allowed) => {
                write!(out, " filter [{} x ptr] [", allowed.len())?;
                write_list(out, allowed.iter().map(descriptor))?;
                out.write_str("]")
            }
        }
    }

    fn label(&self, block: Block) -> impl Display {
        let name = self.names.block(block);
        fmt::from_fn(move |out| write!(out, "label %{name}"))
    }

    fn typed(&self, value: Value) -> impl Display {
        fmt::from_fn(move |out| self.write_typed(out, value))
    }

    fn value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |out| self.write_value(out, value))
    }

    fn write_typed(&self, out: &mut fmt::Formatter, value: Value) -> fmt::Result {
        self.function[value].ty.fmt(out)?;
        out.write_str(" ")?;
        self.write_value(out, value)
    }

    fn write_value(&self, out: &mut fmt::Formatter, value: Value) -> fmt::Result {
        let ty = self.function[value].ty;
        match self.function[value].op {
            Op::Int(number) => spelling::integer(ty, number).fmt(out),
            Op::Float(bits) => out.write_str(&spelling::float(ty, bits)),
            Op::Address(symbol) => out.write_str(self.speller.symbol(symbol)),
            Op::BlockAddress(block) => {
                let function = self.speller.symbol(self.function.symbol);
                write!(out, "blockaddress({function}, %{})", self.names.block(block))
            }
            Op::ConstantPair(first, second) => {
                write!(out, "{{ {}, {} }}", self.typed(first), self.typed(second))
            }
            Op::Undef => out.write_str("undef"),
            _ => {
                out.write_str("%")?;
                self.names.value(value).fmt(out)
            }
        }
    }
}

fn write_list(out: &mut String, items: impl Iterator<Item = impl Display>) -> fmt::Result {
    for (index, item) in items.enumerate() {
        write!(out, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    Ok(())
}
