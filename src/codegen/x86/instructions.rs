//! Prints a function's integer and control instructions for x86-64.
//!
//! Most x86-64 instructions overwrite one of their operands, so `c = a + b` becomes a move of `a`
//! to where `c` is worked out, then an addition of `b`.

use super::operands::{Printer, in_frame, register};
use super::registers::{R11, RAX, RCX, RDX, is_float, suffix};
use crate::codegen::code::{Inst, Label, Op, Operand, Routine, Test, Unary};
use crate::codegen::frame::INCOMING_OFFSET;
use crate::ir::{BinaryOp, Predicate};

fn binary_name(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Mul => "imul",
        BinaryOp::SDiv | BinaryOp::SRem => "idiv",
        BinaryOp::UDiv | BinaryOp::URem => "div",
        BinaryOp::LShr => "shr",
        BinaryOp::AShr => "sar",
        _ => op.name(),
    }
}

/// What follows `j` or `set` to act on an integer comparison.
fn condition(predicate: Predicate) -> &'static str {
    match predicate {
        Predicate::Eq => "e",
        Predicate::Ne => "ne",
        Predicate::SLt => "l",
        Predicate::SLe => "le",
        Predicate::SGt => "g",
        Predicate::SGe => "ge",
        Predicate::ULt => "b",
        Predicate::ULe => "be",
        Predicate::UGt => "a",
        Predicate::UGe => "ae",
        _ => unreachable!("floats are compared elsewhere"),
    }
}

impl<'p> Printer<'p, '_> {
    pub fn print(mut self) {
        let body = self.body;
        for inst in &body.compiled.list {
            self.writer.begin(body, inst);
            self.instruction(inst);
        }
        self.writer.flush_comment();
        self.writer.origin = Default::default();
        self.emit(".cfi_endproc", &[]);
        for (index, targets) in std::mem::take(&mut self.jump_tables).into_iter().enumerate() {
            let table = body.own_label(format_args!("cases{index}"));
            self.emit(".section", &[&".rodata"]);
            self.emit(".balign", &[&4]);
            self.writer.label(&table);
            for &target in targets {
                self.emit(".long", &[&format_args!("{}-{table}", body.label(target))]);
            }
        }
    }

    fn instruction(&mut self, inst: &'p Inst) {
        let input = |index: usize| inst.inputs[index];
        let output = inst.outputs.first().copied().unwrap_or_default();
        match inst.op {
            Op::Move => self.move_and_describe(output, input(0)),
            Op::Load { at, bytes, is_signed, .. } => {
                let place = self.place(input(0), at);
                match output {
                    Operand::Register(to) if is_float(to) => {
                        self.emit(
                            if bytes == 4 { "movss" } else { "movsd" },
                            &[&place, &register(to, 64)],
                        );
                    }
                    _ => self.extend(output, &place, 8 * bytes, is_signed),
                }
            }
            Op::Store { at, bytes } => {
                let place = self.place(input(0), at);
                self.store(&place, 8 * bytes, input(1));
            }
            Op::Binary(op, bits) if op.is_float() => {
                self.float_binary(op, bits, output, input(0), input(1))
            }
            Op::Binary(op, bits) if op.is_division() => {
                self.divide(op, bits, output, input(0), input(1))
            }
            Op::Binary(op, bits) => self.binary(op, bits, output, input(0), input(1)),
            Op::Index(shift) => self.index(shift, output, input(0), input(1)),
            Op::Unary(op @ (Unary::SignExtend(bits) | Unary::ZeroExtend(bits))) => {
                let from = self.readable(input(0), bits, RAX);
                self.extend(output, &from, bits, op == Unary::SignExtend(bits));
            }
            Op::Unary(op) => self.float_unary(op, output, input(0)),
            Op::Compare(test) => {
                let condition = self.compare(test, true, input(0), input(1));
                self.set(condition, output);
            }
            Op::Overflows(op) => {
                self.binary(op, 64, Operand::Register(RAX), input(0), input(1));
                self.set("o", output);
            }
            Op::Select => {
                self.load_register(RAX, input(2));
                let (if_true, answer) =
                    (self.readable(input(1), 64, RCX), self.readable(input(0), 8, RDX));
                self.emit("cmpb", &[&"$0", &answer]);
                self.emit("cmovneq", &[&if_true, &"%rax"]);
                self.copy(output, Operand::Register(RAX));
            }
            Op::Label(label) if self.body.is_used(label) => {
                self.writer.label(&self.body.label(label))
            }
            Op::Label(_) | Op::Comment => {}
            _ => self.control(inst),
        }
    }

    fn control(&mut self, inst: &'p Inst) {
        let input = |index: usize| inst.inputs[index];
        match inst.op {
            Op::Call { .. } => self.call(input(0)),
            Op::Jump => self.jump("mp", input(0)),
            Op::Branch { test, when } => {
                let condition = self.compare(test, when, input(0), input(1));
                self.jump(condition, input(2));
            }
            Op::BranchOnOverflow(op) => {
                self.binary(op, 64, inst.outputs[0], input(0), input(1));
                self.jump("o", input(2));
            }
            Op::IndirectJump => {
                let address = self.readable(input(0), 64, RAX);
                self.emit("jmp", &[&format_args!("*{address}")]);
            }
            Op::JumpTable { bits, low, ref targets } => {
                self.jump_through_table(inst, bits, low, targets)
            }
            Op::OpenFrame => {
                self.emit("pushq", &[&"%rbp"]);
                self.emit(".cfi_def_cfa_offset", &[&INCOMING_OFFSET]);
                self.emit(".cfi_offset", &[&"%rbp", &-INCOMING_OFFSET]);
                self.emit("movq", &[&"%rsp", &"%rbp"]);
                self.emit(".cfi_def_cfa_register", &[&"%rbp"]);
                let size = self.body.compiled.code.frame.size();
                if size > 0 {
                    self.emit("subq", &[&format_args!("${size}"), &"%rsp"]);
                }
            }
            Op::CloseFrame => self.emit("leave", &[]),
            Op::Return(_) => self.emit("ret", &[]),
            Op::Trap => self.emit("ud2", &[]),
            _ => unreachable!("{:?} does not outlive the shared passes", inst.op),
        }
    }

    /// Tells the unwinder of a move that saves one of the caller's registers.
    fn move_and_describe(&mut self, to: Operand, from: Operand) {
        self.copy(to, from);
        let mut saves = self.body.compiled.code.frame.saved_registers();
        if let Some((saved, offset)) = saves.find(|save| to == Operand::Spill(save.1)) {
            self.emit(".cfi_offset", &[&register(saved, 64), &(offset - INCOMING_OFFSET)]);
        }
    }

    /// Widens the low `bits` of a register or of a place in memory.
    fn extend(&mut self, output: Operand, from: &str, bits: u8, is_signed: bool) {
        let work = Self::workplace(output, &[], RAX);
        match (bits, is_signed) {
            (64, _) | (32, false) => self.sized("mov", bits, &[&from, &register(work, bits)]),
            (_, true) => {
                self.emit(&format!("movs{}q", suffix(bits)), &[&from, &register(work, 64)])
            }
            (_, false) => {
                self.emit(&format!("movz{}l", suffix(bits)), &[&from, &register(work, 32)])
            }
        }
        self.copy(output, Operand::Register(work));
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        bits: u8,
        output: Operand,
        mut left: Operand,
        mut right: Operand,
    ) {
        if op.is_commutative() && right == output {
            (left, right) = (right, left);
        }
        let work = Self::workplace(output, &[right], RAX);
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
        let operand = match right {
            Operand::Int(count) if is_shift => format!("${}", count & i64::from(bits - 1)),
            _ if is_shift => {
                self.load_register(RCX, right);
                register(RCX, 8)
            }
            _ => self.source(right, bits, RCX),
        };
        self.load_register(work, left);
        self.sized(binary_name(op), bits, &[&operand, &register(work, bits)]);
        self.copy(output, Operand::Register(work));
    }

    /// The dividend is `%rdx` and `%rax` together. They receive the remainder and the quotient.
    fn divide(&mut self, op: BinaryOp, bits: u8, output: Operand, left: Operand, right: Operand) {
        let divisor = self.readable(right, bits, RCX);
        self.load_register(RAX, left);
        match op {
            BinaryOp::UDiv | BinaryOp::URem => self.emit("xorl", &[&"%edx", &"%edx"]),
            _ => self.emit(if bits == 32 { "cltd" } else { "cqto" }, &[]),
        }
        self.sized(binary_name(op), bits, &[&divisor]);
        let is_remainder = matches!(op, BinaryOp::SRem | BinaryOp::URem);
        self.copy(output, Operand::Register(if is_remainder { RDX } else { RAX }));
    }

    fn index(&mut self, mut shift: u8, output: Operand, index: Operand, base: Operand) {
        let mut index = register(self.in_register(index, RAX), 64);
        if shift > 3 {
            self.emit("leaq", &[&format_args!("({index},{index})"), &"%rax"]);
            (index, shift) = (register(RAX, 64), shift - 1);
        }
        let place = match base {
            Operand::Int(0) => format!("(,{index},{})", 1 << shift),
            Operand::Frame(offset) => {
                format!("{},{index},{})", in_frame(offset).trim_end_matches(')'), 1 << shift)
            }
            _ => format!("({},{index},{})", register(self.in_register(base, R11), 64), 1 << shift),
        };
        let work = Self::workplace(output, &[], RAX);
        self.emit("leaq", &[&place, &register(work, 64)]);
        self.copy(output, Operand::Register(work));
    }

    /// Sets the flags. Returns the condition that holds if the test's answer is `when`.
    fn compare(&mut self, test: Test, when: bool, left: Operand, right: Operand) -> &'static str {
        let Some(opposite) = test.predicate.negated().filter(|_| !test.predicate.is_float()) else {
            return self.compare_floats(test, when, left, right);
        };
        let right = self.source(right, test.bits, RCX);
        let left = register(self.in_register(left, RAX), test.bits);
        self.sized("cmp", test.bits, &[&right, &left]);
        condition(if when { test.predicate } else { opposite })
    }

    fn set(&mut self, condition: &str, output: Operand) {
        self.emit(&format!("set{condition}"), &[&"%al"]);
        self.extend(output, "%al", 8, false);
    }

    fn jump(&mut self, condition: &str, target: Operand) {
        let Operand::Label(label) = target else { unreachable!("a jump's target is a label") };
        self.writer.line(format_args!("j{condition}"), &[&self.body.label(label)]);
    }

    fn call(&mut self, callee: Operand) {
        match callee {
            Operand::Symbol(symbol, 0) => {
                let through = if self.module[symbol].is_defined { "" } else { "@PLT" };
                self.emit("call", &[&format_args!("{}{through}", self.names[symbol])]);
            }
            Operand::Routine(Routine::Resume) => self.emit("call", &[&"_Unwind_Resume@PLT"]),
            Operand::Routine(Routine::Copy) => {
                self.emit("movq", &[&"%rdx", &"%rcx"]);
                self.writer.hint("copy %rcx bytes from (%rsi) to (%rdi)");
                self.emit("rep movsb", &[]);
            }
            Operand::Routine(Routine::Fill) => {
                self.emit("movq", &[&"%rdx", &"%rcx"]);
                self.emit("movl", &[&"%esi", &"%eax"]);
                self.writer.hint("fill %rcx bytes at (%rdi) with %al");
                self.emit("rep stosb", &[]);
            }
            _ => {
                let address = self.readable(callee, 64, R11);
                self.emit("call", &[&format_args!("*{address}")]);
            }
        }
    }

    /// The table holds each target's distance from the table itself.
    fn jump_through_table(&mut self, inst: &Inst, bits: u8, low: i64, targets: &'p [Label]) {
        let table = self.body.own_label(format_args!("cases{}", self.jump_tables.len()));
        self.jump_tables.push(targets);
        self.load_register(RAX, inst.inputs[0]);
        if low != 0 {
            self.sized("sub", bits, &[&format_args!("${low}"), &register(RAX, bits)]);
        }
        self.emit("cmpq", &[&format_args!("${}", targets.len()), &"%rax"]);
        self.jump("ae", inst.inputs[1]);
        self.emit("leaq", &[&format_args!("{table}(%rip)"), &"%rcx"]);
        self.emit("movslq", &[&"(%rcx,%rax,4)", &"%rax"]);
        self.emit("addq", &[&"%rcx", &"%rax"]);
        self.emit("jmp", &[&"*%rax"]);
    }
}
