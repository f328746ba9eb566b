//! Watches the unwinder of the tables scheme. It keeps its progress in a global, and that and its
//! tables are read here by the layouts in `runtime/unwind/unwind.h` and `tables.h`.

use super::functions::source_name;
use super::reader::{Reader, UNREADABLE};
use super::{CallSiteView, SourcePosition, Thrown, UnwinderView};

/// Where every throw starts. It takes the thrown object and its descriptor, in these registers.
pub const THROW_ROUTINE: &str = "__cxa_throw";
pub const THROWN_OBJECT: u8 = 1;
const THROWN_DESCRIPTOR: u8 = 2;
/// Looks up one frame's call, and decides what that frame does about the exception.
pub const EXAMINE_ROUTINE: &str = "examine_frame";
pub const PROGRESS: &str = "__unwind_progress";

/// The index of a word in `Progress`.
const PHASE: u64 = 0;
const EXCEPTION: u64 = 1;
pub const FRAME_PC: u64 = 2;
pub const FRAME_POINTER: u64 = 3;
const RECORD: u64 = 5;
const CALL_SITE: u64 = 6;

/// The index of a 4-byte field in `FunctionRecord`, and the sizes of the other structures.
const CALL_SITES: u64 = 7;
const CALL_SITE_COUNT: u64 = 8;
const CALL_SITE_BYTES: u64 = 16;
const ACTION_BYTES: u64 = 12;
const EXCEPTION_HEADER_WORDS: u64 = 2;

const SEARCH_PHASE: u64 = 1;
const CLEANUP_ACTION: u64 = 1;
const CATCH_ACTION: u64 = 2;
const FILTER_ACTION: u64 = 3;
const MOST_ROWS: u64 = 200;

impl Reader<'_> {
    fn progress(&self, index: u64) -> Option<u64> {
        self.word(self.address_of(PROGRESS)?, index)
    }

    fn field(&self, structure: u64, index: u64) -> Option<u64> {
        self.unsigned(structure.wrapping_add(4 * index), 4)
    }

    /// The exception that has been thrown and not yet caught.
    pub fn unwinding(&self) -> Option<Thrown> {
        if self.address_of(THROW_ROUTINE) == Some(self.machine.pc()) {
            return self.thrown(
                self.register(THROWN_DESCRIPTOR),
                self.word(self.register(THROWN_OBJECT), 0)?,
            );
        }
        self.unwinder_exception(self.progress(EXCEPTION)?)
    }

    pub fn unwinder_exception(&self, header: u64) -> Option<Thrown> {
        self.thrown(self.word(header, 0)?, self.word(header, EXCEPTION_HEADER_WORDS)?)
    }

    /// The call that the unwinder is looking at, while it runs.
    pub fn examined_call(&self) -> Option<SourcePosition> {
        self.progress(PHASE).filter(|&phase| phase != 0)?;
        let offset = self.offset(self.progress(FRAME_PC)?.wrapping_sub(1));
        self.source_at(offset, self.program.binary.function_at(offset)?)
    }

    pub fn unwinder(&self) -> Option<UnwinderView> {
        self.progress(EXCEPTION).filter(|&exception| exception != 0)?;
        let function = self
            .program
            .binary
            .function_at(self.offset(self.progress(FRAME_PC)?.wrapping_sub(1)))?;
        let record = self.progress(RECORD)?;
        let count = self.field(record, CALL_SITE_COUNT).unwrap_or(0).min(MOST_ROWS);
        let rows = (0..count).map_while(|row| {
            self.call_site(self.field(record, CALL_SITES)? + row * CALL_SITE_BYTES)
        });
        Some(UnwinderView {
            phase: if self.progress(PHASE)? == SEARCH_PHASE { 1 } else { 2 },
            function: source_name(&function.name),
            call_sites: rows.collect(),
        })
    }

    fn call_site(&self, row: u64) -> Option<CallSiteView> {
        let [start, end, landing_pad, actions] = [0, 1, 2, 3].map(|index| self.field(row, index));
        let actions =
            (0..MOST_ROWS).map_while(|index| self.action(actions? + index * ACTION_BYTES));
        let matched = self.progress(CALL_SITE) == Some(row);
        let call = if matched { self.progress(FRAME_PC)?.wrapping_sub(1) } else { start? };
        Some(CallSiteView {
            start: start? as u32,
            end: end? as u32,
            line: self.program.binary.line_at(self.offset(call))?.line,
            landing_pad: landing_pad.filter(|&address| address != 0).map(|address| address as u32),
            actions: actions.collect(),
            matched,
        })
    }

    fn action(&self, action: u64) -> Option<String> {
        let name =
            |descriptor| self.descriptor(descriptor).map_or(UNREADABLE.to_owned(), |it| it.0);
        Some(match (self.field(action, 0)?, self.field(action, 1)?) {
            (CLEANUP_ACTION, _) => "cleanup".to_owned(),
            (CATCH_ACTION, 0) => "catch ...".to_owned(),
            (CATCH_ACTION, descriptor) => format!("catch {}", name(descriptor)),
            (FILTER_ACTION, list) => {
                let allowed =
                    (0..MOST_ROWS).map_while(|index| self.field(list, index).filter(|&it| it != 0));
                format!("filter ({})", allowed.map(name).collect::<Vec<_>>().join(", "))
            }
            _ => return None,
        })
    }
}
