//! Marks the sections to keep: the entry point's, the program's unnamed ones, and all that their
//! relocations lead to. A table's record is kept once its owner is kept and its table is used.

use super::resolve::{Resolved, Resolver};
use super::{Inputs, PerSection, SectionId};
use crate::diagnostics::{Diagnostic, limits, sort_by_place};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn mark(
    inputs: &Inputs,
    resolver: &Resolver,
    entry: SectionId,
) -> Result<PerSection<bool>, Vec<Diagnostic>> {
    let mut work = vec![entry];
    let mut records = PerSection::<Vec<SectionId>>::new(inputs);
    for (id, section) in inputs.sections() {
        match inputs.owner(id) {
            Some(owner) => records[owner].push(id),
            None if section.name.is_empty() && !inputs.is_library(id.object) => work.push(id),
            None => {}
        }
    }

    let mut kept = PerSection::<bool>::new(inputs);
    let mut used_tables = FxHashSet::default();
    let mut awaiting_table = FxHashMap::<&str, Vec<SectionId>>::default();
    let mut missing = FxHashSet::default();
    let mut errors = Vec::new();
    while let Some(id) = work.pop() {
        if std::mem::replace(&mut kept[id], true) {
            continue;
        }
        for &record in &records[id] {
            let table = inputs.section(record).name.as_str();
            let is_used = used_tables.contains(table);
            if is_used { &mut work } else { awaiting_table.entry(table).or_default() }.push(record);
        }
        for relocation in &inputs.section(id).relocations {
            match resolver.resolve(id.object, relocation.target) {
                Ok(Resolved::Label(section, _)) if !kept[section] => work.push(section),
                Ok(Resolved::TableStart(table) | Resolved::TableStop(table)) => {
                    used_tables.insert(table);
                    work.extend(awaiting_table.remove(table).unwrap_or_default());
                }
                Err(symbol)
                    if errors.len() < limits::DIAGNOSTICS && missing.insert(&symbol.name) =>
                {
                    errors.push(resolver.missing(id.object, symbol));
                }
                _ => {}
            }
        }
    }
    sort_by_place(&mut errors);
    if errors.is_empty() { Ok(kept) } else { Err(errors) }
}
