//! Walks the chain of frame pointers to find the calls in progress.
//!
//! `[FP]` is the caller's frame pointer and `8[FP]` the return address. Only the innermost function
//! can be without a frame, which the line table says; its return address is then still in `RA`.

use super::Machine;
use crate::diagnostics::Span;
use crate::isa::semantics::slot;
use crate::toolchain::SourceFrame;
use std::fmt;

/// How many lines a long backtrace keeps at each end.
const KEPT_AT_EACH_END: usize = 8;

/// One call in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallFrame {
    /// The next instruction or, in a caller, the last byte of its call.
    pub address: u64,
    /// `None` while the function has no frame of its own.
    pub frame_pointer: Option<u64>,
}

/// One line of a backtrace.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caller {
    pub address: u64,
    pub function: String,
    /// Empty in the runtime.
    pub file: String,
    pub line: u32,
    pub span: Span,
    /// How many nested calls in a row were made from here.
    pub times: usize,
    /// How many calls are left out between this line and the next.
    pub omitted_after: usize,
}

impl Caller {
    fn new(address: u64, call: SourceFrame, times: usize) -> Caller {
        let (function, file) = (call.function.to_owned(), call.file.unwrap_or_default().to_owned());
        Caller {
            address,
            function,
            file,
            line: call.line,
            span: call.span,
            times,
            omitted_after: 0,
        }
    }
}

impl fmt::Display for Caller {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.function.is_empty() {
            write!(out, "in {} ", self.function)?;
        }
        match self.file.as_str() {
            "" => write!(out, "at {:#x}", self.address)?,
            file => write!(out, "at {file}:{}", self.line)?,
        }
        if self.times > 1 { write!(out, " ({} times)", self.times) } else { Ok(()) }
    }
}

impl Machine {
    /// The calls in progress, innermost first.
    pub fn call_frames(&self) -> impl Iterator<Item = CallFrame> {
        let (cpu, text) = (&self.cpu, &self.layout().text);
        let address = if text.contains(&cpu.pc) { cpu.pc } else { cpu.previous_pc };
        let line = self.binary().line_at(address.wrapping_sub(text.start) as u32);
        let frame_pointer = cpu.slots[usize::from(slot::FP)];
        let framed = line.is_none_or(|line| line.framed);
        let innermost = CallFrame { address, frame_pointer: framed.then_some(frame_pointer) };
        std::iter::successors(Some(innermost), move |frame| {
            let (return_address, outer) = match frame.frame_pointer {
                None => (cpu.slots[usize::from(slot::RA)], frame_pointer),
                Some(inner) => {
                    let outer = self.memory.load(inner, 8).ok()?;
                    // Frames rise toward the top of the stack, so a damaged chain still ends.
                    (self.memory.load(inner + 8, 8).ok()?, if outer > inner { outer } else { 0 })
                }
            };
            let address = return_address.wrapping_sub(1);
            text.contains(&address).then_some(CallFrame { address, frame_pointer: Some(outer) })
        })
    }

    pub(super) fn backtrace(&self) -> Vec<Caller> {
        let mut runs: Vec<((u64, SourceFrame), usize)> = Vec::new();
        for CallFrame { address, .. } in self.call_frames() {
            for call in
                self.binary().source_frames(address.wrapping_sub(self.load_address()) as u32)
            {
                match runs.last_mut() {
                    Some(((_, last), times)) if *last == call => *times += 1,
                    _ => runs.push(((address, call), 1)),
                }
            }
        }
        let middle = KEPT_AT_EACH_END..runs.len().saturating_sub(KEPT_AT_EACH_END);
        let omitted = if middle.is_empty() { 0 } else { runs.drain(middle).map(|run| run.1).sum() };
        let mut callers: Vec<_> = runs
            .into_iter()
            .map(|((address, call), times)| Caller::new(address, call, times))
            .collect();
        if omitted > 0 {
            callers[KEPT_AT_EACH_END - 1].omitted_after = omitted;
        }
        // The start-up code below the program's outermost function is of no interest.
        if let Some(outermost) = callers.iter().rposition(|caller| !caller.file.is_empty()) {
            callers.truncate(outermost + 1);
        }
        callers
    }
}
