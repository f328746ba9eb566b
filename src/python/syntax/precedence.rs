//! Groups a flat run of operands and operators into a tree, by Dijkstra's shunting yard.
//!
//! An operator waits on a stack until one that binds no tighter arrives. Doing this apart from the
//! grammar keeps the parser's recursion to one level for each bracket.

use super::ast::*;
use super::builder::Builder;
use super::token::Kind;
use crate::diagnostics::Span;
use crate::diagnostics::limits::NESTING;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Logical(LogicalOperator),
    Not,
    Compare(Comparison),
    Binary(BinaryOperator),
    Unary(UnaryOperator),
}

/// An atom and its trailers, with the prefix operators before it.
pub type Operand = (Vec<(Operator, Span)>, ExprId);

impl Operator {
    pub fn prefix(token: Kind) -> Option<Operator> {
        Some(match token {
            Kind::Not => Operator::Not,
            Kind::Minus => Operator::Unary(UnaryOperator::Minus),
            Kind::Plus => Operator::Unary(UnaryOperator::Plus),
            Kind::Tilde => Operator::Unary(UnaryOperator::Invert),
            _ => return None,
        })
    }

    pub fn infix(token: Kind) -> Option<Operator> {
        Some(match token {
            Kind::Or => Operator::Logical(LogicalOperator::Or),
            Kind::And => Operator::Logical(LogicalOperator::And),
            Kind::Less => Operator::Compare(Comparison::Less),
            Kind::LessEqual => Operator::Compare(Comparison::LessEqual),
            Kind::Equal => Operator::Compare(Comparison::Equal),
            Kind::NotEqual => Operator::Compare(Comparison::NotEqual),
            Kind::Greater => Operator::Compare(Comparison::Greater),
            Kind::GreaterEqual => Operator::Compare(Comparison::GreaterEqual),
            Kind::Is => Operator::Compare(Comparison::Is),
            Kind::In => Operator::Compare(Comparison::In),
            _ => Operator::Binary(ARITHMETIC.iter().find(|row| row.1 == token)?.0),
        })
    }

    fn precedence(self) -> u8 {
        use BinaryOperator::*;
        match self {
            Operator::Logical(LogicalOperator::Or) => 1,
            Operator::Logical(LogicalOperator::And) => 2,
            Operator::Not => 3,
            Operator::Compare(_) => 4,
            Operator::Binary(Or) => 5,
            Operator::Binary(Xor) => 6,
            Operator::Binary(And) => 7,
            Operator::Binary(ShiftLeft | ShiftRight) => 8,
            Operator::Binary(Add | Subtract) => 9,
            Operator::Binary(Multiply | Divide | FloorDivide | Modulo) => 10,
            Operator::Unary(_) => 11,
            Operator::Binary(Power) => 12,
        }
    }

    /// Whether the operator takes its operands before `next`, which follows it, takes any.
    /// Runs of comparisons, `and`s or `or`s wait, to be gathered in one node, and so does `**`.
    fn goes_before(self, next: Operator) -> bool {
        let leans_left = matches!(next, Operator::Binary(each) if each != BinaryOperator::Power);
        self.precedence() + leans_left as u8 > next.precedence()
    }
}

/// Each binary operator, with its token and that of its assignment.
pub const ARITHMETIC: [(BinaryOperator, Kind, Kind); 12] = [
    (BinaryOperator::Add, Kind::Plus, Kind::PlusAssign),
    (BinaryOperator::Subtract, Kind::Minus, Kind::MinusAssign),
    (BinaryOperator::Multiply, Kind::Star, Kind::StarAssign),
    (BinaryOperator::Divide, Kind::Slash, Kind::SlashAssign),
    (BinaryOperator::FloorDivide, Kind::DoubleSlash, Kind::DoubleSlashAssign),
    (BinaryOperator::Modulo, Kind::Percent, Kind::PercentAssign),
    (BinaryOperator::Power, Kind::DoubleStar, Kind::DoubleStarAssign),
    (BinaryOperator::ShiftLeft, Kind::ShiftLeft, Kind::ShiftLeftAssign),
    (BinaryOperator::ShiftRight, Kind::ShiftRight, Kind::ShiftRightAssign),
    (BinaryOperator::And, Kind::Ampersand, Kind::AmpersandAssign),
    (BinaryOperator::Or, Kind::Bar, Kind::BarAssign),
    (BinaryOperator::Xor, Kind::Caret, Kind::CaretAssign),
];

struct Yard<'a> {
    builder: &'a Builder<'a>,
    operands: Vec<ExprId>,
    operators: Vec<(Operator, Span)>,
}

pub fn group(builder: &Builder, first: Operand, rest: Vec<((Operator, Span), Operand)>) -> ExprId {
    if first.0.is_empty() && rest.is_empty() {
        return first.1;
    }
    let mut yard = Yard { builder, operands: Vec::new(), operators: Vec::new() };
    yard.push(first);
    for (next, operand) in rest {
        while yard.operators.last().is_some_and(|waiting| waiting.0.goes_before(next.0)) {
            yard.reduce();
        }
        yard.operators.push(next);
        yard.push(operand);
    }
    while !yard.operators.is_empty() {
        yard.reduce();
    }
    yard.operands[0]
}

impl Yard<'_> {
    fn push(&mut self, (prefixes, operand): Operand) {
        if let Some(&(_, span)) = prefixes.get(NESTING) {
            return self.operands.push(self.builder.too_deep(span));
        }
        for (prefix, span) in prefixes {
            let follows_tighter = |&(before, _): &(Operator, Span)| before.precedence() > 3;
            if prefix == Operator::Not && self.operators.last().is_some_and(follows_tighter) {
                self.builder.error("`not` needs parentheses around it here", span);
            }
            self.operators.push((prefix, span));
        }
        self.operands.push(operand);
    }

    /// Applies the operator on top of the stack, or the whole run that it ends.
    fn reduce(&mut self) {
        let (operator, operator_span) = self.operators[self.operators.len() - 1];
        let is_same = |other: &&(Operator, Span)| other.0.precedence() == operator.precedence();
        let (operator_count, operand_count) = match operator {
            Operator::Not | Operator::Unary(_) => (1, 1),
            Operator::Binary(_) => (1, 2),
            Operator::Logical(_) | Operator::Compare(_) => {
                let run = self.operators.iter().rev().take_while(is_same).count();
                (run, run + 1)
            }
        };
        let operators = self.operators.split_off(self.operators.len() - operator_count);
        let operands = self.operands.split_off(self.operands.len() - operand_count);
        let (first, last) = (operands[0], operands[operand_count - 1]);
        let span = operator_span.to(self.builder.span_of(first)).to(self.builder.span_of(last));
        let kind = match operator {
            Operator::Not => ExprKind::Not(first),
            Operator::Unary(unary) => match (unary, &self.builder.ast.borrow()[first]) {
                (UnaryOperator::Minus, &ExprKind::Float(value)) => ExprKind::Float(-value),
                (UnaryOperator::Minus, &ExprKind::Int(value))
                    if value >= 0 || value == i64::MIN =>
                {
                    ExprKind::Int(value.wrapping_neg())
                }
                _ => ExprKind::Unary(unary, first),
            },
            Operator::Binary(binary) => ExprKind::Binary(binary, first, last),
            Operator::Logical(logical) => ExprKind::Logical(logical, operands),
            Operator::Compare(_) => {
                let link = |(&(operator, _), &operand)| match operator {
                    Operator::Compare(comparison) => (comparison, operand),
                    _ => unreachable!("only comparisons have this precedence"),
                };
                ExprKind::Compare(first, operators.iter().zip(&operands[1..]).map(link).collect())
            }
        };
        self.operands.push(self.builder.node(kind, span));
    }
}
