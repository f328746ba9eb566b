//! The grammar of expressions.
//!
//! An expression is read as a flat row of operands and operators, and a stack then groups it by
//! precedence. Only brackets and unary operators recurse, so a long chain needs no deep call stack.

use super::combinators::*;
use super::declaration::designator;
use super::recovery::Problem;
use super::state::{Nesting, State};
use crate::c::ast::{Designator, ExprId, ExprKind, Identifier, TypeOrExpr};
use crate::c::operator::{
    ASSIGNMENT_PRECEDENCE, COMMA_PRECEDENCE, CONDITIONAL_PRECEDENCE, Operator, UnaryOperator,
};
use crate::c::token::TokenKind::{self, *};
use crate::diagnostics::Span;
use chumsky::prelude::*;

pub fn expression<'a>() -> impl Syntax<'a, ExprId> {
    call(|grammar| &grammar.expression)
}

/// An expression with no comma at its top.
pub fn assignment<'a>() -> impl Syntax<'a, ExprId> {
    call(|grammar| &grammar.assignment)
}

/// An expression with neither a comma nor an assignment at its top.
pub fn conditional<'a>() -> impl Syntax<'a, ExprId> {
    call(|grammar| &grammar.conditional)
}

#[derive(Clone, Copy)]
enum Infix {
    Comma,
    Assign(Option<Operator>, Span),
    /// `? then :` stands between two operands like any operator.
    Conditional(ExprId),
    Binary(Operator),
}

impl Infix {
    fn at(state: &State, at: usize) -> Option<Infix> {
        let (kind, span) = (state.kind(at), state.tokens[at].span);
        match kind {
            Comma => Some(Infix::Comma),
            Equal => Some(Infix::Assign(None, span)),
            _ => Operator::from_token(kind).map(Infix::Binary).or_else(|| {
                Operator::from_assignment(kind).map(|operator| Infix::Assign(Some(operator), span))
            }),
        }
    }

    fn precedence(self) -> u8 {
        match self {
            Infix::Comma => COMMA_PRECEDENCE,
            Infix::Assign(..) => ASSIGNMENT_PRECEDENCE,
            Infix::Conditional(_) => CONDITIONAL_PRECEDENCE,
            Infix::Binary(operator) => operator.precedence(),
        }
    }

    /// Whether, in `a self b next c`, `b` belongs to `self`.
    fn binds_before(self, next: Infix) -> bool {
        let groups_from_left = matches!(self, Infix::Comma | Infix::Binary(_));
        self.precedence() + u8::from(groups_from_left) > next.precedence()
    }

    fn apply(self, left: Operand, right: Operand, state: &mut State) -> Operand {
        let span = left.1.to(right.1);
        let (left, right) = (left.0, right.0);
        let kind = match self {
            Infix::Comma => ExprKind::Comma(left, right),
            Infix::Assign(operator, sign) => {
                ExprKind::Assign { operator, target: left, value: right, sign }
            }
            Infix::Conditional(then) => {
                ExprKind::Conditional { condition: left, then, otherwise: right }
            }
            Infix::Binary(operator) => ExprKind::Binary(operator, left, right),
        };
        (state.expr(kind, span), span)
    }
}

/// An expression, and its span with any parentheses around it.
type Operand = (ExprId, Span);

fn group(first: Operand, rest: Vec<(Infix, Operand)>, state: &mut State) -> ExprId {
    let mut waiting: Vec<(Operand, Infix)> = Vec::new();
    let mut current = first;
    for (next, operand) in rest {
        while let Some((left, infix)) = waiting.pop_if(|(_, infix)| infix.binds_before(next)) {
            current = infix.apply(left, current, state);
        }
        waiting.push((current, next));
        current = operand;
    }
    waiting.into_iter().rfold(current, |right, (left, infix)| infix.apply(left, right, state)).0
}

/// expression = unary (infix unary)*
pub fn binding_at_least<'a>(weakest: u8) -> Rule<'a, ExprId> {
    let operand = || call(|grammar| &grammar.unary).map_with(|expr, matched| (expr, span(matched)));
    let simple =
        take(move |state, at| Infix::at(state, at).filter(|infix| infix.precedence() >= weakest));
    let middle =
        token(Colon).ignore_then(fail(Problem::Unsupported("`?:` with no middle operand is")));
    let choice = nested(Nesting::Brackets, middle.or(expression()))
        .delimited_by(token(Question), expect(Colon));
    let infix = simple.or(choice.map(Infix::Conditional));
    operand()
        .then(infix.then(operand()).repeated().collect())
        .map_with(|(first, rest), matched| group(first, rest, matched.state()))
        .rule()
}

fn node<'a>(kind: impl Syntax<'a, ExprKind>) -> impl Syntax<'a, ExprId> {
    kind.map_with(|kind, matched| {
        let span = span(matched);
        matched.state().expr(kind, span)
    })
}

fn step_operator(kind: TokenKind) -> Option<Operator> {
    match kind {
        PlusPlus => Some(Operator::Add),
        MinusMinus => Some(Operator::Subtract),
        _ => None,
    }
}

/// type-or-expression = "(" (type-name | expression) ")"
pub fn type_or_expression<'a>() -> Rule<'a, TypeOrExpr> {
    let ty = when(State::starts_type).ignore_then(call(|grammar| &grammar.type_name));
    parenthesised(ty.map(TypeOrExpr::Type).or(expression().map(TypeOrExpr::Expr))).rule()
}

/// unary = ("+" | "-" | "~" | "!" | "&" | "*" | "++" | "--" | "sizeof") unary
///       | "sizeof" "(" type-name ")"
///       | "(" type-name ")" unary
///       | primary postfix*
pub fn unary<'a>() -> Rule<'a, ExprId> {
    let operand = || nested(Nesting::Brackets, call(|grammar| &grammar.unary));
    let operator = take(|state, at| UnaryOperator::from_token(state.kind(at)));
    let measured = when(|state, at| state.opens_type(at) && !opens_compound_literal(state, at))
        .ignore_then(type_or_expression())
        .or(operand().map(TypeOrExpr::Expr))
        .rule();
    let cast = when(|state, at| state.opens_type(at) && !opens_compound_literal(state, at))
        .ignore_then(parenthesised(call(|grammar| &grammar.type_name)))
        .then(operand());
    let prefixed = choice((
        operator.then(operand()).map(|(operator, operand)| ExprKind::Unary(operator, operand)),
        take(|state, at| step_operator(state.kind(at)))
            .then(operand())
            .map(|(operator, target)| ExprKind::Step { operator, target, is_postfix: false }),
        token(Sizeof).ignore_then(measured.clone()).map(ExprKind::Sizeof),
        token(Alignof).ignore_then(measured).map(ExprKind::Alignof),
        cast.map(|(ty, operand)| ExprKind::Cast(ty, operand)),
    ));
    let may_be_prefix = when(|state, at| !matches!(state.kind(at), Identifier | Number));
    let with_postfixes = primary().foldl_with(postfix().repeated(), |base, postfix, matched| {
        let span = span(matched);
        matched.state().expr(postfix.apply(base), span)
    });
    may_be_prefix.ignore_then(node(prefixed).rule()).or(with_postfixes).rule()
}

/// Whether a `{` follows the parentheses that open here.
fn opens_compound_literal(state: &State, at: usize) -> bool {
    let (mut depth, mut has_braces) = (0, false);
    let close = (at..state.tokens.len()).find(|&next| {
        depth +=
            i32::from(state.kind(next) == OpenParen) - i32::from(state.kind(next) == CloseParen);
        has_braces |= state.kind(next) == OpenBrace;
        depth == 0 || state.kind(next) == Semicolon && !has_braces
    });
    close.is_some_and(|close| state.kind(close) == CloseParen && state.kind(close + 1) == OpenBrace)
}

enum Postfix {
    Call(Vec<ExprId>),
    Index(ExprId),
    Member { member: Identifier, is_arrow: bool, sign: Span },
    Step(Operator),
}

impl Postfix {
    fn apply(self, base: ExprId) -> ExprKind {
        match self {
            Postfix::Call(arguments) => ExprKind::Call(base, arguments),
            Postfix::Index(index) => ExprKind::Index(base, index),
            Postfix::Member { member, is_arrow, sign } => {
                ExprKind::Member { base, member, is_arrow, sign }
            }
            Postfix::Step(operator) => ExprKind::Step { operator, target: base, is_postfix: true },
        }
    }
}

/// arguments = "(" (assignment ("," assignment)*)? ")"
pub fn arguments<'a>() -> Rule<'a, Vec<ExprId>> {
    let list = nested(Nesting::Brackets, list_before(CloseParen, assignment()));
    list.delimited_by(token(OpenParen), expect(CloseParen)).rule()
}

/// postfix = arguments | "[" expression "]" | ("." | "->") name | "++" | "--"
fn postfix<'a>() -> Rule<'a, Postfix> {
    let index = nested(Nesting::Brackets, expression())
        .delimited_by(token(OpenBracket), expect(CloseBracket));
    let member = token_if(|state, at| matches!(state.kind(at), Dot | Arrow)).then(name());
    choice((
        arguments().map(Postfix::Call),
        index.map(Postfix::Index),
        member.map(|(sign, member)| Postfix::Member {
            member,
            is_arrow: sign.kind == Arrow,
            sign: sign.span,
        }),
        take(|state, at| step_operator(state.kind(at))).map(Postfix::Step),
    ))
    .rule()
}

/// primary = name | number | character | string+
///         | "(" type-name ")" initializer
///         | "(" block ")"
///         | "(" expression ")"
///         | builtin
fn primary<'a>() -> Rule<'a, ExprId> {
    let single = take(|state, at| match (state.kind(at), state.tokens[at].text) {
        (Identifier, name) => Some(ExprKind::Name(name)),
        (Number, text) => Some(ExprKind::Number(text)),
        (Character, text) => Some(ExprKind::Character(text)),
        _ => None,
    });
    let strings = token_if(|state, at| state.kind(at) == String).repeated().at_least(1).collect();
    let compound_literal = when(State::opens_type)
        .ignore_then(parenthesised(call(|grammar| &grammar.type_name)))
        .then(call(|grammar| &grammar.initializer))
        .map(|(ty, initializer)| ExprKind::CompoundLiteral(ty, initializer));
    let block = when(|state, at| state.kind(at) == OpenParen && state.kind(at + 1) == OpenBrace)
        .ignore_then(parenthesised(call(|grammar| &grammar.block)))
        .map(ExprKind::Block);
    let grouped = nested(Nesting::Brackets, expression())
        .delimited_by(token(OpenParen), expect(CloseParen))
        .map_with(|inner, matched: &mut Matched| {
            matched.state().ast.exprs[inner].is_parenthesised = true;
            inner
        });
    let rare = choice((strings.map(ExprKind::String), compound_literal, block, builtin()));
    let label_address = when(|state, at| state.kind(at) == AndAnd && state.is_undeclared(at + 1))
        .ignore_then(fail(Problem::Unsupported("addresses of labels are")));
    choice((node(single), node(rare).rule(), grouped, label_address, expected("an expression")))
        .rule()
}

/// builtin = "_Generic" "(" assignment ("," (type-name | "default") ":" assignment)* ")"
///         | "__builtin_va_arg" "(" assignment "," type-name ")"
///         | "__builtin_offsetof" "(" type-name "," name designator* ")"
fn builtin<'a>() -> Rule<'a, ExprKind> {
    let type_name = || call(|grammar| &grammar.type_name);
    let selector = token(Default).map(|()| None).or(type_name().map(Some));
    let association =
        token(Comma).ignore_then(selector).then_ignore(expect(Colon)).then(assignment());
    let generic = assignment().then(association.repeated().collect());
    let va_arg = assignment().then_ignore(expect(Comma)).then(type_name());
    let path = name().map(|first| vec![Designator::Member(first)]).foldl(
        designator().repeated(),
        |mut path, next| {
            path.push(next);
            path
        },
    );
    let offsetof = type_name().then_ignore(expect(Comma)).then(path);
    let form =
        |keyword, inside: Rule<'a, ExprKind>| token(keyword).ignore_then(parenthesised(inside));
    choice([
        form(Generic, generic.map(|(subject, choices)| ExprKind::Generic(subject, choices)).rule()),
        form(VaArg, va_arg.map(|(list, ty)| ExprKind::VaArg(list, ty)).rule()),
        form(Offsetof, offsetof.map(|(ty, path)| ExprKind::Offsetof(ty, path)).rule()),
    ])
    .rule()
}
