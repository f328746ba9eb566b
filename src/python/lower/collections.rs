//! Displays and comprehensions. A comprehension is a loop in the frame where it stands:
//!
//! ```text
//! [f(x) for x in xs if p(x)]      result = []
//!                                 for x in xs:
//!                                     if p(x): result.append(f(x))
//! ```

use super::Lowering;
use super::cursors::Cursor;
use super::values::Operand;
use crate::ir::Block;
use crate::python::kinds::Kinds;
use crate::python::symbols::ScopeKind;
use crate::python::syntax::ast::{Collection, Comprehension, ExprId, ExprKind};

/// A longer display is built an item at a time, so that its values need not all wait in the frame.
const MOST_ITEMS_AT_ONCE: usize = 16;

impl<'a> Lowering<'a, '_> {
    /// Adds an item to a list, or all the items of `*iterable`.
    pub fn extend(&mut self, list: Operand, item: ExprId, whole: ExprId) {
        let (entry, value) = match self.ast[item] {
            ExprKind::Starred(iterable) => ("list_extend", iterable),
            _ => ("list_append", item),
        };
        let value = self.operand(value, whole);
        self.runtime(entry, &[list, value]);
    }

    pub fn display(&mut self, id: ExprId, collection: Collection, items: &[ExprId]) -> Operand {
        let is_long = items.len() > MOST_ITEMS_AT_ONCE;
        let list = if items.iter().all(|&item| self.ast.is_literal(item))
            && (is_long || collection == Collection::Tuple)
        {
            let symbol = self.static_tuple(&items.iter().copied().map(Some).collect::<Vec<_>>());
            let tuple = Operand::new(self.address(symbol), Kinds::TUPLE);
            if collection == Collection::Tuple {
                return tuple;
            }
            self.runtime("list", &[tuple]).only(Kinds::LIST)
        } else if is_long || self.ast.has_starred(items) {
            let list = self.new_list(&[]);
            items.iter().for_each(|&item| self.extend(list, item, id));
            list
        } else {
            let items = self.expressions(items);
            self.at_node(id);
            if collection == Collection::Tuple {
                return self.new_tuple(&items);
            }
            self.new_list(&items)
        };
        match collection {
            Collection::Tuple => self.runtime("tuple", &[list]).only(Kinds::TUPLE),
            Collection::Set => self.runtime("set", &[list]).only(Kinds::SET),
            _ => list,
        }
    }

    /// An operand that is only read, for which a list display may as well be a tuple.
    pub fn read_only(&mut self, id: ExprId) -> Operand {
        match &self.ast[id] {
            ExprKind::Display(Collection::List, items) => {
                self.display(id, Collection::Tuple, items)
            }
            _ => self.expression(id),
        }
    }

    pub fn dict_display(&mut self, id: ExprId, pairs: &[(ExprId, ExprId)]) -> Operand {
        let dict = self.runtime("dict_new", &[]);
        for &(key, value) in pairs {
            let (key, value) = (self.expression(key), self.operand(value, id));
            self.add_to_dict(dict, key, value);
        }
        dict
    }

    pub fn comprehension(&mut self, id: ExprId, whole: &Comprehension) -> Operand {
        let scope = self.symbols.comprehension_scopes[&id];
        if let ScopeKind::Generator(_) = self.symbols.scopes[scope].kind {
            let iterable = self.operand(whole.clauses[0].iterable, id);
            let iterator = self.runtime("iter", &[iterable]);
            self.open_scope(scope);
            self.store_variable(self.symbols.iterators[&id][0], iterator);
            let step = self.make_closure(scope, None);
            return self.runtime("generator_new", &[step]);
        }
        let result = self.new_collection(whole.collection);
        self.for_each_element(id, whole, &mut |this, key, element| {
            this.add_element(result, key, element)
        });
        result
    }

    /// An empty dict or set, or else a list.
    pub fn new_collection(&mut self, collection: Collection) -> Operand {
        match collection {
            Collection::Dict => self.runtime("dict_new", &[]),
            Collection::Set => self.runtime("set_new", &[]),
            _ => self.new_list(&[]),
        }
    }

    /// Only a dict's elements have keys.
    pub fn add_element(&mut self, collection: Operand, key: Option<Operand>, element: Operand) {
        match key {
            Some(key) => self.add_to_dict(collection, key, element),
            None if collection.kinds == Kinds::SET => {
                _ = self.find_in_set(collection, element, true)
            }
            None => self.append(collection, element),
        }
    }

    /// Whether the item was a member.
    pub fn find_in_set(&mut self, set: Operand, item: Operand, is_adding: bool) -> Operand {
        let is_adding = self.integer(is_adding.into());
        self.runtime("set_find", &[set, item, is_adding])
    }

    fn filter(&mut self, conditions: &[ExprId], rejected: Block) {
        for &condition in conditions {
            let accepted = self.block("accepted");
            self.branch_on(condition, accepted, rejected);
            self.switch_to(accepted);
        }
    }

    /// Runs a comprehension's loops, and hands each key and element to `consume`.
    pub fn for_each_element(
        &mut self,
        id: ExprId,
        whole: &Comprehension,
        consume: &mut dyn FnMut(&mut Self, Option<Operand>, Operand),
    ) {
        self.open_scope(self.symbols.comprehension_scopes[&id]);
        let mut open = Vec::new();
        for clause in &whole.clauses {
            let cursor = self.cursor(clause.iterable);
            self.open_repetitions += 1;
            let (head, ended) = self.start_loop(&cursor, clause.target, clause.iterable);
            self.filter(&clause.conditions, head);
            open.push((head, ended));
        }
        let key = whole.key.map(|key| self.expression(key));
        let element = self.operand(whole.element, id);
        consume(self, key, element);
        for (head, ended) in open.into_iter().rev() {
            self.jump(head);
            self.switch_to(ended);
            self.open_repetitions -= 1;
        }
    }

    /// The generator that an expression is, if it runs in this frame.
    pub fn inline_generator(&self, id: ExprId) -> Option<&'a Comprehension> {
        let ExprKind::Comprehension(whole) = &self.ast[id] else { return None };
        let scope = &self.symbols.scopes[self.symbols.comprehension_scopes[&id]];
        let has_frame = matches!(scope.kind, ScopeKind::Generator(_));
        (whole.collection == Collection::Generator && !has_frame).then_some(whole)
    }

    /// One step of a generator: its next element, or no value at its end. The iterators of its
    /// clauses live in cells, so each step resumes at the innermost loop once that has begun.
    pub fn generator_step(&mut self, id: ExprId) -> Operand {
        let ExprKind::Comprehension(whole) = &self.ast[id] else {
            unreachable!("it is a generator")
        };
        let iterators = &self.symbols.iterators[&id];
        let heads: Vec<Block> = whole.clauses.iter().map(|_| self.block("for")).collect();
        let (exhausted, last) = (self.block("exhausted"), heads.len() - 1);
        if last > 0 {
            let innermost = self.load_variable(iterators[last]);
            let has_begun = self.is_present(innermost, "has_begun");
            self.branch(has_begun, heads[last], heads[0]);
        }
        for (index, clause) in whole.clauses.iter().enumerate() {
            if index > 0 {
                let iterable = self.operand(clause.iterable, clause.iterable);
                let iterator = self.runtime("iter", &[iterable]);
                self.store_variable(iterators[index], iterator);
            }
            self.enter(heads[index]);
            let cursor = Cursor::Iterator(self.load_variable(iterators[index]));
            let item = self.advance(&cursor, if index > 0 { heads[index - 1] } else { exhausted });
            self.assign_item(clause.target, item);
            self.filter(&clause.conditions, heads[index]);
        }
        let (mut merge, element) =
            (self.start_merge("yield", Kinds::ANY), self.operand(whole.element, id));
        self.reach(&mut merge, element);
        self.switch_to(exhausted);
        let absent = self.absent();
        self.finish_merge(merge, absent, "element")
    }
}
