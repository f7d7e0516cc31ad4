/* AddressSanitizer gives a block of no bytes one byte, which hides an access to it. Link with
 * -Wl,--wrap=malloc,--wrap=calloc. A program's own wrappers win. */
#include <stddef.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
int __sanitizer_get_ownership(const volatile void *block);
void __everypath_note_empty(void *block);

static void *noted(void *block, int is_empty) {
    if (is_empty && __sanitizer_get_ownership(block))
        __everypath_note_empty(block);
    return block;
}

__attribute__((weak)) void *__wrap_malloc(size_t size) {
    return noted(__real_malloc(size), size == 0);
}

__attribute__((weak)) void *__wrap_calloc(size_t count, size_t size) {
    return noted(__real_calloc(count, size), count == 0 || size == 0);
}
