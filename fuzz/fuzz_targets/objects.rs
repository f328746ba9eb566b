//! Objects and binaries. The header is mended, so that mutations get past the checksum.
#![no_main]

use landingpad::diagnostics::Files;
use landingpad::isa::Isa;
use landingpad::pipeline::Project;
use landingpad::toolchain::{Binary, Object};
use landingpad_fuzz::{COMPILER, run_briefly};
use std::rc::Rc;

const HEADER_BYTES: usize = 16;

thread_local! {
    static ISA: Rc<Isa> = Rc::new(Isa::standard());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    load(bytes);
    if let Some((header, body)) = bytes.split_at_checked(HEADER_BYTES) {
        let mended =
            [body.len() as u32, miniz_oxide::mz_adler32_oxide(1, body)].map(u32::to_le_bytes);
        load(&[&header[..8], mended.as_flattened(), body].concat());
    }
});

fn load(bytes: &[u8]) {
    let linked = Object::from_bytes(bytes)
        .ok()
        .and_then(|object| COMPILER.with(|it| it.build(&mut Project::default(), &[object]).value));
    let loaded = Binary::from_bytes(bytes).ok().map(Rc::new);
    if let Some(binary) = linked.map(|program| program.binary).or(loaded) {
        run_briefly(ISA.with(Rc::clone), binary, &Files::default());
    }
}
