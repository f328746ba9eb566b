use super::*;
use landingpad::pipeline::{Project, Purpose};
use landingpad::toolchain::Binary;

const FACTORIAL: &str = r#"#include <stdio.h>
int factorial(int n) {
    if (n < 2)
        return 1;
    int rest = factorial(n - 1);
    return n * rest;
}

int main(void) {
    int total = 0;
    for (int i = 2; i <= 3; i++)
        total += factorial(i);
    printf("%d\n", total);
    return 0;
}
"#;

/// The line, and how many frames there are.
fn place(session: &Session) -> (u32, usize) {
    (session.line(), session.state().frames.len())
}

#[test]
fn stepping_into_visits_each_line_that_runs_and_skips_the_runtime() {
    for scheme in Scheme::ALL {
        let mut session = Session::new(Language::C, FACTORIAL, options(scheme, false));
        let second = [12, 3, 5, 3, 5, 3, 4, 5, 6, 5, 6, 12, 11];
        let expected = [&[10, 11, 12, 3, 5, 3, 4, 5, 6, 12, 11][..], &second, &[13, 14]].concat();
        assert_eq!(session.trace(INTO, Session::line), expected);
        assert_eq!(session.output(), "8\n");
    }
}

#[test]
fn stepping_over_and_out_stay_in_the_same_call_under_recursion() {
    let mut session = Session::new(Language::C, FACTORIAL, PLAIN);
    assert_eq!(session.trace(OVER, Session::line), [10, 11, 12, 11, 12, 11, 13, 14]);

    let mut session = Session::new(Language::C, FACTORIAL, PLAIN);
    session.run_to(5);
    session.run_to(5);
    assert_eq!(session.go(OVER), Progress::Paused);
    assert_eq!(shown(&session.state().frames[0].variables), ["n = 3", "rest = 2"]);
    assert_eq!(place(&session), (6, 2));
    session.go(BACK_OVER);
    assert_eq!(place(&session), (5, 2));

    session.run_to(4);
    let deepest = session.steps();
    assert_eq!(session.trace(OUT, place), [(4, 4), (5, 3), (5, 2), (12, 1)]);
    session.go(Command::GoTo { step: deepest });
    assert_eq!(session.trace(BACK_OUT, place), [(4, 4), (5, 3), (5, 2), (12, 1)]);
}

#[test]
fn breakpoints_stop_once_each_time_their_line_is_reached_in_either_direction() {
    let mut session = Session::new(Language::C, FACTORIAL, PLAIN);
    assert_eq!(session.break_at(&[2, 8, 99]), [Some(3), Some(10), None]);
    session.break_at(&[4, 11]);
    assert_eq!(session.trace(CONTINUE, Session::line), [10, 11, 4, 11, 4, 11]);
    assert_eq!(session.trace(REVERSE, Session::line)[1..], [11, 4, 11, 4, 11]);
    assert_eq!((session.line(), session.output()), (10, String::new()));
}

#[test]
fn a_breakpoint_interrupts_a_step_over_in_either_direction() {
    let mut session = Session::new(Language::C, FACTORIAL, PLAIN);
    session.run_to(12);
    session.break_at(&[4]);
    assert_eq!((session.go(OVER), session.line()), (Progress::Breakpoint, 4));
    session.run_to(11);
    session.break_at(&[4]);
    assert_eq!((session.go(BACK_OVER), session.line()), (Progress::Breakpoint, 4));
}

#[test]
fn a_loop_on_one_line_stops_at_each_turn() {
    let source = "int main(void) {\n int n = 0;\n while (1) n++;\n}";
    let mut session = Session::new(Language::C, source, PLAIN);
    let counts = [(); 4].map(|()| {
        session.go(OVER);
        session.state().frames[0].variables[0].text.clone()
    });
    assert_eq!(counts, ["0", "1", "2", "3"]);
}

#[test]
fn a_callback_is_entered_through_the_runtime() {
    let source = "#include <stdlib.h>\nint order(const void *a, const void *b) {\n return *(int *)a - *(int *)b;\n}
        int main(void) {\n int items[] = {1, 2, 3};\n qsort(items, 3, sizeof(int), order);\n return 0;\n}";
    assert_eq!(
        Session::new(Language::C, source, PLAIN).trace(INTO, place),
        [(6, 1), (7, 1), (3, 2), (3, 2), (8, 1)]
    );
    assert_eq!(Session::new(Language::C, source, PLAIN).trace(OVER, Session::line), [6, 7, 8]);
}

#[test]
fn the_runtime_is_entered_when_asked_for() {
    let mut session = Session::new(Language::C, FACTORIAL, PLAIN);
    session.run_to(13);
    session.debugger.set_enters_runtime(true);
    session.go(INTO);
    let state = session.state();
    assert_eq!((state.position.function.as_str(), state.position.in_runtime), ("printf", true));
    assert_eq!(
        (session.line(), state.frames[0].in_runtime, state.frames[1].function.as_str()),
        (13, true, "main")
    );
    session.go(step(StepSize::Instruction, Calls::Into, false));
    assert_eq!(session.steps(), state.step + 1);
    session.go(OUT);
    assert_eq!(
        (session.state().position.function.as_str(), session.output().as_str()),
        ("main", "8\n")
    );
}

const COUNTDOWN: &str = "        MOV R1, 2
        CALL down
        EXIT 0
down:   BEQ32 R1, 0, done
        PUSH RA
        SUB R1, R1, 1
        CALL down
        POP RA
done:   RET
        .data
table:  DD 1, -2
";

#[test]
fn hand_written_calls_are_stepped_over_and_out_of() {
    let start = || Session::new(Language::Asm, COUNTDOWN, PLAIN);
    assert_eq!(
        start().trace(INTO, Session::line),
        [1, 2, 4, 5, 6, 7, 4, 5, 6, 7, 4, 9, 8, 9, 8, 9, 3]
    );
    assert_eq!(start().trace(OVER, Session::line), [1, 2, 3]);

    let mut session = start();
    session.run_to(7);
    session.go(OVER);
    assert_eq!((session.line(), session.steps()), (8, 14));
    assert_eq!(session.trace(BACK_OVER, Session::line), [8, 7, 6, 5, 4, 2, 1]);
    session.run_to(9);
    let state = session.state();
    assert_eq!(
        (state.frames[0].slots.len(), shown(&state.globals)),
        (2, vec!["table = 1, -2".into()])
    );
    assert_eq!(session.trace(OUT, Session::steps), [11, 12, 14, 16]);
    session.go(Command::GoTo { step: 11 });
    assert_eq!(session.trace(BACK_OUT, Session::steps), [11, 9, 5, 1]);
}

#[test]
fn an_instruction_shows_its_registers_its_alu_work_and_memory() {
    let mut session = Session::new(Language::Asm, COUNTDOWN, PLAIN);
    let position = session.run_to(6).position;
    assert_eq!(
        (position.instruction.as_str(), position.function.as_str()),
        ("SUB R1, R1, 1", "down")
    );
    let work = &session.debugger.alu()[0];
    assert_eq!(
        (work.operation.as_str(), work.left.as_str(), work.result.as_deref(), work.steps.len()),
        ("sub32", "2", Some("1"), 32)
    );

    session.go(step(StepSize::Instruction, Calls::Into, false));
    let state = session.state();
    let changed = state.registers.iter().filter(|register| register.changed);
    assert_eq!(
        changed.map(|it| (it.name.as_str(), it.value.as_str())).collect::<Vec<_>>(),
        [("R1", "1")]
    );
    assert_eq!(state.position.instruction, "CALL down");

    let window = session.debugger.memory(state.globals[0].address + 3, 2);
    assert_eq!((window.region, window.bytes), ("data", vec![Some(0), Some(0xFE)]));
    assert_eq!(session.debugger.memory(u32::MAX, u32::MAX).bytes, [None; 4096]);
}

#[test]
fn steps_cross_between_files_and_languages() {
    let mut project = Project::new(PLAIN);
    let assembly = ".import twice\nMOV R1, 4\nCALL twice\nEXIT R1";
    for (name, text) in
        [("a.asm", assembly), ("b.c", "int twice(int n) {\n int sum = n + n;\n return sum;\n}")]
    {
        project.add(name, text, Purpose::of(name));
    }
    let program =
        Rc::new(crate::harness::with_compiler(|it| it.build(&mut project, &[])).value.unwrap());
    let place =
        |session: &Session| session.state().position.source.map(|it| (it.unit.0, it.line)).unwrap();
    assert_eq!(
        Session::of(program.clone()).trace(INTO, place),
        [(0, 2), (0, 3), (1, 2), (1, 3), (0, 4)]
    );
    let mut session = Session::of(program);
    session.go(INTO);
    session.go(INTO);
    assert_eq!(session.trace(OUT, place), [(1, 2), (0, 4)]);
}

#[test]
fn inlined_calls_still_show_in_frames_and_backtraces() {
    let source = "int get(int *at) {\n return *at;\n}\nint twice(int *at) {\n return 2 * get(at);\n}
        int main(int count, char **words) {\n int sum = 0;\n for (int i = 0; i <= count; i++)\n sum += twice((int *)words[i]);\n return sum;\n}";
    let (case, optimized) = (Case::new(Language::C, source), options(Scheme::Tables, true));
    let mut program = case.build(optimized).unwrap();
    assert!(program.binary.symbol("get").is_none() && program.binary.symbol("twice").is_none());
    program.binary = Rc::new(Binary::from_bytes(&program.binary.to_bytes()).unwrap());
    let report = case.simulate(&program).stderr;
    for call in ["in get at main.c:2", "in twice at main.c:5", "in main at main.c:10"] {
        assert!(report.contains(call), "{report}");
    }

    let mut session = Session::new(Language::C, source, optimized);
    let frames = session.run_to(2).frames;
    let calls = frames.iter().map(|frame| (frame.function.as_str(), frame.source.unwrap().line));
    assert_eq!(calls.collect::<Vec<_>>(), [("get", 2), ("twice", 5), ("main", 10)]);
    assert!(
        Session::new(Language::C, source, optimized)
            .trace(OVER, Session::line)
            .iter()
            .all(|&line| line >= 7)
    );
}

#[test]
fn a_fault_keeps_its_frames_and_can_be_stepped_back_from() {
    let source =
        "int down(int n) {\n return down(n + 1) + 1;\n}\nint main(void) {\n return down(0);\n}";
    let mut session = Session::new(Language::C, source, PLAIN);
    assert_eq!(session.go(OVER), Progress::Faulted);
    let state = session.state();
    assert_eq!((state.frames.len(), state.frames[39].function.as_str()), (40, "main"));
    assert!(state.hidden_frames > 100_000);
    assert_eq!((session.go(BACK_INTO), session.line()), (Progress::Paused, 2));
    assert_eq!(session.go(CONTINUE), Progress::Faulted);
}
