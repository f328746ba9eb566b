//! Reads the files named on the command line, and the headers that they include.

use crate::arguments::Compiling;
use crate::failure::Failure;
use landingpad::c;
use landingpad::diagnostics::{Diagnostic, FileId, limits};
use landingpad::pipeline::{Language, Project, Purpose};
use landingpad::toolchain::{Binary, FileKind, Object, file_kind};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub struct Inputs {
    pub project: Project,
    pub objects: Vec<Object>,
    pub binary: Option<Binary>,
}

pub fn load(paths: &[PathBuf], options: &Compiling) -> Result<Inputs, Failure> {
    let mut inputs =
        Inputs { project: Project::new(options.options()), objects: Vec::new(), binary: None };
    for path in paths {
        let (name, bytes) = (path.to_string_lossy(), read_input(path)?);
        let in_file =
            |error: Diagnostic| Diagnostic { title: format!("{name}: {}", error.title), ..error };
        match file_kind(&bytes) {
            Some(FileKind::Object) => {
                inputs.objects.push(Object::from_bytes(&bytes).map_err(in_file)?)
            }
            Some(FileKind::Binary) if paths.len() > 1 => {
                return Err(Failure::usage(
                    format!("{name} is already linked"),
                    "give a binary on its own",
                ));
            }
            Some(FileKind::Binary) => {
                inputs.binary = Some(Binary::from_bytes(&bytes).map_err(in_file)?)
            }
            None => {
                inputs.project.add(&name, &decode(&bytes), purpose(&name, options.lang)?);
            }
        }
    }
    add_included_files(&mut inputs.project);
    if let Some(path) = &options.isa {
        inputs.project.add(&path.to_string_lossy(), &decode(&read_input(path)?), Purpose::Isa);
    }
    Ok(inputs)
}

fn purpose(name: &str, chosen: Option<Language>) -> Result<Purpose, Failure> {
    match (Purpose::of(name).with_language(chosen), chosen) {
        (Purpose::Data, Some(language)) => Ok(Purpose::Source(language)),
        (Purpose::Data, None) => {
            let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
            let message = match extension.to_str() {
                Some("ll") => format!("{name} is LLVM IR, which is an output format"),
                Some("s") => format!("{name} is x86-64 assembly, which is an output format"),
                Some("cpp" | "cc" | "cxx") => format!("{name} is C++, which is not supported"),
                _ => format!("cannot tell the language of {name}"),
            };
            Err(Failure::usage(
                message,
                "sources end in .c, .cmm, .py or .asm; or choose with --lang",
            ))
        }
        (known, _) => Ok(known),
    }
}

/// A file that cannot be read is left out, for the preprocessor to report where it is included.
fn add_included_files(project: &mut Project) {
    let mut next = FileId(0);
    while let Some(file) = project.files.get(next).cloned() {
        if matches!(
            project.purpose(next),
            Purpose::Header | Purpose::Source(Language::C | Language::Cmm)
        ) {
            for included in c::quoted_includes(&file.text) {
                let name = c::include_path(&file.name, &included);
                if project.files.find(&name).is_none()
                    && Path::new(&name).is_file()
                    && let Ok(bytes) = read(Path::new(&name))
                {
                    project.add(&name, &decode(&bytes), Purpose::Header);
                }
            }
        }
        next.0 += 1;
    }
}

/// UTF-8, or UTF-16 where a byte order mark says so. Other bytes become U+FFFD, which the front
/// ends refuse outside comments.
fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn read_input(path: &Path) -> Result<Vec<u8>, Failure> {
    read(path).map_err(|error| Failure::file("read", path, error))
}

/// Reads no more of a huge file than it takes to know that it is past its limit.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    const BYTES_PER_CHARACTER_IN_UTF_16: u64 = 2;
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    let past_limit = BYTES_PER_CHARACTER_IN_UTF_16 * (limits::SOURCE_BYTES as u64 + 2);
    file.by_ref().take(past_limit).read_to_end(&mut bytes)?;
    if file_kind(&bytes).is_some() {
        file.take(limits::GUEST_MEMORY_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
