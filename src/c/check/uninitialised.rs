//! Finds local variables that are read before they have a value.
//!
//! A read is suspect when no assignment to the variable, and no `&`, comes before it in the text.
//! One thing clears it: it stands under a condition in a loop, and later in that loop the variable
//! gets a value that is not made from itself. So `sum += x` is caught, and `if (i > 0) use(last)`
//! is not.

use super::Checker;
use crate::c::typed::VariableId;
use crate::diagnostics::{Diagnostic, Span};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Uses {
    /// The variables that have no value yet.
    unset: FxHashMap<VariableId, Unset>,
    suspects: Vec<Option<(VariableId, Span)>>,
    /// Each open loop's span, and how many branches came before it.
    loops: Vec<(Span, usize)>,
    branches: usize,
    is_ignoring: bool,
}

struct Unset {
    /// How many loops are around the declaration.
    loops: usize,
    /// The index of its first read among the suspects, and the loop in which that can be cleared.
    suspect: Option<(usize, Span)>,
    last_read: Span,
}

impl Uses {
    pub fn watch(&mut self, variable: VariableId) {
        self.unset.insert(
            variable,
            Unset { loops: self.loops.len(), suspect: None, last_read: Span::NONE },
        );
    }

    pub fn read(&mut self, variable: VariableId, span: Span) {
        let Some(unset) = self.unset.get_mut(&variable).filter(|_| !self.is_ignoring) else {
            return;
        };
        unset.last_read = span;
        if unset.suspect.is_none() {
            let repeating =
                self.loops.get(unset.loops).filter(|&&(_, branches)| branches < self.branches);
            unset.suspect =
                Some((self.suspects.len(), repeating.map_or(Span::NONE, |&(span, _)| span)));
            self.suspects.push(Some((variable, span)));
        }
    }

    /// `assignment` is [`Span::NONE`] where the variable gets its value in some other way.
    pub fn write(&mut self, variable: VariableId, assignment: Span) {
        let Some(unset) = self.unset.get(&variable) else { return };
        if !assignment.is_none() && assignment.contains(unset.last_read) {
            return;
        }
        if let Some((index, repeating)) = unset.suspect
            && self.loops.iter().any(|&(open, _)| open == repeating)
        {
            self.suspects[index] = None;
        }
        self.unset.remove(&variable);
    }

    pub fn branch(&mut self) {
        self.branches += 1;
    }

    pub fn open_loop(&mut self, span: Span) {
        self.loops.push((span, self.branches));
    }

    pub fn close_loop(&mut self) {
        self.loops.pop();
    }

    /// Stops counting reads if asked to. Returns what [`Self::restore_ignoring`] takes.
    pub fn set_ignoring(&mut self, ignores: bool) -> bool {
        let outer = self.is_ignoring;
        self.is_ignoring |= ignores;
        outer
    }

    pub fn restore_ignoring(&mut self, outer: bool) {
        self.is_ignoring = outer;
    }
}

impl Checker<'_> {
    /// Ends a function. With `goto`, the order of the text says little, so only a variable that
    /// never gets a value is reported.
    pub(super) fn report_uninitialised(&mut self, has_labels: bool) {
        let uses = std::mem::take(&mut self.uses);
        for (id, span) in uses.suspects.into_iter().flatten() {
            let variable = &self.program.variables[id];
            if let Some(name) = variable.name.filter(|name| !self.excused.contains(name))
                && (!has_labels || uses.unset.contains_key(&id))
            {
                let warning = Diagnostic::warning(format!(
                    "`{}` is used before it has a value",
                    &self.names[name]
                ))
                .label(span, "this reads whatever was left in its memory")
                .label(variable.span, "declared here, with no initialiser");
                self.report(warning);
            }
        }
    }
}
