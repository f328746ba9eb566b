//! Explains a syntax error in a beginner's terms.
//!
//! The grammar only records the token at which it stopped and the set of tokens it could have
//! taken. Looking at the line around that token tells which usual mistake this is, or which feature
//! of full Python.

use super::indentation::prompt_error;
use super::token::{Kind, Token};
use super::unsupported;
use crate::diagnostics::{Diagnostic, Span};
use chumsky::DefaultExpected;
use chumsky::error::{Error, LabelError};
use chumsky::span::SimpleSpan;
use chumsky::util::MaybeRef;

pub struct SyntaxError {
    at: usize,
    /// One bit for each kind of token.
    expected: u128,
}

impl<'a> LabelError<'a, &'a [Kind], DefaultExpected<'a, Kind>> for SyntaxError {
    fn expected_found<All: IntoIterator<Item = DefaultExpected<'a, Kind>>>(
        expected: All,
        _found: Option<MaybeRef<'a, Kind>>,
        span: SimpleSpan,
    ) -> Self {
        let add = |bits, expected: DefaultExpected<Kind>| match expected {
            DefaultExpected::Token(kind) => bits | 1 << *kind as u8,
            _ => bits,
        };
        SyntaxError { at: span.start, expected: expected.into_iter().fold(0, add) }
    }
}

impl<'a> Error<'a, &'a [Kind]> for SyntaxError {
    fn merge(self, other: Self) -> Self {
        SyntaxError { at: self.at.max(other.at), expected: self.expected | other.expected }
    }
}

/// The line on which the parser stopped.
struct Scene<'a> {
    error: &'a SyntaxError,
    text: &'a str,
    found: Token,
    /// The token before `found`, or `found` itself at the start of the file.
    previous: Token,
    /// The logical line, without its `Newline`.
    line: &'a [Token],
}

pub fn explain(error: &SyntaxError, tokens: &[Token], text: &str) -> Diagnostic {
    let at = error.at.min(tokens.len() - 1);
    let is_layout =
        |token: &Token| matches!(token.kind, Kind::Newline | Kind::Indent | Kind::Dedent);
    // A missing block is the fault of the line above.
    let inside = if error.expects(Kind::Indent) { error.at - 1 } else { at };
    let start = tokens[..inside].iter().rposition(is_layout).map_or(0, |before| before + 1);
    let length = tokens[start..].iter().position(is_layout).unwrap_or(0).max(1);
    let (found, previous) = (tokens[at], tokens[at.saturating_sub(1)]);
    let scene = Scene { error, text, found, previous, line: &tokens[start..start + length] };
    (scene.indentation())
        .or_else(|| scene.missing_feature())
        .or_else(|| scene.usual_mistake())
        .unwrap_or_else(|| scene.unexpected_token())
}

impl SyntaxError {
    fn expects(&self, kind: Kind) -> bool {
        self.expected >> kind as u8 & 1 == 1
    }
}

impl Scene<'_> {
    fn spelling(&self, token: Token) -> &str {
        &self.text[token.span.range()]
    }

    fn indentation(&self) -> Option<Diagnostic> {
        if self.error.expects(Kind::Indent) {
            let header = self.line[0].span.to(self.line[self.line.len() - 1].span);
            let keyword = self.spelling(self.line[0]);
            let error = Diagnostic::error(format!("expected an indented block after `{keyword}`"))
                .label(header, "the lines that belong to this must be indented further")
                .hint("indent them by 4 spaces, or write `pass` for a block that does nothing");
            return Some(error);
        }
        (self.found.kind == Kind::Indent).then(|| {
            Diagnostic::error("unexpected indent")
                .label(self.found.span, "this line is indented, but no block starts above it")
                .hint("line it up with the line above; only a line that ends in `:` opens a block")
        })
    }

    fn missing_feature(&self) -> Option<Diagnostic> {
        let first = self.line[0];
        let is_header = self.line[self.line.len() - 1].kind == Kind::Colon;
        let in_parameters = first.kind == Kind::Def || self.previous.kind == Kind::Lambda;
        let feature = match self.found.kind {
            _ if is_header && self.spelling(first) == "match" => {
                return Some(unsupported("`match`", first.span).hint("use `if` and `elif`"));
            }
            Kind::Yield => "`yield`",
            Kind::With => "`with`",
            Kind::Async | Kind::Await => "`async` and `await`",
            Kind::At if first.kind == Kind::At => "decorators",
            Kind::At => "matrix multiplication (`@`)",
            Kind::Ellipsis => "`...` as a value",
            Kind::Star if first.kind == Kind::Except => "`except*`",
            Kind::Comma if in_parameters && self.previous.kind == Kind::Star => {
                "keyword-only parameters"
            }
            Kind::Slash if in_parameters => "positional-only parameters",
            Kind::DoubleStar if self.previous.kind != Kind::Newline => {
                "`**kwargs` and `**` unpacking"
            }
            Kind::Dot if first.kind == Kind::From => "relative imports",
            Kind::Assign if first.kind == Kind::Class && self.error.expects(Kind::RightParen) => {
                "metaclasses"
            }
            Kind::Lambda if self.previous.kind == Kind::Else => {
                "an unbracketed `lambda` after `else`"
            }
            _ => return None,
        };
        Some(unsupported(feature, self.found.span))
    }

    fn usual_mistake(&self) -> Option<Diagnostic> {
        let (first, found, previous) = (self.line[0], self.found, self.previous);
        let both = previous.span.to(found.span);
        let replace = |title: &str, span: Span, text: &str| {
            Diagnostic::error(title).label(span, format!("write `{}`", text.trim())).fix(
                format!("Replace it with `{}`", text.trim()),
                span,
                text,
            )
        };
        let is_condition = matches!(first.kind, Kind::If | Kind::Elif | Kind::While | Kind::Assert);
        let is_header = first.kind.category() == "keyword" && self.error.expects(Kind::Colon);
        Some(match (previous.kind, found.kind) {
            _ if self.text[first.span.start as usize..].starts_with(">>>") => {
                let line_start = self.text[..first.span.start as usize].rfind('\n');
                let start = line_start.map_or(0, |newline| newline + 1);
                prompt_error(self.text, Span::new(first.span.file, start..start), false)
            }
            (Kind::Else, Kind::If) => replace("Python spells `else if` as `elif`", both, "elif"),
            (Kind::Ampersand, Kind::Ampersand) => replace("Python has no `&&`", both, "and"),
            (Kind::Bar, Kind::Bar) => replace("Python has no `||`", both, "or"),
            (Kind::Less, Kind::Greater) => replace("Python 3 has no `<>`", both, "!="),
            (Kind::Plus | Kind::Minus, Kind::Newline)
                if let [.., before, _] = self.line
                    && before.kind == previous.kind =>
            {
                let sign = previous.kind.spelling();
                let span = before.span.to(previous.span);
                replace(&format!("Python has no `{sign}{sign}`"), span, &format!(" {sign}= 1"))
            }
            (_, Kind::Assign) if is_condition => {
                replace("`=` assigns, and a condition compares", found.span, "==")
            }
            (_, Kind::DoubleSlash) if first.kind == Kind::DoubleSlash => {
                replace("a comment starts with `#` in Python", found.span, "#")
            }
            (_, Kind::Newline) if is_header => Diagnostic::error(format!(
                "expected `:` at the end of this `{}`",
                self.spelling(first)
            ))
            .label(previous.span, "a colon must follow this")
            .fix("Add the colon", found.span, ":"),
            (Kind::Else, _) if first.kind == Kind::Else => {
                Diagnostic::error("expected `:` after `else`")
                    .label(found.span, "`else` takes no condition")
                    .hint("to test another condition, write `elif`")
            }
            (_, Kind::Elif | Kind::Else | Kind::Except | Kind::Finally)
                if first.kind == found.kind =>
            {
                let is_if = matches!(found.kind, Kind::Elif | Kind::Else);
                let opener = if is_if { "if" } else { "try" };
                Diagnostic::error(format!(
                    "this `{}` belongs to no `{opener}`",
                    self.spelling(found)
                ))
                .label(found.span, "no block that it can continue ends here")
                .hint(format!("indent it exactly as its `{opener}`, and what is between further"))
            }
            _ if self.spelling(previous) == "print" && previous.span == first.span => {
                let last = self.line[self.line.len() - 1].span;
                let gap = Span { end: found.span.start, ..first.span.after() };
                Diagnostic::error("missing parentheses in the call to `print`")
                    .label(first.span.to(last), "this is Python 2")
                    .fix("Add the parentheses", gap, "(")
                    .fix("", last.after(), ")")
            }
            _ => return None,
        })
    }

    fn unexpected_token(&self) -> Diagnostic {
        let expects = |kind| self.error.expects(kind);
        let closers = [Kind::RightParen, Kind::RightBracket, Kind::RightBrace, Kind::FieldEnd];
        let closer = closers.into_iter().find(|&kind| expects(kind));
        let others = [Kind::Newline, Kind::Else, Kind::In, Kind::Import, Kind::Colon];
        let wanted = match closer {
            _ if expects(Kind::Int) => "an expression".to_owned(),
            _ if expects(Kind::Identifier) => Kind::Identifier.description(),
            Some(closer) if expects(Kind::Comma) => format!("`,` or {}", closer.description()),
            _ => (closer.into_iter().chain(others).chain([Kind::LeftParen]))
                .find(|&kind| expects(kind))
                .map_or("something else".to_owned(), Kind::description),
        };
        let found = self.found.kind;
        let error = Diagnostic::error(format!("expected {wanted}, found {}", found.description()))
            .label(self.found.span, format!("expected {wanted}"));
        if found.category() == "keyword" && expects(Kind::Identifier) && !expects(Kind::Int) {
            return error
                .hint(format!("`{}` is a keyword, so it cannot be a name", found.spelling()));
        }
        error
    }
}

/// Tells the author of C who chose Python what has happened, in place of an error for each line.
pub fn hint_at_other_language(text: &str, diagnostics: &mut Vec<Diagnostic>) {
    let looks_like_c = |line: &str| {
        let line = line.trim();
        let starts = ["#include", "int main", "void main", "int ", "void ", "printf("];
        line.starts_with("#include")
            || line.starts_with("int main(")
            || starts.iter().any(|start| line.starts_with(start)) && line.ends_with([';', '{'])
    };
    if let Some(first) = diagnostics.first_mut().filter(|first| first.is_error())
        && text.lines().any(looks_like_c)
    {
        first.hint = Some("this looks like C: choose that language, or name the file `.c`".into());
        diagnostics.truncate(1);
    }
}
