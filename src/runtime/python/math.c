// The `math` module's functions of floats: libc's, with Python's errors in place of NaN and
// infinity.
#include "runtime.h"

PY_RAISES static void raise_domain_error(void) {
    py_value_error("math domain error");
}

// An infinite result of finite operands is an overflow, or else a pole such as log(0).
OUT_OF_LINE static PyValue checked_result(double result, double x, double y, long can_overflow) {
    if (result - result == 0)
        return float_value(result);
    if (isnan(result) ? !isnan(x) && !isnan(y) : isfinite(x) && isfinite(y)) {
        if (isnan(result) || !can_overflow)
            raise_domain_error();
        py_raise_message(&py_OverflowError, "math range error");
    }
    return float_value(result);
}

OUT_OF_LINE static PyValue apply_function(double (*function)(double), PyValue argument,
                                          long can_overflow) {
    double x = argument.tag == PY_FLOAT ? as_float(argument) : py_real(argument);
    double result = function(x);
    return result - result == 0 ? float_value(result) : checked_result(result, x, 0, can_overflow);
}

#define MATH_FUNCTION(name, can_overflow)             \
    PyValue py_math_##name(PyValue x) {               \
        return apply_function(name, x, can_overflow); \
    }

MATH_FUNCTION(cbrt, 0)
MATH_FUNCTION(exp, 1)
MATH_FUNCTION(exp2, 1)
MATH_FUNCTION(expm1, 1)
MATH_FUNCTION(log2, 0)
MATH_FUNCTION(log10, 0)
MATH_FUNCTION(log1p, 0)
MATH_FUNCTION(sin, 0)
MATH_FUNCTION(cos, 0)
MATH_FUNCTION(tan, 0)
MATH_FUNCTION(asin, 0)
MATH_FUNCTION(acos, 0)
MATH_FUNCTION(atan, 0)
MATH_FUNCTION(sinh, 1)
MATH_FUNCTION(cosh, 1)
MATH_FUNCTION(tanh, 0)
MATH_FUNCTION(asinh, 0)
MATH_FUNCTION(acosh, 0)
MATH_FUNCTION(atanh, 0)
MATH_FUNCTION(erf, 0)
MATH_FUNCTION(erfc, 0)
MATH_FUNCTION(fabs, 0)

PyValue py_math_sqrt(PyValue x) {
    double number = py_real(x);
    if (number < 0)
        raise_domain_error();
    return float_value(__builtin_sqrt(number));
}

PyValue py_math_log(PyValue x, PyValue base) {
    PyValue logarithm = apply_function(log, x, 0);
    return base.tag == PY_ABSENT
               ? logarithm
               : float_value(
                     py_float_divide(as_float(logarithm), as_float(apply_function(log, base, 0))));
}

PyValue py_math_gamma(PyValue x) {
    double number = py_real(x), product = 1;
    if (number < 1 || number > 23 || number != floor(number))
        return apply_function(tgamma, x, number != 0);
    // These factorials are exact.
    while (--number > 1)
        product *= number;
    return float_value(product);
}

PyValue py_math_pow(PyValue x, PyValue y) {
    double base = py_real(x), exponent = py_real(y);
    return checked_result(pow(base, exponent), base, exponent, base != 0);
}

PyValue py_math_fmod(PyValue x, PyValue y) {
    double dividend = py_real(x), divisor = py_real(y);
    return checked_result(fmod(dividend, divisor), dividend, divisor, 0);
}

PyValue py_math_atan2(PyValue y, PyValue x) {
    double rise = py_real(y);
    return float_value(atan2(rise, py_real(x)));
}

PyValue py_math_copysign(PyValue x, PyValue y) {
    double magnitude = py_real(x);
    return float_value(copysign(magnitude, py_real(y)));
}

PyValue py_math_degrees(PyValue x) {
    return float_value(py_real(x) * (180 / M_PI));
}

PyValue py_math_radians(PyValue x) {
    return float_value(py_real(x) * (M_PI / 180));
}

// `direction` is -1 for floor, 1 for ceil and 0 for trunc.
static PyValue round_towards(PyValue x, long direction, long method) {
    if (x.tag & PY_INTEGRAL)
        return int_value(x.payload);
    PyValue result = x.tag == PY_OBJECT ? py_call_unary(method, x) : ABSENT;
    if (result.tag != PY_ABSENT)
        return result;
    double number = py_real(x);
    long whole = py_float_to_int(number);
    return int_value((number - whole) * direction > 0 ? whole + direction : whole);
}

PyValue py_math_floor(PyValue x) {
    return round_towards(x, -1, SPECIAL_FLOOR);
}

PyValue py_math_ceil(PyValue x) {
    return round_towards(x, 1, SPECIAL_CEIL);
}

PyValue py_math_trunc(PyValue x) {
    return round_towards(x, 0, SPECIAL_TRUNC);
}

PyValue py_math_modf(PyValue x) {
    double whole, fraction = modf(py_real(x), &whole);
    return py_pair(float_value(fraction), float_value(whole));
}

PyValue py_math_isnan(PyValue x) {
    return bool_value(isnan(py_real(x)));
}

PyValue py_math_isinf(PyValue x) {
    return bool_value(isinf(py_real(x)) != 0);
}

PyValue py_math_isfinite(PyValue x) {
    return bool_value(isfinite(py_real(x)));
}

PyValue py_math_isclose(PyValue *arguments) {
    double a = py_real(arguments[0]), b = py_real(arguments[1]), distance = fabs(a - b);
    double relative = arguments[2].tag == PY_ABSENT ? 1e-9 : py_real(arguments[2]);
    double absolute = arguments[3].tag == PY_ABSENT ? 0 : py_real(arguments[3]);
    if (relative < 0 || absolute < 0)
        py_value_error("tolerances must be non-negative");
    if (a == b || !isfinite(a) || !isfinite(b))
        return bool_value(a == b);
    return bool_value(distance <= relative * fmax(fabs(a), fabs(b)) || distance <= absolute);
}
