//! The grammar of declarations: specifiers, declarators and initialisers.

use super::combinators::*;
use super::expression::{arguments, assignment, conditional, type_or_expression};
use super::recovery::{Problem, semicolon, warn};
use super::state::{Meaning, Nesting, State};
use super::statement::node;
use crate::c::ast::{
    self, Declaration, Declarator, Derivation, Designator, Enumerator, ExprId, InitDeclarator,
    Initializer, Parameters, Specifier, Specifiers, StmtId, StmtKind, Tagged, TypeName,
};
use crate::c::token::TokenKind::*;
use chumsky::prelude::*;

/// attributes = ("__attribute__" "(" "(" (word arguments?),* ")" ")")*
fn attributes<'a>() -> Rule<'a, Vec<ast::Attribute>> {
    let word =
        identifier_if(|state, at| state.kind(at) == Identifier || state.kind(at).is_keyword());
    let attribute = word
        .then(arguments().or_not())
        .map(|(name, arguments)| ast::Attribute { name, arguments: arguments.unwrap_or_default() });
    let group = token(Attribute)
        .ignore_then(parenthesised(parenthesised(list_before(CloseParen, attribute))));
    empty().map(|()| Vec::new()).foldl(group.repeated(), joined).rule()
}

fn joined<T>(mut first: Vec<T>, second: Vec<T>) -> Vec<T> {
    first.extend(second);
    first
}

/// specifiers = modifier* (typedef-name modifier* | (type | modifier)*)
///
/// A typedef's name counts only where no type has been named yet: `int T` declares `T`.
pub fn specifiers<'a>() -> Rule<'a, Specifiers> {
    let keyword = |test| token_if(test).map(|token| Specifier::Keyword(token.kind, token.span));
    let modifier = choice((
        keyword(|state, at| state.kind(at).is_modifier()),
        when(|state, at| state.kind(at) == Attribute)
            .ignore_then(attributes())
            .filter(|list| !list.is_empty())
            .map(Specifier::Attributes),
        token(Alignas).ignore_then(type_or_expression()).map(Specifier::Alignas),
    ))
    .rule();
    let ty = choice((
        keyword(|state, at| state.kind(at).is_type_word()),
        record(),
        enumeration(),
        token(Typeof).ignore_then(type_or_expression()).map(Specifier::Typeof),
    ));
    let modifiers = modifier.clone().repeated().collect::<Vec<_>>();
    let is_named = |state: &State, at| {
        let is_abstract = || {
            state.is_undeclared(at)
                && state.declared.depth() > 0
                && matches!(state.kind(at + 1), Star | CloseParen | Comma)
        };
        state.is_typedef(at) || !state.is_class(at) && (state.is_unknown_type(at) || is_abstract())
    };
    let named =
        identifier_if(is_named).map(|name| vec![Specifier::Named(name)]).then(modifiers.clone());
    let class = when(State::is_class)
        .ignore_then(record())
        .map(|class| vec![class])
        .then(modifiers.clone());
    let rest = named.or(class).map(|(first, rest)| joined(first, rest));
    let words = when(|state, at| state.kind(at) != Identifier)
        .ignore_then(ty.or(modifier))
        .repeated()
        .collect();
    modifiers
        .then(rest.or(words))
        .map_with(|(first, rest), matched| Specifiers {
            list: joined(first, rest),
            span: span(matched),
        })
        .rule()
}

/// tagged = keyword attributes (name | name? "{" body "}" attributes)
fn tagged<'a, Member: 'a>(
    starts: fn(&State<'a>, usize) -> bool,
    body: Rule<'a, Vec<Member>>,
) -> impl Syntax<'a, Box<Tagged<Member>>> {
    let tag = unless(OpenBrace).ignore_then(name()).or_not();
    let body = token(OpenBrace).ignore_then(body).then(attributes()).or_not();
    keyword_if(starts).then(attributes()).then(tag).then(body).map_with(
        |(((keyword, before), tag), body), matched| {
            let (body, after) = body.unzip();
            let attributes = joined(before, after.unwrap_or_default());
            let keyword = if keyword.kind == Identifier { Struct } else { keyword.kind };
            Box::new(Tagged { keyword, tag, body, attributes, span: span(matched) })
        },
    )
}

/// member = specifiers (declarator (":" conditional)?),* ";"
fn record<'a>() -> Rule<'a, Specifier> {
    let width = token(Colon).ignore_then(conditional()).or_not();
    let no_initializer = unless(Equal).or(fail(Problem::Invalid(
        "a member cannot have an initialiser",
        "give the value where a variable of this type is declared",
    )));
    let declarator = call(|grammar| &grammar.declarator).then(width).then_ignore(no_initializer);
    let declarator = declarator.map(|(declarator, bit_width)| InitDeclarator {
        declarator,
        bit_width,
        initializer: None,
    });
    let untyped = when(|state, at| state.is_undeclared(at) && state.kind(at + 1) == Semicolon)
        .ignore_then(expected("a type"));
    let unfinished = when(|state, at| state.kind(at) == CloseBrace)
        .ignore_then(warn("missing `;`", "the last member needs one too"));
    let extra = token(Semicolon)
        .ignore_then(warn("extra `;`", "standard C allows only one here"))
        .repeated();
    let member = untyped
        .or(typed(call(|grammar| &grammar.specifiers)))
        .then(list_before(Semicolon, declarator))
        .then_ignore(unfinished.or(semicolon()))
        .map_with(|(specifiers, declarators), matched| Declaration {
            specifiers,
            declarators,
            body: None,
            span: span(matched),
        });
    let member = unless(CloseBrace).ignore_then(member.rule()).padded_by(extra);
    let members =
        nested(Nesting::Brackets, member.repeated().collect()).then_ignore(expect(CloseBrace));
    let starts = |state: &State, at| matches!(state.kind(at), Struct | Union) || state.is_class(at);
    tagged(starts, members.rule()).map(Specifier::Record).rule()
}

/// enumerator = name attributes ("=" conditional)?
fn enumeration<'a>() -> Rule<'a, Specifier> {
    let value = token(Equal).ignore_then(conditional()).or_not();
    let enumerator = name().then_ignore(attributes()).then(value).map_with(
        |(name, value), matched: &mut Matched| {
            matched.state().declared.declare(name.name, Meaning::Value);
            Enumerator { name, value }
        },
    );
    tagged(|state, at| state.kind(at) == Enum, rest_of_braces(enumerator).rule())
        .map(Specifier::Enum)
        .rule()
}

/// Insists that a type starts here.
fn typed<'a, Output: 'a>(inner: impl Syntax<'a, Output>) -> impl Syntax<'a, Output> {
    let starts = when(|state, at| state.starts_type(at) || state.is_undeclared(at));
    starts.or(expected("a type")).ignore_then(inner)
}

/// type-name = specifiers declarator
pub fn type_name<'a>() -> Rule<'a, Box<TypeName>> {
    typed(call(|grammar| &grammar.specifiers))
        .then(call(|grammar| &grammar.declarator))
        .map_with(|(specifiers, declarator), matched| {
            Box::new(TypeName { specifiers, declarator, span: span(matched) })
        })
        .rule()
}

/// Declares the name in a type name, as a parameter or a `catch` does.
pub fn declaring<'a>(type_name: impl Syntax<'a, Box<TypeName>>) -> impl Syntax<'a, Box<TypeName>> {
    type_name.map_with(|parameter, matched: &mut Matched| {
        if let Some(name) = parameter.declarator.name {
            matched.state().declared.declare(name.name, Meaning::Value);
        }
        parameter
    })
}

/// parameters = "(" parameter,* ("," "...")? ")" ("noexcept" | "throw" "(" type-name,* ")")?
fn parameters<'a>() -> Rule<'a, Derivation> {
    let untyped = when(|state, at| {
        state.kind(at) == Identifier
            && !state.starts_type(at)
            && matches!(state.kind(at + 1), Comma | CloseParen)
    })
    .ignore_then(fail(Problem::Invalid(
        "this parameter has no type",
        "write a type before each, as in `int a, int b`; old-style (K&R) \
             definitions are not supported",
    )));
    let parameter = unless(Ellipsis)
        .ignore_then(untyped.or(declaring(call(|grammar| &grammar.type_name))))
        .map(|parameter| *parameter);
    let ellipsis = token(Comma).ignore_then(expect(Ellipsis)).or_not();
    let list = nested(Nesting::Brackets, scoped(list_before(CloseParen, parameter).then(ellipsis)));
    let allowed = scoped(list_before(CloseParen, call(|grammar| &grammar.type_name).map(|ty| *ty)));
    let specification = choice((
        keyword_if(|state, at| state.is_soft_keyword(at, "noexcept")).map(|_| Vec::new()),
        keyword_if(|state, at| {
            state.is_soft_keyword(at, "throw") && state.kind(at + 1) == OpenParen
        })
        .ignore_then(parenthesised(allowed)),
    ));
    list.delimited_by(token(OpenParen), expect(CloseParen))
        .then(specification.rule().or_not())
        .map_with(|((list, ellipsis), specification), matched| {
            let is_variadic = ellipsis.is_some();
            Derivation::Function(Box::new(Parameters {
                list,
                is_variadic,
                specification,
                span: span(matched),
            }))
        })
        .rule()
}

/// declarator = ("*" qualifier*)* (name | "(" declarator ")")? ("[" assignment? "]" | parameters)*
///
/// Attributes may stand before the name and at the end.
pub fn declarator<'a>() -> Rule<'a, Declarator> {
    let attributes = attributes();
    let qualifier = take(|state, at| Some(state.kind(at)).filter(|kind| kind.is_qualifier()));
    let pointer = token(Star).ignore_then(qualifier.repeated().collect()).map(Derivation::Pointer);
    let opens_declarator = |state: &State, at| {
        state.kind(at) == OpenParen
            && (matches!(
                state.kind(at + 1),
                Star | OpenParen | OpenBracket | Identifier | Attribute
            ))
            && !state.starts_type(at + 1)
    };
    let direct = choice((
        identifier().map(|name| Declarator { name: Some(name), ..Declarator::default() }),
        when(opens_declarator).ignore_then(parenthesised(call(|grammar| &grammar.declarator))),
    ));
    // `[static 3]`, `[const]` and `[*]` are promises about a parameter, and change nothing.
    let promise = token_if(|state, at| {
        let kind = state.kind(at);
        kind == Static || kind.is_qualifier() || kind == Star && state.kind(at + 1) == CloseBracket
    });
    let length =
        promise.repeated().ignore_then(unless(CloseBracket).ignore_then(assignment()).or_not());
    let array =
        nested(Nesting::Brackets, length).delimited_by(token(OpenBracket), expect(CloseBracket));
    let suffixes = array.map(Derivation::Array).or(parameters()).repeated().collect::<Vec<_>>();
    group((
        pointer.repeated().collect::<Vec<_>>(),
        attributes.clone(),
        direct.or_not(),
        suffixes,
        attributes,
    ))
    .map_with(|(pointers, before, direct, suffixes, after), matched| {
        let mut declarator = direct.unwrap_or_default();
        declarator.derivations.extend(suffixes.into_iter().chain(pointers.into_iter().rev()));
        declarator.attributes.extend(joined(before, after));
        Declarator { span: span(matched), ..declarator }
    })
    .rule()
}

/// range = conditional ("..." conditional)?
pub fn range<'a>() -> impl Syntax<'a, (ExprId, Option<ExprId>)> {
    conditional().then(token(Ellipsis).ignore_then(conditional()).or_not())
}

/// designator = "." name | "[" range "]"
pub fn designator<'a>() -> Rule<'a, Designator> {
    let index =
        nested(Nesting::Brackets, range()).delimited_by(token(OpenBracket), expect(CloseBracket));
    let member = token(Dot).ignore_then(name()).map(Designator::Member);
    member.or(index.map(|(first, last)| Designator::Index(first, last))).rule()
}

/// initializer = assignment | "{" ((designator+ "=")? initializer),* ","? "}"
pub fn initializer<'a>() -> Rule<'a, Initializer> {
    let designation = designator().repeated().at_least(1).collect().then_ignore(expect(Equal));
    let item = designation
        .or_not()
        .map(Option::unwrap_or_default)
        .then(call(|grammar| &grammar.initializer));
    let list = token(OpenBrace).ignore_then(rest_of_braces(item));
    list.map_with(|items, matched| Initializer::List(items, span(matched)))
        .or(assignment().map(Initializer::Expr))
        .rule()
}

/// declaration = specifiers (declarator ("=" initializer)?),* ";"
///             | specifiers declarator block
///             | "_Static_assert" "(" conditional ("," string)? ")" ";"
pub fn declaration<'a>() -> Rule<'a, StmtId> {
    let specifiers =
        call(|grammar| &grammar.specifiers).map_with(|specifiers, matched: &mut Matched| {
            let state = matched.state();
            state.declaring = if specifiers.has(Typedef) { Meaning::Type } else { Meaning::Value };
            state.parameters = None;
            specifiers
        });
    // A name is in scope from the end of its declarator, so its own initialiser sees it.
    let declared =
        call(|grammar| &grammar.declarator).try_map_with(|declarator, matched: &mut Matched| {
            let range = matched.span().into_range();
            let state = matched.state();
            let Some(name) = declarator.name else {
                let at = (range.start..)
                    .find(|&at| !matches!(state.kind(at), Star | Const))
                    .unwrap_or(range.end);
                state.fail(at, Problem::Expected("a name"));
                return Err(EmptyErr::default());
            };
            let meaning = state.declaring;
            state.declared.declare(name.name, meaning);
            state.parameters = declarator.parameters().map(|parameters| {
                parameters.list.iter().filter_map(|each| Some(each.declarator.name?.name)).collect()
            });
            Ok(declarator)
        });
    let initializer = token(Equal).ignore_then(call(|grammar| &grammar.initializer)).or_not();
    let declarator = declared.then(initializer).map(|(declarator, initializer)| InitDeclarator {
        declarator,
        bit_width: None,
        initializer,
    });
    let declare_parameters = custom(|input: &mut Reader<'a, '_>| {
        let state = input.state();
        for name in state.parameters.take().unwrap_or_default() {
            state.declared.declare(name, Meaning::Value);
        }
        Ok(())
    });
    let body = when(|state, at| state.kind(at) == OpenBrace && state.parameters.is_some())
        .ignore_then(scoped(declare_parameters.ignore_then(call(|grammar| &grammar.block))));
    let ending = body.map(Some).or(semicolon().map(|()| None));
    let declaration = group((specifiers, list_before(Semicolon, declarator).rule(), ending))
        .map_with(|(specifiers, declarators, body), matched| {
            StmtKind::Declaration(Box::new(Declaration {
                specifiers,
                declarators,
                body,
                span: span(matched),
            }))
        });

    let message = token(Comma).ignore_then(assignment()).or_not();
    let assertion = token(StaticAssert)
        .ignore_then(parenthesised(conditional().then(message)))
        .then_ignore(semicolon());
    node(
        assertion
            .map(|(condition, message)| StmtKind::StaticAssert(condition, message))
            .or(declaration),
    )
    .rule()
}
