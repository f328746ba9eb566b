//! Sets of Python's types, as bits. A set of several is a Weak type: union is `|`, intersection `&`.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// The low seven bits are the run-time tags of those types. All the others share one tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(u16);

/// The name of each bit.
const NAMES: [&str; 16] = [
    "None", "Bool", "Int", "String", "List", "Range", "Float", "Tuple", "Dict", "Set", "Function",
    "Class", "Instance", "Iterator", "View", "Stream",
];

impl Kinds {
    /// The type of what never has a value, such as a call that always raises.
    pub const EMPTY: Kinds = Kinds(0);
    pub const NONE: Kinds = Kinds(1);
    pub const BOOL: Kinds = Kinds(1 << 1);
    pub const INT: Kinds = Kinds(1 << 2);
    pub const STRING: Kinds = Kinds(1 << 3);
    pub const LIST: Kinds = Kinds(1 << 4);
    pub const RANGE: Kinds = Kinds(1 << 5);
    pub const FLOAT: Kinds = Kinds(1 << 6);
    pub const TUPLE: Kinds = Kinds(1 << 7);
    pub const DICT: Kinds = Kinds(1 << 8);
    pub const SET: Kinds = Kinds(1 << 9);
    pub const FUNCTION: Kinds = Kinds(1 << 10);
    pub const CLASS: Kinds = Kinds(1 << 11);
    /// An exception, or an object of one of the program's classes.
    pub const INSTANCE: Kinds = Kinds(1 << 12);
    pub const ITERATOR: Kinds = Kinds(1 << 13);
    /// The keys, values or items of a dict.
    pub const VIEW: Kinds = Kinds(1 << 14);
    pub const STREAM: Kinds = Kinds(1 << 15);
    pub const ANY: Kinds = Kinds(u16::MAX);

    pub const INTEGER: Kinds = Self::BOOL.or(Self::INT);
    pub const NUMBER: Kinds = Self::INTEGER.or(Self::FLOAT);
    /// What `+` joins and `*` repeats.
    pub const JOINABLE: Kinds = Self::STRING.or(Self::LIST).or(Self::TUPLE);
    pub const SEQUENCE: Kinds = Self::JOINABLE.or(Self::RANGE);
    pub const SIZED: Kinds = Self::SEQUENCE.or(Self::DICT).or(Self::SET).or(Self::VIEW);
    pub const ITERABLE: Kinds = Self::SIZED.or(Self::ITERATOR).or(Self::STREAM);
    /// What holds other values.
    pub const CONTAINER: Kinds =
        Kinds(Self::ITERABLE.0 & !Self::STRING.or(Self::RANGE).or(Self::STREAM).0);
    /// What has the tag for objects, and starts with its class.
    pub const OBJECT: Kinds = Kinds(!0x7f);

    pub const fn or(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    /// Reads a type as the library's table spells it: `Int`, `Iterable`, `String|None`.
    pub fn named(text: &str) -> Option<Kinds> {
        let one = |name| match name {
            "Any" => Some(Self::ANY),
            "Never" => Some(Self::EMPTY),
            "Integer" => Some(Self::INTEGER),
            "Number" => Some(Self::NUMBER),
            "Sized" => Some(Self::SIZED),
            "Iterable" => Some(Self::ITERABLE),
            _ => NAMES.iter().position(|&known| known == name).map(|bit| Kinds(1 << bit)),
        };
        text.split('|').try_fold(Self::EMPTY, |all, name| Some(all | one(name)?))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    pub fn may_be(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether every value of this type, and there are some, is one of `other`.
    pub fn is(self, other: Kinds) -> bool {
        !self.is_empty() && (self - other).is_empty()
    }

    /// This set if `condition` holds, and the empty one otherwise.
    pub fn when(self, condition: bool) -> Kinds {
        if condition { self } else { Self::EMPTY }
    }

    /// Each member, as a set of its own.
    pub fn members(self) -> impl Iterator<Item = Kinds> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = rest & rest.wrapping_neg();
            rest ^= lowest;
            (lowest != 0).then_some(Kinds(lowest))
        })
    }

    /// The run-time tags that values of this type can have.
    pub fn tags(self) -> u8 {
        self.0 as u8 & 0x7f | (self.may_be(Self::OBJECT) as u8) << 7
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    fn bitor(self, other: Kinds) -> Kinds {
        self.or(other)
    }
}

impl BitOrAssign for Kinds {
    fn bitor_assign(&mut self, other: Kinds) {
        *self = self.or(other);
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;

    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl Sub for Kinds {
    type Output = Kinds;

    fn sub(self, other: Kinds) -> Kinds {
        Kinds(self.0 & !other.0)
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (opening, listed, closing) = match self.0.count_ones() {
            0 => ("Never", Self::EMPTY, ""),
            1 => ("", *self, ""),
            16 => ("Any", Self::EMPTY, ""),
            12.. => ("Any but ", Self::ANY - *self, ""),
            _ => ("Weak(", *self, ")"),
        };
        out.write_str(opening)?;
        for (index, kind) in listed.members().enumerate() {
            out.write_str(if index > 0 { ", " } else { "" })?;
            out.write_str(NAMES[kind.0.trailing_zeros() as usize])?;
        }
        out.write_str(closing)
    }
}
