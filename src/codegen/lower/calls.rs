//! Calls and returns, and the rule for where arguments go, which caller and callee share.

use super::memory::Address;
use super::{Extension, Halves, Lowering, scalars};
use crate::codegen::code::{Label, Op, Operand, Registers, Routine};
use crate::codegen::frame::{STACK_ALIGNMENT, capped};
use crate::codegen::target::{Register, Target};
use crate::ir::{Call, Passing, Type, Value};

pub enum Place {
    Register(Register),
    /// An offset into the arguments on the stack.
    Stack(i32),
}

/// Hands out the places of a call's arguments, first to last.
#[derive(Clone, Copy)]
pub struct Places<'a> {
    target: &'a Target,
    pub words: usize,
    pub floats: usize,
    pub stack_bytes: u32,
}

impl<'a> Places<'a> {
    pub fn new(target: &'a Target) -> Self {
        Places { target, words: 0, floats: 0, stack_bytes: 0 }
    }

    pub fn scalar(&mut self, ty: Type) -> Place {
        let is_float = ty.is_float() && self.target.system_v.is_some();
        let taken = if is_float { &mut self.floats } else { &mut self.words };
        let Some(&register) = self.target.bank(is_float).arguments.get(*taken) else {
            return Place::Stack(self.take_stack(8));
        };
        *taken += 1;
        Place::Register(register)
    }

    /// For a struct passed by value: the registers of its first words, and the place of the rest.
    pub fn record(&mut self, bytes: u64) -> (&'a [Register], i32) {
        let free = &self.target.words.arguments[self.words..];
        let words = capped(bytes).div_ceil(8) as usize;
        let in_registers = if self.target.system_v.is_some() { 0 } else { words.min(free.len()) };
        self.words += in_registers;
        (&free[..in_registers], self.take_stack(8 * (words - in_registers) as u32))
    }

    fn take_stack(&mut self, bytes: u32) -> i32 {
        let offset = self.stack_bytes;
        self.stack_bytes = capped(u64::from(offset + bytes));
        offset as i32
    }
}

impl Lowering<'_> {
    /// The frame keeps room for the largest call's arguments, so calls never move the stack pointer.
    pub(super) fn reserve_outgoing_arguments(&mut self) {
        let function = self.function;
        for call in function.instructions().filter_map(|value| function[value].op.call()) {
            let mut places = Places::new(self.target);
            for param in &call.signature.params {
                match param.passing {
                    Passing::ByValue(shape) => _ = places.record(self.module.shapes.size(shape)),
                    _ => scalars(param.ty).for_each(|ty| _ = places.scalar(ty)),
                }
            }
            let outgoing = &mut self.code.frame.outgoing;
            *outgoing = places.stack_bytes.next_multiple_of(STACK_ALIGNMENT).max(*outgoing);
        }
    }

    pub(super) fn call(&mut self, value: Value, call: &Call, pad: Option<Label>) -> Halves {
        let mut places = Places::new(self.target);
        let stack = Address::new(Operand::Register(self.target.stack_pointer), 0);
        let mut passed = vec![(self.target.call_address, self.operand(call.callee))];
        for (&arg, param) in call.args.iter().zip(&call.signature.params) {
            let mut halves = self.halves(arg);
            match param.passing {
                Passing::ByValue(shape) => {
                    self.pass_record(
                        halves[0],
                        self.module.shapes.size(shape),
                        &mut places,
                        &mut passed,
                    );
                    continue;
                }
                Passing::SignExtended => {
                    halves[0] = self.extend(halves[0], param.ty.bits() as u8, true)
                }
                _ => {}
            }
            for (ty, half) in scalars(param.ty).zip(halves) {
                match places.scalar(ty) {
                    Place::Register(register) => passed.push((register, half)),
                    Place::Stack(offset) => self.store(stack.plus(offset), 8, half),
                }
            }
        }
        let is_ours = self
            .function
            .as_symbol(call.callee)
            .is_some_and(|callee| self.module[callee].is_defined);
        // A function that we have not seen may be variadic, whatever its declaration says.
        let may_be_variadic =
            call.signature.variadic_after.is_some() || (!is_ours && places.floats > 0);
        if let Some(system_v) = self.target.system_v.as_ref().filter(|_| may_be_variadic) {
            passed.push((system_v.float_count, Operand::Int(places.floats as i64)));
        }
        let (registers, inputs): (Registers, Vec<Operand>) = passed.into_iter().unzip();
        self.emit(Op::Call { registers, pad }, &[], &inputs);

        let (ty, mut results) = (call.signature.result, self.new_temps(value));
        let registers = self.result_registers(ty);
        self.emit(Op::Receive(registers.clone()), &results[..registers.len()], &[]);
        if !is_ours {
            self.clear_above_narrow(ty, &mut results);
        }
        results
    }

    fn pass_record(
        &mut self,
        pointer: Operand,
        bytes: u64,
        places: &mut Places,
        passed: &mut Vec<(Register, Operand)>,
    ) {
        let (registers, offset) = places.record(bytes);
        let (mut from, bytes) = (self.address(pointer), i64::from(capped(bytes)));
        let in_registers = 8 * registers.len() as i64;
        if in_registers > bytes {
            // The last word is read whole, so it must not be the end of memory.
            let padded = self
                .address(Operand::Frame(0))
                .plus(self.code.frame.reserve(in_registers as u64, 8));
            self.code.frame.is_addressed = true;
            self.copy_bytes(padded, from, Operand::Int(bytes));
            from = padded;
        }
        let stack = Address::new(Operand::Register(self.target.stack_pointer), offset);
        self.copy_bytes(stack, from.plus(in_registers as i32), Operand::Int(bytes - in_registers));
        for (&register, offset) in registers.iter().zip((0..).step_by(8)) {
            passed.push((register, self.load(Type::I64, from.plus(offset), 8)));
        }
    }

    /// Code that we did not compile may leave anything above a narrow value. On the virtual CPU
    /// only compiled code passes pairs.
    pub(super) fn clear_above_narrow(&mut self, ty: Type, halves: &mut Halves) {
        if ty.is_pair() && self.target.system_v.is_none() {
            return;
        }
        for (ty, half) in scalars(ty).zip(halves).filter(|(ty, _)| ty.bits() < 32) {
            self.know(*half, Extension::Unknown);
            *half = self.extend(*half, ty.bits() as u8, false);
        }
    }

    pub(super) fn call_routine(&mut self, routine: Routine, args: &[Operand]) {
        let mut registers = Registers::from_slice(&self.target.words.arguments[..args.len()]);
        registers.insert(0, self.target.call_address);
        self.emit(
            Op::Call { registers, pad: None },
            &[],
            &[&[Operand::Routine(routine)], args].concat(),
        );
    }

    fn result_registers(&self, ty: Type) -> Registers {
        let mut registers = Registers::new();
        for scalar in scalars(ty) {
            let [first, second] = self.target.bank(scalar.is_float()).results;
            registers.push(if registers.contains(&first) { second } else { first });
        }
        registers
    }

    /// The unwinder leaves the exception and its selector where a call leaves its results.
    pub(super) fn receive_exception(&mut self, pad: Value) -> Halves {
        let halves = self.new_temps(pad);
        self.emit(Op::Receive(self.result_registers(Type::IN_FLIGHT)), &halves, &[]);
        halves
    }

    pub(super) fn give_back(&mut self, result: Option<Value>) {
        let (ty, halves) = match (result, self.result_address) {
            (Some(value), _) => (self.function[value].ty, self.halves(value)),
            (None, Some(address)) => (Type::PTR, [address, Operand::Undefined]),
            (None, None) => (Type::Void, Halves::default()),
        };
        let registers = self.result_registers(ty);
        let count = registers.len();
        self.emit(Op::Return(registers), &[], &halves[..count]);
    }
}
