/* Runs a workload on the string INPUT, in which each question mark stands for any byte. */
#include <klee/klee.h>

#include "workload.h"

int main(void) {
    uint8_t input[] = INPUT, unknown[UNKNOWN_BYTES];
    size_t size = sizeof input - 1, used = 0;
    klee_make_symbolic(unknown, sizeof unknown, "unknown");
    for (size_t at = 0; at < size; at++)
        if (input[at] == '?')
            input[at] = unknown[used++];
    return LLVMFuzzerTestOneInput(input, size);
}
