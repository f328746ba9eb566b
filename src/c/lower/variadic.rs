//! `va_arg`, on x86-64's `va_list`.
//!
//! A variadic function saves its argument registers in an area of its frame. The list says how far
//! the integer and the float parts of that area have been read, and where the stack's arguments
//! go on:
//!
//! ```c
//! if (list->gp_offset <= 40) { p = list->reg_save_area + list->gp_offset; list->gp_offset += 8; }
//! else { p = list->overflow_arg_area; list->overflow_arg_area += 8; }
//! ```

use super::abi::{Class, FLOAT_REGISTERS, INTEGER_REGISTERS};
use super::function::Lowerer;
use super::shapes::value_type;
use crate::c::types::Type;
use crate::ir::{self, BinaryOp, Cast, Predicate, Value};

/// One of the two parts of the register save area.
struct Area {
    /// Where the list keeps its offset into the area.
    field: u64,
    end: i64,
    step: i64,
}

const INTEGERS: Area = Area { field: 0, end: 8 * INTEGER_REGISTERS as i64, step: 8 };
const FLOATS: Area = Area { field: 4, end: INTEGERS.end + 16 * FLOAT_REGISTERS as i64, step: 16 };
const OVERFLOW_ARG_AREA: u64 = 8;
const REG_SAVE_AREA: u64 = 16;

impl Lowerer<'_, '_> {
    pub fn next_argument(&mut self, list: Value, ty: Type) -> Value {
        let class = Class::of(self.types, ty);
        let parts = class.parts();
        if parts.is_empty() {
            return self.take_from_stack(list, ty);
        }
        let (on_stack, end) = (self.out.block("va_arg.on_stack"), self.out.block("va_arg.end"));
        let (integers, floats) = class.registers();
        for (area, count) in
            [(INTEGERS, integers), (FLOATS, floats)].into_iter().filter(|&(_, count)| count > 0)
        {
            let field = self.at_offset(list, area.field);
            let offset = self.out.load(ir::Type::I32, field);
            let fits =
                self.out.compare_with(Predicate::ULe, offset, area.end - area.step * count as i64);
            let in_registers = self.out.block("va_arg.in_registers");
            self.out.branch(fits, in_registers, on_stack);
            self.out.switch_to(in_registers);
        }
        let saved = match parts[..] {
            [only] => self.take_from_registers(list, only),
            // The halves of a struct need not lie side by side there.
            _ => {
                let joined = self.two_words("argument");
                for (offset, &part) in [0, 8].into_iter().zip(&parts) {
                    let (source, target) =
                        (self.take_from_registers(list, part), self.at_offset(joined, offset));
                    let word = self.out.load(ir::Type::I64, source);
                    self.out.store(word, target);
                }
                joined
            }
        };
        let from_registers = (self.out.current_block(), saved);
        self.out.jump(end);
        self.out.switch_to(on_stack);
        let pushed = self.take_from_stack(list, ty);
        self.out.enter(end);
        let address = self.out.phi(ir::Type::PTR, vec![from_registers, (on_stack, pushed)]);
        if self.types.is_scalar(ty) {
            self.out.load(value_type(self.types, ty), address)
        } else {
            address
        }
    }

    fn take_from_registers(&mut self, list: Value, part: ir::Type) -> Value {
        let area = if part.is_float() { FLOATS } else { INTEGERS };
        let (field, start) =
            (self.at_offset(list, area.field), self.at_offset(list, REG_SAVE_AREA));
        let (offset, start) =
            (self.out.load(ir::Type::I32, field), self.out.load(ir::Type::PTR, start));
        let next = self.with_constant(BinaryOp::Add, offset, area.step);
        self.out.store(next, field);
        let offset = self.out.cast(Cast::ZExt, offset, ir::Type::I64);
        self.advance(start, offset)
    }

    fn take_from_stack(&mut self, list: Value, ty: Type) -> Value {
        let field = self.at_offset(list, OVERFLOW_ARG_AREA);
        let address = self.out.load(ir::Type::PTR, field);
        let next = self.at_offset(address, self.size(ty).next_multiple_of(8));
        self.out.store(next, field);
        address
    }
}
