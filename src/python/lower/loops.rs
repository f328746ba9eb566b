//! `while` and `for`. A `for` takes its items from a [`Cursor`].

use super::cursors::{Cursor, Item};
use super::{LoopExits, Lowering};
use crate::ir;
use crate::python::syntax::ast::{Block, ExprId, ExprKind};

impl Lowering<'_, '_> {
    pub fn while_loop(&mut self, condition: ExprId, body: &Block, otherwise: &Block) {
        let (head, first, ended) =
            (self.block("while"), self.block("while_body"), self.block("while_end"));
        self.enter(head);
        self.open_repetitions += 1;
        self.branch_on(condition, first, ended);
        self.open_repetitions -= 1;
        self.switch_to(first);
        self.loop_body(condition, head, body, ended, otherwise);
    }

    pub fn for_loop(&mut self, target: ExprId, iterable: ExprId, body: &Block, otherwise: &Block) {
        let cursor = self.cursor(iterable);
        let (head, ended) = self.start_loop(&cursor, target, iterable);
        self.loop_body(iterable, head, body, ended, otherwise);
    }

    /// Takes the next item into `target`. Returns the loop's head, and the block for when it ends.
    pub fn start_loop(
        &mut self,
        cursor: &Cursor,
        target: ExprId,
        iterable: ExprId,
    ) -> (ir::Block, ir::Block) {
        let (head, ended) = (self.block("for"), self.block("for_end"));
        self.at_node(iterable).enter(head);
        let item = self.advance(cursor, ended);
        self.assign_item(target, item);
        (head, ended)
    }

    fn loop_body(
        &mut self,
        header: ExprId,
        head: ir::Block,
        body: &Block,
        ended: ir::Block,
        otherwise: &Block,
    ) {
        let end = if otherwise.is_empty() { ended } else { self.block("after_loop") };
        self.loops.push(LoopExits { depth: self.emitter.depth(), next: head, end });
        self.statements(body);
        self.loops.pop();
        self.at_node(header).jump(head);
        self.switch_to(ended);
        if !otherwise.is_empty() {
            self.statements(otherwise);
            self.enter(end);
        }
    }

    pub fn assign_item(&mut self, target: ExprId, item: Item) {
        match (&self.ast[target], item) {
            (ExprKind::Display(_, targets), Item::Tuple(items))
                if targets.len() == items.len() && !self.ast.has_starred(targets) =>
            {
                targets
                    .iter()
                    .zip(items)
                    .for_each(|(&target, item)| self.assign_item(target, item));
            }
            (_, item) => {
                let value = self.whole_item(item).typed(self.facts.types[target]);
                self.assign(target, value);
            }
        }
    }

    /// A loop with no statements of its own, which hands each item to `consume`.
    pub fn exhaust(
        &mut self,
        cursor: &Cursor,
        at: ExprId,
        consume: &mut dyn FnMut(&mut Self, Item),
    ) {
        let (head, ended) = (self.block("for"), self.block("for_end"));
        self.at_node(at).enter(head);
        self.open_repetitions += 1;
        let item = self.advance(cursor, ended);
        consume(self, item);
        self.open_repetitions -= 1;
        self.jump(head);
        self.switch_to(ended);
    }
}
