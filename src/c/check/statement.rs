//! Statements. Each appends what it becomes to its scope's list.

use super::Checker;
use super::conversion::Purpose;
use super::jumps::{Cases, GuardKind};
use crate::c::ast::{self, StmtKind as Syntax};
use crate::c::operator::Operator;
use crate::c::typed::{Constant, ExprId, ExprKind, Loop, Stmt, StmtKind, Storage, Switch};
use crate::c::types::{Integer, Type};
use crate::diagnostics::{Diagnostic, Span};

impl Checker<'_> {
    pub(super) fn statement(&mut self, id: ast::StmtId, output: &mut Vec<Stmt>) {
        let ast::Stmt { ref kind, span } = self.ast.stmts[id];
        let kind = match *kind {
            Syntax::Empty | Syntax::Error => return,
            Syntax::Declaration(ref declaration) => return self.declaration(declaration, output),
            Syntax::StaticAssert(condition, message) => {
                return self.static_assertion(condition, message);
            }
            Syntax::Labelled(ref labels, stmt) => {
                for &(ref label, span) in labels {
                    output.push(Stmt { kind: StmtKind::Label(self.label(label, span)), span });
                }
                return self.statement(stmt, output);
            }
            Syntax::Expr(expr) => Some(StmtKind::Expr(self.value_of(expr))),
            Syntax::Block(_) => Some(StmtKind::Block(self.body("block", id))),
            Syntax::If { ref arms, otherwise } => Some(self.branches(arms, otherwise)),
            Syntax::While(condition, body) => {
                Some(self.repetition("while", Some(condition), None, body, span))
            }
            Syntax::DoWhile(body, condition) => {
                Some(self.repetition("do", Some(condition), None, body, span))
            }
            Syntax::For { start, condition, step, body } => {
                Some(StmtKind::Block(self.scope("for loop", span, |this, stmts| {
                    this.for_start(start, stmts);
                    let kind = this.repetition("for", condition, step, body, span);
                    stmts.push(Stmt { kind, span });
                })))
            }
            Syntax::Switch(subject, body) => Some(self.switch(subject, body)),
            Syntax::Goto(name) => Some(self.goto(name)),
            Syntax::Break => self.break_or_continue(true, span),
            Syntax::Continue => self.break_or_continue(false, span),
            Syntax::Return(value) => Some(self.return_statement(value, span)),
            Syntax::Throw { name, value } => Some(self.throw(name, value, span)),
            Syntax::Try { body, ref catches, finally } => {
                Some(self.try_statement(body, catches, finally, span))
            }
        };
        output.extend(kind.map(|kind| Stmt { kind, span }));
    }

    /// Checks statements in a new scope, whose end also ends the guards that they open.
    pub(super) fn scope(
        &mut self,
        title: &str,
        span: Span,
        check: impl FnOnce(&mut Self, &mut Vec<Stmt>),
    ) -> Vec<Stmt> {
        let (guard, mut stmts) = (self.jumps.innermost, Vec::new());
        self.open_scope(title, span);
        check(self, &mut stmts);
        self.close_scope();
        self.jumps.innermost = guard;
        stmts
    }

    /// A block's statements, or the one statement that stands for a block, in the current scope.
    pub(super) fn contents(&mut self, id: ast::StmtId, output: &mut Vec<Stmt>) {
        let Syntax::Block(items) = &self.ast.stmts[id].kind else {
            return self.statement(id, output);
        };
        for (index, &item) in items.iter().enumerate() {
            // The last statement may be the value of a statement expression.
            if index + 1 < items.len() {
                self.warn_of_no_effect(item);
            }
            self.statement(item, output);
        }
    }

    pub(super) fn body(&mut self, title: &str, id: ast::StmtId) -> Vec<Stmt> {
        self.scope(title, self.ast.stmts[id].span, |this, stmts| this.contents(id, stmts))
    }

    pub(super) fn guarded_body(
        &mut self,
        guard: GuardKind,
        title: &str,
        id: ast::StmtId,
    ) -> Vec<Stmt> {
        let span = self.ast.stmts[id].span;
        self.scope(title, span, |this, stmts| {
            this.open_guard(guard, Span { end: span.start + 1, ..span });
            this.contents(id, stmts);
        })
    }

    fn warn_of_no_effect(&mut self, id: ast::StmtId) {
        if let Syntax::Expr(expr) = self.ast.stmts[id].kind
            && let ast::Expr { kind: ast::ExprKind::Binary(Operator::Equal, ..), span, .. } =
                self.ast.exprs[expr]
        {
            self.report(
                Diagnostic::warning("this comparison has no effect")
                    .label(span, "its result is not used")
                    .hint("to assign, write `=`"),
            );
        }
    }

    /// Warns of `if (x);` and of `for (…); {`, where the `;` is the whole body.
    fn warn_of_empty_body(&mut self, keyword: &str, body: ast::StmtId) {
        let ast::Stmt { kind: Syntax::Empty, span } = self.ast.stmts[body] else { return };
        let text = &self.files[span.file].text;
        let follows_condition =
            text[..span.start as usize].ends_with(')') && self.files.text(span) == ";";
        if follows_condition
            && (keyword == "if" || text[span.end as usize..].trim_start().starts_with('{'))
        {
            let warning = Diagnostic::warning(format!("this `{keyword}` controls nothing"))
                .label(span, "this `;` is its whole body");
            self.report(warning.fix("Remove the ;", span, ""));
        }
    }

    fn branches(
        &mut self,
        arms: &[(ast::ExprId, ast::StmtId)],
        otherwise: Option<ast::StmtId>,
    ) -> StmtKind {
        let mut checked = Vec::new();
        for &(condition, body) in arms {
            let condition = self.condition(condition);
            self.uses.branch();
            if otherwise.is_none() {
                self.warn_of_empty_body("if", body);
            }
            checked.push((condition, self.body("if block", body)));
        }
        StmtKind::If(checked, otherwise.map(|body| self.body("else block", body)))
    }

    fn for_start(&mut self, start: ast::StmtId, output: &mut Vec<Stmt>) {
        use crate::c::token::TokenKind::{Extern, Static, Typedef};
        if let Some(declaration) = self.ast.declaration(start)
            && ([Static, Extern, Typedef]
                .iter()
                .any(|&storage| declaration.specifiers.has(storage))
                || declaration
                    .declarators
                    .iter()
                    .any(|each| each.declarator.parameters().is_some()))
        {
            self.error(
                "a `for` can declare only local variables",
                declaration.span,
                "move this above the loop",
            );
        }
        self.statement(start, output);
    }

    fn repetition(
        &mut self,
        keyword: &'static str,
        condition: Option<ast::ExprId>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
        span: Span,
    ) -> StmtKind {
        let next = self.new_label(if step.is_some() {
            "for.step".to_owned()
        } else {
            format!("{keyword}.condition")
        });
        let end = self.new_label(format!("{keyword}.end"));
        self.warn_of_empty_body(keyword, body);
        self.uses.open_loop(span);
        // The parts are checked in the order in which they first run.
        let test_before =
            condition.filter(|_| keyword != "do").map(|condition| self.condition(condition));
        self.jumps.breaks.push(end);
        self.jumps.continues.push(next);
        let body = self.body("loop body", body);
        self.jumps.breaks.pop();
        self.jumps.continues.pop();
        let step = step.map(|step| self.value_of(step));
        let condition = test_before.or_else(|| Some(self.condition(condition?)));
        self.uses.close_loop();
        StmtKind::Loop(Box::new(Loop { keyword, condition, step, body, next, end }))
    }

    fn switch(&mut self, subject: ast::ExprId, body: ast::StmtId) -> StmtKind {
        let subject = self.value_of(subject);
        self.require_integer(subject, "the subject of a `switch`");
        let subject = self.promote(subject);
        let ty = self.types().integer(self.ty(subject)).unwrap_or(Integer::Long);
        let end = self.new_label("switch.end");
        self.uses.branch();
        let guard = self.jumps.innermost;
        self.jumps.switches.push(Cases {
            ty,
            guard,
            values: Default::default(),
            list: Vec::new(),
            default: None,
        });
        self.jumps.breaks.push(end);
        let body = self.body("switch block", body);
        self.jumps.breaks.pop();
        let cases = self.jumps.switches.pop().expect("the switch is still open");
        let default = cases.default.map(|(label, _)| label);
        StmtKind::Switch(Box::new(Switch { subject, cases: cases.list, default, body, end }))
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) -> StmtKind {
        self.note_skipped_finally(self.jumps.innermost, 0, None, span);
        let result = self.result_type();
        let Some(value) = value else {
            if !result.is_void() && !result.is_error() && !self.has_words {
                self.warn(
                    "this `return` gives no value",
                    span,
                    format!("the function returns `{}`", self.spell(result)),
                );
            }
            return StmtKind::Return(None);
        };
        let value = self.value_of(value);
        if result.is_void() {
            if !self.ty(value).is_void() && !self.ty(value).is_error() {
                self.warn(
                    "a `void` function returns a value",
                    self.span(value),
                    "this is thrown away",
                );
            }
            return StmtKind::Return(Some(self.convert(value, Type::VOID)));
        }
        self.warn_of_dangling(value);
        StmtKind::Return(Some(self.coerce(value, result, Purpose::Return)))
    }

    fn warn_of_dangling(&mut self, value: ExprId) {
        if let ExprKind::AddressOf(place) = self.program.exprs[value].kind
            && let ExprKind::Variable(id) = self.program.exprs[self.whole_object(place)].kind
            && self.program.variables[id].storage == Storage::Automatic
        {
            let warning = Diagnostic::warning("this returns the address of a local variable")
                .label(self.span(value), "the variable is gone once the function returns");
            self.report(
                warning.hint("allocate the memory with `malloc`, or let the caller pass it in"),
            );
        }
    }

    pub(super) fn zero(&mut self, span: Span) -> ExprId {
        self.constant(Constant::Int(0), Type::LONG, span)
    }
}
