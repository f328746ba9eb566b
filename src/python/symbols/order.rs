//! Finds how early each function can run, so that most reads of a module variable need no check.
//!
//! A function cannot run before some code that has run mentions its name, or its class's. Taking
//! the module's statements in order and following the mentions gives each one its earliest time.
//! A variable that an earlier statement binds unconditionally is then certain to have a value.

use super::collect::{Collected, Role};
use super::*;

pub fn find_first_runs(collected: &mut Collected) {
    let symbols = &mut collected.symbols;
    let mut mentions: SecondaryMap<ScopeId, Vec<ScopeId>> = SecondaryMap::new();
    let mut by_module: Vec<(usize, ScopeId)> = Vec::new();
    let mut mention = |frame: ScopeId, time: usize, mentioned: ScopeId| match frame {
        ScopeId::MODULE => by_module.push((time, mentioned)),
        _ => mentions[frame].push(mentioned),
    };
    let definition = |variable: VariableId| match symbols[variable].known? {
        Known::Function(function) => Some(symbols.function_scopes[function]),
        Known::Class(class) => Some(symbols.classes[class].scope),
        _ => None,
    };
    for each in collected.uses.iter().filter(|each| matches!(each.role, Role::Read)) {
        if let Some(mentioned) = symbols.variable(each.name).and_then(definition) {
            mention(symbols.scopes[each.scope].frame, each.time, mentioned);
        }
    }
    let is_global = |&variable: &VariableId| symbols[variable].scope == ScopeId::MODULE;
    let named: FxHashSet<ScopeId> =
        symbols.variables.keys().filter(is_global).filter_map(definition).collect();
    for (id, scope) in symbols.scopes.iter().filter(|(id, _)| !named.contains(id)) {
        // A method waits for its class. Anything else without a name of its own may run at once.
        let Some(parent) = scope.parent else { continue };
        let is_method = matches!(scope.kind, ScopeKind::Function(_)) && named.contains(&parent);
        let holder = if is_method { parent } else { symbols.scopes[parent].frame };
        mention(holder, collected.times[id], id);
    }
    by_module.sort_by_key(|&(time, _)| time);
    for (time, first) in by_module {
        let mut pending = vec![first];
        while let Some(scope) = pending.pop() {
            let first_run = &mut symbols.scopes[scope].first_run;
            *first_run = time.min(*first_run);
            pending.append(&mut mentions[scope]);
        }
    }
}
