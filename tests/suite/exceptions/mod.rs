//! Exceptions mean the same under both schemes on every target, and cost what each scheme promises.

mod costs;
mod generated;
mod generator;
mod translations;
mod unwinding;
mod views;
