use super::*;
use landingpad::debug::HeapObject;

fn cell<'a>(cells: &'a [Cell], name: &str) -> &'a Cell {
    cells.iter().find(|cell| cell.name == name).unwrap_or_else(|| panic!("no {name} in {cells:#?}"))
}

fn target<'a>(state: &'a DebugState, cell: &Cell) -> &'a HeapObject {
    state.heap.iter().find(|object| Some(object.address) == cell.target).unwrap()
}

/// The state on reaching the line that says `here`.
fn state_at_mark(language: Language, source: &str) -> DebugState {
    let line = source.lines().position(|line| line.contains("here")).unwrap() as u32 + 1;
    Session::new(language, source, PLAIN).run_to(line)
}

#[test]
fn c_scalars_arrays_and_structs_read_as_c_would_print_them() {
    let source = r#"struct point { short x; unsigned flags : 3; int delta : 5; double weight; };
        long counter = -5;
        void show(int count, struct point p) {
            unsigned char byte = 200; char letter = 'a'; unsigned long big = -1; float half = 0.1f;
            char name[8] = "h\"i\n"; int grid[2][2] = {{1, 2}, {3, 4}};
            int squares[count];
            for (int i = 0; i < count; i++) squares[i] = i * i;
            { int gone = 1; }
            counter += byte; // here
            int later = 0;
        }
        int main(void) { show(3, (struct point){-1, 5, -3, 2.5}); }"#;
    let state = state_at_mark(Language::C, source);
    let expected = [
        "count = 3",
        "p = {x = -1, flags = 5, delta = -3, weight = 2.5}",
        "byte = 200",
        "letter = 97 'a'",
        "big = 18446744073709551615",
        "half = 0.1",
        r#"name = "h\"i\n""#,
        "grid = {{1, 2}, {3, 4}}",
        "squares = {0, 1, 4}",
    ];
    let frame = &state.frames[0];
    assert_eq!(shown(&frame.variables), expected);
    assert_eq!(shown(&state.globals), ["counter = -5"]);
    assert_eq!(cell(&frame.variables, "p").type_name, "struct point");

    let slot = |name| frame.slots.iter().find(|slot| slot.name == name).unwrap();
    assert!(slot("return address").text.ends_with("(in main)"));
    assert_eq!(slot("saved FP").text, format!("{:#x}", state.frames[1].frame_pointer.unwrap()));
    assert_eq!((slot("count").address, slot("count").size), (frame.variables[0].address, 4));
}

#[test]
fn c_pointers_are_arrows_to_their_targets() {
    let source = r#"#include <stdlib.h>
        struct node { int value; struct node *next; };
        int main(void) {
            int local = 1, *to_local = &local, *none = NULL, *wild = (int *)8;
            int *five = calloc(5, sizeof(int)), *third = five + 2, *huge = calloc(70000, 4);
            struct node *ring = malloc(sizeof *ring), *freed = malloc(sizeof *freed);
            *ring = (struct node){7, ring};
            const char *text = "literal";
            int (*function)(void) = main;
            free(freed);
            return 0; // here
        }"#;
    let state = state_at_mark(Language::C, source);
    let variable = |name| cell(&state.frames[0].variables, name);
    assert_eq!(variable("to_local").target, Some(variable("local").address));
    assert_eq!(
        (variable("none").text.as_str(), variable("wild").text.as_str()),
        ("NULL", "0x8 (invalid)")
    );
    assert!(
        variable("text").text.ends_with("\"literal\"")
            && variable("function").text.ends_with("(main)")
    );

    let five = target(&state, variable("five"));
    assert_eq!((five.title.as_str(), five.text.as_str()), ("5 × int", "{0, 0, 0, 0, 0}"));
    assert_eq!(variable("third").target, Some(five.cells[2].address));
    let huge = target(&state, variable("huge"));
    assert_eq!(
        (huge.title.as_str(), huge.cells.len(), huge.cells[100].name.as_str()),
        ("70000 × int", 101, "…")
    );
    let ring = target(&state, variable("ring"));
    assert_eq!((ring.title.as_str(), ring.cells[1].target), ("struct node", Some(ring.address)));
    assert_eq!(target(&state, variable("freed")).title, "freed block");
    assert_eq!(state.heap.len(), 4);
}

#[test]
fn a_word_that_holds_a_block_is_an_arrow_in_c_minus_minus() {
    let source =
        "int main() {\n int a;\n a = malloc(16);\n a[0] = 3; a[1] = 4;\n return 0; // here\n}";
    let state = state_at_mark(Language::Cmm, source);
    assert_eq!(target(&state, &state.frames[0].variables[0]).text, "{3, 4}");
}

#[test]
fn large_data_is_cut_to_what_can_be_drawn() {
    let source = "#include <stdlib.h>\nstruct node { struct node *next; } *list; char cube[200][200][200];
        int main(void) {
            for (int i = 0; i < 50000; i++) { struct node *n = malloc(8); n->next = list; list = n; }
            return cube[0][0][0]; // here\n}";
    let state = state_at_mark(Language::C, source);
    assert_eq!(state.heap.len(), 200);
    assert!(state.heap.iter().all(|object| object.cells[0].name == "next"));
    assert!(serde_json::to_string(&state).unwrap().len() < 1 << 20);
}

#[test]
fn python_values_read_as_cpython_prints_them() {
    let values = [
        "None",
        "True",
        "-7",
        "2.5",
        "1e+100",
        "'é\\n'",
        "\"it's\"",
        "range(1, 9, 2)",
        "[1, [2, 'x'], None]",
        "(1,)",
        "()",
        "{'a': 1, 2: (3, 4)}",
        "{5}",
        "set()",
        "ValueError('bad', 2)",
    ];
    let assignments: String =
        values.iter().enumerate().map(|(n, value)| format!("v{n} = {value}\n")).collect();
    let state =
        state_at_mark(Language::Python, &format!("{assignments}print('here')\nunbound = 1\n"));
    assert_eq!(state.globals.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>(), values);
    assert_eq!(state.globals[2].encoding.as_deref(), Some("tag 4 (int), payload -7"));
    assert_eq!(shown(&target(&state, &state.globals[11]).cells), ["'a' = 1", "2 = (3, 4)"]);
}

#[test]
fn python_objects_are_shared_through_arrows() {
    let source = "class Point:
    count = 0
    def __init__(self, x):
        self.x = x
def outer(items):
    shared = Point(items)
    def inner(n):
        return shared.x[n]  # here
    return inner(0)
row = [1]
row.append(row)
outer(row)
";
    let state = state_at_mark(Language::Python, source);
    let names: Vec<_> = state.frames.iter().map(|frame| frame.function.as_str()).collect();
    assert_eq!(names, ["outer.inner", "outer", "<module>"]);
    let row = target(&state, cell(&state.globals, "row"));
    assert_eq!((row.title.as_str(), row.cells[1].target), ("list", Some(row.address)));
    let shared = cell(&state.frames[1].variables, "shared");
    assert_eq!(cell(&state.frames[0].variables, "shared").target, shared.target);
    let point = target(&state, shared);
    assert_eq!(
        (point.title.as_str(), cell(&point.cells, "x").target),
        ("Point", Some(row.address))
    );
    let class = target(&state, cell(&state.globals, "Point"));
    assert_eq!(
        (class.title.as_str(), cell(&class.cells, "count").text.as_str()),
        ("class Point", "0")
    );
}

#[test]
fn python_steps_by_line() {
    let source = "def double(n):\n    return n * 2\n\ntotal = 0\nfor i in range(2):\n    total += double(i)\nprint(total)\n";
    let mut session = Session::new(Language::Python, source, PLAIN);
    assert_eq!(session.trace(INTO, Session::line), [4, 5, 6, 2, 6, 5, 6, 2, 6, 5, 7]);
    for (source, lines) in
        [("print(1)", &[1][..]), ("a = 1\nprint(a)", &[1, 2]), ("# note\nprint(1)\n", &[2])]
    {
        assert_eq!(Session::new(Language::Python, source, PLAIN).trace(INTO, Session::line), lines);
    }
}

#[test]
fn the_state_can_be_read_at_every_instruction() {
    let examples = [
        (Language::C, include_str!("../../../examples/nested-catches.c")),
        (
            Language::Python,
            "def f(a):\n    try:\n        return {1: [a]}[2]\n    finally:\n        a = 0\ntry:\n    f('x')\nexcept KeyError as e:\n    pass\n",
        ),
    ];
    for ((language, source), options) in
        examples.repeat(2).into_iter().zip(crate::harness::ALL_OPTIONS)
    {
        let mut session = Session::new(language, source, options);
        session.debugger.set_enters_runtime(true);
        while session.go(Command::GoTo { step: session.steps() + 1 }) == Progress::Paused {
            let state = session.state();
            assert!(!state.frames.is_empty() && !state.position.instruction.is_empty());
        }
    }
}
