//! Describes variables and their types for the debugger.
//!
//! Structs may point to each other in a ring, so a struct gets its number first and its members
//! afterwards, from a list of those still waiting.

use super::Unit;
use crate::c::Dialect;
use crate::c::typed::VariableId;
use crate::c::types::{Kind, Length, Type};
use crate::ir::{self, DebugType, DebugTypeId, Member, Module};

impl Unit<'_> {
    /// `None` for a variable that the program gave no name.
    pub(super) fn debug_variable(
        &mut self,
        module: &mut Module,
        id: VariableId,
    ) -> Option<ir::Variable> {
        let variable = &self.program.variables[id];
        let name = self.names[variable.name.filter(|_| !self.options.is_runtime)?].to_owned();
        let mut waiting = Vec::new();
        let ty = self.debug_type(module, variable.ty, &mut waiting);
        while let Some((record, id)) = waiting.pop() {
            let fields = self.program.types.layout(record).map_or(&[][..], |layout| &layout.fields);
            let described = fields.iter().map(|field| Member {
                name: field.name.map_or("", |name| &self.names[name]).to_owned(),
                ty: self.debug_type(module, field.ty, &mut waiting),
                offset: field.offset,
                bits: field.bits.map(|bits| (bits.start as u8, bits.width as u8)),
            });
            let described = described.collect();
            if let DebugType::Record { members, .. } = &mut module.debug_types[id] {
                *members = described;
            }
        }
        Some(ir::Variable {
            name,
            ty,
            span: variable.span,
            scope: variable.scope,
            is_parameter: variable.is_parameter,
        })
    }

    fn debug_type(
        &mut self,
        module: &mut Module,
        ty: Type,
        waiting: &mut Vec<(Type, DebugTypeId)>,
    ) -> DebugTypeId {
        if let Some(&known) = self.debug_types.get(&ty) {
            return known;
        }
        let types = &self.program.types;
        let name = if self.options.dialect == Dialect::Cmm {
            types.spell_in_words(ty)
        } else {
            types.spell(ty)
        };
        let described = match (types.kind(ty), types.size(ty)) {
            (Kind::Array(mut element, _), _) if types.is_variable_length(ty) => {
                while types.is_variable_length(element) {
                    element = types.element(element).unwrap_or(Type::ERROR);
                }
                DebugType::VariableArray {
                    name,
                    element: self.debug_type(module, element, waiting),
                }
            }
            (Kind::Array(element, length), _) => {
                let length = if let Length::Fixed(length) = length { length } else { 0 };
                DebugType::Array {
                    name,
                    element: self.debug_type(module, element, waiting),
                    length,
                }
            }
            (Kind::Pointer(target), _) if types.is_variable_length(target) => DebugType::Pointer {
                name,
                target: self.debug_type(module, types.innermost(target), waiting),
            },
            (Kind::Pointer(target), _) => {
                DebugType::Pointer { name, target: self.debug_type(module, target, waiting) }
            }
            (Kind::Record(_), Some(bytes)) => {
                waiting.push((ty, module.debug_types.next_key()));
                DebugType::Record { name, bytes, members: Vec::new() }
            }
            _ if ty.unqualified() == Type::CHAR => DebugType::Character { name },
            (Kind::Float | Kind::Double, Some(bytes)) => {
                DebugType::Float { name, bytes: bytes as u8 }
            }
            (_, Some(bytes)) => {
                DebugType::Integer { name, bytes: bytes as u8, is_signed: types.is_signed(ty) }
            }
            (_, None) => DebugType::Opaque { name },
        };
        let id = module.debug_types.push(described);
        self.debug_types.insert(ty, id);
        id
    }
}
