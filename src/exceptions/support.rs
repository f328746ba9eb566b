//! The routines that lowered code calls: the Itanium ABI's, and ours in `runtime/support`.

use super::Emitter;
use crate::diagnostics::Role;
use crate::ir::{Module, Signature, Symbol, Type, Value};

pub struct Routine {
    name: &'static str,
    params: &'static [Type],
    result: Type,
    ending: Ending,
}

#[derive(PartialEq)]
enum Ending {
    Returns,
    Throws,
    Aborts,
}

const fn routine(
    name: &'static str,
    params: &'static [Type],
    result: Type,
    ending: Ending,
) -> Routine {
    Routine { name, params, result, ending }
}

use Ending::{Aborts, Returns, Throws};
const PTR: Type = Type::PTR;
const WORD: Type = Type::I64;
const VOID: Type = Type::Void;

pub const ALLOCATE: Routine = routine("__cxa_allocate_exception", &[WORD], PTR, Returns);
pub const THROW: Routine = routine("__cxa_throw", &[PTR, PTR, PTR], VOID, Throws);
pub const BEGIN_CATCH: Routine = routine("__cxa_begin_catch", &[PTR], PTR, Returns);
pub const END_CATCH: Routine = routine("__cxa_end_catch", &[], VOID, Returns);
pub const UNEXPECTED: Routine = routine("__cxa_call_unexpected", &[PTR], VOID, Throws);
pub const AT_EXIT: Routine = routine("__cxa_atexit", &[PTR, PTR, PTR], Type::I32, Returns);
pub const SET_TERMINATE: Routine = routine("_ZSt13set_terminatePFvvE", &[PTR], PTR, Returns);
pub const CATCH_PERSONALITY: Routine = routine("__gxx_personality_v0", &[], Type::I32, Returns);
pub const CLEANUP_PERSONALITY: Routine = routine("__gcc_personality_v0", &[], Type::I32, Returns);

pub const BOX: Routine = routine("__landingpad_box", &[PTR, WORD], WORD, Returns);
pub const RETAIN: Routine = routine("__landingpad_retain", &[PTR, WORD], VOID, Returns);
pub const RELEASE: Routine = routine("__landingpad_release", &[PTR, WORD], VOID, Returns);
pub const DISCARD: Routine = routine("__landingpad_discard", &[PTR], VOID, Returns);
pub const UNCAUGHT: Routine = routine("__landingpad_uncaught", &[PTR, WORD], VOID, Aborts);
pub const ESCAPED: Routine = routine("__landingpad_left_callback", &[PTR, WORD], VOID, Aborts);
pub const FORBIDDEN: Routine = routine("__landingpad_forbidden", &[PTR], VOID, Aborts);
pub const TERMINATE: Routine = routine("__landingpad_terminate", &[], VOID, Aborts);

impl Routine {
    pub fn declare(&self, module: &mut Module) -> Symbol {
        let symbol = module.declare_function(self.name, Signature::new(self.params, self.result));
        let declaration = &mut module[symbol];
        declaration.role = Role::ExceptionHandling;
        declaration.attributes.nounwind = self.ending != Throws;
        declaration.attributes.noreturn = self.ending != Returns;
        symbol
    }
}

impl Emitter<'_> {
    pub(super) fn call_routine(&mut self, routine: &Routine, args: &[Value]) -> Value {
        let symbol = routine.declare(self.module);
        self.call_function(symbol, args)
    }
}
