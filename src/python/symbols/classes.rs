//! What is known of the classes before the run: their bases, attribute slots and methods.

use super::collect::Collected;
use super::*;
use crate::python::syntax::unsupported;

/// The slots that the runtime keeps at the start of an exception.
const EXCEPTION_SLOTS: usize = 3;

/// Special names that a class may bind, without their underscores. Operators come on top of these.
const SPECIAL_METHODS: &str = "init str repr len bool hash eq ne lt le gt ge getitem setitem \
    delitem contains iter next call neg pos invert abs int float round format reversed index \
    floor ceil trunc divmod";
const OPERATORS: &str = "add sub mul truediv floordiv mod pow lshift rshift and or xor";
/// The special attributes that can be read without a class defining them.
const SPECIAL_ATTRIBUTES: &str = "name class cause init str repr";

/// A name that more classes than this define is not followed, which keeps compilation linear.
pub const MOST_NAMESAKES: usize = 32;

/// `add` for `__add__`.
pub fn special_name(name: &str) -> Option<&str> {
    name.strip_prefix("__")?.strip_suffix("__")
}

fn is_supported(special: &str) -> bool {
    let plain = special.strip_prefix(['r', 'i']).unwrap_or("");
    SPECIAL_METHODS.split_whitespace().any(|name| name == special)
        || OPERATORS.split(' ').any(|name| name == special || name == plain)
}

pub fn describe(ast: &Ast, collected: &mut Collected, diagnostics: &mut Vec<Diagnostic>) {
    let symbols = &mut collected.symbols;
    for (id, class) in &ast.classes {
        let is_named_once = symbols.known(class.name) == Some(Known::Class(id));
        let is_defined_once = is_named_once && collected.defined_once.binary_search(&id).is_ok();
        let (is_static, base, may_be_exception) = match class.base.map(|base| symbols.known(base)) {
            None => (true, None, false),
            Some(Some(Known::Class(base))) if base < id && symbols.classes[base].is_static => {
                let is_shallow =
                    symbols.ancestors(base).count() < crate::diagnostics::limits::NESTING;
                (is_shallow, Some(base), symbols.classes[base].may_be_exception)
            }
            Some(Some(Known::Builtin(builtin))) => {
                if builtin.instance_kinds().is_some() {
                    let feature = format!("classes that derive from `{}`", builtin.name);
                    diagnostics.push(unsupported(&feature, ast.span(class.name)));
                }
                (true, None, builtin.name != "object")
            }
            _ => (false, None, true),
        };
        let described = &mut symbols.classes[id];
        described.is_static = is_static && is_defined_once;
        (described.base, described.may_be_exception) = (base, may_be_exception);
        for &variable in &symbols.scopes[described.scope].variables {
            let Variable { name, span, .. } = symbols.variables[variable];
            if Some(name) != collected.hidden {
                symbols.attributes.entry(name).or_default().classes.push((id, variable));
            }
            if let Some(special) = special_name(&ast.names[name]) {
                symbols.special_methods.insert(special.to_owned());
                if !is_supported(special) {
                    diagnostics.push(unsupported(&format!("`__{special}__`"), span));
                }
            }
        }
    }
    let mut listed = FxHashSet::default();
    for &(member, scope, is_assigned) in &collected.members {
        let (ExprKind::Attribute(object, name) | ExprKind::MethodCall(object, name, _)) =
            ast[member]
        else {
            continue;
        };
        if is_assigned && let Some(class) = symbols.class_of_receiver(ast, object, scope) {
            symbols.classes[class].own_slots.extend(listed.insert((class, name)).then_some(name));
        }
        let text = &ast.names[name];
        let is_missing = match special_name(text) {
            Some(_) if is_assigned => true,
            Some(special) => {
                !SPECIAL_ATTRIBUTES.split(' ').any(|name| name == special)
                    && !symbols.defines(special)
            }
            None => library::is_missing_attribute(text) && !symbols.attributes.contains_key(&name),
        };
        if is_missing {
            diagnostics.push(unsupported(&format!("`.{text}`"), ast.span(member)));
        }
    }
}

impl Symbols {
    /// If `object` is the first parameter of the method that `scope` is, that method's class.
    fn class_of_receiver(&self, ast: &Ast, object: ExprId, scope: ScopeId) -> Option<ClassId> {
        let ScopeKind::Function(method) = self.scopes[scope].kind else { return None };
        let receiver = ast.functions[method].parameters.first()?.name;
        self.class_of(method).filter(|_| self.variable(object) == self.variable(receiver))
    }

    /// Whether some class defines the special method `__name__`.
    pub fn defines(&self, name: &str) -> bool {
        self.special_methods.contains(name)
    }

    /// Whether some class lets its instances stand in for numbers or collections.
    pub fn has_operator_methods(&self) -> bool {
        let usual = ["init", "str", "repr"].iter().filter(|name| self.defines(name)).count();
        self.special_methods.len() > usual
    }

    /// Whether the body of some class binds this name.
    pub fn is_class_attribute(&self, name: Name) -> bool {
        self.attributes.get(&name).is_some_and(|attribute| !attribute.classes.is_empty())
    }

    /// A static class, then its bases.
    pub fn ancestors(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self.classes[class].base)
    }

    pub fn common_ancestor(&self, first: ClassId, second: ClassId) -> Option<ClassId> {
        self.ancestors(first).find(|&mine| self.ancestors(second).any(|theirs| theirs == mine))
    }

    /// The attributes that instances of a static class keep in slots, in order.
    pub fn slots(&self, class: ClassId) -> Vec<Name> {
        let lineage: Vec<ClassId> = self.ancestors(class).collect();
        let mut seen = FxHashSet::default();
        let slots = lineage.iter().rev().flat_map(|&class| &self.classes[class].own_slots);
        slots.copied().filter(|&slot| seen.insert(slot)).collect()
    }

    /// Where instances of a static class, and of its subclasses, keep an attribute.
    pub fn slot(&self, class: ClassId, name: Name) -> Option<usize> {
        let index = self.slots(class).iter().position(|&slot| slot == name)?;
        Some(index + if self.classes[class].may_be_exception { EXCEPTION_SLOTS } else { 0 })
    }

    /// The variable that binds `name` in the body of a static class or of its nearest base.
    pub fn inherited(&self, class: ClassId, name: Name) -> Option<VariableId> {
        let own = |class: ClassId| self.scopes[self.classes[class].scope].table.get(&name).copied();
        self.ancestors(class).find_map(own)
    }

    /// The method that instances of exactly this static class have, if nothing can replace it.
    pub fn method(&self, class: ClassId, name: Name) -> Option<FunctionId> {
        let variable = self.inherited(class, name)?;
        let Some(Known::Function(method)) = self[variable].known else { return None };
        let is_fixed = self[variable].is_unconditional && !self.attributes[&name].is_assigned;
        (is_fixed && self.scopes[self.function_scopes[method]].captures.is_empty())
            .then_some(method)
    }

    pub fn initialiser(&self, ast: &Ast, class: ClassId) -> Option<FunctionId> {
        self.method(class, ast.names.find("__init__")?)
    }

    /// Whether the body of a static class, or that of a base, binds `__init__`.
    pub fn has_initialiser(&self, ast: &Ast, class: ClassId) -> bool {
        ast.names.find("__init__").and_then(|name| self.inherited(class, name)).is_some()
    }

    /// Whether `super().name`, inside `method`, is the `__init__` of `object` or of an exception.
    pub fn inherits_builtin_initialiser(&self, ast: &Ast, method: FunctionId, name: Name) -> bool {
        let Some(class) = self.class_of(method).map(|class| &self.classes[class]) else {
            return false;
        };
        class.is_static
            && &ast.names[name] == "__init__"
            && class.base.is_none_or(|base| !self.has_initialiser(ast, base))
    }

    /// The method that `Class.name` is, if `class` names a static class.
    pub fn method_of_class(&self, ast: &Ast, class: ExprId, name: Name) -> Option<FunctionId> {
        let (ExprKind::Name(_), Known::Class(class)) = (&ast[class], self.known(class)?) else {
            return None;
        };
        self.method(class, name).filter(|_| self.classes[class].is_static)
    }

    /// The method that settles `left op right`, where `left` is of this class.
    pub fn operator_method(&self, ast: &Ast, class: ClassId, operator: &str) -> Option<FunctionId> {
        let has_rivals =
            ["r", "i"].iter().any(|prefix| self.defines(&format!("{prefix}{operator}")));
        let method = self.final_method(class, ast.names.find(&format!("__{operator}__"))?)?;
        let may_decline = ast.names.find("NotImplemented").is_some();
        (!has_rivals && !may_decline).then_some(method)
    }

    /// The method that `super().name` is, inside `method`.
    pub fn inherited_method(&self, method: FunctionId, name: Name) -> Option<FunctionId> {
        self.method(self.classes[self.class_of(method)?].base?, name)
    }

    /// Like [`Self::method`], if no subclass overrides it either.
    pub fn final_method(&self, class: ClassId, name: Name) -> Option<FunctionId> {
        let may_override = |&(other, _): &(ClassId, VariableId)| {
            let is_below = || self.ancestors(other).skip(1).any(|base| base == class);
            !self.classes[other].is_static || is_below()
        };
        let namesakes = &self.attributes.get(&name)?.classes;
        let is_final = namesakes.len() <= MOST_NAMESAKES && !namesakes.iter().any(may_override);
        self.method(class, name).filter(|_| is_final)
    }
}
