//! The values of number, character and string tokens.

use super::types::Integer;
use crate::diagnostics::{Diagnostic, Span, undecodable};

#[derive(Clone, Copy)]
pub enum Number {
    Integer(i64, Integer),
    Float(f32),
    Double(f64),
}

pub fn number(text: &str, span: Span) -> Result<Number, Diagnostic> {
    let lower = text.to_ascii_lowercase();
    let (radix, digits) = match lower.as_bytes() {
        [b'0', b'x', ..] => (16, &lower[2..]),
        [b'0', b'b', ..] => (2, &lower[2..]),
        [b'0', ..] => (8, &lower[..]),
        _ => (10, &lower[..]),
    };
    let invalid = |reason: &str| {
        Diagnostic::error(format!("`{text}` is not a valid number")).label(span, reason)
    };
    if digits.contains(['.', if radix == 16 { 'p' } else { 'e' }]) && radix != 2 {
        if digits.strip_suffix('l').is_some_and(|rest| float(rest, radix).is_some()) {
            return Err(long_double(span).hint("remove the `L` to get a `double`"));
        }
        return float(digits, radix)
            .ok_or_else(|| invalid("expected something like `1.5` or `2e-3`"));
    }

    let digits_end = digits.find(|digit: char| !digit.is_digit(radix.max(10)));
    let (digits, suffix) = digits.split_at(digits_end.unwrap_or(digits.len()));
    let has_mixed_case = text.contains("lL") || text.contains("Ll");
    let is_suffix = matches!(suffix, "" | "u" | "l" | "ul" | "lu" | "ll" | "ull" | "llu");
    if digits.is_empty() || has_mixed_case || !is_suffix {
        return Err(invalid("a name cannot start with a digit, and this is no suffix of C's"));
    }
    if !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(invalid(match radix {
            8 => "a number that starts with 0 is octal, with the digits 0 to 7",
            _ => "binary has only the digits 0 and 1",
        }));
    }
    let value = u64::from_str_radix(digits, radix).map_err(|_| {
        Diagnostic::error("this number is too large").label(span, "integers have at most 64 bits")
    })?;
    Ok(Number::Integer(value as i64, integer_type(value, radix, suffix)))
}

pub fn long_double(span: Span) -> Diagnostic {
    Diagnostic::error("`long double` is not supported").label(span, "the widest type is `double`")
}

/// The first type that the suffix allows and the value fits. Only a decimal prefers to stay signed.
fn integer_type(value: u64, radix: u32, suffix: &str) -> Integer {
    use Integer::*;
    let candidates = [Int, UnsignedInt, Long, UnsignedLong, LongLong, UnsignedLongLong];
    let is_unsigned = suffix.contains('u');
    let fits = |ty: &Integer| {
        let is_allowed = if ty.is_signed() { !is_unsigned } else { is_unsigned || radix != 10 };
        is_allowed && value <= u64::MAX >> (64 - ty.bits() + u32::from(ty.is_signed()))
    };
    candidates.into_iter().skip(2 * suffix.matches('l').count()).find(fits).unwrap_or(UnsignedLong)
}

fn float(text: &str, radix: u32) -> Option<Number> {
    Some(match (text.strip_suffix('f'), radix) {
        (Some(text), 16) => Number::Float(hexadecimal_float(text)? as f32),
        (None, 16) => Number::Double(hexadecimal_float(text)?),
        (Some(text), _) => Number::Float(text.parse().ok()?),
        (None, _) => Number::Double(text.parse().ok()?),
    })
}

/// Reads `1.8p3`, which is 1.5 × 2³.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut mantissa = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // A digit that does not fit still decides which way a tie is rounded.
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    let has_digits = whole.len() + fraction.len() > 0;
    has_digits.then(|| libm::ldexp(mantissa as f64, exponent.clamp(-5000, 5000) as i32))
}

/// The value of a character constant, which is an `int`.
pub fn character(text: &str, span: Span, diagnostics: &mut Vec<Diagnostic>) -> i64 {
    let reported = diagnostics.len();
    let bytes = quoted(text, span, diagnostics);
    if let [byte] = bytes[..] {
        return (byte as i8).into();
    }
    if diagnostics.len() == reported {
        diagnostics.push(if bytes.is_empty() {
            Diagnostic::error("empty character constant")
                .label(span, "single quotes hold exactly one character")
                .hint(r"a space is `' '`, and the end of a string is `'\0'`")
        } else {
            Diagnostic::warning("this character constant holds more than one byte")
                .label(span, format!("{} bytes, where a `char` has one", bytes.len()))
                .hint("text, and any letter beyond ASCII, goes in double quotes")
        });
    }
    bytes.iter().fold(0i32, |value, &byte| value << 8 | i32::from(byte)).into()
}

/// The bytes between a token's quotes, with escapes replaced.
pub fn quoted(text: &str, span: Span, diagnostics: &mut Vec<Diagnostic>) -> Vec<u8> {
    let text = text.strip_prefix("u8").unwrap_or(text);
    let Some(inside) = text.strip_prefix(['"', '\'']) else {
        let error = Diagnostic::error("wide characters and strings are not supported");
        diagnostics.push(error.label(span, "remove the prefix: ordinary strings hold UTF-8"));
        return Vec::new();
    };
    if inside.contains(char::REPLACEMENT_CHARACTER) {
        diagnostics.push(undecodable(span));
    }
    let mut rest = &inside[..inside.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    let mut first_problem = None;
    while let Some((plain, after_backslash)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        rest = after_backslash;
        if let Err(problem) = escape(&mut rest, &mut bytes, span) {
            first_problem.get_or_insert(problem);
        }
    }
    diagnostics.extend(first_problem);
    bytes.extend(rest.bytes());
    bytes
}

/// Moves the escape at the start of `rest` into `bytes`.
fn escape(rest: &mut &str, bytes: &mut Vec<u8>, span: Span) -> Result<(), Diagnostic> {
    let Some(letter) = rest.chars().next() else { return Ok(()) };
    if !letter.is_digit(8) {
        *rest = &rest[letter.len_utf8()..];
    }
    let (radix, most_digits) = match letter {
        '0'..='7' => (8, 3),
        'x' => (16, usize::MAX),
        'u' => (16, 4),
        'U' => (16, 8),
        _ => {
            let known =
                "abtnvfre\\'\"?".find(letter).map(|at| b"\x07\x08\t\n\x0b\x0c\r\x1b\\'\"?"[at]);
            bytes.extend(known.map_or(letter, char::from).encode_utf8(&mut [0; 4]).bytes());
            return known.map(drop).ok_or_else(|| {
                Diagnostic::warning(format!("unknown escape `\\{letter}`"))
                    .label(span, format!("it stands for a plain `{letter}`"))
                    .hint(r"a backslash is written `\\`")
            });
        }
    };
    let count = rest.chars().take(most_digits).take_while(|digit| digit.is_digit(radix)).count();
    let (digits, after) = rest.split_at(count);
    *rest = after;
    let invalid = || {
        Diagnostic::error(format!("invalid `\\{letter}` escape"))
            .label(span, "its hexadecimal digits are missing or name no character")
            .hint(r"a backslash is written `\\`")
    };
    if letter == 'u' || letter == 'U' {
        let code = u32::from_str_radix(digits, radix).ok().filter(|_| count == most_digits);
        let character = code.and_then(char::from_u32).ok_or_else(invalid)?;
        bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
        return Ok(());
    }
    let last_byte = &digits[if radix == 16 { count.saturating_sub(2) } else { 0 }..];
    bytes.push(u16::from_str_radix(last_byte, radix).map_err(|_| invalid())? as u8);
    u8::from_str_radix(digits, radix).map(drop).map_err(|_| {
        Diagnostic::warning("this escape does not fit in a byte")
            .label(span, "only its low 8 bits count")
    })
}
