//! Tests of the debugger.

mod exceptions;
mod history;
mod stepping;
mod values;

use crate::harness::{Case, options};
use landingpad::debug::{
    Breakpoint, Calls, Cell, Command, DebugState, Debugger, Progress, StepSize,
};
use landingpad::diagnostics::FileId;
use landingpad::ir::Scheme;
use landingpad::machine::{self, Machine};
use landingpad::pipeline::{Language, Options, Program};
use std::rc::Rc;

const PLAIN: Options = options(Scheme::Tables, false);

const fn step(by: StepSize, calls: Calls, backward: bool) -> Command {
    Command::Step { by, calls, backward }
}

const INTO: Command = step(StepSize::Line, Calls::Into, false);
const OVER: Command = step(StepSize::Line, Calls::Over, false);
const OUT: Command = step(StepSize::Line, Calls::Out, false);
const BACK_INTO: Command = step(StepSize::Line, Calls::Into, true);
const BACK_OVER: Command = step(StepSize::Line, Calls::Over, true);
const BACK_OUT: Command = step(StepSize::Line, Calls::Out, true);
const CONTINUE: Command = Command::Continue { backward: false };
const REVERSE: Command = Command::Continue { backward: true };

struct Session {
    debugger: Debugger,
    fuel: u64,
}

impl Session {
    fn new(language: Language, source: &str, options: Options) -> Session {
        let program =
            Case::new(language, source).build(options).unwrap_or_else(|it| panic!("{it}"));
        Session::of(Rc::new(program))
    }

    fn of(program: Rc<Program>) -> Session {
        let options = machine::Options { recording: true, ..Default::default() };
        let machine = Machine::new(program.isa.clone(), program.binary.clone(), options).unwrap();
        let mut session = Session { debugger: Debugger::new(program, machine), fuel: 100_000 };
        assert_eq!(session.finish(), Progress::Paused);
        session
    }

    fn finish(&mut self) -> Progress {
        let mut rounds = (0..1_000_000).map(|_| self.debugger.resume(self.fuel));
        rounds.find(|&progress| progress != Progress::Running).expect("the command never ends")
    }

    fn go(&mut self, command: Command) -> Progress {
        self.debugger.begin(command);
        self.finish()
    }

    fn state(&self) -> DebugState {
        self.debugger.state()
    }

    fn steps(&self) -> u64 {
        self.debugger.machine().steps()
    }

    fn line(&self) -> u32 {
        self.state().position.source.map_or(0, |source| source.line)
    }

    /// Returns the lines on which the breakpoints landed.
    fn break_at(&mut self, lines: &[u32]) -> Vec<Option<u32>> {
        let wanted: Vec<_> =
            lines.iter().map(|&line| Breakpoint { file: FileId(0), line }).collect();
        self.debugger.set_breakpoints(&wanted).into_iter().map(|it| Some(it?.line)).collect()
    }

    fn run_to(&mut self, line: u32) -> DebugState {
        self.break_at(&[line]);
        assert_eq!(self.go(CONTINUE), Progress::Breakpoint);
        self.break_at(&[]);
        self.state()
    }

    /// Repeats a command to either end of the program, and describes the start and each stop.
    fn trace<T>(&mut self, command: Command, describe: impl Fn(&Session) -> T) -> Vec<T> {
        let mut stops = vec![describe(self)];
        while !matches!(self.go(command), Progress::Exited | Progress::Faulted | Progress::Start) {
            stops.push(describe(self));
        }
        stops
    }

    fn output(&self) -> String {
        let bytes = self.debugger.machine().output().iter().flat_map(|chunk| chunk.bytes.clone());
        String::from_utf8(bytes.collect()).unwrap()
    }
}

fn shown(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(|cell| format!("{} = {}", cell.name, cell.text)).collect()
}
