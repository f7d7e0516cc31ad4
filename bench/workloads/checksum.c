/* Counts the sound records. Each is two bytes, and a byte of the checksum of all records so far. */
#include "workload.h"

#include "zlib.h"

enum { PAYLOAD = 2, RECORD = PAYLOAD + 1 };

/* CHECKSUM is zlib's adler32 or crc32. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uLong checksum = CHECKSUM(0, Z_NULL, 0);
    int sound = 0;
    for (size_t at = 0; at + RECORD <= size; at += RECORD) {
        checksum = CHECKSUM(checksum, data + at, PAYLOAD);
        if ((uint8_t)(checksum >> 16) == data[at + PAYLOAD])
            sound++;
    }
    return sound;
}
