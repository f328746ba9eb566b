//! What object and binary files share: a magic number, a version, a length and a checksum, then the
//! contents in postcard's encoding.

use crate::diagnostics::Diagnostic;
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u32 = 1;
const HEADER_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Object,
    Binary,
}

impl FileKind {
    fn magic(self) -> &'static [u8; 4] {
        match self {
            Self::Object => b"\x7fLPO",
            Self::Binary => b"\x7fLPB",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Binary => "binary",
        }
    }
}

/// Which of the toolchain's files `bytes` start like, if either.
pub fn file_kind(bytes: &[u8]) -> Option<FileKind> {
    [FileKind::Object, FileKind::Binary].into_iter().find(|kind| bytes.starts_with(kind.magic()))
}

fn checksum(body: &[u8]) -> u32 {
    miniz_oxide::mz_adler32_oxide(1, body)
}

pub(super) fn write(kind: FileKind, contents: &impl Serialize) -> Vec<u8> {
    let body = postcard::to_stdvec(contents).expect("objects and binaries are plain data");
    let numbers = [VERSION, body.len() as u32, checksum(&body)].map(u32::to_le_bytes);
    [kind.magic(), numbers.as_flattened(), &body].concat()
}

pub(super) fn read<T: DeserializeOwned>(
    kind: FileKind,
    bytes: &[u8],
    is_consistent: fn(&T) -> bool,
) -> Result<T, Diagnostic> {
    let name = kind.name();
    let refuse = |problem: String| {
        Diagnostic::error(format!("this {name} file {problem}"))
            .hint("build it again from its source")
    };
    if !bytes.iter().zip(kind.magic()).all(|(found, expected)| found == expected) {
        return Err(Diagnostic::error(format!("this is not a Landingpad {name} file")));
    }
    let Some((header, body)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
        return Err(refuse("is cut short, inside its header".to_owned()));
    };
    let [version, length, sum] =
        [1, 2, 3].map(|index| u32::from_le_bytes(header.as_chunks().0[index]));
    if version != VERSION {
        return Err(refuse(format!(
            "has format version {version}, and only {VERSION} can be read"
        )));
    }
    if body.len() < length as usize {
        return Err(refuse(format!(
            "is cut short: {} bytes are missing",
            length as usize - body.len()
        )));
    }
    if body.len() > length as usize || checksum(body) != sum {
        return Err(refuse("is corrupt: its checksum does not match".to_owned()));
    }
    let contents = postcard::from_bytes(body).ok().filter(is_consistent);
    contents.ok_or_else(|| refuse("is corrupt: its tables do not agree".to_owned()))
}

/// Stores a `Vec<u8>` in one copy, where serde would go byte by byte.
pub(super) mod bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(<[u8]>::to_vec)
    }
}
