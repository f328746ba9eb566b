//! The checker: a syntax tree in, a typed program out.
//!
//! It makes one pass in source order, as C allows, since everything is declared before its use.
//! What is wrong is reported and given the error type, which fits anywhere, so one mistake makes
//! one message. C-- is checked by the same code, with every declared type replaced by the word.

mod assignment;
mod attributes;
mod builtin;
mod call;
mod constant;
mod conversion;
mod declaration;
mod declarator;
mod exceptions;
mod expression;
mod flow;
mod format;
mod function;
mod initializer;
mod jumps;
mod library;
mod operators;
mod place;
mod scope;
mod specifiers;
mod statement;
mod tags;
mod type_queries;
mod uninitialised;

use super::ast::Ast;
use super::messages::report;
use super::names::{Name, Names, Scoped};
use super::preprocess::is_standard_header;
use super::typed::{ExprId, FunctionId, Program};
use super::types::{TagId, Type, Types};
use super::{Dialect, Options};
use crate::diagnostics::{Diagnostic, Files, Span};
use crate::views::{Annotation, AnnotationKind, Inspection};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::Binding;

struct Checker<'a> {
    ast: &'a Ast,
    options: Options,
    files: &'a mut Files,
    names: &'a mut Names,
    inspection: &'a mut Inspection,
    diagnostics: &'a mut Vec<Diagnostic>,
    program: Program,
    /// Whether every type is a word: in C--, but not in the standard headers that it includes.
    has_words: bool,

    bindings: Scoped<(Binding, Span)>,
    tags: Scoped<(TagId, Span)>,
    /// The functions and variables that every declaration of a name means, whatever its scope.
    linked: FxHashMap<Name, Binding>,
    /// The functions and variables that some expression has named.
    mentioned: FxHashSet<Binding>,
    open_scopes: Vec<scope::OpenScope>,
    /// The functions that the file defines, known ahead of the pass.
    defined_in_file: FxHashMap<Name, Span>,
    /// Names that an error has been given for, or that a syntax error may have hidden.
    excused: FxHashSet<Name>,
    called_undeclared: FxHashSet<Name>,
    library: library::Library,

    function: Option<FunctionId>,
    jumps: jumps::Jumps,
    uses: uninitialised::Uses,
    /// Assignments that compute the lengths of the variable-length arrays just declared.
    pending_lengths: Vec<ExprId>,
    is_in_static_initializer: bool,
    /// How many more cases and stores `first ... last` may still stand for.
    range_budget: u64,
}

pub fn check(
    ast: &Ast,
    options: Options,
    files: &mut Files,
    names: &mut Names,
    inspection: &mut Inspection,
    diagnostics: &mut Vec<Diagnostic>,
) -> Program {
    let mut program = Program { types: Types::new(names), ..Program::default() };
    // Conversions add to the written expressions. Growing by doubling would waste as much again.
    program.exprs.reserve(ast.exprs.len() * 3 / 2);
    let mut checker = Checker::new(ast, options, files, names, inspection, diagnostics, program);
    checker.translation_unit();
    checker.finish_variables();
    checker.mark_library_functions();
    checker.finish_symbol_tables();
    checker.program
}

impl<'a> Checker<'a> {
    fn new(
        ast: &'a Ast,
        options: Options,
        files: &'a mut Files,
        names: &'a mut Names,
        inspection: &'a mut Inspection,
        diagnostics: &'a mut Vec<Diagnostic>,
        program: Program,
    ) -> Self {
        Checker {
            ast,
            options,
            files,
            names,
            inspection,
            diagnostics,
            program,
            has_words: options.dialect == Dialect::Cmm,
            bindings: Scoped::default(),
            tags: Scoped::default(),
            linked: FxHashMap::default(),
            mentioned: FxHashSet::default(),
            open_scopes: Vec::new(),
            defined_in_file: FxHashMap::default(),
            excused: ast.skipped_names.iter().copied().collect(),
            called_undeclared: FxHashSet::default(),
            library: library::Library::default(),
            function: None,
            jumps: jumps::Jumps::default(),
            uses: uninitialised::Uses::default(),
            pending_lengths: Vec::new(),
            is_in_static_initializer: false,
            range_budget: constant::RANGE_BUDGET,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        report(self.diagnostics, diagnostic);
    }

    fn error(&mut self, title: impl Into<String>, span: Span, label: impl Into<String>) {
        self.report(Diagnostic::error(title).label(span, label));
    }

    fn warn(&mut self, title: impl Into<String>, span: Span, label: impl Into<String>) {
        self.report(Diagnostic::warning(title).label(span, label));
    }

    /// Whether more messages would still be shown, so that a costly hint is worth finding.
    fn has_room(&self) -> bool {
        self.diagnostics.len() < crate::diagnostics::limits::DIAGNOSTICS
    }

    fn is_in_header(&self, span: Span) -> bool {
        is_standard_header(self.files, span.file)
    }

    fn types(&self) -> &Types {
        &self.program.types
    }

    fn ty(&self, expr: ExprId) -> Type {
        self.program.exprs[expr].ty
    }

    fn span(&self, expr: ExprId) -> Span {
        self.program.exprs[expr].span
    }

    /// The type of a comparison, a character constant or an undeclared function's result.
    fn int(&self) -> Type {
        if self.has_words { Type::WORD } else { Type::INT }
    }

    fn spell(&self, ty: Type) -> String {
        if self.has_words { self.types().spell_in_words(ty) } else { self.types().spell(ty) }
    }

    /// A label that gives an expression's type.
    fn this_is(&self, expr: ExprId) -> String {
        format!("this has type `{}`", self.spell(self.ty(expr)))
    }

    /// Records what pointing at some source shows.
    fn annotate(&mut self, span: Span, ty: Type) {
        if self.inspection.annotations.is_some() && !ty.is_error() && !self.is_in_header(span) {
            let annotation = Annotation { kind: AnnotationKind::Type, span, text: self.spell(ty) };
            self.inspection.annotations.get_or_insert_default().push(annotation);
        }
    }
}
