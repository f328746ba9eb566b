//! The python stage.
