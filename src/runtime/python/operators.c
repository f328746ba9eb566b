// The arithmetic operators on values of any type. Each tries the built-in types that it knows, then
// asks the operands' classes: `__iadd__`, `__add__`, `__radd__`.
#include "runtime.h"

static const char operator_symbols[PY_BINARY_COUNT][3] = {"+",  "-",  "*",  "/", "//", "%",
                                                          "**", "<<", ">>", "&", "|",  "^"};

INLINE long are_integers(PyValue left, PyValue right) {
    return ((left.tag | right.tag) & ~PY_INTEGRAL) == 0;
}

INLINE long are_numbers(PyValue left, PyValue right) {
    return ((left.tag | right.tag) & ~PY_NUMBER) == 0;
}

static long can_repeat(PyValue value) {
    return value.tag == PY_STRING || is_sequence(value);
}

PY_RAISES static void reject_operands(PyValue left, PyValue right, long operation) {
    long basic = operation & ~PY_IN_PLACE;
    const char *left_type = py_type_name(left), *right_type = py_type_name(right);
    if (basic == PY_ADD && can_repeat(left))
        py_fail(&py_TypeError, "can only concatenate %s (not \"%s\") to %s", left_type, right_type,
                left_type);
    if (basic == PY_MULTIPLY && (can_repeat(left) || can_repeat(right)))
        py_type_error("can't multiply sequence by non-int of type '%s'",
                      can_repeat(left) ? right : left);
    const char *suffix = operation != basic ? "=" : basic == PY_POWER ? " or pow()" : "";
    py_fail(&py_TypeError, "unsupported operand type(s) for %s%s: '%s' and '%s'",
            operator_symbols[basic], suffix, left_type, right_type);
}

static PyValue ask_left_operand(PyValue left, PyValue right, long operation) {
    if (operations_of(left)->binary)
        return operations_of(left)->binary(left, right, operation);
    return py_call_special(SPECIAL_BINARY + (operation & ~PY_IN_PLACE), left, right);
}

static PyValue ask_right_operand(PyValue left, PyValue right, long operation) {
    if (operations_of(right)->binary)
        return operations_of(right)->binary(left, right, operation & ~PY_IN_PLACE);
    if (is_instance(left) && is_instance(right) && AS_OBJECT(left)->type == AS_OBJECT(right)->type)
        return ABSENT;
    return py_call_special(SPECIAL_REFLECTED + (operation & ~PY_IN_PLACE), right, left);
}

// A subclass with a reflected method of its own has the first word.
static long overrides_reflection(PyValue left, PyValue right, long method) {
    return is_instance(left) && is_instance(right) &&
           AS_OBJECT(left)->type != AS_OBJECT(right)->type &&
           py_is_subclass(AS_OBJECT(right)->type, AS_OBJECT(left)->type) &&
           !is_same(py_find_special(left, method), py_find_special(right, method));
}

OUT_OF_LINE static PyValue ask_both_operands(PyValue left, PyValue right, long operation,
                                             long first_turn) {
    long is_right_first =
        overrides_reflection(left, right, SPECIAL_REFLECTED + (operation & ~PY_IN_PLACE));
    for (long turn = first_turn; turn < 2; turn++) {
        PyValue result = turn == is_right_first ? ask_left_operand(left, right, operation)
                                                : ask_right_operand(left, right, operation);
        if (result.tag != PY_ABSENT)
            return result;
    }
    reject_operands(left, right, operation);
}

OUT_OF_LINE PyValue py_binary_fallback(PyValue left, PyValue right, long operation) {
    if (!is_instance(left))
        return ask_both_operands(left, right, operation, 0);
    long basic = operation & ~PY_IN_PLACE;
    if (basic != operation) {
        PyValue result = py_call_special(SPECIAL_IN_PLACE + basic, left, right);
        if (result.tag != PY_ABSENT)
            return result;
    }
    if (right.tag == PY_OBJECT && AS_OBJECT(right)->type != AS_OBJECT(left)->type)
        return ask_both_operands(left, right, operation, 0);
    // In the usual case, the left operand is sure to have the first turn.
    PyValue result = py_call_special(SPECIAL_BINARY + basic, left, right);
    if (result.tag != PY_ABSENT)
        return result;
    return ask_both_operands(left, right, operation, 1);
}

static PyValue apply_add(PyValue left, PyValue right, long operation) {
    if (left.tag == PY_STRING && right.tag == PY_STRING)
        return string_value(py_string_concat(AS_STRING(left), AS_STRING(right)));
    if (are_integers(left, right))
        return int_value(py_checked_add(left.payload, right.payload));
    if (are_numbers(left, right))
        return float_value(as_real(left) + as_real(right));
    if (left.tag == PY_LIST && operation != PY_ADD &&
        py_find_special(right, SPECIAL_REFLECTED + PY_ADD).tag == PY_ABSENT) {
        py_list_extend(left, right);
        return left;
    }
    if (left.tag == right.tag && is_sequence(left) && is_sequence(right))
        return py_sequence_concat(left, right);
    return py_binary_fallback(left, right, operation);
}

static PyValue apply_subtract(PyValue left, PyValue right, long operation) {
    if (are_integers(left, right))
        return int_value(py_checked_subtract(left.payload, right.payload));
    if (are_numbers(left, right))
        return float_value(as_real(left) - as_real(right));
    return py_binary_fallback(left, right, operation);
}

static PyValue apply_multiply(PyValue left, PyValue right, long operation) {
    if (are_integers(left, right))
        return int_value(py_checked_multiply(left.payload, right.payload));
    if (are_numbers(left, right))
        return float_value(as_real(left) * as_real(right));
    PyValue repeated = left.tag & PY_INTEGRAL ? right : left,
            times = left.tag & PY_INTEGRAL ? left : right;
    if (!(times.tag & PY_INTEGRAL) || !can_repeat(repeated))
        return py_binary_fallback(left, right, operation);
    long count = times.payload > 0 ? times.payload : 0;
    if (repeated.tag == PY_STRING)
        return py_string_repeat(AS_STRING(repeated), count);
    PyValue result = py_sequence_repeat(repeated, count);
    if (left.tag != PY_LIST || operation == PY_MULTIPLY)
        return result;
    *AS_LIST(left) = *AS_LIST(result);
    return left;
}

static PyValue apply_divide(PyValue left, PyValue right, long operation) {
    if (are_integers(left, right))
        return float_value(py_int_divide(left.payload, right.payload));
    if (are_numbers(left, right))
        return float_value(py_float_divide(as_real(left), as_real(right)));
    return py_binary_fallback(left, right, operation);
}

static PyValue apply_floor_divide(PyValue left, PyValue right, long operation) {
    if (are_integers(left, right))
        return int_value(py_int_floor_divide(left.payload, right.payload));
    if (are_numbers(left, right))
        return float_value(py_float_floor_divide(as_real(left), as_real(right)));
    return py_binary_fallback(left, right, operation);
}

static PyValue apply_modulo(PyValue left, PyValue right, long operation) {
    if (are_integers(left, right))
        return int_value(py_int_modulo(left.payload, right.payload));
    if (are_numbers(left, right))
        return float_value(py_float_modulo(as_real(left), as_real(right)));
    if (left.tag == PY_STRING)
        return py_percent_format(AS_STRING(left), right);
    return py_binary_fallback(left, right, operation);
}

static PyValue apply_power(PyValue left, PyValue right, long operation) {
    if (are_integers(left, right) && right.payload >= 0)
        return int_value(py_int_power(left.payload, right.payload));
    if (are_numbers(left, right))
        return float_value(py_float_power(as_real(left), as_real(right)));
    return py_binary_fallback(left, right, operation);
}

static PyValue apply_bitwise(PyValue left, PyValue right, long operation) {
    if (!are_integers(left, right))
        return py_binary_fallback(left, right, operation);
    long a = left.payload, b = right.payload, tag = left.tag == right.tag ? left.tag : PY_INT;
    switch (operation & ~PY_IN_PLACE) {
    case PY_BIT_AND: return tagged(tag, a & b);
    case PY_BIT_OR: return tagged(tag, a | b);
    case PY_BIT_XOR: return tagged(tag, a ^ b);
    case PY_SHIFT_LEFT: return int_value(py_int_shift_left(a, b));
    default: return int_value(py_int_shift_right(a, b));
    }
}

// Defines `py_add` and `py_add_in_place`, say.
#define BINARY_OPERATOR(name, apply, operation)                 \
    PyValue py_##name(PyValue left, PyValue right) {            \
        return apply(left, right, operation);                   \
    }                                                           \
    PyValue py_##name##_in_place(PyValue left, PyValue right) { \
        return apply(left, right, operation + PY_IN_PLACE);     \
    }

BINARY_OPERATOR(add, apply_add, PY_ADD)
BINARY_OPERATOR(subtract, apply_subtract, PY_SUBTRACT)
BINARY_OPERATOR(multiply, apply_multiply, PY_MULTIPLY)
BINARY_OPERATOR(divide, apply_divide, PY_DIVIDE)
BINARY_OPERATOR(floor_divide, apply_floor_divide, PY_FLOOR_DIVIDE)
BINARY_OPERATOR(modulo, apply_modulo, PY_MODULO)
BINARY_OPERATOR(power, apply_power, PY_POWER)
BINARY_OPERATOR(shift_left, apply_bitwise, PY_SHIFT_LEFT)
BINARY_OPERATOR(shift_right, apply_bitwise, PY_SHIFT_RIGHT)
BINARY_OPERATOR(bit_and, apply_bitwise, PY_BIT_AND)
BINARY_OPERATOR(bit_or, apply_bitwise, PY_BIT_OR)
BINARY_OPERATOR(bit_xor, apply_bitwise, PY_BIT_XOR)

static PyValue unary_fallback(PyValue value, long method, const char *name) {
    PyValue result = py_call_unary(method, value);
    if (result.tag == PY_ABSENT)
        py_fail(&py_TypeError, "bad operand type for %s: '%s'", name, py_type_name(value));
    return result;
}

PyValue py_negate(PyValue value) {
    if (value.tag & PY_INTEGRAL)
        return int_value(py_checked_subtract(0, value.payload));
    return value.tag == PY_FLOAT ? float_value(-as_float(value))
                                 : unary_fallback(value, SPECIAL_NEG, "unary -");
}

PyValue py_positive(PyValue value) {
    if (value.tag & PY_INTEGRAL)
        return int_value(value.payload);
    return value.tag == PY_FLOAT ? value : unary_fallback(value, SPECIAL_POS, "unary +");
}

PyValue py_invert(PyValue value) {
    return value.tag & PY_INTEGRAL ? int_value(~value.payload)
                                   : unary_fallback(value, SPECIAL_INVERT, "unary ~");
}

PyValue py_abs(PyValue value) {
    if (value.tag & PY_INTEGRAL)
        return int_value(value.payload < 0 ? py_checked_subtract(0, value.payload) : value.payload);
    return value.tag == PY_FLOAT ? tagged(PY_FLOAT, value.payload & LONG_MAX)
                                 : unary_fallback(value, SPECIAL_ABS, "abs()");
}

PyValue py_divmod(PyValue left, PyValue right) {
    if (!are_numbers(left, right)) {
        PyValue result = py_call_special(SPECIAL_DIVMOD, left, right);
        if (result.tag == PY_ABSENT)
            py_fail(&py_TypeError, "unsupported operand type(s) for divmod(): '%s' and '%s'",
                    py_type_name(left), py_type_name(right));
        return result;
    }
    if (are_integers(left, right)) {
        long quotient = py_int_floor_divide(left.payload, right.payload);
        return py_pair(int_value(quotient), int_value(py_int_modulo(left.payload, right.payload)));
    }
    double a = as_real(left), b = as_real(right);
    if (b == 0)
        py_raise_message(&py_ZeroDivisionError, "float divmod()");
    return py_pair(float_value(py_float_floor_divide(a, b)), float_value(py_float_modulo(a, b)));
}

PyValue py_pow(PyValue base, PyValue exponent, PyValue modulus) {
    if (!is_given(modulus))
        return py_power(base, exponent);
    if (!are_integers(base, exponent) || !(modulus.tag & PY_INTEGRAL))
        py_raise_message(&py_TypeError,
                         "pow() 3rd argument not allowed unless all arguments are integers");
    return int_value(py_int_power_modulo(base.payload, exponent.payload, modulus.payload));
}
