//! C's operators: how each is written, how tightly it binds, and what it computes.

use super::token::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

pub const COMMA_PRECEDENCE: u8 = 1;
pub const ASSIGNMENT_PRECEDENCE: u8 = 2;
pub const CONDITIONAL_PRECEDENCE: u8 = 3;

/// An operator, its spelling, its precedence, its token and the token of its assignment form.
type Row = (Operator, &'static str, u8, TokenKind, Option<TokenKind>);

const OPERATORS: [Row; 18] = [
    (Operator::Multiply, "*", 13, TokenKind::Star, Some(TokenKind::StarEqual)),
    (Operator::Divide, "/", 13, TokenKind::Slash, Some(TokenKind::SlashEqual)),
    (Operator::Remainder, "%", 13, TokenKind::Percent, Some(TokenKind::PercentEqual)),
    (Operator::Add, "+", 12, TokenKind::Plus, Some(TokenKind::PlusEqual)),
    (Operator::Subtract, "-", 12, TokenKind::Minus, Some(TokenKind::MinusEqual)),
    (Operator::ShiftLeft, "<<", 11, TokenKind::ShiftLeft, Some(TokenKind::ShiftLeftEqual)),
    (Operator::ShiftRight, ">>", 11, TokenKind::ShiftRight, Some(TokenKind::ShiftRightEqual)),
    (Operator::Less, "<", 10, TokenKind::Less, None),
    (Operator::LessEqual, "<=", 10, TokenKind::LessEqual, None),
    (Operator::Greater, ">", 10, TokenKind::Greater, None),
    (Operator::GreaterEqual, ">=", 10, TokenKind::GreaterEqual, None),
    (Operator::Equal, "==", 9, TokenKind::EqualEqual, None),
    (Operator::NotEqual, "!=", 9, TokenKind::BangEqual, None),
    (Operator::BitAnd, "&", 8, TokenKind::Ampersand, Some(TokenKind::AmpersandEqual)),
    (Operator::BitXor, "^", 7, TokenKind::Caret, Some(TokenKind::CaretEqual)),
    (Operator::BitOr, "|", 6, TokenKind::Bar, Some(TokenKind::BarEqual)),
    (Operator::And, "&&", 5, TokenKind::AndAnd, None),
    (Operator::Or, "||", 4, TokenKind::OrOr, None),
];

impl Operator {
    pub fn from_token(kind: TokenKind) -> Option<Operator> {
        OPERATORS.iter().find(|row| row.3 == kind).map(|row| row.0)
    }

    /// The operator inside `+=` and its like.
    pub fn from_assignment(kind: TokenKind) -> Option<Operator> {
        OPERATORS.iter().find(|row| row.4 == Some(kind)).map(|row| row.0)
    }

    pub fn spelling(self) -> &'static str {
        OPERATORS[self as usize].1
    }

    pub fn precedence(self) -> u8 {
        OPERATORS[self as usize].2
    }

    pub fn is_comparison(self) -> bool {
        matches!(self.precedence(), 9 | 10)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// Whether `float` and `double` operands are allowed.
    pub fn takes_floats(self) -> bool {
        self.is_comparison()
            || matches!(self, Self::Multiply | Self::Divide | Self::Add | Self::Subtract)
    }

    /// The result on 64-bit integers, wrapping. Division by zero has none.
    pub fn on_integers(self, left: i64, right: i64, is_signed: bool) -> Option<i64> {
        let widen = |value: i64| if is_signed { value as i128 } else { value as u64 as i128 };
        Some(match self {
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => widen(left).checked_div(widen(right))? as i64,
            Self::Remainder => widen(left).checked_rem(widen(right))? as i64,
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => (widen(left) >> (right & 63)) as i64,
            Self::BitAnd => left & right,
            Self::BitXor => left ^ right,
            Self::BitOr => left | right,
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
            _ => self.compare(widen(left), widen(right)).into(),
        })
    }

    /// The result of a comparison operator.
    pub fn compare<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Less => left < right,
            Self::LessEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterEqual => left >= right,
            Self::Equal => left == right,
            _ => left != right,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Negate,
    Complement,
    Not,
    AddressOf,
    Dereference,
}

const UNARY_OPERATORS: [(UnaryOperator, &str, TokenKind); 6] = [
    (UnaryOperator::Plus, "+", TokenKind::Plus),
    (UnaryOperator::Negate, "-", TokenKind::Minus),
    (UnaryOperator::Complement, "~", TokenKind::Tilde),
    (UnaryOperator::Not, "!", TokenKind::Bang),
    (UnaryOperator::AddressOf, "&", TokenKind::Ampersand),
    (UnaryOperator::Dereference, "*", TokenKind::Star),
];

impl UnaryOperator {
    pub fn from_token(kind: TokenKind) -> Option<UnaryOperator> {
        UNARY_OPERATORS.iter().find(|row| row.2 == kind).map(|row| row.0)
    }

    pub fn spelling(self) -> &'static str {
        UNARY_OPERATORS[self as usize].1
    }
}
