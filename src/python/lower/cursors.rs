//! A *cursor* is the state of an iteration: for most things a counter in the frame, and no object.
//!
//! `for i, x in enumerate(items)` nests one cursor in another, and never makes the pair.

use super::Lowering;
use super::callbacks::Callback;
use super::layouts::{Field, Region};
use super::values::Operand;
use crate::ir::{self, BinaryOp, Intrinsic, Predicate, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::syntax::ast::{ExprId, ExprKind};

/// `counter` and `index` are slots.
pub enum Cursor {
    /// `range` with a constant step.
    Counting {
        counter: Value,
        stop: Value,
        step: i64,
    },
    /// `reversed` of a range with a step of 1, or of a list if there is one. The counter stands
    /// just after the next item.
    Backwards {
        counter: Value,
        start: Value,
        list: Option<Value>,
    },
    /// Any range: the number of items left is counted apart.
    Striding {
        counter: Value,
        left: Value,
        step: Value,
    },
    /// A list, a tuple or an ASCII string, if `is_indexed` holds; otherwise an iterator.
    Indexing {
        subject: Operand,
        kind: Kinds,
        is_indexed: Option<Value>,
        index: Value,
    },
    Entries(Entries),
    Iterator(Operand),
    /// Several in step, as for `zip` and `enumerate`.
    Together(Vec<Cursor>),
    Mapped(Callback, Box<Cursor>),
    Filtered(Callback, Box<Cursor>),
}

/// A walk over the entries of a dict. `index` and `left` are slots.
#[derive(Clone, Copy)]
pub struct Entries {
    dict: Value,
    length: Value,
    index: Value,
    left: Value,
    /// What is wanted of each entry: 0 for the key, 1 for the value.
    parts: &'static [usize],
}

/// What a cursor gives. A tuple is left in pieces, in case it is unpacked at once.
pub enum Item {
    One(Operand),
    Tuple(Vec<Item>),
}

impl<'a> Lowering<'a, '_> {
    pub fn whole_item(&mut self, item: Item) -> Operand {
        match item {
            Item::One(value) => value,
            Item::Tuple(items) => {
                let items: Vec<Operand> =
                    items.into_iter().map(|item| self.whole_item(item)).collect();
                self.new_tuple(&items)
            }
        }
    }

    fn counter(&mut self, start: Value, name: &'static str) -> Value {
        let slot = self.slot(Type::I64, name);
        self.store(start, slot);
        slot
    }

    fn index_from_zero(&mut self) -> Value {
        let zero = self.int(Type::I64, 0);
        self.counter(zero, "index.addr")
    }

    /// The name and arguments of a call of a built-in that has no keyword and no star.
    pub fn plain_call(&self, call: ExprId) -> Option<(&'a str, Vec<ExprId>)> {
        let ExprKind::Call(_, arguments) = &self.ast[call] else { return None };
        let values: Vec<ExprId> = arguments.iter().map(|each| each.value).collect();
        let is_plain =
            arguments.iter().all(|each| each.keyword.is_none()) && !self.ast.has_starred(&values);
        is_plain.then(|| (self.symbols.called_name(self.ast, call), values))
    }

    /// For `dict.keys()` and the like, the dict and the parts of its entries.
    fn dict_view(&self, call: ExprId) -> Option<(ExprId, &'static [usize])> {
        let ExprKind::MethodCall(dict, name, ref arguments) = self.ast[call] else { return None };
        let parts: &[usize] = match &self.ast.names[name] {
            "keys" => &[0],
            "values" => &[1],
            "items" => &[0, 1],
            _ => return None,
        };
        let kinds = self.facts.types[dict].kinds;
        let has_namesake = kinds != Kinds::DICT && self.symbols.attributes.contains_key(&name);
        let is_view = kinds.may_be(Kinds::DICT) && !has_namesake && arguments.is_empty();
        (self.optimize && is_view).then_some((dict, parts))
    }

    /// The receiver of such a call. Anything but a dict makes it fail.
    fn viewed_dict(&mut self, call: ExprId, dict: ExprId) -> Operand {
        let (dict, mut paths) = (self.operand(dict, call), self.paths(Kinds::DICT));
        self.attempt(&mut paths, &[(dict, Kinds::DICT)]);
        self.fail_otherwise(&mut paths, |this| this.link(call, dict));
        dict
    }

    /// Whether an expression makes an iterator or a view, which its cursor does without.
    pub fn has_lazy_cursor(&self, iterable: ExprId) -> bool {
        let name = self.symbols.called_name(self.ast, iterable);
        self.optimize && matches!(name, "map" | "filter" | "zip" | "enumerate" | "reversed")
            || self.dict_view(iterable).is_some()
    }

    pub fn cursor(&mut self, iterable: ExprId) -> Cursor {
        if let Some((name, arguments)) = self.plain_call(iterable)
            && let Some(cursor) = self.cursor_of_builtin(iterable, name, &arguments)
        {
            return cursor;
        }
        if let Some((dict, parts)) = self.dict_view(iterable) {
            let dict = self.viewed_dict(iterable, dict);
            return self.entries(dict, parts);
        }
        let subject =
            if self.optimize { self.read_only(iterable) } else { self.expression(iterable) };
        self.at_node(iterable);
        self.cursor_over(subject)
    }

    fn cursor_of_builtin(
        &mut self,
        call: ExprId,
        name: &str,
        arguments: &[ExprId],
    ) -> Option<Cursor> {
        let is_integer = |at: &ExprId| self.facts.types[*at].kinds.is(Kinds::INTEGER);
        Some(match (name, arguments) {
            ("range", [_] | [_, _]) => self.counting(call, arguments, 1),
            ("range", [_, _, step])
                if let ExprKind::Int(step) = self.ast[*step]
                    && step != 0 =>
            {
                self.counting(call, &arguments[..2], step)
            }
            ("reversed", &[sequence]) if self.optimize => self.backwards(sequence)?,
            ("enumerate", [items, start @ ..])
                if start.len() < 2 && start.iter().all(is_integer) =>
            {
                let items = self.cursor(*items);
                let start = start.first().map(|&start| self.expression(start));
                let start = start.map_or(self.int(Type::I64, 0), |start| self.payload(start));
                let (counter, stop) =
                    (self.counter(start, "count.addr"), self.int(Type::I64, i64::MAX));
                Cursor::Together(vec![Cursor::Counting { counter, stop, step: 1 }, items])
            }
            ("zip", [_, ..]) => {
                Cursor::Together(arguments.iter().map(|&each| self.cursor(each)).collect())
            }
            ("map" | "filter", &[function, items]) if self.is_callback(function) => {
                let wrap = if name == "map" { Cursor::Mapped } else { Cursor::Filtered };
                wrap(self.callback(function), Box::new(self.cursor(items)))
            }
            _ => return None,
        })
    }

    /// The start and stop of `range(bounds…)`.
    fn range_bounds(&mut self, call: ExprId, bounds: &[ExprId]) -> (Value, Value) {
        let bounds = self.expressions(bounds);
        self.at_node(call);
        let mut bounds: Vec<Value> = bounds.into_iter().map(|bound| self.as_index(bound)).collect();
        let (stop, start) = (bounds.remove(bounds.len() - 1), bounds.pop());
        (start.unwrap_or_else(|| self.int(Type::I64, 0)), stop)
    }

    fn counting(&mut self, call: ExprId, bounds: &[ExprId], step: i64) -> Cursor {
        let (start, stop) = self.range_bounds(call, bounds);
        Cursor::Counting { counter: self.counter(start, "counter.addr"), stop, step }
    }

    fn backwards(&mut self, sequence: ExprId) -> Option<Cursor> {
        let ((start, stop), list) = match self.plain_call(sequence) {
            Some(("range", bounds)) if matches!(bounds.len(), 1 | 2) => {
                (self.range_bounds(sequence, &bounds), None)
            }
            _ if self.facts.types[sequence].kinds == Kinds::LIST => {
                let list = self.expression(sequence);
                let list = self.pointer(list);
                ((self.int(Type::I64, 0), self.length_of(list, Kinds::LIST)), Some(list))
            }
            _ => return None,
        };
        Some(Cursor::Backwards { counter: self.counter(stop, "counter.addr"), start, list })
    }

    fn as_index(&mut self, bound: Operand) -> Value {
        let mut paths = self.paths(Kinds::INT);
        if self.attempt(&mut paths, &[(bound, Kinds::INTEGER)]) {
            let value = self.payload(bound);
            self.arrive(&mut paths, Operand::new(value, Kinds::INT));
        }
        self.otherwise(paths, |this| this.runtime("index", &[bound])).value
    }

    fn entries(&mut self, dict: Operand, parts: &'static [usize]) -> Cursor {
        let dict = self.pointer(dict);
        let length = self.load_field(dict, Field::DICT_LENGTH);
        let (index, left) = (self.index_from_zero(), self.counter(length, "left.addr"));
        Cursor::Entries(Entries { dict, length, index, left, parts })
    }

    fn cursor_over(&mut self, subject: Operand) -> Cursor {
        self.note_types(&[subject]);
        let kind = match subject.kinds {
            Kinds::RANGE => {
                let range = self.pointer(subject);
                let fields = [Field::RANGE_START, Field::RANGE_LENGTH, Field::RANGE_STEP];
                let [start, length, step] = fields.map(|field| self.load_field(range, field));
                let (counter, left) =
                    (self.counter(start, "counter.addr"), self.counter(length, "left.addr"));
                return Cursor::Striding { counter, left, step };
            }
            kind @ (Kinds::LIST | Kinds::TUPLE) => {
                return Cursor::Indexing {
                    subject,
                    kind,
                    is_indexed: None,
                    index: self.index_from_zero(),
                };
            }
            Kinds::DICT if self.optimize => return self.entries(subject, &[0]),
            Kinds::STRING if self.optimize => Kinds::STRING,
            kinds if kinds.may_be(Kinds::LIST) && self.optimize => Kinds::LIST,
            _ => return Cursor::Iterator(self.runtime("iter", &[subject])),
        };
        let is_indexed = match kind {
            Kinds::STRING => self.is_ascii(subject),
            _ => self.has_tag(subject, kind),
        };
        let mut paths = self.paths(Kinds::ANY);
        self.require(&mut paths, is_indexed);
        self.arrive(&mut paths, subject);
        let subject = self.otherwise(paths, |this| this.runtime("iter", &[subject]));
        Cursor::Indexing {
            subject,
            kind,
            is_indexed: Some(is_indexed),
            index: self.index_from_zero(),
        }
    }

    /// Goes on if `left predicate right`, and otherwise to `ended`.
    fn continue_while(
        &mut self,
        predicate: Predicate,
        left: Value,
        right: Value,
        ended: ir::Block,
    ) {
        let has_next = self.compare(predicate, left, right);
        self.name(has_next, "has_next");
        self.continue_if(has_next, ended);
    }

    fn continue_if(&mut self, condition: Value, otherwise: ir::Block) {
        let body = self.block("for_body");
        self.branch(condition, body, otherwise);
        self.switch_to(body);
    }

    fn current(&mut self, slot: Value, name: &'static str) -> Value {
        let value = self.load(Type::I64, slot);
        self.name(value, name)
    }

    fn step(&mut self, slot: Value, current: Value, step: i64) {
        let next = self.plus(current, step);
        self.name(next, "next");
        self.store(next, slot);
    }

    /// A step of more than one may overflow on its way past `stop`.
    fn stride(&mut self, slot: Value, current: Value, step: i64, stop: Value) {
        let step = self.int(Type::I64, step);
        let checked = self.intrinsic(Intrinsic::AddWithOverflow, &[current, step]);
        let (sum, overflows) = (self.extract(checked, 0), self.extract(checked, 1));
        let next = self.select(overflows, stop, sum);
        self.name(next, "next");
        self.store(next, slot);
    }

    /// The next item. If there is none, control goes to `ended`.
    pub fn advance(&mut self, cursor: &Cursor, ended: ir::Block) -> Item {
        Item::One(match *cursor {
            Cursor::Counting { counter, stop, step } => {
                let current = self.current(counter, "counter");
                self.continue_while(
                    if step > 0 { Predicate::SLt } else { Predicate::SGt },
                    current,
                    stop,
                    ended,
                );
                match step {
                    1 | -1 => self.step(counter, current, step),
                    _ => self.stride(counter, current, step, stop),
                }
                Operand::new(current, Kinds::INT)
            }
            Cursor::Backwards { counter, start, list } => {
                let after = self.current(counter, "counter");
                self.continue_while(Predicate::SGt, after, start, ended);
                let current = self.plus(after, -1);
                self.store(current, counter);
                let Some(list) = list else { return Item::One(Operand::new(current, Kinds::INT)) };
                // The list may have shrunk.
                let length = self.length_of(list, Kinds::LIST);
                self.continue_while(Predicate::SLt, current, length, ended);
                self.item_at(list, Kinds::LIST, current)
            }
            Cursor::Striding { counter, left, step } => {
                let (remaining, zero) = (self.current(left, "left"), self.int(Type::I64, 0));
                self.continue_while(Predicate::Ne, remaining, zero, ended);
                self.step(left, remaining, -1);
                let current = self.current(counter, "counter");
                let next = self.binary(BinaryOp::Add, current, step);
                self.store(next, counter);
                Operand::new(current, Kinds::INT)
            }
            Cursor::Indexing { subject, kind, is_indexed, index } => {
                let mut paths = self.paths(if kind == Kinds::STRING { kind } else { Kinds::ANY });
                is_indexed.into_iter().for_each(|is_indexed| self.require(&mut paths, is_indexed));
                let (sequence, current) = (self.pointer(subject), self.current(index, "index"));
                let length = self.length_of(sequence, kind);
                self.continue_while(Predicate::SLt, current, length, ended);
                self.step(index, current, 1);
                let item = self.item_at(sequence, kind, current);
                self.arrive(&mut paths, item);
                self.otherwise(paths, |this| this.next_of(subject, ended))
            }
            Cursor::Entries(entries) => return self.next_entry(entries, ended),
            Cursor::Iterator(iterator) => self.next_of(iterator, ended),
            Cursor::Together(ref cursors) => {
                return Item::Tuple(
                    cursors.iter().map(|cursor| self.advance(cursor, ended)).collect(),
                );
            }
            Cursor::Mapped(ref function, ref items) => {
                let item = self.advance(items, ended);
                let item = self.whole_item(item);
                self.call_back(function, item)
            }
            Cursor::Filtered(ref test, ref items) => {
                let search = self.block("filter");
                self.enter(search);
                let item = self.advance(items, ended);
                let item = self.whole_item(item);
                let answer = self.call_back(test, item);
                let is_accepted = self.truth(answer);
                self.continue_if(is_accepted, search);
                item
            }
        })
    }

    fn next_of(&mut self, iterator: Operand, ended: ir::Block) -> Operand {
        let item = self.runtime("advance", &[iterator]);
        let has_next = self.is_present(item, "has_next");
        self.continue_if(has_next, ended);
        item
    }

    fn require_unchanged(&mut self, is_unchanged: Value, message: &str) {
        self.or_raise(is_unchanged, "dict_changed", "py_RuntimeError", message);
    }

    fn next_entry(&mut self, entries: Entries, ended: ir::Block) -> Item {
        let Entries { dict, length, index, left, parts } = entries;
        let now = self.load_field(dict, Field::DICT_LENGTH);
        let is_unchanged = self.compare(Predicate::Eq, now, length);
        self.require_unchanged(is_unchanged, "dictionary changed size during iteration");
        let search = self.block("next_entry");
        self.enter(search);
        let (current, used) =
            (self.current(index, "index"), self.load_field(dict, Field::DICT_USED));
        self.continue_while(Predicate::SLt, current, used, ended);
        self.step(index, current, 1);
        let (entries, first) = (
            self.load_field(dict, Field::DICT_ENTRIES),
            self.binary(BinaryOp::Add, current, current),
        );
        let entry = self.item_address(Type::DYNAMIC, entries, first);
        let halves = [0, 1].map(|half| {
            let address = self.nth_address(Type::DYNAMIC, entry, half);
            self.load_value(Region::Runtime, address, ["key", "value"][half])
        });
        let is_live = self.is_present(halves[0], "is_live");
        self.continue_if(is_live, search);
        let remaining = self.current(left, "left");
        let is_expected = self.compare_with(Predicate::Ne, remaining, 0);
        self.require_unchanged(is_expected, "dictionary keys changed during iteration");
        self.step(left, remaining, -1);
        match *parts {
            [only] => Item::One(halves[only]),
            _ => Item::Tuple(halves.map(Item::One).into()),
        }
    }
}
