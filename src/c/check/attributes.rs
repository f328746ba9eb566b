//! `__attribute__((…))` and `_Alignas`.
//!
//! A few are obeyed. Those that would change a program's meaning and are not are refused by name,
//! and the rest, which only advise a compiler, are ignored.

use super::Checker;
use super::scope::Binding;
use crate::c::ast::{self, Attribute, ExprKind, Identifier};
use crate::c::typed::FunctionId;
use crate::diagnostics::Span;
use crate::ir;

const LARGEST_ALIGNMENT: i64 = 4096;
const REFUSED: [&str; 9] = [
    "constructor",
    "destructor",
    "alias",
    "weak",
    "ifunc",
    "vector_size",
    "mode",
    "transparent_union",
    "scalar_storage_order",
];

#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub function: ir::Attributes,
    pub cleanup: Option<(FunctionId, Span)>,
    pub is_packed: bool,
    pub align: Option<u64>,
}

impl Checker<'_> {
    pub(super) fn read_attributes(&mut self, list: &[Attribute], into: &mut Attributes) {
        // A program's promises are not relied on where a broken one would go unnoticed.
        let is_trusted = self.options.is_runtime;
        for Attribute { name, arguments } in list {
            let text = self.names.shared(name.name);
            match (text.trim_matches('_'), &arguments[..]) {
                ("noreturn" | "Noreturn", _) => into.function.noreturn = true,
                ("noinline", _) => into.function.noinline = true,
                ("always_inline", _) => into.function.always_inline = true,
                ("cold", _) => into.function.cold = true,
                ("nothrow", _) => into.function.nounwind = is_trusted,
                ("pure" | "const", _) => into.function.leaves_memory = is_trusted,
                ("packed", _) => into.is_packed = true,
                ("aligned", []) => into.align = into.align.max(Some(16)),
                ("aligned", &[bytes, ..]) => into.align = into.align.max(self.alignment(bytes)),
                ("cleanup", _) => into.cleanup = self.cleanup_function(arguments, name.span),
                (refused, _) if REFUSED.contains(&refused) => {
                    self.error(
                        format!("the attribute `{refused}` is not supported"),
                        name.span,
                        "used here",
                    );
                }
                _ => {}
            }
        }
    }

    pub(super) fn alignment(&mut self, bytes: ast::ExprId) -> Option<u64> {
        let value = self.integer_constant(bytes, "an alignment").filter(|&value| value != 0)?;
        if value.count_ones() != 1 || !(1..=LARGEST_ALIGNMENT).contains(&value) {
            let label = format!("expected a power of two up to {LARGEST_ALIGNMENT}");
            self.error("invalid alignment", self.ast.exprs[bytes].span, label);
            return None;
        }
        Some(value as u64)
    }

    fn cleanup_function(
        &mut self,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> Option<(FunctionId, Span)> {
        if let &[argument] = arguments
            && let ast::Expr { kind: ExprKind::Name(name), span, .. } = self.ast.exprs[argument]
        {
            let binding =
                self.lookup(Identifier { name, span }).or_else(|| self.library_binding(name));
            if let Some(Binding::Function(function)) = binding {
                self.mentioned.insert(Binding::Function(function));
                return Some((function, span));
            }
        }
        self.error(
            "`cleanup` needs the name of a declared function",
            span,
            "as in `cleanup(release)`",
        );
        None
    }
}
