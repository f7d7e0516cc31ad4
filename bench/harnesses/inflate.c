/* Decompresses the input, as a zlib or a gzip stream. */
#include <stddef.h>
#include <stdint.h>

#include "zlib.h"

enum { EITHER_HEADER = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned char output[64];
    z_stream stream = {.next_in = (Bytef *)data, .avail_in = size};
    if (inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) != Z_OK)
        return 0;
    stream.next_out = output;
    stream.avail_out = sizeof output;
    inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    return 0;
}
