/* pthread_attr_t. Stacks have no place and no guard here, so those values are only kept. */
#include "threads.h"

enum { PAGE_BYTES = 4096, USUAL_STACK_BYTES = 8 << 20, LEAST_STACK_BYTES = 16384 };

static const struct thread_attributes usual = {0, PAGE_BYTES, USUAL_STACK_BYTES, NULL};

int pthread_attr_init(struct thread_attributes *attributes) {
    *attributes = usual;
    return 0;
}

int pthread_attr_destroy(struct thread_attributes *attributes) {
    return 0;
}

int pthread_getattr_np(unsigned long thread, struct thread_attributes *attributes) {
    *attributes = usual;
    attributes->stack = (void *)(size_t)USUAL_STACK_BYTES;
    return 0;
}

int pthread_attr_getstack(const struct thread_attributes *attributes, void **stack, size_t *size) {
    *stack = attributes->stack;
    *size = attributes->stack_size;
    return 0;
}

int pthread_attr_getstacksize(const struct thread_attributes *attributes, size_t *size) {
    *size = attributes->stack_size;
    return 0;
}

int pthread_attr_setstacksize(struct thread_attributes *attributes, size_t size) {
    if (size < LEAST_STACK_BYTES)
        return EINVAL;
    attributes->stack_size = size;
    return 0;
}

int pthread_attr_getguardsize(const struct thread_attributes *attributes, size_t *size) {
    *size = attributes->guard_size;
    return 0;
}

int pthread_attr_setguardsize(struct thread_attributes *attributes, size_t size) {
    attributes->guard_size = size;
    return 0;
}

int pthread_attr_getdetachstate(const struct thread_attributes *attributes, int *is_detached) {
    *is_detached = attributes->is_detached;
    return 0;
}

int pthread_attr_setdetachstate(struct thread_attributes *attributes, int is_detached) {
    if (!IS_BETWEEN(is_detached, 0, 1))
        return EINVAL;
    attributes->is_detached = is_detached;
    return 0;
}

/* Rust asks for this private function of glibc before it creates a thread, and does without it. */
void *dlsym(void *library, const char *name) {
    if (string_compare(name, "__pthread_get_minstack", SIZE_MAX))
        __everypath_unsupported("looking up a symbol at run time");
    return NULL;
}
