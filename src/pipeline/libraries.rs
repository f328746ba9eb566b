//! The runtime's objects, which the build script made. Each is read when it is first linked.

use crate::ir::Scheme;
use crate::runtime::Library;
use crate::toolchain::Object;
use std::cell::OnceCell;

#[derive(Default)]
pub struct Libraries {
    objects: [[OnceCell<Vec<Object>>; Library::ALL.len()]; Scheme::ALL.len()],
}

impl Libraries {
    pub fn objects(&self, library: Library, scheme: Scheme) -> &[Object] {
        self.objects[scheme as usize][library as usize].get_or_init(|| load(library, scheme))
    }
}

#[cfg(feature = "embedded-runtime")]
fn load(library: Library, scheme: Scheme) -> Vec<Object> {
    macro_rules! built {
        ($($name:literal),*) => { [$(include_bytes!(concat!(env!("OUT_DIR"), "/", $name))),*] };
    }
    static BUILT: [[&[u8]; 4]; 2] = [
        built!("python-flags", "support-flags", "unwind-flags", "libc-flags"),
        built!("python-tables", "support-tables", "unwind-tables", "libc-tables"),
    ];
    postcard::from_bytes(BUILT[scheme as usize][library as usize]).expect("the build wrote them")
}

#[cfg(not(feature = "embedded-runtime"))]
fn load(library: Library, scheme: Scheme) -> Vec<Object> {
    use std::sync::OnceLock;
    static BUILT: [[OnceLock<Vec<Object>>; 4]; 2] = [const { [const { OnceLock::new() }; 4] }; 2];
    let isa = crate::isa::Isa::standard;
    let build = || super::library_sources::library_objects(library, scheme, &isa());
    BUILT[scheme as usize][library as usize].get_or_init(build).clone()
}
