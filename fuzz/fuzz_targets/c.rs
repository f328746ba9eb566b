#![no_main]

use landingpad::pipeline::{Language, Project};
use landingpad_fuzz::{exercise, options_for};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let language = if text.len() % 8 >= 6 { Language::Cmm } else { Language::C };
    exercise(Project::single(language, text, options_for(text)));
});
