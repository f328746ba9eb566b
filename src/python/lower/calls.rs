//! Calls. Where the callee is known, keywords and defaults are settled here and the call is direct.
//! Any other call hands an array of arguments to the runtime.

use super::Lowering;
use super::layouts::{Field, Region};
use super::paths::Paths;
use super::runtime::generic_signature;
use super::values::Operand;
use crate::ir::{Call, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::library::{self, Signature, Source, Sources};
use crate::python::symbols::Known;
use crate::python::syntax::ast::{Argument, ExprId, ExprKind, FunctionId, Name};

/// The arguments of a call, evaluated.
pub struct Arguments<'c> {
    pub written: &'c [Argument],
    /// The receiver, if there is one, then the written arguments.
    pub values: Vec<Operand>,
    /// If an argument is starred, all of them are in this list instead.
    gathered: Option<Operand>,
}

impl Arguments<'_> {
    fn keyword_count(&self) -> usize {
        self.written.iter().filter(|argument| argument.keyword.is_some()).count()
    }

    /// Whether there is no keyword and no star.
    pub fn are_positional(&self) -> bool {
        self.gathered.is_none() && self.keyword_count() == 0
    }

    /// The same arguments, with the receiver known to be of some kind.
    pub fn with_receiver(&self, receiver: Operand) -> Self {
        let written = &self.values[self.values.len().saturating_sub(self.written.len())..];
        Arguments { values: [&[receiver], written].concat(), ..*self }
    }
}

impl Lowering<'_, '_> {
    pub fn arguments<'c>(
        &mut self,
        call: ExprId,
        receiver: Option<Operand>,
        written: &'c [Argument],
    ) -> Arguments<'c> {
        let mut values: Vec<Operand> = receiver.into_iter().collect();
        let mut gathered = None;
        if written.iter().any(|argument| matches!(self.ast[argument.value], ExprKind::Starred(_))) {
            let list = self.new_list(&values);
            written.iter().for_each(|argument| self.extend(list, argument.value, call));
            gathered = Some(list);
        } else {
            values.extend(written.iter().map(|argument| self.expression(argument.value)));
        }
        self.at_node(call);
        Arguments { written, values, gathered }
    }

    /// The runtime's form of a call: an array, how many are positional, and the others' keywords.
    pub fn spread(&mut self, arguments: &Arguments) -> [Operand; 3] {
        let keywords = arguments.written.iter().filter_map(|argument| argument.keyword);
        let keywords = keywords.map(|(name, _)| self.text_datum(&self.ast.names[name])).collect();
        let (keywords, named) =
            (self.null_ended("python.keywords", keywords), arguments.keyword_count());
        let Some(list) = arguments.gathered else {
            return [
                self.array(&arguments.values),
                self.integer((arguments.values.len() - named) as i64),
                keywords,
            ];
        };
        let [array, length] =
            [Field::LIST_ARRAY, Field::LIST_LENGTH].map(|field| self.load_field(list.value, field));
        [Operand::raw(array), Operand::raw(self.plus(length, -(named as i64))), keywords]
    }

    pub fn call_value(&mut self, callee: Operand, arguments: &Arguments) -> Operand {
        let mut paths = self.paths(Kinds::ANY);
        if self.may_run_often()
            && arguments.are_positional()
            && self.attempt(&mut paths, &[(callee, Kinds::FUNCTION)])
        {
            let result = self.call_through_object(&mut paths, callee, &arguments.values);
            self.arrive(&mut paths, result);
        }
        self.otherwise(paths, |this| {
            let [array, count, keywords] = this.spread(arguments);
            this.runtime("call", &[callee, array, count, keywords])
        })
    }

    /// Calls the code of a function object, on the path where it takes the values just as they are.
    fn call_through_object(
        &mut self,
        paths: &mut Paths,
        callee: Operand,
        values: &[Operand],
    ) -> Operand {
        let (function, count) = (self.pointer(callee), self.int(Type::I64, values.len() as i64));
        let (signature, null) = (self.load_field(function, Field::FUNCTION_SIGNATURE), self.null());
        for (object, field, wanted) in [
            (function, Field::FUNCTION_PARAMETERS, count),
            (signature, Field::SIGNATURE_POSITIONAL, count),
            (signature, Field::SIGNATURE_OWNER, null.value),
        ] {
            let actual = self.load_field(object, field);
            self.require_equal(paths, actual, wanted, "takes_them");
        }
        self.set_callee(function);
        let call = Call {
            callee: self.load_field(function, Field::FUNCTION_CODE),
            args: self.generic_arguments(values),
            signature: generic_signature(values.len()).into(),
        };
        let result = self.call_with_position(true, |this| this.call(call));
        Operand::new(self.name(result, "result"), Kinds::ANY)
    }

    /// A closure finds its cells through `py_callee`.
    fn set_callee(&mut self, function: Value) {
        let callee = self.runtime_data("py_callee");
        self.store_as(Region::Frames.into(), function, callee);
    }

    /// One value for each parameter. `default` gives those that have no argument.
    pub fn in_parameter_order(
        &mut self,
        sources: &Sources,
        values: &[Operand],
        default: &dyn Fn(&mut Self, usize) -> Operand,
    ) -> Vec<Operand> {
        let value = |(parameter, &source): (usize, &Source)| match source {
            Source::Argument(index) => values[index],
            Source::Rest(from, to) => self.new_tuple_by_call(&values[from..to]),
            Source::Default => default(self, parameter),
        };
        sources.iter().enumerate().map(value).collect()
    }

    /// How the arguments reach a function's parameters, if the call is right and has no star.
    pub fn binding(
        &self,
        function: FunctionId,
        receivers: usize,
        written: &[Argument],
    ) -> Option<Sources> {
        Signature::of(self.ast, function).bind(self.ast, receivers, written).ok()
    }

    /// The same, for a function that can be called without its object.
    pub fn static_binding(
        &self,
        function: Option<FunctionId>,
        receivers: usize,
        written: &[Argument],
    ) -> Option<(FunctionId, Sources)> {
        let function = function.filter(|&function| self.is_static(function))?;
        Some((function, self.binding(function, receivers, written)?))
    }

    pub fn call_static(
        &mut self,
        (function, sources): (FunctionId, Sources),
        values: &[Operand],
    ) -> Operand {
        let parameters = &self.ast.functions[function].parameters;
        let default = |this: &mut Self, index: usize| {
            this.literal(parameters[index].default.expect("it is optional"))
        };
        let arguments = self.in_parameter_order(&sources, values, &default);
        self.call_directly(function, &arguments)
    }

    /// A function that is known, but whose cells and defaults are in the object of its `def`.
    pub fn call_closure(
        &mut self,
        function: FunctionId,
        closure: Operand,
        sources: &Sources,
        values: &[Operand],
    ) -> Operand {
        let closure = self.pointer(closure);
        let default = |this: &mut Self, index: usize| {
            let defaults = this.load_field(closure, Field::FUNCTION_DEFAULTS);
            let index = this.int(Type::I64, index as i64);
            this.item_at(defaults, Kinds::TUPLE, index)
        };
        let arguments = self.in_parameter_order(sources, values, &default);
        self.set_callee(closure);
        self.call_directly(function, &arguments)
    }

    /// A call or member whose meaning the symbol tables have settled.
    pub fn resolved(&mut self, id: ExprId) -> Operand {
        let (ast, symbols) = (self.ast, self.symbols);
        let left = ast[id].left().expect("only the links of chains are resolved");
        if let Some(&method) = symbols.super_calls.get(&left) {
            return self.inherited(id, method);
        }
        let (ExprKind::Call(_, written) | ExprKind::MethodCall(_, _, written)) = &ast[id] else {
            self.check_bound(left);
            let Some(Known::Builtin(member)) = symbols.known(id) else {
                unreachable!("it is a member")
            };
            return self.builtin_value(member);
        };
        if let Some(builtin) = symbols.called_builtin(ast, id) {
            self.check_bound(left);
            return self.builtin_call(id, builtin, written);
        }
        let function = match symbols.known(left) {
            Some(Known::Function(function)) => function,
            Some(Known::Class(class)) => return self.construct(id, left, class, written),
            _ => return self.probe_attribute(id, written),
        };
        if let Some(binding) = self.static_binding(Some(function), 0, written) {
            self.check_bound(left);
            let arguments = self.arguments(id, None, written);
            return self.call_static(binding, &arguments.values);
        }
        let (callee, arguments) = (self.expression(left), self.arguments(id, None, written));
        match self.binding(function, 0, written) {
            Some(sources) => self.call_closure(function, callee, &sources, &arguments.values),
            None => self.call_value(callee, &arguments),
        }
    }

    pub fn method_call(
        &mut self,
        id: ExprId,
        receiver: Operand,
        name: Name,
        written: &[Argument],
    ) -> Operand {
        let left = self.ast[id].left().expect("a method has a receiver");
        let through_class = self.symbols.method_of_class(self.ast, left, name);
        if let Some(binding) = self.static_binding(through_class, 0, written) {
            let arguments = self.arguments(id, None, written);
            return self.call_static(binding, &arguments.values);
        }
        if written.iter().any(|argument| self.ast.has_call(argument.value)) {
            self.at_node(id).look_up_early(receiver, name);
        }
        let arguments = self.arguments(id, Some(receiver), written);
        self.note_types(&[receiver]);
        let mut paths = self.paths(self.facts.types[id].kinds);
        for method in library::methods(receiver.kinds, &self.ast.names[name]) {
            let is_certain = receiver.kinds.is(method.receiver);
            let is_worthwhile =
                method.receiver.is_single() && (self.optimize || method.name == "append");
            let is_formatting = method.takes_any_keyword() && arguments.keyword_count() > 0;
            let bound = method.bind(self.ast, written).ok();
            let is_direct = bound.is_some() && (is_certain || is_worthwhile)
                || is_formatting && arguments.gathered.is_none();
            if is_direct && self.attempt(&mut paths, &[(receiver, method.receiver)]) {
                let arguments = arguments.with_receiver(receiver.only(method.receiver));
                let result = match bound {
                    Some(bound) => self.call_builtin(Some(id), method, bound, &arguments.values),
                    None => self.format_with_keywords(&arguments),
                };
                self.arrive(&mut paths, result);
            }
        }
        self.attempt_own_methods(&mut paths, name, &arguments);
        self.otherwise(paths, |this| {
            let (site, [array, count, keywords]) = (this.site(name), this.spread(&arguments));
            this.runtime("call_method", &[site, array, count, keywords])
        })
    }

    /// In `nothing.append(input())`, the AttributeError comes before the argument's effects.
    fn look_up_early(&mut self, receiver: Operand, name: Name) {
        let mut paths = self.raw_paths(Type::Void, Kinds::EMPTY);
        let methods = library::methods(receiver.kinds, &self.ast.names[name]);
        for kind in methods.flat_map(|method| method.receiver.members()) {
            if self.attempt(&mut paths, &[(receiver, kind)]) {
                self.arrive(&mut paths, receiver);
            }
        }
        self.attempt_classes_with(&mut paths, receiver, name);
        self.otherwise(paths, |this| {
            let site = this.site(name);
            this.runtime("get_attribute", &[receiver, site])
        });
    }

    /// Adds the keyword arguments of a call to a dict.
    pub fn add_keywords(&mut self, dict: Operand, arguments: &Arguments) {
        let values = &arguments.values[arguments.values.len() - arguments.written.len()..];
        for (argument, &value) in arguments.written.iter().zip(values) {
            if let Some((keyword, _)) = argument.keyword {
                let key = self.string(&self.ast.names[keyword]);
                self.runtime("dict_set_item", &[dict, key, value]);
            }
        }
    }

    fn format_with_keywords(&mut self, arguments: &Arguments) -> Operand {
        let positional = self
            .new_tuple(&arguments.values[1..arguments.values.len() - arguments.keyword_count()]);
        let keywords = self.runtime("dict_new", &[]);
        self.add_keywords(keywords, arguments);
        self.runtime("str_format_with", &[arguments.values[0], positional, keywords])
    }

    fn builtin_call(
        &mut self,
        id: ExprId,
        builtin: &library::Builtin,
        written: &[Argument],
    ) -> Operand {
        if let Some(result) = self.reduce(id, written) {
            return result;
        }
        let arguments = self.arguments(id, None, written);
        if let Ok(bound) = builtin.bind(self.ast, written) {
            return self.call_builtin(Some(id), builtin, bound, &arguments.values);
        }
        let positional = written.len() - arguments.keyword_count();
        if builtin.takes_any_keyword() && positional <= 1 && arguments.gathered.is_none() {
            let source = if positional == 1 { arguments.values[0] } else { self.absent() };
            let dict = self.runtime("dict", &[source]);
            self.add_keywords(dict, &arguments);
            return dict;
        }
        let callee = self.builtin_value(builtin);
        self.call_value(callee, &arguments)
    }
}
