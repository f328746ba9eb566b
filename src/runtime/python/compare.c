// Truth, equality and order.
#include "runtime.h"

static const char comparison_symbols[6][3] = {"<", "<=", "==", "!=", ">", ">="};
// `a < b` is `b > a`.
static const char mirrored_comparisons[6] = {PY_GREATER,   PY_GREATER_EQUAL, PY_EQUAL,
                                             PY_NOT_EQUAL, PY_LESS,          PY_LESS_EQUAL};
// For each comparison, three bits: whether it holds of less, of equal and of greater.
static const char satisfying_orders[6] = {1, 3, 2, 5, 4, 6};

OUT_OF_LINE static long object_truth(PyValue object) {
    if (operations_of(object)->length)
        return operations_of(object)->length(object) != 0;
    PyValue truth = py_call_unary(SPECIAL_BOOL, object);
    if (truth.tag == PY_ABSENT)
        return py_find_special(object, SPECIAL_LEN).tag == PY_ABSENT || py_length(object) != 0;
    if (truth.tag != PY_BOOL)
        py_type_error("__bool__ should return bool, returned %s", truth);
    return truth.payload;
}

OUT_OF_LINE long py_truth(PyValue value) {
    if (value.tag <= PY_INT)
        return value.payload != 0;
    if (value.tag == PY_LIST)
        return AS_LIST(value)->length != 0;
    if (value.tag == PY_STRING)
        return AS_STRING(value)->length != 0;
    if (value.tag == PY_FLOAT)
        return as_float(value) != 0;
    return value.tag == PY_RANGE ? AS_RANGE(value)->length != 0 : object_truth(value);
}

long py_order_satisfies(long order, long comparison) {
    return satisfying_orders[comparison] >> (order < 0 ? 0 : order == 0 ? 1 : 2) & 1;
}

// Converting the integer could round it, so a tie is settled among integers.
static long order_of_int_and_float(long integer, double number) {
    if ((double)integer != number)
        return (double)integer < number ? -1 : 1;
    if (number == 9223372036854775808.0)
        return -1;
    return (integer > (long)number) - (integer < (long)number);
}

OUT_OF_LINE static long compare_numbers(PyValue left, PyValue right, long comparison) {
    double a = as_real(left), b = as_real(right);
    long order;
    if (a != a || b != b)
        return comparison == PY_NOT_EQUAL;
    if (left.tag != PY_FLOAT && right.tag != PY_FLOAT)
        order = (left.payload > right.payload) - (left.payload < right.payload);
    else if (left.tag != PY_FLOAT)
        order = order_of_int_and_float(left.payload, b);
    else if (right.tag != PY_FLOAT)
        order = -order_of_int_and_float(right.payload, a);
    else
        order = (a > b) - (a < b);
    return py_order_satisfies(order, comparison);
}

static long is_equality(long comparison) {
    return comparison == PY_EQUAL || comparison == PY_NOT_EQUAL;
}

// PY_ABSENT if the items are equal.
OUT_OF_LINE static PyValue compare_items(PyValue a, PyValue b, long comparison) {
    PyValue result = ABSENT;
    py_enter(NONE, "in comparison");
    if (!py_equal(a, b))
        result = is_equality(comparison) ? bool_value(comparison == PY_NOT_EQUAL)
                                         : py_compare(a, b, comparison);
    py_leave();
    return result;
}

// The first items that differ decide. Comparing them may run code that changes the lists.
OUT_OF_LINE PyValue py_compare_sequences(PyValue left, PyValue right, long comparison) {
    if (is_equality(comparison) && left.tag == PY_LIST && length_of(left) != length_of(right))
        return bool_value(comparison == PY_NOT_EQUAL);
    for (long i = 0;; i++) {
        PyValue *a = items_of(left), *b = items_of(right);
        long order = length_of(left) - length_of(right),
             shared = order < 0 ? length_of(left) : length_of(right);
        while (i < shared && a[i].payload == b[i].payload && a[i].tag == b[i].tag)
            i++;
        if (i < shared) {
            long tags = a[i].tag | b[i].tag;
            if (tags == PY_INT) {
                order = a[i].payload < b[i].payload ? -1 : 1;
            } else if (tags == PY_STRING) {
                if ((order = py_string_order(AS_STRING(a[i]), AS_STRING(b[i]))) == 0)
                    continue;
            } else {
                PyValue result = compare_items(a[i], b[i], comparison);
                if (result.tag == PY_ABSENT)
                    continue;
                return result;
            }
        }
        return bool_value(py_order_satisfies(order, comparison));
    }
}

static long are_ranges_equal(PyRange *left, PyRange *right) {
    return left->length == right->length && (left->length == 0 || left->start == right->start) &&
           (left->length <= 1 || left->step == right->step);
}

OUT_OF_LINE static PyValue ask_to_compare(PyValue self, PyValue other, long comparison) {
    if (operations_of(self)->compare)
        return operations_of(self)->compare(self, other, comparison);
    if (comparison != PY_NOT_EQUAL ||
        py_find_special(self, SPECIAL_COMPARE + PY_NOT_EQUAL).tag != PY_ABSENT)
        return py_call_special(SPECIAL_COMPARE + comparison, self, other);
    PyValue equal = py_call_special(SPECIAL_COMPARE + PY_EQUAL, self, other);
    return equal.tag == PY_ABSENT ? ABSENT : bool_value(!py_truth(equal));
}

// Each operand is asked in turn; one whose class derives from the other's is asked first.
OUT_OF_LINE static PyValue compare_objects(PyValue left, PyValue right, long comparison) {
    long is_right_first = is_instance(left) && is_instance(right) &&
                          AS_OBJECT(left)->type != AS_OBJECT(right)->type &&
                          py_is_subclass(AS_OBJECT(right)->type, AS_OBJECT(left)->type);
    PyValue result = is_right_first ? ABSENT : ask_to_compare(left, right, comparison);
    if (result.tag == PY_ABSENT)
        result = ask_to_compare(right, left, mirrored_comparisons[comparison]);
    if (result.tag == PY_ABSENT && is_right_first)
        result = ask_to_compare(left, right, comparison);
    if (result.tag != PY_ABSENT)
        return result;
    if (!is_equality(comparison))
        py_fail(&py_TypeError, "'%s' not supported between instances of '%s' and '%s'",
                comparison_symbols[comparison], py_type_name(left), py_type_name(right));
    return bool_value(is_same(left, right) == (comparison == PY_EQUAL));
}

OUT_OF_LINE PyValue py_compare(PyValue left, PyValue right, long comparison) {
    if (((left.tag | right.tag) & ~PY_NUMBER) == 0)
        return bool_value(compare_numbers(left, right, comparison));
    if (left.tag == right.tag) {
        if (left.tag == PY_STRING)
            return bool_value(
                py_order_satisfies(py_string_order(AS_STRING(left), AS_STRING(right)), comparison));
        if (is_sequence(left) && is_sequence(right))
            return py_compare_sequences(left, right, comparison);
        if (left.tag == PY_RANGE && is_equality(comparison))
            return bool_value(are_ranges_equal(AS_RANGE(left), AS_RANGE(right)) ==
                              (comparison == PY_EQUAL));
    }
    return compare_objects(left, right, comparison);
}

OUT_OF_LINE static long comparison_holds(PyValue left, PyValue right, long comparison) {
    PyValue result;
    if (left.tag != PY_OBJECT)
        result = py_compare(left, right, comparison);
    else if (has_layout(left, PY_LAYOUT_TUPLE) && has_layout(right, PY_LAYOUT_TUPLE))
        result = py_compare_sequences(left, right, comparison);
    else
        result = compare_objects(left, right, comparison);
    return result.tag == PY_BOOL ? result.payload : py_truth(result);
}

OUT_OF_LINE long py_equal(PyValue left, PyValue right) {
    long tags = left.tag | right.tag;
    if (tags == PY_STRING)
        return py_string_equal(AS_STRING(left), AS_STRING(right));
    if (tags == PY_INT)
        return left.payload == right.payload;
    if (tags == PY_FLOAT)
        return as_float(left) == as_float(right);
    if (left.tag != right.tag && !(tags & PY_OBJECT) && (tags & ~PY_NUMBER))
        return 0;
    return comparison_holds(left, right, PY_EQUAL);
}

long py_not_equal(PyValue left, PyValue right) {
    if ((left.tag | right.tag) & PY_OBJECT)
        return comparison_holds(left, right, PY_NOT_EQUAL);
    return !py_equal(left, right);
}

OUT_OF_LINE long py_same_or_equal(PyValue left, PyValue right) {
    return are_plainly_equal(left, right) || py_equal(left, right);
}

// Rounding an int to a float may make a tie, but cannot turn an order round.
#define ORDER_OPERATOR(name, symbol, comparison)                                \
    OUT_OF_LINE long name(PyValue left, PyValue right) {                        \
        long tags = left.tag | right.tag;                                       \
        if (tags == PY_INT)                                                     \
            return left.payload symbol right.payload;                           \
        if (tags == PY_FLOAT)                                                   \
            return as_float(left) symbol as_float(right);                       \
        if (tags == PY_STRING)                                                  \
            return py_string_order(AS_STRING(left), AS_STRING(right)) symbol 0; \
        if (tags == (PY_INT | PY_FLOAT) && as_real(left) != as_real(right))     \
            return as_real(left) symbol as_real(right);                         \
        return comparison_holds(left, right, comparison);                       \
    }

ORDER_OPERATOR(py_less, <, PY_LESS)
ORDER_OPERATOR(py_less_equal, <=, PY_LESS_EQUAL)
ORDER_OPERATOR(py_greater, >, PY_GREATER)
ORDER_OPERATOR(py_greater_equal, >=, PY_GREATER_EQUAL)
