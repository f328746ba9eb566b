//! The instructions at which the debugger may stop, and how control can reach each.
//!
//! Stepping by line need not watch every instruction: the line can only change where the line table
//! changes, at the target of a jump, and after a call. Relocations give away the targets.

use super::Breakpoint;
use super::functions::{Compiled, Functions, PYTHON_MODULE, is_hand_written, source_name};
use crate::diagnostics::{Files, Role, Span};
use crate::ir::RAISED_FLAG;
use crate::isa::Isa;
use crate::isa::semantics::{Instance, MicroOp, Slot, Value, slot};
use crate::pipeline::Program;
use crate::toolchain::{Binary, Function, Line};

/// What an instruction does to the flow of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// It may go on to the next.
    Onward,
    Call,
    Return,
    Away,
}

/// A source line. An instruction of the runtime counts as a line of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLine {
    Known { file: u32, line: u32 },
    Runtime { offset: u32 },
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub offset: u32,
    /// The offset of its function.
    pub function: u32,
    /// Nothing in a prologue, or where no source stands behind it.
    pub line: Option<SourceLine>,
    /// The breakpoint that would stop on its line.
    pub place: Option<Breakpoint>,
    pub role: Role,
    pub flow: Flow,
    pub framed: bool,
    /// The bytes that a variadic function has reserved above its frame, for its arguments.
    pub reserved: i64,
    /// How many inlined calls it is inside.
    pub inlined: i64,
    pub hand_written: bool,
    pub follows_call: bool,
    /// Whether the line or the frame may be another than at the instruction run before it.
    pub may_start_line: bool,
    /// Whether some other line leads here, by a jump or by running on.
    pub enters_line: bool,
    /// Whether coming back to it starts its line anew: it is the first of a function, or of a loop
    /// that lies wholly on its line.
    pub starts_loop: bool,
}

pub struct Sites {
    /// In order of offset.
    pub all: Vec<Site>,
    pub includes_runtime: bool,
    /// Under flags, each instruction that may raise the flag, in the runtime too, and the register
    /// that it stores there.
    pub throws: Vec<(u32, Slot)>,
}

impl Sites {
    pub fn new(program: &Program, functions: &Functions, includes_runtime: bool) -> Sites {
        let mut sites = Sites { all: Vec::new(), includes_runtime, throws: flag_raisers(program) };
        for function in program.binary.functions.iter().filter(|it| includes_runtime || !it.library)
        {
            sites.add_function(program, function, functions.compiled(program, function));
        }
        sites.follow_jumps(&program.binary);
        sites
    }

    pub fn at(&self, offset: u32) -> Option<&Site> {
        self.covering(offset).map(|index| &self.all[index]).filter(|site| site.offset == offset)
    }

    /// The index of the last site at or before `offset`.
    pub fn covering(&self, offset: u32) -> Option<usize> {
        self.all.partition_point(|site| site.offset <= offset).checked_sub(1)
    }

    /// The first line with code at or after a breakpoint's.
    pub fn land(&self, wanted: Breakpoint) -> Option<Breakpoint> {
        let places = self.all.iter().filter_map(|site| site.place);
        places
            .filter(|place| place.file == wanted.file && place.line >= wanted.line)
            .min_by_key(|it| it.line)
    }

    /// Where a breakpoint stops. Exception handling counts only on a line that has nothing else.
    pub fn entries(&self, breakpoint: Breakpoint) -> impl Iterator<Item = &Site> {
        let on_line = self.all.iter().filter(move |site| site.place == Some(breakpoint));
        let entries = on_line.filter(|site| site.enters_line || site.starts_loop);
        let has_own_code = entries.clone().any(|site| site.role == Role::Program);
        entries.filter(move |site| site.role == Role::Program || !has_own_code)
    }

    fn add_function(&mut self, program: &Program, function: &Function, compiled: Option<Compiled>) {
        let (binary, hand_written) = (&program.binary, is_hand_written(program, function));
        let (mut offset, mut in_prologue) = (function.range.start, true);
        let mut previous: Option<Site> = None;
        let mut has_had_line = false;
        let (mut reserved, mut most_reserved) = (0, 0);
        while offset < function.range.end {
            let row = binary.line_at(offset).copied().unwrap_or_default();
            let decoded = lower(&program.isa, binary, offset)
                .filter(|_| !hand_written || row.offset == offset);
            let Some((length, ops)) = decoded else {
                // Data among the instructions ends at the next row.
                let next_row = binary.lines().partition_point(|line| line.offset <= offset);
                offset = binary.lines().get(next_row).map_or(u32::MAX, |line| line.offset);
                continue;
            };
            reserved = if row.framed { most_reserved } else { reserved };
            in_prologue &=
                compiled.is_some_and(|compiled| is_prologue(&program.files, compiled, row.span));
            let line = source_line(function, &row, offset).filter(|_| !in_prologue);
            let runs_on = previous.filter(|site| matches!(site.flow, Flow::Onward | Flow::Call));
            let follows_call = previous.is_some_and(|site| site.flow == Flow::Call);
            let is_new_line = runs_on.is_none_or(|site| site.line != line);
            previous = Some(
                *self.all.push_mut(Site {
                    offset,
                    function: function.range.start,
                    line,
                    place: (line.is_some() && !row.span.is_none())
                        .then_some(Breakpoint { file: row.span.file, line: row.line }),
                    role: row.role,
                    flow: flow(&ops),
                    framed: row.framed,
                    reserved,
                    inlined: binary.source_frames(offset).count() as i64 - 1,
                    hand_written,
                    follows_call,
                    may_start_line: is_new_line || follows_call,
                    enters_line: is_new_line
                        && (runs_on.is_some() || previous.is_none() || hand_written),
                    starts_loop: line.is_some() && !has_had_line,
                }),
            );
            has_had_line |= line.is_some();
            if !row.framed && !hand_written {
                reserved = reserved.wrapping_add(stack_growth(&ops));
                most_reserved = most_reserved.max(reserved);
            }
            offset += length;
        }
    }

    fn follow_jumps(&mut self, binary: &Binary) {
        // For each site, the first of the unbroken run of sites that share its line.
        let mut run_starts = Vec::with_capacity(self.all.len());
        for run in self.all.chunk_by(|first, second| first.line == second.line) {
            run_starts.extend(std::iter::repeat_n(run_starts.len(), run.len()));
        }
        for (from, to) in binary.addresses() {
            let Some(target) = self.covering(to).filter(|&index| self.all[index].offset == to)
            else {
                continue;
            };
            let function = binary.function_at(from).map(|function| function.range.start);
            let source =
                self.covering(from).filter(|&index| Some(self.all[index].function) == function);
            let is_same_line =
                source.is_some_and(|source| self.all[source].line == self.all[target].line);
            let site = &mut self.all[target];
            site.may_start_line = true;
            match source {
                Some(source) if is_same_line => {
                    site.starts_loop |= (run_starts[source]..=source).contains(&target)
                }
                Some(_) => site.enters_line = true,
                None => site.enters_line |= run_starts[target] == target,
            }
        }
    }
}

fn source_line(function: &Function, row: &Line, offset: u32) -> Option<SourceLine> {
    if function.library {
        return Some(SourceLine::Runtime { offset });
    }
    (row.line != 0).then_some(SourceLine::Known { file: row.file, line: row.line })
}

/// The code that opens a frame and stores the parameters. Until it ends, variables hold nothing.
fn is_prologue(files: &Files, compiled: Compiled, span: Span) -> bool {
    let (symbol, text) = (&compiled.module[compiled.function.symbol].name, files.text(span));
    // A Python program of one line has the same span as its only statement.
    let is_statement = symbol == PYTHON_MODULE && !text.contains('\n');
    let mut parameters = compiled.function.variables.iter().filter(|(_, it)| it.is_parameter);
    span.is_none()
        || span == compiled.function.span && !is_statement
        || source_name(symbol).rsplit('.').next() == Some(text)
        || parameters.any(|(_, parameter)| span.contains(parameter.span))
}

/// The length and the micro-operations of the instruction at `offset`.
pub fn lower(isa: &Isa, binary: &Binary, offset: u32) -> Option<(u32, Vec<MicroOp>)> {
    let decoded = isa.decode(binary.text.get(offset as usize..)?).ok()?;
    let (constants, length) = (decoded.constants, decoded.length);
    let instance = Instance { fields: &decoded.values, constants, address: offset.into(), length };
    let ops = isa[decoded.rule].semantics.as_ref().map(|semantics| semantics.lower(&instance));
    Some((length, ops.unwrap_or_default().into_vec()))
}

pub fn flow(ops: &[MicroOp]) -> Flow {
    match ops.last() {
        Some(MicroOp::Jump { .. }) if ops.iter().any(|op| op.written() == Some(slot::RA)) => {
            Flow::Call
        }
        Some(MicroOp::Jump { target: Value::Slot(slot::RA) }) => Flow::Return,
        Some(MicroOp::Jump { .. } | MicroOp::Trap { condition: Value::Constant(1..) }) => {
            Flow::Away
        }
        _ => Flow::Onward,
    }
}

/// Finds the stores to the flags scheme's flag, apart from those that put back a saved copy of it.
fn flag_raisers(program: &Program) -> Vec<(u32, Slot)> {
    let (isa, binary) = (&program.isa, &program.binary);
    let Some(flag) = binary.symbol(RAISED_FLAG) else { return Vec::new() };
    let uses = binary.addresses().filter(|&(_, target)| target == flag);
    let raisers = uses.filter_map(|(operand, _)| {
        let store = operand.checked_sub(isa.word_bytes())?;
        let (length, ops) = lower(isa, binary, store)?;
        let [MicroOp::Store { from: Value::Slot(stored @ 1..), .. }] = ops[..] else { return None };
        let before = store.checked_sub(length).and_then(|offset| lower(isa, binary, offset));
        let restores =
            matches!(before.unwrap_or_default().1[..], [MicroOp::Load { to, .. }] if to == stored);
        (!restores).then_some((store, stored))
    });
    raisers.collect()
}

/// How many bytes an instruction takes off `SP` by plain arithmetic.
fn stack_growth(ops: &[MicroOp]) -> i64 {
    match *ops {
        [
            MicroOp::Binary {
                op,
                to: slot::SP,
                left: Value::Slot(slot::SP),
                right: Value::Constant(bytes),
            },
        ] => op.apply(0, bytes).map_or(0, |change| (change as i64).wrapping_neg()),
        _ => 0,
    }
}
