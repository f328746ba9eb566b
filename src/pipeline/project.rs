//! What the user hands over: named texts and options, sorted by what each file is for.

use crate::diagnostics::{Diagnostic, FileId, Files, limits};
use crate::ir::Scheme;
use crate::isa::STANDARD_DESCRIPTION;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    C,
    Cmm,
    Python,
    Asm,
}

impl Language {
    pub const ALL: [Language; 4] = [Self::C, Self::Cmm, Self::Python, Self::Asm];

    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "python",
            _ => self.extension(),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cmm => "cmm",
            Self::Python => "py",
            Self::Asm => "asm",
        }
    }
}

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Source(Language),
    /// Read only if a source includes it.
    Header,
    /// An instruction set description.
    Isa,
    /// For the running program to open.
    Data,
}

impl Purpose {
    /// What a file's extension says, in either case.
    pub fn of(name: &str) -> Purpose {
        let extension = name.rsplit_once('.').map_or("", |parts| parts.1).to_ascii_lowercase();
        match Language::ALL.into_iter().find(|language| language.extension() == extension) {
            Some(language) => Purpose::Source(language),
            None if extension == "h" => Purpose::Header,
            None if extension == "isa" => Purpose::Isa,
            None => Purpose::Data,
        }
    }

    /// The same, once the user has chosen a language. The choice never turns assembly into
    /// something else, nor the reverse, so that the two can be linked together.
    pub fn with_language(self, chosen: Option<Language>) -> Purpose {
        match (self, chosen) {
            (Purpose::Source(Language::Asm), _) | (_, Some(Language::Asm) | None) => self,
            (Purpose::Source(_), Some(language)) => Purpose::Source(language),
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `None` means flags if the first source is C--, and tables otherwise.
    pub scheme: Option<Scheme>,
    pub optimize: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The files in the order they were added. Compiling appends the headers that it reads.
    pub files: Files,
    pub options: Options,
    purposes: Vec<Purpose>,
    /// Files that were refused as they were added.
    pub(super) refusals: Vec<Diagnostic>,
}

impl Project {
    pub fn new(options: Options) -> Project {
        Project { options, ..Project::default() }
    }

    /// A project of one source file, called `main` with the language's extension.
    pub fn single(language: Language, text: &str, options: Options) -> Project {
        let mut project = Project::new(options);
        project.add(&format!("main.{}", language.extension()), text, Purpose::Source(language));
        project
    }

    /// Adds a file. A data file only takes its place in the numbering: its bytes go to the machine.
    pub fn add(&mut self, name: &str, text: &str, purpose: Purpose) -> FileId {
        let is_too_long = purpose != Purpose::Data && text.len() > limits::SOURCE_BYTES;
        if is_too_long {
            self.refusals.push(too_long(name));
        }
        self.purposes.push(purpose);
        self.files.add(name, if is_too_long || purpose == Purpose::Data { "" } else { text })
    }

    pub fn purpose(&self, file: FileId) -> Purpose {
        self.purposes.get(file.0 as usize).copied().unwrap_or(Purpose::Header)
    }

    pub fn sources(&self) -> Vec<(FileId, Language)> {
        let source = |(file, _)| match self.purpose(file) {
            Purpose::Source(language) => Some((file, language)),
            _ => None,
        };
        self.files.iter().filter_map(source).collect()
    }

    pub(super) fn isa(&self) -> Option<FileId> {
        self.files.iter().map(|entry| entry.0).find(|&file| self.purpose(file) == Purpose::Isa)
    }

    /// Whether the project's ISA description, if it has one, only adds to the standard one.
    pub(super) fn keeps_standard_instructions(&self) -> bool {
        let Some(file) = self.isa() else { return true };
        let mut own = self.files[file].text.lines().map(str::trim);
        let mut standard = STANDARD_DESCRIPTION.lines().map(str::trim);
        standard
            .all(|line| line.is_empty() || line.starts_with('#') || own.any(|other| other == line))
    }

    pub fn scheme(&self) -> Scheme {
        let compiled = self.sources().into_iter().find(|source| source.1 != Language::Asm);
        let is_cmm = matches!(compiled, Some((_, Language::Cmm)));
        self.options.scheme.unwrap_or(if is_cmm { Scheme::Flags } else { Scheme::Tables })
    }
}

/// The refusal of a file past the size limit.
pub fn too_long(name: &str) -> Diagnostic {
    let megabytes = limits::SOURCE_BYTES / (1024 * 1024);
    Diagnostic::error(format!(
        "{name} is larger than the limit of {megabytes} MB for a source file"
    ))
}
