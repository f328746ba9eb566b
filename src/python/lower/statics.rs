//! The objects that exist before the program starts: literals, names, and functions without cells.

use super::Lowering;
use super::layouts::STRING_BYTES;
use super::values::Operand;
use crate::diagnostics::Span;
use crate::ir::{Datum, DebugTypeId, Global, Shape, Symbol, Type};
use crate::python::kinds::Kinds;
use crate::python::library::{self, Builtin, Meaning, Signature};
use crate::python::symbols::{ScopeId, VariableId};
use crate::python::syntax::ast::{ClassId, ExprId, ExprKind, FunctionId, Name};
use crate::views::Annotation;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What the functions of one module share.
#[derive(Default)]
pub struct Statics {
    pub entry_points: FxHashMap<&'static str, (Symbol, &'static str)>,
    pub shapes: FxHashMap<&'static str, Shape>,
    pub globals: FxHashMap<VariableId, Symbol>,
    /// The payloads of those, where the collector starts.
    pub roots: Vec<Datum>,
    pub code: FxHashMap<ScopeId, Symbol>,
    pub function_objects: FxHashMap<ScopeId, Symbol>,
    /// The generic entries that function objects point to, still to be written.
    pub entries: Vec<(FunctionId, Symbol)>,
    /// For each static class, the global that holds its address once it is defined.
    pub classes: FxHashMap<ClassId, Symbol>,
    /// For the debugger: a value, and a cell.
    pub debug_types: Option<[DebugTypeId; 2]>,
    /// `None` unless they are wanted.
    pub annotations: Option<Vec<Annotation>>,
    pub checks: Vec<(Span, &'static str)>,
    strings: FxHashMap<Rc<str>, Symbol>,
    texts: FxHashMap<Symbol, Rc<str>>,
    names: FxHashMap<Name, Symbol>,
}

pub fn word(value: i64) -> Datum {
    Datum::Int(Type::I64, value)
}

/// A tag, padded to a word, and a payload.
fn tagged(kinds: Kinds, payload: Datum) -> [Datum; 2] {
    [word(kinds.tags().into()), payload]
}

/// What a function object says of its function.
pub struct Description<'a, 'names> {
    pub name: &'a str,
    pub code: Symbol,
    pub signature: &'a Signature<'names>,
    pub is_builtin: bool,
    /// The class of a built-in method's receiver.
    pub owner: Datum,
    pub defaults: Datum,
}

impl Lowering<'_, '_> {
    pub fn define(&mut self, stem: &str, data: Vec<Datum>) -> Symbol {
        let symbol = self.module.fresh_symbol(stem);
        self.module.define_global(Global::new(symbol, data, 8));
        symbol
    }

    /// The address of an array, or NULL if it is empty.
    pub fn table(&mut self, stem: &str, data: Vec<Datum>) -> Datum {
        if data.is_empty() { word(0) } else { Datum::Address(self.define(stem, data), 0) }
    }

    /// The address of an array that ends with NULL, or just NULL if it has nothing else.
    pub fn null_ended(&mut self, stem: &str, mut data: Vec<Datum>) -> Operand {
        if data.is_empty() {
            return self.null();
        }
        data.push(word(0));
        let symbol = self.define(stem, data);
        Operand::raw(self.address(symbol))
    }

    pub fn text_datum(&mut self, text: &str) -> Datum {
        Datum::Address(self.module.c_string(text.as_bytes(), Span::NONE), 0)
    }

    /// A C string.
    pub fn text(&mut self, text: &str) -> Operand {
        let symbol = self.module.c_string(text.as_bytes(), Span::NONE);
        Operand::raw(self.address(symbol))
    }

    fn string_symbol(&mut self, text: &str) -> Symbol {
        if let Some(&symbol) = self.statics.strings.get(text) {
            return symbol;
        }
        let symbol = self.module.fresh_symbol("python.string");
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize((text.len() + 1).next_multiple_of(8), 0);
        let (length, size) = (word(text.chars().count() as i64), word(text.len() as i64));
        let data =
            vec![length, size, word(0), Datum::Address(symbol, STRING_BYTES), Datum::Bytes(bytes)];
        let span = self.origin.span;
        self.module.define_global(Global { span, ..Global::new(symbol, data, 8) });
        let text: Rc<str> = text.into();
        self.statics.texts.insert(symbol, text.clone());
        self.statics.strings.insert(text, symbol);
        symbol
    }

    pub fn string(&mut self, text: &str) -> Operand {
        let symbol = self.string_symbol(text);
        Operand::new(self.address(symbol), Kinds::STRING)
    }

    /// The text of an operand that is a string literal.
    pub fn literal_text(&self, operand: Operand) -> Option<Rc<str>> {
        self.statics.texts.get(&self.function.as_symbol(operand.value)?).cloned()
    }

    /// A tuple of literals. Where there is none, the item is absent.
    pub fn static_tuple(&mut self, items: &[Option<ExprId>]) -> Symbol {
        let ast = self.ast;
        let mut data =
            vec![Datum::Address(self.builtin_class(Kinds::TUPLE), 0), word(items.len() as i64)];
        for item in items {
            data.extend(match item.map(|item| &ast[item]) {
                Some(ExprKind::None) => tagged(Kinds::NONE, word(0)),
                Some(&ExprKind::Bool(value)) => tagged(Kinds::BOOL, word(value.into())),
                Some(&ExprKind::Int(value)) => tagged(Kinds::INT, word(value)),
                Some(ExprKind::Float(value)) => {
                    tagged(Kinds::FLOAT, Datum::Float(Type::F64, value.to_bits()))
                }
                Some(&ExprKind::String(text)) => {
                    tagged(Kinds::STRING, Datum::Address(self.string_symbol(&ast.names[text]), 0))
                }
                _ => tagged(Kinds::EMPTY, word(0)),
            });
        }
        self.define("python.tuple", data)
    }

    /// The runtime's class for one built-in type.
    pub fn builtin_class(&mut self, kind: Kinds) -> Symbol {
        let name = if kind == Kinds::STRING {
            "str".to_owned()
        } else {
            kind.to_string().to_ascii_lowercase()
        };
        self.module.symbol(&format!("py_{name}_class"))
    }

    pub fn function_object(&mut self, stem: &str, function: Description) -> Symbol {
        let Signature { names, positional, required, has_rest } = function.signature;
        let name = |(index, name): (usize, &&str)| {
            if *has_rest && index == *positional { word(0) } else { self.text_datum(name) }
        };
        let parameters = names.iter().enumerate().map(name).collect();
        let mut signature =
            vec![self.text_datum(function.name), self.table("python.parameters", parameters)];
        let counts = [*positional, *required, (*has_rest).into(), function.is_builtin.into()];
        signature.extend(counts.map(|count| word(count as i64)));
        signature.push(function.owner);
        let data = vec![
            Datum::Address(self.builtin_class(Kinds::FUNCTION), 0),
            Datum::Address(function.code, 0),
            word(names.len() as i64),
            self.table("python.signature", signature),
            function.defaults,
        ];
        self.define(stem, data)
    }

    /// A built-in function as an object; for a method, the one of the type `receiver`.
    fn builtin_object(&mut self, builtin: &Builtin, receiver: Kinds) -> Symbol {
        let overload = &builtin.overloads[builtin.overloads.len() - 1];
        let (owner, name) = match receiver {
            Kinds::EMPTY => (word(0), builtin.name.to_owned()),
            _ => {
                let class = self.builtin_class(receiver);
                let name = &self.module[class].name;
                let name =
                    format!("{}.{}", &name["py_".len()..name.len() - "_class".len()], builtin.name);
                (Datum::Address(class, 0), name)
            }
        };
        let stem = format!("python.{}.{name}", builtin.owner.replace('|', "_"));
        self.module.find(&stem).unwrap_or_else(|| {
            let (code, signature) = (self.library_function(overload), &overload.signature);
            let defaults = word(0);
            self.function_object(
                &stem,
                Description { name: &name, code, signature, is_builtin: true, owner, defaults },
            )
        })
    }

    pub fn builtin_value(&mut self, builtin: &Builtin) -> Operand {
        let address = match &builtin.meaning {
            Meaning::Function => {
                let symbol = self.builtin_object(builtin, Kinds::EMPTY);
                self.address(symbol)
            }
            Meaning::Class { symbol, .. } => self.runtime_data(symbol),
            Meaning::Object(symbol) => {
                let object = Operand::new(self.runtime_data(symbol), Kinds::STREAM);
                return Operand::new(self.boxed(object), builtin.kinds());
            }
            &Meaning::Int(value) => return self.integer(value),
            &Meaning::Float(value) => {
                return Operand::new(self.float(Type::F64, value), Kinds::FLOAT);
            }
            Meaning::String(text) => return self.string(text),
            Meaning::Computed(symbol) => {
                let symbol =
                    self.module.declare_function(symbol, super::runtime::generic_signature(0));
                return self.call_library(symbol, &[]).only(builtin.kinds());
            }
            Meaning::Missing => unreachable!("name resolution refuses it"),
        };
        Operand::new(address, builtin.kinds())
    }

    /// The name of an attribute. It lists the built-in methods so called, which links them.
    pub fn attribute_name(&mut self, name: Name) -> Symbol {
        if let Some(&symbol) = self.statics.names.get(&name) {
            return symbol;
        }
        let (text, mut methods) = (&self.ast.names[name], Vec::new());
        for method in library::methods(Kinds::ANY, text) {
            for receiver in method.receiver.members() {
                methods.push(Datum::Address(self.builtin_object(method, receiver), 0));
            }
        }
        methods.extend((!methods.is_empty()).then_some(word(0)));
        let data =
            vec![self.text_datum(text), self.table("python.methods", methods), Datum::Zeros(16)];
        let symbol = self.define(&format!("name.{text}"), data);
        self.statics.names.insert(name, symbol);
        symbol
    }

    /// The inline cache for one `.name` in the source.
    pub fn site(&mut self, name: Name) -> Operand {
        let data = vec![Datum::Address(self.attribute_name(name), 0), Datum::Zeros(32)];
        let symbol = self.define(&format!("site.{}", &self.ast.names[name]), data);
        Operand::raw(self.address(symbol))
    }
}
