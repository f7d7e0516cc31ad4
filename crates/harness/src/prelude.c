#pragma clang diagnostic ignored "-Weverything"

/* Only the user's code is optimised and sanitized. The section keeps bounds on the user's loops from ours. */
#define EVERYPATH_OWN \
    __attribute__((__optnone__, __noinline__, __no_sanitize__("undefined"), __section__(".text.everypath_support")))

typedef __SIZE_TYPE__ everypath_size;
typedef __UINTPTR_TYPE__ everypath_address;

void klee_make_symbolic(void *, everypath_size, const char *);
void klee_assume(everypath_address);
void klee_report_error(const char *, int, const char *, const char *);
void __everypath_assumes(const char *);
void __everypath_observe(const char *, const void *, everypath_size);
void __everypath_unsupported(const char *);
void __everypath_write(int, const void *, everypath_size);
