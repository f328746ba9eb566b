// How Python's values and objects lie in memory.
//
// Generated code reads these layouts inline and emits some as static data, and the debugger decodes
// them. No object has a hidden header: the collector keeps its marks elsewhere and ignores
// addresses outside its heap. A static object may therefore point only to static objects.
#ifndef PY_OBJECTS_H
#define PY_OBJECTS_H

// Tags are bits, so one `and` tests for a set of types.
enum {
    PY_ABSENT = 0, // no value: an unbound variable, an omitted argument, the end of an iteration
    PY_NONE = 1,   // payload 0
    PY_BOOL = 2,   // payload 0 or 1
    PY_INT = 4,
    PY_STRING = 8,   // PyString *
    PY_LIST = 16,    // PyList *
    PY_RANGE = 32,   // PyRange *
    PY_FLOAT = 64,   // the bits of a double
    PY_OBJECT = 128, // PyObject *
};

// `a is b` when tags and payloads are equal. All-zero memory is PY_ABSENT.
typedef struct {
    unsigned char tag;
    long payload;
} PyValue;

// UTF-8 text. It is ASCII exactly when `length == size`. A static string must be writable, for its
// hash, and its bytes must be padded with 1 to 8 zeros to a multiple of 8.
typedef struct {
    long length; // in code points
    long size;   // in bytes
    long hash;   // 0 until it is first needed
    char *bytes;
} PyString;

typedef struct {
    long length;
    long capacity;
    PyValue *items;
} PyList;

typedef struct {
    long start, stop, step;
    long length;
} PyRange;

typedef struct PyClass PyClass;
typedef struct PyFunction PyFunction;
typedef struct PySite PySite;

// Every PY_OBJECT starts with its class, whose `layout` says which structure it is.
typedef struct {
    PyClass *type;
} PyObject;

enum {
    PY_LAYOUT_OPAQUE = 0, // iterators, views and streams: only the class's name is of interest
    PY_LAYOUT_TUPLE = 1,
    PY_LAYOUT_DICT = 2,
    PY_LAYOUT_SET = 3,
    PY_LAYOUT_FUNCTION = 4,
    PY_LAYOUT_METHOD = 5,
    PY_LAYOUT_CLASS = 6,
    PY_LAYOUT_INSTANCE = 7,
    PY_LAYOUT_EXCEPTION = 8, // a PyInstance whose first slots are the PY_EXCEPTION_ ones
};

typedef struct {
    PyClass *type; // &py_tuple_class
    long length;
    PyValue items[];
} PyTuple;

typedef struct {
    union {
        PyValue key; // PY_ABSENT once deleted
        struct {
            unsigned tag_word;
            unsigned hash; // of the key, in the padding after its tag: set it after the key
        };
    };
    PyValue value;
} PyEntry;

typedef struct {
    PyClass *type; // &py_dict_class
    long length;
    long used;        // how many entries are filled, deleted ones included
    PyEntry *entries; // in insertion order
    long capacity;
    unsigned *buckets;
    int mask, shift;     // there are `mask + 1` buckets, and a hash picks number `hash >> shift`
    PyValue last_key;    // the key that was last found, or PY_ABSENT,
    PyEntry *last_entry; // and where: `if k in d: d[k] += 1` searches only once
} PyDict;

typedef struct {
    PyClass *type; // &py_set_class
    long length;
    long mask;     // there are `mask + 1` keys
    PyValue *keys; // PY_ABSENT where there is no member
    long *hashes;
    long used;
    long finger; // where `pop` goes on
} PySet;

// What is known of a function at compile time. Parameters come in this order: those that can be
// given by position, then the `*rest` tuple if there is one, then the keyword-only ones.
typedef struct {
    const char *name; // qualified: "Point.move", "outer.<locals>.inner", "<lambda>", "list.append"
    const char *const *names; // of every parameter; NULL for one that takes no keyword
    long positional;
    long required; // how many of the positional ones have no default
    long has_rest;
    long is_builtin; // if so, an omitted optional argument is passed as PY_ABSENT
    PyClass *owner;  // for a built-in method, the class of its `self`; otherwise NULL
} PySignature;

// A function as a value. It can be static if it has no cells and its defaults are static.
//
// With up to three parameters, `code` is `PyValue (PyValue, ...)`. With more it is
// `PyValue (PyValue *arguments)`. The built-ins of library.h follow the same rule, so they serve as
// `code` as they are. The caller sets `py_callee` first, and a closure reads it on entry.
struct PyFunction {
    PyClass *type; // &py_function_class
    void *code;
    long parameter_count;
    const PySignature *signature;
    PyTuple *defaults; // NULL, or one item for each parameter: PY_ABSENT where it has no default
    PyValue *cells[];  // the variables that it shares with enclosing functions
};

typedef struct {
    PyClass *type; // &py_method_class
    PyFunction *function;
    PyValue self;
} PyMethod;

// The name of an attribute. A program has one for each spelling, static and writable, so names
// compare by address. Only the methods that it lists here are linked.
typedef struct {
    const char *text;
    PyFunction *const *builtins; // the built-in methods of this name, then NULL; or just NULL
    PySite *cached_sites;        // starts as NULL
    long shadows_method;         // starts as 0
} PyName;

// One `.name` in the source, static and writable, with its inline cache. All but `name` start as 0.
// When a value is a PY_OBJECT whose class is `type`:
//   - at a site that gets or sets, the attribute is the PyValue `offset` bytes into the object
//     (a get that finds PY_ABSENT there must take the slow path);
//   - at a site that calls, the method is `function`, which takes exactly the site's arguments.
struct PySite {
    PyName *name;
    PyClass *type;
    long offset;
    PyFunction *function;
    PySite *next;
};

// An attribute that has no slot.
typedef struct PyAttribute {
    PyName *name;
    struct PyAttribute *next;
    PyValue value;
} PyAttribute;

// Classes are never collected.
struct PyClass {
    PyClass *type; // &py_type_class
    const char *name;
    long layout; // of its instances
    PyClass *base;
    const struct PyOperations *operations;
    PyFunction *constructor; // of a built-in class
    long slot_count;
    PyName **slot_names;     // the base's come first; NULL for a slot of the runtime's
    PyAttribute *attributes; // methods and class variables
    PyValue *special_methods;
    PyClass *previous; // the class that was defined before it
};

typedef struct {
    PyClass *type;
    PyAttribute *attributes;
    PyValue slots[]; // PY_ABSENT until assigned
} PyInstance;

enum {
    PY_EXCEPTION_ARGUMENTS = 0, // a tuple
    PY_EXCEPTION_TRACEBACK = 1, // a tuple of lines, outermost first
    PY_EXCEPTION_CAUSE = 2,
    PY_EXCEPTION_SLOTS = 3,
};

// The lines of a function's body. A traceback names the last one listed that holds the line.
typedef struct {
    const char *name;
    long first_line, last_line;
} PyScope;

typedef struct {
    void (*body)(void); // the module's statements
    const char *file_name;
    long root_count;
    long *const *roots; // the address of each module variable's payload
    long scope_count;
    const PyScope *scopes; // outer functions before inner ones
} PyProgram;

#endif
