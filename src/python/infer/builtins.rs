//! Calls of built-in functions and methods, by the signatures and flows in the library's table.

use super::calls::Call;
use super::heap::Part;
use super::{Inference, Type};
use crate::python::kinds::Kinds;
use crate::python::library::{BUILTINS, Builtin, Flow, Mismatch, Overload, Source, Sources};
use crate::python::symbols::Known;
use crate::python::syntax::ast::{ExprId, ExprKind};

/// A call whose arguments have been matched with an overload's parameters.
pub struct Bound<'b> {
    pub name: &'b str,
    pub call: &'b Call<'b>,
    overload: &'b Overload,
    sources: Sources,
}

impl Bound<'_> {
    fn index(&self, parameter: &str) -> Option<usize> {
        let position = self.overload.signature.names.iter().position(|&name| name == parameter)?;
        let Source::Argument(index) = self.sources[position] else { return None };
        Some(index)
    }

    fn given(&self, parameter: &str) -> Option<Type> {
        self.index(parameter).map(|index| self.call.values[index])
    }

    /// The arguments without keywords, the receiver included.
    pub fn positional(&self) -> &[Type] {
        let keywords = self.call.written.iter().filter(|each| each.keyword.is_some()).count();
        &self.call.values[..self.call.values.len() - keywords]
    }

    fn may_give_negative(&self) -> bool {
        let is_negative = |index: usize| self.call.values[index].may_be_negative;
        match (self.name, self.call.values.len()) {
            ("len" | "ord" | "count" | "index", _) | ("range", 1) => false,
            ("range", 2) => self.index("first").is_none_or(is_negative),

            ("range", _) => {
                ["first", "step"].iter().any(|name| self.index(name).is_none_or(is_negative))
            }
            _ => true,
        }
    }

    fn first(&self) -> Type {
        match self.sources.first() {
            Some(&Source::Argument(index)) => self.call.values[index],
            _ => self.positional().first().copied().unwrap_or_default(),
        }
    }
}

impl Inference<'_> {
    pub fn call_builtin(&mut self, builtin: &Builtin, call: &Call) -> Type {
        let Some(general) = builtin.overloads.last() else {
            let action = format_args!("call {}", builtin.kinds());
            self.check(
                call.id,
                "TypeError",
                action,
                &[(call.id, Type::of(builtin.kinds()), Kinds::EMPTY)],
            );
            return Type::default();
        };
        let (overload, sources) = match builtin.bind(self.ast, call.written) {
            Ok(bound) => bound,
            Err(Mismatch::Starred) => {
                if general.flow != Flow::Reads {
                    let calls_back = general
                        .signature
                        .names
                        .iter()
                        .any(|&name| name == "function" || name == "key");
                    self.call_unknown(Type::ANY.only(Kinds::CLASS.when(calls_back)), call);
                }
                return Type::of(general.result).opened(true);
            }
            Err(Mismatch::UnknownKeyword(_)) if builtin.takes_any_keyword() => {
                self.escape_arguments(call);
                return Type::of(general.result);
            }
            Err(mismatch) => {
                if call.is_certain {
                    self.report_mismatch(
                        call.id,
                        builtin.name,
                        &general.signature,
                        call.written,
                        mismatch,
                    );
                }
                return Type::default();
            }
        };
        let bound = Bound { name: builtin.name, call, overload, sources };
        self.check_builtin_arguments(&bound);
        if builtin.is("random", "seed") && bound.first().kinds == Kinds::STRING {
            self.refuse("a string as a seed", call.id);
        }
        if overload.result.is_empty() {
            self.escape_arguments(call);
            self.note_exit();
            self.take_state();
        }
        match call.callback {
            Some(function) if let Some(lazy) = self.call_back(function, &bound) => return lazy,
            Some(_) => {}
            None => self.note_callbacks(builtin, &bound),
        }
        self.builtin_result(&bound)
    }

    fn check_builtin_arguments(&mut self, bound: &Bound) {
        let instance = Kinds::INSTANCE.when(self.symbols.has_operator_methods());
        for (&source, &accepts) in bound.sources.iter().zip(&bound.overload.accepts) {
            if let Source::Argument(index) = source
                && let Some(argument) = bound.call.expression(index)
                && bound.call.is_certain
            {
                let ty = bound.call.values[index];
                let action = format_args!("pass {} to `{}`", ty.kinds, bound.name);
                self.check(
                    bound.call.id,
                    "TypeError",
                    action,
                    &[(argument, ty, accepts | instance)],
                );
            }
        }
    }

    /// The built-in class, such as `int`, that an argument names.
    fn builtin_class(&self, argument: Option<ExprId>) -> Option<Kinds> {
        let argument = argument.filter(|&at| matches!(self.ast[at], ExprKind::Name(_)))?;
        let Known::Builtin(class) = self.symbols.known(argument)? else { return None };
        class.instance_kinds()
    }

    /// A `key`, or the function given to `map` or `filter`, is called with the items.
    fn note_callbacks(&mut self, builtin: &Builtin, bound: &Bound) {
        let takes_key = builtin.owner == BUILTINS || builtin.name == "sort";
        let Some(index) = bound.index("function").or(bound.index("key").filter(|_| takes_key))
        else {
            return;
        };
        let is_builtin = self.builtin_class(bound.call.expression(index)).is_some();
        if bound.call.values[index].kinds.may_be(Kinds::CLASS) && !is_builtin {
            self.construct_anything();
        }
        for &value in bound.call.values.iter() {
            let is_item = bound.overload.flow == Flow::Extreme && bound.positional().len() > 1;
            let item = if is_item { value } else { self.items(value) };
            self.heap.escape(item);
        }
    }

    fn builtin_result(&mut self, bound: &Bound) -> Type {
        let (call, kinds, first) = (bound.call, bound.overload.result, bound.first());
        let has_instance = call.values.iter().any(|value| value.kinds.may_be(Kinds::INSTANCE));
        let runs_method = has_instance && self.symbols.has_operator_methods();
        let default = bound.given("default");
        match bound.overload.flow {
            flow if runs_method && (flow == Flow::Numeric || bound.name == "reversed") => {
                self.call_unknown(Type::default(), call)
            }
            Flow::Reads => Type::of(kinds).negative_only_if(bound.may_give_negative()),
            Flow::Escapes => {
                self.escape_arguments(call);
                match self.builtin_class(call.written.first().map(|first| first.value)) {
                    Some(made) if bound.name == "map" => {
                        self.holding(kinds, call.id, Type::of(made))
                    }
                    _ => Type::of(kinds).opened(kinds == Kinds::ANY),
                }
            }
            Flow::Strings => self.holding(kinds, call.id, Type::of(Kinds::STRING)),
            Flow::Items | Flow::Merges => {
                let result = self.heap.container(kinds, call.id, 0);
                let sources =
                    if bound.overload.flow == Flow::Items { &[first] } else { &call.values[..] };
                sources.iter().for_each(|&source| self.merge_into(result, source));
                result
            }
            Flow::Item => {
                let item = self.items(first);
                self.join(item, default.unwrap_or_default())
            }
            Flow::Subscript => self.subscripted(first, Part::Item),
            Flow::Stores => {
                self.heap.store(
                    self.symbols,
                    first,
                    Part::Item,
                    bound.given("item").unwrap_or_default(),
                );
                Type::of(kinds)
            }
            Flow::Extends => {
                call.values[1..].iter().for_each(|&source| self.merge_into(first, source));
                Type::of(kinds)
            }
            Flow::Value => {
                let default = default.unwrap_or(Type::of(Kinds::NONE.when(bound.name != "pop")));
                if bound.name == "setdefault" {
                    self.heap.store(
                        self.symbols,
                        first,
                        Part::Item,
                        bound.given("key").unwrap_or_default(),
                    );
                    self.heap.store(self.symbols, first, Part::Value, default);
                }
                let value = self.heap.load(self.symbols, first, Part::Value);
                self.join(value, default)
            }
            Flow::Values => {
                let values = self.heap.load(self.symbols, first, Part::Value);
                self.holding(kinds, call.id, values)
            }
            Flow::Pairs => {
                let fields = [self.items(first), self.heap.load(self.symbols, first, Part::Value)];
                self.holding_tuples(kinds, call.id, &fields)
            }
            Flow::Enumerate => {
                let may_be_negative = bound.given("start").is_some();
                let fields =
                    [Type::of(Kinds::INT).negative_only_if(may_be_negative), self.items(first)];
                self.holding_tuples(kinds, call.id, &fields)
            }
            Flow::Zip => {
                let fields: Vec<Type> =
                    bound.positional().iter().map(|&each| self.items(each)).collect();
                self.holding_tuples(kinds, call.id, &fields)
            }
            Flow::Extreme => match bound.positional() {
                &[only] => {
                    let item = self.items(only);
                    self.join(item, default.unwrap_or_default())
                }
                several => several.iter().fold(Type::default(), |all, &each| self.join(all, each)),
            },
            Flow::Sum => {
                let (items, start) = (self.items(first), bound.given("start"));
                let all = items.kinds | start.map_or(Kinds::INT, |start| start.kinds);
                if !(all - Kinds::NUMBER).is_empty() {
                    return self.call_unknown(Type::default(), call);
                }
                Type::of(start.map_or(Kinds::INT, |start| start.kinds) | arithmetic(all))
            }
            Flow::Numeric => self.numeric_result(bound).opened(true),
        }
    }

    fn holding_tuples(&mut self, kinds: Kinds, site: ExprId, fields: &[Type]) -> Type {
        let tuple = self.heap.container(Kinds::TUPLE, site, 1);
        for (position, &field) in fields.iter().enumerate() {
            self.heap.store(self.symbols, tuple, Part::Field(position), field);
        }
        self.holding(kinds, site, tuple)
    }

    fn numeric_result(&mut self, bound: &Bound) -> Type {
        let number = arithmetic(bound.first().kinds);
        match (bound.name, bound.given("ndigits")) {
            ("abs", _) => Type::of(number),
            ("round" | "floor" | "ceil" | "trunc", None) => Type::of(Kinds::INT),
            ("round", Some(digits)) => {
                Type::of(number | Kinds::INT.when(digits.kinds.may_be(Kinds::NONE)))
            }
            ("divmod", _) => {
                let both =
                    Type::of(number | arithmetic(bound.given("right").unwrap_or_default().kinds));
                self.holding(Kinds::TUPLE, bound.call.id, both)
            }
            _ if bound.given("mod").is_some_and(|modulus| modulus.kinds.is(Kinds::INTEGER)) => {
                Type::of(Kinds::INT)
            }
            _ => Type::of(Kinds::INT | Kinds::FLOAT),
        }
    }
}

/// What arithmetic makes of the numbers among these types: a Bool becomes an Int.
fn arithmetic(kinds: Kinds) -> Kinds {
    Kinds::INT.when(kinds.may_be(Kinds::INTEGER)) | kinds & Kinds::FLOAT
}
