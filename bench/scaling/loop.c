/* A loop that the input ends, after up to LENGTH rounds. Each round adds a path and a condition. */
#include <klee/klee.h>

int main(void) {
  unsigned limit, rounds = 0;
  klee_make_symbolic(&limit, sizeof limit, "limit");
  while (rounds < LENGTH && rounds != limit)
    rounds++;
  return 0;
}
