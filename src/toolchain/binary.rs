//! A linked program. Every offset counts from the address at which it is loaded.
//!
//! The segments lie in the order text, rodata, data, bss. Room for the stack is left between rodata
//! and data, so that a stack which overflows runs into memory that cannot be written.

use super::container::{self, FileKind};
use super::object::{Inlined, Line, Place, Segment, Visibility, read_word, word_fits, write_word};
use crate::diagnostics::{Diagnostic, Span, limits};
use crate::isa::Isa;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binary {
    #[serde(with = "container::bytes")]
    pub text: Vec<u8>,
    #[serde(with = "container::bytes")]
    pub rodata: Vec<u8>,
    #[serde(with = "container::bytes")]
    pub data: Vec<u8>,
    pub bss_size: u32,
    /// Where each segment starts.
    pub(super) starts: [u32; 4],
    pub entry: u32,
    pub scheme: Option<String>,
    pub(super) custom_isa: Option<u32>,
    /// The words that hold an address, to which the loader adds the load address.
    pub relocations: Vec<Absolute>,
    /// The objects' names: the program's in the order given, then the libraries'.
    pub objects: Vec<String>,
    /// In the order of their addresses, as are the symbols, functions and lines.
    pub sections: Vec<PlacedSection>,
    pub symbols: Vec<PlacedSymbol>,
    pub functions: Vec<Function>,
    pub(super) lines: Vec<Line>,
    pub(super) inlined: Vec<Inlined>,
    pub(super) files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Absolute {
    pub offset: u32,
    /// 4 or 8.
    pub size: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlacedSection {
    pub name: String,
    pub segment: Segment,
    pub range: Range<u32>,
    pub object: u32,
    /// Its index among that object's sections.
    pub index: u32,
    pub library: bool,
    /// Whether it is a record of the table `name`.
    pub table: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlacedSymbol {
    pub name: String,
    pub offset: u32,
    pub segment: Segment,
    pub visibility: Visibility,
    pub object: u32,
    pub library: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub range: Range<u32>,
    pub object: u32,
    pub library: bool,
}

/// A call in progress as the source has it, whether or not the function was inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceFrame<'a> {
    pub function: &'a str,
    /// Nothing where no source is known.
    pub file: Option<&'a str>,
    pub line: u32,
    pub span: Span,
}

impl Binary {
    pub fn to_bytes(&self) -> Vec<u8> {
        container::write(FileKind::Binary, self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Binary, Diagnostic> {
        container::read(FileKind::Binary, bytes, Binary::is_consistent)
    }

    /// Refuses to be run under a description other than the one that it was assembled with.
    pub fn check_isa(&self, isa: &Isa) -> Result<(), Diagnostic> {
        if self.custom_isa.is_none() || self.custom_isa == isa.fingerprint() {
            return Ok(());
        }
        Err(Diagnostic::error("this program was assembled with another ISA description")
            .hint("give that description with --isa, or assemble the program again"))
    }

    /// A segment's contents as linked; none for `.bss`.
    pub fn bytes(&self, segment: Segment) -> &[u8] {
        [&self.text[..], &self.rodata, &self.data, &[]][segment as usize]
    }

    pub fn segment(&self, segment: Segment) -> Range<u32> {
        let size =
            if segment == Segment::Bss { self.bss_size } else { self.bytes(segment).len() as u32 };
        let start = self.starts[segment as usize];
        start..start.saturating_add(size)
    }

    /// The offset just past `.bss`.
    pub fn size(&self) -> u32 {
        self.segment(Segment::Bss).end
    }

    /// A segment's contents once the binary is loaded at `base`.
    pub fn relocated(&self, segment: Segment, base: u64) -> Vec<u8> {
        let (range, mut bytes) = (self.segment(segment), self.bytes(segment).to_vec());
        for word in self.relocations.iter().filter(|word| range.contains(&word.offset)) {
            let at = word.offset - range.start;
            let address = read_word(&bytes, at, word.size).wrapping_add_unsigned(base);
            write_word(&mut bytes, at, word.size, address);
        }
        bytes
    }

    /// The signed word at `offset`, as linked.
    pub(super) fn word(&self, offset: u32, size: u8) -> Option<i64> {
        let segment = Segment::ALL.into_iter().find(|&it| self.segment(it).contains(&offset))?;
        let (at, bytes) = (offset - self.starts[segment as usize], self.bytes(segment));
        word_fits(at, size, bytes.len() as u32).then(|| read_word(bytes, at, size))
    }

    /// The offset of each relocated word, and the offset that it points to.
    pub fn addresses(&self) -> impl Iterator<Item = (u32, u32)> {
        let relocations = self.relocations.iter();
        relocations
            .filter_map(|word| Some((word.offset, self.word(word.offset, word.size)? as u32)))
    }

    /// The offset of a symbol: an exported one before a local one, and the program's before a
    /// library's.
    pub fn symbol(&self, name: &str) -> Option<u32> {
        let named = self.symbols.iter().filter(|symbol| symbol.name == name);
        let best =
            named.min_by_key(|symbol| (symbol.visibility == Visibility::Local, symbol.library));
        best.map(|symbol| symbol.offset)
    }

    /// A symbol that stands exactly at `offset`.
    pub fn symbol_at(&self, offset: u32) -> Option<&PlacedSymbol> {
        let after = self.symbols.partition_point(|symbol| symbol.offset <= offset);
        self.symbols[..after].last().filter(|symbol| symbol.offset == offset)
    }

    pub fn function_at(&self, offset: u32) -> Option<&Function> {
        let after = self.functions.partition_point(|function| function.range.start <= offset);
        self.functions[..after].last().filter(|function| function.range.contains(&offset))
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The row for the instruction that covers `offset`.
    pub fn line_at(&self, offset: u32) -> Option<&Line> {
        let after = self.lines.partition_point(|line| line.offset <= offset);
        self.lines[..after].last().filter(|_| (offset as usize) < self.text.len())
    }

    /// Where the instruction at `offset` stands in the source: first in the function that it was
    /// written in, then at each call through which that was inlined.
    pub fn source_frames(&self, offset: u32) -> impl Iterator<Item = SourceFrame<'_>> {
        let Line { file, line, span, inlined, .. } =
            self.line_at(offset).copied().unwrap_or_default();
        let outermost = self.function_at(offset).map_or("", |function| &function.name);
        let record = |number: u32| self.inlined.get((number as usize).checked_sub(1)?);
        let places = std::iter::successors(
            Some((Place { file, line, span }, inlined)),
            move |&(_, number)| {
                // Numbers fall, so even a damaged table comes to an end.
                record(number).filter(|it| it.within < number).map(|it| (it.call, it.within))
            },
        );
        places.map(move |(Place { file, line, span }, number)| SourceFrame {
            function: record(number).map_or(outermost, |it| &it.callee),
            file: self.files.get(file as usize).filter(|_| line != 0).map(String::as_str),
            line,
            span,
        })
    }

    /// Whether the layout is one that the linker could have made, so that the loader can trust it.
    fn is_consistent(&self) -> bool {
        let [text, rodata, data, bss] = Segment::ALL.map(|segment| self.segment(segment));
        let in_text = |range: &Range<u32>| range.start <= range.end && range.end <= text.end;
        text.start == 0
            && text.end <= rodata.start
            && u64::from(rodata.end) + limits::GUEST_STACK_BYTES <= data.start.into()
            && data.end <= bss.start
            && u64::from(bss.end) <= limits::GUEST_MEMORY_BYTES
            && self.entry <= text.end
            && self.relocations.iter().all(|word| self.word(word.offset, word.size).is_some())
            && self.functions.iter().all(|function| in_text(&function.range))
            && self.functions.is_sorted_by(|first, second| first.range.end <= second.range.start)
            && self.lines.iter().all(|line| line.offset < text.end)
            && self.lines.is_sorted_by_key(|line| line.offset)
            && self
                .sections
                .iter()
                .all(|it| it.range.start <= it.range.end && it.range.end <= bss.end)
            && self.symbols.iter().all(|symbol| symbol.offset <= bss.end)
    }
}
