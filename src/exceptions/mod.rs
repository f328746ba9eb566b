//! Lowers exceptions, once, for every front end and under either scheme.
//!
//! A front end writes a function through an [`Emitter`], which keeps the chain of scopes that
//! `try`, `finally`, cleanups and specifications have opened. Every call, jump and return goes
//! through it, and it adds what each enclosing scope needs on that way out.
//!
//! An exception is a descriptor and a word. The schemes differ only in how those two travel:
//! `flags.rs` returns with them in globals, and `tables.rs` hands them to an unwinder.
//!
//! ```text
//! let mut statement = emitter.begin_try(outline);      // then lower the body
//! let word = emitter.begin_catch(&mut statement, 0);   // then lower each catch block
//! emitter.begin_finally(&mut statement);               // then lower the finally block
//! emitter.end_try(statement);
//! ```

mod descriptors;
mod emitter;
mod entries;
mod environment;
mod finally;
mod flags;
mod scopes;
mod support;
mod tables;
mod try_catch;

pub use crate::ir::Scheme;
pub use descriptors::{Payload, descriptor, named_descriptor};
pub use emitter::{Emitter, Options};
pub use entries::{MAIN_BODY, guard_entries};
pub use scopes::Depth;
pub use try_catch::{FinallyOutline, Try, TryOutline};
