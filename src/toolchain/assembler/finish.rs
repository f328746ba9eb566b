//! The end of the file. Deferred constants and operands get their values, and the names that the
//! linker needs become the object's symbols.

use super::store::Deferred;
use super::symbols::{State, SymbolId};
use super::{Assembler, Source, StepKind, Value};
use crate::diagnostics::{Diagnostic, InlinedCall, Span, closest_name, limits};
use crate::toolchain::object::{read_word, write_word};
use crate::toolchain::{Definition, Inlined, Place, Symbol, Target, Visibility};

impl Assembler<'_> {
    pub(super) fn end_of_file(&mut self) {
        self.symbols.ids().for_each(|id| self.settle_undefined(id));
        self.symbols.ids().for_each(|id| self.resolve_constant(id));
        for Deferred { slot, steps } in std::mem::take(&mut self.deferred) {
            // A value that is still unknown uses a name whose error has been reported.
            let stored = self
                .evaluate(&steps)
                .and_then(|value| value.map_or(Ok(()), |value| self.store(slot, &steps, value)));
            let hint = "this was not known on its line, where the room for it was chosen";
            self.errors.extend(stored.err().map(|error| error.hint(hint)));
        }
        for &(record, owner, span) in &self.owners {
            match self.symbols[owner].state {
                State::Label { section, .. } => {
                    self.object.sections[record].owner = Some(section as u32)
                }
                _ => self.errors.push(
                    Diagnostic::error("a record describes a label of this file")
                        .label(span, "this is not one"),
                ),
            }
        }
        let targets: Vec<_> = self.symbols.ids().map(|id| self.list_symbol(id)).collect();
        self.retarget(&targets);
        if let Source::Generated { inlined, .. } = self.source {
            let records = inlined.iter().map(|InlinedCall { callee, site }| Inlined {
                callee: callee.clone(),
                call: self.locate(site.span, None),
                within: site.inlined.map_or(0, |number| number.get().into()),
            });
            self.object.inlined = records.collect();
        }
    }

    fn settle_undefined(&mut self, id: SymbolId) {
        let entry = &self.symbols[id];
        if !matches!(entry.state, State::Undefined) {
            return;
        }
        if entry.may_be_imported && entry.visibility == Visibility::Local {
            self.symbols[id].state = State::Imported;
            return;
        }
        if self.errors.len() < limits::DIAGNOSTICS
            && (entry.is_used || entry.visibility != Visibility::Local)
        {
            let (name, span) = (&entry.name, entry.span);
            let error = Diagnostic::error(format!("`{name}` is not defined"))
                .label(span, "no label or constant has this name");
            self.errors.push(match closest_name(name, self.symbols.defined_names()) {
                Some(other) => error.hint(format!("did you mean `{other}`?")),
                None if entry.visibility != Visibility::Local => {
                    error.hint("a file exports only what it defines")
                }
                None => error
                    .hint(format!("if it is in another file or in libc, add `.import {name}`"))
                    .fix(
                        format!("Import {name}"),
                        Span::new(span.file, 0..0),
                        format!(".import {name}\n"),
                    ),
            });
        }
        self.symbols[id].state = State::Failed;
    }

    /// Evaluates a deferred constant after those that it uses, depth first.
    fn resolve_constant(&mut self, first: SymbolId) {
        if !matches!(self.symbols[first].state, State::Deferred(_)) {
            return;
        }
        let mut work = vec![(first, false)];
        while let Some((id, uses_are_resolved)) = work.pop() {
            match self.symbols[id].state.clone() {
                State::Deferred(steps) => {
                    work.push((id, true));
                    work.extend(self.steps[steps.clone()].iter().filter_map(
                        |step| match step.kind {
                            StepKind::Symbol(used) => Some((used, false)),
                            _ => None,
                        },
                    ));
                    self.symbols[id].state = State::Resolving(steps);
                }
                State::Resolving(steps) if uses_are_resolved => {
                    let value = self.evaluate(&steps).unwrap_or_else(|error| {
                        self.errors.push(error);
                        None
                    });
                    self.symbols[id].state = value.map_or(State::Failed, State::Constant);
                }
                State::Resolving(_) => {
                    let entry = &mut self.symbols[id];
                    let title = format!("`{}` is defined in terms of itself", entry.name);
                    self.errors.push(
                        Diagnostic::error(title).label(entry.span, "this never gets a value"),
                    );
                    entry.state = State::Failed;
                }
                _ => {}
            }
        }
    }

    /// Adds a name to the object if it belongs there. Returns what a relocation against it points
    /// to, and what to add to the relocated word.
    fn list_symbol(&mut self, id: SymbolId) -> Option<(Target, u32)> {
        let entry = &self.symbols[id];
        let is_shared = entry.visibility != Visibility::Local;
        let definition = match entry.state {
            State::Label { section, offset }
                if !is_shared && (entry.is_here || entry.name.starts_with(".L")) =>
            {
                return Some((Target::Section(section as u32), offset));
            }
            State::Label { section, offset } => {
                Definition::Label { section: section as u32, offset }
            }
            State::Imported if entry.is_used => Definition::Imported,
            State::Constant(value) if is_shared => {
                let Some(definition) = self.exported_value(value) else {
                    let label =
                        "expected a 64-bit integer, or an address inside a section of this file";
                    self.errors.push(
                        Diagnostic::error("this constant cannot be exported")
                            .label(entry.span, label),
                    );
                    return None;
                };
                definition
            }
            _ => return None,
        };
        let (name, visibility) = (entry.name.to_string(), entry.visibility);
        let place = self.place(entry.line, entry.span);
        self.object.symbols.push(Symbol { name, visibility, definition, place });
        Some((Target::Symbol(self.object.symbols.len() as u32 - 1), 0))
    }

    fn exported_value(&self, value: Value) -> Option<Definition> {
        match value {
            Value::Number(number) => i64::try_from(number).ok().map(Definition::Constant),
            Value::Float(_) => None,
            Value::Address { symbol, offset: extra } => {
                let State::Label { section, offset } = self.symbols[symbol].state else {
                    return None;
                };
                let offset = offset.checked_add_signed(extra.try_into().ok()?)?;
                let is_inside = offset <= self.object.sections[section].size;
                is_inside.then_some(Definition::Label { section: section as u32, offset })
            }
        }
    }

    /// Turns indexes into the assembler's symbols into indexes into the object.
    fn retarget(&mut self, targets: &[Option<(Target, u32)>]) {
        self.object.start = self.object.start.and_then(|start| match targets[start as usize] {
            Some((Target::Symbol(index), _)) => Some(index),
            _ => None,
        });
        for section in &mut self.object.sections {
            section.relocations.sort_unstable_by_key(|relocation| relocation.offset);
            for relocation in &mut section.relocations {
                let Target::Symbol(id) = relocation.target else { continue };
                let Some((target, extra)) = targets[id as usize] else { continue };
                let word = read_word(&section.bytes, relocation.offset, relocation.size);
                write_word(
                    &mut section.bytes,
                    relocation.offset,
                    relocation.size,
                    word + i64::from(extra),
                );
                relocation.target = target;
            }
        }
    }

    /// The source behind `span`, which is on `line` of the assembly.
    pub(super) fn place(&mut self, line: u32, span: Span) -> Place {
        let own_line = matches!(self.source, Source::File(_)).then_some(line + 1);
        self.locate(self.source.origin(line, span).span, own_line)
    }

    fn locate(&mut self, span: Span, known_line: Option<u32>) -> Place {
        let Some(source) = self.files.get(span.file) else { return Place::default() };
        let files = &mut self.object.files;
        let file = files.iter().rposition(|name| *name == source.name).unwrap_or_else(|| {
            files.push(source.name.clone());
            files.len() - 1
        });
        let line = known_line.unwrap_or_else(|| source.line(span.start));
        Place { file: file as u32, line, span }
    }
}
