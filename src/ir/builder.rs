//! Writes one function, an instruction at a time.
//!
//! Blocks are laid out in the order in which they are first entered. Code after a terminator goes
//! to a block that nothing reaches, and `finish` drops it, so callers need not track dead code.

use super::*;
use crate::diagnostics::{Origin, Span};
use cranelift_entity::SecondaryMap;
use std::rc::Rc;

pub struct Builder<'m> {
    pub module: &'m mut Module,
    pub function: Function,
    /// Given to each instruction emitted from now on.
    pub origin: Origin,
    current: Block,
    allocas: Vec<Value>,
    is_laid_out: SecondaryMap<Block, bool>,
    next_comment: Option<Name>,
}

impl<'m> Builder<'m> {
    /// Starts the body of a declared function.
    pub fn new(module: &'m mut Module, symbol: Symbol, span: Span) -> Self {
        let mut function = Function::new(symbol, span);
        let origin = Origin::new(span, module[symbol].role);
        for (index, param) in (0..).zip(&module.signature(symbol).params) {
            let value = function.new_value(Op::Param(index), param.ty, origin);
            function.params.push(value);
        }
        let current = function.new_block("entry");
        let mut builder = Builder {
            module,
            function,
            origin,
            current,
            allocas: Vec::new(),
            is_laid_out: SecondaryMap::new(),
            next_comment: None,
        };
        builder.switch_to(current);
        builder
    }

    /// Ends open blocks with `unreachable`, drops dead ones, and adds the function to the module.
    pub fn finish(mut self) {
        for block in self.function.blocks.keys() {
            self.switch_to(block);
            if !self.is_terminated() {
                self.unreachable();
            }
        }
        let entry = self.function.entry();
        self.function[entry].instructions.splice(0..0, self.allocas);
        self.function.remove_unreachable_blocks();
        self.module.define_function(self.function);
    }

    /// Sets the span of what is emitted next.
    pub fn at(&mut self, span: Span) -> &mut Self {
        self.origin.span = span;
        self
    }

    /// Explains the next instruction.
    pub fn explain(&mut self, comment: impl Into<Name>) -> &mut Self {
        self.next_comment = Some(comment.into());
        self
    }

    /// Names a value for the reader, and returns it.
    pub fn name(&mut self, value: Value, name: impl Into<Name>) -> Value {
        self.function[value].name = name.into();
        value
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.function[value].ty
    }

    pub fn param(&self, index: usize) -> Value {
        self.function.params[index]
    }

    pub fn block(&mut self, name: impl Into<Name>) -> Block {
        self.function.new_block(name)
    }

    /// A block that rarely runs.
    pub fn cold_block(&mut self, name: impl Into<Name>) -> Block {
        let block = self.block(name);
        self.function[block].is_cold = true;
        block
    }

    /// The block that the next instruction goes to.
    pub fn current_block(&mut self) -> Block {
        if self.is_terminated() {
            let dead = self.block("dead");
            self.switch_to(dead);
        }
        self.current
    }

    /// The block that the builder stands in, closed or not, for coming back to it later.
    pub fn position(&self) -> Block {
        self.current
    }

    pub fn switch_to(&mut self, block: Block) {
        if !std::mem::replace(&mut self.is_laid_out[block], true) {
            self.function.layout.push(block);
        }
        self.current = block;
    }

    /// Continues in `block`, falling through to it if the current block is still open.
    pub fn enter(&mut self, block: Block) {
        self.jump(block);
        self.switch_to(block);
    }

    pub fn is_terminated(&self) -> bool {
        let last = self.function[self.current].instructions.last();
        last.is_some_and(|&value| self.function[value].op.is_terminator())
    }

    pub fn emit(&mut self, op: Op, ty: Type) -> Value {
        let block = self.current_block();
        let value = self.function.new_value(op, ty, self.origin);
        self.function[value].comment = self.next_comment.take();
        self.function[block].instructions.push(value);
        value
    }

    /// An integer, or a pointer with a fixed address.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.function.int(ty, value)
    }

    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        self.function.float(ty, value)
    }

    pub fn address(&mut self, symbol: Symbol) -> Value {
        self.function.constant(Op::Address(symbol), Type::PTR)
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.function.constant(Op::Undef, ty)
    }

    /// A pair, as a constant as far as its halves are: `{ i8 4, i64 undef }` plus an `insertvalue`.
    pub fn pair(&mut self, first: Value, second: Value) -> Value {
        let (Type::Scalar(left), Type::Scalar(right)) = (self.type_of(first), self.type_of(second))
        else {
            unreachable!("the halves of a pair are scalars")
        };
        let halves = [first, second];
        let known = halves.map(|half| match self.function[half].op.is_constant() {
            true => half,
            false => self.undef(self.type_of(half)),
        });
        let constant = Op::ConstantPair(known[0], known[1]);
        let mut pair = self.function.constant(constant, Type::Pair(left, right));
        for half in (0..2).filter(|&half| known[half] != halves[half]) {
            pair = self.insert(pair, half as u8, halves[half]);
        }
        pair
    }

    /// A slot in the frame, wherever the builder stands.
    pub fn alloca(&mut self, shape: Shape, name: impl Into<Name>) -> Value {
        let slot = self.function.new_value(Op::Alloca { shape }, Type::PTR, self.origin);
        self.allocas.push(slot);
        self.name(slot, name)
    }

    /// A slot for one value.
    pub fn slot(&mut self, ty: Type, name: impl Into<Name>) -> Value {
        let shape = self.module.shapes.value(ty);
        self.alloca(shape, name)
    }

    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        self.load_as(Access::Plain, ty, address)
    }

    pub fn load_as(&mut self, access: Access, ty: Type, address: Value) -> Value {
        self.emit(Op::Load { address, access }, ty)
    }

    pub fn store(&mut self, value: Value, address: Value) {
        self.store_as(Access::Plain, value, address);
    }

    pub fn store_as(&mut self, access: Access, value: Value, address: Value) {
        self.emit(Op::Store { value, address, access }, Type::Void);
    }

    /// The address of a field of the struct, or a half of the pair, at `base`.
    pub fn field(&mut self, base: Value, shape: Shape, field: u32) -> Value {
        let offset = self.module.shapes.offset(shape, field) as i64;
        self.emit(Op::Field { base, shape, field, offset }, Type::PTR)
    }

    /// The address of element `index` in an array of `shape`s at `base`.
    pub fn element(&mut self, base: Value, shape: Shape, index: Value) -> Value {
        let stride = self.module.shapes.size(shape) as i64;
        self.emit(Op::Element { base, shape, index, stride }, Type::PTR)
    }

    /// The address `bytes` after `base`.
    pub fn byte_offset(&mut self, base: Value, bytes: i64) -> Value {
        let (byte, index) = (self.module.shapes.value(Type::I8), self.int(Type::I64, bytes));
        self.element(base, byte, index)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op, left, right), self.type_of(left))
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        self.emit(Op::Compare(predicate, left, right), Type::I1)
    }

    /// Compares an integer or a pointer with a constant.
    pub fn compare_with(&mut self, predicate: Predicate, left: Value, right: i64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.compare(predicate, left, right)
    }

    pub fn cast(&mut self, cast: Cast, value: Value, to: Type) -> Value {
        self.emit(Op::Cast(cast, value), to)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select { condition, if_true, if_false }, self.type_of(if_true))
    }

    pub fn extract(&mut self, pair: Value, half: u8) -> Value {
        self.emit(Op::Extract { pair, half }, self.type_of(pair).half(half))
    }

    pub fn insert(&mut self, pair: Value, half: u8, value: Value) -> Value {
        self.emit(Op::Insert { pair, half, value }, self.type_of(pair))
    }

    /// Entries for blocks that turn out not to lead here are dropped by `finish`.
    pub fn phi(&mut self, ty: Type, entries: Vec<(Block, Value)>) -> Value {
        self.emit(Op::Phi(entries), ty)
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Value {
        self.emit(Op::Intrinsic(intrinsic, args.into()), intrinsic.signature().1)
    }

    /// Describes a call of a declared function that is not variadic.
    pub fn direct_call(&mut self, callee: Symbol, args: &[Value]) -> Call {
        let signature = Rc::clone(self.module.signature(callee));
        Call { callee: self.address(callee), args: args.to_vec(), signature }
    }

    /// A call with no thought for exceptions. Front ends use the emitter's `call`.
    pub fn unguarded_call(&mut self, call: Call) -> Value {
        let result = call.signature.result;
        self.emit(Op::Call(Box::new(call)), result)
    }

    /// Does nothing after a terminator.
    pub fn jump(&mut self, target: Block) {
        if !self.is_terminated() {
            self.emit(Op::Jump(target), Type::Void);
        }
        self.next_comment = None;
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.emit(Op::Branch { condition, if_true, if_false }, Type::Void);
    }

    pub fn switch(&mut self, value: Value, default: Block, mut cases: Vec<(i64, Block)>) {
        let ty = self.type_of(value);
        cases.iter_mut().for_each(|case| case.0 = ty.wrap(case.0));
        self.emit(Op::Switch { value, default, cases }, Type::Void);
    }

    pub fn unreachable(&mut self) {
        self.emit(Op::Unreachable, Type::Void);
    }
}
