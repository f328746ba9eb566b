//! The code that programs run on top of, as C and assembly sources.
//!
//! Each folder is one [`Library`]. Its C files are compiled together as a single translation unit,
//! so that they can be inlined into each other; `include` holds the standard headers.

use include_dir::{Dir, include_dir};

static HEADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/runtime/include");
static LIBC: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/runtime/libc");
static UNWIND: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/runtime/unwind");
static SUPPORT: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/runtime/support");
static PYTHON: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/runtime/python");

/// A part of the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// Python's objects, built-ins and collector. Every target.
    Python,
    /// What lowered exceptions call under either scheme. Every target.
    Support,
    /// The two-phase unwinder and the Itanium entry points. Virtual CPU only.
    Unwind,
    /// The C library and the start-up code, over MiniOS ports. Virtual CPU only.
    Libc,
}

impl Library {
    /// Every library, each before those it depends on.
    pub const ALL: [Library; 4] = [Self::Python, Self::Support, Self::Unwind, Self::Libc];

    /// The name of the library's folder.
    pub fn name(self) -> &'static str {
        ["python", "support", "unwind", "libc"][self as usize]
    }

    /// The name and text of each of the library's files.
    pub fn sources(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        texts([&PYTHON, &SUPPORT, &UNWIND, &LIBC][self as usize])
    }
}

/// The name and text of each standard header.
pub fn headers() -> impl Iterator<Item = (&'static str, &'static str)> {
    texts(&HEADERS)
}

/// The text of the standard header that `#include <name>` reads.
pub fn header(name: &str) -> Option<&'static str> {
    HEADERS.get_file(name)?.contents_utf8()
}

fn texts(folder: &'static Dir) -> impl Iterator<Item = (&'static str, &'static str)> {
    folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)))
}
