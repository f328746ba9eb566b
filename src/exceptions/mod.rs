//! The exceptions stage.
