//! Prints a module as assembly for the virtual CPU.

use super::FrameLayout;
use crate::ir::Module;
use crate::isa::Isa;
use crate::views::MappedText;

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub text: MappedText,
    /// The lines, counted from 0, whose instructions run while `FP` is still or again the caller's.
    pub frameless: Vec<u32>,
    /// One for each of the module's functions, in order.
    pub frames: Vec<FrameLayout>,
}

pub fn generate(_module: &Module, _isa: &Isa, _optimize: bool) -> Assembly {
    todo!()
}
