//! The names in one file, and what is known about each so far.

use super::Value;
use crate::diagnostics::{Diagnostic, Span};
use crate::toolchain::Visibility;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::{Index, IndexMut, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolId(pub u32);

#[derive(Clone, Debug)]
pub enum State {
    Undefined,
    Label {
        section: usize,
        offset: u32,
    },
    Constant(Value),
    /// A constant whose steps use a name that was not yet known.
    Deferred(Range<usize>),
    /// The same, while the names that it uses are being resolved.
    Resolving(Range<usize>),
    /// Declared by `.import`, and not defined by the end of the file.
    Imported,
    /// Its definition has an error, which has been reported.
    Failed,
}

pub struct Entry<'a> {
    pub name: Cow<'a, str>,
    pub state: State,
    pub visibility: Visibility,
    pub may_be_imported: bool,
    pub is_used: bool,
    /// Whether it stands for one use of `$`.
    pub is_here: bool,
    /// Its definition; failing that its first use, or else its first mention.
    pub span: Span,
    pub line: u32,
    /// The first line on which its value is known as soon as it is pushed.
    pub known_from: u32,
}

#[derive(Default)]
pub struct Symbols<'a> {
    entries: Vec<Entry<'a>>,
    by_name: FxHashMap<Cow<'a, str>, SymbolId>,
}

impl<'a> Symbols<'a> {
    /// Adds an entry that no name leads to.
    pub fn add(&mut self, name: Cow<'a, str>, span: Span, line: u32, state: State) -> SymbolId {
        let (visibility, may_be_imported, is_used, is_here) = Default::default();
        let known_from = if matches!(state, State::Undefined) { u32::MAX } else { line + 1 };
        self.entries.push(Entry {
            name,
            state,
            visibility,
            may_be_imported,
            is_used,
            is_here,
            span,
            line,
            known_from,
        });
        SymbolId(self.entries.len() as u32 - 1)
    }

    pub fn mention(&mut self, name: Cow<'a, str>, span: Span, line: u32) -> SymbolId {
        if let Some(&id) = self.by_name.get(&name) {
            return id;
        }
        let id = self.add(name.clone(), span, line, State::Undefined);
        self.by_name.insert(name, id);
        id
    }

    /// Notes that an expression uses a name.
    pub fn refer(&mut self, name: Cow<'a, str>, span: Span, line: u32) -> SymbolId {
        let id = self.mention(name, span, line);
        let entry = &mut self[id];
        if !std::mem::replace(&mut entry.is_used, true) && matches!(entry.state, State::Undefined) {
            (entry.span, entry.line) = (span, line);
        }
        id
    }

    pub fn define(
        &mut self,
        name: Cow<'a, str>,
        span: Span,
        line: u32,
        state: State,
    ) -> Result<SymbolId, Diagnostic> {
        let id = self.mention(name, span, line);
        let entry = &mut self[id];
        if !matches!(entry.state, State::Undefined) {
            let error = Diagnostic::error(format!("`{}` is defined twice", entry.name));
            return Err(error
                .label(span, "defined again here")
                .label(entry.span, "first defined here"));
        }
        (entry.state, entry.span, entry.line, entry.known_from) = (state, span, line, line + 1);
        Ok(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.entries.len() as u32).map(SymbolId)
    }

    pub fn defined_names(&self) -> impl Iterator<Item = &str> {
        let defined = self
            .entries
            .iter()
            .filter(|entry| !matches!(entry.state, State::Undefined | State::Failed));
        defined.map(|entry| &*entry.name)
    }

    /// What pushing the symbol gives, if that is known.
    pub fn value(&self, id: SymbolId) -> Option<Value> {
        match self[id].state {
            State::Label { .. } | State::Imported => Some(Value::Address { symbol: id, offset: 0 }),
            State::Constant(value) => Some(value),
            _ => None,
        }
    }
}

impl<'a> Index<SymbolId> for Symbols<'a> {
    type Output = Entry<'a>;

    fn index(&self, id: SymbolId) -> &Entry<'a> {
        &self.entries[id.0 as usize]
    }
}

impl IndexMut<SymbolId> for Symbols<'_> {
    fn index_mut(&mut self, id: SymbolId) -> &mut Self::Output {
        &mut self.entries[id.0 as usize]
    }
}
