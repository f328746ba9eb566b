//! Prints a module as x86-64 assembly.

use crate::ir::Module;
use crate::views::MappedText;

pub fn generate(_module: &Module, _optimize: bool) -> MappedText {
    todo!()
}
