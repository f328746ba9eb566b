//! The symbol tables: which variable each name means, and which frame holds it.
//!
//! `collect.rs` walks the tree and builds a tree of tables, keyed by interned identifiers. Only then
//! can `resolve.rs` look the uses up, because in Python an assignment anywhere in a function makes
//! the name local to all of it. `classes.rs` and `order.rs` derive what can be known before the run.

mod classes;
mod collect;
mod order;
mod resolve;

pub use classes::{MOST_NAMESAKES, special_name};

use super::library::{self, Builtin};
use super::syntax::ast::{
    Ast, BinaryOperator, ClassId, Expr, ExprId, ExprKind, FunctionId, Name, Statement,
    StatementKind,
};
use crate::diagnostics::{Diagnostic, Span};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Index;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(u32);
entity_impl!(VariableId);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScopeId(u32);
entity_impl!(ScopeId);

impl ScopeId {
    pub const MODULE: ScopeId = ScopeId(0);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Function(FunctionId),
    Class(ClassId),
    Comprehension(ExprId),
    /// A generator expression that is not used up on the spot, and so needs code of its own.
    Generator(ExprId),
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub span: Span,
    table: FxHashMap<Name, VariableId>,
    /// In the order in which they first appear.
    pub variables: Vec<VariableId>,
    /// The scope whose code this is part of. Classes and comprehensions run in their parent's frame.
    pub frame: ScopeId,
    /// Of a frame: every variable that its code names.
    pub slots: Vec<VariableId>,
    /// Of a frame: the cells that it, or a function inside it, takes from enclosing frames.
    pub captures: Vec<VariableId>,
    /// Of a frame: the first of the module's statements during which it may run.
    first_run: usize,
}

/// What a name stands for throughout the run.
#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    Function(FunctionId),
    Class(ClassId),
    Builtin(&'static Builtin),
    Module(&'static str),
    Literal(ExprId),
}

pub struct Variable {
    pub name: Name,
    pub scope: ScopeId,
    /// The name where it is first bound.
    pub span: Span,
    pub is_parameter: bool,
    /// Set if all the statements that bind it give it the same meaning.
    pub known: Option<Known>,
    /// The names that bind it.
    pub assignments: Vec<ExprId>,
    /// Another frame names it.
    pub is_shared: bool,
    /// Another frame assigns it, so any call may change it.
    pub is_volatile: bool,
    pub is_deleted: bool,
    /// `:=` may change it in the middle of an expression.
    pub has_walrus: bool,
    /// For a module variable, the built-in that shows through until it is assigned.
    pub shadows: Option<&'static Builtin>,
    /// A statement directly in its scope's body binds it.
    is_unconditional: bool,
    /// The first of the module's statements that binds it unconditionally.
    bound_at: usize,
}

#[derive(Clone, Copy, Default)]
pub enum Binding {
    /// `slot` is the variable's index in the `slots` of the frame that names it.
    Variable {
        variable: VariableId,
        slot: u32,
    },
    Builtin(&'static Builtin),
    /// `super`, `hasattr` and `getattr`, which the compiler handles itself.
    Special,
    /// No such name; the scope is where it was looked for.
    Unknown(ScopeId),
    #[default]
    NotAName,
}

/// One table in the view. Blocks have one too, though they are not scopes.
pub struct Table {
    pub depth: u32,
    pub title: String,
    pub span: Span,
    pub variables: Vec<VariableId>,
}

#[derive(Clone, Default)]
pub struct Class {
    pub scope: ScopeId,
    /// It is defined once, by the module, and so are its bases: its layout is known.
    pub is_static: bool,
    pub base: Option<ClassId>,
    /// It may derive from a built-in exception.
    pub may_be_exception: bool,
    /// The attributes that its own methods assign on `self`.
    pub own_slots: Vec<Name>,
    /// The hidden variable through which `super()` finds the class.
    pub own_variable: Option<VariableId>,
}

/// Everything in the program that gives objects an attribute of one name.
#[derive(Default)]
pub struct Attribute {
    /// The classes whose bodies bind it.
    pub classes: Vec<(ClassId, VariableId)>,
    pub is_assigned: bool,
}

#[derive(Default)]
pub struct Symbols {
    pub scopes: PrimaryMap<ScopeId, Scope>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub bindings: SecondaryMap<ExprId, Binding>,
    pub tables: Vec<Table>,
    pub function_scopes: SecondaryMap<FunctionId, ScopeId>,
    pub comprehension_scopes: FxHashMap<ExprId, ScopeId>,
    pub classes: SecondaryMap<ClassId, Class>,
    pub attributes: FxHashMap<Name, Attribute>,
    /// The special methods that some class defines, without their underscores.
    special_methods: FxHashSet<String>,
    /// For each `super()`, the method that it stands in.
    pub super_calls: FxHashMap<ExprId, FunctionId>,
    /// For each generator, the hidden variable that holds the iterator of each clause.
    pub iterators: FxHashMap<ExprId, Vec<VariableId>>,
}

pub fn build(ast: &mut Ast, whole_file: Span, diagnostics: &mut Vec<Diagnostic>) -> Symbols {
    define_docstring(ast, Span { end: 0, ..whole_file });
    let hidden = ast.names.intern("<hidden>");
    let mut collected = collect::collect(ast, whole_file, hidden, diagnostics);
    resolve::resolve(ast, &mut collected, diagnostics);
    classes::describe(ast, &mut collected, diagnostics);
    order::find_first_runs(&mut collected);
    collected.symbols
}

/// A program that mentions `__doc__` starts with `__doc__ = "its docstring"`.
fn define_docstring(ast: &mut Ast, span: Span) {
    let Some(name) = ast.names.find("__doc__") else { return };
    let kind = match ast.body.first().map(|first| &first.kind) {
        Some(&StatementKind::Expression(first)) if let ExprKind::String(text) = ast[first] => {
            ExprKind::String(text)
        }
        _ => ExprKind::None,
    };
    let [target, value] =
        [ExprKind::Name(name), kind].map(|kind| ast.expressions.push(Expr { kind, span }));
    ast.body.insert(
        0,
        Statement { kind: StatementKind::Assign { targets: vec![target], value }, span },
    );
}

impl Index<VariableId> for Symbols {
    type Output = Variable;

    fn index(&self, variable: VariableId) -> &Variable {
        &self.variables[variable]
    }
}

impl Symbols {
    pub fn variable(&self, name: ExprId) -> Option<VariableId> {
        match self.bindings[name] {
            Binding::Variable { variable, .. } => Some(variable),
            _ => None,
        }
    }

    /// What a name, or a member such as `math.pi`, is known to mean.
    pub fn known(&self, expression: ExprId) -> Option<Known> {
        match self.bindings[expression] {
            Binding::Variable { variable, .. } => self[variable].known,
            Binding::Builtin(builtin) => Some(Known::Builtin(builtin)),
            _ => None,
        }
    }

    /// The built-in that a call goes to, as in `len(x)` or `math.sqrt(x)`.
    pub fn called_builtin(&self, ast: &Ast, call: ExprId) -> Option<&'static Builtin> {
        let callee = match ast[call] {
            ExprKind::Call(callee, _) if !matches!(ast[callee], ExprKind::MethodCall(..)) => callee,
            ExprKind::MethodCall(..) => call,
            _ => return None,
        };
        let Some(Known::Builtin(builtin)) = self.known(callee) else { return None };
        Some(builtin)
    }

    /// The name of the built-in function that a call goes to, or "".
    pub fn called_name<'a>(&self, ast: &'a Ast, call: ExprId) -> &'a str {
        match (&ast[call], self.called_builtin(ast, call)) {
            (_, Some(builtin)) if builtin.owner == library::BUILTINS => builtin.name,
            (&ExprKind::Call(callee, _), _)
                if matches!(self.bindings[callee], Binding::Special) =>
            {
                ast.identifier(callee)
            }
            _ => "",
        }
    }

    /// Whether a link of a chain is resolved whole, without a value for what is on its left.
    pub fn is_resolved(&self, ast: &Ast, link: ExprId) -> bool {
        let is_name = |id| matches!(ast[id], ExprKind::Name(_));
        let is_super = |id| self.super_calls.contains_key(&id);
        match ast[link] {
            ExprKind::Call(callee, _) if is_name(callee) => match self.known(callee) {
                Some(Known::Function(_)) => true,
                Some(Known::Class(class)) => self.classes[class].is_static,
                Some(Known::Builtin(builtin)) => !builtin.overloads.is_empty(),
                _ => matches!(self.bindings[callee], Binding::Special),
            },
            ExprKind::Attribute(left, _) | ExprKind::MethodCall(left, ..) => {
                self.known(link).is_some() || is_super(left)
            }
            _ => false,
        }
    }

    /// For `name = name + addition`, the second `name` and the addition.
    pub fn addition_to_itself(
        &self,
        ast: &Ast,
        targets: &[ExprId],
        value: ExprId,
    ) -> Option<(ExprId, ExprId)> {
        let (&[target], &ExprKind::Binary(BinaryOperator::Add, name, addition)) =
            (targets, &ast[value])
        else {
            return None;
        };
        (self.variable(target)? == self.variable(name)?).then_some((name, addition))
    }

    /// The frame that holds a variable.
    pub fn owner(&self, variable: VariableId) -> ScopeId {
        match &self.scopes[self[variable].scope] {
            // A generator's variables outlive each step, so its maker gives it their cells.
            Scope { kind: ScopeKind::Generator(_), parent: Some(parent), .. } => {
                self.scopes[*parent].frame
            }
            scope => scope.frame,
        }
    }

    /// Whether a variable lives on the heap, where closures can reach it.
    pub fn is_cell(&self, variable: VariableId) -> bool {
        self[variable].is_shared && self[variable].scope != ScopeId::MODULE
    }

    /// Whether a variable of another frame has a value whenever `frame` runs.
    pub fn is_bound_before(&self, variable: VariableId, frame: ScopeId) -> bool {
        let variable = &self[variable];
        !variable.is_deleted
            && (variable.is_parameter || variable.bound_at < self.scopes[frame].first_run)
    }

    /// A scope and those around it, innermost first.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The class whose body defines a function.
    pub fn class_of(&self, function: FunctionId) -> Option<ClassId> {
        let parent = self.scopes[self.function_scopes[function]].parent?;
        let ScopeKind::Class(class) = self.scopes[parent].kind else { return None };
        Some(class)
    }

    /// The name that CPython's messages give a frame: `Point.move`, `outer.<locals>.inner`.
    pub fn qualified_name(&self, ast: &Ast, frame: ScopeId) -> String {
        let mut parts = Vec::new();
        for scope in self.enclosing(frame) {
            match self.scopes[scope].kind {
                ScopeKind::Function(function) => {
                    parts.extend((scope != frame).then_some("<locals>"));
                    parts.push(ast.function_name(function));
                }
                ScopeKind::Class(class) => parts.push(ast.identifier(ast.classes[class].name)),
                ScopeKind::Generator(_) => parts.push("<genexpr>"),
                ScopeKind::Module | ScopeKind::Comprehension(_) => {}
            }
        }
        parts.reverse();
        parts.join(".")
    }
}
