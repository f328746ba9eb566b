//! The tokens and the syntax tree, as the page shows them: the user's files, without the headers.

use super::ast::*;
use super::names::Names;
use super::operator::Operator;
use super::preprocess::is_standard_header;
use super::token::{Token, TokenKind};
use crate::diagnostics::{Files, Span, limits};
use crate::views::{Inspection, TokenRow, TreeNode};

/// A long chain of operators leans far to one side. Past this depth, the rest is one node.
const DEEPEST_SHOWN: u32 = 2 * limits::NESTING as u32;

pub fn fill(
    inspection: &mut Inspection,
    tokens: &[Token],
    ast: &Ast,
    files: &Files,
    names: &Names,
) {
    let is_own = |span: Span| !is_standard_header(files, span.file);
    if let Some(rows) = &mut inspection.tokens {
        let own = tokens.iter().enumerate().filter(|(_, token)| is_own(token.span));
        rows.extend(own.map(|(at, token)| TokenRow {
            kind: if ast.soft_keywords.contains(&at) { "keyword" } else { category(token.kind) },
            text: names[token.text].to_owned(),
            span: token.span,
        }));
    }
    if let Some(rows) = &mut inspection.tree {
        let items = ast.items.iter().filter(|&&item| is_own(ast.stmts[item].span));
        let mut pending: Vec<(Node, u32)> =
            items.rev().map(|&item| (Node::Stmt(item), 0)).collect();
        while let Some((node, depth)) = pending.pop() {
            let (label, span, children) = Tree { ast, files, names }.describe(node);
            let is_cut = depth == DEEPEST_SHOWN && !children.is_empty();
            rows.push(TreeNode { depth, label: if is_cut { label + " …" } else { label }, span });
            pending.extend(
                children.into_iter().rev().filter(|_| !is_cut).map(|child| (child, depth + 1)),
            );
        }
    }
}

fn category(kind: TokenKind) -> &'static str {
    use TokenKind::*;
    match kind {
        Identifier => "identifier",
        Number => "number",
        Character => "character",
        String => "string",
        OpenParen | CloseParen | OpenBracket | CloseBracket | OpenBrace | CloseBrace
        | Semicolon | Comma => "punctuation",
        _ if kind.is_keyword() => "keyword",
        _ => "operator",
    }
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Stmt(StmtId),
    Expr(ExprId),
    /// A child that needs its part named: the `else` of an `if`.
    Part(&'static str, StmtId),
    ElseIf(ExprId, StmtId),
    Declaration(&'a Declaration),
    Declarator(&'a InitDeclarator),
    Specifiers(&'a Specifiers),
    TypeName(&'static str, &'a TypeName),
    Enumerator(&'a Enumerator),
    Initializer(&'a Initializer),
    Catch(&'a Catch),
}

type Described<'a> = (String, Span, Vec<Node<'a>>);

struct Tree<'a> {
    ast: &'a Ast,
    files: &'a Files,
    names: &'a Names,
}

impl<'a> Tree<'a> {
    /// A label followed by source text, on one short line.
    fn quoting(&self, label: &str, span: Span) -> String {
        const LONGEST: usize = 60;
        let text = self.files.text(span);
        let shown = &text[..text.floor_char_boundary(LONGEST)];
        let words: Vec<&str> = [label].into_iter().chain(shown.split_whitespace()).collect();
        words.join(" ") + if shown.len() < text.len() { "…" } else { "" }
    }

    fn named(&self, label: &str, name: Identifier) -> String {
        format!("{label} {}", &self.names[name.name])
    }

    fn describe(&self, node: Node<'a>) -> Described<'a> {
        let stmt_span = |stmt: StmtId| self.ast.stmts[stmt].span;
        match node {
            Node::Stmt(stmt) => self.statement(&self.ast.stmts[stmt]),
            Node::Expr(expr) => self.expression(&self.ast.exprs[expr]),
            Node::Part(label, stmt) => (label.into(), stmt_span(stmt), vec![Node::Stmt(stmt)]),
            Node::ElseIf(condition, body) => {
                let span = self.ast.exprs[condition].span.to(stmt_span(body));
                ("Else if".into(), span, vec![Node::Expr(condition), Node::Stmt(body)])
            }
            Node::Declaration(declaration) => self.declaration(declaration),
            Node::Declarator(InitDeclarator { declarator, bit_width, initializer }) => {
                let children = bit_width
                    .map(Node::Expr)
                    .into_iter()
                    .chain(initializer.iter().map(Node::Initializer));
                (self.quoting("Declarator", declarator.span), declarator.span, children.collect())
            }
            Node::Specifiers(specifiers) => self.specifiers(specifiers),
            Node::TypeName(label, name) => (self.quoting(label, name.span), name.span, Vec::new()),
            Node::Enumerator(&Enumerator { name, value }) => (
                self.named("Constant", name),
                name.span,
                value.map(Node::Expr).into_iter().collect(),
            ),
            Node::Initializer(&Initializer::Expr(expr)) => self.describe(Node::Expr(expr)),
            Node::Initializer(Initializer::List(items, span)) => (
                "Initialiser list".into(),
                *span,
                items.iter().map(|(_, item)| Node::Initializer(item)).collect(),
            ),
            Node::Catch(Catch { pattern, body, span }) => {
                let label = pattern
                    .as_ref()
                    .map_or("Catch ...".into(), |pattern| self.quoting("Catch", pattern.span));
                (label, span.to(stmt_span(*body)), vec![Node::Stmt(*body)])
            }
        }
    }

    fn specifiers(&self, specifiers: &'a Specifiers) -> Described<'a> {
        let (mut children, mut head) = (Vec::new(), specifiers.span);
        for specifier in &specifiers.list {
            match specifier {
                Specifier::Record(record) => {
                    children.extend(record.body.iter().flatten().map(Node::Declaration))
                }
                Specifier::Enum(constants) => {
                    children.extend(constants.body.iter().flatten().map(Node::Enumerator))
                }
                _ => {}
            }
        }
        if !children.is_empty() {
            head.end =
                self.files.text(head).find('{').map_or(head.end, |brace| head.start + brace as u32);
        }
        (self.quoting("Type", head), specifiers.span, children)
    }

    fn declaration(&self, declaration: &'a Declaration) -> Described<'a> {
        let mut children = vec![Node::Specifiers(&declaration.specifiers)];
        let Some(function @ &Declarator { name: Some(name), .. }) = declaration.defined_function()
        else {
            children.extend(declaration.declarators.iter().map(Node::Declarator));
            return ("Declaration".into(), declaration.span, children);
        };
        let parameters = function.parameters().into_iter().flat_map(|parameters| &parameters.list);
        children.extend(
            parameters
                .filter(|each| each.declarator.name.is_some())
                .map(|each| Node::TypeName("Parameter", each)),
        );
        children.extend(declaration.body.map(Node::Stmt));
        (self.named("Function", name), declaration.span, children)
    }

    fn statement(&self, stmt: &'a Stmt) -> Described<'a> {
        let optional = |expr: Option<ExprId>| expr.map(Node::Expr).into_iter();
        let (label, children): (String, Vec<Node>) = match stmt.kind {
            StmtKind::Declaration(ref declaration) => return self.declaration(declaration),
            StmtKind::Empty => ("Empty".into(), Vec::new()),
            StmtKind::Error => ("Syntax error".into(), Vec::new()),
            StmtKind::StaticAssert(condition, _) => {
                ("Static assertion".into(), vec![Node::Expr(condition)])
            }
            StmtKind::Expr(expr) => ("Expression".into(), vec![Node::Expr(expr)]),
            StmtKind::Block(ref items) => {
                ("Block".into(), items.iter().copied().map(Node::Stmt).collect())
            }
            StmtKind::If { ref arms, otherwise } => {
                let mut children = vec![Node::Expr(arms[0].0), Node::Stmt(arms[0].1)];
                children.extend(
                    arms[1..].iter().map(|&(condition, body)| Node::ElseIf(condition, body)),
                );
                children.extend(otherwise.map(|body| Node::Part("Else", body)));
                ("If".into(), children)
            }
            StmtKind::While(condition, body) => {
                ("While".into(), vec![Node::Expr(condition), Node::Stmt(body)])
            }
            StmtKind::DoWhile(body, condition) => {
                ("Do while".into(), vec![Node::Stmt(body), Node::Expr(condition)])
            }
            StmtKind::For { start, condition, step, body } => {
                let header = optional(condition).chain(optional(step));
                (
                    "For".into(),
                    [Node::Stmt(start)]
                        .into_iter()
                        .chain(header)
                        .chain([Node::Stmt(body)])
                        .collect(),
                )
            }
            StmtKind::Switch(subject, body) => {
                ("Switch".into(), vec![Node::Expr(subject), Node::Stmt(body)])
            }
            StmtKind::Labelled(ref labels, labelled) => {
                let span = labels.iter().fold(labels[0].1, |all, label| all.to(label.1));
                (self.quoting("Label", span), vec![Node::Stmt(labelled)])
            }
            StmtKind::Goto(name) => (self.named("Goto", name), Vec::new()),
            StmtKind::Break => ("Break".into(), Vec::new()),
            StmtKind::Continue => ("Continue".into(), Vec::new()),
            StmtKind::Return(value) => ("Return".into(), optional(value).collect()),
            StmtKind::Throw { name, value } => (
                name.map_or("Throw".into(), |name| self.named("Throw", name)),
                optional(value).collect(),
            ),
            StmtKind::Try { body, ref catches, finally } => {
                let handlers = catches
                    .iter()
                    .map(Node::Catch)
                    .chain(finally.map(|body| Node::Part("Finally", body)));
                ("Try".into(), [Node::Stmt(body)].into_iter().chain(handlers).collect())
            }
        };
        (label, stmt.span, children)
    }

    fn expression(&self, expr: &'a Expr) -> Described<'a> {
        let of = |operands: &[ExprId]| operands.iter().copied().map(Node::Expr).collect::<Vec<_>>();
        let measured = |operand: &'a TypeOrExpr| match operand {
            TypeOrExpr::Type(name) => vec![Node::TypeName("Type", name)],
            &TypeOrExpr::Expr(expr) => vec![Node::Expr(expr)],
        };
        let (label, children): (String, Vec<Node>) = match expr.kind {
            ExprKind::Name(name) => (format!("Name {}", &self.names[name]), Vec::new()),
            ExprKind::Number(text) => (format!("Number {}", &self.names[text]), Vec::new()),
            ExprKind::Character(text) => (format!("Character {}", &self.names[text]), Vec::new()),
            ExprKind::String(ref pieces) => {
                let pieces: Vec<&str> =
                    pieces.iter().map(|piece| &self.names[piece.text]).collect();
                (format!("String {}", pieces.join(" ")), Vec::new())
            }
            ExprKind::Unary(operator, operand) => {
                (format!("Unary {}", operator.spelling()), of(&[operand]))
            }
            ExprKind::Step { operator, target, is_postfix } => (
                format!(
                    "{} {}",
                    if is_postfix { "Postfix" } else { "Prefix" },
                    operator.spelling().repeat(2)
                ),
                of(&[target]),
            ),
            ExprKind::Binary(operator, left, right) => {
                (format!("Binary {}", operator.spelling()), of(&[left, right]))
            }
            ExprKind::Assign { operator, target, value, .. } => (
                format!("Assign {}=", operator.map_or("", Operator::spelling)),
                of(&[target, value]),
            ),
            ExprKind::Conditional { condition, then, otherwise } => {
                ("Conditional ?:".into(), of(&[condition, then, otherwise]))
            }
            ExprKind::Comma(left, right) => ("Comma".into(), of(&[left, right])),
            ExprKind::Call(callee, ref arguments) => {
                ("Call".into(), [of(&[callee]), of(arguments)].concat())
            }
            ExprKind::Index(array, index) => ("Index".into(), of(&[array, index])),
            ExprKind::Member { base, member, is_arrow, .. } => (
                format!("Member {}{}", if is_arrow { "->" } else { "." }, &self.names[member.name]),
                of(&[base]),
            ),
            ExprKind::Cast(ref ty, operand) => (self.quoting("Cast", ty.span), of(&[operand])),
            ExprKind::CompoundLiteral(ref ty, ref values) => {
                (self.quoting("Compound literal", ty.span), vec![Node::Initializer(values)])
            }
            ExprKind::Sizeof(ref operand) => ("Size of".into(), measured(operand)),
            ExprKind::Alignof(ref operand) => ("Alignment of".into(), measured(operand)),
            ExprKind::Generic(subject, ref choices) => (
                "Generic".into(),
                [subject]
                    .into_iter()
                    .chain(choices.iter().map(|choice| choice.1))
                    .map(Node::Expr)
                    .collect(),
            ),
            ExprKind::VaArg(list, ref ty) => (self.quoting("Next argument", ty.span), of(&[list])),
            ExprKind::Offsetof(ref ty, _) => (self.quoting("Offset in", ty.span), Vec::new()),
            ExprKind::Block(block) => ("Statement expression".into(), vec![Node::Stmt(block)]),
        };
        (label, expr.span, children)
    }
}
