//! The callee's side of the calling convention: parameters, and the arguments after a `...`.
//!
//! A System V function stores its argument registers in an area that `va_list` points to. On the
//! virtual CPU a function stores them right below its stack arguments, which makes all its
//! arguments one array, and its `va_list` says that the register area is used up.

use super::calls::{Place, Places};
use super::memory::Address;
use super::{Halves, Lowering, scalars};
use crate::codegen::code::{Op, Operand, Registers};
use crate::codegen::frame::{INCOMING_OFFSET, SlotKind};
use crate::codegen::target::Register;
use crate::ir::{Passing, Type};

/// System V's register area: 6 words, then 8 floats with 16 bytes each.
const WORD_AREA_BYTES: i32 = 48;
const REGISTER_AREA_BYTES: i32 = 176;

/// What `va_start` writes: two offsets into the register area, and two from the frame pointer.
#[derive(Default)]
pub struct VariableArguments {
    next_word: i32,
    next_float: i32,
    next_on_stack: i32,
    register_area: i32,
}

/// What the function takes from registers as it starts.
#[derive(Default)]
struct Arrivals {
    registers: Registers,
    temps: Vec<Operand>,
    /// Those that go straight to the frame, with their offsets.
    stored: Vec<(i32, Operand)>,
}

impl Lowering<'_> {
    pub(super) fn receive_parameters(&mut self) {
        let (function, signature) = (self.function, self.module.signature(self.function.symbol));
        let is_variadic = signature.variadic_after.is_some();
        let has_record =
            signature.params.iter().any(|param| matches!(param.passing, Passing::ByValue(_)));
        if self.target.system_v.is_none() && (is_variadic || has_record) {
            self.code.frame.argument_home = 8 * self.target.words.arguments.len() as u32;
        }
        let on_stack = INCOMING_OFFSET + self.code.frame.argument_home as i32;
        let (mut places, mut arrivals) = (Places::new(self.target), Arrivals::default());
        for (&value, param) in function.params.iter().zip(&signature.params) {
            self.source = Some(value);
            let mut halves = Halves::default();
            if let Passing::ByValue(shape) = param.passing {
                let bytes = self.module.shapes.size(shape);
                let in_home = INCOMING_OFFSET + 8 * places.words as i32;
                let (registers, rest) = places.record(bytes);
                let offset = if registers.is_empty() { on_stack + rest } else { in_home };
                self.store_on_arrival(&mut arrivals, registers, Type::I64, offset);
                self.code.frame.describe(SlotKind::Local(value), offset, bytes);
                self.values[value][0] = Operand::Frame(offset);
                continue;
            }
            for (ty, half) in scalars(param.ty).zip(&mut halves) {
                *half = match places.scalar(ty) {
                    Place::Register(register) => self.arrive(&mut arrivals, register, ty),
                    Place::Stack(offset) => {
                        let address = Address::new(Operand::Frame(0), on_stack + offset);
                        self.load(ty, address, ty.bytes() as u8)
                    }
                };
            }
            self.clear_above_narrow(param.ty, &mut halves);
            self.values[value] = halves;
            if matches!(param.passing, Passing::StructReturn(_)) && self.target.system_v.is_some() {
                self.result_address = Some(halves[0]);
            }
        }
        self.source = None;
        if is_variadic {
            self.keep_variable_arguments(places, &mut arrivals, on_stack);
        }
        self.code.frame.is_addressed |= is_variadic || has_record || places.stack_bytes > 0;

        let later = std::mem::take(&mut self.code[self.current].insts);
        self.emit(Op::Receive(arrivals.registers), &arrivals.temps, &[]);
        for (offset, temp) in arrivals.stored {
            self.store(Address::new(Operand::Frame(0), offset), 8, temp);
        }
        self.code[self.current].insts.extend(later);
    }

    fn arrive(&mut self, arrivals: &mut Arrivals, register: Register, ty: Type) -> Operand {
        let temp = self.new_temp(ty, self.source);
        arrivals.registers.push(register);
        arrivals.temps.push(temp);
        temp
    }

    fn store_on_arrival(
        &mut self,
        arrivals: &mut Arrivals,
        registers: &[Register],
        ty: Type,
        offset: i32,
    ) {
        let stride = if ty.is_float() { 16 } else { 8 };
        for (&register, offset) in registers.iter().zip((offset..).step_by(stride)) {
            let temp = self.arrive(arrivals, register, ty);
            arrivals.stored.push((offset, temp));
        }
    }

    fn keep_variable_arguments(&mut self, named: Places, arrivals: &mut Arrivals, on_stack: i32) {
        let target = self.target;
        let (words, next_word) = (&target.words.arguments[named.words..], 8 * named.words as i32);
        let next_on_stack = on_stack + named.stack_bytes as i32;
        let Some(system_v) = &target.system_v else {
            let next_on_stack = next_on_stack - 8 * words.len() as i32;
            self.store_on_arrival(arrivals, words, Type::I64, next_on_stack);
            let (next_word, next_float) = (WORD_AREA_BYTES, REGISTER_AREA_BYTES);
            self.variable_arguments =
                VariableArguments { next_word, next_float, next_on_stack, register_area: 0 };
            return;
        };
        let register_area = self.code.frame.reserve(REGISTER_AREA_BYTES as u64, 16);
        let next_float = WORD_AREA_BYTES + 16 * named.floats as i32;
        let floats = &system_v.floats.arguments[named.floats..];
        self.store_on_arrival(arrivals, words, Type::I64, register_area + next_word);
        self.store_on_arrival(arrivals, floats, Type::F64, register_area + next_float);
        self.variable_arguments =
            VariableArguments { next_word, next_float, next_on_stack, register_area };
    }

    pub(super) fn start_variable_arguments(&mut self, list: Operand) {
        let VariableArguments { next_word, next_float, next_on_stack, register_area } =
            self.variable_arguments;
        let list = self.address(list);
        self.store(list, 4, Operand::Int(next_word.into()));
        self.store(list.plus(4), 4, Operand::Int(next_float.into()));
        self.store(list.plus(8), 8, Operand::Frame(next_on_stack));
        self.store(list.plus(16), 8, Operand::Frame(register_area));
    }
}
