//! Share links: a whole project in the fragment of a URL.
//!
//! A link is `v1=` and then the project as JSON, compressed with zlib and spelt in letters and
//! digits alone, which Markdown and chat programs leave as they are. Zlib's checksum tells a link
//! that was cut off from a whole one.

mod project;

pub use project::{PipelineStage, Project, ProjectFile};

use crate::diagnostics::limits::SOURCE_BYTES;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use std::fmt;

const VERSION: u32 = 1;

/// Base64 has two symbols that are neither letters nor digits. `Z` escapes them, and itself.
const ESCAPES: [(&str, &str); 3] = [("Z", "Z0"), ("-", "Z1"), ("_", "Z2")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    Damaged,
    TooLarge,
    UnknownVersion(u32),
}

impl fmt::Display for LinkError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged => {
                write!(formatter, "This link is cut off or damaged. Ask for the whole link again.")
            }
            Self::TooLarge => {
                write!(formatter, "A link holds at most {} MB of text.", SOURCE_BYTES >> 20)
            }
            Self::UnknownVersion(version) => write!(
                formatter,
                "This link has format {version}, and this copy of Landingpad reads format {VERSION}."
            ),
        }
    }
}

impl std::error::Error for LinkError {}

/// The fragment, without its `#`, of the link that opens a project.
pub fn encode(project: &Project) -> Result<String, LinkError> {
    const BEST_COMPRESSION: u8 = 9;
    let json = serde_json::to_vec(project).expect("a project is plain data");
    if json.len() > SOURCE_BYTES {
        return Err(LinkError::TooLarge);
    }
    let base64 = BASE64.encode(compress_to_vec_zlib(&json, BEST_COMPRESSION));
    let payload = ESCAPES.iter().fold(base64, |text, (plain, escape)| text.replace(plain, escape));
    Ok(format!("v{VERSION}={payload}"))
}

/// The project in a link's fragment.
pub fn decode(fragment: &str) -> Result<Project, LinkError> {
    decode_with(fragment, |json| serde_json::from_str(json).ok())
}

/// The same, for a host that has a JSON parser of its own.
pub fn decode_with(
    fragment: &str,
    parse: fn(&str) -> Option<Project>,
) -> Result<Project, LinkError> {
    let (version, payload) = split(fragment).ok_or(LinkError::Damaged)?;
    if version != VERSION {
        return Err(LinkError::UnknownVersion(version));
    }
    let unescape = |text: String, (plain, escape): &(&str, &str)| text.replace(escape, plain);
    let base64 = ESCAPES.iter().rev().fold(payload.to_owned(), unescape);
    let compressed = BASE64.decode(base64).map_err(|_| LinkError::Damaged)?;
    let json =
        decompress_to_vec_zlib_with_limit(&compressed, SOURCE_BYTES).map_err(
            |error| match error.status {
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                _ => LinkError::Damaged,
            },
        )?;
    str::from_utf8(&json).ok().and_then(parse).filter(Project::is_whole).ok_or(LinkError::Damaged)
}

fn split(fragment: &str) -> Option<(u32, &str)> {
    let (version, payload) = fragment.strip_prefix('v')?.split_once('=')?;
    // A link at the end of a sentence is often copied with the full stop or bracket after it.
    let payload = payload.trim_end_matches(|last: char| last.is_ascii_punctuation());
    Some((version.parse().ok()?, payload))
}
