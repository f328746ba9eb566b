//! The controller hands the processor to one engine after another until the fuel is spent.
//!
//! Translated code runs where there is some, the interpreter runs whole blocks, and the stepper takes
//! the single instructions that they leave: ports, faults, breakpoints and the last few of the fuel.

use super::interpreter::Stop;
use super::{Alu, Machine, Status};

impl Machine {
    /// Runs at most `fuel` instructions. It stops on arriving at a breakpoint, so calling it again
    /// goes on from there.
    pub fn run(&mut self, fuel: u64) -> Status {
        let end = self.cpu.steps.saturating_add(fuel);
        loop {
            let status = self.run_until(end.min(self.next_snapshot_step()));
            self.record();
            if status != Status::Paused || self.cpu.steps == end || self.must_drain() {
                return status;
            }
        }
    }

    /// Replaces the addresses at which [`Machine::run`] stops.
    pub fn set_breakpoints(&mut self, addresses: impl IntoIterator<Item = u64>) {
        let breakpoints = addresses.into_iter().collect();
        if breakpoints != self.code.breakpoints {
            self.code.breakpoints = breakpoints;
            self.interpreter.forget(&self.code);
            self.forget_translations();
        }
    }

    fn run_until(&mut self, end: u64) -> Status {
        let start = self.cpu.steps;
        let mut stop = Stop::Stepper;
        loop {
            if let Some(status) = self.os.exit_status {
                return Status::Finished(status);
            } else if self.cpu.steps > start && self.code.breakpoints.contains(&self.cpu.pc) {
                return Status::Breakpoint;
            } else if self.cpu.steps == end || self.must_drain() {
                return Status::Paused;
            }
            stop = match stop {
                Stop::Stepper => match self.step() {
                    Err(status) => return status,
                    Ok(()) if self.alu == Alu::Serial => Stop::Stepper,
                    Ok(()) => Stop::Interpreter,
                },
                Stop::Interpreter => self.interpret(end),
                Stop::Translated => self.run_translated(end),
            };
        }
    }

    /// A recording machine keeps its own output, so it never waits for the caller to take it.
    pub(super) fn must_drain(&self) -> bool {
        self.history.is_none() && self.os.output.is_full()
    }
}
