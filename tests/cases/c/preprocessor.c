#include <limits.h>
#include <stdio.h>

#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
#define SHOW(...) puts(EXPANDED(__VA_ARGS__))
#define JOIN(a, b) a##b
#define JOIN3(a, b, c) a ## b ## c
#define LOG(format, ...) printf("line %d: " format "\n", __LINE__, ##__VA_ARGS__)
#define LIST(first, ...) [first __VA_OPT__(, and) __VA_ARGS__]
#define SWAP(a, b) \
    do { \
        typeof(a) kept = a; a = b; b = kept; \
    } while (0)
#define COLOURS(each) each(red) each(green) each(blue)
#define AS_CONSTANT(name) name,
#define AS_TEXT(name) #name,
#define self self + 1
#define ping pong ping
#define pong ping pong
#define twice(x) x * later
#define later(x) twice(x)
#define NOTHING
#define HEADER <stdbool.h>
#include HEADER

enum { COLOURS(AS_CONSTANT) COUNT };
const char *names[] = { COLOURS(AS_TEXT) };

#if defined(NOTHING) && !defined UNKNOWN && UNKNOWN + 1 == 1 && (0 && 1 / 0 || -1 > 0u)
#  if LONG_MAX >> 32 && 'a' == 97 ? 0 : 1
#    error skipped, so an unmatched ' does no harm
#  elif true
#    define CHOSEN "second"
#  else
#    define CHOSEN "third"
#  endif
#endif

int main(void) {
    SHOW(self, ping, twice(2)(9), later);
    SHOW(JOIN(1, 2) JOIN(, x) JOIN(<, <=) JOIN3(a, , c) JOIN3(, , ) JOIN(NOT, HING) end);
    SHOW(LIST(a) LIST(a, b, c) LIST((a, b), NOTHING));
    puts(TEXT(  spaces   and "quo\"tes\n" '\\' /* comment */ go  ));
    int a = 1, b = 2;
    SWAP(a, b);
    LOG("%d %d", a, b);
    LOG("no arguments");
    printf("%s %d %s %s\n", names[blue], COUNT, CHOSEN, __func__);
#undef self
#line 500 "other.c"
    SHOW(self __LINE__ __FILE__);
}
