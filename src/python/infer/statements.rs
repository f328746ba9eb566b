//! Follows the flow of control through statements.

use super::heap::Part;
use super::state::State;
use super::{Inference, Loop, Type, View, rules};
use crate::python::kinds::Kinds;
use crate::python::library;
use crate::python::symbols::Known;
use crate::python::syntax::ast::*;

impl<'a> Inference<'a> {
    pub fn block(&mut self, block: &'a [Statement]) {
        for statement in block {
            if self.state.is_reachable() {
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Expression(value) => _ = self.expression(*value),
            StatementKind::Assign { targets, value } => self.assignment(targets, *value),
            StatementKind::Update { target, operator, value } => {
                self.update(*target, *operator, *value)
            }
            StatementKind::Delete(targets) => {
                targets.iter().for_each(|&target| self.delete(target))
            }
            StatementKind::Pass | StatementKind::Global(_) | StatementKind::Nonlocal(_) => {}
            StatementKind::Break => self.jump(|exits| &mut exits.breaks),
            StatementKind::Continue => self.jump(|exits| &mut exits.continues),
            StatementKind::Return(value) => {
                let ty = value.map_or(Type::of(Kinds::NONE), |value| self.expression(value));
                self.frame.returns.extend(*value);
                self.return_value(ty);
            }
            StatementKind::Raise { exception, cause } => self.raise(*exception, *cause),
            StatementKind::Assert { condition, message } => {
                let fails = self.condition(*condition);
                let holds = std::mem::replace(&mut self.state, fails);
                message.iter().for_each(|&message| _ = self.escaping(message));
                self.note_exit();
                self.state = holds;
            }
            StatementKind::Import(imports) => imports.iter().for_each(|import| self.import(import)),
            StatementKind::If { arms, otherwise } => {
                let mut after = State::default();
                for (condition, body) in arms {
                    let next = self.condition(*condition);
                    self.block(body);
                    let end = std::mem::replace(&mut self.state, next);
                    after = self.join_states(after, &end);
                }
                self.block(otherwise);
                self.merge_state(&after);
            }
            StatementKind::While { condition, body, otherwise } => {
                let head = self.enter_loop(*condition);
                let ended = self.condition(*condition);
                self.loop_body(*condition, &head, body, ended, otherwise);
            }
            StatementKind::For { target, iterable, body, otherwise } => {
                let item = self.iterate(*iterable);
                let head = self.enter_loop(*target);
                self.assign(*target, item);
                self.loop_body(*target, &head, body, head.clone(), otherwise);
            }
            StatementKind::Try(parts) => self.try_statement(parts),
            StatementKind::Function(id) => {
                self.define_function(*id);
                self.ast.functions[*id]
                    .name
                    .iter()
                    .for_each(|&name| self.assign_name(name, Type::of(Kinds::FUNCTION)));
            }
            StatementKind::Class(id) => self.define_class(*id),
        }
    }

    pub fn return_value(&mut self, ty: Type) {
        if let Some(function) = self.frame.function.filter(|_| self.state.is_reachable()) {
            self.facts.functions[function].result =
                self.grow(self.facts.functions[function].result, ty);
        }
        self.note_exit();
        self.take_state();
    }

    fn raise(&mut self, exception: Option<ExprId>, cause: Option<ExprId>) {
        if let Some(exception) = exception {
            let ty = self.expression(exception);
            let operand = (exception, ty, Kinds::CLASS | Kinds::INSTANCE);
            let action = format_args!("raise {}, which is no exception", ty.kinds);
            self.check(exception, "TypeError", action, &[operand]);
        }
        cause.iter().for_each(|&cause| _ = self.escaping(cause));
        self.note_exit();
        self.take_state();
    }

    fn import(&mut self, import: &Import) {
        let Some(target) = import.target else { return };
        let module = &self.ast.names[import.module.0];
        let member =
            import.member.and_then(|(name, _)| library::member(module, &self.ast.names[name]));
        self.assign_name(target, Type::of(member.map_or(Kinds::NONE, |member| member.kinds())));
    }

    fn jump(&mut self, destination: fn(&mut Loop) -> &mut State) {
        let Some(mut exits) = self.frame.loops.pop() else { return };
        self.merge_state(destination(&mut exits));
        *destination(&mut exits) = self.take_state();
        self.frame.loops.push(exits);
    }

    fn loop_body(
        &mut self,
        key: ExprId,
        head: &State,
        body: &'a Block,
        ended: State,
        otherwise: &'a Block,
    ) {
        self.frame.loops.push(Loop::default());
        self.block(body);
        let Loop { breaks, continues } = self.frame.loops.pop().unwrap_or_default();
        self.merge_state(&continues);
        self.repeat_loop(key, head);
        self.state = ended;
        self.block(otherwise);
        self.merge_state(&breaks);
    }

    /// Walks code, and returns every state in which it may raise.
    fn watch(&mut self, walk: impl FnOnce(&mut Self)) -> State {
        self.frame.raised.push(self.state.clone());
        walk(self);
        let raised = self.frame.raised.pop().unwrap_or_default();
        if let Some(outer) = self.frame.raised.pop() {
            let outer = self.join_states(outer, &raised);
            self.frame.raised.push(outer);
        }
        raised
    }

    fn try_statement(&mut self, parts: &'a Try) {
        if parts.finally.is_empty() {
            return self.try_and_handlers(parts);
        }
        // Jumps out of the statement are held back, to take the `finally` block's effects along.
        self.frame.loops.push(Loop::default());
        let raised = self.watch(|this| this.try_and_handlers(parts));
        let Loop { breaks, continues } = self.frame.loops.pop().unwrap_or_default();
        let falls_through = self.state.is_reachable();
        self.merge_state(&raised);
        self.block(&parts.finally);
        let after = self.take_state();
        if breaks.is_reachable() {
            self.state = after.clone();
            self.jump(|exits| &mut exits.breaks);
        }
        if continues.is_reachable() {
            self.state = after.clone();
            self.jump(|exits| &mut exits.continues);
        }
        self.state = if falls_through { after } else { State::default() };
    }

    fn try_and_handlers(&mut self, parts: &'a Try) {
        self.frame.catching.push(parts);
        let raised = self.watch(|this| this.block(&parts.body));
        self.frame.catching.pop();
        self.block(&parts.otherwise);
        for handler in &parts.handlers {
            let others = std::mem::replace(&mut self.state, raised.clone());
            handler.class.iter().for_each(|&class| _ = self.expression(class));
            if let Some(target) = handler.target {
                let caught = match handler.class.and_then(|class| self.symbols.known(class)) {
                    Some(Known::Class(class)) => self.instance_of(class),
                    _ => Type::of(Kinds::INSTANCE),
                };
                self.assign_name(target, caught);
            }
            self.block(&handler.body);
            handler.target.iter().for_each(|&target| self.unbind(target));
            self.merge_state(&others);
        }
    }

    fn assignment(&mut self, targets: &[ExprId], value: ExprId) {
        let ty = self.expression(value);
        if let Some((name, _)) = self.symbols.addition_to_itself(self.ast, targets, value) {
            self.note_addition(name, ty);
        }
        match self.ast.pairwise(targets, value) {
            Some((targets, values)) => {
                targets
                    .iter()
                    .zip(values)
                    .for_each(|(&to, &from)| self.assign(to, self.facts.types[from]));
            }
            None => targets.iter().for_each(|&target| self.assign(target, ty)),
        }
    }

    pub fn assign(&mut self, target: ExprId, value: Type) {
        self.facts.types[target] = value;
        match &self.ast[target] {
            ExprKind::Name(_) => self.assign_name(target, value),
            ExprKind::Display(_, targets) => self.unpack(target, targets, value),
            _ => {
                let operands = self.place(target);
                self.store(target, operands, value);
            }
        }
    }

    fn unpack(&mut self, whole: ExprId, targets: &[ExprId], value: Type) {
        let operand = (whole, value, rules::iterable(self.symbols));
        self.check(whole, "TypeError", format_args!("unpack {}", value.kinds), &[operand]);
        let mut is_counted = true;
        for (position, &target) in targets.iter().enumerate() {
            is_counted &= !matches!(self.ast[target], ExprKind::Starred(_));
            let part = if is_counted { Part::Field(position) } else { Part::Item };
            let item = self.part_of(value, part);
            match self.ast[target] {
                ExprKind::Starred(rest) => {
                    let list = self.holding(Kinds::LIST, target, item);
                    self.assign(rest, list);
                }
                _ => self.assign(target, item),
            }
        }
    }

    /// Walks the object of `object.name` or `object[key]`, and the key.
    fn place(&mut self, target: ExprId) -> (Type, Type) {
        let object = self.ast[target].left().map_or(Type::default(), |left| self.expression(left));
        let key = match self.ast[target] {
            ExprKind::Index(_, key) => self.expression(key),
            _ => Type::default(),
        };
        (object, key)
    }

    fn store(&mut self, target: ExprId, (object, key): (Type, Type), value: Type) {
        match self.ast[target] {
            ExprKind::Attribute(_, name) => self.store_attribute(target, object, name, value),
            ExprKind::Index(..) => {
                if self.check_subscript(target, "setitem", object, key) {
                    [key, value].into_iter().for_each(|operand| self.heap.escape(operand));
                }
                self.heap.store(self.symbols, object.only(Kinds::LIST), Part::Item, value);
                self.heap.store(self.symbols, object.only(Kinds::DICT), Part::Item, key);
                self.heap.store(self.symbols, object.only(Kinds::DICT), Part::Value, value);
            }
            ExprKind::Slice(..) => {
                self.check_slice(target, object, Kinds::LIST);
                let items = self.items(value);
                self.heap.store(self.symbols, object, Part::Item, items);
            }
            _ => self.assign_name(target, value),
        }
    }

    fn update(&mut self, target: ExprId, operator: BinaryOperator, value: ExprId) {
        let (object, key) = self.place(target);
        let old = match self.ast[target] {
            ExprKind::Name(_) => self.expression(target),
            ExprKind::Index(..) => self.item_at(target, object, key),
            _ => self.link(target, object),
        };
        self.facts.before_update.insert(target, old);
        let operand = self.expression(value);
        let new = self.binary(target, operator, true, (target, old), (value, operand));
        self.facts.types[target] = new;
        if operator == BinaryOperator::Add {
            self.note_addition(target, new);
        }
        self.store(target, (object, key), new);
    }

    fn note_addition(&mut self, target: ExprId, sum: Type) {
        let is_wanted = self.view == View::Precise && !self.frame.loops.is_empty();
        if let Some(variable) = self.symbols.variable(target).filter(|_| is_wanted) {
            self.facts.is_appended_to[variable] |=
                sum.kinds == Kinds::STRING && !self.symbols[variable].is_shared;
        }
    }

    fn delete(&mut self, target: ExprId) {
        let (object, key) = self.place(target);
        match &self.ast[target] {
            ExprKind::Name(_) => {
                self.expression(target);
                self.unbind(target);
            }
            ExprKind::Display(_, targets) => targets.iter().for_each(|&each| self.delete(each)),
            ExprKind::Index(..) => _ = self.check_subscript(target, "delitem", object, key),
            ExprKind::Slice(..) => self.check_slice(target, object, Kinds::LIST),
            _ => {}
        }
    }
}
