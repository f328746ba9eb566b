//! Translates hot code to wasm. Not written yet: everything is interpreted.

use super::Machine;
use super::interpreter::Stop;

pub trait Engine {}

pub(super) struct Translator {
    pub steps: u64,
}

impl Translator {
    pub fn new(_: Box<dyn Engine>) -> Translator {
        Translator { steps: 0 }
    }

    pub fn is_worth_entering(&self, _: u64) -> bool {
        false
    }

    pub fn patience(&self) -> u64 {
        1 << 40
    }

    pub fn note_interpreted(&mut self, _: u64) -> bool {
        false
    }
}

impl Machine {
    pub(super) fn translate_hot_code(&mut self) {}

    pub(super) fn forget_translations(&mut self) {
        self.interpreter.unmark_translated();
    }

    pub(super) fn run_translated(&mut self, _: u64) -> Stop {
        Stop::Stepper
    }
}
