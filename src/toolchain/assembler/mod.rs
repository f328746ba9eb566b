//! Assembles one file into an object, in a single pass.
//!
//! Each line is a directive, or is matched against the description's forms. Its size is settled by
//! the end of the line, so a label's offset is known where it stands. An expression that cannot be
//! evaluated yet leaves zeros, and is tried again at the end of the file. What is still an address
//! then becomes a relocation, for the linker.

mod directives;
mod evaluate;
mod expression;
mod finish;
mod instructions;
mod scan;
mod source;
mod store;
mod symbols;

pub use directives::help_for;
pub(super) use evaluate::{Value, run};
pub(super) use expression::{Step, StepKind};
pub use scan::spell;
pub use source::Source;
pub(super) use symbols::Symbols;

use super::{Object, Section, Segment};
use crate::diagnostics::{Diagnostic, Files, Span, limits, sort_by_place};
use crate::isa::{Form, Isa, Piece, leading_word};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;
use store::Deferred;
use symbols::{State, SymbolId};

pub fn assemble(isa: &Isa, files: &Files, source: Source) -> Result<Object, Vec<Diagnostic>> {
    Assembler::new(isa, files, source, None).assemble()
}

/// What the assembler notes about one line, when the workshop asks it to.
#[derive(Clone, Default)]
pub(super) struct LineRecord<'a> {
    pub section: usize,
    /// The bytes that it emitted, if it has a place in a section.
    pub bytes: Option<Range<u32>>,
    pub form: Option<&'a Form>,
    /// The size of each value that it emitted.
    pub unit: u32,
    /// Ranges of [`Assembler::steps`].
    pub expressions: Vec<Range<usize>>,
}

pub(super) struct Assembler<'a> {
    isa: &'a Isa,
    files: &'a Files,
    source: Source<'a>,
    object: Object,
    pub symbols: Symbols<'a>,
    /// The reverse Polish form of every expression, one after another.
    pub steps: Vec<Step>,
    /// The evaluator's stack, kept to save allocating one for each expression.
    stack: Vec<Value>,
    deferred: Vec<Deferred<'a>>,
    /// Each table record's section, and the label that owns it.
    owners: Vec<(usize, SymbolId, Span)>,
    section_by_name: FxHashMap<(Segment, Cow<'a, str>), usize>,
    section: usize,
    /// The size of all sections together.
    total_size: u64,
    /// The current line, counted from 0, and the offset at which it starts.
    line: u32,
    line_start: u32,
    pub records: Option<Vec<LineRecord<'a>>>,
    errors: Vec<Diagnostic>,
}

impl<'a> Assembler<'a> {
    pub fn new(
        isa: &'a Isa,
        files: &'a Files,
        source: Source<'a>,
        records: Option<Vec<LineRecord<'a>>>,
    ) -> Self {
        let object = Object {
            name: source.name(files).to_owned(),
            compiled: matches!(source, Source::Generated { .. }),
            custom_isa: isa.fingerprint(),
            ..Object::default()
        };
        let mut assembler = Assembler {
            isa,
            files,
            source,
            object,
            symbols: Symbols::default(),
            steps: Vec::new(),
            stack: Vec::new(),
            deferred: Vec::new(),
            owners: Vec::new(),
            section_by_name: FxHashMap::default(),
            section: 0,
            total_size: 0,
            line: 0,
            line_start: 0,
            records,
            errors: Vec::new(),
        };
        assembler.open_section(Segment::Text, "".into());
        assembler
    }

    pub fn assemble(&mut self) -> Result<Object, Vec<Diagnostic>> {
        for text in self.source.lines(self.files) {
            self.line_start = self.section().size;
            self.records.iter_mut().for_each(|records| records.push(LineRecord::default()));
            if let Err(error) = self.statement(text) {
                self.errors.push(error);
                if self.errors.len() >= limits::DIAGNOSTICS {
                    break;
                }
            }
            self.line += 1;
        }
        // Names on lines that were never read would all be reported as undefined.
        if self.errors.len() < limits::DIAGNOSTICS {
            self.end_of_file();
        }
        if self.errors.is_empty() {
            return Ok(std::mem::take(&mut self.object));
        }
        sort_by_place(&mut self.errors);
        let errors = self.errors.drain(..).take(limits::DIAGNOSTICS);
        Err(errors.map(|error| self.source.blame(error)).collect())
    }

    /// line = { name ":" } [ name ("=" | "EQU") expression | directive | instruction ] [ comment ]
    fn statement(&mut self, mut rest: Piece<'a>) -> Result<(), Diagnostic> {
        while !scan::at_end(rest) {
            let mut after = rest;
            let Some((name, span)) = scan::name(&mut after)? else { break };
            if scan::eat(&mut after, ":") {
                self.define_label(name, span)?;
                rest = after;
            } else if (scan::eat(&mut after, "=") || scan::eat(&mut after, "EQU"))
                && !self.isa.is_reserved(leading_word(rest.text))
            {
                return self.define_constant(name, span, after);
            } else {
                break;
            }
        }
        if scan::at_end(rest) {
            return Ok(());
        }
        let word = rest.take(leading_word(rest.text).len());
        match directives::find(word.text) {
            Some(directive) => {
                self.directive(directive, word, rest.skip(word.text.len()).trim_start())
            }
            None => self.instruction(word, rest),
        }
    }

    fn define_label(&mut self, name: Cow<'a, str>, span: Span) -> Result<SymbolId, Diagnostic> {
        let state = State::Label { section: self.section, offset: self.section().size };
        self.reserve(0, span)?;
        self.symbols.define(name, span, self.line, state)
    }

    fn define_constant(
        &mut self,
        name: Cow<'a, str>,
        span: Span,
        mut rest: Piece<'a>,
    ) -> Result<(), Diagnostic> {
        // Defining it first keeps a mistake in its value from being reported at each use too.
        let id = self.symbols.define(name, span, self.line, State::Failed)?;
        let steps = self.required_expression(&mut rest)?;
        scan::expect_end(rest)?;
        self.symbols[id].state = State::Deferred(steps.clone());
        match self.evaluate(&steps) {
            Ok(Some(value)) => self.symbols[id].state = State::Constant(value),
            Ok(None) => self.symbols[id].known_from = u32::MAX,
            Err(error) => {
                self.symbols[id].state = State::Failed;
                return Err(error);
            }
        }
        Ok(())
    }

    fn section(&mut self) -> &mut Section {
        &mut self.object.sections[self.section]
    }

    fn open_section(&mut self, segment: Segment, name: Cow<'a, str>) {
        let alignment = match segment {
            Segment::Text => self.isa.instruction_alignment(),
            _ if name.is_empty() => 8,
            _ => 1,
        };
        let sections = &mut self.object.sections;
        self.section =
            *self.section_by_name.entry((segment, name)).or_insert_with_key(|(_, name)| {
                sections.push(Section::new(name, segment, alignment));
                sections.len() - 1
            });
    }

    /// Adds `size` zero bytes to the current section, and returns their offset.
    fn reserve(&mut self, size: u64, span: Span) -> Result<u32, Diagnostic> {
        let room = limits::GUEST_MEMORY_BYTES - limits::GUEST_STACK_BYTES;
        if size > room - self.total_size {
            let label = format!("a program's code and data may take {} MB in all", room >> 20);
            return Err(
                Diagnostic::error("this does not fit in the machine's memory").label(span, label)
            );
        }
        self.total_size += size;
        let section = self.section();
        let offset = section.size;
        section.size += size as u32;
        if section.segment != Segment::Bss {
            section.bytes.resize(section.size as usize, 0);
        }
        let (section, bytes) = (self.section, self.line_start..offset + size as u32);
        if let Some(record) = self.record() {
            (record.section, record.bytes) = (section, Some(bytes));
        }
        Ok(offset)
    }

    fn record(&mut self) -> Option<&mut LineRecord<'a>> {
        self.records.as_mut()?.last_mut()
    }
}
