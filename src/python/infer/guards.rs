//! Conditions. Each splits the state in two, and a test of a variable narrows it on either side.

use super::state::State;
use super::{Inference, Type, View};
use crate::python::kinds::Kinds;
use crate::python::symbols::Known;
use crate::python::syntax::ast::{ClassId, Comparison, ExprId, ExprKind, LogicalOperator};

/// The kinds that a variable can have where a test of it holds, and where it does not.
struct Guard {
    subject: ExprId,
    if_true: Kinds,
    if_false: Kinds,
    class: Option<ClassId>,
}

impl Inference<'_> {
    /// Walks a condition. Goes on where it holds, and returns the state where it does not.
    pub fn condition(&mut self, id: ExprId) -> State {
        let (ty, otherwise) = match &self.ast[id] {
            &ExprKind::Not(operand) => {
                let otherwise = self.condition(operand);
                (Type::of(Kinds::BOOL), std::mem::replace(&mut self.state, otherwise))
            }
            ExprKind::Logical(operator, operands) => self.logical(*operator, operands),
            _ => (self.expression(id), self.split(id)),
        };
        self.facts.types[id] = ty;
        otherwise
    }

    fn logical(&mut self, operator: LogicalOperator, operands: &[ExprId]) -> (Type, State) {
        let (mut result, mut decided) = (Type::default(), State::default());
        let excuses = self.frame.excuses;
        for &operand in operands {
            let mut stops = self.condition(operand);
            let mut value = self.facts.types[operand];
            if operator == LogicalOperator::Or {
                std::mem::swap(&mut self.state, &mut stops);
                if operand != operands[operands.len() - 1] {
                    value = value.only(Kinds::ANY - Kinds::NONE);
                }
            }
            result = self.join(result, value);
            decided = self.join_states(decided, &stops);
            self.frame.excuses = excuses + 1;
        }
        self.frame.excuses = excuses;
        if operator == LogicalOperator::Or {
            std::mem::swap(&mut self.state, &mut decided);
        }
        (if self.view == View::Coarse { Type::ANY } else { result }, decided)
    }

    fn split(&mut self, id: ExprId) -> State {
        // For errors, a constant condition prunes nothing.
        if self.view == View::Precise
            && matches!(self.ast[id], ExprKind::Bool(true) | ExprKind::Int(1))
        {
            return State::default();
        }
        let Some(guard) = self.guard(id) else {
            self.forget_tested_type(id);
            return self.state.clone();
        };
        let before = self.state.clone();
        self.narrow(guard.subject, guard.if_false);
        let otherwise = std::mem::replace(&mut self.state, before);
        self.narrow(guard.subject, guard.if_true);
        if guard.class.is_some() {
            self.refine(guard.subject, |ty| ty.with_class(guard.class));
        }
        otherwise
    }

    fn guard(&self, id: ExprId) -> Option<Guard> {
        let new = |subject, if_true, if_false| Guard { subject, if_true, if_false, class: None };
        match &self.ast[id] {
            ExprKind::Name(_) => Some(new(id, Kinds::ANY - Kinds::NONE, Kinds::ANY)),
            ExprKind::Call(_, arguments)
                if self.symbols.called_name(self.ast, id) == "isinstance" =>
            {
                let [subject, classes] = arguments[..] else { return None };
                let (mut kinds, class) = self.instances(classes.value)?;
                kinds |= Kinds::BOOL.when(kinds.may_be(Kinds::INT));
                Some(Guard { class, ..new(subject.value, kinds, excluding(kinds)) })
            }
            ExprKind::Compare(left, rest) => {
                let [(comparison, right)] = rest[..] else { return None };
                let mirrored = || self.equality(right, comparison, *left);
                let guard = self.equality(*left, comparison, right).or_else(mirrored)?;
                let is_negated = matches!(
                    comparison,
                    Comparison::NotEqual | Comparison::IsNot | Comparison::NotIn
                );
                Some(if is_negated {
                    new(guard.subject, guard.if_false, guard.if_true)
                } else {
                    guard
                })
            }
            _ => None,
        }
    }

    /// `x is None`, `x == "text"`, `type(x) == int` or `type(x) in (int, float)`, taken unnegated.
    fn equality(&self, left: ExprId, comparison: Comparison, right: ExprId) -> Option<Guard> {
        use Comparison::*;
        let is_membership = matches!(comparison, In | NotIn);
        if !is_membership && !matches!(comparison, Equal | NotEqual | Is | IsNot) {
            return None;
        }
        if let Some(subject) = self.type_of_what(left) {
            let is_listed = matches!(self.ast[right], ExprKind::Display(..)) && left < right;
            (is_membership == is_listed).then_some(())?;
            let (kinds, class) = self.instances(right)?;
            return Some(Guard { subject, if_true: kinds, if_false: excluding(kinds), class });
        }
        let (equal, unequal) = match self.ast[right] {
            _ if is_membership => return None,
            ExprKind::None => (Kinds::NONE, Kinds::ANY - Kinds::NONE),
            ExprKind::String(_) => (Kinds::STRING, Kinds::ANY),
            ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Float(_) => {
                (Kinds::NUMBER, Kinds::ANY)
            }
            _ => return None,
        };
        let has_method =
            matches!(comparison, Equal | NotEqual) && self.symbols.has_operator_methods();
        let if_true = equal | Kinds::INSTANCE.when(has_method);
        Some(Guard { subject: left, if_true, if_false: unequal, class: None })
    }

    /// The `x` of `type(x)`.
    fn type_of_what(&self, id: ExprId) -> Option<ExprId> {
        let ExprKind::Call(_, arguments) = &self.ast[id] else { return None };
        (self.symbols.called_name(self.ast, id) == "type").then_some(arguments.first()?.value)
    }

    /// The type of the instances of a class, or of a tuple of classes.
    fn instances(&self, classes: ExprId) -> Option<(Kinds, Option<ClassId>)> {
        match (&self.ast[classes], self.symbols.known(classes)) {
            (ExprKind::Display(_, all), _) => {
                let add = |kinds, &each| Some(kinds | self.instances(each)?.0);
                Some((all.iter().try_fold(Kinds::EMPTY, add)?, None))
            }
            (ExprKind::Name(_), Some(Known::Class(class))) => {
                Some((Kinds::INSTANCE, self.instance_of(class).class))
            }
            (ExprKind::Name(_), Some(Known::Builtin(class)))
                if class.derives_from("BaseException") =>
            {
                Some((Kinds::INSTANCE, None))
            }
            (ExprKind::Name(_), Some(Known::Builtin(class))) => {
                Some((class.instance_kinds()?, None))
            }
            _ => None,
        }
    }

    /// After a test of its type that is not understood, a variable may be taken for anything: the
    /// test may well rule out the operations that would fail.
    fn forget_tested_type(&mut self, condition: ExprId) {
        let mut pending = vec![condition];
        while let Some(id) = pending.pop().filter(|_| self.view == View::Coarse) {
            let operands = self.ast[id].operands();
            if ["type", "isinstance", "hasattr", "callable"]
                .contains(&self.symbols.called_name(self.ast, id))
                && let Some(&subject) = operands.first()
            {
                self.refine(subject, |_| Type::ANY);
                self.note_exit();
            } else if let ExprKind::Compare(..) = self.ast[id] {
                pending.extend(operands);
            } else {
                pending.extend(self.ast[id].left());
            }
        }
    }
}

/// What remains when a value is of none of these classes. Other instances remain.
fn excluding(kinds: Kinds) -> Kinds {
    Kinds::ANY - (kinds - Kinds::INSTANCE)
}
