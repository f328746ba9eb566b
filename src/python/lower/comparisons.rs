//! Comparisons and truth.

use super::Lowering;
use super::arithmetic::integers;
use super::values::Operand;
use crate::ir::{BinaryOp, Block, Predicate, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::syntax::ast::{Collection, Comparison, ExprId, ExprKind};

/// For each ordering or equality: its name in the IR and the runtime, and its predicates.
const ORDERINGS: [(&str, Predicate, Predicate); 6] = [
    ("less", Predicate::SLt, Predicate::FLt),
    ("less_equal", Predicate::SLe, Predicate::FLe),
    ("equal", Predicate::Eq, Predicate::FEq),
    ("not_equal", Predicate::Ne, Predicate::FNe),
    ("greater", Predicate::SGt, Predicate::FGt),
    ("greater_equal", Predicate::SGe, Predicate::FGe),
];

/// The longest display that `in` compares with inline.
const MOST_CHOICES: usize = 6;

impl<'a> Lowering<'a, '_> {
    /// Python's `bool(value)`.
    pub fn truth(&mut self, value: Operand) -> Value {
        if value.kinds == Kinds::BOOL {
            return self.convert(value, Type::I1);
        }
        let has_method = self.symbols.defines("bool") || self.symbols.defines("len");
        let always_true = Kinds::FUNCTION | Kinds::CLASS | Kinds::INSTANCE.when(!has_method);
        // These are false exactly when their payload is zero.
        let by_payload = Kinds::NONE
            | Kinds::INTEGER
            | always_true.when(value.kinds.is(always_true | Kinds::NONE));
        let mut paths = self.paths(Kinds::BOOL);
        if self.attempt(&mut paths, &[(value, by_payload)]) {
            let payload = self.payload(value);
            let truth = self.is_not_zero(payload);
            self.arrive(&mut paths, truth);
        }
        for kind in [Kinds::LIST, Kinds::STRING, Kinds::TUPLE, Kinds::DICT, Kinds::SET] {
            if value.kinds.is(kind | Kinds::NONE) && self.attempt(&mut paths, &[(value, kind)]) {
                let pointer = self.pointer(value);
                let length = self.length_of(pointer, kind);
                let truth = self.is_not_zero(length);
                self.arrive(&mut paths, truth);
            }
        }
        self.otherwise(paths, |this| this.runtime("truth", &[value])).value
    }

    fn is_not_zero(&mut self, word: Value) -> Operand {
        let truth = self.compare_with(Predicate::Ne, word, 0);
        Operand::new(self.name(truth, "bool_cast"), Kinds::BOOL)
    }

    /// The right side of a comparison. `x in [1, 2]` need not build its list.
    fn compared(&mut self, comparison: Comparison, operand: ExprId, whole: ExprId) -> Operand {
        let is_searched = matches!(comparison, Comparison::In | Comparison::NotIn);
        let value = if is_searched { self.read_only(operand) } else { self.expression(operand) };
        self.at_node(whole);
        value
    }

    /// `a < b < c` is `a < b and b < c`, with `b` evaluated once.
    pub fn comparisons(
        &mut self,
        id: ExprId,
        first: ExprId,
        rest: &[(Comparison, ExprId)],
    ) -> Operand {
        let kinds = self.facts.types[id].kinds;
        let mut merge = (rest.len() > 1).then(|| self.start_merge("finish", kinds));
        let (mut left, mut result) = (self.expression(first), None);
        for &(comparison, operand) in rest {
            if let (Some(merge), Some(earlier)) = (&mut merge, result) {
                let truth = self.truth(earlier);
                self.decide(merge, earlier, truth, false);
            }
            let right = self.compared(comparison, operand, id);
            // A method such as `__lt__` may give something other than a Bool.
            let may_run_method =
                kinds != Kinds::BOOL && (left.kinds | right.kinds).may_be(Kinds::INSTANCE);
            result = Some(if may_run_method && (comparison as usize) < ORDERINGS.len() {
                let number = self.integer(comparison as i64);
                self.runtime("compare", &[left, right, number])
            } else {
                Operand::new(self.comparison(comparison, left, (right, operand)), Kinds::BOOL)
            });
            left = right;
        }
        let result = result.expect("a comparison has an operator");
        merge.map_or(result, |merge| self.finish_merge(merge, result, "all_hold"))
    }

    pub fn branch_on_comparisons(
        &mut self,
        id: ExprId,
        first: ExprId,
        rest: &[(Comparison, ExprId)],
        if_true: Block,
        if_false: Block,
    ) {
        let mut left = self.expression(first);
        for (index, &(comparison, operand)) in rest.iter().enumerate() {
            let right = self.compared(comparison, operand, id);
            let is_last = index + 1 == rest.len();
            let (holds, is_negated) = self.test(comparison, left, (right, operand));
            let next = if is_last { if_true } else { self.block("compute_right") };
            match is_negated {
                true => self.branch_by(holds, if_false, next),
                false => self.branch_by(holds, next, if_false),
            }
            if !is_last {
                self.switch_to(next);
            }
            left = right;
        }
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: Operand,
        right: (Operand, ExprId),
    ) -> Value {
        let (holds, is_negated) = self.test(comparison, left, right);
        if is_negated { self.negated(holds) } else { holds }
    }

    /// A condition, and whether the comparison is its opposite.
    fn test(
        &mut self,
        comparison: Comparison,
        left: Operand,
        (right, source): (Operand, ExprId),
    ) -> (Value, bool) {
        use Comparison::*;
        let is_plain_none = right.kinds == Kinds::NONE && !self.symbols.has_operator_methods();
        let holds = match comparison {
            Is | IsNot => self.is_identical(left, right),
            Equal | NotEqual if is_plain_none => self.is_identical(left, right),
            Equal | NotEqual if left.kinds == Kinds::STRING && right.kinds == Kinds::STRING => {
                self.are_equal_strings(left, right)
            }
            In | NotIn => self.contains((right, source), left),
            _ => return (self.ordering(comparison, left, right), false),
        };
        (holds, matches!(comparison, IsNot | NotEqual | NotIn))
    }

    fn is_identical(&mut self, left: Operand, right: Operand) -> Value {
        if right.kinds == Kinds::NONE {
            return self.has_tag(left, Kinds::NONE);
        }
        let (tags, payloads) = (
            [left, right].map(|each| self.tag(each)),
            [left, right].map(|each| self.payload(each)),
        );
        let [same_tag, same_payload] =
            [tags, payloads].map(|[left, right]| self.compare(Predicate::Eq, left, right));
        let is_same = self.binary(BinaryOp::And, same_tag, same_payload);
        self.name(is_same, "is_same")
    }

    /// `item in container`
    fn contains(&mut self, (container, source): (Operand, ExprId), item: Operand) -> Value {
        self.note_types(&[container]);
        if let Some(choices) = self.few_literals(source, item.kinds) {
            return self.is_one_of(item, choices);
        }
        let mut paths = self.paths(Kinds::BOOL);
        if container.kinds == Kinds::SET {
            return self.find_in_set(container, item, false).value;
        }
        if self.attempt_dict(&mut paths, container, item) {
            let holds = self.dict_contains(container, item);
            self.arrive(&mut paths, Operand::new(holds, Kinds::BOOL));
        }
        if self.optimize
            && container.kinds == Kinds::STRING
            && self.attempt(&mut paths, &[(item, Kinds::STRING)])
        {
            let holds = self.string_contains(container, item);
            self.arrive(&mut paths, Operand::new(holds, Kinds::BOOL));
        }
        let entry = if container.kinds == Kinds::DICT { "dict_contains" } else { "contains" };
        self.otherwise(paths, |this| this.runtime(entry, &[container, item])).value
    }

    /// The items of a short tuple or list display, if all are literals of one kind, Int or String.
    fn few_literals(&self, display: ExprId, kind: Kinds) -> Option<&'a [ExprId]> {
        let ExprKind::Display(Collection::Tuple | Collection::List, items) = &self.ast[display]
        else {
            return None;
        };
        let is_of_kind = |&item: &ExprId| match self.ast[item] {
            ExprKind::Int(_) => kind == Kinds::INT,
            ExprKind::String(_) => kind == Kinds::STRING,
            _ => false,
        };
        (self.optimize && items.len() <= MOST_CHOICES && items.iter().all(is_of_kind))
            .then_some(items)
    }

    /// `x in (1, 2)` is `x == 1 or x == 2`.
    fn is_one_of(&mut self, item: Operand, choices: &[ExprId]) -> Value {
        let (mut merge, yes) = (self.start_merge("searched", Kinds::BOOL), self.boolean(true));
        for &source in choices {
            let choice = self.literal(source);
            let is_equal = self.comparison(Comparison::Equal, item, (choice, source));
            self.decide(&mut merge, yes, is_equal, true);
        }
        let no = self.boolean(false);
        self.finish_merge(merge, no, "is_among").value
    }

    pub fn ordering(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Value {
        let (name, of_integers, of_floats) = ORDERINGS[comparison as usize];
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if !is_equality {
            self.note_types(&[left, right]);
        }
        let mut paths = self.paths(Kinds::BOOL);
        if self.attempt(&mut paths, &[integers(left), integers(right)]) {
            let (left, right) = (self.payload(left), self.payload(right));
            let holds = self.compare(of_integers, left, right);
            self.name(holds, name);
            self.arrive(&mut paths, Operand::new(holds, Kinds::BOOL));
        }
        for tests in self.float_tests(left, right) {
            // An integer is compared with a float exactly, so it may not be rounded on the way.
            let tests = tests.map(|(each, kinds)| {
                (each, if each.kinds.is(Kinds::INTEGER) { kinds } else { kinds & Kinds::FLOAT })
            });
            if self.attempt(&mut paths, &tests) {
                let [left, right] = tests.map(|(each, kinds)| {
                    if each.kinds.is(Kinds::INTEGER) {
                        self.require_exact(&mut paths, each);
                    }
                    self.as_float(each.only(kinds))
                });
                let holds = self.compare(of_floats, left, right);
                self.name(holds, name);
                self.arrive(&mut paths, Operand::new(holds, Kinds::BOOL));
            }
        }
        let has_string = self.optimize && [left.kinds, right.kinds].contains(&Kinds::STRING);
        if has_string && self.attempt(&mut paths, &[(left, Kinds::STRING), (right, Kinds::STRING)])
        {
            let holds = match comparison {
                Comparison::Equal => self.are_equal_strings(left, right),
                Comparison::NotEqual => {
                    let is_equal = self.are_equal_strings(left, right);
                    self.negated(is_equal)
                }
                _ => self.order_strings(of_integers, left, right),
            };
            self.arrive(&mut paths, Operand::new(holds, Kinds::BOOL));
        }
        self.otherwise(paths, |this| this.runtime(name, &[left, right])).value
    }
}
