/* The small helpers of libc.h. */
#include "libc.h"

enum { STEPS_BETWEEN_BRANCHES = 64 };

_Thread_local int errno;

int *__errno_location(void) {
    return &errno;
}

int goes_on(int alive, size_t step) {
    /* Only a real branch asks the solver, and without one a loop over a long buffer would build
     * terms for bytes that no input reaches. */
    if (is_symbolic_int(alive) && (step + 1) % STEPS_BETWEEN_BRANCHES != 0)
        return 1;
    if (alive)
        return 1;
    return 0;
}

int may_hold(int condition) {
    return is_symbolic_int(condition) || condition;
}

int fork_on_value(int value, int least, int most) {
    if (!is_symbolic_int(value))
        return value;
    while (least < most) {
        int middle = least + (most - least) / 2;
        if (value <= middle)
            most = middle;
        else
            least = middle + 1;
    }
    return least;
}

void fail_if(int condition, int error) {
    errno = select_int(condition, error, errno);
}

int fail(int error) {
    errno = error;
    return -1;
}

void *resize_block(void *block, size_t size) {
    void *resized = realloc(block, size);
    if (!resized)
        __everypath_unsupported("running out of memory inside the C library");
    return resized;
}

void require_room(size_t needed, size_t available) {
    static const char message[] = "*** buffer overflow detected ***: terminated\n";
    if (needed <= available)
        return;
    __everypath_write(2, message, sizeof message - 1);
    abort();
}

const char *nth_string(const char *strings, int index) {
    for (; index > 0; strings++)
        index -= !*strings;
    return strings;
}

_Noreturn void __stack_chk_fail(void) {
    static const char message[] = "*** stack smashing detected ***: terminated\n";
    __everypath_write(2, message, sizeof message - 1);
    abort();
}
