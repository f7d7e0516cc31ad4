/* Makes chosen allocations of a replay fail, as they did under --alloc-may-fail.
 *
 * Link with -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc, which redirects the program's own calls
 * and leaves those inside libc alone. EVERYPATH_FAILING_ALLOCATIONS lists the calls that fail,
 * counted from 0 and separated by commas. */
#include <errno.h>
#include <stdlib.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

static char *failing;

/* The program must not see a variable that it did not have in the engine. */
__attribute__((constructor(101))) static void read_list(void) {
    failing = getenv("EVERYPATH_FAILING_ALLOCATIONS");
    unsetenv("EVERYPATH_FAILING_ALLOCATIONS");
}

static int next_call_fails(void) {
    static unsigned long calls;
    unsigned long call = calls++;
    char *list = failing;
    while (list && *list >= '0' && *list <= '9') {
        if (strtoul(list, &list, 10) == call) {
            errno = ENOMEM;
            return 1;
        }
        list += *list == ',';
    }
    return 0;
}

void *__wrap_malloc(size_t size) {
    return next_call_fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return next_call_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return next_call_fails() ? NULL : __real_realloc(block, size);
}
