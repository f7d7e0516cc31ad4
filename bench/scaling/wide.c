/* Every path forks DEPTH times. Breadth first, 2 to that power are waiting before the first one ends. */
#include <klee/klee.h>

int main(void) {
  unsigned char data[DEPTH];
  int high = 0;
  klee_make_symbolic(data, sizeof data, "data");
  for (int i = 0; i < DEPTH; i++)
    if (data[i] > 100)
      high++;
  return high;
}
