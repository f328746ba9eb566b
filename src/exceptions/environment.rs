//! Describes the compile-time environment at a statement: what a throw or a return there would do.

use super::Emitter;
use super::scopes::ScopeKind;
use crate::diagnostics::Span;
use crate::ir::Scheme;
use crate::views::{Annotation, AnnotationKind};

impl Emitter<'_> {
    /// Front ends call this as they start each statement.
    pub fn statement(&mut self, span: Span) {
        self.at(span);
        if self.options.records_environments {
            let text = self.describe_environment();
            self.environments.push(Annotation { kind: AnnotationKind::Environment, span, text });
        }
    }

    fn describe_environment(&self) -> String {
        let (mut try_depth, mut finally_labels, mut is_in_finally) = (0, Vec::new(), false);
        for scope in self.chain(self.innermost) {
            match scope.kind {
                ScopeKind::Try(_) => try_depth += 1,
                ScopeKind::Guarded(_) => finally_labels.push(&*scope.label),
                ScopeKind::InFinally(_) => is_in_finally = true,
                _ => {}
            }
        }
        let prefix = if self.module.scheme == Scheme::Tables { "lpad_" } else { "" };
        let catch_label = match self.interceptor() {
            Some(scope) => format!("{prefix}{}", self.scopes[scope].label),
            None => "none (an exception leaves the function)".to_owned(),
        };
        format!(
            "try depth: {try_depth}\ncatch label: {catch_label}\nfinally labels: [{}]\nin finally: {}",
            finally_labels.join(", "),
            if is_in_finally { "yes" } else { "no" },
        )
    }
}
