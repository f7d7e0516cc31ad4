#include <stdio.h>

/* Sorts in place, the smallest first. */
static void sort(int *values, int count) {
  for (int pass = 1; pass < count; pass++)
    for (int i = 0; i < count - pass; i++)
      if (values[i] > values[i + 1]) {
        int kept = values[i];
        values[i] = values[i + 1];
        values[i + 1] = kept;
      }
}

int main(void) {
  int values[] = {9, 2, 5};
  sort(values, 3);
  printf("%d\n", values[0]);
  return 0;
}
