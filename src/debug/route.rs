//! Decides where a command ends.
//!
//! The machine stops at each of the route's points, and each stop is a visit: a line, and a depth of
//! calls. A step ends at the first visit that is shallow enough and that starts a new stay on a line.
//! Depth is read from the stack, which makes stepping over right under recursion and exceptions.
//! Hand-written code need not keep frames, so there calls and returns are counted instead.

use super::sites::{Flow, Site, Sites, SourceLine};
use super::unwinder::{
    EXAMINE_ROUTINE, FRAME_PC, FRAME_POINTER, PROGRESS, THROW_ROUTINE, THROWN_OBJECT,
};
use super::{Breakpoint, Calls, Command, Progress, StepSize};
use crate::isa::ConstantKind;
use crate::isa::semantics::{Slot, slot};
use crate::machine::Machine;
use rustc_hash::{FxHashMap, FxHashSet};

/// The return address and the caller's frame pointer lie above the frame pointer.
const FRAME_RECORD_BYTES: u64 = 16;
/// Leaves depths between two frames for inlined calls.
const DEPTH_PER_BYTE: i64 = 1 << 16;

#[derive(Clone, Copy, Default)]
struct Point {
    /// Set if a step may end here.
    site: Option<Site>,
    is_breakpoint: bool,
    /// Set where a throw starts, provided that this register is not zero.
    throws_if: Option<Slot>,
    /// Set where the unwinder has examined a frame: the address of its progress.
    unwinder: Option<u64>,
}

#[derive(Clone, Copy, Default)]
pub struct Visit {
    pub step: u64,
    offset: u32,
    line: Option<SourceLine>,
    /// Greater for a callee than for its caller.
    pub depth: i64,
    may_end_step: bool,
    starts_loop: bool,
    /// Why it ends any command, if it does.
    interrupts: Option<Progress>,
}

/// Where a command ends, and why.
pub type Arrival = (u64, Progress);

pub struct Route {
    points: FxHashMap<u32, Point>,
    by: StepSize,
    /// The deepest that a step may end.
    deepest: i64,
    /// Whether leaving a call puts the calls beside it out of reach too.
    stays_out: bool,
    /// The last visit that was shallow enough.
    latest: Option<Visit>,
    /// Going backward, an interruption that counts unless the step ends at `latest`.
    held: Option<Arrival>,
    pub counter: Option<CallCounter>,
    /// The depth at which the command began.
    pub first_depth: i64,
}

impl Route {
    pub fn new(command: Command, sites: &Sites, machine: &Machine) -> Route {
        let mut route = Route {
            points: FxHashMap::default(),
            by: StepSize::Instruction,
            deepest: i64::MAX,
            stays_out: false,
            latest: None,
            held: None,
            counter: None,
            first_depth: 0,
        };
        match command {
            Command::Step { by, calls, backward } => {
                route.by = by;
                route.plan_step(calls, sites, machine);
                if (by, calls) == (StepSize::Line, Calls::Into) && !sites.includes_runtime {
                    route.watch_unwinder(machine);
                }
                route.latest = route.latest.filter(|_| !backward);
            }
            Command::NextThrow { .. } => {
                let routine =
                    machine.binary().symbol(THROW_ROUTINE).map(|offset| (offset, THROWN_OBJECT));
                for (offset, register) in sites.throws.iter().copied().chain(routine) {
                    route.points.entry(offset).or_default().throws_if = Some(register);
                }
            }
            Command::Continue { .. } | Command::GoTo { .. } => {}
        }
        route
    }

    fn plan_step(&mut self, calls: Calls, sites: &Sites, machine: &Machine) {
        let is_stop = |site: &Site| self.by == StepSize::Instruction || site.line.is_some();
        let frames: Vec<_> = machine
            .call_frames()
            .filter_map(|frame| {
                let offset = frame.address.checked_sub(machine.load_address())? as u32;
                let function = machine.binary().function_at(offset)?.range.start;
                let site = &sites.all[sites.covering(offset)?];
                (site.function == function).then_some((site, frame.frame_pointer))
            })
            .collect();
        let here = (machine.pc().wrapping_sub(machine.load_address())) as u32;
        let is_counting = sites.at(here).is_some_and(|site| site.hand_written);
        let on_stack: FxHashSet<u32> = frames.iter().map(|(site, _)| site.function).collect();
        let is_anywhere = calls == Calls::Into || is_counting || frames.is_empty();

        let watches_all = self.by == StepSize::Instruction || is_counting;
        for site in
            sites.all.iter().filter(|site| watches_all || site.may_start_line && is_stop(site))
        {
            if is_anywhere || site.hand_written || on_stack.contains(&site.function) {
                self.points.insert(site.offset, Point { site: Some(*site), ..Point::default() });
            }
        }
        let Some(&(site, frame_pointer)) = frames.first() else { return };
        self.counter = is_counting.then(CallCounter::default);
        self.first_depth = match &mut self.counter {
            Some(counter) => counter.depth_at(site, machine.steps()),
            None => stack_depth(site, frame_pointer, machine),
        };
        self.latest = Some(Visit { depth: self.first_depth, ..self.visit_of(site, machine) });
        self.stays_out = calls != Calls::Into;
        self.deepest = match calls {
            Calls::Into => i64::MAX,
            Calls::Over => self.first_depth,
            Calls::Out => self.first_depth - 1,
        };
    }

    /// Lets a step end after each frame that the unwinder examines, so that its two walks show.
    fn watch_unwinder(&mut self, machine: &Machine) {
        let binary = machine.binary();
        let routine = binary.functions.iter().find(|it| it.library && it.name == EXAMINE_ROUTINE);
        let (Some(routine), Some(progress)) = (routine, binary.symbol(PROGRESS)) else { return };
        for (operand, _) in binary.addresses().filter(|&(_, target)| target == routine.range.start)
        {
            let after_call = operand + ConstantKind::Address.bytes();
            self.points.entry(after_call).or_default().unwinder =
                Some(machine.load_address() + u64::from(progress));
        }
    }

    pub fn set_breakpoints(&mut self, sites: &Sites, breakpoints: &[Breakpoint]) {
        self.points.values_mut().for_each(|point| point.is_breakpoint = false);
        self.points.retain(|_, point| {
            point.site.is_some() || point.throws_if.is_some() || point.unwinder.is_some()
        });
        for site in breakpoints.iter().flat_map(|&breakpoint| sites.entries(breakpoint)) {
            self.points.entry(site.offset).or_default().is_breakpoint = true;
        }
    }

    /// Makes the machine stop at every point.
    pub fn arm(&self, machine: &mut Machine) {
        let base = machine.load_address();
        machine.set_breakpoints(self.points.keys().map(|&offset| base + u64::from(offset)));
    }

    fn visit_of(&self, site: &Site, machine: &Machine) -> Visit {
        Visit {
            step: machine.steps(),
            offset: site.offset,
            line: site.line,
            depth: 0,
            may_end_step: self.by == StepSize::Instruction || site.line.is_some(),
            starts_loop: site.starts_loop,
            interrupts: None,
        }
    }

    /// The visit that the machine is making, if it stands at a point.
    pub fn observe(&mut self, machine: &Machine) -> Option<Visit> {
        let offset = u32::try_from(machine.pc().checked_sub(machine.load_address())?).ok()?;
        let point = *self.points.get(&offset)?;
        let interrupts = match point {
            Point { throws_if: Some(register), .. }
                if machine.registers()[usize::from(register)] != 0 =>
            {
                Some(Progress::Throw)
            }
            Point { is_breakpoint: true, .. } => Some(Progress::Breakpoint),
            _ => None,
        };
        let Some(site) = &point.site else {
            let frame = point.unwinder.and_then(|progress| examined_frame(machine, progress));
            return Some(Visit {
                step: machine.steps(),
                line: Some(SourceLine::Runtime { offset }),
                depth: frame.unwrap_or(0),
                may_end_step: frame.is_some(),
                interrupts,
                ..Visit::default()
            });
        };
        let frame_pointer = site.framed.then(|| machine.registers()[usize::from(slot::FP)]);
        let depth = match &mut self.counter {
            Some(counter) => counter.depth_at(site, machine.steps()),
            None => stack_depth(site, frame_pointer, machine),
        };
        Some(Visit { depth, interrupts, ..self.visit_of(site, machine) })
    }

    /// Whether `later` starts a new stay on a line, given the visit before it.
    fn starts_stay(&self, earlier: &Visit, later: &Visit) -> bool {
        self.by == StepSize::Instruction
            || (earlier.line, earlier.depth) != (later.line, later.depth)
            || later.starts_loop && later.offset <= earlier.offset
    }

    /// Takes the next visit in time.
    pub fn judge_forward(&mut self, visit: Visit) -> Option<Progress> {
        let mut ends = false;
        if visit.may_end_step && visit.depth <= self.deepest {
            ends =
                self.latest.replace(visit).is_none_or(|latest| self.starts_stay(&latest, &visit));
        }
        visit.interrupts.or(ends.then_some(Progress::Paused))
    }

    /// Takes the next visit back in time. Whether a visit starts a stay shows only from the one
    /// before it, so a step ends one visit late.
    pub fn judge_backward(&mut self, visit: Visit) -> Option<Arrival> {
        let interruption = visit.interrupts.map(|reason| (visit.step, reason));
        if !visit.may_end_step || visit.depth > self.deepest {
            self.held = self.held.or(interruption);
            return self.held.filter(|_| self.latest.is_none());
        }
        if self.stays_out {
            self.deepest = visit.depth;
        }
        let later = self.latest.replace(visit).filter(|later| self.starts_stay(&visit, later));
        later.map(|later| (later.step, Progress::Paused)).or(self.held).or(interruption)
    }

    /// Where a step back ends when there are no earlier visits.
    pub fn earliest(&self) -> Option<Arrival> {
        self.latest.map(|visit| (visit.step, Progress::Paused))
    }
}

/// The frame that the unwinder has examined, if source text stands behind it.
fn examined_frame(machine: &Machine, progress: u64) -> Option<i64> {
    let word = |index: u64| {
        Some(u64::from_le_bytes(machine.read(progress + 8 * index, 8)?.try_into().ok()?))
    };
    let call = word(FRAME_PC)?.checked_sub(machine.load_address() + 1)?;
    machine.binary().line_at(call as u32).filter(|row| !row.span.is_none())?;
    word(FRAME_POINTER).map(|address| (address as i64).wrapping_neg())
}

/// Goes by the address of the top of the frame, which stays the same for the whole of a call.
fn stack_depth(site: &Site, frame_pointer: Option<u64>, machine: &Machine) -> i64 {
    // Hand-written code that calls a function is taken to be just above it.
    let stack_pointer =
        machine.registers()[usize::from(slot::SP)].wrapping_add(site.hand_written.into());
    let top = frame_pointer.map_or(stack_pointer, |at| at.wrapping_add(FRAME_RECORD_BYTES));
    site.inlined - DEPTH_PER_BYTE * i64::from(top.wrapping_add_signed(site.reserved) as u32)
}

/// Follows the depth of calls from one instruction to the next.
#[derive(Clone, Copy, Default)]
pub struct CallCounter {
    depth: i64,
    previous: Option<(u64, Flow)>,
}

impl CallCounter {
    fn depth_at(&mut self, site: &Site, step: u64) -> i64 {
        if let Some((previous_step, flow)) = self.previous.replace((step, site.flow)) {
            // A gap is time spent in the runtime, whose own return is not seen.
            let has_returned = flow == Flow::Return || previous_step + 1 < step;
            self.depth +=
                i64::from(flow == Flow::Call) - i64::from(has_returned && site.follows_call);
        }
        self.depth
    }
}
