//! The builder that front ends use: calls, throws, jumps and returns that respect the open scopes.

use super::finally::Finally;
use super::scopes::{Depth, Exception, Scope, ScopeKind};
use super::support::{BOX, RETAIN};
use crate::diagnostics::{Role, Span};
use crate::ir::{Attributes, Block, Builder, Call, Cast, Module, Op, Scheme, Symbol, Type, Value};
use crate::views::Annotation;
use std::ops::{Deref, DerefMut};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether the language throws values larger than a word, which handlers must then free.
    pub has_boxes: bool,
    /// Whether [`Emitter::statement`] records the environment, for hovering.
    pub records_environments: bool,
}

pub struct Emitter<'m> {
    builder: Builder<'m>,
    pub(super) options: Options,
    /// Every scope opened so far; `innermost` and the parent links say which are still open.
    pub(super) scopes: Vec<Scope>,
    pub(super) innermost: Option<usize>,
    pub(super) finallys: Vec<Finally>,
    pub(super) tries: u32,
    /// Flags: the block that returns to the caller with an exception raised.
    pub(super) exit_with_exception: Option<Block>,
    pub(super) environments: Vec<Annotation>,
}

impl<'m> Deref for Emitter<'m> {
    type Target = Builder<'m>;

    fn deref(&self) -> &Builder<'m> {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl<'m> Emitter<'m> {
    /// Starts the body of a declared function, under the module's scheme.
    pub fn new(module: &'m mut Module, symbol: Symbol, span: Span, options: Options) -> Self {
        Emitter {
            builder: Builder::new(module, symbol, span),
            options,
            scopes: Vec::new(),
            innermost: None,
            finallys: Vec::new(),
            tries: 0,
            exit_with_exception: None,
            environments: Vec::new(),
        }
    }

    /// Closes what is still open and adds the function to the module. Returns the environments.
    pub fn finish(mut self) -> Vec<Annotation> {
        self.close_to(Depth::default());
        match self.module.scheme {
            Scheme::Flags => self.emit_exit_with_exception(),
            Scheme::Tables => self.list_clauses(),
        }
        self.builder.finish();
        self.environments
    }

    /// Emits instructions that exist only for the sake of exceptions.
    pub(super) fn as_mechanism<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let role = std::mem::replace(&mut self.origin.role, Role::ExceptionHandling);
        let result = emit(self);
        self.origin.role = role;
        result
    }

    /// Makes a call. Unless the callee is `nounwind`, its exceptions reach the open scopes.
    /// This may change the current block.
    pub fn call(&mut self, call: Call) -> Value {
        let callee = self.function.as_symbol(call.callee);
        let attributes = callee.map_or(Attributes::default(), |at| self.module[at].attributes);
        if attributes.nounwind {
            return self.unguarded_call(call);
        }
        self.note_early_exit(Depth::default());
        match self.module.scheme {
            Scheme::Flags => self.call_then_test_flag(call, attributes.noreturn),
            Scheme::Tables => self.call_or_invoke(call),
        }
    }

    /// Calls a declared function that is not variadic.
    pub fn call_function(&mut self, callee: Symbol, args: &[Value]) -> Value {
        let call = self.direct_call(callee, args);
        self.call(call)
    }

    /// Throws a descriptor with an `i64`.
    pub fn throw(&mut self, descriptor: Symbol, word: Value) {
        let descriptor = self.address(descriptor);
        self.as_mechanism(|this| this.raise(Exception { descriptor, word }));
    }

    /// Throws again what the innermost catch block caught. The front end has checked for one.
    pub fn rethrow(&mut self) {
        let handler = self.chain(self.innermost).find_map(|scope| match scope.kind {
            ScopeKind::Handler { caught, may_be_boxed } => Some((caught, may_be_boxed)),
            _ => None,
        });
        let (caught, may_be_boxed) = handler.expect("a rethrow stands in a catch block");
        self.as_mechanism(|this| {
            if may_be_boxed {
                this.explain("rethrow: the value must outlive this handler");
                this.call_routine(&RETAIN, &[caught.descriptor, caught.word]);
            }
            this.raise(caught);
        });
    }

    /// Copies a value to the heap, and gives the word to throw with a boxed descriptor. In a
    /// handler, that word is the address of the copy.
    pub fn make_box(&mut self, address: Value, bytes: u64) -> Value {
        let bytes = self.int(Type::I64, bytes as i64);
        self.as_mechanism(|this| {
            this.explain("larger than a word: throw a copy on the heap");
            this.call_routine(&BOX, &[address, bytes])
        })
    }

    /// `break`, `continue` or `goto`: leaves the scopes opened since `depth`, then jumps.
    pub fn leave(&mut self, depth: Depth, target: Block) {
        self.exit_scopes(depth, None);
        self.jump(target);
    }

    /// Leaves every scope, then returns a value that was fixed before leaving.
    pub fn ret(&mut self, value: Option<Value>) {
        let value = self.exit_scopes(Depth::default(), value);
        self.emit(Op::Return(value), Type::Void);
    }

    /// Runs what the scopes inside `depth` do on the way out, carrying a value along.
    fn exit_scopes(&mut self, depth: Depth, mut carried: Option<Value>) -> Option<Value> {
        self.note_early_exit(depth);
        let innermost = self.innermost;
        while self.depth() > depth {
            let scope = self.pop();
            match self.scopes[scope].kind {
                ScopeKind::Guarded(index) => {
                    carried = self.as_mechanism(|this| this.detour_through(index, carried));
                }
                _ => self.run_exit_action(scope),
            }
        }
        self.innermost = innermost;
        carried
    }

    /// The bits of an integer or a pointer as an `i64`; `None` for other types.
    pub(super) fn widen_to_word(&mut self, value: Value) -> Option<Value> {
        match self.type_of(value) {
            Type::I64 => Some(value),
            Type::PTR => Some(self.cast(Cast::PtrToInt, value, Type::I64)),
            ty => ty.is_integer().then(|| self.cast(Cast::ZExt, value, Type::I64)),
        }
    }

    pub(super) fn narrow_from_word(&mut self, word: Value, ty: Type) -> Value {
        match ty {
            Type::I64 => word,
            Type::PTR => self.cast(Cast::IntToPtr, word, ty),
            _ => self.cast(Cast::Trunc, word, ty),
        }
    }
}
