/* zlib's CRC-32 equals the definition, for any start and any 8 bytes. */
#include <assert.h>
#include <everypath.h>
#include <stdint.h>
#include <zlib.h>

static uint32_t by_bits(uint32_t crc, const unsigned char *bytes, size_t count) {
  crc = ~crc;
  for (size_t i = 0; i < count; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) {
      if (crc & 1)
        crc = crc >> 1 ^ 0xEDB88320;
      else
        crc >>= 1;
    }
  }
  return ~crc;
}

int main(void) {
  uint32_t start;
  unsigned char bytes[8];
  klee_make_symbolic(&start, sizeof start, "start");
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  assert(crc32(start, bytes, sizeof bytes) == by_bits(start, bytes, sizeof bytes));
}
