// Finding, counting and replacing parts of a string. Searching works on bytes: in UTF-8, one
// character's bytes never occur inside another's.
#include "runtime.h"

INLINE long occurs_at(const char *at, PyString *part) {
    const char *wanted = part->bytes;
    long left = part->size;
    for (; left >= 8; left -= 8, at += 8, wanted += 8)
        if (WORD_AT(at) != WORD_AT(wanted))
            return 0;
    return first_bytes(WORD_AT(at) ^ WORD_AT(wanted), left) == 0;
}

OUT_OF_LINE long py_search(PyString *string, PyString *part, long start, long end) {
    long size = part->size;
    if (size == 0)
        return start <= end ? start : -1;
    const char *bytes = string->bytes, *beyond = bytes + end - size + 1;
    unsigned long first = (unsigned char)part->bytes[0] * EVERY_BYTE;
    for (const char *at = bytes + start; at < beyond; at++) {
        at = py_scan(at, beyond, first, 1);
        if (at < beyond && (size == 1 || occurs_at(at, part)))
            return at - bytes;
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

RARE static void narrow_window(Window *window, PyValue *arguments) {
    PyString *string = window->string;
    window->start = py_byte_offset(string, py_clamp_bound(arguments[2], 0, string->length));
    window->end =
        py_byte_offset(string, py_clamp_bound(arguments[3], string->length, string->length));
    if (arguments[2].tag == PY_INT && arguments[2].payload > string->length)
        window->start++;
}

INLINE void open_window(Window *window, PyValue *arguments) {
    window->string = AS_STRING(arguments[0]);
    window->start = 0;
    window->end = window->string->size;
    if (arguments[2].tag != PY_ABSENT || arguments[3].tag != PY_ABSENT)
        narrow_window(window, arguments);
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

// Adding 127 to a byte's lower bits sets its top bit unless they are all zero.
OUT_OF_LINE static long count_byte(const char *at, const char *end, unsigned char byte) {
    long count = 0;
    for (; at + 8 <= end; at += 8) {
        unsigned long word = WORD_AT(at) ^ byte * EVERY_BYTE;
        unsigned long zeros = ~(((word & ~TOP_BITS) + ~TOP_BITS) | word) & TOP_BITS;
        count += (zeros >> 7) * EVERY_BYTE >> 56;
    }
    for (; at < end; at++)
        count += *at == byte;
    return count;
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
    const char *bytes = window.string->bytes;
    if (part->size == 1)
        return int_value(count_byte(bytes + window.start, bytes + window.end, part->bytes[0]));
    long count = 0;
    for (long offset = window.start;
         (offset = py_search(window.string, part, offset, window.end)) >= 0; offset += part->size)
        count++;
    return int_value(count);
}

OUT_OF_LINE static long has_affix(Window *window, PyString *affix, long is_suffix) {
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

INLINE PyValue has_only_affix(PyValue self, PyValue affix, long is_suffix) {
    if (affix.tag != PY_STRING) {
        PyValue arguments[] = {self, affix, ABSENT, ABSENT};
        return has_any_affix(arguments, is_suffix);
    }
    long spare = AS_STRING(self)->size - AS_STRING(affix)->size;
    return bool_value(spare >= 0 && occurs_at(AS_STRING(self)->bytes + (is_suffix ? spare : 0),
                                              AS_STRING(affix)));
}

PyValue py_str_has_prefix(PyValue self, PyValue affix) {
    return has_only_affix(self, affix, 0);
}

PyValue py_str_has_suffix(PyValue self, PyValue affix) {
    return has_only_affix(self, affix, 1);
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

// Replaces every `old` byte, whose count gives the size of the result.
static PyValue replace_byte(PyString *string, char old, PyString *replacement) {
    const char *from = string->bytes, *end = from + string->size, *bytes = replacement->bytes;
    long count = count_byte(from, end, old), size = replacement->size;
    PyString *result = py_string_new(string->size + count * (size - 1),
                                     string->length + count * (replacement->length - 1));
    for (char *to = result->bytes;; count--) {
        const char *found = count > 0 ? py_scan(from, end, old * EVERY_BYTE, 1) : end;
        py_copy_bytes(to, from, found - from);
        if (count == 0)
            return py_string_seal(result);
        to += found - from;
        py_copy_bytes(to, bytes, size);
        to += size;
        from = found + 1;
    }
}

PyValue py_str_replace(PyValue *arguments) {
    PyString *string = AS_STRING(arguments[0]);
    PyString *old = py_expect_string(arguments[1], "replace() argument 1 must be str, not %s");
    PyString *replacement =
        py_expect_string(arguments[2], "replace() argument 2 must be str, not %s");
    if (old->size == 1 && arguments[3].tag == PY_ABSENT)
        return replace_byte(string, old->bytes[0], replacement);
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
