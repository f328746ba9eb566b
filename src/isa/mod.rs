//! The isa stage.
