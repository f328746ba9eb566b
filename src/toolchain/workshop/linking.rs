//! What linking and loading did to a program: where its sections and symbols went, and what each
//! relocated word held at each stage. Libraries appear only where the program refers to them.

use crate::toolchain::disassembler::hexadecimal;
use crate::toolchain::object::read_word;
use crate::toolchain::{Binary, Definition, Object, PlacedSection, Segment, Target, Visibility};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Addresses in all rows are those after loading.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkView {
    pub load_address: u32,
    pub entry: u32,
    pub segments: Vec<SegmentRow>,
    pub symbols: Vec<SymbolLinkRow>,
    pub relocations: Vec<RelocationRow>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SegmentRow {
    pub segment: Segment,
    pub address: u32,
    pub size: u32,
    pub sections: Vec<SectionRow>,
}

/// One of the program's sections, or all of a library's that lie side by side.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SectionRow {
    pub name: String,
    pub object: String,
    pub library: bool,
    pub address: u32,
    pub size: u32,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SymbolLinkRow {
    pub name: String,
    pub object: String,
    pub library: bool,
    pub segment: Segment,
    pub visibility: Visibility,
    pub address: u32,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RelocationRow {
    pub object: String,
    pub segment: Segment,
    pub address: u32,
    /// For a word in an instruction, its line in the object's assembly.
    pub assembly_line: Option<u32>,
    /// The symbol or section whose address is added.
    pub target: String,
    /// The word in hexadecimal: in the object, in the binary, and in memory.
    pub assembled: String,
    pub linked: String,
    pub loaded: String,
}

/// Explains the binary that `programs` were linked into, once it is loaded at `load_address`.
pub fn explain_link(programs: &[&Object], binary: &Binary, load_address: u32) -> LinkView {
    let object_name =
        |object: u32| binary.objects.get(object as usize).cloned().unwrap_or_default();
    let segments = Segment::ALL.map(|segment| {
        let members: Vec<_> = binary
            .sections
            .iter()
            .filter(|it| it.segment == segment && !it.range.is_empty())
            .collect();
        let runs = members.chunk_by(|first, second| first.library && first.object == second.object);
        let sections = runs.map(|run| SectionRow {
            name: if run[0].library { String::new() } else { run[0].name.clone() },
            object: object_name(run[0].object),
            library: run[0].library,
            address: load_address + run[0].range.start,
            size: run[run.len() - 1].range.end - run[0].range.start,
        });
        let range = binary.segment(segment);
        SegmentRow {
            segment,
            address: load_address + range.start,
            size: range.end - range.start,
            sections: sections.collect(),
        }
    });

    let symbols = programs.iter().flat_map(|object| &object.symbols);
    let imports = symbols.filter(|symbol| symbol.definition == Definition::Imported);
    let imports: FxHashSet<&str> = imports.map(|symbol| symbol.name.as_str()).collect();
    let shown = binary.symbols.iter().filter(|symbol| {
        !symbol.library
            || symbol.visibility != Visibility::Local && imports.contains(symbol.name.as_str())
    });
    let symbols = shown.map(|symbol| SymbolLinkRow {
        name: symbol.name.clone(),
        object: object_name(symbol.object),
        library: symbol.library,
        segment: symbol.segment,
        visibility: symbol.visibility,
        address: load_address + symbol.offset,
    });

    let loaded = Segment::ALL.map(|segment| binary.relocated(segment, load_address.into()));
    let placed = binary
        .sections
        .iter()
        .filter_map(|placed| Some((*programs.get(placed.object as usize)?, placed)));
    let relocations = placed.flat_map(|(object, placed)| {
        relocation_rows(object, placed, binary, &loaded[placed.segment as usize], load_address)
    });
    LinkView {
        load_address,
        entry: load_address + binary.entry,
        segments: segments.into(),
        symbols: symbols.collect(),
        relocations: relocations.collect(),
    }
}

fn relocation_rows(
    object: &Object,
    placed: &PlacedSection,
    binary: &Binary,
    loaded: &[u8],
    load_address: u32,
) -> Vec<RelocationRow> {
    let section = &object.sections[placed.index as usize];
    let rows = section.relocations.iter().map(|relocation| {
        let offset = placed.range.start + relocation.offset;
        let in_segment = offset - binary.segment(placed.segment).start;
        let show = |bytes: &[u8], at: u32| {
            hexadecimal(
                &read_word(bytes, at, relocation.size).to_le_bytes()[..relocation.size.into()],
            )
        };
        RelocationRow {
            object: object.name.clone(),
            segment: placed.segment,
            address: load_address + offset,
            assembly_line: binary.line_at(offset).map(|line| line.assembly_line),
            target: match relocation.target {
                Target::Symbol(index) => object.symbols[index as usize].name.clone(),
                Target::Section(index) => {
                    let target = &object.sections[index as usize];
                    format!("{} {}", target.segment.directive(), target.name).trim_end().to_owned()
                }
            },
            assembled: show(&section.bytes, relocation.offset),
            linked: show(binary.bytes(placed.segment), in_segment),
            loaded: show(loaded, in_segment),
        }
    });
    rows.collect()
}
