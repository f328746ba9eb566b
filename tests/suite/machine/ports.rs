use super::{load, output};
use landingpad::machine::{FaultKind, Options, Status, Stream};

/// A program that makes the requests in turn and prints each result.
fn requests(data: &str, blocks: &[&str]) -> String {
    let mut source = format!(".data\n{data}\n");
    for (index, block) in blocks.iter().enumerate() {
        source += &format!(".data\nblock{index}: DQ {block}\n.text\n");
        source += &format!("REQUEST block{index}\nLOAD64 R1, block{index}\nPRINT64 R1\n");
    }
    source + "EXIT 0"
}

#[test]
fn two_lines_print_and_exit() {
    let outcome = load("PRINT -42\nEXIT 7", Options::default()).run_to_end(b"", None);
    assert_eq!(
        (&outcome.stdout[..], outcome.status, outcome.steps),
        (&b"-42\n"[..], Status::Finished(7), 2)
    );
}

#[test]
fn arguments_are_in_r1_and_r2() {
    let arguments = vec!["program".into(), "été".into()];
    let source = "PRINT R1\nLOAD64 R3, 8[R2]\nPUTS R3\nLOAD64 R3, 16[R2]\nAND64 R4, SP, 15\nOR64 R3, R3, R4\nEXIT R3";
    assert_eq!(output(load(source, Options { arguments, ..Options::default() })), "2\nété");
}

#[test]
fn files_are_only_those_given_or_written() {
    let data = "given: DS \"./in.txt\"\nnew: DS \"out.txt\"\nhost: DS \"Cargo.toml\"\nbuffer: DR 4";
    let blocks = [
        "3, host, 1",
        "3, given, 1",
        "2, 3, buffer, 16",
        "2, 3, buffer, 16",
        "1, 3, buffer, 1",
        "3, new, 6",
        "5, 4, 2, 0",
        "1, 4, buffer, 3",
        "6, given",
        "5, 3, -1, 2",
        "4, 3",
        "4, 3",
        "5, 1, 0, 0",
        "5, 4, 0x10000000, 0",
        "1, 4, buffer, 1",
    ];
    let files = vec![("in.txt".into(), b"abc".to_vec())];
    let mut machine = load(&requests(data, &blocks), Options { files, ..Options::default() });
    let printed = String::from_utf8(machine.run_to_end(b"", None).stdout).unwrap();
    assert_eq!(printed.replace('\n', " "), "-2 3 3 0 -9 4 2 3 0 2 0 -9 -29 268435456 -28 ");
    assert_eq!((machine.file("out.txt"), machine.file("in.txt")), (Some(&b"\0\0abc"[..]), None));
}

#[test]
fn the_heap_grows_to_the_limit_and_no_further() {
    let printed =
        output(load(&requests("", &["8, 247 << 20", "8, 2 << 20", "8, -1"]), Options::default()));
    assert!(!printed.starts_with('0') && printed.ends_with("\n0\n0\n"), "{printed}");
}

#[test]
fn a_bad_request_is_a_fault() {
    for (block, expected) in [
        ("1, 1, 0, 5", "NullPointer"),
        ("15, block0, block0, -1", "Unmapped"),
        ("16, 0x10000, 0, 4", "WriteToCode"),
        ("99", "UnknownService"),
    ] {
        let status = load(&requests("", &[block]), Options::default()).run(100);
        assert!(format!("{status:?}").contains(expected), "{block}: {status:?}");
    }
    let source = requests("why: DS \"double free\"", &["11, 134, why"]);
    let Status::Faulted(fault) = load(&source, Options::default()).run(100) else { panic!() };
    assert_eq!(fault.kind, FaultKind::Reported { message: "double free".into(), exit_status: 134 });
}

#[test]
fn endless_output_pauses_the_machine_and_streams_keep_their_order() {
    let source =
        ".data\nblock: DQ 1, 2, block, 1\n.text\nagain: PUTC 'a'\nREQUEST block\nJUMP again";
    let mut machine = load(source, Options::default());
    assert_eq!(machine.run(u64::MAX), Status::Paused);
    let chunks = machine.take_output();
    assert!(
        chunks.len() < 70_000
            && chunks[0].stream == Stream::Stdout
            && chunks[1].stream == Stream::Stderr
    );

    let mut machine =
        load("again: PRINT 123456\nJUMP again", Options { recording: true, ..Options::default() });
    machine.run(400_000);
    let kept = machine.output()[0].bytes.len() as u64;
    assert!(kept <= 256 << 10 && kept + machine.output_dropped() == 7 * 200_000);
}
