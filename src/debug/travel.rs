//! Drives the machine along a route, some fuel at a time.
//!
//! Forward, that is just running. Backward, the machine returns to an earlier step and runs up to
//! the present, noting its visits, which are then judged last first. If none ends the command, the
//! same is done for an earlier and longer stretch.

use super::route::{Arrival, CallCounter, Route, Visit};
use super::sites::Sites;
use super::{Breakpoint, Command, Progress};
use crate::machine::{Machine, Status};
use std::collections::VecDeque;

/// What stopping at a point costs, counted in instructions.
const FUEL_PER_VISIT: u64 = 50;
const FIRST_STRETCH: u64 = 1 << 14;
/// How many of a stretch's visits are kept. Earlier ones are left to the next stretch.
const MOST_VISITS: usize = 1 << 17;

enum Phase {
    Forward,
    /// Returning to the start of the stretch.
    Rewinding,
    /// Running through the stretch.
    Scanning,
    Arriving(Arrival),
}

pub struct Travel {
    route: Route,
    phase: Phase,
    /// The step at which the command began.
    origin: u64,
    /// How far back it may go.
    first_step: u64,
    is_backward: bool,
    /// The stretch ends at the earliest visit judged so far, and at that visit's depth.
    end: u64,
    end_depth: i64,
    length: u64,
    visits: VecDeque<Visit>,
}

impl Travel {
    pub fn new(command: Command, route: Route, machine: &Machine, first_step: u64) -> Travel {
        let origin = machine.steps();
        let (phase, is_backward) = match command {
            Command::GoTo { step } => (Phase::Arriving((step, Progress::Paused)), step < origin),
            Command::Step { backward, .. }
            | Command::Continue { backward }
            | Command::NextThrow { backward } => {
                (if backward { Phase::Rewinding } else { Phase::Forward }, backward)
            }
        };
        Travel {
            phase,
            origin,
            first_step: first_step.min(origin),
            is_backward,
            end: origin,
            end_depth: route.first_depth,
            length: FIRST_STRETCH,
            visits: VecDeque::new(),
            route,
        }
    }

    pub fn set_breakpoints(&mut self, sites: &Sites, breakpoints: &[Breakpoint]) {
        self.route.set_breakpoints(sites, breakpoints);
    }

    /// Undoes a search backward, whose intermediate positions mean nothing.
    pub fn abandon(self, machine: &mut Machine) {
        if self.is_backward {
            machine.set_breakpoints([]);
            machine.go_to(self.origin, u64::MAX);
        }
    }

    pub fn resume(&mut self, machine: &mut Machine, mut fuel: u64) -> Progress {
        loop {
            let outcome = match self.phase {
                Phase::Forward => Some(self.forward(machine, fuel)),
                Phase::Arriving((step, reason)) => {
                    Some(seek(machine, step, &mut fuel).unwrap_or(reason))
                }
                Phase::Rewinding => self.rewind(machine, &mut fuel),
                Phase::Scanning => self.scan(machine, &mut fuel),
            };
            if let Some(progress) = outcome {
                return progress;
            }
        }
    }

    fn forward(&mut self, machine: &mut Machine, mut fuel: u64) -> Progress {
        self.route.arm(machine);
        loop {
            match run(machine, u64::MAX, &mut fuel) {
                Status::Breakpoint => {
                    let visit = self.route.observe(machine);
                    if let Some(progress) = visit.and_then(|visit| self.route.judge_forward(visit))
                    {
                        return progress;
                    }
                }
                status => return progress_of(&status),
            }
        }
    }

    fn stretch_start(&self) -> u64 {
        self.end.saturating_sub(self.length).max(self.first_step)
    }

    fn rewind(&mut self, machine: &mut Machine, fuel: &mut u64) -> Option<Progress> {
        let unfinished = seek(machine, self.stretch_start(), fuel);
        if unfinished.is_none() {
            self.route.counter = self.route.counter.map(|_| CallCounter::default());
            self.visits.extend(self.route.observe(machine));
            self.phase = Phase::Scanning;
        }
        unfinished
    }

    fn scan(&mut self, machine: &mut Machine, fuel: &mut u64) -> Option<Progress> {
        self.route.arm(machine);
        while machine.steps() < self.end {
            match run(machine, self.end - machine.steps(), fuel) {
                Status::Breakpoint => {
                    if self.visits.len() == MOST_VISITS {
                        self.visits.pop_front();
                    }
                    self.visits.extend(self.route.observe(machine));
                }
                _ if machine.steps() == self.end => {}
                status => return Some(progress_of(&status)),
            }
        }
        self.phase = self.judge_stretch().map_or(Phase::Rewinding, Phase::Arriving);
        None
    }

    fn judge_stretch(&mut self) -> Option<Arrival> {
        let is_whole = self.visits.len() < MOST_VISITS;
        let reaches_start = is_whole && self.stretch_start() == self.first_step;
        let at_end = self.visits.pop_back_if(|visit| visit.step == self.end);
        // Counted depths start from zero in each stretch, so they are shifted to agree at its end.
        let shift = at_end
            .filter(|_| self.route.counter.is_some())
            .map_or(0, |it| self.end_depth - it.depth);
        while let Some(mut visit) = self.visits.pop_back() {
            visit.depth += shift;
            (self.end, self.end_depth) = (visit.step, visit.depth);
            if let Some(arrival) = self.route.judge_backward(visit) {
                return Some(arrival);
            }
        }
        self.length = if is_whole { self.length.saturating_mul(8) } else { self.length / 2 };
        reaches_start.then(|| self.route.earliest().unwrap_or((self.first_step, Progress::Start)))
    }
}

/// Runs at most `steps` instructions, and charges them to `fuel`.
fn run(machine: &mut Machine, steps: u64, fuel: &mut u64) -> Status {
    let before = machine.steps();
    let status = machine.run(steps.min(*fuel));
    *fuel = fuel.saturating_sub(machine.steps() - before + FUEL_PER_VISIT);
    status
}

/// Moves toward a step, and says what kept the machine from reaching it, if anything did.
fn seek(machine: &mut Machine, step: u64, fuel: &mut u64) -> Option<Progress> {
    machine.set_breakpoints([]);
    // With no fuel, this only restores the nearest snapshot.
    machine.go_to(step, 0);
    match run(machine, step.saturating_sub(machine.steps()), fuel) {
        Status::Paused if machine.steps() == step => None,
        status => Some(progress_of(&status)),
    }
}

fn progress_of(status: &Status) -> Progress {
    match status {
        Status::Paused | Status::Breakpoint => Progress::Running,
        Status::WaitingForInput => Progress::WaitingForInput,
        Status::Faulted(_) => Progress::Faulted,
        Status::Finished(_) => Progress::Exited,
    }
}
