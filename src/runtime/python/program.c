// Running a program's body, and reporting the exception that ends it.
#include "runtime.h"

enum { SHOWN_REPEATS = 3, SHOWN_CAUSES = 20 };

const PyProgram *py_program;
PyValue py_arguments;

static int argument_count;
static char **argument_texts;
static int exit_status;

PyValue py_sys_argv(void) {
    if (py_arguments.tag == PY_ABSENT) {
        py_arguments = list_value(py_list_new(0));
        for (long i = 0; i < argument_count; i++) {
            const char *text = i == 0 ? py_program->file_name : argument_texts[i];
            py_append(AS_LIST(py_arguments), py_string_from_literal(text));
        }
    }
    return py_arguments;
}

PyValue py_exit(PyValue code) {
    py_raise_with(&py_SystemExit, code);
}

PyValue py_exit_code(PyInstance *exception) {
    PyTuple *arguments = AS_TUPLE(exception->slots[PY_EXCEPTION_ARGUMENTS]);
    return arguments->length == 0   ? NONE
           : arguments->length == 1 ? arguments->items[0]
                                    : object_value(arguments);
}

static const char *scope_at(long line) {
    for (long i = py_program->scope_count - 1; i >= 0; i--)
        if (line >= py_program->scopes[i].first_line && line <= py_program->scopes[i].last_line)
            return py_program->scopes[i].name;
    return "<module>";
}

static void write_frames(PyText *text, PyTuple *lines) {
    py_write_literal(text, "Traceback (most recent call last):\n");
    for (long i = 0, repeats = 1; i < lines->length; i++, repeats++) {
        long line = lines->items[i].payload, hidden = repeats - SHOWN_REPEATS;
        if (hidden <= 0)
            py_write_format(text, "  File \"%s\", line %d, in %s\n", py_program->file_name, line,
                            i == 0 ? "<module>" : scope_at(line));
        if (i + 1 < lines->length && lines->items[i + 1].payload == line)
            continue;
        if (hidden > 0)
            py_write_format(text, "  [Previous line repeated %d more time%s]\n", hidden,
                            hidden > 1 ? "s" : "");
        repeats = 0;
    }
}

static void take_message(void *slot) {
    *(PyValue *)slot = py_str(*(PyValue *)slot);
}

OUT_OF_LINE static void write_traceback(PyText *text, PyInstance *exception, long causes_left) {
    PyValue cause = exception->slots[PY_EXCEPTION_CAUSE];
    if (is_given(cause) && AS_INSTANCE(cause) != exception && causes_left > 0) {
        write_traceback(text, AS_INSTANCE(cause), causes_left - 1);
        py_write_literal(
            text, "\nThe above exception was the direct cause of the following exception:\n\n");
    }
    if (is_given(exception->slots[PY_EXCEPTION_TRACEBACK]))
        write_frames(text, AS_TUPLE(exception->slots[PY_EXCEPTION_TRACEBACK]));
    py_write_literal(text, exception->type->name);
    PyValue message = object_value(exception);
    if (py_try(take_message, &message))
        py_write_literal(text, ": <exception str() failed>");
    else if (AS_STRING(message)->size > 0)
        py_write_format(text, ": %S", AS_STRING(message));
    py_write_byte(text, '\n');
}

static void report_exception(void *exception) {
    PyText text;
    py_text_start(&text);
    exit_status = 1;
    if (py_is_subclass(((PyInstance *)exception)->type, &py_SystemExit)) {
        PyValue code = py_exit_code(exception);
        if (code.tag & (PY_NONE | PY_INTEGRAL)) {
            exit_status = code.payload & 255;
            return;
        }
        py_write_str(&text, code);
        py_write_byte(&text, '\n');
    } else {
        write_traceback(&text, exception, SHOWN_CAUSES);
    }
    py_print_text(&text, stderr);
}

static void run_body(void *unused) {
    py_program->body();
}

int py_main(int argc, char **argv, const PyProgram *program) {
    py_heap.stack_bottom = __builtin_frame_address(0);
    py_program = program;
    py_prepare_characters();
    argument_count = argc;
    argument_texts = argv;
    PyInstance *exception = py_try(run_body, NULL);
    if (exception && (exception = py_try(report_exception, exception)))
        fputs(exception->type->name, stderr);
    return exit_status;
}
