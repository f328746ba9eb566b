//! Labels and the jumps to them: `goto`, `break`, `continue` and the cases of a `switch`.
//!
//! Guards, the constructs that cannot be jumped into, form a tree. A jump is allowed when its
//! label's guard is its own or one around it.

use super::Checker;
use crate::c::ast::{self, Identifier};
use crate::c::names::Name;
use crate::c::typed::{Exception, Label, LabelId, StmtKind};
use crate::c::types::Integer;
use crate::diagnostics::{Diagnostic, Span, limits};
use rustc_hash::FxHashMap;

/// Each jump has work to do for every guard that it leaves.
const MOST_GUARDS: usize = 2 * limits::NESTING;

pub enum GuardKind {
    /// A `try` block, with what its catches take.
    Try(Vec<Option<Exception>>),
    /// `differs_in_cmm`: its `try` has a `finally`, which C runs on leaving early and C-- does not.
    Catch {
        differs_in_cmm: bool,
    },
    Finally,
    /// The scope of a variable-length array, or of a variable with a cleanup.
    Variable,
    Expression,
}

pub struct Guard {
    pub kind: GuardKind,
    span: Span,
    parent: Option<usize>,
    depth: usize,
}

/// A `switch` whose body is being checked.
pub struct Cases {
    pub ty: Integer,
    pub guard: Option<usize>,
    pub values: FxHashMap<i64, Span>,
    pub list: Vec<(i64, LabelId)>,
    pub default: Option<(LabelId, Span)>,
}

struct Named {
    label: LabelId,
    definition: Option<(Span, Option<usize>)>,
}

#[derive(Default)]
pub struct Jumps {
    guards: Vec<Guard>,
    pub innermost: Option<usize>,
    pub breaks: Vec<LabelId>,
    pub continues: Vec<LabelId>,
    pub switches: Vec<Cases>,
    named: FxHashMap<Name, Named>,
    gotos: Vec<(Identifier, Option<usize>)>,
}

impl Jumps {
    /// A guard and those around it, each with its index.
    fn chain(&self, from: Option<usize>) -> impl Iterator<Item = (usize, &Guard)> {
        std::iter::successors(from, |&index| self.guards[index].parent)
            .map(|index| (index, &self.guards[index]))
    }

    /// The guards that going from inside `from` to a label with `depth` guards leaves.
    pub fn left(&self, from: Option<usize>, depth: usize) -> impl Iterator<Item = &Guard> {
        self.chain(from).map(|(_, guard)| guard).take_while(move |guard| guard.depth > depth)
    }

    fn depth(&self) -> usize {
        self.innermost.map_or(0, |index| self.guards[index].depth)
    }
}

impl Checker<'_> {
    /// The guard lasts until the scope that it stands in ends.
    pub(super) fn open_guard(&mut self, kind: GuardKind, span: Span) {
        let jumps = &mut self.jumps;
        let depth = jumps.depth() + 1;
        if depth > MOST_GUARDS {
            let title = "too many cleanups, variable-length arrays and `try` blocks at once";
            return self.error(title, span, format!("the limit is {MOST_GUARDS}"));
        }
        jumps.guards.push(Guard { kind, span, parent: jumps.innermost, depth });
        jumps.innermost = Some(jumps.guards.len() - 1);
    }

    pub(super) fn new_label(&mut self, name: impl Into<crate::ir::Name>) -> LabelId {
        self.program.labels.push(Label { name: name.into(), guards: self.jumps.depth() })
    }

    fn named_label(&mut self, name: Name) -> &mut Named {
        let labels = &mut self.program.labels;
        let new = || Named {
            label: labels.push(Label { name: self.names[name].to_owned().into(), guards: 0 }),
            definition: None,
        };
        self.jumps.named.entry(name).or_insert_with(new)
    }

    pub(super) fn goto(&mut self, name: Identifier) -> StmtKind {
        self.jumps.gotos.push((name, self.jumps.innermost));
        StmtKind::Jump(self.named_label(name.name).label)
    }

    pub(super) fn break_or_continue(&mut self, is_break: bool, span: Span) -> Option<StmtKind> {
        let target =
            if is_break { &self.jumps.breaks } else { &self.jumps.continues }.last().copied();
        match target {
            Some(label) => self.note_skipped_finally(
                self.jumps.innermost,
                self.program.labels[label].guards,
                None,
                span,
            ),
            None if is_break => {
                self.error("`break` outside a loop or `switch`", span, "there is nothing to leave")
            }
            None => self.error("`continue` outside a loop", span, "there is nothing to repeat"),
        }
        target.map(StmtKind::Jump)
    }

    pub(super) fn label(&mut self, label: &ast::Label, span: Span) -> LabelId {
        let (guard, depth) = (self.jumps.innermost, self.jumps.depth());
        let range = match *label {
            ast::Label::Named(name) => {
                let named = self.named_label(name.name);
                let id = named.label;
                if let Some((first, _)) = named.definition.replace((span, guard)) {
                    self.report_redefinition(name, first);
                }
                self.program.labels[id].guards = depth;
                return id;
            }
            ast::Label::Case(first, last) => {
                Some(self.constant_range(first, last, "a `case` value"))
            }
            ast::Label::Default => None,
        };
        let id = self.new_label(if range.is_some() { "case" } else { "default" });
        let Some(cases) = self.jumps.switches.last_mut() else {
            self.error(
                "this label is outside any `switch`",
                span,
                "`case` and `default` belong in one",
            );
            return id;
        };
        let mut earlier = None;
        match range {
            None => earlier = cases.default.replace((id, span)).map(|(_, span)| span),
            Some(range) => {
                for value in range
                    .into_iter()
                    .flat_map(|(first, last)| first..=last)
                    .map(|value| cases.ty.wrap(value))
                {
                    earlier = earlier.or(cases.values.insert(value, span));
                    cases.list.push((value, id));
                }
            }
        }
        let from = cases.guard;
        if let Some(earlier) = earlier {
            self.report(
                Diagnostic::error("this `switch` already has this label")
                    .label(span, "repeated here")
                    .label(earlier, "first here"),
            );
        }
        self.check_entry(from, guard, span);
        id
    }

    fn check_entry(&mut self, from: Option<usize>, to: Option<usize>, span: Span) {
        let Some(to) = to.filter(|&to| !self.jumps.chain(from).any(|(index, _)| index == to))
        else {
            return;
        };
        let guard = &self.jumps.guards[to];
        let what = match guard.kind {
            GuardKind::Try(_) => "a `try` block",
            GuardKind::Catch { .. } => "a `catch` block",
            GuardKind::Finally => "a `finally` block",
            GuardKind::Variable => "the scope of a cleanup or a variable-length array",
            GuardKind::Expression => "a statement expression",
        };
        let error =
            Diagnostic::error(format!("cannot jump into {what}")).label(span, "this jumps in");
        self.report(error.label(guard.span, "it must be entered from its start"));
    }

    /// Ends a function, checking each `goto`. Returns whether there was any.
    pub(super) fn finish_jumps(&mut self) -> bool {
        let gotos = std::mem::take(&mut self.jumps.gotos);
        for &(name, from) in &gotos {
            let named = &self.jumps.named[&name.name];
            match named.definition {
                Some((_, to)) => {
                    self.note_skipped_finally(
                        from,
                        self.program.labels[named.label].guards,
                        None,
                        name.span,
                    );
                    self.check_entry(from, to, name.span);
                }
                None if self.excused.contains(&name.name) => {}
                None => self.error(
                    format!("there is no label `{}`", &self.names[name.name]),
                    name.span,
                    "not in this function",
                ),
            }
        }
        self.jumps = Jumps::default();
        !gotos.is_empty()
    }
}
