//! What a program costs, with exception handling's share set apart.

use crate::diagnostics::Role;
use crate::toolchain::Binary;
use serde::Serialize;
use std::fmt;

/// Counts are `f64` so that they cross to JavaScript as numbers; they are exact below 2^53.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Share {
    pub total: f64,
    /// The part of the total that is there for exceptions.
    pub exceptions: f64,
}

impl Share {
    fn add(&mut self, amount: f64, role: Role) {
        self.total += amount;
        if role == Role::ExceptionHandling {
            self.exceptions += amount;
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    /// The program's own code.
    pub code_bytes: Share,
    /// The code of the runtime that it links.
    pub runtime_bytes: Share,
    /// The unwinder's tables for the program's own code.
    pub table_bytes: u32,
    /// Executed, in the program and the runtime together.
    pub instructions: Share,
}

impl Stats {
    /// `executions` says how often the instruction at each offset in the binary ran.
    pub fn new(binary: &Binary, executions: impl IntoIterator<Item = (u32, u64)>) -> Stats {
        let mut stats = Stats::default();
        let lines = binary.lines();
        let ends = lines.iter().skip(1).map(|next| next.offset).chain([binary.text.len() as u32]);
        for (line, end) in lines.iter().zip(ends) {
            let is_runtime =
                binary.function_at(line.offset).is_some_and(|function| function.library);
            let share = if is_runtime { &mut stats.runtime_bytes } else { &mut stats.code_bytes };
            share.add((end - line.offset).into(), line.role);
        }
        let tables = binary.sections.iter().filter(|section| section.table && !section.library);
        stats.table_bytes = tables.map(|section| section.range.len() as u32).sum();
        for (offset, count) in executions {
            stats
                .instructions
                .add(count as f64, binary.line_at(offset).map_or(Role::Program, |it| it.role));
        }
        stats
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tables = Share { total: self.table_bytes.into(), exceptions: self.table_bytes.into() };
        writeln!(out, "{:<24}{:>14}{:>20}", "", "total", "exception handling")?;
        let rows = [
            ("code size (bytes)", self.code_bytes),
            ("table size (bytes)", tables),
            ("runtime code (bytes)", self.runtime_bytes),
            ("instructions executed", self.instructions),
        ];
        rows.iter().try_for_each(|(name, it)| {
            writeln!(out, "{name:<24}{:>14}{:>20}", it.total, it.exceptions)
        })
    }
}
