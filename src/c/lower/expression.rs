//! Expressions, in the order of evaluation that each dialect promises.
//!
//! A place evaluates to its address, and so does a struct. As in the checker, the walk keeps its
//! own stack. Only what chooses whether to evaluate an operand (`&&`, `||`, `?:`) recurses.

use super::function::Lowerer;
use super::shapes::value_type;
use crate::c::operator::{Operator, UnaryOperator};
use crate::c::typed::{Constant, Expr, ExprId, ExprKind, Storage};
use crate::ir::{self, Block, Cast, Intrinsic, Value};
use smallvec::{SmallVec, smallvec};

type Operands = SmallVec<[ExprId; 2]>;

enum Task {
    Schedule(ExprId),
    /// With how many operands it has, and whether they were evaluated from the right.
    Finish(ExprId, usize, bool),
}

impl Lowerer<'_, '_> {
    pub fn evaluate(&mut self, root: ExprId) -> Value {
        let mut tasks: SmallVec<[Task; 8]> = smallvec![Task::Schedule(root)];
        let mut values: SmallVec<[Value; 8]> = SmallVec::new();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Schedule(id) => {
                    let expr = &self.program.exprs[id];
                    if let Some(number) = self.number(expr) {
                        values.push(number);
                        continue;
                    }
                    let (mut operands, is_from_right) = self.operands(expr);
                    tasks.push(Task::Finish(id, operands.len(), is_from_right));
                    if !is_from_right {
                        operands.reverse();
                    }
                    tasks.extend(operands.into_iter().map(Task::Schedule));
                }
                Task::Finish(id, count, is_from_right) => {
                    let first = values.len() - count;
                    if is_from_right {
                        values[first..].reverse();
                    }
                    let value = self.finish(id, &values[first..]);
                    values.truncate(first);
                    values.push(value);
                }
            }
        }
        values[0]
    }

    fn number(&mut self, expr: &Expr) -> Option<Value> {
        let ty = if expr.is_place() { ir::Type::PTR } else { value_type(self.types, expr.ty) };
        match expr.constant? {
            Constant::Int(value) => Some(self.out.int(ty, value)),
            Constant::Float(value) => Some(self.out.float(ty, value)),
            Constant::Address(..) => None,
        }
    }

    /// The operands that are always evaluated, and whether that goes from right to left.
    fn operands(&self, expr: &Expr) -> (Operands, bool) {
        let has_words = self.has_words();
        match expr.kind {
            // C-- reads `a > b` as `b < a`.
            ExprKind::Binary(operator, left, right) => (
                smallvec![left, right],
                has_words && !matches!(operator, Operator::Greater | Operator::GreaterEqual),
            ),
            ExprKind::Offset { pointer, index, is_index_first } => {
                (smallvec![pointer, index], has_words || is_index_first)
            }
            ExprKind::Assign(target, operand) | ExprKind::Update { target, operand, .. } => {
                (smallvec![target, operand], has_words)
            }
            ExprKind::Comma(left, right) => (smallvec![left, right], false),
            ExprKind::Call(callee, _)
                if matches!(self.program.exprs[callee].kind, ExprKind::Function(_)) =>
            {
                (smallvec![], false)
            }
            ExprKind::Unary(UnaryOperator::Not, _) => (smallvec![], false),
            ExprKind::Dereference(only)
            | ExprKind::Member(only, ..)
            | ExprKind::Load(only)
            | ExprKind::AddressOf(only)
            | ExprKind::Convert(only)
            | ExprKind::Unary(_, only)
            | ExprKind::Call(only, _)
            | ExprKind::VaArg(only) => (smallvec![only], false),
            ExprKind::Intrinsic(_, ref arguments) => (arguments[..].into(), true),
            _ => (smallvec![], false),
        }
    }

    fn finish(&mut self, id: ExprId, operands: &[Value]) -> Value {
        let exprs = &self.program.exprs;
        let Expr { ref kind, ty, span, constant } = exprs[id];
        self.out.at(span);
        match *kind {
            ExprKind::Variable(variable)
                if self.program.variables[variable].storage == Storage::Automatic =>
            {
                self.local(variable)
            }
            ExprKind::Variable(_) | ExprKind::Function(_) | ExprKind::String(_) => {
                let symbol = self.unit.symbol_of(self.out.module, id);
                self.out.address(symbol)
            }
            ExprKind::Literal(variable, ref stores) => {
                self.initialize(variable, stores, span);
                self.local(variable)
            }
            ExprKind::Dereference(_) | ExprKind::AddressOf(_) => operands[0],
            ExprKind::Member(record, index, field) => {
                self.member(operands[0], exprs[record].ty, index, field)
            }
            ExprKind::Constant => {
                let Some(Constant::Address(base, bytes)) = constant else {
                    unreachable!("numbers are never scheduled")
                };
                let base = self.evaluate(base);
                let address = self.at_offset(base, bytes as u64);
                if self.types.is_pointer(ty) {
                    address
                } else {
                    self.out.cast(Cast::PtrToInt, address, ir::Type::I64)
                }
            }
            ExprKind::Load(place) => self.read_place(operands[0], place),
            ExprKind::Convert(operand) => self.convert(operands[0], exprs[operand].ty, ty),
            ExprKind::Unary(UnaryOperator::Not, _) => {
                let truth = self.truth(id, true);
                self.out.at(span).cast(Cast::ZExt, truth, value_type(self.types, ty))
            }
            ExprKind::Unary(operator, _) => self.unary(operator, operands[0]),
            ExprKind::Binary(operator, left, _) if operator.is_comparison() => {
                let truth = self.compare(operator, exprs[left].ty, operands[0], operands[1]);
                self.out.cast(Cast::ZExt, truth, value_type(self.types, ty))
            }
            ExprKind::Binary(operator, ..) => {
                self.arithmetic(operator, ty, operands[0], operands[1])
            }
            ExprKind::Offset { .. } => {
                let element = self.shape(self.types.pointee(ty).unwrap_or(ty));
                self.out.element(operands[0], element, operands[1])
            }
            ExprKind::Logical(operator, ref chain) => {
                self.logical_value(operator, chain, &exprs[id])
            }
            ExprKind::Conditional(ref arms, otherwise) => {
                self.conditional(arms, otherwise, &exprs[id])
            }
            ExprKind::Comma(..) => operands[1],
            ExprKind::Assign(target, _) => {
                self.write(operands[1], operands[0], exprs[target].ty, exprs[target].bits())
            }
            ExprKind::Update { target, result, yields_previous, .. } => {
                let previous = self.read_place(operands[0], target);
                self.update = Some((previous, operands[1]));
                let result = self.evaluate(result);
                self.out.at(span);
                let stored =
                    self.write(result, operands[0], exprs[target].ty, exprs[target].bits());
                if yields_previous { previous } else { stored }
            }
            ExprKind::PreviousValue => self.update.expect("an update is being lowered").0,
            ExprKind::UpdateOperand => self.update.expect("an update is being lowered").1,
            ExprKind::Call(callee, ref arguments) => {
                self.call(callee, operands.first().copied(), arguments, &exprs[id])
            }
            ExprKind::Intrinsic(intrinsic, _) => self.intrinsic(intrinsic, operands),
            ExprKind::VaArg(_) => self.next_argument(operands[0], ty),
            ExprKind::Unreachable => {
                self.out.unreachable();
                self.nothing()
            }
            ExprKind::Block(ref stmts, value) => {
                self.open_guard();
                let value =
                    self.scope_then(stmts, span, |this| value.map(|value| this.evaluate(value)));
                self.guards.pop();
                value.unwrap_or_else(|| self.nothing())
            }
        }
    }

    /// What a `void` expression evaluates to. No instruction uses it.
    pub fn nothing(&mut self) -> Value {
        self.out.undef(ir::Type::Void)
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Value {
        let (parameters, result) = intrinsic.signature();
        let value = self.out.intrinsic(intrinsic, &arguments[..parameters.len()]);
        if result != ir::Type::CHECKED {
            return value;
        }
        // The sum goes through the third argument, and the value is whether it overflowed.
        let (wrapped, has_overflowed) = (self.out.extract(value, 0), self.out.extract(value, 1));
        self.out.store(wrapped, arguments[2]);
        self.out.cast(Cast::ZExt, has_overflowed, ir::Type::I8)
    }

    /// An `i1` that says whether an expression's truth is `wanted`.
    fn truth(&mut self, id: ExprId, wanted: bool) -> Value {
        let expr = &self.program.exprs[id];
        match expr.kind {
            ExprKind::Unary(UnaryOperator::Not, operand) => self.truth(operand, !wanted),
            ExprKind::Binary(operator, left, right) if operator.is_comparison() && wanted => {
                let (left_value, right_value) = if self.operands(expr).1 {
                    let right = self.evaluate(right);
                    (self.evaluate(left), right)
                } else {
                    (self.evaluate(left), self.evaluate(right))
                };
                self.out.at(expr.span);
                self.compare(operator, self.program.exprs[left].ty, left_value, right_value)
            }
            _ => {
                let value = self.evaluate(id);
                let zero = self.zero(self.out.type_of(value));
                self.out.at(expr.span);
                let truth = self.compare(
                    if wanted { Operator::NotEqual } else { Operator::Equal },
                    expr.ty,
                    value,
                    zero,
                );
                self.out.name(truth, if wanted { "is_true" } else { "is_false" })
            }
        }
    }

    /// Goes one way or the other without first making a number of the condition.
    pub fn branch_on(&mut self, condition: ExprId, if_true: Block, if_false: Block) {
        let expr = &self.program.exprs[condition];
        match (&expr.kind, expr.as_int()) {
            (_, Some(value)) => {
                self.out.at(expr.span).jump(if value != 0 { if_true } else { if_false })
            }
            (&ExprKind::Unary(UnaryOperator::Not, operand), _) => {
                self.branch_on(operand, if_false, if_true)
            }
            (ExprKind::Logical(operator, chain), _) => {
                let last = self.all_but_last(
                    *operator,
                    chain,
                    if *operator == Operator::Or { if_true } else { if_false },
                );
                self.branch_on(last, if_true, if_false);
            }
            _ => {
                let truth = self.truth(condition, true);
                self.out.at(expr.span).branch(truth, if_true, if_false);
            }
        }
    }

    /// Tests a chain's operands, going to `decided` once one settles it. The last is left over.
    fn all_but_last(&mut self, operator: Operator, chain: &[ExprId], decided: Block) -> ExprId {
        let (&last, others) = chain.split_last().expect("a chain has operands");
        for &operand in others {
            let next =
                self.out.block(if operator == Operator::Or { "or.next" } else { "and.next" });
            let (if_true, if_false) =
                if operator == Operator::Or { (decided, next) } else { (next, decided) };
            self.branch_on(operand, if_true, if_false);
            self.out.switch_to(next);
        }
        last
    }

    /// In C--, `a && b` is `a ? b : 0`, so the last operand is not reduced to 0 or 1.
    fn logical_value(&mut self, operator: Operator, chain: &[ExprId], expr: &Expr) -> Value {
        let (ty, is_or) = (value_type(self.types, expr.ty), operator == Operator::Or);
        let decided = self.out.block(if is_or { "or.true" } else { "and.false" });
        let end = self.out.block(if is_or { "or.end" } else { "and.end" });
        let last = self.all_but_last(operator, chain, decided);
        let value = if self.has_words() {
            self.evaluate(last)
        } else {
            let truth = self.truth(last, true);
            self.out.cast(Cast::ZExt, truth, ty)
        };
        let entries =
            vec![(self.out.current_block(), value), (decided, self.out.int(ty, is_or.into()))];
        self.out.at(expr.span).jump(end);
        self.out.switch_to(decided);
        self.out.enter(end);
        self.out.phi(ty, entries)
    }

    fn conditional(&mut self, arms: &[(ExprId, ExprId)], otherwise: ExprId, expr: &Expr) -> Value {
        let end = self.out.block("choice.end");
        // A choice between addresses would keep both structs in memory, so each is copied.
        let chosen = self.types.is_record(expr.ty).then(|| self.temporary(expr.ty, "chosen"));
        let mut entries = Vec::new();
        let mut arrive_with = |this: &mut Self, value: ExprId| {
            let result = this.evaluate(value);
            match chosen {
                Some(chosen) => this.copy(chosen, result, expr.ty),
                None => entries.push((this.out.current_block(), result)),
            }
            this.out.at(this.program.exprs[value].span).jump(end);
        };
        for &(condition, value) in arms.iter().rev() {
            let (then, next) = (self.out.block("choice.true"), self.out.block("choice.false"));
            self.branch_on(condition, then, next);
            self.out.switch_to(then);
            arrive_with(self, value);
            self.out.switch_to(next);
        }
        arrive_with(self, otherwise);
        self.out.at(expr.span).switch_to(end);
        match chosen {
            Some(chosen) => chosen,
            None if expr.ty.is_void() => self.nothing(),
            None => self.out.phi(value_type(self.types, expr.ty), entries),
        }
    }
}
