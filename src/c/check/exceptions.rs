//! `throw`, `try` and exception specifications.
//!
//! An exception is known by a name that needs no declaration and carries a word, or in C by the
//! type of the value thrown.

use super::Checker;
use super::conversion::Purpose;
use super::jumps::GuardKind;
use super::scope::Binding;
use crate::c::ast::{self, Identifier, Parameters, Specifier, TypeName};
use crate::c::typed::{Catch, Exception, StmtKind, Storage, Try};
use crate::c::types::{Kind, Type};
use crate::diagnostics::{Diagnostic, Span};

impl Checker<'_> {
    pub(super) fn throw(
        &mut self,
        name: Option<Identifier>,
        value: Option<ast::ExprId>,
        span: Span,
    ) -> StmtKind {
        let (exception, value) = match (name, value) {
            (Some(name), value) => {
                if value.is_none() && matches!(self.lookup(name), Some(Binding::Variable(_))) {
                    let warning =
                        Diagnostic::warning("this throws a name, not the variable's value")
                            .label(name.span, "it carries 0");
                    self.report(
                        warning.hint(format!("write `throw Name({});`", &self.names[name.name])),
                    );
                }
                let mut word = match value {
                    Some(value) => self.value_of(value),
                    None => self.zero(span),
                };
                if self.types().is_pointer(self.ty(word)) {
                    word = self.convert(word, Type::LONG);
                }
                (Exception::Named(name.name), self.coerce(word, Type::LONG, Purpose::Argument))
            }
            (None, Some(written)) => {
                let mut value = self.value_of(written);
                if matches!(self.ast.exprs[written].kind, ast::ExprKind::Character(_)) {
                    value = self.convert(value, Type::CHAR);
                }
                if self.has_words {
                    let error = Diagnostic::error("C-- has no typed exceptions")
                        .label(self.span(value), "this needs a name");
                    self.report(error.hint("write `throw Name(value);`"));
                }
                (Exception::Typed(self.require_complete(self.ty(value), self.span(value))), value)
            }
            (None, None) => {
                if !self
                    .jumps
                    .left(self.jumps.innermost, 0)
                    .any(|guard| matches!(guard.kind, GuardKind::Catch { .. }))
                {
                    self.error(
                        "`throw;` outside a `catch` block",
                        span,
                        "there is no exception here to throw again",
                    );
                }
                self.note_skipped_finally(self.jumps.innermost, 0, Some(None), span);
                return StmtKind::Rethrow;
            }
        };
        self.note_skipped_finally(self.jumps.innermost, 0, Some(Some(exception)), span);
        StmtKind::Throw(exception, value)
    }

    /// Points out a statement that leaves a catch block early, where C and C-- differ.
    ///
    /// A `throw` gives what it throws, which is `None` inside for a rethrow.
    pub(super) fn note_skipped_finally(
        &mut self,
        from: Option<usize>,
        depth: usize,
        thrown: Option<Option<Exception>>,
        span: Span,
    ) {
        let is_caught_by = |kind: &GuardKind| match (kind, thrown) {
            (GuardKind::Try(catches), Some(thrown)) => {
                catches.iter().any(|&catch| catch.is_none() || catch == thrown)
            }
            _ => false,
        };
        let mut left = self
            .jumps
            .left(from, depth)
            .map(|guard| &guard.kind)
            .take_while(|kind| !is_caught_by(kind));
        if !left.any(|kind| matches!(kind, GuardKind::Catch { differs_in_cmm: true })) {
            return;
        }
        drop(left);
        self.report(if self.has_words {
            Diagnostic::warning("leaving a `catch` early skips its `finally`")
                .label(span, "in C--, a `finally` does not guard its own catch blocks")
                .hint("in C, Java and Python the `finally` would run")
        } else {
            Diagnostic::note("the `finally` runs here, and in C-- it would not")
                .label(span, "this leaves a `catch` block early")
                .hint("if this program was written for the C-- course, choose the language C--")
        });
    }

    pub(super) fn try_statement(
        &mut self,
        body: ast::StmtId,
        catches: &[ast::Catch],
        finally: Option<ast::StmtId>,
        span: Span,
    ) -> StmtKind {
        let span_of = |this: &Self, block: ast::StmtId| this.ast.stmts[block].span;
        if catches.is_empty() && finally.is_none() {
            self.error(
                "this `try` has no `catch` and no `finally`",
                span,
                "add one after the block",
            );
        }
        let caught: Vec<_> = catches
            .iter()
            .map(|catch| catch.pattern.as_ref().map(|pattern| self.exception(pattern)))
            .collect();
        self.warn_of_hidden_catches(catches, &caught);
        let (body_span, body) = (
            span_of(self, body),
            self.guarded_body(GuardKind::Try(caught.clone()), "try block", body),
        );
        self.uses.branch();
        let mut checked = Vec::new();
        for (catch, exception) in catches.iter().zip(caught) {
            let mut variable = None;
            let body_span = span_of(self, catch.body);
            let body = self.scope("catch block", catch.span.to(body_span), |this, stmts| {
                let could_be_cmm = this.has_words || matches!(exception, Some(Exception::Named(_)));
                this.open_guard(
                    GuardKind::Catch { differs_in_cmm: finally.is_some() && could_be_cmm },
                    catch.span,
                );
                if let Some(name) =
                    catch.pattern.as_ref().and_then(|pattern| pattern.declarator.name)
                {
                    let ty =
                        if let Some(Exception::Typed(ty)) = exception { ty } else { Type::LONG };
                    let id = this.new_variable(Some(name), ty, Storage::Automatic, name.span);
                    this.declare(name, Binding::Variable(id));
                    variable = Some(id);
                }
                this.contents(catch.body, stmts);
            });
            checked.push(Catch { exception, variable, body, head: catch.span, body_span });
        }
        let finally = finally.map(|block| {
            (self.guarded_body(GuardKind::Finally, "finally block", block), span_of(self, block))
        });
        StmtKind::Try(Box::new(Try { body, body_span, catches: checked, finally }))
    }

    fn warn_of_hidden_catches(&mut self, catches: &[ast::Catch], caught: &[Option<Exception>]) {
        let mut first = rustc_hash::FxHashMap::default();
        for (catch, exception) in catches.iter().zip(caught) {
            if let Some(&earlier) = first.get(exception).or(first.get(&None)) {
                let warning = Diagnostic::warning("this `catch` never runs")
                    .label(catch.span, "no exception gets this far");
                self.report(warning.label(earlier, "this one takes it first"));
            }
            first.entry(*exception).or_insert(catch.span);
        }
    }

    /// What a `catch` or a specification names.
    fn exception(&mut self, pattern: &TypeName) -> Exception {
        let word =
            pattern.specifiers.list.iter().find_map(|each| {
                if let &Specifier::Named(name) = each { Some(name) } else { None }
            });
        let word = word.filter(|&name| {
            self.has_words || !matches!(self.lookup(name), Some(Binding::Typedef(_)))
        });
        let tag = word.and_then(|name| self.tags.get(name.name)).filter(|_| !self.has_words);
        let ty = match (word, tag) {
            (_, Some((tag, _))) => {
                let base = self.program.types.of_tag(tag);
                self.declared_type(base, &pattern.declarator, super::declarator::Role::Member).ty
            }
            (Some(name), None) if pattern.declarator.derivations.is_empty() => {
                return Exception::Named(name.name);
            }
            _ if self.has_words => {
                let error = Diagnostic::error("C-- has no typed exceptions")
                    .label(pattern.span, "this is a type");
                self.report(
                    error.hint("catch an exception by its name, as in `catch (Name value)`"),
                );
                Type::ERROR
            }
            _ => self.type_without_storage(pattern),
        };
        Exception::Typed(match self.types().kind(ty) {
            Kind::Array(element, _) => self.program.types.pointer(element),
            Kind::Function(_) => self.program.types.pointer(ty),
            Kind::Record(tag) if !self.types().is_complete(ty) => {
                let title = format!("`{}` is not defined", self.spell(ty));
                self.warn(title, pattern.span, "it is taken to be one word, with no members");
                self.program.types.stand_in_for(tag);
                ty
            }
            _ => self.require_complete(ty, pattern.span),
        })
    }

    pub(super) fn specification(&mut self, parameters: &Parameters) -> Option<Vec<Exception>> {
        Some(
            parameters
                .specification
                .as_ref()?
                .iter()
                .map(|allowed| self.exception(allowed))
                .collect(),
        )
    }
}
