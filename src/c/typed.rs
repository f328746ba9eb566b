//! The checked program: every name resolved, every type known, every conversion written out.
//!
//! An expression is a place or a value. A place stands for an address, and only `Load` reads it.
//! C's conveniences are gone: `a[i]` is `*(a + i)`, `p->x` is `(*p).x`, and `break` is a jump.

use super::names::Name;
use super::operator::{Operator, UnaryOperator};
use super::types::{Bits, Field, Type, Types};
use crate::diagnostics::Span;
use crate::ir::{Attributes, Intrinsic};
use cranelift_entity::{PrimaryMap, entity_impl};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExprId(u32);
entity_impl!(ExprId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VariableId(u32);
entity_impl!(VariableId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LabelId(u32);
entity_impl!(LabelId);

#[derive(Default)]
pub struct Program {
    pub types: Types,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub labels: PrimaryMap<LabelId, Label>,
    /// The functions that have a body, in source order.
    pub definitions: Vec<(FunctionId, Body)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// In the frame.
    Automatic,
    /// `static` in a function, or a compound literal outside any. No other declaration can mean it.
    Private(Option<FunctionId>),
    /// `static` in the file.
    Internal,
    External,
}

pub struct Variable {
    /// `None` for a compound literal, or the length of a variable-length array.
    pub name: Option<Name>,
    pub ty: Type,
    pub storage: Storage,
    pub span: Span,
    /// The text in which it is visible.
    pub scope: Span,
    /// The alignment that `_Alignas` asks for, or 1.
    pub least_align: u64,
    pub is_parameter: bool,
    pub is_register: bool,
    /// False for what is only declared `extern`.
    pub is_defined: bool,
    /// The first value of a variable that is not automatic, or of a `const` scalar.
    pub initializer: Option<Vec<Store>>,
}

/// One step of an initialiser. Steps apply in order, to an object that starts as zeros.
#[derive(Clone, Copy)]
pub struct Store {
    pub offset: u64,
    pub ty: Type,
    pub bits: Option<Bits>,
    /// `None` makes this part zero again. An array's value is a string literal.
    pub value: Option<ExprId>,
}

pub struct Function {
    pub name: Name,
    pub ty: Type,
    pub span: Span,
    pub is_static: bool,
    /// Every declaration says `inline` and none `extern`, so other files have their own copy.
    pub is_inline_only: bool,
    pub is_defined: bool,
    /// It has been called but not declared.
    pub is_implicit: bool,
    pub attributes: Attributes,
    /// The exceptions that may leave it, if it says.
    pub specification: Option<Vec<Exception>>,
}

pub struct Body {
    pub parameters: Vec<VariableId>,
    pub stmts: Vec<Stmt>,
    pub span: Span,
}

/// What tells one exception from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Exception {
    Named(Name),
    Typed(Type),
}

pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// The value, or for a place its address, if that is known before the program runs.
    pub constant: Option<Constant>,
}

#[derive(Clone, Copy)]
pub enum Constant {
    /// Extended to 64 bits as its type's sign says.
    Int(i64),
    Float(f64),
    /// Some bytes after a variable, function or string, which the expression names.
    Address(ExprId, i64),
}

pub enum ExprKind {
    // Places.
    Variable(VariableId),
    Function(FunctionId),
    /// Without its final NUL.
    String(Vec<u8>),
    Dereference(ExprId),
    /// A field of a record, with its index.
    Member(ExprId, usize, Field),
    /// A compound literal in a function, which is initialised each time it is reached.
    Literal(VariableId, Vec<Store>),

    // Values. That of a struct is represented by its address.
    /// A number, or the remains of an error.
    Constant,
    Load(ExprId),
    AddressOf(ExprId),
    Convert(ExprId),
    /// `-`, `~` or `!`.
    Unary(UnaryOperator, ExprId),
    /// Arithmetic or a comparison, on operands of one type.
    Binary(Operator, ExprId, ExprId),
    /// A pointer plus a number of elements. Those of a variable-length array count one by one.
    Offset {
        pointer: ExprId,
        index: ExprId,
        is_index_first: bool,
    },
    /// A chain of `&&` or of `||`.
    Logical(Operator, Vec<ExprId>),
    /// A chain of `?:`. Its conditions and their values are listed from last to first.
    Conditional(Vec<(ExprId, ExprId)>, ExprId),
    Comma(ExprId, ExprId),
    Assign(ExprId, ExprId),
    /// `+=`, `++` and their like. The target gets `result`, which is made of the next two kinds.
    Update {
        target: ExprId,
        operand: ExprId,
        result: ExprId,
        yields_previous: bool,
    },
    PreviousValue,
    UpdateOperand,
    Call(ExprId, Vec<ExprId>),
    Intrinsic(Intrinsic, Vec<ExprId>),
    VaArg(ExprId),
    Unreachable,
    /// `({ statements; value; })`.
    Block(Vec<Stmt>, Option<ExprId>),
}

impl Expr {
    pub fn is_place(&self) -> bool {
        use ExprKind::*;
        matches!(
            self.kind,
            Variable(_) | Function(_) | String(_) | Dereference(_) | Member(..) | Literal(..)
        )
    }

    /// Where the bits are, if the expression is a bit-field.
    pub fn bits(&self) -> Option<Bits> {
        if let ExprKind::Member(_, _, field) = self.kind { field.bits } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Some(Constant::Int(value)) = self.constant { Some(value) } else { None }
    }
}

/// Somewhere to jump to.
pub struct Label {
    pub name: crate::ir::Name,
    /// How many guards are around it. A guard is a construct that cannot be jumped into, and may
    /// have work to do on the way out: a part of a `try`, the scope of a variable that has a
    /// cleanup or a variable length, or a statement expression.
    pub guards: usize,
}

pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Each list of statements is a scope.
pub enum StmtKind {
    Expr(ExprId),
    Declare {
        variable: VariableId,
        initializer: Option<Vec<Store>>,
        cleanup: Option<FunctionId>,
    },
    /// Makes room for a variable-length array, of this many of its fixed-size elements.
    DeclareArray(VariableId, ExprId),
    Block(Vec<Stmt>),
    If(Vec<(ExprId, Vec<Stmt>)>, Option<Vec<Stmt>>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Label(LabelId),
    Jump(LabelId),
    Return(Option<ExprId>),
    Throw(Exception, ExprId),
    Rethrow,
    Try(Box<Try>),
}

pub struct Loop {
    /// "while", "do" or "for".
    pub keyword: &'static str,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Vec<Stmt>,
    pub next: LabelId,
    pub end: LabelId,
}

pub struct Switch {
    pub subject: ExprId,
    pub cases: Vec<(i64, LabelId)>,
    pub default: Option<LabelId>,
    pub body: Vec<Stmt>,
    pub end: LabelId,
}

pub struct Try {
    pub body: Vec<Stmt>,
    pub body_span: Span,
    pub catches: Vec<Catch>,
    pub finally: Option<(Vec<Stmt>, Span)>,
}

pub struct Catch {
    /// `None` takes everything.
    pub exception: Option<Exception>,
    pub variable: Option<VariableId>,
    pub body: Vec<Stmt>,
    /// From `catch` to the closing parenthesis.
    pub head: Span,
    pub body_span: Span,
}
