//! Joins modules, so that a program and the runtime it needs print as one file.

use super::*;
use cranelift_entity::PrimaryMap;
use std::rc::Rc;

/// What one module's symbols and shapes are called in another.
struct Renaming {
    symbols: PrimaryMap<Symbol, Symbol>,
    shapes: PrimaryMap<Shape, Shape>,
}

impl Module {
    /// Adds the definitions of `other`, but for those that this module already has. Debug
    /// variables are not carried over.
    pub fn absorb(&mut self, other: Module) {
        let mut renaming = Renaming { symbols: PrimaryMap::new(), shapes: PrimaryMap::new() };
        for (_, data) in other.shapes.iter() {
            let mut data = data.clone();
            match &mut data {
                ShapeData::Value(_) => {}
                ShapeData::Array { element, .. } => *element = renaming.shapes[*element],
                ShapeData::Struct { fields, .. } => {
                    fields.iter_mut().for_each(|field| *field = renaming.shapes[*field]);
                }
            }
            renaming.shapes.push(self.shapes.intern(data));
        }
        for declaration in other.symbols.values() {
            let symbol = self.adopt(declaration, &renaming);
            renaming.symbols.push(symbol);
        }
        for mut function in other.functions {
            renaming.apply(&mut function);
            if !self[function.symbol].is_defined {
                self.define_function(function);
            }
        }
        for mut global in other.globals {
            for datum in &mut global.data {
                if let Datum::Address(symbol, _) = datum {
                    *symbol = renaming.symbols[*symbol];
                }
            }
            let symbol = renaming.symbols[global.symbol];
            if !self[symbol].is_defined {
                self.define_global(Global { symbol, variable: None, ..global });
            }
        }
    }

    /// The symbol here that stands for another module's declaration.
    fn adopt(&mut self, theirs: &Declaration, renaming: &Renaming) -> Symbol {
        let name = &theirs.name;
        let is_private = theirs.linkage == Linkage::Internal;
        let shared = match self.find(name) {
            _ if is_private => None,
            Some(ours) if self[ours].linkage == Linkage::Internal => {
                self.rename(ours, name);
                None
            }
            found => found,
        };
        if let Some(ours) = shared.filter(|&ours| self[ours].is_defined || !theirs.is_defined) {
            return ours;
        }
        let symbol = if is_private { self.fresh_symbol(name) } else { self.symbol(name) };
        let mut signature = theirs.signature.clone();
        signature.iter_mut().for_each(|signature| renaming.apply_to_signature(signature));
        let name = std::mem::take(&mut self[symbol].name);
        self[symbol] = Declaration { name, signature, is_defined: false, ..*theirs };
        symbol
    }
}

impl Renaming {
    fn apply(&self, function: &mut Function) {
        let rename = |symbol: &mut Symbol| *symbol = self.symbols[*symbol];
        rename(&mut function.symbol);
        function.personality.iter_mut().for_each(rename);
        function.variables.clear();
        function.rewrite_constants(|op| {
            if let Op::Address(symbol) = op {
                rename(symbol);
            }
        });
        for instruction in function.values.values_mut() {
            match &mut instruction.op {
                Op::Alloca { shape } | Op::Field { shape, .. } | Op::Element { shape, .. } => {
                    *shape = self.shapes[*shape];
                }
                Op::Call(call) | Op::Invoke { call, .. } => {
                    self.apply_to_signature(&mut call.signature)
                }
                Op::LandingPad { clauses, .. } => {
                    for clause in clauses {
                        match clause {
                            Clause::Catch(caught) => caught.iter_mut().for_each(rename),
                            Clause::Filter(allowed) => allowed.iter_mut().for_each(rename),
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn apply_to_signature(&self, signature: &mut Rc<Signature>) {
        for param in &mut Rc::make_mut(signature).params {
            if let Passing::ByValue(shape) | Passing::StructReturn(shape) = &mut param.passing {
                *shape = self.shapes[*shape];
            }
        }
    }
}
