/* Decodes the input's backslash escapes with BSD's unvis. */
#include "workload.h"

#include <vis.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int state = 0;
    char decoded = 0;
    for (size_t at = 0; at < size;) {
        int outcome = unvis(&decoded, data[at], &state, 0);
        if (outcome == UNVIS_SYNBAD)
            return 0;
        if (outcome != UNVIS_VALIDPUSH)
            at++;
    }
    unvis(&decoded, 0, &state, UNVIS_END);
    return 0;
}
