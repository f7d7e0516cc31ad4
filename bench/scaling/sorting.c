/* A path for each order of COUNT numbers, with the solver at work on every one. */
#include <klee/klee.h>

int main(void) {
  int values[COUNT];
  klee_make_symbolic(values, sizeof values, "values");
  for (int end = COUNT - 1; end > 0; end--)
    for (int i = 0; i < end; i++)
      if (values[i] > values[i + 1]) {
        int larger = values[i];
        values[i] = values[i + 1];
        values[i + 1] = larger;
      }
  return 0;
}
