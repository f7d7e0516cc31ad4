/* The allocation functions that are made from the engine's. */
#include "libc.h"

enum { PAGE_SIZE = 4096 };

static int is_power_of_two(size_t value) {
    return (value != 0) & ((value & (value - 1)) == 0);
}

void *aligned_alloc(size_t alignment, size_t size) {
    if (!is_power_of_two(alignment)) {
        errno = EINVAL;
        return NULL;
    }
    return memalign(alignment, size);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (!is_power_of_two(alignment) || alignment < sizeof(void *))
        return EINVAL;
    void *block = memalign(alignment, size);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

void *valloc(size_t size) {
    return memalign(PAGE_SIZE, size);
}

void *reallocarray(void *block, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        errno = ENOMEM;
        return NULL;
    }
    return realloc(block, total);
}

/* The settings tune glibc's allocator, and change nothing that a correct program can see. */
int mallopt(int setting, int value) {
    (void)setting, (void)value;
    return 1;
}

int getpagesize(void) {
    return PAGE_SIZE;
}
