// Defining classes, making their instances, and what they inherit from `object` and the exceptions.
#include "runtime.h"

// The head of the list of classes, which keeps them all alive: inline caches hold their addresses.
PyClass *py_latest_class;

static PyClass *expect_base(PyValue base) {
    if (base.tag == PY_ABSENT)
        return &py_object_class;
    if (!has_layout(base, PY_LAYOUT_CLASS))
        py_type_error("a base must be a class, not '%s'", base);
    if (AS_CLASS(base)->layout < PY_LAYOUT_INSTANCE)
        py_fail(&py_NotImplementedError, "inheriting from '%s' is not supported",
                AS_CLASS(base)->name);
    return AS_CLASS(base);
}

static void *allocate_cleared(long contents, long size) {
    return memset(py_allocate_any(contents, size), 0, size);
}

long py_slot_of(PyClass *type, PyName *name) {
    PyName **names = type->slot_names;
    for (long slot = 0, count = names ? type->slot_count : 0; slot < count; slot++)
        if (names[slot] == name)
            return slot;
    return -1;
}

PyValue py_class_new(const char *name, PyValue base, PyName *const *slots) {
    PyClass *parent = expect_base(base), *type = allocate_cleared(PY_HOLDS_WORDS, sizeof *type);
    type->type = &py_type_class;
    type->name = name;
    type->layout = parent->layout;
    type->base = parent;
    type->operations = &py_instance_operations;
    type->special_methods = allocate_cleared(PY_HOLDS_VALUES, SPECIAL_COUNT * sizeof(PyValue));

    long count = 0;
    while (slots && slots[count])
        count++;
    type->slot_names =
        allocate_cleared(PY_HOLDS_BYTES, (parent->slot_count + count + 1) * sizeof(PyName *));
    type->slot_count = parent->slot_count;
    if (parent->slot_names)
        memcpy(type->slot_names, parent->slot_names, parent->slot_count * sizeof(PyName *));
    for (long i = 0; i < count; i++)
        if (py_slot_of(type, slots[i]) < 0)
            type->slot_names[type->slot_count++] = slots[i];

    type->previous = py_latest_class;
    py_latest_class = type;
    return object_value(type);
}

OUT_OF_LINE PyInstance *py_instance_new(PyClass *type) {
    long count = type->slot_count;
    PyInstance *instance = py_allocate(PY_HOLDS_VALUES, sizeof *instance + count * sizeof(PyValue));
    instance->type = type;
    instance->attributes = NULL;
    for (PyValue *slot = instance->slots, *end = slot + count; slot < end; slot++)
        slot->tag = PY_ABSENT;
    return instance;
}

OUT_OF_LINE PyInstance *py_exception_new(PyClass *type, PyTuple *arguments) {
    PyInstance *exception = py_instance_new(type);
    exception->slots[PY_EXCEPTION_ARGUMENTS] = object_value(arguments);
    return exception;
}

static PyValue construct_builtin(PyClass *type, PyValue *arguments, long count,
                                 const char *const *keywords) {
    if (type->constructor)
        return py_call_function(type->constructor, arguments, count, keywords);
    if (type == &py_type_class && count == 1 && !keywords)
        return py_type(arguments[0]);
    if (type == &py_none_class && count == 0 && !keywords)
        return NONE;
    py_fail(&py_TypeError, "cannot create '%s' instances", type->name);
}

PyValue py_construct(PyClass *type, PyValue *arguments, long count, const char *const *keywords) {
    if (type->layout < PY_LAYOUT_INSTANCE)
        return construct_builtin(type, arguments, count, keywords);
    PyValue self = object_value(py_instance_new(type)),
            initializer = py_find_special(self, SPECIAL_INIT);
    long is_exception = type->layout == PY_LAYOUT_EXCEPTION;
    if (is_exception)
        AS_INSTANCE(self)->slots[PY_EXCEPTION_ARGUMENTS] = py_tuple_of(arguments, count);
    if (initializer.tag != PY_ABSENT) {
        PyValue result = py_call_on(self, initializer, arguments, count, keywords);
        if (result.tag != PY_NONE)
            py_type_error("__init__() should return None, not '%s'", result);
    } else if (keywords || (count > 0 && !is_exception)) {
        py_fail(&py_TypeError, "%s() takes no %sarguments", type->name,
                is_exception ? "keyword " : "");
    }
    return self;
}

PyValue py_inherited_init(PyValue self, PyValue arguments) {
    if (has_layout(self, PY_LAYOUT_EXCEPTION))
        AS_INSTANCE(self)->slots[PY_EXCEPTION_ARGUMENTS] = arguments;
    else if (AS_TUPLE(arguments)->length > 0)
        py_raise_message(
            &py_TypeError,
            "object.__init__() takes exactly one argument (the instance to initialize)");
    return NONE;
}

static PyValue inherited_repr(PyValue self) {
    if (!is_instance(self))
        return py_repr(self);
    PyText text;
    py_text_start(&text);
    py_write_default_repr(&text, self);
    return py_text_finish(&text);
}

static PyValue inherited_str(PyValue self) {
    if (!has_layout(self, PY_LAYOUT_EXCEPTION))
        return is_instance(self) ? py_repr(self) : py_str(self);
    PyText text;
    py_text_start(&text);
    py_write_exception(&text, self);
    return py_text_finish(&text);
}

static const char *const no_keywords[] = {NULL, NULL};
static const PySignature inherited_signatures[] = {
    {"object.__init__", no_keywords, 1, 1, 1, 1, &py_object_class},
    {"object.__repr__", no_keywords, 1, 1, 0, 1, &py_object_class},
    {"object.__str__", no_keywords, 1, 1, 0, 1, &py_object_class},
};
static PyFunction object_init = {&py_function_class, (void *)py_inherited_init, 2,
                                 &inherited_signatures[0]};
static PyFunction object_repr = {&py_function_class, (void *)inherited_repr, 1,
                                 &inherited_signatures[1]};
static PyFunction object_str = {&py_function_class, (void *)inherited_str, 1,
                                &inherited_signatures[2]};

PyFunction *py_inherited_method(const char *name) {
    if (strcmp(name, "__init__") == 0)
        return &object_init;
    return strcmp(name, "__repr__") == 0  ? &object_repr
           : strcmp(name, "__str__") == 0 ? &object_str
                                          : NULL;
}

static PyValue exception_attribute(PyInstance *exception, const char *name) {
    if (strcmp(name, "args") == 0)
        return exception->slots[PY_EXCEPTION_ARGUMENTS];
    if (strcmp(name, "__cause__") == 0)
        return is_given(exception->slots[PY_EXCEPTION_CAUSE]) ? exception->slots[PY_EXCEPTION_CAUSE]
                                                              : NONE;
    return strcmp(name, "code") == 0 && py_is_subclass(exception->type, &py_SystemExit)
               ? py_exit_code(exception)
               : ABSENT;
}

PyValue py_inherent_attribute(PyValue object, const char *name) {
    if (strcmp(name, "__class__") == 0)
        return py_type(object);
    if (has_layout(object, PY_LAYOUT_EXCEPTION))
        return exception_attribute(AS_INSTANCE(object), name);
    if (object.tag == PY_RANGE) {
        PyRange *range = AS_RANGE(object);
        return strcmp(name, "start") == 0  ? int_value(range->start)
               : strcmp(name, "stop") == 0 ? int_value(range->stop)
               : strcmp(name, "step") == 0 ? int_value(range->step)
                                           : ABSENT;
    }
    if (strcmp(name, "__name__") != 0)
        return ABSENT;
    if (has_layout(object, PY_LAYOUT_METHOD))
        object = object_value(AS_METHOD(object)->function);
    if (has_layout(object, PY_LAYOUT_FUNCTION))
        return py_string_from_literal(py_unqualified(AS_FUNCTION(object)->signature->name));
    return has_layout(object, PY_LAYOUT_CLASS)
               ? py_string_from_literal(py_unqualified(AS_CLASS(object)->name))
               : ABSENT;
}
