/* Two paths: all of the time is start-up. */
#include <klee/klee.h>

int main(void) {
  if (klee_int("number") > 0)
    return 1;
  return 0;
}
