//! Classes, attributes and methods.
//!
//! Attributes are followed by name: `a.size` has the union of all that is stored in any `.size`, and
//! `a.area()` may call every method called `area`, unless the class of `a` settles which.

use super::calls::Call;
use super::{Inference, Type, View};
use crate::diagnostics::{Diagnostic, closest_name};
use crate::python::kinds::Kinds;
use crate::python::library;
use crate::python::symbols::{Known, MOST_NAMESAKES, special_name};
use crate::python::syntax::ast::{Argument, ClassId, ExprId, ExprKind, FunctionId, Name};

/// The types that can be given attributes.
const OWN: Kinds = Kinds::INSTANCE.or(Kinds::CLASS);

/// The types on which the runtime itself knows an attribute of this name.
fn built_in_owners(name: &str) -> Kinds {
    match name {
        "start" | "stop" | "step" => Kinds::RANGE,
        "args" | "code" => Kinds::INSTANCE,
        _ => Kinds::ANY.when(special_name(name).is_some()),
    }
}

impl Inference<'_> {
    pub fn define_class(&mut self, id: ClassId) {
        let class = &self.ast.classes[id];
        class.base.iter().for_each(|&base| _ = self.expression(base));
        self.block(&class.body);
        for &variable in &self.symbols.scopes[self.symbols.classes[id].scope].variables {
            let details = &self.symbols[variable];
            let is_followed = self.is_followed(details.name);
            if let Some(Known::Function(method)) = details.known.filter(|_| !is_followed) {
                self.escape_function(method);
            }
            if !is_followed || !matches!(details.known, Some(Known::Function(_))) {
                for &assignment in &details.assignments {
                    self.grow_attribute(details.name, self.facts.types[assignment]);
                }
            }
        }
        self.assign_name(class.name, Type::of(Kinds::CLASS));
    }

    fn grow_attribute(&mut self, name: Name, value: Type) {
        if self.view == View::Precise {
            let grown = self.grow(self.attributes.get(&name).copied().unwrap_or_default(), value);
            self.attributes.insert(name, grown);
        }
    }

    fn stored_in(&self, name: Name) -> Type {
        match self.view {
            View::Coarse => Type::ANY,
            View::Precise => self.attributes.get(&name).copied().unwrap_or_default(),
        }
    }

    pub fn store_attribute(&mut self, target: ExprId, object: Type, name: Name, value: Type) {
        let Some(left) = self.ast[target].left() else { return };
        if object.kinds == Kinds::FUNCTION {
            return self.refuse("attributes on functions", target);
        }
        let action = format_args!("set an attribute of {}", object.kinds);
        self.check(target, "AttributeError", action, &[(left, object, OWN)]);
        self.grow_attribute(name, value);
    }

    /// If not, the methods of this name count as functions that are stored in attributes.
    fn is_followed(&self, name: Name) -> bool {
        self.symbols.attributes.get(&name).is_none_or(|all| all.classes.len() <= MOST_NAMESAKES)
    }

    /// The methods of this name that the program's classes define.
    fn methods_named(&self, name: Name) -> Vec<(ClassId, FunctionId)> {
        let attribute = self.symbols.attributes.get(&name).filter(|_| self.is_followed(name));
        let classes = attribute.into_iter().flat_map(|all| &all.classes);
        let method = |&(class, variable)| match self.symbols.variables[variable].known {
            Some(Known::Function(method)) => Some((class, method)),
            _ => None,
        };
        classes.filter_map(method).collect()
    }

    fn check_attribute(&mut self, id: ExprId, (left, object): (ExprId, Type), name: Name) {
        let text = &self.ast.names[name];
        let methods = library::methods(Kinds::ANY, text);
        let built_in = methods.fold(built_in_owners(text), |all, method| all | method.receiver);
        let earlier = self.diagnostics.len();
        let action = format_args!("find `.{text}` on {}", object.kinds);
        self.check(id, "AttributeError", action, &[(left, object, built_in | OWN)]);
        let is_unknown = built_in.is_empty() && !self.symbols.attributes.contains_key(&name);
        if is_unknown && object.kinds.may_be(OWN) && self.is_reporting() {
            let warning =
                Diagnostic::warning(format!("nothing in the program has an attribute `{text}`"));
            let label = "this raises AttributeError when it runs";
            self.report("AttributeError", warning.label(self.ast.span(id), label));
        }
        if self.diagnostics.len() > earlier {
            let methods = library::all().filter(|each| each.receiver.may_be(object.kinds));
            let own = self.symbols.attributes.keys().filter(|_| object.kinds.may_be(OWN));
            let names = own.map(|&name| &self.ast.names[name]).chain(methods.map(|each| each.name));
            let hint = closest_name(text, names).map(|close| format!("did you mean `{close}`?"));
            self.diagnostics[earlier].hint = hint;
        }
    }

    pub fn attribute(&mut self, id: ExprId, object: (ExprId, Type), name: Name) -> Type {
        self.check_attribute(id, object, name);
        self.attribute_value(object.1, name)
    }

    /// A method that is read and not called escapes, and takes its receiver along.
    pub fn attribute_value(&mut self, object: Type, name: Name) -> Type {
        let text = &self.ast.names[name];
        let methods = if object.kinds.may_be(OWN) { self.methods_named(name) } else { Vec::new() };
        methods.iter().for_each(|&(_, method)| self.escape_function(method));
        let receivers = if object.kinds.may_be(Kinds::CLASS) { Kinds::ANY } else { object.kinds };
        let built_in = library::methods(receivers, text).next();
        if let Some(method) = built_in {
            self.heap.escape(object);
            self.known_value(Known::Builtin(method));
        }
        let is_plain =
            object.class.is_some_and(|class| !self.symbols.classes[class].may_be_exception);
        let others = match built_in_owners(text) {
            Kinds::INSTANCE if is_plain => Type::default(),
            owners if owners.may_be(object.kinds) => Type::ANY,
            _ => Type::of(Kinds::FUNCTION.when(built_in.is_some() || !methods.is_empty())),
        };
        let stored = if object.kinds.may_be(OWN) { self.stored_in(name) } else { Type::default() };
        self.join(stored, others)
    }

    pub fn call_method(
        &mut self,
        id: ExprId,
        (left, object): (ExprId, Type),
        name: Name,
        written: &[Argument],
    ) -> Type {
        self.check_attribute(id, (left, object), name);
        let call = self.arguments(id, written);
        if let Some(function) = call.callback.filter(|_| object.kinds.may_be(OWN)) {
            self.escape_function(function);
        }
        if let Some(method) = self.symbols.method_of_class(self.ast, left, name) {
            return self.call_function(method, &call);
        }
        let (text, mut result) = (&self.ast.names[name], Type::default());
        for builtin in library::methods(object.kinds, text) {
            let is_certain = object.kinds.is(builtin.receiver);
            let ty = self.call_builtin(
                builtin,
                &call.with_receiver(object.only(builtin.receiver), is_certain),
            );
            result = self.join(result, ty);
        }
        let known = object.class.and_then(|class| self.symbols.final_method(class, name));
        let own = match known.filter(|_| !object.kinds.may_be(Kinds::CLASS)) {
            Some(method) => {
                let is_certain = object.kinds == Kinds::INSTANCE;
                self.call_function(method, &call.with_receiver(object.only(OWN), is_certain))
            }
            None => self.call_by_name(object, name, &call),
        };
        self.join(result, own).opened(object.is_open)
    }

    fn call_by_name(&mut self, object: Type, name: Name, call: &Call) -> Type {
        let text = &self.ast.names[name];
        let is_special = special_name(text).is_some();
        if !object.kinds.may_be(OWN) && !is_special {
            return Type::default();
        }
        let is_unbound_builtin = object.kinds.may_be(Kinds::CLASS)
            && library::methods(Kinds::ANY, text).next().is_some();
        let (stored, mut result) = (self.stored_in(name), Type::default());
        if !stored.kinds.is_empty() || is_special || is_unbound_builtin {
            self.heap.escape(object);
            result = self.call_unknown(if text == "__class__" { Type::ANY } else { stored }, call);
        }
        // The coarse view already has Any, for whatever an attribute may hold.
        let methods =
            if self.view == View::Precise { self.methods_named(name) } else { Vec::new() };
        for (class, method) in methods {
            let bound = call.with_receiver(self.instance_of(class), false);
            let unbound = Call { values: call.values.clone(), is_certain: false, ..*call };
            for (kind, call) in [(Kinds::INSTANCE, bound), (Kinds::CLASS, unbound)] {
                if object.kinds.may_be(kind) {
                    let ty = self.call_function(method, &call);
                    result = self.join(result, ty);
                }
            }
        }
        result
    }

    /// `super().name` or `super().name(…)`, in `method`.
    pub fn inherited(&mut self, id: ExprId, method: FunctionId) -> Type {
        let receiver = self.read_name(self.ast.functions[method].parameters[0].name);
        match &self.ast[id] {
            ExprKind::MethodCall(_, name, written) => {
                let call = self.arguments(id, written);
                match self.symbols.inherited_method(method, *name) {
                    Some(inherited) => {
                        self.call_function(inherited, &call.with_receiver(receiver, true))
                    }
                    None => self.call_by_name(Type::of(Kinds::INSTANCE), *name, &call),
                }
            }
            &ExprKind::Attribute(_, name) => self.attribute_value(Type::of(Kinds::INSTANCE), name),
            _ => Type::ANY,
        }
    }
}
