// What the runtime's files share, and generated code does not need.
#ifndef PY_RUNTIME_H
#define PY_RUNTIME_H

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "library.h"
#include "python.h"
#include "values.h"

// ---- Text that is being built. It outgrows `small` into the heap, so raising leaks nothing.

typedef struct {
    char *bytes;
    long size, capacity;
    char small[136];
} PyText;

PY_NOTHROW void py_text_start(PyText *text);
// Makes room for `size` more bytes, and returns where they go.
char *py_text_reserve(PyText *text, long size);
PyValue py_text_finish(PyText *text);
void py_write(PyText *text, const char *bytes, long size);
void py_write_byte(PyText *text, long byte);
void py_write_literal(PyText *text, const char *literal);
void py_write_string(PyText *text, PyString *string);
void py_write_character(PyText *text, long code);
void py_write_repeated(PyText *text, long code, long count);
void py_write_integer(PyText *text, long number);
void py_write_digits(PyText *text, unsigned long number, long base, long at_least);
// The format knows `%s` for a C string, `%S` for a PyString *, and `%c`, `%d` and `%x` for a long.
void py_write_format(PyText *text, const char *format, ...);
void py_write_format_list(PyText *text, const char *format, va_list arguments);
void py_write_float(PyText *text, double number);
// As printf would, with the `letter` e, f or g.
void py_write_rounded(PyText *text, double number, long letter, long precision, long is_alternate);
void py_write_str(PyText *text, PyValue value);
void py_write_repr(PyText *text, PyValue value);
void py_write_default_repr(PyText *text, PyValue value);
// The items of a list or tuple, between two `brackets`.
void py_write_sequence(PyText *text, PyValue sequence, const char *brackets);
PyString *py_repr_string(PyValue value);

// ---- Errors.

// The format is py_write_format's.
PY_RAISES void py_fail(PyClass *type, const char *format, ...);
// `%s` is the name of the value's type.
PY_RAISES void py_type_error(const char *format, PyValue value);
PY_RAISES void py_value_error(const char *message);
PY_RAISES void py_raise_with(PyClass *type, PyValue argument);
PY_RAISES void py_raise_memory(void);
// Returns what `action` raised, or NULL.
PY_NOTHROW PyInstance *py_try(void (*action)(void *), void *context);
void py_write_exception(PyText *text, PyValue exception);
PyValue py_exit_code(PyInstance *exception);

// The runtime's own recursion into a container counts as a frame, whose line is minus the address.
void py_enter(PyValue container, const char *activity);
#define py_leave() (py_depth--)
// Enters the container, unless it is already being printed.
long py_enter_repr(PyValue container);

// ---- What the objects of a class can do. Every member may be NULL.

typedef struct PyIterator PyIterator;

typedef struct PyOperations {
    void (*write_repr)(PyText *text, PyValue self);
    // PY_ABSENT for operands that it does not know, here and in `binary`.
    PyValue (*compare)(PyValue self, PyValue other, long comparison);
    PyValue (*binary)(PyValue left, PyValue right, long operation);
    long (*hash)(PyValue self);
    long (*length)(PyValue self);
    long (*contains)(PyValue self, PyValue item);
    PyValue (*get_item)(PyValue self, PyValue key);
    // PY_ABSENT deletes.
    void (*set_item)(PyValue self, PyValue key, PyValue value);
    PyValue (*iterate)(PyValue self);
    PyValue (*reverse)(PyValue self);
    // Of a class that the program defines: as py_call_special.
    PyValue (*call_special)(long method, PyValue *arguments, long count);
} PyOperations;

extern const PyOperations py_no_operations, py_iterator_operations;

// All but `name` are members of the PyClass, as `.member = value`.
#define BUILTIN_CLASS(class_name, ...) \
    {.type = &py_type_class, .name = class_name, .base = &py_object_class, __VA_ARGS__}

// Defines the PyFunction `function`, for the built-in `code` with the given parameter names.
#define BUILTIN_FUNCTION(function, name, code, count, required, ...) \
    static const char *const function##_names[] = {__VA_ARGS__};     \
    static const PySignature function##_signature = {                \
        name, function##_names, count, required, 0, 1};              \
    static PyFunction function = {&py_function_class, (void *)code, count, &function##_signature}

static inline const PyOperations *operations_of(PyValue value) {
    return value.tag == PY_OBJECT ? AS_OBJECT(value)->type->operations : &py_no_operations;
}

enum {
    PY_ADD,
    PY_SUBTRACT,
    PY_MULTIPLY,
    PY_DIVIDE,
    PY_FLOOR_DIVIDE,
    PY_MODULO,
    PY_POWER,
    PY_SHIFT_LEFT,
    PY_SHIFT_RIGHT,
    PY_BIT_AND,
    PY_BIT_OR,
    PY_BIT_XOR,
    PY_BINARY_COUNT,
    PY_IN_PLACE = 16, // added to one of the above
};

// Methods such as `__len__`. The last four are the first of a group.
enum {
    SPECIAL_INIT,
    SPECIAL_REPR,
    SPECIAL_STR,
    SPECIAL_FORMAT,
    SPECIAL_HASH,
    SPECIAL_LEN,
    SPECIAL_BOOL,
    SPECIAL_CONTAINS,
    SPECIAL_GETITEM,
    SPECIAL_SETITEM,
    SPECIAL_DELITEM,
    SPECIAL_ITER,
    SPECIAL_NEXT,
    SPECIAL_REVERSED,
    SPECIAL_CALL,
    SPECIAL_NEG,
    SPECIAL_POS,
    SPECIAL_INVERT,
    SPECIAL_ABS,
    SPECIAL_INT,
    SPECIAL_FLOAT,
    SPECIAL_INDEX,
    SPECIAL_ROUND,
    SPECIAL_FLOOR,
    SPECIAL_CEIL,
    SPECIAL_TRUNC,
    SPECIAL_DIVMOD,
    SPECIAL_COMPARE,
    SPECIAL_BINARY = SPECIAL_COMPARE + 6,
    SPECIAL_REFLECTED = SPECIAL_BINARY + PY_BINARY_COUNT,
    SPECIAL_IN_PLACE = SPECIAL_REFLECTED + PY_BINARY_COUNT,
    SPECIAL_COUNT = SPECIAL_IN_PLACE + PY_BINARY_COUNT,
};

// ---- Classes and calls.

extern PyClass *py_latest_class;
// What `type` says of a built-in function or method, which is laid out like any other.
extern PyClass py_builtin_class;
extern const PyOperations py_instance_operations;

PY_NOTHROW const char *py_type_name(PyValue value);
PY_NOTHROW PyClass *py_class_of(PyValue value);
// PY_ABSENT if the value's class has no such method.
PY_NOTHROW PyValue py_find_special(PyValue value, long method);
// `other` may be PY_ABSENT. So is the result, if there is no such method or it gives
// NotImplemented.
PyValue py_call_special(long method, PyValue self, PyValue other);
PyValue py_call_unary(long method, PyValue self);
PY_NOTHROW void py_note_special(PyClass *type, const char *name, PyValue value);
// "move" for "Point.move".
PY_NOTHROW const char *py_unqualified(const char *name);

// Whether `count` positional arguments go to the function's `code` just as they are.
INLINE long py_takes_exactly(PyFunction *function, long count) {
    return function->parameter_count == count && function->signature->positional == count &&
           !function->signature->owner;
}

// Whether a class's attribute is a method, which a built-in function such as `len` is not.
INLINE long py_binds_self(PyValue member) {
    if (!has_layout(member, PY_LAYOUT_FUNCTION))
        return 0;
    const PySignature *signature = AS_FUNCTION(member)->signature;
    return !signature->is_builtin || signature->owner;
}

// Calls what was found on the class of `arguments[0]`: only a function gets that argument.
PyValue py_call_member(PyValue member, PyValue *arguments, long count, const char *const *keywords);
PyValue py_call_on(PyValue self, PyValue member, PyValue *arguments, long count,
                   const char *const *keywords);
PyValue py_call_function(PyFunction *function, PyValue *arguments, long count,
                         const char *const *keywords);
// The arguments are known to suit it, and the rest of its parameters are optional.
PyValue py_invoke_builtin(PyFunction *function, PyValue *arguments, long count);
PyValue py_construct(PyClass *type, PyValue *arguments, long count, const char *const *keywords);
PyValue py_method_new(PyFunction *function, PyValue self);
// For a name that is known only at run time.
PyValue py_get_attribute_named(PyValue object, PyString *name);
// What every object of its kind has, such as `__class__`; or PY_ABSENT.
PyValue py_inherent_attribute(PyValue object, const char *name);
// The `__init__`, `__str__` or `__repr__` that a class gets from its built-in ancestor, or NULL.
PyFunction *py_inherited_method(const char *name);
// -1 if instances of the class have no slot of that name.
PY_NOTHROW long py_slot_of(PyClass *type, PyName *name);

// ---- Numbers, comparisons and hashes.

// Asks the operands' classes, and raises TypeError if neither knows the operation.
PyValue py_binary_fallback(PyValue left, PyValue right, long operation);
// As py_index, but says whether it could.
long py_try_index(PyValue value, long *index);
// The value as the `math` functions want it.
double py_real(PyValue value);
// Truncates.
long py_float_to_int(double number);
long py_checked_multiply(long left, long right);
long py_checked_add(long left, long right);
long py_checked_subtract(long left, long right);
long py_int_floor_divide(long left, long right);
long py_int_modulo(long left, long right);
double py_int_divide(long left, long right);
// The exponent is not negative.
long py_int_power(long base, long exponent);
long py_int_power_modulo(long base, long exponent, long modulus);
long py_int_shift_left(long number, long count);
long py_int_shift_right(long number, long count);
double py_float_divide(double left, double right);
long py_same_or_equal(PyValue left, PyValue right);
// Whether the comparison holds of two things whose `order` is negative, zero or positive.
PY_NOTHROW long py_order_satisfies(long order, long comparison);
PyValue py_compare_sequences(PyValue left, PyValue right, long comparison);
long py_hash_of(PyValue value);
long py_hash_tuple(PyValue tuple);
long py_unhashable(PyValue value);

// ---- Sequences and iteration.

typedef struct {
    long start, stop, step, length;
} PySlice;

struct PyIterator {
    PyClass *type;
    PyValue (*advance)(PyIterator *self);
    PyValue source;
    long position, limit, count;
    PyValue extra;
    long nesting; // how many iterators lie under this one
};

#define ITERATOR_CLASS(name) BUILTIN_CLASS(name, .operations = &py_iterator_operations)
#define FOR_EACH(item, iterable)                          \
    for (PyValue item##_source = py_iter(iterable), item; \
         (item = py_advance(item##_source)).tag != PY_ABSENT;)

PyIterator *py_iterator_new(PyClass *type, PyValue (*advance)(PyIterator *), PyValue source);
// Ends an iterator for good, and returns PY_ABSENT.
PY_NOTHROW PyValue py_exhaust(PyIterator *iterator);
// Over what has items by position, from `position`, in steps of 1 or -1.
PyValue py_index_iterator(PyClass *type, PyValue sequence, long position, long step);
// PY_ABSENT for what cannot be iterated.
PyValue py_try_iter(PyValue iterable);

// Room for `count` values.
PyValue *py_values_new(long count);
// The same, starting with every byte of the `kept` first `values`, which may not be used again.
PyValue *py_values_enlarge(PyValue *values, long kept, long count);

// Goes forwards, so `to` may overlap `from` from below.
INLINE void py_copy_values(PyValue *to, const PyValue *from, long count) {
    if (count > 20)
        py_move_much(to, from, count * sizeof *to);
    else
        for (const PyValue *end = from + count; from < end; to++, from++)
            *to = *from;
}

// As py_list_new, for a length that some sequence already has, or two together.
INLINE PyList *py_list_of_length(long length) {
    PyValue *items = length == 0 ? NULL : py_allocate(PY_HOLDS_VALUES, length * sizeof *items);
    PyList *list = py_allocate(PY_HOLDS_WORDS, sizeof *list);
    list->length = list->capacity = length;
    list->items = items;
    return list;
}

PY_NOTHROW void py_reverse_values(PyValue *values, long count);
// A list or tuple with the iterable's items: the iterable itself, if it is one.
PyValue py_as_sequence(PyValue iterable);
// A new list or tuple, whichever `model` is.
PyValue py_sequence_like(PyValue model, long length);
PyValue py_sequence_concat(PyValue left, PyValue right);
PyValue py_sequence_repeat(PyValue sequence, long times);
// The first position from `start` and before `stop`, or -1.
long py_sequence_find(PyValue sequence, PyValue item, long start, long stop);
// Where a negative or excessive bound falls, from 0 to `length`.
long py_clamp_bound(PyValue bound, long fallback, long length);
PyValue py_pair(PyValue first, PyValue second);
PyValue py_tuple_of(const PyValue *items, long count);
// Turns the `removed` items at `start` into `added` ones, which the caller sets.
void py_list_splice(PyList *list, long start, long removed, long added);
PyValue py_range_new(long start, long stop, long step);
PY_NOTHROW long py_range_position(PyRange *range, long number);

static inline void py_append(PyList *list, PyValue item) {
    if (list->length == list->capacity)
        py_list_grow(list);
    list->items[list->length++] = item;
}

// NULL if the key is absent.
#define py_dict_find(dict, key) py_dict_entry(dict, key, 0)
void py_dict_store(PyDict *dict, PyValue key, PyValue value);
PyValue py_dict_iterate(PyValue dict);
PyValue py_dict_reverse(PyValue dict);
void py_set_merge(PyValue set, PyValue iterable);
// Says whether the item was there.
long py_set_take(PySet *set, PyValue item);
PyValue py_set_compare(PyValue left, PyValue right, long comparison);
PyValue py_set_binary(PyValue left, PyValue right, long operation);

// ---- Strings.

PY_NOTHROW void py_prepare_characters(void);
// The caller fills the bytes with py_copy_bytes, then calls py_string_seal.
INLINE PyString *py_string_new(long size, long length) {
    PyString *string = py_allocate(PY_HOLDS_BYTES, sizeof *string + size + 8);
    string->length = length;
    string->size = size;
    string->hash = 0;
    string->bytes = (char *)(string + 1);
    return string;
}

// Of under 8 bytes, which are one word.
INLINE PyValue py_short_string(unsigned long word, long size, long length) {
    PyString *string = py_allocate(PY_HOLDS_BYTES, sizeof *string + 8);
    string->length = length;
    string->size = size;
    string->hash = 0;
    string->bytes = (char *)(string + 1);
    WORD_AT(string + 1) = word;
    return string_value(string);
}

// `length` is how many characters the bytes hold.
PyValue py_string_copy(const char *bytes, long size, long length);

// The same, with no call for a short string.
INLINE PyValue py_copy_to_string(const char *bytes, long size, long length) {
    return size < 8 ? py_short_string(first_bytes(WORD_AT(bytes), size), size, length)
                    : py_string_copy(bytes, size, length);
}

// The bytes of a word in the opposite order.
INLINE unsigned long py_reverse_bytes(unsigned long word) {
    word = (word & 0x00ff00ff00ff00ffUL) << 8 | (word >> 8 & 0x00ff00ff00ff00ffUL);
    word = (word & 0x0000ffff0000ffffUL) << 16 | (word >> 16 & 0x0000ffff0000ffffUL);
    return word << 32 | word >> 32;
}

PyValue py_string_from(const char *bytes, long size);
PyValue py_string_from_literal(const char *literal);
// The bytes from `start` to `end`.
PyValue py_substring(PyString *string, long start, long end);
PyValue py_string_item(PyString *string, long index);
PyValue py_string_slice(PyString *string, PySlice *slice);
PyValue py_string_repeat(PyString *string, long times);
PY_NOTHROW RARE long py_string_hash(PyString *string);

// One round of that hash, and all of it for a string of under 8 bytes.
INLINE long py_mix_word(unsigned long word) {
    word *= 0x9fb21c651e98df25UL;
    return word ^ word >> 32;
}

INLINE long py_hash_string(PyString *string) {
    if (string->hash)
        return string->hash;
    if (string->size < 8)
        return string->hash = py_mix_word(WORD_AT(string->bytes));
    return py_string_hash(string);
}

#define PY_HASH_PRIME ((1UL << 61) - 1)

// CPython keeps -1 to report errors.
INLINE long py_hash_integer(long number) {
    if ((unsigned long)number < PY_HASH_PRIME)
        return number;
    long hash = number % (long)PY_HASH_PRIME;
    return hash - (hash == -1);
}

// A key is often looked for in one table, and then added to it or to another.
extern struct PyHashedTuple {
    PyTuple *tuple;
    long hash;
} py_last_hashed;

// As py_hash_of, with no call for the usual keys.
INLINE long py_hash_key(PyValue key) {
    if (key.tag == PY_INT)
        return py_hash_integer(key.payload);
    if (key.tag == PY_STRING)
        return py_hash_string(AS_STRING(key));
    if (key.tag != PY_OBJECT || AS_OBJECT(key)->type != &py_tuple_class)
        return py_hash_of(key);
    return AS_TUPLE(key) == py_last_hashed.tuple ? py_last_hashed.hash : py_hash_tuple(key);
}

PY_NOTHROW long py_byte_offset(PyString *string, long index);
// As py_search, but the last one.
PY_NOTHROW long py_search_backwards(PyString *string, PyString *part, long start, long end);
// Raises TypeError with this format unless the value is a string.
PyString *py_expect_string(PyValue value, const char *format);
void py_print_text(PyText *text, FILE *stream);

// ---- Unicode.

enum {
    UNICODE_UNPRINTABLE,
    UNICODE_SYMBOL,
    UNICODE_DECIMAL,
    UNICODE_DIGIT,
    UNICODE_NUMERIC,
    UNICODE_LETTER,
    UNICODE_UPPER,
    UNICODE_LOWER,
    UNICODE_SPACE
};

PY_NOTHROW long py_count_characters(const char *bytes, long size);
// Reads the character at `*offset`, and moves past it.
PY_NOTHROW long py_decode(const char *bytes, long *offset);
// The offset of the character before the one at `offset`.
PY_NOTHROW long py_step_back(const char *bytes, long offset);
PY_NOTHROW long py_is_space(long code);
PY_NOTHROW long py_is_printable(long code);
PY_NOTHROW long py_category(long code);
// Of a character beyond ASCII; -1 if it is no decimal digit.
PY_NOTHROW long py_decimal_value(long code);
PY_NOTHROW long py_upper_case(long code);
PY_NOTHROW long py_lower_case(long code);

// ---- Formatting: [[fill]align][sign][z][#][0][width][grouping][.precision][type]

typedef struct {
    long fill, align, sign, grouping, type; // characters, or 0
    long has_no_negative_zero, is_alternate;
    long width, precision; // -1 if there is none
    long minimum_digits;
} PyFormat;

void py_format_text(PyText *text, PyString *string, PyFormat *format);
void py_format_integer(PyText *text, long number, PyFormat *format);
void py_format_float(PyText *text, double number, PyFormat *format);
// Reads digits, and gives -1 if there are none.
long py_read_count(PyString *string, long *offset);
// Reads the next character if it is one of `choices`, and gives 0 if not.
PY_NOTHROW long py_take_one_of(PyString *string, long *offset, const char *choices);
PyString *py_format_character(long code);
PyValue py_percent_format(PyString *pattern, PyValue values);

// ---- The program.

extern const PyProgram *py_program;
extern PyValue py_arguments;

// Raised when there is no memory to make an exception in.
typedef struct {
    PyClass *type;
    PyAttribute *attributes;
    PyValue slots[PY_EXCEPTION_SLOTS];
} PyStaticException;
extern PyStaticException py_memory_error;

#endif
