/* Proves that a sort works on every array of five integers, by exploring all 120 paths. */
#include <assert.h>
#include <klee/klee.h>

enum { LENGTH = 5 };

static void sort(int *values, int length) {
  for (int i = 1; i < length; i++)
    for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
      int moved = values[j];
      values[j] = values[j - 1];
      values[j - 1] = moved;
    }
}

int main(void) {
  int a[LENGTH];
  klee_make_symbolic(a, sizeof a, "a");
  sort(a, LENGTH);
  for (int i = 1; i < LENGTH; i++)
    assert(a[i - 1] <= a[i]);
  return 0;
}
