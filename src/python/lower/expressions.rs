//! Expressions, for their value or as conditions.

use super::Lowering;
use super::values::{Operand, or_any, representation};
use crate::ir::{Block, Op, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::syntax::ast::{ExprId, ExprKind, LogicalOperator};

/// The values that reach the end of a branching expression.
pub struct Merge {
    end: Block,
    kinds: Kinds,
    arrivals: Vec<(Block, Value)>,
}

impl Lowering<'_, '_> {
    pub fn expression(&mut self, id: ExprId) -> Operand {
        let (head, links) = self.ast.chain(id, |link| self.symbols.is_resolved(self.ast, link));
        self.at_node(head);
        let mut value = self.head(head).typed(self.facts.types[head]);
        for link in links {
            value = self.link(link, value).typed(self.facts.types[link]);
        }
        value
    }

    pub fn expressions(&mut self, all: &[ExprId]) -> Vec<Operand> {
        all.iter().map(|&each| self.expression(each)).collect()
    }

    pub fn expression_or_none(&mut self, id: Option<ExprId>) -> Operand {
        id.map(|id| self.expression(id)).unwrap_or_else(|| self.none())
    }

    pub fn expression_or_absent(&mut self, id: Option<ExprId>) -> Operand {
        id.map(|id| self.expression(id)).unwrap_or_else(|| self.absent())
    }

    /// Evaluates an operand, and comes back to the place of the operation.
    pub fn operand(&mut self, id: ExprId, operation: ExprId) -> Operand {
        let value = self.expression(id);
        self.at_node(operation);
        value
    }

    pub fn literal(&mut self, id: ExprId) -> Operand {
        match self.ast[id] {
            ExprKind::Bool(value) => self.boolean(value),
            ExprKind::Int(value) => self.integer(value),
            ExprKind::Float(value) => Operand::new(self.float(Type::F64, value), Kinds::FLOAT),
            ExprKind::String(text) => self.string(&self.ast.names[text]),
            _ => self.none(),
        }
    }

    fn head(&mut self, id: ExprId) -> Operand {
        match &self.ast[id] {
            _ if self.ast.is_literal(id) => self.literal(id),
            ExprKind::Name(_) => self.read_name(id),
            ExprKind::Format(parts) => self.format_string(id, parts),
            ExprKind::Display(collection, items) => self.display(id, *collection, items),
            ExprKind::Dict(pairs) => self.dict_display(id, pairs),
            ExprKind::Comprehension(comprehension) => self.comprehension(id, comprehension),
            &ExprKind::Unary(operator, operand) => {
                let operand = self.operand(operand, id);
                self.unary(operator, operand, self.facts.types[id].kinds)
            }
            &ExprKind::Not(operand) => {
                let operand = self.operand(operand, id);
                let truth = self.truth(operand);
                Operand::new(self.negated(truth), Kinds::BOOL)
            }
            ExprKind::Logical(operator, operands) => self.logical(id, *operator, operands),
            ExprKind::Compare(first, rest) => self.comparisons(id, *first, rest),
            ExprKind::Conditional { arms, otherwise } => self.conditional(id, arms, *otherwise),
            &ExprKind::Walrus { target, value } => {
                let value = self.expression(value);
                self.assign_name(target, value);
                value
            }
            &ExprKind::Lambda(function) => self.make_function(function),
            _ => self.resolved(id),
        }
    }

    pub fn link(&mut self, id: ExprId, left: Operand) -> Operand {
        let kinds = self.facts.types[id].kinds;
        match &self.ast[id] {
            &ExprKind::Binary(operator, _, right) => {
                let right = self.operand(right, id);
                self.arithmetic(operator, false, left, right, kinds)
            }
            ExprKind::Call(callee, written) => {
                let arguments = self.arguments(id, None, written);
                if self.names_exception(*callee) && arguments.are_positional() {
                    return self.new_exception(left, &arguments);
                }
                self.note_check("the callee and its arguments");
                self.call_value(left, &arguments)
            }
            ExprKind::MethodCall(_, name, written) => self.method_call(id, left, *name, written),
            ExprKind::Slice(_, bounds) => {
                let bounds = bounds.map(|bound| self.expression_or_absent(bound));
                self.at_node(id).get_slice(left, bounds, kinds)
            }
            _ => {
                let mut operands = vec![left];
                operands.extend(self.subscript(id));
                self.at_node(id);
                self.read_part(id, &operands, kinds)
            }
        }
    }

    /// The key of `object[key]`, or the array of bounds of `object[a:b]`.
    pub fn subscript(&mut self, id: ExprId) -> Option<Operand> {
        match self.ast[id] {
            ExprKind::Index(_, key) => Some(self.expression(key)),
            ExprKind::Slice(_, bounds) => {
                let bounds = bounds.map(|bound| self.expression_or_absent(bound));
                self.at_node(id);
                Some(self.array(&bounds))
            }
            _ => None,
        }
    }

    /// An attribute, item or slice of `operands[0]`.
    pub fn read_part(&mut self, id: ExprId, operands: &[Operand], result: Kinds) -> Operand {
        match self.ast[id] {
            ExprKind::Attribute(_, name) => self.get_attribute(operands[0], name, result),
            ExprKind::Index(..) => self.get_item(operands[0], operands[1], result),
            _ => {
                self.note_types(&operands[..1]);
                self.runtime("get_slice", operands)
            }
        }
    }

    /// Evaluates a condition by jumping, so that `and`, `or` and `not` make no values.
    pub fn branch_on(&mut self, id: ExprId, if_true: Block, if_false: Block) {
        self.at_node(id);
        match &self.ast[id] {
            ExprKind::Bool(true) => self.jump(if_true),
            &ExprKind::Not(operand) => self.branch_on(operand, if_false, if_true),
            ExprKind::Logical(operator, operands) => {
                for &operand in &operands[..operands.len() - 1] {
                    let next = self.block("compute_right");
                    match operator {
                        LogicalOperator::And => self.branch_on(operand, next, if_false),
                        LogicalOperator::Or => self.branch_on(operand, if_true, next),
                    }
                    self.switch_to(next);
                }
                self.branch_on(operands[operands.len() - 1], if_true, if_false);
            }
            ExprKind::Compare(first, rest) => {
                self.branch_on_comparisons(id, *first, rest, if_true, if_false)
            }
            _ => {
                let value = self.operand(id, id);
                let truth = self.truth(value);
                self.branch_by(truth, if_true, if_false);
            }
        }
    }

    /// Branches on a condition that nothing else uses. If several paths have just met to give it,
    /// each of them branches by itself instead.
    pub fn branch_by(&mut self, condition: Value, if_true: Block, if_false: Block) {
        let meeting = self.current_block();
        let arrivals = match &self.function[condition].op {
            Op::Phi(arrivals) if self.function[meeting].instructions == [condition] => {
                arrivals.clone()
            }
            _ => Vec::new(),
        };
        let can_branch = |&(from, value): &(Block, Value)| {
            let jumps = matches!(self.function[self.function.terminator(from)].op, Op::Jump(_));
            jumps || self.function.as_int(value).is_some()
        };
        if arrivals.iter().all(can_branch) {
            for (from, condition) in arrivals {
                let (settled, last) =
                    (self.function.as_int(condition), self.function.terminator(from));
                let op = &mut self.function[last].op;
                match settled.map(|holds| if holds == 0 { if_false } else { if_true }) {
                    Some(target) => {
                        op.map_successors(|next| if next == meeting { target } else { next })
                    }
                    None => *op = Op::Branch { condition, if_true, if_false },
                }
            }
        }
        self.branch(condition, if_true, if_false);
    }

    pub fn start_merge(&mut self, name: &'static str, kinds: Kinds) -> Merge {
        Merge { end: self.block(name), kinds: or_any(kinds), arrivals: Vec::new() }
    }

    /// Makes `value` the result, if `truth` equals `decides`; otherwise goes on.
    pub fn decide(&mut self, merge: &mut Merge, value: Operand, truth: Value, decides: bool) {
        let (value, next) =
            (self.convert(value, representation(merge.kinds)), self.block("compute_right"));
        merge.arrivals.push((self.current_block(), value));
        let (if_true, if_false) = if decides { (merge.end, next) } else { (next, merge.end) };
        self.branch(truth, if_true, if_false);
        self.switch_to(next);
    }

    pub fn reach(&mut self, merge: &mut Merge, value: Operand) {
        let value = self.convert(value, representation(merge.kinds));
        merge.arrivals.push((self.current_block(), value));
        self.jump(merge.end);
    }

    /// Makes `last` the result on the current path, and goes on where all the paths meet.
    pub fn finish_merge(&mut self, mut merge: Merge, last: Operand, name: &'static str) -> Operand {
        self.reach(&mut merge, last);
        self.switch_to(merge.end);
        let result = self.phi(representation(merge.kinds), merge.arrivals);
        Operand::new(self.name(result, name), merge.kinds)
    }

    /// `a or b` is the first operand that is true, or else the last.
    fn logical(&mut self, id: ExprId, operator: LogicalOperator, operands: &[ExprId]) -> Operand {
        let mut merge = self.start_merge("finish", self.facts.types[id].kinds);
        for &operand in &operands[..operands.len() - 1] {
            let value = self.operand(operand, id);
            let truth = self.truth(value);
            self.decide(&mut merge, value, truth, operator == LogicalOperator::Or);
        }
        let last = self.operand(operands[operands.len() - 1], id);
        self.finish_merge(merge, last, "and_or")
    }

    fn conditional(&mut self, id: ExprId, arms: &[(ExprId, ExprId)], otherwise: ExprId) -> Operand {
        let mut merge = self.start_merge("end_if", self.facts.types[id].kinds);
        for &(condition, value) in arms {
            let (then, next) = (self.block("then"), self.block("else"));
            self.branch_on(condition, then, next);
            self.switch_to(then);
            let value = self.operand(value, id);
            self.reach(&mut merge, value);
            self.switch_to(next);
        }
        let last = self.operand(otherwise, id);
        self.finish_merge(merge, last, "chosen")
    }

    fn format_string(&mut self, id: ExprId, parts: &[ExprId]) -> Operand {
        let parts: Vec<Operand> = parts.iter().map(|&part| self.format_part(part)).collect();
        self.at_node(id);
        match parts[..] {
            [only] if only.kinds == Kinds::STRING => only,
            [only] if only.kinds == Kinds::INT => self.runtime("int_to_string", &[only]),
            _ => {
                let (array, count) = (self.array(&parts), self.integer(parts.len() as i64));
                self.runtime("string_build", &[array, count])
            }
        }
    }

    fn format_part(&mut self, part: ExprId) -> Operand {
        let ExprKind::Field { value, conversion, specification } = self.ast[part] else {
            return self.expression(part);
        };
        let mut value = self.operand(value, part);
        if let Some(letter) = conversion {
            value = self
                .runtime(if letter == 'r' { "repr" } else { "str" }, &[value])
                .only(Kinds::STRING);
        }
        // What cannot change may wait, and be written straight into the result.
        if specification.is_none() && value.kinds.is(Kinds::NUMBER | Kinds::STRING | Kinds::NONE) {
            return value;
        }
        let specification = self.expression_or_absent(specification);
        self.at_node(part);
        self.runtime("format", &[value, specification]).only(Kinds::STRING)
    }
}
