//! The optimiser: [`PASSES`] run in order over a module.

mod alias;
mod call_graph;
mod cold;
mod compact;
mod constants;
mod copy;
mod dead_code;
mod edit;
mod effects;
mod evaluate;
mod hoist;
mod inline;
mod invariance;
mod number_values;
mod peel;
mod peephole;
mod promote;
mod raised_flag;
mod sink;
mod split_pairs;
mod split_slots;
mod thread;
mod tidy;

use crate::ir::{Function, Module};

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    scope: Scope,
}

enum Scope {
    /// Sees one function, and the module without its functions.
    Function(fn(&mut Module, &mut Function)),
    Module(fn(&mut Module)),
}

const fn local(
    name: &'static str,
    run: fn(&mut Module, &mut Function),
    summary: &'static str,
) -> Pass {
    Pass { name, summary, scope: Scope::Function(run) }
}

const fn global(name: &'static str, run: fn(&mut Module), summary: &'static str) -> Pass {
    Pass { name, summary, scope: Scope::Module(run) }
}

const PAIRS: Pass =
    local("split pairs", split_pairs::run, "Follows each half of a pair on its own.");
const SLOTS: Pass =
    local("split slots", split_slots::run, "Gives each field of a small local its own slot.");
const PROMOTE: Pass =
    local("promote", promote::run, "Moves variables from slots to registers, with phis.");
const CONSTANTS: Pass = local("constants", constants::run, "Finds constant values and branches.");
const TIDY: Pass = local("tidy", tidy::run, "Drops and merges blocks.");
const NUMBER: Pass = local(
    "number values",
    number_values::run,
    "Reuses what is already computed, loaded or tested.",
);
const DEAD: Pass = local("dead code", dead_code::run, "Removes what nothing uses.");
const EFFECTS: Pass = global("effects", effects::run, "Finds the calls that cannot throw.");
const INLINE: Pass =
    global("inline", inline::run, "Replaces small, frequent calls by the callee's body.");
const FLAG: Pass =
    local("raised flag", raised_flag::run, "Drops tests of a flag that cannot be set.");
const THREAD: Pass =
    local("thread jumps", thread::run, "Skips tests whose answer the path has settled.");
const HOIST: Pass = global("hoist", hoist::run, "Moves unchanging work out of loops.");
const PEEL: Pass = local(
    "peel",
    peel::run,
    "Copies a loop's first turn, so that later turns can reuse its checks.",
);
const COMPACT: Pass = local("compact", compact::run, "Renumbers the values.");
const COLD: Pass = local("cold blocks", cold::run, "Marks the paths that only failures take.");
const SINK: Pass = local("sink", sink::run, "Moves cheap work to where it is used.");
const UNUSED: Pass = global(
    "unused definitions",
    dead_code::drop_unused,
    "Removes private functions and data that nothing uses.",
);

#[rustfmt::skip]
pub const PASSES: &[Pass] = &[
    // Into registers, and small enough to judge for inlining.
    PAIRS, SLOTS, PROMOTE, EFFECTS, FLAG, CONSTANTS, TIDY, NUMBER, DEAD, THREAD, COLD, COMPACT,
    // Inlining gives those passes more to find.
    INLINE, UNUSED, PAIRS, SLOTS, PROMOTE, FLAG, CONSTANTS, TIDY, NUMBER, DEAD, THREAD, COMPACT,
    // Loops.
    NUMBER, DEAD, THREAD, HOIST, PEEL, CONSTANTS, TIDY, NUMBER, TIDY,
    // For the back ends.
    COLD, SINK, DEAD, TIDY, UNUSED, COMPACT,
];

/// Runs every pass, and shows `observe` the module after each.
pub fn optimize(module: &mut Module, mut observe: impl FnMut(&Pass, &Module)) {
    for pass in PASSES {
        match pass.scope {
            Scope::Module(run) => run(module),
            Scope::Function(run) => {
                let mut functions = std::mem::take(&mut module.functions);
                functions.iter_mut().for_each(|function| run(module, function));
                module.functions = functions;
            }
        }
        observe(pass, module);
    }
}
