// The built-in exceptions, and raising them.
//
// Every Python exception travels as the one named exception `PyError`, whose word is the instance.
// Its traceback is a copy of the lines at which the frames stood when it was raised.
#include "runtime.h"

long py_depth;
long py_lines[PY_MAX_DEPTH + 1];
PyInstance *py_raised;
PyStaticException py_memory_error;

#define EXCEPTION_CLASS(class_name, parent)                     \
    PyClass py_##class_name = {.type = &py_type_class,          \
                               .name = #class_name,             \
                               .layout = PY_LAYOUT_EXCEPTION,   \
                               .base = &py_##parent,            \
                               .operations = &py_no_operations, \
                               .slot_count = PY_EXCEPTION_SLOTS}

EXCEPTION_CLASS(BaseException, object_class);
EXCEPTION_CLASS(SystemExit, BaseException);
EXCEPTION_CLASS(KeyboardInterrupt, BaseException);
EXCEPTION_CLASS(Exception, BaseException);
EXCEPTION_CLASS(ArithmeticError, Exception);
EXCEPTION_CLASS(OverflowError, ArithmeticError);
EXCEPTION_CLASS(ZeroDivisionError, ArithmeticError);
EXCEPTION_CLASS(FloatingPointError, ArithmeticError);
EXCEPTION_CLASS(LookupError, Exception);
EXCEPTION_CLASS(IndexError, LookupError);
EXCEPTION_CLASS(KeyError, LookupError);
EXCEPTION_CLASS(NameError, Exception);
EXCEPTION_CLASS(UnboundLocalError, NameError);
EXCEPTION_CLASS(RuntimeError, Exception);
EXCEPTION_CLASS(RecursionError, RuntimeError);
EXCEPTION_CLASS(NotImplementedError, RuntimeError);
EXCEPTION_CLASS(AssertionError, Exception);
EXCEPTION_CLASS(AttributeError, Exception);
EXCEPTION_CLASS(EOFError, Exception);
EXCEPTION_CLASS(MemoryError, Exception);
EXCEPTION_CLASS(StopIteration, Exception);
EXCEPTION_CLASS(TypeError, Exception);
EXCEPTION_CLASS(ValueError, Exception);
EXCEPTION_CLASS(UnicodeError, ValueError);
EXCEPTION_CLASS(OSError, Exception);
EXCEPTION_CLASS(FileNotFoundError, OSError);
EXCEPTION_CLASS(PermissionError, OSError);
EXCEPTION_CLASS(TimeoutError, OSError);
EXCEPTION_CLASS(ImportError, Exception);
EXCEPTION_CLASS(SyntaxError, Exception);

// The unwinder's work grows with the number of frames, so each way of raising throws by itself.
#define THROW(exception) throw PyError((long)(py_raised = (exception)))

void py_reraise(PyInstance *exception) {
    THROW(exception);
}

OUT_OF_LINE PyInstance *py_try(void (*action)(void *), void *context) {
    long depth = py_depth;
    // clang-format off
    try {
        action(context);
    } catch (PyError exception) {
        py_depth = depth;
        return (PyInstance *)exception;
    }
    // clang-format on
    return NULL;
}

// `lines` has room for every frame.
INLINE PyInstance *with_lines(PyInstance *exception, PyTuple *lines) {
    PyValue *line = lines->items;
    long *last = py_lines + (py_depth < PY_MAX_DEPTH ? py_depth : PY_MAX_DEPTH - 1);
    for (long *frame = py_lines; frame <= last; frame++)
        if (*frame > 0)
            *line++ = int_value(*frame);
    lines->length = line - lines->items;
    exception->slots[PY_EXCEPTION_TRACEBACK] = object_value(lines);
    return exception;
}

OUT_OF_LINE static PyInstance *with_traceback(PyInstance *exception) {
    return with_lines(exception, py_tuple_new(py_depth + 1));
}

// PY_ABSENT stands for no argument.
OUT_OF_LINE static PyInstance *new_exception(PyClass *type, PyValue argument) {
    PyValue arguments = py_tuple_of(&argument, argument.tag != PY_ABSENT);
    return with_traceback(py_exception_new(type, AS_TUPLE(arguments)));
}

void py_raise_memory(void) {
    static PyValue no_arguments[1], lines[1 + PY_MAX_DEPTH];
    ((PyTuple *)no_arguments)->type = ((PyTuple *)lines)->type = &py_tuple_class;
    py_memory_error.type = &py_MemoryError;
    py_memory_error.slots[PY_EXCEPTION_ARGUMENTS] = object_value(no_arguments);
    THROW(with_lines((PyInstance *)&py_memory_error, (PyTuple *)lines));
}

void py_raise_with(PyClass *type, PyValue argument) {
    THROW(new_exception(type, argument));
}

void py_raise_missing_key(PyValue key) {
    THROW(new_exception(&py_KeyError, key));
}

static long is_exception_class(PyValue value) {
    return has_layout(value, PY_LAYOUT_CLASS) && AS_CLASS(value)->layout == PY_LAYOUT_EXCEPTION;
}

static PyValue as_exception(PyValue value, const char *complaint) {
    if (is_exception_class(value))
        return py_construct(AS_CLASS(value), NULL, 0, NULL);
    if (!has_layout(value, PY_LAYOUT_EXCEPTION))
        py_raise_message(&py_TypeError, complaint);
    return value;
}

void py_raise_from(PyValue exception_or_class, PyValue cause) {
    PyValue exception =
        as_exception(exception_or_class, "exceptions must derive from BaseException");
    if (is_given(cause))
        cause = as_exception(cause, "exception causes must derive from BaseException");
    if (cause.tag != PY_ABSENT)
        AS_INSTANCE(exception)->slots[PY_EXCEPTION_CAUSE] = cause;
    THROW(with_traceback(AS_INSTANCE(exception)));
}

void py_raise(PyValue exception_or_class) {
    if (!has_layout(exception_or_class, PY_LAYOUT_EXCEPTION))
        py_raise_from(exception_or_class, ABSENT);
    THROW(with_traceback(AS_INSTANCE(exception_or_class)));
}

void py_raise_message(PyClass *type, const char *message) {
    THROW(new_exception(type, py_string_from_literal(message)));
}

void py_fail(PyClass *type, const char *format, ...) {
    PyText text;
    py_text_start(&text);
    va_list arguments;
    va_start(arguments, format);
    py_write_format_list(&text, format, arguments);
    va_end(arguments);
    THROW(new_exception(type, py_text_finish(&text)));
}

void py_type_error(const char *format, PyValue value) {
    py_fail(&py_TypeError, format, py_type_name(value));
}

void py_value_error(const char *message) {
    py_raise_message(&py_ValueError, message);
}

void py_raise_assertion(PyValue message) {
    py_raise_with(&py_AssertionError, message);
}

void py_raise_overflow(void) {
    py_raise_message(&py_OverflowError, "integer overflow: the result does not fit in 64 bits");
}

void py_raise_recursion(void) {
    py_raise_message(&py_RecursionError, "maximum recursion depth exceeded");
}

void py_raise_unbound_global(const char *name) {
    py_fail(&py_NameError, "name '%s' is not defined", name);
}

void py_raise_unbound_local(const char *name) {
    py_fail(&py_UnboundLocalError,
            "cannot access local variable '%s' where it is not associated with a value", name);
}

void py_raise_unbound_free(const char *name) {
    py_fail(
        &py_NameError,
        "cannot access free variable '%s' where it is not associated with a value in enclosing scope",
        name);
}

long py_exception_matches(PyInstance *exception, PyValue classes) {
    long is_tuple = has_layout(classes, PY_LAYOUT_TUPLE), matches = 0;
    for (long i = 0; i < (is_tuple ? AS_TUPLE(classes)->length : 1); i++) {
        PyValue type = is_tuple ? AS_TUPLE(classes)->items[i] : classes;
        if (!is_exception_class(type))
            py_raise_message(
                &py_TypeError,
                "catching classes that do not inherit from BaseException is not allowed");
        matches |= py_is_subclass(exception->type, AS_CLASS(type));
    }
    return matches;
}

// The arguments are an error's number, its text, and maybe a file's name.
static void write_system_error(PyText *text, PyTuple *arguments) {
    PyString *number = AS_STRING(py_str(arguments->items[0]));
    py_write_format(text, "[Errno %S] %S", number, AS_STRING(py_str(arguments->items[1])));
    if (arguments->length == 3 && is_given(arguments->items[2]))
        py_write_format(text, ": %S", py_repr_string(arguments->items[2]));
}

OUT_OF_LINE void py_write_exception(PyText *text, PyValue exception) {
    PyTuple *arguments = AS_TUPLE(AS_INSTANCE(exception)->slots[PY_EXCEPTION_ARGUMENTS]);
    py_enter(exception, "while getting the str of an object");
    if ((arguments->length == 2 || arguments->length == 3) &&
        py_is_subclass(AS_OBJECT(exception)->type, &py_OSError))
        write_system_error(text, arguments);
    else if (arguments->length > 1)
        py_write_repr(text, object_value(arguments));
    else if (arguments->length == 1 && py_is_subclass(AS_OBJECT(exception)->type, &py_KeyError))
        py_write_repr(text, arguments->items[0]);
    else if (arguments->length == 1)
        py_write_str(text, arguments->items[0]);
    py_leave();
}

OUT_OF_LINE void py_enter(PyValue container, const char *activity) {
    if (py_depth + 1 >= PY_MAX_DEPTH)
        py_fail(&py_RecursionError, "maximum recursion depth exceeded %s", activity);
    py_lines[++py_depth] = -container.payload;
}
