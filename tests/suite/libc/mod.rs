//! The virtual CPU's C library. `tests/cases/libc` compares its ordinary functions with the host's.

mod conversions;
mod faults;
mod rounding;
