/* Decodes the input with utf8proc, and checks that each character encodes to as many bytes again. */
#include "workload.h"

#include <assert.h>

#include "utf8proc.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t character;
        utf8proc_uint8_t encoded[4];
        utf8proc_ssize_t length = utf8proc_iterate(data + at, size - at, &character);
        if (length < 0)
            break;
        assert(utf8proc_encode_char(character, encoded) == length);
        at += length;
    }
    return 0;
}
