// The classes of the values that have tags of their own, and the questions one can ask of a class.
#include "runtime.h"

const PyOperations py_no_operations = {NULL};

static void write_class(PyText *text, PyValue self) {
    py_write_format(text, "<class '%s%s'>", AS_CLASS(self)->special_methods ? "__main__." : "",
                    AS_CLASS(self)->name);
}

static void write_not_implemented(PyText *text, PyValue self) {
    py_write_literal(text, "NotImplemented");
}

static const PyOperations class_operations = {.write_repr = write_class};
static const PyOperations not_implemented_operations = {.write_repr = write_not_implemented};

PyClass py_object_class = {.type = &py_type_class,
                           .name = "object",
                           .layout = PY_LAYOUT_INSTANCE,
                           .operations = &py_no_operations};
PyClass py_type_class =
    BUILTIN_CLASS("type", .layout = PY_LAYOUT_CLASS, .operations = &class_operations);

static PyClass not_implemented_class =
    BUILTIN_CLASS("NotImplementedType", .operations = &not_implemented_operations);
PyObject py_not_implemented = {&not_implemented_class};

BUILTIN_FUNCTION(bool_constructor, "bool", py_bool, 1, 0, NULL);
BUILTIN_FUNCTION(int_constructor, "int", py_int, 2, 0, NULL, "base");
BUILTIN_FUNCTION(float_constructor, "float", py_float, 1, 0, NULL);
BUILTIN_FUNCTION(str_constructor, "str", py_str, 1, 0, "object");
BUILTIN_FUNCTION(list_constructor, "list", py_list, 1, 0, NULL);
BUILTIN_FUNCTION(range_constructor, "range", py_range, 3, 1, NULL, NULL, NULL);

PyClass py_none_class = BUILTIN_CLASS("NoneType", .constructor = NULL);
PyClass py_bool_class = {.type = &py_type_class,
                         .name = "bool",
                         .base = &py_int_class,
                         .constructor = &bool_constructor};
PyClass py_int_class = BUILTIN_CLASS("int", .constructor = &int_constructor);
PyClass py_float_class = BUILTIN_CLASS("float", .constructor = &float_constructor);
PyClass py_str_class = BUILTIN_CLASS("str", .constructor = &str_constructor);
PyClass py_list_class = BUILTIN_CLASS("list", .constructor = &list_constructor);
PyClass py_range_class = BUILTIN_CLASS("range", .constructor = &range_constructor);

static PyClass *class_of_object(PyValue object) {
    PyClass *type = AS_OBJECT(object)->type;
    if (type->layout != PY_LAYOUT_FUNCTION && type->layout != PY_LAYOUT_METHOD)
        return type;
    PyFunction *function =
        type->layout == PY_LAYOUT_METHOD ? AS_METHOD(object)->function : AS_FUNCTION(object);
    return function->signature->is_builtin ? &py_builtin_class : type;
}

PyClass *py_class_of(PyValue value) {
    if (value.tag == PY_OBJECT)
        return class_of_object(value);
    switch (value.tag) {
    case PY_BOOL: return &py_bool_class;
    case PY_INT: return &py_int_class;
    case PY_FLOAT: return &py_float_class;
    case PY_STRING: return &py_str_class;
    case PY_LIST: return &py_list_class;
    case PY_RANGE: return &py_range_class;
    default: return &py_none_class;
    }
}

// Going through py_class_of would link every constructor into any program that can fail.
OUT_OF_LINE const char *py_type_name(PyValue value) {
    static const char names[][9] = {"NoneType", "bool", "int", "str", "list", "range", "float"};
    if (value.tag == PY_OBJECT)
        return class_of_object(value)->name;
    long bit = 0;
    while (value.tag >> bit > 1)
        bit++;
    return names[bit];
}

PyValue py_type(PyValue value) {
    return object_value(py_class_of(value));
}

OUT_OF_LINE long py_is_subclass(PyClass *type, PyClass *ancestor) {
    while (type && type != ancestor)
        type = type->base;
    return type != NULL;
}

OUT_OF_LINE static long derives_from_any(PyClass *type, PyValue classes, const char *complaint) {
    if (has_layout(classes, PY_LAYOUT_CLASS))
        return py_is_subclass(type, AS_CLASS(classes));
    if (!has_layout(classes, PY_LAYOUT_TUPLE))
        py_raise_message(&py_TypeError, complaint);
    long derives = 0;
    py_enter(classes, "in __instancecheck__");
    for (long i = 0; !derives && i < AS_TUPLE(classes)->length; i++)
        derives = derives_from_any(type, AS_TUPLE(classes)->items[i], complaint);
    py_leave();
    return derives;
}

PyValue py_isinstance(PyValue value, PyValue classes) {
    return bool_value(
        derives_from_any(py_class_of(value), classes,
                         "isinstance() arg 2 must be a type, a tuple of types, or a union"));
}

PyValue py_issubclass(PyValue type, PyValue classes) {
    if (!has_layout(type, PY_LAYOUT_CLASS))
        py_raise_message(&py_TypeError, "issubclass() arg 1 must be a class");
    return bool_value(
        derives_from_any(AS_CLASS(type), classes,
                         "issubclass() arg 2 must be a class, a tuple of classes, or a union"));
}

// Values with no address get odd numbers, which no object has.
PyValue py_id(PyValue value) {
    if (value.tag & PY_POINTER)
        return int_value(value.payload);
    unsigned long bits = value.payload;
    return int_value((((bits ^ bits >> 32) << 8) + 2 * value.tag + 1) & LONG_MAX);
}
