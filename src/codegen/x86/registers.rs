//! The registers of x86-64, and System V's use of them. The float registers follow the others.

use crate::codegen::target::{Bank, Register, RegisterSet, SystemV, Target};
use std::fmt::{self, Display};

// These four and the last two float registers are never allocated, so that any instruction may
// use them: for operands in memory, and because division and shifts insist on them.
pub const RAX: Register = Register(0);
pub const RCX: Register = Register(1);
pub const RDX: Register = Register(2);
pub const R11: Register = Register(11);
pub const XMM14: Register = Register(30);
pub const XMM15: Register = Register(31);

const RBX: Register = Register(3);
const RSP: Register = Register(4);
pub const RBP: Register = Register(5);
const RSI: Register = Register(6);
const RDI: Register = Register(7);
const FIRST_FLOAT: u8 = 16;

pub fn target() -> Target {
    let callee_saved = RegisterSet::range(12..16) | [RBX].into_iter().collect();
    let floats = Bank {
        allocatable: RegisterSet::range(FIRST_FLOAT..XMM14.0),
        arguments: (FIRST_FLOAT..FIRST_FLOAT + 8).map(Register).collect(),
        results: [Register(FIRST_FLOAT), Register(FIRST_FLOAT + 1)],
    };
    Target {
        words: Bank {
            allocatable: RegisterSet::range(RSI.0..R11.0) | callee_saved,
            arguments: vec![RDI, RSI, RDX, RCX, Register(8), Register(9)],
            results: [RAX, RDX],
        },
        system_v: Some(SystemV { floats, float_count: RAX }),
        callee_saved,
        stack_pointer: RSP,
        call_address: Register(10),
        spare: R11,
        pinned: [14, 12, 15, 13].map(Register),
        name_of: |register| name(register, 64).to_string(),
        is_tuned: false,
    }
}

pub fn is_float(register: Register) -> bool {
    register.0 >= FIRST_FLOAT
}

/// The name of a register's low `bits`.
pub fn name(register: Register, bits: u8) -> impl Display {
    const STEMS: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
    let Register(number) = register;
    fmt::from_fn(move |out| match (STEMS.get(usize::from(number)), bits) {
        _ if is_float(register) => write!(out, "%xmm{}", number - FIRST_FLOAT),
        (Some(stem), 8) => write!(out, "%{}l", stem.trim_end_matches('x')),
        (Some(stem), 16) => write!(out, "%{stem}"),
        (Some(stem), 32) => write!(out, "%e{stem}"),
        (Some(stem), _) => write!(out, "%r{stem}"),
        (None, 8) => write!(out, "%r{number}b"),
        (None, 16) => write!(out, "%r{number}w"),
        (None, 32) => write!(out, "%r{number}d"),
        (None, _) => write!(out, "%r{number}"),
    })
}

/// The letter that ends the name of an integer instruction.
pub fn suffix(bits: u8) -> char {
    match bits {
        8 => 'b',
        16 => 'w',
        32 => 'l',
        _ => 'q',
    }
}
