//! Turns an IR function into [`Code`], a block at a time, each after those that dominate it.
//!
//! An IR value becomes one operand, or two if it is a pair, so that taking pairs apart and most
//! casts cost nothing. Lowering also remembers a [`Fact`] about each temporary, through which a
//! later instruction can reach back: a load uses the parts of its address, a branch those of its
//! comparison. What nobody needs after that is removed by the next pass.

mod arithmetic;
mod calls;
mod casts;
mod control;
mod memory;
mod parameters;

use super::code::{Block, Code, Inst, Label, Op, Operand, Temp, TempData, Test};
use super::frame::Frame;
use super::heat::Heats;
use super::target::{RegisterSet, Target};
use crate::ir::{self, BinaryOp, Cast, Cfg, Function, Intrinsic, Module, Type, Value};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use memory::Address;
use parameters::VariableArguments;
use rustc_hash::FxHashMap;

/// A value's operand, and a second one if it is a pair.
type Halves = [Operand; 2];

/// Another way to say what a temporary holds.
#[derive(Clone, Copy, Default)]
enum Fact {
    #[default]
    None,
    Sum(Address),
    /// The low bits of a wider operand.
    LowBits(Operand, u8),
    /// 1 if the test's answer is `when`.
    Answer {
        test: Test,
        when: bool,
        operands: [Operand; 2],
    },
    /// 1 if the operation that gives `result` overflows.
    Overflow {
        op: BinaryOp,
        operands: [Operand; 2],
        result: Operand,
    },
}

/// What is known of a temporary's high bits: they extend this many low ones.
#[derive(Clone, Copy, Default, PartialEq)]
enum Extension {
    #[default]
    Unknown,
    Zero(u8),
    Sign(u8),
}

#[derive(Clone, Copy, Default)]
struct Uses {
    sign_extensions: u32,
    others: u32,
    feeds_phi: bool,
}

struct Lowering<'a> {
    module: &'a Module,
    function: &'a Function,
    target: &'a Target,
    optimize: bool,
    cfg: Cfg,
    heats: Heats,
    uses: SecondaryMap<Value, Uses>,
    code: Code,
    labels: SecondaryMap<ir::Block, Option<Label>>,
    /// The blocks made for the edges that leave an IR block.
    edges: SecondaryMap<ir::Block, Vec<Label>>,
    values: SecondaryMap<Value, Halves>,
    /// The entries of each large phi, by predecessor.
    phi_entries: FxHashMap<Value, FxHashMap<ir::Block, Value>>,
    facts: SecondaryMap<Temp, Fact>,
    extensions: SecondaryMap<Temp, Extension>,
    current: Label,
    source: Option<Value>,
    variable_arguments: VariableArguments,
    /// Where a System V function is to put its large result.
    result_address: Option<Operand>,
}

pub fn lower(module: &Module, function: &Function, target: &Target, optimize: bool) -> Code {
    let cfg = Cfg::new(function);
    let mut code = Code {
        temps: PrimaryMap::with_capacity(function.values.len()),
        blocks: PrimaryMap::with_capacity(2 * cfg.order.len()),
        flow: Vec::new(),
        layout: Vec::new(),
        frame: Frame::default(),
        descriptors: Vec::new(),
        pinned: RegisterSet::EMPTY,
    };
    let mut lowering = Lowering {
        module,
        function,
        target,
        optimize,
        heats: Heats::new(module, function, &cfg),
        cfg,
        uses: count_uses(function),
        current: code.new_label(),
        code,
        labels: SecondaryMap::new(),
        edges: SecondaryMap::new(),
        values: SecondaryMap::with_capacity(function.values.len()),
        phi_entries: FxHashMap::default(),
        facts: SecondaryMap::with_capacity(function.values.len()),
        extensions: SecondaryMap::with_capacity(function.values.len()),
        source: None,
        variable_arguments: VariableArguments::default(),
        result_address: None,
    };
    lowering.lower_blocks();
    lowering.code
}

fn count_uses(function: &Function) -> SecondaryMap<Value, Uses> {
    let mut uses: SecondaryMap<Value, Uses> = SecondaryMap::with_capacity(function.values.len());
    for value in function.instructions() {
        let op = &function[value].op;
        op.for_each_operand(|operand| {
            let uses = &mut uses[operand];
            match op {
                ir::Op::Cast(Cast::SExt, _) => uses.sign_extensions += 1,
                _ => uses.others += 1,
            }
            uses.feeds_phi |= matches!(op, ir::Op::Phi(_));
        });
    }
    uses
}

/// The types of a value's operands.
fn scalars(ty: Type) -> impl Iterator<Item = Type> {
    let halves = if ty.is_pair() { [ty.half(0), ty.half(1)] } else { [ty, Type::Void] };
    halves.into_iter().filter(|&half| half != Type::Void)
}

/// The width of the operations on a scalar.
fn operation_bits(ty: Type) -> u8 {
    ty.bits().max(32) as u8
}

/// A number in the form in which a value of this type is kept.
fn integer(ty: Type, number: i64) -> Operand {
    Operand::Int(if ty.bits() < 32 { ty.unsigned(number) as i64 } else { ty.signed(number) })
}

impl Lowering<'_> {
    fn lower_blocks(&mut self) {
        self.reserve_outgoing_arguments();
        self.label_indirect_targets();
        for index in 0..self.cfg.order.len() {
            let block = self.cfg.order[index];
            if self.is_copied_into_predecessors(block) {
                continue;
            }
            self.current = self.label(block);
            self.code.flow.push(self.current);
            if index == 0 {
                self.receive_parameters();
            }
            self.lower_body(block);
            self.code.flow.extend(&self.edges[block]);
        }
        for &block in &self.function.layout {
            self.code.layout.extend(self.labels[block].iter().chain(&self.edges[block]));
        }
        for index in 0..self.code.flow.len() {
            let from = self.code.flow[index];
            for to in self.code[from].successors.clone() {
                self.code[to].predecessors.push(from);
            }
        }
    }

    /// The block that stands for an IR block. Its parameters stand for the phis.
    fn label(&mut self, block: ir::Block) -> Label {
        if let Some(label) = self.labels[block] {
            return label;
        }
        let mut params = Vec::new();
        for &phi in self.function.phis(block) {
            self.values[phi] = self.new_temps(phi);
            params.extend(self.values[phi].iter().filter_map(|half| half.temp()));
        }
        if let Some(pad) = self.landing_pad_after_phis(block) {
            self.values[pad] = self.new_temps(pad);
            params.extend(self.values[pad].iter().filter_map(|half| half.temp()));
        }
        let heat = self.heats.of_block(block);
        let label =
            self.code.blocks.push(Block { params, source: Some(block), heat, ..Block::default() });
        *self.labels[block].insert(label)
    }

    /// Lowers what follows a block's phis.
    fn lower_body(&mut self, block: ir::Block) {
        let function = self.function;
        self.code[self.current].insts.reserve(function[block].instructions.len() + 2);
        for &value in &function[block].instructions[function.phis(block).len()..] {
            self.source = Some(value);
            if function[value].comment.is_some() {
                self.emit(Op::Comment, &[], &[]);
            }
            if function[value].op.is_terminator() {
                self.lower_terminator(block, value);
            } else {
                self.values[value] = self.lower_instruction(block, value);
            }
        }
    }

    fn lower_instruction(&mut self, block: ir::Block, value: Value) -> Halves {
        let ty = self.function[value].ty;
        let only = match self.function[value].op {
            ir::Op::Alloca { shape } => self.local(value, shape),
            ir::Op::DynamicAlloca { bytes } => self.grow_stack(self.operand(bytes)),
            ir::Op::Load { address, access } => return self.load_value(value, address, access),
            ir::Op::Store { value, address, .. } => {
                self.store_value(value, address);
                Operand::Undefined
            }
            ir::Op::Field { base, offset, .. } => self.add_constant(self.operand(base), offset),
            ir::Op::Element { base, index, stride, .. } => {
                self.element(self.operand(base), self.operand(index), stride)
            }
            ir::Op::Binary(op, left, right) => {
                self.binary(op, ty, self.operand(left), self.operand(right))
            }
            ir::Op::Compare(predicate, left, right) => self.compare(
                predicate,
                self.function[left].ty,
                self.operand(left),
                self.operand(right),
            ),
            ir::Op::FloatNegate(from) => self.negate_float(ty, self.operand(from)),
            ir::Op::Cast(cast, from) => {
                self.cast(cast, self.function[from].ty, ty, self.operand(from))
            }
            ir::Op::Select { condition, if_true, if_false } => {
                return self.select(
                    ty,
                    self.operand(condition),
                    self.halves(if_true),
                    self.halves(if_false),
                );
            }
            ir::Op::Extract { pair, half } => self.halves(pair)[usize::from(half)],
            ir::Op::Insert { pair, half, value } => {
                let mut halves = self.halves(pair);
                halves[usize::from(half)] = self.operand(value);
                return halves;
            }
            ir::Op::Call(ref call) => return self.call(value, call, None),
            ir::Op::Intrinsic(intrinsic, ref args) => return self.intrinsic(intrinsic, args),
            ir::Op::LandingPad { .. } if self.landing_pad_after_phis(block).is_some() => {
                return self.values[value];
            }
            ir::Op::LandingPad { .. } => return self.receive_exception(value),
            _ => unreachable!("phis, terminators and constants are lowered elsewhere"),
        };
        [only, Operand::Undefined]
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Halves {
        let [first, second, third] =
            [0, 1, 2].map(|at| args.get(at).map_or(Operand::Undefined, |&arg| self.operand(arg)));
        let stack_pointer = Operand::Register(self.target.stack_pointer);
        let mut result = Operand::Undefined;
        match intrinsic {
            Intrinsic::AddWithOverflow => return self.checked(BinaryOp::Add, first, second),
            Intrinsic::SubWithOverflow => return self.checked(BinaryOp::Sub, first, second),
            Intrinsic::MulWithOverflow => return self.checked(BinaryOp::Mul, first, second),
            Intrinsic::Sqrt => result = self.square_root(first),
            Intrinsic::MemCopy => self.copy_bytes(self.address(first), self.address(second), third),
            Intrinsic::MemSet => self.fill_bytes(first, second, third),
            Intrinsic::VaStart => self.start_variable_arguments(first),
            Intrinsic::StackSave => result = self.compute(Op::Move, Type::PTR, &[stack_pointer]),
            Intrinsic::StackRestore => self.emit(Op::Move, &[stack_pointer], &[first]),
            Intrinsic::FrameAddress => result = Operand::Frame(0),
            Intrinsic::UnwindInit => {
                self.code.frame.saved = self.target.callee_saved & self.target.words.allocatable;
            }
            Intrinsic::TypeId => {
                result = Operand::Int(self.code.selector(self.function.as_symbol(args[0])));
            }
        }
        use Intrinsic::{FrameAddress, StackRestore, StackSave, UnwindInit};
        self.code.frame.is_addressed |=
            matches!(intrinsic, StackSave | StackRestore | FrameAddress | UnwindInit);
        [result, Operand::Undefined]
    }

    fn halves(&self, value: Value) -> Halves {
        let ty = self.function[value].ty;
        let only = match self.function[value].op {
            ir::Op::Int(number) => integer(ty, number),
            ir::Op::Float(bits) if ty == Type::F32 => {
                integer(ty, (f64::from_bits(bits) as f32).to_bits().into())
            }
            ir::Op::Float(bits) => Operand::Int(bits as i64),
            ir::Op::Address(symbol) => Operand::Symbol(symbol, 0),
            ir::Op::BlockAddress(block) => {
                self.labels[block].map_or(Operand::Int(0), Operand::Label)
            }
            ir::Op::ConstantPair(first, second) => {
                return [self.operand(first), self.operand(second)];
            }
            _ => return self.values[value],
        };
        [only, Operand::Undefined]
    }

    fn operand(&self, value: Value) -> Operand {
        self.halves(value)[0]
    }

    fn fact(&self, operand: Operand) -> Fact {
        operand.temp().map_or(Fact::None, |temp| self.facts[temp])
    }

    fn learn(&mut self, operand: Operand, fact: Fact) -> Operand {
        operand.temp().into_iter().for_each(|temp| self.facts[temp] = fact);
        operand
    }

    fn new_temp(&mut self, ty: Type, source: Option<Value>) -> Operand {
        let temp = self.code.temps.push(TempData { is_float: ty.is_float(), source });
        if ty.bits() < 32 {
            self.extensions[temp] = Extension::Zero(ty.bits() as u8);
        }
        Operand::Temp(temp)
    }

    fn new_temps(&mut self, value: Value) -> Halves {
        let mut halves = Halves::default();
        for (half, ty) in halves.iter_mut().zip(scalars(self.function[value].ty)) {
            *half = self.new_temp(ty, Some(value));
        }
        halves
    }

    fn emit(&mut self, op: Op, outputs: &[Operand], inputs: &[Operand]) {
        let inst = Inst::new(op, outputs, inputs, self.source);
        self.code[self.current].insts.push(inst);
    }

    /// Emits an instruction that writes a new temporary.
    fn compute(&mut self, op: Op, ty: Type, inputs: &[Operand]) -> Operand {
        let output = self.new_temp(ty, self.source);
        self.emit(op, &[output], inputs);
        output
    }
}
