//! Random programs with no undefined behaviour, each of which prints a checksum of its variables.
//!
//! Expressions have no side effects, so the order of evaluation cannot matter. Operands are scaled
//! so that signed arithmetic cannot overflow, whatever their types turn out to be.

use fastrand::Rng;
use std::fmt::Write;

const INTEGERS: [&str; 12] = [
    "_Bool",
    "char",
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
];

const PRELUDE: &str = "#include <stdarg.h>\n#include <stdio.h>\nstatic unsigned long sum;
static void mix(unsigned long value) { sum = (sum ^ value) * 1099511628211u + (sum >> 29); }\n";

/// One file that runs the programs of some seeds, and prints a line for each.
pub fn batch(seeds: std::ops::Range<u64>) -> String {
    let mut text = PRELUDE.to_owned();
    let mut main = String::new();
    for seed in seeds {
        text += &Generator::program(seed).replace('@', &format!("p{seed}_"));
        writeln!(main, "sum = 0; p{seed}_run(); printf(\"{seed} %lx\\n\", sum);").unwrap();
    }
    format!("{text}int main(void) {{\n{main}}}\n")
}

/// A number in a struct: the path to it, and whether it is a float.
type Leaf = (String, bool);

/// `@` in the text stands for the program's prefix.
struct Generator {
    random: Rng,
    text: String,
    /// The leaves of each struct.
    structs: Vec<Vec<Leaf>>,
    /// The numbers that can be read and written here.
    places: Vec<Leaf>,
    /// The struct variables in scope, each with its type's number.
    records: Vec<(String, usize)>,
    /// Each function's parameters and result: a struct's number, or `None` for an integer.
    functions: Vec<(Vec<Option<usize>>, Option<usize>)>,
    names: usize,
}

impl Generator {
    fn program(seed: u64) -> String {
        let mut generator = Generator {
            random: Rng::with_seed(seed),
            text: String::new(),
            structs: Vec::new(),
            places: Vec::new(),
            records: Vec::new(),
            functions: Vec::new(),
            names: 0,
        };
        (0..3).for_each(|_| generator.define_struct());
        (0..5).for_each(|_| generator.declare(true));
        generator.define_variadic();
        (0..2).for_each(|_| generator.define_function());
        generator.text += "static void @run(void) {\n";
        generator.block(7, 2, false);
        for (place, _) in &generator.places {
            writeln!(generator.text, "mix((long){place});").unwrap();
        }
        generator.text + "}\n"
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("@{stem}{}", self.names)
    }

    fn define_struct(&mut self) {
        let (mut members, mut leaves) = (String::new(), Vec::new());
        for index in 0..self.random.usize(1..5) {
            let (name, integer) = (format!("m{index}"), self.pick(&INTEGERS));
            members += &match self.random.u8(..10) {
                0 | 1 => {
                    leaves.push((format!(".{name}"), false));
                    let (ty, bits) = self.pick(&[
                        ("int", 32),
                        ("unsigned", 32),
                        ("unsigned char", 8),
                        ("short", 16),
                        ("long", 31),
                    ]);
                    format!("{ty} {name} : {}; ", self.random.u8(1..=bits))
                }
                2 | 3 => {
                    leaves.push((format!(".{name}"), true));
                    format!("{} {name}; ", self.pick(&["float", "double"]))
                }
                4 => {
                    leaves.extend((0..3).map(|at| (format!(".{name}[{at}]"), false)));
                    format!("{integer} {name}[3]; ")
                }
                5 if !self.structs.is_empty() => {
                    leaves.extend(
                        self.structs[0]
                            .iter()
                            .map(|(path, is_float)| (format!(".{name}{path}"), *is_float)),
                    );
                    format!("struct @s0 {name}; ")
                }
                _ => {
                    leaves.push((format!(".{name}"), false));
                    format!("{integer} {name}; ")
                }
            };
        }
        self.line(format!("struct @s{} {{ {members}}};", self.structs.len()));
        self.structs.push(leaves);
    }

    fn add_variable(&mut self, name: &str, record: Option<usize>) {
        let Some(record) = record else { return self.places.push((name.to_owned(), false)) };
        self.places.extend(
            self.structs[record]
                .iter()
                .map(|(path, is_float)| (format!("{name}{path}"), *is_float)),
        );
        self.records.push((name.to_owned(), record));
    }

    fn spell(&mut self, record: Option<usize>) -> String {
        record
            .map_or_else(|| self.pick(&INTEGERS).to_owned(), |record| format!("struct @s{record}"))
    }

    fn any_type(&mut self) -> Option<usize> {
        self.random.bool().then(|| self.random.usize(..self.structs.len()))
    }

    /// Braces with some of a struct's leaves, in order or by name.
    fn initializer(&mut self, record: usize) -> String {
        let mut leaves = self.structs[record].clone();
        let is_designated = self.random.bool();
        if is_designated {
            self.random.shuffle(&mut leaves);
        }
        leaves.truncate(self.random.usize(1..=leaves.len()));
        let item = |(path, is_float): Leaf| {
            let value = self.value(is_float, 1);
            if is_designated { format!("{path} = {value}") } else { value }
        };
        format!("{{ {} }}", leaves.into_iter().map(item).collect::<Vec<_>>().join(", "))
    }

    /// A global's initialiser sees no variables, so the compiler has to fold it.
    fn declare(&mut self, is_global: bool) {
        let (name, record) = (self.fresh("v"), self.any_type());
        let hidden = if is_global { std::mem::take(&mut self.places) } else { Vec::new() };
        let value = match record {
            Some(record) => self.initializer(record),
            None => self.integer(2),
        };
        self.places.extend(hidden);
        let ty = self.spell(record);
        self.line(format!("{ty} {name} = {value};"));
        self.add_variable(&name, record);
    }

    fn define_variadic(&mut self) {
        self.text += "static void @many(int count, ...) {\nva_list list;\nva_start(list, count);\nwhile (count--) {\n";
        self.text += "mix(va_arg(list, long));\nstruct @s1 s = va_arg(list, struct @s1);\nmix((long)va_arg(list, double));\n";
        for (path, _) in self.structs[1].clone() {
            self.line(format!("mix((long)s{path});"));
        }
        self.text += "}\nva_end(list);\n}\n";
    }

    fn define_function(&mut self) {
        let scope = (self.places.len(), self.records.len());
        let (mut types, mut parameters) = (Vec::new(), Vec::new());
        for _ in 0..self.random.usize(1..9) {
            let (name, record) = (self.fresh("a"), self.any_type());
            parameters.push(format!("{} {name}", self.spell(record)));
            self.add_variable(&name, record);
            types.push(record);
        }
        let result = self.any_type();
        let spelled = self.spell(result);
        self.line(format!(
            "static {spelled} @f{}({}) {{",
            self.functions.len(),
            parameters.join(", ")
        ));
        for (place, _) in &self.places[scope.0..] {
            writeln!(self.text, "mix((long){place});").unwrap();
        }
        self.block(3, 1, false);
        let value = self.of_type(result);
        self.line(format!("return {value};\n}}"));
        self.places.truncate(scope.0);
        self.records.truncate(scope.1);
        self.functions.push((types, result));
    }

    fn block(&mut self, length: usize, depth: u32, is_in_loop: bool) {
        let scope = (self.places.len(), self.records.len());
        self.text += "{\n";
        (0..self.random.usize(1..=length)).for_each(|_| self.statement(depth, is_in_loop));
        self.text += "}\n";
        self.places.truncate(scope.0);
        self.records.truncate(scope.1);
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) {
        let (place, is_float) = self.pick(&self.places.clone());
        let (number, name) = (self.integer(2), self.fresh("n"));
        match self.random.u8(..if depth > 0 { 15 } else { 9 }) {
            0 => self.declare(false),
            1 | 2 if !is_float => {
                let update = self.pick(&[
                    "^= #",
                    "|= #",
                    "&= #",
                    "+= 1ul * #",
                    "-= 1ul * #",
                    "*= 1ul * #",
                    ">>= # & 7",
                    "/= # % 9 + 10",
                    "%= # % 9 + 10",
                ]);
                self.line(format!("mix({place} {});", update.replace('#', &number)));
            }
            3 if !is_float => {
                let step = self.pick(&["#++", "#--", "++#", "--#"]).replace('#', &place);
                self.line(format!("{place} /= 2; mix({step});"));
            }
            4 if !self.functions.is_empty() => {
                let function = self.random.usize(..self.functions.len());
                let (parameters, result) = self.functions[function].clone();
                let arguments: Vec<_> = parameters.into_iter().map(|ty| self.of_type(ty)).collect();
                let ty = self.spell(result);
                self.line(format!("{ty} {name} = @f{function}({});", arguments.join(", ")));
                self.add_variable(&name, result);
                let (part, _) = self.places.last().unwrap().clone();
                self.line(format!("mix((long){part});"));
            }
            5 => {
                let count = self.random.usize(..6);
                let group = |_| {
                    format!(
                        ", (long){}, {}, {}",
                        self.integer(1),
                        self.of_type(Some(1)),
                        self.value(true, 1)
                    )
                };
                let groups: String = (0..count).map(group).collect();
                self.line(format!("@many({count}{groups});"));
            }
            6 if is_in_loop => {
                let jump = self.pick(&["break", "continue"]);
                self.line(format!("if ({number} & 1) {jump};"));
            }
            7 if !self.records.is_empty() => {
                let (variable, record) = self.pick(&self.records.clone());
                let value = self.of_type(Some(record));
                self.line(format!("*&{variable} = {value};"));
            }
            9 => {
                self.line(format!("if ({number})"));
                self.block(2, depth - 1, is_in_loop);
                self.text += "else\n";
                self.block(2, depth - 1, is_in_loop);
            }
            10 => {
                self.line(format!("for (int {name} = {number} & 3; {name} < 4; {name}++)"));
                self.block(3, depth - 1, true);
            }
            11 => {
                self.line(format!("int {name} = 3; do"));
                self.block(3, depth - 1, true);
                self.line(format!("while (--{name} > ({number} & 1));"));
            }
            12 => {
                self.line(format!("switch ({number} % 4) {{"));
                for label in ["case -1", "case 0", "default", "case 2"] {
                    self.line(format!("{label}:"));
                    self.block(1, depth - 1, is_in_loop);
                    self.text += if self.random.bool() { "break;\n" } else { "" };
                }
                self.text += "}\n";
            }
            13 => {
                self.line(format!("if ({number} & 2) goto {name};"));
                self.block(2, depth - 1, is_in_loop);
                self.line(format!("{name}:;"));
            }
            14 => {
                let (ty, value) = (self.pick(&INTEGERS), self.integer(1));
                self.line(format!("{{ int n = ({number} & 3) + 1; {ty} grid[n][n + 1], (*row)[n + 1] = grid + n - 1;"));
                self.line(format!(
                    "row[0][n] = {value}; mix(grid[n - 1][n] + sizeof grid + (row - grid)); }}"
                ));
            }
            _ => {
                let value = self.value(is_float, 3);
                self.line(format!("{place} = {value};"));
            }
        }
    }

    fn of_type(&mut self, record: Option<usize>) -> String {
        let Some(record) = record else { return self.integer(2) };
        let variables: Vec<_> = self
            .records
            .iter()
            .filter(|each| each.1 == record)
            .map(|each| each.0.clone())
            .collect();
        match self.random.u8(..3) {
            0 if !variables.is_empty() => self.pick(&variables),
            1 if !variables.is_empty() => format!(
                "({} ? {} : {})",
                self.integer(1),
                self.pick(&variables),
                self.pick(&variables)
            ),
            _ => format!("(struct @s{record}){}", self.initializer(record)),
        }
    }

    /// A float stays far inside the range of `int`.
    fn value(&mut self, is_float: bool, depth: u32) -> String {
        let integer = self.integer(depth);
        if !is_float {
            return integer;
        }
        self.pick(&[
            "(# % 100000 * 0.37)",
            "((float)(# % 9999) / 7.0f - 1.0)",
            "((double)# / 1e13)",
            "((float)# * 1e-13)",
        ])
        .replace('#', &integer)
    }

    fn integer(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u8(..6) == 0 {
            if !self.places.is_empty() && self.random.u8(..4) > 0 {
                let (place, is_float) = self.places[self.random.usize(..self.places.len())].clone();
                return if is_float { format!("(int){place}") } else { place };
            }
            let bits = self.pick(&[1, 4, 7, 8, 15, 16, 31, 32, 40, 63]);
            let value =
                if self.random.bool() { (1u64 << bits) - 1 } else { self.random.u64(..1 << bits) };
            let literal =
                if self.random.bool() { format!("{value}") } else { format!("{value:#x}") };
            return format!(
                "({}{literal}{})",
                self.pick(&["", "", "-", "~"]),
                self.pick(&["", "", "u", "l", "ul", "ll"])
            );
        }
        let form = self.pick(&[
            "A / 2 + B / 2",
            "A / 2 - B / 2",
            "A % 9999 * (B % 9999)",
            "(unsigned)A * (unsigned char)B",
            "1ul * A * B",
            "A / (B % 50 + 51)",
            "A / (B % 50 - 52)",
            "A % (B % 50 + 51)",
            "A % (B % 50 - 52)",
            "A >> (B & 31)",
            "(unsigned)A << (B & 31)",
            "(unsigned long)A << (B & 63)",
            "A & B",
            "A | B",
            "A ^ B",
            "A < B",
            "A <= B",
            "A > B",
            "A >= B",
            "A == B",
            "A != B",
            "A && B",
            "A || B",
            "!A",
            "~A",
            "-(A / 2)",
            "(T)A",
            "(T)A",
            "A ? B : C",
            "sizeof(A + 0) * B",
            "(double)A < (float)B",
        ]);
        let mut text = String::from("(");
        for letter in form.chars() {
            match letter {
                'A' | 'B' | 'C' => text += &self.integer(depth - 1),
                'T' => text += self.pick(&INTEGERS),
                _ => text.push(letter),
            }
        }
        text + ")"
    }
}
