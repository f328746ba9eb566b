use super::*;
use crate::harness::ALL_OPTIONS;

const THREE_FRAMES: &str = "void release(int *lock) { *lock = 0; }
void inner(void) {
    throw 7;
}
void middle(void) {
    int lock __attribute__((cleanup(release))) = 1;
    inner();
}
int main(void) {
    try {
        middle();
    } catch (int code) {
        return code - 7;
    }
}";

const NEXT_THROW: Command = Command::NextThrow { backward: false };

fn in_flight(session: &Session) -> Option<String> {
    let thrown = session.state().exception?.in_flight?;
    Some(format!("{} {}", thrown.name, thrown.value))
}

#[test]
fn the_unwinder_is_seen_at_each_frame_of_both_phases() {
    let mut session = Session::new(Language::C, THREE_FRAMES, PLAIN);
    assert_eq!(session.go(NEXT_THROW), Progress::Throw);
    assert_eq!((session.line(), in_flight(&session).unwrap().as_str()), (3, "int 7"));
    let stops = session.trace(INTO, |session| {
        let state = session.state();
        let unwinder = state.exception.filter(|_| state.position.in_runtime)?.unwinder?;
        let row = unwinder.call_sites.iter().find(|row| row.matched);
        let actions = row.map(|row| format!(" line {}: {}", row.line, row.actions.join(", ")));
        Some(format!("{} {}{}", unwinder.phase, unwinder.function, actions.unwrap_or_default()))
    });
    let expected = [
        "1 inner",
        "1 middle line 7: cleanup",
        "1 main line 11: catch int",
        "2 inner",
        "2 middle line 7: cleanup",
        "2 middle",
        "2 main line 11: catch int",
    ];
    assert_eq!(stops.into_iter().flatten().collect::<Vec<_>>(), expected);
}

#[test]
fn the_flag_is_up_from_the_throw_to_the_catch() {
    let mut session = Session::new(Language::C, THREE_FRAMES, options(Scheme::Flags, false));
    assert_eq!(session.go(NEXT_THROW), Progress::Throw);
    assert_eq!((session.line(), in_flight(&session).unwrap().as_str()), (3, "int 7"));
    session.go(INTO);
    let flags = session.state().exception.unwrap().flags;
    assert_eq!(
        shown(&flags)[..3],
        [".exception_raised = 1", ".exception_name = int", ".exception_value = 7"]
    );
    session.go(OUT);
    assert_eq!((session.line(), in_flight(&session).unwrap().as_str()), (7, "int 7"));
}

#[test]
fn a_step_over_a_call_that_throws_ends_in_its_handler() {
    for scheme in Scheme::ALL {
        let mut session = Session::new(Language::C, THREE_FRAMES, options(scheme, false));
        let stops = session.trace(OVER, |session| (session.line(), in_flight(session).is_some()));
        assert_eq!(stops, [(11, false), (12, true), (13, false)]);
    }
}

#[test]
fn each_throw_is_found_in_either_direction() {
    let c = "void fail(int n) {\n if (n) throw \"text\";\n throw Oops(5);\n}
        int main(void) {\n for (int i = 0; i < 2; i++)\n try { fail(i); } catch (...) {}\n}";
    let python = "def at(items):\n    return items[3]\ntry:\n    at([])\nexcept IndexError:\n    raise ValueError('no')\n";
    let cases = [
        (Language::C, c, ["Oops 5", "char * \"text\""]),
        (
            Language::Python,
            python,
            ["IndexError IndexError('list index out of range')", "ValueError ValueError('no')"],
        ),
    ];
    for (language, source, expected) in cases {
        for options in ALL_OPTIONS {
            let mut session = Session::new(language, source, options);
            let forward = session.trace(NEXT_THROW, in_flight);
            assert_eq!(forward.into_iter().flatten().collect::<Vec<_>>(), expected, "{options:?}");
            let backward = session.trace(Command::NextThrow { backward: true }, in_flight);
            assert_eq!(backward.into_iter().skip(1).flatten().rev().collect::<Vec<_>>(), expected);
        }
    }
}

/// The `finally` blocks at each stop, as the line of each, with what a running one has pending.
fn finally_trace(language: Language, source: &str, scheme: Scheme) -> Vec<String> {
    let mut session = Session::new(language, source, options(scheme, false));
    let mut stops = session.trace(INTO, |session| {
        let blocks = session.state().exception.into_iter().flat_map(|it| it.finally_blocks);
        let texts = blocks.map(|it| {
            it.pending.map_or(it.line.to_string(), |pending| format!("{} ({pending})", it.line))
        });
        texts.collect::<Vec<_>>().join(", ")
    });
    stops.dedup();
    stops
}

#[test]
fn a_return_passes_through_two_finally_blocks() {
    for scheme in Scheme::ALL {
        let stops = finally_trace(
            Language::Cmm,
            include_str!("../../../examples/two-finallys.cmm"),
            scheme,
        );
        assert_eq!(stops, ["", "7, 11", "7 (return 42), 11", "11", "11 (return 42)", ""]);
    }
}

#[test]
fn a_finally_block_shows_the_exception_that_waits_for_it() {
    let c = "int n;\nvoid fail(void) {\n if (!n) throw Oops(3);\n}\nint main(void) {\n try {\n try {\n fail();\n } finally {\n n++;\n }\n } catch (Oops x) {\n }
        try {\n fail();\n } finally {\n n++;\n }\n}";
    let python = "try:\n    try:\n        raise KeyError(1)\n    finally:\n        print(2)\nexcept KeyError:\n    pass\n";
    for scheme in Scheme::ALL {
        assert_eq!(
            finally_trace(Language::C, c, scheme),
            ["9", "9 (throw Oops 3)", "", "16", "16 (go on)", ""]
        );
        assert!(
            finally_trace(Language::Python, python, scheme)
                .iter()
                .any(|it| it.ends_with("(raise KeyError(1))"))
        );
    }
}
