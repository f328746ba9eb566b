//! The listing: each line of assembly beside its address and the words that it became.

use crate::diagnostics::{Diagnostic, Files, Span};
use crate::isa::Isa;
use crate::toolchain::assembler::{Assembler, LineRecord};
use crate::toolchain::disassembler::hexadecimal;
use crate::toolchain::{Object, Segment, Source};
use crate::views::MappedText;

/// Wide enough for a word and two constants, with a mark after each.
const WORDS_COLUMN: usize = 29;

/// Has one line for each line of the source. An address counts from the start of the file's part of
/// its segment, and `*` marks a word that the linker will change.
pub fn listing(isa: &Isa, files: &Files, source: Source) -> Result<MappedText, Vec<Diagnostic>> {
    let mut assembler = Assembler::new(isa, files, source, Some(Vec::new()));
    let object = assembler.assemble()?;
    let starts = section_starts(&object);
    let mut listing = MappedText::default();
    let lines = source.lines(files).zip(source.whole(files).text.lines());
    for (index, (record, (line, text))) in assembler.records.iter().flatten().zip(lines).enumerate()
    {
        let address = match &record.bytes {
            Some(bytes) => format!("{:06X}", starts[record.section] + bytes.start),
            None => String::new(),
        };
        let words = words(isa, &object, record);
        let span = if line.text.is_empty() { Span::NONE } else { line.span() };
        let row = format!("{address:6}  {words:WORDS_COLUMN$} {text}");
        listing.line(source.origin(index as u32, span), row.trim_end());
    }
    Ok(listing)
}

/// Where each section would start if the object's were laid end to end in their segments.
pub(super) fn section_starts(object: &Object) -> Vec<u32> {
    let mut ends = [0_u32; Segment::ALL.len()];
    let starts = object.sections.iter().map(|section| {
        let start = ends[section.segment as usize].next_multiple_of(section.alignment);
        ends[section.segment as usize] = start + section.size;
        start
    });
    starts.collect()
}

pub(super) fn is_relocated(object: &Object, section: usize, offset: u32) -> bool {
    object.sections[section].relocations.binary_search_by_key(&offset, |word| word.offset).is_ok()
}

fn words(isa: &Isa, object: &Object, record: &LineRecord) -> String {
    let bytes = record.bytes.clone().unwrap_or_default();
    let sizes: Vec<u32> = match record.form {
        Some(form) => [isa.word_bytes()]
            .into_iter()
            .chain(form.constants().map(|(kind, _)| kind.bytes()))
            .collect(),
        None if record.unit == 0 => Vec::new(),
        None => vec![record.unit; (bytes.len() / record.unit as usize).min(WORDS_COLUMN)],
    };
    let (mut text, mut offset) = (String::new(), bytes.start);
    for size in sizes {
        if record.form.is_none() && text.len() + 2 * size as usize + 2 > WORDS_COLUMN {
            return text + "…";
        }
        text += &hexadecimal(
            &object.sections[record.section].bytes[offset as usize..][..size as usize],
        );
        text += if is_relocated(object, record.section, offset) { "* " } else { " " };
        offset += size;
    }
    text.trim_end().to_owned()
}
