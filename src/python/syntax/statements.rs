//! The grammar of statements.
//!
//! After an error the parser skips to the end of the line, reads the block under it if there is
//! one, and goes on. So each mistake is reported once, and the rest of the file is still checked.

use super::ast::*;
use super::builder::Builder;
use super::errors::explain;
use super::expressions::{
    Expressions, Rule, after, commas, expressions, name, optional_commas, parameter, spanned, token,
};
use super::precedence::ARITHMETIC;
use super::token::{Kind, Token};
use super::unsupported;
use crate::diagnostics::limits::DIAGNOSTICS;
use crate::diagnostics::{Diagnostic, Span};
use chumsky::prelude::*;

pub fn parse(text: &str, tokens: &[Token], names: Names) -> (Ast, Vec<Diagnostic>) {
    let builder = Builder::new(tokens, names);
    let kinds: Vec<Kind> = tokens.iter().map(|token| token.kind).collect();
    let (body, errors) = lines(&builder).parse(&kinds).into_output_errors();
    let mut diagnostics = builder.diagnostics.take();
    diagnostics.extend(errors.iter().take(DIAGNOSTICS).map(|error| explain(error, tokens, text)));
    diagnostics.dedup_by(|later, earlier| later.title == earlier.title && later.fix.is_none());
    (Ast { body: body.unwrap_or_default(), ..builder.ast.take() }, diagnostics)
}

/// lines: (compound | simple (";" simple)* newline)*
/// block: ":" (newline indent lines dedent | simple (";" simple)* newline)
fn lines<'a>(builder: &'a Builder) -> Rule<'a, Block> {
    let rules = expressions(builder);
    let simple_line = spanned(builder, simple(builder, &rules))
        .map(|(kind, span)| Statement { kind, span })
        .separated_by(just(Kind::Semicolon))
        .at_least(1)
        .allow_trailing()
        .collect::<Block>()
        .then_ignore(just(Kind::Newline))
        .boxed();
    let lines = recursive(|lines| {
        let indented = lines.delimited_by(just(Kind::Indent), just(Kind::Dedent)).boxed();
        let body = just(Kind::Newline).ignore_then(indented.clone()).or(simple_line.clone());
        let block = just(Kind::Colon).ignore_then(body).boxed();
        let compound = compound(builder, &rules, block).map_with(|kind, extra| {
            vec![Statement { kind, span: block_span(builder, extra.span()) }]
        });
        let line = compound.or(simple_line).recover_with(via_parser(skip_line(indented)));
        let flatten = |lines: Vec<Block>| lines.into_iter().flatten().collect::<Block>();
        line.repeated().collect().map(flatten).boxed()
    });
    lines.boxed()
}

/// The source of a compound statement, without the blank lines that its dedents stand after.
fn block_span(builder: &Builder, tokens: SimpleSpan) -> Span {
    let inside = &builder.tokens[tokens.into_range()];
    let last = inside.iter().rfind(|token| token.kind != Kind::Dedent);
    inside[0].span.to(last.map_or(Span::NONE, |token| token.span))
}

/// Skips a broken line, and the clauses that would be orphans without it.
fn skip_line<'a>(indented: Rule<'a, Block>) -> Rule<'a, Block> {
    let line = none_of([Kind::Newline, Kind::Indent, Kind::Dedent])
        .repeated()
        .then(just(Kind::Newline))
        .ignore_then(indented.clone().or_not().map(Option::unwrap_or_default))
        .boxed();
    let clause = one_of([Kind::Elif, Kind::Else, Kind::Except, Kind::Finally]).then(line.clone());
    line.or(indented).then_ignore(clause.repeated()).boxed()
}

fn simple<'a>(builder: &'a Builder, rules: &Expressions<'a>) -> Rule<'a, StatementKind> {
    use StatementKind as Is;
    let Expressions { one, list, .. } = rules.clone();
    let names = commas(name(builder)).map(|(names, _)| names).boxed();
    let word = select! {
        Kind::Pass | Kind::Ellipsis => Is::Pass,
        Kind::Break => Is::Break,
        Kind::Continue => Is::Continue,
    };
    let raise = one.clone().or_not().then(after(Kind::From, one.clone()));
    let assert = one.clone().then(after(Kind::Comma, one.clone()));
    let delete = commas(one).map(|(targets, _)| {
        targets.iter().for_each(|&target| builder.check_target(target));
        Is::Delete(targets)
    });
    let keyword = |kind: Kind, rest: Rule<'a, Is>| just(kind).ignore_then(rest).boxed();
    choice([
        assignment(builder, rules),
        keyword(Kind::Return, list.or_not().map(Is::Return).boxed()),
        word.boxed(),
        keyword(
            Kind::Raise,
            raise.map(|(exception, cause)| Is::Raise { exception, cause }).boxed(),
        ),
        keyword(
            Kind::Assert,
            assert.map(|(condition, message)| Is::Assert { condition, message }).boxed(),
        ),
        keyword(Kind::Del, delete.boxed()),
        keyword(Kind::Global, names.clone().map(Is::Global).boxed()),
        keyword(Kind::Nonlocal, names.map(Is::Nonlocal).boxed()),
        import(builder).map(Is::Import).boxed(),
    ])
    .boxed()
}

/// An annotation is skipped unread, up to what ends it outside brackets.
fn annotation<'a>(start: Kind) -> Rule<'a, bool> {
    use Kind::*;
    const BRACKETS: [Kind; 4] = [LeftParen, RightParen, LeftBracket, RightBracket];
    let group = recursive(|group| {
        let inside = group.or(none_of(BRACKETS).ignored()).repeated();
        inside.delimited_by(one_of([LeftParen, LeftBracket]), one_of([RightParen, RightBracket]))
    });
    let word = one_of([Identifier, Dot, Bar, None, String, Int]).ignored();
    let annotation = just(start).then(word.or(group).repeated().at_least(1));
    annotation.or_not().map(|annotation| annotation.is_some()).boxed()
}

/// assignment: expressions (operator "=" expressions | [":" annotation] ("=" expressions)*)
fn assignment<'a>(builder: &'a Builder, rules: &Expressions<'a>) -> Rule<'a, StatementKind> {
    enum Rest {
        Update(BinaryOperator, ExprId),
        Assign(bool, Vec<ExprId>),
    }
    let operator = any().filter_map(|kind| Some(ARITHMETIC.iter().find(|row| row.2 == kind)?.0));
    let update = operator.then(rules.list.clone());
    let values = just(Kind::Assign).ignore_then(rules.list.clone()).repeated().collect();
    let rest =
        (update.map(|(operator, value)| Rest::Update(operator, value)))
            .or(annotation(Kind::Colon).then(values).map(|(typed, all)| Rest::Assign(typed, all)));
    let statement = |(first, rest)| match rest {
        Rest::Update(operator, value) => {
            builder.check_target(first);
            if let ExprKind::Display(..) | ExprKind::Starred(_) = builder.ast.borrow()[first] {
                builder.error("an augmented assignment has one target", builder.span_of(first));
            }
            StatementKind::Update { target: first, operator, value }
        }
        Rest::Assign(is_annotated, mut targets) => {
            let Some(value) = targets.pop() else {
                if !is_annotated {
                    builder.check_not_walrus(first);
                    return StatementKind::Expression(first);
                }
                builder.check_target(first);
                return StatementKind::Pass;
            };
            targets.insert(0, first);
            targets.iter().for_each(|&target| builder.check_target(target));
            StatementKind::Assign { targets, value }
        }
    };
    rules.list.clone().then(rest).map(statement).boxed()
}

/// import: "import" (module ["as" name]),+ | "from" module "import" ("*" | (name ["as" name]),+)
fn import<'a>(builder: &'a Builder) -> Rule<'a, Vec<Import>> {
    // Of `os.path`, the first name is kept: no supported module has modules inside it.
    let submodules = just([Kind::Dot, Kind::Identifier]).repeated();
    let module = token(Kind::Identifier).then_ignore(submodules).map(|at| builder.text(at)).boxed();
    let aliased = module.clone().then(after(Kind::As, name(builder))).map(|(source, alias)| {
        (source, alias.or_else(|| Some(builder.node(ExprKind::Name(source.0), source.1))))
    });
    let list = commas(aliased.boxed()).map(|(list, _)| list).boxed();
    let modules = just(Kind::Import).ignore_then(list.clone()).map(|modules| {
        let import = |(module, target)| Import { module, member: None, target };
        modules.into_iter().map(import).collect()
    });
    let enclosed = list.clone().delimited_by(just(Kind::LeftParen), just(Kind::RightParen));
    let members = module
        .delimited_by(just(Kind::From), just(Kind::Import))
        .then(list.or(enclosed).map(Some).or(just(Kind::Star).map(|_| None)))
        .map(|(module, members)| match members {
            None => vec![Import { module, member: None, target: None }],
            Some(members) => {
                let import = |(member, target)| Import { module, member: Some(member), target };
                members.into_iter().map(import).collect()
            }
        });
    modules.or(members).boxed()
}

/// if: "if" expression block ("elif" expression block)* ["else" block]
/// while: "while" expression block ["else" block]
/// for: "for" targets "in" expressions block ["else" block]
/// try: "try" block ("except" [expression ["as" name]] block)* ["else" block] ["finally" block]
fn compound<'a>(
    builder: &'a Builder,
    rules: &Expressions<'a>,
    block: Rule<'a, Block>,
) -> Rule<'a, StatementKind> {
    let clause = |kind: Kind| {
        just(kind).ignore_then(block.clone()).or_not().map(Option::unwrap_or_default).boxed()
    };
    let guarded = rules.one.clone().then(block.clone()).boxed();
    let if_statement = just(Kind::If)
        .ignore_then(guarded.clone().separated_by(just(Kind::Elif)).at_least(1).collect())
        .then(clause(Kind::Else))
        .map(|(arms, otherwise)| StatementKind::If { arms, otherwise });
    let while_statement = just(Kind::While)
        .ignore_then(guarded)
        .then(clause(Kind::Else))
        .map(|((condition, body), otherwise)| StatementKind::While { condition, body, otherwise });
    let for_statement = group((
        rules.targets.clone().delimited_by(just(Kind::For), just(Kind::In)),
        rules.list.clone(),
        block.clone(),
        clause(Kind::Else),
    ))
    .map(|(target, iterable, body, otherwise)| {
        builder.check_target(target);
        StatementKind::For { target, iterable, body, otherwise }
    });
    let caught = rules.one.clone().or_not().then(after(Kind::As, name(builder)));
    let handler = spanned(builder, just(Kind::Except).ignore_then(caught).boxed())
        .then(block.clone())
        .map(|(((class, target), span), body)| Handler { class, target, body, span });
    let try_statement = group((
        token(Kind::Try),
        block.clone(),
        handler.repeated().collect(),
        clause(Kind::Else),
        spanned(builder, just(Kind::Finally).ignored().boxed()).then(block.clone()).or_not(),
    ))
    .map(|(at, body, handlers, otherwise, finally)| {
        let (((), finally_keyword), finally) = finally.unwrap_or_default();
        let statement = Try { body, handlers, otherwise, finally, finally_keyword };
        check_try(builder, &statement, builder.tokens[at].span);
        StatementKind::Try(Box::new(statement))
    });
    choice([
        if_statement.boxed(),
        for_statement.boxed(),
        while_statement.boxed(),
        function(builder, rules, block.clone()),
        try_statement.boxed(),
        class(builder, rules, block),
    ])
    .boxed()
}

fn check_try(builder: &Builder, statement: &Try, span: Span) {
    if statement.handlers.is_empty()
        && (statement.finally.is_empty() || !statement.otherwise.is_empty())
    {
        builder.error("expected an `except` or `finally` block after this `try`", span);
    }
    let all_but_last = statement.handlers.iter().rev().skip(1);
    for bare in all_but_last.filter(|handler| handler.class.is_none()) {
        builder.error("an `except` without a class must be the last", bare.span);
    }
}

/// function: "def" name "(" parameter,* ")" ["->" annotation] block
fn function<'a>(
    builder: &'a Builder,
    rules: &Expressions<'a>,
    block: Rule<'a, Block>,
) -> Rule<'a, StatementKind> {
    let parameters =
        optional_commas(parameter(builder, annotation(Kind::Colon), rules.one.clone()))
            .delimited_by(just(Kind::LeftParen), just(Kind::RightParen))
            .then_ignore(annotation(Kind::Arrow));
    group((just(Kind::Def), name(builder), parameters, block))
        .map_with(|(_, name, parameters, body), extra| {
            let (name, span) = (Some(name), block_span(builder, extra.span()));
            StatementKind::Function(builder.function(Function { name, parameters, body, span }))
        })
        .boxed()
}

/// class: "class" name ["(" expression,* ")"] block
fn class<'a>(
    builder: &'a Builder,
    rules: &Expressions<'a>,
    block: Rule<'a, Block>,
) -> Rule<'a, StatementKind> {
    let bases = optional_commas(rules.one.clone())
        .delimited_by(just(Kind::LeftParen), just(Kind::RightParen))
        .or_not();
    group((just(Kind::Class), name(builder), bases, block))
        .map_with(|(_, name, bases, body), extra| {
            let bases = bases.unwrap_or_default();
            if let Some(&second) = bases.get(1) {
                builder.report(unsupported("multiple inheritance", builder.span_of(second)));
            }
            let (base, span) = (bases.first().copied(), block_span(builder, extra.span()));
            StatementKind::Class(builder.class(Class { name, base, body, span }))
        })
        .boxed()
}
