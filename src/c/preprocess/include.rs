//! `#include`: finding the file that a name stands for.
//!
//! `"name"` is looked for among the program's files, beside the file that includes it. After that,
//! and at once for `<name>`, it is one of our standard headers. The host's are never read.

use super::{Fatal, Preprocessor};
use crate::c::names::Names;
use crate::c::token::{Token, TokenKind, lex};
use crate::diagnostics::{Diagnostic, FileId, Files, Span, closest_name};
use crate::runtime;

/// The names in a text's `#include "…"` lines, so that a shell can load those files beforehand.
pub fn quoted_includes(text: &str) -> Vec<String> {
    let mut names = Names::default();
    let tokens = lex(
        text.trim_start_matches('\u{feff}').replace('\r', "\n").as_str(),
        FileId::NONE,
        &mut names,
    );
    let is_include = |line: &&[Token]| {
        line[0].kind == TokenKind::Hash
            && &names[line[1].text] == "include"
            && line[2].kind == TokenKind::String
    };
    let file_name = |line: &[Token]| names[line[2].text].trim_matches('"').to_owned();
    tokens.windows(3).filter(is_include).map(file_name).collect()
}

/// Adds a standard header to the files, once, under the name `<name>`.
pub fn header_file(files: &mut Files, name: &str) -> Option<FileId> {
    let bracketed = format!("<{name}>");
    files.find(&bracketed).or_else(|| Some(files.add(bracketed, runtime::header(name)?)))
}

pub fn is_standard_header(files: &Files, file: FileId) -> bool {
    files.get(file).is_some_and(|file| file.name.starts_with('<') && file.name.ends_with(".h>"))
}

/// The file that `#include "included"` means in the file called `including`.
pub fn include_path(including: &str, included: &str) -> String {
    let folder = including.rfind(['/', '\\']).filter(|_| !included.starts_with('/'));
    normalised(&[folder.map_or("", |slash| &including[..=slash]), included].concat())
}

/// A path without its `.` and `folder/..` parts.
fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, operands: &[Token], span: Span) -> Fatal {
        let is_computed = operands.first().is_some_and(|first| first.kind == TokenKind::Identifier);
        let operands = if is_computed { self.expand(operands)? } else { operands.to_vec() };
        let written = self.spell(&operands);
        let between = |open, close| Some(written.strip_prefix(open)?.split_once(close)?.0.trim());
        let file = if let Some(name) = between('"', '"') {
            let own = self.program_file(name, span.file);
            own.or_else(|| header_file(self.files, name)).ok_or_else(|| {
                Diagnostic::error(format!("cannot find the file `{name}`"))
                    .label(span, "it is not among the program's files")
            })?
        } else if let Some(name) = between('<', '>') {
            header_file(self.files, name)
                .ok_or_else(|| self.missing_header(name, &operands, span))?
        } else {
            let invalid = operands.iter().find(|token| token.kind == TokenKind::Invalid);
            if let Some(Err(stray)) =
                invalid.map(|&(mut token)| super::classify(&mut token, self.names))
            {
                return Err(stray);
            }
            return Err(Diagnostic::error("`#include` needs a file's name")
                .label(span, "expected `<name.h>` or `\"name.h\"`"));
        };
        self.read_file(file, span)
    }

    fn program_file(&self, name: &str, including: FileId) -> Option<FileId> {
        let including = &self.files.get(including)?.name;

        let named = |path: &str| {
            self.files.iter().find(|(_, file)| normalised(&file.name) == path).map(|(id, _)| id)
        };
        named(&include_path(including, name)).or_else(|| named(&normalised(name)))
    }

    fn missing_header(&self, name: &str, operands: &[Token], span: Span) -> Diagnostic {
        let error = Diagnostic::error(format!("the header `<{name}>` is not supported"))
            .label(span, "it is not one of the headers that come with this compiler");
        let written = operands[0].span.to(operands[operands.len() - 1].span);
        let mut known: Vec<&str> = runtime::headers().map(|(name, _)| name).collect();
        known.retain(|name| !name.starts_with('_') && name.ends_with(".h"));
        known.sort_unstable();
        if self.program_file(name, span.file).is_some() {
            let quoted = format!("\"{name}\"");
            return error.hint("your own files go in double quotes").fix(
                "Use quotes",
                written,
                quoted,
            );
        }
        match closest_name(name, known.iter().copied())
            .filter(|close| strsim::osa_distance(name, close) <= 2)
        {
            Some(close) => super::did_you_mean(error, written, &format!("<{close}>")),
            None => error.hint(format!("these are available: {}", known.join(", "))),
        }
    }
}
