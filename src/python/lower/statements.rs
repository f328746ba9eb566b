//! Statements, and the targets of assignments.

use super::Lowering;
use super::layouts::{Field, Region};
use super::values::Operand;
use crate::ir::Type;
use crate::python::kinds::Kinds;
use crate::python::library;
use crate::python::syntax::ast::*;

impl Lowering<'_, '_> {
    pub fn statements(&mut self, block: &[Statement]) {
        for statement in block {
            if !self.is_terminated() {
                self.overflow = None;
                self.emitter.statement(statement.span);
                self.lower_statement(statement);
                self.overflow = None;
            }
        }
    }

    fn lower_statement(&mut self, statement: &Statement) {
        match &statement.kind {
            // A docstring needs no code.
            StatementKind::Expression(value) if self.ast.is_literal(*value) => {}
            StatementKind::Expression(value) => _ = self.expression(*value),
            StatementKind::Assign { targets, value } => self.assignment(targets, *value),
            StatementKind::Update { target, operator, value } => {
                self.update(statement, *target, *operator, *value);
            }
            StatementKind::Delete(targets) => {
                targets.iter().for_each(|&target| self.delete(target))
            }
            StatementKind::Pass | StatementKind::Global(_) | StatementKind::Nonlocal(_) => {}
            StatementKind::Break | StatementKind::Continue => {
                let exits = self.loops[self.loops.len() - 1];
                let is_break = matches!(statement.kind, StatementKind::Break);
                self.leave(exits.depth, if is_break { exits.end } else { exits.next });
            }
            StatementKind::Return(value) => {
                let value = self.expression_or_none(*value);
                self.at(statement.span);
                self.return_value(value);
            }
            StatementKind::Raise { exception, cause } => self.raise(statement, *exception, *cause),
            StatementKind::Assert { condition, message } => {
                let (holds, fails) =
                    (self.block("assertion_holds"), self.cold_block("assertion_fails"));
                self.branch_on(*condition, holds, fails);
                self.switch_to(fails);
                let message = self.expression_or_absent(*message);
                self.at(statement.span);
                self.runtime("raise_assertion", &[message]);
                self.switch_to(holds);
            }
            StatementKind::Import(imports) => imports.iter().for_each(|import| self.import(import)),
            StatementKind::If { arms, otherwise } => self.if_statement(arms, otherwise),
            StatementKind::While { condition, body, otherwise } => {
                self.while_loop(*condition, body, otherwise)
            }
            StatementKind::For { target, iterable, body, otherwise } => {
                self.for_loop(*target, *iterable, body, otherwise);
            }
            StatementKind::Try(parts) => self.try_statement(statement, parts),
            &StatementKind::Function(id) => {
                let name = self.ast.functions[id].name.expect("a `def` has a name");
                self.define_name(name, |this| this.make_function(id));
            }
            StatementKind::Class(id) => self.class_statement(*id),
        }
    }

    fn import(&mut self, import: &Import) {
        let (names, Some(target)) = (&self.ast.names, import.target) else { return };
        let member = import
            .member
            .and_then(|(name, _)| library::member(&names[import.module.0], &names[name]));
        self.define_name(target, |this| match member {
            Some(member) => this.builtin_value(member),
            None => this.none(),
        });
    }

    fn if_statement(&mut self, arms: &[(ExprId, Block)], otherwise: &Block) {
        let end = self.block("end_if");
        for (index, (condition, body)) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len() && otherwise.is_empty();
            let (then, next) = (self.block("then"), if is_last { end } else { self.block("else") });
            self.branch_on(*condition, then, next);
            self.switch_to(then);
            self.statements(body);
            self.jump(end);
            self.switch_to(next);
        }
        if !otherwise.is_empty() {
            self.statements(otherwise);
            self.enter(end);
        }
    }

    fn assignment(&mut self, targets: &[ExprId], value: ExprId) {
        if let Some((name, addition)) = self.symbols.addition_to_itself(self.ast, targets, value)
            && self.append_to_string(name, self.facts.types[name].kinds, addition)
        {
            return;
        }
        if let Some((targets, values)) = self.ast.pairwise(targets, value) {
            let values = self.expressions(values);
            return targets
                .iter()
                .zip(values)
                .for_each(|(&target, value)| self.assign(target, value));
        }
        let value = self.expression(value);
        targets.iter().for_each(|&target| self.assign(target, value));
    }

    pub fn assign(&mut self, target: ExprId, value: Operand) {
        match &self.ast[target] {
            ExprKind::Display(_, targets) => self.unpack(target, targets, value),
            &ExprKind::Starred(rest) => self.assign(rest, value),
            _ => {
                let operands = self.target_operands(target);
                self.store_in(target, &operands, value);
            }
        }
    }

    /// The object of `object.name`, `object[key]` or `object[a:b]`, then its key or its bounds.
    fn target_operands(&mut self, target: ExprId) -> Vec<Operand> {
        let Some(object) = self.ast[target].left() else { return Vec::new() };
        let mut operands = vec![self.expression(object)];
        operands.extend(self.subscript(target));
        operands
    }

    fn store_in(&mut self, target: ExprId, operands: &[Operand], value: Operand) {
        self.at_node(target);
        match self.ast[target] {
            ExprKind::Attribute(_, name) => self.set_attribute(operands[0], name, value),
            ExprKind::Index(..) => self.set_item(operands[0], operands[1], value),
            ExprKind::Slice(..) => {
                _ = self.runtime("set_slice", &[operands[0], operands[1], value])
            }
            _ => self.assign_name(target, value),
        }
    }

    fn unpack(&mut self, whole: ExprId, targets: &[ExprId], value: Operand) {
        self.at_node(whole);
        self.note_check("the number of items");
        let count = self.integer(targets.len() as i64);
        let star =
            targets.iter().position(|&target| matches!(self.ast[target], ExprKind::Starred(_)));
        let mut paths = self.raw_paths(Type::PTR, Kinds::EMPTY);
        if star.is_none() && self.optimize && self.attempt(&mut paths, &[(value, Kinds::TUPLE)]) {
            let tuple = self.pointer(value);
            let length = self.load_field(tuple, Field::TUPLE_LENGTH);
            self.require_equal(&mut paths, length, count.value, "has_length");
            let items = self.field_address(tuple, Field::TUPLE_ITEMS);
            self.arrive(&mut paths, Operand::raw(items));
        }
        let items = self.otherwise(paths, |this| match star {
            None => this.runtime("unpack", &[value, count]),
            Some(before) => {
                let [before, after] =
                    [before, targets.len() - before - 1].map(|count| this.integer(count as i64));
                this.runtime("unpack_starred", &[value, before, after])
            }
        });
        let load = |(index, &target): (usize, &ExprId)| {
            let address = self.nth_address(Type::DYNAMIC, items.value, index);
            self.load_value(Region::Items, address, "item").typed(self.facts.types[target])
        };
        let values: Vec<Operand> = targets.iter().enumerate().map(load).collect();
        targets.iter().zip(values).for_each(|(&target, value)| self.assign(target, value));
    }

    /// `target op= value` evaluates the target's object and key only once.
    fn update(
        &mut self,
        statement: &Statement,
        target: ExprId,
        operator: BinaryOperator,
        value: ExprId,
    ) {
        let before = self.facts.before_update.get(&target).copied().unwrap_or_default();
        if operator == BinaryOperator::Add && self.append_to_string(target, before.kinds, value) {
            return;
        }
        let operands = self.target_operands(target);
        self.at_node(target);
        let old = match operands[..] {
            [] => self.read_name(target),
            _ => self.read_part(target, &operands, before.kinds),
        };
        let operand = self.expression(value);
        self.at(statement.span);
        let after = self.facts.types[target];
        let new = self.arithmetic(operator, true, old.typed(before), operand, after.kinds);
        self.store_in(target, &operands, new.typed(after));
    }

    fn delete(&mut self, target: ExprId) {
        let operands = self.target_operands(target);
        self.at_node(target);
        match &self.ast[target] {
            ExprKind::Display(_, targets) => targets.iter().for_each(|&each| self.delete(each)),
            ExprKind::Index(..) => _ = self.runtime("delete_item", &operands),
            ExprKind::Slice(..) => _ = self.runtime("delete_slice", &operands),
            &ExprKind::Attribute(_, name) => {
                let site = self.site(name);
                self.runtime("delete_attribute", &[operands[0], site]);
            }
            &ExprKind::Starred(inner) => self.delete(inner),
            _ => {
                self.check_bound(target);
                let absent = self.absent();
                self.assign_name(target, absent);
            }
        }
    }
}
