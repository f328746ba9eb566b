//! Compares the format of a `printf` or `scanf` call with its arguments.

use super::Checker;
use crate::c::typed::{Constant, ExprId, ExprKind, FunctionId};
use crate::c::types::{Integer, Type};
use crate::diagnostics::{Diagnostic, Span};

/// One `%…` of a format.
struct Conversion {
    text: String,
    /// How many `*` it has.
    stars: usize,
    length: String,
    /// `None` where the format ends too soon.
    letter: Option<char>,
}

/// What a conversion prints or reads.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Integer { bytes: u64 },
    Float { bytes: u64 },
    Text,
    Pointer,
}

fn conversions(format: &str) -> Vec<Conversion> {
    let mut list = Vec::new();
    let mut rest = format;
    while let Some((_, after)) = rest.split_once('%') {
        let at_length = after
            .trim_start_matches(|flag: char| flag.is_ascii_digit() || "-+ #'.*$".contains(flag));
        let at_letter = at_length.trim_start_matches(['h', 'l', 'j', 'z', 't', 'L']);
        let letter = at_letter.chars().next();
        rest = &at_letter[letter.map_or(0, char::len_utf8)..];
        if letter == Some('[') {
            // A `]` that comes first belongs to the set.
            let set = rest.strip_prefix('^').unwrap_or(rest);
            rest =
                set.strip_prefix(']').unwrap_or(set).split_once(']').map_or("", |(_, after)| after);
        }
        let flags = &after[..after.len() - at_length.len()];
        list.push(Conversion {
            text: format!("%{}", after[..after.len() - rest.len()].escape_debug()),
            stars: flags.matches('*').count(),
            length: at_length[..at_length.len() - at_letter.len()].to_owned(),
            letter,
        });
    }
    list.retain(|conversion| conversion.letter != Some('%'));
    list
}

impl Conversion {
    fn wanted(&self, is_scan: bool) -> Option<Wanted> {
        Some(match (self.letter?, &*self.length) {
            ('d' | 'i' | 'u' | 'o' | 'x' | 'X' | 'b', length) => Wanted::Integer {
                bytes: match length {
                    "hh" if is_scan => 1,
                    "h" if is_scan => 2,
                    "" | "h" | "hh" => 4,
                    _ => 8,
                },
            },
            ('f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A', length) => {
                Wanted::Float { bytes: if is_scan && length.is_empty() { 4 } else { 8 } }
            }
            ('c', _) if !is_scan => Wanted::Integer { bytes: 4 },
            ('s' | 'c', _) => Wanted::Text,
            ('[', _) if is_scan => Wanted::Text,
            ('p' | 'n', _) => Wanted::Pointer,
            _ => return None,
        })
    }
}

impl Checker<'_> {
    /// `fixed` is how many arguments come before the `...`; the format is the last of them.
    pub(super) fn check_format(
        &mut self,
        function: FunctionId,
        fixed: usize,
        arguments: &[ExprId],
        span: Span,
    ) {
        let function = &self.program.functions[function];
        let is_scan = match &self.names[function.name] {
            _ if self.defined_in_file.contains_key(&function.name) => return,
            "printf" | "fprintf" | "sprintf" | "snprintf" | "asprintf" => false,
            "scanf" | "fscanf" | "sscanf" => true,
            _ => return,
        };
        let Some(&format) = arguments.get(fixed.wrapping_sub(1)) else { return };
        let Some(Constant::Address(literal, 0)) = self.program.exprs[format].constant else {
            return;
        };
        let ExprKind::String(bytes) = &self.program.exprs[literal].kind else { return };
        let format = self.span(format);
        let mut arguments = arguments[fixed..].iter().copied();
        for conversion in conversions(&String::from_utf8_lossy(bytes)) {
            let text = &conversion.text;
            if conversion.length == "L"
                && matches!(conversion.wanted(is_scan), Some(Wanted::Float { .. }))
            {
                return self.report(
                    crate::c::literal::long_double(format).hint(format!("`{text}` is for one")),
                );
            }
            let Some(wanted) = conversion.wanted(is_scan).filter(|_| !text.contains('$')) else {
                let warning = Diagnostic::warning(format!("`{text}` is not a conversion"))
                    .label(format, "in this format");
                return self.report(warning.hint("a percent sign is written `%%`"));
            };
            if is_scan && conversion.stars > 0 {
                continue;
            }
            for wanted in
                std::iter::repeat_n(Wanted::Integer { bytes: 4 }, conversion.stars).chain([wanted])
            {
                let Some(argument) = arguments.next() else {
                    return self.warn(
                        format!("`{text}` has no argument"),
                        span,
                        "the format needs more than this call gives",
                    );
                };
                self.check_format_argument(text, wanted, argument, is_scan);
            }
        }
        if let Some(extra) = arguments.next() {
            self.warn(
                "the format does not use this argument",
                self.span(extra),
                "no `%` is left for it",
            );
        }
    }

    fn check_format_argument(
        &mut self,
        text: &str,
        wanted: Wanted,
        argument: ExprId,
        is_scan: bool,
    ) {
        let (ty, span, types) = (self.ty(argument), self.span(argument), self.types());
        let written = match self.program.exprs[argument].kind {
            ExprKind::Convert(unpromoted) if self.span(unpromoted) == span => self.ty(unpromoted),
            _ => ty,
        };
        if ty.is_error() {
            return;
        }
        if is_scan && !types.is_pointer(ty) {
            let warning = Diagnostic::warning(format!("`{text}` needs an address to store into"))
                .label(span, format!("this passes the `{}` itself", self.spell(written)))
                .hint("put `&` before the variable");
            return self.report(warning.fix("Add &", Span { end: span.start, ..span }, "&"));
        }
        let target = types.pointee(ty).map(Type::unqualified);
        let subject = if is_scan { target.unwrap_or(ty) } else { ty };
        let (fits, description) = match wanted {
            Wanted::Integer { bytes } => {
                let names = ["char", "short", "int", "long"];
                (
                    types.is_integer(subject) && types.size(subject) == Some(bytes),
                    names[bytes.ilog2() as usize],
                )
            }
            Wanted::Float { bytes } => (
                subject.is_floating() && types.size(subject) == Some(bytes),
                if bytes == 4 { "float" } else { "double" },
            ),
            Wanted::Text => (
                target.is_some_and(|target| types.is_character(target) || target.is_void()),
                "char *",
            ),
            Wanted::Pointer => (target.is_some(), "void *"),
        };
        if fits {
            return;
        }
        let star = if is_scan && wanted != Wanted::Text { " *" } else { "" };
        let warning = Diagnostic::warning(format!("`{text}` expects `{description}{star}`"))
            .label(span, format!("this has type `{}`", self.spell(written)));
        let better = match (types.integer(subject), is_scan) {
            (Some(_), _) if types.is_character(if is_scan { subject } else { written }) => "%c",
            (Some(Integer::Short), _) => "%hd",
            (Some(Integer::Int), _) => "%d",
            (Some(Integer::UnsignedInt), _) => "%u",
            (Some(Integer::Long), _) => "%ld",
            (Some(Integer::UnsignedLong), _) => "%lu",
            (Some(Integer::LongLong), _) => "%lld",
            (Some(Integer::UnsignedLongLong), _) => "%llu",
            (_, true) if subject == Type::DOUBLE => "%lf",
            _ if subject.is_floating() => "%f",
            (_, false) if target == Some(Type::CHAR) => "%s",
            (_, false) if target.is_some() => "%p",
            _ => return self.report(warning),
        };
        self.report(warning.hint(format!("for this type, use `{better}`")));
    }
}
