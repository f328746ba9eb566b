// Assertions. This header has no guard: each inclusion looks at NDEBUG again.

__attribute__((noreturn)) void __assert_fail(const char *, const char *, unsigned, const char *);

#undef assert
#ifdef NDEBUG
#define assert(test) ((void)0)
#else
#define assert(test) ((test) ? (void)0 : __assert_fail(#test, __FILE__, __LINE__, __func__))
#endif

#define static_assert _Static_assert
