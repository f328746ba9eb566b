//! What the debugger can be asked to do, and how far it got.

use crate::diagnostics::FileId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Command {
    Step {
        by: StepSize,
        calls: Calls,
        backward: bool,
    },
    /// To the next breakpoint, or the one before.
    Continue {
        backward: bool,
    },
    NextThrow {
        backward: bool,
    },
    /// To the moment when this many instructions have run. Breakpoints do not stop it.
    GoTo {
        step: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum StepSize {
    Instruction,
    Line,
}

/// Which functions a step may end in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Calls {
    /// Any.
    Into,
    /// This call of this function, or its callers.
    Over,
    /// Only its callers.
    Out,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Breakpoint {
    pub file: FileId,
    /// Counted from 1.
    pub line: u32,
}

/// Why [`Debugger::resume`](super::Debugger::resume) returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Progress {
    /// Out of fuel, with the command unfinished.
    Running,
    /// The command goes on once the program has input.
    WaitingForInput,
    /// The command got where it was going.
    Paused,
    Breakpoint,
    Throw,
    /// Going backward, it reached the start of the program.
    Start,
    Exited,
    Faulted,
}
