//! Calls: matching arguments to parameters, and functions that nobody declared.

use super::Checker;
use super::conversion::Purpose;
use super::scope::Binding;
use crate::c::ast::Identifier;
use crate::c::literal::long_double;
use crate::c::messages::{counted, did_you_mean};
use crate::c::typed::{Constant, ExprId, ExprKind, FunctionId};
use crate::c::types::{Signature, Type};
use crate::diagnostics::{Diagnostic, Span};

impl Checker<'_> {
    pub(super) fn call_undeclared(
        &mut self,
        name: Identifier,
        arguments: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        let text = self.names.shared(name.name);
        if text.starts_with("__builtin_") {
            return self.builtin(&text, arguments, span);
        }
        let is_own = self.defined_in_file.contains_key(&name.name);
        if !is_own && let "setjmp" | "longjmp" | "alloca" = &*text {
            return self.reject(
                Diagnostic::error(format!("`{text}` is not supported"))
                    .label(name.span, "used here"),
            );
        }
        let earlier = self.linked.get(&name.name).copied();
        let real = if is_own { None } else { self.library_binding(name.name) };
        if let Some(stem) = text.strip_suffix('l').filter(|_| !is_own && real.is_none()) {
            let stem = self.names.intern(stem);
            if self.header_declaring(stem) == Some("math.h") {
                return self.reject(did_you_mean(
                    long_double(name.span),
                    name.span,
                    &self.names[stem],
                ));
            }
        }
        if !(self.has_words && real.is_some())
            && self.called_undeclared.insert(name.name)
            && !self.excused.contains(&name.name)
            && self.has_room()
        {
            let assumption = if real.is_some() {
                "libc's function is used"
            } else {
                "it is taken to return `int`"
            };
            let warning = Diagnostic::warning(format!("`{text}` is called but not declared"))
                .label(name.span, assumption);
            let warning = self
                .with_suggestion(warning, name, |binding| matches!(binding, Binding::Function(_)));
            self.report(warning);
        }
        let id = match earlier.or(real) {
            Some(Binding::Function(id)) => id,
            _ => {
                let signature = Signature {
                    result: self.int(),
                    parameters: Vec::new(),
                    is_variadic: false,
                    is_prototype: false,
                };
                let ty = self.program.types.function(signature);
                let id = self.new_function(name, ty);
                self.program.functions[id].is_implicit = true;
                id
            }
        };
        let callee = self.make(ExprKind::Function(id), self.program.functions[id].ty, name.span);
        self.annotate(name.span, self.ty(callee));
        self.call(callee, arguments, span)
    }

    pub(super) fn call(&mut self, callee: ExprId, arguments: Vec<ExprId>, span: Span) -> ExprId {
        let function = if let ExprKind::Function(id) = self.program.exprs[callee].kind {
            Some(id)
        } else {
            None
        };
        let callee = if function.is_some() { callee } else { self.function_behind(callee) };
        let Some(signature) = self.types().signature(self.ty(callee)) else {
            return self.invalid(span);
        };
        if !self.check_argument_count(&signature, function, arguments.len(), span) {
            return self.invalid(span);
        }
        let mut values = Vec::new();
        for (index, argument) in arguments.into_iter().enumerate() {
            let argument = self.value(argument);
            let promoted = self.types().promoted_argument(self.ty(argument));
            let ty = signature.parameters.get(index).copied().unwrap_or(promoted);
            let ty = if promoted.is_void() {
                ty
            } else {
                self.require_complete(ty, self.span(argument))
            };
            values.push(self.coerce(argument, ty, Purpose::Argument));
        }
        if let Some(function) = function.filter(|_| signature.is_variadic && !self.has_words) {
            self.check_format(function, signature.parameters.len(), &values, span);
        }
        let result = if signature.result.is_void() {
            Type::VOID
        } else {
            self.require_complete(signature.result, span)
        };
        let call = self.make(ExprKind::Call(callee, values), result, span);
        if self.has_words && result.is_void() {
            let zero = self.constant(Constant::Int(0), Type::WORD, span);
            return self.make(ExprKind::Comma(call, zero), Type::WORD, span);
        }
        self.as_operand(call, None)
    }

    /// The function that a pointer points to. In C--, any word may.
    fn function_behind(&mut self, callee: ExprId) -> ExprId {
        let span = self.span(callee);
        let mut pointer = match self.program.exprs[callee].kind {
            // `(*f)(x)` calls `f`, and reads no word at its address.
            ExprKind::Dereference(pointer)
                if self.has_words && self.files.text(span).starts_with('*') =>
            {
                pointer
            }
            _ => self.value(callee),
        };
        if self.has_words {
            let signature = Signature {
                result: Type::WORD,
                parameters: Vec::new(),
                is_variadic: false,
                is_prototype: false,
            };
            let function = self.program.types.function(signature);
            let ty = self.program.types.pointer(function);
            pointer = self.convert(pointer, ty);
        }
        match self
            .types()
            .pointee(self.ty(pointer))
            .filter(|&target| self.types().is_function(target))
        {
            Some(function) => self.make(ExprKind::Dereference(pointer), function, span),
            None if self.ty(pointer).is_error() => pointer,
            None => self.reject(
                Diagnostic::error("only a function can be called")
                    .label(span, self.this_is(pointer)),
            ),
        }
    }

    fn check_argument_count(
        &mut self,
        signature: &Signature,
        function: Option<FunctionId>,
        given: usize,
        span: Span,
    ) -> bool {
        let wanted = signature.parameters.len();
        let function = function.map(|id| &self.program.functions[id]);
        let is_known =
            signature.is_prototype || function.is_some_and(|function| function.is_defined);
        if !is_known || given == wanted || given > wanted && signature.is_variadic {
            return true;
        }
        let name = function.map_or("this function".to_owned(), |function| {
            format!("`{}`", &self.names[function.name])
        });
        let title = format!(
            "{name} takes {}{}",
            if signature.is_variadic { "at least " } else { "" },
            counted(wanted, "argument")
        );
        let problem = if signature.is_prototype {
            Diagnostic::error(title)
        } else {
            Diagnostic::warning(title)
        };
        let declaration = function.map_or(Span::NONE, |function| function.span);
        self.report(
            problem.label(span, format!("called with {given}")).label(declaration, "declared here"),
        );
        !signature.is_prototype
    }
}
