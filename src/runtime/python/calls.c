// Calling a value: matching arguments to parameters, by position, then by keyword, then by default.
#include "runtime.h"

// A call with more arguments than this keeps them on the heap.
enum { FEW_ARGUMENTS = 8 };

PyFunction *py_callee;

static void write_function(PyText *text, PyValue self) {
    const PySignature *signature = AS_FUNCTION(self)->signature;
    py_write_format(text,
                    signature->is_builtin ? "<built-in function %s>" : "<function %s at 0x%x>",
                    signature->name, self.payload);
}

static void write_method(PyText *text, PyValue self) {
    PyMethod *method = AS_METHOD(self);
    const PySignature *signature = method->function->signature;
    if (signature->is_builtin)
        py_write_format(text, "<built-in method %s of %s object at 0x%x>",
                        py_unqualified(signature->name), py_type_name(method->self),
                        method->self.payload);
    else
        py_write_format(text, "<bound method %s of %S>", signature->name,
                        py_repr_string(method->self));
}

static PyValue compare_methods(PyValue self, PyValue other, long comparison) {
    if (!has_layout(other, PY_LAYOUT_METHOD) ||
        (comparison != PY_EQUAL && comparison != PY_NOT_EQUAL))
        return ABSENT;
    PyMethod *left = AS_METHOD(self), *right = AS_METHOD(other);
    return bool_value((left->function == right->function && is_same(left->self, right->self)) ==
                      (comparison == PY_EQUAL));
}

static long hash_method(PyValue self) {
    return ((long)AS_METHOD(self)->function ^ AS_METHOD(self)->self.payload) & LONG_MAX;
}

static const PyOperations function_operations = {.write_repr = write_function};
static const PyOperations method_operations = {
    .write_repr = write_method, .compare = compare_methods, .hash = hash_method};

PyClass py_function_class =
    BUILTIN_CLASS("function", .layout = PY_LAYOUT_FUNCTION, .operations = &function_operations);
PyClass py_method_class =
    BUILTIN_CLASS("method", .layout = PY_LAYOUT_METHOD, .operations = &method_operations);

PyClass py_builtin_class =
    BUILTIN_CLASS("builtin_function_or_method", .operations = &py_no_operations);

const char *py_unqualified(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

PyFunction *py_function_new(const PyFunction *model, long cell_count) {
    PyFunction *function =
        py_allocate(PY_HOLDS_WORDS, sizeof *function + cell_count * sizeof(PyValue *));
    function->type = &py_function_class;
    function->code = model->code;
    function->parameter_count = model->parameter_count;
    function->signature = model->signature;
    function->defaults = NULL;
    return function;
}

PyValue *py_cell_new(void) {
    PyValue *cell = py_allocate(PY_HOLDS_VALUES, sizeof *cell);
    *cell = ABSENT;
    return cell;
}

PyValue py_method_new(PyFunction *function, PyValue self) {
    PyMethod *method = py_allocate(PY_HOLDS_VALUES, sizeof *method);
    method->type = &py_method_class;
    method->function = function;
    method->self = self;
    return object_value(method);
}

// There is one argument for each parameter.
INLINE PyValue invoke_function(PyFunction *function, PyValue *arguments) {
    long count = function->parameter_count;
    py_callee = function;
    if (count == 1)
        return ((PyValue(*)(PyValue))function->code)(arguments[0]);
    if (count == 2)
        return ((PyValue(*)(PyValue, PyValue))function->code)(arguments[0], arguments[1]);
    if (count == 3)
        return ((PyValue(*)(PyValue, PyValue, PyValue))function->code)(arguments[0], arguments[1],
                                                                       arguments[2]);
    if (count == 0)
        return ((PyValue(*)(void))function->code)();
    return ((PyValue(*)(PyValue *))function->code)(arguments);
}

PyValue py_invoke_builtin(PyFunction *function, PyValue *arguments, long count) {
    if (count == function->parameter_count)
        return invoke_function(function, arguments);
    PyValue padded[FEW_ARGUMENTS];
    for (long i = 0; i < function->parameter_count; i++)
        padded[i] = ABSENT;
    for (long i = 0; i < count; i++)
        padded[i] = arguments[i];
    return invoke_function(function, padded);
}

static const char *plural(long count) {
    return count == 1 ? "" : "s";
}

PY_RAISES static void reject_count(PyFunction *function, long count) {
    const PySignature *signature = function->signature;
    const char *name = signature->name, *verb = count == 1 ? "was" : "were";
    long most = signature->positional, least = signature->required;
    if (signature->is_builtin) {
        // CPython's built-in methods do not count `self`.
        long self = signature->owner != NULL, wanted = (count > most ? most : least) - self;
        if (most == self && count > most && function->parameter_count > most)
            py_fail(&py_TypeError, "%s() takes no positional arguments", py_unqualified(name));
        if (least == most && wanted <= 1)
            py_fail(&py_TypeError, "%s() takes %s (%d given)", name,
                    wanted == 0 ? "no arguments" : "exactly one argument", count - self);
        py_fail(&py_TypeError, "%s expected %s%d argument%s, got %d", py_unqualified(name),
                least == most  ? ""
                : count > most ? "at most "
                               : "at least ",
                wanted, plural(wanted), count - self);
    }
    if (least < most)
        py_fail(&py_TypeError, "%s() takes from %d to %d positional arguments but %d %s given",
                name, least, most, count, verb);
    py_fail(&py_TypeError, "%s() takes %d positional argument%s but %d %s given", name, most,
            plural(most), count, verb);
}

// Raises if any of the parameters from `first` and before `end` has no value.
static void require_arguments(const PySignature *signature, PyValue *bound, long first, long end) {
    long missing = 0;
    for (long i = first; i < end; i++)
        missing += bound[i].tag == PY_ABSENT;
    if (missing == 0)
        return;
    PyText names;
    py_text_start(&names);
    for (long i = first, listed = 0; i < end; i++) {
        if (bound[i].tag != PY_ABSENT)
            continue;
        const char *separator = ++listed == 1      ? ""
                                : listed < missing ? ", "
                                : missing == 2     ? " and "
                                                   : ", and ";
        py_write_format(&names, "%s'%s'", separator,
                        signature->names[i] ? signature->names[i] : "?");
    }
    py_fail(&py_TypeError, "%s() missing %d required %s argument%s: %S", signature->name, missing,
            first < signature->positional ? "positional" : "keyword-only", plural(missing),
            AS_STRING(py_text_finish(&names)));
}

static void bind_keyword(PyFunction *function, PyValue *bound, const char *keyword, PyValue value) {
    const PySignature *signature = function->signature;
    for (long i = 0; i < function->parameter_count; i++) {
        long is_rest = signature->has_rest && i == signature->positional;
        if (is_rest || !signature->names[i] || strcmp(signature->names[i], keyword) != 0)
            continue;
        if (bound[i].tag != PY_ABSENT)
            py_fail(&py_TypeError, "%s() got multiple values for argument '%s'", signature->name,
                    keyword);
        bound[i] = value;
        return;
    }
    py_fail(&py_TypeError, "%s() got an unexpected keyword argument '%s'", signature->name,
            keyword);
}

OUT_OF_LINE static PyValue bind_and_invoke(PyFunction *function, PyValue *arguments, long count,
                                           const char *const *keywords) {
    const PySignature *signature = function->signature;
    long total = function->parameter_count,
         direct = count < signature->positional ? count : signature->positional;
    PyValue few[FEW_ARGUMENTS], *bound = total <= FEW_ARGUMENTS ? few : py_values_new(total);
    for (long i = 0; i < total; i++)
        bound[i] = i < direct ? arguments[i] : ABSENT;
    if (signature->has_rest)
        bound[signature->positional] = py_tuple_of(arguments + direct, count - direct);
    for (long i = 0; keywords && keywords[i]; i++)
        bind_keyword(function, bound, keywords[i], arguments[count + i]);
    if (count > direct && !signature->has_rest)
        reject_count(function, count);

    if (signature->is_builtin) {
        for (long i = direct; i < signature->required; i++)
            if (bound[i].tag == PY_ABSENT)
                reject_count(function, count);
        if (signature->owner && !py_is_subclass(py_class_of(bound[0]), signature->owner))
            py_fail(
                &py_TypeError, "descriptor '%s' for '%s' objects doesn't apply to a '%s' object",
                py_unqualified(signature->name), signature->owner->name, py_type_name(bound[0]));
    } else {
        for (long i = direct; function->defaults && i < total; i++)
            if (bound[i].tag == PY_ABSENT)
                bound[i] = function->defaults->items[i];
        require_arguments(signature, bound, direct, signature->positional);
        require_arguments(signature, bound, signature->positional, total);
    }
    return invoke_function(function, bound);
}

PyValue py_call_function(PyFunction *function, PyValue *arguments, long count,
                         const char *const *keywords) {
    if (!keywords && py_takes_exactly(function, count))
        return invoke_function(function, arguments);
    const PySignature *signature = function->signature;
    if (signature->is_builtin && !keywords && !signature->owner && !signature->has_rest &&
        count >= signature->required && count <= signature->positional)
        return py_invoke_builtin(function, arguments, count);
    return bind_and_invoke(function, arguments, count, keywords);
}

PyValue py_call_member(PyValue member, PyValue *arguments, long count,
                       const char *const *keywords) {
    if (py_binds_self(member))
        return py_call_function(AS_FUNCTION(member), arguments, count, keywords);
    // It may be an instance whose `__call__` is that instance.
    py_enter(NONE, "while calling a Python object");
    PyValue result = py_call(member, arguments + 1, count - 1, keywords);
    py_leave();
    return result;
}

// Returns `self` and then the arguments, in `few` if they fit.
INLINE PyValue *prepend_self(PyValue self, PyValue *arguments, long count,
                             const char *const *keywords, PyValue *few) {
    for (; keywords && *keywords; keywords++)
        count++;
    PyValue *all = count < FEW_ARGUMENTS ? few : py_values_new(count + 1);
    all[0] = self;
    for (long i = 0; i < count; i++)
        all[i + 1] = arguments[i];
    return all;
}

OUT_OF_LINE PyValue py_call_on(PyValue self, PyValue member, PyValue *arguments, long count,
                               const char *const *keywords) {
    PyValue few[FEW_ARGUMENTS];
    return py_call_member(member, prepend_self(self, arguments, count, keywords, few), count + 1,
                          keywords);
}

PyValue py_call(PyValue callee, PyValue *arguments, long count, const char *const *keywords) {
    if (has_layout(callee, PY_LAYOUT_FUNCTION))
        return py_call_function(AS_FUNCTION(callee), arguments, count, keywords);
    if (has_layout(callee, PY_LAYOUT_CLASS))
        return py_construct(AS_CLASS(callee), arguments, count, keywords);
    if (has_layout(callee, PY_LAYOUT_METHOD))
        return py_call_on(AS_METHOD(callee)->self, object_value(AS_METHOD(callee)->function),
                          arguments, count, keywords);
    PyValue method = py_find_special(callee, SPECIAL_CALL);
    if (method.tag == PY_ABSENT)
        py_type_error("'%s' object is not callable", callee);
    return py_call_on(callee, method, arguments, count, keywords);
}

// `map(int, words)` and `key=counts.get` call built-ins whose other parameters are optional.
OUT_OF_LINE static PyValue call_one_slowly(PyValue callee, PyValue argument) {
    PyValue arguments[] = {argument, ABSENT, ABSENT};
    PyFunction *function =
        has_layout(callee, PY_LAYOUT_CLASS) ? AS_CLASS(callee)->constructor : NULL;
    if (function)
        return invoke_function(function, arguments);
    if (has_layout(callee, PY_LAYOUT_METHOD)) {
        function = AS_METHOD(callee)->function;
        const PySignature *signature = function->signature;
        if (signature->is_builtin && signature->required <= 2 && signature->positional >= 2 &&
            !signature->has_rest && function->parameter_count <= 3 &&
            signature->owner == py_class_of(AS_METHOD(callee)->self)) {
            arguments[0] = AS_METHOD(callee)->self;
            arguments[1] = argument;
            return invoke_function(function, arguments);
        }
    }
    return py_call(callee, arguments, 1, NULL);
}

PyValue py_call_one(PyValue callee, PyValue argument) {
    if (!has_layout(callee, PY_LAYOUT_FUNCTION) || !py_takes_exactly(AS_FUNCTION(callee), 1))
        return call_one_slowly(callee, argument);
    py_callee = AS_FUNCTION(callee);
    return ((PyValue(*)(PyValue))py_callee->code)(argument);
}

PyValue py_callable(PyValue value) {
    return bool_value(has_layout(value, PY_LAYOUT_FUNCTION) || has_layout(value, PY_LAYOUT_CLASS) ||
                      has_layout(value, PY_LAYOUT_METHOD) ||
                      py_find_special(value, SPECIAL_CALL).tag != PY_ABSENT);
}
