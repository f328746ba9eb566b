// Getting, setting and calling attributes: the slow side of the inline caches, which it fills.
//
// An attribute is looked for in the object itself (a slot, then its list of others), then in its
// class and that class's ancestors, then among the built-in methods that the program mentions.
#include "runtime.h"

// A call site that sees several classes misses its own cache, and finds the method here.
typedef struct {
    PyClass *type;
    PyName *name;
    PyFunction *function;
} CachedMethod;

enum { CACHED_METHODS = 128 };

static CachedMethod cached_methods[CACHED_METHODS];

static PyAttribute **link_to(PyAttribute **list, PyName *name) {
    while (*list && (*list)->name != name)
        list = &(*list)->next;
    return list;
}

OUT_OF_LINE static PyValue find_member(PyClass *type, PyName *name) {
    for (PyClass *owner = type; owner->special_methods; owner = owner->base) {
        PyAttribute *attribute = *link_to(&owner->attributes, name);
        if (attribute)
            return attribute->value;
    }
    for (PyFunction *const *method = name->builtins; method && *method; method++)
        if (py_is_subclass(type, (*method)->signature->owner))
            return object_value(*method);
    PyFunction *inherited = name->text[0] == '_' ? py_inherited_method(name->text) : NULL;
    return inherited ? object_value(inherited) : ABSENT;
}

// NULL if the instance has no slot of that name.
INLINE PyValue *find_slot(PyInstance *instance, PySite *site) {
    long slot = py_slot_of(instance->type, site->name);
    if (slot < 0)
        return NULL;
    site->type = instance->type;
    site->offset = (char *)(instance->slots + slot) - (char *)instance;
    return instance->slots + slot;
}

// What is found without the help of the object's class, and so is never bound to the object.
OUT_OF_LINE static PyValue find_own(PyValue object, PySite *site) {
    if (has_layout(object, PY_LAYOUT_CLASS))
        return find_member(AS_CLASS(object), site->name);
    if (!is_instance(object))
        return ABSENT;
    PyValue *slot = find_slot(AS_INSTANCE(object), site);
    if (slot)
        return *slot;
    PyAttribute *attribute = *link_to(&AS_INSTANCE(object)->attributes, site->name);
    return attribute ? attribute->value : ABSENT;
}

PY_RAISES static void raise_no_attribute(PyValue object, const char *name) {
    if (has_layout(object, PY_LAYOUT_CLASS))
        py_fail(&py_AttributeError, "type object '%s' has no attribute '%s'",
                AS_CLASS(object)->name, name);
    py_fail(&py_AttributeError, "'%s' object has no attribute '%s'", py_type_name(object), name);
}

static PyValue bind_member(PyValue member, PyValue self) {
    return py_binds_self(member) ? py_method_new(AS_FUNCTION(member), self) : member;
}

OUT_OF_LINE PyValue py_get_attribute_or(PyValue object, PySite *site, PyValue fallback) {
    PyValue value = find_own(object, site);
    if (value.tag == PY_ABSENT)
        value = bind_member(find_member(py_class_of(object), site->name), object);
    if (value.tag == PY_ABSENT)
        value = py_inherent_attribute(object, site->name->text);
    return value.tag == PY_ABSENT ? fallback : value;
}

PyValue py_get_attribute(PyValue object, PySite *site) {
    PyValue *slot = is_instance(object) ? find_slot(AS_INSTANCE(object), site) : NULL;
    if (slot && slot->tag != PY_ABSENT)
        return *slot;
    PyValue value = py_get_attribute_or(object, site, ABSENT);
    if (value.tag == PY_ABSENT)
        raise_no_attribute(object, site->name->text);
    return value;
}

long py_has_attribute(PyValue object, PySite *site) {
    return py_get_attribute_or(object, site, ABSENT).tag != PY_ABSENT;
}

static PyName *find_spelling(PyAttribute *list, const char *text) {
    for (; list; list = list->next)
        if (strcmp(list->name->text, text) == 0)
            return list->name;
    return NULL;
}

PyValue py_get_attribute_named(PyValue object, PyString *name) {
    PyText text;
    py_text_start(&text);
    py_write_format(&text, "%S%c", name, 0L);
    PyName unknown = {text.bytes};
    PyName *known =
        is_instance(object) ? find_spelling(AS_INSTANCE(object)->attributes, text.bytes) : NULL;
    PyClass *type = has_layout(object, PY_LAYOUT_CLASS) ? AS_CLASS(object) : py_class_of(object);
    for (; !known && type->special_methods; type = type->base) {
        known = find_spelling(type->attributes, text.bytes);
        for (long slot = 0; slot < type->slot_count; slot++)
            if (type->slot_names[slot] && strcmp(type->slot_names[slot]->text, text.bytes) == 0)
                known = type->slot_names[slot];
    }
    PySite site = {known ? known : &unknown};
    return py_get_attribute(object, &site);
}

static void forget_methods(PyName *name) {
    if (name->cached_sites)
        memset(cached_methods, 0, sizeof cached_methods);
    for (PySite *site = name->cached_sites; site; site = site->next)
        site->type = NULL;
}

// The list in which the object keeps an attribute that has no slot, about to be changed.
static PyAttribute **attributes_to_change(PyValue object, PyName *name) {
    if (has_layout(object, PY_LAYOUT_CLASS)) {
        if (!AS_CLASS(object)->special_methods)
            py_fail(&py_TypeError, "cannot set '%s' attribute of immutable type '%s'", name->text,
                    AS_CLASS(object)->name);
        forget_methods(name);
        return &AS_CLASS(object)->attributes;
    }
    if (has_layout(object, PY_LAYOUT_FUNCTION))
        py_raise_message(&py_NotImplementedError, "attributes of functions are not supported");
    if (!is_instance(object) || AS_OBJECT(object)->type == &py_object_class)
        raise_no_attribute(object, name->text);
    // From now on, an instance may hide a method of this name.
    if (!name->shadows_method)
        forget_methods(name);
    name->shadows_method = 1;
    return &AS_INSTANCE(object)->attributes;
}

// PY_ABSENT deletes.
OUT_OF_LINE static void change_attribute(PyValue object, PySite *site, PyValue value) {
    PyName *name = site->name;
    PyValue *slot = is_instance(object) ? find_slot(AS_INSTANCE(object), site) : NULL;
    PyAttribute **link = slot ? NULL : link_to(attributes_to_change(object, name), name);
    if (value.tag == PY_ABSENT && (slot ? slot->tag == PY_ABSENT : !*link))
        raise_no_attribute(object, name->text);
    if (slot) {
        *slot = value;
    } else if (value.tag == PY_ABSENT) {
        *link = (*link)->next;
    } else if (*link) {
        (*link)->value = value;
    } else {
        PyAttribute *attribute = py_allocate(PY_HOLDS_VALUES, sizeof *attribute);
        *attribute = (PyAttribute){name, NULL, value};
        *link = attribute;
    }
    if (has_layout(object, PY_LAYOUT_CLASS))
        py_note_special(AS_CLASS(object), name->text, value);
}

void py_set_attribute(PyValue object, PySite *site, PyValue value) {
    PyValue *slot = is_instance(object) ? find_slot(AS_INSTANCE(object), site) : NULL;
    if (slot)
        *slot = value;
    else
        change_attribute(object, site, value);
}

void py_delete_attribute(PyValue object, PySite *site) {
    change_attribute(object, site, ABSENT);
}

static CachedMethod *method_cache_for(PyClass *type, PyName *name) {
    return &cached_methods[((unsigned long)type / sizeof *type + (unsigned long)name / 8) %
                           CACHED_METHODS];
}

OUT_OF_LINE static PyValue find_and_call_method(PySite *site, PyValue *arguments, long count,
                                                const char *const *keywords) {
    PyName *name = site->name;
    PyValue self = arguments[0];
    // A site of its own, so that this one never caches a slot.
    PySite lookup = {name};
    PyValue own = find_own(self, &lookup);
    PyValue member = own.tag == PY_ABSENT ? find_member(py_class_of(self), name) : ABSENT;
    if (member.tag == PY_ABSENT)
        return py_call(own.tag == PY_ABSENT ? py_get_attribute(self, &lookup) : own, arguments + 1,
                       count - 1, keywords);

    if (is_instance(self) && !lookup.type && !name->shadows_method && py_binds_self(member)) {
        // A site is on its name's list once it has a function, whatever its `type`.
        if (!site->function) {
            site->next = name->cached_sites;
            name->cached_sites = site;
            site->function = AS_FUNCTION(member);
        }
        *method_cache_for(AS_OBJECT(self)->type, name) =
            (CachedMethod){AS_OBJECT(self)->type, name, AS_FUNCTION(member)};
    }
    return py_call_member(member, arguments, count, keywords);
}

// The built-in method that the receiver's own class has, if `count` arguments suit it.
INLINE PyFunction *plain_builtin_method(PyName *name, PyValue self, long count) {
    PyClass *type = self.tag == PY_STRING ? &py_str_class : py_class_of(self);
    for (PyFunction *const *method = name->builtins; *method; method++) {
        const PySignature *signature = (*method)->signature;
        if (signature->owner == type && count >= signature->required &&
            count <= signature->positional && !signature->has_rest)
            return *method;
    }
    return NULL;
}

PyValue py_call_method(PySite *site, PyValue *arguments, long count, const char *const *keywords) {
    if (arguments[0].tag == PY_OBJECT && site->function) {
        PyClass *type = AS_OBJECT(arguments[0])->type;
        CachedMethod *cached = method_cache_for(type, site->name);
        if (cached->type == type && cached->name == site->name) {
            if (!keywords && py_takes_exactly(cached->function, count)) {
                site->type = type;
                site->function = cached->function;
            }
            return py_call_function(cached->function, arguments, count, keywords);
        }
    }
    PyFunction *builtin = site->name->builtins && !keywords
                              ? plain_builtin_method(site->name, arguments[0], count)
                              : NULL;
    if (builtin)
        return py_invoke_builtin(builtin, arguments, count);
    return find_and_call_method(site, arguments, count, keywords);
}

static PyValue find_super_member(PyClass *type, PyName *name) {
    PyValue member = find_member(type->base, name);
    if (member.tag == PY_ABSENT)
        py_fail(&py_AttributeError, "'super' object has no attribute '%s'", name->text);
    return member;
}

PyValue py_call_super(PyClass *type, PySite *site, PyValue *arguments, long count,
                      const char *const *keywords) {
    return py_call_member(find_super_member(type, site->name), arguments, count, keywords);
}

PyValue py_get_super_attribute(PyClass *type, PySite *site, PyValue self) {
    return bind_member(find_super_member(type, site->name), self);
}
