//! An object: one file's sections, its symbols, and the words that still need an address.

use super::container::{self, FileKind};
use crate::diagnostics::{Diagnostic, Role, Span, limits};
use serde::{Deserialize, Serialize};

/// The largest alignment that a section may ask for.
pub(super) const LARGEST_ALIGNMENT: u32 = 4096;

/// In the order of their addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Segment {
    Text,
    Rodata,
    Data,
    Bss,
}

impl Segment {
    pub const ALL: [Segment; 4] = [Self::Text, Self::Rodata, Self::Data, Self::Bss];

    pub fn directive(self) -> &'static str {
        [".text", ".rodata", ".data", ".bss"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Object {
    /// The file that it was made from.
    pub name: String,
    /// Whether a compiler wrote its assembly.
    pub compiled: bool,
    /// The exception scheme that it was written for.
    pub scheme: Option<String>,
    /// The fingerprint of its ISA description, unless that is the standard one.
    pub custom_isa: Option<u32>,
    /// The names of the source files that places and lines refer to.
    pub files: Vec<String>,
    pub sections: Vec<Section>,
    pub symbols: Vec<Symbol>,
    pub inlined: Vec<Inlined>,
    /// The symbol that `.start` defines.
    pub start: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// Empty for a file's unnamed section, and the table's name for a record.
    pub name: String,
    pub segment: Segment,
    pub alignment: u32,
    pub size: u32,
    /// Empty in `.bss`.
    #[serde(with = "container::bytes")]
    pub bytes: Vec<u8>,
    /// For a table's record, the section that it describes.
    pub owner: Option<u32>,
    pub relocations: Vec<Relocation>,
    pub lines: Vec<Line>,
}

/// A word to which the linker adds the address of `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u32,
    /// 4 or 8.
    pub size: u8,
    pub target: Target,
}

/// An index into the object's sections or symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Section(u32),
    Symbol(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub visibility: Visibility,
    pub definition: Definition,
    /// Its definition, or the first use of an import.
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Visibility {
    #[default]
    Local,
    Exported,
    Weak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Definition {
    Imported,
    Label { section: u32, offset: u32 },
    Constant(i64),
}

/// A place in source text. A span means nothing without that text, so files keep only the line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// An index into the object's files.
    pub file: u32,
    /// Counted from 1; 0 if there is none.
    pub line: u32,
    #[serde(skip)]
    pub span: Span,
}

/// A call that the optimiser replaced with the callee's code. They are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inlined {
    pub callee: String,
    pub call: Place,
    /// The earlier one that this call came with, or 0.
    pub within: u32,
}

/// What is known about the instructions from `offset` up to the next row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub offset: u32,
    /// In a binary, the index of the object that it came from.
    pub object: u32,
    /// Counted from 1; 0 in a stripped object.
    pub assembly_line: u32,
    /// The source file, line and span, as in a [`Place`].
    pub file: u32,
    pub line: u32,
    #[serde(skip)]
    pub span: Span,
    /// The number of the [`Inlined`] call that they came with, or 0.
    pub inlined: u32,
    pub role: Role,
    /// Whether the frame pointer is known to be this function's own.
    pub framed: bool,
}

impl Section {
    pub(super) fn new(name: &str, segment: Segment, alignment: u32) -> Section {
        let (bytes, relocations, lines) = Default::default();
        let name = name.to_owned();
        Section { name, segment, alignment, size: 0, bytes, owner: None, relocations, lines }
    }
}

impl Object {
    pub fn to_bytes(&self) -> Vec<u8> {
        container::write(FileKind::Object, self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Object, Diagnostic> {
        container::read(FileKind::Object, bytes, Object::is_consistent)
    }

    /// Forgets source positions, and keeps only the rows where the role or the frame changes.
    pub fn strip(&mut self) {
        self.files.clear();
        self.inlined.clear();
        self.symbols.iter_mut().for_each(|symbol| symbol.place = Place::default());
        for section in &mut self.sections {
            section.lines.dedup_by_key(|line| (line.role, line.framed));
            for line in &mut section.lines {
                let Line { offset, role, framed, .. } = *line;
                *line = Line { offset, role, framed, ..Line::default() };
            }
        }
    }

    /// Whether every index and offset is in range, so that the linker can trust them.
    fn is_consistent(&self) -> bool {
        let symbol_is_sound = |symbol: &Symbol| match symbol.definition {
            Definition::Label { section, offset } => {
                self.sections.get(section as usize).is_some_and(|section| offset <= section.size)
            }
            _ => true,
        };
        let is_label = |index: u32| {
            let definition = self.symbols.get(index as usize).map(|symbol| symbol.definition);
            matches!(definition, Some(Definition::Label { .. }))
        };
        self.sections.iter().all(|section| self.section_is_consistent(section))
            && self.symbols.iter().all(symbol_is_sound)
            && self.start.is_none_or(is_label)
    }

    fn section_is_consistent(&self, section: &Section) -> bool {
        let exists = |target| match target {
            Target::Section(index) => (index as usize) < self.sections.len(),
            Target::Symbol(index) => (index as usize) < self.symbols.len(),
        };
        let stored = if section.segment == Segment::Bss { 0 } else { section.size };
        section.alignment.is_power_of_two()
            && section.alignment <= LARGEST_ALIGNMENT
            && u64::from(section.size) <= limits::GUEST_MEMORY_BYTES
            && section.bytes.len() == stored as usize
            && section.owner.is_none_or(|owner| exists(Target::Section(owner)))
            && section.lines.iter().all(|line| line.offset < section.size)
            && section.lines.is_sorted_by_key(|line| line.offset)
            && section.relocations.iter().all(|relocation| {
                word_fits(relocation.offset, relocation.size, stored) && exists(relocation.target)
            })
    }
}

/// Whether a relocated word of `size` bytes at `offset` ends by `end`.
pub(super) fn word_fits(offset: u32, size: u8, end: u32) -> bool {
    matches!(size, 4 | 8) && offset.checked_add(size.into()).is_some_and(|after| after <= end)
}

/// The signed little-endian word of `size` bytes at `offset`.
pub(super) fn read_word(bytes: &[u8], offset: u32, size: u8) -> i64 {
    let mut word = [0; 8];
    word[8 - usize::from(size)..].copy_from_slice(&bytes[offset as usize..][..size.into()]);
    i64::from_le_bytes(word) >> (64 - 8 * size)
}

pub(super) fn write_word(bytes: &mut [u8], offset: u32, size: u8, value: i64) {
    bytes[offset as usize..][..size.into()].copy_from_slice(&value.to_le_bytes()[..size.into()]);
}
