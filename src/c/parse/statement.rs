//! The grammar of statements, and of a whole file.

use super::combinators::*;
use super::declaration::{declaring, range};
use super::expression::expression;
use super::recovery::{Problem, recovering, semicolon, warn};
use super::state::{Nesting, State};
use crate::c::Dialect;
use crate::c::ast::{Catch, ExprId, Label, Specifier, Specifiers, StmtId, StmtKind, TypeName};
use crate::c::token::TokenKind::{self, *};
use chumsky::prelude::*;

pub fn node<'a>(kind: impl Syntax<'a, StmtKind>) -> impl Syntax<'a, StmtId> {
    kind.map_with(|kind, matched| {
        let span = span(matched);
        matched.state().stmt(kind, span)
    })
}

/// file = (declaration | statement)*
///
/// A statement is an error here, but parsing it lets the checker offer to wrap it in `main`.
pub fn translation_unit<'a>() -> Rule<'a, Vec<StmtId>> {
    let stray_brace = node(token(CloseBrace).map(|()| StmtKind::Error));
    let implicit_int =
        when(State::starts_implicit_int).ignore_then(call(|grammar| &grammar.declaration));
    let item = choice((stray_brace, recovering(implicit_int.or(item()).rule())));
    unless(End).ignore_then(item).repeated().collect().rule()
}

/// item = declaration | statement
fn item<'a>() -> impl Syntax<'a, StmtId> {
    let declaration =
        when(State::starts_declaration).ignore_then(call(|grammar| &grammar.declaration));
    declaration.or(call(|grammar| &grammar.statement))
}

/// block = "{" item* "}"
pub fn block<'a>() -> Rule<'a, StmtId> {
    let item = when(|state, at| !matches!(state.kind(at), CloseBrace | End))
        .ignore_then(recovering(item().rule()));
    let items = nested(Nesting::Blocks, scoped(item.repeated().collect()));
    node(items.delimited_by(expect(OpenBrace), expect(CloseBrace)).map(StmtKind::Block)).rule()
}

/// The statement that an `if` or a loop controls. With braces it is one level of nesting, not two.
fn body<'a>() -> Rule<'a, StmtId> {
    let declaration = when(|state, at| {
        state.starts_type(at) && state.kind(at) != Attribute && !state.starts_label(at)
    })
    .ignore_then(fail(Problem::Invalid(
        "a declaration cannot stand here",
        "put braces around it, and around the statements that use it",
    )));
    choice((
        when(|state, at| state.kind(at) == OpenBrace).ignore_then(call(|grammar| &grammar.block)),
        declaration,
        nested(Nesting::Blocks, item()),
    ))
    .rule()
}

fn optional_before<'a>(end: TokenKind) -> impl Syntax<'a, Option<ExprId>> {
    unless(end).ignore_then(expression()).or_not()
}

/// statement = block | if | loop | "switch" "(" expression ")" statement | labelled | jump
///           | try | throw | expression? ";"
pub fn statement<'a>() -> Rule<'a, StmtId> {
    let switch = token(Switch).ignore_then(parenthesised(expression())).then(body());
    let stray_else = when(|state, at| state.kind(at) == Else).ignore_then(fail(Problem::Invalid(
        "this `else` has no `if`",
        "check for a `;` straight after the condition, \
         or for several statements with no braces around them",
    )));
    let with_keyword = choice((
        branches(),
        loops(),
        jump(),
        switch.map(|(subject, body)| StmtKind::Switch(subject, body)),
        stray_else,
    ));
    let kind = choice((
        labelled(),
        when(|state, at| state.kind(at).is_statement_keyword()).ignore_then(with_keyword),
        token(Semicolon).map(|()| StmtKind::Empty),
        try_statement(),
        throw_statement(),
        expression().then_ignore(semicolon()).map(StmtKind::Expr),
    ));
    let block =
        when(|state, at| state.kind(at) == OpenBrace).ignore_then(call(|grammar| &grammar.block));
    block.or(node(kind)).rule()
}

/// if = arm ("else" arm)* ("else" statement)?
/// arm = "if" "(" expression ")" statement
fn branches<'a>() -> Rule<'a, StmtKind> {
    let arm = token(If).ignore_then(parenthesised(expression())).then(body());
    let otherwise = token(Else).ignore_then(body()).or_not();
    let arms = arm.separated_by(token(Else)).at_least(1).collect();
    arms.then(otherwise).map(|(arms, otherwise)| StmtKind::If { arms, otherwise }).rule()
}

/// loop = "while" "(" expression ")" statement
///      | "do" statement "while" "(" expression ")" ";"
///      | "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement
fn loops<'a>() -> Rule<'a, StmtKind> {
    let body = body();
    let while_loop = token(While).ignore_then(parenthesised(expression())).then(body.clone());
    let do_loop = token(Do)
        .ignore_then(body.clone())
        .then_ignore(expect(While))
        .then(parenthesised(expression()))
        .then_ignore(semicolon());
    let plain_start = optional_before(Semicolon).then_ignore(expect(Semicolon));
    let start = when(State::starts_declaration)
        .ignore_then(call(|grammar| &grammar.declaration))
        .or(node(plain_start.map(|start| start.map_or(StmtKind::Empty, StmtKind::Expr))));
    let header = group((
        start,
        optional_before(Semicolon).then_ignore(expect(Semicolon)),
        optional_before(CloseParen),
    ));
    let for_loop = token(For).ignore_then(scoped(parenthesised(header.rule()).then(body)));
    choice((
        while_loop.map(|(condition, body)| StmtKind::While(condition, body)),
        do_loop.map(|(body, condition)| StmtKind::DoWhile(body, condition)),
        for_loop.map(|((start, condition, step), body)| StmtKind::For {
            start,
            condition,
            step,
            body,
        }),
    ))
    .rule()
}

/// labelled = ((name | "case" range | "default") ":")+ item?
fn labelled<'a>() -> Rule<'a, StmtKind> {
    let label = choice((
        token(Case).ignore_then(range()).map(|(first, last)| Label::Case(first, last)),
        token(Default).map(|()| Label::Default),
        identifier().map(Label::Named),
    ));
    let label = label.map_with(|label, matched| (label, span(matched))).then_ignore(expect(Colon));
    let labels = when(State::starts_label).ignore_then(label).repeated().at_least(1).collect();
    let nothing = when(|state, at| state.kind(at) == CloseBrace)
        .ignore_then(warn("this label has no statement", "C before C23 needs a `;` after it"));
    let nothing = node(nothing.map(|()| StmtKind::Empty));
    labels.then(nothing.or(item())).map(|(labels, stmt)| StmtKind::Labelled(labels, stmt)).rule()
}

/// jump = ("return" expression? | "break" | "continue" | "goto" name) ";"
fn jump<'a>() -> Rule<'a, StmtKind> {
    let computed = when(|state, at| state.kind(at) == Star)
        .ignore_then(fail(Problem::Unsupported("computed `goto` is")));
    choice((
        token(Return).ignore_then(optional_before(Semicolon)).map(StmtKind::Return),
        token(Break).map(|()| StmtKind::Break),
        token(Continue).map(|()| StmtKind::Continue),
        token(Goto).ignore_then(computed.or(name())).map(StmtKind::Goto),
    ))
    .then_ignore(semicolon())
    .rule()
}

/// try = "try" block ("catch" "(" (type-name | "...") ")" block)* ("finally" block)?
fn try_statement<'a>() -> Rule<'a, StmtKind> {
    let block = || call(|grammar| &grammar.block);
    // In `catch (E e)`, E may also be a variable or a function: exceptions have their own names.
    let exception = identifier_if(|state, at| {
        state.kind(at) == Identifier && !state.is_typedef(at) && !state.is_undeclared(at)
    });
    let named = exception.then(call(|grammar| &grammar.declarator)).map_with(
        |(name, declarator), matched| {
            let specifiers = Specifiers { list: vec![Specifier::Named(name)], span: name.span };
            Box::new(TypeName { specifiers, declarator, span: span(matched) })
        },
    );
    let pattern = token(Ellipsis)
        .map(|()| None)
        .or(declaring(named.or(call(|grammar| &grammar.type_name))).map(Some));
    let head = keyword_if(|state, at| state.is_soft_keyword(at, "catch"))
        .ignore_then(parenthesised(pattern))
        .map_with(|pattern, matched| (pattern, span(matched)));
    let catch =
        scoped(head.then(block())).map(|((pattern, span), body)| Catch { pattern, body, span });
    let finally = keyword_if(|state, at| state.is_soft_keyword(at, "finally")).ignore_then(block());
    keyword_if(|state, at| state.text(at) == "try" && state.kind(at + 1) == OpenBrace)
        .ignore_then(group((block(), catch.repeated().collect(), finally.or_not())))
        .map(|(body, catches, finally)| StmtKind::Try { body, catches, finally })
        .rule()
}

/// throw = "throw" exception-name? ("(" ")" | expression)? ";"
fn throw_statement<'a>() -> Rule<'a, StmtKind> {
    let name = identifier_if(|state, at| match state.dialect {
        Dialect::C => state.is_undeclared(at) && state.text(at) != "__func__",
        Dialect::Cmm => state.kind(at) == Identifier,
    });
    let nothing = token(OpenParen).then(token(CloseParen)).map(|_| None);
    keyword_if(|state, at| state.is_soft_keyword(at, "throw"))
        .ignore_then(name.or_not())
        .then(nothing.or(optional_before(Semicolon)))
        .then_ignore(semicolon())
        .map(|(name, value)| StmtKind::Throw { name, value })
        .rule()
}
