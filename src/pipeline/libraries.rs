//! The runtime's objects, each read when it is first linked.

use crate::ir::Scheme;
use crate::isa::Isa;
use crate::runtime::Library;
use crate::toolchain::Object;
use std::cell::OnceCell;

#[derive(Default)]
pub struct Libraries {
    objects: [[OnceCell<Vec<Object>>; Library::ALL.len()]; Scheme::ALL.len()],
}

impl Libraries {
    pub fn objects(&self, library: Library, scheme: Scheme, isa: &Isa) -> &[Object] {
        self.objects[scheme as usize][library as usize]
            .get_or_init(|| super::library_sources::library_objects(library, scheme, isa))
    }
}
