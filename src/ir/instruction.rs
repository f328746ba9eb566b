//! What a value can be: a constant, a parameter, or the result of an instruction.

use super::{
    BinaryOp, Block, Cast, Intrinsic, Name, Predicate, Shape, Signature, Symbol, Type, Value,
};
use crate::diagnostics::Origin;
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub ty: Type,
    pub origin: Origin,
    /// A name for the reader. It may be empty, and need not be unique.
    pub name: Name,
    /// An explanation that the IR and both assemblies show beside the instruction.
    pub comment: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Constants and parameters stand in no block.
    /// An integer or a pointer, in the form that [`Type::wrap`] gives.
    Int(i64),
    /// The bits of an `f64`, even for a `float`.
    Float(u64),
    Address(Symbol),
    BlockAddress(Block),
    /// A pair of constants.
    ConstantPair(Value, Value),
    Undef,
    Param(u32),

    /// A slot in the frame. It stands in the entry block.
    Alloca {
        shape: Shape,
    },
    /// Grows the stack by a number of bytes, 16-aligned.
    DynamicAlloca {
        bytes: Value,
    },
    Load {
        address: Value,
        access: Access,
    },
    Store {
        value: Value,
        address: Value,
        access: Access,
    },
    /// `base + offset`: the address of a struct's field.
    Field {
        base: Value,
        shape: Shape,
        field: u32,
        offset: i64,
    },
    /// `base + index * stride`, with an `i64` index: the address of an array's element.
    Element {
        base: Value,
        shape: Shape,
        index: Value,
        stride: i64,
    },
    Binary(BinaryOp, Value, Value),
    Compare(Predicate, Value, Value),
    FloatNegate(Value),
    Cast(Cast, Value),
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    Extract {
        pair: Value,
        half: u8,
    },
    Insert {
        pair: Value,
        half: u8,
        value: Value,
    },
    /// Has one entry for each predecessor, however many edges come from it.
    Phi(Vec<(Block, Value)>),
    Call(Box<Call>),
    Intrinsic(Intrinsic, SmallVec<[Value; 3]>),
    /// Opens each block that an `Invoke` unwinds to, after any phis.
    LandingPad {
        cleanup: bool,
        clauses: Vec<Clause>,
    },

    // Terminators.
    Jump(Block),
    Branch {
        condition: Value,
        if_true: Block,
        if_false: Block,
    },
    Switch {
        value: Value,
        default: Block,
        cases: Vec<(i64, Block)>,
    },
    /// Each target has no other predecessor.
    IndirectJump {
        address: Value,
        targets: Vec<Block>,
    },
    /// A call that may unwind. Its result exists only in `normal`, which has no other predecessor.
    Invoke {
        call: Box<Call>,
        normal: Block,
        unwind: Block,
    },
    Return(Option<Value>),
    Resume(Value),
    Unreachable,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Value,
    pub args: Vec<Value>,
    pub signature: Rc<Signature>,
}

/// What the optimiser may assume about a load or a store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Access {
    #[default]
    Plain,
    Volatile,
    /// Never overlaps an access to another region. A front end numbers its own regions.
    Region(u8),
    /// A load of memory that does not change once its address is known to the program.
    Invariant,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Clause {
    /// Catches exceptions with this descriptor, or all of them.
    Catch(Option<Symbol>),
    /// Catches every exception but these, with a negative selector.
    Filter(Vec<Symbol>),
}

/// Visits the operands of `$op`, by shared or by mutable reference.
macro_rules! visit_operands {
    ($op:expr, $visit:ident $(, $mutable:tt)?) => {
        match $op {
            Op::DynamicAlloca { bytes: only }
            | Op::Load { address: only, .. }
            | Op::Field { base: only, .. }
            | Op::FloatNegate(only)
            | Op::Cast(_, only)
            | Op::Extract { pair: only, .. }
            | Op::Branch { condition: only, .. }
            | Op::Switch { value: only, .. }
            | Op::IndirectJump { address: only, .. }
            | Op::Return(Some(only))
            | Op::Resume(only) => $visit(only),
            Op::Store { value: first, address: second, .. }
            | Op::Element { base: first, index: second, .. }
            | Op::Binary(_, first, second)
            | Op::Compare(_, first, second)
            | Op::ConstantPair(first, second)
            | Op::Insert { pair: first, value: second, .. } => {
                $visit(first);
                $visit(second);
            }
            Op::Select { condition, if_true, if_false } => {
                [condition, if_true, if_false].into_iter().for_each($visit)
            }
            Op::Phi(entries) => entries.into_iter().for_each(|(_, value)| $visit(value)),
            Op::Call(call) | Op::Invoke { call, .. } => {
                $visit(&$($mutable)? call.callee);
                (&$($mutable)? call.args).into_iter().for_each($visit);
            }
            Op::Intrinsic(_, args) => args.into_iter().for_each($visit),
            Op::Int(_)
            | Op::Float(_)
            | Op::Address(_)
            | Op::BlockAddress(_)
            | Op::Undef
            | Op::Param(_)
            | Op::Alloca { .. }
            | Op::LandingPad { .. }
            | Op::Jump(_)
            | Op::Return(None)
            | Op::Unreachable => {}
        }
    };
}

/// Visits the successors of `$op`, by shared or by mutable reference.
macro_rules! visit_successors {
    ($op:expr, $visit:ident) => {
        match $op {
            Op::Jump(target) => $visit(target),
            Op::Branch { if_true: first, if_false: second, .. }
            | Op::Invoke { normal: first, unwind: second, .. } => {
                $visit(first);
                $visit(second);
            }
            Op::Switch { default, cases, .. } => {
                cases.into_iter().for_each(|(_, target)| $visit(target));
                $visit(default);
            }
            Op::IndirectJump { targets, .. } => targets.into_iter().for_each($visit),
            _ => {}
        }
    };
}

impl Op {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        let mut visit = |operand: &Value| visit(*operand);
        visit_operands!(self, visit);
    }

    pub fn map_operands(&mut self, mut replace: impl FnMut(Value) -> Value) {
        let mut visit = |operand: &mut Value| *operand = replace(*operand);
        visit_operands!(self, visit, mut);
    }

    /// The blocks that a terminator may go to, one for each edge.
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        let mut targets = SmallVec::new();
        self.for_each_successor(|target| targets.push(target));
        targets
    }

    pub fn for_each_successor(&self, mut take: impl FnMut(Block)) {
        let mut visit = |target: &Block| take(*target);
        visit_successors!(self, visit);
    }

    pub fn map_successors(&mut self, mut replace: impl FnMut(Block) -> Block) {
        let mut visit = |target: &mut Block| *target = replace(*target);
        visit_successors!(self, visit);
    }

    pub fn is_constant(&self) -> bool {
        use Op::*;
        matches!(self, Int(_) | Float(_) | Address(_) | BlockAddress(_) | ConstantPair(..) | Undef)
    }

    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(self, Jump(_) | Branch { .. } | Switch { .. } | IndirectJump { .. })
            || matches!(self, Invoke { .. } | Return(_) | Resume(_) | Unreachable)
    }

    /// The call that a `Call` or an `Invoke` makes.
    pub fn call(&self) -> Option<&Call> {
        match self {
            Op::Call(call) | Op::Invoke { call, .. } => Some(call),
            _ => None,
        }
    }
}
