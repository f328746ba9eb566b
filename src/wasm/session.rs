//! A program under way, running freely or in the debugger.
//!
//! It advances a few milliseconds at a time and returns, which is how Stop and input get their turn.

use super::boundary::{Boundary, Problem};
use super::engine::BrowserEngine;
use super::{Answer, Playground, answer};
use crate::debug::{Breakpoint, Command, DebugState, Debugger, MemoryWindow, Progress};
use crate::diagnostics::Diagnostic;
use crate::machine::{self, Chunk, Machine, Status, Stream};
use crate::pipeline::{self, Program};
use js_sys::Uint8Array;
use serde::Serialize;
use std::rc::Rc;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

const SLICE_MILLISECONDS: f64 = 12.0;
/// The clock is first read after this many instructions. It is small enough for the serial ALU.
const FUEL: u64 = 50_000;
/// The fuel doubles, up to this, for as long as it is spent in no time. The end of each lot is
/// interpreted, so few large lots are quicker.
const MOST_FUEL: u64 = 4_000_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: web_sys::Performance;
}

fn milliseconds() -> f64 {
    PERFORMANCE.with(web_sys::Performance::now)
}

/// `arguments` starts with the program's name.
pub(super) fn machine_options(arguments: Vec<String>) -> machine::Options {
    machine::Options {
        arguments,
        clock: || (js_sys::Date::now() * 1000.0) as u64,
        engine: Some(Box::new(BrowserEngine::default())),
        ..machine::Options::default()
    }
}

impl Playground {
    pub(super) fn build_and_load(
        &self,
        sources: &mut pipeline::Project,
        options: machine::Options,
    ) -> Result<(Program, Machine), Vec<Diagnostic>> {
        let outcome = self.compiler.build(sources, &[]);
        let program = outcome.value.ok_or(outcome.diagnostics)?;
        let machine = Machine::new(Rc::clone(&program.isa), Rc::clone(&program.binary), options);
        Ok((program, machine.map_err(|error| vec![error])?))
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    progress: Progress,
    steps: u64,
    exit_code: Option<u8>,
    fault: Option<FaultView>,
    /// What was printed since the last update; in the debugger, the whole console so far.
    console: Vec<ConsoleChunk>,
    /// Only in the debugger, once its command has got somewhere.
    state: Option<DebugState>,
    /// With the state, what the next instruction asks of the ALU.
    operation: Option<AluOperation>,
}

#[derive(Serialize, Tsify)]
struct FaultView {
    problem: Problem,
    backtrace: String,
    /// Both, as the command line prints them.
    report: String,
}

#[derive(Serialize, Tsify)]
struct ConsoleChunk {
    #[tsify(type = "\"stdout\" | \"stderr\" | \"stdin\"")]
    stream: &'static str,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array")]
    bytes: Uint8Array,
}

impl ConsoleChunk {
    fn printed(stream: Stream, bytes: &[u8]) -> ConsoleChunk {
        let stream = if stream == Stream::Stdout { "stdout" } else { "stderr" };
        ConsoleChunk { stream, bytes: bytes.into() }
    }
}

#[derive(Serialize, Tsify)]
struct AluOperation {
    name: String,
    left: String,
    right: String,
}

/// A line typed in the debugger, and when: it leaves the console again on the way back.
struct Typed {
    step: u64,
    /// How many bytes had been printed.
    printed: u64,
    text: String,
}

enum Driver {
    Free(Box<Machine>),
    Debugger(Box<Debugger>),
}

#[wasm_bindgen]
pub struct Session {
    program: Rc<Program>,
    driver: Driver,
    boundary: Boundary,
    typed: Vec<Typed>,
    fuel: u64,
    /// The machine is stopped once it has run this many instructions.
    pub(super) step_limit: u64,
}

impl Session {
    pub(super) fn new(
        program: Program,
        machine: Machine,
        boundary: Boundary,
        debugs: bool,
    ) -> Session {
        let program = Rc::new(program);
        let driver = if debugs {
            Driver::Debugger(Box::new(Debugger::new(Rc::clone(&program), machine)))
        } else {
            Driver::Free(Box::new(machine))
        };
        Session { program, driver, boundary, typed: Vec::new(), fuel: FUEL, step_limit: u64::MAX }
    }

    fn machine(&mut self) -> &mut Machine {
        match &mut self.driver {
            Driver::Free(machine) => machine,
            Driver::Debugger(debugger) => debugger.machine_mut(),
        }
    }

    fn debugger(&mut self) -> Result<&mut Debugger, JsError> {
        match &mut self.driver {
            Driver::Free(_) => Err(JsError::new("this run is not in the debugger")),
            Driver::Debugger(debugger) => Ok(debugger),
        }
    }

    fn resume(&mut self, fuel: u64) -> Progress {
        match &mut self.driver {
            Driver::Debugger(debugger) => debugger.resume(fuel),
            Driver::Free(machine) => match machine.run(fuel.min(self.step_limit - machine.steps()))
            {
                Status::Paused if machine.steps() == self.step_limit => Progress::Paused,
                Status::Paused | Status::Breakpoint => Progress::Running,
                Status::WaitingForInput => Progress::WaitingForInput,
                Status::Faulted(_) => Progress::Faulted,
                Status::Finished(_) => Progress::Exited,
            },
        }
    }

    /// Everything printed up to the present step, with what was typed in between.
    fn console_so_far(&mut self) -> Vec<ConsoleChunk> {
        let Driver::Debugger(debugger) = &self.driver else {
            let taken = self.machine().take_output();
            return taken
                .iter()
                .map(|chunk| ConsoleChunk::printed(chunk.stream, &chunk.bytes))
                .collect();
        };
        let machine = debugger.machine();
        let mut position = machine.output_dropped();
        let is_shown =
            |it: &&Typed| it.step < machine.steps() && it.printed >= machine.output_dropped();
        let mut typed = self.typed.iter().filter(is_shown).peekable();
        let echo = |it: &Typed| ConsoleChunk { stream: "stdin", bytes: it.text.as_bytes().into() };
        let mut console = Vec::new();
        for Chunk { stream, bytes } in machine.output() {
            let mut rest = &bytes[..];
            while let Some(line) = typed.next_if(|it| it.printed < position + rest.len() as u64) {
                let before;
                (before, rest) = rest.split_at((line.printed - position) as usize);
                console.extend([ConsoleChunk::printed(*stream, before), echo(line)]);
                position = line.printed;
            }
            console.push(ConsoleChunk::printed(*stream, rest));
            position += rest.len() as u64;
        }
        console.extend(typed.map(echo));
        console
    }

    fn debug_state(&mut self) -> Option<DebugState> {
        let mut state = self.debugger().ok()?.state();
        let frames = state.frames.iter_mut().map(|frame| &mut frame.source);
        let places = frames.chain([&mut state.position.source]).flatten().map(|it| &mut it.span);
        let finally_blocks = state.exception.iter_mut().flat_map(|it| &mut it.finally_blocks);
        places
            .chain(finally_blocks.map(|it| &mut it.span))
            .for_each(|it| self.boundary.convert(it));
        Some(state)
    }

    fn update(&mut self, progress: Progress) -> Update {
        // A machine that has ended stays where it is, and says again how it ended.
        let has_ended = matches!(progress, Progress::Exited | Progress::Faulted);
        let (exit_code, fault) = match has_ended.then(|| self.machine().run(1)) {
            Some(Status::Finished(code)) => (Some(code), None),
            Some(Status::Faulted(fault)) => (Some(fault.exit_status()), Some(fault)),
            _ => (None, None),
        };
        let files = &self.program.files;
        let fault = fault.map(|fault| FaultView {
            problem: self.boundary.problem(fault.diagnostic(), files),
            backtrace: fault.backtrace_text(),
            report: fault.report(files, false),
        });
        let state = if progress == Progress::Running { None } else { self.debug_state() };
        let operations = state.iter().flat_map(|_| self.machine().next_operations());
        let operation = operations
            .map(|(operation, left, right)| AluOperation {
                name: operation.name(),
                left: (left as i64).to_string(),
                right: (right as i64).to_string(),
            })
            .next();
        let (steps, console) = (self.machine().steps(), self.console_so_far());
        Update { progress, steps, exit_code, fault, console, state, operation }
    }
}

#[wasm_bindgen]
impl Session {
    pub fn advance(&mut self) -> Answer<Update> {
        let start = milliseconds();
        loop {
            let (before, steps, fuel) = (milliseconds(), self.machine().steps(), self.fuel);
            let (progress, now) = (self.resume(fuel), milliseconds());
            let waits_to_print =
                matches!(&self.driver, Driver::Free(it) if it.steps() < steps + fuel);
            self.fuel = match now - before {
                _ if progress != Progress::Running => FUEL,
                ..2.0 if !waits_to_print => MOST_FUEL.min(fuel * 2),
                SLICE_MILLISECONDS.. => FUEL.max(fuel / 2),
                _ => fuel,
            };
            if progress != Progress::Running || waits_to_print || now - start > SLICE_MILLISECONDS {
                return answer(self.update(progress));
            }
        }
    }

    pub fn input(&mut self, text: String, ends: bool) {
        let machine = self.machine();
        machine.give_input(text.as_bytes());
        if ends {
            machine.close_input();
        }
        let kept: usize = machine.output().iter().map(|chunk| chunk.bytes.len()).sum();
        let (step, printed) = (machine.steps(), machine.output_dropped() + kept as u64);
        self.typed.push(Typed { step, printed, text });
    }

    pub fn begin(
        &mut self,
        command: Ts<Command>,
        breakpoints: Vec<Ts<Breakpoint>>,
        enters_runtime: bool,
    ) -> Result<(), JsError> {
        let breakpoints: Result<Vec<_>, _> = breakpoints.iter().map(Ts::to_rust).collect();
        let debugger = self.debugger()?;
        debugger.set_breakpoints(&breakpoints?);
        debugger.set_enters_runtime(enters_runtime);
        debugger.begin(command.to_rust()?);
        Ok(())
    }

    pub fn pause(&mut self) -> Answer<Update> {
        self.debugger()?.pause();
        answer(self.update(Progress::Paused))
    }

    pub fn memory(&mut self, address: u32, length: u32) -> Answer<MemoryWindow> {
        answer(self.debugger()?.memory(address, length))
    }
}
