#include <stddef.h>
#include <stdint.h>

int max(int a, int b) { return a > b ? a : b; }

uint32_t reverse(uint32_t bits) {
  uint32_t reversed = 0;
  for (int i = 0; i < 32; i++)
    reversed |= (bits >> i & 1) << (31 - i);
  return reversed;
}

int sum_and_clear(uint8_t *bytes, size_t count) {
  int sum = 0;
  for (size_t i = 0; i < count; i++) {
    sum += bytes[i];
    bytes[i] = 0;
  }
  return sum;
}

int sum(const uint8_t *bytes, size_t count) {
  int sum = 0;
  while (count)
    sum += bytes[--count];
  return sum;
}
