//! The syntax tree. Expressions and functions live in arenas, and statements hold handles to them.
//!
//! A long chain such as `a + b + c…` or `s.strip().lower()…` leans to the left, thousands of nodes
//! deep. No pass recurses down that side: each asks for the [`Ast::chain`] and loops over it.

use crate::diagnostics::Span;
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Index;
use std::rc::Rc;

/// An interned identifier or string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);
entity_impl!(Name);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(u32);
entity_impl!(ExprId);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(u32);
entity_impl!(ClassId);

/// The table of identifiers: each distinct text gets a number.
#[derive(Default)]
pub struct Names {
    texts: PrimaryMap<Name, Rc<str>>,
    numbers: FxHashMap<Rc<str>, Name>,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| {
            let name = self.texts.push(text.into());
            self.numbers.insert(self.texts[name].clone(), name);
            name
        })
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.numbers.get(text).copied()
    }
}

impl Index<Name> for Names {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.texts[name]
    }
}

#[derive(Default)]
pub struct Ast {
    pub names: Names,
    pub expressions: PrimaryMap<ExprId, Expr>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub classes: PrimaryMap<ClassId, Class>,
    pub body: Block,
}

pub type Block = Vec<Statement>;

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

/// Every name that a statement binds is an [`ExprKind::Name`], so one table resolves them all.
pub enum StatementKind {
    Expression(ExprId),
    /// `a = b = value`
    Assign {
        targets: Vec<ExprId>,
        value: ExprId,
    },
    /// `target += value`
    Update {
        target: ExprId,
        operator: BinaryOperator,
        value: ExprId,
    },
    Delete(Vec<ExprId>),
    Pass,
    Break,
    Continue,
    Return(Option<ExprId>),
    Raise {
        exception: Option<ExprId>,
        cause: Option<ExprId>,
    },
    Assert {
        condition: ExprId,
        message: Option<ExprId>,
    },
    Global(Vec<ExprId>),
    Nonlocal(Vec<ExprId>),
    Import(Vec<Import>),
    /// An `if` and each of its `elif`s is an arm.
    If {
        arms: Vec<(ExprId, Block)>,
        otherwise: Block,
    },
    While {
        condition: ExprId,
        body: Block,
        otherwise: Block,
    },
    For {
        target: ExprId,
        iterable: ExprId,
        body: Block,
        otherwise: Block,
    },
    Try(Box<Try>),
    Function(FunctionId),
    Class(ClassId),
}

pub struct Try {
    pub body: Block,
    pub handlers: Vec<Handler>,
    pub otherwise: Block,
    pub finally: Block,
    pub finally_keyword: Span,
}

/// `except class as target: body`
pub struct Handler {
    pub class: Option<ExprId>,
    pub target: Option<ExprId>,
    pub body: Block,
    pub span: Span,
}

/// `import module as target`, or `from module import member as target`.
pub struct Import {
    pub module: (Name, Span),
    pub member: Option<(Name, Span)>,
    /// `from module import *` has neither member nor target.
    pub target: Option<ExprId>,
}

/// A `def`, or a `lambda`, whose body is one `return`.
pub struct Function {
    pub name: Option<ExprId>,
    pub parameters: Vec<Parameter>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: ExprId,
    pub default: Option<ExprId>,
    /// `*name`, which gathers the remaining arguments.
    pub is_rest: bool,
}

pub struct Class {
    pub name: ExprId,
    pub base: Option<ExprId>,
    pub body: Block,
    pub span: Span,
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Name),
    /// An f-string: `String`s and `Field`s.
    Format(Vec<ExprId>),
    /// `{value!conversion:specification}`
    Field {
        value: ExprId,
        conversion: Option<char>,
        specification: Option<ExprId>,
    },
    Name(Name),
    Display(Collection, Vec<ExprId>),
    Dict(Vec<(ExprId, ExprId)>),
    Comprehension(Box<Comprehension>),
    /// `*items`
    Starred(ExprId),
    Unary(UnaryOperator, ExprId),
    Not(ExprId),
    Binary(BinaryOperator, ExprId, ExprId),
    /// `a and b and c`, or the same with `or`.
    Logical(LogicalOperator, Vec<ExprId>),
    /// `a < b <= c`
    Compare(ExprId, Vec<(Comparison, ExprId)>),
    /// `a if p else b if q else otherwise`. An arm is a condition and its value.
    Conditional {
        arms: Vec<(ExprId, ExprId)>,
        otherwise: ExprId,
    },
    /// `target := value`
    Walrus {
        target: ExprId,
        value: ExprId,
    },
    Lambda(FunctionId),
    Call(ExprId, Vec<Argument>),
    MethodCall(ExprId, Name, Vec<Argument>),
    Attribute(ExprId, Name),
    Index(ExprId, ExprId),
    /// `object[start:stop:step]`
    Slice(ExprId, [Option<ExprId>; 3]),
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub keyword: Option<(Name, Span)>,
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Tuple,
    Set,
    Dict,
    Generator,
}

pub struct Comprehension {
    pub collection: Collection,
    /// A dict's key.
    pub key: Option<ExprId>,
    pub element: ExprId,
    pub clauses: Vec<Clause>,
}

/// `for target in iterable if condition if…`
pub struct Clause {
    pub target: ExprId,
    pub iterable: ExprId,
    pub conditions: Vec<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Minus,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOperator {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessEqual,
    Equal,
    NotEqual,
    Greater,
    GreaterEqual,
    Is,
    IsNot,
    In,
    NotIn,
}

impl UnaryOperator {
    pub fn symbol(self) -> &'static str {
        ["-", "+", "~"][self as usize]
    }

    /// The name of the method that a class defines for it, without its underscores.
    pub fn method(self) -> &'static str {
        ["neg", "pos", "invert"][self as usize]
    }
}

impl BinaryOperator {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"][self as usize]
    }

    /// The name of the method that a class defines for it, without its underscores.
    pub fn method(self) -> &'static str {
        const METHODS: [&str; 12] = [
            "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and",
            "or", "xor",
        ];
        METHODS[self as usize]
    }
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        ["<", "<=", "==", "!=", ">", ">=", "is", "is not", "in", "not in"][self as usize]
    }
}

impl Index<ExprId> for Ast {
    type Output = ExprKind;

    fn index(&self, id: ExprId) -> &ExprKind {
        &self.expressions[id].kind
    }
}

impl Ast {
    pub fn span(&self, id: ExprId) -> Span {
        self.expressions[id].span
    }

    /// The identifier of an expression that the grammar made a name.
    pub fn name(&self, id: ExprId) -> Name {
        let ExprKind::Name(name) = self[id] else { unreachable!("the grammar puts a name here") };
        name
    }

    pub fn identifier(&self, id: ExprId) -> &str {
        &self.names[self.name(id)]
    }

    pub fn function_name(&self, id: FunctionId) -> &str {
        self.functions[id].name.map_or("<lambda>", |name| self.identifier(name))
    }

    /// Splits `a.b(c)[d] + e` into its head `a` and the links that follow, in evaluation order.
    /// A link for which `is_head` holds ends the descent.
    pub fn chain(
        &self,
        mut id: ExprId,
        is_head: impl Fn(ExprId) -> bool,
    ) -> (ExprId, SmallVec<[ExprId; 4]>) {
        let mut links = SmallVec::new();
        while let Some(left) = self[id].left().filter(|_| !is_head(id)) {
            links.push(id);
            id = left;
        }
        links.reverse();
        (id, links)
    }

    /// Whether there is a call anywhere in an expression.
    pub fn has_call(&self, id: ExprId) -> bool {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if matches!(self[id], ExprKind::Call(..) | ExprKind::MethodCall(..)) {
                return true;
            }
            pending.extend(self[id].operands().into_iter().chain(self[id].left()));
        }
        false
    }

    pub fn has_starred(&self, items: &[ExprId]) -> bool {
        items.iter().any(|&item| matches!(self[item], ExprKind::Starred(_)))
    }

    /// The two sides of `a, b = b, a`, which needs no tuple.
    pub fn pairwise(&self, targets: &[ExprId], value: ExprId) -> Option<(&[ExprId], &[ExprId])> {
        let (&[target], ExprKind::Display(Collection::Tuple, values)) = (targets, &self[value])
        else {
            return None;
        };
        let ExprKind::Display(_, targets) = &self[target] else { return None };
        let is_plain = !self.has_starred(targets) && !self.has_starred(values);
        (is_plain && targets.len() == values.len()).then_some((targets, values))
    }

    /// Whether evaluating the expression again later would give the same value.
    pub fn is_literal(&self, id: ExprId) -> bool {
        use ExprKind::{Bool, Float, Int, None, String};
        matches!(self[id], None | Bool(_) | Int(_) | Float(_) | String(_))
    }
}

impl ExprKind {
    /// The operand that continues a chain.
    pub fn left(&self) -> Option<ExprId> {
        match *self {
            Self::Binary(_, left, _)
            | Self::Call(left, _)
            | Self::MethodCall(left, ..)
            | Self::Attribute(left, _)
            | Self::Index(left, _)
            | Self::Slice(left, _) => Some(left),
            _ => None,
        }
    }

    /// The operands other than [`left`](Self::left), in source order. A lambda has none.
    pub fn operands(&self) -> SmallVec<[ExprId; 4]> {
        let mut all = SmallVec::new();
        match self {
            Self::None | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::String(_) => {}
            Self::Name(_) | Self::Lambda(_) | Self::Attribute(..) => {}
            Self::Format(items) | Self::Display(_, items) | Self::Logical(_, items) => {
                all.extend_from_slice(items);
            }
            Self::Field { value, specification, .. } => {
                all.push(*value);
                all.extend(*specification);
            }
            Self::Dict(pairs) => pairs.iter().for_each(|&(key, value)| all.extend([key, value])),
            Self::Comprehension(comprehension) => {
                all.extend(comprehension.key);
                all.push(comprehension.element);
                for clause in &comprehension.clauses {
                    all.extend([clause.target, clause.iterable]);
                    all.extend_from_slice(&clause.conditions);
                }
            }
            Self::Starred(operand)
            | Self::Unary(_, operand)
            | Self::Not(operand)
            | Self::Binary(_, _, operand)
            | Self::Index(_, operand) => all.push(*operand),
            Self::Compare(first, rest) => {
                all.push(*first);
                rest.iter().for_each(|&(_, operand)| all.push(operand));
            }
            Self::Conditional { arms, otherwise } => {
                arms.iter().for_each(|&(condition, value)| all.extend([value, condition]));
                all.push(*otherwise);
            }
            Self::Walrus { target, value } => all.extend([*target, *value]),
            Self::Call(_, arguments) | Self::MethodCall(_, _, arguments) => {
                arguments.iter().for_each(|argument| all.push(argument.value));
            }
            Self::Slice(_, bounds) => bounds.iter().for_each(|&bound| all.extend(bound)),
        }
        all
    }
}
