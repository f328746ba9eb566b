//! The limits on input. Past one, the answer is a quick error that names it.

/// The size of a source file or of a decoded link.
pub const SOURCE_BYTES: usize = 2 * 1024 * 1024;
/// How deep brackets, blocks, unary operators, macros and includes may nest.
pub const NESTING: usize = 200;
/// How many tokens a file may have once its macros are expanded.
pub const EXPANDED_TOKENS: usize = 2_000_000;
/// All of a running program's memory.
pub const GUEST_MEMORY_BYTES: u64 = 256 * 1024 * 1024;
/// The part of that memory which is stack.
pub const GUEST_STACK_BYTES: u64 = 8 * 1024 * 1024;
/// How many diagnostics are reported for one compilation.
pub const DIAGNOSTICS: usize = 50;
