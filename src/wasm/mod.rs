//! The wasm stage.
