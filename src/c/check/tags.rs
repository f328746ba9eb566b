//! `struct`, `union` and `enum`: their tags, members and constants.

use super::Checker;
use super::attributes::Attributes;
use super::declarator::{LARGEST_TYPE_BYTES, Role};
use super::scope::Binding;
use crate::c::ast::{Declaration, Enumerator, InitDeclarator, Specifier, Tagged};
use crate::c::token::TokenKind;
use crate::c::types::{Integer, Kind, LayoutBuilder, Length, TagId, Type};
use crate::diagnostics::{Diagnostic, Span};

impl Checker<'_> {
    /// The tag that a specifier means. A definition looks for it in the innermost scope alone.
    fn tag<Member>(&mut self, tagged: &Tagged<Member>, declares: bool) -> Option<TagId> {
        let is_local = !self.is_at_file_scope();
        let Some(name) = tagged.tag else {
            return Some(self.program.types.new_tag(tagged.keyword, None, is_local));
        };
        let known =
            if declares { self.tags.get_innermost(name.name) } else { self.tags.get(name.name) };
        if let Some((tag, span)) = known {
            let old = &mut self.program.types.tags[tag];
            if old.is_stand_in && tagged.body.is_some() {
                (old.layout, old.is_stand_in) = (None, false);
            }
            let old = &self.types().tags[tag];
            let is_redefined =
                tagged.body.is_some() && (old.layout.is_some() || old.underlying.is_some());
            let spelled = format!("{} {}", self.types().keyword(tag), &self.names[name.name]);
            let title = match (old.keyword == tagged.keyword, is_redefined) {
                (true, false) => return Some(tag),
                (true, true) => format!("`{spelled}` is defined twice"),
                (false, _) => format!("this tag already belongs to `{spelled}`"),
            };
            if !(declares && self.is_in_header(span)) {
                self.report(
                    Diagnostic::error(title)
                        .label(name.span, "used again here")
                        .label(span, "first used here"),
                );
                return None;
            }
        }
        let tag = self.program.types.new_tag(
            tagged.keyword,
            Some(self.names.shared(name.name)),
            is_local,
        );
        self.tags.declare(name.name, (tag, name.span));
        Some(tag)
    }

    pub(super) fn record(&mut self, record: &Tagged<Declaration>, stands_alone: bool) -> Type {
        if self.has_words {
            return self.not_in_cmm("structs or unions", record.span);
        }
        let Some(tag) = self.tag(record, record.body.is_some() || stands_alone) else {
            return Type::ERROR;
        };
        let ty = self.program.types.of_tag(tag);
        let Some(members) = &record.body else { return ty };
        if let Some(name) = record.tag {
            self.show_symbol(name, self.types().keyword(tag), ty);
        }
        let mut attributes = Attributes::default();
        self.read_attributes(&record.attributes, &mut attributes);
        let is_union = record.keyword == TokenKind::Union;
        let mut layout = LayoutBuilder::new(is_union, attributes.is_packed);
        for (index, member) in members.iter().enumerate() {
            let may_be_flexible = !is_union
                && index + 1 == members.len()
                && (index > 0 || member.declarators.len() > 1);
            self.member_declaration(member, &mut layout, attributes.is_packed, may_be_flexible);
        }
        if members.is_empty() {
            self.warn("this type has no members", record.span, "standard C needs at least one");
        }
        let layout = layout.finish(attributes.align.unwrap_or(1));
        if self.types().tags[tag].layout.is_some() {
            self.error("this type is defined again inside itself", record.span, "here");
        } else if self.fits_limits(layout.size, layout.depth, record.span) {
            self.program.types.tags[tag].layout = Some(layout.into());
            return ty;
        }
        Type::ERROR
    }

    pub(super) fn fits_limits(&mut self, size: u64, depth: usize, span: Span) -> bool {
        if depth > crate::diagnostics::limits::NESTING {
            self.report(crate::c::messages::too_deep("types", span));
            return false;
        }
        if size > LARGEST_TYPE_BYTES {
            self.error("this type is too large", span, "its size is past the limit of 2⁶² bytes");
        }
        size <= LARGEST_TYPE_BYTES
    }

    fn member_declaration(
        &mut self,
        member: &Declaration,
        layout: &mut LayoutBuilder,
        is_packed: bool,
        is_last: bool,
    ) {
        let specified = self.specifiers(&member.specifiers, false);
        if let Some((_, span)) = specified.storage {
            self.error("a member cannot have a storage class", span, "remove this");
        }
        if member.declarators.is_empty() {
            let is_anonymous = |each: &Specifier| match each {
                Specifier::Record(record) => record.tag.is_none(),
                _ => false,
            };
            if !member.specifiers.list.iter().any(is_anonymous) {
                return self.warn("this declares no member", member.span, "a name is missing");
            }
            let repeated = layout.add(self.types(), None, specified.ty, None, 1);
            self.report_repeated_member(repeated, member.span);
        }
        for (index, InitDeclarator { declarator, bit_width, .. }) in
            member.declarators.iter().enumerate()
        {
            let mut attributes = specified.attributes;
            self.read_attributes(&declarator.attributes, &mut attributes);
            let span = declarator.name.map_or(member.span, |name| name.span);
            let mut ty = self.declared_type(specified.ty, declarator, Role::Member).ty;
            let is_flexible = matches!(self.types().kind(ty), Kind::Array(_, Length::Unknown));
            if self.types().is_function(ty) {
                let error = Diagnostic::error("a member cannot be a function")
                    .label(span, "C has no methods");
                self.report(error.hint("a member can be a pointer to one, as in `int (*f)(void)`"));
                ty = Type::ERROR;
            } else if declarator.name.is_none() && bit_width.is_none() {
                self.error("this member has no name", span, "expected one here");
                continue;
            } else if !(is_flexible && is_last && index + 1 == member.declarators.len()) {
                ty = self.require_complete(ty, span);
            }
            if attributes.is_packed || is_packed && bit_width.is_some() {
                self.error(
                    "packing single members or bit-fields is not supported",
                    span,
                    "this one",
                );
            }
            let width = bit_width.map(|width| self.bit_width(width, ty, declarator.name.is_some()));
            self.annotate(span, ty);
            let name = declarator.name.map(|name| name.name);
            let repeated =
                layout.add(self.types(), name, ty, width.flatten(), attributes.align.unwrap_or(1));
            self.report_repeated_member(repeated, span);
        }
    }

    fn report_repeated_member(&mut self, name: Option<crate::c::names::Name>, span: Span) {
        if let Some(name) = name {
            self.error(
                format!("there is already a member called `{}`", &self.names[name]),
                span,
                "declared again here",
            );
        }
    }

    fn bit_width(&mut self, width: crate::c::ast::ExprId, ty: Type, is_named: bool) -> Option<u32> {
        let span = self.ast.exprs[width].span;
        let width =
            self.integer_constant(width, "a bit-field's width").filter(|_| !ty.is_error())?;
        let Some(integer) = self.types().integer(ty) else {
            self.error(
                "a bit-field must have an integer type",
                span,
                format!("its type is `{}`", self.spell(ty)),
            );
            return None;
        };
        let (least, most) =
            (i64::from(is_named), if integer == Integer::Bool { 1 } else { integer.bits().into() });
        if !(least..=most).contains(&width) {
            self.error(
                "invalid width for this bit-field",
                span,
                format!("expected {least} to {most} bits"),
            );
            return None;
        }
        Some(width as u32)
    }

    pub(super) fn enumeration(&mut self, enumeration: &Tagged<Enumerator>) -> Type {
        let Some(tag) = self.tag(enumeration, enumeration.body.is_some()) else {
            return Type::ERROR;
        };
        let ty = self.program.types.of_tag(tag);
        let Some(enumerators) = &enumeration.body else { return ty };
        if enumerators.is_empty() {
            self.error("an enum needs at least one constant", enumeration.span, "this has none");
        }
        let (mut next, mut least, mut most) = (0i64, 0, 0);
        for &Enumerator { name, value } in enumerators {
            let value = value
                .and_then(|value| self.integer_constant(value, "an enum's value"))
                .unwrap_or(next);
            let ty = match value {
                _ if self.has_words => Type::WORD,
                _ if i32::try_from(value).is_ok() => Type::INT,
                _ if u32::try_from(value).is_ok() => Integer::UnsignedInt.ty(),
                _ => Type::LONG,
            };
            self.declare(name, Binding::Enumerator(value, ty));
            (next, least, most) = (value.wrapping_add(1), least.min(value), most.max(value));
        }
        let mut attributes = Attributes::default();
        self.read_attributes(&enumeration.attributes, &mut attributes);
        // As in gcc, the type is unsigned unless some constant is negative.
        let widths = [Integer::SignedChar, Integer::Short, Integer::Int, Integer::Long];
        let mut candidates = widths
            .into_iter()
            .skip(if attributes.is_packed { 0 } else { 2 })
            .map(|signed| if least < 0 { signed } else { signed.to_unsigned() });
        self.program.types.tags[tag].underlying =
            candidates.find(|each| each.wrap(least) == least && each.wrap(most) == most);
        ty
    }
}
