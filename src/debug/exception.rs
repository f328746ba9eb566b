//! What exception handling has under way: the exception in flight, the flags scheme's globals, and
//! the `finally` blocks that are running or still to run.

use super::c_values::integer;
use super::frames::Call;
use super::functions::source_name;
use super::python_values::OBJECT;
use super::reader::{Reader, UNREADABLE, quoted, register_name};
use super::sites::{Flow, flow, lower};
use super::{Cell, ExceptionView, FinallyView, Thrown};
use crate::codegen::vcpu::pinned_register;
use crate::exceptions::Payload;
use crate::ir::{FinallyRegion, Pinned, RAISED_FLAG, Scheme, Type};
use crate::isa::semantics::{MicroOp, Value};

const RETURN_FLAG: &str = ".return_label_set";
/// The named exception that carries every Python exception.
const PYTHON_EXCEPTION: &str = "PyError";
/// The values of a `pending_action` slot. Larger ones are a `return` or a jump.
const GO_ON: u64 = 0;
const RAISE: u64 = 1;
const MOST_FINALLY_BLOCKS: usize = 50;
const LONGEST_LOOK_AHEAD: usize = 50;

impl Reader<'_> {
    fn scheme(&self) -> Option<Scheme> {
        let name = self.program.binary.scheme.as_deref()?;
        Scheme::ALL.into_iter().find(|scheme| scheme.name() == name)
    }

    /// Nothing unless an exception or a `finally` is at work.
    pub fn exception(&self, calls: &[Call]) -> Option<ExceptionView> {
        let scheme = self.scheme()?;
        let (in_flight, flags, unwinder) = match scheme {
            Scheme::Flags => (self.raised(), self.flags(), None),
            Scheme::Tables => (self.unwinding(), Vec::new(), self.unwinder()),
        };
        let blocks = calls.iter().flat_map(|call| self.finally_blocks(call));
        let finally_blocks: Vec<_> = blocks.take(MOST_FINALLY_BLOCKS).collect();
        let is_at_work =
            in_flight.is_some() || self.is_set(RETURN_FLAG) || !finally_blocks.is_empty();
        is_at_work.then_some(ExceptionView { scheme, in_flight, flags, unwinder, finally_blocks })
    }

    fn is_set(&self, flag: &str) -> bool {
        self.address_of(flag).and_then(|address| self.word(address, 0)).is_some_and(|it| it != 0)
    }

    /// Whether the flag is up, or the next instruction raises it.
    fn is_raising(&self) -> bool {
        let store = self.sites.throws.iter().find(|it| it.0 == self.offset(self.machine.pc()));
        self.is_set(RAISED_FLAG) || store.is_some_and(|&(_, stored)| self.register(stored) != 0)
    }

    fn pinned(&self, global: Pinned) -> u64 {
        self.register(pinned_register(global))
    }

    fn raised(&self) -> Option<Thrown> {
        let (descriptor, word) =
            (self.pinned(Pinned::ExceptionName), self.pinned(Pinned::ExceptionValue));
        self.thrown(descriptor, word).filter(|_| self.is_raising())
    }

    /// Each flag, and the two registers that mean something while it is set.
    fn flags(&self) -> Vec<Cell> {
        let flag = |name: &str| Cell {
            name: name.to_owned(),
            address: self.address_of(name).unwrap_or(0) as u32,
            text: u8::from(self.is_set(name)).to_string(),
            ..Cell::default()
        };
        let register = |name: &str, global, text: &dyn Fn(u64) -> String| Cell {
            name: name.to_owned(),
            type_name: register_name(pinned_register(global)),
            text: text(self.pinned(global)),
            ..Cell::default()
        };
        let raw = |word| self.word_text(word);
        let mut cells = vec![flag(RAISED_FLAG)];
        if self.is_raising() {
            let name =
                |descriptor| self.descriptor(descriptor).map_or(UNREADABLE.to_owned(), |it| it.0);
            cells.push(register(".exception_name", Pinned::ExceptionName, &name));
            cells.push(register(".exception_value", Pinned::ExceptionValue, &raw));
        }
        cells.push(flag(RETURN_FLAG));
        if self.is_set(RETURN_FLAG) {
            cells.push(register(".return_label", Pinned::ReturnLabel, &raw));
            cells.push(register(".return_value", Pinned::ReturnValue, &raw));
        }
        cells
    }

    /// A descriptor's name, and the letter after it, which says what the exception's word holds.
    pub fn descriptor(&self, descriptor: u64) -> Option<(String, u8)> {
        let address =
            if self.scheme()? == Scheme::Tables { self.word(descriptor, 1)? } else { descriptor };
        let name = self.c_string(address)?;
        let letter = self.unsigned(address + name.len() as u64 + 1, 1)?;
        Some((name, letter as u8))
    }

    pub fn thrown(&self, descriptor: u64, word: u64) -> Option<Thrown> {
        let (name, letter) = self.descriptor(descriptor)?;
        if let Some(class) = self.python_type(OBJECT, word).filter(|_| name == PYTHON_EXCEPTION) {
            return Some(Thrown { name: class, value: self.python_text(OBJECT, word, 0) });
        }
        let value = match (name.as_str(), self.c_string(word)) {
            (_, Some(text)) if letter == Payload::Text as u8 => quoted(&text, '"'),
            _ if letter == Payload::Boxed as u8 => format!("a copy at {word:#x}"),
            ("double", _) => format!("{:?}", f64::from_bits(word)),
            ("float", _) => format!("{:?}", f32::from_bits(word as u32)),
            _ => (word as i64).to_string(),
        };
        Some(Thrown { name, value })
    }

    fn finally_blocks(&self, call: &Call) -> Vec<FinallyView> {
        let regions = call.compiled.iter().flat_map(|compiled| &compiled.function.finally_regions);
        let mut regions: Vec<_> =
            regions.filter(|it| call.is_in(it.guarded) || call.is_in(it.body)).collect();
        regions.sort_by_key(|region| region.body.end);
        if let Some(next) = self.next_finally(call, &regions) {
            regions.retain(|region| region.body.end >= next || call.is_in(region.body));
        }
        let views = regions.into_iter().map(|region| {
            let running = call.is_in(region.body);
            FinallyView {
                function: source_name(call.name),
                span: region.body,
                line: self.program.files.line(region.body),
                running,
                pending: running.then(|| self.pending(call, region)).flatten(),
            }
        });
        views.collect()
    }

    /// A `return` comes back to its own line after each `finally`, so the source does not tell which
    /// of them have run. The code does, as far as it runs straight: this gives the end of the block
    /// that it enters next, or the largest offset if it leaves the function first.
    fn next_finally(&self, call: &Call, regions: &[&FinallyRegion]) -> Option<u32> {
        let (isa, binary) = (&self.program.isa, &self.program.binary);
        let waiting = || regions.iter().filter(|region| !call.is_in(region.body));
        waiting().next()?;
        let mut offset = call.next;
        for _ in 0..LONGEST_LOOK_AHEAD {
            let span = binary.line_at(offset)?.span;
            if let Some(entered) = waiting().find(|region| region.body.contains(span)) {
                return Some(entered.body.end);
            }
            let (length, ops) = lower(isa, binary, offset)?;
            offset = match (flow(&ops), ops.last()) {
                (Flow::Return, _) => return Some(u32::MAX),
                (Flow::Away, Some(&MicroOp::Jump { target: Value::Constant(target) })) => {
                    target as u32
                }
                (Flow::Away, _) | (_, Some(MicroOp::Branch { .. })) => return None,
                _ => offset + length,
            };
        }
        None
    }

    /// What a running `finally` block has kept in its frame. The optimiser may have moved it out.
    fn pending(&self, call: &Call, region: &FinallyRegion) -> Option<String> {
        let (compiled, base) = (call.compiled?, call.frame_pointer?);
        let slot = |name: &str| {
            let name = format!("{name}{}", region.number);
            let slot = compiled.layout.slots.iter().find(|slot| slot.name == name)?;
            Some(base.wrapping_add_signed(slot.offset.into()))
        };
        let word = |name| self.word(slot(name)?, 0);
        match (word("pending_action"), word("pending_label_set")) {
            (None, None) => None,
            (Some(RAISE), _) => {
                let thrown = match word("pending_unwind") {
                    Some(exception) => self.unwinder_exception(exception),
                    None => self.thrown(word("pending_descriptor")?, word("pending_word")?),
                }?;
                let is_named_by_value = thrown.value.starts_with(&thrown.name);
                Some(if is_named_by_value {
                    format!("raise {}", thrown.value)
                } else {
                    format!("throw {} {}", thrown.name, thrown.value)
                })
            }
            (None | Some(GO_ON), None | Some(0)) => Some("go on".to_owned()),
            _ => {
                let ty = compiled.module.signature(compiled.function.symbol).result;
                let kept = slot("pending_value").or(slot("pending_return_value"));
                let value = kept.and_then(|address| self.returned(ty, address));
                Some(value.map_or("return or jump".to_owned(), |value| format!("return {value}")))
            }
        }
    }

    /// A function's result, of which only the IR type is known.
    fn returned(&self, ty: Type, address: u64) -> Option<String> {
        let word = self.word(address, 0)?;
        Some(match ty {
            Type::DYNAMIC => self.python_text(word as u8, self.word(address, 1)?, 0),
            Type::F32 => format!("{:?}", f32::from_bits(word as u32)),
            Type::F64 => format!("{:?}", f64::from_bits(word)),
            Type::PTR => format!("{word:#x}"),
            _ if ty.is_integer() => integer(word, 8 * ty.bytes() as u32, true),
            _ => return None,
        })
    }
}
