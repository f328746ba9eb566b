//! Translates loads and stores.
//!
//! Memory is mapped for some way past the heap, so one comparison vouches for a whole window of
//! addresses. Later accesses through the same register, such as the other fields of a structure or the
//! other slots of a frame, then need none. A check may fail for an access that is in fact allowed; the
//! interpreter has the last word.

use super::module::{PORT_FUNCTION, STORE_FUNCTION, Target};
use super::registers::{Type, Window, Writer, at};
use crate::isa::semantics::{Address, MicroOp, Slot, Value, Width, slot};
use crate::machine::code::Instruction;
use crate::machine::memory::{PAGE_BITS, SLACK};
use wasm_encoder::MemArg;

const WINDOW: i64 = SLACK as i64;
const MAX_WINDOWS: usize = 8;

impl Writer<'_> {
    pub fn load(&mut self, to: Slot, from: Address, signed: bool) {
        let place = self.locate(from, false);
        let mut wasm = self.wasm();
        match (from.bytes, signed) {
            (1, false) => wasm.i64_load8_u(place),
            (1, true) => wasm.i64_load8_s(place),
            (2, false) => wasm.i64_load16_u(place),
            (2, true) => wasm.i64_load16_s(place),
            (4, false) => wasm.i64_load32_u(place),
            (4, true) => wasm.i64_load32_s(place),
            _ => wasm.i64_load(place),
        };
        self.set(to, Type::Integer(Width::W64));
        self.state.has_loaded = true;
    }

    pub fn store(&mut self, to: Address, from: Value) {
        let place = self.locate(to, true);
        match to.bytes {
            1 => _ = self.word(from).i64_store8(place),
            2 => _ = self.word(from).i64_store16(place),
            4 => _ = self.word(from).i64_store32(place),
            _ => self.store_word(from, place),
        }
        if let Some(dirty) = self.target.dirty {
            self.sum(to.base, to.offset.wrapping_sub(self.target.layout.text.start));
            self.wasm().i32_const(PAGE_BITS as i32).i32_shr_u().i32_const(1).i32_store8(at(dirty));
        }
    }

    /// Has MiniOS serve an instruction that names a port. The registers must have been saved.
    pub fn use_port(&mut self, instruction: &Instruction) {
        let Target { machine, store_to_port, serve_port, .. } = *self.target;
        self.wasm().i32_const(0).i32_load(at(machine));
        if let [MicroOp::Store { to, from }] = instruction.ops[..] {
            self.wasm().i32_const(to.offset as i32).i32_const(to.bytes.into());
            self.word(from).i32_const(store_to_port as i32).call_indirect(0, STORE_FUNCTION);
        } else {
            self.wasm().i32_const(instruction.address as i32);
            self.wasm().i32_const(serve_port as i32).call_indirect(0, PORT_FUNCTION);
        }
        self.give_up_if();
        let written = instruction.ops.iter().filter_map(|op| op.written());
        written.for_each(|slot| self.state.forget(1 << slot));
    }

    /// The windows that `to` has once it is set to `from + amount`.
    pub fn windows_of_sum(&self, to: Slot, from: Value, amount: u64) -> Vec<Window> {
        let windows = self.state.windows.iter().filter(|window| Value::Slot(window.base) == from);
        let moved = |window: &Window| Window {
            base: to,
            start: window.start.wrapping_sub(amount as i64),
            ..*window
        };
        windows.map(moved).collect()
    }

    /// Checks an access unless that has been done, and returns the start of its window.
    pub fn check(&mut self, access: Address, writable: bool) -> i64 {
        let (layout, base, offset) = (self.target.layout, access.base, access.offset as i64);
        let lowest = if writable { layout.stack.start } else { layout.text.start };
        if base == slot::ZERO && (lowest..layout.heap.start).contains(&access.offset) {
            return offset;
        }
        let fits = |start: i64| {
            (0..=WINDOW - i64::from(access.bytes)).contains(&offset.wrapping_sub(start))
        };
        let covers = |window: &&Window| {
            window.base == base && window.writable >= writable && fits(window.start)
        };
        if let Some(window) = self.state.windows.iter().find(covers) {
            return window.start;
        }

        // A frame is writable and lies on both sides of its pointer. Neither it nor a global array is
        // in the heap, so their limit is a constant.
        let in_frame = base == slot::FP || base == slot::SP;
        let in_global = (layout.data.start - SLACK..layout.data.end).contains(&access.offset);
        let usual_start = if in_frame { -WINDOW / 2 } else { 0 };
        let start = if fits(usual_start) { usual_start } else { offset };
        let writable = writable || in_frame || in_global;
        let lowest = if writable { layout.stack.start } else { lowest };
        let limit = if writable { self.target.write_limit } else { self.target.read_limit };
        let mut wasm = self.word(Value::Slot(base));
        wasm.i64_const(start.wrapping_sub(lowest as i64)).i64_add();
        if in_frame || in_global {
            wasm.i64_const((layout.heap.start - lowest) as i64);
        } else {
            wasm.i32_const(0).i64_load(at(limit));
        }
        wasm.i64_gt_u();
        self.give_up_if();
        self.state.windows.insert(0, Window { base, start, writable });
        self.state.windows.truncate(MAX_WINDOWS);
        start
    }

    /// Checks an access, and pushes its address in our memory, less the offset that is returned.
    fn locate(&mut self, access: Address, writable: bool) -> MemArg {
        let window_start = self.check(access, writable);
        let guest_start = self.target.layout.text.start;
        let displacement =
            access.offset.wrapping_add(self.target.memory as u64).wrapping_sub(guest_start);
        // Wasm adds the offset without wrapping, so neither it nor the base may be negative.
        let base_is_small =
            access.base == slot::ZERO || (-WINDOW..=guest_start as i64).contains(&window_start);
        let (added, offset) = match u32::try_from(displacement) {
            Ok(offset) if base_is_small => (0, offset),
            _ => (displacement, 0),
        };
        self.sum(access.base, added);
        at(offset as usize)
    }

    /// Pushes the low half of `base + amount`.
    fn sum(&mut self, base: Slot, amount: u64) {
        if base == slot::ZERO {
            self.wasm().i32_const(amount as i32);
            return;
        }
        self.get(Value::Slot(base), Type::Integer(Width::W32));
        if amount != 0 {
            self.wasm().i32_const(amount as i32).i32_add();
        }
    }
}
