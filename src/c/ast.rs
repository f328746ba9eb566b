//! The syntax tree: what was written, with no name resolved and no type known.
//!
//! Expressions and statements live in arenas and point at each other by index, so a chain of a
//! million terms is dropped without recursion.

use super::names::Name;
use super::operator::{Operator, UnaryOperator};
use super::token::{Token, TokenKind};
use crate::diagnostics::Span;
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ExprId(u32);
entity_impl!(ExprId);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StmtId(u32);
entity_impl!(StmtId);

#[derive(Default)]
pub struct Ast {
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub stmts: PrimaryMap<StmtId, Stmt>,
    /// What stands at the top level. In a correct program, only declarations.
    pub items: Vec<StmtId>,
    /// The names in text that was skipped after a syntax error, which may have declared them.
    pub skipped_names: Vec<Name>,
    /// The positions, among the tokens, of the identifiers that were read as keywords.
    pub soft_keywords: FxHashSet<usize>,
}

#[derive(Clone, Copy)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub is_parenthesised: bool,
}

pub enum ExprKind {
    Name(Name),
    Number(Name),
    Character(Name),
    /// Adjacent string literals, which make one.
    String(Vec<Token>),
    Unary(UnaryOperator, ExprId),
    /// `++` and `--`, whose operators are `Add` and `Subtract`.
    Step {
        operator: Operator,
        target: ExprId,
        is_postfix: bool,
    },
    Binary(Operator, ExprId, ExprId),
    /// `=`, or with an operator `+=` and its like.
    Assign {
        operator: Option<Operator>,
        target: ExprId,
        value: ExprId,
        sign: Span,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Comma(ExprId, ExprId),
    Call(ExprId, Vec<ExprId>),
    Index(ExprId, ExprId),
    Member {
        base: ExprId,
        member: Identifier,
        is_arrow: bool,
        sign: Span,
    },
    Cast(Box<TypeName>, ExprId),
    CompoundLiteral(Box<TypeName>, Initializer),
    Sizeof(TypeOrExpr),
    Alignof(TypeOrExpr),
    /// `_Generic`. The choice with no type is the `default`.
    Generic(ExprId, Vec<(Option<Box<TypeName>>, ExprId)>),
    VaArg(ExprId, Box<TypeName>),
    Offsetof(Box<TypeName>, Vec<Designator>),
    /// gcc's `({ … })`.
    Block(StmtId),
}

pub enum TypeOrExpr {
    Type(Box<TypeName>),
    Expr(ExprId),
}

/// A type as written in a cast, a parameter or a `catch`. The last two may also give a name.
pub struct TypeName {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub span: Span,
}

pub struct Specifiers {
    pub list: Vec<Specifier>,
    pub span: Span,
}

pub enum Specifier {
    /// A type word, qualifier or storage class.
    Keyword(TokenKind, Span),
    /// A typedef's name, or an unknown word where only a type makes sense.
    Named(Identifier),
    Record(Box<Tagged<Declaration>>),
    Enum(Box<Tagged<Enumerator>>),
    Typeof(TypeOrExpr),
    Alignas(TypeOrExpr),
    Attributes(Vec<Attribute>),
}

/// A `struct`, `union` or `enum`: its definition if it has a body, else a mention of its tag.
pub struct Tagged<Member> {
    pub keyword: TokenKind,
    pub tag: Option<Identifier>,
    pub body: Option<Vec<Member>>,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

pub struct Enumerator {
    pub name: Identifier,
    pub value: Option<ExprId>,
}

pub struct Attribute {
    pub name: Identifier,
    pub arguments: Vec<ExprId>,
}

#[derive(Default)]
pub struct Declarator {
    pub name: Option<Identifier>,
    /// In the order one reads them from the name: `*a[3]` is an array, of pointers.
    pub derivations: Vec<Derivation>,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

pub enum Derivation {
    /// With the qualifiers after the star.
    Pointer(Vec<TokenKind>),
    Array(Option<ExprId>),
    Function(Box<Parameters>),
}

pub struct Parameters {
    pub list: Vec<TypeName>,
    pub is_variadic: bool,
    /// The exceptions that `throw (…)` allows. `noexcept` allows none.
    pub specification: Option<Vec<TypeName>>,
    pub span: Span,
}

pub struct Declaration {
    pub specifiers: Specifiers,
    pub declarators: Vec<InitDeclarator>,
    /// A function's body, which makes this its definition.
    pub body: Option<StmtId>,
    pub span: Span,
}

pub struct InitDeclarator {
    pub declarator: Declarator,
    pub bit_width: Option<ExprId>,
    pub initializer: Option<Initializer>,
}

pub enum Initializer {
    Expr(ExprId),
    List(Vec<(Vec<Designator>, Initializer)>, Span),
}

pub enum Designator {
    Member(Identifier),
    /// `[first]`, or gcc's `[first ... last]`.
    Index(ExprId, Option<ExprId>),
}

pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

pub enum StmtKind {
    Empty,
    /// Text that was skipped after a syntax error.
    Error,
    Declaration(Box<Declaration>),
    StaticAssert(ExprId, Option<ExprId>),
    Expr(ExprId),
    Block(Vec<StmtId>),
    /// An `if` with all its `else if`s.
    If {
        arms: Vec<(ExprId, StmtId)>,
        otherwise: Option<StmtId>,
    },
    While(ExprId, StmtId),
    DoWhile(StmtId, ExprId),
    For {
        start: StmtId,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    Switch(ExprId, StmtId),
    Labelled(Vec<(Label, Span)>, StmtId),
    Goto(Identifier),
    Break,
    Continue,
    Return(Option<ExprId>),
    /// With neither a name nor a value, the current exception is thrown again.
    Throw {
        name: Option<Identifier>,
        value: Option<ExprId>,
    },
    Try {
        body: StmtId,
        catches: Vec<Catch>,
        finally: Option<StmtId>,
    },
}

pub enum Label {
    Named(Identifier),
    /// `case first:`, or gcc's `case first ... last:`.
    Case(ExprId, Option<ExprId>),
    Default,
}

pub struct Catch {
    /// `None` for `catch (...)`.
    pub pattern: Option<Box<TypeName>>,
    pub body: StmtId,
    /// From `catch` to the closing parenthesis.
    pub span: Span,
}

impl Specifiers {
    pub fn has(&self, keyword: TokenKind) -> bool {
        self.list.iter().any(|each| matches!(each, Specifier::Keyword(kind, _) if *kind == keyword))
    }
}

impl Declarator {
    /// The parameters, if what is declared is a function.
    pub fn parameters(&self) -> Option<&Parameters> {
        match self.derivations.first()? {
            Derivation::Function(parameters) => Some(parameters),
            _ => None,
        }
    }
}

impl Declaration {
    /// The declarator of the function that this defines.
    pub fn defined_function(&self) -> Option<&Declarator> {
        self.body.and(self.declarators.first()).map(|first| &first.declarator)
    }
}

impl Ast {
    pub fn initializer_span(&self, initializer: &Initializer) -> Span {
        match *initializer {
            Initializer::Expr(expr) => self.exprs[expr].span,
            Initializer::List(_, span) => span,
        }
    }

    pub fn declaration(&self, stmt: StmtId) -> Option<&Declaration> {
        match &self.stmts[stmt].kind {
            StmtKind::Declaration(declaration) => Some(declaration),
            _ => None,
        }
    }
}
