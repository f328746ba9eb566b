//! One moment of a program, as the page draws it. Every list is cut to a size that can be drawn.

use crate::diagnostics::{FileId, Span};
use crate::ir::Scheme;
use crate::machine::serial;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DebugState {
    /// How many instructions have run.
    pub step: u64,
    /// The end of the timeline so far.
    pub furthest_step: u64,
    pub position: CodePosition,
    pub registers: Vec<RegisterView>,
    /// Innermost first.
    pub frames: Vec<FrameView>,
    /// How many frames are left out, just before the outermost one.
    pub hidden_frames: u32,
    pub globals: Vec<Cell>,
    /// What the variables lead to, in order of address.
    pub heap: Vec<HeapObject>,
    pub exception: Option<ExceptionView>,
}

/// The instruction that runs next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CodePosition {
    pub address: u32,
    /// Disassembled.
    pub instruction: String,
    pub function: String,
    /// Whether the instruction is a library's. If so, `source` is the call that led there, or the
    /// one that the unwinder is looking at.
    pub in_runtime: bool,
    pub source: Option<SourcePosition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SourcePosition {
    /// The same as that of the IR instruction behind it.
    pub span: Span,
    pub line: u32,
    /// The file whose assembly and listing hold the instruction, on `assembly_line`.
    pub unit: FileId,
    /// Counted from 1, as is `line`.
    pub assembly_line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RegisterView {
    pub name: String,
    /// As a signed decimal number.
    pub value: String,
    pub hexadecimal: String,
    /// Whether the last command changed it.
    pub changed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FrameView {
    pub function: String,
    pub in_runtime: bool,
    /// Where it is now, or the call that it is waiting for.
    pub source: Option<SourcePosition>,
    pub frame_pointer: Option<u32>,
    /// The source's variables that are in scope, parameters first.
    pub variables: Vec<Cell>,
    /// The whole frame as the machine sees it, from high addresses to low.
    pub slots: Vec<SlotView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SlotView {
    /// A variable's name, "return address", "saved R20", "pending_action1"…
    pub name: String,
    /// From the frame pointer.
    pub offset: i32,
    pub address: u32,
    pub size: u32,
    pub text: String,
}

/// A variable, or a part of a value.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    /// A name, an index or a key. A cell called "…" stands for those left out.
    pub name: String,
    pub type_name: String,
    pub address: u32,
    pub text: String,
    /// How a Python value is stored, as "tag 4 (int), payload 5".
    pub encoding: Option<String>,
    /// Where its arrow leads: the address of a heap object, or failing that of a cell.
    pub target: Option<u32>,
    /// The elements of an array, or the members of a struct.
    pub parts: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HeapObject {
    pub address: u32,
    /// "list", "Point", "struct node, 24 bytes", "freed block"…
    pub title: String,
    /// The whole object in short.
    pub text: String,
    pub cells: Vec<Cell>,
}

/// What exception handling has under way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ExceptionView {
    pub scheme: Scheme,
    /// The exception that is travelling, if any.
    pub in_flight: Option<Thrown>,
    /// Under flags, the scheme's globals.
    pub flags: Vec<Cell>,
    /// Under tables, while the unwinder runs and until its landing pad is left.
    pub unwinder: Option<UnwinderView>,
    /// The `finally` blocks that are running or still to run, innermost first.
    pub finally_blocks: Vec<FinallyView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Thrown {
    /// Its name or type.
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FinallyView {
    pub function: String,
    pub span: Span,
    pub line: u32,
    pub running: bool,
    /// For one that is running, what happens after it: "return 5", "throw Oops 3", "go on".
    pub pending: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct UnwinderView {
    /// 1 while it searches for a handler, and 2 while it runs cleanups on the way there.
    pub phase: u8,
    /// The function whose frame it is looking at, and that function's table.
    pub function: String,
    pub call_sites: Vec<CallSiteView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CallSiteView {
    pub start: u32,
    pub end: u32,
    /// The source line of the call that matched, or else of the row's first.
    pub line: u32,
    pub landing_pad: Option<u32>,
    /// "catch int", "cleanup"…
    pub actions: Vec<String>,
    pub matched: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MemoryWindow {
    pub address: u32,
    /// Nothing where a byte cannot be read.
    pub bytes: Vec<Option<u8>>,
    /// "code", "constants", "stack", "data", "heap" or "unmapped", for the first byte.
    pub region: &'static str,
}

/// One operation of the next instruction, bit by bit. Its numbers are unsigned and in decimal.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AluWork {
    /// As an `S` line names it: "add32".
    pub operation: String,
    pub left: String,
    pub right: String,
    /// Nothing for a division by zero.
    pub result: Option<String>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "AluStep[]"))]
    pub steps: Vec<serial::Step>,
}
