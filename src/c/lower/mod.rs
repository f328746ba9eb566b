//! Lowering: the typed program to IR.
//!
//! Every local gets a slot in the frame and every use of it is a load or a store, as in clang at
//! `-O0`; the optimiser moves them to registers. Calls, jumps and returns go through the exception
//! emitter, so nothing here knows a scheme or a target.

mod abi;
mod arithmetic;
mod call;
mod debug_info;
mod exceptions;
mod expression;
mod function;
mod globals;
mod memory;
mod shapes;
mod statement;
mod variadic;

use super::Options;
use super::names::Names;
use super::typed::{FunctionId, Program, Storage, VariableId};
use super::types::Type;
use crate::ir::{DebugTypeId, Linkage, Module, Shape, Signature, Symbol};
use crate::views::Annotation;
use rustc_hash::FxHashMap;

/// What all of a translation unit's functions share.
struct Unit<'p> {
    program: &'p Program,
    names: &'p Names,
    options: Options,
    shapes: FxHashMap<Type, Shape>,
    debug_types: FxHashMap<Type, DebugTypeId>,
    private_symbols: FxHashMap<VariableId, Symbol>,
}

pub fn lower(
    program: &Program,
    names: &Names,
    options: Options,
    mut annotations: Option<&mut Vec<Annotation>>,
) -> Module {
    let mut module = Module::new(options.scheme);
    let mut unit = Unit {
        program,
        names,
        options,
        shapes: FxHashMap::default(),
        debug_types: FxHashMap::default(),
        private_symbols: FxHashMap::default(),
    };
    for &(id, _) in &program.definitions {
        unit.function_symbol(&mut module, id, None);
    }
    for (id, variable) in &program.variables {
        if variable.is_defined && variable.storage != Storage::Automatic {
            unit.define_global(&mut module, id);
        }
    }
    for (id, body) in &program.definitions {
        let environments =
            function::define(&mut unit, &mut module, *id, body, annotations.is_some());
        if let Some(annotations) = &mut annotations {
            annotations.extend(environments);
        }
    }
    // A student's unused `static` function still deserves its views.
    if options.is_runtime {
        module.retain_reached(|_, declaration| declaration.linkage != Linkage::Internal);
    }
    module
}

impl Unit<'_> {
    /// Declares a function when it is first needed. `as_called` serves one with no prototype.
    fn function_symbol(
        &mut self,
        module: &mut Module,
        id: FunctionId,
        as_called: Option<&Signature>,
    ) -> Symbol {
        let function = &self.program.functions[id];
        let name = &self.names[function.name];
        if let Some(symbol) = module.find(name).filter(|&symbol| module[symbol].signature.is_some())
        {
            return symbol;
        }
        let declared = self.signature_of(id);
        let signature = match as_called {
            Some(signature) if !declared.is_prototype && !function.is_defined => signature.clone(),
            _ => self.convention(module, &declared, &declared.parameters).signature,
        };
        let symbol = module.declare_function(name, signature);
        module[symbol].attributes = function.attributes;
        module[symbol].attributes.nounwind |=
            function.specification.as_ref().is_some_and(Vec::is_empty) && function.is_defined;
        if function.is_defined && (function.is_static || function.is_inline_only) {
            module[symbol].linkage = Linkage::Internal;
        }
        symbol
    }

    /// A function's type, except that `main` gives libc an `int`, even as `void main()`.
    fn signature_of(&self, id: FunctionId) -> super::types::Signature {
        let function = &self.program.functions[id];
        let signature =
            self.program.types.signature(function.ty).expect("a function has a function's type");
        let is_main =
            !self.program.types.is_record(signature.result) && &self.names[function.name] == "main";
        super::types::Signature {
            result: if is_main { Type::INT } else { signature.result },
            ..(*signature).clone()
        }
    }

    fn variable_symbol(&mut self, module: &mut Module, id: VariableId) -> Symbol {
        let variable = &self.program.variables[id];
        let name = variable.name.map_or(".literal", |name| &self.names[name]);
        if let Storage::Private(owner) = variable.storage {
            let stem = owner.map_or(name.to_owned(), |owner| {
                format!("{}.{name}", &self.names[self.program.functions[owner].name])
            });
            return *self.private_symbols.entry(id).or_insert_with(|| module.fresh_symbol(&stem));
        }
        let symbol = module.symbol(name);
        if variable.storage == Storage::Internal {
            module[symbol].linkage = Linkage::Internal;
        }
        symbol
    }
}
