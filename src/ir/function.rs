//! A function's body: an arena of values, and the blocks that put its instructions in order.

use super::{Cfg, Clause, FinallyRegion, Instruction, Op, Symbol, Type, Variable};
use crate::diagnostics::{Origin, Span};
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ops::{Index, IndexMut};

pub type Name = Cow<'static, str>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub name: Name,
    /// Phis first, a terminator last.
    pub instructions: Vec<Value>,
    /// Rarely run, so its speed matters less than its neighbours'.
    pub is_cold: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: Symbol,
    /// The whole definition.
    pub span: Span,
    /// The routine that the unwinder asks about this function's landing pads.
    pub personality: Option<Symbol>,
    pub params: Vec<Value>,
    /// Also holds values that no block lists any more.
    pub values: PrimaryMap<Value, Instruction>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The blocks that are part of the function, in order, the entry first.
    pub layout: Vec<Block>,
    /// Source variables that live in an `Alloca`. The optimiser drops those it moves to registers.
    pub variables: Vec<(Value, Variable)>,
    pub finally_regions: Vec<FinallyRegion>,
    constants: FxHashMap<(Type, Op), Value>,
}

impl Function {
    pub fn new(symbol: Symbol, span: Span) -> Function {
        Function {
            symbol,
            span,
            personality: None,
            params: Vec::new(),
            values: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            layout: Vec::new(),
            variables: Vec::new(),
            finally_regions: Vec::new(),
            constants: FxHashMap::default(),
        }
    }

    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    /// Makes a block that is not yet in the layout.
    pub fn new_block(&mut self, name: impl Into<Name>) -> Block {
        self.blocks.push(BlockData { name: name.into(), ..BlockData::default() })
    }

    /// Makes a value that is not yet in a block.
    pub fn new_value(&mut self, op: Op, ty: Type, origin: Origin) -> Value {
        self.values.push(Instruction { op, ty, origin, name: Name::Borrowed(""), comment: None })
    }

    /// Equal constants are the same value.
    pub fn constant(&mut self, op: Op, ty: Type) -> Value {
        let key = (ty, op);
        if let Some(&value) = self.constants.get(&key) {
            return value;
        }
        let value = self.new_value(key.1.clone(), ty, Origin::default());
        self.constants.insert(key, value);
        value
    }

    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.constant(Op::Int(ty.wrap(value)), ty)
    }

    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        let rounded = if ty == Type::F32 { f64::from(value as f32) } else { value };
        self.constant(Op::Float(rounded.to_bits()), ty)
    }

    /// Changes constants in place, keeping equal ones findable.
    pub fn rewrite_constants(&mut self, mut rewrite: impl FnMut(&mut Op)) {
        self.constants.clear();
        for (value, instruction) in self.values.iter_mut() {
            if instruction.op.is_constant() {
                rewrite(&mut instruction.op);
                self.constants.entry((instruction.ty, instruction.op.clone())).or_insert(value);
            }
        }
    }

    pub fn as_int(&self, value: Value) -> Option<i64> {
        match self[value].op {
            Op::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_symbol(&self, value: Value) -> Option<Symbol> {
        match self[value].op {
            Op::Address(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn terminator(&self, block: Block) -> Value {
        *self[block].instructions.last().expect("a finished block has a terminator")
    }

    pub fn successors(&self, block: Block) -> SmallVec<[Block; 2]> {
        self[self.terminator(block)].op.successors()
    }

    /// The phis that open a block.
    pub fn phis(&self, block: Block) -> &[Value] {
        let instructions = &self[block].instructions;
        let is_phi = |&&value: &&Value| matches!(self[value].op, Op::Phi(_));
        &instructions[..instructions.iter().take_while(is_phi).count()]
    }

    /// Calls `edit` on the entries of each phi that opens a block.
    pub fn edit_phis(&mut self, block: Block, mut edit: impl FnMut(&mut Vec<(Block, Value)>)) {
        for &value in &self.blocks[block].instructions {
            let Op::Phi(entries) = &mut self.values[value].op else { break };
            edit(entries);
        }
    }

    /// Every instruction, in layout order.
    pub fn instructions(&self) -> impl Iterator<Item = Value> + '_ {
        self.layout.iter().flat_map(|&block| self[block].instructions.iter().copied())
    }

    /// Calls `visit` on each symbol that the body refers to.
    pub fn for_each_symbol(&self, mut visit: impl FnMut(Symbol)) {
        self.personality.into_iter().for_each(&mut visit);
        for value in self.instructions() {
            self[value].op.for_each_operand(|operand| match self[operand].op {
                Op::Address(symbol) => visit(symbol),
                Op::ConstantPair(first, second) => [first, second]
                    .iter()
                    .flat_map(|&half| self.as_symbol(half))
                    .for_each(&mut visit),
                _ => {}
            });
            if let Op::LandingPad { clauses, .. } = &self[value].op {
                for clause in clauses {
                    match clause {
                        Clause::Catch(caught) => caught.iter().copied().for_each(&mut visit),
                        Clause::Filter(allowed) => allowed.iter().copied().for_each(&mut visit),
                    }
                }
            }
        }
    }

    /// Makes null the addresses of blocks that are gone. Nothing jumps to them, so any value will do.
    pub fn forget_addresses_of(&mut self, is_gone: impl Fn(Block) -> bool) {
        let is_dangling = |op: &Op| matches!(*op, Op::BlockAddress(block) if is_gone(block));
        if self.constants.keys().any(|(_, op)| is_dangling(op)) {
            self.rewrite_constants(|op| {
                if is_dangling(op) {
                    *op = Op::Int(0);
                }
            });
        }
    }

    /// Drops the blocks that the entry cannot reach, and phi entries for edges that do not exist.
    pub fn remove_unreachable_blocks(&mut self) {
        let cfg = Cfg::new(self);
        self.layout.retain(|&block| cfg.is_reachable(block));
        for index in 0..self.layout.len() {
            let block = self.layout[index];
            self.edit_phis(block, |entries| entries.retain(|&(from, _)| cfg.has_edge(from, block)));
        }
        self.forget_addresses_of(|block| !cfg.is_reachable(block));
        if self.personality.is_some() {
            let needs_it = |at: Value| matches!(self[at].op, Op::LandingPad { .. } | Op::Resume(_));
            if !self.instructions().any(needs_it) {
                self.personality = None;
            }
        }
    }
}

impl Index<Value> for Function {
    type Output = Instruction;

    fn index(&self, value: Value) -> &Instruction {
        &self.values[value]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Instruction {
        &mut self.values[value]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

impl IndexMut<Block> for Function {
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block]
    }
}
