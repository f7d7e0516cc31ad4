/* The linker's --wrap sends the program's own allocations here, and leaves those inside libc alone. */

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

static int next_allocation_fails(void) {
    static unsigned calls;
    const unsigned *failing = current ? current->failing_allocations : NULL;
    for (calls++; failing && *failing; failing++)
        if (*failing == calls) {
            errno = ENOMEM;
            return 1;
        }
    return 0;
}

void *__wrap_malloc(size_t size) {
    return next_allocation_fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return next_allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return next_allocation_fails() ? NULL : __real_realloc(block, size);
}
