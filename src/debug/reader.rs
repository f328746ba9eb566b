//! Reads a paused machine. Any word in it may be garbage, so every read can fail, and every walk
//! over its data is cut short.

use super::functions::Functions;
use super::heap::{Block, Reached};
use super::sites::Sites;
use super::{Cell, Debugger};
use crate::isa::semantics::slot;
use crate::machine::Machine;
use crate::pipeline::Program;

use rustc_hash::FxHashSet;
use std::cell::OnceCell;

/// How many cells one state may have, and how many of them one array or object.
const MOST_CELLS: usize = 4000;
const MOST_PARTS: u64 = 100;
/// How many bytes of a string are shown, and about how long a summary may get.
const LONGEST_STRING: u64 = 200;
const LONGEST_SUMMARY: usize = 60;

pub const ELLIPSIS: &str = "…";
pub const UNREADABLE: &str = "?";

pub struct Reader<'a> {
    pub program: &'a Program,
    pub machine: &'a Machine,
    pub functions: &'a Functions,
    pub sites: &'a Sites,
    /// Where the stack began.
    pub first_stack_pointer: u64,
    /// The heap objects that arrows have led to, and their addresses.
    pub reached: Vec<Reached<'a>>,
    pub seen: FxHashSet<u64>,
    pub blocks: OnceCell<Vec<Block>>,
    cells_left: usize,
}

impl<'a> Reader<'a> {
    pub fn new(debugger: &'a Debugger) -> Self {
        let Debugger {
            ref program,
            ref machine,
            ref functions,
            ref sites,
            first_stack_pointer,
            ..
        } = *debugger;
        let (reached, seen, blocks) = Default::default();
        Reader {
            program,
            machine,
            functions,
            sites,
            first_stack_pointer,
            reached,
            seen,
            blocks,
            cells_left: MOST_CELLS,
        }
    }

    /// An address as an offset in the binary; past its end if it is outside.
    pub fn offset(&self, address: u64) -> u32 {
        address.wrapping_sub(self.machine.load_address()).try_into().unwrap_or(u32::MAX)
    }

    pub fn address_of(&self, symbol: &str) -> Option<u64> {
        self.program
            .binary
            .symbol(symbol)
            .map(|offset| self.machine.load_address() + u64::from(offset))
    }

    pub fn register(&self, number: u8) -> u64 {
        self.machine.registers()[usize::from(number)]
    }

    /// An unsigned number of at most 8 bytes.
    pub fn unsigned(&self, address: u64, bytes: u64) -> Option<u64> {
        let bytes = self.machine.read(address, bytes.min(8))?;
        Some(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    /// The word at `index` in the structure at `address`.
    pub fn word(&self, address: u64, index: u64) -> Option<u64> {
        self.unsigned(address.wrapping_add(index.wrapping_mul(8)), 8)
    }

    /// The text at `address`: `length` bytes of it, or with `ends_at_zero` perhaps fewer.
    pub fn text(&self, address: u64, length: u64, ends_at_zero: bool) -> Option<String> {
        self.machine.read(address, length.min(1))?;
        let bytes =
            (0..length.min(LONGEST_STRING)).map_while(|index| self.unsigned(address + index, 1));
        let bytes: Vec<u8> =
            bytes.map(|byte| byte as u8).take_while(|&byte| byte != 0 || !ends_at_zero).collect();
        let is_cut = bytes.len() as u64 == LONGEST_STRING && length > LONGEST_STRING;
        Some(String::from_utf8_lossy(&bytes).into_owned() + if is_cut { ELLIPSIS } else { "" })
    }

    pub fn c_string(&self, address: u64) -> Option<String> {
        self.text(address, u64::MAX, true)
    }

    /// Reads one variable, leaving room for the others however large it is.
    pub fn sparingly(&mut self, read: impl FnOnce(&mut Self) -> Cell) -> Cell {
        let reserved = self.cells_left - self.cells_left / 6;
        self.cells_left -= reserved;
        let cell = read(self);
        self.cells_left += reserved;
        cell
    }

    /// The cells that `part` makes for `0..count`, as far as there is room. It may skip an index.
    pub fn parts(
        &mut self,
        count: u64,
        mut part: impl FnMut(&mut Self, u64) -> Option<Cell>,
    ) -> Vec<Cell> {
        let mut cells = Vec::new();
        for index in 0..count {
            if cells.len() as u64 == MOST_PARTS || index == MOST_PARTS * 100 || self.cells_left == 0
            {
                cells.push(Cell {
                    name: ELLIPSIS.into(),
                    text: ELLIPSIS.into(),
                    ..Cell::default()
                });
                break;
            }
            let Some(cell) = part(self, index) else { continue };
            self.cells_left = self.cells_left.saturating_sub(1);
            cells.push(cell);
        }
        cells
    }
}

/// Joins texts between brackets, and leaves out those past the length of a summary.
pub fn summary(open: &str, texts: impl IntoIterator<Item = String>, close: &str) -> String {
    let mut summary = open.to_owned();
    for (index, text) in texts.into_iter().enumerate() {
        summary += if index == 0 { "" } else { ", " };
        if summary.len() > LONGEST_SUMMARY {
            summary += ELLIPSIS;
            break;
        }
        summary += &text;
    }
    summary + close
}

/// Text between quotes, with escapes for what would not show.
pub fn quoted(text: &str, quote: char) -> String {
    let escaped = text.chars().map(|character| match character {
        '\n' | '\t' | '\r' | '\\' => character.escape_default().to_string(),
        _ if character == quote => format!("\\{quote}"),
        _ if character.is_control() => format!("\\x{:02x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("{quote}{}{quote}", escaped.collect::<String>())
}

pub fn register_name(number: u8) -> String {
    match number {
        slot::RA => "RA".into(),
        slot::FP => "FP".into(),
        slot::SP => "SP".into(),
        slot::CARRY => "CARRY".into(),
        slot::HIGH => "HIGH".into(),
        _ => format!("R{number}"),
    }
}
