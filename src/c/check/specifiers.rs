//! The words before a declarator: a base type, its qualifiers and a storage class, in any order.

use super::Checker;
use super::attributes::Attributes;
use super::scope::Binding;
use crate::c::ast::{Identifier, Specifier, Specifiers, TypeOrExpr};
use crate::c::literal::long_double;
use crate::c::messages::last_character;
use crate::c::token::TokenKind::{self, *};
use crate::c::types::{Integer, Length, Type};
use crate::diagnostics::{Diagnostic, Span};

#[derive(Clone, Copy)]
pub struct Specified {
    pub ty: Type,
    /// `typedef`, `extern`, `static`, `auto` or `register`.
    pub storage: Option<(TokenKind, Span)>,
    pub is_inline: bool,
    pub attributes: Attributes,
}

impl Specified {
    pub fn is(&self, storage: TokenKind) -> bool {
        self.storage.is_some_and(|(kind, _)| kind == storage)
    }
}

impl Checker<'_> {
    /// `stands_alone` is true in `struct S;`, which declares a new tag whatever outer scopes have.
    pub(super) fn specifiers(&mut self, specifiers: &Specifiers, stands_alone: bool) -> Specified {
        let mut result = Specified {
            ty: Type::ERROR,
            storage: None,
            is_inline: false,
            attributes: Attributes::default(),
        };
        let mut qualifiers = Type::VOID;
        let mut words = Vec::new();
        let mut named = Vec::new();
        for specifier in &specifiers.list {
            match specifier {
                &Specifier::Keyword(kind, span) => match kind {
                    Const => qualifiers.is_const = true,
                    Volatile => qualifiers.is_volatile = true,
                    Restrict => {}
                    Inline => result.is_inline = true,
                    Noreturn => result.attributes.function.noreturn = true,
                    _ if kind.is_type_word() => words.push(kind),
                    _ => {
                        if result.storage.replace((kind, span)).is_some() {
                            self.error(
                                "a declaration has at most one storage class",
                                span,
                                "this is the second",
                            );
                        }
                    }
                },
                &Specifier::Named(name) => named.push(self.named_type(name)),
                Specifier::Record(record) => named.push(self.record(record, stands_alone)),
                Specifier::Enum(enumeration) => named.push(self.enumeration(enumeration)),
                Specifier::Typeof(operand) => named.push(self.type_of(operand).0),
                Specifier::Attributes(list) => self.read_attributes(list, &mut result.attributes),
                Specifier::Alignas(operand) => {
                    let align = match operand {
                        &TypeOrExpr::Expr(bytes) => self.alignment(bytes),
                        TypeOrExpr::Type(name) => {
                            Some(self.type_name(name)).map(|ty| self.types().align(ty))
                        }
                    };
                    result.attributes.align = result.attributes.align.max(align);
                }
            }
        }
        let ty = match (&named[..], &words[..]) {
            ([], []) => self.implicit_int(specifiers.span),
            ([], _) => self.built_in_type(words, specifiers.span),
            (&[ty], []) => ty,
            _ => self.two_types(specifiers),
        };
        result.ty = self.program.types.qualified(ty, qualifiers);
        result
    }

    fn implicit_int(&mut self, span: Span) -> Type {
        if !self.has_words {
            let warning =
                Diagnostic::warning("this declaration has no type").label(span, "`int` is assumed");
            self.report(warning.hint("write `int`: C has required it since 1999"));
        }
        Type::INT
    }

    fn two_types(&mut self, specifiers: &Specifiers) -> Type {
        let definition = specifiers.list.iter().find_map(|specifier| match specifier {
            Specifier::Record(record) => record.body.as_ref().map(|_| record.span),
            Specifier::Enum(enumeration) => enumeration.body.as_ref().map(|_| enumeration.span),
            _ => None,
        });
        self.report(match definition.filter(|span| span.end < specifiers.span.end) {
            Some(span) => Diagnostic::error("missing `;`")
                .label(last_character(span), "a type's definition ends with `};`")
                .fix("Add ;", span.after(), ";"),
            None => Diagnostic::error("this declaration names two types")
                .label(specifiers.span, "choose one"),
        });
        Type::ERROR
    }

    fn named_type(&mut self, name: Identifier) -> Type {
        if let Some(Binding::Typedef(ty)) = self.lookup(name) {
            return ty;
        }
        // libc needs no declarations in C--, and that goes for `FILE` too.
        if self.has_words && self.header_declaring(name.name).is_some() {
            return Type::WORD;
        }
        let error = Diagnostic::error(format!("unknown type `{}`", &self.names[name.name]))
            .label(name.span, "no type has this name");
        self.report_unknown(error, name, |binding| matches!(binding, Binding::Typedef(_)));
        Type::ERROR
    }

    fn built_in_type(&mut self, mut words: Vec<TokenKind>, span: Span) -> Type {
        words.sort_by_key(|&word| word as u8);
        let sign = words.pop_if(|word| matches!(word, Signed | Unsigned));
        let signed = match (&words[..], sign) {
            ([Void], None) => return Type::VOID,
            ([Bool], None) => return Type::BOOL,
            ([Float | Double] | [Long, Double], None) if self.has_words => {
                return self.not_in_cmm("floating-point numbers", span);
            }
            ([Float], None) => return Type::FLOAT,
            ([Double], None) => return Type::DOUBLE,
            ([Long, Double], None) => {
                self.report(long_double(span));
                return Type::ERROR;
            }
            ([VaList], None) => {
                let tag = self.program.types.va_list_tag();
                return self.program.types.array(tag, Length::Fixed(1));
            }
            ([Char], None) => Integer::Char,
            ([Char], _) => Integer::SignedChar,
            ([Short] | [Short, Int], _) => Integer::Short,
            ([] | [Int], _) => Integer::Int,
            ([Long] | [Int, Long], _) => Integer::Long,
            ([Long, Long] | [Int, Long, Long], _) => Integer::LongLong,
            _ => {
                self.error("these words do not make a type", span, "they cannot be combined");
                return Type::ERROR;
            }
        };
        if sign == Some(Unsigned) { signed.to_unsigned().ty() } else { signed.ty() }
    }

    pub(super) fn not_in_cmm(&mut self, features: &str, span: Span) -> Type {
        let error = Diagnostic::error(format!("C-- has no {features}"))
            .label(span, "every value in C-- is a word");
        self.report(error.hint("to use them, switch the language to C"));
        Type::ERROR
    }
}
