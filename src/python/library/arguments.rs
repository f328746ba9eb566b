//! Matches the arguments of a call with the parameters of a function, at compile time.

use super::{Builtin, Overload};
use crate::python::syntax::ast::{Argument, Ast, ExprKind, FunctionId};
use smallvec::{SmallVec, smallvec};

/// Parameters come in this order: positional ones, `*rest`, keyword-only ones.
#[derive(Default)]
pub struct Signature<'a> {
    pub names: SmallVec<[&'a str; 4]>,
    pub positional: usize,
    /// How many of the positional ones have no default.
    pub required: usize,
    pub has_rest: bool,
}

/// Where a parameter's value comes from. A method's receiver is argument 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Argument(usize),
    Default,
    /// A tuple of the arguments from the first index up to the second.
    Rest(usize, usize),
}

pub type Sources = SmallVec<[Source; 4]>;

/// Why arguments could not be matched. An index is into the written arguments.
pub enum Mismatch {
    /// `f(*items)`: only the run can tell.
    Starred,
    TooMany,
    Missing(String),
    UnknownKeyword(usize),
    GivenTwice(usize),
}

impl<'a> Signature<'a> {
    pub fn of(ast: &'a Ast, function: FunctionId) -> Self {
        let parameters = &ast.functions[function].parameters;
        let positional = || parameters.iter().filter(|each| !each.is_rest);
        Signature {
            names: parameters.iter().map(|each| ast.identifier(each.name)).collect(),
            positional: positional().count(),
            required: positional().filter(|each| each.default.is_none()).count(),
            has_rest: parameters.iter().any(|each| each.is_rest),
        }
    }

    /// `receivers` counts the arguments, such as `self`, that come before the written ones.
    pub fn bind(
        &self,
        ast: &Ast,
        receivers: usize,
        written: &[Argument],
    ) -> Result<Sources, Mismatch> {
        if written.iter().any(|argument| matches!(ast[argument.value], ExprKind::Starred(_))) {
            return Err(Mismatch::Starred);
        }
        let count = receivers + written.iter().filter(|each| each.keyword.is_none()).count();
        let taken = count.min(self.positional);
        let mut sources: Sources = smallvec![Source::Default; self.names.len()];
        (0..taken).for_each(|index| sources[index] = Source::Argument(index));
        if self.has_rest {
            sources[self.positional] = Source::Rest(taken, count);
        } else if count > taken {
            return Err(Mismatch::TooMany);
        }
        for (index, argument) in written.iter().enumerate() {
            let Some((keyword, _)) = argument.keyword else { continue };
            let parameter = self.names.iter().position(|&name| name == &ast.names[keyword]);
            match parameter.map(|parameter| &mut sources[parameter]) {
                Some(source @ Source::Default) => *source = Source::Argument(receivers + index),
                Some(Source::Argument(_)) => return Err(Mismatch::GivenTwice(index)),
                _ => return Err(Mismatch::UnknownKeyword(index)),
            }
        }
        match sources[..self.required].iter().position(|&source| source == Source::Default) {
            Some(missing) => Err(Mismatch::Missing(self.names[missing].to_owned())),
            None => Ok(sources),
        }
    }
}

impl Builtin {
    /// The first overload that takes these arguments, or why the most general one does not.
    pub fn bind(&self, ast: &Ast, written: &[Argument]) -> Result<(&Overload, Sources), Mismatch> {
        let receivers = !self.receiver.is_empty() as usize;
        let has_keywords = written.iter().any(|argument| argument.keyword.is_some());
        let mut outcome = Err(Mismatch::Starred);
        // The short forms take no keywords.
        let skipped = has_keywords && self.overloads.len() > 1;
        for overload in &self.overloads[skipped as usize..] {
            outcome = overload.signature.bind(ast, receivers, written).map(|all| (overload, all));
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }
}
