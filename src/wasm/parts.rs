//! What the page needs in order to load this module in parts. `scripts/split.js` cuts it up after
//! it is linked, and the stubs that it leaves behind call [`load_part`].

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The page's worker defines this. It returns once the part is ready to be called.
    #[wasm_bindgen(js_name = installPart)]
    fn install_part(number: u32);
}

#[wasm_bindgen(js_name = loadPart)]
pub fn load_part(number: u32) {
    install_part(number);
}

/// A browser decompresses only asynchronously, which a stub cannot wait for.
#[wasm_bindgen]
pub fn inflate(zlib: &[u8]) -> Option<Vec<u8>> {
    miniz_oxide::inflate::decompress_to_vec_zlib(zlib).ok()
}
