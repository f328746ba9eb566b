//! The Python runtime, compared with CPython. `tests/cases/python-library` has readable examples.

mod console;
pub mod memory;
mod stored;
mod sweeps;
