//! Tests of libc.
