//! The c stage.
