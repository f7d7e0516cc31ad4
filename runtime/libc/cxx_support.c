/* What C++ code needs even when it uses no C++ library. Nothing here throws. */
#include "libc.h"

/* How mangled names spell `size_t`. */
#if __SIZEOF_SIZE_T__ == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define NO_THROW "RKSt9nothrow_t"
#define ALIGNED "St11align_val_t"

#define OPERATOR(result, name, parameters, symbol, body) \
    result name parameters __asm__(symbol);              \
    result name parameters {                             \
        body;                                            \
    }

/* Each operator comes for single objects and for arrays. */
#define NEW(name, parameters, suffix, block)                                    \
    OPERATOR(void *, new_##name, parameters, "_Znw" SIZE suffix, return block) \
    OPERATOR(void *, new_array_##name, parameters, "_Zna" SIZE suffix, return block)
#define DELETE(name, parameters, suffix)                                     \
    OPERATOR(void, delete_##name, parameters, "_ZdlPv" suffix, free(block)) \
    OPERATOR(void, delete_array_##name, parameters, "_ZdaPv" suffix, free(block))

static void *required(void *block) {
    if (!block)
        __everypath_unsupported("the exception `std::bad_alloc`");
    return block;
}

NEW(plain, (size_t size), "", required(malloc(size)))
NEW(quiet, (size_t size, const void *tag), NO_THROW, malloc(size))
NEW(aligned, (size_t size, size_t alignment), ALIGNED, required(memalign(alignment, size)))
NEW(aligned_quiet, (size_t size, size_t alignment, const void *tag), ALIGNED NO_THROW,
    memalign(alignment, size))

DELETE(plain, (void *block), "")
DELETE(quiet, (void *block, const void *tag), NO_THROW)
DELETE(sized, (void *block, size_t size), SIZE)
DELETE(aligned, (void *block, size_t alignment), ALIGNED)
DELETE(sized_aligned, (void *block, size_t size, size_t alignment), SIZE ALIGNED)

/* `std::nothrow`. */
const char _ZSt7nothrow = 0;

void *__dso_handle = &__dso_handle;

/* The first byte of a guard says that its static variable is ready, and the second that it is being made. */
int __cxa_guard_acquire(unsigned char *guard) {
    if (guard[0])
        return 0;
    if (guard[1])
        abort();
    guard[1] = 1;
    return 1;
}

void __cxa_guard_abort(unsigned char *guard) {
    guard[1] = 0;
}

void __cxa_guard_release(unsigned char *guard) {
    guard[0] = 1;
    guard[1] = 0;
}

void __cxa_pure_virtual(void) {
    abort();
}

void __cxa_deleted_virtual(void) {
    abort();
}
