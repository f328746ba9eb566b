// Changing the case of a string, and asking what kinds of character it has.
#include "runtime.h"

enum { TO_UPPER, TO_LOWER, TO_FOLDED, TO_SWAPPED, TO_CAPITALIZED, TO_TITLE };
enum { DOTTED_I = 0x130, DOT_ABOVE = 0x307, CAPITAL_SIGMA = 0x3a3, FINAL_SIGMA = 0x3c2 };

OUT_OF_LINE static long is_cased(long code) {
    long category = py_category(code);
    return category == UNICODE_UPPER || category == UNICODE_LOWER;
}

// Each letter whose capital is two or three characters, such as a ligature, and then those. The
// letters of polytonic Greek are left out.
static const unsigned short long_capitals[][4] = {
    {0xdf, 'S', 'S'},
    {0x149, 0x2bc, 'N'},
    {0x1f0, 'J', 0x30c},
    {0x390, 0x399, 0x308, 0x301},
    {0x3b0, 0x3a5, 0x308, 0x301},
    {0x587, 0x535, 0x552},
    {0x1e96, 'H', 0x331},
    {0x1e97, 'T', 0x308},
    {0x1e98, 'W', 0x30a},
    {0x1e99, 'Y', 0x30a},
    {0x1e9a, 'A', 0x2be},
    {0xfb00, 'F', 'F'},
    {0xfb01, 'F', 'I'},
    {0xfb02, 'F', 'L'},
    {0xfb03, 'F', 'F', 'I'},
    {0xfb04, 'F', 'F', 'L'},
    {0xfb05, 'S', 'T'},
    {0xfb06, 'S', 'T'},
    {0xfb13, 0x544, 0x546},
    {0xfb14, 0x544, 0x535},
    {0xfb15, 0x544, 0x53b},
    {0xfb16, 0x54e, 0x546},
    {0xfb17, 0x544, 0x53d},
};

// Says whether the letter is one of those. Of its characters, the first `raised` stay capitals.
OUT_OF_LINE static long write_long_capital(PyText *text, long code, long raised) {
    const unsigned short(*row)[4] = long_capitals;
    for (; (*row)[0] != code; row++)
        if ((*row)[0] > code || row + 1 == long_capitals + sizeof long_capitals / sizeof *row)
            return 0;
    for (const unsigned short *part = *row + 1; part < *row + 4 && *part; part++) {
        py_write_character(text, raised > 0 ? *part : py_lower_case(*part));
        raised -= is_cased(*part);
    }
    return 1;
}

// A few letters become two, and sigma has another form at the end of a word.
static PyValue change_case(PyString *string, long change) {
    PyText text;
    py_text_start(&text);
    long follows_cased = 0;
    for (long offset = 0; offset < string->size;) {
        long is_first = offset == 0, code = py_decode(string->bytes, &offset), next = offset;
        long starts_word =
            change == TO_TITLE ? !follows_cased : change == TO_CAPITALIZED && is_first;
        long is_raised = starts_word || change == TO_UPPER ||
                         (change == TO_SWAPPED && py_category(code) == UNICODE_LOWER);
        long raised = starts_word ? 1 : is_raised ? 3 : 0;
        if (code >= 0x80 && (is_raised || change == TO_FOLDED) &&
            write_long_capital(&text, code, raised)) {
            follows_cased = 1;
            continue;
        }
        if (is_raised)
            py_write_character(&text, py_upper_case(code));
        else if (code == DOTTED_I)
            py_write_format(&text, "i%c", (long)DOT_ABOVE);
        else if (change == TO_FOLDED && code != DOTTED_I + 1)
            py_write_character(&text, py_lower_case(py_upper_case(code)));
        else if (code == CAPITAL_SIGMA && follows_cased &&
                 (next == string->size || !is_cased(py_decode(string->bytes, &next))))
            py_write_character(&text, FINAL_SIGMA);
        else
            py_write_character(&text, py_lower_case(code));
        follows_cased = is_cased(code);
    }
    return py_text_finish(&text);
}

// Flips the case of the 26 letters from `first`, eight bytes at a time: adding to an ASCII byte
// sets its top bit exactly when the byte has reached a bound.
INLINE unsigned long flip_letters_of(unsigned long word, long first) {
    unsigned long letters =
        (word + (128 - first) * EVERY_BYTE) & ~(word + (128 - first - 26) * EVERY_BYTE);
    return word ^ (letters & TOP_BITS) >> 2;
}

// The result is a new string, unless it is one character.
INLINE PyValue flip_ascii_letters(PyString *string, long first) {
    long size = string->size;
    if (size == 1) {
        long code = string->bytes[0];
        return string_value(&py_characters[(unsigned long)(code - first) < 26 ? code ^ 32 : code]);
    }
    if (size < 8)
        return py_short_string(flip_letters_of(WORD_AT(string->bytes), first), size, size);
    PyString *result = py_string_new(size, size);
    char *to = result->bytes;
    for (const char *from = string->bytes, *end = from + size; from < end; from += 8, to += 8)
        WORD_AT(to) = flip_letters_of(WORD_AT(from), first);
    return py_string_seal(result);
}

PyValue py_str_upper(PyValue self) {
    return is_ascii(AS_STRING(self)) ? flip_ascii_letters(AS_STRING(self), 'a')
                                     : change_case(AS_STRING(self), TO_UPPER);
}

PyValue py_str_lower(PyValue self) {
    return is_ascii(AS_STRING(self)) ? flip_ascii_letters(AS_STRING(self), 'A')
                                     : change_case(AS_STRING(self), TO_LOWER);
}

PyValue py_str_casefold(PyValue self) {
    return change_case(AS_STRING(self), TO_FOLDED);
}

PyValue py_str_swapcase(PyValue self) {
    return change_case(AS_STRING(self), TO_SWAPPED);
}

PyValue py_str_capitalize(PyValue self) {
    if (!is_ascii(AS_STRING(self)) || AS_STRING(self)->size < 2)
        return change_case(AS_STRING(self), TO_CAPITALIZED);
    PyValue result = py_str_lower(self);
    char *first = AS_STRING(result)->bytes;
    *first -= *first >= 'a' && *first <= 'z' ? 32 : 0;
    return result;
}

PyValue py_str_title(PyValue self) {
    return change_case(AS_STRING(self), TO_TITLE);
}

// Sets of categories, one bit each.
enum {
    SPACES = 1 << UNICODE_SPACE,
    DECIMALS = 1 << UNICODE_DECIMAL,
    DIGITS = DECIMALS | 1 << UNICODE_DIGIT,
    NUMERICS = DIGITS | 1 << UNICODE_NUMERIC,
    UPPERS = 1 << UNICODE_UPPER,
    LOWERS = 1 << UNICODE_LOWER,
    LETTERS = UPPERS | LOWERS | 1 << UNICODE_LETTER,
};

OUT_OF_LINE static long gather_categories(PyString *string) {
    long categories = 0;
    for (long offset = 0; offset < string->size;)
        categories |= 1 << py_category(py_decode(string->bytes, &offset));
    return categories;
}

// Programs mostly ask about one character at a time.
INLINE long categories_in(PyString *string) {
    static short of_ascii[128];
    if (string->size != 1)
        return gather_categories(string);
    long code = string->bytes[0];
    return of_ascii[code] ? of_ascii[code] : (of_ascii[code] = gather_categories(string));
}

OUT_OF_LINE static PyValue has_only(PyValue string, long allowed) {
    long categories = categories_in(AS_STRING(string));
    return bool_value((categories != 0) & !(categories & ~allowed));
}

PyValue py_str_isalpha(PyValue self) {
    return has_only(self, LETTERS);
}

PyValue py_str_isdecimal(PyValue self) {
    return has_only(self, DECIMALS);
}

PyValue py_str_isdigit(PyValue self) {
    return has_only(self, DIGITS);
}

PyValue py_str_isnumeric(PyValue self) {
    return has_only(self, NUMERICS);
}

PyValue py_str_isalnum(PyValue self) {
    return has_only(self, LETTERS | NUMERICS);
}

PyValue py_str_isspace(PyValue self) {
    return has_only(self, SPACES);
}

PyValue py_str_isupper(PyValue self) {
    return bool_value((categories_in(AS_STRING(self)) & (UPPERS | LOWERS)) == UPPERS);
}

PyValue py_str_islower(PyValue self) {
    return bool_value((categories_in(AS_STRING(self)) & (UPPERS | LOWERS)) == LOWERS);
}

PyValue py_str_isascii(PyValue self) {
    return bool_value(is_ascii(AS_STRING(self)));
}

PyValue py_str_istitle(PyValue self) {
    long follows_cased = 0, has_cased = 0;
    for (long offset = 0; offset < AS_STRING(self)->size;) {
        long category = py_category(py_decode(AS_STRING(self)->bytes, &offset));
        if (category == (follows_cased ? UNICODE_UPPER : UNICODE_LOWER))
            return bool_value(0);
        follows_cased = category == UNICODE_UPPER || category == UNICODE_LOWER;
        has_cased |= follows_cased;
    }
    return bool_value(has_cased);
}

PyValue py_str_isidentifier(PyValue self) {
    for (long offset = 0; offset < AS_STRING(self)->size;) {
        long allowed = offset == 0 ? LETTERS : LETTERS | DECIMALS;
        long code = py_decode(AS_STRING(self)->bytes, &offset);
        if (code != '_' && !(1 << py_category(code) & allowed))
            return bool_value(0);
    }
    return bool_value(AS_STRING(self)->size > 0);
}

PyValue py_str_isprintable(PyValue self) {
    for (long offset = 0; offset < AS_STRING(self)->size;)
        if (!py_is_printable(py_decode(AS_STRING(self)->bytes, &offset)))
            return bool_value(0);
    return bool_value(1);
}
