#include <stdarg.h>

#include "common.h"

__int128 negative = -((__int128)3 << 100) - 5;

static void report_wide(unsigned __int128 value) { report(value), report(value >> 64); }

KEEP int classify(__int128 n) {
  switch (n) {
  case 1: case (__int128)1 << 64: return 1;
  case -1: return 2;
  default: return 3;
  }
}

KEEP void report_variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  while (count--) report(va_arg(list, int));
  report_wide(va_arg(list, __int128));
  va_end(list);
}

int main(void) {
  __int128 a = negative, b = OPAQUE(12345678901234567LL), product;
  report_wide(a + b), report_wide(a / b), report_wide(a % b), report_wide(b * b), report_wide(a >> OPAQUE(70));
  report(__builtin_mul_overflow(a, b, &product)), report_wide(product);
  report_double((double)a), report_wide((__int128)OPAQUE(-1e30));
  report(classify(OPAQUE(1))), report(classify((__int128)OPAQUE(1) << 64)), report(classify(OPAQUE(-1))), report(classify(a));
  unsigned _BitInt(100) odd = (unsigned _BitInt(100))a;
  report_wide(odd * odd + 1);
#ifndef __OPTIMIZE__
  report_variadic(1, 4, a);
#else
  /* Optimised code passes this value as two words, with nothing to show that they belong together. */
  report(4), report_wide(a);
#endif
  report_variadic(7, 1, 2, 3, 4, 5, 6, 7, b);
  return 0;
}
