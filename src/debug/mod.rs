//! Steps a program forward and backward, and shows its state in the terms of its source.
//!
//! The machine knows only how to run to a breakpoint and how to return to an earlier step. A command
//! is therefore a search: `sites.rs` says which instructions are worth stopping at, `route.rs` which
//! visit to them ends the command, and `travel.rs` drives the machine there, some fuel at a time.
//! The other files only read: they turn registers and memory into frames, values and exceptions.

mod c_values;
mod command;
mod exception;
mod frames;
mod functions;
mod heap;
mod python_values;
mod reader;
mod route;
mod sites;
mod state;
mod travel;
mod unwinder;

pub use command::{Breakpoint, Calls, Command, Progress, StepSize};
pub use state::{
    AluWork, CallSiteView, Cell, CodePosition, DebugState, ExceptionView, FinallyView, FrameView,
    HeapObject, MemoryWindow, RegisterView, SlotView, SourcePosition, Thrown, UnwinderView,
};

use crate::isa::semantics::slot;
use crate::machine::{Machine, serial};
use crate::pipeline::Program;
use crate::toolchain::{disassemble, spell};
use functions::Functions;
use reader::Reader;
use route::Route;
use sites::Sites;
use std::rc::Rc;
use travel::Travel;

const LARGEST_WINDOW: u32 = 4096;

pub struct Debugger {
    program: Rc<Program>,
    machine: Machine,
    functions: Functions,
    sites: Sites,
    breakpoints: Vec<Breakpoint>,
    /// The command under way.
    travel: Option<Travel>,
    /// The step at which the program's first line starts, once that is known.
    first_step: Option<u64>,
    first_stack_pointer: u64,
    /// The registers as they were when the last command began.
    earlier_registers: Vec<u64>,
}

impl Debugger {
    /// Takes a machine that has just loaded the program, and that is recording. The first call of
    /// [`Debugger::resume`] runs to the program's first line.
    pub fn new(program: Rc<Program>, machine: Machine) -> Debugger {
        let functions = Functions::new(&program);
        let sites = Sites::new(&program, &functions, false);
        let mut debugger = Debugger {
            earlier_registers: machine.registers().to_vec(),
            first_stack_pointer: machine.registers()[usize::from(slot::SP)],
            program,
            machine,
            functions,
            sites,
            breakpoints: Vec::new(),
            travel: None,
            first_step: None,
        };
        let here = debugger.machine.pc() - debugger.machine.load_address();
        if debugger.sites.at(here as u32).is_none_or(|site| site.line.is_none()) {
            debugger.begin(Command::Step {
                by: StepSize::Line,
                calls: Calls::Into,
                backward: false,
            });
        }
        debugger
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// For giving the program its input.
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }

    /// Replaces the breakpoints, and says where each landed: on the first line at or after it that
    /// has code, if any does.
    pub fn set_breakpoints(&mut self, wanted: &[Breakpoint]) -> Vec<Option<Breakpoint>> {
        let landed: Vec<_> = wanted.iter().map(|&breakpoint| self.sites.land(breakpoint)).collect();
        self.breakpoints = landed.iter().flatten().copied().collect();
        if let Some(travel) = &mut self.travel {
            travel.set_breakpoints(&self.sites, &self.breakpoints);
        }
        landed
    }

    /// Whether steps go into libraries, and their frames are shown.
    pub fn set_enters_runtime(&mut self, enters: bool) {
        if enters != self.sites.includes_runtime {
            self.sites = Sites::new(&self.program, &self.functions, enters);
        }
    }

    /// Starts a command, in place of any that is under way. [`Debugger::resume`] carries it out.
    pub fn begin(&mut self, command: Command) {
        self.pause();
        self.earlier_registers = self.machine.registers().to_vec();
        let first_step = self.first_step.filter(|_| !self.sites.includes_runtime).unwrap_or(0);
        let route = Route::new(command, &self.sites, &self.machine);
        let mut travel = Travel::new(command, route, &self.machine, first_step);
        travel.set_breakpoints(&self.sites, &self.breakpoints);
        self.travel = Some(travel);
    }

    /// Goes on with the command, for about as long as `fuel` instructions take.
    pub fn resume(&mut self, fuel: u64) -> Progress {
        let travel = self.travel.as_mut();
        let progress =
            travel.map_or(Progress::Paused, |travel| travel.resume(&mut self.machine, fuel));
        if !matches!(progress, Progress::Running | Progress::WaitingForInput) {
            self.travel = None;
            if self.first_step.is_none() {
                self.first_step = Some(self.machine.steps());
                self.earlier_registers = self.machine.registers().to_vec();
            }
        }
        progress
    }

    /// Gives up the command. One going forward stays where it is; one going backward is undone.
    pub fn pause(&mut self) {
        if let Some(travel) = self.travel.take() {
            travel.abandon(&mut self.machine);
            self.first_step.get_or_insert(0);
        }
    }

    pub fn state(&self) -> DebugState {
        let mut reader = Reader::new(self);
        let calls = reader.calls(self.sites.includes_runtime);
        let (frames, hidden_frames) = reader.frames(&calls);
        let (globals, exception) = (reader.globals(), reader.exception(&calls));
        let function = self.program.binary.function_at(reader.offset(self.machine.pc()));
        DebugState {
            step: self.machine.steps(),
            furthest_step: self.machine.furthest_step(),
            position: CodePosition {
                address: self.machine.pc() as u32,
                instruction: self.instruction(&reader),
                function: function
                    .map(|function| functions::source_name(&function.name))
                    .unwrap_or_default(),
                in_runtime: function.is_some_and(|function| function.library),
                source: reader.examined_call().or(frames.iter().find_map(|frame| frame.source)),
            },
            registers: self.registers(),
            frames,
            hidden_frames,
            globals,
            heap: reader.heap(),
            exception,
        }
    }

    fn instruction(&self, reader: &Reader) -> String {
        let (isa, binary) = (&self.program.isa, &self.program.binary);
        let code = binary.text.len().saturating_sub(reader.offset(self.machine.pc()) as usize);
        // No instruction is longer than a word and two constants.
        let bytes = self.machine.read(self.machine.pc(), code.min(24) as u64);
        let name = |address: i64| {
            let symbol = binary.symbol_at(reader.offset(address as u64))?;
            Some(spell(isa, &symbol.name).into_owned())
        };
        let bytes = bytes.filter(|bytes| !bytes.is_empty());
        bytes.map(|bytes| disassemble(isa, bytes, &name).text).unwrap_or_default()
    }

    fn registers(&self) -> Vec<RegisterView> {
        let values = self.machine.registers().iter().zip(&self.earlier_registers);
        let views = (0..).zip(values).map(|(number, (&value, &earlier))| RegisterView {
            name: reader::register_name(number),
            value: (value as i64).to_string(),
            hexadecimal: format!("{value:#x}"),
            changed: value != earlier,
        });
        views.collect()
    }

    /// Up to 4 KB of memory.
    pub fn memory(&self, address: u32, length: u32) -> MemoryWindow {
        let start = u64::from(address);
        let bytes = (start..start + u64::from(length.min(LARGEST_WINDOW)))
            .map(|at| self.machine.read(at, 1).map(|byte| byte[0]));
        let layout = self.machine.layout();
        let regions = [
            (&layout.text, "code"),
            (&layout.constants, "constants"),
            (&layout.stack, "stack"),
            (&layout.data, "data"),
            (&layout.heap, "heap"),
        ];
        let region = regions.iter().find(|(range, _)| range.contains(&start));
        MemoryWindow {
            address,
            bytes: bytes.collect(),
            region: region.map_or("unmapped", |it| it.1),
        }
    }

    /// What the serial ALU would do for the next instruction.
    pub fn alu(&self) -> Vec<AluWork> {
        let mut operations = self.machine.next_operations();
        // The result comes before the test for its carry or overflow.
        operations.sort_by_key(|(op, ..)| op.operation.is_test());
        let operations = operations.into_iter().map(|(op, left, right)| {
            let trace = serial::trace(op, left, right);
            AluWork {
                operation: op.name(),
                left: op.width.unsigned(left).to_string(),
                right: op.width.unsigned(right).to_string(),
                result: trace.result.map(|result| result.to_string()),
                steps: trace.steps,
            }
        });
        operations.filter(|work| !work.steps.is_empty()).collect()
    }
}
