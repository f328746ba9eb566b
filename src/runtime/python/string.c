// Making, indexing and comparing strings. A string's bytes follow its header, except in one that
// `+` is building up, which shares a buffer with the strings before it.
#include "runtime.h"

// Room at the end of a buffer. A string that ends at `end` can be extended where it lies, since its
// own bytes do not change. That makes a loop of `s += piece` linear.
typedef struct {
    char *end, *limit;
    long collections; // a later collection may have freed the buffer
} OpenBuffer;

enum { OPEN_BUFFERS = 4 };

static OpenBuffer open_buffers[OPEN_BUFFERS];
static unsigned long buffers_opened;

// Where a character was last looked up in non-ASCII text: the next one is usually near.
static struct {
    PyString *string;
    long index, offset, collections;
} cursor;

PyString py_characters[128];

void py_prepare_characters(void) {
    static long padded_bytes[128];
    for (long code = 0; code < 128; code++) {
        padded_bytes[code] = code;
        py_characters[code].length = py_characters[code].size = 1;
        py_characters[code].bytes = (char *)&padded_bytes[code];
    }
}

long py_count_characters(const char *bytes, long size) {
    long i = 0, length = size;
    while (i + 8 <= size && !(WORD_AT(bytes + i) & TOP_BITS))
        i += 8;
    if (size - i < 8 && !first_bytes(WORD_AT(bytes + i) & TOP_BITS, size - i))
        return size;
    for (; i < size; i++)
        length -= (bytes[i] & 0xc0) == 0x80;
    return length;
}

OUT_OF_LINE PyValue py_string_copy(const char *bytes, long size, long length) {
    if (size == 1 && *bytes >= 0)
        return string_value(&py_characters[(long)*bytes]);
    if (size < 8)
        return py_short_string(first_bytes(WORD_AT(bytes), size), size, length);
    PyString *string = py_string_new(size, length);
    py_copy_bytes(string->bytes, bytes, size);
    return py_string_seal(string);
}

PyValue py_string_from(const char *bytes, long size) {
    return py_string_copy(bytes, size, py_count_characters(bytes, size));
}

OUT_OF_LINE PyValue py_string_from_literal(const char *literal) {
    PyText text;
    py_text_start(&text);
    py_write_literal(&text, literal);
    return py_text_finish(&text);
}

OUT_OF_LINE PyValue py_substring(PyString *string, long start, long end) {
    if (end - start == string->size)
        return string_value(string);
    if (is_ascii(string))
        return py_string_copy(string->bytes + start, end - start, end - start);
    return py_string_from(string->bytes + start, end - start);
}

PyString *py_expect_string(PyValue value, const char *format) {
    if (value.tag != PY_STRING)
        py_type_error(format, value);
    return AS_STRING(value);
}

INLINE long is_at_end_of(PyString *string, OpenBuffer *buffer) {
    return (buffer->end == string->bytes + string->size) &
           (buffer->collections == py_heap.collections);
}

// The buffer at whose end `left` ends, with room for `extra` bytes. It copies `left` if it must.
OUT_OF_LINE static OpenBuffer *open_buffer_for(PyString *left, long extra) {
    OpenBuffer *buffer = open_buffers, *end = open_buffers + OPEN_BUFFERS;
    while (buffer < end && !is_at_end_of(left, buffer))
        buffer++;
    if (buffer < end && buffer->limit - buffer->end >= extra)
        return buffer;
    long size = left->size + extra, capacity = size + size / (buffer < end ? 2 : 4);
    char *bytes = memcpy(py_allocate_any(PY_HOLDS_BYTES, capacity + 8), left->bytes, left->size);
    if (buffer == end)
        buffer = &open_buffers[buffers_opened++ % OPEN_BUFFERS];
    buffer->end = bytes + left->size;
    buffer->limit = bytes + capacity;
    buffer->collections = py_heap.collections;
    return buffer;
}

OUT_OF_LINE static PyString *extend_string(PyString *left, PyString *right) {
    static OpenBuffer *latest = open_buffers;
    PyString *string = py_allocate(PY_HOLDS_WORDS, sizeof *string);
    long left_size = left->size, right_size = right->size;
    if (!is_at_end_of(left, latest) || latest->limit - latest->end < right_size)
        latest = open_buffer_for(left, right_size);
    char *end = latest->end;
    latest->end = end + right_size;
    string->length = left->length + right->length;
    string->size = left_size + right_size;
    string->hash = 0;
    string->bytes = end - left_size;
    py_copy_bytes(end, right->bytes, right_size);
    return string;
}

// `left` is not long, and `capacity` is at least the size of both.
INLINE PyString *join_two(PyString *left, PyString *right, long capacity) {
    long left_size = left->size, right_size = right->size;
    PyString *string = py_string_new(capacity, left->length + right->length);
    char *bytes = (char *)(string + 1);
    string->size = left_size + right_size;
    py_copy_words(bytes, left->bytes, left_size);
    py_copy_bytes(bytes + left_size, right->bytes, right_size);
    WORD_AT(bytes + left_size + right_size) = 0;
    return string;
}

OUT_OF_LINE PyString *py_string_concat(PyString *left, PyString *right) {
    long left_size = left->size, size = left_size + right->size;
    if (left_size == 0)
        return right;
    if (size < 8)
        return AS_STRING(
            py_short_string(WORD_AT(left->bytes) | WORD_AT(right->bytes) << 8 * left_size, size,
                            left->length + right->length));
    return left_size >= PY_LONG_STRING ? extend_string(left, right) : join_two(left, right, size);
}

PyString *py_string_concat_with_room(PyString *left, PyString *right) {
    long size = left->size + right->size;
    if (left->size >= PY_LONG_STRING)
        return extend_string(left, right);
    return join_two(left, right, size | 31);
}

PyValue py_string_repeat(PyString *string, long times) {
    long size, filled = string->size;
    if (__builtin_mul_overflow(filled, times, &size) || size > INT_MAX)
        py_raise_memory();
    PyString *result = py_string_new(size, string->length * times);
    if (size > 0)
        memcpy(result->bytes, string->bytes, filled);
    for (; filled < size; filled *= 2)
        memcpy(result->bytes + filled, result->bytes,
               filled < size - filled ? filled : size - filled);
    return py_string_seal(result);
}

OUT_OF_LINE static long move_cursor(PyString *string, long index) {
    if (index == string->length)
        return string->size;
    if (cursor.string != string || cursor.collections != py_heap.collections ||
        index < cursor.index - index)
        cursor.index = cursor.offset = 0;
    if (string->length - index < index - cursor.index) {
        cursor.index = string->length;
        cursor.offset = string->size;
    }
    cursor.string = string;
    cursor.collections = py_heap.collections;
    for (; cursor.index < index; cursor.index++)
        py_decode(string->bytes, &cursor.offset);
    for (; cursor.index > index; cursor.index--)
        cursor.offset = py_step_back(string->bytes, cursor.offset);
    return cursor.offset;
}

OUT_OF_LINE long py_byte_offset(PyString *string, long index) {
    return is_ascii(string) ? index : move_cursor(string, index);
}

OUT_OF_LINE static PyValue wide_string_item(PyString *string, long index) {
    long start = py_byte_offset(string, index), end = start;
    py_decode(string->bytes, &end);
    return py_string_copy(string->bytes + start, end - start, 1);
}

PyValue py_string_item(PyString *string, long index) {
    if (!is_ascii(string))
        return wide_string_item(string, index);
    return string_value(&py_characters[(long)string->bytes[index]]);
}

PyValue py_string_slice(PyString *string, PySlice *slice) {
    if (slice->step == 1 && slice->length > 0) {
        long start = py_byte_offset(string, slice->start);
        return py_string_copy(string->bytes + start, py_byte_offset(string, slice->stop) - start,
                              slice->length);
    }
    if (is_ascii(string)) {
        PyString *result = py_string_new(slice->length, slice->length);
        const char *from = string->bytes + slice->start;
        long step = slice->length > 1 ? slice->step : 0;
        for (char *to = result->bytes, *end = to + slice->length; to < end; from += step)
            *to++ = *from;
        return py_string_seal(result);
    }
    PyText text;
    py_text_start(&text);
    for (long i = 0; i < slice->length; i++) {
        long offset = py_byte_offset(string, slice->start + i * slice->step);
        py_write_character(&text, py_decode(string->bytes, &offset));
    }
    return py_text_finish(&text);
}

PyString *py_string_reversed(PyString *string) {
    long size = string->size;
    if (size < 2)
        return string;
    if (size < 8 && is_ascii(string))
        return AS_STRING(py_short_string(
            py_reverse_bytes(WORD_AT(string->bytes)) >> (64 - 8 * size), size, size));
    PySlice all = {string->length - 1, -1, -1, string->length};
    return AS_STRING(py_string_slice(string, &all));
}

long py_string_equal(PyString *left, PyString *right) {
    if (left->size != right->size || WORD_AT(left->bytes) != WORD_AT(right->bytes))
        return 0;
    if (left == right || have_same_words(left, right))
        return 1;
    return left->size >= PY_LONG_STRING && py_string_order(left, right) == 0;
}

// UTF-8's bytes order as its code points do.
OUT_OF_LINE long py_string_order(PyString *left, PyString *right) {
    const unsigned char *a = (unsigned char *)left->bytes, *b = (unsigned char *)right->bytes;
    const unsigned char *end = a + (left->size < right->size ? left->size : right->size);
    for (; a < end && WORD_AT(a) == WORD_AT(b); a += 8)
        b += 8;
    for (; a < end; a++, b++)
        if (*a != *b)
            return *a - *b;
    return left->size - right->size;
}

PyValue py_ord(PyValue character) {
    PyString *string =
        py_expect_string(character, "ord() expected string of length 1, but %s found");
    if (string->size == 1)
        return int_value(string->bytes[0]);
    if (string->length != 1)
        py_fail(&py_TypeError, "ord() expected a character, but string of length %d found",
                string->length);
    long offset = 0;
    return int_value(py_decode(string->bytes, &offset));
}

OUT_OF_LINE static PyValue wide_character(long code) {
    if (code < 0 || code > 0x10ffff)
        py_value_error("chr() arg not in range(0x110000)");
    PyText text;
    py_text_start(&text);
    py_write_character(&text, code);
    return py_text_finish(&text);
}

PyValue py_chr(PyValue code) {
    unsigned long number = py_index(code);
    return number < 128 ? string_value(&py_characters[number]) : wide_character(number);
}
