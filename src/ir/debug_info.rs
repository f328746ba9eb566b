//! Source variables and their types, which the debugger needs to read memory.

use crate::diagnostics::Span;
use cranelift_entity::entity_impl;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DebugTypeId(u32);
entity_impl!(DebugTypeId, "type");

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: DebugTypeId,
    /// The name in its declaration.
    pub span: Span,
    /// The text in which the variable is visible.
    pub scope: Span,
    pub is_parameter: bool,
}

/// A `finally` block, which has still to run while control is in the text that it guards.
#[derive(Clone, Debug)]
pub struct FinallyRegion {
    pub guarded: Span,
    pub body: Span,
    /// The number in the names of its blocks and slots: `finally1`, `pending_action1`.
    pub number: u32,
}

/// Each name is the type as the source would spell it.
#[derive(Clone, Debug)]
pub enum DebugType {
    /// `void`, a function, or an incomplete type.
    Opaque {
        name: String,
    },
    Integer {
        name: String,
        bytes: u8,
        is_signed: bool,
    },
    Character {
        name: String,
    },
    Float {
        name: String,
        bytes: u8,
    },
    Pointer {
        name: String,
        target: DebugTypeId,
    },
    Array {
        name: String,
        element: DebugTypeId,
        length: u64,
    },
    /// The slot holds the array's address, and the next word its length.
    VariableArray {
        name: String,
        element: DebugTypeId,
    },
    /// A struct or a union.
    Record {
        name: String,
        bytes: u64,
        members: Vec<Member>,
    },
    /// A tag and a payload.
    PythonValue,
    /// The address of a cell, which holds a variable that a closure shares.
    PythonCell,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub ty: DebugTypeId,
    pub offset: u64,
    /// For a bit-field, its first bit counted from `offset`, and its width.
    pub bits: Option<(u8, u8)>,
}
