//! The native tests, as one binary so that they link once.
#![cfg(not(target_arch = "wasm32"))]

pub mod harness;

mod c;
mod cases;
mod codegen;
mod command_line;
mod debugger;
mod exceptions;
mod libc;
mod machine;
mod optimiser;
mod python;
mod python_runtime;
mod share;
mod toolchain;
