#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { char r, g, b; } Colour;
typedef struct { float x, y, z; } Vector;
typedef struct { char tag; double value; } Tagged;
typedef struct { long cells[5]; } Row;
typedef union { double real; unsigned long bits; } Pun;
struct __attribute__((packed)) Header { char kind; int length; short check; };
struct Text { int length; char letters[]; };

Colour invert(Colour c) { return (Colour){~c.r, ~c.g, ~c.b}; }
Vector scale(Vector v, float by) { v.x *= by, v.y *= by, v.z *= by; return v; }
Row reverse(Row row) {
    Row result;
    for (int i = 0; i < 5; i++) result.cells[i] = row.cells[4 - i];
    return result;
}
Pun negate(Pun p) { p.bits ^= 1ul << 63; return p; }
struct Header grow(struct Header h) { h.length += h.check; return h; }

// The last struct finds no integer register left, though a float one is free.
double crowded(long a, long b, long c, long d, long e, Tagged first, Tagged second, float f) {
    return a + b + c + d + e + first.tag * first.value + second.tag * second.value + f;
}

double total(int count, ...) {
    va_list list, again;
    va_start(list, count);
    va_copy(again, list);
    double sum = va_arg(again, Tagged).value;
    while (count--) {
        sum += va_arg(list, Tagged).value;
        sum += va_arg(list, Vector).z;
        sum += va_arg(list, Row).cells[4];
    }
    va_end(again);
    va_end(list);
    return sum;
}

int main(void) {
    Colour c = invert((Colour){1, 2, 3});
    Vector v = scale((Vector){1, 2, 3}, 0.5f);
    Row row = {{1, 2, 3, 4, 5}}, (*flip)(Row) = reverse;
    Tagged t = {2, 0.25};
    row = flip(row);
    printf("%d %d %d, %g %g %g\n", c.r, c.g, c.b, v.x, v.y, v.z);
    printf("%ld %ld %g\n", row.cells[0], reverse(row).cells[0], negate((Pun){1.5}).real);
    printf("%g %g\n", crowded(1, 2, 3, 4, 5, t, t, 0.5), total(4, t, v, row, t, v, row, t, v, row, t, v, row));
    printf("%d %zu %zu\n", grow((struct Header){'h', 1000, 24}).length, sizeof(struct Header), offsetof(Tagged, value));
    div_t parts = div(17, 5);
    struct Text *text = malloc(sizeof *text + 3);
    text->length = sprintf(text->letters, "%d%d", parts.quot, parts.rem);
    printf("%s %d\n", text->letters, (text->length > 1 ? c : invert(c)).b);
    free(text);
}
