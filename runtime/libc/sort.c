/* Sorting and searching. Both compare the same elements in the same order as glibc, so a program
 * sees the same results for equal keys, and for a comparison that is not consistent. */
#include "libc.h"

struct sort {
    size_t size;
    int (*compare)(const void *, const void *);
    int (*compare_with)(const void *, const void *, void *);
    void *argument;
    char *spare;
};

static void merge_sort(const struct sort *sort, char *items, size_t count) {
    size_t size = sort->size, half = count / 2;
    char *left = items, *middle = items + half * size, *right = middle, *end = items + count * size;
    if (half > 1)
        merge_sort(sort, left, half);
    if (count - half > 1)
        merge_sort(sort, right, count - half);

    char *merged = sort->spare;
    for (; left != middle && right != end; merged += size) {
        int order = sort->compare ? sort->compare(left, right)
                                  : sort->compare_with(left, right, sort->argument);
        if (order <= 0) {
            __builtin_memcpy(merged, left, size);
            left += size;
        } else {
            __builtin_memcpy(merged, right, size);
            right += size;
        }
    }
    __builtin_memcpy(merged, left, middle - left);
    __builtin_memcpy(items, sort->spare, right - items);
}

static void run(struct sort *sort, void *items, size_t count) {
    if (count < 2 || sort->size == 0)
        return;
    /* The stack keeps a comparison that leaves by `longjmp` from leaking, as it does in glibc. */
    char small[1024];
    size_t total = count * sort->size;
    int on_heap = is_symbolic_size(total) || total > sizeof small;
    sort->spare = on_heap ? resize_block(NULL, total) : small;
    merge_sort(sort, items, count);
    if (on_heap)
        free(sort->spare);
}

void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    run(&(struct sort){.size = size, .compare = compare}, items, count);
}

void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *argument) {
    run(&(struct sort){.size = size, .compare_with = compare, .argument = argument}, items, count);
}

void *bsearch(const void *key, const void *items, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const char *item = (const char *)items + middle * size;
        int order = compare(key, item);
        if (order == 0)
            return (void *)item;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
