//! Looks up each use of a name by Python's rule: local, enclosing functions, module, built-ins.
//!
//! A variable that is found in another frame becomes shared, and each frame on the way captures it.
//! A variable that only one `def`, `class`, `import` or literal binds keeps that meaning.

use super::collect::{Collected, Declared, Role, Use, module_member};
use super::*;
use crate::python::kinds::Kinds;
use crate::python::library::{BUILTINS, Meaning};
use crate::python::syntax::ast::Collection;
use crate::python::syntax::unsupported;

/// Built-ins that use up their first argument before they return. A generator given to one of them
/// runs as a loop in the caller's frame.
const CONSUMERS: [&str; 9] = ["sum", "any", "all", "list", "tuple", "set", "sorted", "min", "max"];

struct Resolver<'a> {
    ast: &'a Ast,
    collected: &'a mut Collected,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// For a frame and a variable, its slot there.
    slots: FxHashMap<(ScopeId, VariableId), u32>,
    captured: FxHashSet<(ScopeId, VariableId)>,
}

pub fn resolve(ast: &Ast, collected: &mut Collected, diagnostics: &mut Vec<Diagnostic>) {
    let (slots, captured) = Default::default();
    let mut resolver = Resolver { ast, collected, diagnostics, slots, captured };
    resolver.assign_frames();
    let uses = std::mem::take(&mut resolver.collected.uses);
    uses.iter().for_each(|each| resolver.resolve(each));
    resolver.settle_shadowed_builtins(&uses);
    let owners = resolver.resolve_members();
    resolver.resolve_special_calls(&owners, &uses);
    resolver.collected.uses = uses;
}

impl Resolver<'_> {
    fn lookup(&self, name: ExprId, from: ScopeId, is_read: bool) -> Option<VariableId> {
        let (symbols, key) = (&self.collected.symbols, self.ast.name(name));
        for id in symbols.enclosing(from) {
            let scope = &symbols.scopes[id];
            let is_class = matches!(scope.kind, ScopeKind::Class(_));
            // Methods do not see the variables of their class.
            if is_class && id != from {
                continue;
            }
            if self.collected.declared.get(&(id, key)) == Some(&Declared::Global) {
                return symbols.scopes[ScopeId::MODULE].table.get(&key).copied();
            }
            // A class body reads the outer name until it has assigned its own.
            let is_ready = |found: &&VariableId| {
                !(is_class && is_read && symbols[**found].assignments.is_empty())
            };
            if let Some(&variable) = scope.table.get(&key).filter(is_ready) {
                return Some(variable);
            }
        }
        None
    }

    fn builtin(&self, name: &str) -> Option<&'static Builtin> {
        let owners = self.collected.opened_modules.iter().rev().chain(&[BUILTINS]);
        owners.into_iter().find_map(|owner| library::member(owner, name))
    }

    fn is_used_up_at_once(&self, generator: ExprId, scope: ScopeId) -> bool {
        let Some(&call) = self.collected.consumers.get(&generator) else { return false };
        match &self.ast[call] {
            ExprKind::Call(callee, arguments) if let ExprKind::Name(name) = self.ast[*callee] => {
                let is_plain = arguments[1..].iter().all(|argument| argument.keyword.is_some());
                let is_builtin = self.lookup(*callee, scope, false).is_none();
                is_plain && is_builtin && CONSUMERS.contains(&&self.ast.names[name])
            }
            &ExprKind::MethodCall(separator, name, _) => {
                matches!(self.ast[separator], ExprKind::String(_))
                    && &self.ast.names[name] == "join"
            }
            _ => false,
        }
    }

    fn assign_frames(&mut self) {
        for id in self.collected.symbols.scopes.keys() {
            let Scope { mut kind, parent, .. } = self.collected.symbols.scopes[id];
            let parent = parent.unwrap_or(id);
            if let ScopeKind::Comprehension(generator) = kind
                && let ExprKind::Comprehension(comprehension) = &self.ast[generator]
                && comprehension.collection == Collection::Generator
                && !self.is_used_up_at_once(generator, parent)
            {
                kind = ScopeKind::Generator(generator);
            }
            let scopes = &mut self.collected.symbols.scopes;
            let is_inline = matches!(kind, ScopeKind::Class(_) | ScopeKind::Comprehension(_));
            scopes[id].frame = if is_inline { scopes[parent].frame } else { id };
            scopes[id].kind = kind;
            if let ScopeKind::Generator(generator) = kind
                && let ExprKind::Comprehension(comprehension) = &self.ast[generator]
            {
                let hide = |_| {
                    let variable = self.hidden_variable(id);
                    self.reach(variable, id);
                    variable
                };
                let iterators = comprehension.clauses.iter().map(hide).collect();
                self.collected.symbols.iterators.insert(generator, iterators);
            }
        }
    }

    fn hidden_variable(&mut self, scope: ScopeId) -> VariableId {
        let name = self.collected.hidden.expect("collection has named hidden variables");
        self.collected.new_variable(name, scope, Span::NONE)
    }

    /// Makes a variable available to code in `scope`, and returns its slot in that frame.
    fn reach(&mut self, variable: VariableId, scope: ScopeId) -> u32 {
        let symbols = &mut self.collected.symbols;
        let (mut frame, owner) = (symbols.scopes[scope].frame, symbols.owner(variable));
        let slots = &mut symbols.scopes[frame].slots;
        let slot = *self.slots.entry((frame, variable)).or_insert_with(|| {
            slots.push(variable);
            slots.len() as u32 - 1
        });
        symbols.variables[variable].is_shared |= frame != owner;
        while frame != owner && symbols.is_cell(variable) && self.captured.insert((frame, variable))
        {
            symbols.scopes[frame].captures.push(variable);
            frame = symbols.scopes[frame].parent.map_or(owner, |at| symbols.scopes[at].frame);
        }
        slot
    }

    fn resolve(&mut self, each: &Use) {
        let found = self.lookup(each.name, each.scope, matches!(each.role, Role::Read));
        let (text, span) = (self.ast.identifier(each.name), self.ast.span(each.name));
        if let Role::Declare = each.role {
            let declared = self.collected.declared[&(each.scope, self.ast.name(each.name))];
            let is_local = |found| self.collected.symbols[found].scope != ScopeId::MODULE;
            if declared == Declared::Nonlocal && !found.is_some_and(is_local) {
                self.diagnostics.push(
                    Diagnostic::error(format!("no enclosing function has a variable `{text}`"))
                        .label(span, "declared `nonlocal` here")
                        .hint("for a variable of the module, write `global`"),
                );
            }
            return;
        }
        let binding = match (found, self.builtin(text)) {
            (Some(variable), _) => {
                self.note_role(variable, each);
                Binding::Variable { variable, slot: self.reach(variable, each.scope) }
            }
            (None, Some(builtin)) => {
                if builtin.meaning == Meaning::Missing {
                    self.diagnostics.push(unsupported(&format!("`{text}`"), span));
                }
                Binding::Builtin(builtin)
            }
            _ if ["super", "hasattr", "getattr"].contains(&text) => Binding::Special,
            _ => Binding::Unknown(each.scope),
        };
        self.collected.symbols.bindings[each.name] = binding;
    }

    fn note_role(&mut self, id: VariableId, each: &Use) {
        let symbols = &mut self.collected.symbols;
        let is_foreign = symbols.scopes[each.scope].frame != symbols.owner(id);
        let variable = &mut symbols.variables[id];
        let meaning = match each.role {
            Role::Read | Role::Declare => return,
            Role::Assign(known) => known,
            Role::Walrus | Role::Delete => None,
        };
        let is_module = |known| matches!(known, Some(Known::Module(_)));
        let agrees = variable.assignments.is_empty() || variable.known == meaning;
        if !agrees && (is_module(meaning) || is_module(variable.known)) {
            let feature = "using a module's name for a variable too";
            self.diagnostics.push(unsupported(feature, self.ast.span(each.name)));
        }
        variable.known = meaning.filter(|_| agrees);
        variable.assignments.push(each.name);
        variable.is_volatile |= is_foreign;
        variable.is_deleted |= matches!(each.role, Role::Delete);
        variable.has_walrus |= matches!(each.role, Role::Walrus);
        if each.is_unconditional && matches!(each.role, Role::Assign(_)) {
            variable.is_unconditional = true;
            if each.scope == ScopeId::MODULE {
                variable.bound_at = variable.bound_at.min(each.time);
            }
        }
    }

    /// In `sum = sum(xs)`, the module's variable is still the built-in when it is first read.
    fn settle_shadowed_builtins(&mut self, uses: &[Use]) {
        for each in uses.iter().filter(|each| matches!(each.role, Role::Read)) {
            let Some(id) = self.collected.symbols.variable(each.name) else { continue };
            let variable = &self.collected.symbols[id];
            // A function that calls its own name, or one defined later, means the new function.
            let is_settled = each.time > variable.bound_at && !variable.is_deleted
                || each.scope != ScopeId::MODULE
                    && matches!(variable.known, Some(Known::Function(_)))
                || matches!(variable.known, Some(Known::Builtin(_)));
            if variable.scope == ScopeId::MODULE && !is_settled {
                let builtin = self.builtin(self.ast.identifier(each.name));
                if let Some(builtin) = builtin.filter(|each| each.meaning != Meaning::Missing) {
                    let variable = &mut self.collected.symbols.variables[id];
                    (variable.shadows, variable.known) = (Some(builtin), None);
                }
            }
        }
    }

    /// Resolves `math.pi` and the like. Returns the expressions that stand before a dot.
    fn resolve_members(&mut self) -> FxHashSet<ExprId> {
        let mut owners = FxHashSet::default();
        for &(member, _, is_assigned) in &self.collected.members {
            let (ExprKind::Attribute(owner, name) | ExprKind::MethodCall(owner, name, _)) =
                self.ast[member]
            else {
                continue;
            };
            let (text, span) = (&self.ast.names[name], self.ast.span(member));
            let is_name = matches!(self.ast[owner], ExprKind::Name(_));
            let found = match self.collected.symbols.known(owner).filter(|_| is_name) {
                Some(Known::Module(_)) if is_assigned => {
                    self.diagnostics.push(unsupported("assigning to a module's member", span));
                    None
                }
                Some(Known::Module(module)) => module_member(module, text, span, self.diagnostics),
                Some(Known::Builtin(class)) if class.kinds() == Kinds::CLASS && !is_assigned => {
                    library::member(class.name, text)
                }
                _ => None,
            };
            if let Some(builtin) = found {
                self.collected.symbols.bindings[member] = Binding::Builtin(builtin);
            }
            if is_assigned {
                self.collected.symbols.attributes.entry(name).or_default().is_assigned = true;
            } else {
                owners.insert(owner);
            }
        }
        owners
    }

    /// Checks that modules, `super`, `hasattr` and `getattr` are used in the ways that are supported.
    fn resolve_special_calls(&mut self, owners: &FxHashSet<ExprId>, uses: &[Use]) {
        let mut accepted = FxHashSet::default();
        for (call, scope) in std::mem::take(&mut self.collected.calls) {
            let ExprKind::Call(callee, arguments) = &self.ast[call] else { continue };
            let is_named =
                |index: usize| matches!(self.ast[arguments[index].value], ExprKind::String(_));
            let is_plain = arguments.iter().all(|each| {
                each.keyword.is_none() && !matches!(self.ast[each.value], ExprKind::Starred(_))
            });
            let is_supported =
                match (self.collected.symbols.called_name(self.ast, call), arguments.len()) {
                    ("hasattr", 2) | ("getattr", 2 | 3) => is_named(1),
                    ("super", 0 | 2) => {
                        owners.contains(&call) && self.resolve_super(call, scope).is_some()
                    }
                    _ => false,
                };
            if is_plain && is_supported {
                accepted.insert(*callee);
            }
        }
        for each in uses.iter().filter(|each| matches!(each.role, Role::Read)) {
            let symbols = &self.collected.symbols;
            let feature = match (symbols.bindings[each.name], self.ast.identifier(each.name)) {
                (Binding::Special, _) if accepted.contains(&each.name) => continue,
                (Binding::Special, "super") => {
                    "`super` other than as `super().name` in a method".into()
                }
                (Binding::Special, name) => format!("`{name}` without a literal attribute name"),
                _ if owners.contains(&each.name) => continue,
                _ if matches!(symbols.known(each.name), Some(Known::Module(_))) => {
                    "modules as values".to_owned()
                }
                _ => continue,
            };
            self.diagnostics.push(unsupported(&feature, self.ast.span(each.name)));
        }
    }

    /// `super()`, or `super(Class, self)` with the enclosing class and the first parameter.
    fn resolve_super(&mut self, call: ExprId, scope: ScopeId) -> Option<()> {
        let symbols = &self.collected.symbols;
        let ScopeKind::Function(method) = symbols.scopes[scope].kind else { return None };
        let class = symbols.class_of(method)?;
        let receiver = self.ast.functions[method].parameters.first()?.name;
        let ExprKind::Call(_, arguments) = &self.ast[call] else { return None };
        for (argument, wanted) in arguments.iter().zip([self.ast.classes[class].name, receiver]) {
            (symbols.variable(argument.value) == symbols.variable(wanted)).then_some(())?;
        }
        let Class { scope: class_scope, own_variable, .. } = symbols.classes[class];
        // The module's classes are kept in module variables, so that their methods need no cells.
        let is_global = symbols.scopes[class_scope].parent == Some(ScopeId::MODULE);
        let home = if is_global { ScopeId::MODULE } else { class_scope };
        let variable = own_variable.unwrap_or_else(|| self.hidden_variable(home));
        self.reach(variable, scope);
        self.collected.symbols.classes[class].own_variable = Some(variable);
        self.collected.symbols.super_calls.insert(call, method);
        Some(())
    }
}
