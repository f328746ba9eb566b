use super::*;
use crate::harness::ALL_OPTIONS;
use crate::toolchain::running::examples;

/// Reads, prints, allocates and throws, for some millions of instructions.
const BUSY: &str = r#"#include <stdio.h>
#include <stdlib.h>
struct node { long value; struct node *next; } *list;
long check(long n) { if (n % 1000 == 999) throw n; return n; }
int main(void) {
    for (int count; scanf("%d", &count) == 1;) {
        for (int i = 0; i < count; i++) {
            struct node *node = malloc(sizeof *node);
            *node = (struct node){i, list};
            list = node;
            try { check(i); } catch (long n) { printf("%ld\n", n); }
        }
        fprintf(stderr, "did %d\n", count);
    }
}"#;

fn with_input(program: &Rc<Program>) -> Session {
    let mut session = Session::of(program.clone());
    session.debugger.machine_mut().give_input(b"9000\n3\n12000\n7000\n");
    session.debugger.machine_mut().close_input();
    session
}

/// All that can be seen, apart from what depends on the way there.
fn everything(session: &Session) -> impl PartialEq + use<> {
    let (mut state, machine) = (session.state(), session.debugger.machine());
    state.furthest_step = 0;
    state.registers.iter_mut().for_each(|register| register.changed = false);
    let layout = machine.layout();
    let memory =
        machine.read(layout.stack.start, layout.heap.end - layout.stack.start).unwrap().to_vec();
    (state, memory, machine.output().to_vec(), machine.input_consumed().to_vec())
}

#[test]
fn going_back_to_a_step_equals_running_to_it() {
    let mut random = fastrand::Rng::with_seed(7);
    for options in &ALL_OPTIONS[..2] {
        let program = Rc::new(Case::new(Language::C, BUSY).build(*options).unwrap());
        let mut traveller = with_input(&program);
        assert_eq!(traveller.go(CONTINUE), Progress::Exited);
        let (last, output) = (traveller.steps(), traveller.output());
        assert!(last > 1 << 20 && output.ends_with("6999\ndid 7000\n"));
        for _ in 0..12 {
            let step = random.u64(100..last);
            let mut runner = with_input(&program);
            runner.go(Command::GoTo { step });
            traveller.fuel = random.u64(1000..500_000);
            assert_eq!(traveller.go(Command::GoTo { step }), Progress::Paused);
            assert!(everything(&traveller) == everything(&runner), "step {step}");
            assert_eq!(traveller.state().furthest_step, last);
        }
        assert_eq!((traveller.go(CONTINUE), traveller.output()), (Progress::Exited, output));
    }
}

#[test]
fn stepping_back_retraces_stepping_forward_in_each_example_whatever_the_fuel() {
    let mut random = fastrand::Rng::with_seed(8);
    for case in examples() {
        for by in [StepSize::Line, StepSize::Instruction] {
            let options = random.choice(ALL_OPTIONS).unwrap();
            let mut session = with_input(&Rc::new(case.build(options).unwrap()));
            session.fuel = random.u64(60..5000);
            let (mut earlier, mut progress) = (Vec::new(), Progress::Paused);
            while progress == Progress::Paused && earlier.len() < 60 {
                earlier.push((session.steps(), session.state().frames));
                progress = session.go(step(by, Calls::Into, false));
            }
            while let Some(expected) = earlier.pop() {
                session.go(step(by, Calls::Into, true));
                assert_eq!(
                    (session.steps(), session.state().frames),
                    expected,
                    "{by:?} {options:?}\n{}",
                    case.source
                );
            }
        }
    }
}

#[test]
fn a_step_back_crosses_a_long_call() {
    let source = "int fib(int n) {\n return n < 2 ? n : fib(n - 1) + fib(n - 2);\n}\nint main(void) {\n int a = fib(25);\n return a & 0;\n}";
    let mut session = Session::new(Language::C, source, PLAIN);
    let first = session.steps();
    session.go(OVER);
    assert!(session.steps() > 2_000_000);
    assert_eq!((session.go(BACK_OVER), session.steps()), (Progress::Paused, first));

    session.go(INTO);
    let outermost = session.steps();
    session.go(OUT);
    session.go(BACK_INTO);
    assert_eq!(shown(&session.state().frames[0].variables), ["n = 25"]);
    assert_eq!((session.go(BACK_OVER), session.steps()), (Progress::Paused, outermost));
}

#[test]
fn a_step_waits_for_input_and_then_goes_on() {
    let source =
        "#include <stdio.h>\nint main(void) {\n int n;\n scanf(\"%d\", &n);\n return n;\n}";
    let mut session = Session::new(Language::C, source, PLAIN);
    assert_eq!((session.go(OVER), session.line()), (Progress::WaitingForInput, 4));
    session.debugger.machine_mut().give_input(b"42\n");
    assert_eq!((session.finish(), session.line()), (Progress::Paused, 5));
    session.go(BACK_OVER);
    assert_eq!((session.line(), session.debugger.machine().input_consumed()), (4, &b""[..]));
    assert_eq!(session.go(OVER), Progress::Paused);
    assert_eq!(shown(&session.state().frames[0].variables), ["n = 42"]);
}

#[test]
fn an_endless_command_can_be_paused() {
    let source = "#include <stdio.h>\nvoid spin(void) {\n for (;;)\n  puts(\"again\");\n}\nint main(void) {\n spin();\n}";
    let mut session = Session::new(Language::C, source, PLAIN);
    session.debugger.begin(OVER);
    assert_eq!(session.debugger.resume(3_000_001), Progress::Running);
    session.debugger.pause();
    let paused = session.steps();
    assert_eq!((session.debugger.resume(1000), session.steps()), (Progress::Paused, paused));
    assert_eq!(session.state().frames[0].function, "spin");

    session.debugger.begin(REVERSE);
    assert_eq!(session.debugger.resume(1000), Progress::Running);
    session.debugger.pause();
    assert_eq!(session.steps(), paused);
    assert_eq!((session.go(BACK_OUT), session.line()), (Progress::Paused, 7));
}
