//! Tests of share.
