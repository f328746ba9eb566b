// Iterating over a dict, and its live views: `keys()`, `values()` and `items()`.
#include "runtime.h"

enum { VIEW_KEYS, VIEW_VALUES, VIEW_ITEMS };

typedef struct {
    PyClass *type;
    PyDict *dict;
    long part;
} DictView;

#define AS_VIEW(value) ((DictView *)(value).payload)

static PyClass dict_iterator_classes[] = {
    ITERATOR_CLASS("dict_keyiterator"),
    ITERATOR_CLASS("dict_valueiterator"),
    ITERATOR_CLASS("dict_itemiterator"),
};

// `limit` is the step, and `extra` the dict's length at the start.
static PyValue advance_dict(PyIterator *self) {
    PyDict *dict = AS_DICT(self->source);
    if (dict->length != self->extra.payload)
        py_raise_message(&py_RuntimeError, "dictionary changed size during iteration");
    while ((unsigned long)self->position < (unsigned long)dict->used) {
        PyEntry *entry = dict->entries + self->position;
        self->position += self->limit;
        if (entry->key.tag == PY_ABSENT)
            continue;
        if (self->count++ == dict->length)
            py_raise_message(&py_RuntimeError, "dictionary keys changed during iteration");
        if (self->type == &dict_iterator_classes[VIEW_KEYS])
            return entry->key;
        return self->type == &dict_iterator_classes[VIEW_VALUES]
                   ? entry->value
                   : py_pair(entry->key, entry->value);
    }
    return py_exhaust(self);
}

OUT_OF_LINE static PyValue new_dict_iterator(PyDict *dict, long part, long step) {
    PyIterator *iterator =
        py_iterator_new(&dict_iterator_classes[part], advance_dict, object_value(dict));
    iterator->position = step > 0 ? 0 : dict->used - 1;
    iterator->limit = step;
    iterator->extra = int_value(dict->length);
    return object_value(iterator);
}

PyValue py_dict_iterate(PyValue dict) {
    return new_dict_iterator(AS_DICT(dict), VIEW_KEYS, 1);
}

PyValue py_dict_reverse(PyValue dict) {
    return new_dict_iterator(AS_DICT(dict), VIEW_KEYS, -1);
}

static PyValue iterate_view(PyValue self) {
    return new_dict_iterator(AS_VIEW(self)->dict, AS_VIEW(self)->part, 1);
}

static PyValue reverse_view(PyValue self) {
    return new_dict_iterator(AS_VIEW(self)->dict, AS_VIEW(self)->part, -1);
}

static long view_length(PyValue self) {
    return AS_VIEW(self)->dict->length;
}

static void write_view(PyText *text, PyValue self) {
    if (!py_enter_repr(self)) {
        py_write_literal(text, "...");
        return;
    }
    py_write_format(text, "%s(%S)", py_type_name(self), py_repr_string(py_list(self)));
    py_leave();
}

static long view_contains(PyValue self, PyValue item) {
    if (AS_VIEW(self)->part == VIEW_KEYS)
        return py_dict_find(AS_VIEW(self)->dict, item) != NULL;
    if (!has_layout(item, PY_LAYOUT_TUPLE) || AS_TUPLE(item)->length != 2)
        return 0;
    PyEntry *entry = py_dict_find(AS_VIEW(self)->dict, AS_TUPLE(item)->items[0]);
    return entry && py_same_or_equal(entry->value, AS_TUPLE(item)->items[1]);
}

// Keys and items behave as sets, and their operators take any iterable.
static PyValue combine_views(PyValue left, PyValue right, long operation) {
    operation &= ~PY_IN_PLACE;
    if (operation != PY_SUBTRACT && operation < PY_BIT_AND)
        return ABSENT;
    left = py_set(left);
    return py_set_binary(left, py_set(right), operation);
}

static const PyOperations value_view_operations = {
    .write_repr = write_view,
    .length = view_length,
    .iterate = iterate_view,
    .reverse = reverse_view,
};

static const PyOperations set_view_operations = {
    .write_repr = write_view,
    .compare = py_set_compare,
    .binary = combine_views,
    .hash = py_unhashable,
    .length = view_length,
    .contains = view_contains,
    .iterate = iterate_view,
    .reverse = reverse_view,
};

static PyClass keys_class = BUILTIN_CLASS("dict_keys", .operations = &set_view_operations);
static PyClass values_class = BUILTIN_CLASS("dict_values", .operations = &value_view_operations);
static PyClass items_class = BUILTIN_CLASS("dict_items", .operations = &set_view_operations);

OUT_OF_LINE static PyValue new_view(PyClass *type, PyValue dict, long part) {
    DictView *view = py_allocate(PY_HOLDS_WORDS, sizeof *view);
    view->type = type;
    view->dict = AS_DICT(dict);
    view->part = part;
    return object_value(view);
}

PyValue py_dict_keys(PyValue self) {
    return new_view(&keys_class, self, VIEW_KEYS);
}

PyValue py_dict_values(PyValue self) {
    return new_view(&values_class, self, VIEW_VALUES);
}

PyValue py_dict_items(PyValue self) {
    return new_view(&items_class, self, VIEW_ITEMS);
}
