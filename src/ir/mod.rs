//! The one intermediate representation: typed SSA in LLVM's shape.
//!
//! Front ends write it through a [`Builder`], [`print`] shows it as real LLVM IR, and both back
//! ends read it. It differs from LLVM in one way: the only aggregate that a value can be is a pair
//! of scalars. Larger things live in memory, where a [`Shape`] describes them.

mod builder;
mod cfg;
mod debug_info;
mod function;
mod instruction;
mod link;
mod loops;
mod module;
mod names;
mod operators;
mod print;
mod shapes;
mod types;
mod verify;

pub use builder::Builder;
pub use cfg::{Cfg, Dominators};
pub use debug_info::{DebugType, DebugTypeId, FinallyRegion, Member, Variable};
pub use function::{Block, BlockData, Function, Name, Value};
pub use instruction::{Access, Call, Clause, Instruction, Op};
pub use loops::{Loop, Loops};
pub use module::{
    Attributes, Datum, Declaration, Global, Linkage, Module, Pinned, RAISED_FLAG, Scheme, Symbol,
};
pub use names::LocalNames;
pub use operators::{BinaryOp, Cast, Intrinsic, Predicate};
pub use print::{print, print_blocks};
pub use shapes::{Shape, ShapeData, Shapes};
pub use types::{Param, Passing, Scalar, Signature, Type};
pub use verify::verify;
