//! Landingpad takes C, C-- or mini-Python from source text to output on a simulated CPU, and shows
//! every stage on the way.
//!
//! The modules are listed in pipeline order, and each imports only from those before it.
//! Start reading at [`pipeline`]; `docs/architecture.md` is the map.

pub mod diagnostics;

pub mod views;

pub mod ir;

pub mod exceptions;

pub mod runtime;

pub mod c;
pub mod python;

pub mod opt;

pub mod isa;

pub mod toolchain;

pub mod codegen;

pub mod machine;

pub mod pipeline;

pub mod debug;

pub mod share;

#[cfg(target_arch = "wasm32")]
pub mod wasm;
