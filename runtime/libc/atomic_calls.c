/* What clang calls for an atomic object that is too wide for a bare-metal processor. There are no threads
 * there, so masking interrupts is enough. */
#include "libc.h"

#include <everypath/firmware.h>

#ifndef __linux__

/* Clang does not let a function take these names. */
void atomic_load(size_t size, void *object, void *result, int order) __asm__("__atomic_load");
void atomic_store(size_t size, void *object, void *value, int order) __asm__("__atomic_store");
void atomic_exchange(size_t size, void *object, void *value, void *result, int order) __asm__("__atomic_exchange");
_Bool atomic_compare_exchange(size_t size, void *object, void *expected, void *value, int order,
                              int failure_order) __asm__("__atomic_compare_exchange");

static void copy_at_once(void *destination, const void *source, size_t size) {
    int was_masked = everypath_mask_all_interrupts(1);
    memmove(destination, source, size);
    everypath_mask_all_interrupts(was_masked);
}

void atomic_load(size_t size, void *object, void *result, int order) {
    copy_at_once(result, object, size);
}

void atomic_store(size_t size, void *object, void *value, int order) {
    copy_at_once(object, value, size);
}

void atomic_exchange(size_t size, void *object, void *value, void *result, int order) {
    unsigned char earlier[size];
    int was_masked = everypath_mask_all_interrupts(1);
    memcpy(earlier, object, size);
    memmove(object, value, size);
    memcpy(result, earlier, size);
    everypath_mask_all_interrupts(was_masked);
}

_Bool atomic_compare_exchange(size_t size, void *object, void *expected, void *value, int order,
                              int failure_order) {
    int was_masked = everypath_mask_all_interrupts(1), is_same = 1;
    for (size_t index = 0; index < size; index++)
        is_same &= ((unsigned char *)object)[index] == ((unsigned char *)expected)[index];
    if (is_same)
        memmove(object, value, size);
    else
        memmove(expected, object, size);
    everypath_mask_all_interrupts(was_masked);
    return is_same;
}

#endif
