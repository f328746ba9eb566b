// `print`, `input`, and the streams `sys.stdin`, `sys.stdout` and `sys.stderr`.
#include "runtime.h"

static PyValue iterate_stream(PyValue self);

static const PyOperations stream_operations = {.iterate = iterate_stream};
PyClass py_stream_class = BUILTIN_CLASS("TextIOWrapper", .operations = &stream_operations);
PyObject py_stdin = {&py_stream_class}, py_stdout = {&py_stream_class},
         py_stderr = {&py_stream_class};

// Sends the text and empties it. A host's stdout is buffered, and must not fall behind its stderr.
void py_print_text(PyText *text, FILE *stream) {
    if (stream != stdout)
        fflush(stdout);
    fwrite(text->bytes, 1, text->size, stream);
    text->size = 0;
}

static PyString *text_option(PyValue option, long fallback, const char *complaint) {
    return is_given(option) ? py_expect_string(option, complaint) : &py_characters[fallback];
}

static PyValue print_values(PyTuple *values, PyValue sep, PyValue end, FILE *stream) {
    PyString *separator = text_option(sep, ' ', "sep must be None or a string, not %s");
    PyString *ending = text_option(end, '\n', "end must be None or a string, not %s");
    PyText text;
    py_text_start(&text);
    for (long i = 0; i < values->length; i++) {
        if (i > 0)
            py_write_string(&text, separator);
        // A `__str__` may print or raise, and that must come after what is already here.
        if (text.size > 0 && (values->items[i].tag & (PY_LIST | PY_OBJECT)))
            py_print_text(&text, stream);
        py_write_str(&text, values->items[i]);
    }
    py_write_string(&text, ending);
    py_print_text(&text, stream);
    return NONE;
}

PyValue py_print_one(PyValue value) {
    PyText text;
    py_text_start(&text);
    py_write_str(&text, value);
    py_write_byte(&text, '\n');
    py_print_text(&text, stdout);
    return NONE;
}

PyValue py_print(PyValue values, PyValue sep, PyValue end) {
    return print_values(AS_TUPLE(values), sep, end, stdout);
}

static FILE *output_stream(PyValue file) {
    if (file.tag != PY_OBJECT || AS_OBJECT(file)->type != &py_stream_class)
        py_fail(&py_NotImplementedError, "printing to a '%s' is not supported", py_type_name(file));
    if (AS_OBJECT(file) == &py_stdin)
        py_raise_message(&py_OSError, "not writable");
    return AS_OBJECT(file) == &py_stdout ? stdout : stderr;
}

PyValue py_print_to(PyValue *arguments) {
    FILE *stream = is_given(arguments[3]) ? output_stream(arguments[3]) : stdout;
    print_values(AS_TUPLE(arguments[0]), arguments[1], arguments[2], stream);
    if (is_set(arguments[4]))
        fflush(stream);
    return NONE;
}

PyValue py_stream_write(PyValue self, PyValue text) {
    PyString *string = py_expect_string(text, "write() argument must be str, not %s");
    PyText copy;
    py_text_start(&copy);
    py_write_string(&copy, string);
    py_print_text(&copy, output_stream(self));
    return int_value(string->length);
}

PyValue py_stream_flush(PyValue self) {
    fflush(stdout);
    return NONE;
}

// Reads the rest of the UTF-8 character that starts with `first`. Strings rely on being valid.
static long read_wide_character(long first) {
    long following = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3, code = first & 0x3f >> following;
    long is_valid = first >= 0xc2 && first <= 0xf4;
    for (long i = 0; is_valid && i < following; i++) {
        long byte = getchar();
        if (!(is_valid = (byte & 0xc0) == 0x80))
            ungetc(byte, stdin);
        code = code << 6 | (byte & 0x3f);
    }
    if (!is_valid ||
        code < (following == 3   ? 0x10000
                : following == 2 ? 0x800
                                 : 0) ||
        code > 0x10ffff)
        py_fail(&py_UnicodeError, "'utf-8' codec can't decode byte 0x%x: the input is not UTF-8",
                first);
    return code;
}

// Reads at most `limit` characters, up to and with `last`. As on Windows, CRLF reads as "\n", and a
// byte-order mark at the start is dropped.
static void read_input(PyText *text, unsigned long limit, long last) {
    static long has_started;
    py_text_start(text);
    fflush(stdout);
    for (long code; limit > 0 && (code = getchar()) != EOF; has_started = 1) {
        if (code >= 0x80) {
            code = read_wide_character(code);
        } else if (code == '\r' && (code = getchar()) != '\n') {
            ungetc(code, stdin);
            code = '\r';
        }
        if (code == 0xfeff && !has_started)
            continue;
        py_write_character(text, code);
        limit = code == last ? 0 : limit - 1;
    }
}

PyValue py_input(PyValue prompt) {
    PyText text;
    py_text_start(&text);
    if (prompt.tag != PY_ABSENT)
        py_write_str(&text, prompt);
    py_print_text(&text, stdout);
    read_input(&text, ULONG_MAX, '\n');
    if (text.size == 0)
        py_raise_message(&py_EOFError, "EOF when reading a line");
    text.size -= text.bytes[text.size - 1] == '\n';
    return py_text_finish(&text);
}

static PyValue read_stream(PyValue stream, long limit, long last) {
    if (AS_OBJECT(stream) != &py_stdin)
        py_raise_message(&py_OSError, "not readable");
    PyText text;
    read_input(&text, limit, last);
    return py_text_finish(&text);
}

PyValue py_stream_read(PyValue self, PyValue size) {
    return read_stream(self, is_given(size) ? py_index(size) : -1, EOF);
}

PyValue py_stream_readline(PyValue self) {
    return read_stream(self, -1, '\n');
}

PyValue py_stream_readlines(PyValue self) {
    return py_list(self);
}

static PyValue advance_stream(PyIterator *self) {
    PyValue line = py_stream_readline(self->source);
    return AS_STRING(line)->size > 0 ? line : ABSENT;
}

static PyClass line_iterator_class = ITERATOR_CLASS("TextIOWrapper");

static PyValue iterate_stream(PyValue self) {
    return object_value(py_iterator_new(&line_iterator_class, advance_stream, self));
}
