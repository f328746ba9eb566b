// Methods such as `__len__`, which operators and built-ins call. A class keeps its own in an array.
#include "runtime.h"

// In the order of the SPECIAL_ constants, up to the first reflected one.
static const char special_names[SPECIAL_REFLECTED][9] = {
    "init",    "repr",     "str",   "format", "hash",     "len",    "bool", "contains", "getitem",
    "setitem", "delitem",  "iter",  "next",   "reversed", "call",   "neg",  "pos",      "invert",
    "abs",     "int",      "float", "index",  "round",    "floor",  "ceil", "trunc",    "divmod",
    "lt",      "le",       "eq",    "ne",     "gt",       "ge",     "add",  "sub",      "mul",
    "truediv", "floordiv", "mod",   "pow",    "lshift",   "rshift", "and",  "or",       "xor"};

// Whether `name` is the stem and then two underscores.
static long has_stem(const char *name, const char *stem) {
    long size = strlen(stem);
    return strncmp(name, stem, size) == 0 && strcmp(name + size, "__") == 0;
}

void py_note_special(PyClass *type, const char *name, PyValue value) {
    if (name[0] != '_' || name[1] != '_')
        return;
    for (long method = 0; method < SPECIAL_REFLECTED; method++) {
        if (has_stem(name + 2, special_names[method]))
            type->special_methods[method] = value;
        else if (method >= SPECIAL_BINARY && (name[2] == 'r' || name[2] == 'i') &&
                 has_stem(name + 3, special_names[method]))
            type->special_methods[method - SPECIAL_BINARY +
                                  (name[2] == 'r' ? SPECIAL_REFLECTED : SPECIAL_IN_PLACE)] = value;
    }
}

INLINE PyValue find_special(PyValue value, long method) {
    if (value.tag == PY_OBJECT)
        for (PyClass *type = AS_OBJECT(value)->type; type->special_methods; type = type->base)
            if (type->special_methods[method].tag != PY_ABSENT)
                return type->special_methods[method];
    return ABSENT;
}

OUT_OF_LINE PyValue py_find_special(PyValue value, long method) {
    return find_special(value, method);
}

// A binary method may decline, by returning NotImplemented.
INLINE PyValue answer_of(long method, PyValue result) {
    return method >= SPECIAL_DIVMOD && is_same(result, object_value(&py_not_implemented)) ? ABSENT
                                                                                          : result;
}

static PyValue call_instance_special(long method, PyValue *arguments, long count) {
    PyValue member = find_special(arguments[0], method);
    if (member.tag == PY_ABSENT)
        return member;
    return answer_of(method, py_call_member(member, arguments, count, NULL));
}

// Going through this table keeps the machinery of calls out of programs that define no class.
const PyOperations py_instance_operations = {.call_special = call_instance_special};

OUT_OF_LINE PyValue py_call_special(long method, PyValue self, PyValue other) {
    PyValue member = find_special(self, method);
    if (member.tag == PY_ABSENT)
        return member;
    long count = other.tag == PY_ABSENT ? 1 : 2;
    if (py_binds_self(member) && py_takes_exactly(AS_FUNCTION(member), count)) {
        void *code = (py_callee = AS_FUNCTION(member))->code;
        return answer_of(method, count == 1 ? ((PyValue(*)(PyValue))code)(self)
                                            : ((PyValue(*)(PyValue, PyValue))code)(self, other));
    }
    PyValue arguments[] = {self, other};
    return operations_of(self)->call_special(method, arguments, count);
}

PyValue py_call_unary(long method, PyValue self) {
    return py_call_special(method, self, ABSENT);
}
