/* Has PATHS paths of nearly equal depth: a binary search for the input. */
#include <klee/klee.h>

int main(void) {
  unsigned wanted, low = 0, high = PATHS;
  klee_make_symbolic(&wanted, sizeof wanted, "wanted");
  while (high - low > 1) {
    unsigned middle = low + (high - low) / 2;
    if (wanted < middle)
      high = middle;
    else
      low = middle;
  }
  return 0;
}
