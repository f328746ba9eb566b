//! What each scheme costs in instructions and memory, counted on the virtual CPU.

use crate::harness::{ALL_OPTIONS, Case, Target, options};
use landingpad::ir::Scheme;
use landingpad::machine::{self, Machine, Status};
use landingpad::pipeline::{Language, Options, Stats};

fn finished(source: &str, options: Options) -> Machine {
    let program = Case::new(Language::C, source).build(options).unwrap();
    let counting = machine::Options { counting: true, ..Default::default() };
    let mut machine = Machine::new(program.isa, program.binary, counting).unwrap();
    let status = machine.run_to_end(b"", None).status;
    assert!(matches!(status, Status::Finished(0)), "{status:?}");
    machine
}

/// The instructions that 100 more turns of a loop around three calls take.
fn cost_of_calls(before: &str, after: &str, options: Options) -> u64 {
    let steps = |turns: u32| {
        let source = format!(
            "int calls;
             __attribute__((noinline)) int step(int n) {{ if (n < 0) throw n; calls++; return n + 1; }}
             __attribute__((noinline)) void tidy(int *unused) {{ calls++; }}
             int main(int argc, char **argv) {{
                 int n = argc;
                 {before} for (int i = 0; i < {turns}; i++) n = step(step(step(n))); {after}
                 return n < 0;
             }}"
        );
        finished(&source, options).steps()
    };
    steps(200) - steps(100)
}

#[test]
fn under_tables_a_guarded_call_costs_what_a_plain_one_does() {
    let guards = [
        ("try {", "} catch (int i) { return 1; }"),
        ("try { try {", "} catch (Stop s) { return 1; } } catch (...) { return 2; }"),
        ("try {", "} finally { calls++; }"),
        ("{ int guard __attribute__((cleanup(tidy))) = 0;", "}"),
    ];
    for optimize in [false, true] {
        let plain = cost_of_calls("", "", options(Scheme::Tables, optimize));
        for (before, after) in guards {
            assert_eq!(
                cost_of_calls(before, after, options(Scheme::Tables, optimize)),
                plain,
                "{before} {after}"
            );
        }
    }
}

#[test]
fn under_flags_each_call_costs_a_load_and_a_branch() {
    let cost = |scheme| cost_of_calls("", "", options(scheme, false));
    assert_eq!(cost(Scheme::Flags) - cost(Scheme::Tables), 100 * 3 * 2);
}

#[test]
fn statistics_set_tables_and_unwinding_apart() {
    let stats = |scheme, thrown: u32| {
        let source = format!(
            "void f(int i) {{ if (i < {thrown}) throw i; }}
             int main(void) {{ for (int i = 0; i < 50; i++) try {{ f(i); }} catch (int e) {{}} }}"
        );
        let machine = finished(&source, options(scheme, false));
        Stats::new(machine.binary(), machine.executions())
    };
    let (quiet, throwing) = (stats(Scheme::Tables, 0), stats(Scheme::Tables, 50));
    assert!(quiet.table_bytes > 0);
    assert_eq!(stats(Scheme::Flags, 0).table_bytes, 0);
    assert!(throwing.instructions.exceptions > quiet.instructions.exceptions + 50.0 * 100.0);
    let own = |stats: Stats| stats.instructions.total - stats.instructions.exceptions;
    assert!((own(throwing) - own(quiet)).abs() < 50.0 * 10.0);
}

/// Each turn throws eight times, and drops a boxed value in every way that there is.
fn throwing_program(turns: u32, epilogue: &str) -> String {
    format!(
        "struct Big {{ long x[3]; }};
         void raise(long i) {{ struct Big big = {{{{i, 2, 3}}}}; throw big; }}
         void raise_again(long *i) {{ raise(*i); }}
         long swallow(long i) {{ try {{ raise(i); }} finally {{ return 1; }} }}
         long turn(long i) {{
             long sum = swallow(i);
             try {{ try {{ raise(i); }} catch (struct Big b) {{ throw; }} }} catch (...) {{ sum++; }}
             try {{ try {{ raise(i); }} catch (...) {{ throw Other(i); }} }} catch (Other x) {{ sum++; }}
             try {{ long g __attribute__((cleanup(raise_again))) = i; raise(i); }}
             catch (struct Big b) {{ sum += b.x[0] == i; }}
             try {{ raise(i); }} catch (struct Big b) {{ return sum + 1; }}
         }}
         int main(void) {{
             for (long i = 0; i < {turns}; i++) if (turn(i) != 5) return 1;
             {epilogue}
         }}"
    )
}

#[test]
fn throwing_leaves_nothing_on_the_heap() {
    for options in ALL_OPTIONS {
        let heap =
            |turns| finished(&throwing_program(turns, ""), options).layout().heap.clone().count();
        assert_eq!(heap(10), heap(5_000), "{options:?}");
    }
}

/// A stack that grew by one word a throw would overflow its 8 MB.
#[test]
fn two_million_throws_take_constant_memory() {
    for scheme in Scheme::ALL {
        let heap = |turns| {
            let program = Case::new(Language::C, &throwing_program(turns, ""))
                .build(options(scheme, true))
                .unwrap();
            let mut machine =
                Machine::new(program.isa, program.binary, Default::default()).unwrap();
            assert!(matches!(machine.run_to_end(b"", None).status, Status::Finished(0)));
            machine.layout().heap.clone().count()
        };
        assert_eq!(heap(10), heap(250_000), "{scheme:?}");
    }
}

#[test]
fn throwing_leaves_nothing_on_the_hosts_heap() {
    let prelude =
        "struct info { unsigned long before[7], in_use, after[2]; } mallinfo2(void) noexcept;";
    let epilogue = "unsigned long before = mallinfo2().in_use;
                    for (long i = 0; i < 2000; i++) turn(i);
                    return mallinfo2().in_use != before;";
    let case = Case::new(Language::C, &(prelude.to_owned() + &throwing_program(10, epilogue)));
    for scheme in Scheme::ALL {
        let ran = case.run(Target::Gcc, options(scheme, true));
        assert_eq!(ran.status, 0, "{scheme:?}: {}", ran.stderr);
    }
}
