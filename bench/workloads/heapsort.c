/* Sorts the input's bytes with BSD's heapsort. */
#include "workload.h"

#include <stdlib.h>
#include <string.h>

static int compare(const void *left, const void *right) {
    return *(const uint8_t *)left - *(const uint8_t *)right;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *copy = memcpy(malloc(size), data, size);
    heapsort(copy, size, 1, compare);
    free(copy);
    return 0;
}
