//! Small tools for changing a function. Values do not list their users, so changes are collected
//! and then applied in one sweep.

use crate::diagnostics::Origin;
use crate::ir::{Access, Block, Function, Module, Name, Op, Type, Value};
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

/// Instructions to remove, each with the value that takes over its uses.
#[derive(Default)]
pub struct Replacements {
    by: SecondaryMap<Value, PackedOption<Value>>,
    is_used: bool,
}

impl Replacements {
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if new != old {
            self.by[old] = new.into();
            self.is_used = true;
        }
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = self.by[value].expand() {
            value = next;
        }
        value
    }

    pub fn apply(self, function: &mut Function) {
        if !self.is_used {
            return;
        }
        for &block in &function.layout {
            let instructions = &mut function.blocks[block].instructions;
            instructions.retain(|&value| self.by[value].is_none());
            for &value in instructions.iter() {
                function.values[value].op.map_operands(|operand| self.resolve(operand));
            }
        }
    }
}

/// Rebuilds one block's list of instructions.
pub struct Rewriter<'f> {
    pub function: &'f mut Function,
    pub block: Block,
    /// That of the instruction being looked at.
    origin: Origin,
    output: Vec<Value>,
}

impl Rewriter<'_> {
    pub fn keep(&mut self, value: Value) {
        self.output.push(value);
    }

    pub fn add(&mut self, op: Op, ty: Type) -> Value {
        let value = self.function.new_value(op, ty, self.origin);
        self.keep(value);
        value
    }

    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        self.add(Op::Load { address, access: Access::Plain }, ty)
    }

    pub fn store(&mut self, value: Value, address: Value) {
        self.add(Op::Store { value, address, access: Access::Plain }, Type::Void);
    }

    /// The address `bytes` after `base`.
    pub fn offset(&mut self, module: &mut Module, base: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return base;
        }
        let (shape, index) = (module.shapes.value(Type::I8), self.function.int(Type::I64, bytes));
        self.add(Op::Element { base, shape, index, stride: 1 }, Type::PTR)
    }
}

/// Shows `visit` each instruction of some blocks. Only those that it keeps or adds remain.
pub fn rewrite(
    function: &mut Function,
    blocks: &[Block],
    mut visit: impl FnMut(&mut Rewriter, Value),
) {
    for &block in blocks {
        let input = std::mem::take(&mut function[block].instructions);
        let output = Vec::with_capacity(input.len());
        let mut rewriter = Rewriter { function, block, origin: Origin::default(), output };
        for value in input {
            rewriter.origin = rewriter.function[value].origin;
            visit(&mut rewriter, value);
        }
        function[block].instructions = rewriter.output;
    }
}

/// Makes a slot. [`add_to_entry`] must place it.
pub fn new_slot(module: &mut Module, function: &mut Function, ty: Type, name: Name) -> Value {
    let op = Op::Alloca { shape: module.shapes.value(ty) };
    let slot = function.new_value(op, Type::PTR, function.span.into());
    function[slot].name = name;
    slot
}

pub fn add_to_entry(function: &mut Function, instructions: Vec<Value>) {
    let entry = function.entry();
    function[entry].instructions.splice(0..0, instructions);
}

pub fn insert_before_terminator(function: &mut Function, block: Block, value: Value) {
    let instructions = &mut function[block].instructions;
    instructions.insert(instructions.len() - 1, value);
}

/// Inserts at the first place in a block where an ordinary instruction may stand.
pub fn insert_at_start(
    function: &mut Function,
    block: Block,
    values: impl IntoIterator<Item = Value>,
) {
    let opens = |&&value: &&Value| matches!(function[value].op, Op::Phi(_) | Op::LandingPad { .. });
    let at = function[block].instructions.iter().take_while(opens).count();
    function[block].instructions.splice(at..at, values);
}

/// The block of each instruction. Constants and parameters have none.
pub fn homes(function: &Function) -> SecondaryMap<Value, PackedOption<Block>> {
    let mut homes = SecondaryMap::with_capacity(function.values.len());
    for &block in &function.layout {
        function[block].instructions.iter().for_each(|&value| homes[value] = block.into());
    }
    homes
}

/// Tells every phi that some predecessors now go by other names.
pub fn rename_predecessors(
    function: &mut Function,
    renamed: &SecondaryMap<Block, PackedOption<Block>>,
) {
    for index in 0..function.layout.len() {
        function.edit_phis(function.layout[index], |entries| {
            entries
                .iter_mut()
                .for_each(|(from, _)| *from = renamed[*from].expand().unwrap_or(*from));
        });
    }
}

pub fn zero(function: &mut Function, ty: Type) -> Value {
    match ty {
        Type::Pair(..) => function.constant(Op::Undef, ty),
        _ if ty.is_float() => function.float(ty, 0.0),
        _ => function.int(ty, 0),
    }
}

/// Whether an instruction only computes a value from its operands, and cannot fault.
pub fn is_pure(function: &Function, op: &Op) -> bool {
    match *op {
        Op::Binary(operator, _, divisor) if operator.is_division() => {
            function.as_int(divisor).is_some_and(|divisor| divisor != 0 && divisor != -1)
        }
        Op::Intrinsic(intrinsic, _) => intrinsic.is_pure(),
        Op::Binary(..) | Op::Compare(..) | Op::FloatNegate(_) | Op::Cast(..) => true,
        Op::Field { .. } | Op::Element { .. } => true,
        Op::Select { .. } | Op::Extract { .. } | Op::Insert { .. } => true,
        _ => false,
    }
}

/// How many instructions of some blocks do real work on the paths that matter.
pub fn weight(function: &Function, blocks: &[Block]) -> usize {
    const COLD_DISCOUNT: usize = 4;
    let is_free = |op: &Op| {
        matches!(op, Op::Phi(_) | Op::Jump(_) | Op::Alloca { .. } | Op::Field { .. })
            || matches!(op, Op::Extract { .. } | Op::Insert { .. } | Op::Compare(..))
    };
    let of_block = |&block: &Block| {
        let cost = |&value: &Value| match &function[value].op {
            Op::Switch { cases, .. } => cases.len(),
            op => usize::from(!is_free(op)),
        };
        let total: usize = function[block].instructions.iter().map(cost).sum();
        if function[block].is_cold { total.div_ceil(COLD_DISCOUNT) } else { total }
    };
    blocks.iter().map(of_block).sum()
}
