//! Static errors: an operation that fails for every type that its operands can have.
//!
//! The message shows where each type came from. It is only a warning where the program may be
//! right all the same: in a `try` that catches the failure, or in an operand that may be skipped.

use super::state::Slot;
use super::{Inference, Type, View};
use crate::diagnostics::{Diagnostic, Severity, closest_name, limits};
use crate::python::kinds::Kinds;
use crate::python::library::{self, BUILTINS, MODULES, Mismatch, Signature};
use crate::python::symbols::{Known, ScopeId, VariableId};
use crate::python::syntax::ast::{Argument, ExprId, ExprKind};
use crate::python::syntax::unsupported;
use std::fmt::Arguments;

/// The most places shown for one operand's type.
const ORIGINS: usize = 4;

/// An operand, its type, and the part of that type for which the operation works.
pub type Operand = (ExprId, Type, Kinds);

impl Inference<'_> {
    pub fn is_reporting(&self) -> bool {
        self.view == View::Coarse
            && self.state.is_reachable()
            && self.diagnostics.len() < 4 * limits::DIAGNOSTICS
    }

    /// Whether raising `exception` here may be harmless. "" stands for any exception.
    pub fn is_excused(&self, exception: &str) -> bool {
        let handlers = self.frame.catching.iter().flat_map(|statement| &statement.handlers);
        let mut classes = handlers.map(|handler| handler.class);
        self.frame.excuses > 0
            || classes.any(|class| class.is_none_or(|at| self.catches(at, exception)))
    }

    fn catches(&self, class: ExprId, exception: &str) -> bool {
        match (&self.ast[class], self.symbols.known(class)) {
            (ExprKind::Display(_, all), _) => all.iter().any(|&each| self.catches(each, exception)),
            (_, Some(Known::Builtin(caught))) => library::member(BUILTINS, exception)
                .is_none_or(|raised| raised.derives_from(caught.name)),
            (_, Some(Known::Class(_))) => exception.is_empty(),
            _ => true,
        }
    }

    /// Refuses what is Python, but would raise NotImplementedError here.
    pub fn refuse(&mut self, feature: &str, at: ExprId) {
        if self.is_reporting() {
            self.diagnostics.push(unsupported(feature, self.ast.span(at)));
        }
    }

    /// Reports an operation that is certain to raise `exception` if it runs.
    pub fn report(&mut self, exception: &str, mut diagnostic: Diagnostic) {
        if self.is_excused(exception) {
            diagnostic.severity = Severity::Warning;
        }
        // Warnings must not crowd out an error.
        let has_room = diagnostic.is_error() || self.diagnostics.len() < limits::DIAGNOSTICS / 2;
        if self.is_reporting() && has_room {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Checks an operation, and narrows the variables among its operands to the types that survive
    /// it. `action` completes "cannot …".
    pub fn check(&mut self, at: ExprId, exception: &str, action: Arguments, operands: &[Operand]) {
        if operands.iter().any(|(_, ty, _)| ty.kinds.is_empty()) {
            return;
        }
        let fails = operands.iter().any(|&(_, ty, works)| !ty.kinds.may_be(works));
        // `None` and `float("inf")` are so often placeholders that they raise no doubt.
        let doubtful = |&(_, ty, works): &Operand| {
            let placeholders = Kinds::NONE | Kinds::FLOAT.when(ty.kinds.may_be(Kinds::INT));
            (ty.kinds - works - placeholders).when(!ty.is_open)
        };
        let doubt = operands.iter().map(doubtful).find(|kinds| !kinds.is_empty());
        if self.is_reporting() && (fails || doubt.is_some()) {
            let (span, raises) = (self.ast.span(at), format!("raises {exception}"));
            let diagnostic = match doubt.filter(|_| !fails) {
                None => Diagnostic::error(format!("cannot {action}"))
                    .label(span, format!("this {raises}")),
                Some(kinds) => Diagnostic::warning(format!("it may be impossible to {action}"))
                    .label(span, format!("checked at run time: with {kinds}, this {raises}")),
            };
            let mut explained = operands.iter().fold(diagnostic, |all, &(operand, ty, _)| {
                self.show_origins(all, operand, ty.kinds)
            });
            explained.labels[1..].sort_by_key(|label| (!span.contains(label.span), label.span));
            let hint = conversion_hint(operands).filter(|_| fails).map(str::to_owned);
            self.report(exception, Diagnostic { hint, ..explained });
        }
        if !fails {
            operands.iter().for_each(|&(operand, _, works)| self.narrow(operand, works));
        }
    }

    /// Labels an operand with its type, and the assignments or returns behind each member of it.
    pub fn show_origins(
        &self,
        mut diagnostic: Diagnostic,
        operand: ExprId,
        kinds: Kinds,
    ) -> Diagnostic {
        let span = self.ast.span(operand);
        if span != diagnostic.span() {
            diagnostic = diagnostic.label(span, format!("this is {kinds}"));
        }
        let called = self.ast[operand].left().and_then(|callee| self.symbols.known(callee));
        let (mut places, verb) = match (&self.ast[operand], called, self.symbols.variable(operand))
        {
            (ExprKind::Call(..), Some(Known::Function(function)), _) => {
                (self.facts.functions[function].returns.clone(), "returned")
            }
            (_, _, Some(variable)) => (self.symbols[variable].assignments.clone(), "assigned"),
            _ => return diagnostic,
        };
        // The nearest place above is the likeliest.
        places.sort_by_key(|&place| span.start.wrapping_sub(self.ast.span(place).end));
        let (mut unexplained, limit) = (kinds, diagnostic.labels.len() + ORIGINS);
        for place in places {
            let given = self.facts.types[place].kinds;
            if given.may_be(unexplained) && given != Kinds::ANY && diagnostic.labels.len() < limit {
                diagnostic =
                    diagnostic.label(self.ast.span(place), format!("{given} is {verb} here"));
                unexplained = unexplained - given;
            }
        }
        if let (Some(Known::Function(function)), Kinds::NONE) = (called, unexplained)
            && let Some(name) = self.ast.functions[function].name
        {
            let message = "this function can end without returning a value, which gives None";
            diagnostic = diagnostic.label(self.ast.span(name), message);
        }
        diagnostic
    }

    pub fn report_unknown_name(&mut self, name: ExprId, scope: ScopeId) -> Type {
        if !self.is_reporting() {
            return Type::default();
        }
        let (symbols, text, span) = (self.symbols, self.ast.identifier(name), self.ast.span(name));
        let variables = symbols.enclosing(scope).flat_map(|scope| &symbols.scopes[scope].variables);
        let visible = variables.map(|&variable| &self.ast.names[symbols[variable].name]);
        let builtins = library::all().filter(|each| each.owner == BUILTINS).map(|each| each.name);
        let candidates =
            visible.chain(builtins.map(|name| name as &str)).chain(["True", "False", "None"]);
        let module = MODULES.iter().find(|module| library::member(module, text).is_some());
        let error = Diagnostic::error(format!("name `{text}` is not defined"))
            .label(span, "nothing that is visible here has this name");
        let start_of_file = crate::diagnostics::Span { start: 0, end: 0, ..span };
        let error = match (closest_name(text, candidates), module) {
            _ if MODULES.contains(&text) => error
                .hint(format!("add `import {text}` at the top"))
                .fix(format!("Import `{text}`"), start_of_file, format!("import {text}\n")),
            (_, Some(module)) if text.len() > 1 => {
                error.hint(format!("it is in a module: write `from {module} import {text}`"))
            }
            (Some(close), _) => error.hint(format!("did you mean `{close}`?")).fix(
                format!("Replace it with `{close}`"),
                span,
                close,
            ),
            _ => error,
        };
        self.report("NameError", error);
        Type::default()
    }

    /// Reading a variable before its first assignment is a run-time error, but it can be foreseen.
    pub fn warn_if_never_bound(&mut self, name: ExprId, variable: VariableId, slot: Slot) {
        let (details, span) = (&self.symbols[variable], self.ast.span(name));
        let is_own = self.symbols.owner(variable) == self.frame.scope;
        // An empty type also comes of a test that cannot pass, which is no mistake.
        let is_unassigned =
            || self.facts.variables[variable].kinds.is_empty() || span < details.span;
        if self.is_reporting() && is_own && slot.ty.kinds.is_empty() && is_unassigned() {
            let text = self.ast.identifier(name);
            let mut warning =
                Diagnostic::warning(format!("`{text}` is read before it has a value"))
                    .label(span, "this raises an error when it runs");
            if details.scope != ScopeId::MODULE {
                warning = warning.hint(format!(
                    "assigning to `{text}` makes it local to the whole function; \
                     for the module's variable, write `global {text}` first"
                ));
            }
            self.report("NameError", warning);
        }
    }

    pub fn report_mismatch(
        &mut self,
        call: ExprId,
        name: &str,
        signature: &Signature,
        written: &[Argument],
        mismatch: Mismatch,
    ) {
        let keyword =
            |index: usize| written[index].keyword.map_or("", |(name, _)| &self.ast.names[name]);
        let title = match mismatch {
            Mismatch::Starred => return,
            Mismatch::TooMany => format!("too many arguments for `{name}`"),
            Mismatch::Missing(parameter) => {
                format!("`{name}` is missing its argument `{parameter}`")
            }
            Mismatch::UnknownKeyword(at) => format!("`{name}` has no parameter `{}`", keyword(at)),
            Mismatch::GivenTwice(at) => format!("`{name}` is given `{}` twice", keyword(at)),
        };
        let plural = if written.len() == 1 { "" } else { "s" };
        let error = Diagnostic::error(title)
            .label(self.ast.span(call), format!("called with {} argument{plural}", written.len()))
            .hint(format!("it is defined as `{name}({})`", signature.names.join(", ")));
        self.report("TypeError", error);
    }
}

fn conversion_hint(operands: &[Operand]) -> Option<&'static str> {
    let has = |kinds| operands.iter().any(|(_, ty, _)| ty.kinds.is(kinds));
    (has(Kinds::STRING) && has(Kinds::NUMBER))
        .then_some("`int(text)` or `float(text)` reads a number, and `str(number)` makes a string")
}
