//! Guards the places where libc calls the program: `main`, and the callbacks of `qsort`, `bsearch`
//! and `atexit`. libc knows nothing of our exceptions, so each is entered through
//!
//! ```c
//! save the flags scheme's four registers;
//! try { result = function(arguments); } catch (...) { explain and abort; }
//! restore them; return result;
//! ```

use super::flags::State;
use super::scopes::ScopeKind;
use super::support::{AT_EXIT, ESCAPED, Routine, SET_TERMINATE, TERMINATE, UNCAUGHT};
use super::{Emitter, Options, TryOutline};
use crate::diagnostics::{Role, Span};
use crate::ir::{Call, Datum, Global, Module, Op, Scheme, Signature, Symbol, Type, Value};
use std::rc::Rc;

/// What the program's own `main` is called once it has a guard.
pub const MAIN_BODY: &str = "main.body";

/// Adds the guards that a module needs. A whole program that cannot throw needs none under tables.
pub fn guard_entries(module: &mut Module) {
    let used = module.used_symbols();
    let main = module.find("main");
    let main = main.filter(|&main| module[main].is_defined && module[main].signature.is_some());
    let may_throw = module.symbols.iter().any(|(symbol, it)| {
        used[symbol] && !it.is_defined && it.signature.is_some() && !it.attributes.nounwind
    });
    let is_flags = module.scheme == Scheme::Flags;
    if let Some(main) =
        main.filter(|&at| is_flags || (may_throw && !module[at].attributes.nounwind))
    {
        guard_main(module, main);
    }
    if !is_flags && !may_throw && main.is_some() {
        return;
    }
    for (name, arity) in [("qsort", 4), ("bsearch", 5), ("atexit", 1)] {
        let Some(routine) = module.find(name).filter(|&routine| used[routine]) else { continue };
        let declaration = &module[routine];
        let fits = declaration.signature.as_ref().is_some_and(|it| it.params.len() == arity);
        if fits && declaration.attributes.nounwind && !declaration.is_defined {
            guard_callback_of(module, routine);
        }
    }
}

fn guard_main(module: &mut Module, body: Symbol) {
    module.rename(body, MAIN_BODY);
    module[body].attributes.noinline = true;
    let main = module.declare_function("main", Signature::clone(module.signature(body)));
    let mut emitter = start(module, main);
    if emitter.module.scheme == Scheme::Tables {
        let handler = TERMINATE.declare(emitter.module);
        let handler = emitter.address(handler);
        emitter.explain("a broken exception specification ends in this handler");
        emitter.call_routine(&SET_TERMINATE, &[handler]);
    }
    let args = emitter.function.params.clone();
    let call = emitter.direct_call(body, &args);
    finish_with_guarded_call(emitter, call, &UNCAUGHT);
}

/// Sends the module's uses of a libc routine, whose last argument is a callback, to a stand-in
/// that passes a guard in the callback's place.
fn guard_callback_of(module: &mut Module, routine: Symbol) {
    let name = module[routine].name.clone();
    let signature = Signature::clone(module.signature(routine));
    let stand_in = private_function(module, &format!("{name}.guarded"), signature);
    redirect(module, routine, stand_in);
    let guard_name = format!("{name}.callback");
    if name == "atexit" {
        guard_exit_handlers(module, stand_in, &guard_name);
    } else {
        guard_comparisons(module, routine, stand_in, &guard_name);
    }
}

/// `__cxa_atexit` hands the guard an argument, which can be the handler itself.
fn guard_exit_handlers(module: &mut Module, stand_in: Symbol, guard_name: &str) {
    let guard = private_function(module, guard_name, Signature::new(&[Type::PTR], Type::Void));
    let emitter = start(module, guard);
    let signature = Rc::new(Signature::new(&[], Type::Void));
    let call = Call { callee: emitter.param(0), args: Vec::new(), signature };
    finish_with_guarded_call(emitter, call, &ESCAPED);

    let mut emitter = start(module, stand_in);
    let handler = emitter.param(0);
    let handler = emitter.reinterpret(handler, Type::PTR);
    let args = [emitter.address(guard), handler, emitter.int(Type::PTR, 0)];
    let status = emitter.call_routine(&AT_EXIT, &args);
    let result = emitter.module.signature(stand_in).result;
    let status = (result != Type::Void).then(|| emitter.reinterpret(status, result));
    emitter.ret(status);
    emitter.finish();
}

/// The guard finds the comparison in a global. The stand-in restores it, so sorts can nest.
fn guard_comparisons(module: &mut Module, routine: Symbol, stand_in: Symbol, guard_name: &str) {
    let current = module.fresh_symbol(".comparison");
    module.define_global(Global::new(current, vec![Datum::Int(Type::PTR, 0)], 8));
    let guard = private_function(module, guard_name, Signature::new(&[Type::PTR; 2], Type::I32));
    let mut emitter = start(module, guard);
    let mut call = emitter.direct_call(guard, &[]);
    let address = emitter.address(current);
    (call.callee, call.args) = (emitter.load(Type::PTR, address), emitter.function.params.clone());
    finish_with_guarded_call(emitter, call, &ESCAPED);

    let mut emitter = start(module, stand_in);
    let (address, guard) = (emitter.address(current), emitter.address(guard));
    let mut args = emitter.function.params.clone();
    let comparison = args.last_mut().expect("the callback is an argument");
    let outer = emitter.load(Type::PTR, address);
    emitter.store(*comparison, address);
    *comparison = emitter.reinterpret(guard, emitter.type_of(*comparison));
    let result = emitter.call_function(routine, &args);
    emitter.store(outer, address);
    emitter.ret_unless_void(result);
    emitter.finish();
}

fn finish_with_guarded_call(mut emitter: Emitter, call: Call, complaint: &Routine) {
    let mut saved = Vec::new();
    if emitter.module.scheme == Scheme::Flags {
        emitter.explain("libc expects these four registers back as they were");
        saved.extend(State::IN_REGISTERS.map(|state| (state, emitter.read_state(state))));
    }
    let mut statement = emitter.begin_try(TryOutline { catches: vec![None], finally: None });
    let result = emitter.call(call);
    saved.into_iter().for_each(|(state, value)| emitter.write_state(state, value));
    emitter.ret_unless_void(result);

    emitter.begin_catch(&mut statement, 0);
    if let Some(ScopeKind::Handler { caught, .. }) = emitter.innermost_kind() {
        emitter.explain("no exception may unwind into libc: explain and abort");
        emitter.call_routine(complaint, &[caught.descriptor, caught.word]);
        emitter.unreachable();
    }
    emitter.end_try(statement);
    emitter.finish();
}

fn private_function(module: &mut Module, name: &str, signature: Signature) -> Symbol {
    let symbol = module.fresh_symbol(name);
    module[symbol].signature = Some(Rc::new(signature));
    symbol
}

fn start(module: &mut Module, symbol: Symbol) -> Emitter<'_> {
    module[symbol].role = Role::ExceptionHandling;
    module[symbol].attributes.nounwind = true;
    Emitter::new(module, symbol, Span::NONE, Options::default())
}

fn redirect(module: &mut Module, from: Symbol, to: Symbol) {
    for function in &mut module.functions {
        function.rewrite_constants(|op| {
            if *op == Op::Address(from) {
                *op = Op::Address(to);
            }
        });
    }
    for datum in module.globals.iter_mut().flat_map(|global| &mut global.data) {
        match datum {
            Datum::Address(symbol, _) if *symbol == from => *symbol = to,
            _ => {}
        }
    }
}

impl Emitter<'_> {
    fn innermost_kind(&self) -> Option<ScopeKind> {
        Some(self.scopes[self.innermost?].kind.clone())
    }

    fn ret_unless_void(&mut self, value: Value) {
        self.ret((self.type_of(value) != Type::Void).then_some(value));
    }

    /// C-- declares pointers as words.
    fn reinterpret(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        match self.widen_to_word(value).filter(|_| ty == Type::PTR || ty.is_integer()) {
            Some(word) => self.narrow_from_word(word, ty),
            None => self.undef(ty),
        }
    }
}
