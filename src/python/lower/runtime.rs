//! Calls of the runtime, and the depth and line that a traceback needs before each of them.

use super::Lowering;
use super::layouts::Region;
use super::values::Operand;
use crate::ir::{Block, Predicate, Signature, Symbol, Type, Value};
use crate::python::kinds::Kinds;
use crate::python::library::{self, Meaning, Overload};

/// The entry points of `python.h`, without their `py_`, by result and parameters.
///
/// `v` is a value, `l` a long, `i` an int, `d` a double and `p` a pointer. A result may also be `b`,
/// a long that is 0 or 1; `S`, `L`, `T`, `D` or `E`, a pointer to a string, list, tuple, dict or
/// set; `-`, nothing; or `!`, if the function always raises.
const ENTRY_POINTS: &[(&str, &str)] = &[
    ("v:vv", "add subtract multiply divide floor_divide modulo power shift_left shift_right"),
    (
        "v:vv",
        "bit_and bit_or bit_xor get_item dict_get_item format set_add list_append list_extend",
    ),
    ("v:vv", "add_in_place subtract_in_place multiply_in_place divide_in_place modulo_in_place"),
    ("v:vv", "floor_divide_in_place power_in_place shift_left_in_place shift_right_in_place"),
    ("v:vv", "bit_and_in_place bit_or_in_place bit_xor_in_place"),
    ("b:vv", "equal not_equal less less_equal greater greater_equal"),
    ("b:vv", "contains dict_contains set_contains"),
    ("b:v", "truth"),
    ("v:v", "negate positive invert iter advance repr str list tuple set dict"),
    ("l:v", "length index"),
    ("v:vvl", "compare"),
    ("-:vvv", "set_item dict_set_item"),
    ("-:vv", "delete_item"),
    ("v:vvv", "str_format_with"),
    ("v:vp", "get_slice get_attribute"),
    ("-:vpv", "set_slice set_attribute"),
    ("-:vp", "delete_slice delete_attribute"),
    ("b:vp", "has_attribute"),
    ("v:vpv", "get_attribute_or"),
    ("S:pp", "string_concat string_concat_with_room"),
    ("S:pll", "string_between"),
    ("S:p", "string_reversed"),
    ("S:l", "int_to_string"),
    ("l:pp", "string_order"),
    ("l:ppll", "search"),
    ("L:pll", "list_between"),
    ("L:pp", "list_concat"),
    ("p:pvl", "dict_entry"),
    ("p:pll", "dict_entry_of_int"),
    ("p:ppl", "dict_entry_of_string"),
    ("b:pvl", "set_find"),
    ("p:ll", "allocate_slowly"),
    ("p:pp", "exception_new"),
    ("v:vv", "inherited_init min_of_two max_of_two call_one"),
    ("b:pp", "string_equal is_subclass"),
    ("S:pl", "string_build"),
    ("d:dd", "float_floor_divide float_modulo float_power"),
    ("L:l", "list_new"),
    ("T:l", "tuple_new"),
    ("D:", "dict_new"),
    ("E:", "set_new"),
    ("-:p", "list_grow"),
    ("p:vl", "unpack"),
    ("p:vll", "unpack_starred"),
    ("v:p", "generator_new"),
    ("p:pl", "function_new"),
    ("p:", "cell_new"),
    ("p:p", "instance_new"),
    ("v:pvp", "class_new"),
    ("v:vplp", "call"),
    ("v:pplp", "call_method"),
    ("v:ppplp", "call_super"),
    ("v:ppv", "get_super_attribute"),
    ("b:pv", "exception_matches"),
    ("!:v", "raise raise_assertion raise_missing_key"),
    ("!:vv", "raise_from"),
    ("!:p", "reraise raise_unbound_global raise_unbound_local raise_unbound_free"),
    ("!:", "raise_overflow raise_recursion"),
    ("!:pp", "raise_message"),
    ("i:ipp", "main"),
];

/// Those that never raise.
const NEVER_RAISE: &str = "string_equal string_order search is_subclass main";
/// Those that change nothing that the program has seen, and run none of its code.
const LEAVE_MEMORY: &str = "string_equal string_order search is_subclass string_concat \
    string_concat_with_room string_between string_reversed int_to_string list_between list_concat \
    float_floor_divide float_modulo float_power allocate_slowly list_new tuple_new dict_new \
    set_new cell_new instance_new exception_new";
/// Those that are seldom called.
const RARE: &str = "list_grow allocate_slowly";

/// Frames of recursion; `PY_MAX_DEPTH` in the runtime.
const MAX_DEPTH: i64 = 1000;
/// A function's code takes more parameters than this as one array.
pub const PARAMETERS_IN_REGISTERS: usize = 3;

fn letter_type(letter: u8) -> Type {
    match letter {
        b'v' => Type::DYNAMIC,
        b'l' | b'b' => Type::I64,
        b'i' => Type::I32,
        b'd' => Type::F64,
        b'-' | b'!' => Type::Void,
        _ => Type::PTR,
    }
}

fn signature(letters: &str) -> Signature {
    let parameters: Vec<Type> = letters.bytes().skip(2).map(letter_type).collect();
    Signature::new(&parameters, letter_type(letters.as_bytes()[0]))
}

/// The signature of a function value's code.
pub fn generic_signature(parameters: usize) -> Signature {
    match parameters {
        0..=PARAMETERS_IN_REGISTERS => {
            Signature::new(&vec![Type::DYNAMIC; parameters], Type::DYNAMIC)
        }
        _ => Signature::new(&[Type::PTR], Type::DYNAMIC),
    }
}

fn entry_points() -> impl Iterator<Item = (&'static str, &'static str)> {
    ENTRY_POINTS
        .iter()
        .flat_map(|&(letters, names)| names.split(' ').map(move |name| (name, letters)))
}

/// Every symbol of the runtime that generated code may name, with its signature if it is a
/// function. A test holds this list against the compiled runtime.
pub fn runtime_signatures() -> Vec<(String, Option<Signature>)> {
    let mut all: Vec<_> = entry_points()
        .map(|(name, letters)| (format!("py_{name}"), Some(signature(letters))))
        .collect();
    for builtin in library::all() {
        for overload in &builtin.overloads {
            all.push((overload.symbol.clone(), Some(generic_signature(overload.accepts.len()))));
        }
        match &builtin.meaning {
            Meaning::Class { symbol, .. } => all.push((symbol.clone(), None)),
            Meaning::Object(symbol) => all.push((symbol.to_string(), None)),
            Meaning::Computed(symbol) => all.push((symbol.to_string(), Some(generic_signature(0)))),
            _ => {}
        }
    }
    all
}

/// The running function's place in the stack of frames, and what the runtime was last told of it.
///
/// Plain code keeps `py_depth` right at all times. Optimised code passes the depth from function to
/// function, and stores it only before it calls the runtime.
pub struct Position {
    pub depth: Value,
    /// `&py_lines[depth]`, in plain code.
    line_address: Option<Value>,
    /// The block in which `py_depth` is known to be right.
    told_depth: Option<Block>,
    told_line: Option<(Block, u32)>,
}

impl Position {
    pub fn at_depth(depth: Value) -> Position {
        Position { depth, line_address: None, told_depth: None, told_line: None }
    }
}

impl Lowering<'_, '_> {
    fn entry(&mut self, name: &'static str) -> (Symbol, &'static str) {
        if let Some(&known) = self.statics.entry_points.get(name) {
            return known;
        }
        let (_, letters) =
            entry_points().find(|entry| entry.0 == name).expect("it is in the table");
        let symbol = self.module.declare_function(&format!("py_{name}"), signature(letters));
        let attributes = &mut self.module[symbol].attributes;
        attributes.noreturn = letters.starts_with('!');
        let is_among = |names: &str| names.split(' ').any(|listed| listed == name);
        attributes.cold = attributes.noreturn || is_among(RARE);
        attributes.nounwind = is_among(NEVER_RAISE);
        attributes.leaves_memory = is_among(LEAVE_MEMORY);
        self.statics.entry_points.insert(name, (symbol, letters));
        (symbol, letters)
    }

    pub fn entry_point(&mut self, name: &'static str) -> Symbol {
        self.entry(name).0
    }

    /// The address of one of the runtime's variables or objects.
    pub fn runtime_data(&mut self, name: &str) -> Value {
        let symbol = self.module.symbol(name);
        self.address(symbol)
    }

    /// Calls an entry point, with each argument boxed or unboxed as it needs.
    pub fn runtime(&mut self, name: &'static str, arguments: &[Operand]) -> Operand {
        self.call_entry(name, arguments, true)
    }

    /// The same, with arguments on which it cannot raise, so that it needs no position.
    pub fn runtime_that_cannot_raise(
        &mut self,
        name: &'static str,
        arguments: &[Operand],
    ) -> Operand {
        self.call_entry(name, arguments, false)
    }

    fn call_entry(
        &mut self,
        name: &'static str,
        arguments: &[Operand],
        may_raise: bool,
    ) -> Operand {
        let (symbol, letters) = self.entry(name);
        let convert = |(&argument, letter)| self.convert(argument, letter_type(letter));
        let values: Vec<Value> =
            arguments.iter().zip(letters.bytes().skip(2)).map(convert).collect();
        let value = match self.module[symbol].attributes.nounwind || !may_raise {
            true => self.call_function(symbol, &values),
            false => self.call_with_position(true, |this| this.call_function(symbol, &values)),
        };
        self.name(value, name);
        let kinds = match letters.as_bytes()[0] {
            b'b' => {
                let answer = self.compare_with(Predicate::Ne, value, 0);
                return Operand::new(self.name(answer, "is_true"), Kinds::BOOL);
            }
            b'!' => {
                self.unreachable();
                Kinds::EMPTY
            }
            b'l' => Kinds::INT,
            b'd' => Kinds::FLOAT,
            b'S' => Kinds::STRING,
            b'L' => Kinds::LIST,
            b'T' => Kinds::TUPLE,
            b'D' => Kinds::DICT,
            b'E' => Kinds::SET,
            _ => Kinds::ANY,
        };
        Operand::new(value, kinds)
    }

    pub fn library_function(&mut self, overload: &Overload) -> Symbol {
        self.module.declare_function(&overload.symbol, generic_signature(overload.accepts.len()))
    }

    /// Calls a function of the library, by the convention for function values.
    pub fn call_library(&mut self, symbol: Symbol, arguments: &[Operand]) -> Operand {
        let values = self.generic_arguments(arguments);
        let value = self.call_with_position(true, |this| this.call_function(symbol, &values));
        Operand::new(self.name(value, "result"), Kinds::ANY)
    }

    pub fn generic_arguments(&mut self, arguments: &[Operand]) -> Vec<Value> {
        match arguments.len() {
            0..=PARAMETERS_IN_REGISTERS => arguments.iter().map(|&each| self.boxed(each)).collect(),
            _ => vec![self.array(arguments).value],
        }
    }

    pub fn line(&self) -> u32 {
        self.program.file.line(self.origin.span.start)
    }

    /// Makes a call after `py_lines[depth] = line`, and `py_depth = depth` if the callee reads it.
    pub fn call_with_position(
        &mut self,
        needs_depth: bool,
        call: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (block, line, depth) = (self.current_block(), self.line(), self.position.depth);
        if self.optimize && needs_depth && self.position.told_depth != Some(block) {
            self.set_depth(depth);
        }
        if self.position.told_line != Some((block, line)) {
            let place = self.position.line_address.unwrap_or_else(|| self.line_address());
            let number = self.int(Type::I64, line.into());
            self.store_as(Region::Frames.into(), number, place);
        }
        let value = call(self);
        let after = self.position();
        (self.position.told_depth, self.position.told_line) = (Some(after), Some((after, line)));
        value
    }

    fn line_address(&mut self) -> Value {
        let (lines, depth) = (self.runtime_data("py_lines"), self.position.depth);
        if self.function.as_int(depth) == Some(0) {
            return lines;
        }
        let address = self.item_address(Type::I64, lines, depth);
        self.name(address, "line_of_frame")
    }

    /// Follows a call of the program's code, or an exception, either of which leaves another
    /// frame's depth in `py_depth`.
    pub fn regain_depth(&mut self) {
        self.position.told_depth = None;
        if !self.optimize {
            self.set_depth(self.position.depth);
        }
    }

    pub fn load_depth(&mut self) -> Value {
        let address = self.runtime_data("py_depth");
        let depth = self.load_as(Region::Frames.into(), Type::I64, address);
        self.name(depth, "caller_depth")
    }

    pub fn set_depth(&mut self, depth: Value) {
        let address = self.runtime_data("py_depth");
        self.store_as(Region::Frames.into(), depth, address);
    }

    /// Starts a frame one deeper than its caller's, unless there are too many.
    pub fn enter_frame(&mut self, caller_depth: Value) {
        let depth = self.plus(caller_depth, 1);
        self.position = Position::at_depth(self.name(depth, "depth"));
        if !self.optimize {
            self.set_depth(depth);
            self.position.line_address = Some(self.line_address());
        }
        let has_room = self.compare_with(Predicate::SLt, depth, MAX_DEPTH);
        self.name(has_room, "has_room");
        self.or_fail(has_room, "too_deep", |this| _ = this.runtime("raise_recursion", &[]));
    }
}
