//! From assembly text to a binary that MiniOS can load anywhere.
//!
//! [`assemble`] turns one file into an [`Object`], and [`link`] joins objects into a [`Binary`].
//! [`workshop`] shows how they did it. `docs/assembly.md` describes the language, and
//! `docs/formats.md` the files.

pub mod archive;
mod assembler;
mod binary;
mod container;
mod disassembler;
mod linker;
mod object;
pub mod workshop;

pub use assembler::{Source, assemble, help_for, spell};
pub use binary::{Absolute, Binary, Function, PlacedSection, PlacedSymbol, SourceFrame};
pub use container::{FileKind, file_kind};
pub use disassembler::{Disassembled, disassemble};
pub use linker::link;
pub use object::{
    Definition, Inlined, Line, Object, Place, Relocation, Section, Segment, Symbol, Target,
    Visibility,
};
