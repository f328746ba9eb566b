//! Help that every language shares: misspelt names, and characters that came with a paste.

use super::{Diagnostic, Span};

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub fn closest_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let allowed = name.len().div_ceil(4);
    let lower = name.to_ascii_lowercase();
    candidates
        .into_iter()
        .filter(|&other| other != name && other.len().abs_diff(name.len()) <= allowed)
        .filter(|other| other.len() <= LONGEST_COMPARED)
        .map(|other| (strsim::osa_distance(&lower, &other.to_ascii_lowercase()), other))
        .filter(|&(distance, _)| distance <= allowed && distance < name.len())
        .min()
        .map(|(_, other)| other)
}

/// The error for U+FFFD, which decoding leaves in place of bytes that are not UTF-8.
pub fn undecodable(span: Span) -> Diagnostic {
    Diagnostic::error("this file is not valid UTF-8")
        .label(span, "these bytes could not be decoded")
        .hint("save the file as UTF-8, or type the character again")
}

/// The error for a character that starts no token. It names the character, and offers the plain
/// one in place of a word processor's.
pub fn stray_character(character: char, span: Span) -> Diagnostic {
    let code = format!("U+{:04X}", character as u32);
    let (name, plain) = match character {
        char::REPLACEMENT_CHARACTER => return undecodable(span),
        '\0' => {
            return Diagnostic::error("unexpected NUL byte")
                .label(span, "text files have none")
                .hint("this may be a binary file, or UTF-16 with no byte order mark: save it as UTF-8");
        }
        '“' | '”' | '„' | '«' | '»' | '″' => ("curly double quote", "\""),
        '‘' | '’' | '‚' | '´' | '′' => ("curly single quote", "'"),
        '\u{a0}' | '\u{202f}' | '\u{2007}' => ("no-break space", " "),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("wide space", " "),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => ("invisible character", ""),
        '‐'..='―' | '−' => ("long dash", "-"),
        '×' | '∗' => ("multiplication sign", "*"),
        '÷' => ("division sign", "/"),
        '≤' => ("less-or-equal sign", "<="),
        '≥' => ("greater-or-equal sign", ">="),
        '≠' => ("not-equal sign", "!="),
        '…' => ("ellipsis", "..."),
        '\u{37e}' | '；' => ("look-alike semicolon", ";"),
        _ => {
            let shown = character.escape_debug();
            return Diagnostic::error(format!("unexpected character `{shown}` ({code})"))
                .label(span, "no token starts with this");
        }
    };
    let action = match plain {
        "" => "Remove it".to_owned(),
        " " => "Replace it with a plain space".to_owned(),
        _ => format!("Replace it with {plain}"),
    };
    Diagnostic::error(format!("unexpected {name} ({code})"))
        .label(span, "word processors, slides and web pages put this in pasted code")
        .hint(action.to_ascii_lowercase())
        .fix(action, span, plain)
}
