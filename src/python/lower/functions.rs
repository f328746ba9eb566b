//! Functions: their code, their objects, and the entry through which the runtime calls them.
//!
//! A function's own code takes its parameters one by one, unboxed where the precise types allow.
//! A function that is used as a value also gets a *generic entry*, with the runtime's convention,
//! which unboxes the arguments, calls that code and boxes the result.

use super::layouts::{Field, Region};
use super::runtime::{PARAMETERS_IN_REGISTERS, Position, generic_signature};
use super::statics::{Description, Statics, word};
use super::values::{Operand, or_any, representation};
use super::{Lowering, Program, internal_function};
use crate::ir::{self, Datum, Module, Symbol, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::library::Signature;
use crate::python::symbols::{ScopeId, ScopeKind};
use crate::python::syntax::ast::{FunctionId, Parameter};

/// A frame's name in symbols. The prefixes keep it apart from every name in C.
fn symbol_name(program: Program, prefix: &str, scope: ScopeId) -> String {
    let name = program.symbols.qualified_name(program.ast, scope).replace("<locals>.", "");
    format!("{prefix}.{}", name.replace(['<', '>'], ""))
}

/// The symbol of the code of a function or generator. With optimisation, a function takes its
/// caller's depth as a first parameter; otherwise it reads `py_depth`.
pub fn code(
    program: Program,
    module: &mut Module,
    statics: &mut Statics,
    scope: ScopeId,
) -> Symbol {
    *statics.code.entry(scope).or_insert_with(|| {
        let signature = match program.symbols.scopes[scope].kind {
            ScopeKind::Function(id) if program.options.optimize => {
                let summary = &program.facts.functions[id];
                let parameters = summary.parameters.iter().map(|ty| representation(ty.kinds));
                let kinds = summary.result.kinds;
                let result = if kinds == Kinds::NONE { Type::Void } else { representation(kinds) };
                ir::Signature::new(
                    &[Type::I64].into_iter().chain(parameters).collect::<Vec<_>>(),
                    result,
                )
            }
            ScopeKind::Function(id) => {
                let count = program.ast.functions[id].parameters.len();
                ir::Signature::new(&vec![Type::DYNAMIC; count], Type::DYNAMIC)
            }
            _ => generic_signature(0),
        };
        internal_function(module, &symbol_name(program, "def", scope), signature)
    })
}

impl Lowering<'_, '_> {
    fn code_of(&mut self, scope: ScopeId) -> Symbol {
        code(self.program, self.emitter.module, self.statics, scope)
    }

    fn has_literal_defaults(&self, function: FunctionId) -> bool {
        let mut defaults =
            self.ast.functions[function].parameters.iter().filter_map(|each| each.default);
        defaults.all(|default| self.ast.is_literal(default))
    }

    /// Whether a function needs nothing from the moment of its definition.
    pub fn is_static(&self, function: FunctionId) -> bool {
        let scope = &self.symbols.scopes[self.symbols.function_scopes[function]];
        scope.captures.is_empty() && self.has_literal_defaults(function)
    }

    pub fn frame_body(&mut self, scope: ScopeId) {
        self.frame = scope;
        let details = &self.symbols.scopes[scope];
        if let ScopeKind::Function(id) = details.kind {
            self.ast.functions[id].name.into_iter().for_each(|name| _ = self.at_node(name));
        }
        self.adopt_captured_cells(scope);
        match details.kind {
            ScopeKind::Function(id) => self.function_body(id),
            ScopeKind::Generator(id) => {
                let caller_depth = self.load_depth();
                self.enter_frame(caller_depth);
                let element = self.generator_step(id);
                self.set_depth(caller_depth);
                self.ret(Some(element.value));
            }
            _ => unreachable!("other scopes have no frame"),
        }
    }

    fn adopt_captured_cells(&mut self, scope: ScopeId) {
        let captures = &self.symbols.scopes[scope].captures;
        if captures.is_empty() {
            return;
        }
        let callee = self.runtime_data("py_callee");
        let closure = self.load_as(Region::Frames.into(), Type::PTR, callee);
        self.name(closure, "closure");
        let cells = self.field_address(closure, Field::FUNCTION_CELLS);
        for (index, &variable) in captures.iter().enumerate() {
            let address = self.nth_address(Type::PTR, cells, index);
            let cell = self.load_as(Region::Runtime.into(), Type::PTR, address);
            self.adopt_cell(variable, cell);
        }
    }

    fn function_body(&mut self, id: FunctionId) {
        let (function, first) = (&self.ast.functions[id], self.optimize as usize);
        let caller_depth = if self.optimize { self.param(0) } else { self.load_depth() };
        self.name(caller_depth, "caller_depth");
        self.enter_frame(caller_depth);
        self.open_scope(self.frame);
        for (index, parameter) in function.parameters.iter().enumerate() {
            let (value, kinds) =
                (self.param(first + index), self.facts.functions[id].parameters[index].kinds);
            self.emitter.name(value, self.ast.identifier(parameter.name).to_owned());
            self.assign_name(parameter.name, Operand::new(value, or_any(kinds)));
        }
        self.statements(&function.body);
        if !self.is_terminated() {
            let none = self.none();
            self.return_value(none);
        }
    }

    pub fn return_value(&mut self, value: Operand) {
        let result = self.module.signature(self.function.symbol).result;
        let value = (result != Type::Void).then(|| self.convert(value, result));
        self.ret(value);
    }

    /// Calls a function's own code, with one argument for each parameter.
    fn call_code(&mut self, function: FunctionId, arguments: &[Operand]) -> Value {
        let symbol = self.code_of(self.symbols.function_scopes[function]);
        let signature = self.module.signature(symbol).clone();
        let depth = self.optimize.then_some(Operand::raw(self.position.depth));
        let typed = depth.iter().chain(arguments).zip(&signature.params);
        let values: Vec<Value> =
            typed.map(|(&argument, parameter)| self.convert(argument, parameter.ty)).collect();
        self.call_function(symbol, &values)
    }

    fn result_of(&mut self, function: FunctionId, value: Value) -> Operand {
        match self.type_of(value) {
            Type::Void => self.none(),
            _ => Operand::new(value, or_any(self.facts.functions[function].result.kinds)),
        }
    }

    pub fn call_directly(&mut self, function: FunctionId, arguments: &[Operand]) -> Operand {
        let value = self.call_with_position(false, |this| this.call_code(function, arguments));
        self.regain_depth();
        self.emitter.name(value, format!("call_{}", self.ast.function_name(function)));
        self.result_of(function, value)
    }

    pub fn generic_entry(&mut self, function: FunctionId) {
        let count = self.ast.functions[function].parameters.len();
        let argument = |index| match count {
            0..=PARAMETERS_IN_REGISTERS => Operand::new(self.param(index), Kinds::ANY),
            _ => {
                let array = self.param(0);
                let address = self.nth_address(Type::DYNAMIC, array, index);
                self.load_value(Region::Items, address, "argument")
            }
        };
        let arguments: Vec<Operand> = (0..count).map(argument).collect();
        let depth = self.load_depth();
        self.position = Position::at_depth(depth);
        let value = self.call_code(function, &arguments);
        self.set_depth(depth);
        let result = self.result_of(function, value);
        self.return_value(result);
    }

    /// The static object of a function or generator, which is also the model for its closures.
    fn model(&mut self, scope: ScopeId) -> Operand {
        let symbol = self.statics.function_objects.get(&scope).copied().unwrap_or_else(|| {
            let (code, signature, defaults) = match self.symbols.scopes[scope].kind {
                ScopeKind::Function(id) => {
                    let signature = Signature::of(self.ast, id);
                    let name = symbol_name(self.program, "entry", scope);
                    let entry = internal_function(
                        self.module,
                        &name,
                        generic_signature(signature.names.len()),
                    );
                    self.statics.entries.push((id, entry));
                    (entry, signature, self.static_defaults(id))
                }
                _ => (self.code_of(scope), Signature::default(), word(0)),
            };
            let (name, signature) = (&self.symbols.qualified_name(self.ast, scope), &signature);
            let description =
                Description { name, code, signature, is_builtin: false, owner: word(0), defaults };
            self.function_object(&symbol_name(self.program, "function", scope), description)
        });
        self.statics.function_objects.insert(scope, symbol);
        Operand::new(self.address(symbol), Kinds::FUNCTION)
    }

    fn static_defaults(&mut self, function: FunctionId) -> Datum {
        let defaults: Vec<_> =
            self.ast.functions[function].parameters.iter().map(|each| each.default).collect();
        match defaults.iter().any(Option::is_some) && self.is_static(function) {
            true => Datum::Address(self.static_tuple(&defaults), 0),
            false => word(0),
        }
    }

    /// The value of a `def` or `lambda`.
    pub fn make_function(&mut self, id: FunctionId) -> Operand {
        let (scope, function) = (self.symbols.function_scopes[id], &self.ast.functions[id]);
        if self.is_static(id) {
            return self.model(scope);
        }
        let defaults = function.parameters.iter().any(|each| each.default.is_some()).then(|| {
            let default = |each: &Parameter| self.expression_or_absent(each.default);
            let defaults: Vec<Operand> = function.parameters.iter().map(default).collect();
            self.new_tuple(&defaults)
        });
        self.make_closure(scope, defaults)
    }

    pub fn make_closure(&mut self, scope: ScopeId, defaults: Option<Operand>) -> Operand {
        let captures = &self.symbols.scopes[scope].captures;
        let (model, count) = (self.model(scope), self.integer(captures.len() as i64));
        let closure = self.runtime("function_new", &[model, count]).value;
        defaults
            .into_iter()
            .for_each(|tuple| self.store_field(closure, Field::FUNCTION_DEFAULTS, tuple.value));
        let cells = self.field_address(closure, Field::FUNCTION_CELLS);
        for (index, &variable) in captures.iter().enumerate() {
            let (cell, address) = (self.cell(variable), self.nth_address(Type::PTR, cells, index));
            self.store_as(Region::Runtime.into(), cell, address);
        }
        Operand::new(closure, Kinds::FUNCTION)
    }
}
