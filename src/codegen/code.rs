//! The code that the shared passes work on: simple instructions on 64-bit temporaries, in SSA form.
//!
//! There are no pairs, no types and no phis: a block has parameters, which a `Jump` supplies. Only
//! a `Jump` leads to a block that has several predecessors, so there is always a place for moves.
//! The exception is a landing pad, which has no parameters.
//!
//! A value narrower than 32 bits is kept with zeros above it. A 32-bit value may have anything there.

use super::frame::Frame;
use super::heat::Heat;
use super::target::{Register, RegisterSet};
use crate::ir::{self, BinaryOp, Predicate, Symbol, Value};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Temp(u32);
entity_impl!(Temp, "t");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(u32);
entity_impl!(Label, "label");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Any value will do.
    #[default]
    Undefined,
    Temp(Temp),
    Register(Register),
    /// The word at this offset from the frame pointer.
    Spill(i32),
    /// A number, or the bits of a float.
    Int(i64),
    /// A symbol's address plus an offset.
    Symbol(Symbol, i32),
    /// The frame pointer plus an offset.
    Frame(i32),
    Label(Label),
    Routine(Routine),
}

impl Operand {
    pub fn temp(self) -> Option<Temp> {
        match self {
            Operand::Temp(temp) => Some(temp),
            _ => None,
        }
    }

    /// Whether it is known without reading a register or memory.
    pub fn is_constant(self) -> bool {
        matches!(self, Operand::Int(_) | Operand::Symbol(..) | Operand::Undefined)
    }
}

/// Something that compiled code calls though the IR does not name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// Destination, source, length.
    Copy,
    /// Destination, byte, length.
    Fill,
    /// Carries on unwinding with an exception.
    Resume,
}

/// What a load or a store adds to its base operand to find its address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Displacement {
    pub symbol: Option<Symbol>,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub predicate: Predicate,
    /// 32 or 64, like every `bits` of an operation.
    pub bits: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// From this many bits to 64.
    SignExtend(u8),
    ZeroExtend(u8),
    FloatNegate(u8),
    SquareRoot,
    FloatWiden,
    FloatNarrow,
    /// From a 64-bit integer to a float of `bits`.
    ToFloat {
        bits: u8,
        is_signed: bool,
    },
    FromFloat {
        bits: u8,
        is_signed: bool,
    },
}

/// A `switch`'s cases in ascending order, each with the index of its successor.
pub type Cases = Vec<(i64, u32)>;

/// The register that goes with each operand.
pub type Registers = SmallVec<[Register; 16]>;

#[derive(Clone, Debug)]
pub enum Op {
    Move,
    /// Input: the base, which is 0 if the displacement is the whole address.
    Load {
        at: Displacement,
        bytes: u8,
        is_signed: bool,
        is_volatile: bool,
    },
    /// Inputs: the base and the value.
    Store {
        at: Displacement,
        bytes: u8,
    },
    Binary(BinaryOp, u8),
    /// The first input shifted left by 1 to 4 places, plus the second.
    Index(u8),
    Unary(Unary),
    Compare(Test),
    /// 1 if the signed 64-bit operation overflows, else 0.
    Overflows(BinaryOp),
    /// Inputs: the condition, the value if it is 1, and the value if it is 0.
    Select,
    /// Inputs: the callee, then the arguments. `pad` is where an exception lands.
    Call {
        registers: Registers,
        pad: Option<Label>,
    },
    /// Takes parameters, the results of the call before it, or an exception, from their registers.
    Receive(Registers),
    /// Stands for the source instruction's comment.
    Comment,

    // These end a block. In the final list, one that jumps has its target as a last input.
    /// Inputs: the successor's parameters. A second successor is the pad of the block's call.
    Jump,
    /// Goes to the first successor if the test's answer is `when`, and else to the second.
    Branch {
        test: Test,
        when: bool,
    },
    /// Computes its output, and goes to the first successor if that overflowed.
    BranchOnOverflow(BinaryOp),
    /// The first successor is the default.
    Switch {
        bits: u8,
        cases: Cases,
    },
    IndirectJump,
    Return(Registers),
    Trap,

    // These appear after register allocation.
    Label(Label),
    /// Jumps to the target that its input picks, counting from `low`, or to the second input.
    JumpTable {
        bits: u8,
        low: i64,
        targets: Vec<Label>,
    },
    OpenFrame,
    CloseFrame,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub outputs: SmallVec<[Operand; 1]>,
    pub inputs: SmallVec<[Operand; 2]>,
    /// The IR instruction behind it; none for the function as a whole.
    pub source: Option<Value>,
}

impl Inst {
    pub fn new(op: Op, outputs: &[Operand], inputs: &[Operand], source: Option<Value>) -> Inst {
        Inst {
            op,
            outputs: SmallVec::from_slice(outputs),
            inputs: SmallVec::from_slice(inputs),
            source,
        }
    }

    pub fn copy(to: Operand, from: Operand, source: Option<Value>) -> Inst {
        Inst::new(Op::Move, &[to], &[from], source)
    }

    pub fn reads(&self) -> impl Iterator<Item = Temp> + '_ {
        self.inputs.iter().filter_map(|input| input.temp())
    }

    pub fn writes(&self) -> impl Iterator<Item = Temp> + '_ {
        self.outputs.iter().filter_map(|output| output.temp())
    }

    pub fn is_call(&self) -> bool {
        matches!(self.op, Op::Call { .. })
    }
}

/// How much of the function's frame exists while a block runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Framing {
    None,
    /// Opened on a rare path just to make a call, with no register saved.
    Light,
    #[default]
    Full,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Vec<Temp>,
    pub insts: Vec<Inst>,
    pub successors: SmallVec<[Label; 2]>,
    pub predecessors: SmallVec<[Label; 2]>,
    /// The IR block that it stands for; none for a block on an edge.
    pub source: Option<ir::Block>,
    pub heat: Heat,
    pub framing: Framing,
    /// Entered through its address, by the unwinder or by an indirect jump.
    pub is_addressed: bool,
}

impl Block {
    pub fn terminator(&self) -> &Inst {
        self.insts.last().expect("a block has a terminator")
    }

    pub fn has_call(&self) -> bool {
        self.insts.iter().any(Inst::is_call)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TempData {
    pub is_float: bool,
    pub source: Option<Value>,
}

pub struct Code {
    pub temps: PrimaryMap<Temp, TempData>,
    pub blocks: PrimaryMap<Label, Block>,
    /// The blocks in reverse post-order: but for loops, each after its predecessors.
    pub flow: Vec<Label>,
    /// The blocks in the order in which they are printed.
    pub layout: Vec<Label>,
    pub frame: Frame,
    /// The descriptors that the function catches. A selector is an index here, plus one.
    pub descriptors: Vec<Option<Symbol>>,
    /// The registers that hold globals, if the function reads any.
    pub pinned: RegisterSet,
}

impl Code {
    pub fn is_framed(&self, label: Label) -> bool {
        self[label].framing != Framing::None
    }

    /// Whether the frame opens as this block starts.
    pub fn opens_frame(&self, label: Label) -> bool {
        self.is_framed(label) && self[label].predecessors.iter().all(|&from| !self.is_framed(from))
    }

    pub fn entry(&self) -> Label {
        self.flow[0]
    }

    /// A label that is no block's.
    pub fn new_label(&mut self) -> Label {
        self.blocks.push(Block::default())
    }

    /// Each block's place in `flow`. An edge to a block that is not later closes a loop.
    pub fn ranks(&self) -> SecondaryMap<Label, usize> {
        let mut ranks = SecondaryMap::with_capacity(self.blocks.len());
        self.flow.iter().enumerate().for_each(|(rank, &label)| ranks[label] = rank);
        ranks
    }

    /// The number that a landing pad receives when it catches this descriptor.
    pub fn selector(&mut self, descriptor: Option<Symbol>) -> i64 {
        let known = self.descriptors.iter().position(|&known| known == descriptor);
        let index = known.unwrap_or_else(|| {
            self.descriptors.push(descriptor);
            self.descriptors.len() - 1
        });
        index as i64 + 1
    }
}

impl Index<Label> for Code {
    type Output = Block;

    fn index(&self, label: Label) -> &Block {
        &self.blocks[label]
    }
}

impl IndexMut<Label> for Code {
    fn index_mut(&mut self, label: Label) -> &mut Block {
        &mut self.blocks[label]
    }
}
