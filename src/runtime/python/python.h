// What generated code calls to run Python's statements and operators. objects.h has the layouts,
// and library.h the built-in functions, methods and modules.
//
// An entry point takes at most six words, and a PyValue is two. Operators accept every type and
// raise what CPython raises, so the slow side of any inline fast path is the plain operator. A
// `long` that answers a question is 0 or 1. Unless marked PY_NOTHROW, an entry point may collect
// garbage and may raise, by `throw PyError((long)instance)`, where `instance` is a PyInstance *.
#ifndef PY_PYTHON_H
#define PY_PYTHON_H

#include "objects.h"

#define PY_NOTHROW __attribute__((nothrow))
#define PY_RAISES __attribute__((noreturn, cold, noinline))

// ---- The program. Its `main` is `return py_main(argc, argv, &program);`.

int py_main(int argc, char **argv, const PyProgram *program);

// A test sets this to collect garbage at every allocation.
extern long py_collect_always;

// ---- Frames. The module runs at depth 0. A function runs at its caller's depth plus one, and
// calls py_raise_recursion if that is PY_MAX_DEPTH. Before anything that may raise or call,
// `py_depth` must be the running function's depth and `py_lines[py_depth]` its line. The runtime
// leaves `py_depth` as it found it, except when it raises: `except` and `finally` must restore it.

#define PY_MAX_DEPTH 1000
extern long py_depth;
extern long py_lines[PY_MAX_DEPTH + 1];

// ---- Exceptions.

// The exception in flight, as a root for the collector. A `finally` block reads it on entry and
// writes it back at its end, which keeps the pending exception alive in the frame meanwhile.
extern PyInstance *py_raised;

PY_RAISES void py_raise(PyValue exception_or_class);
PY_RAISES void py_raise_from(PyValue exception_or_class, PyValue cause);
// A bare `raise`, or no `except` matched. The traceback stays as it is.
PY_RAISES void py_reraise(PyInstance *exception);
PY_RAISES void py_raise_message(PyClass *type, const char *message);
// The message may be PY_ABSENT.
PY_RAISES void py_raise_assertion(PyValue message);
PY_RAISES void py_raise_overflow(void);
PY_RAISES void py_raise_recursion(void);
PY_RAISES void py_raise_missing_key(PyValue key);
PY_RAISES void py_raise_unbound_global(const char *name);
PY_RAISES void py_raise_unbound_local(const char *name);
PY_RAISES void py_raise_unbound_free(const char *name);
// Whether `except classes:` takes it; `classes` is a class or a tuple of classes.
long py_exception_matches(PyInstance *exception, PyValue classes);

extern PyClass py_BaseException, py_SystemExit, py_KeyboardInterrupt, py_Exception;
extern PyClass py_ArithmeticError, py_OverflowError, py_ZeroDivisionError, py_FloatingPointError;
extern PyClass py_LookupError, py_IndexError, py_KeyError, py_NameError, py_UnboundLocalError;
extern PyClass py_RuntimeError, py_RecursionError, py_NotImplementedError, py_AssertionError;
extern PyClass py_AttributeError, py_EOFError, py_MemoryError, py_StopIteration, py_TypeError;
extern PyClass py_ValueError, py_UnicodeError, py_OSError, py_FileNotFoundError;
extern PyClass py_PermissionError, py_TimeoutError, py_ImportError, py_SyntaxError;

// ---- Classes as values: `int` is { PY_OBJECT, &py_int_class }, and likewise for those above.

extern PyClass py_object_class, py_type_class, py_none_class, py_bool_class, py_int_class;
extern PyClass py_float_class, py_str_class, py_list_class, py_range_class, py_tuple_class;
extern PyClass py_dict_class, py_set_class, py_function_class, py_method_class, py_stream_class;
PY_NOTHROW long py_is_subclass(PyClass *type, PyClass *ancestor);
// `NotImplemented` is { PY_OBJECT, &py_not_implemented }.
extern PyObject py_not_implemented;

// ---- Operators.

long py_truth(PyValue value);
PyValue py_negate(PyValue value);
PyValue py_positive(PyValue value);
PyValue py_invert(PyValue value);

PyValue py_add(PyValue left, PyValue right);
PyValue py_subtract(PyValue left, PyValue right);
PyValue py_multiply(PyValue left, PyValue right);
PyValue py_divide(PyValue left, PyValue right);
PyValue py_floor_divide(PyValue left, PyValue right);
PyValue py_modulo(PyValue left, PyValue right);
PyValue py_power(PyValue left, PyValue right);
PyValue py_shift_left(PyValue left, PyValue right);
PyValue py_shift_right(PyValue left, PyValue right);
PyValue py_bit_and(PyValue left, PyValue right);
PyValue py_bit_or(PyValue left, PyValue right);
PyValue py_bit_xor(PyValue left, PyValue right);

// `left += right` and so on: lists, sets, dicts and instances may change in place.
PyValue py_add_in_place(PyValue left, PyValue right);
PyValue py_subtract_in_place(PyValue left, PyValue right);
PyValue py_multiply_in_place(PyValue left, PyValue right);
PyValue py_divide_in_place(PyValue left, PyValue right);
PyValue py_floor_divide_in_place(PyValue left, PyValue right);
PyValue py_modulo_in_place(PyValue left, PyValue right);
PyValue py_power_in_place(PyValue left, PyValue right);
PyValue py_shift_left_in_place(PyValue left, PyValue right);
PyValue py_shift_right_in_place(PyValue left, PyValue right);
PyValue py_bit_and_in_place(PyValue left, PyValue right);
PyValue py_bit_or_in_place(PyValue left, PyValue right);
PyValue py_bit_xor_in_place(PyValue left, PyValue right);

// The truth of a comparison.
long py_equal(PyValue left, PyValue right);
long py_not_equal(PyValue left, PyValue right);
long py_less(PyValue left, PyValue right);
long py_less_equal(PyValue left, PyValue right);
long py_greater(PyValue left, PyValue right);
long py_greater_equal(PyValue left, PyValue right);
// Its value, which differs only if a method such as `__lt__` returns something other than a bool.
enum { PY_LESS, PY_LESS_EQUAL, PY_EQUAL, PY_NOT_EQUAL, PY_GREATER, PY_GREATER_EQUAL };
PyValue py_compare(PyValue left, PyValue right, long comparison);

long py_contains(PyValue container, PyValue item);
long py_length(PyValue container);
PyValue py_get_item(PyValue container, PyValue key);
void py_set_item(PyValue container, PyValue key, PyValue value);
void py_delete_item(PyValue container, PyValue key);
// `bounds` is start, stop and step. An omitted one is PY_ABSENT or None.
PyValue py_get_slice(PyValue sequence, const PyValue *bounds);
void py_set_slice(PyValue sequence, const PyValue *bounds, PyValue values);
void py_delete_slice(PyValue sequence, const PyValue *bounds);

// ---- Shortcuts for operands of known type.

// The value as an integer, as `range` wants it; TypeError unless it is an int or a bool.
long py_index(PyValue value);
PyString *py_string_concat(PyString *left, PyString *right);
// The same, but a new string if it has under 128 bytes, with room for `size | 31` of them. Until
// anything else has seen it, generated code may add to it where it lies.
PyString *py_string_concat_with_room(PyString *left, PyString *right);
PY_NOTHROW long py_string_equal(PyString *left, PyString *right);
// Negative, zero or positive.
PY_NOTHROW long py_string_order(PyString *left, PyString *right);
// The offset of the first `part` between two offsets, or -1.
PY_NOTHROW long py_search(PyString *string, PyString *part, long start, long end);
// `string[start:stop]`, `string[::-1]` and `list[start:stop]`.
PyString *py_string_between(PyString *string, long start, long stop);
PyString *py_string_reversed(PyString *string);
PyList *py_list_between(PyList *list, long start, long stop);
PyList *py_list_concat(PyList *left, PyList *right);
PyString *py_int_to_string(long number);
// The string of each ASCII character: for an ASCII `s`, `s[i]` is `&py_characters[s->bytes[i]]`.
extern PyString py_characters[128];
long py_dict_contains(PyValue dict, PyValue key);
PyValue py_dict_get_item(PyValue dict, PyValue key);
void py_dict_set_item(PyValue dict, PyValue key, PyValue value);
// The key's entry. If there is none: NULL, or a new one whose value the caller must set.
PyEntry *py_dict_entry(PyDict *dict, PyValue key, long is_adding);
PyEntry *py_dict_entry_of_int(PyDict *dict, long key, long is_adding);
PyEntry *py_dict_entry_of_string(PyDict *dict, PyString *key, long is_adding);
long py_set_contains(PyValue set, PyValue item);
// Whether the item was a member.
long py_set_find(PySet *set, PyValue item, long is_adding);
double py_float_floor_divide(double left, double right);
double py_float_modulo(double left, double right);
double py_float_power(double left, double right);

// ---- Displays. The items of a new list or tuple are not yet set: evaluate them first, and store
// them before the next call.

PyList *py_list_new(long length);
// Makes room for at least one more item, for an inline `append` that finds `length == capacity`.
void py_list_grow(PyList *list);
PyTuple *py_tuple_new(long length);
// Empty: fill them with py_set_item and py_set_add.
PyDict *py_dict_new(void);
PySet *py_set_new(void);
// An f-string: the `str` of each part, joined. py_format makes a part that has a specification.
PyString *py_string_build(const PyValue *parts, long count);

// ---- Iteration. `for` is py_iter once, then py_advance until it gives PY_ABSENT.

PyValue py_iter(PyValue iterable);
PyValue py_advance(PyValue iterator);
// A generator whose items are the results of `step()`, until that gives PY_ABSENT.
PyValue py_generator_new(PyFunction *step);
// Exactly `count` items. They may be a list's own: load them all before assigning any.
const PyValue *py_unpack(PyValue iterable, long count);
// `a, *b, c = iterable`: `before` items, a list, and `after` items.
const PyValue *py_unpack_starred(PyValue iterable, long before, long after);

// ---- Functions. `count` is the number of positional arguments. `keywords` is NULL, or the names
// of the arguments that follow those, then NULL.

extern PyFunction *py_callee;
// A copy of `model` with no defaults and with room for cells. The caller fills in both.
PyFunction *py_function_new(const PyFunction *model, long cell_count);
// A variable that closures share, as yet PY_ABSENT.
PyValue *py_cell_new(void);
PyValue py_call(PyValue callee, PyValue *arguments, long count, const char *const *keywords);
PyValue py_call_one(PyValue callee, PyValue argument);

// ---- Classes and attributes. A class statement is py_class_new, then py_set_attribute on the
// class for each name that its body binds. Private `__names` arrive already mangled.

// `base` may be PY_ABSENT. `slots` lists the names that methods assign on `self`, then NULL. Any
// other attribute works too, only more slowly.
PyValue py_class_new(const char *name, PyValue base, PyName *const *slots);
// What calling a class does before `__init__`, if the class is no exception.
PyInstance *py_instance_new(PyClass *type);
// The same for an exception.
PyInstance *py_exception_new(PyClass *type, PyTuple *arguments);
// The `__init__` of `object` and of the built-in exceptions.
PyValue py_inherited_init(PyValue self, PyValue arguments);

// These fill the site's cache. They also know `__name__`, `__class__`, an exception's `args`,
// `code` and `__cause__`, a range's `start`, `stop` and `step`, and the `__init__`, `__str__` and
// `__repr__` that classes inherit from `object` or an exception.
PyValue py_get_attribute(PyValue object, PySite *site);
void py_set_attribute(PyValue object, PySite *site, PyValue value);
void py_delete_attribute(PyValue object, PySite *site);
// `hasattr(object, "name")`, and `getattr(object, "name", fallback)`.
long py_has_attribute(PyValue object, PySite *site);
PyValue py_get_attribute_or(PyValue object, PySite *site, PyValue fallback);
// `arguments[0].name(...)`, on any type. `count` includes that first argument.
PyValue py_call_method(PySite *site, PyValue *arguments, long count, const char *const *keywords);
// `super().name(...)` and `super().name`, in a method of `type`.
PyValue py_call_super(PyClass *type, PySite *site, PyValue *arguments, long count,
                      const char *const *keywords);
PyValue py_get_super_attribute(PyClass *type, PySite *site, PyValue self);

#endif
