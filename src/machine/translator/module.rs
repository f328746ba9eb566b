//! Writes a batch of translated functions as one wasm module.

use super::control;
use super::graph::Graph;
use crate::machine::memory::Layout;
use crate::toolchain::Binary;
use rustc_hash::{FxHashMap, FxHashSet};
use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, ElementSection, Elements, FunctionSection, GlobalType,
    ImportSection, MemoryType, Module, NameMap, NameSection, RefType, TableType, TypeSection,
};

/// The module's function types, by index.
pub(super) const GUEST_FUNCTION: u32 = 0;
pub(super) const PORT_FUNCTION: u32 = 1;
pub(super) const STORE_FUNCTION: u32 = 2;

/// The machine that the code is for. Each `usize` is an address in our own memory.
pub(super) struct Target<'a> {
    pub binary: &'a Binary,
    pub layout: &'a Layout,
    pub memory: usize,
    /// The marks for pages, while recording.
    pub dirty: Option<usize>,
    pub slots: usize,
    pub previous_pc: usize,
    pub machine: usize,
    pub read_limit: usize,
    pub write_limit: usize,
    /// Indices in our function table.
    pub serve_port: usize,
    pub store_to_port: usize,
    /// For each byte of the text, the table index of an earlier or later translation, or 0.
    pub installed: &'a [u32],
    /// The index in this module of the function at each guest address.
    pub in_module: FxHashMap<u64, u32>,
    /// The jumps and calls that the interpreter has run.
    pub executed: FxHashSet<u64>,
}

/// The module, and for each function the guest addresses where it can be entered, with their labels.
pub(super) fn write(graphs: &[Graph], target: &Target) -> (Vec<u8>, Vec<Vec<(u64, u32)>>) {
    let mut types = TypeSection::new();
    types.ty().function([I64, I32], [I64]);
    types.ty().function([I32, I32], [I32]);
    types.ty().function([I32, I32, I32, I64], [I32]);

    let mut imports = ImportSection::new();
    let memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let table = TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: 0,
        maximum: None,
        shared: false,
    };
    imports.import("env", "memory", memory);
    imports.import("env", "table", table);
    imports.import("env", "first", GlobalType { val_type: I32, mutable: false, shared: false });

    let (mut functions, mut hints, mut code) =
        (FunctionSection::new(), BranchHints::new(), CodeSection::new());
    let (mut labels, mut names) = (Vec::new(), NameMap::new());
    for (graph, index) in graphs.iter().zip(0..) {
        let translation = control::translate(graph, target);
        functions.function(GUEST_FUNCTION);
        hints.function_hints(index, translation.hints);
        code.function(&translation.function);
        labels.push(translation.labels);
        let offset = (graph.root() - target.layout.text.start) as u32;
        names.append(index, target.binary.function_at(offset).map_or("guest", |it| &it.name));
    }

    let mut elements = ElementSection::new();
    let indices = (0..graphs.len() as u32).collect();
    elements.active(None, &ConstExpr::global_get(0), Elements::Functions(indices));

    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&elements);
    // With these, a browser's profiler shows the guest's own function names.
    let mut name_section = NameSection::new();
    name_section.functions(&names);
    module.section(&hints).section(&code).section(&name_section);
    (module.finish(), labels)
}
