//! Why a program was stopped, said so that a beginner knows where to look.

use super::Caller;
use super::memory::Layout;
use crate::diagnostics::limits::GUEST_STACK_BYTES;
use crate::diagnostics::{Diagnostic, Files, printable, render};
use std::fmt::Write;

/// An address this close to zero is taken for a null pointer plus an offset.
const NULL_REACH: u64 = 0x1_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    NullPointer {
        access: Access,
        address: u64,
    },
    Unmapped {
        access: Access,
        address: u64,
    },
    WriteToCode {
        address: u64,
    },
    WriteToConstant {
        address: u64,
    },
    StackOverflow,
    DivisionByZero,
    /// A jump, call or return to an address that holds no code.
    BadJump {
        target: u64,
        is_return: bool,
    },
    RanOffTheEnd,
    UnknownInstruction {
        word: u64,
    },
    /// The description gives this instruction no `S` line.
    NoMeaning {
        mnemonic: String,
    },
    Trap,
    UnknownService {
        number: u64,
    },
    /// The program's own library found something wrong.
    Reported {
        message: String,
        exit_status: u8,
    },
}

impl FaultKind {
    /// Finds the likely cause of a failed access.
    pub(super) fn refine(self, layout: &Layout, stack_pointer: u64) -> FaultKind {
        let FaultKind::Unmapped { access, address } = self else { return self };
        let stack_left = (stack_pointer as i64).saturating_sub(layout.stack.start as i64);
        let pushing = stack_left < 4096 && stack_pointer.wrapping_sub(address) <= 4096;
        if stack_left < 0 || pushing {
            FaultKind::StackOverflow
        } else if layout.text.contains(&address) {
            FaultKind::WriteToCode { address }
        } else if (layout.text.end..layout.stack.start).contains(&address) {
            FaultKind::WriteToConstant { address }
        } else if (address as i64).unsigned_abs() < NULL_REACH.min(layout.text.start) {
            FaultKind::NullPointer { access, address }
        } else {
            self
        }
    }

    /// The title, what to say at the source line, and a hint.
    fn explain(&self) -> (String, String, &'static str) {
        let verb = |access: &Access| if *access == Access::Read { "reads" } else { "writes" };
        match self {
            Self::NullPointer { access, address } => (
                "null pointer".into(),
                format!("this {} address {}", verb(access), *address as i64),
                "a pointer is NULL here: check it before using it, or find where it should be set",
            ),
            Self::Unmapped { access, address } => (
                "invalid memory access".into(),
                format!("this {} address {address:#x}, outside the program's memory", verb(access)),
                "look for an index out of range, or a pointer that was never set",
            ),
            Self::WriteToCode { address } => (
                "write to read-only memory".into(),
                format!("this writes address {address:#x}, which is among the program's code"),
                "check the pointer; in assembly, put variables after `.data`",
            ),
            Self::WriteToConstant { address } => (
                "write to a string literal or other read-only data".into(),
                format!("this writes address {address:#x}, which holds a constant"),
                "to change a string, keep it in an array: `char text[] = \"...\";`",
            ),
            Self::StackOverflow => (
                "stack overflow".into(),
                format!("the {} MB of stack ran out here", GUEST_STACK_BYTES >> 20),
                "look for recursion that never reaches its base case, or a huge local array",
            ),
            Self::DivisionByZero => {
                ("division by zero".into(), "the divisor is 0".into(), "test the divisor first")
            }
            Self::BadJump { target, is_return: true } => (
                "return to an address that holds no code".into(),
                format!("this returns to {target:#x}"),
                "the return address was never set, or was overwritten, as by overrunning a local array",
            ),
            Self::BadJump { target: 0, .. } => (
                "call or jump through a null pointer".into(),
                "this goes to address 0".into(),
                "a function pointer is NULL here",
            ),
            Self::BadJump { target, .. } => (
                "jump to an address that holds no code".into(),
                format!("this goes to {target:#x}"),
                "only `.text` can be run",
            ),
            Self::RanOffTheEnd => (
                "the program ran off the end of `.text`".into(),
                "nothing follows this instruction".into(),
                "end the program with `EXIT 0`",
            ),
            Self::UnknownInstruction { word } => (
                "bad instruction".into(),
                format!("the word {word:#010x} is no instruction"),
                "data may have been run as code: put it after `.data`, or jump over it",
            ),
            Self::NoMeaning { mnemonic } => (
                format!("the instruction `{mnemonic}` has no meaning"),
                "it can be assembled, but not run".into(),
                "give it an `S` line in the description",
            ),
            Self::Trap => (
                "trap".into(),
                "this place should never be reached".into(),
                "in C, a `noreturn` function may have returned",
            ),
            Self::UnknownService { number } => (
                format!("MiniOS has no service {number}"),
                "requested here".into(),
                "the first word of a request is the number of a service",
            ),
            Self::Reported { message, .. } => {
                (message.clone(), "the program stopped here".into(), "")
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// Innermost first. A long one lacks its middle.
    pub backtrace: Vec<Caller>,
}

impl Fault {
    /// The status that a shell shows for the same failure in a native program.
    pub fn exit_status(&self) -> u8 {
        use FaultKind::*;
        match self.kind {
            Reported { exit_status, .. } => exit_status,
            UnknownInstruction { .. } | NoMeaning { .. } | Trap | UnknownService { .. } => 132,
            DivisionByZero => 136,
            _ => 139,
        }
    }

    /// The message, placed at the innermost line that the user wrote.
    pub fn diagnostic(&self) -> Diagnostic {
        let (title, mut label, hint) = self.kind.explain();
        let place = self.backtrace.iter().position(|caller| !caller.span.is_none());
        let Some(place) = place else {
            let reported = matches!(self.kind, FaultKind::Reported { .. });
            let title = if reported { title } else { format!("{title}: {label}") };
            return with_hint(Diagnostic::error(title), hint);
        };
        if let Some(callee) = place.checked_sub(1).map(|index| &self.backtrace[index].function)
            && !callee.is_empty()
            && !callee.starts_with('_')
        {
            label += &format!(", inside `{callee}`");
        }
        with_hint(Diagnostic::error(title).label(self.backtrace[place].span, label), hint)
    }

    /// The backtrace, a line for each call.
    pub fn backtrace_text(&self) -> String {
        let mut text = String::from("Backtrace, innermost call first:\n");
        for caller in &self.backtrace {
            let _ = writeln!(text, "{}", printable(&format!("  {caller}")));
            if caller.omitted_after > 0 {
                let _ = writeln!(text, "  ... {} more calls ...", caller.omitted_after);
            }
        }
        text
    }

    /// The message, with its source line if `files` has it, and the backtrace.
    pub fn report(&self, files: &Files, colour: bool) -> String {
        let mut located = self.clone();
        for caller in &mut located.backtrace {
            if files.get(caller.span.file).is_none_or(|file| file.name != caller.file) {
                caller.span = Default::default();
            }
        }
        render(&[located.diagnostic()], files, colour) + &self.backtrace_text()
    }
}

fn with_hint(diagnostic: Diagnostic, hint: &str) -> Diagnostic {
    if hint.is_empty() { diagnostic } else { diagnostic.hint(hint) }
}
