//! The common functions of `math.h`, nearly always rounded correctly, as glibc's are.
//!
//! The `libm` crate is one digit off in about a tenth of its results, and Python prints that digit.
//! These work on pairs of doubles, with about 65 correct bits, and round once at the end. `exp` and
//! `sin` use a short table and a series. Their inverses take one step of Newton's method from
//! `libm`'s answer. Extreme and special arguments are left to `libm`.

use std::f64::consts;

/// The number `.0 + .1`, where `.1` is what does not fit in `.0`.
#[derive(Clone, Copy)]
struct Wide(f64, f64);

const LN_2: Wide = Wide(consts::LN_2, 2.319_046_813_846_299_6e-17);
const PI: Wide = Wide(consts::PI, 1.224_646_799_147_353_2e-16);

const fn sum(a: f64, b: f64) -> Wide {
    let rounded = a + b;
    let b_part = rounded - a;
    Wide(rounded, (a - (rounded - b_part)) + (b - b_part))
}

/// Two parts short enough that their products are exact.
const fn halves(x: f64) -> (f64, f64) {
    let spread = x * 134_217_729.0;
    let high = spread - (spread - x);
    (high, x - high)
}

const fn product(a: f64, b: f64) -> Wide {
    let (rounded, (a_high, a_low), (b_high, b_low)) = (a * b, halves(a), halves(b));
    Wide(rounded, a_high * b_high - rounded + a_high * b_low + a_low * b_high + a_low * b_low)
}

impl Wide {
    const fn plus(self, other: Wide) -> Wide {
        let leading = sum(self.0, other.0);
        sum(leading.0, leading.1 + self.1 + other.1)
    }

    const fn times(self, other: Wide) -> Wide {
        let leading = product(self.0, other.0);
        Wide(leading.0, leading.1 + self.0 * other.1 + self.1 * other.0)
    }

    const fn scaled(self, factor: f64) -> Wide {
        self.times(Wide(factor, 0.0))
    }

    const fn over(self, divisor: Wide) -> Wide {
        let estimate = self.0 / divisor.0;
        sum(estimate, self.plus(divisor.scaled(-estimate)).0 / divisor.0)
    }

    const fn rounded(self) -> f64 {
        self.0 + self.1
    }
}

/// The exponential or the sine of 0, `step`, twice `step` and so on, by Taylor's series.
const fn tabulate<const COUNT: usize>(step: Wide, is_sine: bool) -> [Wide; COUNT] {
    let mut table = [Wide(0.0, 0.0); COUNT];
    let mut index = 0;
    while index < COUNT {
        let (mut term, mut power) = (Wide(1.0, 0.0), 0);
        while power < 40 {
            let weight = if is_sine { [0.0, 1.0, 0.0, -1.0][power % 4] } else { 1.0 };
            table[index] = table[index].plus(term.scaled(weight));
            power += 1;
            term = term.times(step.scaled(index as f64)).over(Wide(power as f64, 0.0));
        }
        index += 1;
    }
    table
}

const EXPONENT_STEP: Wide = LN_2.scaled(1.0 / 32.0);
const ANGLE_STEP: Wide = PI.scaled(1.0 / 64.0);
static POWERS_OF_TWO: [Wide; 32] = tabulate(EXPONENT_STEP, false);
/// The first quarter of a turn.
static SINES: [Wide; 33] = tabulate(ANGLE_STEP, true);

/// Splits `x` into a whole number of steps and a small rest.
fn reduce(x: Wide, step: Wide) -> (i64, Wide) {
    let steps = (x.0 * (1.0 / step.0)).round_ties_even();
    (steps as i64, x.plus(step.scaled(-steps)))
}

fn polynomial<const COUNT: usize>(x: f64, coefficients: [f64; COUNT]) -> f64 {
    coefficients.into_iter().rev().fold(0.0, |total, coefficient| total * x + coefficient)
}

/// `x` is at most 650 either way.
fn wide_exp(x: Wide) -> Wide {
    let (steps, rest) = reduce(x, EXPONENT_STEP);
    let square = rest.times(rest);
    let series = [1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0, 1.0 / 40320.0];
    let higher = square.0 * rest.0 * polynomial(rest.0, series);
    let growth = rest.plus(Wide(square.0 / 2.0, square.1 / 2.0 + higher));
    let base = POWERS_OF_TWO[(steps & 31) as usize];
    let (result, scale) =
        (base.plus(base.times(growth)), f64::from_bits((((steps >> 5) + 1023) as u64) << 52));
    Wide(result.0 * scale, result.1 * scale)
}

fn wide_log(x: f64) -> Wide {
    let estimate = libm::log(x);
    let ratio = wide_exp(Wide(-estimate, 0.0)).scaled(x);
    sum(estimate, ratio.0 - 1.0 + ratio.1)
}

fn tabulated_sine(steps: i64) -> Wide {
    let sine = SINES[32 - ((steps & 63) - 32).unsigned_abs() as usize];
    if steps & 64 == 0 { sine } else { Wide(-sine.0, -sine.1) }
}

/// The sine of `x` plus some quarter turns: 0 for the sine itself, 1 for the cosine.
fn wide_sine(x: f64, quarters: i64) -> Wide {
    let (steps, rest) = reduce(Wide(x, 0.0), ANGLE_STEP);
    let (sine, cosine) =
        (tabulated_sine(steps + 32 * quarters), tabulated_sine(steps + 32 * quarters + 32));
    let square = rest.0 * rest.0;
    let cosine_tail = square * polynomial(square, [-0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40320.0]);
    let sine_tail = rest.0
        * square
        * polynomial(square, [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362880.0]);
    let turned = cosine.times(rest);
    sine.plus(Wide(turned.0, turned.1 + (sine.0 * cosine_tail + cosine.0 * sine_tail)))
}

fn is_moderate(x: f64) -> bool {
    (1e-250..1e250).contains(&x)
}

pub(super) fn exp(x: f64) -> f64 {
    if x.abs() < 650.0 { wide_exp(Wide(x, 0.0)).rounded() } else { libm::exp(x) }
}

pub(super) fn log(x: f64) -> f64 {
    if is_moderate(x) { wide_log(x).rounded() } else { libm::log(x) }
}

/// glibc's is not rounded correctly, so this takes its steps: the binary exponent counts apart.
pub(super) fn log10(x: f64) -> f64 {
    if !is_moderate(x) {
        return libm::log10(x);
    }
    let (high, low) = (0.301_029_995_663_611_77, 3.694_239_077_158_931e-13);
    let exponent = libm::ilogb(x) + i32::from(x < 1.0);
    let rest = f64::from(exponent) * low + consts::LOG10_E * log(libm::ldexp(x, -exponent));
    rest + f64::from(exponent) * high
}

pub(super) fn pow(x: f64, y: f64) -> f64 {
    // The commonest power, and one that a product rounds correctly.
    if y == 2.0 {
        return x * x;
    }
    if is_moderate(x.abs()) && y.abs() < 1e15 && (x > 0.0 || y == y.trunc()) {
        let exponent = wide_log(x.abs()).scaled(y);
        if exponent.0.abs() < 650.0 {
            let magnitude = wide_exp(exponent).rounded();
            return if x < 0.0 && y as i64 & 1 == 1 { -magnitude } else { magnitude };
        }
    }
    libm::pow(x, y)
}

/// Where `wide_sine` gives nothing better than `libm`: at extremes, and so near a zero that the
/// digits of π run out.
fn checked_sine(x: f64, quarters: i64) -> Option<Wide> {
    (x.abs() < 1e6).then(|| wide_sine(x, quarters)).filter(|sine| sine.0.abs() > 1e-6)
}

pub(super) fn sin(x: f64) -> f64 {
    checked_sine(x, 0).map_or_else(|| libm::sin(x), Wide::rounded)
}

pub(super) fn cos(x: f64) -> f64 {
    checked_sine(x, 1).map_or_else(|| libm::cos(x), Wide::rounded)
}

pub(super) fn tan(x: f64) -> f64 {
    let both = checked_sine(x, 0).zip(checked_sine(x, 1));
    both.map_or_else(|| libm::tan(x), |(sine, cosine)| sine.over(cosine).rounded())
}

/// Moves `angle` towards where its sine, or with a quarter turn its cosine, is `wanted`.
fn refine_inverse(angle: f64, quarters: i64, wanted: f64) -> f64 {
    let both = checked_sine(angle, quarters).zip(checked_sine(angle, quarters + 1));
    both.map_or(angle, |(value, slope)| angle - value.plus(Wide(-wanted, 0.0)).0 / slope.0)
}

pub(super) fn asin(x: f64) -> f64 {
    refine_inverse(libm::asin(x), 0, x)
}

pub(super) fn acos(x: f64) -> f64 {
    refine_inverse(libm::acos(x), 1, x)
}

pub(super) fn atan2(y: f64, x: f64) -> f64 {
    let angle = libm::atan2(y, x);
    if !is_moderate(x.abs()) || !is_moderate(y.abs()) {
        return angle;
    }
    let (sine, cosine) = (wide_sine(angle, 0), wide_sine(angle, 1));
    angle + cosine.scaled(y).plus(sine.scaled(-x)).0 / (x * cosine.0 + y * sine.0)
}
