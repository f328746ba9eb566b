//! Walks the tree once. It opens a table for each scope and block, declares the names that they
//! bind, and lists every use of a name for `resolve.rs`. It also refuses statements out of place.

use super::*;
use crate::python::library::{MODULES, Meaning};
use crate::python::syntax::ast::{self, *};
use crate::python::syntax::unsupported;

#[derive(Clone, Copy)]
pub enum Role {
    Read,
    Assign(Option<Known>),
    Walrus,
    Delete,
    /// Named by `global` or `nonlocal`.
    Declare,
}

pub struct Use {
    pub name: ExprId,
    pub scope: ScopeId,
    pub role: Role,
    /// The index of the module's statement that holds it.
    pub time: usize,
    /// It stands directly in its scope's body, in no block.
    pub is_unconditional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Global,
    Nonlocal,
}

#[derive(Default)]
pub struct Collected {
    pub symbols: Symbols,
    pub uses: Vec<Use>,
    pub declared: FxHashMap<(ScopeId, Name), Declared>,
    /// Each `object.name` and `object.name(…)`, its scope, and whether it is assigned.
    pub members: Vec<(ExprId, ScopeId, bool)>,
    /// Each call of a plain name, and its scope.
    pub calls: Vec<(ExprId, ScopeId)>,
    /// For a generator that is a call's first argument, that call.
    pub consumers: FxHashMap<ExprId, ExprId>,
    /// The modules of each `from … import *`.
    pub opened_modules: Vec<&'static str>,
    /// For each scope, the index of the module's statement that holds it.
    pub times: SecondaryMap<ScopeId, usize>,
    /// The classes that the module defines outside any loop.
    pub defined_once: Vec<ClassId>,
    /// The name of the variables that the compiler adds.
    pub hidden: Option<Name>,
}

/// What the statement being walked stands in.
#[derive(Clone, Copy, Default)]
struct Context {
    scope: ScopeId,
    table: usize,
    in_loop: bool,
    in_handler: bool,
}

struct Collector<'a> {
    ast: &'a Ast,
    output: Collected,
    diagnostics: &'a mut Vec<Diagnostic>,
    context: Context,
    time: usize,
    /// Each scope's own table.
    scope_tables: SecondaryMap<ScopeId, usize>,
}

pub fn collect(
    ast: &Ast,
    span: Span,
    hidden: Name,
    diagnostics: &mut Vec<Diagnostic>,
) -> Collected {
    let output = Collected { hidden: Some(hidden), ..Collected::default() };
    let (context, scope_tables) = Default::default();
    let mut collector = Collector { ast, output, diagnostics, context, time: 0, scope_tables };
    collector.in_scope(ScopeKind::Module, "global".into(), span, |collector| {
        for statement in &ast.body {
            collector.statement(statement);
            collector.time += 1;
        }
    });
    collector.output
}

impl Collected {
    pub fn new_variable(&mut self, name: Name, scope: ScopeId, span: Span) -> VariableId {
        let variable = self.symbols.variables.push(Variable {
            name,
            scope,
            span,
            is_parameter: false,
            known: None,
            assignments: Vec::new(),
            is_shared: false,
            is_volatile: false,
            is_deleted: false,
            has_walrus: false,
            shadows: None,
            is_unconditional: false,
            bound_at: usize::MAX,
        });
        self.symbols.scopes[scope].variables.push(variable);
        variable
    }
}

impl Collector<'_> {
    fn error(&mut self, title: impl Into<String>, span: Span) {
        self.diagnostics.push(Diagnostic::error(title).label(span, "here"));
    }

    fn in_table(&mut self, title: String, span: Span, walk: impl FnOnce(&mut Self)) {
        let (outer, tables) = (self.context, &mut self.output.symbols.tables);
        let depth = tables.get(outer.table).map_or(0, |table| table.depth + 1);
        self.context.table = tables.len();
        tables.push(Table { depth, title, span, variables: Vec::new() });
        walk(self);
        self.context = outer;
    }

    fn in_scope(
        &mut self,
        kind: ScopeKind,
        title: String,
        span: Span,
        walk: impl FnOnce(&mut Self),
    ) {
        let parent = (kind != ScopeKind::Module).then_some(self.context.scope);
        let (table, variables, frame, slots, captures) = Default::default();
        let first_run = usize::MAX;
        let scope =
            Scope { kind, parent, span, table, variables, frame, slots, captures, first_run };
        let scope = self.output.symbols.scopes.push(scope);
        self.output.times[scope] = self.time;
        self.in_table(title, span, |this| {
            this.context = Context { scope, table: this.context.table, ..Context::default() };
            this.scope_tables[scope] = this.context.table;
            walk(this);
        });
    }

    fn block(&mut self, keyword: &str, block: &[Statement], enter: impl FnOnce(&mut Context)) {
        let (Some(first), Some(last)) = (block.first(), block.last()) else { return };
        self.in_table(format!("{keyword} block"), first.span.to(last.span), |this| {
            enter(&mut this.context);
            block.iter().for_each(|statement| this.statement(statement));
        });
    }

    fn scope_kind(&self, scope: ScopeId) -> ScopeKind {
        self.output.symbols.scopes[scope].kind
    }

    fn note(&mut self, name: ExprId, role: Role) {
        let Context { scope, table, .. } = self.context;
        let is_unconditional = table == self.scope_tables[scope];
        self.output.uses.push(Use { name, scope, role, time: self.time, is_unconditional });
    }

    /// Adds the name to the table of the scope that a binding here belongs to.
    fn bind(&mut self, target: ExprId, role: Role) -> Option<VariableId> {
        self.note(target, role);
        let (name, span) = (self.ast.name(target), self.ast.span(target));
        let mut scope = self.context.scope;
        while let (Role::Walrus, ScopeKind::Comprehension(_)) = (role, self.scope_kind(scope)) {
            scope = self.output.symbols.scopes[scope].parent?;
        }
        match self.output.declared.get(&(scope, name)) {
            Some(Declared::Global) => scope = ScopeId::MODULE,
            Some(Declared::Nonlocal) => return None,
            None => {}
        }
        if self.output.symbols.scopes[scope].table.contains_key(&name) {
            return None;
        }
        let variable = self.output.new_variable(name, scope, span);
        let table =
            if scope == self.context.scope { self.context.table } else { self.scope_tables[scope] };
        self.output.symbols.scopes[scope].table.insert(name, variable);
        self.output.symbols.tables[table].variables.push(variable);
        Some(variable)
    }

    fn target(&mut self, target: ExprId, role: Role) {
        match &self.ast[target] {
            ExprKind::Name(_) => _ = self.bind(target, role),
            ExprKind::Display(_, items) => {
                let role = if let Role::Delete = role { role } else { Role::Assign(None) };
                for &item in items {
                    let ExprKind::Starred(inner) = self.ast[item] else {
                        self.target(item, role);
                        continue;
                    };
                    self.target(inner, role);
                }
            }
            &ExprKind::Attribute(object, _) => {
                self.expression(object);
                self.output.members.push((target, self.context.scope, true));
            }
            _ => self.expression(target),
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let (ast, span) = (self.ast, statement.span);
        let in_function = matches!(self.scope_kind(self.context.scope), ScopeKind::Function(_));
        match &statement.kind {
            StatementKind::Expression(value) => self.expression(*value),
            StatementKind::Assign { targets, value } => {
                self.expression(*value);
                let known = ast.is_literal(*value).then_some(Known::Literal(*value));
                targets.iter().for_each(|&target| self.target(target, Role::Assign(known)));
            }
            StatementKind::Update { target, value, .. } => {
                self.target(*target, Role::Assign(None));
                self.expression(*value);
            }
            StatementKind::Delete(all) => {
                all.iter().for_each(|&each| self.target(each, Role::Delete))
            }
            StatementKind::Break if !self.context.in_loop => {
                self.error("`break` outside a loop", span)
            }
            StatementKind::Continue if !self.context.in_loop => {
                self.error("`continue` outside a loop", span);
            }
            StatementKind::Pass | StatementKind::Break | StatementKind::Continue => {}
            StatementKind::Return(_) if !in_function => self.diagnostics.push(
                Diagnostic::error("`return` outside a function")
                    .label(span, "here")
                    .hint("indent it so that it is inside the `def`"),
            ),
            StatementKind::Return(value) => self.expressions(&[*value]),
            StatementKind::Raise { exception: None, .. } if !self.context.in_handler => {
                self.diagnostics
                    .push(unsupported("a bare `raise` outside an `except` block", span));
            }
            StatementKind::Raise { exception, cause } => self.expressions(&[*exception, *cause]),
            StatementKind::Assert { condition, message } => {
                self.expressions(&[Some(*condition), *message]);
            }
            StatementKind::Global(names) => self.declare(names, Declared::Global),
            StatementKind::Nonlocal(names) => self.declare(names, Declared::Nonlocal),
            StatementKind::Import(imports) => imports.iter().for_each(|import| self.import(import)),
            StatementKind::If { arms, otherwise } => {
                for (index, (condition, body)) in arms.iter().enumerate() {
                    self.expression(*condition);
                    self.block(if index == 0 { "if" } else { "elif" }, body, |_| {});
                }
                self.block("else", otherwise, |_| {});
            }
            StatementKind::While { condition, body, otherwise } => {
                self.expression(*condition);
                self.block("while", body, |context| context.in_loop = true);
                self.block("else", otherwise, |_| {});
            }
            StatementKind::For { target, iterable, body, otherwise } => {
                self.expression(*iterable);
                self.in_table("for block".into(), span, |this| {
                    this.context.in_loop = true;
                    this.target(*target, Role::Assign(None));
                    body.iter().for_each(|statement| this.statement(statement));
                });
                self.block("else", otherwise, |_| {});
            }
            StatementKind::Try(parts) => self.try_statement(parts),
            StatementKind::Function(function) => self.function(*function),
            StatementKind::Class(class) => self.class(*class),
        }
    }

    fn try_statement(&mut self, parts: &ast::Try) {
        self.block("try", &parts.body, |_| {});
        for handler in &parts.handlers {
            self.expressions(&[handler.class]);
            let span = handler.body.last().map_or(handler.span, |last| handler.span.to(last.span));
            self.in_table("except block".into(), span, |this| {
                this.context.in_handler = true;
                if let Some(target) = handler.target {
                    this.bind(target, Role::Assign(None));
                    this.note(target, Role::Delete);
                }
                handler.body.iter().for_each(|statement| this.statement(statement));
            });
        }
        self.block("else", &parts.otherwise, |_| {});
        self.block("finally", &parts.finally, |context| context.in_handler = false);
    }

    fn declare(&mut self, names: &[ExprId], declared: Declared) {
        let scope = self.context.scope;
        for &name in names {
            let (key, span) = (self.ast.name(name), self.ast.span(name));
            if scope == ScopeId::MODULE && declared == Declared::Global {
                continue;
            }
            if self.output.symbols.scopes[scope].table.contains_key(&key) {
                let text = &self.ast.names[key];
                self.error(format!("`{text}` is already a variable of this function"), span);
            }
            self.output.declared.insert((scope, key), declared);
            self.note(name, Role::Declare);
        }
    }

    fn import(&mut self, import: &Import) {
        let (name, span) = (&self.ast.names[import.module.0], import.module.1);
        let Some(&module) = MODULES.iter().find(|&&module| module == name) else {
            let hint = format!("the modules are `{}`", MODULES.join("`, `"));
            return self
                .diagnostics
                .push(unsupported(&format!("the module `{name}`"), span).hint(hint));
        };
        let known = match import.member {
            None => Some(Known::Module(module)),
            Some((member, span)) => {
                module_member(module, &self.ast.names[member], span, self.diagnostics)
                    .map(Known::Builtin)
            }
        };
        match import.target {
            Some(target) => _ = self.bind(target, Role::Assign(known)),
            None => self.output.opened_modules.push(module),
        }
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.ast.functions[id];
        function.parameters.iter().for_each(|parameter| self.expressions(&[parameter.default]));
        if let Some(name) = function.name {
            self.bind(name, Role::Assign(Some(Known::Function(id))));
        }
        let title = format!("function {}", self.ast.function_name(id));
        self.in_scope(ScopeKind::Function(id), title, function.span, |this| {
            this.output.symbols.function_scopes[id] = this.context.scope;
            for parameter in &function.parameters {
                match this.bind(parameter.name, Role::Assign(None)) {
                    Some(variable) => this.output.symbols.variables[variable].is_parameter = true,
                    None => {
                        this.error("two parameters have this name", this.ast.span(parameter.name))
                    }
                }
            }
            function.body.iter().for_each(|statement| this.statement(statement));
        });
    }

    fn class(&mut self, id: ClassId) {
        let class = &self.ast.classes[id];
        self.expressions(&[class.base]);
        self.bind(class.name, Role::Assign(Some(Known::Class(id))));
        if self.context.scope == ScopeId::MODULE && !self.context.in_loop {
            self.output.defined_once.push(id);
        }
        let title = format!("class {}", self.ast.identifier(class.name));
        self.in_scope(ScopeKind::Class(id), title, class.span, |this| {
            this.output.symbols.classes[id].scope = this.context.scope;
            class.body.iter().for_each(|statement| this.statement(statement));
        });
    }

    fn expressions(&mut self, all: &[Option<ExprId>]) {
        all.iter().flatten().for_each(|&expression| self.expression(expression));
    }

    fn expression(&mut self, expression: ExprId) {
        let (head, links) = self.ast.chain(expression, |_| false);
        self.node(head);
        links.into_iter().for_each(|link| self.node(link));
    }

    /// Walks a node, but not its left operand.
    fn node(&mut self, id: ExprId) {
        let (ast, scope) = (self.ast, self.context.scope);
        match &ast[id] {
            ExprKind::Name(_) => return self.note(id, Role::Read),
            ExprKind::Lambda(function) => return self.function(*function),
            ExprKind::Comprehension(comprehension) => return self.comprehension(id, comprehension),
            &ExprKind::Walrus { target, value } => {
                self.expression(value);
                return self.target(target, Role::Walrus);
            }
            ExprKind::Starred(_) => {
                self.error("a starred expression cannot stand here", ast.span(id))
            }
            ExprKind::Attribute(..) | ExprKind::MethodCall(..) => {
                self.output.members.push((id, scope, false));
            }
            ExprKind::Call(..) => self.output.calls.push((id, scope)),
            _ => {}
        }
        let mut takes_starred = matches!(ast[id], ExprKind::Display(..));
        if let ExprKind::Call(_, arguments) | ExprKind::MethodCall(_, _, arguments) = &ast[id] {
            takes_starred = true;
            if let Some(first) = arguments.first()
                && let ExprKind::Comprehension(_) = ast[first.value]
            {
                self.output.consumers.insert(first.value, id);
            }
        }
        for operand in ast[id].operands() {
            match ast[operand] {
                ExprKind::Starred(inner) if takes_starred => self.expression(inner),
                _ => self.expression(operand),
            }
        }
    }

    /// The first iterable is evaluated outside the comprehension's scope.
    fn comprehension(&mut self, id: ExprId, comprehension: &Comprehension) {
        self.expression(comprehension.clauses[0].iterable);
        let (kind, span) = (ScopeKind::Comprehension(id), self.ast.span(id));
        self.in_scope(kind, "comprehension".into(), span, |this| {
            this.output.symbols.comprehension_scopes.insert(id, this.context.scope);
            for (index, clause) in comprehension.clauses.iter().enumerate() {
                this.expressions(&[(index > 0).then_some(clause.iterable)]);
                this.target(clause.target, Role::Assign(None));
                clause.conditions.iter().for_each(|&condition| this.expression(condition));
            }
            this.expressions(&[comprehension.key, Some(comprehension.element)]);
        });
    }
}

/// Finds `module.name`, or reports that it is not there.
pub fn module_member(
    module: &str,
    name: &str,
    span: Span,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<&'static Builtin> {
    let found = library::member(module, name).filter(|found| found.meaning != Meaning::Missing);
    if found.is_none() {
        let members = library::all().filter(|each| each.owner == module).map(|each| each.name);
        let mut error = unsupported(&format!("`{module}.{name}`"), span);
        if let Some(close) = crate::diagnostics::closest_name(name, members) {
            error = error.hint(format!("did you mean `{close}`?"));
        }
        diagnostics.push(error);
    }
    found
}
