//! Types as text: as C writes them, and as the Itanium ABI mangles them.

use super::{INTEGERS, Kind, Length, TagId, Type, Types};
use crate::c::token::TokenKind;
use cranelift_entity::EntityRef;

/// Parameter lists inside parameter lists are cut short past this depth.
const SPELLED_LIST_DEPTH: usize = 3;

impl Types {
    /// A type as a cast would write it: `char *`, `int (*)[3]`.
    pub fn spell(&self, ty: Type) -> String {
        self.spell_around(ty, String::new(), 0)
    }

    /// A type as C-- sees it.
    pub fn spell_in_words(&self, ty: Type) -> String {
        self.spell(ty).replace("unsigned long", "word").replace("long", "word")
    }

    /// C's declarators read from the inside out, so each layer wraps the text so far.
    fn spell_around(&self, ty: Type, inner: String, lists: usize) -> String {
        let qualifiers = [
            if ty.is_const { "const " } else { "" },
            if ty.is_volatile { "volatile " } else { "" },
        ]
        .concat();
        let base = match self.kind(ty) {
            Kind::Pointer(target) => {
                let pointer = format!("*{qualifiers}{inner}").trim_end().to_owned();
                let needs_parentheses =
                    matches!(self.kind(target), Kind::Array(..) | Kind::Function(_));
                return self.spell_around(
                    target,
                    if needs_parentheses { format!("({pointer})") } else { pointer },
                    lists,
                );
            }
            Kind::Array(element, length) => {
                let length = match length {
                    Length::Fixed(length) => length.to_string(),
                    Length::Unknown => String::new(),
                    Length::Variable(_) => "*".to_owned(),
                };
                return self.spell_around(element, format!("{inner}[{length}]"), lists);
            }
            Kind::Function(id) => {
                let signature = &self.signatures[id];
                let spell = |&parameter| self.spell_around(parameter, String::new(), lists + 1);
                let mut list = match signature.parameters.len() {
                    0 if signature.is_prototype => vec!["void".to_owned()],
                    _ if lists >= SPELLED_LIST_DEPTH => vec!["…".to_owned()],
                    _ => signature.parameters.iter().map(spell).collect(),
                };
                list.extend(signature.is_variadic.then(|| "...".to_owned()));
                return self.spell_around(
                    signature.result,
                    format!("{inner}({})", list.join(", ")),
                    lists,
                );
            }
            Kind::Error => "?".to_owned(),
            Kind::Void => "void".to_owned(),
            Kind::Float => "float".to_owned(),
            Kind::Double => "double".to_owned(),
            Kind::Integer(integer) => INTEGERS[integer as usize].1.to_owned(),
            Kind::Enum(tag) | Kind::Record(tag) => {
                match (&self.tags[tag].name, &self.tags[tag].alias) {
                    (_, Some(alias)) => alias.to_string(),
                    (name, None) => {
                        format!("{} {}", self.keyword(tag), name.as_deref().unwrap_or("{…}"))
                    }
                }
            }
        };
        let gap = if inner.is_empty() || inner.starts_with('[') { "" } else { " " };
        format!("{qualifiers}{base}{gap}{inner}")
    }

    pub fn keyword(&self, tag: TagId) -> &'static str {
        match self.tags[tag].keyword {
            TokenKind::Union => "union",
            TokenKind::Enum => "enum",
            _ => "struct",
        }
    }

    /// The readable and the mangled name under which a type is thrown. Both leave out qualifiers
    /// at every level, and both differ between any two other types.
    pub fn exception_names(&self, ty: Type) -> (String, String) {
        let ty = ty.unqualified();
        let letter = |letter: char| (self.spell(ty), letter.to_string());
        let wrapped = |inner: Type, suffix: &str, prefix: &str| {
            let (name, mangled) = self.exception_names(inner);
            let gap = if name.ends_with('*') { "" } else { " " };
            (format!("{name}{gap}{suffix}"), format!("{prefix}{mangled}"))
        };
        match self.kind(ty) {
            Kind::Error | Kind::Void => letter('v'),
            Kind::Float => letter('f'),
            Kind::Double => letter('d'),
            Kind::Integer(integer) => letter(INTEGERS[integer as usize].4),
            Kind::Pointer(target) => wrapped(target, "*", "P"),
            Kind::Array(element, Length::Fixed(length)) => {
                wrapped(element, &format!("[{length}]"), &format!("A{length}_"))
            }
            Kind::Array(element, _) => wrapped(element, "[]", "A_"),
            Kind::Function(_) => {
                let name = self.spell(ty);
                let digits: String = name.bytes().map(|byte| format!("{byte:02x}")).collect();
                (name, format!("u{}F{digits}", digits.len() + 1))
            }
            Kind::Enum(id) | Kind::Record(id) => {
                let tag = &self.tags[id];
                match (&tag.name, &tag.alias, tag.is_local) {
                    (Some(name), _, false) => {
                        (format!("{} {name}", self.keyword(id)), format!("{}{name}", name.len()))
                    }
                    (_, Some(alias), false) => {
                        (format!("typedef {alias}"), format!("N7typedef{}{alias}E", alias.len()))
                    }
                    _ => {
                        let name =
                            format!("{}_{}", tag.name.as_deref().unwrap_or("unnamed"), id.index());
                        (
                            format!("local {} {name}", self.keyword(id)),
                            format!("N5local{}{name}E", name.len()),
                        )
                    }
                }
            }
        }
    }
}
