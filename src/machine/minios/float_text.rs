//! Floating-point numbers to text and back, as `printf`, `strtod` and Python's `repr` have them.
//!
//! Rust's library does the exact decimal conversions. This file arranges their digits, and does the
//! hexadecimal forms.

/// No double has a digit other than 0 this far along.
const EXACT_DIGITS: usize = 1100;
const FRACTION_BITS: u32 = 52;

/// `digits`, then `zeros` zeros, then `exponent`. A huge precision thus costs no memory.
#[derive(Default)]
pub(super) struct Text {
    digits: String,
    zeros: usize,
    exponent: String,
}

impl Text {
    pub fn length(&self) -> u64 {
        (self.digits.len() + self.exponent.len()) as u64 + self.zeros as u64
    }

    pub fn copy_to(&self, buffer: &mut [u8]) {
        let zeros = std::iter::repeat_n(b'0', self.zeros);
        for (place, byte) in
            buffer.iter_mut().zip(self.digits.bytes().chain(zeros).chain(self.exponent.bytes()))
        {
            *place = byte;
        }
    }

    fn trimmed(mut self) -> Text {
        if self.digits.contains('.') {
            self.digits.truncate(self.digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        Text { zeros: 0, ..self }
    }
}

pub(super) fn format(
    value: f64,
    conversion: u8,
    precision: Option<usize>,
    alternate: bool,
) -> Text {
    let (size, digits) = (value.abs(), precision.unwrap_or(6));
    let mut text = match conversion.to_ascii_lowercase() {
        _ if !value.is_finite() => {
            Text { digits: if value.is_nan() { "nan" } else { "inf" }.into(), ..Text::default() }
        }
        b'f' => fixed(size, digits),
        b'e' => scientific(size, Some(digits)).0,
        b'g' if alternate => general(size, digits.max(1)),
        b'g' => general(size, digits.max(1)).trimmed(),
        b'a' => hexadecimal(size, precision),
        _ => shortest(size),
    };
    if alternate && value.is_finite() && !text.digits.contains('.') {
        text.digits.push('.');
    }
    if value.is_sign_negative() && !(conversion == b'r' && value.is_nan()) {
        text.digits.insert(0, '-');
    }
    if conversion.is_ascii_uppercase() {
        text.digits.make_ascii_uppercase();
        text.exponent.make_ascii_uppercase();
    }
    text
}

fn fixed(size: f64, precision: usize) -> Text {
    let exact = precision.min(EXACT_DIGITS);
    Text { digits: format!("{size:.exact$}"), zeros: precision - exact, exponent: String::new() }
}

/// The `e` form and its power of ten. Without a precision, it has the fewest digits that read back.
fn scientific(size: f64, precision: Option<usize>) -> (Text, i32) {
    let exact = precision.unwrap_or(0).min(EXACT_DIGITS);
    let text = if precision.is_some() { format!("{size:.exact$e}") } else { format!("{size:e}") };
    let (digits, power) = text.split_once('e').unwrap_or_default();
    let power: i32 = power.parse().unwrap_or(0);
    (
        Text {
            digits: digits.into(),
            zeros: precision.unwrap_or(0) - exact,
            exponent: format!("e{power:+03}"),
        },
        power,
    )
}

fn general(size: f64, significant: usize) -> Text {
    match scientific(size, Some(significant - 1)) {
        (_, power) if (-4..significant as i64).contains(&power.into()) => {
            fixed(size, (significant - 1).saturating_add_signed(-power as isize))
        }
        (text, _) => text,
    }
}

fn shortest(size: f64) -> Text {
    match scientific(size, None) {
        (_, -4..16) if size.fract() == 0.0 => {
            Text { digits: format!("{size}.0"), ..Text::default() }
        }
        (_, -4..16) => Text { digits: format!("{size}"), ..Text::default() },
        (text, _) => text,
    }
}

fn hexadecimal(size: f64, precision: Option<usize>) -> Text {
    let (biased, fraction) =
        (size.to_bits() >> FRACTION_BITS, size.to_bits() % (1 << FRACTION_BITS));
    let power = if size == 0.0 { 0 } else { biased.max(1) as i64 - 1023 };
    let places = precision.unwrap_or(13).min(13);
    let significand = u64::from(biased > 0) << FRACTION_BITS | fraction;
    let rounded = shift_rounding(significand.into(), FRACTION_BITS - 4 * places as u32);
    let mut digits = format!("0x{rounded:00$x}", places + 1);
    if places > 0 {
        digits.insert(3, '.');
    }
    let text =
        Text { digits, zeros: precision.unwrap_or(13) - places, exponent: format!("p{power:+}") };
    if precision.is_none() { text.trimmed() } else { text }
}

/// Divides by a power of two, rounding to the nearest and ties to even.
fn shift_rounding(value: u128, shift: u32) -> u128 {
    match shift {
        0 => value,
        1..128 => (value + (1 << (shift - 1)) - 1 + (value >> shift & 1)) >> shift,
        _ => 0,
    }
}

pub(super) struct Parsed {
    pub value: f64,
    /// How many bytes the number takes, with the spaces before it; 0 if there is none.
    pub length: usize,
    pub out_of_range: bool,
}

/// Reads the longest number at the start of `text`, rounded to a `float` if `single`.
pub(super) fn parse(text: &[u8], single: bool) -> Parsed {
    let mut scanner = Scanner { text, position: 0 };
    scanner.run(|byte| byte.is_ascii_whitespace() || *byte == 0x0b);
    let negative = scanner.sign();
    let start = scanner.position;
    let smallest = if single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    let unrepresentable = |value: f64, inexact| value.is_infinite() || inexact && value < smallest;
    let (value, out_of_range) = if scanner.word("infinity") || scanner.word("inf") {
        (f64::INFINITY, false)
    } else if scanner.word("nan") {
        scanner.attempt(|scanner| {
            scanner
                .word("(")
                .then(|| scanner.run(|byte| byte.is_ascii_alphanumeric() || *byte == b'_'))?;
            scanner.word(")").then_some(())
        });
        (f64::NAN, false)
    } else if let Some(digits) = scanner
        .attempt(|scanner| scanner.word("0x").then(|| scanner.digits(u8::is_ascii_hexdigit))?)
    {
        let (value, inexact) = from_hexadecimal(digits, scanner.exponent("p"), single);
        (value, unrepresentable(value, inexact))
    } else if let Some((whole, fraction)) =
        scanner.attempt(|scanner| scanner.digits(u8::is_ascii_digit))
    {
        scanner.exponent("e");
        let number = String::from_utf8_lossy(&text[start..scanner.position]);
        let value = if single { number.parse::<f32>().map(f64::from) } else { number.parse() }
            .unwrap_or(0.0);
        (value, unrepresentable(value, whole.iter().chain(fraction).any(|&digit| digit != b'0')))
    } else {
        return Parsed { value: 0.0, length: 0, out_of_range: false };
    };
    Parsed { value: if negative { -value } else { value }, length: scanner.position, out_of_range }
}

/// The value of the digits before and after the point, times two to the `power`, and whether it had
/// to be rounded.
fn from_hexadecimal((whole, fraction): (&[u8], &[u8]), power: i64, single: bool) -> (f64, bool) {
    let (mut significand, mut power) = (0u128, power - 4 * fraction.len() as i64);
    for digit in whole.iter().chain(fraction).filter_map(|&digit| char::from(digit).to_digit(16)) {
        if significand >> 100 == 0 {
            significand = significand << 4 | u128::from(digit);
        } else {
            // Only whether a later digit is zero can still affect the rounding.
            significand |= u128::from(digit != 0);
            power += 4;
        }
    }
    let (precision, lowest_power) = if single { (24, -149) } else { (53, -1074) };
    let excess = i64::from(128 - significand.leading_zeros()) - precision;
    let shift = excess.max(lowest_power - power).clamp(0, 128);
    let rounded = shift_rounding(significand, shift as u32);
    let value = libm::ldexp(rounded as u64 as f64, (power + shift).clamp(-9999, 9999) as i32);
    let inexact = significand != 0 && i64::from(significand.trailing_zeros()) < shift;
    (if single { (value as f32).into() } else { value }, inexact)
}

struct Scanner<'a> {
    text: &'a [u8],
    position: usize,
}

impl<'a> Scanner<'a> {
    /// Reads something, or else stays where it was.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.position;
        read(self).or_else(|| {
            self.position = start;
            None
        })
    }

    fn run(&mut self, wanted: fn(&u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.position..];
        let length = rest.iter().take_while(|byte| wanted(byte)).count();
        self.position += length;
        &rest[..length]
    }

    /// Reads a word, in either case.
    fn word(&mut self, word: &str) -> bool {
        let here = self.text[self.position..].get(..word.len());
        let found = here.is_some_and(|here| here.eq_ignore_ascii_case(word.as_bytes()));
        self.position += if found { word.len() } else { 0 };
        found
    }

    /// Reads an optional sign, and says whether it was a minus.
    fn sign(&mut self) -> bool {
        !self.word("+") && self.word("-")
    }

    /// The digits before and after an optional point. There must be at least one.
    fn digits(&mut self, is_digit: fn(&u8) -> bool) -> Option<(&'a [u8], &'a [u8])> {
        let whole = self.run(is_digit);
        let fraction = if self.word(".") { self.run(is_digit) } else { &[] };
        (whole.len() + fraction.len() > 0).then_some((whole, fraction))
    }

    fn exponent(&mut self, letter: &str) -> i64 {
        let exponent = self.attempt(|scanner| {
            let sign = if scanner.word(letter).then(|| scanner.sign())? { -1 } else { 1 };
            let digits =
                Some(scanner.run(u8::is_ascii_digit)).filter(|digits| !digits.is_empty())?;
            Some(
                sign * digits
                    .iter()
                    .fold(0, |sum, digit| (10 * sum + i64::from(digit - b'0')).min(1 << 40)),
            )
        });
        exponent.unwrap_or(0)
    }
}
