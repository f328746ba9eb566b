//! What the page shows of names and types: the tree of symbol tables, and the type under the pointer.

use super::infer::{Facts, Type};
use super::kinds::Kinds;
use super::symbols::{Known, ScopeKind, Symbols, VariableId};
use super::syntax::ast::{Ast, ExprKind, FunctionId};
use crate::views::{Annotation, AnnotationKind, Inspection, SymbolRow, SymbolTable};

pub struct Describer<'a> {
    pub ast: &'a Ast,
    pub symbols: &'a Symbols,
    pub facts: &'a Facts,
}

impl Describer<'_> {
    pub fn fill(&self, inspection: &mut Inspection) {
        if let Some(tables) = &mut inspection.symbols {
            tables.extend(self.symbols.tables.iter().map(|table| SymbolTable {
                depth: table.depth,
                title: table.title.clone(),
                span: table.span,
                symbols: table.variables.iter().map(|&variable| self.row(variable)).collect(),
            }));
        }
        if let Some(annotations) = &mut inspection.annotations {
            self.annotate(annotations);
        }
    }

    fn type_name(&self, ty: Type) -> String {
        let name = ty.kinds.to_string();
        match ty.class {
            Some(class) => {
                name.replace("Instance", self.ast.identifier(self.ast.classes[class].name))
            }
            None => name,
        }
    }

    /// A parameter's type is what its uses allow.
    fn parameter_type(&self, function: FunctionId, index: usize) -> Kinds {
        let summary = &self.facts.functions[function];
        let accepts = summary.accepts.get(index).copied().filter(|kinds| !kinds.is_empty());
        summary.parameters[index].kinds & accepts.unwrap_or(Kinds::ANY)
    }

    fn row(&self, id: VariableId) -> SymbolRow {
        let variable = &self.symbols[id];
        let scope = &self.symbols.scopes[variable.scope];
        let (kind, type_name) = match (variable.known, scope.kind) {
            (Some(Known::Function(function)), _) => {
                ("function", self.type_name(self.facts.functions[function].result))
            }
            (Some(Known::Class(_)), _) => ("class", Kinds::CLASS.to_string()),
            (Some(Known::Module(_)), _) => ("module", "Module".to_owned()),
            (_, ScopeKind::Function(function)) if variable.is_parameter => {
                let index = scope.variables.partition_point(|&earlier| earlier < id);
                ("parameter", self.parameter_type(function, index).to_string())
            }
            _ => ("variable", self.type_name(self.facts.variables[id])),
        };
        let name = self.ast.names[variable.name].to_owned();
        SymbolRow { name, kind, type_name, span: variable.span, frame_offset: None }
    }

    fn signature(&self, id: FunctionId) -> String {
        let parameters = self.ast.functions[id].parameters.iter().enumerate();
        let parameters: Vec<String> = parameters
            .map(|(at, each)| {
                format!("{}: {}", self.ast.identifier(each.name), self.parameter_type(id, at))
            })
            .collect();
        let result = self.type_name(self.facts.functions[id].result);
        format!("{}({}) -> {result}", self.ast.function_name(id), parameters.join(", "))
    }

    fn annotate(&self, annotations: &mut Vec<Annotation>) {
        for (id, expression) in &self.ast.expressions {
            let (ty, span) = (self.facts.types[id], expression.span);
            let declared = self.symbols.variable(id).filter(|&at| self.symbols[at].span == span);
            let text = match (&expression.kind, self.symbols.known(id), declared) {
                (_, Some(Known::Function(function)), _) => self.signature(function),
                (_, Some(Known::Module(module)), _) => format!("module {module}"),
                (_, _, Some(variable)) if self.symbols[variable].is_parameter => {
                    let row = self.row(variable);
                    format!("{}: {}", row.name, row.type_name)
                }
                _ if ty.kinds.is_empty() => continue,
                (&ExprKind::Name(name), ..) => {
                    format!("{}: {}", &self.ast.names[name], self.type_name(ty))
                }
                _ => self.type_name(ty),
            };
            annotations.push(Annotation { kind: AnnotationKind::Type, span, text });
        }
    }
}
