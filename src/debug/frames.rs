//! The calls in progress with their variables and slots, and the program's globals.

use super::c_values::integer;
use super::functions::{Compiled, is_hand_written, source_name};
use super::reader::{Reader, UNREADABLE, register_name, summary};
use super::{Cell, FrameView, SlotView, SourcePosition};
use crate::codegen::SlotKind;
use crate::diagnostics::Span;
use crate::ir::Variable;
use crate::isa::semantics::slot;
use crate::toolchain::{Function, PlacedSymbol, Segment, SourceFrame};
use rustc_hash::FxHashMap;

const MOST_FRAMES: usize = 40;
/// How many of a frame's slots, or of the words on a hand-written program's stack, are shown.
const MOST_SLOTS: usize = 200;

/// One call in progress.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The function whose code runs, and the one in the source, which may be inlined into it.
    pub function: &'a Function,
    pub name: &'a str,
    pub compiled: Option<Compiled<'a>>,
    /// The offset of its next instruction, which in a caller is the one after the call.
    pub next: u32,
    pub source: Option<SourcePosition>,
    pub frame_pointer: Option<u64>,
}

impl Call<'_> {
    /// Whether it stands inside a stretch of its source.
    pub fn is_in(&self, text: Span) -> bool {
        self.source
            .is_some_and(|source| text.contains(Span { end: source.span.start, ..source.span }))
    }
}

impl<'a> Reader<'a> {
    /// Innermost first. The runtime's calls, and the wrappers that no source stands behind, are left
    /// out unless asked for.
    pub fn calls(&self, with_runtime: bool) -> Vec<Call<'a>> {
        let mut calls: Vec<Call> = Vec::new();
        for (index, frame) in self.machine.call_frames().enumerate() {
            let offset = self.offset(frame.address);
            let Some(function) = self.program.binary.function_at(offset) else { continue };
            let compiled = self.functions.compiled(self.program, function);
            let is_hidden =
                function.library || compiled.is_some_and(|it| it.function.span.is_none());
            if with_runtime || !is_hidden {
                let (next, position) =
                    (offset + u32::from(index > 0), self.source_at(offset, function));
                calls.extend(self.program.binary.source_frames(offset).map(
                    |SourceFrame { function: name, line, span, .. }| {
                        let source = position.map(|it| {
                            if span.is_none() { it } else { SourcePosition { span, line, ..it } }
                        });
                        Call { function, name, compiled: None, next, source, frame_pointer: None }
                    },
                ));
                // The frame belongs to the outermost of them.
                if let Some(owner) = calls.last_mut() {
                    (owner.compiled, owner.frame_pointer) = (compiled, frame.frame_pointer);
                }
            }
            // Nothing says where hand-written code keeps its return address.
            if is_hand_written(self.program, function) {
                break;
            }
        }
        calls
    }

    /// An instruction with no source of its own borrows that of the nearest one before it.
    pub fn source_at(&self, offset: u32, function: &Function) -> Option<SourcePosition> {
        let lines = self.program.binary.lines();
        let before = &lines[..lines.partition_point(|line| line.offset <= offset)];
        let mut rows = before.iter().rev().take_while(|line| line.offset >= function.range.start);
        let (unit, assembly_line) =
            (self.program.units.get(function.object as usize)?.file, before.last()?.assembly_line);
        rows.find(|row| !row.span.is_none()).map(|row| SourcePosition {
            span: row.span,
            line: row.line,
            unit,
            assembly_line,
        })
    }

    /// The frames to draw, and how many are left out before the last.
    pub fn frames(&mut self, calls: &[Call<'a>]) -> (Vec<FrameView>, u32) {
        let hidden = calls.len().saturating_sub(MOST_FRAMES);
        let shown =
            calls.iter().take(MOST_FRAMES - 1).chain(calls.iter().skip(MOST_FRAMES - 1 + hidden));
        (shown.map(|call| self.frame(call)).collect(), hidden as u32)
    }

    fn frame(&mut self, call: &Call<'a>) -> FrameView {
        let mut frame = FrameView {
            function: source_name(call.name),
            in_runtime: call.function.library,
            source: call.source,
            frame_pointer: call.frame_pointer.map(|address| address as u32),
            variables: Vec::new(),
            slots: Vec::new(),
        };
        if is_hand_written(self.program, call.function) {
            frame.slots = self.stack_words();
        } else if let Some(base) = call.frame_pointer {
            let record = [("return address", 8), ("saved FP", 0)];
            frame
                .slots
                .extend(record.map(|(name, offset)| self.slot(name.to_owned(), base, offset, 8)));
            if let Some(compiled) = call.compiled {
                frame.variables = self.variables(call, compiled, base);
                frame.slots.extend(self.slots(compiled, base, &frame.variables));
                frame.slots.sort_by_key(|slot| -slot.offset);
            }
        }
        frame
    }

    fn variables(&mut self, call: &Call, compiled: Compiled<'a>, base: u64) -> Vec<Cell> {
        let all = compiled.function.variables.iter();
        let mut visible: Vec<_> =
            all.filter(|(_, it)| it.is_parameter || call.is_in(it.scope)).collect();
        visible.sort_by_key(|(_, variable)| !variable.is_parameter);
        self.parts(visible.len() as u64, |this, index| {
            let (value, variable) = visible[index as usize];
            let address = base.wrapping_add_signed(compiled.layout.offset_of(*value)?.into());
            this.variable(compiled.module, &variable.name, variable.ty, address)
        })
    }

    fn slots(&self, compiled: Compiled, base: u64, variables: &[Cell]) -> Vec<SlotView> {
        let slots = compiled.layout.slots.iter().take(MOST_SLOTS).map(|slot| {
            let name = match slot.kind {
                SlotKind::SavedRegister(number) => format!("saved {}", register_name(number)),
                _ if slot.name.is_empty() => "temporary".to_owned(),
                _ => slot.name.clone(),
            };
            let view = self.slot(name, base, slot.offset, slot.bytes);
            match variables.iter().find(|variable| variable.address == view.address) {
                Some(variable) => {
                    SlotView { name: variable.name.clone(), text: variable.text.clone(), ..view }
                }
                None => view,
            }
        });
        slots.collect()
    }

    fn slot(&self, name: String, base: u64, offset: i32, size: u32) -> SlotView {
        let address = base.wrapping_add_signed(offset.into());
        SlotView {
            name,
            offset,
            address: address as u32,
            size,
            text: self.raw(address, size.into()),
        }
    }

    /// Memory of no known type, word by word.
    fn raw(&self, address: u64, size: u64) -> String {
        let words = (0..size).step_by(8).map(|offset| {
            let bytes = (size - offset).min(8);
            match self.unsigned(address.wrapping_add(offset), bytes) {
                Some(word) if bytes == 8 => self.word_text(word),
                Some(part) => integer(part, 8 * bytes as u32, true),
                None => UNREADABLE.to_owned(),
            }
        });
        if size <= 8 { summary("", words, "") } else { summary("{", words, "}") }
    }

    /// A word as an address if it could be one, and otherwise as a number.
    pub fn word_text(&self, word: u64) -> String {
        match self.program.binary.function_at(self.offset(word)) {
            Some(function) => format!("{word:#x} (in {})", source_name(&function.name)),
            None if self.machine.read(word, 1).is_some() => format!("{word:#x}"),
            None => (word as i64).to_string(),
        }
    }

    /// What hand-written code has pushed, with offsets from `SP`.
    fn stack_words(&self) -> Vec<SlotView> {
        let stack_pointer = self.register(slot::SP);
        let count = self.first_stack_pointer.saturating_sub(stack_pointer) / 8;
        let offsets = (0..count.min(MOST_SLOTS as u64) as i32).rev().map(|index| 8 * index);
        offsets.map(|offset| self.slot(format!("{offset}[SP]"), stack_pointer, offset, 8)).collect()
    }

    pub fn globals(&mut self) -> Vec<Cell> {
        let program = self.program;
        let symbols = program.binary.symbols.iter().filter(|symbol| !symbol.library);
        let offsets: FxHashMap<_, _> =
            symbols.map(|it| ((it.object as usize, it.name.as_str()), it.offset)).collect();
        let mut variables: Vec<(_, &Variable, u32)> = Vec::new();
        for (object, unit) in program.units.iter().enumerate() {
            let Some((module, _)) = &unit.compiled else { continue };
            variables.extend(module.globals.iter().filter_map(|global| {
                let offset = offsets.get(&(object, module[global.symbol].name.as_str()))?;
                Some((module, global.variable.as_ref()?, *offset))
            }));
        }
        variables.sort_by_key(|(_, variable, _)| variable.span);
        let mut cells = self.parts(variables.len() as u64, |this, index| {
            let (module, variable, offset) = variables[index as usize];
            this.variable(
                module,
                &variable.name,
                variable.ty,
                this.machine.load_address() + u64::from(offset),
            )
        });
        let symbols = &program.binary.symbols;
        let is_data_label = |symbol: &PlacedSymbol| {
            symbol.segment >= Segment::Data
                && program
                    .units
                    .get(symbol.object as usize)
                    .is_some_and(|unit| unit.compiled.is_none())
        };
        let labels: Vec<_> =
            (0..symbols.len()).filter(|&index| is_data_label(&symbols[index])).collect();
        cells.extend(self.parts(labels.len() as u64, |this, index| {
            this.labelled_data(&symbols[labels[index as usize]..])
        }));
        cells
    }

    /// Hand-written data has no type. It runs to the next label, and is shown in 4-byte words if it
    /// is a whole number of them.
    fn labelled_data(&self, symbols: &[PlacedSymbol]) -> Option<Cell> {
        let (label, sections) = (&symbols[0], &self.program.binary.sections);
        let section = sections.iter().find(|section| section.range.contains(&label.offset))?;
        let next = symbols.iter().map(|symbol| symbol.offset).find(|&offset| offset > label.offset);
        let size = u64::from(next.unwrap_or(u32::MAX).min(section.range.end) - label.offset);
        let (unit, directive) = if size.is_multiple_of(4) { (4, "DD") } else { (1, "DB") };
        let address = self.machine.load_address() + u64::from(label.offset);
        let values = (0..size / unit).map(|index| self.raw(address + index * unit, unit));
        Some(Cell {
            name: label.name.clone(),
            type_name: directive.to_owned(),
            address: address as u32,
            text: summary("", values, ""),
            ..Cell::default()
        })
    }
}
