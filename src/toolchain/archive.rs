//! A library's objects in one file, laid out to compress well.
//!
//! A compressor finds repeats among neighbours, so the bulky fields are taken out of the objects
//! and stored in columns, like with like. Offsets are stored as gaps, which repeat where offsets
//! never do. Only the build writes archives, so they carry no version and no checksum.

use super::container;
use super::object::{Line, Object, Relocation};
use serde::{Deserialize, Serialize};
use std::mem::take;

#[derive(Default, Serialize, Deserialize)]
struct Archive {
    /// What is left of the objects once the columns are taken out.
    objects: Vec<Object>,
    /// Of each object's sections and then its symbols, which mostly share them.
    names: Vec<String>,
    contents: Vec<Bytes>,
    relocations: Vec<Vec<Relocation>>,
    relocation_gaps: Vec<u32>,
    lines: Vec<Vec<Line>>,
    line_gaps: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct Bytes(#[serde(with = "container::bytes")] Vec<u8>);

pub fn pack(mut objects: Vec<Object>) -> Vec<u8> {
    let mut archive = Archive::default();
    for object in &mut objects {
        archive.names.extend(names(object).map(take));
        for section in &mut object.sections {
            let relocations = section.relocations.iter_mut().map(|it| &mut it.offset);
            take_gaps(relocations, &mut archive.relocation_gaps);
            take_gaps(section.lines.iter_mut().map(|it| &mut it.offset), &mut archive.line_gaps);
            archive.contents.push(Bytes(take(&mut section.bytes)));
            archive.relocations.push(take(&mut section.relocations));
            archive.lines.push(take(&mut section.lines));
        }
    }
    postcard::to_stdvec(&Archive { objects, ..archive }).expect("objects are plain data")
}

pub fn unpack(bytes: &[u8]) -> Option<Vec<Object>> {
    let mut archive: Archive = postcard::from_bytes(bytes).ok()?;
    let mut all_names = archive.names.into_iter();
    let mut rows = archive.contents.into_iter().zip(archive.relocations).zip(archive.lines);
    let mut relocation_gaps = archive.relocation_gaps.into_iter();
    let mut line_gaps = archive.line_gaps.into_iter();
    for object in &mut archive.objects {
        for name in names(object) {
            *name = all_names.next()?;
        }
        for section in &mut object.sections {
            ((Bytes(section.bytes), section.relocations), section.lines) = rows.next()?;
            let relocations = section.relocations.iter_mut().map(|it| &mut it.offset);
            add_up_gaps(relocations, &mut relocation_gaps);
            add_up_gaps(section.lines.iter_mut().map(|it| &mut it.offset), &mut line_gaps);
        }
    }
    Some(archive.objects)
}

fn names(object: &mut Object) -> impl Iterator<Item = &mut String> {
    let of_sections = object.sections.iter_mut().map(|section| &mut section.name);
    of_sections.chain(object.symbols.iter_mut().map(|symbol| &mut symbol.name))
}

fn take_gaps<'a>(offsets: impl Iterator<Item = &'a mut u32>, gaps: &mut Vec<u32>) {
    let mut previous = 0;
    for offset in offsets {
        gaps.push(offset.wrapping_sub(previous));
        previous = take(offset);
    }
}

fn add_up_gaps<'a>(offsets: impl Iterator<Item = &'a mut u32>, gaps: impl Iterator<Item = u32>) {
    let mut sum = 0u32;
    for (offset, gap) in offsets.zip(gaps) {
        sum = sum.wrapping_add(gap);
        *offset = sum;
    }
}
