//! The walk over an expression, and its leaves: names and literals.
//!
//! The walk keeps its own stack. A node is met twice: once to schedule its operands, and once more
//! to combine their results. So a chain of any length is checked without recursion.

use super::Checker;
use super::jumps::GuardKind;
use super::scope::Binding;
use crate::c::ast::{self, ExprKind as Syntax, Identifier};
use crate::c::literal::{self, Number};
use crate::c::messages::report;
use crate::c::operator::Operator;
use crate::c::token::Token;
use crate::c::typed::{Constant, ExprId, ExprKind, StmtKind};
use crate::c::types::{Length, Type};
use crate::diagnostics::{Diagnostic, Span};
use smallvec::{SmallVec, smallvec};

enum Task {
    Schedule(ast::ExprId),
    /// With the number of results that are its operands.
    Combine(ast::ExprId, usize),
}

impl Checker<'_> {
    /// Checks an expression, which may turn out to be a place.
    pub(super) fn expression(&mut self, root: ast::ExprId) -> ExprId {
        let mut tasks = vec![Task::Schedule(root)];
        let mut results: Vec<ExprId> = Vec::new();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Schedule(id) => {
                    let operands = self.operands(id);
                    tasks.push(Task::Combine(id, operands.len()));
                    tasks.extend(operands.into_iter().rev().map(Task::Schedule));
                }
                Task::Combine(id, count) => {
                    let first = results.len() - count;
                    let result = self.combine(&self.ast.exprs[id], &results[first..]);
                    self.annotate(self.ast.exprs[id].span, self.ty(result));
                    results.truncate(first);
                    results.push(result);
                }
            }
        }
        results[0]
    }

    pub(super) fn value_of(&mut self, expr: ast::ExprId) -> ExprId {
        let expr = self.expression(expr);
        self.value(expr)
    }

    fn operands(&mut self, id: ast::ExprId) -> SmallVec<[ast::ExprId; 3]> {
        let kind = &self.ast.exprs[id].kind;
        if let Syntax::Conditional { .. } | Syntax::Binary(Operator::And | Operator::Or, ..) = kind
        {
            self.uses.branch();
        }
        match *kind {
            Syntax::Unary(_, only) | Syntax::Cast(_, only) | Syntax::VaArg(only, _) => {
                smallvec![only]
            }
            Syntax::Step { target: only, .. } | Syntax::Member { base: only, .. } => {
                smallvec![only]
            }
            Syntax::Binary(_, left, right)
            | Syntax::Comma(left, right)
            | Syntax::Index(left, right) => smallvec![left, right],
            Syntax::Assign { target, value, .. } => smallvec![target, value],
            Syntax::Conditional { condition, then, otherwise } => {
                smallvec![condition, then, otherwise]
            }
            Syntax::Call(callee, ref arguments) => {
                let callee = self.undeclared_callee(callee).is_none().then_some(callee);
                callee.into_iter().chain(arguments.iter().copied()).collect()
            }
            _ => SmallVec::new(),
        }
    }

    fn undeclared_callee(&self, callee: ast::ExprId) -> Option<Identifier> {
        let ast::Expr { kind: Syntax::Name(name), span, .. } = self.ast.exprs[callee] else {
            return None;
        };
        Some(Identifier { name, span }).filter(|&name| self.lookup(name).is_none())
    }

    fn combine(&mut self, expr: &ast::Expr, operands: &[ExprId]) -> ExprId {
        let span = expr.span;
        match expr.kind {
            Syntax::Name(name) => self.name(Identifier { name, span }),
            Syntax::Number(text) => self.number(&self.names.shared(text), span),
            Syntax::Character(text) => {
                let mut problems = Vec::new();
                let value = literal::character(&self.names[text], span, &mut problems);
                problems.into_iter().for_each(|problem| self.report(problem));
                self.constant(Constant::Int(value), self.int(), span)
            }
            Syntax::String(ref pieces) => self.string_literal(pieces, span),
            Syntax::Unary(operator, _) => self.unary(operator, operands[0], span),
            Syntax::Step { operator, is_postfix, .. } => {
                let one = self.constant(Constant::Int(1), self.int(), span);
                self.update(operator, operands[0], one, is_postfix, span)
            }
            Syntax::Binary(operator, left, _) => {
                self.warn_of_chained_comparison(operator, left, span);
                self.binary(operator, operands[0], operands[1], span)
            }
            Syntax::Assign { operator: None, .. } => self.assign(operands[0], operands[1], span),
            Syntax::Assign { operator: Some(operator), .. } => {
                self.update(operator, operands[0], operands[1], false, span)
            }
            Syntax::Conditional { .. } => {
                self.conditional(operands[0], operands[1], operands[2], span)
            }
            Syntax::Comma(..) => {
                let (left, right) = (self.value(operands[0]), self.value(operands[1]));
                self.make(ExprKind::Comma(left, right), self.ty(right), span)
            }
            Syntax::Call(callee, ref arguments) => match self.ast.exprs[callee] {
                ast::Expr { kind: Syntax::Name(name), span: name_span, .. }
                    if operands.len() == arguments.len() =>
                {
                    self.call_undeclared(
                        Identifier { name, span: name_span },
                        operands.to_vec(),
                        span,
                    )
                }
                _ => self.call(operands[0], operands[1..].to_vec(), span),
            },
            Syntax::Index(..) => self.index(operands[0], operands[1], span),
            Syntax::Member { member, is_arrow, sign, .. } => {
                self.member(operands[0], member, is_arrow, sign, span)
            }
            Syntax::Cast(ref ty, _) => self.with_lengths(|this| {
                let ty = this.type_name(ty);
                this.cast(operands[0], ty, span)
            }),
            Syntax::CompoundLiteral(ref ty, ref initializer) => {
                self.compound_literal(ty, initializer, span)
            }
            Syntax::Sizeof(ref operand) => {
                self.with_lengths(|this| this.measure(operand, false, span))
            }
            Syntax::Alignof(ref operand) => self.measure(operand, true, span),
            Syntax::Generic(subject, ref choices) => self.generic(subject, choices, span),
            Syntax::VaArg(_, ref ty) => self.va_arg(operands[0], ty, span),
            Syntax::Offsetof(ref ty, ref path) => self.offsetof(ty, path, span),
            Syntax::Block(block) => self.statement_expression(block, span),
        }
    }

    /// Puts first the computing of any array lengths that a type inside the expression has.
    fn with_lengths(&mut self, check: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let before = self.pending_lengths.len();
        let result = check(self);
        let lengths = self.pending_lengths.split_off(before);
        lengths.into_iter().rfold(result, |rest, length| {
            self.make(ExprKind::Comma(length, rest), self.ty(rest), self.span(rest))
        })
    }

    fn name(&mut self, name: Identifier) -> ExprId {
        let span = name.span;
        let binding = self
            .lookup(name)
            .or_else(|| self.has_words.then(|| self.library_binding(name.name))?);
        self.mentioned.extend(binding);
        match (binding, &self.names[name.name], self.function) {
            (Some(Binding::Variable(id)), ..) => {
                self.make(ExprKind::Variable(id), self.program.variables[id].ty, span)
            }
            (Some(Binding::Function(id)), ..) => {
                self.make(ExprKind::Function(id), self.program.functions[id].ty, span)
            }
            (Some(Binding::Enumerator(value, ty)), ..) => {
                self.constant(Constant::Int(value), ty, span)
            }
            (Some(Binding::Typedef(_)), text, _) => self.reject(
                Diagnostic::error(format!("`{text}` is a type")).label(span, "expected a value"),
            ),
            (None, "__func__", Some(function)) => {
                self.string(self.names[self.program.functions[function].name].into(), span)
            }
            (None, text, _) => {
                let error = Diagnostic::error(format!("`{text}` is not declared"))
                    .label(span, "nothing in scope has this name");
                self.report_unknown(error, name, |binding| !matches!(binding, Binding::Typedef(_)));
                self.invalid(span)
            }
        }
    }

    fn number(&mut self, text: &str, span: Span) -> ExprId {
        match literal::number(text, span) {
            Err(error) => self.reject(error),
            Ok(Number::Integer(value, ty)) => self.constant(
                Constant::Int(value),
                if self.has_words { Type::WORD } else { ty.ty() },
                span,
            ),
            Ok(_) if self.has_words => {
                self.not_in_cmm("floating-point numbers", span);
                self.invalid(span)
            }
            Ok(Number::Float(value)) => {
                self.constant(Constant::Float(value.into()), Type::FLOAT, span)
            }
            Ok(Number::Double(value)) => self.constant(Constant::Float(value), Type::DOUBLE, span),
        }
    }

    fn string_literal(&mut self, pieces: &[Token], span: Span) -> ExprId {
        let mut problems = Vec::new();
        let bytes = pieces
            .iter()
            .flat_map(|piece| literal::quoted(&self.names[piece.text], piece.span, &mut problems))
            .collect();
        problems.into_iter().for_each(|problem| report(self.diagnostics, problem));
        self.string(bytes, span)
    }

    fn string(&mut self, bytes: Vec<u8>, span: Span) -> ExprId {
        let ty = self.program.types.array(Type::CHAR, Length::Fixed(bytes.len() as u64 + 1));
        self.make(ExprKind::String(bytes), ty, span)
    }

    fn statement_expression(&mut self, block: ast::StmtId, span: Span) -> ExprId {
        if self.function.is_none() {
            return self.reject(
                Diagnostic::error("statements must be inside a function")
                    .label(span, "this stands outside any"),
            );
        }
        let mut stmts = self.guarded_body(GuardKind::Expression, "block", block);
        let last = stmts.pop_if(|last| matches!(last.kind, StmtKind::Expr(_)));
        let value =
            last.and_then(
                |last| if let StmtKind::Expr(value) = last.kind { Some(value) } else { None },
            );
        let ty = value.map_or(Type::VOID, |value| self.ty(value));
        self.make(ExprKind::Block(stmts, value), ty, span)
    }

    fn warn_of_chained_comparison(&mut self, operator: Operator, left: ast::ExprId, span: Span) {
        let is_ordering = |operator: Operator| operator.precedence() == Operator::Less.precedence();
        let left = &self.ast.exprs[left];
        if is_ordering(operator)
            && !left.is_parenthesised
            && matches!(left.kind, Syntax::Binary(inner, ..) if is_ordering(inner))
        {
            let warning = Diagnostic::warning("comparisons do not chain in C")
                .label(span, "this compares a 0 or a 1 with the last operand");
            self.report(warning.hint("write `a < b && b < c`"));
        }
    }
}
