//! Functions that are handed straight to a built-in, as in `sorted(rows, key=lambda row: row[1])`.
//!
//! Only that built-in can call them, so they need not escape: they get the items as arguments.

use super::builtins::Bound;
use super::calls::Call;
use super::{Inference, Type, View};
use crate::python::kinds::Kinds;
use crate::python::symbols::Known;
use crate::python::syntax::ast::{Argument, ExprId, ExprKind, FunctionId};

impl Inference<'_> {
    /// The argument that is such a function, and that function.
    pub fn callback_among(
        &self,
        call: ExprId,
        written: &[Argument],
    ) -> Option<(ExprId, FunctionId)> {
        let ast = self.ast;
        let is_starred = |each: &Argument| matches!(ast[each.value], ExprKind::Starred(_));
        if self.view == View::Coarse || written.iter().any(is_starred) {
            return None;
        }
        let is_key = |each: &&Argument| each.keyword.is_some_and(|it| &ast.names[it.0] == "key");
        let argument = match (self.symbols.called_name(ast, call), &ast[call]) {
            ("map" | "filter", _) => {
                written.first().filter(|_| written.iter().all(|it| it.keyword.is_none()))
            }
            ("sorted" | "min" | "max", _) => written.iter().find(is_key),
            (_, &ExprKind::MethodCall(_, name, _))
                if &ast.names[name] == "sort" && !self.symbols.is_resolved(ast, call) =>
            {
                written.iter().find(is_key)
            }
            _ => None,
        }?;
        match (&ast[argument.value], self.symbols.known(argument.value)) {
            (&ExprKind::Lambda(function), _)
            | (ExprKind::Name(_), Some(Known::Function(function))) => {
                Some((argument.value, function))
            }
            _ => None,
        }
    }

    pub fn walk_callback(&mut self, argument: ExprId, function: FunctionId) -> Type {
        match self.ast[argument] {
            ExprKind::Lambda(_) => self.pass_defaults(function),
            _ => _ = self.read_name(argument),
        }
        self.facts.types[argument] = Type::of(Kinds::FUNCTION);
        self.facts.types[argument]
    }

    /// Calls the function as the built-in will. Returns the result of `map` or `filter`.
    pub fn call_back(&mut self, function: FunctionId, bound: &Bound) -> Option<Type> {
        let values = match (bound.name, bound.positional()) {
            ("map" | "filter", [_, iterables @ ..]) | (_, iterables @ [_]) => {
                iterables.iter().map(|&each| self.items(each)).collect()
            }
            (_, several) => {
                let any = several.iter().fold(Type::default(), |all, &each| self.join(all, each));
                [any].into_iter().collect()
            }
        };
        let id = bound.call.id;
        let call = Call { id, written: &[], values, is_certain: false, callback: None };
        let result = self.call_function(function, &call);
        match bound.name {
            "map" => Some(self.holding(Kinds::ITERATOR, id, result)),
            "filter" => Some(self.holding(Kinds::ITERATOR, id, call.values[0])),
            _ => {
                // Comparing the keys may hand them to a method.
                if self.symbols.has_operator_methods() {
                    self.heap.escape(result);
                }
                None
            }
        }
    }
}
