// Taking strings apart, and joining them.
#include "runtime.h"

// Whether the character is one of `characters`, or white space if that is NULL.
static long is_one_of(long code, PyString *characters) {
    if (!characters)
        return py_is_space(code);
    for (long offset = 0; offset < characters->size;)
        if (py_decode(characters->bytes, &offset) == code)
            return 1;
    return 0;
}

// A byte that is a whole character, and plainly not one of them.
INLINE long is_plain_outsider(long byte, PyString *characters) {
    if (!characters)
        return byte > ' ';
    for (long i = 0; i < characters->size; i++)
        if (characters->bytes[i] == byte)
            return 0;
    return byte >= 0;
}

// Moves from `offset` towards `limit`, in either direction, while `is_one_of` gives `membership`.
OUT_OF_LINE static long skip_characters(PyString *string, long offset, long limit,
                                        PyString *characters, long membership) {
    while (offset != limit) {
        long start = offset < limit ? offset : py_step_back(string->bytes, offset), end = start;
        if (is_one_of(py_decode(string->bytes, &end), characters) != membership)
            break;
        offset = offset < limit ? end : start;
    }
    return offset;
}

enum { STRIP_LEFT = 1, STRIP_RIGHT = 2 };

static PyValue strip_sides(PyString *string, PyValue chars, long sides, const char *name) {
    if (is_given(chars) && chars.tag != PY_STRING)
        py_fail(&py_TypeError, "%s arg must be None or str", name);
    PyString *characters = is_given(chars) ? AS_STRING(chars) : NULL;
    long start = 0, end = string->size;
    if ((sides & STRIP_LEFT) && !is_plain_outsider(string->bytes[0], characters))
        start = skip_characters(string, 0, end, characters, 1);
    if ((sides & STRIP_RIGHT) && start < end &&
        !is_plain_outsider(string->bytes[end - 1], characters))
        end = skip_characters(string, end, start, characters, 1);
    return py_substring(string, start, end);
}

PyValue py_str_strip(PyValue self, PyValue chars) {
    return strip_sides(AS_STRING(self), chars, STRIP_LEFT | STRIP_RIGHT, "strip");
}

PyValue py_str_lstrip(PyValue self, PyValue chars) {
    return strip_sides(AS_STRING(self), chars, STRIP_LEFT, "lstrip");
}

PyValue py_str_rstrip(PyValue self, PyValue chars) {
    return strip_sides(AS_STRING(self), chars, STRIP_RIGHT, "rstrip");
}

OUT_OF_LINE static void append_between(PyList *parts, PyString *string, long from, long to) {
    py_append(parts, from < to ? py_substring(string, from, to) : py_substring(string, to, from));
}

// The usual `split()`, made quick: most bytes are passed by one comparison.
static void split_ascii_words(PyList *words, PyString *string) {
    const char *at = string->bytes, *end = at + string->size;
    for (const char *start = at;; at++) {
        while (at < end && *at > ' ')
            at++;
        if (at < end && *at != ' ' && !py_is_space(*at))
            continue;
        long size = at - start;
        if (size >= 8)
            append_between(words, string, start - string->bytes, at - string->bytes);
        else if (size > 0)
            py_append(words, py_short_string(start, size, size));
        if (at == end)
            return;
        start = at + 1;
    }
}

// These two go from `offset` to `limit`, in either direction, and make at most `splits` cuts.
static void split_at_spaces(PyList *parts, PyString *string, long offset, long limit,
                            unsigned long splits) {
    while ((offset = skip_characters(string, offset, limit, NULL, 1)) != limit) {
        long end = splits-- > 0 ? skip_characters(string, offset, limit, NULL, 0) : limit;
        append_between(parts, string, offset, end);
        offset = end;
    }
}

static void split_at_separator(PyList *parts, PyString *string, PyString *separator, long offset,
                               long limit, unsigned long splits) {
    for (; splits > 0; splits--) {
        long is_forwards = offset < limit;
        long found = is_forwards ? py_search(string, separator, offset, limit)
                                 : py_search_backwards(string, separator, limit, offset);
        if (found < 0)
            break;
        append_between(parts, string, offset, is_forwards ? found : found + separator->size);
        offset = is_forwards ? found + separator->size : found;
    }
    append_between(parts, string, offset, limit);
}

static PyString *expect_separator(PyValue separator, const char *complaint) {
    if (py_expect_string(separator, complaint)->size == 0)
        py_value_error("empty separator");
    return AS_STRING(separator);
}

static PyValue split_string(PyString *string, PyValue sep, PyValue maxsplit, long is_backwards) {
    long splits = index_or(maxsplit, -1);
    long from = is_backwards ? string->size : 0, to = string->size - from;
    // A guess at the number of parts saves growing the list.
    PyList *parts = py_list_new(string->size < 72 ? string->size / 6 + 4 : 16);
    parts->length = 0;
    if (is_given(sep))
        split_at_separator(parts, string, expect_separator(sep, "must be str or None, not %s"),
                           from, to, splits);
    else if (is_ascii(string) && splits < 0 && !is_backwards)
        split_ascii_words(parts, string);
    else
        split_at_spaces(parts, string, from, to, splits);
    if (is_backwards)
        py_reverse_values(parts->items, parts->length);
    return list_value(parts);
}

PyValue py_str_split(PyValue self, PyValue sep, PyValue maxsplit) {
    return split_string(AS_STRING(self), sep, maxsplit, 0);
}

PyValue py_str_rsplit(PyValue self, PyValue sep, PyValue maxsplit) {
    return split_string(AS_STRING(self), sep, maxsplit, 1);
}

static long ends_line(long code) {
    return (code >= '\n' && code <= '\r') || (code >= 0x1c && code <= 0x1e) || code == 0x85 ||
           code == 0x2028 || code == 0x2029;
}

PyValue py_str_splitlines(PyValue self, PyValue keepends) {
    PyString *string = AS_STRING(self);
    PyList *lines = py_list_new(0);
    long start = 0, keeps_ends = index_or(keepends, 0);
    for (long offset = 0; offset < string->size;) {
        long end = offset, code = py_decode(string->bytes, &offset);
        if (!ends_line(code))
            continue;
        if (code == '\r' && offset < string->size && string->bytes[offset] == '\n')
            offset++;
        append_between(lines, string, start, keeps_ends ? offset : end);
        start = offset;
    }
    if (start < string->size)
        append_between(lines, string, start, string->size);
    return list_value(lines);
}

static PyValue partition_string(PyString *string, PyValue sep, long is_backwards) {
    PyString *separator = expect_separator(sep, "must be str, not %s");
    long start =
        (is_backwards ? py_search_backwards : py_search)(string, separator, 0, string->size);
    long end = start + separator->size;
    if (start < 0)
        start = end = is_backwards ? 0 : string->size;
    PyValue parts[] = {py_substring(string, 0, start), py_substring(string, start, end),
                       py_substring(string, end, string->size)};
    return py_tuple_of(parts, 3);
}

PyValue py_str_partition(PyValue self, PyValue sep) {
    return partition_string(AS_STRING(self), sep, 0);
}

PyValue py_str_rpartition(PyValue self, PyValue sep) {
    return partition_string(AS_STRING(self), sep, 1);
}

PyValue py_str_join(PyValue self, PyValue iterable) {
    if (!is_sequence(iterable) && (iterable = py_try_iter(iterable)).tag == PY_ABSENT)
        py_raise_message(&py_TypeError, "can only join an iterable");
    PyValue sequence = py_as_sequence(iterable), *parts = items_of(sequence),
            *end = parts + length_of(sequence);
    PyString *separator = AS_STRING(self);
    long gaps = parts < end ? end - parts - 1 : 0;
    long size = gaps * separator->size, length = gaps * separator->length;
    for (PyValue *part = parts; part < end; part++) {
        if (part->tag != PY_STRING)
            py_fail(&py_TypeError, "sequence item %d: expected str instance, %s found",
                    part - parts, py_type_name(*part));
        size += AS_STRING(*part)->size;
        length += AS_STRING(*part)->length;
    }

    PyString *string = py_string_new(size, length);
    char *to = string->bytes;
    for (PyValue *part = parts; part < end; part++) {
        if (separator->size > 0 && part > parts) {
            py_copy_bytes(to, separator->bytes, separator->size);
            to += separator->size;
        }
        long part_size = AS_STRING(*part)->size;
        py_copy_bytes(to, AS_STRING(*part)->bytes, part_size);
        to += part_size;
    }
    return py_string_seal(string);
}

PyValue py_string_capwords(PyValue s, PyValue sep) {
    py_expect_string(s, "capwords() argument must be str, not %s");
    PyValue words = py_str_split(s, sep, ABSENT);
    for (long i = 0; i < AS_LIST(words)->length; i++)
        AS_LIST(words)->items[i] = py_str_capitalize(AS_LIST(words)->items[i]);
    return py_str_join(is_given(sep) ? sep : string_value(&py_characters[' ']), words);
}
