//! Whether control can fall off the end of a function.
//!
//! One walk carries a flag that says whether the current point can be reached. A label can be if a
//! jump to it was; `goto` may also go backwards, which only revisits what has been reached before.

use crate::c::typed::{ExprId, ExprKind, LabelId, Program, Stmt, StmtKind};
use rustc_hash::FxHashSet;

pub fn can_reach_end(program: &Program, body: &[Stmt]) -> bool {
    Flow { program, jumped_to: FxHashSet::default() }.through(body, true)
}

struct Flow<'a> {
    program: &'a Program,
    jumped_to: FxHashSet<LabelId>,
}

impl Flow<'_> {
    /// Whether the end of some statements can be reached, given whether their start can.
    fn through(&mut self, stmts: &[Stmt], is_reached: bool) -> bool {
        stmts.iter().fold(is_reached, |is_reached, stmt| self.past(stmt, is_reached))
    }

    fn past(&mut self, stmt: &Stmt, is_reached: bool) -> bool {
        match &stmt.kind {
            &StmtKind::Expr(expr) => is_reached && self.returns(expr),
            StmtKind::Declare { .. } | StmtKind::DeclareArray(..) => is_reached,
            StmtKind::Block(stmts) => self.through(stmts, is_reached),
            StmtKind::Label(label) => is_reached || self.jumped_to.contains(label),
            &StmtKind::Jump(label) => {
                self.jumped_to.extend(is_reached.then_some(label));
                false
            }
            StmtKind::Return(_) | StmtKind::Throw(..) | StmtKind::Rethrow => false,
            StmtKind::If(arms, otherwise) => {
                let (mut is_left, mut goes_on) = (false, is_reached);
                for (condition, body) in arms {
                    is_left |= self.through(body, goes_on && self.can_be(*condition, false));
                    goes_on &= self.can_be(*condition, true);
                }
                self.through(otherwise.as_deref().unwrap_or_default(), goes_on) | is_left
            }
            StmtKind::Loop(repeat) => {
                let repeats =
                    self.through(&repeat.body, is_reached) || self.jumped_to.contains(&repeat.next);
                let is_tested = repeats || is_reached && repeat.keyword != "do";
                let can_stop =
                    repeat.condition.is_some_and(|condition| self.can_be(condition, true));
                is_tested && can_stop || self.jumped_to.contains(&repeat.end)
            }
            StmtKind::Switch(switch) => {
                let targets = switch
                    .cases
                    .iter()
                    .map(|case| case.1)
                    .chain([switch.default.unwrap_or(switch.end)]);
                self.jumped_to.extend(targets.filter(|_| is_reached));
                self.through(&switch.body, false) || self.jumped_to.contains(&switch.end)
            }
            StmtKind::Try(attempt) => {
                let body = self.through(&attempt.body, is_reached);
                let parts = attempt
                    .catches
                    .iter()
                    .fold(body, |any, catch| self.through(&catch.body, is_reached) | any);
                attempt
                    .finally
                    .as_ref()
                    .is_none_or(|(finally, _)| self.through(finally, is_reached))
                    && parts
            }
        }
    }

    /// Whether a condition can be zero, or with `is_zero` false, anything else.
    fn can_be(&self, condition: ExprId, is_zero: bool) -> bool {
        self.program.exprs[condition].as_int().is_none_or(|value| (value == 0) == is_zero)
    }

    /// False for `exit(1)`, `assert(0)` and their like.
    fn returns(&self, mut expr: ExprId) -> bool {
        let exprs = &self.program.exprs;
        loop {
            match exprs[expr].kind {
                ExprKind::Unreachable => return false,
                ExprKind::Call(callee, _) => {
                    let ExprKind::Function(id) = exprs[callee].kind else { return true };
                    return !self.program.functions[id].attributes.noreturn;
                }
                ExprKind::Conditional(ref arms, otherwise)
                    if arms.iter().all(|arm| !self.can_be(arm.0, false)) =>
                {
                    expr = otherwise
                }
                _ => return true,
            }
        }
    }
}
