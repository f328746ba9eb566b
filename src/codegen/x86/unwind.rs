//! Prints a function's language-specific data area (LSDA), which the host's personality reads.
//!
//! It has four parts: the call sites, chains of actions, the descriptors that actions number, and
//! the lists of descriptors that specifications allow. Numbers are in LEB128, 7 bits to a byte.

use crate::codegen::call_sites::Action;
use crate::codegen::writer::{Body, Writer};
use crate::ir::Symbol;
use cranelift_entity::SecondaryMap;

/// DWARF's names for how an address is stored.
const OMITTED: &str = "0xff";
const ULEB128: &str = "0x01";
const RELATIVE: &str = "0x1b";
const RELATIVE_INDIRECT: &str = "0x9b";

/// It must be a global symbol: the linker takes any two local ones for the same personality.
fn pointer_to(personality: &str) -> String {
    format!("DW.ref.{personality}")
}

pub fn start_procedure(writer: &mut Writer, body: &Body, personality: Option<&str>) {
    let Some(personality) = personality else { return writer.line(".cfi_startproc", &[]) };
    writer.label(&body.own_label("start"));
    writer.line(".cfi_startproc", &[]);
    writer.begin_table();
    writer.explain("whom the unwinder asks about this frame");
    writer.line(".cfi_personality", &[&RELATIVE_INDIRECT, &pointer_to(personality)]);
    writer
        .explain("the table that it reads")
        .line(".cfi_lsda", &[&RELATIVE, &body.own_label("lsda")]);
}

pub fn print_personality_pointer(writer: &mut Writer, personality: &str) {
    writer.begin_table();
    writer.line(".section", &[&".data.rel.ro"]);
    writer.line(".balign", &[&8]);
    writer.line(".hidden", &[&pointer_to(personality)]);
    writer.line(".weak", &[&pointer_to(personality)]);
    writer.label(&pointer_to(personality));
    writer.line(".quad", &[&personality]);
    writer.blank();
}

pub fn print_lsda(writer: &mut Writer, body: &Body, names: &SecondaryMap<Symbol, String>) {
    let sites = &body.compiled.call_sites;
    let [start, header, rows, actions, types] =
        ["start", "header", "call_sites", "actions", "types"].map(|name| body.own_label(name));
    writer.begin_table();
    writer.line(".section", &[&".gcc_except_table,\"a\",@progbits"]);
    writer.label(&body.own_label("lsda"));
    writer.explain("landing pads count from the function's start").line(".byte", &[&OMITTED]);
    writer.explain("how descriptors are stored, and where they end").line(".byte", &[&RELATIVE]);
    writer.line(".uleb128", &[&format_args!("{types}-{header}")]);
    writer.label(&header);
    writer.explain("how call sites are stored, and their size").line(".byte", &[&ULEB128]);
    writer.line(".uleb128", &[&format_args!("{actions}-{rows}")]);
    writer.label(&rows);
    let chain = |index: usize| body.own_label(format_args!("actions{index}"));
    for row in &sites.rows {
        let (from, to) = (body.label(row.start), body.label(row.end));
        writer.explain("calls from here, for this many bytes");
        writer.line(".uleb128", &[&format_args!("{from}-{start}"), &format_args!("{to}-{from}")]);
        let Some((pad, index)) = row.landing else {
            writer.explain("  have no landing pad").line(".uleb128", &[&0, &0]);
            continue;
        };
        writer.explain("  land here, for these actions");
        let (pad, first) = (body.label(pad), chain(index));
        writer.line(
            ".uleb128",
            &[&format_args!("{pad}-{start}"), &format_args!("{first}-{actions}+1")],
        );
    }

    writer.label(&actions);
    let mut descriptors = body.compiled.code.descriptors.clone();
    let mut allowed_lists = Vec::new();
    for (index, actions) in sites.actions.iter().enumerate() {
        writer.label(&chain(index));
        for (position, action) in actions.iter().enumerate() {
            let (selector, meaning) = match action {
                &Action::Catch { descriptor, selector } => (
                    selector,
                    format!("catch {}", descriptor.map_or("everything", |it| &names[it])),
                ),
                Action::Filter(allowed) => {
                    (add_filter(allowed, &mut descriptors, &mut allowed_lists), "filter".to_owned())
                }
                Action::Cleanup => (0, "cleanup".to_owned()),
            };
            // The next action starts one byte after the number that says so.
            let next = u8::from(position + 1 < actions.len());
            writer.explain(meaning).line(".sleb128", &[&selector, &next]);
        }
    }
    for (index, descriptor) in descriptors.iter().enumerate().rev() {
        writer.explain(format!("descriptor {}", index + 1));
        match *descriptor {
            Some(descriptor) => writer.line(".long", &[&format_args!("{}-.", names[descriptor])]),
            None => writer.line(".long", &[&0]),
        }
    }
    writer.label(&types);
    for number in allowed_lists {
        writer.explain(if number == 0 {
            "end of a filter's list"
        } else {
            "a filter allows this descriptor"
        });
        writer.line(".uleb128", &[&number]);
    }
}

/// Appends a list of descriptors' numbers. Returns its selector: -1 less its offset in bytes.
fn add_filter(
    allowed: &[Symbol],
    descriptors: &mut Vec<Option<Symbol>>,
    lists: &mut Vec<usize>,
) -> i64 {
    let offset: u32 = lists.iter().map(|number| number.max(&1).ilog2() / 7 + 1).sum();
    for &descriptor in allowed {
        descriptors.push(Some(descriptor));
        lists.push(descriptors.len());
    }
    lists.push(0);
    -1 - i64::from(offset)
}
