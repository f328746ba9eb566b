//! The debug stage.
