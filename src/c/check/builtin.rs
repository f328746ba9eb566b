//! gcc's `__builtin_` functions, as far as the headers and the runtime need them.

use super::Checker;
use super::conversion::Purpose;
use crate::c::ast::TypeName;
use crate::c::messages::counted;
use crate::c::typed::{Constant, ExprId, ExprKind};
use crate::c::types::Type;
use crate::diagnostics::{Diagnostic, Span};
use crate::ir::Intrinsic;

impl Checker<'_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: Vec<ExprId>, span: Span) -> ExprId {
        let short = name.trim_start_matches("__builtin_");
        let types = &mut self.program.types;
        let tag = types.va_list_tag();
        let (list, text, address) =
            (types.pointer(tag), types.pointer(Type::CHAR), types.pointer(Type::VOID));
        let overflowing = [Type::LONG, Type::LONG, types.pointer(Type::LONG)];
        let parameters: &[Type] = match short {
            "va_start" | "va_end" => &[list],
            "va_copy" => &[list, list],
            "add_overflow" | "sub_overflow" | "mul_overflow" => &overflowing,
            "expect" => &[Type::LONG, Type::LONG],
            "sqrt" => &[Type::DOUBLE],
            "frame_address" => &[Type::INT],
            "nan" | "nanf" => &[text],
            "inf" | "inff" | "huge_val" | "huge_valf" | "unreachable" | "unwind_init" => &[],
            _ => {
                return self.reject(
                    Diagnostic::error(format!("`{name}` is not supported"))
                        .label(span, "used here"),
                );
            }
        };
        // `va_start` also names the last parameter, which is of no use on x86-64.
        let wanted = parameters.len() + usize::from(short == "va_start");
        if arguments.len() != wanted {
            let error =
                Diagnostic::error(format!("`{short}` takes {}", counted(wanted, "argument")));
            return self.reject(error.label(span, format!("called with {}", arguments.len())));
        }
        let mut values = Vec::new();
        for (argument, &ty) in arguments.into_iter().zip(parameters) {
            values.push(self.builtin_argument(argument, ty));
        }
        let mut intrinsic =
            |intrinsic, ty| self.make(ExprKind::Intrinsic(intrinsic, values.clone()), ty, span);
        match short {
            "add_overflow" => intrinsic(Intrinsic::AddWithOverflow, Type::BOOL),
            "sub_overflow" => intrinsic(Intrinsic::SubWithOverflow, Type::BOOL),
            "mul_overflow" => intrinsic(Intrinsic::MulWithOverflow, Type::BOOL),
            "sqrt" => intrinsic(Intrinsic::Sqrt, Type::DOUBLE),
            "unwind_init" => intrinsic(Intrinsic::UnwindInit, Type::VOID),
            "frame_address" => {
                let frame = intrinsic(Intrinsic::FrameAddress, address);
                if self.program.exprs[values[0]].as_int() != Some(0) {
                    self.error(
                        "only a function's own frame address is supported",
                        span,
                        "the argument must be 0",
                    );
                }
                frame
            }
            "va_start" => {
                let start = intrinsic(Intrinsic::VaStart, Type::VOID);
                let signature = self
                    .function
                    .and_then(|id| self.types().signature(self.program.functions[id].ty));
                if !signature.is_some_and(|signature| signature.is_variadic) {
                    self.error(
                        "`va_start` in a function with fixed parameters",
                        span,
                        "its parameters must end with `...`",
                    );
                }
                start
            }
            "va_end" => self.convert(values[0], Type::VOID),
            "va_copy" => {
                let (to, from) =
                    (self.dereference(values[0], span), self.dereference(values[1], span));
                let copy = self.assign(to, from, span);
                self.convert(copy, Type::VOID)
            }
            "expect" => values[0],
            "unreachable" => self.make(ExprKind::Unreachable, Type::VOID, span),
            _ => {
                let value = if short.starts_with("nan") { f64::NAN } else { f64::INFINITY };
                let is_float = matches!(short, "nanf" | "inff" | "huge_valf");
                self.constant(
                    Constant::Float(value),
                    if is_float { Type::FLOAT } else { Type::DOUBLE },
                    span,
                )
            }
        }
    }

    /// A builtin writes through its pointers, so they must have just the right type.
    fn builtin_argument(&mut self, argument: ExprId, ty: Type) -> ExprId {
        let value = self.value(argument);
        let given = self.ty(value);
        let is_long_long =
            self.types().pointee(given) == Some(crate::c::types::Integer::LongLong.ty());
        if is_long_long && self.types().pointee(ty) == Some(Type::LONG) {
            return value;
        }
        if self.types().is_pointer(ty) && !self.types().are_compatible(given, ty) {
            let is_list =
                self.types().pointee(ty).is_some_and(|target| self.types().is_record(target));
            let wanted = if is_list { "va_list".to_owned() } else { self.spell(ty) };
            return self.reject(
                Diagnostic::error(format!("expected `{wanted}`"))
                    .label(self.span(value), self.this_is(value)),
            );
        }
        self.coerce(value, ty, Purpose::Argument)
    }

    pub(super) fn va_arg(&mut self, list: ExprId, ty: &TypeName, span: Span) -> ExprId {
        let tag = self.program.types.va_list_tag();
        let pointer = self.program.types.pointer(tag);
        let list = self.builtin_argument(list, pointer);
        let written = self.type_name(ty).unqualified();
        let written = self.require_complete(written, ty.span);
        if self.types().element(written).is_some() {
            return self.reject(
                Diagnostic::error("an argument is never an array")
                    .label(ty.span, "it arrives as a pointer"),
            );
        }
        let passed = self.types().promoted_argument(written);
        if self.types().size(passed) != self.types().size(written) {
            let title = format!(
                "`{}` passed through `...` arrives as `{}`",
                self.spell(written),
                self.spell(passed)
            );
            self.warn(title, ty.span, "ask for that type");
        }
        let argument = self.make(ExprKind::VaArg(list), passed, span);
        self.convert(argument, written)
    }
}
