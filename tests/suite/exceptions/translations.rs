//! Writes generated programs in C or C--, and in the Python that says what they should print.

use super::generator::{Body, Catch, Function, Kind, Program, Statement};

const C_PRELUDE: &str = r#"
long state;
long roll(long sides) { state = (state * 1103 + 12345) % 65521; return state / 7 % sides; }
void done(long *value) { printf("cleanup %ld\n", value[0]); }
void done_badly(long *value) { done(value); if (roll(3) == 0) throw Gamma(value[0]); }
"#;

const PYTHON_PRELUDE: &str = r#"
import os, sys
class Thrown(Exception): pass
class Jump(BaseException): pass
for name in "Alpha Beta Gamma Int Long Double Big".split():
    globals()[name] = type(name, (Thrown,), {})
def roll(sides):
    global state
    state = (state * 1103 + 12345) % 65521
    return state // 7 % sides
def done(value): print("cleanup", value)
def done_badly(value):
    done(value)
    if roll(3) == 0: raise Gamma(value)
def abort():
    sys.stdout.flush()
    os._exit(134)
"#;

/// How often `main` runs each program, with different dice.
const ROUNDS: u32 = 4;

impl Kind {
    fn name(self) -> &'static str {
        ["Alpha", "Beta", "Gamma", "Int", "Long", "Double", "Big"][self as usize]
    }

    fn c_type(self) -> &'static str {
        ["Alpha", "Beta", "Gamma", "int", "long", "double", "struct Big"][self as usize]
    }
}

/// One file that runs each program in turn. Nothing catches what leaves the last one.
pub fn to_c(programs: &[Program], has_types: bool) -> String {
    let mut out = String::from(if has_types {
        "#include <stdio.h>\nstruct Big { long x, y, z; };"
    } else {
        ""
    });
    out += C_PRELUDE;
    let mut main = String::from("int main() {\nlong round;\n");
    for (number, program) in programs.iter().enumerate() {
        for (index, Function { specification, body }) in program.iter().enumerate().rev() {
            let allowed = specification
                .as_ref()
                .map(|kinds| kinds.iter().map(|kind| kind.c_type()).collect::<Vec<_>>());
            let specification =
                allowed.map_or(String::new(), |types| format!("throw ({})", types.join(", ")));
            let body = c_body(body, number);
            out += &format!(
                "long p{number}_{index}(long a) {specification} {{\nlong b = 2; long c = 3;\n{body}return a + b + c;\n}}\n"
            );
        }
        let mut run = format!("printf(\"result %ld\\n\", p{number}_0(round));");
        if number + 1 < programs.len() {
            let catches = if has_types {
                "catch (...) {}"
            } else {
                "catch (Alpha x) {} catch (Beta x) {} catch (Gamma x) {}"
            };
            run = format!("try {{ {run} }} {catches}");
        }
        main += &format!(
            "for (round = 0; round < {ROUNDS}; round++) {{ printf(\"program {number}\\n\"); state = round; {run} }}\n"
        );
    }
    out + &main + "return 0;\n}\n"
}

fn c_body(body: &Body, program: usize) -> String {
    let block = |body| format!("{{\n{}}}", c_body(body, program));
    let statement = |statement| match statement {
        &Statement::Trace(id) => format!("printf(\"{id}: %ld %ld %ld\\n\", a, b, c);"),
        Statement::Assign(to, value) => format!("{to} = {value};"),
        Statement::Call(to, callee, value) => {
            format!("{to} = ({to} + p{program}_{callee}({value})) % 1000;")
        }
        Statement::Sometimes(sides, first, second) => {
            format!("if (roll({sides}) == 0) {} else {}", block(first), block(second))
        }
        Statement::Loop(id, body) => {
            format!("{{ long i{id}; for (i{id} = 0; i{id} < 2; i{id}++) {} }}", block(body))
        }
        Statement::Try(body, catches, finally) => {
            let catches: String =
                catches.iter().map(|catch| c_catch(catch, &block(&catch.body))).collect();
            let finally =
                finally.as_ref().map_or(String::new(), |body| format!(" finally {}", block(body)));
            format!("try {}{catches}{finally}", block(body))
        }
        Statement::Cleanup { id, value, may_throw, body } => {
            let cleanup = if *may_throw { "done_badly" } else { "done" };
            format!(
                "{{ long g{id} __attribute__((cleanup({cleanup}))) = {value}; {} }}",
                block(body)
            )
        }
        Statement::Labelled(id, body) => format!("{} after{id}: ;", block(body)),
        Statement::Goto(id) => format!("goto after{id};"),
        Statement::Break => "break;".to_owned(),
        Statement::Continue => "continue;".to_owned(),
        Statement::Return(value) => format!("return {value};"),
        Statement::Throw(Kind::Big, value) => {
            format!("{{ struct Big big = {{1, {value}, 1}}; throw big; }}")
        }
        Statement::Throw(kind @ (Kind::Int | Kind::Long | Kind::Double), value) => {
            format!("throw ({})({value});", kind.c_type())
        }
        Statement::Throw(kind, value) => format!("throw {}({value});", kind.name()),
        Statement::Rethrow(_) => "throw;".to_owned(),
    };
    body.iter().map(|it| statement(it) + "\n").collect()
}

fn c_catch(Catch { kind, id, .. }: &Catch, block: &str) -> String {
    match *kind {
        None => format!(" catch (...) {block}"),
        Some(Kind::Big) => {
            format!(" catch (struct Big e{id}) {{ c = e{id}.x * e{id}.y * e{id}.z; {block} }}")
        }
        Some(kind) => format!(" catch ({} e{id}) {{ c = e{id}; {block} }}", kind.c_type()),
    }
}

/// `guards_catches` is false for C--, where leaving a catch block early skips its `finally`.
pub fn to_python(programs: &[Program], guards_catches: bool) -> String {
    let mut out = String::from(PYTHON_PRELUDE);
    for (number, program) in programs.iter().enumerate() {
        for (index, Function { specification, body }) in program.iter().enumerate() {
            let mut body = Python { program: number, guards_catches }.body(body);
            if let Some(allowed) = specification {
                let allowed: String =
                    allowed.iter().map(|kind| format!("{}, ", kind.name())).collect();
                body = format!(
                    "try:\n{}except ({allowed}): raise\nexcept Thrown: abort()\n",
                    indent(&body)
                );
            }
            out += &format!(
                "def p{number}_{index}(a):\n{}",
                indent(&format!("b, c = 2, 3\n{body}return a + b + c\n"))
            );
        }
        let otherwise = if number + 1 < programs.len() { "pass" } else { "abort()" };
        out += &format!(
            "for round in range({ROUNDS}):\n print('program {number}')\n state = round\n \
             try: print('result', p{number}_0(round))\n except Thrown: {otherwise}\n"
        );
    }
    out
}

fn indent(lines: &str) -> String {
    lines.lines().map(|line| format!(" {line}\n")).collect()
}

struct Python {
    program: usize,
    guards_catches: bool,
}

impl Python {
    fn body(&self, body: &Body) -> String {
        body.iter()
            .map(|statement| self.statement(statement).trim_end().to_owned() + "\n")
            .collect()
    }

    fn block(&self, body: &Body) -> String {
        indent(&(self.body(body) + "pass"))
    }

    fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Trace(id) => format!("print('{id}:', a, b, c)"),
            Statement::Assign(to, value) => format!("{to} = {value}"),
            Statement::Call(to, callee, value) => {
                format!("{to} = ({to} + p{}_{callee}({value})) % 1000", self.program)
            }
            Statement::Sometimes(sides, first, second) => {
                format!(
                    "if roll({sides}) == 0:\n{}else:\n{}",
                    self.block(first),
                    self.block(second)
                )
            }
            Statement::Loop(_, body) => format!("for _ in range(2):\n{}", self.block(body)),
            Statement::Try(body, catches, finally) => {
                self.try_statement(body, catches, finally.as_ref())
            }
            Statement::Cleanup { id, value, may_throw, body } => {
                let cleanup = if *may_throw { "done_badly" } else { "done" };
                format!("g{id} = {value}\ntry:\n{}finally: {cleanup}(g{id})", self.block(body))
            }
            Statement::Labelled(id, body) => {
                format!(
                    "try:\n{}except Jump as jump:\n if jump.args[0] != {id}: raise",
                    self.block(body)
                )
            }
            Statement::Goto(id) => format!("raise Jump({id})"),
            Statement::Break => "break".to_owned(),
            Statement::Continue => "continue".to_owned(),
            Statement::Return(value) => format!("return {value}"),
            Statement::Throw(kind, value) => format!("raise {}({value})", kind.name()),
            Statement::Rethrow(id) => format!("raise e{id}"),
        }
    }

    fn try_statement(&self, body: &Body, catches: &[Catch], finally: Option<&Body>) -> String {
        let in_catch = format!("in_catch{}", catches.first().map_or(0, |catch| catch.id));
        let mut out = format!("{in_catch} = False\ntry:\n{}", self.block(body));
        for Catch { kind, id, body } in catches {
            let (class, take) = kind.map_or(("Thrown", String::new()), |kind| {
                (kind.name(), format!(" c = e{id}.args[0]\n"))
            });
            out += &format!(
                "except {class} as e{id}:\n {in_catch} = True\n{take}{} {in_catch} = False\n",
                self.block(body)
            );
        }
        match finally {
            Some(body) if self.guards_catches => out + "finally:\n" + &self.block(body),
            Some(body) => {
                out + &format!("finally:\n if not {in_catch}:\n") + &indent(&self.block(body))
            }
            None => out,
        }
    }
}
