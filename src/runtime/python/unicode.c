// UTF-8, and what Unicode says of each character. ASCII needs no table; the others are unpacked
// from unicode_tables.h when they are first needed.
#include "runtime.h"

#include "unicode_tables.h"

// From `first` on, characters have one category, until the next run starts.
typedef struct {
    int first, category;
} CategoryRun;

// Every `stride`th of the characters from `first` to `last` changes case by adding `shift`.
typedef struct {
    int first, last, stride, shift;
} CaseRun;

static CategoryRun category_runs[CATEGORY_RUN_COUNT];
static CaseRun upper_runs[UPPER_RUN_COUNT], lower_runs[LOWER_RUN_COUNT];

OUT_OF_LINE static long decode_wide(const char *bytes, long *offset) {
    const unsigned char *at = (const unsigned char *)bytes + *offset;
    long size = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4, code = *at & 0x7f >> size;
    for (long i = 1; i < size; i++)
        code = code << 6 | (at[i] & 0x3f);
    *offset += size;
    return code;
}

OUT_OF_LINE long py_decode(const char *bytes, long *offset) {
    return bytes[*offset] >= 0 ? bytes[(*offset)++] : decode_wide(bytes, offset);
}

OUT_OF_LINE long py_step_back(const char *bytes, long offset) {
    do
        offset--;
    while ((bytes[offset] & 0xc0) == 0x80);
    return offset;
}

// A packed number is digits in base 32. They count from '?', and the last from '_'.
static long unpack_number(const char **packed) {
    for (long number = 0;;) {
        long digit = *(*packed)++ - '?';
        number = number * 32 + digit % 32;
        if (digit >= 32)
            return number;
    }
}

OUT_OF_LINE static CategoryRun *run_of(long code) {
    if (category_runs[0].first == 0) {
        const char *packed = packed_categories;
        for (long i = 0, first = 0; i < CATEGORY_RUN_COUNT; i++) {
            long number = unpack_number(&packed);
            category_runs[i].first = first += number / 8;
            category_runs[i].category = number % 8;
        }
    }
    long low = 0, high = CATEGORY_RUN_COUNT;
    while (high - low > 1) {
        long middle = (low + high) >> 1;
        if (category_runs[middle].first <= code)
            low = middle;
        else
            high = middle;
    }
    return &category_runs[low];
}

// Every script has its ten digits in order.
long py_decimal_value(long code) {
    CategoryRun *run = run_of(code);
    return run->category == UNICODE_DECIMAL ? (code - run->first) % 10 : -1;
}

OUT_OF_LINE long py_is_space(long code) {
    if (code < 0x80)
        return code <= ' ' && (code >= 0x1c || (code >= '\t' && code <= '\r'));
    return code == 0x85 || code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) ||
           code == 0x2028 || code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
}

OUT_OF_LINE long py_is_printable(long code) {
    return code < 0x80 ? code >= ' ' && code <= '~' : run_of(code)->category != UNICODE_UNPRINTABLE;
}

OUT_OF_LINE long py_category(long code) {
    if (code >= 'a' && code <= 'z')
        return UNICODE_LOWER;
    if (code >= 'A' && code <= 'Z')
        return UNICODE_UPPER;
    if (code >= '0' && code <= '9')
        return UNICODE_DECIMAL;
    if (py_is_space(code))
        return UNICODE_SPACE;
    return code < 0x80 ? UNICODE_SYMBOL : run_of(code)->category;
}

OUT_OF_LINE static long look_up_case(long code, CaseRun *runs, long count, const char *packed) {
    if (runs[0].first == 0) {
        for (long i = 0, last = 0; i < count; i++) {
            runs[i].first = last + unpack_number(&packed);
            runs[i].last = last = runs[i].first + unpack_number(&packed);
            long number = unpack_number(&packed);
            runs[i].stride = 1 + number % 2;
            runs[i].shift = number & 2 ? -(number / 4) : number / 4;
        }
    }
    for (CaseRun *run = runs; run < runs + count && run->first <= code; run++)
        if (code <= run->last && (code - run->first) % run->stride == 0)
            return code + run->shift;
    return code;
}

OUT_OF_LINE long py_upper_case(long code) {
    if (code < 0x80)
        return code >= 'a' && code <= 'z' ? code - 32 : code;
    return look_up_case(code, upper_runs, UPPER_RUN_COUNT, packed_upper_case);
}

OUT_OF_LINE long py_lower_case(long code) {
    if (code < 0x80)
        return code >= 'A' && code <= 'Z' ? code + 32 : code;
    return look_up_case(code, lower_runs, LOWER_RUN_COUNT, packed_lower_case);
}
