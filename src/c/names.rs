//! Interned spellings. Every token's text is a [`Name`], so comparing two is comparing integers.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use std::ops::Index;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);
entity_impl!(Name, "name");

#[derive(Default)]
pub struct Names {
    texts: PrimaryMap<Name, Rc<str>>,
    by_text: FxHashMap<Rc<str>, Name>,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        if let Some(&name) = self.by_text.get(text) {
            return name;
        }
        let text: Rc<str> = text.into();
        let name = self.texts.push(text.clone());
        self.by_text.insert(text, name);
        name
    }

    /// A spelling that outlives the borrow of the table.
    pub fn shared(&self, name: Name) -> Rc<str> {
        self.texts[name].clone()
    }
}

impl Index<Name> for Names {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.texts[name]
    }
}

/// What each name means, scope by scope. A look-up is one hash: a declaration hides the outer
/// meaning of its name, and closing its scope brings that back.
pub struct Scoped<T> {
    /// Each visible meaning, with the depth of the scope that declared it.
    visible: FxHashMap<Name, (T, usize)>,
    hidden: Vec<(Name, Option<(T, usize)>)>,
    /// How long `hidden` was when each open scope began.
    starts: Vec<usize>,
}

impl<T> Default for Scoped<T> {
    fn default() -> Self {
        Self { visible: FxHashMap::default(), hidden: Vec::new(), starts: Vec::new() }
    }
}

impl<T: Copy> Scoped<T> {
    /// How many scopes are open inside the file's.
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn open(&mut self) {
        self.starts.push(self.hidden.len());
    }

    pub fn close(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for (name, outer) in self.hidden.drain(start..).rev() {
            match outer {
                Some(outer) => self.visible.insert(name, outer),
                None => self.visible.remove(&name),
            };
        }
    }

    pub fn declare(&mut self, name: Name, meaning: T) {
        let outer = self.visible.insert(name, (meaning, self.depth()));
        self.hidden.push((name, outer));
    }

    /// Takes away a name's meaning, until the innermost scope closes.
    pub fn forget(&mut self, name: Name) {
        self.hidden.push((name, self.visible.remove(&name)));
    }

    pub fn get(&self, name: Name) -> Option<T> {
        self.visible.get(&name).map(|&(meaning, _)| meaning)
    }

    /// The meaning that the innermost scope itself gave to a name.
    pub fn get_innermost(&self, name: Name) -> Option<T> {
        let &(meaning, depth) = self.visible.get(&name)?;
        (depth == self.depth()).then_some(meaning)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Name, T)> {
        self.visible.iter().map(|(&name, &(meaning, _))| (name, meaning))
    }
}
