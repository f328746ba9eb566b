//! Statements, as blocks and branches.

use super::function::Lowerer;
use crate::c::messages::last_character;
use crate::c::typed::{ExprId, FunctionId, LabelId, Loop, Stmt, StmtKind, Switch, VariableId};
use crate::diagnostics::Span;
use crate::ir::{self, BinaryOp, Op};

impl Lowerer<'_, '_> {
    /// Lowers a scope's statements, then falls out of the guards that they opened, at `end`.
    pub fn scope(&mut self, stmts: &[Stmt], end: Span) {
        self.scope_then(stmts, end, |_| ());
    }

    /// The same, with something more to do while the scope is still open.
    pub fn scope_then<T>(
        &mut self,
        stmts: &[Stmt],
        end: Span,
        last: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (guards, depth) = (self.guards.len(), self.out.depth());
        stmts.iter().for_each(|stmt| self.statement(stmt));
        let result = last(self);
        if self.guards.len() > guards {
            self.out.at(end);
            self.out.close_to(depth);
            self.guards.truncate(guards);
        }
        result
    }

    /// Marks the start of a guard, before the emitter opens any scope for it.
    pub fn open_guard(&mut self) {
        self.guards.push(self.out.depth());
    }

    /// A scope that ends with its last statement.
    pub fn body(&mut self, stmts: &[Stmt]) {
        self.scope(stmts, stmts.last().map_or(Span::NONE, |last| last.span));
    }

    fn statement(&mut self, stmt: &Stmt) {
        let span = stmt.span;
        if !matches!(stmt.kind, StmtKind::Block(_) | StmtKind::Label(_)) {
            self.out.statement(span);
        }
        match stmt.kind {
            StmtKind::Expr(expr) => drop(self.evaluate(expr)),
            StmtKind::Declare { variable, ref initializer, cleanup } => {
                self.slot(variable);
                if let Some(stores) = initializer {
                    self.initialize(variable, stores, span);
                }
                cleanup.into_iter().for_each(|function| self.open_cleanup(variable, function));
            }
            StmtKind::DeclareArray(variable, count) => {
                self.variable_length_array(variable, count, span)
            }
            StmtKind::Block(ref stmts) => self.scope(stmts, last_character(span)),
            StmtKind::If(ref arms, ref otherwise) => self.branches(arms, otherwise.as_deref()),
            StmtKind::Loop(ref repeat) => self.repetition(repeat),
            StmtKind::Switch(ref switch) => self.switch(switch),
            StmtKind::Label(label) => {
                self.out.at(span);
                self.enter(label);
            }
            StmtKind::Jump(label) => {
                let depth = self.guards.get(self.program.labels[label].guards).copied();
                let (depth, target) = (depth.unwrap_or(self.out.depth()), self.block(label));
                self.out.leave(depth, target);
            }
            StmtKind::Return(value) => self.return_statement(value, span),
            StmtKind::Throw(exception, value) => self.throw(exception, value, span),
            StmtKind::Rethrow => self.out.rethrow(),
            StmtKind::Try(ref attempt) => self.try_statement(attempt),
        }
    }

    fn enter(&mut self, label: LabelId) {
        let block = self.block(label);
        self.out.enter(block);
    }

    fn open_cleanup(&mut self, variable: VariableId, function: FunctionId) {
        let (address, declared) = (self.local(variable), self.unit.signature_of(function));
        let signature = ir::Signature {
            variadic_after: declared.is_variadic.then_some(1),
            ..ir::Signature::new(
                &[ir::Type::PTR],
                super::shapes::value_type(self.types, declared.result),
            )
        };
        let symbol = self.unit.function_symbol(self.out.module, function, Some(&signature));
        let mut call = self.out.direct_call(symbol, &[address]);
        match call.signature.params.first().map(|param| param.ty) {
            // The parameter of a C-- function is a word.
            Some(ir::Type::I64) => {
                call.args[0] = self.out.cast(ir::Cast::PtrToInt, address, ir::Type::I64)
            }
            _ => call.signature = signature.into(),
        }
        self.open_guard();
        self.out.open_cleanup(call);
    }

    fn variable_length_array(&mut self, variable: VariableId, count: ExprId, span: Span) {
        let count = self.evaluate(count);
        self.out.at(span);
        let element = self.shape(self.program.variables[variable].ty);
        let stride = self.word(self.out.module.shapes.size(element) as i64);
        let bytes = self.out.binary(BinaryOp::Mul, count, stride);
        self.open_guard();
        self.out.open_stack_scope();
        let (start, slot) =
            (self.out.emit(Op::DynamicAlloca { bytes }, ir::Type::PTR), self.slot(variable));
        self.out.store(start, slot);
        let length = self.at_offset(slot, 8);
        self.out.store(count, length);
    }

    fn branches(&mut self, arms: &[(ExprId, Vec<Stmt>)], otherwise: Option<&[Stmt]>) {
        let end = self.out.block("if.end");
        for (index, (condition, body)) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len() && otherwise.is_none();
            let (then, next) =
                (self.out.block("if.then"), if is_last { end } else { self.out.block("if.else") });
            self.branch_on(*condition, then, next);
            self.out.switch_to(then);
            self.body(body);
            self.out.jump(end);
            self.out.switch_to(next);
        }
        if let Some(body) = otherwise {
            self.body(body);
            self.out.enter(end);
        }
    }

    fn repetition(&mut self, repeat: &Loop) {
        let (next, end) = (self.block(repeat.next), self.block(repeat.end));
        let body = self.out.block(format!("{}.body", repeat.keyword));
        let test = if repeat.step.is_some() { self.out.block("for.condition") } else { next };
        let emit_test = |this: &mut Self| {
            this.out.enter(test);
            match repeat.condition {
                Some(condition) => this.branch_on(condition, body, end),
                None => this.out.jump(body),
            }
        };
        let tests_first = repeat.keyword != "do";
        if tests_first {
            emit_test(self);
        }
        self.out.enter(body);
        self.body(&repeat.body);
        if let Some(step) = repeat.step {
            self.out.enter(next);
            self.evaluate(step);
        }
        if tests_first {
            self.out.jump(test)
        } else {
            emit_test(self)
        }
        self.out.switch_to(end);
    }

    fn switch(&mut self, switch: &Switch) {
        let subject = self.evaluate(switch.subject);
        let cases = switch.cases.iter().map(|&(value, label)| (value, self.block(label))).collect();
        let default = self.block(switch.default.unwrap_or(switch.end));
        self.out.at(self.program.exprs[switch.subject].span).switch(subject, default, cases);
        self.body(&switch.body);
        self.enter(switch.end);
    }
}
