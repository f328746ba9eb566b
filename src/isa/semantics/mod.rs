//! What an instruction does: the `S` lines of a description, and the micro-operations they become.
//!
//! Loading a description parses each rule's `S` lines into statements ([`parse`]). When the machine
//! first meets an instruction, it fills in the fields, folds what is then constant, and gets a short
//! list of [`MicroOp`]s ([`Semantics::lower`]). Every engine works from that list alone.

mod lower;
mod micro;
mod operations;
mod syntax;

pub use lower::Instance;
pub use micro::{Address, MicroOp, MicroOps, Slot, Value, slot};
pub use operations::{BinaryOp, Operation, UnaryOp, Width};
pub use syntax::{Semantics, parse};
