//! The two back ends, and everything that they share.
//!
//! [`compile`] takes one IR function to a flat list of simple instructions on real registers,
//! knowing of its target only what a [`target::Target`] says. [`x86`] and [`vcpu`] then print each
//! of those as one or a few lines of assembly.

mod allocate;
mod call_sites;
mod coalesce;
mod code;
mod constants;
mod copies;
mod data;
mod frame;
mod heat;
mod linearize;
mod liveness;
mod lower;
mod moves;
mod order;
mod rewrite;
mod shrink_wrap;
mod sinking;
mod switches;
mod target;
mod tidy;
pub mod vcpu;
mod writer;
pub mod x86;

pub use frame::{FrameLayout, Slot, SlotKind};

use crate::ir::{Function, Module};
use call_sites::CallSites;
use code::{Code, Inst};
use target::Target;

/// A function that is ready to print.
struct Compiled {
    /// Its blocks have given their instructions to `list`.
    code: Code,
    list: Vec<Inst>,
    call_sites: CallSites,
}

fn compile(module: &Module, function: &Function, target: &Target, optimize: bool) -> Compiled {
    let mut code = lower::lower(module, function, target, optimize);
    tidy::read_pinned_registers_in_place(&mut code);
    tidy::remove_dead_code(&mut code);
    if optimize {
        sinking::sink_into_jumps(&mut code);
        tidy::remove_dead_code(&mut code);
        order::order_for_speed(&mut code);
    }
    if optimize && target.is_tuned {
        constants::hoist_out_of_loops(&mut code);
        shrink_wrap::shrink_wrap(&mut code);
    }
    let homes = allocate::allocate(&mut code, target);
    rewrite::rewrite(&mut code, &homes, target);
    copies::remove_needless_moves(&mut code, target);
    let mut list = linearize::linearize(&mut code, target, optimize);
    let call_sites = call_sites::mark(function, &mut code, &mut list);
    Compiled { code, list, call_sites }
}
