/* Runs the hooks of an access that the engine has stopped. */
#include "world.h"

void everypath_watch(const volatile void *start, size_t size, int accesses, hook *function, void *context) {
    __everypath_share((const void *)function);
    __everypath_share(context);
    __everypath_watch(start, size, accesses & (EVERYPATH_READS | EVERYPATH_WRITES), function, context);
}

/* A hook that calls this runs the later hooks within itself. */
void everypath_let_access(void) {
    struct everypath_access access;
    for (hook *next; (next = __everypath_next_hook(&access));)
        next(&access);
    __everypath_perform();
}

static size_t unit_of(const char *to, const char *from, size_t size) {
    uintptr_t bits = (uintptr_t)to | (uintptr_t)from | size;
    return bits % 4 ? 1 : bits % sizeof bits ? 4 : sizeof bits;
}

/* These run as the program, so each of their accesses meets the hooks. */
static void move_by_words(char *to, const char *from, size_t size) {
    size_t unit = unit_of(to, from, size);
    int goes_down = (uintptr_t)to - (uintptr_t)from < size;
    for (size_t done = 0; done < size; done += unit) {
        size_t at = goes_down ? size - unit - done : done;
        if (unit == 1)
            to[at] = from[at];
        else if (unit == 4)
            *(uint32_t *)(to + at) = *(const uint32_t *)(from + at);
        else
            *(uint64_t *)(to + at) = *(const uint64_t *)(from + at);
    }
}

static void fill_by_words(char *to, unsigned char byte, size_t size) {
    size_t unit = unit_of(to, NULL, size) == 1 ? 1 : 4;
    for (size_t at = 0; at < size; at += unit) {
        if (unit == 1)
            to[at] = (char)byte;
        else
            *(uint32_t *)(to + at) = byte * 0x01010101u;
    }
}

void on_trap(enum trap trap, char *to, char *from, size_t size) {
    if (trap == TRAP_ACCESS) {
        everypath_let_access();
        __everypath_resume(NULL);
    }
    /* In a loop that touches nothing watched, no interrupt has had its chance yet. */
    if (trap == TRAP_IDLE && offer_interrupts && offer_interrupts())
        __everypath_resume(NULL);
    if (trap == TRAP_IDLE || trap == TRAP_REPEAT) {
        everypath_event(own_node, own_node, "is back in a state that it was in, and may stay in this loop");
        everypath_halt();
    }
    if (trap == TRAP_COPY && to != from)
        __everypath_check_overlap(to, size, from, size);
    __everypath_work_as_model(0);
    if (trap == TRAP_FILL)
        fill_by_words(to, (unsigned char)(uintptr_t)from, size);
    else
        move_by_words(to, from, size);
    __everypath_resume(to);
}
