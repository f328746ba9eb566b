//! Reads numbers and strings.
//!
//! A string's end is found first, then its escapes are decoded. An f-string becomes several tokens:
//! its text as `String`s, and the ordinary tokens of each field between `FieldStart` and `FieldEnd`.

use super::lexer::Lexer;
use super::token::{Kind, Payload};
use super::unsupported;
use crate::diagnostics::{Diagnostic, undecodable};

/// How the text between a string's quotes is read.
#[derive(Clone, Copy)]
struct Style {
    is_raw: bool,
    has_fields: bool,
    /// How many fields are open around the text: 1 in a format specification.
    depth: usize,
}

impl Lexer<'_> {
    pub fn number(&mut self) {
        let start = self.at;
        let radix = match self.rest().as_bytes() {
            [b'0', b'x' | b'X', ..] => 16,
            [b'0', b'o' | b'O', ..] => 8,
            [b'0', b'b' | b'B', ..] => 2,
            _ => 10,
        };
        self.at += if radix == 10 { 0 } else { 2 };
        let first_digit = self.at;
        let mut is_valid = self.digits(radix);
        let integer_end = self.at;
        if radix == 10 {
            is_valid &= self.fraction_and_exponent();
        }
        let digits = self.text[first_digit..self.at].replace('_', "");
        let is_float = self.at > integer_end;
        // `1if x else 2` is allowed, but `2x` is a mistake.
        let end = self.at;
        let suffix = self.take_while(unicode_ident::is_xid_continue);
        let span = self.span(start, self.at);
        if Kind::keyword(suffix).is_some() {
            self.at = end;
        } else if suffix.eq_ignore_ascii_case("j") {
            self.report(unsupported("complex numbers", span));
        } else if !suffix.is_empty() || !is_valid || digits.is_empty() {
            let hint = "a name cannot start with a digit, and a product needs its `*`";
            self.report(Diagnostic::error("invalid number").label(span, "here").hint(hint));
        }
        if is_float {
            return self.push(Kind::Float, start, Payload::Float(digits.parse().unwrap_or(0.0)));
        }
        let value = u64::from_str_radix(&digits, radix).unwrap_or(u64::MAX);
        if radix == 10 && value != 0 && digits.starts_with('0') {
            self.report(
                Diagnostic::error("an integer cannot start with 0")
                    .label(span, "an octal number starts with `0o`")
                    .fix("Remove the leading zeros", span, digits.trim_start_matches('0')),
            );
        }
        self.push(Kind::Int, start, Payload::Int(value));
    }

    /// Skips digits, and tells whether each underscore among them has a digit after it.
    fn digits(&mut self, radix: u32) -> bool {
        let digits = self.take_while(|character| character.is_digit(radix) || character == '_');
        !digits.ends_with('_') && !digits.contains("__")
    }

    fn fraction_and_exponent(&mut self) -> bool {
        let mut is_valid = true;
        if self.peek() == Some('.') {
            self.at += 1;
            is_valid = self.peek() != Some('_') && self.digits(10);
        }
        self.at += match self.rest().as_bytes() {
            [b'e' | b'E', b'0'..=b'9', ..] => 1,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
            _ => return is_valid,
        };
        self.digits(10) && is_valid
    }

    /// Reads a string whose opening quote is at the cursor, and whose prefix began at `start`.
    pub fn string(&mut self, start: usize, prefix: &str) {
        let rest = self.rest();
        let is_triple = rest.starts_with("\"\"\"") || rest.starts_with("'''");
        let quote = &rest[..if is_triple { 3 } else { 1 }];
        self.at += quote.len();
        let Some(length) = length_before(quote, self.rest()) else {
            return self.unterminated(start, quote);
        };
        if prefix.contains('b') {
            self.report(unsupported("bytes", self.span(start, self.at + length + quote.len())));
        }
        let style =
            Style { is_raw: prefix.contains('r'), has_fields: prefix.contains('f'), depth: 0 };
        // While the contents are read, the text ends at the closing quote.
        let (whole, end) = (self.text, self.at + length);
        self.text = &whole[..end];
        let mut contents = String::new();
        if style.has_fields {
            self.push(Kind::FormatStart, start, Payload::Nothing);
            self.text_and_fields(style);
        } else {
            contents = self.plain_text(style);
        }
        (self.text, self.at) = (whole, end + quote.len());
        if style.has_fields {
            self.push(Kind::FormatEnd, end, Payload::Nothing);
        } else {
            self.push_text(start, &contents);
        }
    }

    fn unterminated(&mut self, start: usize, quote: &str) {
        let opening = self.span(start, self.at);
        let line = self.take_while(|character| character != '\n');
        let mut error = Diagnostic::error("this string is never closed")
            .label(opening, format!("no matching {quote} follows"));
        if let Some((offset, curly)) = line.match_indices(['”', '“', '’', '‘']).next() {
            let at = opening.end as usize + offset;
            let span = self.span(at, at + curly.len());
            error = error.label(span, "a curly quote does not end a string");
            error = error.fix(format!("Replace it with {quote}"), span, quote);
        } else if quote.len() == 1 {
            error = error.hint("a string ends on the line where it starts, unless triple-quoted");
        }
        self.give_up(error);
    }

    fn push_text(&mut self, start: usize, text: &str) {
        let text = self.output.names.intern(text);
        self.push(Kind::String, start, Payload::Text(text));
    }

    /// Decodes characters up to the end, or up to a brace that opens or closes a field.
    fn plain_text(&mut self, style: Style) -> String {
        let mut text = String::new();
        while let Some(character) = self.peek() {
            let start = self.at;
            if style.has_fields && matches!(character, '{' | '}') {
                if style.depth > 0 || !self.rest()[1..].starts_with(character) {
                    break;
                }
                self.at += 1;
            }
            self.at += character.len_utf8();
            match character {
                '\\' if !style.is_raw => self.escape(start, &mut text),
                char::REPLACEMENT_CHARACTER => self.report(undecodable(self.span(start, self.at))),
                _ => text.push(character),
            }
        }
        text
    }

    fn escape(&mut self, start: usize, text: &mut String) {
        let letter = self.peek().unwrap_or(' ');
        if let Some(index) = "\\'\"abfnrtv\n".find(letter) {
            self.at += 1;
            return text.extend("\\'\"\x07\x08\x0c\n\r\t\x0b".chars().nth(index));
        }
        let (radix, wanted) = match letter {
            '0'..='7' => (8, 3),
            'x' => (16, 2),
            'u' => (16, 4),
            'U' => (16, 8),
            'N' => return self.report(unsupported("`\\N{…}`", self.span(start, self.at + 1))),
            _ => return text.push('\\'),
        };
        self.at += (radix == 16) as usize;
        let rest = self.rest();
        let length = rest.chars().take(wanted).take_while(|digit| digit.is_digit(radix)).count();
        self.at += length;
        let code = u32::from_str_radix(&rest[..length], radix).ok().and_then(char::from_u32);
        match code.filter(|_| radix == 8 || length == wanted) {
            Some(character) => text.push(character),
            None => self.report(
                Diagnostic::error(format!("invalid `\\{letter}` escape"))
                    .label(
                        self.span(start, self.at),
                        format!("{wanted} hex digits name a character"),
                    )
                    .hint("for a plain backslash, write `\\\\`"),
            ),
        }
    }

    fn text_and_fields(&mut self, style: Style) {
        while !self.has_given_up {
            let start = self.at;
            let text = self.plain_text(style);
            if !text.is_empty() {
                self.push_text(start, &text);
            }
            match self.peek() {
                Some('{') if style.depth < 2 => self.field(style),
                Some('{') => self.format_error("fields are nested too deeply in this f-string"),
                Some(_) if style.depth == 0 => self.format_error("a single `}` in an f-string"),
                _ => return,
            }
        }
    }

    /// field: "{" expression ["="] ["!" letter] [":" specification] "}"
    fn field(&mut self, style: Style) {
        let (start, first_token, depth) = (self.at, self.output.tokens.len(), self.open.len());
        self.at += 1;
        self.push(Kind::FieldStart, start, Payload::Nothing);
        while let Some(character) = self.peek().filter(|_| !self.has_given_up) {
            let is_comparison = self.rest().starts_with("!=") || self.rest().starts_with("==");
            if self.open.len() <= depth && "}:!=".contains(character) && !is_comparison {
                break;
            }
            self.token(character);
        }
        self.report_unclosed(depth);
        // `{x=}` equals `x={x!r}`, unless a conversion or a format follows.
        if self.peek() == Some('=') {
            self.at += 1;
            self.take_while(char::is_whitespace);
            self.push_text(start + 1, &self.text[start + 1..self.at]);
            self.output.tokens[first_token..].rotate_right(1);
            if self.peek() == Some('}') {
                self.push(Kind::Conversion, self.at, Payload::Int(b'r'.into()));
            }
        }
        match *self.rest().as_bytes() {
            [b'!', b'a', ..] => self.give_up(unsupported("`!a`", self.span(self.at, self.at + 2))),
            [b'!', letter @ (b'r' | b's'), ..] => {
                self.at += 2;
                self.push(Kind::Conversion, self.at - 2, Payload::Int(letter.into()));
            }
            _ => {}
        }
        if self.peek() == Some(':') {
            self.at += 1;
            self.push(Kind::Specification, self.at - 1, Payload::Nothing);
            self.text_and_fields(Style { depth: style.depth + 1, ..style });
        }
        if self.peek() != Some('}') {
            self.at = start;
            return self.format_error("this field of the f-string is never closed");
        }
        self.at += 1;
        self.push(Kind::FieldEnd, self.at - 1, Payload::Nothing);
    }

    fn format_error(&mut self, title: &str) {
        let hint = "write `{{` or `}}` for a plain brace, and the other kind of quote in a field";
        let span = self.span(self.at, self.at + 1);
        self.give_up(Diagnostic::error(title).label(span, "here").hint(hint));
    }
}

/// The length of a string's contents, if its closing quote comes in time.
fn length_before(quote: &str, text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while !bytes.get(at..)?.starts_with(quote.as_bytes()) {
        at += match bytes.get(at)? {
            b'\\' => 2,
            b'\n' if quote.len() == 1 => return None,
            _ => 1,
        };
    }
    Some(at)
}
