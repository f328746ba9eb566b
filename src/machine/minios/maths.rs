//! The functions of `math.h`, by the numbers that `docs/machine.md` gives them.
//!
//! They come from the `libm` crate on every host, so a program's results do not depend on where it runs.

pub(super) fn apply(function: u64, x_bits: u64, y_bits: u64) -> f64 {
    let (x, y) = (f64::from_bits(x_bits), f64::from_bits(y_bits));
    match function {
        0 => libm::sin(x),
        1 => libm::cos(x),
        2 => libm::tan(x),
        3 => libm::asin(x),
        4 => libm::acos(x),
        5 => libm::atan(x),
        6 => libm::atan2(x, y),
        7 => libm::sinh(x),
        8 => libm::cosh(x),
        9 => libm::tanh(x),
        10 => libm::asinh(x),
        11 => libm::acosh(x),
        12 => libm::atanh(x),
        13 => libm::exp(x),
        14 => libm::exp2(x),
        15 => libm::expm1(x),
        16 => libm::log(x),
        17 => libm::log2(x),
        18 => libm::log10(x),
        19 => libm::log1p(x),
        20 => libm::pow(x, y),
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
