// Finding, counting and replacing parts of a string. Searching works on bytes: in UTF-8, one
// character's bytes never occur inside another's.
#include "runtime.h"

static long occurs_at(const char *at, PyString *part) {
    for (long i = 0; i < part->size; i++)
        if (at[i] != part->bytes[i])
            return 0;
    return 1;
}

OUT_OF_LINE long py_search(PyString *string, PyString *part, long start, long end) {
    if (part->size == 0)
        return start <= end ? start : -1;
    const char *at = string->bytes + start, *last = string->bytes + end - part->size;
    char first = part->bytes[0];
    unsigned long every_byte = 0x0101010101010101UL, pattern = (unsigned char)first * every_byte;
    while (at <= last) {
        // Skips eight bytes if none of them is the first.
        unsigned long differences = WORD_AT(at) ^ pattern;
        if (!((differences - every_byte) & ~differences & every_byte * 0x80)) {
            at += 8;
            continue;
        }
        while (*at != first)
            at++;
        if (at <= last && occurs_at(at, part))
            return at - string->bytes;
        at++;
    }
    return -1;
}

OUT_OF_LINE long py_search_backwards(PyString *string, PyString *part, long start, long end) {
    for (long offset = end - part->size; offset >= start; offset--)
        if (occurs_at(string->bytes + offset, part))
            return offset;
    return -1;
}

// The stretch that the arguments `(self, sub, start, end)` pick, in bytes.
typedef struct {
    PyString *string;
    long start, end; // a start beyond the string stays beyond it, so that not even "" is found
} Window;

OUT_OF_LINE static void open_window(Window *window, PyValue *arguments) {
    PyString *string = window->string = AS_STRING(arguments[0]);
    window->start = py_byte_offset(string, py_clamp_bound(arguments[2], 0, string->length));
    window->end =
        py_byte_offset(string, py_clamp_bound(arguments[3], string->length, string->length));
    if (arguments[2].tag == PY_INT && arguments[2].payload > string->length)
        window->start++;
}

static long find_part(PyValue *arguments, long is_backwards) {
    Window window;
    open_window(&window, arguments);
    PyString *part = py_expect_string(arguments[1], "must be str, not %s");
    long offset = (is_backwards ? py_search_backwards : py_search)(window.string, part,
                                                                   window.start, window.end);
    return offset < 0 || is_ascii(window.string)
               ? offset
               : py_count_characters(window.string->bytes, offset);
}

static PyValue require_found(long index) {
    if (index < 0)
        py_value_error("substring not found");
    return int_value(index);
}

PyValue py_str_find(PyValue *arguments) {
    return int_value(find_part(arguments, 0));
}

PyValue py_str_rfind(PyValue *arguments) {
    return int_value(find_part(arguments, 1));
}

PyValue py_str_index(PyValue *arguments) {
    return require_found(find_part(arguments, 0));
}

PyValue py_str_rindex(PyValue *arguments) {
    return require_found(find_part(arguments, 1));
}

PyValue py_str_count(PyValue *arguments) {
    Window window;
    open_window(&window, arguments);
    PyString *part = py_expect_string(arguments[1], "must be str, not %s");
    if (window.start > window.end)
        return int_value(0);
    if (part->size == 0)
        return int_value(
            py_count_characters(window.string->bytes + window.start, window.end - window.start) +
            1);
    long count = 0;
    for (long offset = window.start;
         (offset = py_search(window.string, part, offset, window.end)) >= 0; offset += part->size)
        count++;
    return int_value(count);
}

static long has_affix(Window *window, PyString *affix, long is_suffix) {
    return affix->size <= window->end - window->start &&
           occurs_at(window->string->bytes +
                         (is_suffix ? window->end - affix->size : window->start),
                     affix);
}

static PyValue has_any_affix(PyValue *arguments, long is_suffix) {
    Window window;
    open_window(&window, arguments);
    PyValue affixes = arguments[1];
    const char *name = is_suffix ? "endswith" : "startswith";
    if (affixes.tag == PY_STRING)
        return bool_value(has_affix(&window, AS_STRING(affixes), is_suffix));
    if (!has_layout(affixes, PY_LAYOUT_TUPLE))
        py_fail(&py_TypeError, "%s first arg must be str or a tuple of str, not %s", name,
                py_type_name(affixes));
    for (long i = 0; i < AS_TUPLE(affixes)->length; i++) {
        PyValue affix = AS_TUPLE(affixes)->items[i];
        if (affix.tag != PY_STRING)
            py_fail(&py_TypeError, "tuple for %s must only contain str, not %s", name,
                    py_type_name(affix));
        if (has_affix(&window, AS_STRING(affix), is_suffix))
            return bool_value(1);
    }
    return bool_value(0);
}

PyValue py_str_startswith(PyValue *arguments) {
    return has_any_affix(arguments, 0);
}

PyValue py_str_endswith(PyValue *arguments) {
    return has_any_affix(arguments, 1);
}

PyValue py_str_removeprefix(PyValue self, PyValue prefix) {
    Window all = {AS_STRING(self), 0, AS_STRING(self)->size};
    PyString *affix = py_expect_string(prefix, "removeprefix() argument must be str, not %s");
    return has_affix(&all, affix, 0) ? py_substring(all.string, affix->size, all.end) : self;
}

PyValue py_str_removesuffix(PyValue self, PyValue suffix) {
    Window all = {AS_STRING(self), 0, AS_STRING(self)->size};
    PyString *affix = py_expect_string(suffix, "removesuffix() argument must be str, not %s");
    return has_affix(&all, affix, 1) ? py_substring(all.string, 0, all.end - affix->size) : self;
}

PyValue py_str_replace(PyValue *arguments) {
    PyString *string = AS_STRING(arguments[0]);
    PyString *old = py_expect_string(arguments[1], "replace() argument 1 must be str, not %s");
    PyString *replacement =
        py_expect_string(arguments[2], "replace() argument 2 must be str, not %s");
    PyText text;
    py_text_start(&text);
    long copied = 0, next = 0, found;
    for (long left = index_or(arguments[3], -1);
         left != 0 && (found = py_search(string, old, next, string->size)) >= 0; left -= left > 0) {
        py_write(&text, string->bytes + copied, found - copied);
        py_write_string(&text, replacement);
        next = copied = found + old->size;
        // "" occurs once between any two characters.
        if (old->size == 0 && next == string->size)
            break;
        if (old->size == 0)
            py_decode(string->bytes, &next);
    }
    if (copied == 0 && text.size == 0)
        return arguments[0];
    py_write(&text, string->bytes + copied, string->size - copied);
    return py_text_finish(&text);
}
