//! Prints a function definition, one instruction to a line.

use super::spelling::{self, Speller};
use crate::diagnostics::Origin;
use crate::ir::*;
use crate::views::MappedText;
use std::fmt::Write;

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
            speller.params(signature, |at| format!(" %{}", self.names.value(function.params[at])));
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
            self.names.block(block).write(&mut out.text);
            out.text.push(':');
            out.end_line(Origin::default());
            self.print_instructions(block, out);
        }
        out.plain("}");
    }

    pub fn print_instructions(&self, block: Block, out: &mut MappedText) {
        for &value in &self.function[block].instructions {
            let instruction = &self.function[value];
            let mut line = Line { printer: self, out: &mut out.text };
            line.text("  ");
            if instruction.ty != Type::Void {
                line.value(value).text(" = ");
            }
            line.op(block, instruction);
            if let Some(comment) = &instruction.comment {
                line.text("  ; ").text(comment);
            }
            out.end_line(instruction.origin);
        }
    }
}

/// Appends the pieces of an instruction. Every edit prints thousands of lines, which takes twice
/// as long through `write!`.
struct Line<'a> {
    printer: &'a BodyPrinter<'a>,
    out: &'a mut String,
}

impl Line<'_> {
    fn op(&mut self, block: Block, instruction: &Instruction) -> &mut Self {
        let ty = instruction.ty;
        let volatile = |access| if access == Access::Volatile { "volatile " } else { "" };
        match instruction.op {
            Op::Alloca { shape } => {
                let align = self.printer.speller.module.shapes.slot_align(shape);
                self.text("alloca ").shape(shape).text(", align ").number(align as i64)
            }
            Op::DynamicAlloca { bytes } => self.text("alloca i8, ").typed(bytes).text(", align 16"),
            Op::Load { address, access } => {
                self.text("load ").text(volatile(access)).ty(ty).text(", ").typed(address)
            }
            Op::Store { value, address, access } => {
                self.text("store ").text(volatile(access)).all_typed(&[value, address])
            }
            Op::Field { base, shape, field, .. } => {
                self.text("getelementptr ").shape(shape).text(", ").typed(base);
                self.text(", i32 0, i32 ").number(field.into())
            }
            Op::Element { base, shape, index, .. } => {
                self.text("getelementptr ").shape(shape).text(", ").all_typed(&[base, index])
            }
            Op::Binary(op, left, right) => self.operation(op.name(), left, right),
            Op::Compare(predicate, left, right) => {
                self.text(if predicate.is_float() { "fcmp " } else { "icmp " });
                self.operation(predicate.name(), left, right)
            }
            Op::FloatNegate(value) => self.text("fneg ").typed(value),
            Op::Cast(cast, value) => {
                self.text(cast.name()).text(" ").typed(value).text(" to ").ty(ty)
            }
            Op::Select { condition, if_true, if_false } => {
                self.text("select ").all_typed(&[condition, if_true, if_false])
            }
            Op::Extract { pair, half } => {
                self.text("extractvalue ").typed(pair).text(", ").number(half.into())
            }
            Op::Insert { pair, half, value } => {
                self.text("insertvalue ").all_typed(&[pair, value]).text(", ").number(half.into())
            }
            Op::Phi(ref entries) => self.text("phi ").ty(ty).text(" ").phi_entries(block, entries),
            Op::Call(ref call) => self.text("call ").call(call),
            Op::Intrinsic(intrinsic, ref args) => {
                self.text("call ")
                    .ty(ty)
                    .text(" @")
                    .text(intrinsic.name())
                    .text("(")
                    .all_typed(args);
                self.text(if spelling::takes_volatile(intrinsic) { ", i1 false)" } else { ")" })
            }
            Op::LandingPad { cleanup, ref clauses } => {
                self.text("landingpad ").ty(ty).text(if cleanup { " cleanup" } else { "" });
                clauses.iter().fold(self, Self::clause)
            }
            Op::Jump(target) => self.text("br ").label(target),
            Op::Branch { condition, if_true, if_false } => {
                self.text("br ").typed(condition).text(", ").list([if_true, if_false], Self::label)
            }
            Op::Switch { value, default, ref cases } => {
                self.text("switch ").typed(value).text(", ").label(default).text(" [");
                let ty = self.printer.function[value].ty;
                for &(case, target) in cases {
                    self.text(" ").ty(ty).text(" ").integer(ty, case).text(", ").label(target);
                }
                self.text(" ]")
            }
            Op::IndirectJump { address, ref targets } => {
                self.text("indirectbr ").typed(address).text(", [");
                self.list(targets.iter().copied(), Self::label).text("]")
            }
            Op::Invoke { ref call, normal, unwind } => self
                .text("invoke ")
                .call(call)
                .text(" to ")
                .label(normal)
                .text(" unwind ")
                .label(unwind),
            Op::Return(Some(value)) => self.text("ret ").typed(value),
            Op::Return(None) => self.text("ret void"),
            Op::Resume(value) => self.text("resume ").typed(value),
            Op::Unreachable => self.text("unreachable"),
            _ => unreachable!("constants and parameters stand in no block"),
        }
    }

    fn operation(&mut self, name: &str, left: Value, right: Value) -> &mut Self {
        self.text(name).text(" ").typed(left).text(", ").value(right)
    }

    /// LLVM wants an entry for each edge, where we keep one for each predecessor.
    fn phi_entries(&mut self, block: Block, entries: &[(Block, Value)]) -> &mut Self {
        let function = self.printer.function;
        let edges = entries.iter().flat_map(|&entry| {
            let edges = function.successors(entry.0).into_iter().filter(move |&to| to == block);
            edges.map(move |_| entry)
        });
        self.list(edges, |line, (from, value)| {
            line.text("[ ").value(value).text(", ").block(from).text(" ]")
        })
    }

    fn call(&mut self, call: &Call) -> &mut Self {
        let signature = &call.signature;
        self.ty(signature.result).text(" ");
        if signature.variadic_after.is_some() {
            self.text("(");
            for param in signature.fixed_params() {
                self.ty(param.ty).text(", ");
            }
            self.text("...) ");
        }
        self.value(call.callee).text("(");
        self.list(call.args.iter().zip(&signature.params), |line, (&arg, &param)| {
            line.printer.speller.write_param(line.out, param);
            line.text(" ").value(arg)
        });
        self.text(")")
    }

    fn clause(&mut self, clause: &Clause) -> &mut Self {
        match clause {
            Clause::Catch(None) => self.text(" catch ptr null"),
            Clause::Catch(Some(descriptor)) => self.text(" catch ptr ").symbol(*descriptor),
            Clause::Filter(allowed) if allowed.is_empty() => {
                self.text(" filter [0 x ptr] zeroinitializer")
            }
            Clause::Filter(allowed) => {
                self.text(" filter [").number(allowed.len() as i64).text(" x ptr] [");
                self.list(allowed, |line, &descriptor| line.text("ptr ").symbol(descriptor))
                    .text("]")
            }
        }
    }

    fn value(&mut self, value: Value) -> &mut Self {
        let function = self.printer.function;
        match function[value].op {
            Op::Int(number) => self.integer(function[value].ty, number),
            Op::Float(bits) => self.text(&spelling::float(function[value].ty, bits)),
            Op::Address(symbol) => self.symbol(symbol),
            Op::BlockAddress(block) => {
                self.text("blockaddress(").symbol(function.symbol).text(", ").block(block).text(")")
            }
            Op::ConstantPair(first, second) => {
                self.text("{ ").all_typed(&[first, second]).text(" }")
            }
            Op::Undef => self.text("undef"),
            _ => {
                self.printer.names.value(value).write(self.text("%").out);
                self
            }
        }
    }

    fn typed(&mut self, value: Value) -> &mut Self {
        self.ty(self.printer.function[value].ty).text(" ").value(value)
    }

    fn all_typed(&mut self, values: &[Value]) -> &mut Self {
        self.list(values.iter().copied(), Self::typed)
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(self.text(if index == 0 { "" } else { ", " }), item);
        }
        self
    }

    fn label(&mut self, block: Block) -> &mut Self {
        self.text("label ").block(block)
    }

    fn block(&mut self, block: Block) -> &mut Self {
        self.printer.names.block(block).write(self.text("%").out);
        self
    }

    fn symbol(&mut self, symbol: Symbol) -> &mut Self {
        self.text(self.printer.speller.symbol(symbol))
    }

    fn shape(&mut self, shape: Shape) -> &mut Self {
        self.text(self.printer.speller.shape(shape))
    }

    fn ty(&mut self, ty: Type) -> &mut Self {
        self.text(&ty.name())
    }

    fn integer(&mut self, ty: Type, number: i64) -> &mut Self {
        spelling::write_integer(self.out, ty, number);
        self
    }

    fn number(&mut self, number: i64) -> &mut Self {
        self.integer(Type::I64, number)
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }
}
