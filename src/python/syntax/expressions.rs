//! The grammar of expressions, as chumsky parsers over the kinds of tokens.
//!
//! No rule parses the same tokens twice: what two forms share is read once, and the builder tells
//! them apart afterwards.

use super::ast::*;
use super::builder::{Builder, Trailer};
use super::errors::SyntaxError;
use super::precedence::{self, Operator};
use super::token::{Kind, Payload};
use crate::diagnostics::Span;
use chumsky::prelude::*;

/// Every rule is boxed, which keeps the compiled parser small.
pub type Rule<'a, T> = Boxed<'a, 'a, &'a [Kind], T, extra::Err<SyntaxError>>;

/// The rules that statements are made of.
#[derive(Clone)]
pub struct Expressions<'a> {
    pub one: Rule<'a, ExprId>,
    /// One expression, or a tuple without parentheses.
    pub list: Rule<'a, ExprId>,
    /// What stands between `for` and `in`.
    pub targets: Rule<'a, ExprId>,
}

/// Matches one token, and yields its position.
pub fn token<'a>(kind: Kind) -> Rule<'a, usize> {
    just(kind).to_span().map(|span: SimpleSpan| span.start).boxed()
}

pub fn name<'a>(builder: &'a Builder) -> Rule<'a, ExprId> {
    let node = |at| {
        let (name, span) = builder.text(at);
        builder.node(ExprKind::Name(name), span)
    };
    token(Kind::Identifier).map(node).boxed()
}

/// The rule's result, and the source that it covers.
pub fn spanned<'a, T: 'a>(builder: &'a Builder, rule: Rule<'a, T>) -> Rule<'a, (T, Span)> {
    rule.map_with(|result, extra| (result, builder.span(extra.span()))).boxed()
}

/// item ("," item)* [","]. Also yields whether there was a comma at the end.
pub fn commas<'a, T: 'a>(item: Rule<'a, T>) -> Rule<'a, (Vec<T>, bool)> {
    let items = item.separated_by(just(Kind::Comma)).at_least(1).collect();
    items.then(just(Kind::Comma).or_not().map(|comma| comma.is_some())).boxed()
}

/// The same, but there may be no item.
pub fn optional_commas<'a, T: 'a>(item: Rule<'a, T>) -> Rule<'a, Vec<T>> {
    commas(item).or_not().map(|items| items.unwrap_or_default().0).boxed()
}

pub fn after<'a>(kind: Kind, rule: Rule<'a, ExprId>) -> Rule<'a, Option<ExprId>> {
    just(kind).ignore_then(rule).or_not().boxed()
}

fn tuple<'a>(builder: &'a Builder, item: Rule<'a, ExprId>) -> Rule<'a, ExprId> {
    let items = spanned(builder, commas(item));
    items.map(|((items, has_comma), span)| builder.tuple_or_item(items, has_comma, span)).boxed()
}

/// starred: ["*"] item
fn starred<'a>(builder: &'a Builder, item: Rule<'a, ExprId>) -> Rule<'a, ExprId> {
    let node = |(star, value): (Option<usize>, ExprId)| match star {
        Some(at) => {
            let span = builder.tokens[at].span.to(builder.span_of(value));
            builder.node(ExprKind::Starred(value), span)
        }
        None => value,
    };
    token(Kind::Star).or_not().then(item).map(node).boxed()
}

pub fn expressions<'a>(builder: &'a Builder) -> Expressions<'a> {
    let expression = recursive(|expression| {
        let one = expression.boxed();
        let operation = operation(builder, primary(builder, one.clone()));
        lambda(builder, one, conditional(builder, operation))
    });
    let one = expression.boxed();
    let targets = tuple(builder, starred(builder, primary(builder, one.clone())));
    Expressions { list: tuple(builder, starred(builder, one.clone())), one, targets }
}

/// primary: atom trailer*
/// clause: "for" targets "in" operation ("if" operation)*
fn primary<'a>(builder: &'a Builder, one: Rule<'a, ExprId>) -> Rule<'a, ExprId> {
    let primary = recursive(|primary| {
        let operation = operation(builder, primary.clone().boxed());
        let targets = tuple(builder, starred(builder, primary.boxed()));
        let clause = targets
            .clone()
            .delimited_by(just(Kind::For), just(Kind::In))
            .then(operation.clone())
            .then(just(Kind::If).ignore_then(operation).repeated().collect())
            .map(|((target, iterable), conditions)| Clause { target, iterable, conditions });
        let clauses = clause.repeated().collect().boxed();
        let list = tuple(builder, starred(builder, one.clone()));
        let rules = Expressions { list, one, targets };
        let trailers = spanned(builder, trailer(builder, &rules, clauses.clone())).repeated();
        let trail = |left, (trailer, end)| builder.trail(left, trailer, end);
        atom(builder, &rules, clauses).foldl(trailers, trail)
    });
    primary.boxed()
}

/// operation: prefix* primary (infix prefix* primary)*
fn operation<'a>(builder: &'a Builder, primary: Rule<'a, ExprId>) -> Rule<'a, ExprId> {
    let prefix = spanned(builder, any().filter_map(Operator::prefix).boxed());
    let operand = prefix.repeated().collect().then(primary).boxed();
    let infix = choice((
        just([Kind::Is, Kind::Not]).to(Operator::Compare(Comparison::IsNot)),
        just([Kind::Not, Kind::In]).to(Operator::Compare(Comparison::NotIn)),
        any().filter_map(Operator::infix),
    ));
    let rest = spanned(builder, infix.boxed()).then(operand.clone()).repeated().collect();
    operand.then(rest).map(|(first, rest)| precedence::group(builder, first, rest)).boxed()
}

/// conditional: operation ("if" operation "else" operation)*
fn conditional<'a>(builder: &'a Builder, operation: Rule<'a, ExprId>) -> Rule<'a, ExprId> {
    let arm = operation.clone().delimited_by(just(Kind::If), just(Kind::Else));
    let rest = arm.then(operation.clone()).repeated().collect::<Vec<_>>();
    let node = |(first, rest): (ExprId, Vec<(ExprId, ExprId)>)| {
        let mut otherwise = first;
        let arm = |(condition, next)| (condition, std::mem::replace(&mut otherwise, next));
        let arms: Vec<_> = rest.into_iter().map(arm).collect();
        if arms.is_empty() {
            return first;
        }
        let span = builder.span_of(first).to(builder.span_of(otherwise));
        builder.node(ExprKind::Conditional { arms, otherwise }, span)
    };
    operation.then(rest).map(node).boxed()
}

/// parameter: ["*"] name annotation ["=" expression]
pub fn parameter<'a>(
    builder: &'a Builder,
    annotation: Rule<'a, bool>,
    expression: Rule<'a, ExprId>,
) -> Rule<'a, Parameter> {
    group((just(Kind::Star).or_not(), name(builder), annotation, after(Kind::Assign, expression)))
        .map(|(star, name, _, default)| Parameter { name, default, is_rest: star.is_some() })
        .boxed()
}

/// expression: [name ":="] ("lambda" parameters ":")* conditional
fn lambda<'a>(
    builder: &'a Builder,
    expression: Rule<'a, ExprId>,
    conditional: Rule<'a, ExprId>,
) -> Rule<'a, ExprId> {
    let parameter = parameter(builder, empty().to(false).boxed(), expression);
    let head = token(Kind::Lambda).then(optional_commas(parameter)).then_ignore(just(Kind::Colon));
    let value = head.repeated().foldr(conditional, |(at, parameters), value| {
        builder.lambda(parameters, value, builder.tokens[at].span)
    });
    let target = just([Kind::Identifier, Kind::Walrus]).rewind().ignore_then(name(builder));
    let walrus = |(target, value)| match target {
        Some(target) => {
            let span = builder.span_of(target).to(builder.span_of(value));
            builder.node(ExprKind::Walrus { target, value }, span)
        }
        None => value,
    };
    target.then_ignore(just(Kind::Walrus)).or_not().then(value).map(walrus).boxed()
}

/// atom: name | literal | string+ | "(" entries ")" | "[" entries "]" | "{" entries "}"
/// entries: (starred [":" expression]),* clause*
fn atom<'a>(
    builder: &'a Builder,
    rules: &Expressions<'a>,
    clauses: Rule<'a, Vec<Clause>>,
) -> Rule<'a, ExprId> {
    let literal = one_of([Kind::Float, Kind::None, Kind::True, Kind::False]).to_span();
    let literal = literal.map(|at: SimpleSpan| {
        let token = builder.tokens[at.start];
        let kind = match (token.kind, token.value) {
            (_, Payload::Float(value)) => ExprKind::Float(value),
            (Kind::None, _) => ExprKind::None,
            (kind, _) => ExprKind::Bool(kind == Kind::True),
        };
        builder.node(kind, token.span)
    });
    let entry = starred(builder, rules.one.clone()).then(after(Kind::Colon, rules.one.clone()));
    let entries = commas(entry.boxed()).then(clauses).or_not().boxed();
    let bracketed = |open: Kind, close: Kind, collection: Collection| {
        let inside = entries.clone().delimited_by(just(open), just(close));
        inside.map_with(move |inside, extra| {
            let (entries, clauses) = inside.unwrap_or_default();
            builder.bracketed(collection, entries, clauses, builder.span(extra.span()))
        })
    };
    choice((
        name(builder),
        token(Kind::Int).map(|at| builder.integer(at)),
        bracketed(Kind::LeftParen, Kind::RightParen, Collection::Generator),
        bracketed(Kind::LeftBracket, Kind::RightBracket, Collection::List),
        bracketed(Kind::LeftBrace, Kind::RightBrace, Collection::Set),
        strings(builder, rules.list.clone()),
        literal,
    ))
    .boxed()
}

/// string: text | f-string start, part*, f-string end
/// part: text | "{" expressions [conversion] [":" part*] "}"
fn strings<'a>(builder: &'a Builder, value: Rule<'a, ExprId>) -> Rule<'a, ExprId> {
    let join = move |parts: Rule<'a, Vec<ExprId>>| {
        spanned(builder, parts).map(|(parts, span)| builder.string(parts, span)).boxed()
    };
    let text = token(Kind::String).map(|at| {
        let (text, span) = builder.text(at);
        builder.node(ExprKind::String(text), span)
    });
    let conversion = token(Kind::Conversion).map(|at| match builder.tokens[at].value {
        Payload::Int(letter) => letter as u8 as char,
        _ => unreachable!("conversions carry their letter"),
    });
    let parts = recursive(|parts| {
        let field = value
            .then(conversion.or_not())
            .then(after(Kind::Specification, join(parts.boxed())))
            .delimited_by(just(Kind::FieldStart), just(Kind::FieldEnd))
            .map_with(|((value, conversion), specification), extra| {
                let kind = ExprKind::Field { value, conversion, specification };
                builder.node(kind, builder.span(extra.span()))
            });
        text.clone().or(field).repeated().collect().boxed()
    });
    let format = parts.delimited_by(just(Kind::FormatStart), just(Kind::FormatEnd));
    let pieces = text.map(|text| vec![text]).or(format).repeated().at_least(1);
    join(pieces.collect().map(|pieces: Vec<Vec<ExprId>>| pieces.concat()).boxed())
}

/// trailer: "." name | "(" argument,* ")" | "[" expressions "]" | "[" [start] ":" [stop] [":" [step]] "]"
/// argument: [name "="] starred clause*
fn trailer<'a>(
    builder: &'a Builder,
    rules: &Expressions<'a>,
    clauses: Rule<'a, Vec<Clause>>,
) -> Rule<'a, Trailer> {
    let attribute = just(Kind::Dot).ignore_then(token(Kind::Identifier));

    let value = spanned(builder, starred(builder, rules.one.clone()).then(clauses).boxed());
    let value = value.map(|((element, clauses), span)| {
        if clauses.is_empty() {
            return element;
        }
        let collection = Collection::Generator;
        builder.comprehension(Comprehension { collection, key: None, element, clauses }, span)
    });
    let keyword = token(Kind::Identifier).then_ignore(just(Kind::Assign));
    let argument = keyword.map(|at| builder.text(at)).or_not().then(value);
    let argument = argument.map(|(keyword, value)| Argument { keyword, value }).boxed();
    let call =
        optional_commas(argument).delimited_by(just(Kind::LeftParen), just(Kind::RightParen));

    let bounds = just(Kind::Colon).ignore_then(rules.one.clone().or_not());
    let subscript = (rules.list.clone().or_not())
        .then(bounds.repeated().collect::<Vec<_>>())
        .delimited_by(just(Kind::LeftBracket), just(Kind::RightBracket))
        .map_with(|(start, bounds), extra| match (start, &bounds[..]) {
            (Some(index), []) => Trailer::Index(index),
            (_, &[stop]) => Trailer::Slice([start, stop, None]),
            (_, &[stop, step]) => Trailer::Slice([start, stop, step]),
            _ => {
                let title = "expected an index, or a slice `start:stop:step`";
                builder.error(title, builder.span(extra.span()));
                Trailer::Slice([None; 3])
            }
        });

    let attribute = attribute.map(|at| Trailer::Attribute(builder.text(at).0));
    choice((call.map(Trailer::Call), subscript, attribute)).boxed()
}
