#![no_main]

use landingpad::pipeline::{Language, Project};
use landingpad_fuzz::{exercise, options_for};

libfuzzer_sys::fuzz_target!(|text: &str| {
    exercise(Project::single(Language::Asm, text, options_for(text)));
});
