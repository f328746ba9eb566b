//! Lowers the typed tree to IR.
//!
//! Every variable holds a tag and a payload. Each operation asks inference what its operands can
//! be, and emits only the paths that remain possible (`paths.rs`): inline code for the common types,
//! then a call of the runtime for the rest. Where a type is known, nothing tests its tag, and the
//! optimiser drops the tag altogether.

mod allocation;
mod arithmetic;
mod builtins;
mod callbacks;
mod calls;
mod classes;
mod collections;
mod comparisons;
mod cursors;
mod dicts;
mod expressions;
mod functions;
mod handlers;
mod items;
mod layouts;
mod loops;
mod paths;
mod reductions;
mod runtime;
mod statements;
mod statics;
mod strings;
mod values;
mod variables;

pub use runtime::runtime_signatures;

use super::Options;
use super::infer::Facts;
use super::symbols::{ScopeId, ScopeKind, Symbols, VariableId};
use super::syntax::ast::{Ast, ExprId};
use crate::diagnostics::{SourceFile, Span};
use crate::exceptions::{self, Depth, Emitter};
use crate::ir::{Block, Datum, Module, Signature, Symbol, Type, Value};
use crate::views::{Annotation, AnnotationKind};
use rustc_hash::FxHashMap;
use statics::Statics;
use std::ops::{Deref, DerefMut};

/// All that the earlier stages know.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub ast: &'a Ast,
    pub symbols: &'a Symbols,
    pub facts: &'a Facts,
    pub file: &'a SourceFile,
    pub span: Span,
    pub options: &'a Options,
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
struct LoopExits {
    depth: Depth,
    next: Block,
    end: Block,
}

/// Writes one IR function.
struct Lowering<'a, 'm> {
    emitter: Emitter<'m>,
    statics: &'m mut Statics,
    program: Program<'a>,
    ast: &'a Ast,
    symbols: &'a Symbols,
    facts: &'a Facts,
    optimize: bool,
    frame: ScopeId,
    /// The `alloca` of each variable that is not a global. That of a cell holds the cell's address.
    slots: FxHashMap<VariableId, Value>,
    /// For each variable whose string is built up in place, the slot of its room.
    rooms: FxHashMap<VariableId, Value>,
    loops: Vec<LoopExits>,
    /// How many comprehensions, and tests of `while` loops, are open.
    open_repetitions: u32,
    /// The exception of each open `except` block.
    caught: Vec<Value>,
    position: runtime::Position,
    /// The block that raises OverflowError for a line of the current statement.
    overflow: Option<(u32, Block)>,
}

impl<'m> Deref for Lowering<'_, 'm> {
    type Target = Emitter<'m>;

    fn deref(&self) -> &Emitter<'m> {
        &self.emitter
    }
}

impl DerefMut for Lowering<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.emitter
    }
}

pub fn lower(program: Program, annotations: Option<&mut Vec<Annotation>>) -> Module {
    let mut module = Module::new(program.options.scheme);
    let mut statics = Statics::default();
    statics.annotations = annotations.is_some().then(Vec::new);
    let main = module.declare_function("main", Signature::new(&[Type::I32, Type::PTR], Type::I32));
    module[main].attributes.nounwind = true;
    let body = internal_function(&mut module, "python.module", Signature::new(&[], Type::Void));
    let mut write = |symbol, span, write: &dyn Fn(&mut Lowering)| {
        write_function(program, &mut module, &mut statics, symbol, span, write);
    };
    write(body, program.span, &|lowering| lowering.module_body());
    for (scope, details) in &program.symbols.scopes {
        if matches!(details.kind, ScopeKind::Function(_) | ScopeKind::Generator(_)) {
            let symbol = functions::code(program, &mut module, &mut statics, scope);
            let write = |lowering: &mut Lowering| lowering.frame_body(scope);
            write_function(program, &mut module, &mut statics, symbol, details.span, &write);
        }
    }
    for (function, symbol) in std::mem::take(&mut statics.entries) {
        let write = |lowering: &mut Lowering| lowering.generic_entry(function);
        write_function(program, &mut module, &mut statics, symbol, Span::NONE, &write);
    }
    write_function(program, &mut module, &mut statics, main, Span::NONE, &|main| main.main(body));
    if let Some(annotations) = annotations {
        annotations.extend(statics.annotations.into_iter().flatten());
        annotations.extend(runtime_checks(statics.checks));
    }
    module
}

fn internal_function(module: &mut Module, name: &str, signature: Signature) -> Symbol {
    let symbol = module.fresh_symbol(name);
    module[symbol].signature = Some(signature.into());
    symbol
}

fn write_function(
    program: Program,
    module: &mut Module,
    statics: &mut Statics,
    symbol: Symbol,
    span: Span,
    write: &dyn Fn(&mut Lowering),
) {
    let records_environments = statics.annotations.is_some();
    let options = exceptions::Options { has_boxes: false, records_environments };
    let mut emitter = Emitter::new(module, symbol, span, options);
    let position = runtime::Position::at_depth(emitter.int(Type::I64, 0));
    let Program { ast, symbols, facts, .. } = program;
    let mut lowering = Lowering {
        emitter,
        statics,
        program,
        ast,
        symbols,
        facts,
        optimize: program.options.optimize,
        frame: ScopeId::MODULE,
        slots: FxHashMap::default(),
        rooms: FxHashMap::default(),
        loops: Vec::new(),
        open_repetitions: 0,
        caught: Vec::new(),
        position,
        overflow: None,
    };
    write(&mut lowering);
    let mut environments = lowering.emitter.finish();
    statics.annotations.iter_mut().for_each(|all| all.append(&mut environments));
}

/// One mark for each operation, which lists all that is checked there.
fn runtime_checks(mut checks: Vec<(Span, &str)>) -> Vec<Annotation> {
    checks.sort();
    checks.dedup();
    let mark = |checks: &[(Span, &str)]| {
        let all: Vec<&str> = checks.iter().map(|check| check.1).collect();
        let text = format!("checked at run time: {}", all.join(", "));
        Annotation { kind: AnnotationKind::RuntimeCheck, span: checks[0].0, text }
    };
    checks.chunk_by(|first, second| first.0 == second.0).map(mark).collect()
}

impl Lowering<'_, '_> {
    /// Gives what is emitted next the span of an expression.
    fn at_node(&mut self, id: ExprId) -> &mut Self {
        self.emitter.at(self.ast.span(id));
        self
    }

    /// Whether speed is worth more code here.
    fn may_run_often(&self) -> bool {
        let is_in_loop = !self.loops.is_empty() || self.open_repetitions > 0;
        self.optimize && (is_in_loop || self.frame != ScopeId::MODULE)
    }

    /// Marks the current operation as checked at run time.
    fn note_check(&mut self, what: &'static str) {
        if self.statics.annotations.is_some() {
            self.statics.checks.push((self.emitter.origin.span, what));
        }
    }

    fn module_body(&mut self) {
        self.open_scope(ScopeId::MODULE);
        self.statements(&self.ast.body);
        self.ret(None);
    }

    /// `return py_main(argc, argv, &program);`, which runs the module and reports what it raises.
    fn main(&mut self, body: Symbol) {
        let (file, ast) = (self.program.file, self.ast);
        let mut scopes = Vec::new();
        for id in self.symbols.scopes.values().filter_map(|scope| match scope.kind {
            ScopeKind::Function(id) => ast.functions[id].name.map(|_| id),
            _ => None,
        }) {
            let function = &ast.functions[id];
            let lines = [function.body[0].span.start, function.span.end].map(|at| file.line(at));
            scopes.push(self.text_datum(ast.function_name(id)));
            scopes.extend(lines.map(|line| statics::word(line.into())));
        }
        let roots = std::mem::take(&mut self.statics.roots);
        let data = vec![
            Datum::Address(body, 0),
            self.text_datum(&file.name),
            statics::word(roots.len() as i64),
            self.table("python.roots", roots),
            statics::word(scopes.len() as i64 / 3),
            self.table("python.scopes", scopes),
        ];
        let program = self.define("python.program", data);
        let (count, arguments) = (self.param(0), self.param(1));
        let arguments =
            [self.name(count, "argc"), self.name(arguments, "argv"), self.address(program)];
        let entry = self.entry_point("main");
        let status = self.call_function(entry, &arguments);
        self.name(status, "status");
        self.ret(Some(status));
    }
}
