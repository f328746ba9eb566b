//! The built-in functions, classes, methods and modules, read once from `table.txt`.
//!
//! Name resolution, inference and lowering all consult this one table, so a new built-in is a line
//! there and a C function in the runtime.

mod arguments;

pub use arguments::{Mismatch, Signature, Source, Sources};

use super::kinds::Kinds;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub const BUILTINS: &str = "builtins";
pub const MODULES: [&str; 4] = ["math", "random", "string", "sys"];

pub struct Builtin {
    pub name: &'static str,
    /// A module, or the types that a method belongs to.
    pub owner: &'static str,
    /// Those types; empty unless it is a method.
    pub receiver: Kinds,
    pub meaning: Meaning,
    /// The ways to call it, the most general last.
    pub overloads: Vec<Overload>,
}

#[derive(PartialEq)]
pub enum Meaning {
    Function,
    /// The runtime's symbol for the class, and the name of its base.
    Class {
        symbol: String,
        base: &'static str,
    },
    Int(i64),
    Float(f64),
    String(String),
    /// The address of an object in the runtime.
    Object(&'static str),
    /// A list of strings that a function of the runtime gives.
    Computed(&'static str),
    /// Python has it, and mini-Python does not.
    Missing,
}

pub struct Overload {
    pub symbol: String,
    pub signature: Signature<'static>,
    /// The types that each parameter takes, apart from instances.
    pub accepts: Vec<Kinds>,
    pub result: Kinds,
    pub flow: Flow,
}

/// Where the arguments of a built-in end up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Nowhere: they are only read.
    Reads,
    /// Anywhere.
    Escapes,
    /// The result holds strings.
    Strings,
    /// The result holds the items of the first argument.
    Items,
    /// The result holds the items of all the arguments.
    Merges,
    /// The result is an item of the first argument, or the `default`.
    Item,
    /// The result is the first argument at some index.
    Subscript,
    /// The last argument becomes an item of the first.
    Stores,
    /// The items of the other arguments become items of the first.
    Extends,
    /// The result is a value of the dict, or the `default`.
    Value,
    Values,
    Pairs,
    Enumerate,
    Zip,
    /// `min` and `max`.
    Extreme,
    Sum,
    /// The result is a number whose type follows the arguments'.
    Numeric,
}

const FLOWS: [(&str, Flow); 16] = [
    ("escapes", Flow::Escapes),
    ("strings", Flow::Strings),
    ("items", Flow::Items),
    ("merges", Flow::Merges),
    ("item", Flow::Item),
    ("subscript", Flow::Subscript),
    ("stores", Flow::Stores),
    ("extends", Flow::Extends),
    ("value", Flow::Value),
    ("values", Flow::Values),
    ("pairs", Flow::Pairs),
    ("enumerate", Flow::Enumerate),
    ("zip", Flow::Zip),
    ("extreme", Flow::Extreme),
    ("sum", Flow::Sum),
    ("numeric", Flow::Numeric),
];

static BY_NAME: LazyLock<FxHashMap<&str, Vec<Builtin>>> = LazyLock::new(read_table);

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    BY_NAME.values().flatten()
}

fn named(name: &str) -> impl Iterator<Item = &'static Builtin> + use<> {
    BY_NAME.get(name).into_iter().flatten()
}

pub fn member(owner: &str, name: &str) -> Option<&'static Builtin> {
    named(name).find(|builtin| builtin.owner == owner)
}

/// The methods of this name that some type among `receiver` has.
pub fn methods(receiver: Kinds, name: &str) -> impl Iterator<Item = &'static Builtin> + use<> {
    named(name)
        .filter(move |each| each.receiver.may_be(receiver) && each.meaning != Meaning::Missing)
}

/// Whether one of Python's built-in types has this attribute, and mini-Python's lacks it.
pub fn is_missing_attribute(name: &str) -> bool {
    member("Any", name).is_some()
}

impl Builtin {
    /// The type of the built-in itself, as a value.
    pub fn kinds(&self) -> Kinds {
        match self.meaning {
            Meaning::Function => Kinds::FUNCTION,
            Meaning::Class { .. } => Kinds::CLASS,
            Meaning::Int(_) => Kinds::INT,
            Meaning::Float(_) => Kinds::FLOAT,
            Meaning::String(_) => Kinds::STRING,
            Meaning::Object(_) if self.owner == "sys" => Kinds::STREAM,
            Meaning::Computed(_) => Kinds::LIST,
            Meaning::Object(_) | Meaning::Missing => Kinds::ANY,
        }
    }

    pub fn is(&self, owner: &str, name: &str) -> bool {
        self.name == name && self.owner == owner
    }

    /// `dict(a=1)` and `"{a}".format(a=1)` take keywords that no signature can list.
    pub fn takes_any_keyword(&self) -> bool {
        self.is(BUILTINS, "dict") || self.is("String", "format")
    }

    /// For `int`, `list` and the like, the type of their instances.
    pub fn instance_kinds(&self) -> Option<Kinds> {
        let constructor = self.overloads.first().filter(|_| self.kinds() == Kinds::CLASS)?;
        Some(constructor.result)
    }

    /// Whether this class is the one called `ancestor`, or derives from it.
    pub fn derives_from(&self, ancestor: &str) -> bool {
        let Meaning::Class { base, .. } = self.meaning else { return false };
        let inherited = || member(BUILTINS, base).is_some_and(|base| base.derives_from(ancestor));
        self.name == ancestor || self.name != "object" && inherited()
    }
}

impl PartialEq for Builtin {
    fn eq(&self, other: &Builtin) -> bool {
        self.is(other.owner, other.name)
    }
}

fn read_table() -> FxHashMap<&'static str, Vec<Builtin>> {
    let mut table: FxHashMap<&str, Vec<Builtin>> = FxHashMap::default();
    let (mut owner, mut prefix) = ("", "");
    for line in include_str!("table.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut add = |name, meaning, overload: Option<Overload>| {
            let namesakes = table.entry(name).or_default();
            if namesakes.last().is_none_or(|last| last.owner != owner) {
                let receiver = Kinds::named(owner).unwrap_or_default();
                namesakes.push(Builtin { name, owner, receiver, meaning, overloads: Vec::new() });
            }
            let last = namesakes.len() - 1;
            namesakes[last].overloads.extend(overload);
        };
        let class = |name: &str, base| {
            let suffix =
                if name.starts_with(|it: char| it.is_ascii_lowercase()) { "_class" } else { "" };
            Meaning::Class { symbol: format!("py_{name}{suffix}"), base }
        };
        if let Some(heading) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            (owner, prefix) = heading.split_once(' ').unwrap_or((heading, ""));
        } else if let Some(names) = line.strip_prefix("missing ") {
            names.split(' ').for_each(|name| add(name, Meaning::Missing, None));
        } else if let Some((name, value)) = line.split_once(" = ") {
            add(name, read_constant(value), None);
        } else if let Some((names, base)) = line.split_once(" < ") {
            names.split(' ').for_each(|name| add(name, class(name, base), None));
        } else if let Some((names, rest)) = line.split_once('(') {
            let is_class = names.starts_with("class ");
            for name in names.split(' ').skip(is_class as usize) {
                let meaning = if is_class { class(name, "object") } else { Meaning::Function };
                add(name, meaning, Some(read_overload(format!("{prefix}{name}"), rest)));
            }
        }
    }
    table
}

fn read_constant(text: &'static str) -> Meaning {
    if let Some(symbol) = text.strip_prefix('&') {
        Meaning::Object(symbol)
    } else if let Some(symbol) = text.strip_suffix("()") {
        Meaning::Computed(symbol)
    } else if text.starts_with('"') {
        Meaning::String(super::syntax::string_value(text))
    } else {
        let float = |_| Meaning::Float(text.parse().expect("a constant of the table is a number"));
        text.parse().map_or_else(float, Meaning::Int)
    }
}

/// Reads `parameters) Result flow =symbol`.
fn read_overload(mut symbol: String, text: &'static str) -> Overload {
    let kinds = |name| Kinds::named(name).expect("the table names types that exist");
    let (parameters, rest) = text.split_once(") ").expect("a result follows the parameters");
    let (mut signature, mut accepts) = (Signature::default(), Vec::new());
    let mut is_keyword_only = false;
    for parameter in parameters.split_terminator(", ") {
        let (name, accepted) = parameter.split_once(": ").unwrap_or((parameter, "Any"));
        is_keyword_only |= name.starts_with('*');
        if name != "*" {
            signature.names.push(name.trim_matches(['*', '?']));
            signature.has_rest |= name.starts_with('*');
            signature.positional += !is_keyword_only as usize;
            signature.required += (!is_keyword_only && !name.ends_with('?')) as usize;
            accepts.push(kinds(accepted));
        }
    }
    let mut words = rest.split(' ');
    let (result, mut flow) = (kinds(words.next().unwrap_or("")), Flow::Reads);
    for word in words {
        match word.strip_prefix('=') {
            Some(name) => symbol = name.to_owned(),
            None => flow = FLOWS.iter().find(|row| row.0 == word).expect("the flow exists").1,
        }
    }
    Overload { symbol, signature, accepts, result, flow }
}
