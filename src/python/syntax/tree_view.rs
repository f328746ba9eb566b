//! Flattens the syntax tree into the rows of its view, in pre-order, with a stack of pending nodes.

use super::ast::*;
use crate::diagnostics::Span;
use crate::views::TreeNode;

enum Node<'a> {
    Statement(&'a Statement),
    Expression(ExprId),
    /// A titled part of a statement, such as its `else`.
    Block(&'static str, &'a [Statement]),
    Handler(&'a Handler),
    Parameter(Parameter),
    Keyword(Name, Span, ExprId),
}

pub fn draw(ast: &Ast, rows: &mut Vec<TreeNode>) {
    let mut pending = vec![(Node::Block("Module", &ast.body), 0)];
    while let Some((node, depth)) = pending.pop() {
        let mut children = Children(Vec::new());
        let (label, span) = match node {
            Node::Statement(each) => (statement(ast, each, &mut children), each.span),
            Node::Expression(id) => (expression(ast, id, &mut children), ast.span(id)),
            Node::Block(_, []) => continue,
            Node::Block(title, block) => {
                children.0.extend(block.iter().map(Node::Statement));
                (title.to_owned(), block[0].span.to(block[block.len() - 1].span))
            }
            Node::Handler(handler) => {
                children.add(handler.class.as_slice()).add(handler.target.as_slice());
                children.block("Body", &handler.body);
                ("Except".to_owned(), handler.span)
            }
            Node::Parameter(Parameter { name, default, .. }) => {
                children.add(default.as_slice());
                (format!("Parameter {}", ast.identifier(name)), ast.span(name))
            }
            Node::Keyword(name, span, value) => {
                children.add(&[value]);
                (format!("Keyword {}", &ast.names[name]), span)
            }
        };
        // A chain of thousands of terms is not indented thousands of times.
        let below = (depth + 1).min(crate::diagnostics::limits::NESTING as u32);
        pending.extend(children.0.into_iter().rev().map(|child| (child, below)));
        rows.push(TreeNode { depth, label, span });
    }
}

struct Children<'a>(Vec<Node<'a>>);

impl<'a> Children<'a> {
    fn add(&mut self, expressions: &[ExprId]) -> &mut Self {
        self.0.extend(expressions.iter().copied().map(Node::Expression));
        self
    }

    fn block(&mut self, title: &'static str, block: &'a [Statement]) -> &mut Self {
        self.0.push(Node::Block(title, block));
        self
    }

    fn function(&mut self, function: &'a Function) -> &mut Self {
        self.0.extend(function.parameters.iter().copied().map(Node::Parameter));
        self.block("Body", &function.body)
    }
}

fn statement<'a>(ast: &'a Ast, statement: &'a Statement, children: &mut Children<'a>) -> String {
    use StatementKind::*;
    let (label, _) = match &statement.kind {
        Expression(value) => ("Expression", children.add(&[*value])),
        Assign { targets, value } => ("Assign", children.add(targets).add(&[*value])),
        Update { target, operator, value } => {
            children.add(&[*target, *value]);
            return format!("Assign {}=", operator.symbol());
        }
        Delete(targets) => ("Delete", children.add(targets)),
        Pass => ("Pass", children),
        Break => ("Break", children),
        Continue => ("Continue", children),
        Return(value) => ("Return", children.add(value.as_slice())),
        Raise { exception, cause } => {
            ("Raise", children.add(exception.as_slice()).add(cause.as_slice()))
        }
        Assert { condition, message } => {
            ("Assert", children.add(&[*condition]).add(message.as_slice()))
        }
        Global(names) => ("Global", children.add(names)),
        Nonlocal(names) => ("Nonlocal", children.add(names)),
        Import(imports) => {
            imports.iter().for_each(|import| _ = children.add(import.target.as_slice()));
            return format!("Import {}", &ast.names[imports[0].module.0]);
        }
        If { arms, otherwise } => {
            arms.iter().for_each(|(test, body)| _ = children.add(&[*test]).block("Then", body));
            ("If", children.block("Else", otherwise))
        }
        While { condition, body, otherwise } => {
            ("While", children.add(&[*condition]).block("Body", body).block("Else", otherwise))
        }
        For { target, iterable, body, otherwise } => {
            children.add(&[*target, *iterable]).block("Body", body);
            ("For", children.block("Else", otherwise))
        }
        Try(parts) => {
            children.block("Body", &parts.body).0.extend(parts.handlers.iter().map(Node::Handler));
            ("Try", children.block("Else", &parts.otherwise).block("Finally", &parts.finally))
        }
        Function(id) => {
            children.function(&ast.functions[*id]);
            return format!("Function {}", ast.function_name(*id));
        }
        Class(id) => {
            let class = &ast.classes[*id];
            children.add(class.base.as_slice()).block("Body", &class.body);
            return format!("Class {}", ast.identifier(class.name));
        }
    };
    label.to_owned()
}

fn expression<'a>(ast: &'a Ast, id: ExprId, children: &mut Children<'a>) -> String {
    children.add(ast[id].left().as_slice());
    match &ast[id] {
        ExprKind::Lambda(function) => _ = children.function(&ast.functions[*function]),
        ExprKind::Call(_, arguments) | ExprKind::MethodCall(_, _, arguments) => {
            children.0.extend(arguments.iter().map(|argument| match argument.keyword {
                Some((name, span)) => Node::Keyword(name, span, argument.value),
                None => Node::Expression(argument.value),
            }));
        }
        other => _ = children.add(&other.operands()),
    }
    match &ast[id] {
        ExprKind::None => "None".to_owned(),
        ExprKind::Bool(value) => (if *value { "True" } else { "False" }).to_owned(),
        ExprKind::Int(value) => format!("Integer {value}"),
        ExprKind::Float(value) => format!("Float {value:?}"),
        ExprKind::String(text) => format!("String {:?}", &ast.names[*text]),
        ExprKind::Format(_) => "F-string".to_owned(),
        ExprKind::Field { conversion: Some(letter), .. } => format!("Field !{letter}"),
        ExprKind::Field { .. } => "Field".to_owned(),
        ExprKind::Name(name) => format!("Name {}", &ast.names[*name]),
        ExprKind::Display(collection, _) => format!("{collection:?}"),
        ExprKind::Dict(_) => "Dict".to_owned(),
        ExprKind::Comprehension(each) => format!("{:?} comprehension", each.collection),
        ExprKind::Starred(_) => "Starred".to_owned(),
        ExprKind::Unary(operator, _) => format!("Unary {}", operator.symbol()),
        ExprKind::Not(_) => "Not".to_owned(),
        ExprKind::Binary(operator, ..) => format!("Binary {}", operator.symbol()),
        ExprKind::Logical(operator, _) => format!("{operator:?}"),
        ExprKind::Compare(_, rest) => {
            rest.iter().fold("Compare".to_owned(), |label, (each, _)| label + " " + each.symbol())
        }
        ExprKind::Conditional { .. } => "Conditional".to_owned(),
        ExprKind::Walrus { .. } => "Assign :=".to_owned(),
        ExprKind::Lambda(_) => "Lambda".to_owned(),
        ExprKind::Call(..) => "Call".to_owned(),
        ExprKind::MethodCall(_, name, _) => format!("Method call {}", &ast.names[*name]),
        ExprKind::Attribute(_, name) => format!("Attribute {}", &ast.names[*name]),
        ExprKind::Index(..) => "Index".to_owned(),
        ExprKind::Slice(..) => "Slice".to_owned(),
    }
}
