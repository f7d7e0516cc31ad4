#include <stdio.h>

static unsigned low_bits_set(unsigned word) {
  unsigned count = 0, mask = 1u;
  do {
    if (word & mask)
      count = count + 1u;
    mask <<= 1;
  } while (mask < 8u);
  return count;
}

int main(void) {
  unsigned word = 13;
  printf("%u of 3\n", low_bits_set(word));
}
