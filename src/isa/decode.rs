//! Finds the form that an instruction word encodes.
//!
//! Some bits, usually the opcode's, are fixed in every form. Forms are filed under the value of
//! those bits, so a word is compared with only a few. Two forms that one word could match are
//! refused when the description loads.

use super::form::{Form, Item, Variable};
use super::{Isa, Names, Rule, RuleId};
use crate::diagnostics::{Diagnostic, limits};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub rule: RuleId,
    /// The index in [`Isa::forms`].
    pub form: usize,
    pub word: u64,
    /// In bytes, with the constants.
    pub length: u32,
    /// `.I` and `.J`, sign-extended; 0 where the form has none.
    pub constants: [i64; 2],
    /// One for each of the rule's variables.
    pub values: SmallVec<[u64; 8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// No rule has this encoding.
    Unknown,
    /// The bytes end inside the instruction.
    Truncated,
}

#[derive(Clone, Debug)]
pub(super) struct Decoder {
    common_mask: u64,
    candidates: FxHashMap<u64, SmallVec<[usize; 4]>>,
}

impl Decoder {
    pub fn new(rules: &[Rule], forms: &[Form], names: &[Names]) -> Result<Self, Vec<Diagnostic>> {
        let rule = |form: &Form| &rules[form.rule.0 as usize];
        let decodable = || forms.iter().enumerate().filter(|(_, form)| !rule(form).is_alias);
        let common_mask = decodable().fold(u64::MAX, |mask, (_, form)| mask & form.mask);
        let mut decoder = Decoder { common_mask, candidates: FxHashMap::default() };
        let mut errors = Vec::new();
        for (index, form) in decodable() {
            let filed = decoder.candidates.entry(form.bits & common_mask).or_default();
            match filed.iter().map(|&other| &forms[other]).find(|other| clash(form, other, names)) {
                None => filed.push(index),
                Some(_) if errors.len() == limits::DIAGNOSTICS => break,
                Some(other) => errors.push(
                    Diagnostic::error("two instructions have the same encoding")
                        .label(rule(form).span, format!("`{}` is encoded", form.usage()))
                        .label(rule(other).span, format!("in the same way as `{}`", other.usage()))
                        .hint("give one another opcode, or make it an alias with `A:`"),
                ),
            }
        }
        if errors.is_empty() { Ok(decoder) } else { Err(errors) }
    }
}

/// Whether some word matches both forms.
fn clash(first: &Form, second: &Form, names: &[Names]) -> bool {
    let can_imitate = |form: &Form, other: &Form| {
        form.items.iter().all(|item| {
            let Item::Name { pattern, .. } = item else { return true };
            let shared = item.encode(u64::MAX) & other.mask;
            names[*pattern].values().any(|value| (item.encode(value) ^ other.bits) & shared == 0)
        })
    };
    (first.bits ^ second.bits) & first.mask & second.mask == 0
        && can_imitate(first, second)
        && can_imitate(second, first)
}

fn little_endian(bytes: &[u8], start: u32, length: u32) -> Result<u64, DecodeError> {
    let bytes =
        bytes.get(start as usize..(start + length) as usize).ok_or(DecodeError::Truncated)?;
    Ok(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

impl Isa {
    /// Decodes the instruction that `bytes` start with.
    pub fn decode(&self, bytes: &[u8]) -> Result<Decoded, DecodeError> {
        let word = little_endian(bytes, 0, self.word_bytes)?;
        let candidates = self.decoder.candidates.get(&(word & self.decoder.common_mask));
        let mut candidates = candidates.into_iter().flatten().copied();
        let index = candidates.find(|&index| self.matches(&self.forms[index], word));
        let index = index.ok_or(DecodeError::Unknown)?;
        let form = &self.forms[index];
        let (mut length, mut constants) = (self.word_bytes, [0; 2]);
        for (kind, slot) in form.constants() {
            let bits = little_endian(bytes, length, kind.bytes())?;
            constants[slot] = if kind.bytes() == 4 { i64::from(bits as i32) } else { bits as i64 };
            length += kind.bytes();
        }
        let values = form.variables.iter().map(|variable| match *variable {
            Variable::Stored(bits) => bits.read(word),
            Variable::Fixed(value) => value,
        });
        Ok(Decoded {
            rule: form.rule,
            form: index,
            word,
            length,
            constants,
            values: values.collect(),
        })
    }

    fn matches(&self, form: &Form, word: u64) -> bool {
        let is_valid = |item: &Item| {
            let value = item.decode(word);
            let has_name = match item {
                Item::Name { pattern, .. } => self.names[*pattern].spelling(value).is_some(),
                _ => true,
            };
            has_name && item.places().iter().all(|bits| bits.read(word) == value)
        };
        word & form.mask == form.bits && form.items.iter().all(is_valid)
    }
}
