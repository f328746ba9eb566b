//! The virtual CPU, with its memory and MiniOS. `docs/machine.md` is its manual.
//!
//! Three engines run the same micro-operations. The stepper runs one instruction at a time and is the
//! reference: it alone serves ports and explains faults. The interpreter runs whole blocks, and the
//! translator turns hot functions into wasm. Those two give up at anything unusual, with the state
//! exact, and the controller passes the instruction to the stepper.

mod backtrace;
mod code;
mod controller;
mod fault;
mod history;
mod interpreter;
mod memory;
mod minios;
pub mod serial;
mod stepper;
mod translator;

pub use backtrace::{CallFrame, Caller};
pub use fault::{Access, Fault, FaultKind};
pub use memory::Layout;
pub use minios::{Chunk, Stream};
pub use translator::Engine;

use crate::diagnostics::Diagnostic;
use crate::isa::Isa;
use crate::isa::semantics::slot;
use crate::toolchain::Binary;
use code::Code;
use history::History;
use interpreter::Interpreter;
use memory::Memory;
use minios::{MiniOs, World};
use std::rc::Rc;
use translator::Translator;

/// Where a binary is loaded unless [`Options::load_address`] says otherwise.
pub const DEFAULT_LOAD_ADDRESS: u64 = 0x1_0000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alu {
    /// The host's arithmetic.
    #[default]
    Fast,
    /// One bit at a time: see [`serial`].
    Serial,
}

pub struct Options {
    /// The program's name, then its arguments.
    pub arguments: Vec<String>,
    /// The name and contents of each file that the program can open.
    pub files: Vec<(String, Vec<u8>)>,
    pub load_address: u64,
    pub alu: Alu,
    /// Counts how often each instruction runs, for [`Machine::executions`].
    pub counting: bool,
    /// Keeps what [`Machine::go_to`] needs to go back.
    pub recording: bool,
    /// Microseconds since 1970.
    pub clock: fn() -> u64,
    /// Runs translated code. Without one, everything is interpreted.
    pub engine: Option<Box<dyn Engine>>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            arguments: vec!["program".into()],
            files: Vec::new(),
            load_address: DEFAULT_LOAD_ADDRESS,
            alu: Alu::Fast,
            counting: false,
            recording: false,
            clock: || 0,
            engine: None,
        }
    }
}

/// Why [`Machine::run`] returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The fuel is spent, or enough output is waiting that the caller should take it.
    Paused,
    WaitingForInput,
    Breakpoint,
    Faulted(Rc<Fault>),
    Finished(u8),
}

/// The result of [`Machine::run_to_end`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// [`Status::Paused`] means that the step limit was reached.
    pub status: Status,
    pub steps: u64,
}

#[derive(Clone)]
struct Cpu {
    /// As many as a byte can number, so that indexing needs no check.
    slots: [u64; 256],
    pc: u64,
    steps: u64,
    /// The instruction that led to `pc`. It is only kept up when `pc` holds no code.
    previous_pc: u64,
}

pub struct Machine {
    /// Boxed, because translated code holds its address.
    cpu: Box<Cpu>,
    memory: Memory,
    os: MiniOs,
    world: World,
    code: Code,
    alu: Alu,
    interpreter: Interpreter,
    translator: Option<Box<Translator>>,
    history: Option<History>,
}

impl Machine {
    /// Loads a binary, ready to run its first instruction.
    pub fn new(isa: Rc<Isa>, binary: Rc<Binary>, options: Options) -> Result<Machine, Diagnostic> {
        let (cpu, memory) = minios::load(&binary, &options)?;
        let code = Code::new(isa, binary, &memory);
        let engine = options.engine.filter(|_| !options.counting && options.alu == Alu::Fast);
        let mut machine = Machine {
            cpu: Box::new(cpu),
            os: MiniOs::new(options.files),
            world: World::new(options.clock, options.recording),
            alu: options.alu,
            interpreter: Interpreter::new(&code, options.counting),
            translator: engine.map(|engine| Box::new(Translator::new(engine))),
            history: None,
            memory,
            code,
        };
        if options.recording {
            machine.start_recording();
        }
        Ok(machine)
    }

    /// Runs a program that has all of its input from the start, and collects its output.
    pub fn run_to_end(&mut self, input: &[u8], max_steps: Option<u64>) -> Outcome {
        self.give_input(input);
        self.close_input();
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let limit = max_steps.unwrap_or(u64::MAX);
        loop {
            let status = self.run(limit.saturating_sub(self.steps()));
            for chunk in self.take_output() {
                match chunk.stream {
                    Stream::Stdout => stdout.extend(chunk.bytes),
                    Stream::Stderr => stderr.extend(chunk.bytes),
                }
            }
            if status != Status::Paused || self.steps() >= limit {
                return Outcome { stdout, stderr, status, steps: self.steps() };
            }
        }
    }

    pub fn give_input(&mut self, bytes: &[u8]) {
        self.world.give_input(bytes, self.os.input_position);
    }

    /// Says that no more input will come.
    pub fn close_input(&mut self) {
        self.world.close_input();
    }

    /// The input that the program has read so far. All of it is kept only while recording.
    pub fn input_consumed(&self) -> &[u8] {
        self.world.input_before(self.os.input_position)
    }

    pub fn take_output(&mut self) -> Vec<Chunk> {
        self.os.output.take()
    }

    /// The output that has not been taken. While recording, it is rewound with everything else, and
    /// only its end is kept: see [`Machine::output_dropped`].
    pub fn output(&self) -> &[Chunk] {
        self.os.output.chunks()
    }

    /// How many bytes were printed before those of [`Machine::output`], and not kept.
    pub fn output_dropped(&self) -> u64 {
        self.os.output.dropped()
    }

    /// The contents of one of the program's files.
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.os.files.contents(name.as_bytes())
    }

    /// How many instructions have been completed.
    pub fn steps(&self) -> u64 {
        self.cpu.steps
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u64 {
        self.cpu.pc
    }

    /// The 64 numbered registers, then `CARRY` and `HIGH`.
    pub fn registers(&self) -> &[u64] {
        &self.cpu.slots[..slot::FIRST_TEMPORARY.into()]
    }

    /// Memory, if all of the range is mapped.
    pub fn read(&self, address: u64, length: u64) -> Option<&[u8]> {
        self.memory.read(address, length).ok()
    }

    pub fn layout(&self) -> &Layout {
        &self.memory.layout
    }

    pub fn load_address(&self) -> u64 {
        self.layout().text.start
    }

    pub fn isa(&self) -> &Rc<Isa> {
        &self.code.isa
    }

    pub fn binary(&self) -> &Rc<Binary> {
        &self.code.binary
    }

    /// With [`Options::counting`], the offset in the binary of each instruction that has run, in
    /// order, and how many times it has.
    pub fn executions(&self) -> Vec<(u32, u64)> {
        self.interpreter.executions(&self.code)
    }

    /// How many of the steps so far were run as translated code.
    pub fn translated_steps(&self) -> u64 {
        self.translator.as_ref().map_or(0, |translator| translator.steps)
    }
}
