//! The instruction set, read from a text description. No opcode is known to Rust.
//!
//! Loading parses the description's lines, then expands each `I` line into flat [`Form`]s, one for
//! each way through its patterns. A form lists the text to expect and says which bits each operand
//! fills, so the assembler, the decoder and the disassembler all read the same thing.
//! `docs/isa.md` describes the language.

mod decode;
mod description;
mod expand;
mod form;
mod names;
mod piece;
mod reference;
pub mod semantics;
mod syntax;

pub use decode::{DecodeError, Decoded};
pub use form::{Bits, ConstantKind, Field, Form, Item};
pub use names::{Names, is_name_character, leading_name, leading_word};
pub(crate) use piece::Piece;
pub use reference::Help;

use crate::diagnostics::{Diagnostic, FileId, Span, limits};
use decode::Decoder;
use description::Description;
use names::CaselessMap;
use semantics::Semantics;
use std::ops::Index;

/// The description that the compilers target.
pub const STANDARD_DESCRIPTION: &str = include_str!("standard.isa");

/// A rule's index in [`Isa::rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RuleId(pub u32);

/// One `I` or `A` line, with the `S` lines and the comment that belong to it.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The first word of its syntax, or the whole syntax if that starts with an operand.
    pub mnemonic: String,
    /// The fields of `FI` in order, then the rule's other variables.
    pub variables: Vec<String>,
    pub semantics: Option<Semantics>,
    /// An `A` line: another way to write an instruction, which is never decoded.
    pub is_alias: bool,
    /// The line as written.
    pub text: String,
    /// Its `S` lines as written.
    pub meaning: Vec<String>,
    pub help: String,
    /// The heading that it stands under.
    pub group: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Isa {
    word_bytes: u32,
    rules: Vec<Rule>,
    forms: Vec<Form>,
    /// The plain names among each pattern's alternatives.
    names: Vec<Names>,
    /// The patterns whose names stand as operands, and so cannot be symbols.
    operand_patterns: Vec<usize>,
    by_mnemonic: CaselessMap<Vec<usize>>,
    without_mnemonic: Vec<usize>,
    decoder: Decoder,
    fingerprint: Option<u32>,
}

impl Isa {
    pub fn standard() -> Isa {
        Isa::load(STANDARD_DESCRIPTION, FileId::NONE).expect("the standard description is valid")
    }

    /// Reads a description, which is the text of `file`.
    pub fn load(text: &str, file: FileId) -> Result<Isa, Vec<Diagnostic>> {
        let description = Description::parse(text, file)?;
        let (mut rules, mut forms, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for line in &description.rules {
            match expand::rule(&description, line, RuleId(rules.len() as u32), &mut forms) {
                Ok(rule) => rules.push(rule),
                Err(error) => errors.push(error),
            }
            if errors.len() == limits::DIAGNOSTICS {
                break;
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let word_bytes = description.word().width() / 8;
        let names: Vec<_> = description.patterns.into_iter().map(|pattern| pattern.names).collect();
        let is_custom = text.trim_end() != STANDARD_DESCRIPTION.trim_end();
        let mut isa = Isa {
            word_bytes,
            fingerprint: is_custom.then(|| fingerprint(&forms)),
            decoder: Decoder::new(&rules, &forms, &names)?,
            rules,
            forms,
            names,
            operand_patterns: Vec::new(),
            by_mnemonic: CaselessMap::default(),
            without_mnemonic: Vec::new(),
        };
        isa.index_syntax();
        Ok(isa)
    }

    fn index_syntax(&mut self) {
        for (index, form) in self.forms.iter().enumerate() {
            match form.mnemonic() {
                Some(mnemonic) => self.by_mnemonic.entry(mnemonic).push(index),
                None => self.without_mnemonic.push(index),
            }
            for item in form.items.iter().skip(1) {
                if let Item::Name { pattern, .. } = item
                    && !self.operand_patterns.contains(pattern)
                {
                    self.operand_patterns.push(*pattern);
                }
            }
        }
    }

    /// The size of an instruction word, without any constant after it.
    pub fn word_bytes(&self) -> u32 {
        self.word_bytes
    }

    /// What every instruction's length is a multiple of.
    pub fn instruction_alignment(&self) -> u32 {
        1 << self.word_bytes.trailing_zeros().min(2)
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    pub fn forms(&self) -> &[Form] {
        &self.forms
    }

    /// The forms that a line starting with `word` may match, in the description's order.
    pub fn forms_starting_with(&self, word: &str) -> impl Iterator<Item = &Form> {
        let named = self.by_mnemonic.get(word).into_iter().flatten();
        named.chain(&self.without_mnemonic).map(|&index| &self.forms[index])
    }

    /// The names that an [`Item::Name`] accepts.
    pub fn names(&self, pattern: usize) -> &Names {
        &self.names[pattern]
    }

    /// Whether an operand spelt `word` means a register, or the like, rather than a symbol.
    pub fn is_reserved(&self, word: &str) -> bool {
        self.operand_patterns.iter().any(|&pattern| self.names[pattern].claims(word))
    }

    /// Tells the encodings of a custom description from another's; `None` for the standard one.
    pub fn fingerprint(&self) -> Option<u32> {
        self.fingerprint
    }
}

fn fingerprint(forms: &[Form]) -> u32 {
    forms.iter().fold(1, |checksum, form| {
        let encoding = format!("{} {:x} {:x}", form.usage(), form.mask, form.bits);
        miniz_oxide::mz_adler32_oxide(checksum, encoding.as_bytes())
    })
}

impl Index<RuleId> for Isa {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id.0 as usize]
    }
}
