use super::random::assert_same_state;
use super::{load, load_random};
use landingpad::machine::{Machine, Options, Status};
use std::sync::atomic::{AtomicU64, Ordering};

fn recording() -> Options {
    Options { recording: true, ..Options::default() }
}

fn printed(machine: &Machine) -> Vec<u8> {
    machine.output().iter().flat_map(|chunk| chunk.bytes.clone()).collect()
}

#[test]
fn going_back_equals_running_there() {
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut traveller = load_random(seed, recording());
        traveller.run(3_000_000);
        for step in [rng.u64(..3_000_000), rng.u64(..3_500_000), 1 << 20, rng.u64(..200), 0] {
            traveller.go_to(step, u64::MAX);
            let mut runner = load_random(seed, recording());
            runner.run(step);
            assert_same_state(&traveller, &runner, &format!("seed {seed}"));
            assert_eq!(traveller.input_consumed(), runner.input_consumed());
            assert_eq!(traveller.output_dropped(), runner.output_dropped());
            assert!(printed(&traveller) == printed(&runner));
        }
    }
}

#[test]
fn a_replay_sees_the_same_input_and_dates() {
    static DATE: AtomicU64 = AtomicU64::new(0);
    let clock = || DATE.fetch_add(1000, Ordering::Relaxed);
    let source =
        "again: INPUT R1\nPRINT R1\nLOAD64 R2, 0x7FFF0020\nPRINT R2\nBNE32 R1, 0, again\nEXIT 3";
    let mut machine = load(source, Options { clock, ..recording() });
    for line in ["7", "1\n", "8\n"] {
        assert_eq!(machine.run(100), Status::WaitingForInput);
        machine.give_input(line.as_bytes());
    }
    machine.close_input();
    assert_eq!(machine.run(100), Status::Finished(3));
    assert_eq!(machine.go_to(2, 100), Status::Paused);
    assert_eq!((&printed(&machine)[..], machine.input_consumed()), (&b"71\n"[..], &b"71\n"[..]));
    assert_eq!(machine.run(100), Status::Finished(3));
    assert_eq!(printed(&machine), b"71\n0\n8\n1000\n0\n2000\n");
    assert_eq!(machine.furthest_step(), 16);
}

#[test]
fn snapshots_stay_bounded_while_a_growing_heap_is_rewritten() {
    // Each round adds 1 MB to the heap, and writes its number on every page.
    let source = ".data\nblock: DQ 0, 0x100000, 0\n.text
        round: MOV R1, 8\nSTORE64 block, R1\nREQUEST block\nLOAD64 R2, block\nSELECT R3, R3, R3, R2
        ADD64 R2, R2, 0x100000\nADD64 R9, R9, 1\nMOV R4, R3
        page: STORE64 -4[R4], R9\nADD64 R4, R4, 4096\nBLT64 R4, R2, page
        MOV R5, 500000\nwait: SUB32 R5, R5, 1\nBNE32 R5, 0, wait\nJUMP round";
    let mut machine = load(source, recording());
    machine.run(24_000_000);
    assert!(machine.layout().heap.end - machine.layout().heap.start >= 20 << 20);
    assert!(machine.history_bytes() < 130 << 20, "{}", machine.history_bytes());
    for step in [5_000_000, 22_000_000, 1_500_000] {
        machine.go_to(step, u64::MAX);
        let mut runner = load(source, Options::default());
        runner.run(step);
        assert_same_state(&machine, &runner, "after thinning");
    }
}
