//! The translator turns hot guest functions into wasm functions, which the host's engine compiles.
//!
//! The interpreter counts how often each block runs. Every so often the functions that have grown hot
//! are chosen ([`heat`]), their code is found ([`graph`]), their loops are nested ([`nesting`]), and they
//! are written out as one module ([`module`]) that shares our memory. Guest calls become wasm calls.
//!
//! Translated code never faults. When it meets anything unusual it returns through all its callers,
//! with the registers exact, and the interpreter carries on until it reaches the start of a translated
//! function or loop. It also returns every million steps, because an engine only switches to its
//! optimised code when a function is entered again.

mod arithmetic;
mod control;
mod graph;
mod heat;
mod memory_access;
mod module;
mod nesting;
mod registers;
mod residents;

use super::Machine;
use super::interpreter::{Entry, Stop};
use crate::isa::semantics::slot;
use graph::Graph;
use module::Target;
use rustc_hash::FxHashSet;

/// How many steps are interpreted before hot code is first looked for, and between later looks.
const PATIENCE: u64 = 100_000;
/// The most fuel for one entry. It also bounds the wasm stack: see [`control`].
const SLICE: u64 = 1 << 20;
/// With less fuel than this, entering translated code is not worth it.
const LEAST_FUEL: u64 = 2_000;

/// Compiles the translator's modules.
///
/// # Safety
/// The index that [`Engine::install`] returns is called as a function pointer, so the engine must
/// be the one that is running this code, and do just what is described here.
pub unsafe trait Engine {
    /// Finds `functions` free entries in a row in our function table, and instantiates the module
    /// with the imports `env.memory`, `env.table` and `env.first`, the index of the first entry.
    /// Returns that index, or `None` if the host refuses.
    fn install(&mut self, module: &[u8], functions: u32) -> Option<u32>;

    /// Frees every entry that was installed.
    fn clear(&mut self);
}

/// A translated function. It takes fuel and the label to start at, 0 being its beginning. It returns
/// the fuel left, which may be a little below zero, less `(pc + 1) << 32` unless it ended by returning.
type Function = unsafe extern "C" fn(i64, u32) -> i64;

/// What translated code reads as it runs. Its address must not change.
struct Context {
    machine: *mut Machine,
    /// How far above the lowest readable or writable address an access may start.
    read_limit: u64,
    write_limit: u64,
}

#[derive(Default)]
struct Translations {
    /// For each byte of the text, the table index of the function that starts there, or 0.
    functions: Vec<u32>,
    /// The addresses from which a graph has been built.
    roots: FxHashSet<u64>,
    /// The most steps that can run between two checks of the fuel.
    margin: u64,
    /// Where guest memory lay in ours when these were made.
    memory: usize,
}

pub(super) struct Translator {
    engine: Box<dyn Engine>,
    context: Context,
    done: Translations,
    /// Steps interpreted since the last look for hot code, and how many lead to the next look.
    interpreted: u64,
    patience: u64,
    pub steps: u64,
}

impl Translator {
    pub fn new(engine: Box<dyn Engine>) -> Translator {
        let context = Context { machine: std::ptr::null_mut(), read_limit: 0, write_limit: 0 };
        Translator {
            engine,
            context,
            done: Translations::default(),
            interpreted: 0,
            patience: PATIENCE,
            steps: 0,
        }
    }

    pub fn is_worth_entering(&self, fuel: u64) -> bool {
        fuel >= self.done.margin + LEAST_FUEL
    }

    /// How many more steps may be interpreted before it is time to look for hot code.
    pub fn patience(&self) -> u64 {
        self.patience.saturating_sub(self.interpreted)
    }

    /// Returns whether that time has come.
    pub fn note_interpreted(&mut self, steps: u64) -> bool {
        self.interpreted += steps;
        self.patience() == 0
    }
}

/// Translated code calls this to store to a port. It returns 1 if that has to wait for the stepper.
unsafe extern "C" fn store_to_port(
    machine: *mut Machine,
    port: u32,
    bytes: u32,
    value: u64,
) -> u32 {
    // SAFETY: `enter` lent the machine for as long as translated code runs.
    let machine = unsafe { &mut *machine };
    let must_drain = machine.must_drain();
    let Machine { os, memory, world, .. } = machine;
    (must_drain || os.store(port.into(), bytes as u8, value, memory, world, None).is_err()).into()
}

/// The same for any other instruction that uses a port.
unsafe extern "C" fn serve_port(machine: *mut Machine, address: u32) -> u32 {
    // SAFETY: as above.
    let machine = unsafe { &mut *machine };
    machine.cpu.pc = address.into();
    (!machine.step_in_passing()).into()
}

impl Machine {
    /// Runs translated code for as long as there is some at `pc`, and returns before step `end`.
    pub(super) fn run_translated(&mut self, end: u64) -> Stop {
        self.forget_translations_if_moved();
        while let Some(block) = self.interpreter.block_at(&mut self.code, self.cpu.pc) {
            let Some(entry) = block.entry else {
                block.arrivals += 1;
                break;
            };
            if self.enter(entry, end - self.cpu.steps) == 0 {
                break;
            }
        }
        Stop::Interpreter
    }

    /// Calls one translated function, and returns how many steps it took.
    fn enter(&mut self, entry: Entry, steps_left: u64) -> u64 {
        let (steps, layout) = (self.cpu.steps, &self.memory.layout);
        let Some(translator) =
            self.translator.as_mut().filter(|it| it.is_worth_entering(steps_left))
        else {
            return 0;
        };
        let fuel = (steps_left - translator.done.margin).min(SLICE) as i64;
        translator.context.read_limit = layout.heap.end - layout.text.start;
        translator.context.write_limit = layout.heap.end - layout.stack.start;
        let context = &raw mut translator.context;
        // SAFETY: the engine put a function of this type at that index. It touches only the registers,
        // the context and checked ranges of guest memory, none of which has moved since it was made.
        let result = unsafe {
            (*context).machine = self;
            std::mem::transmute::<usize, Function>(entry.function as usize)(fuel, entry.label)
        };

        let fuel_left = i64::from(result as i32);
        let used = (fuel - fuel_left) as u64;
        self.cpu.steps = steps + used;
        self.cpu.pc = match (fuel_left - result) >> 32 {
            0 => self.cpu.slots[usize::from(slot::RA)],
            pc_plus_one => pc_plus_one as u64 - 1,
        };
        if let Some(translator) = &mut self.translator {
            translator.steps += used;
        }
        used
    }

    /// Translated code holds the address of guest memory.
    fn forget_translations_if_moved(&mut self) {
        let memory = self.memory.bytes.as_ptr().addr();
        if self.translator.as_ref().is_some_and(|translator| translator.done.memory != memory) {
            self.forget_translations();
        }
    }

    pub(super) fn forget_translations(&mut self) {
        if let Some(translator) = &mut self.translator {
            translator.engine.clear();
            (translator.done, translator.interpreted, translator.patience) =
                (Translations::default(), 0, PATIENCE);
            self.interpreter.remove_entries();
        }
    }

    #[inline(never)] // The page downloads what this calls as a part of its own.
    pub(super) fn translate_hot_code(&mut self) {
        self.forget_translations_if_moved();
        let Some(mut translator) = self.translator.take() else { return };
        let Machine { interpreter, code, memory, .. } = self;
        translator.done.memory = memory.bytes.as_mut_ptr().expose_provenance();
        translator.done.functions.resize(code.size(), 0);
        let blocks = interpreter.blocks.iter().filter(|block| block.runs > 0);
        let executed = blocks.map(|block| block.last).collect();
        let graphs = heat::hot_graphs(interpreter, code, &mut translator.done, &executed);
        translator.interpreted = 0;
        translator.patience =
            if graphs.is_empty() { (2 * translator.patience).min(4 * PATIENCE) } else { PATIENCE };
        if !graphs.is_empty() {
            self.install(&graphs, executed, &mut translator);
        }
        self.translator = Some(translator);
    }

    fn install(&mut self, graphs: &[Graph], executed: FxHashSet<u64>, translator: &mut Translator) {
        let Translator { engine, context, done, .. } = translator;
        let target = Target {
            binary: &self.code.binary,
            layout: &self.memory.layout,
            memory: done.memory,
            dirty: (!self.memory.dirty.is_empty())
                .then(|| self.memory.dirty.as_mut_ptr().expose_provenance()),
            slots: (&raw mut self.cpu.slots).expose_provenance(),
            previous_pc: (&raw mut self.cpu.previous_pc).expose_provenance(),
            machine: (&raw const context.machine).expose_provenance(),
            read_limit: (&raw const context.read_limit).expose_provenance(),
            write_limit: (&raw const context.write_limit).expose_provenance(),
            serve_port: (serve_port as *const ()).expose_provenance(),
            store_to_port: (store_to_port as *const ()).expose_provenance(),
            installed: &done.functions,
            in_module: graphs.iter().map(Graph::root).zip(0..).collect(),
            executed,
        };
        let (module, labels) = module::write(graphs, &target);
        let Some(first) = engine.install(&module, graphs.len() as u32) else { return };
        for ((graph, labels), function) in graphs.iter().zip(labels).zip(first..) {
            done.functions[(graph.root() - self.code.start) as usize] = function;
            done.margin = done.margin.max(2 * graph.steps() as u64);
            for (address, label) in labels {
                self.interpreter.add_entry(&mut self.code, address, Entry { function, label });
            }
        }
    }
}
