//! The type of each kind of expression.

use super::heap::Part;
use super::state::State;
use super::{Inference, Type, rules};
use crate::python::kinds::Kinds;
use crate::python::library::Flow;
use crate::python::symbols::{Known, ScopeKind};
use crate::python::syntax::ast::*;

impl Kinds {
    pub fn of_collection(collection: Collection) -> Kinds {
        [Kinds::LIST, Kinds::TUPLE, Kinds::SET, Kinds::DICT, Kinds::ITERATOR][collection as usize]
    }
}

impl Inference<'_> {
    pub fn expression(&mut self, id: ExprId) -> Type {
        let (head, links) = self.ast.chain(id, |link| self.symbols.is_resolved(self.ast, link));
        let mut ty = self.head(head);
        self.facts.types[head] = ty;
        for link in links {
            ty = self.link(link, ty);
            self.facts.types[link] = ty;
        }
        ty
    }

    /// Walks an expression whose value goes where inference cannot follow.
    pub fn escaping(&mut self, id: ExprId) -> Type {
        let ty = self.expression(id);
        self.heap.escape(ty);
        ty
    }

    fn head(&mut self, id: ExprId) -> Type {
        match &self.ast[id] {
            ExprKind::None => Type::of(Kinds::NONE),
            ExprKind::Bool(_) => Type::of(Kinds::BOOL),
            &ExprKind::Int(value) => Type::of(Kinds::INT).negative_only_if(value < 0),
            ExprKind::Float(_) => Type::of(Kinds::FLOAT),
            ExprKind::String(_) | ExprKind::Format(_) | ExprKind::Field { .. } => {
                self.ast[id].operands().into_iter().for_each(|part| _ = self.expression(part));
                Type::of(Kinds::STRING)
            }
            ExprKind::Name(_) => {
                self.symbols.known(id).into_iter().for_each(|known| _ = self.known_value(known));
                self.read_name(id)
            }
            ExprKind::Display(collection, items) => self.display(id, *collection, items),
            ExprKind::Dict(pairs) => {
                let dict = self.heap.container(Kinds::DICT, id, 0);
                for (part, operand) in
                    pairs.iter().flat_map(|pair| [(Part::Item, pair.0), (Part::Value, pair.1)])
                {
                    let ty = self.expression(operand);
                    self.heap.store(self.symbols, dict, part, ty);
                }
                dict
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(id, comprehension),
            &ExprKind::Starred(iterable) => self.iterate(iterable),
            &ExprKind::Unary(operator, operand) => {
                let ty = self.expression(operand);
                let outcome = rules::unary(self.symbols, operator, ty.kinds);
                let action = format_args!("apply `{}` to {}", operator.symbol(), ty.kinds);
                self.check(id, "TypeError", action, &[(operand, ty, outcome.left)]);
                Type::of(outcome.result).opened(ty.is_open || outcome.runs_method)
            }
            ExprKind::Not(_) | ExprKind::Logical(..) => {
                let otherwise = self.condition(id);
                self.merge_state(&otherwise);
                self.facts.types[id]
            }
            ExprKind::Compare(first, rest) => self.comparisons(id, *first, rest),
            ExprKind::Conditional { arms, otherwise } => self.conditional(arms, *otherwise),
            &ExprKind::Walrus { target, value } => {
                let ty = self.expression(value);
                self.assign_name(target, ty);
                ty
            }
            &ExprKind::Lambda(function) => {
                self.define_function(function);
                Type::of(Kinds::FUNCTION)
            }
            _ => self.resolved(id),
        }
    }

    /// A link of a chain, given the type of what is on its left.
    pub fn link(&mut self, id: ExprId, left: Type) -> Type {
        match &self.ast[id] {
            &ExprKind::Binary(operator, first, second) => {
                let right = self.expression(second);
                self.binary(id, operator, false, (first, left), (second, right))
            }
            ExprKind::Call(callee, arguments) => self.call_value(id, *callee, left, arguments),
            ExprKind::MethodCall(receiver, name, arguments) => {
                self.call_method(id, (*receiver, left), *name, arguments)
            }
            &ExprKind::Attribute(object, name) => self.attribute(id, (object, left), name),
            &ExprKind::Index(_, key) => {
                let key = self.expression(key);
                self.item_at(id, left, key)
            }
            _ => {
                self.check_slice(id, left, Kinds::SEQUENCE);
                let items = self.items(left);
                let slice =
                    self.holding(left.kinds & Kinds::SEQUENCE, id, items).opened(left.is_open);
                let has_method =
                    left.kinds.may_be(Kinds::INSTANCE) && self.symbols.defines("getitem");
                if has_method { self.join(slice, Type::ANY) } else { slice }
            }
        }
    }

    /// A function or built-in that is used as a value can be called from anywhere.
    pub fn known_value(&mut self, known: Known) -> Type {
        match known {
            Known::Function(function) => self.escape_function(function),
            Known::Class(class)
                if self.are_classes_followed && !self.escaped_classes.contains(&class) =>
            {
                self.escaped_classes.push(class);
                self.has_changed = true;
            }
            Known::Builtin(builtin) => {
                let may_call_back =
                    |flow| matches!(flow, Flow::Escapes | Flow::Extreme | Flow::Items);
                if builtin.kinds() == Kinds::FUNCTION && may_call_back(builtin.overloads[0].flow) {
                    self.construct_anything();
                }
                return Type::of(builtin.kinds());
            }
            _ => {}
        }
        Type::ANY
    }

    /// A new container with items of one type.
    pub fn holding(&mut self, kinds: Kinds, site: ExprId, items: Type) -> Type {
        let container = self.heap.container(kinds, site, 0);
        self.heap.store(self.symbols, container, Part::Item, items);
        container
    }

    /// What iterating gives.
    pub fn items(&mut self, iterable: Type) -> Type {
        self.part_of(iterable, Part::Item)
    }

    pub fn part_of(&mut self, iterable: Type, part: Part) -> Type {
        let kinds = iterable.kinds;
        let held = self.heap.load(self.symbols, iterable, part);
        let made = Kinds::STRING.when(kinds.may_be(Kinds::STRING | Kinds::STREAM))
            | Kinds::INT.when(kinds.may_be(Kinds::RANGE));
        let has_method = kinds.may_be(Kinds::INSTANCE) && self.symbols.has_operator_methods();
        let made = Type::of(made).negative_only_if(iterable.may_be_negative);
        self.join(held, if has_method { Type::ANY } else { made })
    }

    /// Walks what a loop goes over, and returns the type of its items.
    pub fn iterate(&mut self, iterable: ExprId) -> Type {
        let ty = self.expression(iterable);
        let operand = (iterable, ty, rules::iterable(self.symbols));
        self.check(iterable, "TypeError", format_args!("loop over {}", ty.kinds), &[operand]);
        self.items(ty)
    }

    fn display(&mut self, id: ExprId, collection: Collection, items: &[ExprId]) -> Type {
        let container = self.heap.container(Kinds::of_collection(collection), id, 0);
        let has_fields = collection == Collection::Tuple && !self.ast.has_starred(items);
        for (position, &item) in items.iter().enumerate() {
            let ty = self.expression(item);
            let part = if has_fields { Part::Field(position) } else { Part::Item };
            self.heap.store(self.symbols, container, part, ty);
        }
        container
    }

    fn comprehension(&mut self, id: ExprId, comprehension: &Comprehension) -> Type {
        let first_items = self.iterate(comprehension.clauses[0].iterable);
        let scope = &self.symbols.scopes[self.symbols.comprehension_scopes[&id]];
        let (key, element) = match scope.kind {
            ScopeKind::Generator(_) => (None, self.generator(id, first_items)),
            _ => self.clauses(comprehension, 0, first_items),
        };
        // A generator that is used up on the spot may be gathered in a list first.
        let kinds = match (comprehension.collection, scope.kind) {
            (Collection::Generator, ScopeKind::Comprehension(_)) => Kinds::LIST,
            (collection, _) => Kinds::of_collection(collection),
        };
        let container = self.holding(kinds, id, key.unwrap_or(element));
        self.heap.store(self.symbols, container.only(Kinds::DICT), Part::Value, element);
        container
    }

    /// Walks a comprehension from one clause inwards. Returns the types of its key and element.
    pub fn clauses(
        &mut self,
        whole: &Comprehension,
        index: usize,
        items: Type,
    ) -> (Option<Type>, Type) {
        let clause = &whole.clauses[index];
        let head = self.enter_loop(clause.target);
        self.assign(clause.target, items);
        let mut skipped = State::default();
        for &condition in &clause.conditions {
            let fails = self.condition(condition);
            skipped = self.join_states(skipped, &fails);
        }
        let types = match whole.clauses.get(index + 1) {
            Some(next) => {
                let items = self.iterate(next.iterable);
                self.clauses(whole, index + 1, items)
            }
            None => (whole.key.map(|key| self.expression(key)), self.expression(whole.element)),
        };
        self.merge_state(&skipped);
        self.repeat_loop(clause.target, &head);
        self.state = head;
        types
    }

    pub fn binary(
        &mut self,
        id: ExprId,
        operator: BinaryOperator,
        is_in_place: bool,
        (first, left): (ExprId, Type),
        (second, right): (ExprId, Type),
    ) -> Type {
        let outcome = rules::binary(self.symbols, operator, is_in_place, left.kinds, right.kinds);
        let (symbol, equals) = (operator.symbol(), if is_in_place { "=" } else { "" });
        let action = format_args!("apply `{symbol}{equals}` to {} and {}", left.kinds, right.kinds);
        self.check(
            id,
            "TypeError",
            action,
            &[(first, left, outcome.left), (second, right, outcome.right)],
        );
        if outcome.runs_method {
            [left, right].into_iter().for_each(|operand| self.heap.escape(operand));
            if left.kinds.is_empty() {
                return left;
            }
            let class = left.class.filter(|_| left.kinds == Kinds::INSTANCE);
            let method = class
                .and_then(|class| self.symbols.operator_method(self.ast, class, operator.method()));
            return method.map_or(Type::ANY, |method| self.facts.functions[method].result);
        }
        if operator == BinaryOperator::Power && self.is_complex_power(first, second) {
            self.refuse("complex numbers", id);
        }
        let (mut kinds, mut is_open) = (outcome.result, left.is_open || right.is_open);
        match (operator, &self.ast[second]) {
            (BinaryOperator::Power, ExprKind::Int(0..)) if !left.kinds.may_be(Kinds::FLOAT) => {
                kinds = kinds - Kinds::FLOAT;
            }
            (BinaryOperator::Power, _) => is_open = true,
            _ => {}
        }
        let may_be_negative = match operator {
            BinaryOperator::Subtract => true,
            BinaryOperator::Modulo => right.may_be_negative,
            _ => left.may_be_negative || right.may_be_negative,
        };
        let mut result =
            self.heap.container(kinds, id, 1).opened(is_open).negative_only_if(may_be_negative);
        if kinds.may_be(Kinds::CONTAINER) {
            if is_in_place {
                result = self.join(result, left.only(kinds - Kinds::TUPLE));
            }
            self.merge_into(result, left.only(outcome.left));
            self.merge_into(result, right.only(outcome.right));
        }
        result
    }

    /// Whether these are literals, a negative base and a fractional exponent.
    fn is_complex_power(&self, base: ExprId, exponent: ExprId) -> bool {
        let is_negative = match self.ast[base] {
            ExprKind::Int(value) => value < 0,
            ExprKind::Float(value) => value < 0.0,
            _ => false,
        };
        is_negative
            && matches!(self.ast[exponent], ExprKind::Float(value) if value.fract().abs() > 0.0)
    }

    /// Puts what `source` holds in `container`.
    pub fn merge_into(&mut self, container: Type, source: Type) {
        let (items, values) =
            (self.items(source), self.heap.load(self.symbols, source, Part::Value));
        self.heap.store(self.symbols, container, Part::Item, items);
        self.heap.store(self.symbols, container.only(Kinds::DICT), Part::Value, values);
        // `dict |= pairs` takes its keys and values from inside the items.
        if container.kinds.may_be(Kinds::DICT)
            && !source.kinds.is_empty()
            && source.kinds != Kinds::DICT
        {
            self.heap.escape(container);
        }
    }

    fn comparisons(&mut self, id: ExprId, first: ExprId, rest: &[(Comparison, ExprId)]) -> Type {
        let (mut left, mut result) = ((first, self.expression(first)), Kinds::EMPTY);
        let (mut decided, excuses) = (State::default(), self.frame.excuses);
        for (index, &(comparison, second)) in rest.iter().enumerate() {
            if index > 0 {
                decided = self.join_states(decided, &self.state.clone());
                self.frame.excuses = excuses + 1;
            }
            let right = self.expression(second);
            let (kinds, symbol) = ((left.1.kinds, right.kinds), comparison.symbol());
            let outcome = rules::comparison(self.symbols, comparison, kinds.0, kinds.1);
            let action = format_args!("apply `{symbol}` to {} and {}", kinds.0, kinds.1);
            let operands = [(left.0, left.1, outcome.left), (second, right, outcome.right)];
            self.check(id, "TypeError", action, &operands);
            if outcome.runs_method {
                [left.1, right].into_iter().for_each(|operand| self.heap.escape(operand));
            }
            result |= outcome.result;
            left = (second, right);
        }
        self.frame.excuses = excuses;
        self.merge_state(&decided);
        Type::of(result).opened(result == Kinds::ANY)
    }

    fn conditional(&mut self, arms: &[(ExprId, ExprId)], otherwise: ExprId) -> Type {
        let (mut result, mut after, excuses) =
            (Type::default(), State::default(), self.frame.excuses);
        let arms = arms.iter().map(|&(condition, value)| (Some(condition), value));
        for (condition, value) in arms.chain([(None, otherwise)]) {
            let next = condition.map(|condition| self.condition(condition)).unwrap_or_default();
            self.frame.excuses = excuses + 1;
            let ty = self.expression(value);
            result = self.join(result, ty);
            let end = std::mem::replace(&mut self.state, next);
            after = self.join_states(after, &end);
        }
        (self.state, self.frame.excuses) = (after, excuses);
        result
    }

    /// Returns whether a method of the program's may run.
    pub fn check_subscript(&mut self, id: ExprId, method: &str, object: Type, key: Type) -> bool {
        let ExprKind::Index(container, index) = self.ast[id] else { return false };
        let outcome = rules::subscript(self.symbols, method, object.kinds, key.kinds);
        let verb = match method {
            "getitem" => "index",
            "setitem" => "assign to an item of",
            _ => "delete an item of",
        };
        let action = format_args!("{verb} {} with {}", object.kinds, key.kinds);
        self.check(
            id,
            "TypeError",
            action,
            &[(container, object, outcome.left), (index, key, outcome.right)],
        );
        outcome.runs_method
    }

    pub fn item_at(&mut self, id: ExprId, object: Type, key: Type) -> Type {
        if self.check_subscript(id, "getitem", object, key) {
            self.heap.escape(key);
        }
        let part = match self.ast[id] {
            ExprKind::Index(_, key) if let ExprKind::Int(at @ 0..) = self.ast[key] => {
                Part::Field(at.min(u8::MAX.into()) as usize)
            }
            _ => Part::Item,
        };
        self.subscripted(object, part)
    }

    /// What `object[key]` gives, where `part` is the position if that is known.
    pub fn subscripted(&mut self, object: Type, part: Part) -> Type {
        let item = self.part_of(object.only(Kinds::SEQUENCE | Kinds::INSTANCE), part);
        let value = self.heap.load(self.symbols, object.only(Kinds::DICT), Part::Value);
        self.join(item, value)
    }

    /// Walks the bounds of a slice, and checks that the object is one of `sliceable`.
    pub fn check_slice(&mut self, id: ExprId, object: Type, sliceable: Kinds) {
        let ExprKind::Slice(sequence, bounds) = self.ast[id] else { return };
        let instance = Kinds::INSTANCE.when(self.symbols.has_operator_methods());
        let bounds = bounds.map(|bound| bound.map(|bound| (bound, self.expression(bound))));
        if object.kinds == Kinds::INSTANCE && self.symbols.defines("getitem") {
            self.refuse("slicing an instance", id);
        }
        let action = format_args!("slice {}", object.kinds);
        self.check(id, "TypeError", action, &[(sequence, object, sliceable | instance)]);
        for (bound, ty) in bounds.into_iter().flatten() {
            let operand = (bound, ty, Kinds::INTEGER | Kinds::NONE | instance);
            self.check(bound, "TypeError", format_args!("slice at {}", ty.kinds), &[operand]);
        }
    }
}
