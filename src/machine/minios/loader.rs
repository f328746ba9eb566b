//! Places a binary in memory at any address, and sets up its stack and arguments.

use super::PORTS;
use crate::diagnostics::Diagnostic;
use crate::diagnostics::limits::GUEST_MEMORY_BYTES;
use crate::isa::semantics::slot;
use crate::machine::memory::{Layout, Memory, SLACK};
use crate::machine::{Cpu, Options};
use crate::toolchain::{Binary, Segment};

/// Address 0 must stay null, and the whole of memory must fit below the ports.
const LOAD_ADDRESSES: std::ops::RangeInclusive<u64> = 1..=PORTS.start - GUEST_MEMORY_BYTES - SLACK;
const MAX_ARGUMENT_BYTES: usize = 2 << 20;

pub(in crate::machine) fn load(
    binary: &Binary,
    options: &Options,
) -> Result<(Cpu, Memory), Diagnostic> {
    let base = options.load_address;
    if !LOAD_ADDRESSES.contains(&base) {
        return Err(Diagnostic::error(format!("a program cannot be loaded at address {base:#x}"))
            .hint(format!(
                "choose from 1 to {:#x}: 0 is the null pointer, and the ports lie above",
                LOAD_ADDRESSES.end()
            )));
    }
    let place = |segment| {
        let range = binary.segment(segment);
        base + u64::from(range.start)..base + u64::from(range.end)
    };
    let (constants, data) =
        (place(Segment::Rodata), place(Segment::Data).start..place(Segment::Bss).end);
    let heap_start = data.end.next_multiple_of(16);
    if heap_start - base > GUEST_MEMORY_BYTES {
        return Err(Diagnostic::error("the program does not fit in memory")
            .hint(format!("the limit is {} MB, stack included", GUEST_MEMORY_BYTES >> 20)));
    }
    let (text, stack) = (place(Segment::Text), constants.end..data.start);
    let mut memory =
        Memory::new(Layout { text, constants, stack, data, heap: heap_start..heap_start });
    for segment in [Segment::Text, Segment::Rodata, Segment::Data] {
        let (offset, bytes) =
            (binary.segment(segment).start as usize, binary.relocated(segment, base));
        memory.bytes[offset..][..bytes.len()].copy_from_slice(&bytes);
    }

    let array = push_arguments(&mut memory, &options.arguments).ok_or_else(|| {
        Diagnostic::error(format!(
            "the program's arguments pass the limit of {} MB",
            MAX_ARGUMENT_BYTES >> 20
        ))
    })?;
    let pc = base + u64::from(binary.entry);
    let mut cpu = Cpu { slots: [0; 256], pc, steps: 0, previous_pc: pc };
    cpu.slots[1] = options.arguments.len() as u64;
    cpu.slots[2] = array;
    cpu.slots[usize::from(slot::SP)] = array;
    Ok((cpu, memory))
}

/// Puts the strings at the top of the stack and their array below them. Returns the array's address.
fn push_arguments(memory: &mut Memory, arguments: &[String]) -> Option<u64> {
    let text_bytes: usize = arguments.iter().map(|argument| argument.len() + 1).sum();
    // The array ends in a null, and an empty environment follows it.
    let array_bytes = 8 * (arguments.len() + 2);
    if text_bytes + array_bytes > MAX_ARGUMENT_BYTES {
        return None;
    }
    let mut string = memory.layout.stack.end - text_bytes as u64;
    let array = (string - array_bytes as u64) / 16 * 16;
    for (entry, argument) in (array..).step_by(8).zip(arguments) {
        memory.store(entry, 8, string).ok()?;
        memory.write(string, argument.len() as u64).ok()?.copy_from_slice(argument.as_bytes());
        string += argument.len() as u64 + 1;
    }
    Some(array)
}
