//! The back ends compute the right values, follow their conventions, and make tight code.

mod convention;
mod operators;
mod pressure;
mod quality;
