//! The functions of `math.h`, by the numbers that `docs/machine.md` gives them.
//!
//! They use nothing of the host's, so a program's results do not depend on where it runs.

use super::precise_maths;

pub(super) fn apply(function: u64, x_bits: u64, y_bits: u64) -> f64 {
    let (x, y) = (f64::from_bits(x_bits), f64::from_bits(y_bits));
    match function {
        0 => precise_maths::sin(x),
        1 => precise_maths::cos(x),
        2 => precise_maths::tan(x),
        3 => precise_maths::asin(x),
        4 => precise_maths::acos(x),
        5 => precise_maths::atan2(x, 1.0),
        6 => precise_maths::atan2(x, y),
        7 => libm::sinh(x),
        8 => libm::cosh(x),
        9 => libm::tanh(x),
        10 => libm::asinh(x),
        11 => libm::acosh(x),
        12 => libm::atanh(x),
        13 => precise_maths::exp(x),
        14 => libm::exp2(x),
        15 => libm::expm1(x),
        16 => precise_maths::log(x),
        17 => libm::log2(x),
        18 => precise_maths::log10(x),
        19 => libm::log1p(x),
        20 => precise_maths::pow(x, y),
        21 => libm::sqrt(x),
        22 => libm::cbrt(x),
        23 => libm::hypot(x, y),
        24 => libm::fmod(x, y),
        25 => libm::remainder(x, y),
        26 => libm::floor(x),
        27 => libm::ceil(x),
        28 => libm::trunc(x),
        29 => libm::round(x),
        30 => libm::rint(x),
        31 => libm::erf(x),
        32 => libm::erfc(x),
        33 => libm::tgamma(x),
        34 => libm::lgamma(x),
        35 => libm::nextafter(x, y),
        36 => libm::ldexp(x, (y_bits as i64).clamp(-9999, 9999) as i32),
        _ => f64::NAN,
    }
}
