#include "common.h"

static volatile int samples[] = {0, 1, -1, 7, 32, -100, 0x7fffffff, -0x7fffffff - 1, 0x12345678};

static void report_pair(int a, int b) {
  unsigned x = a, y = b, natural;
  int whole;
  report(x + y), report(x - y), report(x * y), report((x & y) ^ (x | 5));
  report((a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (x < y) << 4 | (x <= y) << 5 | (x > y) << 6 | (x >= y) << 7);
  report(x << (y & 31)), report(x >> (y & 31)), report(a >> (y & 31));
  if (b > 0) report(a / b), report(a % b), report(x / y), report(x % y);
  report(__builtin_add_overflow(a, b, &whole)), report(whole);
  report(__builtin_sub_overflow(a, b, &whole)), report(whole);
  report(__builtin_mul_overflow(a, b, &whole)), report(whole);
  report(__builtin_add_overflow(x, y, &natural)), report(__builtin_sub_overflow(x, y, &natural));
  report(__builtin_mul_overflow(x, y, &natural)), report(__builtin_mul_overflow(a, y, &whole));
  report(__builtin_elementwise_add_sat(a, b)), report(__builtin_elementwise_sub_sat(a, b));
  report(__builtin_elementwise_add_sat(x, y)), report(__builtin_elementwise_sub_sat(x, y));
  report(__builtin_elementwise_min(a, b)), report(__builtin_elementwise_max(a, b));
  report(__builtin_elementwise_min(x, y)), report(__builtin_elementwise_max(x, y));
  report(__builtin_rotateleft32(x, y)), report(__builtin_rotateright8(x, y)), report(x << 5 | y >> 27);
}

int main(void) {
  for (int i = 0; i < COUNT(samples); i++) {
    int a = samples[i];
    report((signed char)a), report((unsigned short)a), report((_Bool)a), report((_BitInt(13))a);
    report(__builtin_popcount(a)), report(__builtin_bswap32(a)), report(__builtin_bitreverse16(a)), report(__builtin_ffs(a));
    if (a != 0) report(__builtin_clzll(a)), report(__builtin_ctz(a));
    if (a >= -0x7fffffff) report(__builtin_abs(a));
    for (int j = 0; j < COUNT(samples); j++) report_pair(a, samples[j]);
  }
  return 0;
}
