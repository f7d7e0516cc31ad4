/* Decompresses the input with zlib, as a deflate stream with no header. */
#include "workload.h"

#include "zlib.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned char output[16];
    z_stream stream = {
        .next_in = (Bytef *)data, .avail_in = size, .next_out = output, .avail_out = sizeof output};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return 0;
    inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    return 0;
}
