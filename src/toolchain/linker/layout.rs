//! Gives each kept section its offset, copies it into the binary, and patches its relocated words.

use super::resolve::{Resolved, Resolver};
use super::{Inputs, PerSection, SectionId};
use crate::diagnostics::{Diagnostic, limits};
use crate::toolchain::object::{read_word, write_word};
use crate::toolchain::{
    Absolute, Binary, Definition, Function, Inlined, Line, Place, PlacedSection, PlacedSymbol,
    Segment,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

const SEGMENT_ALIGNMENT: u64 = 16;

struct Layout<'a> {
    inputs: &'a Inputs<'a>,
    resolver: &'a Resolver<'a>,
    binary: Binary,
    /// The kept sections, in the order of their addresses.
    order: Vec<SectionId>,
    offsets: PerSection<u32>,
    tables: FxHashMap<&'a str, Range<u32>>,
}

pub(super) fn build(
    inputs: &Inputs,
    resolver: &Resolver,
    kept: &PerSection<bool>,
    (entry_section, entry_offset): (SectionId, u32),
) -> Result<Binary, Diagnostic> {
    let mut layout = Layout {
        inputs,
        resolver,
        binary: Binary::default(),
        order: Vec::new(),
        offsets: PerSection::new(inputs),
        tables: FxHashMap::default(),
    };
    layout.place(kept)?;
    layout.copy()?;
    layout.list_symbols(kept);
    layout.list_functions();
    layout.list_lines();
    Ok(Binary { entry: layout.offsets[entry_section] + entry_offset, ..layout.binary })
}

impl Layout<'_> {
    fn place(&mut self, kept: &PerSection<bool>) -> Result<(), Diagnostic> {
        let inputs = self.inputs;
        let mut end = 0_u64;
        for segment in Segment::ALL {
            end += if segment == Segment::Data { limits::GUEST_STACK_BYTES } else { 0 };
            end = end.next_multiple_of(SEGMENT_ALIGNMENT);
            self.binary.starts[segment as usize] = end as u32;
            let members =
                inputs.sections().filter(|(id, section)| kept[*id] && section.segment == segment);
            let mut members: Vec<_> = members.map(|(id, _)| id).collect();
            members.sort_by_key(|&id| self.rank(id));
            for id in members {
                let section = inputs.section(id);
                let start = end.next_multiple_of(section.alignment.into());
                end = start + u64::from(section.size);
                self.add_section(id, start as u32..end as u32);
            }
        }
        if end > limits::GUEST_MEMORY_BYTES {
            let (needed, limit) = (end.div_ceil(1 << 20), limits::GUEST_MEMORY_BYTES >> 20);
            let title = format!(
                "this program needs {needed} MB with its stack, and the limit is {limit} MB"
            );
            return Err(Diagnostic::error(title).hint("make its arrays smaller"));
        }
        self.binary.bss_size = end as u32 - self.binary.starts[Segment::Bss as usize];
        Ok(())
    }

    /// Orders a segment. Hand-written code goes last, so that running off its end is a fault rather
    /// than a fall into a library. Tables follow, each in the order of its records' owners.
    fn rank(&self, id: SectionId) -> (u32, &str, u32) {
        match self.inputs.owner(id) {
            Some(owner) => (3, &self.inputs.section(id).name, self.offsets[owner]),
            None if self.inputs.is_library(id.object) => (0, "", 0),
            None if self.inputs.objects[id.object].compiled => (1, "", 0),
            None => (2, "", 0),
        }
    }

    fn add_section(&mut self, id: SectionId, range: Range<u32>) {
        let section = self.inputs.section(id);
        if section.owner.is_some() {
            self.tables.entry(&section.name).or_insert(range.clone()).end = range.end;
        }
        self.order.push(id);
        self.offsets[id] = range.start;
        self.binary.sections.push(PlacedSection {
            name: section.name.clone(),
            segment: section.segment,
            range,
            object: id.object as u32,
            index: id.index as u32,
            library: self.inputs.is_library(id.object),
            table: section.owner.is_some(),
        });
    }

    fn copy(&mut self) -> Result<(), Diagnostic> {
        for &id in &self.order {
            let section = self.inputs.section(id);
            let bytes = match section.segment {
                Segment::Text => &mut self.binary.text,
                Segment::Rodata => &mut self.binary.rodata,
                Segment::Data => &mut self.binary.data,
                Segment::Bss => break,
            };
            let start = self.offsets[id] - self.binary.starts[section.segment as usize];
            bytes.resize(start as usize, 0);
            bytes.extend(&section.bytes);
            for relocation in &section.relocations {
                let Ok(target) = self.resolver.resolve(id.object, relocation.target) else {
                    continue;
                };
                let table = |name| self.tables.get(name).cloned().unwrap_or_default();
                let value = match target {
                    Resolved::Label(section, offset) => (self.offsets[section] + offset).into(),
                    Resolved::TableStart(name) => table(name).start.into(),
                    Resolved::TableStop(name) => table(name).end.into(),
                    Resolved::Constant(value) => value,
                };
                let (at, size) = (start + relocation.offset, relocation.size);
                let value = read_word(bytes, at, size).wrapping_add(value);
                if size == 4 && i32::try_from(value).is_err() {
                    let user = &self.inputs.objects[id.object].name;
                    let title = format!(
                        "{user} uses a symbol whose value, {value}, does not fit in 4 signed bytes"
                    );
                    return Err(
                        Diagnostic::error(title).hint("keep it in a `DQ`, and load it from there")
                    );
                }
                write_word(bytes, at, size, value);
                if !matches!(target, Resolved::Constant(_)) {
                    let offset = self.offsets[id] + relocation.offset;
                    self.binary.relocations.push(Absolute { offset, size });
                }
            }
        }
        Ok(())
    }

    fn list_symbols(&mut self, kept: &PerSection<bool>) {
        for (object, contents) in self.inputs.objects.iter().enumerate() {
            self.binary.objects.push(contents.name.clone());
            for symbol in &contents.symbols {
                let Definition::Label { section, offset } = symbol.definition else { continue };
                let id = SectionId { object, index: section as usize };
                if kept[id] {
                    self.binary.symbols.push(PlacedSymbol {
                        name: symbol.name.clone(),
                        offset: self.offsets[id] + offset,
                        segment: self.inputs.section(id).segment,
                        visibility: symbol.visibility,
                        object: object as u32,
                        library: self.inputs.is_library(object),
                    });
                }
            }
        }
        self.binary.symbols.sort_by_key(|symbol| symbol.offset);
    }

    /// A named section is one function. An unnamed one is cut at its labels.
    fn list_functions(&mut self) {
        let Binary { sections, symbols, functions, objects, .. } = &mut self.binary;
        for section in sections.iter().filter(|section| section.segment == Segment::Text) {
            let PlacedSection { object, library, .. } = *section;
            let (mut name, mut start) = (&section.name, section.range.start);
            let mut add = |name: &String, range: Range<u32>| {
                if !range.is_empty() {
                    functions.push(Function { name: name.clone(), range, object, library });
                }
            };
            if name.is_empty() {
                name = &objects[object as usize];
                let later = &symbols[symbols.partition_point(|symbol| symbol.offset < start)..];
                let inside = later.iter().take_while(|symbol| symbol.offset < section.range.end);
                for label in
                    inside.filter(|symbol| symbol.object == object && symbol.name != ".start")
                {
                    add(name, start..label.offset);
                    (name, start) = (&label.name, label.offset);
                }
            }
            add(name, start..section.range.end);
        }
    }

    /// Joins the objects' tables of files and of inlined calls, and renumbers what refers to them.
    fn list_lines(&mut self) {
        let renumber = |number: u32, earlier: u32| {
            if number == 0 { 0 } else { number.saturating_add(earlier) }
        };
        let mut earlier = Vec::new();
        for object in &self.inputs.objects {
            let (files, calls) = (self.binary.files.len() as u32, self.binary.inlined.len() as u32);
            earlier.push((files, calls));
            self.binary.files.extend(object.files.iter().cloned());
            self.binary.inlined.extend(object.inlined.iter().map(|inlined| Inlined {
                callee: inlined.callee.clone(),
                call: Place { file: inlined.call.file.saturating_add(files), ..inlined.call },
                within: renumber(inlined.within, calls),
            }));
        }
        for &id in self.order.iter().filter(|&&id| self.inputs.section(id).segment == Segment::Text)
        {
            let (files, calls) = earlier[id.object];
            self.binary.lines.extend(self.inputs.section(id).lines.iter().map(|line| Line {
                offset: self.offsets[id] + line.offset,
                object: id.object as u32,
                file: line.file.saturating_add(files),
                inlined: renumber(line.inlined, calls),
                ..*line
            }));
        }
    }
}
