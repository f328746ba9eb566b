//! The interpreter against the stepper, which runs everything when the ALU is serial.
//! `tests/wasm/translator.rs` holds the translator to the interpreter in the same way.

use super::random::{assert_in_step, run_to};
use super::{load, load_random, output};
use crate::harness::program_count;
use landingpad::machine::{Alu, Options, Status};
use std::collections::BTreeMap;

#[test]
fn the_interpreter_and_the_stepper_agree_at_random_stops() {
    for seed in 0..program_count(40) {
        let mut fast = load_random(seed, Options::default());
        let mut serial = load_random(seed, Options { alu: Alu::Serial, ..Options::default() });
        let mut rng = fastrand::Rng::with_seed(seed);
        assert_in_step(&mut fast, &mut serial, 10_000, &mut rng, &format!("seed {seed}"));
    }
}

#[test]
fn counts_and_breakpoints_match_single_steps() {
    for seed in 0..10 {
        let mut stepped = load_random(seed, Options::default());
        let mut path = Vec::new();
        for _ in 0..5000 {
            path.push(stepped.pc());
            assert_eq!(run_to(&mut stepped, path.len() as u64).0, Status::Paused);
        }

        let mut machine = load_random(seed, Options { counting: true, ..Options::default() });
        machine.run(1000);
        let breakpoints = [path[2000], path[4001]];
        machine.set_breakpoints(breakpoints);
        let mut stops = Vec::new();
        while machine.steps() < 4999 {
            if run_to(&mut machine, 4999).0 == Status::Breakpoint {
                stops.push(machine.steps() as usize);
            }
        }
        let expected: Vec<_> =
            (1001..5000).filter(|&step| breakpoints.contains(&path[step])).collect();
        assert_eq!(stops, expected);

        let mut counts = BTreeMap::new();
        for pc in &path[..4999] {
            *counts.entry((pc - machine.load_address()) as u32).or_insert(0) += 1;
        }
        assert_eq!(machine.executions(), counts.into_iter().collect::<Vec<_>>());
    }
}

#[test]
fn a_program_runs_at_any_address() {
    let source = ".data\nword: DS \"here\"\npointer: DQ word\n.text\nLOAD64 R1, pointer\nCALL show\nEXIT 0\nshow: PUTS R1\nRET";
    for load_address in [1, 0x1000, 12_345, 0x4000_0000, 0x6FFE_F000] {
        assert_eq!(output(load(source, Options { load_address, ..Options::default() })), "here");
    }
    let machine = load(source, Options::default());
    for load_address in [0, 0x6FFE_F001, u64::MAX] {
        let options = Options { load_address, ..Options::default() };
        let refusal = landingpad::machine::Machine::new(
            machine.isa().clone(),
            machine.binary().clone(),
            options,
        );
        assert!(refusal.err().unwrap().title.contains("cannot be loaded at address"));
    }
}
