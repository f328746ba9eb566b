//! Which types each operator takes, and what it gives for them.

use crate::python::kinds::Kinds;
use crate::python::symbols::Symbols;
use crate::python::syntax::ast::{BinaryOperator, Comparison, UnaryOperator};

/// Left operand, right operand, result.
type Case = (Kinds, Kinds, Kinds);

const ANY: Kinds = Kinds::ANY;
const BOOL: Kinds = Kinds::BOOL;
const INTEGER: Kinds = Kinds::INTEGER;
const SET_LIKE: Kinds = Kinds::SET.or(Kinds::VIEW);

const INTEGERS: [Case; 1] = [(INTEGER, INTEGER, Kinds::INT)];
const FLOATS: [Case; 2] =
    [(Kinds::FLOAT, Kinds::NUMBER, Kinds::FLOAT), (Kinds::NUMBER, Kinds::FLOAT, Kinds::FLOAT)];
const BITS: [Case; 3] =
    [(BOOL, BOOL, BOOL), (Kinds::INT, INTEGER, Kinds::INT), (INTEGER, Kinds::INT, Kinds::INT)];
const SETS: [Case; 3] = [
    (Kinds::SET, Kinds::SET, Kinds::SET),
    (Kinds::VIEW, Kinds::ITERABLE, Kinds::SET),
    (Kinds::ITERABLE, Kinds::VIEW, Kinds::SET),
];

/// An operation on two sets of types: what it can give, and the operands for which it works.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub result: Kinds,
    pub left: Kinds,
    pub right: Kinds,
    /// Whether a method of one of the program's classes may run.
    pub runs_method: bool,
    given: (Kinds, Kinds),
}

impl Outcome {
    fn of(left: Kinds, right: Kinds) -> Outcome {
        Outcome { given: (left, right), ..Outcome::default() }
    }

    fn with(mut self, cases: impl IntoIterator<Item = Case>) -> Outcome {
        for (left, right, result) in cases {
            if self.given.0.may_be(left) && self.given.1.may_be(right) {
                self.left |= self.given.0 & left;
                self.right |= self.given.1 & right;
                self.result |= result;
            }
        }
        self
    }

    /// Lets an instance stand on either side, if the program has a method for that.
    fn with_methods(mut self, result: Kinds, is_defined: impl FnOnce() -> bool) -> Outcome {
        self.runs_method = (self.given.0 | self.given.1).may_be(Kinds::INSTANCE) && is_defined();
        let instance = Kinds::INSTANCE.when(self.runs_method);
        self.with([(instance, ANY, result), (ANY, instance, result)])
    }
}

fn alike(kinds: Kinds) -> impl Iterator<Item = Case> {
    kinds.members().map(|kind| (kind, kind, kind))
}

fn defines_any(symbols: &Symbols, names: &[&str]) -> bool {
    names.iter().any(|name| symbols.defines(name))
}

pub fn binary(
    symbols: &Symbols,
    operator: BinaryOperator,
    is_in_place: bool,
    left: Kinds,
    right: Kinds,
) -> Outcome {
    use BinaryOperator::*;
    let none = Outcome::of(left, right);
    let numbers = none.with(INTEGERS).with(FLOATS);
    let extends = |kind| [(kind, iterable(symbols).when(is_in_place), kind)];
    let repeats = |kind| [(kind, INTEGER, kind), (INTEGER, kind, kind)];
    let outcome = match operator {
        Add => numbers.with(alike(Kinds::JOINABLE)).with(extends(Kinds::LIST)),
        Subtract => numbers.with(SETS),
        Multiply => numbers.with(Kinds::JOINABLE.members().flat_map(repeats)),
        Divide => none.with([(Kinds::NUMBER, Kinds::NUMBER, Kinds::FLOAT)]),
        FloorDivide => numbers,
        Modulo => numbers.with([(Kinds::STRING, ANY, Kinds::STRING)]),
        // A negative exponent gives a float.
        Power => numbers.with([(INTEGER, Kinds::INT, Kinds::FLOAT)]),
        ShiftLeft | ShiftRight => none.with(INTEGERS),
        And | Xor => none.with(BITS).with(SETS),
        Or => none.with(BITS).with(SETS).with(alike(Kinds::DICT)).with(extends(Kinds::DICT)),
    };
    outcome.with_methods(ANY, || {
        let name = operator.method();
        symbols.has_operator_methods()
            && defines_any(symbols, &[name, &format!("r{name}"), &format!("i{name}"), "index"])
    })
}

/// The operand is on the left.
pub fn unary(symbols: &Symbols, operator: UnaryOperator, operand: Kinds) -> Outcome {
    let float = Kinds::FLOAT.when(operator != UnaryOperator::Invert);
    Outcome::of(operand, Kinds::NONE)
        .with([(INTEGER, ANY, Kinds::INT), (float, ANY, float)])
        .with_methods(ANY, || symbols.defines(operator.method()))
}

pub fn comparison(symbols: &Symbols, comparison: Comparison, left: Kinds, right: Kinds) -> Outcome {
    let none = Outcome::of(left, right);
    match comparison {
        Comparison::Is | Comparison::IsNot => none.with([(ANY, ANY, BOOL)]),
        Comparison::Equal | Comparison::NotEqual => {
            none.with([(ANY, ANY, BOOL)]).with_methods(ANY, || defines_any(symbols, &["eq", "ne"]))
        }
        Comparison::In | Comparison::NotIn => none
            .with([
                (ANY, Kinds::ITERABLE - Kinds::STRING, BOOL),
                (Kinds::STRING, Kinds::STRING, BOOL),
            ])
            .with_methods(BOOL, || defines_any(symbols, &["contains", "iter", "getitem"])),
        _ => none
            .with([(Kinds::NUMBER, Kinds::NUMBER, BOOL), (SET_LIKE, SET_LIKE, BOOL)])
            .with(Kinds::JOINABLE.members().map(|kind| (kind, kind, BOOL)))
            .with_methods(ANY, || defines_any(symbols, &["lt", "le", "gt", "ge"])),
    }
}

/// `container[key]`, which `method` reads, assigns or deletes. The result is left to the caller.
pub fn subscript(symbols: &Symbols, method: &str, container: Kinds, key: Kinds) -> Outcome {
    let sequences = if method == "getitem" { Kinds::SEQUENCE } else { Kinds::LIST };
    Outcome::of(container, key)
        .with([(sequences, INTEGER, ANY), (Kinds::DICT, ANY, ANY)])
        .with_methods(ANY, || defines_any(symbols, &[method, "index"]))
}

/// What a `for` loop takes.
pub fn iterable(symbols: &Symbols) -> Kinds {
    Kinds::ITERABLE | Kinds::INSTANCE.when(defines_any(symbols, &["iter", "getitem", "next"]))
}
