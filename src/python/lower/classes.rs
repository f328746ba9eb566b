//! Classes, instances and attributes.
//!
//! An instance keeps the attributes that its methods assign in numbered slots. Where its class is
//! known, an attribute is one load at a fixed offset, and a method a direct call. Elsewhere each
//! `.name` in the source remembers the last class that it saw, and the offset that went with it.

use super::Lowering;
use super::calls::Arguments;
use super::layouts::{Field, Region};
use super::paths::Paths;
use super::statics::word;
use super::values::Operand;
use crate::ir::{Datum, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::symbols::MOST_NAMESAKES;
use crate::python::syntax::ast::{Argument, ClassId, ExprId, ExprKind, FunctionId, Name};

/// The most classes that a method call compares its receiver with, before it asks the runtime.
const MOST_GUESSES: usize = 6;

impl Lowering<'_, '_> {
    /// The global that holds a static class once it is defined, and NULL until then.
    fn class_global(&mut self, class: ClassId) -> Value {
        let symbol = self.statics.classes.get(&class).copied().unwrap_or_else(|| {
            self.define(
                &format!("class.{}", self.ast.identifier(self.ast.classes[class].name)),
                vec![word(0)],
            )
        });
        self.statics.classes.insert(class, symbol);
        self.address(symbol)
    }

    fn static_class(&mut self, class: ClassId) -> Value {
        let global = self.class_global(class);
        let address = self.load_as(Region::Globals.into(), Type::PTR, global);
        self.name(address, "class")
    }

    /// The body runs like any block, and its variables then become the attributes of the class.
    pub fn class_statement(&mut self, id: ClassId) {
        let (class, described) = (&self.ast.classes[id], &self.symbols.classes[id]);
        let base = self.expression_or_absent(class.base);
        self.open_scope(described.scope);
        self.statements(&class.body);
        self.at_node(class.name);
        let slots =
            described.own_slots.iter().map(|&name| Datum::Address(self.attribute_name(name), 0));
        let slots = slots.chain([word(0)]).collect();
        let slots = self.define("python.slots", slots);
        let (name, slots) =
            (self.text(self.ast.identifier(class.name)), Operand::raw(self.address(slots)));
        let object = self.runtime("class_new", &[name, base, slots]).only(Kinds::CLASS);
        for &variable in &self.symbols.scopes[described.scope].variables {
            if Some(variable) != described.own_variable {
                let (value, site) =
                    (self.load_variable(variable), self.site(self.symbols[variable].name));
                let (is_bound, set, next) =
                    (self.is_present(value, "is_bound"), self.block("set"), self.block("next"));
                self.branch(is_bound, set, next);
                self.switch_to(set);
                self.runtime("set_attribute", &[object, site, value]);
                self.enter(next);
            }
        }
        if described.is_static && self.optimize {
            let (address, global) = (self.pointer(object), self.class_global(id));
            self.store_as(Region::Globals.into(), address, global);
        }
        described
            .own_variable
            .into_iter()
            .for_each(|variable| self.store_variable(variable, object));
        self.assign_name(class.name, object);
    }

    pub fn construct(
        &mut self,
        id: ExprId,
        callee: ExprId,
        class: ClassId,
        written: &[Argument],
    ) -> Operand {
        let object = self.expression(callee);
        let arguments = self.arguments(id, None, written);
        // An `__init__` that returns something must fail, which the runtime sees to.
        let returns_none = |&function: &FunctionId| {
            (self.facts.functions[function].result.kinds - Kinds::NONE).is_empty()
        };
        let initialiser = self.symbols.initialiser(self.ast, class).filter(returns_none);
        let binding = self.static_binding(initialiser, 1, written);
        let is_exception = self.symbols.classes[class].may_be_exception;
        let has_initialiser = self.symbols.has_initialiser(self.ast, class);
        let is_plain = match is_exception {
            true => arguments.are_positional() && (binding.is_some() || !has_initialiser),
            false => binding.is_some() || !has_initialiser && written.is_empty(),
        };
        if !is_plain {
            return self.call_value(object, &arguments);
        }
        let instance = match is_exception {
            true => self.new_exception(object, &arguments),
            false => self.new_instance(object, self.symbols.slots(class).len()),
        };
        if let Some(binding) = binding {
            self.call_static(binding, &arguments.with_receiver(instance).values);
        }
        instance
    }

    /// Whether the class of an object is `class`, or derives from it.
    pub fn derives_from(&mut self, object: Operand, class: Operand) -> Operand {
        let actual = Operand::raw(self.class_of(object));
        self.runtime("is_subclass", &[actual, class])
    }

    /// Starts the path on which an object is an instance of its known class.
    fn attempt_instance(&mut self, paths: &mut Paths, object: Operand) -> bool {
        object.kinds & Kinds::OBJECT == Kinds::INSTANCE
            && self.attempt(paths, &[(object, Kinds::INSTANCE)])
    }

    /// The slot in which an instance of a known class keeps an attribute that no class has.
    fn fixed_slot(&self, object: Operand, name: Name) -> Option<usize> {
        let is_only_source = self.optimize
            && object.kinds & Kinds::OBJECT == Kinds::INSTANCE
            && !self.symbols.is_class_attribute(name);
        self.symbols.slot(object.class?, name).filter(|_| is_only_source)
    }

    /// Starts the path on which the attribute is in a slot, and returns that slot's address.
    fn attempt_slot(
        &mut self,
        paths: &mut Paths,
        object: Operand,
        name: Name,
        site: Operand,
    ) -> Option<Value> {
        if !self.optimize || !object.kinds.may_be(Kinds::INSTANCE) {
            return None;
        }
        if let Some(slot) = self.fixed_slot(object, name)
            && self.attempt_instance(paths, object)
        {
            let instance = self.pointer(object);
            let slots = self.field_address(instance, Field::INSTANCE_SLOTS);
            return Some(self.nth_address(Type::DYNAMIC, slots, slot));
        }
        self.attempt(paths, &[(object, Kinds::OBJECT)]);
        let (class, cached) =
            (self.class_of(object), self.load_field(site.value, Field::SITE_CLASS));
        self.require_equal(paths, class, cached, "is_cached");
        let (instance, offset) =
            (self.pointer(object), self.load_field(site.value, Field::SITE_OFFSET));
        Some(self.item_address(Type::I8, instance, offset))
    }

    /// Whether the runtime can only raise, once [`Self::attempt_slot`] has failed. Saying so keeps
    /// a call that may change anything out of the usual path.
    fn needs_its_slot(&self, object: Operand, name: Name) -> bool {
        let is_plain = |class| !self.symbols.classes[class].may_be_exception;
        self.fixed_slot(object, name).is_some()
            && object.kinds.is(Kinds::INSTANCE | Kinds::NONE)
            && object.class.is_some_and(is_plain)
    }

    pub fn get_attribute(&mut self, object: Operand, name: Name, result: Kinds) -> Operand {
        self.note_check("the attribute exists");
        let (mut paths, site) = (self.paths(result), self.site(name));
        let general = |this: &mut Self| this.runtime("get_attribute", &[object, site]);
        if let Some(address) = self.attempt_slot(&mut paths, object, name, site) {
            let value = self.load_value(Region::Attributes, address, "attribute");
            let is_set = self.is_present(value, "is_set");
            self.require(&mut paths, is_set);
            if self.needs_its_slot(object, name) {
                self.fail_otherwise(&mut paths, general);
            }
            self.arrive(&mut paths, value);
        }
        self.otherwise(paths, general)
    }

    pub fn set_attribute(&mut self, object: Operand, name: Name, value: Operand) {
        self.note_types(&[object]);
        let (mut paths, site) = (self.raw_paths(Type::Void, Kinds::EMPTY), self.site(name));
        let general = |this: &mut Self| this.runtime("set_attribute", &[object, site, value]);
        if let Some(address) = self.attempt_slot(&mut paths, object, name, site) {
            if self.needs_its_slot(object, name) {
                self.fail_otherwise(&mut paths, general);
            }
            self.store_value(Region::Attributes, value, address);
            self.arrive(&mut paths, value);
        }
        self.otherwise(paths, general);
    }

    /// `hasattr(object, "name")` and `getattr(object, "name", default)`.
    pub fn probe_attribute(&mut self, id: ExprId, written: &[Argument]) -> Operand {
        let ExprKind::String(name) = self.ast[written[1].value] else {
            unreachable!("it is a literal")
        };
        let (mut values, site) = (self.arguments(id, None, written).values, self.site(name));
        values[1] = site;
        let entry = match (self.symbols.called_name(self.ast, id), values.len()) {
            ("hasattr", _) => "has_attribute",
            (_, 2) => "get_attribute",
            _ => "get_attribute_or",
        };
        self.runtime(entry, &values)
    }

    /// Adds a direct call of `left.__add__(right)` or the like, if the class of `left` is known.
    pub fn attempt_operator_method(
        &mut self,
        paths: &mut Paths,
        operator: &str,
        operands: [Operand; 2],
    ) {
        let method = operands[0]
            .class
            .and_then(|class| self.symbols.operator_method(self.ast, class, operator));
        if let Some(binding) = self.static_binding(method, operands.len(), &[])
            && self.attempt_instance(paths, operands[0])
        {
            let result = self.call_static(binding, &operands);
            self.arrive(paths, result);
        }
    }

    /// Adds direct calls for the classes that the receiver, the first argument, may be of.
    pub fn attempt_own_methods(&mut self, paths: &mut Paths, name: Name, arguments: &Arguments) {
        let (symbols, receiver) = (self.symbols, arguments.values[0]);
        let known = receiver.class.and_then(|class| symbols.final_method(class, name));
        if let Some(binding) = self.static_binding(known, 1, arguments.written)
            && self.attempt_instance(paths, receiver)
        {
            let result = self.call_static(binding, &arguments.values);
            return self.arrive(paths, result);
        }
        let guess = |class| {
            Some((class, self.static_binding(symbols.method(class, name), 1, arguments.written)?))
        };
        let classes = self.likely_classes(receiver, name).into_iter();
        for (class, binding) in classes.filter_map(guess).collect::<Vec<_>>() {
            if self.attempt_class(paths, receiver, class) {
                let result = self.call_static(binding, &arguments.values);
                self.arrive(paths, result);
            }
        }
    }

    /// Adds paths that do nothing, for the classes that are known to have a method.
    pub fn attempt_classes_with(&mut self, paths: &mut Paths, receiver: Operand, name: Name) {
        if receiver.class.is_some_and(|class| self.symbols.inherited(class, name).is_some())
            && self.attempt_instance(paths, receiver)
        {
            return self.arrive(paths, receiver);
        }
        for class in self.likely_classes(receiver, name) {
            if self.attempt_class(paths, receiver, class) {
                self.arrive(paths, receiver);
            }
        }
    }

    /// A few static classes that have a method, and that the receiver may be of.
    fn likely_classes(&self, receiver: Operand, name: Name) -> Vec<ClassId> {
        let symbols = self.symbols;
        let is_worthwhile = self.optimize
            && receiver.kinds.may_be(Kinds::INSTANCE)
            && symbols.is_class_attribute(name);
        let is_likely = |&class: &ClassId| {
            let is_below = |known| symbols.ancestors(class).any(|ancestor| ancestor == known);
            symbols.classes[class].is_static
                && receiver.class.is_none_or(is_below)
                && symbols.method(class, name).is_some()
        };
        let classes =
            self.ast.classes.keys().rev().take(if is_worthwhile { MOST_NAMESAKES } else { 0 });
        classes.filter(is_likely).take(MOST_GUESSES).collect()
    }

    /// Starts the path on which an object is of exactly this static class.
    fn attempt_class(&mut self, paths: &mut Paths, object: Operand, class: ClassId) -> bool {
        let is_possible = self.attempt(paths, &[(object, Kinds::OBJECT)]);
        if is_possible {
            let (actual, guessed) = (self.class_of(object), self.static_class(class));
            self.require_equal(paths, actual, guessed, "has_class");
        }
        is_possible
    }

    /// `super().name` or `super().name(…)`, in `method`.
    pub fn inherited(&mut self, id: ExprId, method: FunctionId) -> Operand {
        let symbols = self.symbols;
        let receiver = symbols.variable(self.ast.functions[method].parameters[0].name);
        let class = symbols.class_of(method).and_then(|class| symbols.classes[class].own_variable);
        let (receiver, class) = receiver.zip(class).expect("`super()` stands in a method");
        let receiver = self.load_variable(receiver);
        match self.ast[id] {
            ExprKind::MethodCall(_, name, ref written) => {
                let arguments = self.arguments(id, Some(receiver), written);
                if let Some(binding) =
                    self.static_binding(symbols.inherited_method(method, name), 1, written)
                {
                    return self.call_static(binding, &arguments.values);
                }
                if symbols.inherits_builtin_initialiser(self.ast, method, name)
                    && arguments.are_positional()
                {
                    let others = self.new_tuple(&arguments.values[1..]);
                    return self.runtime("inherited_init", &[receiver, others]);
                }
                let (class, site, [array, count, keywords]) =
                    (self.load_variable(class), self.site(name), self.spread(&arguments));
                self.runtime("call_super", &[class, site, array, count, keywords])
            }
            ExprKind::Attribute(_, name) => {
                let (class, site) = (self.load_variable(class), self.site(name));
                self.runtime("get_super_attribute", &[class, site, receiver])
            }
            _ => unreachable!("`super()` stands before a dot"),
        }
    }
}
