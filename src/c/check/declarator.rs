//! From a base type and a declarator to the type that is declared.
//!
//! The declarator lists its stars, brackets and parentheses from the name outwards, so the type is
//! built from the far end of that list.

use super::Checker;
use super::scope::Binding;
use crate::c::ast::{self, Declarator, Derivation, Parameters, TypeName};
use crate::c::token::TokenKind;
use crate::c::typed::{ExprId, ExprKind, Storage, VariableId};
use crate::c::types::{Kind, Length, Signature, Type};
use crate::diagnostics::{Diagnostic, Span};

pub const LARGEST_TYPE_BYTES: u64 = 1 << 62;

/// Where a declarator stands, which decides whether its arrays may have a variable length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Member,
    Other,
}

pub struct Declared {
    pub ty: Type,
    /// For a function, the variables that its body would have as parameters.
    pub parameters: Vec<VariableId>,
    /// What its body would first compute, for parameters such as `int a[n][n]`.
    pub lengths: Vec<ExprId>,
}

impl Checker<'_> {
    pub(super) fn declared_type(
        &mut self,
        base: Type,
        declarator: &Declarator,
        role: Role,
    ) -> Declared {
        let mut declared = Declared { ty: base, parameters: Vec::new(), lengths: Vec::new() };
        let mut derivations = &declarator.derivations[..];
        if self.has_words && !base.is_error() {
            // Only being an array or a function sets a name apart from a word.
            derivations = match derivations {
                [Derivation::Array(_), Derivation::Array(_), ..] => {
                    return Declared {
                        ty: self.not_in_cmm("arrays of arrays", declarator.span),
                        ..declared
                    };
                }
                [Derivation::Array(_) | Derivation::Function(_), ..] => &derivations[..1],
                _ => &[],
            };
            let is_plain = declarator.derivations.is_empty();
            let keeps_base = base.is_void() || self.types().element(base) == Some(Type::WORD);
            declared.ty = if is_plain && keeps_base { base } else { Type::WORD };
            declared.ty.is_const = is_plain && base.is_const;
        }
        let span = declarator.span;
        for derivation in derivations.iter().rev() {
            declared.ty = match derivation {
                Derivation::Pointer(qualifiers) => {
                    let mut pointer = self.program.types.pointer(declared.ty);
                    pointer.is_const = qualifiers.contains(&TokenKind::Const);
                    pointer.is_volatile = qualifiers.contains(&TokenKind::Volatile);
                    pointer
                }
                &Derivation::Array(length) => self.array_type(declared.ty, length, role, span),
                Derivation::Function(parameters) => {
                    self.function_type(parameters, span, &mut declared)
                }
            };
            let (size, depth) =
                (self.types().size(declared.ty).unwrap_or(0), self.types().depth(declared.ty));
            if !self.fits_limits(size, depth, span) {
                declared.ty = Type::ERROR;
                break;
            }
        }
        declared
    }

    /// The type in a cast, a `sizeof` and their like.
    pub(super) fn type_name(&mut self, name: &TypeName) -> Type {
        if let Some(name) = name.declarator.name {
            self.error("expected only a type here", name.span, "remove this name");
        }
        self.type_without_storage(name)
    }

    pub(super) fn type_without_storage(&mut self, name: &TypeName) -> Type {
        let specified = self.specifiers(&name.specifiers, false);
        if let Some((_, span)) = specified.storage {
            self.error("a storage class cannot stand here", span, "remove this");
        }
        self.declared_type(specified.ty, &name.declarator, Role::Other).ty
    }

    /// Gives back a type whose size is known, and reports any other.
    pub(super) fn require_complete(&mut self, ty: Type, span: Span) -> Type {
        if self.types().is_complete(ty) {
            return ty;
        }
        let spelled = self.spell(ty);
        let error = Diagnostic::error(format!("the size of `{spelled}` is not known"))
            .label(span, "it is needed here");
        self.report(match self.types().kind(ty) {
            Kind::Void => Diagnostic::error("`void` has no values")
                .label(span, "a type that has is needed here"),
            Kind::Function(_) => {
                Diagnostic::error("a function cannot stand here").label(span, "use a pointer to it")
            }
            Kind::Array(..) => error.hint("write the array's length between its brackets"),
            _ => error.hint(format!("define `{spelled}` above this, or use a pointer to it")),
        });
        Type::ERROR
    }

    fn array_type(
        &mut self,
        element: Type,
        length: Option<ast::ExprId>,
        role: Role,
        span: Span,
    ) -> Type {
        let element = self.require_complete(element, span);
        let length = length.map_or(Some(Length::Unknown), |length| self.array_length(length, role));
        length.map_or(Type::ERROR, |length| self.program.types.array(element, length))
    }

    fn array_length(&mut self, length: ast::ExprId, role: Role) -> Option<Length> {
        let length = self.value_of(length);
        let length = self.require_integer(length, "an array's length")?;
        let span = self.span(length);
        match self.program.exprs[length].as_int() {
            Some(value) if value < 0 && self.types().is_signed(self.ty(length)) => {
                self.error(
                    "an array's length cannot be negative",
                    span,
                    format!("this is {value}"),
                );
                None
            }
            Some(value) => Some(Length::Fixed(value as u64)),
            None if role == Role::Member || self.is_at_file_scope() => {
                self.not_constant("this array's length", length);
                None
            }
            None => {
                let holder = self.new_variable(None, Type::SIZE, Storage::Automatic, span);
                let target = self.make(ExprKind::Variable(holder), Type::SIZE, span);
                let length = self.convert(length, Type::SIZE);
                let assignment = self.make(ExprKind::Assign(target, length), Type::SIZE, span);
                self.pending_lengths.push(assignment);
                Some(Length::Variable(holder))
            }
        }
    }

    /// The type of a function that returns `declared.ty`. Fills in the rest of `declared`.
    fn function_type(
        &mut self,
        parameters: &Parameters,
        span: Span,
        declared: &mut Declared,
    ) -> Type {
        let mut result = declared.ty.unqualified();
        if let Kind::Array(..) | Kind::Function(_) = self.types().kind(result) {
            self.error(
                format!("a function cannot return `{}`", self.spell(result)),
                span,
                "return a pointer, or a struct",
            );
            result = Type::ERROR;
        }
        let outer_lengths = std::mem::take(&mut self.pending_lengths);
        self.open_scope("", parameters.span);
        let is_alone = parameters.list.len() == 1 && !parameters.is_variadic;
        declared.parameters =
            parameters.list.iter().filter_map(|each| self.parameter(each, is_alone)).collect();
        self.close_scope();
        declared.lengths = std::mem::replace(&mut self.pending_lengths, outer_lengths);
        let types = declared
            .parameters
            .iter()
            .map(|&each| self.program.variables[each].ty.unqualified())
            .collect();
        let is_prototype = !parameters.list.is_empty();
        self.program.types.function(Signature {
            result,
            parameters: types,
            is_variadic: parameters.is_variadic,
            is_prototype,
        })
    }

    /// `None` for the `void` that stands for no parameters.
    fn parameter(&mut self, parameter: &TypeName, is_alone: bool) -> Option<VariableId> {
        let tags = self.types().tags.len();
        let specified = self.specifiers(&parameter.specifiers, false);
        if let Some((_, span)) = specified.storage.filter(|_| !specified.is(TokenKind::Register)) {
            self.error("a parameter cannot have this storage class", span, "remove it");
        }
        if self.types().tags.len() > tags && !self.has_words && !specified.ty.is_error() {
            let title = format!(
                "`{}` is first declared in a parameter list",
                self.spell(specified.ty.unqualified())
            );
            let warning = Diagnostic::warning(title)
                .label(parameter.specifiers.span, "no other code can name this type");
            self.report(warning.hint("define the type above the function"));
        }
        let name = parameter.declarator.name;
        let span = name.map_or(parameter.span, |name| name.span);
        let written = self.declared_type(specified.ty, &parameter.declarator, Role::Other).ty;
        let ty = match self.types().kind(written) {
            Kind::Void if is_alone && name.is_none() => return None,
            Kind::Void if name.is_none() => self.require_complete(written, span),
            Kind::Void => {
                self.warn(
                    "a parameter cannot be `void`",
                    span,
                    "no argument could be passed for it",
                );
                written
            }
            Kind::Array(..) | Kind::Function(_) if self.has_words => Type::WORD,
            Kind::Array(element, _) => self.program.types.pointer(element),
            Kind::Function(_) => self.program.types.pointer(written),
            _ => written,
        };
        let id = self.new_variable(name, ty, Storage::Automatic, span);
        let variable = &mut self.program.variables[id];
        (variable.is_parameter, variable.is_register) = (true, specified.is(TokenKind::Register));
        if let Some(name) = name {
            self.declare(name, Binding::Variable(id));
        }
        Some(id)
    }
}
