//! Keeps guest registers in wasm locals, and their copies in memory exact enough to stop at any time.
//!
//! A register is loaded into a local when it is first read. Writes go to the local, and are saved to
//! memory together at a *checkpoint*: before a call, where paths meet, and before a store that could
//! not safely be repeated. When a check fails, the code returns the address of the last checkpoint and
//! the interpreter runs those few instructions again. So a way out costs no stores, and a register
//! that is written three times between checkpoints is saved once.

use super::module::Target;
use crate::isa::semantics::{Slot, Value, Width, slot};
use smallvec::SmallVec;
use wasm_encoder::{
    BlockType, BranchHint, Function, InstructionSink, MemArg, MemArgTarget, ValType,
};

/// The function's parameters.
pub(super) const FUEL: u32 = 0;
pub(super) const LABEL: u32 = 1;
/// Locals for use within one operation.
pub(super) const SCRATCH_WORD: u32 = 2;
pub(super) const SCRATCH_INDEX: u32 = 3;

/// The slots that outlive an instruction.
pub(super) const REGISTERS: u128 = (1 << slot::FIRST_TEMPORARY) - 1;

/// The type of the value on top of wasm's stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Integer(Width),
    Float(Width),
}

/// The knowledge that [`crate::machine::memory::SLACK`] bytes from `base + start` can be accessed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Window {
    pub base: Slot,
    pub start: i64,
    pub writable: bool,
}

/// What is known at one point of the code. Sets of slots have a bit for each.
#[derive(Clone, Default)]
pub(super) struct State {
    /// The slots whose value is in their `i64` local, and in their `f64` local.
    pub words: u128,
    pub floats: u128,
    /// The registers written since the checkpoint.
    pub unsaved: u128,
    /// Where to run again from, and the steps since then. `None` is the next instruction.
    pub checkpoint: Option<(u64, i64)>,
    /// Whether memory was read since the checkpoint. Until it is, stores can be repeated.
    pub has_loaded: bool,
    /// The steps that have not yet been taken off the fuel.
    pub debt: i64,
    pub windows: SmallVec<[Window; 4]>,
}

impl State {
    /// Keeps only what is also known on another path to the same place.
    pub fn meet(&mut self, other: &State) {
        self.words &= other.words;
        self.floats &= other.floats;
        self.windows.retain(|window| other.windows.contains(window));
    }

    pub fn forget(&mut self, slots: u128) {
        self.words &= !slots;
        self.floats &= !slots;
        self.windows.retain(|window| slots >> window.base & 1 == 0);
    }
}

/// The members of a set of slots.
pub(super) fn members(mut set: u128) -> impl Iterator<Item = Slot> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as Slot);
        set &= set.wrapping_sub(1);
        lowest
    })
}

pub(super) fn at(address: usize) -> MemArg {
    MemArg { offset: address as u64, align: 0, target: MemArgTarget::Memory(0), ordering: None }
}

/// Writes the code of one function.
pub(super) struct Writer<'a> {
    pub target: &'a Target<'a>,
    pub state: State,
    code: Vec<u8>,
    /// The types of the locals after the parameters.
    local_types: Vec<ValType>,
    /// Each slot's `i64` and `f64` local, or 0.
    locals: [[u32; 2]; slot::COUNT],
    hints: Vec<BranchHint>,
}

impl<'a> Writer<'a> {
    pub fn new(target: &'a Target<'a>) -> Writer<'a> {
        let (local_types, locals) = (vec![ValType::I64, ValType::I32], [[0; 2]; slot::COUNT]);
        Writer {
            target,
            state: State::default(),
            code: Vec::new(),
            local_types,
            locals,
            hints: Vec::new(),
        }
    }

    pub fn finish(mut self) -> (Function, Vec<BranchHint>) {
        let mut function = Function::new_with_locals_types(self.local_types);
        self.hints
            .iter_mut()
            .for_each(|hint| hint.branch_func_offset += function.byte_len() as u32);
        function.raw(self.code);
        (function, self.hints)
    }

    pub fn wasm(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    fn local(&mut self, slot: Slot, float: bool) -> u32 {
        let local = &mut self.locals[usize::from(slot)][usize::from(float)];
        if *local == 0 {
            *local = SCRATCH_WORD + self.local_types.len() as u32;
            self.local_types.push(if float { ValType::F64 } else { ValType::I64 });
        }
        *local
    }

    pub fn home(&self, slot: Slot) -> MemArg {
        at(self.target.slots + 8 * usize::from(slot))
    }

    /// Pushes a value as the given type.
    pub fn get(&mut self, value: Value, wanted: Type) {
        match (value, wanted) {
            (Value::Constant(word), Type::Integer(Width::W32)) => {
                _ = self.wasm().i32_const(word as i32)
            }
            (Value::Constant(word), Type::Integer(Width::W64)) => {
                _ = self.wasm().i64_const(word as i64)
            }
            (Value::Constant(word), Type::Float(Width::W64)) => {
                self.wasm().f64_const(f64::from_bits(word).into());
            }
            (Value::Slot(slot), Type::Integer(Width::W64)) => self.get_slot(slot, false),
            (Value::Slot(slot), Type::Float(Width::W64)) => self.get_slot(slot, true),
            (Value::Slot(slot), Type::Integer(Width::W32)) => {
                self.get_slot(slot, false);
                self.wasm().i32_wrap_i64();
            }
            (_, Type::Float(Width::W32)) => {
                self.get(value, Type::Integer(Width::W32));
                self.wasm().f32_reinterpret_i32();
            }
        }
    }

    pub fn word(&mut self, value: Value) -> InstructionSink<'_> {
        self.get(value, Type::Integer(Width::W64));
        self.wasm()
    }

    fn get_slot(&mut self, slot: Slot, float: bool) {
        let (local, home, bit) = (self.local(slot, float), self.home(slot), 1 << slot);
        let State { words, floats, .. } = &mut self.state;
        let (wanted, other) = if float { (floats, words) } else { (words, floats) };
        let (present, convertible) = (*wanted & bit != 0, *other & bit != 0);
        *wanted |= bit;
        if present {
            self.wasm().local_get(local);
            return;
        }
        let other = if convertible { self.local(slot, !float) } else { 0 };
        let mut wasm = self.wasm();
        match (convertible, float) {
            (true, true) => wasm.local_get(other).f64_reinterpret_i64(),
            (true, false) => wasm.local_get(other).i64_reinterpret_f64(),
            (false, true) => wasm.i32_const(0).f64_load(home),
            (false, false) => wasm.i32_const(0).i64_load(home),
        };
        wasm.local_tee(local);
    }

    /// The type in which a value can be had without converting it.
    pub fn cheapest_type(&self, value: Value) -> Type {
        match value {
            Value::Slot(slot) if (self.state.floats & !self.state.words) >> slot & 1 == 1 => {
                Type::Float(Width::W64)
            }
            _ => Type::Integer(Width::W64),
        }
    }

    /// Pops a value into a slot.
    pub fn set(&mut self, slot: Slot, given: Type) {
        let float = given == Type::Float(Width::W64);
        let local = self.local(slot, float);
        let mut wasm = self.wasm();
        match given {
            Type::Integer(Width::W32) => wasm.i64_extend_i32_u(),
            Type::Float(Width::W32) => wasm.i32_reinterpret_f32().i64_extend_i32_u(),
            _ => &mut wasm,
        }
        .local_set(local);
        self.state.forget(1 << slot);
        *if float { &mut self.state.floats } else { &mut self.state.words } |= 1 << slot;
        self.state.unsaved |= 1 << slot & REGISTERS;
    }

    /// Brings registers into their locals.
    pub fn preload(&mut self, words: u128, floats: u128) {
        for (set, float) in
            [(words & !self.state.words, false), (floats & !self.state.floats, true)]
        {
            for slot in members(set) {
                self.get_slot(slot, float);
                self.wasm().drop();
            }
        }
    }

    /// Makes the next instruction a checkpoint.
    pub fn save(&mut self) {
        for slot in members(std::mem::take(&mut self.state.unsaved)) {
            self.wasm().i32_const(0);
            self.store_word(Value::Slot(slot), self.home(slot));
        }
        (self.state.checkpoint, self.state.has_loaded) = (None, false);
    }

    /// Stores all 64 bits of a value at the address on the stack.
    pub fn store_word(&mut self, value: Value, place: MemArg) {
        let kind = self.cheapest_type(value);
        self.get(value, kind);
        match kind {
            Type::Float(_) => self.wasm().f64_store(place),
            Type::Integer(_) => self.wasm().i64_store(place),
        };
    }

    /// Pushes the fuel, less an amount.
    pub fn fuel_less(&mut self, amount: i64) -> InstructionSink<'_> {
        self.wasm().local_get(FUEL);
        if amount != 0 {
            self.wasm().i64_const(amount).i64_sub();
        }
        self.wasm()
    }

    /// Charges the fuel, so that the given debt remains.
    pub fn settle(&mut self, debt: i64) {
        let amount = std::mem::replace(&mut self.state.debt, debt) - debt;
        if amount != 0 {
            self.fuel_less(amount).local_set(FUEL);
        }
    }

    /// Returns to the interpreter at the checkpoint, or at `next` if that is the checkpoint.
    pub fn leave(&mut self, next: u64) {
        let (address, steps_since) = self.state.checkpoint.unwrap_or((next, 0));
        self.fuel_less(self.state.debt - steps_since + ((address as i64 + 1) << 32)).return_();
    }

    /// Gives up unless an address is in the text, and leaves its offset there in [`SCRATCH_WORD`].
    pub fn check_target(&mut self, address: Value) {
        let text = &self.target.layout.text;
        self.word(address).i64_const(text.start as i64).i64_sub().local_tee(SCRATCH_WORD);
        self.wasm().i64_const((text.end - text.start) as i64).i64_ge_u();
        self.give_up_if();
    }

    /// Completes a computed jump, and returns to the controller at its target.
    pub fn leave_through(&mut self, target: Value) {
        self.check_target(target);
        self.save();
        self.fuel_less(self.state.debt + (1 << 32));
        self.word(target).i64_const(32).i64_shl().i64_sub().return_();
    }

    /// Tells the engine whether the next instruction, which is a branch, is likely to be taken.
    pub fn hint(&mut self, likely: Option<bool>) -> InstructionSink<'_> {
        let branch_func_offset = self.code.len() as u32;
        self.hints.extend(
            likely.map(|it| BranchHint { branch_func_offset, branch_hint_value: it.into() }),
        );
        self.wasm()
    }

    pub fn if_unlikely(&mut self) {
        self.hint(Some(false)).if_(BlockType::Empty);
    }

    /// Gives up the current instruction if the condition on the stack holds.
    pub fn give_up_if(&mut self) {
        self.if_unlikely();
        self.leave(0);
        self.wasm().end();
    }
}
