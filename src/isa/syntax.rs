//! The free-form syntax of an `I` line or of a pattern's alternative.

use super::{ConstantKind, Piece, leading_word};
use crate::diagnostics::{Diagnostic, stray_character};

#[derive(Clone, Copy, Debug)]
pub(super) enum Element<'a> {
    Space,
    Literal(&'a str),
    /// `variable=.Pname`
    Pattern {
        variable: Piece<'a>,
        pattern: Piece<'a>,
    },
    /// `variable=.C`
    Number {
        variable: Piece<'a>,
    },
    /// `.I=.C`, `.I=.S`, `.I=.O` or `.I=.Q`, and the same with `.J`
    Constant {
        kind: ConstantKind,
        slot: usize,
        target: Piece<'a>,
    },
}

/// syntax = { space | word | punctuation | word "=." word }
pub(super) fn parse(mut rest: Piece<'_>) -> Result<Vec<Element<'_>>, Diagnostic> {
    const LONGEST_SYNTAX: usize = 1000;
    if rest.text.len() > LONGEST_SYNTAX {
        let label = format!("the limit is {LONGEST_SYNTAX} bytes");
        return Err(rest.error("this syntax is too long", label));
    }
    let mut elements = Vec::with_capacity(8);
    let mut unclosed_brackets = 0;
    while let Some(first) = rest.text.chars().next() {
        let word = rest.take(leading_word(rest.text).len().max(first.len_utf8()));
        rest = rest.skip(word.text.len());
        if first.is_ascii_whitespace() {
            elements.push(Element::Space);
            continue;
        }
        if !first.is_ascii_graphic() && !super::is_name_character(first) {
            return Err(stray_character(first, word.span()));
        }
        if rest.text.starts_with("=.") {
            let source = rest.skip(1).take(leading_word(&rest.text[1..]).len());
            rest = rest.skip(1 + source.text.len());
            elements.push(operand(word, source)?);
        } else {
            elements.push(Element::Literal(word.text));
        }
        // A `[` that is never closed takes its `]` after the element that follows it.
        if first == '[' && !rest.text.contains(']') {
            unclosed_brackets += 1;
        } else {
            elements.extend((0..unclosed_brackets).map(|_| Element::Literal("]")));
            unclosed_brackets = 0;
        }
    }
    Ok(elements)
}

fn operand<'a>(target: Piece<'a>, source: Piece<'a>) -> Result<Element<'a>, Diagnostic> {
    if let Some(slot) = [".I", ".J"].iter().position(|&name| name == target.text) {
        let kind = match source.text {
            ".C" => ConstantKind::Word,
            ".S" => ConstantKind::Signed,
            ".O" => ConstantKind::Address,
            ".Q" => ConstantKind::Quad,
            _ => return Err(source.error("unknown kind of constant", "expected .C, .S, .O or .Q")),
        };
        return Ok(Element::Constant { kind, slot, target });
    }
    let variable = target.name()?;
    match source.strip_prefix(".P") {
        Some(pattern) => Ok(Element::Pattern { variable, pattern: pattern.name()? }),
        None if source.text == ".C" => Ok(Element::Number { variable }),
        None => Err(source.error("unknown kind of operand", "expected .Pname or .C")),
    }
}
