//! Signatures of the stages that are still being written.
#![allow(unused)]

pub mod python {
    use crate::{diagnostics::*, ir::*, views::*};
    pub struct Options {
        pub scheme: Scheme,
        pub optimize: bool,
    }
    pub fn compile(
        _: &Files,
        _: FileId,
        _: &Options,
        _: &mut Inspection,
        _: &mut Vec<Diagnostic>,
    ) -> Option<Module> {
        todo!()
    }
}
