//! One function: its parameters on the way in, its slots, and its result on the way out.

use super::Unit;
use super::abi::Class;
use crate::c::Dialect;
use crate::c::messages::last_character;
use crate::c::typed::{Body, ExprId, FunctionId, LabelId, Program, VariableId};
use crate::c::types::{Type, Types};
use crate::diagnostics::Span;
use crate::exceptions::{self, Depth, Emitter};
use crate::ir::{self, BinaryOp, Block, Cast, Module, Value};
use crate::views::Annotation;
use rustc_hash::FxHashMap;

/// The most that a slot in the frame is aligned to.
const SLOT_ALIGN: u64 = 8;

pub struct Lowerer<'a, 'p> {
    pub(super) unit: &'a mut Unit<'p>,
    pub program: &'p Program,
    pub types: &'p Types,
    pub out: Emitter<'a>,
    slots: FxHashMap<VariableId, Value>,
    blocks: FxHashMap<LabelId, Block>,
    /// For each open guard, the emitter's depth outside it.
    pub guards: Vec<Depth>,
    /// In the result of an `Update`, the target's previous value and the operand.
    pub update: Option<(Value, Value)>,
    result: (Type, Class),
}

/// Adds a function's body to the module. Returns the exception environments, if asked for.
pub(super) fn define(
    unit: &mut Unit,
    module: &mut Module,
    id: FunctionId,
    body: &Body,
    records_environments: bool,
) -> Vec<Annotation> {
    let program = unit.program;
    let symbol = unit.function_symbol(module, id, None);
    let signature = unit.signature_of(id);
    let convention = unit.convention(module, &signature, &signature.parameters);
    let has_boxes = unit.options.dialect == Dialect::C && !unit.options.is_runtime;
    let mut lowerer = Lowerer {
        unit,
        program,
        types: &program.types,
        out: Emitter::new(
            module,
            symbol,
            body.span,
            exceptions::Options { has_boxes, records_environments },
        ),
        slots: FxHashMap::default(),
        blocks: FxHashMap::default(),
        guards: Vec::new(),
        update: None,
        result: (signature.result, convention.result),
    };
    let mut params = lowerer.out.function.params.clone().into_iter();
    if convention.result == Class::Memory {
        let result = params.next().expect("a large result has a parameter");
        lowerer.out.name(result, "result");
    }
    for ((&variable, &ty), &class) in
        body.parameters.iter().zip(&signature.parameters).zip(&convention.arguments)
    {
        if let Some(param) = (class != Class::Nothing).then(|| params.next()).flatten() {
            lowerer.receive(variable, ty, class, param);
        }
    }
    if let Some(allowed) = &program.functions[id].specification {
        let allowed = allowed.iter().map(|&exception| lowerer.descriptor(exception).0).collect();
        lowerer.out.at(program.functions[id].span);
        lowerer.out.open_filter(allowed);
    }
    let closing_brace = last_character(body.span);
    lowerer.scope(&body.stmts, closing_brace);
    if !lowerer.out.is_terminated() {
        lowerer.return_statement(None, closing_brace);
    }
    lowerer.out.finish()
}

impl<'p> Lowerer<'_, 'p> {
    fn receive(&mut self, id: VariableId, passed_as: Type, class: Class, param: Value) {
        let variable = &self.program.variables[id];
        self.out.at(variable.span);
        let name = self.name_of(id).to_owned();
        self.out.name(param, name);
        let slot = self.local(id);
        match class {
            Class::Registers(_) => self.unpack(param, slot, variable.ty),
            _ => {
                let value = self.convert(param, passed_as, variable.ty);
                self.write(value, slot, variable.ty, None);
            }
        }
    }

    /// With no value, a function that should give one gives zero, the same on every target.
    pub fn return_statement(&mut self, value: Option<ExprId>, span: Span) {
        let value = value.map(|value| (self.evaluate(value), self.program.exprs[value].ty));
        let value = value.filter(|(_, ty)| !ty.is_void());
        self.out.at(span);
        let (ty, class) = self.result;
        let value = value.map(|(value, from)| self.convert(value, from, ty));
        let result = match (class, value) {
            (Class::Scalar(_), Some(value)) => Some(value),
            (Class::Scalar(ty), None) => Some(self.zero(ty)),
            (Class::Registers(registers), Some(address)) => Some(self.pack(address, ty, registers)),
            (Class::Registers(registers), None) => Some(self.out.undef(registers)),
            (Class::Memory, Some(address)) => {
                self.copy(self.out.param(0), address, ty);
                None
            }
            (Class::Memory, None) | (Class::Nothing, _) => None,
        };
        self.out.ret(result);
    }

    pub fn name_of(&self, id: VariableId) -> &'p str {
        let variable = &self.program.variables[id];
        let unnamed = if variable.ty == Type::SIZE { "length" } else { "literal" };
        variable.name.map_or(unnamed, |name| &self.unit.names[name])
    }

    /// A variable's slot. That of a variable-length array holds its address and its length.
    pub fn slot(&mut self, id: VariableId) -> Value {
        if let Some(&slot) = self.slots.get(&id) {
            return slot;
        }
        let variable = &self.program.variables[id];
        let padding = self.extra_alignment(id);
        let shape = match self.types.size(variable.ty) {
            None => self.out.module.shapes.value(ir::Type::Pair(ir::Scalar::Ptr, ir::Scalar::I64)),
            Some(size) if padding > 0 => {
                let byte = self.out.module.shapes.value(ir::Type::I8);
                self.out.module.shapes.array(byte, size + padding)
            }
            Some(_) if variable.least_align > self.types.align(variable.ty) => {
                let (word, size) =
                    (self.out.module.shapes.value(ir::Type::I64), self.size(variable.ty));
                self.out.module.shapes.array(word, size.div_ceil(8))
            }
            Some(_) => self.shape(variable.ty),
        };
        let name =
            format!("{}{}", self.name_of(id), if variable.is_parameter { ".addr" } else { "" });
        let slot = self.out.alloca(shape, name);
        self.out.function[slot].origin.span = variable.span;
        let described = self.unit.debug_variable(self.out.module, id).filter(|_| padding == 0);
        self.out.function.variables.extend(described.map(|described| (slot, described)));
        self.slots.insert(id, slot);
        slot
    }

    /// The bytes that a slot needs to spare, for its variable to be aligned further than it is.
    fn extra_alignment(&self, id: VariableId) -> u64 {
        let variable = &self.program.variables[id];
        let align = self.types.align(variable.ty).max(variable.least_align);
        if align > SLOT_ALIGN && self.types.size(variable.ty).is_some() { align - 1 } else { 0 }
    }

    /// The address of a variable in the frame.
    pub fn local(&mut self, id: VariableId) -> Value {
        let slot = self.slot(id);
        if self.types.is_variable_length(self.program.variables[id].ty) {
            let address = self.out.load(ir::Type::PTR, slot);
            let name = format!("{}.start", self.name_of(id));
            return self.out.name(address, name);
        }
        let padding = self.extra_alignment(id) as i64;
        if padding == 0 {
            return slot;
        }
        let (address, zero, mask) =
            (self.out.cast(Cast::PtrToInt, slot, ir::Type::I64), self.word(0), self.word(padding));
        let negated = self.out.binary(BinaryOp::Sub, zero, address);
        let skipped = self.out.binary(BinaryOp::And, negated, mask);
        self.advance(slot, skipped)
    }

    pub fn block(&mut self, label: LabelId) -> Block {
        *self
            .blocks
            .entry(label)
            .or_insert_with(|| self.out.block(self.program.labels[label].name.clone()))
    }

    pub fn shape(&mut self, ty: Type) -> ir::Shape {
        self.unit.shape(self.out.module, ty)
    }

    pub fn size(&self, ty: Type) -> u64 {
        self.types.size(ty).unwrap_or(0)
    }

    pub fn word(&mut self, value: i64) -> Value {
        self.out.int(ir::Type::I64, value)
    }

    pub fn zero(&mut self, ty: ir::Type) -> Value {
        if ty.is_float() { self.out.float(ty, 0.0) } else { self.out.int(ty, 0) }
    }

    pub fn has_words(&self) -> bool {
        self.unit.options.dialect == Dialect::Cmm
    }
}
