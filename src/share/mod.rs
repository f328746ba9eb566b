//! The share stage.
