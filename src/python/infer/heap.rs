//! Types, and what the containers among them hold.
//!
//! Each place that makes a list, tuple, dict or iterator starts a group, which records the types of
//! everything put in any of its containers. When two containers can meet in one variable, their
//! groups merge (Steensgaard's analysis), so a store through any alias is seen through all of them.
//! A container that reaches code we cannot follow merges with the group that holds Any.

use crate::python::kinds::Kinds;
use crate::python::symbols::Symbols;
use crate::python::syntax::ast::{ClassId, ExprId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Type {
    pub kinds: Kinds,
    /// Any instance among the values is of this static class, or of one derived from it.
    pub class: Option<ClassId>,
    /// An Int among the values, or an item of a Range, may be below zero.
    pub may_be_negative: bool,
    /// It began as Any, so its members are possibilities and not things that the program does.
    pub(super) is_open: bool,
    group: Group,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Group(u32);

impl Group {
    /// The group of a type without containers.
    const NONE: Group = Group(0);
    const UNKNOWN: Group = Group(1);
}

/// A part of what a container holds.
#[derive(Clone, Copy)]
pub enum Part {
    /// An item at any position, or a dict's key.
    Item,
    /// A dict's value.
    Value,
    /// One position in a tuple.
    Field(usize),
}

/// How many positions of a tuple are told apart. Later ones count as the last of these.
const FIELDS: usize = 4;
type Contents = [Type; 2 + FIELDS];

impl Part {
    fn index(self) -> usize {
        match self {
            Part::Item => 0,
            Part::Value => 1,
            Part::Field(position) => 2 + position.min(FIELDS - 1),
        }
    }
}

impl Type {
    pub const ANY: Type = Type {
        kinds: Kinds::ANY,
        class: None,
        may_be_negative: true,
        is_open: true,
        group: Group::UNKNOWN,
    };

    /// A type whose containers, if any, may hold anything.
    pub(super) fn of(kinds: Kinds) -> Type {
        Type { is_open: false, ..Type::ANY.only(kinds) }
    }

    /// The intersection with a set of kinds.
    pub(super) fn only(self, kinds: Kinds) -> Type {
        let kinds = self.kinds & kinds;
        let class = self.class.filter(|_| kinds.may_be(Kinds::INSTANCE));
        let group = if kinds.may_be(Kinds::CONTAINER) { self.group } else { Group::NONE };
        let may_be_negative = self.may_be_negative && kinds.may_be(Kinds::INT | Kinds::RANGE);
        Type { kinds, class, may_be_negative, group, is_open: self.is_open && !kinds.is_empty() }
    }

    pub(super) fn negative_only_if(self, is_possible: bool) -> Type {
        Type { may_be_negative: self.may_be_negative && is_possible, ..self }
    }

    pub(super) fn with_class(self, class: Option<ClassId>) -> Type {
        Type { class: class.filter(|_| self.kinds.may_be(Kinds::INSTANCE)), ..self }
    }

    pub(super) fn opened(self, is_open: bool) -> Type {
        Type { is_open: self.is_open || is_open && !self.kinds.is_empty(), ..self }
    }
}

pub struct Heap {
    /// If not, every container is in the unknown group.
    is_followed: bool,
    /// Union-find: a group that is its own parent stands for all that have merged with it.
    parents: Vec<Group>,
    contents: Vec<Contents>,
    /// The groups that each expression starts.
    sites: FxHashMap<(ExprId, u8), Group>,
    /// Merges still to be made. A list keeps deeply nested containers from recursing.
    pending: Vec<(Group, Group)>,
    has_changed: bool,
}

impl Heap {
    pub fn new(is_followed: bool) -> Heap {
        Heap {
            is_followed,
            parents: vec![Group::NONE, Group::UNKNOWN],
            contents: vec![Contents::default(), [Type::ANY; 2 + FIELDS]],
            sites: FxHashMap::default(),
            pending: Vec::new(),
            has_changed: false,
        }
    }

    pub fn take_has_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// The type of the containers that an expression makes. `depth` tells nested ones apart.
    pub fn container(&mut self, kinds: Kinds, site: ExprId, depth: u8) -> Type {
        if !self.is_followed || !kinds.may_be(Kinds::CONTAINER) {
            return Type::of(kinds);
        }
        let group = *self.sites.entry((site, depth)).or_insert_with(|| {
            let group = Group(self.parents.len() as u32);
            self.parents.push(group);
            self.contents.push(Contents::default());
            group
        });
        Type { group, ..Type::of(kinds) }
    }

    fn root(&mut self, mut group: Group) -> usize {
        while self.parents[group.0 as usize] != group {
            let grandparent = self.parents[self.parents[group.0 as usize].0 as usize];
            self.parents[group.0 as usize] = grandparent;
            group = grandparent;
        }
        group.0 as usize
    }

    /// The union of two types.
    pub fn join(&mut self, symbols: &Symbols, first: Type, second: Type) -> Type {
        let joined = self.join_lazily(Some(symbols), first, second);
        self.merge_pending(Some(symbols));
        joined
    }

    /// Gives up following the containers of this type.
    pub fn escape(&mut self, ty: Type) {
        // All that they hold is joined with Any, for which no classes need comparing.
        self.join_lazily(None, Type::ANY, ty);
        self.merge_pending(None);
    }

    fn join_lazily(&mut self, symbols: Option<&Symbols>, first: Type, second: Type) -> Type {
        if first.group != second.group && first.group != Group::NONE && second.group != Group::NONE
        {
            self.pending.push((first.group, second.group));
        }
        let class = match (first.class, second.class) {
            _ if !first.kinds.may_be(Kinds::INSTANCE) => second.class,
            _ if !second.kinds.may_be(Kinds::INSTANCE) => first.class,
            (Some(first), Some(second)) => {
                symbols.and_then(|all| all.common_ancestor(first, second))
            }
            _ => None,
        };
        let group = if first.group == Group::NONE { second.group } else { first.group };
        Type {
            kinds: first.kinds | second.kinds,
            class,
            may_be_negative: first.may_be_negative | second.may_be_negative,
            is_open: first.is_open | second.is_open,
            group,
        }
    }

    fn merge_pending(&mut self, symbols: Option<&Symbols>) {
        while let Some((first, second)) = self.pending.pop() {
            let (first, second) = (self.root(first), self.root(second));
            let (kept, merged) = (first.min(second), first.max(second));
            if kept == merged {
                continue;
            }
            self.has_changed = true;
            self.parents[merged] = Group(kept as u32);
            for part in 0..2 + FIELDS {
                let (old, new) = (self.contents[kept][part], self.contents[merged][part]);
                self.contents[kept][part] = self.join_lazily(symbols, old, new);
            }
        }
    }

    pub fn store(&mut self, symbols: &Symbols, container: Type, part: Part, value: Type) {
        if container.group == Group::NONE {
            return;
        }
        let root = self.root(container.group);
        let old = self.contents[root][part.index()];
        let new = self.join_lazily(Some(symbols), old, value);
        self.has_changed |= new != old;
        self.contents[root][part.index()] = new;
        self.merge_pending(Some(symbols));
    }

    pub fn load(&mut self, symbols: &Symbols, container: Type, part: Part) -> Type {
        let root = self.root(container.group);
        let contents = self.contents[root];
        let others = match part {
            Part::Item => &contents[2..],
            Part::Value => &[],
            Part::Field(_) => &contents[..1],
        };
        others.iter().fold(contents[part.index()], |all, &other| self.join(symbols, all, other))
    }
}
