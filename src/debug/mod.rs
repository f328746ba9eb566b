//! Steps a program forward and backward, and shows its state in the terms of its source.

mod command;
mod state;

pub use command::{Breakpoint, Calls, Command, Progress, StepSize};
pub use state::{
    CallSiteView, Cell, CodePosition, DebugState, ExceptionView, FinallyView, FrameView,
    HeapObject, MemoryWindow, RegisterView, SlotView, SourcePosition, Thrown, UnwinderView,
};
