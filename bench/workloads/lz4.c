/* Decompresses the input as an LZ4 block. */
#include "workload.h"

#include "lz4.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char output[32] = {0};
    LZ4_decompress_safe((const char *)data, output, size, sizeof output);
    return 0;
}
