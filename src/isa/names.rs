//! The plain names among a pattern's alternatives, such as registers. They ignore case.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || matches!(character, '_' | '.' | '$')
        || !character.is_ascii() && unicode_ident::is_xid_continue(character)
}

/// The name characters that `text` starts with.
pub fn leading_word(text: &str) -> &str {
    &text[..text.find(|character| !is_name_character(character)).unwrap_or(text.len())]
}

/// The same, after a sigil such as that of `%eax`.
pub fn leading_name(text: &str) -> &str {
    let sigil = usize::from(text.starts_with(['%', '#']));
    &text[..sigil + leading_word(&text[sigil..]).len()]
}

/// Splits `R12` into `R` and 12.
pub(super) fn split_number(name: &str) -> Option<(&str, u32)> {
    let prefix = name.trim_end_matches(|character: char| character.is_ascii_digit());
    Some((prefix, name[prefix.len()..].parse().ok()?))
}

/// A map whose keys ignore ASCII case.
#[derive(Clone, Debug, Default)]
pub(super) struct CaselessMap<T>(FxHashMap<Key, T>);

type Key = SmallVec<[u8; 16]>;

fn key(name: &str) -> Key {
    name.bytes().map(|byte| byte.to_ascii_uppercase()).collect()
}

impl<T: Default> CaselessMap<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(&key(name))
    }

    pub fn entry(&mut self, name: &str) -> &mut T {
        self.0.entry(key(name)).or_default()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// The pattern's own name.
    pub pattern: String,
    /// The comment above it.
    pub(super) help: String,
    values: CaselessMap<u64>,
    /// Each value and its first spelling, in rising order.
    spellings: Vec<(u64, String)>,
    /// The prefix of each numbered run.
    pub(super) runs: Vec<String>,
    /// Whether the pattern ends in `...`, so that only its field's width limits it.
    pub(super) is_open: bool,
}

impl Names {
    pub(super) fn new(pattern: &str, help: String) -> Names {
        Names { pattern: pattern.to_owned(), help, ..Names::default() }
    }

    /// Adds a spelling of `value`. Returns false if the name is taken.
    pub(super) fn add(&mut self, name: &str, value: u64) -> bool {
        if self.value(name).is_some() {
            return false;
        }
        *self.values.entry(name) = value;
        if self.largest() != Some(value) {
            self.spellings.push((value, name.to_owned()));
        }
        true
    }

    pub fn value(&self, name: &str) -> Option<u64> {
        self.values.get(name).copied()
    }

    pub fn spelling(&self, value: u64) -> Option<&str> {
        let index = self.spellings.binary_search_by_key(&value, |(value, _)| *value).ok()?;
        Some(&self.spellings[index].1)
    }

    pub fn values(&self) -> impl Iterator<Item = u64> {
        self.spellings.iter().map(|(value, _)| *value)
    }

    pub(super) fn largest(&self) -> Option<u64> {
        self.spellings.last().map(|(value, _)| *value)
    }

    /// Whether `word` is one of the names, or looks like one of a run, as `R99` does.
    pub fn claims(&self, word: &str) -> bool {
        let in_run = |(prefix, _)| self.runs.iter().any(|run| run.eq_ignore_ascii_case(prefix));
        self.value(word).is_some() || split_number(word).is_some_and(in_run)
    }

    /// The names that fit in `width` bits, as "R0, R1, … R63".
    pub fn summary(&self, width: u32) -> String {
        let fitting = self.spellings.iter().filter(|(value, _)| super::form::fits(*value, width));
        let names: Vec<&str> = fitting.map(|(_, name)| name.as_str()).collect();
        match names[..] {
            [first, second, _, _, _, _, .., last] => format!("{first}, {second}, … {last}"),
            _ => names.join(", "),
        }
    }
}
