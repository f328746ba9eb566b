//! Prints what the virtual CPU's unwinder reads; `runtime/unwind/tables.h` has the same layout in C.
//!
//! The chain of frame pointers already leads from each frame to its caller's. So only a function
//! that has landing pads, or saves registers, or moved its frame, needs a record.

use super::FIRST_CALLEE_SAVED;
use crate::codegen::call_sites::Action;
use crate::codegen::writer::{Body, Writer};
use crate::ir::{Module, Symbol};
use cranelift_entity::SecondaryMap;

/// Names of labels in the function's code.
pub const END: &str = "end";
pub const SAVES_END: &str = "saves_end";

/// The first word of an action.
const NO_MORE: u32 = 0;
const CLEANUP: u32 = 1;
const CATCH: u32 = 2;
const FILTER: u32 = 3;

pub fn needs_record(module: &Module, body: &Body) -> bool {
    let frame = &body.compiled.code.frame;
    let may_be_crossed = !module[body.function.symbol].attributes.nounwind
        && body.compiled.list.iter().any(|inst| inst.is_call());
    !body.compiled.call_sites.rows.is_empty()
        || (may_be_crossed && (!frame.saved.is_empty() || frame.argument_home > 0))
}

pub fn print_tables(
    writer: &mut Writer,
    module: &Module,
    body: &Body,
    names: &SecondaryMap<Symbol, String>,
) {
    let (frame, sites) = (&body.compiled.code.frame, &body.compiled.call_sites);
    let (function, rows) = (&names[body.function.symbol], body.own_label("call_sites"));
    let saved = format_args!("{:#b}", frame.saved.0 >> FIRST_CALLEE_SAVED);
    writer.begin_table();
    writer.line(".table", &[&"unwind", function]);
    writer
        .explain("the code that this record is for")
        .line("DD", &[function, &body.own_label(END)]);
    writer.explain("saved registers from R41 up, their place, and until where");
    writer.line("DD", &[&saved, &frame.saved_offset, &body.own_label(SAVES_END)]);
    writer.explain("bytes of stored argument registers").line("DD", &[&frame.argument_home]);
    let Some(personality) = body.function.personality.filter(|_| !sites.rows.is_empty()) else {
        return writer.explain("no personality and no call sites").line("DD", &[&0, &0, &0]);
    };
    let landing = || sites.rows.iter().filter_map(|row| Some((row, row.landing?)));
    writer.explain("personality, call sites, and how many");
    writer.line("DD", &[&names[personality], &rows, &landing().count()]);

    let actions_label = |index: usize| body.own_label(format_args!("actions{index}"));
    writer.line(".table", &[&"call_sites", function]);
    writer.label(&rows);
    writer.explain("from, to, landing pad, actions");
    for (row, (pad, actions)) in landing() {
        writer.line(
            "DD",
            &[
                &body.label(row.start),
                &body.label(row.end),
                &body.label(pad),
                &actions_label(actions),
            ],
        );
    }
    let mut filters = Vec::new();
    for (index, actions) in sites.actions.iter().enumerate() {
        writer.label(&actions_label(index));
        for action in actions {
            match action {
                &Action::Catch { descriptor: Some(descriptor), selector } => {
                    writer.explain(format!("catch {}", module[descriptor].name));
                    writer.line("DD", &[&CATCH, &names[descriptor], &selector]);
                }
                Action::Catch { selector, .. } => {
                    writer.explain("catch everything").line("DD", &[&CATCH, &0, selector])
                }
                Action::Filter(allowed) => {
                    let list = body.own_label(format_args!("allowed{}", filters.len()));
                    writer
                        .explain("filter: catch what is not listed")
                        .line("DD", &[&FILTER, &list, &-1]);
                    filters.push((list, allowed));
                }
                Action::Cleanup => writer.explain("cleanup").line("DD", &[&CLEANUP, &0, &0]),
            }
        }
        writer.explain("end of the actions").line("DD", &[&NO_MORE]);
    }
    for (list, allowed) in filters {
        writer.label(&list);
        allowed.iter().for_each(|&descriptor| writer.line("DD", &[&names[descriptor]]));
        writer.explain("end of the list").line("DD", &[&0]);
    }
}
