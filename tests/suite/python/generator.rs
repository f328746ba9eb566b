//! Writes random programs that end, stay within 64 bits, and never depend on the order of a set.
//!
//! A template's `$I`, `$F`… stand for expressions of one type, and `@I`, `@F`… for variables. In
//! some programs a few of them get the wrong type, which makes types Weak and operations fail.

use fastrand::Rng;

/// For each type: its letter, its literals, then the templates that give it.
const TYPES: [(char, &[&str], &[&str]); 11] = [
    (
        'I',
        &["0", "1", "2", "3", "-1", "7", "-12", "100"],
        &[
            "($I + $I)",
            "($I - $I)",
            "($I * 3)",
            "($I // $I)",
            "($I % $I)",
            "($I // 4)",
            "($I % 8)",
            "($I % 7)",
            "(-$I)",
            "(~$I)",
            "($I & $I)",
            "($I | $I)",
            "($I ^ $I)",
            "($I >> 1)",
            "($I % 9 << $I % 5)",
            "(($I % 9) ** 2)",
            "abs($I)",
            "min($I, $I)",
            "max($I, $I)",
            "len($S)",
            "len($L)",
            "len($D)",
            "len($E)",
            "$L[$I % 3]",
            "$L[-1]",
            "$T[0]",
            "sum($L)",
            "$D.get($S, $I)",
            "@D[$S]",
            "$O.x",
            "$O.size($I)",
            "int($F % 1000)",
            "ord($S[0])",
            "round($F % 100)",
            "($I if $B else $I)",
            "($I or $I)",
            "($B + $B)",
            "$S.find($S)",
            "sum(i1 % 5 for i1 in $L if $B)",
            "(lambda i1, i2=$I: $I)($I)",
            "divmod($I, 5)[1]",
            "max($L, default=0)",
            "@L.pop()",
            "$L.count($I)",
            "max($L, key=lambda i1: $I)",
            "min(map(len, $G))",
            "max($I for i2 in $L)",
            "sum(map(lambda i2: $I, $L[:3]))",
        ],
    ),
    (
        'F',
        &["0.0", "0.5", "-2.25", "1e3", "0.1"],
        &[
            "($F + $F)",
            "($F - $I)",
            "($I * 1.5)",
            "($F * 0.25)",
            "($F / $F)",
            "($I / $I)",
            "(-$F)",
            "($F // 2)",
            "($F % 1.5)",
            "abs($F)",
            "float($I)",
            "min($F, $F)",
            "max($F, $I)",
            "round($F, 2)",
            "$O.y",
            "math.sqrt(abs($F))",
            "($F if $B else $I)",
            "(($F % 9) ** 2)",
            "max(map(float, $L))",
            "min([$F, $I], key=abs)",
        ],
    ),
    (
        'B',
        &["True", "False"],
        &[
            "($I < $I)",
            "($I == $I)",
            "($F >= $I)",
            "($F != $F)",
            "($I <= $I < $F)",
            "($S < $S)",
            "($S == 'a')",
            "($S != $S)",
            "($L == $L)",
            "($T < $T)",
            "($M == $M)",
            "($M is None)",
            "(not $M)",
            "($B and $B)",
            "($B or $B)",
            "($B & $B)",
            "($I in $L)",
            "($S in $S)",
            "($S not in $D)",
            "($I in $E)",
            "($I in [1, 2])",
            "isinstance($M, int)",
            "bool($L)",
            "isinstance($O, Child)",
            "(type($M) == str)",
            "any(i2 > $I for i2 in $L)",
            "($O < $O)",
            "all(s1 != 'b' for s1 in $S)",
            "$S.startswith($S)",
            "($S in 'aeiou')",
            "($S in ('a', 'ab'))",
            "$S.isalpha()",
            "all(map(bool, $L))",
            "($E <= $E)",
        ],
    ),
    (
        'S',
        &["'a'", "'b'", "''", "'héllo'", "'two words'"],
        &[
            "($S + $S)",
            "($S * 2)",
            "$S[$I % 2]",
            "$S[1:]",
            "$S[::-1]",
            "str($M)",
            "repr($M)",
            "$S.upper()",
            "'-'.join($S)",
            "$T[1]",
            "chr(97 + $I % 26)",
            "($S or $S)",
            "$O.name()",
            "f\"{$I:>4}|{$F:.2f}|{$M!r}\"",
            "('%s=%d' % ($S, $I))",
            "'{} {}'.format($M, $S)",
            "$S.replace('a', $S)",
            "max($D, key=$D.get)",
            "min($S.split(), key=len)",
            "$S.strip('a')",
            "','.join(str(i1) for i1 in $L)",
        ],
    ),
    (
        'L',
        &["[]", "[1, 2, 3]", "[5, -4, 0, 9]"],
        &[
            "[$I, $I, $I]",
            "($L + $L)",
            "($L * 2)",
            "$L[1:]",
            "$L[$I:$I]",
            "sorted($L)",
            "sorted($E)",
            "list(range($I % 5))",
            "[$I for i1 in $L[:3] if $B]",
            "list($D.values())",
            "[*$L, $I]",
            "list(reversed($L))",
            "sorted($L, key=lambda i2: -i2)",
            "list(map(abs, $L))",
            "$O.items",
            "[i1 + i2 for i1, i2 in zip($L, $L)]",
            "$G[0]",
            "list(filter(None, $L))",
            "$L.copy()",
            "list(filter(lambda i1: $B, $L[:3]))",
            "list(map(ord, $S))",
        ],
    ),
    (
        'G',
        &["[[1], [2, 3]]"],
        &["[$L, $L]", "[$L for i1 in range(2)]", "($G + $G)", "$G[::-1]", "([$L] * 2)"],
    ),
    (
        'T',
        &["(1, 'a')"],
        &["($I, $S)", "($T + $T)[2:]", "list($D.items())[0][::-1]", "next(enumerate($S))"],
    ),
    (
        'D',
        &["{}", "{'a': 1, 'b': 2}"],
        &[
            "{$S: $I, $S: $I}",
            "{s1: $I for s1 in $S[:3]}",
            "($D | $D)",
            "dict($D)",
            "dict(zip($S, $L))",
        ],
    ),
    (
        'E',
        &["set()", "{1, 2}"],
        &[
            "{$I, $I}",
            "set($L)",
            "set(map(abs, $L))",
            "($E | $E)",
            "($E - $E)",
            "{i2 % 4 for i2 in $L}",
        ],
    ),
    (
        'O',
        &["Base(1, 0.5)", "Child(2)"],
        &["Base($I % 99, $F)", "Child($I % 99)", "($O + $O)", "max($O, $O)", "min(map(Child, $L))"],
    ),
    (
        'M',
        &["None"],
        &["$I", "$F", "$B", "$S", "$L", "$T", "$D", "$O", "[$M, $M][$B]", "($M and $M)"],
    ),
];

/// Every assignment cuts its value down, so that nothing grows without bound.
const SIMPLE: &[&str] = &[
    "@I = $I % 1009",
    "@I += $I % 50",
    "@I //= 2",
    "@F = $F",
    "@F -= $F",
    "@B = $B",
    "@S = $S[:8]",
    "@S += $S[:1]",
    "@S += chr(97 + $I % 26)",
    "@S = @S",
    "@D[@S] = @D.get(@S, 0) + 1",
    "@D.pop($S, None)",
    "@L = $L[:6]",
    "@L = @L",
    "@L += [$I % 99]",
    "@G = $G[:3]",
    "@G[0] = @L",
    "@T = $T[:2]",
    "@D = $D",
    "@E = $E",
    "@O = $O",
    "@M = @I",
    "@M = @S",
    "@M = @L",
    "@M = $F",
    "@M = None",
    "@L[$I % 3] = $I % 99",
    "@L[-1] -= 1",
    "@L.append($I % 99)",
    "@L.sort()",
    "@G[-1].append($I % 99)",
    "@L[1:2] = $L[:2]",
    "del @L[0]",
    "@D[$S[:2]] = $I % 99",
    "@D['a'] += 1",
    "@E.add($I % 9)",
    "@O.x = $I % 99",
    "@O.y += $F",
    "@O.items = @L",
    "@O.keep($I % 99)",
    "@I, @I = @I, @I",
    "@I, @S = $T",
    "@I, *@L = $L[:4]",
    "print($M)",
    "print($I, $F, $B)",
    "print($S, $L)",
    "print($M, $M, sep='|')",
    "assert $B",
];

const HEADERS: &[&str] = &[
    "if $B:",
    "if $M:",
    "if @M is not None:",
    "if isinstance(@M, (int, float)):",
    "for @I in range($I % 4):",
    "for @I in range(3, $I % 3, -1):",
    "for @I in $L[:3]:",
    "for @S in $S[:3]:",
    "for @I, @S in enumerate($S[:3]):",
    "for @S, @I in dict($D).items():",
    "for @L in $G[:2]:",
    "for @I in map(len, $G[:2]):",
    "for @S in filter(str.isalpha, $S[:3]):",
    "for @M in [@I, @S, None]:",
];

const PRELUDE: &str = "\
import math
class Base:
    def __init__(self, x, y):
        self.x = x
        self.y = y
        self.items = [1]
    def size(self, n): return self.x + n
    def name(self): return 'base'
    def keep(self, item): self.items.append(item)
    def __repr__(self): return f'{self.name()}({self.x}, {self.y})'
    def __add__(self, other): return Base((self.x + other.x) % 99, self.y)
    def __lt__(self, other): return self.x < other.x
class Child(Base):
    def __init__(self, x): super().__init__(x, 1.5)
    def name(self): return 'child of ' + super().name()
";

const FUNCTIONS: usize = 3;

struct Generator {
    random: Rng,
    text: String,
    /// The chance, in thousandths, that an expression has the wrong type.
    disorder: u32,
    /// How many functions are defined so far.
    functions: usize,
    in_function: bool,
    /// An f-string cannot hold another with the same quotes.
    in_format: bool,
}

pub fn program(seed: u64) -> String {
    let (random, text) = (Rng::with_seed(seed), PRELUDE.to_owned());
    let disorder = [0, 5, 30][seed as usize % 3];
    let mut generator =
        Generator { random, text, disorder, functions: 0, in_function: false, in_format: false };
    generator.initialise(0, &variables());
    (0..FUNCTIONS).for_each(|_| generator.function());
    for _ in 0..8 {
        generator.guarded(0, 0, false);
    }
    generator.show_variables(0);
    generator.text
}

fn variables() -> Vec<String> {
    let letters = TYPES.map(|(letter, ..)| letter.to_ascii_lowercase());
    letters.iter().flat_map(|letter| (0..3).map(move |index| format!("{letter}{index}"))).collect()
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn variable(&mut self, letter: char) -> String {
        format!("{}{}", letter.to_ascii_lowercase(), self.random.usize(..3))
    }

    fn expression(&mut self, mut letter: char, depth: u32) -> String {
        if self.random.u32(..1000) < self.disorder {
            letter = self.random.choice(*b"IFBSLTM").unwrap().into();
        }
        let (_, literals, templates) = TYPES.into_iter().find(|row| row.0 == letter).unwrap();
        match self.random.u32(..10) {
            0 if letter == 'I' && self.functions > 0 && depth < 2 => {
                let call = format!(
                    "function{}($I % 99, $L[:4], s0=$S[:4])",
                    self.random.usize(..self.functions)
                );
                self.expand(&call, depth + 1)
            }
            0..6 if depth < 3 => {
                let template = self.pick(templates);
                let (was_in_format, is_format) = (self.in_format, template.starts_with("f\""));
                self.in_format |= is_format;
                let text = self
                    .expand(if is_format && was_in_format { "$S" } else { template }, depth + 1);
                self.in_format = was_in_format;
                text
            }
            0..9 => self.variable(letter),
            _ => format!("({})", self.pick(literals)),
        }
    }

    fn expand(&mut self, template: &str, depth: u32) -> String {
        let (mut text, mut characters) = (String::new(), template.chars());
        while let Some(character) = characters.next() {
            match character {
                // A space keeps a dict in an f-string from being read as `{{`.
                '$' if text.ends_with('{') => {
                    text += &format!(" {}", self.expression(characters.next().unwrap(), depth))
                }
                '$' => text += &self.expression(characters.next().unwrap(), depth),
                '@' => text += &self.variable(characters.next().unwrap()),
                _ => text.push(character),
            }
        }
        text
    }

    fn line(&mut self, indent: usize, template: &str) {
        let line = self.expand(template, 0);
        self.text += &format!("{}{line}\n", "    ".repeat(indent));
    }

    fn initialise(&mut self, indent: usize, names: &[String]) {
        for name in names {
            let (_, literals, _) =
                TYPES.into_iter().find(|row| name.starts_with(row.0.to_ascii_lowercase())).unwrap();
            let literal = self.pick(literals);
            self.line(indent, &format!("{name} = {literal}"));
        }
    }

    fn show_variables(&mut self, indent: usize) {
        let shown =
            |name: String| if name.starts_with('e') { format!("len({name})") } else { name };
        let all: Vec<String> = variables().into_iter().map(shown).collect();
        self.line(indent, &format!("print({})", all.join(", ")));
    }

    /// Each variable of a function is a parameter, a local or a global.
    fn function(&mut self) {
        let parameters = ["i0", "l0", "s0"];
        let others = variables().into_iter().filter(|name| !parameters.contains(&name.as_str()));
        let (globals, locals): (Vec<_>, Vec<_>) =
            others.partition(|name| name == "b0" || self.random.u32(..8) == 0);
        self.line(0, &format!("def function{}(i0, l0, s0='z'):", self.functions));
        self.line(1, &format!("global {}", globals.join(", ")));
        self.initialise(1, &locals);
        self.in_function = true;
        (0..2).for_each(|_| self.guarded(1, 1, false));
        self.in_function = false;
        self.line(1, "return @I");
        self.functions += 1;
    }

    /// In a `try`, an operation that is certain to fail is only a warning.
    fn guarded(&mut self, indent: usize, depth: u32, in_loop: bool) {
        self.line(indent, "try:");
        self.block(indent + 1, depth + 1, in_loop);
        self.line(indent, "except Exception as error:");
        self.line(indent + 1, "print(type(error).__name__)");
        if self.random.u32(..4) == 0 {
            self.line(indent, "finally:");
            let statement = self.pick(&["print('finally', @M)", "@M = @S", "@I = 4"]);
            self.line(indent + 1, statement);
        }
    }

    fn block(&mut self, indent: usize, depth: u32, in_loop: bool) {
        for _ in 0..self.random.u32(1..5) {
            self.statement(indent, depth, in_loop);
        }
    }

    fn statement(&mut self, indent: usize, depth: u32, in_loop: bool) {
        match self.random.u32(..20) {
            0..4 if depth < 3 => {
                let header = self.pick(HEADERS);
                self.line(indent, header);
                self.block(indent + 1, depth + 1, in_loop || header.starts_with("for"));
                if self.random.bool() {
                    self.line(indent, "else:");
                    self.block(indent + 1, depth + 1, in_loop);
                }
            }
            4..6 if depth < 4 => self.guarded(indent, depth, in_loop),
            6 if in_loop => {
                let jump = self.pick(&["if $B: break", "if $B: continue"]);
                self.line(indent, jump);
            }
            7 if self.in_function => self.line(indent, "if $B: return $I % 99"),
            _ => {
                let statement = self.pick(SIMPLE);
                self.line(indent, statement);
            }
        }
    }
}
