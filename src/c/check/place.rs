//! Expressions that name a place in memory: `*p`, `a[i]`, `s.x`, compound literals; and `&`.

use super::Checker;
use crate::c::ast::{Identifier, Initializer, TypeName};
use crate::c::messages::did_you_mean;
use crate::c::typed::{ExprId, ExprKind, Storage};
use crate::c::types::{Field, Kind, Length, Type};
use crate::diagnostics::{Diagnostic, Span, closest_name};

impl Checker<'_> {
    /// The place of which a member is a part.
    pub(super) fn whole_object(&self, mut place: ExprId) -> ExprId {
        while let ExprKind::Member(record, ..) = self.program.exprs[place].kind {
            place = record;
        }
        place
    }

    /// Whether an expression has a lasting address. A member of a function's result has none.
    pub(super) fn is_lvalue(&self, expr: ExprId) -> bool {
        self.program.exprs[self.whole_object(expr)].is_place()
    }

    pub(super) fn address_of(&mut self, place: ExprId, span: Span) -> ExprId {
        let expr = &self.program.exprs[place];
        let problem = match self.program.exprs[self.whole_object(place)].kind {
            _ if expr.ty.is_error() => return place,
            _ if !self.is_lvalue(place) => "this is a value, and not stored anywhere",
            _ if expr.bits().is_some() => "this is a bit-field",
            ExprKind::Variable(id) if self.program.variables[id].is_register => {
                "this is declared `register`"
            }
            _ => {
                if let ExprKind::Variable(id) = expr.kind {
                    self.uses.write(id, Span::NONE);
                }
                return self.pointer_to(place, self.ty(place), span);
            }
        };
        self.reject(
            Diagnostic::error("`&` needs something that has an address")
                .label(self.span(place), problem),
        )
    }

    /// A place's address, as a pointer to `target` or in C-- as a word.
    pub(super) fn pointer_to(&mut self, place: ExprId, target: Type, span: Span) -> ExprId {
        let ty = self.program.types.pointer(target);
        let pointer = self.make(ExprKind::AddressOf(place), ty, span);
        if self.has_words { self.convert(pointer, Type::WORD) } else { pointer }
    }

    /// In C--, any word can be taken for the address of words.
    fn as_pointer(&mut self, value: ExprId) -> ExprId {
        if !self.has_words || self.ty(value) != Type::WORD {
            return value;
        }
        // `errno` is read through an `int *` that libc returns, and must stay an `int`.
        if let ExprKind::Convert(call) = self.program.exprs[value].kind
            && self.types().pointee(self.ty(call)) == Some(Type::INT)
        {
            return call;
        }
        let ty = self.program.types.pointer(Type::WORD);
        self.convert(value, ty)
    }

    pub(super) fn dereference(&mut self, pointer: ExprId, span: Span) -> ExprId {
        let pointer = self.value(pointer);
        let pointer = self.as_pointer(pointer);
        match self.types().pointee(self.ty(pointer)) {
            Some(target) => {
                if target.is_void() {
                    self.warn(
                        "this follows a `void *`",
                        span,
                        "cast the pointer first, to say what it points to",
                    );
                }
                self.make(ExprKind::Dereference(pointer), target, span)
            }
            None if self.ty(pointer).is_error() => pointer,
            None => self.reject(
                Diagnostic::error("`*` needs a pointer")
                    .label(self.span(pointer), self.this_is(pointer)),
            ),
        }
    }

    /// `a[i]` is `*(a + i)`, so `i[a]` means the same.
    pub(super) fn index(&mut self, array: ExprId, index: ExprId, span: Span) -> ExprId {
        let declared = self.ty(array);
        let is_variable = matches!(self.program.exprs[array].kind, ExprKind::Variable(_));
        let (left, right) = (self.value(array), self.value(index));
        let left = self.as_pointer(left);
        let is_swapped =
            self.types().is_pointer(self.ty(right)) && self.types().is_integer(self.ty(left));
        let (pointer, index) = if is_swapped { (right, left) } else { (left, right) };
        if !self.types().is_pointer(self.ty(pointer)) && !self.ty(pointer).is_error() {
            let error = Diagnostic::error("only an array or a pointer can be indexed");
            return self.reject(error.label(self.span(pointer), self.this_is(pointer)));
        }
        let Some(index) = self.require_integer(index, "an index") else {
            return self.invalid(span);
        };
        // One past the end may be pointed at, and only its use would be wrong.
        if let (Kind::Array(_, Length::Fixed(length)), Some(at)) =
            (self.types().kind(declared), self.program.exprs[index].as_int())
            && is_variable
            && (at < 0 || at as u64 > length)
        {
            self.warn_out_of_bounds(at, length, self.span(index));
        }
        let element = self.offset(pointer, index, is_swapped, span);
        self.dereference(element, span)
    }

    /// Warns when `a[n]`, for an array of `n`, is read or written.
    pub(super) fn check_last_index(&mut self, place: ExprId) {
        let exprs = &self.program.exprs;
        if let ExprKind::Dereference(element) = exprs[place].kind
            && let ExprKind::Offset { pointer, index, .. } = exprs[element].kind
            && let ExprKind::AddressOf(array) = exprs[pointer].kind
            && let ExprKind::Variable(_) = exprs[array].kind
            && let Kind::Array(_, Length::Fixed(length)) = self.types().kind(exprs[array].ty)
            && exprs[index].as_int() == Some(length as i64)
        {
            self.warn_out_of_bounds(length as i64, length, exprs[index].span);
        }
    }

    fn warn_out_of_bounds(&mut self, index: i64, length: u64, span: Span) {
        let label = format!("its elements are numbered 0 to {}", length.saturating_sub(1));
        self.warn(format!("index {index} is outside the array"), span, label);
    }

    pub(super) fn member(
        &mut self,
        base: ExprId,
        member: Identifier,
        is_arrow: bool,
        sign: Span,
        span: Span,
    ) -> ExprId {
        let ty = self.ty(base);
        if self.has_words && !ty.is_error() {
            self.not_in_cmm("structs or unions", sign);
            return self.invalid(span);
        }
        let points_to_record =
            self.types().pointee(ty).is_some_and(|target| self.types().is_record(target));
        let is_wrong_sign = if is_arrow { self.types().is_record(ty) } else { points_to_record };
        if is_wrong_sign {
            let (title, right) = if is_arrow {
                ("`->` needs a pointer", ".")
            } else {
                ("`.` needs a struct, not a pointer to one", "->")
            };
            let error = Diagnostic::error(title).label(self.span(base), self.this_is(base));
            self.report(did_you_mean(error, sign, right));
        }
        let follows_pointer = self.types().is_pointer(ty) && is_wrong_sign
            || is_arrow && matches!(self.types().kind(ty), Kind::Pointer(_) | Kind::Array(..));
        let mut place = if follows_pointer { self.dereference(base, span) } else { base };
        let Some(path) = self.member_path(self.ty(place), member) else {
            return self.invalid(span);
        };
        for (index, field) in path {
            let record = self.ty(place);
            let ty = self.program.types.qualified(field.ty, record);
            place = self.make(ExprKind::Member(place, index, field), ty, span);
        }
        place
    }

    /// The fields that lead to a member. Reports why if there are none.
    pub(super) fn member_path(
        &mut self,
        record: Type,
        member: Identifier,
    ) -> Option<Vec<(usize, Field)>> {
        let path = self.types().path_to_member(record, member.name);
        if path.is_some() || record.is_error() || self.excused.contains(&member.name) {
            return path;
        }
        let (spelled, name) = (self.spell(record.unqualified()), &self.names[member.name]);
        let error = Diagnostic::error(format!("`{spelled}` has no member `{name}`"));
        self.report(match self.types().layout(record) {
            Some(layout) => {
                let error = error.label(member.span, "unknown member");
                let members = layout
                    .by_name
                    .keys()
                    .filter(|_| self.has_room())
                    .map(|&each| &self.names[each]);
                match closest_name(name, members) {
                    Some(close) => did_you_mean(error, member.span, close),
                    None => error,
                }
            }
            None if self.types().is_record(record) => {
                error.label(member.span, "the type is declared, but not defined above this")
            }
            None => error.label(member.span, "only structs and unions have members"),
        });
        None
    }

    /// `(type){…}` is an unnamed variable.
    pub(super) fn compound_literal(
        &mut self,
        ty: &TypeName,
        initializer: &Initializer,
        span: Span,
    ) -> ExprId {
        let ty = self.type_name(ty);
        if self.types().is_variable_length(ty) {
            return self.reject(
                Diagnostic::error("a compound literal cannot have a variable length")
                    .label(span, "give it a constant one"),
            );
        }
        let is_static = self.function.is_none() || self.is_in_static_initializer;
        let id = self.new_variable(
            None,
            ty,
            if is_static { Storage::Private(None) } else { Storage::Automatic },
            span,
        );
        let kind = if is_static {
            self.initialize_static(id, initializer);
            ExprKind::Variable(id)
        } else {
            ExprKind::Literal(id, self.initialize(id, initializer))
        };
        self.require_room(id);
        self.make(kind, self.program.variables[id].ty, span)
    }
}
