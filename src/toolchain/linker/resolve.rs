//! Decides which definition each name stands for.
//!
//! An exported definition beats a weak one, and the program's beats a library's. The exception is
//! a reference from inside a library, which prefers what the libraries export.

use super::{Inputs, SectionId, locate};
use crate::diagnostics::{Diagnostic, closest_name, limits};
use crate::toolchain::{Definition, Symbol, Target, Visibility};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) enum Resolved<'a> {
    Label(SectionId, u32),
    Constant(i64),
    TableStart(&'a str),
    TableStop(&'a str),
}

/// For each name, the object that defines it and its symbol there.
type Exports<'a> = FxHashMap<&'a str, (usize, &'a Symbol)>;

pub(super) struct Resolver<'a> {
    inputs: &'a Inputs<'a>,
    program: Exports<'a>,
    libraries: Exports<'a>,
}

impl<'a> Resolver<'a> {
    pub fn new(inputs: &'a Inputs<'a>) -> Result<Self, Vec<Diagnostic>> {
        let mut resolver =
            Resolver { inputs, program: Exports::default(), libraries: Exports::default() };
        let mut errors = Vec::new();
        for (index, object) in inputs.objects.iter().enumerate() {
            let is_library = inputs.is_library(index);
            let exports = if is_library { &mut resolver.libraries } else { &mut resolver.program };
            let shared = |symbol: &&Symbol| {
                symbol.visibility != Visibility::Local && symbol.definition != Definition::Imported
            };
            for symbol in object.symbols.iter().filter(shared) {
                let (owner, first) = exports.entry(&symbol.name).or_insert((index, symbol));
                if *owner == index || symbol.visibility == Visibility::Weak {
                    continue;
                }
                if first.visibility == Visibility::Weak {
                    (*owner, *first) = (index, symbol);
                } else if !is_library && errors.len() < limits::DIAGNOSTICS {
                    let error =
                        Diagnostic::error(format!("`{}` is defined in two files", symbol.name));
                    let error = locate(error, object, symbol.place, "defined again");
                    errors.push(locate(
                        error,
                        inputs.objects[*owner],
                        first.place,
                        "first defined",
                    ));
                }
            }
        }
        if errors.is_empty() { Ok(resolver) } else { Err(errors) }
    }

    pub fn program_defines(&self, name: &str) -> bool {
        self.program.contains_key(name)
    }

    pub fn library_symbol(&self, name: &str) -> Option<Resolved<'a>> {
        self.libraries.get(name).and_then(|&(object, symbol)| definition(object, symbol))
    }

    /// What a relocation in `object` points to, or the symbol that nothing defines.
    pub fn resolve(&self, object: usize, target: Target) -> Result<Resolved<'a>, &'a Symbol> {
        let symbol = match target {
            Target::Section(index) => {
                return Ok(Resolved::Label(SectionId { object, index: index as usize }, 0));
            }
            Target::Symbol(index) => &self.inputs.objects[object].symbols[index as usize],
        };
        if let Some(own) =
            definition(object, symbol).filter(|_| symbol.visibility != Visibility::Weak)
        {
            return Ok(own);
        }
        let name = symbol.name.as_str();
        let in_library = self.libraries.get(name);
        let preferred = in_library.filter(|(_, found)| {
            self.inputs.is_library(object) && found.visibility == Visibility::Exported
        });
        let found = preferred.or_else(|| self.program.get(name)).or(in_library);
        found
            .and_then(|&(object, symbol)| definition(object, symbol))
            .or_else(|| name.strip_prefix("__start_").map(Resolved::TableStart))
            .or_else(|| name.strip_prefix("__stop_").map(Resolved::TableStop))
            .ok_or(symbol)
    }

    /// The error for a symbol that `object` uses and nothing defines.
    pub fn missing(&self, object: usize, symbol: &Symbol) -> Diagnostic {
        let name = &symbol.name;
        let error = Diagnostic::error(format!("`{name}` is not defined in any file"));
        let error = locate(error, self.inputs.objects[object], symbol.place, "used");
        let hides =
            |other: &Symbol| other.name == *name && other.definition != Definition::Imported;
        let programs = &self.inputs.objects[..self.inputs.programs];
        let known = self.program.keys().chain(self.libraries.keys()).copied();
        match (
            programs.iter().find(|other| other.symbols.iter().any(hides)),
            closest_name(name, known),
        ) {
            (Some(other), _) if other.compiled => {
                error.hint(format!("the one in {} is static", other.name))
            }
            (Some(other), _) => error.hint(format!("add `.export {name}` to {}", other.name)),
            (None, Some(similar)) => error.hint(format!("did you mean `{similar}`?")),
            (None, None) => error.hint("define it, or add the file that does"),
        }
    }
}

fn definition<'a>(object: usize, symbol: &Symbol) -> Option<Resolved<'a>> {
    match symbol.definition {
        Definition::Imported => None,
        Definition::Constant(value) => Some(Resolved::Constant(value)),
        Definition::Label { section, offset } => {
            Some(Resolved::Label(SectionId { object, index: section as usize }, offset))
        }
    }
}
