//! Finds the IR and the frame layout behind a function of the binary.

use crate::codegen::FrameLayout;
use crate::exceptions::MAIN_BODY;
use crate::ir::{self, Module};
use crate::pipeline::Program;
use crate::toolchain::Function;
use rustc_hash::FxHashMap;

pub const PYTHON_MODULE: &str = "python.module";
const PYTHON_FUNCTION_PREFIX: &str = "def.";

#[derive(Clone, Copy)]
pub struct Compiled<'a> {
    pub module: &'a Module,
    pub function: &'a ir::Function,
    pub layout: &'a FrameLayout,
}

/// For each unit, the index of each function in its module, by name.
pub struct Functions(Vec<FxHashMap<String, usize>>);

impl Functions {
    pub fn new(program: &Program) -> Functions {
        let indexes = |module: &Module| {
            let names =
                module.functions.iter().map(|function| module[function.symbol].name.clone());
            names.zip(0..).collect()
        };
        let units = program.units.iter().map(|unit| unit.compiled.as_ref());
        Functions(
            units.map(|unit| unit.map(|(module, _)| indexes(module)).unwrap_or_default()).collect(),
        )
    }

    /// Nothing for a function that is hand-written, or that came from an object file or a library.
    pub fn compiled<'a>(&self, program: &'a Program, function: &Function) -> Option<Compiled<'a>> {
        let index = *self.0.get(function.object as usize)?.get(&function.name)?;
        let (module, assembly) = program.units[function.object as usize].compiled.as_ref()?;
        Some(Compiled {
            module,
            function: &module.functions[index],
            layout: &assembly.frames[index],
        })
    }
}

pub fn is_hand_written(program: &Program, function: &Function) -> bool {
    program.units.get(function.object as usize).is_some_and(|unit| unit.compiled.is_none())
}

/// A function's name as its source has it.
pub fn source_name(symbol: &str) -> String {
    match (symbol, symbol.strip_prefix(PYTHON_FUNCTION_PREFIX)) {
        (MAIN_BODY, _) => "main",
        (PYTHON_MODULE, _) => "<module>",
        // A number tells apart two functions of one name.
        (_, Some(name)) => name
            .rsplit_once('.')
            .filter(|(_, last)| last.parse::<u32>().is_ok())
            .map_or(name, |it| it.0),
        _ => symbol,
    }
    .to_owned()
}
