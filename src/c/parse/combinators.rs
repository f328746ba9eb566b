//! The small parsers from which the grammar is built.
//!
//! [`token`] and [`when`] only ask, and fail quietly so that another choice can be tried.
//! [`expect`] and [`expected`] insist: they record a syntax error, after which nothing matches
//! until a statement has recovered.

use super::Grammar;
use super::recovery::Problem;
use super::state::{Meaning, Nesting, State};
use crate::c::ast::Identifier;
use crate::c::token::{Token, TokenKind};
use crate::diagnostics::{Span, limits};
use chumsky::input::{InputRef, MapExtra};
use chumsky::prelude::*;

pub type Tokens<'a> = &'a [Token];
pub type Extra<'a> = extra::Full<EmptyErr, extra::SimpleState<State<'a>>, ()>;
pub type Rule<'a, Output> = Boxed<'a, 'a, Tokens<'a>, Output, Extra<'a>>;
pub type Reader<'a, 'parse> = InputRef<'a, 'parse, Tokens<'a>, Extra<'a>>;
pub type Matched<'a, 'parse> = MapExtra<'a, 'parse, Tokens<'a>, Extra<'a>>;

/// A parser of C's tokens.
pub trait Syntax<'a, Output: 'a>: Parser<'a, Tokens<'a>, Output, Extra<'a>> + Clone + 'a {
    /// Hides the parser's type, which keeps builds short. Chumsky compiles a parser twice, with and
    /// without its output; this asks for the first alone, and so halves the code.
    fn rule(self) -> Rule<'a, Output> {
        custom(move |input| input.parse(&self)).boxed()
    }
}

impl<'a, Output: 'a, P: Parser<'a, Tokens<'a>, Output, Extra<'a>> + Clone + 'a> Syntax<'a, Output>
    for P
{
}

pub fn position(input: &Reader) -> usize {
    *input.cursor().inner()
}

/// The source that a parser has just matched.
pub fn span(matched: &mut Matched) -> Span {
    let range = matched.span().into_range();
    matched.state().span(range)
}

/// One of the grammar's shared rules.
pub(super) fn call<'a, Output: 'a>(
    pick: for<'g> fn(&'g Grammar<'a>) -> &'g Rule<'a, Output>,
) -> impl Syntax<'a, Output> {
    custom(move |input: &mut Reader<'a, '_>| {
        let grammar = input.state().grammar.clone();
        input.parse(pick(&grammar))
    })
}

/// Takes the next token if `read` makes something of its position.
pub fn take<'a, Output: 'a>(
    read: impl Fn(&State<'a>, usize) -> Option<Output> + Clone + 'a,
) -> impl Syntax<'a, Output> {
    custom(move |input: &mut Reader<'a, '_>| {
        let (at, state) = (position(input), input.state());
        let can_match = state.failure.is_none() && at < state.tokens.len();
        let output = can_match.then(|| read(state, at)).flatten().ok_or_else(EmptyErr::default)?;
        input.skip();
        Ok(output)
    })
}

pub fn token<'a>(kind: TokenKind) -> impl Syntax<'a, ()> {
    take(move |state, at| (state.kind(at) == kind).then_some(()))
}

pub fn token_if<'a>(test: fn(&State<'a>, usize) -> bool) -> impl Syntax<'a, Token> {
    take(move |state, at| test(state, at).then(|| state.tokens[at]))
}

/// A token that acts as a keyword here, though elsewhere it may be a name.
pub fn keyword_if<'a>(test: fn(&State<'a>, usize) -> bool) -> impl Syntax<'a, Token> {
    custom(move |input: &mut Reader<'a, '_>| {
        let at = position(input);
        let token = input.parse(token_if(test))?;
        if token.kind == TokenKind::Identifier {
            input.state().ast.soft_keywords.insert(at);
        }
        Ok(token)
    })
}

pub fn identifier_if<'a>(test: fn(&State<'a>, usize) -> bool) -> impl Syntax<'a, Identifier> {
    token_if(test).map(|token| Identifier { name: token.text, span: token.span })
}

pub fn identifier<'a>() -> impl Syntax<'a, Identifier> {
    identifier_if(|state, at| state.kind(at) == TokenKind::Identifier)
}

/// Matches nothing, if a test of the tokens ahead holds.
pub fn when<'a>(test: fn(&State<'a>, usize) -> bool) -> impl Syntax<'a, ()> {
    custom(move |input: &mut Reader<'a, '_>| {
        let (at, state) = (position(input), input.state());
        (state.failure.is_none() && test(state, at)).then_some(()).ok_or_else(EmptyErr::default)
    })
}

/// Matches nothing, unless this token is next.
pub fn unless<'a>(kind: TokenKind) -> impl Syntax<'a, ()> {
    custom(move |input: &mut Reader<'a, '_>| {
        let (at, state) = (position(input), input.state());
        let is_other = state.failure.is_none() && state.kind(at) != kind;
        is_other.then_some(()).ok_or_else(EmptyErr::default)
    })
}

/// Records a syntax error here.
pub fn fail<'a, Output: 'a>(problem: Problem) -> impl Syntax<'a, Output> {
    custom(move |input: &mut Reader<'a, '_>| {
        let at = position(input);
        input.state().fail(at, problem);
        Err(EmptyErr::default())
    })
}

pub fn expected<'a, Output: 'a>(what: &'static str) -> impl Syntax<'a, Output> {
    fail(Problem::Expected(what))
}

pub fn expect<'a>(kind: TokenKind) -> impl Syntax<'a, ()> {
    token(kind).or(fail(Problem::Missing(kind)))
}

pub fn name<'a>() -> impl Syntax<'a, Identifier> {
    identifier().or(expected("a name"))
}

/// Counts a parser that may contain itself towards the limit on nesting.
pub fn nested<'a, Output: 'a>(
    nesting: Nesting,
    inner: impl Syntax<'a, Output>,
) -> impl Syntax<'a, Output> {
    custom(move |input: &mut Reader<'a, '_>| {
        let (at, state) = (position(input), input.state());
        if state.depths[nesting as usize] >= limits::NESTING {
            state.fail(at, Problem::TooDeep(nesting));
            return Err(EmptyErr::default());
        }
        state.depths[nesting as usize] += 1;
        let output = input.parse(&inner);
        input.state().depths[nesting as usize] -= 1;
        output
    })
}

/// `( inner )`, where the first parenthesis is required as well.
pub fn parenthesised<'a, Output: 'a>(inner: impl Syntax<'a, Output>) -> impl Syntax<'a, Output> {
    nested(Nesting::Brackets, inner)
        .delimited_by(expect(TokenKind::OpenParen), expect(TokenKind::CloseParen))
}

/// Items with commas between them, or none if `end` is next.
pub fn list_before<'a, Item: 'a>(
    end: TokenKind,
    item: impl Syntax<'a, Item>,
) -> impl Syntax<'a, Vec<Item>> {
    let items = item.separated_by(token(TokenKind::Comma)).collect();
    unless(end).ignore_then(items).or_not().map(Option::unwrap_or_default)
}

/// The items of `{ a, b, }`, after the opening brace.
pub fn rest_of_braces<'a, Item: 'a>(item: impl Syntax<'a, Item>) -> impl Syntax<'a, Vec<Item>> {
    let items =
        unless(TokenKind::CloseBrace).ignore_then(item).separated_by(token(TokenKind::Comma));
    nested(Nesting::Brackets, items.allow_trailing().collect())
        .then_ignore(expect(TokenKind::CloseBrace))
}

/// Forgets at its end the names that a parser declares.
pub fn scoped<'a, Output: 'a>(inner: impl Syntax<'a, Output>) -> impl Syntax<'a, Output> {
    custom(move |input: &mut Reader<'a, '_>| {
        let state = input.state();
        let declaring = std::mem::replace(&mut state.declaring, Meaning::Value);
        state.declared.open();
        let output = input.parse(&inner);
        let state = input.state();
        state.declared.close();
        (state.declaring, state.parameters) = (declaring, None);
        output
    })
}
