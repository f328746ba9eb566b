//! Where variables live: in globals, in the frame, or in cells that closures share.
//!
//! Tag 0 means that a variable has no value. Only the reads that inference cannot clear test for it.

use super::Lowering;
use super::layouts::Region;
use super::values::Operand;
use crate::ir::{self, Access, Datum, DebugType, Global, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::symbols::{Binding, Known, ScopeId, ScopeKind, VariableId};
use crate::python::syntax::ast::ExprId;

impl Lowering<'_, '_> {
    /// With optimisation, a module variable that no function names is a local of the module's code.
    fn is_global(&self, variable: VariableId) -> bool {
        let details = &self.symbols[variable];
        details.scope == ScopeId::MODULE && (details.is_shared || !self.optimize)
    }

    /// Whether its value is known without reading it. It then holds None, to show that it is bound.
    fn is_marker(&self, variable: VariableId) -> bool {
        let details = &self.symbols[variable];
        let in_class = matches!(self.symbols.scopes[details.scope].kind, ScopeKind::Class(_));
        match details.known {
            Some(Known::Function(function)) => !in_class && self.is_static(function),
            Some(Known::Module(_)) => true,
            Some(Known::Builtin(_)) => !in_class,
            _ => false,
        }
    }

    fn has_storage(&self, variable: VariableId) -> bool {
        let in_class =
            matches!(self.symbols.scopes[self.symbols[variable].scope].kind, ScopeKind::Class(_));
        !self.is_marker(variable)
            || self.facts.is_checked[variable]
            || self.symbols.is_cell(variable)
            || in_class
    }

    /// What the debugger shows of a variable. The compiler's own have no place in the source.
    fn debug_info(&mut self, variable: VariableId) -> Option<ir::Variable> {
        let details = &self.symbols[variable];
        if details.span.is_none() || self.is_marker(variable) {
            return None;
        }
        let types = &mut self.emitter.module.debug_types;
        let declare = || [DebugType::PythonValue, DebugType::PythonCell].map(|ty| types.push(ty));
        Some(ir::Variable {
            name: self.ast.names[details.name].to_owned(),
            ty: self.statics.debug_types.get_or_insert_with(declare)
                [self.symbols.is_cell(variable) as usize],
            span: details.span,
            scope: self.symbols.scopes[details.scope].span,
            is_parameter: details.is_parameter,
        })
    }

    fn label(&self, variable: VariableId) -> &str {
        let details = &self.symbols[variable];
        if details.span.is_none() { "hidden" } else { &self.ast.names[details.name] }
    }

    fn new_slot(&mut self, variable: VariableId, ty: Type) -> Value {
        let name =
            format!("{}.{}", self.label(variable), if ty == Type::PTR { "cell" } else { "addr" });
        let slot = self.slot(ty, name);
        let debug_info = self.debug_info(variable);
        self.function.variables.extend(debug_info.map(|info| (slot, info)));
        self.slots.insert(variable, slot);
        slot
    }

    /// Makes a cell, which this frame owns or has captured, one of its variables.
    pub fn adopt_cell(&mut self, variable: VariableId, cell: Value) {
        let slot = self.new_slot(variable, Type::PTR);
        self.store(cell, slot);
    }

    /// Gives a scope's variables their places, without values.
    pub fn open_scope(&mut self, scope: ScopeId) {
        let in_class = matches!(self.symbols.scopes[scope].kind, ScopeKind::Class(_));
        for &variable in &self.symbols.scopes[scope].variables {
            if self.is_global(variable) || !self.has_storage(variable) {
                continue;
            }
            if self.symbols.is_cell(variable) {
                let cell = self.runtime("cell_new", &[]).value;
                self.adopt_cell(variable, cell);
                continue;
            }
            let slot = self.new_slot(variable, Type::DYNAMIC);
            if self.facts.is_appended_to[variable] {
                let room = self.slot(Type::I64, "room.addr");
                self.rooms.insert(variable, room);
                self.give_up_room(variable);
            }
            // The debugger, too, must be able to tell that a variable has no value yet.
            let may_be_seen = self.facts.is_checked[variable] || in_class || !self.optimize;
            if may_be_seen && !self.symbols[variable].is_parameter {
                let absent = self.absent().value;
                self.store(absent, slot);
            }
        }
    }

    pub fn cell(&mut self, variable: VariableId) -> Value {
        let slot = self.slots[&variable];
        let cell = self.load(Type::PTR, slot);
        self.name(cell, "cell")
    }

    fn place(&mut self, variable: VariableId) -> (Value, Access) {
        self.give_up_room(variable);
        if self.symbols.is_cell(variable) {
            return (self.cell(variable), Region::Cells.into());
        }
        if !self.is_global(variable) {
            return (self.slots[&variable], Access::Plain);
        }
        let symbol = self.statics.globals.get(&variable).copied().unwrap_or_else(|| {
            let name = format!("global.{}", self.label(variable));
            let symbol = self.module.fresh_symbol(&name);
            let (span, variable) = (self.symbols[variable].span, self.debug_info(variable));
            let global = Global::new(symbol, vec![Datum::Zeros(Type::DYNAMIC.bytes())], 8);
            self.module.define_global(Global { span, variable, ..global });
            self.statics.roots.push(Datum::Address(symbol, Type::DYNAMIC.half_offset(1) as i64));
            symbol
        });
        self.statics.globals.insert(variable, symbol);
        (self.address(symbol), Region::Globals.into())
    }

    /// The contents of a variable, which may be absent.
    pub fn load_variable(&mut self, variable: VariableId) -> Operand {
        let (address, access) = self.place(variable);
        let (value, name) =
            (self.load_as(access, Type::DYNAMIC, address), self.label(variable).to_owned());
        Operand::new(self.name(value, name), Kinds::ANY)
    }

    pub fn store_variable(&mut self, variable: VariableId, value: Operand) {
        let (value, (address, access)) = (self.boxed(value), self.place(variable));
        self.store_as(access, value, address);
    }

    pub fn assign_name(&mut self, name: ExprId, value: Operand) {
        let variable = self.symbols.variable(name).expect("a bound name is a variable");
        self.at_node(name);
        self.store_variable(variable, value);
    }

    /// Binds the name of a `def` or an `import`, and makes its value only if that must be stored.
    pub fn define_name(&mut self, name: ExprId, make: impl FnOnce(&mut Self) -> Operand) {
        let variable = self.symbols.variable(name).expect("a bound name is a variable");
        if self.has_storage(variable) {
            let value = if self.is_marker(variable) { self.none() } else { make(self) };
            self.assign_name(name, value);
        }
    }

    /// Raises NameError, or its kin, if the name may have no value and has none.
    pub fn check_bound(&mut self, name: ExprId) {
        if let Some(variable) =
            self.symbols.variable(name).filter(|_| self.facts.may_be_unbound[name])
        {
            let value = self.load_variable(variable);
            self.require_bound(variable, value);
        }
    }

    fn require_bound(&mut self, variable: VariableId, value: Operand) {
        let details = &self.symbols[variable];
        let raise = match self.symbols.scopes[details.scope].kind {
            ScopeKind::Module | ScopeKind::Class(_) => "raise_unbound_global",
            _ if self.symbols.owner(variable) == self.frame => "raise_unbound_local",
            _ => "raise_unbound_free",
        };
        self.note_check("the name has a value");
        let is_bound = self.is_present(value, "is_bound");
        self.or_fail(is_bound, "unbound", |this| {
            let name = this.text(&this.ast.names[details.name]);
            this.runtime(raise, &[name]);
        });
    }

    pub fn read_name(&mut self, name: ExprId) -> Operand {
        let variable = match self.symbols.bindings[name] {
            Binding::Variable { variable, .. } => variable,
            Binding::Builtin(builtin) => return self.builtin_value(builtin),
            _ => {
                let text = self.text(self.ast.identifier(name));
                self.runtime("raise_unbound_global", &[text]);
                return self.none();
            }
        };
        let details = &self.symbols[variable];
        let known = details.known.filter(|known| match known {
            Known::Literal(_) => self.optimize,
            _ => self.is_marker(variable),
        });
        if let Some(known) = known {
            self.check_bound(name);
            return match known {
                Known::Function(function) => self.make_function(function),
                Known::Builtin(builtin) => self.builtin_value(builtin),
                Known::Literal(literal) => self.literal(literal),
                Known::Class(_) | Known::Module(_) => self.none(),
            };
        }
        let value = self.load_variable(variable);
        match details.shadows {
            _ if !self.facts.may_be_unbound[name] => {}
            None => self.require_bound(variable, value),
            Some(builtin) => {
                let (mut paths, is_bound) =
                    (self.paths(Kinds::ANY), self.is_present(value, "is_bound"));
                self.require(&mut paths, is_bound);
                self.arrive(&mut paths, value);
                return self.otherwise(paths, |this| this.builtin_value(builtin));
            }
        }
        value
    }
}
