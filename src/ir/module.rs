//! A translation unit: its symbols, and the functions and globals that define some of them.

use super::{DebugType, DebugTypeId, Function, Shapes, Signature, Type, Variable};
use crate::diagnostics::{InlinedCall, Role, Span};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

/// How exceptions travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    /// A throw sets a flag and returns; every caller tests it.
    Flags,
    /// An unwinder finds the handler through tables; calls test nothing.
    Tables,
}

impl Scheme {
    pub const ALL: [Scheme; 2] = [Scheme::Flags, Scheme::Tables];

    pub fn name(self) -> &'static str {
        match self {
            Scheme::Flags => "flags",
            Scheme::Tables => "tables",
        }
    }
}

/// The `i64` global that is 1 while an exception travels under [`Scheme::Flags`]. It is 0 whenever
/// the program's own code runs, so only a call that may throw can set it.
pub const RAISED_FLAG: &str = ".exception_raised";

/// The flags scheme's globals that our back ends keep in registers. They are only ever loaded and
/// stored whole, and their registers serve nothing else under that scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pinned {
    /// `%r14` on x86-64.
    ExceptionName,
    /// `%r12`.
    ExceptionValue,
    /// `%r15`.
    ReturnValue,
    /// `%r13`.
    ReturnLabel,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    Internal,
    /// Every module that needs it defines it alike, and the linker keeps one.
    Mergeable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub nounwind: bool,
    pub noreturn: bool,
    pub cold: bool,
    pub noinline: bool,
    pub always_inline: bool,
    /// Writes no memory that the caller can read, so loads need not be repeated after a call.
    pub leaves_memory: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// Any text. Each printer quotes it as its language needs.
    pub name: String,
    /// `None` for data.
    pub signature: Option<Rc<Signature>>,
    pub linkage: Linkage,
    pub attributes: Attributes,
    pub is_defined: bool,
    pub pinned: Option<Pinned>,
    pub role: Role,
}

/// A piece of a global's initial value. Pieces follow each other with no padding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    Int(Type, i64),
    /// The bits of an `f64`, even for a `float`.
    Float(Type, u64),
    Bytes(Vec<u8>),
    Zeros(u64),
    /// A symbol's address plus an offset.
    Address(Symbol, i64),
}

impl Datum {
    pub fn bytes(&self) -> u64 {
        match self {
            Datum::Int(ty, _) | Datum::Float(ty, _) => ty.bytes(),
            Datum::Bytes(bytes) => bytes.len() as u64,
            Datum::Zeros(count) => *count,
            Datum::Address(..) => 8,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Global {
    pub symbol: Symbol,
    pub data: Vec<Datum>,
    pub align: u64,
    pub is_constant: bool,
    pub span: Span,
    /// The source variable that it holds, if any.
    pub variable: Option<Variable>,
}

impl Global {
    /// A writable global that stands for no source text.
    pub fn new(symbol: Symbol, data: Vec<Datum>, align: u64) -> Global {
        Global { symbol, data, align, is_constant: false, span: Span::NONE, variable: None }
    }

    pub fn bytes(&self) -> u64 {
        self.data.iter().map(Datum::bytes).sum()
    }

    pub fn is_all_zeros(&self) -> bool {
        let is_zero = |datum: &Datum| {
            matches!(datum, Datum::Zeros(_) | Datum::Int(_, 0) | Datum::Float(_, 0))
        };
        self.data.iter().all(is_zero)
    }

    /// The symbols whose addresses it holds.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.data.iter().filter_map(|datum| match datum {
            Datum::Address(symbol, _) => Some(*symbol),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Module {
    pub scheme: Scheme,
    /// May list symbols that nothing uses; see [`Module::used_symbols`].
    pub symbols: PrimaryMap<Symbol, Declaration>,
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    pub shapes: Shapes,
    pub debug_types: PrimaryMap<DebugTypeId, DebugType>,
    pub inlined_calls: Vec<InlinedCall>,
    by_name: FxHashMap<String, Symbol>,
    /// For each stem given to `fresh_symbol`, the last suffix tried.
    suffixes: FxHashMap<String, u32>,
    strings: FxHashMap<Vec<u8>, Symbol>,
}

impl Module {
    pub fn new(scheme: Scheme) -> Module {
        Module {
            scheme,
            symbols: PrimaryMap::new(),
            functions: Vec::new(),
            globals: Vec::new(),
            shapes: Shapes::default(),
            debug_types: PrimaryMap::new(),
            inlined_calls: Vec::new(),
            by_name: FxHashMap::default(),
            suffixes: FxHashMap::default(),
            strings: FxHashMap::default(),
        }
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    /// The symbol with this name. A new one is external data until told otherwise.
    pub fn symbol(&mut self, name: &str) -> Symbol {
        self.find(name).unwrap_or_else(|| {
            let declaration = Declaration { name: name.to_owned(), ..Declaration::default() };
            let symbol = self.symbols.push(declaration);
            self.by_name.insert(name.to_owned(), symbol);
            symbol
        })
    }

    /// The function with this name. The first signature given for a name stands.
    pub fn declare_function(&mut self, name: &str, signature: Signature) -> Symbol {
        let symbol = self.symbol(name);
        self[symbol].signature.get_or_insert_with(|| Rc::new(signature));
        symbol
    }

    /// A new internal symbol called `stem`, or `stem.1`, `stem.2`… if that is taken.
    pub fn fresh_symbol(&mut self, stem: &str) -> Symbol {
        let name = self.unused_name(stem);
        let symbol = self.symbol(&name);
        self[symbol].linkage = Linkage::Internal;
        symbol
    }

    fn unused_name(&mut self, stem: &str) -> String {
        let mut name = stem.to_owned();
        while self.by_name.contains_key(&name) {
            let suffix = self.suffixes.entry(stem.to_owned()).or_default();
            *suffix += 1;
            name = format!("{stem}.{suffix}");
        }
        name
    }

    /// Makes a symbol internal under a new name, which frees its old one.
    pub fn rename(&mut self, symbol: Symbol, stem: &str) {
        let name = self.unused_name(stem);
        let old = std::mem::replace(&mut self[symbol].name, name.clone());
        self[symbol].linkage = Linkage::Internal;
        self.by_name.remove(&old);
        self.by_name.insert(name, symbol);
    }

    pub fn define_function(&mut self, function: Function) {
        self[function.symbol].is_defined = true;
        self.functions.push(function);
    }

    pub fn define_global(&mut self, global: Global) {
        self[global.symbol].is_defined = true;
        self.globals.push(global);
    }

    /// A read-only copy of `text` with a NUL after it. Equal texts share one.
    pub fn c_string(&mut self, text: &[u8], span: Span) -> Symbol {
        if let Some(&symbol) = self.strings.get(text) {
            return symbol;
        }
        let symbol = self.fresh_symbol(".str");
        let data = vec![Datum::Bytes([text, &[0]].concat())];
        self.define_global(Global { is_constant: true, span, ..Global::new(symbol, data, 1) });
        self.strings.insert(text.to_vec(), symbol);
        symbol
    }

    /// A function symbol's signature.
    pub fn signature(&self, symbol: Symbol) -> &Rc<Signature> {
        self[symbol].signature.as_ref().expect("the symbol is a function")
    }

    /// Under the flags scheme a function throws by returning, even one declared `noreturn`.
    pub fn never_returns(&self, function: Symbol) -> bool {
        let Attributes { noreturn, nounwind, .. } = self[function].attributes;
        noreturn && (nounwind || self.scheme == Scheme::Tables)
    }

    /// Which symbols some definition refers to.
    pub fn used_symbols(&self) -> SecondaryMap<Symbol, bool> {
        let mut used = SecondaryMap::new();
        for function in &self.functions {
            function.for_each_symbol(|symbol| used[symbol] = true);
        }
        self.globals.iter().flat_map(Global::symbols).for_each(|symbol| used[symbol] = true);
        used
    }

    /// Drops the definitions that cannot be reached from those that `is_root` accepts.
    pub fn retain_reached(&mut self, is_root: impl Fn(Symbol, &Declaration) -> bool) {
        let mut references: SecondaryMap<Symbol, Vec<Symbol>> = SecondaryMap::new();
        for function in &self.functions {
            function.for_each_symbol(|symbol| references[function.symbol].push(symbol));
        }
        for global in &self.globals {
            references[global.symbol].extend(global.symbols());
        }
        let mut reached: SecondaryMap<Symbol, bool> = SecondaryMap::new();
        let mut pending: Vec<Symbol> =
            self.symbols.keys().filter(|&symbol| is_root(symbol, &self[symbol])).collect();
        while let Some(symbol) = pending.pop() {
            if !std::mem::replace(&mut reached[symbol], true) {
                pending.append(&mut references[symbol]);
            }
        }
        self.functions.retain(|function| reached[function.symbol]);
        self.globals.retain(|global| reached[global.symbol]);
        self.strings.retain(|_, &mut symbol| reached[symbol]);
        for (symbol, declaration) in self.symbols.iter_mut() {
            declaration.is_defined &= reached[symbol];
        }
    }
}

impl Index<Symbol> for Module {
    type Output = Declaration;

    fn index(&self, symbol: Symbol) -> &Declaration {
        &self.symbols[symbol]
    }
}

impl IndexMut<Symbol> for Module {
    fn index_mut(&mut self, symbol: Symbol) -> &mut Declaration {
        &mut self.symbols[symbol]
    }
}
