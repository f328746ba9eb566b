//! Comparisons and truth.

use super::Lowering;
use super::arithmetic::integers;
use super::layouts::Field;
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

impl Lowering<'_, '_> {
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
        match &self.ast[operand] {
            ExprKind::Display(Collection::List, items)
                if matches!(comparison, Comparison::In | Comparison::NotIn) =>
            {
                let tuple = self.display(operand, Collection::Tuple, items);
                self.at_node(whole);
                tuple
            }
            _ => self.operand(operand, whole),
        }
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
            let holds = self.comparison(comparison, left, (right, operand));
            if index + 1 == rest.len() {
                return self.branch(holds, if_true, if_false);
            }
            let next = self.block("compute_right");
            self.branch(holds, next, if_false);
            self.switch_to(next);
            left = right;
        }
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: Operand,
        (right, source): (Operand, ExprId),
    ) -> Value {
        use Comparison::*;
        let is_plain_none = right.kinds == Kinds::NONE && !self.symbols.has_operator_methods();
        let holds = match comparison {
            Is | IsNot => self.is_identical(left, right),
            Equal | NotEqual if is_plain_none => self.is_identical(left, right),
            Equal | NotEqual if left.kinds == Kinds::STRING && right.kinds == Kinds::STRING => {
                self.are_equal_strings(left, right, source)
            }
            In | NotIn => {
                self.note_types(&[right]);
                let entry = match right.kinds {
                    Kinds::DICT => "dict_contains",
                    Kinds::SET => "set_contains",
                    _ => "contains",
                };
                self.runtime(entry, &[right, left]).value
            }
            _ => return self.ordering(comparison, left, right),
        };
        if matches!(comparison, IsNot | NotEqual | NotIn) { self.negated(holds) } else { holds }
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

    fn are_equal_strings(&mut self, left: Operand, right: Operand, source: ExprId) -> Value {
        let literal = match self.ast[source] {
            ExprKind::String(text) if self.optimize => self.ast.names[text].as_bytes(),
            _ => return self.runtime("string_equal", &[left, right]).value,
        };
        let string = self.pointer(left);
        let size = self.load_field(string, Field::STRING_SIZE);
        let has_size = self.compare_with(Predicate::Eq, size, literal.len() as i64);
        let Some(&first) = literal.first() else { return has_size };
        let (mut merge, no) = (self.start_merge("compared", Kinds::BOOL), self.boolean(false));
        self.decide(&mut merge, no, has_size, false);
        let is_equal = match literal.len() {
            1 => {
                let code = self.first_byte(string);
                Operand::new(self.compare_with(Predicate::Eq, code, first.into()), Kinds::BOOL)
            }
            _ => self.runtime("string_equal", &[left, right]),
        };
        self.finish_merge(merge, is_equal, "equal").value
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
        self.otherwise(paths, |this| this.runtime(name, &[left, right])).value
    }
}
