//! Reads names, signs and strings off the front of a line. Each function that takes something also
//! takes the blanks after it, so `rest` always starts at a token.

use crate::diagnostics::{Diagnostic, Span, stray_character, undecodable};
use crate::isa::{Isa, Piece, is_name_character, leading_word};
use std::borrow::Cow;

/// How to write `name` so that the assembler takes it for a symbol, whatever it is.
pub fn spell<'a>(isa: &Isa, name: &'a str) -> Cow<'a, str> {
    if !starts_name(name) || leading_word(name) != name {
        let escape = |byte: u8| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
            _ => format!("\\x{byte:02x}"),
        };
        format!("@\"{}\"", name.bytes().map(escape).collect::<String>()).into()
    } else if name == "$" || name.eq_ignore_ascii_case("EQU") || isa.is_reserved(name) {
        format!("@{name}").into()
    } else {
        name.into()
    }
}

fn starts_name(text: &str) -> bool {
    text.starts_with(|first: char| is_name_character(first) && !first.is_ascii_digit())
}

pub(super) fn at_end(rest: Piece) -> bool {
    matches!(rest.text.as_bytes().first(), None | Some(b';'))
}

/// Takes `length` bytes, and returns them.
pub(super) fn advance<'a>(rest: &mut Piece<'a>, length: usize) -> Piece<'a> {
    let taken = rest.take(length);
    *rest = rest.skip(length).trim_start();
    taken
}

/// Takes a sign, or a whole word in any case, if it is next.
pub(super) fn eat(rest: &mut Piece, token: &str) -> bool {
    let found = rest.text.get(..token.len()).is_some_and(|start| start.eq_ignore_ascii_case(token))
        && !(token.ends_with(is_name_character)
            && rest.text[token.len()..].starts_with(is_name_character));
    if found {
        advance(rest, token.len());
    }
    found
}

/// The word or the single character that is next; nothing at the end of the line.
pub(super) fn next_token(rest: Piece) -> Piece {
    let first = rest.text.chars().next().filter(|_| !at_end(rest));
    rest.take(leading_word(rest.text).len().max(first.map_or(0, char::len_utf8)))
}

/// The error for a character that no statement can hold, if one is next.
pub(super) fn stray(rest: Piece) -> Option<Diagnostic> {
    let first = rest.text.chars().next()?;
    let is_stray = !first.is_ascii_graphic() && !is_name_character(first);
    is_stray.then(|| stray_character(first, next_token(rest).span()))
}

pub(super) fn expected(what: &str, rest: Piece) -> Diagnostic {
    let label = if at_end(rest) { "the line ends here" } else { "found this" };
    stray(rest).unwrap_or_else(|| next_token(rest).error(format!("expected {what}"), label))
}

pub(super) fn expect_end(rest: Piece) -> Result<(), Diagnostic> {
    if at_end(rest) {
        return Ok(());
    }
    let error = expected("the end of the line", rest);
    let is_comment = rest.text.starts_with(['#', '/']);
    Err(if is_comment { error.hint("a comment starts with `;`") } else { error })
}

pub(super) type Name<'a> = (Cow<'a, str>, Span);

/// name = word | "@" word | "@" string
pub(super) fn name<'a>(rest: &mut Piece<'a>) -> Result<Option<Name<'a>>, Diagnostic> {
    if rest.text.starts_with("@\"") {
        let at = advance(rest, 1).span();
        let (bytes, span) = quoted(rest)?;
        let name = String::from_utf8(bytes).map_err(|_| undecodable(span))?;
        return Ok(Some((name.into(), at.to(span))));
    }
    let prefix = usize::from(rest.text.starts_with('@'));
    let word = leading_word(&rest.text[prefix..]);
    Ok(starts_name(word).then(|| (word.into(), advance(rest, prefix + word.len()).span())))
}

pub(super) fn required_name<'a>(rest: &mut Piece<'a>) -> Result<Name<'a>, Diagnostic> {
    name(rest)?.ok_or_else(|| expected("a name", *rest))
}

/// Takes text between quotes, of the kind that `rest` starts with.
pub(super) fn quoted(rest: &mut Piece) -> Result<(Vec<u8>, Span), Diagnostic> {
    let quote = rest.take(1);
    let mut inside = rest.skip(1);
    let mut bytes = Vec::new();
    while !inside.text.starts_with(quote.text) {
        let length = match inside.text.chars().next() {
            None => {
                return Err(quote.error("this quote is never closed", "it must close on its line"));
            }
            Some('\\') => {
                let (byte, length) = escape(inside)?;
                bytes.push(byte);
                length
            }
            Some(character @ char::REPLACEMENT_CHARACTER) => {
                return Err(undecodable(inside.take(character.len_utf8()).span()));
            }
            Some(character) => {
                bytes.extend(inside.take(character.len_utf8()).text.bytes());
                character.len_utf8()
            }
        };
        inside = inside.skip(length);
    }
    Ok((bytes, advance(rest, inside.start + 1 - quote.start).span()))
}

/// The byte that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: Piece) -> Result<(u8, usize), Diagnostic> {
    let unknown = || {
        let label = r#"the escapes are \n \t \r \0 \a \b \f \v \e \\ \" \' and \xHH"#;
        text.take(1).error("unknown escape", label)
    };
    let byte = match *text.text.as_bytes().get(1).ok_or_else(unknown)? {
        b'x' => {
            let digits = text.text.get(2..4).filter(|digits| !digits.starts_with('+'));
            let byte = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
            return Ok((byte.ok_or_else(unknown)?, 4));
        }
        b'n' => b'\n',
        b't' => b'\t',
        b'r' => b'\r',
        b'0' => 0,
        b'a' => 7,
        b'b' => 8,
        b'v' => 11,
        b'f' => 12,
        b'e' => 27,
        byte @ (b'\\' | b'"' | b'\'') => byte,
        _ => return Err(unknown()),
    };
    Ok((byte, 2))
}
