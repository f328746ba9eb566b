//! The top level of a file, and the functions in it.

use super::Checker;
use super::declaration::Item;
use super::declarator::Declared;
use super::flow;
use super::scope::Binding;
use crate::c::Dialect;
use crate::c::ast::{self, Declaration, Declarator, Identifier, StmtKind};
use crate::c::messages::last_character;
use crate::c::token::TokenKind::{Extern, Static, Void};
use crate::c::typed::{Body, Function, FunctionId};
use crate::c::types::{Signature, Type};
use crate::diagnostics::{Diagnostic, Span};

impl Checker<'_> {
    pub(super) fn translation_unit(&mut self) {
        let ast = self.ast;
        let whole =
            ast.items.last().map_or(Span::NONE, |&last| Span { start: 0, ..ast.stmts[last].span });
        self.begin_table("global", whole);
        for declaration in ast.items.iter().filter_map(|&item| ast.declaration(item)) {
            if let Some(name) =
                declaration.defined_function().and_then(|declarator| declarator.name)
            {
                self.defined_in_file.entry(name.name).or_insert(name.span);
                if self.has_words {
                    self.declare_ahead(name, declaration);
                }
            }
        }
        let mut statements = Vec::new();
        for (index, &item) in ast.items.iter().enumerate() {
            let ast::Stmt { kind, span } = &ast.stmts[item];
            self.has_words = self.options.dialect == Dialect::Cmm && !self.is_in_header(*span);
            match kind {
                StmtKind::Declaration(_)
                | StmtKind::StaticAssert(..)
                | StmtKind::Empty
                | StmtKind::Error => {
                    self.statement(item, &mut Vec::new());
                }
                // What follows a syntax error may be the rest of a function.
                _ if !ast.skipped_names.is_empty() => {}
                _ => statements.push(index),
            }
        }
        if let (Some(&first), Some(&last)) = (statements.first(), statements.last()) {
            self.report_bare_statements(first, last);
        }
    }

    /// In C--, a function can be used above its definition.
    fn declare_ahead(&mut self, name: Identifier, declaration: &Declaration) {
        let Some(parameters) = declaration.defined_function().and_then(Declarator::parameters)
        else {
            return;
        };
        let is_void = parameters
            .list
            .iter()
            .any(|each| each.specifiers.has(Void) && each.declarator.derivations.is_empty());
        let words = vec![Type::WORD; if is_void { 0 } else { parameters.list.len() }];
        let signature = Signature {
            result: Type::WORD,
            parameters: words,
            is_variadic: parameters.is_variadic,
            is_prototype: true,
        };
        let ty = self.program.types.function(signature);
        let ty = self.entry_type(name, ty);
        let id = self.new_function(name, ty);
        self.program.functions[id].is_static = declaration.specifiers.has(Static);
        self.bindings.declare(name.name, (Binding::Function(id), name.span));
    }

    /// libc calls `main` with an `int` and takes one back, even where C-- says word.
    fn entry_type(&mut self, name: Identifier, ty: Type) -> Type {
        let Some(signature) = self
            .types()
            .signature(ty)
            .filter(|_| self.has_words && &self.names[name.name] == "main")
        else {
            return ty;
        };
        let mut parameters = signature.parameters.clone();
        parameters.iter_mut().take(1).for_each(|count| *count = Type::INT);
        self.program.types.function(Signature { result: Type::INT, parameters, ..*signature })
    }

    pub(super) fn new_function(&mut self, name: Identifier, ty: Type) -> FunctionId {
        let id = self.program.functions.push(Function {
            name: name.name,
            ty,
            span: name.span,
            is_static: false,
            is_inline_only: true,
            is_defined: false,
            is_implicit: false,
            attributes: Default::default(),
            specification: None,
        });
        self.linked.insert(name.name, Binding::Function(id));
        id
    }

    fn report_bare_statements(&mut self, first: usize, last: usize) {
        let ast = self.ast;
        let span = |index: usize| ast.stmts[ast.items[index]].span;
        let before = first.checked_sub(1).and_then(|index| ast.declaration(ast.items[index]));
        if let (StmtKind::Block(_), Some(Declaration { declarators, body: None, span: head, .. })) =
            (&ast.stmts[ast.items[first]].kind, before)
            && declarators.last().is_some_and(|last| last.declarator.parameters().is_some())
        {
            let semicolon = last_character(*head);
            let error = Diagnostic::error("this `;` cuts a function off from its body")
                .label(semicolon, "a definition has none here");
            return self.report(error.fix("Remove the ;", semicolon, ""));
        }
        let error = Diagnostic::error("statements must be inside a function")
            .label(span(first), "this stands outside any")
            .hint("a C program starts at `int main(void) { … }`");
        let is_local = |index: &usize| {
            span(*index).file == span(first).file
                && ast.declaration(ast.items[*index]).is_none_or(|each| each.body.is_none())
        };
        let has_main = self.defined_in_file.keys().any(|&name| &self.names[name] == "main");
        if has_main || !(first..=last).all(|index| is_local(&index)) {
            return self.report(error);
        }
        // The variables just above belong with the statements, unless a function may use them.
        let start = (0..first).rev().take_while(is_local).last().unwrap_or(first);
        let before = Span { end: span(start).start, ..span(start) };
        let error = error.fix("Wrap in main", before, "int main(void) {\n");
        // What else was said of those lines took them for globals.
        self.diagnostics.retain(|each| !span(start).to(span(last)).contains(each.span()));
        self.report(error.fix("", span(last).after(), "\nreturn 0;\n}"));
    }

    pub(super) fn function_declaration(
        &mut self,
        mut item: Item,
        declared: Declared,
        declarator: &Declarator,
        declaration: &Declaration,
    ) {
        let Item { name, specified, .. } = item;
        let is_local = !self.is_at_file_scope();
        if let Some((_, span)) =
            specified.storage.filter(|&(kind, _)| kind != Extern && (kind != Static || is_local))
        {
            self.error("a function cannot have this storage class here", span, "remove it");
        }
        if declaration.body.is_some() && (is_local || declaration.declarators.len() > 1) {
            let error = Diagnostic::error("nested functions are not supported")
                .label(name.span, "this is defined inside something else");
            self.report(error.hint("move it to the top level, or close what is open above it"));
            self.excused.insert(name.name);
            return;
        }
        item.ty = self.adjusted_type(&item, declaration.body.is_some());
        let id = match self.earlier_declaration(&item) {
            Some(Binding::Function(id)) => id,
            _ => {
                let id = self.new_function(name, item.ty);
                self.program.functions[id].is_static = specified.is(Static);
                id
            }
        };
        let specification =
            declarator.parameters().and_then(|parameters| self.specification(parameters));
        let is_library = self.is_in_header(name.span)
            && (self.options.is_runtime || !self.defined_in_file.contains_key(&name.name));
        let function = &mut self.program.functions[id];
        function.ty = self.program.types.more_complete(function.ty, item.ty);
        function.is_implicit = false;
        function.is_inline_only &= specified.is_inline && !specified.is(Extern);
        let (old, new) = (&mut function.attributes, specified.attributes.function);
        old.nounwind |= new.nounwind || is_library;
        old.noreturn |= new.noreturn;
        old.cold |= new.cold;
        old.noinline |= new.noinline;
        old.always_inline |= new.always_inline;
        old.leaves_memory |= new.leaves_memory;
        function.specification = specification.or(function.specification.take());
        self.declare(name, Binding::Function(id));
        if let Some(body) = declaration.body {
            self.define(id, name, declared, body, declaration.span);
        }
    }

    /// The type to declare, where what was written is not the whole truth.
    fn adjusted_type(&mut self, item: &Item, is_definition: bool) -> Type {
        let Some(signature) = self.types().signature(item.ty) else { return item.ty };
        let name = item.name.name;
        // C-- cannot write libc's types, and `int printf();` does not, so the real ones are used.
        if (self.has_words || !signature.is_prototype && !self.linked.contains_key(&name))
            && !self.defined_in_file.contains_key(&name)
            && let Some(Binding::Function(real)) = self.library_binding(name)
        {
            let real = self.program.functions[real].ty;
            if self.has_words
                || self.types().signature(real).is_some_and(|real| real.result == signature.result)
            {
                return real;
            }
        }
        let mut is_prototype = signature.is_prototype;
        if let Some(&Binding::Function(earlier)) = self.linked.get(&name) {
            let earlier = &mut self.program.functions[earlier];
            // gcc lets a `void` function follow a call that took it to return `int`.
            if earlier.is_implicit && signature.result.is_void() {
                earlier.ty = item.ty;
            }
            // A definition's `()` means no parameters, which an earlier prototype must agree with.
            let earlier = self.program.types.signature(earlier.ty);
            is_prototype |= is_definition && earlier.is_some_and(|earlier| earlier.is_prototype);
        }
        let ty =
            self.program.types.function(Signature { is_prototype, ..Signature::clone(&signature) });
        self.entry_type(item.name, ty)
    }

    fn define(
        &mut self,
        id: FunctionId,
        name: Identifier,
        declared: Declared,
        body: ast::StmtId,
        span: Span,
    ) {
        let function = &mut self.program.functions[id];
        let first = std::mem::replace(&mut function.span, name.span);
        if std::mem::replace(&mut function.is_defined, true) {
            self.report_redefinition(name, first);
        }
        self.function = Some(id);
        let result = self.result_type();
        if !result.is_void() {
            self.require_complete(result, name.span);
        }
        self.open_scope(&format!("function {}", &self.names[name.name]), span);
        for &parameter in &declared.parameters {
            self.require_room(parameter);
            let variable = &mut self.program.variables[parameter];
            variable.scope = span;
            let span = variable.span;
            match variable.name {
                Some(name) if self.bindings.get_innermost(name).is_some() => {}
                Some(name) => self.declare(Identifier { name, span }, Binding::Variable(parameter)),
                None => self.warn("this parameter has no name", span, "the function cannot use it"),
            }
        }
        let mut stmts = Vec::new();
        self.pending_lengths = declared.lengths;
        self.flush_lengths(&mut stmts);
        self.contents(body, &mut stmts);
        self.close_scope();
        let has_labels = self.finish_jumps();
        self.report_uninitialised(has_labels);

        let is_main = &self.names[name.name] == "main";
        if is_main && self.program.functions[id].is_static {
            self.warn("a `static` function cannot start the program", name.span, "remove `static`");
        }
        let needs_value = !(result.is_void() || result.is_error() || is_main || self.has_words);
        if needs_value
            && self.ast.skipped_names.is_empty()
            && flow::can_reach_end(&self.program, &stmts)
        {
            let warning = Diagnostic::warning(format!(
                "`{}` can end without returning a value",
                &self.names[name.name]
            ))
            .label(last_character(span), "no `return` comes before this")
            .label(name.span, format!("declared to return `{}`", self.spell(result)));
            self.report(warning);
        }
        self.function = None;
        self.program.definitions.push((id, Body { parameters: declared.parameters, stmts, span }));
    }

    pub(super) fn result_type(&self) -> Type {
        let signature =
            self.function.and_then(|id| self.types().signature(self.program.functions[id].ty));
        signature.map_or(Type::ERROR, |signature| signature.result)
    }
}
