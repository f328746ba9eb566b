// Arithmetic on ints and floats. Division rounds down, a remainder has the divisor's sign, and an
// integer result that does not fit in 64 bits is an OverflowError.
#include "runtime.h"

PY_RAISES static void raise_zero_division(const char *message) {
    py_raise_message(&py_ZeroDivisionError, message);
}

long py_checked_add(long left, long right) {
    long sum;
    if (__builtin_add_overflow(left, right, &sum))
        py_raise_overflow();
    return sum;
}

long py_checked_subtract(long left, long right) {
    long difference;
    if (__builtin_sub_overflow(left, right, &difference))
        py_raise_overflow();
    return difference;
}

long py_checked_multiply(long left, long right) {
    long product;
    if (__builtin_mul_overflow(left, right, &product))
        py_raise_overflow();
    return product;
}

long py_int_floor_divide(long left, long right) {
    if (right == 0)
        raise_zero_division("integer division or modulo by zero");
    if (right == -1)
        return py_checked_subtract(0, left);
    long quotient = left / right;
    return (left ^ right) < 0 && quotient * right != left ? quotient - 1 : quotient;
}

long py_int_modulo(long left, long right) {
    if (right == 0)
        raise_zero_division("integer modulo by zero");
    long rest = right == -1 ? 0 : left % right;
    return rest != 0 && (rest ^ right) < 0 ? rest + right : rest;
}

double py_int_divide(long left, long right) {
    if (right == 0)
        raise_zero_division("division by zero");
    unsigned long dividend = magnitude_of(left), divisor = magnitude_of(right);
    if ((dividend | divisor) >> 53 == 0 || dividend == 0)
        return (double)left / right;
    // Converting such large operands would round twice. Long division gives more bits than a float
    // keeps, and a last bit that says whether anything remained.
    unsigned long quotient = dividend / divisor, rest = dividend % divisor;
    double scale = (left ^ right) < 0 ? -1 : 1;
    for (; quotient >> 60 == 0; scale /= 2) {
        long bit = 2 * rest >= divisor;
        quotient = 2 * quotient + bit;
        rest = 2 * rest - bit * divisor;
    }
    return (double)(quotient | (rest != 0)) * scale;
}

long py_int_power(long base, long exponent) {
    long power = 1;
    for (;; base = py_checked_multiply(base, base)) {
        if (exponent & 1)
            power = py_checked_multiply(power, base);
        if ((exponent >>= 1) == 0)
            return power;
    }
}

long py_int_shift_right(long number, long count) {
    if (count < 0)
        py_value_error("negative shift count");
    return number >> (count < 63 ? count : 63);
}

long py_int_shift_left(long number, long count) {
    long shifted = (unsigned long)count < 64 ? (unsigned long)number << count : 0;
    if (py_int_shift_right(shifted, count) != number)
        py_raise_overflow();
    return shifted;
}

double py_float_divide(double left, double right) {
    if (right == 0)
        raise_zero_division("float division by zero");
    return left / right;
}

double py_float_modulo(double left, double right) {
    if (right == 0)
        raise_zero_division("float modulo");
    double rest = fmod(left, right);
    if (rest == 0)
        return copysign(0, right);
    return (rest < 0) != (right < 0) ? rest + right : rest;
}

// `floor(left / right)` could disagree with the remainder: 1 // 0.1 is 9.
double py_float_floor_divide(double left, double right) {
    if (right == 0)
        raise_zero_division("float floor division by zero");
    double rest = fmod(left, right), quotient = (left - rest) / right;
    if (rest != 0 && (rest < 0) != (right < 0))
        quotient -= 1;
    if (quotient == 0)
        return copysign(0, left / right);
    double whole = floor(quotient);
    return quotient - whole > 0.5 ? whole + 1 : whole;
}

double py_float_power(double left, double right) {
    if (right == 2 && left < 1e150 && left > -1e150)
        return left * left;
    if (right == 0.5 && left > 0)
        return __builtin_sqrt(left);
    double power = pow(left, right);
    if (isfinite(power) || !isfinite(left) || !isfinite(right))
        return power;
    if (left == 0)
        raise_zero_division("0.0 cannot be raised to a negative power");
    if (isnan(power))
        py_raise_message(&py_NotImplementedError,
                         "this power is a complex number, and those are not supported");
    py_raise_message(&py_OverflowError, "(34, 'Numerical result out of range')");
}

OUT_OF_LINE long py_float_to_int(double number) {
    if (number >= -9223372036854775808.0 && number < 9223372036854775808.0)
        return number;
    if (number != number)
        py_value_error("cannot convert float NaN to integer");
    if (number == 2 * number)
        py_raise_message(&py_OverflowError, "cannot convert float infinity to integer");
    py_raise_overflow();
}

// By doubling, when the product would not fit. Both factors are below the modulus.
static unsigned long multiply_modulo(unsigned long left, unsigned long right,
                                     unsigned long modulus) {
    if ((left | right) >> 32 == 0)
        return left * right % modulus;
    unsigned long product = 0;
    for (; right > 0; right >>= 1, left = 2 * left % modulus)
        if (right & 1)
            product = (product + left) % modulus;
    return product;
}

// Euclid's algorithm, which also tracks each remainder as a multiple of `number`.
static unsigned long invert_modulo(unsigned long number, unsigned long modulus) {
    unsigned long previous = modulus, previous_factor = 0, factor = 1;
    while (number > 1) {
        unsigned long rest = previous % number,
                      rest_factor = previous_factor - previous / number * factor;
        previous = number;
        previous_factor = factor;
        number = rest;
        factor = rest_factor;
    }
    if (number == 0 && modulus != 1)
        py_value_error("base is not invertible for the given modulus");
    return (long)factor < 0 ? factor + modulus : factor;
}

long py_int_power_modulo(long base, long exponent, long modulus) {
    if (modulus == 0)
        py_value_error("pow() 3rd argument cannot be 0");
    unsigned long size = magnitude_of(modulus), power = 1 % size,
                  factor = magnitude_of(base) % size;
    if (base < 0)
        factor = (size - factor) % size;
    if (exponent < 0)
        factor = invert_modulo(factor, size);
    for (unsigned long bits = magnitude_of(exponent); bits > 0; bits >>= 1) {
        if (bits & 1)
            power = multiply_modulo(power, factor, size);
        factor = multiply_modulo(factor, factor, size);
    }
    return modulus < 0 && power != 0 ? power - size : power;
}
