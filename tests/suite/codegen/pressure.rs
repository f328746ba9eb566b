//! Generated C that is hard on the register allocator prints what gcc's build of it prints: up to
//! 70 live variables of every type, shuffled in loops, passed in long argument lists and structs.

use crate::harness::{ALL_OPTIONS, Case, Target, oracle_gcc, program_count};
use fastrand::Rng;
use landingpad::pipeline::Language;

const FUNCTIONS_IN_A_FILE: u64 = 12;
const TYPES: [&str; 10] = [
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "float",
    "double",
];

const PRELUDE: &str = r#"
#include <stdarg.h>
#include <stdio.h>
#define APART __attribute__((noinline))
typedef unsigned long word;
word hash, cells[16];
struct Small { char tag; double real; };
struct Odd { char bytes[19]; };
struct Large { long words[15]; };
APART word note(word value) { return hash = hash * 31 + value; }
APART __attribute__((cold)) word rarely(word value) { return note(value) >> 9; }
APART double many(signed char a, word b, double c, short d, float e, word f, word g, int h, word i, double j,
                  word k, word l, unsigned char m, word n, double o) {
    return note(a + b + (word)c + d + (word)e + f + g + h + i + (word)j + k + l + m + n + (word)o) % 1000;
}
APART struct Small flip(struct Small small) { small.tag ^= 5; small.real += 1; return small; }
APART word records(word before, struct Odd odd, struct Large large, word after) {
    return note(before + odd.bytes[0] + odd.bytes[18] + large.words[0] + large.words[14] + after);
}
APART word variadic(int count, ...) {
    va_list list;
    va_start(list, count);
    while (count--) { note(va_arg(list, word)); note(va_arg(list, double)); note(va_arg(list, struct Odd).bytes[18]); }
    va_end(list);
    return hash;
}
word (*pointers[2])(word) = {note, rarely};
"#;

struct Generator {
    rng: Rng,
    types: Vec<&'static str>,
    makes_calls: bool,
    labels: u32,
}

impl Generator {
    fn variable(&mut self) -> usize {
        self.rng.usize(..self.types.len())
    }

    /// An expression of type `word`, with no undefined behaviour and no side effect.
    fn word(&mut self, depth: u32) -> String {
        let choice = self.rng.u32(..if depth == 0 { 5 } else { 13 });
        let mut inner = || self.word(depth.saturating_sub(1));
        match choice {
            0..4 => format!("(word)v{}", self.variable()),
            4 => format!("{}ul", self.rng.u64(..) >> self.rng.u32(..64)),
            5..8 => format!(
                "({0} {2} {1})",
                inner(),
                inner(),
                self.rng.choice(["+", "-", "*", "^", "&", "|"]).unwrap()
            ),
            8 => format!("cells[{} % 16]", inner()),
            9 => format!(
                "({} ? {} : {})",
                self.condition(depth - 1),
                self.word(depth - 1),
                self.word(depth - 1)
            ),
            10 => format!(
                "(word)(({}){} >> ({} & 7))",
                self.integer_type(),
                self.word(depth - 1),
                self.word(depth - 1)
            ),
            11 => {
                let (ty, operator) = (self.integer_type(), self.rng.choice(["/", "%"]).unwrap());
                format!(
                    "(word)(({ty}){} {operator} ({ty})({} % 100 + 1))",
                    self.word(depth - 1),
                    self.word(depth - 1)
                )
            }
            _ => format!("(word)({} * 1.5 + {})", self.real(), self.real()),
        }
    }

    fn integer_type(&mut self) -> &'static str {
        TYPES[self.rng.usize(..8)]
    }

    fn real(&mut self) -> String {
        format!("(double)({} % 4096)", self.word(0))
    }

    fn condition(&mut self, depth: u32) -> String {
        let relation = self.rng.choice(["<", "<=", ">", ">=", "==", "!="]).unwrap();
        match self.rng.u32(..4) {
            0 => format!("{} {relation} {}", self.real(), self.real()),
            1 => format!("{} & 4", self.word(depth)),
            _ => {
                let ty = self.integer_type();
                format!("({ty}){} {relation} ({ty}){}", self.word(depth), self.word(depth))
            }
        }
    }

    /// Floats hold small whole numbers, which every conversion keeps exactly.
    fn assign(&mut self, to: usize, value: &str) -> String {
        let is_float = TYPES[8..].contains(&self.types[to]);
        format!("v{to} = (word)({value}){};", if is_float { " % 65536" } else { "" })
    }

    fn call(&mut self) -> String {
        let mut odd =
            || format!("(struct Odd){{{{[0] = {}, [18] = {}}}}}", self.word(0), self.word(0));
        let (first, second) = (odd(), odd());
        match self.rng.u32(..7) {
            0 => {
                let args: Vec<_> = (0..15)
                    .map(|at| if [2, 4, 9, 14].contains(&at) { self.real() } else { self.word(0) })
                    .collect();
                format!("many({})", args.join(", "))
            }
            1 => format!(
                "flip((struct Small){{{}, {}}}).{}",
                self.word(0),
                self.real(),
                self.rng.choice(["tag", "real"]).unwrap()
            ),
            2 => format!(
                "records({0}, {first}, (struct Large){{{{[0] = {1}, [14] = {0}}}}}, {1})",
                self.word(0),
                self.word(0)
            ),
            3 => format!(
                "variadic(3, {0}, {1}, {first}, {2}, {1}, {second}, {0}, 0.5, {first})",
                self.word(1),
                self.real(),
                self.word(0)
            ),
            4 => format!("pointers[{} & 1]({})", self.word(0), self.word(0)),
            _ => format!("note({})", self.word(1)),
        }
    }

    fn block(&mut self, depth: u32) -> String {
        let statements: Vec<String> =
            (0..self.rng.u32(1..5)).map(|_| self.statement(depth)).collect();
        format!("{{\n{}\n}}", statements.join("\n"))
    }

    fn statement(&mut self, depth: u32) -> String {
        let to = self.variable();
        let value = match self.rng.u32(..if depth == 0 { 8 } else { 14 }) {
            0 | 1 if self.makes_calls => self.call(),
            2 => {
                let call = format!("rarely({})", self.word(0));
                return format!("if ({}) {}", self.condition(0), self.assign(to, &call));
            }
            3 => {
                let (second, third) = (self.variable(), self.variable());
                let rotation = [
                    (to, format!("v{second}")),
                    (second, format!("v{third}")),
                    (third, "old".to_owned()),
                ];
                return format!(
                    "{{ word old = v{to}; {} }}",
                    rotation.map(|(to, from)| self.assign(to, &from)).concat()
                );
            }
            4 => return format!("cells[{} % 16] = {};", self.word(0), self.word(1)),
            8 => {
                return format!(
                    "if ({}) {} else {}",
                    self.condition(1),
                    self.block(depth - 1),
                    self.block(depth - 1)
                );
            }
            9 | 10 => return format!("for (int i = 0; i < 3; i++) {}", self.block(depth - 1)),
            11 => return format!("if ({} % 8 == 0) return {};", self.word(0), self.word(1)),
            12 => {
                let (ty, step) = (self.integer_type(), self.rng.choice([1, 1, 2, 13]).unwrap());
                let key = format!("({ty})(({} % 9 - 2) * {step})", self.word(0));
                let case = |at: i32| {
                    format!(
                        "case ({ty}){}: {} {}",
                        at * step,
                        self.block(0),
                        ["break;", ""][at as usize % 3 / 2]
                    )
                };
                let cases: String = (-2..5).map(case).collect();
                return format!("switch ({key}) {{ {cases} default: {} }}", self.block(0));
            }
            13 => {
                // A loop with two entrances.
                self.labels += 1;
                let (label, condition) = (self.labels, self.condition(0));
                let (first, second) = (self.block(0), self.block(depth - 1));
                return format!(
                    "{{ int n = 0; if ({condition}) goto l{label}; do {{ {first} l{label}: {second} }} while (++n < 3); }}"
                );
            }
            _ => self.word(2),
        };
        self.assign(to, &value)
    }
}

fn function(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let types =
        (0..rng.choice([3, 6, 12, 25, 70]).unwrap()).map(|_| rng.choice(TYPES).unwrap()).collect();
    let mut generator = Generator { makes_calls: rng.u32(..3) > 0, rng, types, labels: 0 };
    let (mut declarations, mut sum) = (String::new(), String::from("0"));
    for index in 0..generator.types.len() {
        let start = generator.assign(index, &format!("a * {index} + (b ^ cells[{}])", index % 16));
        declarations += &format!("{} {start}\n", generator.types[index]);
        sum = format!("({sum}) * 7 + (word)v{index}");
    }
    let body = generator.block(3) + &generator.block(2);
    format!("APART word f{seed}(word a, word b) {{\n{declarations}{body}\nreturn {sum};\n}}\n")
}

#[test]
fn crowded_functions_agree_with_gcc() {
    for file in 0..program_count(2 * FUNCTIONS_IN_A_FILE).div_ceil(FUNCTIONS_IN_A_FILE) {
        let seeds = file * FUNCTIONS_IN_A_FILE..(file + 1) * FUNCTIONS_IN_A_FILE;
        let run = |seed| {
            format!(
                "for (word i = 0; i < 6; i++) printf(\"f{seed} %lu\\n\", note(f{seed}(i * 977, hash)));\n"
            )
        };
        let (functions, runs): (String, String) =
            seeds.map(|seed| (function(seed), run(seed))).unzip();
        let case =
            Case::new(Language::C, &format!("{PRELUDE}{functions}int main(void) {{\n{runs}}}"));
        let expected = oracle_gcc(&case);
        assert_eq!(expected.status, 0);
        for (target, options) in [Target::Vcpu, Target::Gcc]
            .into_iter()
            .flat_map(|it| ALL_OPTIONS.map(|options| (it, options)))
        {
            let ran = case.run(target, options);
            let differing =
                ran.stdout.lines().zip(expected.stdout.lines()).find(|(got, wanted)| got != wanted);
            assert!(
                ran == expected,
                "{}\nfile {file}, {target:?}, {options:?}: {differing:?} {}",
                case.source,
                ran.stderr
            );
        }
    }
}
