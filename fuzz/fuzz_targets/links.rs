//! The input is tried as a link's fragment, and as the JSON inside a well-formed one.
#![no_main]

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use landingpad::share::{decode, encode};
use miniz_oxide::deflate::compress_to_vec_zlib;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let wrapped = BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 0));
    let wrapped = wrapped.replace('Z', "Z0").replace('-', "Z1").replace('_', "Z2");
    for project in [decode(text), decode(&format!("v1={wrapped}"))].into_iter().flatten() {
        let again = encode(&project).expect("what a link held fits in one");
        assert_eq!(decode(&again), Ok(project));
    }
});
