//! Functions and calls.
//!
//! A call whose callee is known passes its argument types to that function and takes its result
//! type. Any other call can only reach functions that have *escaped*, by being used as values; their
//! parameters are Any, and so the call's arguments escape too.

use super::{Inference, Type, View};
use crate::diagnostics::Diagnostic;
use crate::python::kinds::Kinds;
use crate::python::library::{Mismatch, Signature, Source};
use crate::python::symbols::Known;
use crate::python::syntax::ast::{Argument, ClassId, ExprId, ExprKind, FunctionId};
use smallvec::SmallVec;

/// A call, with its arguments already walked.
pub struct Call<'c> {
    pub id: ExprId,
    pub written: &'c [Argument],
    /// The receiver's type, if there is one, then those of the written arguments.
    pub values: SmallVec<[Type; 4]>,
    /// Whether this is the only thing that the call can do, so that a mismatch is an error.
    pub is_certain: bool,
    /// The function that it hands to a built-in, if that has not escaped.
    pub callback: Option<FunctionId>,
}

impl Call<'_> {
    pub fn receivers(&self) -> usize {
        self.values.len() - self.written.len()
    }

    pub fn with_receiver(&self, receiver: Type, is_certain: bool) -> Self {
        let values = [receiver].into_iter().chain(self.values.iter().copied()).collect();
        Call { values, is_certain, ..*self }
    }

    /// The expression of an argument, unless it is the receiver.
    pub fn expression(&self, index: usize) -> Option<ExprId> {
        Some(self.written[index.checked_sub(self.receivers())?].value)
    }
}

impl Inference<'_> {
    pub fn arguments<'c>(&mut self, id: ExprId, written: &'c [Argument]) -> Call<'c> {
        let callback = self.callback_among(id, written);
        let walk = |argument: &Argument| match callback {
            Some((value, function)) if value == argument.value => {
                self.walk_callback(value, function)
            }
            _ => self.expression(argument.value),
        };
        let values = written.iter().map(walk).collect();
        Call { id, written, values, is_certain: true, callback: callback.map(|found| found.1) }
    }

    pub fn pass_defaults(&mut self, id: FunctionId) {
        for (index, parameter) in self.ast.functions[id].parameters.iter().enumerate() {
            if let Some(default) = parameter.default {
                let ty = self.expression(default);
                self.pass_argument(id, index, ty);
            }
        }
    }

    pub fn define_function(&mut self, id: FunctionId) {
        self.pass_defaults(id);
        if self.ast.functions[id].name.and_then(|name| self.symbols.known(name)).is_none() {
            self.escape_function(id);
        }
        if self.is_excused("TypeError") {
            self.has_changed |= !std::mem::replace(&mut self.facts.functions[id].is_excused, true);
        }
    }

    pub fn pass_argument(&mut self, function: FunctionId, index: usize, value: Type) {
        if !self.ast.functions[function].parameters[index].is_rest {
            let grown = self.grow(self.facts.functions[function].parameters[index], value);
            self.facts.functions[function].parameters[index] = grown;
        }
    }

    pub fn escape_function(&mut self, id: FunctionId) {
        let summary = &mut self.facts.functions[id];
        let is_new = !std::mem::replace(&mut summary.has_escaped, true);
        self.has_changed |= is_new && self.view == View::Precise;
        (0..summary.parameters.len()).for_each(|index| self.pass_argument(id, index, Type::ANY));
    }

    /// A class that is called without being named gets arguments that were not followed.
    pub fn construct_anything(&mut self) {
        if !std::mem::replace(&mut self.constructs_anything, true) {
            let ast = self.ast;
            let initialisers =
                ast.functions.keys().filter(|&id| ast.function_name(id) == "__init__");
            initialisers.for_each(|id| self.escape_function(id));
        }
    }

    /// Gives up following the arguments of a call.
    pub fn escape_arguments(&mut self, call: &Call) {
        call.values.iter().for_each(|&value| self.heap.escape(value));
    }

    pub fn instance_of(&self, class: ClassId) -> Type {
        Type::of(Kinds::INSTANCE).with_class(self.symbols.classes[class].is_static.then_some(class))
    }

    /// A call or member whose meaning the symbol tables have settled.
    pub fn resolved(&mut self, id: ExprId) -> Type {
        let (ast, symbols) = (self.ast, self.symbols);
        let left = ast[id].left().expect("only the links of chains are resolved");
        if let Some(&method) = symbols.super_calls.get(&left) {
            return self.inherited(id, method);
        }
        self.facts.types[left] = self.read_name(left);
        let (ExprKind::Call(_, written) | ExprKind::MethodCall(_, _, written)) = &ast[id] else {
            return symbols.known(id).map_or(Type::ANY, |known| self.known_value(known));
        };
        let call = self.arguments(id, written);
        match (symbols.called_builtin(ast, id), symbols.known(left)) {
            (Some(builtin), _) => self.call_builtin(builtin, &call),
            (_, Some(Known::Function(function))) => self.call_function(function, &call),
            (_, Some(Known::Class(class))) => self.construct(class, &call),
            _ if symbols.called_name(ast, id) == "hasattr" => Type::of(Kinds::BOOL),
            _ => {
                if let ExprKind::String(name) = ast[written[1].value] {
                    let found = self.attribute_value(call.values[0], name);
                    self.heap.escape(found);
                }
                self.escape_arguments(&call);
                Type::ANY
            }
        }
    }

    pub fn call_function(&mut self, function: FunctionId, call: &Call) -> Type {
        // The callee may raise or exit, before any type error of ours.
        self.note_exit();
        let signature = Signature::of(self.ast, function);
        match signature.bind(self.ast, call.receivers(), call.written) {
            Ok(sources) => {
                for (parameter, source) in sources.into_iter().enumerate() {
                    match source {
                        Source::Argument(index) => {
                            self.pass_argument(function, parameter, call.values[index]);
                            self.check_argument(function, parameter, call, index);
                        }
                        Source::Rest(from, to) => {
                            call.values[from..to].iter().for_each(|&value| self.heap.escape(value));
                        }
                        Source::Default => {}
                    }
                }
            }
            Err(Mismatch::Starred) => {
                self.escape_function(function);
                self.escape_arguments(call);
            }
            Err(mismatch) => {
                if call.is_certain {
                    let name = self.ast.function_name(function);
                    self.report_mismatch(call.id, name, &signature, call.written, mismatch);
                }
                return Type::default();
            }
        }
        self.facts.functions[function].result
    }

    fn check_argument(
        &mut self,
        function: FunctionId,
        parameter: usize,
        call: &Call,
        index: usize,
    ) {
        let accepts =
            self.facts.functions[function].accepts.get(parameter).copied().unwrap_or_default();
        let given = call.values[index].kinds;
        let is_wrong = !accepts.is_empty() && !given.is_empty() && !given.may_be(accepts);
        if let Some(argument) = call.expression(index).filter(|_| is_wrong && call.is_certain) {
            let name = self.ast.functions[function].parameters[parameter].name;
            let (callee, text) = (self.ast.function_name(function), self.ast.identifier(name));
            let error = Diagnostic::error(format!("`{callee}` is certain to fail on {given}"))
                .label(self.ast.span(argument), format!("this is {given}"))
                .label(self.ast.span(name), format!("the uses of `{text}` need {accepts}"));
            // The callee may raise something else first, so any handler is an excuse.
            self.report("", self.show_origins(error, argument, given));
        }
    }

    fn construct(&mut self, class: ClassId, call: &Call) -> Type {
        let instance = self.instance_of(class);
        let name = self.ast.names.find("__init__");
        let initialiser = name.and_then(|name| self.symbols.inherited(class, name));
        let may_be_exception = self.symbols.classes[class].may_be_exception;
        match initialiser.map(|variable| self.symbols[variable].known) {
            Some(Some(Known::Function(function)))
                if self.symbols.initialiser(self.ast, class).is_some() =>
            {
                self.call_function(function, &call.with_receiver(instance, true));
            }
            None if !may_be_exception && !call.written.is_empty() => {
                let (name, none) =
                    (self.ast.identifier(self.ast.classes[class].name), Signature::default());
                if let Err(mismatch) = none.bind(self.ast, 0, call.written) {
                    self.report_mismatch(call.id, name, &none, call.written, mismatch);
                }
            }
            None => {}
            Some(_) => {
                self.construct_anything();
                self.escape_arguments(call);
            }
        }
        if may_be_exception {
            self.escape_arguments(call);
        }
        instance
    }

    pub fn call_value(
        &mut self,
        id: ExprId,
        callee: ExprId,
        ty: Type,
        written: &[Argument],
    ) -> Type {
        let call = self.arguments(id, written);
        let callable =
            Kinds::FUNCTION | Kinds::CLASS | Kinds::INSTANCE.when(self.symbols.defines("call"));
        self.check(id, "TypeError", format_args!("call {}", ty.kinds), &[(callee, ty, callable)]);
        if let (ExprKind::Name(_), Some(Known::Builtin(_))) =
            (&self.ast[callee], self.symbols.known(callee))
        {
            self.escape_arguments(&call);
            return Type::of(Kinds::INSTANCE);
        }
        if self.are_classes_followed && ty.kinds.may_be(Kinds::CLASS) {
            self.escaped_classes
                .clone()
                .into_iter()
                .for_each(|class| _ = self.construct(class, &call));
            return self.call_unknown(ty.only(Kinds::ANY - Kinds::CLASS), &call);
        }
        self.call_unknown(ty, &call)
    }

    pub fn call_unknown(&mut self, callee: Type, call: &Call) -> Type {
        self.note_exit();
        self.escape_arguments(call);
        if callee.kinds.may_be(Kinds::CLASS) {
            self.construct_anything();
        }
        Type::ANY
    }
}
