//! Built-ins that use up an iterable, as loops in the caller's frame.
//!
//! `sum(x * x for x in xs)` and `list(map(int, words))` then make no iterator and no list in
//! between, and `max(rows, key=score)` calls `score` directly.

use super::Lowering;
use super::cursors::Item;
use super::values::{Operand, or_any};
use crate::ir::Type;
use crate::python::kinds::Kinds;
use crate::python::syntax::ast::{
    Argument, BinaryOperator, Collection, Comparison, ExprId, ExprKind,
};

impl Lowering<'_, '_> {
    /// The call of a built-in as a loop, if it is one of those and that saves something.
    pub fn reduce(&mut self, call: ExprId, written: &[Argument]) -> Option<Operand> {
        let is_key = |key: &Argument| key.keyword.is_some_and(|it| &self.ast.names[it.0] == "key");
        let (iterable, key) = match written {
            [first] => (first, None),
            [first, key] if is_key(key) && self.is_callback(key.value) => (first, Some(key.value)),
            _ => return None,
        };
        let &Argument { keyword: None, value: iterable } = iterable else { return None };
        let is_lazy = self.inline_generator(iterable).is_some() || self.has_lazy_cursor(iterable);
        Some(match self.symbols.called_name(self.ast, call) {
            _ if matches!(self.ast[iterable], ExprKind::Starred(_)) => return None,
            name @ ("min" | "max") if self.optimize && (is_lazy || key.is_some()) => {
                self.extreme(call, name, iterable, key)
            }
            _ if !is_lazy || key.is_some() => return None,
            "sum" => self.sum(call, iterable),
            name @ ("any" | "all") => self.search_for_truth(iterable, name == "any"),
            "list" => self.gather(Collection::List, iterable),
            "set" => self.gather(Collection::Set, iterable),
            "dict" if matches!(self.plain_call(iterable), Some(("zip", two)) if two.len() == 2) => {
                self.gather(Collection::Dict, iterable)
            }
            _ => return None,
        })
    }

    /// Hands `consume` each item of a generator that runs in this frame, or of any other iterable.
    fn for_each_item(&mut self, iterable: ExprId, consume: &mut dyn FnMut(&mut Self, Item)) {
        match self.inline_generator(iterable) {
            Some(whole) => self.for_each_element(iterable, whole, &mut |this, _, item| {
                consume(this, Item::One(item))
            }),
            None => {
                let cursor = self.cursor(iterable);
                self.exhaust(&cursor, iterable, consume);
            }
        }
    }

    fn gather(&mut self, collection: Collection, iterable: ExprId) -> Operand {
        let result = self.new_collection(collection);
        self.for_each_item(iterable, &mut |this, mut item| {
            let key = match &mut item {
                Item::Tuple(pair) if collection == Collection::Dict => {
                    let key = pair.remove(0);
                    item = pair.remove(0);
                    Some(this.whole_item(key))
                }
                _ => None,
            };
            let element = this.whole_item(item);
            this.add_element(result, key, element);
        });
        result
    }

    fn sum(&mut self, call: ExprId, iterable: ExprId) -> Operand {
        let (kinds, zero) = (or_any(self.facts.types[call].kinds), self.integer(0));
        let (slot, zero) = (self.slot(Type::DYNAMIC, "sum.addr"), self.boxed(zero));
        self.store(zero, slot);
        self.for_each_item(iterable, &mut |this, item| {
            let element = this.whole_item(item);
            let total = Operand::new(this.load(Type::DYNAMIC, slot), kinds);
            let total = this.arithmetic(BinaryOperator::Add, false, total, element, kinds);
            let total = this.boxed(total);
            this.store(total, slot);
        });
        Operand::new(self.load(Type::DYNAMIC, slot), kinds)
    }

    /// `any` or `all`: the first item with the `deciding` truth gives the answer.
    fn search_for_truth(&mut self, iterable: ExprId, deciding: bool) -> Operand {
        let mut merge = self.start_merge("decided", Kinds::BOOL);
        self.for_each_item(iterable, &mut |this, item| {
            let element = this.whole_item(item);
            let (truth, answer) = (this.truth(element), this.boolean(deciding));
            this.decide(&mut merge, answer, truth, deciding);
        });
        let answer = self.boolean(!deciding);
        self.finish_merge(merge, answer, "answer")
    }

    /// `min` or `max`. Of equal items, the first wins.
    fn extreme(
        &mut self,
        call: ExprId,
        name: &str,
        iterable: ExprId,
        key: Option<ExprId>,
    ) -> Operand {
        let (ty, absent) = (self.facts.types[call], self.absent());
        let slots = ["best.addr", "best_rank.addr"].map(|name| self.slot(Type::DYNAMIC, name));
        slots.iter().for_each(|&slot| self.store(absent.value, slot));
        let beats = if name == "min" { Comparison::Less } else { Comparison::Greater };
        let consider = |this: &mut Self, item: Operand, rank: Operand| {
            let [later, better, next] = ["later", "better", "next"].map(|name| this.block(name));
            let to_beat = Operand { value: this.load(Type::DYNAMIC, slots[1]), ..rank };
            let is_later = this.at_node(call).is_present(to_beat, "is_later");
            this.branch(is_later, later, better);
            this.switch_to(later);
            let is_better = this.ordering(beats, rank, to_beat);
            this.branch_by(is_better, better, next);
            this.switch_to(better);
            for (value, slot) in [item, rank].into_iter().zip(slots) {
                let value = this.boxed(value);
                this.store(value, slot);
            }
            this.enter(next);
        };
        if let Some(key) = key {
            let (cursor, key) = (self.cursor(iterable), self.callback(key));
            self.exhaust(&cursor, call, &mut |this, item| {
                let item = this.whole_item(item).typed(ty);
                let rank = this.call_back(&key, item);
                consider(this, item, rank);
            });
        } else {
            self.for_each_item(iterable, &mut |this, item| {
                let item = this.whole_item(item).typed(ty);
                consider(this, item, item);
            });
        }
        let best = Operand::new(self.at_node(call).load(Type::DYNAMIC, slots[0]), Kinds::ANY);
        let has_items = self.is_present(best, "has_items");
        let message = [name, "() arg is an empty sequence"].concat();
        self.or_raise(has_items, "empty", "py_ValueError", &message);
        best
    }
}
