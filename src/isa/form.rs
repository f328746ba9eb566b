//! A form is one way to write and encode a rule, with every choice between shapes already made.

use super::RuleId;
use smallvec::SmallVec;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// A run of bits in the instruction word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub shift: u32,
    pub width: u32,
}

impl Bits {
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width) << self.shift
    }

    pub fn read(self, word: u64) -> u64 {
        (word & self.mask()) >> self.shift
    }

    pub fn holds(self, value: u64) -> bool {
        fits(value, self.width)
    }
}

pub(super) fn fits(value: u64, width: u32) -> bool {
    u64::BITS - value.leading_zeros() <= width
}

/// A named run of bits.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Rc<str>,
    pub bits: Bits,
    /// 0 for a field of `FI`, and one more for each `F` line that packs it.
    pub depth: u32,
}

/// A constant that follows an instruction word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantKind {
    /// `.C`: any 32 bits.
    Word,
    /// `.S`: a signed 32-bit number.
    Signed,
    /// `.O`: an address, or an offset from a register.
    Address,
    /// `.Q`: any 64 bits.
    Quad,
}

impl ConstantKind {
    pub fn bytes(self) -> u32 {
        if self == Self::Quad { 8 } else { 4 }
    }

    pub fn range(self) -> RangeInclusive<i128> {
        match self {
            Self::Word => i32::MIN.into()..=u32::MAX.into(),
            Self::Signed | Self::Address => i32::MIN.into()..=i32::MAX.into(),
            Self::Quad => i64::MIN.into()..=u64::MAX.into(),
        }
    }

    fn placeholder(self) -> &'static str {
        match self {
            Self::Word | Self::Signed => "constant",
            Self::Address => "address",
            Self::Quad => "constant64",
        }
    }
}

/// Where an operand goes: more than one place if the rule copies it.
pub type Places = SmallVec<[Bits; 2]>;

/// One step of a form's syntax.
#[derive(Clone, Debug)]
pub enum Item {
    /// Only matters when printing.
    Space,
    Literal(Rc<str>),
    /// One of a pattern's plain names.
    Name {
        variable: Rc<str>,
        pattern: usize,
        places: Places,
    },
    /// An expression that is stored inside the word.
    Number {
        variable: Rc<str>,
        places: Places,
    },
    /// An expression that is stored after the word: `.I` is slot 0, and `.J` slot 1.
    Constant {
        kind: ConstantKind,
        slot: usize,
    },
}

impl Item {
    pub fn places(&self) -> &[Bits] {
        match self {
            Item::Name { places, .. } | Item::Number { places, .. } => places,
            _ => &[],
        }
    }

    /// The width of the narrowest place.
    pub fn width(&self) -> u32 {
        self.places().iter().map(|bits| bits.width).min().unwrap_or(0)
    }

    /// A word with `value` in each of the operand's places.
    pub fn encode(&self, value: u64) -> u64 {
        self.places().iter().fold(0, |word, bits| word | value << bits.shift & bits.mask())
    }

    /// The operand's value in a word.
    pub fn decode(&self, word: u64) -> u64 {
        self.places().first().map_or(0, |bits| bits.read(word))
    }
}

/// How the decoder finds a variable's value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Variable {
    Stored(Bits),
    Fixed(u64),
}

#[derive(Clone, Debug)]
pub struct Form {
    pub rule: RuleId,
    pub items: Vec<Item>,
    /// The bits that no operand fills.
    pub mask: u64,
    /// What those bits hold.
    pub bits: u64,
    /// The word's fields, most significant first, each followed by those packed into it.
    pub fields: Vec<Field>,
    /// One for each of the rule's variables.
    pub(super) variables: Vec<Variable>,
}

impl Form {
    pub fn mnemonic(&self) -> Option<&str> {
        match self.items.first() {
            Some(Item::Literal(word)) if word.starts_with(super::is_name_character) => Some(word),
            _ => None,
        }
    }

    /// The constants after the word, in the order in which they are stored, and the slot of each.
    pub fn constants(&self) -> impl Iterator<Item = (ConstantKind, usize)> {
        self.items.iter().filter_map(|item| match *item {
            Item::Constant { kind, slot } => Some((kind, slot)),
            _ => None,
        })
    }

    /// Writes the form out, with `operand` giving the text of each operand.
    pub fn print(&self, mut operand: impl FnMut(&Item) -> String) -> String {
        let mut text = String::new();
        for item in &self.items {
            match item {
                Item::Space if text.ends_with(' ') => {}
                Item::Space => text.push(' '),
                Item::Literal(literal) if &**literal == "," => text.push_str(", "),
                Item::Literal(literal) => text.push_str(literal),
                _ => text.push_str(&operand(item)),
            }
        }
        text
    }

    /// The form with its operands named, as `ADD c1, c2, c3`.
    pub fn usage(&self) -> String {
        self.print(|item| match item {
            Item::Name { variable, .. } => variable.to_string(),
            Item::Constant { kind, .. } => kind.placeholder().to_owned(),
            _ => "number".to_owned(),
        })
    }
}
