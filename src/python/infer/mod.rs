//! Type inference: runs the program on types instead of values, again and again until nothing grows.
//!
//! Inside a function it follows the flow of control with a type for each variable (`state.rs`).
//! Between functions it keeps summaries, which only ever grow. The same engine gives two views:
//!
//! - The **coarse** view is the language's. Parameters, items and attributes are Any, so that what
//!   one part of a program happens to do never makes another part wrong. Errors and hover use it.
//! - The **precise** view is the optimiser's. It also follows arguments into functions, and values
//!   through containers (`heap.rs`) and attributes.

mod attributes;
mod builtins;
mod callbacks;
mod calls;
mod expressions;
mod guards;
mod heap;
mod report;
mod rules;
mod state;
mod statements;

pub use heap::Type;

use super::kinds::Kinds;
use super::symbols::{MOST_NAMESAKES, ScopeId, ScopeKind, Symbols, VariableId, special_name};
use super::syntax::ast::{Ast, ClassId, ExprId, ExprKind, FunctionId, Name, Try};
use crate::diagnostics::{Diagnostic, sort_by_place};
use cranelift_entity::SecondaryMap;
use heap::Heap;
use rustc_hash::FxHashMap;
use state::{Slot, State};

/// After this many rounds, inference settles for Any, which keeps its time linear.
const PATIENCE: usize = 30;
/// How often a function is walked within one round while its loops still change.
const WALKS_PER_ROUND: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Coarse,
    Precise,
}

#[derive(Clone, Default)]
pub struct Summary {
    /// What the parameters receive.
    pub parameters: Vec<Type>,
    /// For each parameter, the types on which the function is not certain to fail.
    pub accepts: Vec<Kinds>,
    pub result: Type,
    /// Each `return`'s value.
    returns: Vec<ExprId>,
    /// Code that inference cannot see may call it.
    has_escaped: bool,
    /// It is defined where errors are only warnings.
    is_excused: bool,
}

/// What inference found.
#[derive(Default)]
pub struct Facts {
    /// The type of each expression. For an assignment's target, that of the value it receives.
    pub types: SecondaryMap<ExprId, Type>,
    /// For the target of `+=` and the like, the type that it held before.
    pub before_update: FxHashMap<ExprId, Type>,
    /// The names that must be checked for having a value, and their variables.
    pub may_be_unbound: SecondaryMap<ExprId, bool>,
    pub is_checked: SecondaryMap<VariableId, bool>,
    /// The variables, each seen by one frame only, to whose strings a loop adds.
    pub is_appended_to: SecondaryMap<VariableId, bool>,
    /// The union of each variable's assignments.
    pub variables: SecondaryMap<VariableId, Type>,
    pub functions: SecondaryMap<FunctionId, Summary>,
}

/// Where `break` and `continue` lead.
#[derive(Default)]
struct Loop {
    breaks: State,
    continues: State,
}

/// The walk through one function, or through the module.
#[derive(Default)]
struct Frame<'a> {
    scope: ScopeId,
    function: Option<FunctionId>,
    accepts: Vec<Kinds>,
    returns: Vec<ExprId>,
    loops: Vec<Loop>,
    /// For each open `try`, every state in which an exception may arise.
    raised: Vec<State>,
    /// The `try` statements whose bodies are open.
    catching: Vec<&'a Try>,
    /// How many open expressions may skip the operand being walked.
    excuses: u32,
}

struct Inference<'a> {
    ast: &'a Ast,
    symbols: &'a Symbols,
    view: View,
    facts: Facts,
    heap: Heap,
    /// The union of all that is stored in attributes of each name.
    attributes: FxHashMap<Name, Type>,
    /// For each loop, what its body adds to the state at its head.
    back_edges: FxHashMap<ExprId, FxHashMap<u32, Slot>>,
    frame: Frame<'a>,
    state: State,
    /// Those of the current round. Only the last round's are reported.
    diagnostics: Vec<Diagnostic>,
    has_changed: bool,
    has_loop_changed: bool,
    has_given_up: bool,
    /// Some call may construct any class.
    constructs_anything: bool,
    /// The classes that are used as values, which a call of an unknown class may construct.
    escaped_classes: Vec<ClassId>,
    /// If not, there are other ways to get at a class, such as `type(x)`.
    are_classes_followed: bool,
}

pub fn infer(ast: &Ast, symbols: &Symbols, view: View) -> (Facts, Vec<Diagnostic>) {
    let mut inference = Inference {
        ast,
        symbols,
        view,
        facts: Facts::default(),
        heap: Heap::new(view == View::Precise),
        attributes: FxHashMap::default(),
        back_edges: FxHashMap::default(),
        frame: Frame::default(),
        state: State::default(),
        diagnostics: Vec::new(),
        has_changed: true,
        has_loop_changed: false,
        has_given_up: false,
        constructs_anything: false,
        escaped_classes: Vec::new(),
        are_classes_followed: view == View::Precise
            && ast.classes.len() <= MOST_NAMESAKES
            && ast.classes.keys().all(|class| symbols.classes[class].is_static)
            && ["type", "__class__"].iter().all(|name| ast.names.find(name).is_none()),
    };
    ast.functions.keys().for_each(|function| inference.start_summary(function));
    // Arguments flow from callers and results from callees, so the rounds alternate in direction.
    let mut frames: Vec<ScopeId> = symbols.function_scopes.values().copied().collect();
    frames.push(ScopeId::MODULE);
    for round in 0.. {
        inference.has_given_up = round >= PATIENCE;
        inference.diagnostics.clear();
        frames.iter().for_each(|&frame| inference.walk_until_stable(frame));
        frames.reverse();
        let has_changed = std::mem::take(&mut inference.has_changed);
        if !(has_changed | inference.heap.take_has_changed()) {
            break;
        }
    }
    sort_by_place(&mut inference.diagnostics);
    (inference.facts, inference.diagnostics)
}

impl<'a> Inference<'a> {
    fn start_summary(&mut self, id: FunctionId) {
        let parameters = &self.ast.functions[id].parameters;
        let first = if self.view == View::Coarse { Type::ANY } else { Type::default() };
        let start = |is_rest| if is_rest { Type::of(Kinds::TUPLE) } else { first };
        let summary = &mut self.facts.functions[id];
        summary.parameters = parameters.iter().map(|each| start(each.is_rest)).collect();
        // The runtime calls special methods, with an instance and any other operands.
        if let Some(class) = self.symbols.class_of(id)
            && let Some(special) = special_name(self.ast.function_name(id))
            && !parameters.is_empty()
        {
            self.pass_argument(id, 0, self.instance_of(class));
            if special != "init" {
                (1..parameters.len()).for_each(|index| self.pass_argument(id, index, Type::ANY));
                self.facts.functions[id].has_escaped = true;
            }
        }
    }

    fn walk_until_stable(&mut self, scope: ScopeId) {
        let earlier = self.diagnostics.len();
        for _ in 0..WALKS_PER_ROUND {
            self.diagnostics.truncate(earlier);
            self.has_loop_changed = false;
            self.walk(scope);
            if !self.has_loop_changed {
                return;
            }
        }
        self.has_changed = true;
    }

    fn walk(&mut self, scope: ScopeId) {
        self.frame = Frame { scope, ..Frame::default() };
        self.state = self.entry_state(scope);
        let ScopeKind::Function(id) = self.symbols.scopes[scope].kind else {
            return self.block(&self.ast.body);
        };
        let function = &self.ast.functions[id];
        self.frame.function = Some(id);
        self.frame.accepts = vec![Kinds::EMPTY; function.parameters.len()];
        self.frame.excuses = self.facts.functions[id].is_excused as u32;
        for (index, parameter) in function.parameters.iter().enumerate() {
            if self.has_given_up {
                self.pass_argument(id, index, Type::ANY);
            }
            self.assign_parameter(parameter.name, self.facts.functions[id].parameters[index]);
        }
        self.block(&function.body);
        self.return_value(Type::of(Kinds::NONE));
        let summary = &mut self.facts.functions[id];
        summary.returns = std::mem::take(&mut self.frame.returns);
        if self.view == View::Coarse {
            self.has_changed |= summary.accepts != self.frame.accepts && !self.has_given_up;
            summary.accepts = std::mem::take(&mut self.frame.accepts);
        }
        if summary.has_escaped {
            self.heap.escape(summary.result);
        }
    }

    /// A frame's own variables start without a value. Those of other frames have any that they get.
    fn entry_state(&self, frame: ScopeId) -> State {
        let slot = |&variable: &VariableId| {
            let is_foreign = self.symbols.owner(variable) != frame;
            let ty = if is_foreign { self.facts.variables[variable] } else { Type::default() };
            let is_bound = is_foreign && self.symbols.is_bound_before(variable, frame);
            Slot { ty, may_be_unbound: !is_bound, ..Slot::default() }
        };
        State::new(self.symbols.scopes[frame].slots.iter().map(slot))
    }

    /// Walks a generator expression, which has a frame of its own, in the middle of another frame.
    fn generator(&mut self, id: ExprId, first_items: Type) -> Type {
        let scope = self.symbols.comprehension_scopes[&id];
        let ExprKind::Comprehension(comprehension) = &self.ast[id] else { return Type::ANY };
        let excuses = self.is_excused("TypeError") as u32;
        let frame =
            std::mem::replace(&mut self.frame, Frame { scope, excuses, ..Frame::default() });
        let entry = self.entry_state(scope);
        let state = std::mem::replace(&mut self.state, entry);
        let (_, item) = self.clauses(comprehension, 0, first_items);
        (self.frame, self.state) = (frame, state);
        item
    }

    /// The union of a summary and a new type. Another round is needed if that is larger.
    fn grow(&mut self, summary: Type, ty: Type) -> Type {
        let ty = if self.has_given_up { Type::ANY } else { ty };
        let grown = self.heap.join(self.symbols, summary, ty);
        self.has_changed |= grown != summary;
        grown
    }

    fn join(&mut self, first: Type, second: Type) -> Type {
        self.heap.join(self.symbols, first, second)
    }
}
