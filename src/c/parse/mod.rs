//! The parser: tokens to a syntax tree, with chumsky.
//!
//! Every choice in the grammar is made by looking ahead, so nothing is parsed twice. The one thing
//! that C needs beyond tokens is which names are types, since `a * b;` may be a declaration; the
//! parser's state keeps that. After a syntax error the rest of the statement is skipped.

mod braces;
mod combinators;
mod declaration;
mod expression;
mod recovery;
mod state;
mod statement;

pub use braces::unbalanced_brace;

use super::Dialect;
use super::ast::{Ast, Declarator, ExprId, Initializer, Specifiers, StmtId, TypeName};
use super::names::Names;
use super::token::Token;
use crate::diagnostics::Diagnostic;
use chumsky::prelude::*;
use combinators::Rule;
use state::State;
use std::rc::Rc;

/// The rules that are used from several places or from within themselves. They reach each other
/// through the parser's state, so that the grammar holds no cycle and is freed after use.
struct Grammar<'a> {
    expression: Rule<'a, ExprId>,
    assignment: Rule<'a, ExprId>,
    conditional: Rule<'a, ExprId>,
    unary: Rule<'a, ExprId>,
    specifiers: Rule<'a, Specifiers>,
    declarator: Rule<'a, Declarator>,
    type_name: Rule<'a, Box<TypeName>>,
    initializer: Rule<'a, Initializer>,
    declaration: Rule<'a, StmtId>,
    statement: Rule<'a, StmtId>,
    block: Rule<'a, StmtId>,
}

pub fn parse(
    tokens: &[Token],
    dialect: Dialect,
    names: &Names,
    diagnostics: &mut Vec<Diagnostic>,
) -> Ast {
    use super::operator::{ASSIGNMENT_PRECEDENCE, COMMA_PRECEDENCE, CONDITIONAL_PRECEDENCE};
    let grammar = Grammar {
        expression: expression::binding_at_least(COMMA_PRECEDENCE),
        assignment: expression::binding_at_least(ASSIGNMENT_PRECEDENCE),
        conditional: expression::binding_at_least(CONDITIONAL_PRECEDENCE),
        unary: expression::unary(),
        specifiers: declaration::specifiers(),
        declarator: declaration::declarator(),
        type_name: declaration::type_name(),
        initializer: declaration::initializer(),
        declaration: declaration::declaration(),
        statement: statement::statement(),
        block: statement::block(),
    };
    let mut state = extra::SimpleState(State::new(Rc::new(grammar), tokens, dialect, names));
    let items = statement::translation_unit().parse_with_state(tokens, &mut state).into_output();
    let mut ast = state.0.ast;
    ast.items = items.unwrap_or_default();
    diagnostics.extend(state.0.diagnostics);
    ast
}
