/* The stray index lands inside another live object, which does not make it valid. */
/* NO SANITIZER: the address is a valid one, of another block. */
#include <klee/klee.h>
#include <stdint.h>
#include <stdlib.h>

int main(void) {
  char *mine = calloc(16, 1), *theirs = calloc(16, 1);
  long i = 3;
#ifndef FIXED
  if (klee_int("stray") == 42)
    i += (long)((uintptr_t)theirs - (uintptr_t)mine);
#endif
  mine[i] = 1; /* BUG: out-of-bounds */
  free(mine);
  free(theirs);
  return 0;
}
