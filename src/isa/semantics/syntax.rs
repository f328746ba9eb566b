//! Parses `S` lines by precedence climbing, into statements over one arena of expressions.
//!
//! Names are resolved and every rule of the notation is checked here, so lowering cannot fail.

use super::{BinaryOp, Operation, Slot, UnaryOp, Width, slot};
use crate::diagnostics::{Diagnostic, Span, closest_name, stray_character};
use logos::Logos;
use std::ops::Range;

/// The most operations, memory accesses and statements in one instruction. Each may need a
/// temporary, and a statement up to three.
const MAX_COST: usize = slot::COUNT - slot::FIRST_TEMPORARY as usize - 2;
const MAX_DEPTH: usize = 60;

/// The meaning of one rule of a description.
#[derive(Clone, Debug, Default)]
pub struct Semantics {
    pub(super) nodes: Vec<Node>,
    pub(super) statements: Vec<Statement>,
}

/// An index into [`Semantics::nodes`].
pub(super) type NodeId = usize;

#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    Number(u64),
    /// One of the rule's variables, by position.
    Field(usize),
    /// `I` or `J`.
    Constant(usize),
    Pc,
    Next,
    Named(Slot),
    Register(NodeId),
    Memory {
        bytes: u8,
        address: NodeId,
    },
    Unary(UnaryOp, NodeId),
    Binary(BinaryOp, NodeId, NodeId),
    Choice(NodeId, NodeId, NodeId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Statement {
    pub condition: Option<NodeId>,
    /// The place and its new value; `None` is `trap`.
    pub assignment: Option<(NodeId, NodeId)>,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r]+")]
enum Token {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[regex("[0-9][A-Za-z0-9_]*")]
    Number,
    #[regex(r"<<|>>|[<>=!]=|[-+*/%&|^~!<>=?:;,()\[\]]")]
    Symbol,
}

const NAMED_SLOTS: [(&str, Slot); 5] = [
    ("RA", slot::RA),
    ("FP", slot::FP),
    ("SP", slot::SP),
    ("CARRY", slot::CARRY),
    ("HIGH", slot::HIGH),
];

/// An infix operator's precedence, which is C's, and its meaning.
fn infix(symbol: &str) -> Option<(u8, Operation)> {
    use Operation::*;
    Some(match symbol {
        "|" => (1, Or),
        "^" => (2, Xor),
        "&" => (3, And),
        "==" => (4, Eq),
        "!=" => (4, Ne),
        "<" => (5, Lt),
        "<=" => (5, Le),
        ">" => (5, Gt),
        ">=" => (5, Ge),
        "<<" => (6, Shl),
        ">>" => (6, Shr),
        "+" => (7, Add),
        "-" => (7, Sub),
        "*" => (8, Mul),
        "/" => (8, Div),
        "%" => (8, Rem),
        _ => return None,
    })
}

/// Parses a rule's `S` lines. Each span covers its text; `variables` are those of the `I` line.
pub fn parse(lines: &[(Span, &str)], variables: &[&str]) -> Result<Semantics, Diagnostic> {
    let mut parser = Parser { variables, ..Parser::default() };
    for &(span, text) in lines {
        parser.line(span, text)?;
    }
    Ok(parser.semantics)
}

type Parsed<T> = Result<T, Diagnostic>;

#[derive(Default)]
struct Parser<'a> {
    variables: &'a [&'a str],
    /// What is left of the line, last token first.
    tokens: Vec<(&'a str, Span)>,
    end: Span,
    depth: usize,
    cost: usize,
    semantics: Semantics,
}

impl<'a> Parser<'a> {
    /// line = statement (";" statement)* ";"?
    fn line(&mut self, span: Span, text: &'a str) -> Parsed<()> {
        let text = text.split('#').next().unwrap_or_default();
        let start = span.start as usize;
        let locate =
            |range: Range<usize>| Span::new(span.file, start + range.start..start + range.end);
        self.end = locate(text.trim_end().len()..text.trim_end().len());
        for (token, range) in Token::lexer(text).spanned() {
            if token.is_err() {
                let character = text[range.start..].chars().next().unwrap_or_default();
                let range = range.start..range.start + character.len_utf8();
                return Err(stray_character(character, locate(range)));
            }
            self.tokens.push((&text[range.clone()], locate(range)));
        }
        self.tokens.reverse();
        while !self.tokens.is_empty() {
            self.statement()?;
            if !self.tokens.is_empty() {
                self.expect(";")?;
            }
        }
        Ok(())
    }

    /// statement = ("if" infix ":")? ("trap" | place "=" expression)
    fn statement(&mut self) -> Parsed<()> {
        self.spend(3)?;
        let mut condition = None;
        if self.eat("if") {
            condition = Some(self.infix(0)?);
            self.expect(":")?;
        }
        let mut assignment = None;
        if !self.eat("trap") {
            let span = self.peek().1;
            let place = self.operand()?;
            match self.semantics.nodes[place] {
                Node::Memory { .. } if condition.is_some_and(|node| !self.is_fixed(node)) => {
                    return Err(Diagnostic::error(
                        "a store cannot depend on a register or on memory",
                    )
                    .label(span, "this store has such a condition")
                    .hint("store a choice instead: `M64[a] = condition ? value : M64[a]`"));
                }
                Node::Memory { .. } | Node::Named(_) | Node::Register(_) | Node::Pc => {}
                _ => {
                    return Err(Diagnostic::error("this cannot be assigned")
                        .label(span, "expected a register, memory or `PC`")
                        .hint("the register whose number is in field `c1` is `R[c1]`"));
                }
            }
            self.expect("=")?;
            assignment = Some((place, self.expression()?));
        }
        self.semantics.statements.push(Statement { condition, assignment });
        Ok(())
    }

    /// expression = infix ("?" expression ":" expression)?
    fn expression(&mut self) -> Parsed<NodeId> {
        let condition = self.infix(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        self.spend(1)?;
        let yes = self.expression()?;
        self.expect(":")?;
        let no = self.expression()?;
        Ok(self.add(Node::Choice(condition, yes, no)))
    }

    /// infix = operand (operator operand)*, taking operators that bind tighter than `floor`
    fn infix(&mut self, floor: u8) -> Parsed<NodeId> {
        let mut left = self.operand()?;
        while let Some((precedence, operation)) = infix(self.peek().0).filter(|op| op.0 > floor) {
            self.tokens.pop();
            let right = self.infix(precedence)?;
            left = self.binary(operation.at(Width::W64), left, right)?;
        }
        Ok(left)
    }

    /// operand = number | name | ("-" | "~" | "!") operand | "(" expression ")"
    fn operand(&mut self) -> Parsed<NodeId> {
        let (text, span) = self.peek();
        self.tokens.pop();
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Diagnostic::error("this expression is nested too deeply")
                .label(span, format!("the limit in an `S` line is {MAX_DEPTH} levels")));
        }
        let node = match text {
            "(" => self.enclosed(")")?,
            "-" => self.prefix(Operation::Sub, 0)?,
            "~" => self.prefix(Operation::Xor, u64::MAX)?,
            "!" => self.prefix(Operation::Eq, 0)?,
            _ => match Token::lexer(text).next() {
                Some(Ok(Token::Number)) => self.add(Node::Number(number(text, span)?)),
                Some(Ok(Token::Name)) if self.eat("(") => self.call(text, span)?,
                Some(Ok(Token::Name)) => self.name(text, span)?,
                _ => return Err(unexpected("a value", text, span)),
            },
        };
        self.depth -= 1;
        Ok(node)
    }

    /// `-x` is `0 - x`, `~x` is `-1 ^ x` and `!x` is `0 == x`.
    fn prefix(&mut self, operation: Operation, left: u64) -> Parsed<NodeId> {
        let (left, right) = (self.add(Node::Number(left)), self.operand()?);
        self.binary(operation.at(Width::W64), left, right)
    }

    /// call = name "(" expression ("," expression)? ")"
    fn call(&mut self, name: &str, span: Span) -> Parsed<NodeId> {
        if let Some(op) = BinaryOp::named(name) {
            let (left, right) = (self.enclosed(",")?, self.enclosed(")")?);
            return self.binary(op, left, right);
        }
        let Some(op) = UnaryOp::named(name) else {
            return Err(Diagnostic::error(format!("there is no operation `{name}`"))
                .label(span, "unknown operation")
                .hint("most operations end in their width, as in `add32`, `ltu64` or `fsqrt64`"));
        };
        self.spend(1)?;
        let operand = self.enclosed(")")?;
        Ok(self.add(Node::Unary(op, operand)))
    }

    /// name = "R" "[" expression "]" | ("M8" | "M16" | "M32" | "M64") "[" expression "]" | word
    fn name(&mut self, name: &str, span: Span) -> Parsed<NodeId> {
        let field = self.variables.iter().position(|&variable| variable == name);
        let named = NAMED_SLOTS.iter().find(|named| named.0 == name);
        let node = match (name, field, named) {
            ("R", ..) if self.eat("[") => {
                let number = self.enclosed("]")?;
                if !self.is_fixed(number) {
                    return Err(Diagnostic::error("a register's number may depend only on fields")
                        .label(span, "this one depends on a register or on memory"));
                }
                Node::Register(number)
            }
            ("M8" | "M16" | "M32" | "M64", ..) => {
                self.spend(1)?;
                self.expect("[")?;
                let bytes = name[1..].parse().map_or(8, |bits: u8| bits / 8);
                Node::Memory { bytes, address: self.enclosed("]")? }
            }
            (_, Some(index), _) => Node::Field(index),
            (.., Some(named)) => Node::Named(named.1),
            ("I", ..) => Node::Constant(0),
            ("J", ..) => Node::Constant(1),
            ("PC", ..) => Node::Pc,
            ("NEXT", ..) => Node::Next,
            _ => return Err(self.unknown(name, span)),
        };
        Ok(self.add(node))
    }

    fn unknown(&self, name: &str, span: Span) -> Diagnostic {
        let known = NAMED_SLOTS.iter().map(|named| named.0).chain(["PC", "NEXT"]);
        let hint = match closest_name(name, self.variables.iter().copied().chain(known)) {
            _ if name.strip_prefix('R').is_some_and(|digits| digits.parse::<u8>().is_ok()) => {
                format!("in an `S` line, that register is `R[{}]`", &name[1..])
            }
            Some(close) => format!("did you mean `{close}`?"),
            None => format!("this instruction's variables are {}", self.variables.join(", ")),
        };
        Diagnostic::error(format!("`{name}` means nothing in this instruction"))
            .label(span, "unknown name")
            .hint(hint)
    }

    /// Whether a value is known once the instruction is decoded.
    fn is_fixed(&self, node: NodeId) -> bool {
        match self.semantics.nodes[node] {
            Node::Number(_) | Node::Field(_) | Node::Constant(_) | Node::Pc | Node::Next => true,
            Node::Named(_) | Node::Register(_) | Node::Memory { .. } => false,
            Node::Unary(_, operand) => self.is_fixed(operand),
            Node::Binary(_, left, right) => self.is_fixed(left) && self.is_fixed(right),
            Node::Choice(a, b, c) => self.is_fixed(a) && self.is_fixed(b) && self.is_fixed(c),
        }
    }

    fn enclosed(&mut self, closer: &str) -> Parsed<NodeId> {
        let node = self.expression()?;
        self.expect(closer)?;
        Ok(node)
    }

    fn binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId) -> Parsed<NodeId> {
        self.spend(1)?;
        Ok(self.add(Node::Binary(op, left, right)))
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.semantics.nodes.push(node);
        self.semantics.nodes.len() - 1
    }

    fn spend(&mut self, cost: usize) -> Parsed<()> {
        self.cost += cost;
        if self.cost <= MAX_COST {
            return Ok(());
        }
        Err(Diagnostic::error("this instruction does too much")
            .label(self.peek().1, format!("the limit of {MAX_COST} operations is reached here"))
            .hint("a statement counts as three operations"))
    }

    fn peek(&self) -> (&'a str, Span) {
        self.tokens.last().copied().unwrap_or(("", self.end))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.tokens.pop_if(|token| token.0 == text).is_some()
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        let (found, span) = self.peek();
        if self.eat(text) { Ok(()) } else { Err(unexpected(&format!("`{text}`"), found, span)) }
    }
}

fn unexpected(wanted: &str, found: &str, span: Span) -> Diagnostic {
    let found = if found.is_empty() { "the end of the line".into() } else { format!("`{found}`") };
    Diagnostic::error(format!("expected {wanted} in this `S` line"))
        .label(span, format!("found {found}"))
}

fn number(text: &str, span: Span) -> Parsed<u64> {
    let value = match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => u64::from_str_radix(digits, 16),
        Some(("0b" | "0B", digits)) => u64::from_str_radix(digits, 2),
        _ => text.parse(),
    };
    value.map_err(|_| {
        Diagnostic::error(format!("`{text}` is not a 64-bit number")).label(span, "here")
    })
}
