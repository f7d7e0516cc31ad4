/* What firmware's inline assembly becomes, and the names that the headers of newlib and picolibc call. */
#include "libc.h"

#include <everypath/firmware.h>

enum { MSTATUS_MIE = 8 };

_Noreturn void __assert_fail(const char *condition, const char *file, unsigned line, const char *function);

int __everypath_read_primask(void) {
    int was_masked = everypath_mask_all_interrupts(1);
    everypath_mask_all_interrupts(was_masked);
    return was_masked;
}

/* Gives the earlier value. The bits other than MIE are only kept. */
uint32_t __everypath_change_mstatus(uint32_t cleared, uint32_t set) {
    static uint32_t other_bits;
    uint32_t before = other_bits | !everypath_mask_all_interrupts(1) * MSTATUS_MIE;
    uint32_t after = (before & ~cleared) | set;
    other_bits = after & ~MSTATUS_MIE;
    everypath_mask_all_interrupts(!(after & MSTATUS_MIE));
    return before;
}

static int has_event;

void __everypath_send_event(void) {
    has_event = 1;
}

void __everypath_wait_for_event(void) {
    if (has_event)
        has_event = 0;
    else
        everypath_wait_for_interrupt();
}

_Noreturn void __assert_func(const char *file, int line, const char *function, const char *condition) {
    __assert_fail(condition, file, line, function);
}

_Noreturn void __assert_no_args(void) {
    __assert_fail("the assertion", "", 0, "");
}

int *__errno(void) {
    return &errno;
}
