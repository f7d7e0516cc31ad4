/* The remainder of a negative number is neither 0 nor 1. */
#include <klee/klee.h>

int main(void) {
  int number = klee_range(-1, 10, "number");
#ifdef FIXED
  int parity = number & 1;
#else
  int parity = number % 2;
#endif
  if (parity == 0 || parity == 1)
    return parity;
  __builtin_unreachable(); /* BUG: unreachable */
}
