//! C's types, with gcc's sizes on x86-64.
//!
//! Types are interned, so a [`Type`] is a small handle and two are the same type when they are
//! equal. Qualifiers ride on the handle; an array's are its element's.

mod agreement;
mod layout;
mod spelling;

pub use layout::{Bits, Field, Layout, LayoutBuilder};

use super::names::Names;
use super::token::TokenKind;
use super::typed::VariableId;
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    id: u32,
    pub is_const: bool,
    pub is_volatile: bool,
}

/// In order of rank, each signed type before its unsigned twin.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Integer {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
}

/// Each integer type with its name, its size, whether it is signed, and its Itanium ABI letter.
const INTEGERS: [(Integer, &str, u32, bool, char); 12] = [
    (Integer::Bool, "_Bool", 1, false, 'b'),
    (Integer::Char, "char", 1, true, 'c'),
    (Integer::SignedChar, "signed char", 1, true, 'a'),
    (Integer::UnsignedChar, "unsigned char", 1, false, 'h'),
    (Integer::Short, "short", 2, true, 's'),
    (Integer::UnsignedShort, "unsigned short", 2, false, 't'),
    (Integer::Int, "int", 4, true, 'i'),
    (Integer::UnsignedInt, "unsigned int", 4, false, 'j'),
    (Integer::Long, "long", 8, true, 'l'),
    (Integer::UnsignedLong, "unsigned long", 8, false, 'm'),
    (Integer::LongLong, "long long", 8, true, 'x'),
    (Integer::UnsignedLongLong, "unsigned long long", 8, false, 'y'),
];

impl Integer {
    pub fn bits(self) -> u32 {
        8 * INTEGERS[self as usize].2
    }

    pub fn is_signed(self) -> bool {
        INTEGERS[self as usize].3
    }

    pub fn to_unsigned(self) -> Integer {
        INTEGERS[self as usize..].iter().find(|row| !row.3).map_or(self, |row| row.0)
    }

    /// What a value becomes in this type, extended again to 64 bits.
    pub fn wrap(self, value: i64) -> i64 {
        let unused = 64 - self.bits();
        match self {
            Integer::Bool => (value != 0).into(),
            _ if self.is_signed() => value << unused >> unused,
            _ => ((value as u64) << unused >> unused) as i64,
        }
    }

    pub const fn ty(self) -> Type {
        Type::plain(SIMPLE_KINDS.len() as u32 + self as u32)
    }
}

const SIMPLE_KINDS: [Kind; 4] = [Kind::Error, Kind::Void, Kind::Float, Kind::Double];

impl Type {
    /// The type of whatever has already been reported. It fits everywhere, so nothing more is said.
    pub const ERROR: Type = Type::plain(0);
    pub const VOID: Type = Type::plain(1);
    pub const FLOAT: Type = Type::plain(2);
    pub const DOUBLE: Type = Type::plain(3);
    pub const BOOL: Type = Integer::Bool.ty();
    pub const CHAR: Type = Integer::Char.ty();
    pub const INT: Type = Integer::Int.ty();
    pub const LONG: Type = Integer::Long.ty();
    pub const SIZE: Type = Integer::UnsignedLong.ty();
    /// The one type of C--.
    pub const WORD: Type = Type::LONG;

    const fn plain(id: u32) -> Type {
        Type { id, is_const: false, is_volatile: false }
    }

    pub fn unqualified(self) -> Type {
        Type::plain(self.id)
    }

    pub fn is_error(self) -> bool {
        self.id == Type::ERROR.id
    }

    pub fn is_void(self) -> bool {
        self.id == Type::VOID.id
    }

    pub fn is_floating(self) -> bool {
        self.id == Type::FLOAT.id || self.id == Type::DOUBLE.id
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Error,
    Void,
    Float,
    Double,
    Integer(Integer),
    Enum(TagId),
    Pointer(Type),
    Array(Type, Length),
    Function(SignatureId),
    /// A struct or a union.
    Record(TagId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    Unknown,
    /// Computed where the type is declared, and kept in an unnamed variable.
    Variable(VariableId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SignatureId(u32);
entity_impl!(SignatureId);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
    /// False for `int f()`, which says nothing about the parameters.
    pub is_prototype: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TagId(u32);
entity_impl!(TagId);

/// One `struct`, `union` or `enum`.
pub struct Tag {
    pub keyword: TokenKind,
    pub name: Option<Rc<str>>,
    /// The first typedef of a type that has no name of its own.
    pub alias: Option<Rc<str>>,
    pub is_local: bool,
    /// Its layout is made up, and gives way to a definition.
    pub is_stand_in: bool,
    /// A record's members, once it is defined.
    pub layout: Option<Rc<Layout>>,
    /// An enum's integer type, once it is defined.
    pub underlying: Option<Integer>,
}

struct Entry {
    kind: Kind,
    /// How many pointers, arrays and functions deep the type goes.
    depth: usize,
}

#[derive(Default)]
pub struct Types {
    entries: Vec<Entry>,
    by_kind: FxHashMap<Kind, Type>,
    signatures: PrimaryMap<SignatureId, Rc<Signature>>,
    by_signature: FxHashMap<Rc<Signature>, SignatureId>,
    pub tags: PrimaryMap<TagId, Tag>,
}

impl Types {
    pub fn new(names: &mut Names) -> Types {
        let mut types = Types::default();
        for kind in SIMPLE_KINDS.into_iter().chain(INTEGERS.map(|row| Kind::Integer(row.0))) {
            types.intern(kind);
        }
        let (offset, address) = (Integer::UnsignedInt.ty(), types.pointer(Type::VOID));
        let mut layout = LayoutBuilder::new(false, false);
        let names_and_types = [
            ("gp_offset", offset),
            ("fp_offset", offset),
            ("overflow_arg_area", address),
            ("reg_save_area", address),
        ];
        for (name, ty) in names_and_types {
            layout.add(&types, Some(names.intern(name)), ty, None, 1);
        }
        let tag = types.new_tag(TokenKind::Struct, Some("__va_list_tag".into()), false);
        types.tags[tag].layout = Some(layout.finish(1).into());
        types
    }

    /// The struct of which a `va_list` is an array of one.
    pub fn va_list_tag(&mut self) -> Type {
        self.intern(Kind::Record(TagId(0)))
    }

    pub fn new_tag(&mut self, keyword: TokenKind, name: Option<Rc<str>>, is_local: bool) -> TagId {
        self.tags.push(Tag {
            keyword,
            name,
            alias: None,
            is_local,
            is_stand_in: false,
            layout: None,
            underlying: None,
        })
    }

    /// Lets a fragment catch and pass on a struct that some other file defines.
    pub fn stand_in_for(&mut self, tag: TagId) {
        let mut layout = LayoutBuilder::new(false, false);
        layout.add(self, None, Type::WORD, None, 1);
        let tag = &mut self.tags[tag];
        (tag.layout, tag.is_local, tag.is_stand_in) = (Some(layout.finish(1).into()), false, true);
    }

    pub fn of_tag(&mut self, tag: TagId) -> Type {
        let is_enum = self.tags[tag].keyword == TokenKind::Enum;
        self.intern(if is_enum { Kind::Enum(tag) } else { Kind::Record(tag) })
    }

    fn intern(&mut self, kind: Kind) -> Type {
        if let Some(&known) = self.by_kind.get(&kind) {
            return known;
        }
        let depth = match kind {
            Kind::Pointer(target) => 1 + self.entries[target.id as usize].depth,
            Kind::Array(element, _) => 1 + self.depth(element),
            Kind::Function(id) => {
                let Signature { result, parameters, .. } = &*self.signatures[id];
                1 + parameters
                    .iter()
                    .chain([result])
                    .map(|&part| self.depth(part))
                    .max()
                    .unwrap_or(0)
            }
            _ => 0,
        };
        let ty = Type::plain(self.entries.len() as u32);
        self.entries.push(Entry { kind, depth });
        self.by_kind.insert(kind, ty);
        ty
    }

    pub fn pointer(&mut self, target: Type) -> Type {
        if target.is_error() { target } else { self.intern(Kind::Pointer(target)) }
    }

    pub fn array(&mut self, element: Type, length: Length) -> Type {
        if element.is_error() { element } else { self.intern(Kind::Array(element, length)) }
    }

    pub fn function(&mut self, signature: Signature) -> Type {
        let signature = Rc::new(signature);
        let add = || self.signatures.push(signature.clone());
        let id = *self.by_signature.entry(signature.clone()).or_insert_with(add);
        self.intern(Kind::Function(id))
    }

    /// Adds the qualifiers of `like` to a type.
    pub fn qualified(&mut self, ty: Type, like: Type) -> Type {
        if let Kind::Array(element, length) = self.kind(ty) {
            let element = self.qualified(element, like);
            return self.array(element, length);
        }
        Type {
            is_const: ty.is_const | like.is_const,
            is_volatile: ty.is_volatile | like.is_volatile,
            ..ty
        }
    }

    pub fn kind(&self, ty: Type) -> Kind {
        self.entries[ty.id as usize].kind
    }

    /// How deep a walk over the type goes, into members but not into what they point to.
    pub fn depth(&self, ty: Type) -> usize {
        self.layout(ty).map_or(self.entries[ty.id as usize].depth, |layout| layout.depth)
    }

    pub fn integer(&self, ty: Type) -> Option<Integer> {
        match self.kind(ty) {
            Kind::Integer(integer) => Some(integer),
            Kind::Enum(tag) => self.tags[tag].underlying,
            _ => None,
        }
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let Kind::Pointer(target) = self.kind(ty) { Some(target) } else { None }
    }

    pub fn element(&self, ty: Type) -> Option<Type> {
        if let Kind::Array(element, _) = self.kind(ty) { Some(element) } else { None }
    }

    /// What is left under all of a type's array dimensions.
    pub fn innermost(&self, ty: Type) -> Type {
        self.element(ty).map_or(ty, |element| self.innermost(element))
    }

    pub fn signature(&self, ty: Type) -> Option<Rc<Signature>> {
        if let Kind::Function(id) = self.kind(ty) {
            Some(self.signatures[id].clone())
        } else {
            None
        }
    }

    pub fn layout(&self, ty: Type) -> Option<&Rc<Layout>> {
        if let Kind::Record(tag) = self.kind(ty) { self.tags[tag].layout.as_ref() } else { None }
    }

    pub fn is_integer(&self, ty: Type) -> bool {
        self.integer(ty).is_some()
    }

    pub fn is_signed(&self, ty: Type) -> bool {
        self.integer(ty).is_some_and(Integer::is_signed)
    }

    /// Whether the type is `char`, signed or not.
    pub fn is_character(&self, ty: Type) -> bool {
        matches!(
            self.kind(ty),
            Kind::Integer(Integer::Char | Integer::SignedChar | Integer::UnsignedChar)
        )
    }

    pub fn is_arithmetic(&self, ty: Type) -> bool {
        self.is_integer(ty) || ty.is_floating()
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        self.pointee(ty).is_some()
    }

    pub fn is_scalar(&self, ty: Type) -> bool {
        self.is_arithmetic(ty) || self.is_pointer(ty)
    }

    pub fn is_record(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Record(_))
    }

    pub fn is_function(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Function(_))
    }

    /// Whether the type is an array whose size is known only while the program runs.
    pub fn is_variable_length(&self, ty: Type) -> bool {
        match self.kind(ty) {
            Kind::Array(_, Length::Variable(_)) => true,
            Kind::Array(element, _) => self.is_variable_length(element),
            _ => false,
        }
    }

    pub fn is_complete(&self, ty: Type) -> bool {
        match self.kind(ty) {
            Kind::Array(_, length) => length != Length::Unknown,
            _ => self.size(ty).is_some(),
        }
    }

    /// `None` for a type that is incomplete or of variable length.
    pub fn size(&self, ty: Type) -> Option<u64> {
        match self.kind(ty) {
            Kind::Void
            | Kind::Function(_)
            | Kind::Array(_, Length::Unknown | Length::Variable(_)) => None,
            Kind::Error | Kind::Float => Some(4),
            Kind::Double | Kind::Pointer(_) => Some(8),
            Kind::Integer(_) | Kind::Enum(_) => Some(u64::from(self.integer(ty)?.bits() / 8)),
            Kind::Array(element, Length::Fixed(length)) => {
                Some(self.size(element)?.saturating_mul(length))
            }
            Kind::Record(_) => Some(self.layout(ty)?.size),
        }
    }

    pub fn align(&self, ty: Type) -> u64 {
        let ty = self.innermost(ty);
        self.layout(ty).map_or_else(|| self.size(ty).unwrap_or(1), |layout| layout.align)
    }
}
