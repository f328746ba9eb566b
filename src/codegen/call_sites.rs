//! The call-site table, which tells the unwinder where a call's exception lands and why.
//!
//! The function's calls are cut into runs that share a landing pad, or have none. Each run is one
//! row, which reaches from a label before its first call to the next row's.

use super::code::{Code, Inst, Label, Op};
use crate::ir::{self, Clause, Function, Symbol};
use rustc_hash::FxHashMap;

pub struct Row {
    pub start: Label,
    pub end: Label,
    /// The landing pad, and the index of its actions.
    pub landing: Option<(Label, usize)>,
}

/// A reason to enter a landing pad.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Catch { descriptor: Option<Symbol>, selector: i64 },
    Filter(Vec<Symbol>),
    Cleanup,
}

#[derive(Default)]
pub struct CallSites {
    /// Empty if the function has no landing pad.
    pub rows: Vec<Row>,
    /// Lists of actions, each in the order in which they are tried.
    pub actions: Vec<Vec<Action>>,
}

/// Builds the table, and adds its labels to the list.
pub fn mark(function: &Function, code: &mut Code, list: &mut Vec<Inst>) -> CallSites {
    let mut sites = CallSites::default();
    if !list.iter().any(|inst| matches!(inst.op, Op::Call { pad: Some(_), .. })) {
        return sites;
    }
    let mut indices: FxHashMap<Vec<Action>, usize> = FxHashMap::default();
    let end = code.new_label();
    for inst in std::mem::replace(list, Vec::with_capacity(list.len() + list.len() / 8)) {
        if let Op::Call { pad, .. } = inst.op
            && sites.rows.last().is_none_or(|row| row.landing.map(|landing| landing.0) != pad)
        {
            let start = code.new_label();
            let comment = list.pop_if(|last| matches!(last.op, Op::Comment));
            list.push(Inst::new(Op::Label(start), &[], &[], None));
            list.extend(comment);
            let landing = pad.map(|pad| {
                let actions = actions_of(function, code, &inst);
                let index = *indices.entry(actions.clone()).or_insert_with(|| {
                    sites.actions.push(actions);
                    sites.actions.len() - 1
                });
                (pad, index)
            });
            sites.rows.last_mut().into_iter().for_each(|row| row.end = start);
            sites.rows.push(Row { start, end, landing });
        }
        list.push(inst);
    }
    list.push(Inst::new(Op::Label(end), &[], &[], None));
    sites
}

fn actions_of(function: &Function, code: &mut Code, call: &Inst) -> Vec<Action> {
    let Some(&ir::Op::Invoke { unwind, .. }) = call.source.map(|source| &function[source].op)
    else {
        unreachable!("only an invoke has a landing pad")
    };
    let first = function[unwind].instructions[function.phis(unwind).len()];
    let ir::Op::LandingPad { cleanup, clauses } = &function[first].op else {
        unreachable!("an invoke unwinds to a landing pad")
    };
    let action = |clause: &Clause| match clause {
        &Clause::Catch(descriptor) => {
            Action::Catch { descriptor, selector: code.selector(descriptor) }
        }
        Clause::Filter(allowed) => Action::Filter(allowed.clone()),
    };
    clauses.iter().map(action).chain(cleanup.then_some(Action::Cleanup)).collect()
}
