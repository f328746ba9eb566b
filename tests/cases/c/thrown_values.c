#include <stdio.h>

typedef struct { short low, high; } Range;
struct Report { long codes[4]; };
enum Colour { RED, GREEN };

void done(int *step) { printf("done %d\n", *step); }

void fail(int step) {
    Range range = {-1, 2};
    struct Report report = {{1, 2, 3, 4}};
    enum Colour colour = GREEN;
    char scratch[step + 1];
    scratch[step] = 0;
    if (step == 0) throw -1.5f;
    if (step == 1) throw range;
    if (step == 2) throw report;
    if (step == 3) throw (short)-3;
    if (step == 4) throw colour;
    if (step == 5) throw 1ul << 63;
    throw scratch[step] == 0 ? "text" : "none";
}

int main(void) {
    for (int step = 0; step < 7; step++) {
        try {
            int guard __attribute__((cleanup(done))) = step;
            try { fail(step); } catch (double d) { puts("never"); } catch (...) { throw; }
        }
        catch (float f) { printf("%g\n", f); }
        catch (const Range r) { printf("%d %d\n", r.low, r.high); goto next; }
        catch (Report r) { printf("%ld\n", r.codes[3]); continue; }
        catch (short s) { printf("%d\n", s); }
        catch (enum Colour c) { printf("colour %d\n", c); }
        catch (unsigned long u) { printf("%lu\n", u); }
        catch (const char *text) { puts(text); break; }
        puts("caught");
    next:;
    }
}
