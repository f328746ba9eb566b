//! Declarations of variables and types, and how several declarations come to mean one thing.

use super::Checker;
use super::attributes::Attributes;
use super::declarator::Role;
use super::jumps::GuardKind;
use super::scope::Binding;
use super::specifiers::Specified;
use crate::c::ast::{self, Declaration, Identifier, Initializer, Specifier};
use crate::c::token::TokenKind::{Auto, Extern, Register, Static, Typedef};
use crate::c::typed::{ExprKind, FunctionId, Stmt, StmtKind, Storage, VariableId};
use crate::c::types::{Kind, Length, Type};
use crate::diagnostics::{Diagnostic, Span, limits};

/// One name of a declaration, with all that applies to it.
pub struct Item<'t> {
    pub name: Identifier,
    pub ty: Type,
    pub specified: Specified,
    pub initializer: Option<&'t Initializer>,
    pub span: Span,
}

impl Checker<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration, output: &mut Vec<Stmt>) {
        let stands_alone = declaration.declarators.is_empty();
        let specified = self.specifiers(&declaration.specifiers, stands_alone);
        let is_useful = |each: &Specifier| {
            matches!(each, Specifier::Record(_) | Specifier::Enum(_) | Specifier::Attributes(_))
        };
        if stands_alone && !declaration.specifiers.list.iter().any(is_useful) {
            self.warn("this declares nothing", declaration.span, "a name is missing");
        }
        for (index, each) in declaration.declarators.iter().enumerate() {
            let Some(name) = each.declarator.name else { continue };
            let mut specified = specified;
            self.read_attributes(&each.declarator.attributes, &mut specified.attributes);
            let declared = self.declared_type(specified.ty, &each.declarator, Role::Other);
            let initializer = each.initializer.as_ref();
            let start = if index == 0 { declaration.span } else { each.declarator.span };
            let end =
                initializer.map_or(each.declarator.span, |value| self.ast.initializer_span(value));
            let item = Item {
                name,
                ty: declared.ty,
                specified,
                initializer,
                span: Span { start: start.start, ..end }.to(end),
            };
            self.flush_lengths(output);
            if specified.is(Typedef) || self.types().is_function(item.ty) {
                if let Some(value) = initializer {
                    self.error(
                        "only a variable can have an initialiser",
                        self.ast.initializer_span(value),
                        "remove this",
                    );
                }
                match specified.is(Typedef) && declaration.body.is_none() {
                    true => self.typedef(&item),
                    false => {
                        self.function_declaration(item, declared, &each.declarator, declaration)
                    }
                }
            } else if self.is_at_file_scope() || specified.is(Extern) {
                self.linked_variable(item);
            } else {
                self.local_variable(item, output);
            }
        }
    }

    pub(super) fn flush_lengths(&mut self, output: &mut Vec<Stmt>) {
        for length in std::mem::take(&mut self.pending_lengths) {
            output.push(Stmt { kind: StmtKind::Expr(length), span: self.span(length) });
        }
    }

    fn typedef(&mut self, item: &Item) {
        if item.specified.attributes.align.is_some() {
            self.error(
                "an alignment on a typedef is not supported",
                item.name.span,
                "put it on the struct or the variable",
            );
        }
        self.declare(item.name, Binding::Typedef(item.ty));
        if let Kind::Record(tag) | Kind::Enum(tag) = self.types().kind(item.ty) {
            let is_library_name = self.is_in_header(item.name.span);
            let tag = &mut self.program.types.tags[tag];
            if tag.name.is_none() || is_library_name {
                tag.alias.get_or_insert(self.names.shared(item.name.name));
            }
        }
    }

    /// The earlier function or variable that a declaration with linkage also means.
    ///
    /// One that cannot be the same is reported, unless it is libc's and unused so far: a program's
    /// own name wins.
    pub(super) fn earlier_declaration(&mut self, item: &Item) -> Option<Binding> {
        let earlier = *self.linked.get(&item.name.name)?;
        let (ty, span, was_static, is_implicit) = match earlier {
            Binding::Function(id) => {
                let function = &self.program.functions[id];
                (function.ty, function.span, function.is_static, function.is_implicit)
            }
            Binding::Variable(id) => {
                let variable = &self.program.variables[id];
                (variable.ty, variable.span, variable.storage == Storage::Internal, false)
            }
            _ => return None,
        };
        let inherits_linkage = item.specified.is(Extern)
            || self.types().is_function(item.ty) && !item.specified.is(Static);
        let is_same_kind = self.types().is_function(ty) == self.types().is_function(item.ty);
        let text = &self.names[item.name.name];
        let error = if !is_same_kind || !self.types().are_compatible(ty, item.ty) {
            let error = Diagnostic::error(format!("conflicting types for `{text}`"))
                .label(item.name.span, format!("here it has type `{}`", self.spell(item.ty)));
            if is_implicit {
                let error = error.label(
                    span,
                    "called here before any declaration, so it was taken to return `int`",
                );
                error.hint("put a prototype above the first call")
            } else {
                error.label(span, format!("here it has type `{}`", self.spell(ty)))
            }
        } else if !inherits_linkage && was_static != item.specified.is(Static) {
            Diagnostic::error(format!("`{text}` is declared both with and without `static`"))
                .label(item.name.span, "declared again here")
                .label(span, "first declared here")
        } else {
            return Some(earlier);
        };
        if !self.is_in_header(span) || self.mentioned.contains(&earlier) {
            self.report(error);
        }
        // The old meaning is forgotten, so that declaring the new one is no second error.
        if self
            .bindings
            .get_innermost(item.name.name)
            .is_some_and(|(binding, _)| binding == earlier)
        {
            self.bindings.forget(item.name.name);
        }
        None
    }

    pub(super) fn report_redefinition(&mut self, name: Identifier, first: Span) {
        let error = Diagnostic::error(format!("`{}` is defined twice", &self.names[name.name]));
        self.report(
            error.label(name.span, "defined again here").label(first, "first defined here"),
        );
    }

    fn linked_variable(&mut self, item: Item) {
        let Item { name, specified, initializer, .. } = item;
        if let Some((Auto | Register, span)) = specified.storage {
            self.error("this storage class is only for local variables", span, "remove it");
        }
        self.refuse_cleanup(specified.attributes);
        if &self.names[name.name] == "main" && specified.storage.is_none() {
            let warning = Diagnostic::warning("`main` should be a function")
                .label(name.span, "this is a variable");
            self.report(warning.hint("a C program starts at `int main(void) { … }`"));
        }
        let mut ty = item.ty;
        if self.types().is_variable_length(ty) {
            self.error(
                "only a local array can have a variable length",
                name.span,
                "this one is `extern`",
            );
            ty = Type::ERROR;
        } else if ty.is_void() {
            self.warn("a variable cannot be `void`", name.span, "it could hold no value");
        }
        let id = match self.earlier_declaration(&item) {
            Some(Binding::Variable(id)) => id,
            _ => {
                let storage =
                    if specified.is(Static) { Storage::Internal } else { Storage::External };
                self.new_variable(Some(name), ty, storage, name.span)
            }
        };
        let variable = &mut self.program.variables[id];
        let first = variable.span;
        variable.ty = self.program.types.more_complete(variable.ty, ty);
        variable.least_align = variable.least_align.max(specified.attributes.align.unwrap_or(1));
        if initializer.is_some() || !specified.is(Extern) {
            (variable.is_defined, variable.span) =
                (true, if variable.initializer.is_some() { first } else { name.span });
        }
        self.linked.insert(name.name, Binding::Variable(id));
        self.declare(name, Binding::Variable(id));
        let Some(initializer) = initializer else { return };
        if !self.is_at_file_scope() {
            self.error(
                "a local `extern` declaration cannot have an initialiser",
                name.span,
                "it defines nothing",
            );
        } else if self.program.variables[id].initializer.is_some() {
            self.report_redefinition(name, first);
        } else {
            self.initialize_static(id, initializer);
        }
    }

    /// A variable at file scope needs a complete type only by the end of the file.
    pub(super) fn finish_variables(&mut self) {
        for id in self.program.variables.keys() {
            let variable = &self.program.variables[id];
            if variable.is_defined
                && matches!(variable.storage, Storage::Internal | Storage::External)
            {
                if let Kind::Array(element, Length::Unknown) = self.types().kind(variable.ty) {
                    self.warn("this array has no length", variable.span, "it gets one element");
                    self.program.variables[id].ty =
                        self.program.types.array(element, Length::Fixed(1));
                }
                self.require_room(id);
            }
        }
    }

    pub(super) fn require_room(&mut self, id: VariableId) {
        let (ty, span) = (self.program.variables[id].ty, self.program.variables[id].span);
        let ty = self.require_complete(ty, span);
        self.program.variables[id].ty = ty;
        if let Some(size) = self.types().size(ty).filter(|&size| size > limits::GUEST_MEMORY_BYTES)
        {
            let label = format!(
                "it needs {size} bytes, and the limit on memory is {} MB",
                limits::GUEST_MEMORY_BYTES >> 20
            );
            self.error("this variable is too large", span, label);
        }
    }

    fn local_variable(&mut self, item: Item, output: &mut Vec<Stmt>) {
        let Item { name, ty, specified, initializer, span } = item;
        let storage =
            if specified.is(Static) { Storage::Private(self.function) } else { Storage::Automatic };
        let id = self.new_variable(Some(name), ty, storage, name.span);
        let variable = &mut self.program.variables[id];
        variable.least_align = specified.attributes.align.unwrap_or(1);
        variable.is_register = specified.is(Register);
        self.declare(name, Binding::Variable(id));
        if self.types().is_variable_length(ty) {
            return self.variable_length_array(id, &item, output);
        }
        if storage != Storage::Automatic {
            self.refuse_cleanup(specified.attributes);
            initializer.into_iter().for_each(|initializer| self.initialize_static(id, initializer));
            return self.require_room(id);
        }
        if self.types().is_scalar(ty) {
            self.uses.watch(id);
        }
        let initializer = initializer.map(|initializer| self.initialize(id, initializer));
        if initializer.is_some() {
            self.uses.write(id, Span::NONE);
        }
        if ty.is_const && self.types().is_scalar(ty) {
            self.program.variables[id].initializer = initializer.clone();
        }
        self.require_room(id);
        let cleanup =
            specified.attributes.cleanup.map(|(function, span)| self.cleanup(id, function, span));
        output.push(Stmt { kind: StmtKind::Declare { variable: id, initializer, cleanup }, span });
    }

    fn variable_length_array(&mut self, id: VariableId, item: &Item, output: &mut Vec<Stmt>) {
        let span = item.name.span;
        let error = |title| {
            Diagnostic::error(title).label(span, "its length is not a constant").hint(
                "even a `const int` is a variable in C: give the length with `#define` or `enum`",
            )
        };
        if item.specified.is(Static) {
            return self.report(error("a `static` array cannot have a variable length"));
        } else if item.initializer.is_some() {
            return self.report(error("a variable-length array cannot have an initialiser"));
        } else if item.specified.attributes.cleanup.is_some()
            || self.types().align(item.ty).max(self.program.variables[id].least_align) > 16
        {
            return self.report(error(
                "a cleanup or a large alignment on a variable-length array is not supported",
            ));
        }
        let ty = self.require_complete(item.ty, span);
        let count = self.element_count(ty, item.span).0;
        self.open_guard(GuardKind::Variable, span);
        output.push(Stmt { kind: StmtKind::DeclareArray(id, count), span: item.span });
    }

    fn cleanup(&mut self, variable: VariableId, function: FunctionId, span: Span) -> FunctionId {
        // Checking the call as if it had been written gives the usual messages.
        let callee =
            self.make(ExprKind::Function(function), self.program.functions[function].ty, span);
        let place =
            self.make(ExprKind::Variable(variable), self.program.variables[variable].ty, span);
        let address = self.address_of(place, span);
        let call = self.call(callee, vec![address], span);
        if self.types().is_record(self.ty(call)) {
            self.error(
                "a cleanup function that returns a struct is not supported",
                span,
                "make it `void`",
            );
        }
        self.open_guard(GuardKind::Variable, self.program.variables[variable].span);
        function
    }

    fn refuse_cleanup(&mut self, attributes: Attributes) {
        if let Some((_, span)) = attributes.cleanup {
            self.warn("this cleanup never runs", span, "only a local variable goes out of scope");
        }
    }

    pub(super) fn static_assertion(
        &mut self,
        condition: ast::ExprId,
        message: Option<ast::ExprId>,
    ) {
        if self.integer_constant(condition, "a static assertion") == Some(0) {
            let message =
                message.map_or("", |message| self.files.text(self.ast.exprs[message].span));
            let title = format!(
                "static assertion failed{}{message}",
                if message.is_empty() { "" } else { ": " }
            );
            self.error(title, self.ast.exprs[condition].span, "this is false");
        }
    }
}
