//! Scopes: what each name means, and the tree of tables that the symbols view shows.

use super::Checker;
use crate::c::ast::Identifier;
use crate::c::messages::did_you_mean;
use crate::c::typed::{FunctionId, Storage, Variable, VariableId};
use crate::c::types::Type;
use crate::diagnostics::{Diagnostic, Span, closest_name};
use crate::views::{SymbolRow, SymbolTable};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binding {
    Variable(VariableId),
    Function(FunctionId),
    Typedef(Type),
    Enumerator(i64, Type),
}

pub struct OpenScope {
    span: Span,
    /// Its index in the symbols view, if it shows there.
    table: Option<usize>,
}

impl Checker<'_> {
    /// Starts the table of the scope that was just opened. One with no title stays out of the view.
    pub(super) fn begin_table(&mut self, title: &str, span: Span) {
        let depth = self.open_scopes.len() as u32;
        let is_shown =
            !title.is_empty() && self.open_scopes.last().is_none_or(|outer| outer.table.is_some());
        let table = self.inspection.symbols.as_mut().filter(|_| is_shown).map(|tables| {
            tables.push(SymbolTable { depth, title: title.to_owned(), span, symbols: Vec::new() });
            tables.len() - 1
        });
        self.open_scopes.push(OpenScope { span, table });
    }

    pub(super) fn open_scope(&mut self, title: &str, span: Span) {
        self.bindings.open();
        self.tags.open();
        self.begin_table(title, span);
    }

    pub(super) fn close_scope(&mut self) {
        self.bindings.close();
        self.tags.close();
        let closed = self.open_scopes.pop().and_then(|scope| scope.table);
        // A block that declares nothing, and holds no block that does, is not worth a table.
        if let Some(tables) = &mut self.inspection.symbols
            && closed == Some(tables.len() - 1)
        {
            tables.pop_if(|table| table.symbols.is_empty() && table.depth > 1);
        }
    }

    /// A name that is declared twice has one row, and it is that of the later declaration.
    pub(super) fn finish_symbol_tables(&mut self) {
        for table in self.inspection.symbols.iter_mut().flatten() {
            let mut seen = rustc_hash::FxHashSet::default();
            table.symbols.reverse();
            table.symbols.retain(|row| seen.insert((row.name.clone(), row.kind)));
            table.symbols.reverse();
        }
    }

    pub(super) fn is_at_file_scope(&self) -> bool {
        self.bindings.depth() == 0
    }

    pub(super) fn lookup(&self, name: Identifier) -> Option<Binding> {
        self.bindings.get(name.name).map(|(binding, _)| binding)
    }

    /// Gives a name a meaning that no other declaration in its scope may share.
    pub(super) fn declare(&mut self, name: Identifier, binding: Binding) {
        if let Some((old, span)) = self.bindings.get_innermost(name.name)
            && old != binding
            && !matches!(binding, Binding::Variable(id) if self.program.variables[id].ty.is_error())
            && !self.is_in_header(span)
        {
            let error = Diagnostic::error(format!(
                "`{}` is already declared in this scope",
                &self.names[name.name]
            ))
            .label(name.span, "declared again here")
            .label(span, "first declared here");
            let is_local = matches!(binding, Binding::Variable(_)) && !self.is_at_file_scope();
            self.report(if is_local {
                error.hint("to give the variable a new value, leave out the type")
            } else {
                error
            });
        }
        self.bindings.declare(name.name, (binding, name.span));
        let (kind, ty) = match binding {
            Binding::Variable(id) => {
                let variable = &self.program.variables[id];
                let kind = match variable.storage {
                    _ if variable.is_parameter => "parameter",
                    Storage::Private(_) => "static variable",
                    _ => "variable",
                };
                (kind, variable.ty)
            }
            Binding::Function(id) => ("function", self.program.functions[id].ty),
            Binding::Typedef(ty) => ("typedef", ty),
            Binding::Enumerator(_, ty) => ("constant", ty),
        };
        self.show_symbol(name, kind, ty);
    }

    pub(super) fn show_symbol(&mut self, name: Identifier, kind: &'static str, ty: Type) {
        self.annotate(name.span, ty);
        let table = self.open_scopes.last().and_then(|scope| scope.table);
        if let Some(table) = table.filter(|_| !self.is_in_header(name.span)) {
            let (text, type_name) = (self.names[name.name].to_owned(), self.spell(ty));
            let row =
                SymbolRow { name: text, kind, type_name, span: name.span, frame_offset: None };
            self.inspection.symbols.get_or_insert_default()[table].symbols.push(row);
        }
    }

    /// Makes a variable that is visible from `span` to the end of the innermost scope.
    pub(super) fn new_variable(
        &mut self,
        name: Option<Identifier>,
        ty: Type,
        storage: Storage,
        span: Span,
    ) -> VariableId {
        let scope = self.open_scopes.last().map_or(span, |scope| span.to(scope.span.after()));
        self.program.variables.push(Variable {
            name: name.map(|name| name.name),
            ty,
            storage,
            span,
            scope,
            least_align: 1,
            is_parameter: false,
            is_register: false,
            is_defined: !matches!(storage, Storage::Internal | Storage::External),
            initializer: None,
        })
    }

    /// Reports, once, a name that means nothing. `is_wanted` picks those it may be a slip for.
    pub(super) fn report_unknown(
        &mut self,
        problem: Diagnostic,
        name: Identifier,
        is_wanted: fn(Binding) -> bool,
    ) {
        if self.excused.insert(name.name) {
            let problem = if self.has_room() {
                self.with_suggestion(problem, name, is_wanted)
            } else {
                problem
            };
            self.report(problem);
        }
    }

    pub(super) fn with_suggestion(
        &mut self,
        problem: Diagnostic,
        name: Identifier,
        is_wanted: fn(Binding) -> bool,
    ) -> Diagnostic {
        if let Some(header) = self.header_declaring(name.name) {
            return self.suggest_include(problem, header, name.span);
        }
        if let Some(&definition) = self.defined_in_file.get(&name.name) {
            return problem
                .label(definition, "defined further down")
                .hint("put a prototype above its first use");
        }
        let text = &self.names[name.name];
        if let Some((tag, _)) = self.tags.get(name.name) {
            return did_you_mean(
                problem,
                name.span,
                &format!("{} {text}", self.types().keyword(tag)),
            );
        }
        let wanted = self.bindings.iter().filter(|&(_, (binding, _))| is_wanted(binding));
        let type_words =
            ["int", "char", "double", "float", "void", "long", "unsigned", "struct", "return"];
        let type_words = type_words.into_iter().filter(|_| is_wanted(Binding::Typedef(Type::INT)));
        match (
            text,
            closest_name(text, wanted.map(|(name, _)| &self.names[name]).chain(type_words)),
        ) {
            ("string" | "String", _) => {
                problem.hint("a string in C is a `char *` or an array of `char`")
            }
            ("null" | "nullptr", _) => did_you_mean(problem, name.span, "NULL"),
            (_, Some(close)) => did_you_mean(problem, name.span, close),
            _ => problem,
        }
    }
}
