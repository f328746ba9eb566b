//! What the standard headers declare, for programs that do not include them.
//!
//! The headers are the one source of libc's prototypes. An index of their words says which might
//! declare a name, and only those are compiled, each once, by a checker of their own.

use super::Checker;
use super::scope::Binding;
use crate::c::names::{Name, Scoped};
use crate::c::preprocess::{header_file, preprocess};
use crate::c::typed::FunctionId;
use crate::c::types::Type;
use crate::c::{Dialect, Options, parse::parse};
use crate::diagnostics::{Diagnostic, Span};
use crate::runtime;
use crate::views::Inspection;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Library {
    /// The headers whose text has each word.
    index: FxHashMap<&'static str, Vec<&'static str>>,
    compiled: FxHashMap<&'static str, Header>,
}

struct Header {
    bindings: Scoped<(Binding, Span)>,
    macros: FxHashSet<Name>,
}

impl Library {
    fn mentioning(&mut self, word: &str) -> Vec<&'static str> {
        if self.index.is_empty() {
            for (header, text) in runtime::headers() {
                let code = text.lines().filter(|line| !line.starts_with("//"));
                let words = code.flat_map(|line| {
                    line.split(|letter: char| letter != '_' && !letter.is_ascii_alphanumeric())
                });
                for word in words.filter(|word| !word.is_empty()) {
                    let headers = self.index.entry(word).or_default();
                    if headers.last() != Some(&header) {
                        headers.push(header);
                    }
                }
            }
        }
        let mut headers = self.index.get(word).cloned().unwrap_or_default();
        // Of several that will do, the best known makes the best advice.
        headers.sort_by_key(|&header| header != "stdio.h");
        headers
    }
}

impl Checker<'_> {
    /// The standard header that declares a name, or defines it as a macro.
    pub(super) fn header_declaring(&mut self, name: Name) -> Option<&'static str> {
        self.library.mentioning(&self.names[name]).into_iter().find(|header| {
            let header = self.compiled_header(header);
            header.bindings.get(name).is_some() || header.macros.contains(&name)
        })
    }

    /// libc's function or variable with this name.
    pub(super) fn library_binding(&mut self, name: Name) -> Option<Binding> {
        let header = self.header_declaring(name)?;
        let (binding, _) = self.compiled_header(header).bindings.get(name)?;
        matches!(binding, Binding::Function(_) | Binding::Variable(_)).then_some(binding)
    }

    fn compiled_header(&mut self, name: &'static str) -> &Header {
        if !self.library.compiled.contains_key(name) {
            let file = header_file(self.files, name).expect("the index lists real headers");
            let options = Options { dialect: Dialect::C, ..self.options };
            let (inspection, ignored) = (&mut Inspection::default(), &mut Vec::new());
            let preprocessed = preprocess(self.files, file, options.dialect, self.names, ignored);
            let ast = parse(&preprocessed.tokens, options.dialect, self.names, ignored);
            let program = std::mem::take(&mut self.program);
            let mut checker =
                Checker::new(&ast, options, self.files, self.names, inspection, ignored, program);
            checker.translation_unit();
            self.program = checker.program;
            self.library
                .compiled
                .insert(name, Header { bindings: checker.bindings, macros: preprocessed.macros });
        }
        &self.library.compiled[name]
    }

    pub(super) fn suggest_include(
        &self,
        problem: Diagnostic,
        header: &str,
        span: Span,
    ) -> Diagnostic {
        let line = format!("#include <{header}>");
        let top = Span { start: 0, end: 0, ..span };
        problem.hint(format!("add `{line}`")).fix(format!("Add {line}"), top, line + "\n")
    }

    /// libc never throws, whoever declared it, so calls to it need no test and no landing pad.
    pub(super) fn mark_library_functions(&mut self) {
        for id in self.program.functions.keys() {
            let function = &self.program.functions[id];
            if self.mentioned.contains(&Binding::Function(id))
                && !function.is_defined
                && !function.attributes.nounwind
                && let Some(Binding::Function(real)) = self.library_binding(function.name)
                && self.look_alike(id, real)
            {
                self.program.functions[id].attributes = self.program.functions[real].attributes;
            }
        }
    }

    /// A `remove` with other parameters than libc's is the program's own, from another file.
    fn look_alike(&self, own: FunctionId, real: FunctionId) -> bool {
        let signature = |id: FunctionId| self.types().signature(self.program.functions[id].ty);
        let pointers = |types: &[Type]| {
            types.iter().map(|&ty| self.types().is_pointer(ty)).collect::<Vec<_>>()
        };
        signature(own).zip(signature(real)).is_some_and(|(own, real)| {
            !own.is_prototype || pointers(&own.parameters) == pointers(&real.parameters)
        })
    }
}
