//! Makes tree nodes for the grammar, and checks the rules that a grammar states badly.
//!
//! The parser sees only the kinds of tokens. It hands positions to the builder, which knows their
//! spans and values, and owns the arenas.

use super::ast::*;
use super::lexer::too_deep;
use super::token::{Kind, Payload, Token};
use super::unsupported;
use crate::diagnostics::limits::NESTING;
use crate::diagnostics::{Diagnostic, Span};
use chumsky::span::SimpleSpan;
use cranelift_entity::{EntityRef, SecondaryMap};
use std::cell::RefCell;

/// One bracket may hold a few levels of operators, so the tree may be deeper than the brackets.
const DEEPEST_TREE: u32 = 3 * NESTING as u32;

pub struct Builder<'a> {
    pub tokens: &'a [Token],
    pub ast: RefCell<Ast>,
    pub diagnostics: RefCell<Vec<Diagnostic>>,
    /// How deep a pass must recurse under each expression.
    depths: RefCell<SecondaryMap<ExprId, u32>>,
}

/// What may follow an operand.
pub enum Trailer {
    Call(Vec<Argument>),
    Attribute(Name),
    Index(ExprId),
    Slice([Option<ExprId>; 3]),
}

/// An entry between brackets: a value, or `key: value`.
pub type Entry = (ExprId, Option<ExprId>);

impl<'a> Builder<'a> {
    pub fn new(tokens: &'a [Token], names: Names) -> Self {
        let ast = RefCell::new(Ast { names, ..Ast::default() });
        Builder { tokens, ast, diagnostics: RefCell::default(), depths: RefCell::default() }
    }

    /// The source under a range of tokens.
    pub fn span(&self, tokens: SimpleSpan) -> Span {
        let at = |index: usize| self.tokens[index.min(self.tokens.len() - 1)].span;
        at(tokens.start).to(at(tokens.end.max(tokens.start + 1) - 1))
    }

    pub fn span_of(&self, id: ExprId) -> Span {
        self.ast.borrow().span(id)
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub fn error(&self, title: &str, span: Span) {
        self.report(Diagnostic::error(title).label(span, "here"));
    }

    pub fn text(&self, token: usize) -> (Name, Span) {
        let Token { value: Payload::Text(name), span, .. } = self.tokens[token] else {
            unreachable!("identifiers and strings carry their text");
        };
        (name, span)
    }

    pub fn node(&self, kind: ExprKind, span: Span) -> ExprId {
        let depths = self.depths.borrow();
        let below = kind.operands().iter().map(|&operand| depths[operand] + 1).max();
        let depth = below.max(kind.left().map(|left| depths[left])).unwrap_or(0);
        drop(depths);
        self.node_of_depth(kind, span, depth)
    }

    fn node_of_depth(&self, kind: ExprKind, span: Span, depth: u32) -> ExprId {
        if depth > DEEPEST_TREE {
            return self.too_deep(span);
        }
        let id = self.ast.borrow_mut().expressions.push(Expr { kind, span });
        self.depths.borrow_mut()[id] = depth;
        id
    }

    /// Reports an expression, and returns a shallow stand-in for it.
    pub fn too_deep(&self, span: Span) -> ExprId {
        self.report(too_deep("operators", span));
        self.node(ExprKind::None, span)
    }

    pub fn integer(&self, token: usize) -> ExprId {
        let Token { value: Payload::Int(value), span, .. } = self.tokens[token] else {
            unreachable!("integers carry their value");
        };
        // The most negative integer is written as a minus sign and a literal that is one too large.
        let is_negated = match &self.tokens[..token] {
            [.., before, sign] => sign.kind == Kind::Minus && !before.kind.ends_operand(),
            before => before.iter().any(|sign| sign.kind == Kind::Minus),
        };
        if value > i64::MAX as u64 + is_negated as u64 {
            self.report(
                unsupported("integers beyond 64 bits", span)
                    .hint(format!("the largest is {}; a float can be larger", i64::MAX)),
            );
        }
        self.node(ExprKind::Int(value as i64), span)
    }

    /// Joins strings and f-strings that are written side by side.
    pub fn string(&self, parts: Vec<ExprId>, span: Span) -> ExprId {
        let mut ast = self.ast.borrow_mut();
        let text = |&part: &ExprId| match ast[part] {
            ExprKind::String(text) => Some(&ast.names[text]),
            _ => None,
        };
        let kind = match parts.iter().map(text).collect::<Option<String>>() {
            Some(joined) => ExprKind::String(ast.names.intern(&joined)),
            None => ExprKind::Format(parts),
        };
        drop(ast);
        self.node(kind, span)
    }

    pub fn trail(&self, left: ExprId, trailer: Trailer, end: Span) -> ExprId {
        let kind = match trailer {
            Trailer::Call(arguments) => {
                self.check_arguments(&arguments);
                match self.ast.borrow()[left] {
                    ExprKind::Attribute(object, name) => {
                        ExprKind::MethodCall(object, name, arguments)
                    }
                    _ => ExprKind::Call(left, arguments),
                }
            }
            Trailer::Attribute(name) => ExprKind::Attribute(left, name),
            Trailer::Index(index) => ExprKind::Index(left, index),
            Trailer::Slice(bounds) => ExprKind::Slice(left, bounds),
        };
        self.node(kind, self.span_of(left).to(end))
    }

    fn check_arguments(&self, arguments: &[Argument]) {
        let mut keywords = rustc_hash::FxHashSet::default();
        for argument in arguments {
            match argument.keyword {
                Some((name, span)) if !keywords.insert(name) => {
                    self.error("this keyword argument is repeated", span);
                }
                None if !keywords.is_empty() => {
                    let span = self.span_of(argument.value);
                    self.error("a positional argument follows a keyword argument", span);
                }
                _ => {}
            }
        }
    }

    /// One item without a comma is itself; anything else is a tuple.
    pub fn tuple_or_item(&self, items: Vec<ExprId>, has_comma: bool, span: Span) -> ExprId {
        match items[..] {
            [item] if !has_comma => item,
            _ => self.node(ExprKind::Display(Collection::Tuple, items), span),
        }
    }

    /// What stands between a pair of brackets. Parentheses ask for a `Generator`.
    pub fn bracketed(
        &self,
        collection: Collection,
        (entries, has_comma): (Vec<Entry>, bool),
        clauses: Vec<Clause>,
        span: Span,
    ) -> ExprId {
        let is_dict = collection == Collection::Set
            && entries.first().is_none_or(|(_, value)| value.is_some());
        if let Some(&(odd, _)) = entries.iter().find(|(_, value)| value.is_some() != is_dict) {
            let title = "a dict is written `{key: value, …}`, with a colon in every entry";
            self.error(title, self.span_of(odd));
        }
        let collection = if is_dict { Collection::Dict } else { collection };
        let firsts = || entries.iter().map(|&(first, _)| first).collect();
        let kind = match entries[..] {
            [(first, value)] if !clauses.is_empty() && !has_comma => {
                let (key, element) = value.map_or((None, first), |value| (Some(first), value));
                return self
                    .comprehension(Comprehension { collection, key, element, clauses }, span);
            }
            _ if !clauses.is_empty() => {
                self.error("a comprehension makes one element: put a tuple in parentheses", span);
                ExprKind::None
            }
            _ if collection == Collection::Generator => {
                let inner = self.tuple_or_item(firsts(), has_comma, span);
                // A name keeps its own span, which is how the views recognise it.
                let expression = &mut self.ast.borrow_mut().expressions[inner];
                if !matches!(expression.kind, ExprKind::Name(_)) {
                    expression.span = span;
                }
                return inner;
            }
            _ if is_dict => ExprKind::Dict(
                entries.iter().map(|&(key, value)| (key, value.unwrap_or(key))).collect(),
            ),
            _ => ExprKind::Display(collection, firsts()),
        };
        self.node(kind, span)
    }

    pub fn comprehension(&self, comprehension: Comprehension, span: Span) -> ExprId {
        comprehension.clauses.iter().for_each(|clause| self.check_target(clause.target));
        let loops = comprehension.clauses.len() as u32;
        let kind = ExprKind::Comprehension(Box::new(comprehension));
        let below = kind.operands().iter().map(|&operand| self.depths.borrow()[operand]).max();
        self.node_of_depth(kind, span, below.unwrap_or(0) + 3 * loops)
    }

    pub fn lambda(&self, parameters: Vec<Parameter>, value: ExprId, start: Span) -> ExprId {
        let inside = parameters.iter().filter_map(|parameter| parameter.default).chain([value]);
        let below = inside.map(|id| self.depths.borrow()[id]).max().unwrap_or(0);
        let kind = StatementKind::Return(Some(value));
        let body = vec![Statement { kind, span: self.span_of(value) }];
        let span = start.to(self.span_of(value));
        let function = self.function(Function { name: None, parameters, body, span });
        self.node_of_depth(ExprKind::Lambda(function), span, below + 3)
    }

    pub fn function(&self, function: Function) -> FunctionId {
        let mut optional = function.parameters.iter().skip_while(|each| each.default.is_none());
        if let Some(late) = function.parameters.iter().skip_while(|each| !each.is_rest).nth(1) {
            self.report(unsupported("keyword-only parameters", self.span_of(late.name)));
        } else if let Some(wrong) = optional.find(|each| each.default.is_some() == each.is_rest) {
            let title = match wrong.is_rest {
                true => "a starred parameter cannot have a default",
                false => "a parameter without a default follows one with a default",
            };
            self.error(title, self.span_of(wrong.name));
        }
        self.ast.borrow_mut().functions.push(function)
    }

    /// Inside `class Account`, the private name `__balance` means `_Account__balance`.
    pub fn class(&self, class: Class) -> ClassId {
        let ast = &mut *self.ast.borrow_mut();
        let prefix = format!("_{}", ast.identifier(class.name).trim_start_matches('_'));
        for expression in ast.expressions.values_mut().skip(class.name.index() + 1) {
            if let ExprKind::Name(name)
            | ExprKind::Attribute(_, name)
            | ExprKind::MethodCall(_, name, _) = &mut expression.kind
                && let text = &ast.names[*name]
                && text.starts_with("__")
                && !text.ends_with("__")
            {
                *name = ast.names.intern(&format!("{prefix}{text}"));
            }
        }
        ast.classes.push(class)
    }

    /// `x := 1` is a statement only in parentheses.
    pub fn check_not_walrus(&self, statement: ExprId) {
        let (ast, span) = (self.ast.borrow(), self.span_of(statement));
        if let ExprKind::Walrus { target, .. } = ast[statement]
            && ast.span(target).start == span.start
        {
            self.error("an assignment is written with `=`, not `:=`", span);
        }
    }

    pub fn check_target(&self, target: ExprId) {
        let ast = self.ast.borrow();
        let what = match &ast[target] {
            ExprKind::Name(_) | ExprKind::Attribute(..) => return,
            ExprKind::Index(..) | ExprKind::Slice(..) => return,
            ExprKind::Starred(inner) => return self.check_target(*inner),
            ExprKind::Display(Collection::List | Collection::Tuple, items) => {
                let is_starred = |item: &&ExprId| matches!(ast[**item], ExprKind::Starred(_));
                if let Some(&second) = items.iter().filter(is_starred).nth(1) {
                    self.error("only one target can be starred", ast.span(second));
                }
                return items.iter().for_each(|&item| self.check_target(item));
            }
            ExprKind::Call(..) | ExprKind::MethodCall(..) => "a function call",
            _ if ast.is_literal(target) => "a literal",
            _ => "an expression",
        };
        self.report(
            Diagnostic::error(format!("cannot assign to {what}"))
                .label(ast.span(target), "this is not a variable, an item or an attribute")
                .hint("the variable goes on the left of `=`; to compare, write `==`"),
        );
    }
}
