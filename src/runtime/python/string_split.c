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

// The same, for a byte that is a whole character.
INLINE long is_byte_one_of(long byte, PyString *characters) {
    if (!characters)
        return byte <= ' ' && (byte >= 0x1c || (byte >= '\t' && byte <= '\r'));
    const char *end = characters->bytes + characters->size;
    return py_scan(characters->bytes, end, byte * EVERY_BYTE, 1) < end;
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

OUT_OF_LINE static PyValue strip_sides(PyString *string, PyValue chars, long sides,
                                       const char *name) {
    if (is_given(chars) && chars.tag != PY_STRING)
        py_fail(&py_TypeError, "%s arg must be None or str", name);
    PyString *characters = is_given(chars) ? AS_STRING(chars) : NULL;
    long start = 0, end = string->size;
    if (!is_ascii(string)) {
        if (sides & STRIP_LEFT)
            start = skip_characters(string, 0, end, characters, 1);
        if (sides & STRIP_RIGHT)
            end = skip_characters(string, end, start, characters, 1);
        return py_substring(string, start, end);
    }
    const char *bytes = string->bytes;
    while ((sides & STRIP_LEFT) && start < end && is_byte_one_of(bytes[start], characters))
        start++;
    while ((sides & STRIP_RIGHT) && start < end && is_byte_one_of(bytes[end - 1], characters))
        end--;
    long size = end - start;
    return size == string->size ? string_value(string) : py_string_copy(bytes + start, size, size);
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

// The usual `split()`, made quick: only a space or a control character can end a word.
OUT_OF_LINE static void split_ascii_words(PyList *words, PyString *string) {
    const char *start = string->bytes, *end = start + string->size;
    for (const char *at = start; start < end; at++) {
        at = py_scan(at, end, 0, ' ' + 1);
        if (at >= end)
            at = end;
        else if (*at != ' ' && !is_byte_one_of(*at, NULL))
            continue;
        if (at > start)
            py_append(words, py_copy_to_string(start, at - start, at - start));
        start = at + 1;
    }
}

// The same for `split(",")` and the like.
OUT_OF_LINE static void split_ascii_fields(PyList *fields, PyString *string, long separator) {
    for (const char *start = string->bytes, *end = start + string->size; start <= end;) {
        const char *at = py_scan(start, end, separator * EVERY_BYTE, 1);
        long size = (at < end ? at : end) - start;
        py_append(fields, py_copy_to_string(start, size, size));
        start += size + 1;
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

// A guess at the number of parts saves growing the list.
INLINE PyList *list_for_parts(PyString *string) {
    PyList *parts = py_list_of_length(string->size < 48 ? (string->size >> 2) + 4 : 16);
    parts->length = 0;
    return parts;
}

OUT_OF_LINE static PyValue split_string(PyString *string, PyValue sep, PyValue maxsplit,
                                        long is_backwards) {
    long splits = index_or(maxsplit, -1);
    long from = is_backwards ? string->size : 0, to = string->size - from;
    PyList *parts = list_for_parts(string);
    if (is_given(sep))
        split_at_separator(parts, string, expect_separator(sep, "must be str or None, not %s"),
                           from, to, splits);
    else
        split_at_spaces(parts, string, from, to, splits);
    if (is_backwards)
        py_reverse_values(parts->items, parts->length);
    return list_value(parts);
}

PyValue py_str_split(PyValue self, PyValue sep, PyValue maxsplit) {
    PyString *string = AS_STRING(self);
    long is_at_byte = sep.tag == PY_STRING && AS_STRING(sep)->size == 1;
    if (!is_ascii(string) || maxsplit.tag != PY_ABSENT || (is_given(sep) && !is_at_byte))
        return split_string(string, sep, maxsplit, 0);
    PyList *parts = list_for_parts(string);
    if (is_at_byte)
        split_ascii_fields(parts, string, AS_STRING(sep)->bytes[0]);
    else
        split_ascii_words(parts, string);
    return list_value(parts);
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
        // In ASCII, only a control character can end a line.
        const char *bytes = string->bytes;
        if (is_ascii(string) && (offset = py_scan(bytes + offset, bytes + string->size, 0, ' ') -
                                          bytes) >= string->size)
            break;
        long end = offset, code = py_decode(bytes, &offset);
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
    const char *gap = separator->bytes;
    long gap_size = separator->size;
    for (PyValue *part = parts; part < end;) {
        long part_size = AS_STRING(*part)->size;
        py_copy_bytes(to, AS_STRING(*part++)->bytes, part_size);
        to += part_size;
        if (gap_size > 0 && part < end) {
            py_copy_bytes(to, gap, gap_size);
            to += gap_size;
        }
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
