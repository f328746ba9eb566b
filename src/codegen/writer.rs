//! What printing assembly takes on either target: lines with their origins, comments and labels.

use super::Compiled;
use super::code::{Inst, Label, Op, Operand};
use crate::diagnostics::{Origin, Role};
use crate::ir::{self, Function, LocalNames, Module};
use crate::views::MappedText;
use cranelift_entity::SecondaryMap;
use std::borrow::Cow;
use std::fmt::{self, Display, Write};

const INDENT: &str = "        ";
const MNEMONIC_WIDTH: usize = 8;
const SPACES: &str = "                                        ";
const COMMENT_COLUMN: usize = SPACES.len();

pub struct Writer<'a> {
    pub out: MappedText,
    /// Given to the lines written from now on.
    pub origin: Origin,
    comment_mark: &'static str,
    /// For the next line that is not a label.
    comment: Option<Cow<'a, str>>,
}

impl<'a> Writer<'a> {
    pub fn new(comment_mark: &'static str) -> Self {
        Writer {
            out: MappedText::default(),
            origin: Origin::default(),
            comment_mark,
            comment: None,
        }
    }

    /// Explains the next line. An explanation that is still waiting gets a line of its own.
    pub fn explain(&mut self, comment: impl Into<Cow<'a, str>>) -> &mut Self {
        self.flush_comment();
        self.comment = Some(comment.into());
        self
    }

    /// Explains the next line, unless something else does.
    pub fn hint(&mut self, comment: impl Into<Cow<'a, str>>) {
        self.comment.get_or_insert(comment.into());
    }

    pub fn flush_comment(&mut self) {
        if self.comment.is_some() {
            self.out.text.push_str(INDENT);
            self.end_line();
        }
    }

    /// An instruction or a directive.
    pub fn line(&mut self, mnemonic: impl Display, operands: &[&dyn Display]) {
        self.write_line(&mnemonic, operands);
    }

    fn write_line(&mut self, mnemonic: &dyn Display, operands: &[&dyn Display]) {
        let start = self.out.text.len();
        self.out.text.push_str(INDENT);
        let _ = write!(self.out.text, "{mnemonic}");
        for (index, operand) in operands.iter().enumerate() {
            match index {
                0 => self.pad_to(start + INDENT.len() + MNEMONIC_WIDTH),
                _ => self.out.text.push_str(", "),
            }
            let _ = write!(self.out.text, "{operand}");
        }
        if self.comment.is_some() {
            self.pad_to(start + COMMENT_COLUMN);
        }
        self.end_line();
    }

    fn pad_to(&mut self, length: usize) {
        let spaces = length.saturating_sub(self.out.text.len()).max(1);
        self.out.text.push_str(&SPACES[..spaces]);
    }

    fn end_line(&mut self) {
        if let Some(comment) = self.comment.take() {
            self.out.text.push_str(self.comment_mark);
            comment.split(['\n', '\r']).for_each(|part| self.out.text.push_str(part));
        }
        self.out.end_line(self.origin);
    }

    pub fn label(&mut self, name: &dyn Display) {
        self.flush_comment();
        self.out.line(self.origin, format_args!("{name}:"));
    }

    pub fn blank(&mut self) {
        self.out.plain("");
    }

    /// What follows belongs to an exception table.
    pub fn begin_table(&mut self) {
        self.origin = Origin { role: Role::ExceptionHandling, ..Origin::default() };
    }

    /// Prepares for the lines of an instruction: its origin, and its comment if it is one.
    pub fn begin(&mut self, body: &Body<'a>, inst: &Inst) {
        let function = body.function;
        let Some(source) = inst.source.map(|value| &function[value]) else {
            self.origin =
                if matches!(inst.op, Op::Label(_)) { Origin::default() } else { body.origin };
            return;
        };
        match (&inst.op, &source.op, &source.comment) {
            (Op::Comment, _, Some(comment)) => _ = self.explain(&**comment),
            (
                Op::Load { .. } | Op::Store { .. },
                ir::Op::Load { address, .. } | ir::Op::Store { address, .. },
                _,
            ) => {
                let slot = &function[*address];
                if matches!(slot.op, ir::Op::Alloca { .. }) && !slot.name.is_empty() {
                    self.hint(&*slot.name);
                }
            }
            _ => {}
        }
        self.origin = source.origin;
    }
}

/// A compiled function, with names for its labels.
pub struct Body<'a> {
    pub function: &'a Function,
    pub compiled: Compiled,
    pub names: LocalNames<'a>,
    /// The function's as a whole.
    pub origin: Origin,
    /// Sets its labels apart from those of other functions.
    number: usize,
    /// The labels that something refers to, each with its place among those of no IR block.
    used: SecondaryMap<Label, Option<u32>>,
}

impl<'a> Body<'a> {
    pub fn new(module: &Module, function: &'a Function, number: usize, compiled: Compiled) -> Self {
        let mut used: SecondaryMap<Label, Option<u32>> = SecondaryMap::new();
        for inst in &compiled.list {
            for input in &inst.inputs {
                if let &Operand::Label(label) = input {
                    used[label] = Some(0);
                }
            }
            if let Op::JumpTable { targets, .. } = &inst.op {
                targets.iter().for_each(|&label| used[label] = Some(0));
            }
        }
        for row in &compiled.call_sites.rows {
            let pad = row.landing.map(|landing| landing.0);
            [row.start, row.end].into_iter().chain(pad).for_each(|label| used[label] = Some(0));
        }
        let mut count = 0;
        for inst in &compiled.list {
            if let Op::Label(label) = inst.op
                && used[label].is_some()
                && compiled.code[label].source.is_none()
            {
                count += 1;
                used[label] = Some(count);
            }
        }
        let origin = Origin::new(function.span, module[function.symbol].role);
        Body { function, compiled, names: LocalNames::new(function), origin, number, used }
    }

    pub fn is_used(&self, label: Label) -> bool {
        self.used[label].is_some()
    }

    pub fn label(&self, label: Label) -> impl Display {
        fmt::from_fn(move |out| match self.compiled.code[label].source {
            Some(block) => write!(out, ".L{}.{}", self.number, self.names.block(block)),
            None => write!(out, ".L{}.{}", self.number, self.used[label].unwrap_or(0)),
        })
    }

    /// A label for something of the function's that is not a block.
    pub fn own_label(&self, name: impl Display) -> String {
        format!(".L{}_{name}", self.number)
    }
}

/// `+8`, `-8`, or nothing for 0: what follows a symbol.
pub fn signed_offset(offset: i64) -> impl Display {
    fmt::from_fn(move |out| if offset == 0 { Ok(()) } else { write!(out, "{offset:+}") })
}

/// Small numbers read best in decimal, and bit patterns in hexadecimal.
pub fn number(value: i64) -> impl Display {
    fmt::from_fn(move |out| match value.unsigned_abs() >> 53 {
        0 => out.write_str(itoa::Buffer::new().format(value)),
        _ => write!(out, "{value:#x}"),
    })
}
