//! The function that `map`, `filter` or a `key` applies to each item, when their loop is inline.
//! Where the symbol tables know which function it is, the call is direct.

use super::Lowering;
use super::values::Operand;
use crate::python::kinds::Kinds;
use crate::python::library::{Builtin, Overload, Sources};
use crate::python::symbols::Known;
use crate::python::syntax::ast::{Argument, ExprId, ExprKind, FunctionId};

pub enum Callback {
    Static(FunctionId, Sources),
    Closure(FunctionId, Sources, Operand),
    Builtin(&'static Builtin, &'static Overload, Sources),
    Unknown(Operand),
}

impl Lowering<'_, '_> {
    /// None stands for no function, and is left to the runtime.
    pub fn is_callback(&self, source: ExprId) -> bool {
        self.optimize && !self.facts.types[source].kinds.may_be(Kinds::NONE)
    }

    /// Evaluates the expression that gives the function.
    pub fn callback(&mut self, source: ExprId) -> Callback {
        let one_argument = [Argument { keyword: None, value: source }];
        let known = match self.ast[source] {
            ExprKind::Lambda(function) => Some(Known::Function(function)),
            ExprKind::Name(_) => self.symbols.known(source),
            _ => None,
        };
        match known {
            Some(Known::Function(function))
                if let Some(sources) = self.binding(function, 0, &one_argument) =>
            {
                if !self.is_static(function) {
                    return Callback::Closure(function, sources, self.expression(source));
                }
                self.at_node(source).check_bound(source);
                Callback::Static(function, sources)
            }
            Some(Known::Builtin(builtin))
                if let Ok((overload, sources)) = builtin.bind(self.ast, &one_argument) =>
            {
                self.at_node(source).check_bound(source);
                Callback::Builtin(builtin, overload, sources)
            }
            _ => Callback::Unknown(self.expression(source)),
        }
    }

    pub fn call_back(&mut self, callback: &Callback, item: Operand) -> Operand {
        match *callback {
            Callback::Static(function, ref sources) => {
                self.call_static((function, sources.clone()), &[item])
            }
            Callback::Closure(function, ref sources, closure) => {
                self.call_closure(function, closure, sources, &[item])
            }
            Callback::Builtin(builtin, overload, ref sources) => {
                self.call_builtin(None, builtin, (overload, sources.clone()), &[item])
            }
            Callback::Unknown(function) => self.runtime("call_one", &[function, item]),
        }
    }
}
